//! The user's settings and results. A worker thread writes them, so that the disk never delays a frame.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;

use crate::storage::{Settings, Storage};

/// Returns its warnings, for the player.
type Job = Box<dyn FnOnce(&Storage) -> Vec<String> + Send>;

pub struct UserData {
    pub storage: Storage,
    pub settings: Settings,
    saved_settings: Settings,
    jobs: Sender<Job>,
    warnings: Receiver<String>,
}

impl UserData {
    pub fn open() -> Result<Self> {
        let storage = Storage::locate();
        storage.log_crashes();
        storage.remove_temp_files();
        Self::new(storage)
    }

    pub fn new(storage: Storage) -> Result<Self> {
        let (settings, warning) = storage.settings.load();
        let ((jobs, queue), (sender, warnings)) = (channel::<Job>(), channel());
        let worker_storage = storage.clone();
        std::thread::Builder::new().name("storage".to_owned()).spawn(move || {
            for warning in warning.into_iter().chain(queue.iter().flat_map(|job| job(&worker_storage))) {
                log::warn!("{warning}");
                let _ = sender.send(warning);
            }
        })?;
        Ok(Self { storage, saved_settings: settings.clone(), settings, jobs, warnings })
    }

    /// Jobs run in the order that they were queued.
    pub fn queue(&self, job: impl FnOnce(&Storage) -> Vec<String> + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }

    /// Waits for every queued job. Not for use during play.
    pub fn flush(&self) {
        let (done, finished) = channel::<()>();
        self.queue(move |_| {
            drop(done);
            Vec::new()
        });
        let _ = finished.recv();
    }

    pub fn save_settings(&mut self) {
        if self.settings != self.saved_settings {
            let now = self.settings.clone();
            let before = std::mem::replace(&mut self.saved_settings, now.clone());
            self.queue(move |storage| Vec::from_iter(storage.settings.save(&before, &now).err()));
        }
    }

    /// The warnings from finished jobs, which the worker has already logged.
    pub fn take_warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }
}
