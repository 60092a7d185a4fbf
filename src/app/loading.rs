//! Loads or joins a game on a worker thread, while frames go on.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::editing::editable_file;
use super::game::{ActiveGame, Handover};
use crate::render::SceneLoader;
use crate::session::{GameConfig, LocalConfig, OpenedLevel, Predecessor, Purpose, Session, Source};
use crate::storage::Storage;

/// A quicker load shows no progress panel, which would only flash.
const SHOW_PROGRESS_AFTER: Duration = Duration::from_millis(400);

/// Dropping it cancels a join, and discards whatever a load gives.
pub struct Loading {
    pub config: GameConfig,
    worker: JoinHandle<Result<(ActiveGame, Vec<String>)>>,
    progress: Arc<Mutex<Option<(String, f32)>>>,
    /// `None` for the demo and for another game on the same level, which show no progress panel.
    started: Option<Instant>,
    /// Whether it takes a connection over from the last game, which could then not go on.
    pub is_irrevocable: bool,
}

impl Loading {
    pub fn start(
        config: GameConfig,
        predecessor: Option<Predecessor>,
        storage: Storage,
        loader: SceneLoader,
    ) -> Self {
        let is_irrevocable = predecessor.is_some();
        let started = (!config.is_demo()).then(Instant::now);
        let progress = Arc::new(Mutex::new(None));
        let shared = Arc::downgrade(&progress);
        let report = move |status, share| {
            let progress = shared.upgrade().context("cancelled")?;
            *progress.lock().unwrap_or_else(PoisonError::into_inner) = Some((status, share));
            Ok(())
        };
        let own = config.clone();
        let worker = std::thread::spawn(move || {
            let mut config = own;
            if let Source::Local(LocalConfig { level: Some(level), is_edited: true, .. }) = &mut config.source
            {
                *level = editable_file(level, &storage)?;
            }
            let session = Session::start_after(predecessor, &config, Purpose::Window, report)?;
            ActiveGame::new(config, session, None, &storage, loader)
        });
        Self { config, worker, progress, started, is_irrevocable }
    }

    /// Builds the scene of the game that a guest's host has moved on to.
    pub fn next_game(
        config: GameConfig,
        session: Box<Session>,
        storage: Storage,
        loader: SceneLoader,
    ) -> Self {
        let own = config.clone();
        let worker = std::thread::spawn(move || ActiveGame::new(own, *session, None, &storage, loader));
        Self { config, worker, progress: Arc::default(), started: Some(Instant::now()), is_irrevocable: true }
    }

    /// Starts a solo game on the level and the scene of the last, and so loads nothing.
    pub fn again(config: GameConfig, last: Handover, storage: Storage, loader: SceneLoader) -> Self {
        let own = config.clone();
        let worker = std::thread::spawn(move || {
            let local = own.local().context("only a local game can be restarted")?;
            let level = last.level.recv().context("the simulation crashed")?;
            let session =
                Session::on_level(&own, local, OpenedLevel { problems: last.problems, ..level }, None)?;
            ActiveGame::new(own, session, Some(last.scene), &storage, loader)
        });
        Self { config, worker, progress: Arc::default(), started: None, is_irrevocable: false }
    }

    pub fn is_finished(&self) -> bool {
        self.worker.is_finished()
    }

    /// The game, and warnings for the player.
    pub fn finish(self) -> Result<(ActiveGame, Vec<String>)> {
        self.worker.join().map_err(|_| anyhow!("loading crashed"))?
    }

    /// A line of text and the progress from 0 to 1, once there is something to show.
    pub fn progress(&self) -> Option<(String, f32)> {
        let is_slow = self.started?.elapsed() > SHOW_PROGRESS_AFTER;
        let step = self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
        is_slow.then(|| step.unwrap_or_default())
    }
}
