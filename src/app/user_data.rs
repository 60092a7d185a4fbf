//! The user's settings, profile and results. A worker thread writes them, so that the disk never delays a frame.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;

use crate::session::GameConfig;
use crate::storage::{Profile, RunChoice, RunRecord, Settings, Storage};
use crate::ui::Career;

/// Returns its warnings, for the player.
type Job = Box<dyn FnOnce(&Storage) -> Vec<String> + Send>;

pub struct UserData {
    pub storage: Storage,
    pub settings: Settings,
    saved_settings: Settings,
    /// It has this game's changes at once, and another game's once the worker has read them.
    pub profile: Profile,
    profiles_read: (Sender<Profile>, Receiver<Profile>),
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
        let (profile, profile_warning) = storage.profile.load();
        let first_warnings = warning.into_iter().chain(profile_warning);
        let ((jobs, queue), (sender, warnings)) = (channel::<Job>(), channel());
        let worker_storage = storage.clone();
        std::thread::Builder::new().name("storage".to_owned()).spawn(move || {
            for warning in first_warnings.chain(queue.iter().flat_map(|job| job(&worker_storage))) {
                log::warn!("{warning}");
                let _ = sender.send(warning);
            }
        })?;
        Ok(Self {
            storage,
            saved_settings: settings.clone(),
            settings,
            profile,
            profiles_read: channel(),
            jobs,
            warnings,
        })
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

    /// By the built-in rules.
    pub fn career(&self) -> Career<'_> {
        Career::built_in(&self.profile, &self.settings)
    }

    /// Fills in what a game takes from the settings and the profile.
    pub fn complete(&self, config: &mut GameConfig) {
        config.name.get_or_insert_with(|| self.settings.name.clone());
        config.relay = self.settings.relay_for(&config.relay).to_owned();
        config.key_folder = Some(self.storage.keys.clone());
        self.career().equip(config);
    }

    /// Returns the feats that it has earned.
    pub fn add_run(&mut self, run: RunRecord) -> Vec<String> {
        let earned = self.profile.add(&run);
        self.save_profile(move |profile| _ = profile.add(&run));
        earned
    }

    pub fn choose(&mut self, choice: RunChoice) {
        if self.profile.choice != choice {
            self.profile.choice = choice.clone();
            self.save_profile(move |profile| profile.choice = choice);
        }
    }

    fn save_profile(&self, change: impl FnOnce(&mut Profile) + Send + 'static) {
        let reply = self.profiles_read.0.clone();
        self.queue(move |storage| match storage.profile.update(change) {
            Ok((saved, warning)) => {
                let _ = reply.send(saved);
                Vec::from_iter(warning)
            }
            Err(error) => vec![error],
        });
    }

    /// Takes in what other games had added to the profile when this one last saved it.
    pub fn merge_profile(&mut self) {
        self.profiles_read.1.try_iter().for_each(|saved| self.profile.merge(saved));
    }

    /// The warnings from finished jobs, which the worker has already logged.
    pub fn take_warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }
}
