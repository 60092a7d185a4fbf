//! From a [`GameConfig`] to a running game.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::clock::Clock;
use super::config::{GameConfig, LocalConfig, Source};
use super::loading::{level_files, load_level, prepared, without_errors};
use super::watch::LevelWatcher;
use super::{Joining, Local, Playback, Simulation};
use crate::assets::Problem;
use crate::game::LoadedLevel;
use crate::level;

/// What a game is started for, which decides how its level is treated.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The level must have no errors, and is loaded once.
    Batch,
    /// The level must have no errors at first, and reloads on each save.
    Server,
    /// The level opens despite errors, so that they can be shown and fixed live. It reloads on each save.
    Window,
}

/// A simulation, with the watcher that reloads its level.
pub struct Session {
    pub simulation: Simulation,
    /// In the level as it was first loaded.
    pub problems: Vec<Problem>,
    /// The leaderboard that the score goes on, if any.
    pub leaderboard: Option<String>,
    watcher: Option<LevelWatcher<Arc<LoadedLevel>>>,
}

/// The result of one save of the level's files.
pub struct Save {
    pub problems: Vec<Problem>,
    /// When it was saved, if the game now runs on it. After a broken save the old level stays.
    pub applied: Result<Option<Instant>>,
}

impl Session {
    /// Blocks while it loads or joins. `progress` gets each step and how much of it is done, and can cancel
    /// a join with an error.
    pub fn start(
        config: &GameConfig,
        purpose: Purpose,
        mut progress: impl FnMut(String, f32) -> Result<()> + 'static,
    ) -> Result<Self> {
        let name = config.name.as_deref().unwrap_or_default();
        let mut session = match &config.source {
            Source::Local(local) => {
                Self::local(local, name, purpose, move |step, share| _ = progress(step, share))?
            }
            Source::Remote { address, password } => {
                Self::new(join(Joining::start(address, name, password.as_deref())?, progress)?)
            }
            Source::Replay(file) => Self::new(Simulation::Replay(Box::new(Playback::open(file)?))),
        };
        if let Some(file) = &config.record {
            session.simulation.record(file)?;
        }
        Ok(session)
    }

    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, problems: Vec::new(), leaderboard: None, watcher: None }
    }

    fn local(
        config: &LocalConfig,
        name: &str,
        purpose: Purpose,
        progress: impl FnMut(String, f32) + 'static,
    ) -> Result<Self> {
        let (level, problems, watcher) = if purpose == Purpose::Batch {
            (load_level(config)?, Vec::new(), None)
        } else {
            let (mode, result) = (config.mode, level::load(level_files(config).with_progress(progress)));
            let watcher = LevelWatcher::start(config.level.as_deref(), &result, move |it| prepared(it, mode));
            let problems = result.problems.list().to_vec();
            let is_shown = purpose == Purpose::Window && !result.level.bundle.main_bytes().is_empty();
            let level = if is_shown { result.level } else { without_errors(result)? };
            (prepared(level, mode), problems, watcher)
        };
        let local = Local::new(config, name, level)?;
        let leaderboard = config.leaderboard(&local.loaded_level().level, local.setup().seed);
        Ok(Self { simulation: Simulation::Local(Box::new(local)), problems, leaderboard, watcher })
    }

    /// Where others can join, with the port that was really bound.
    pub fn address(&self) -> Option<SocketAddr> {
        if let Simulation::Local(local) = &self.simulation { local.address() } else { None }
    }

    /// Swaps in the level of a save that has finished loading, if there is one. Never waits.
    pub fn apply_save(&mut self) -> Option<Save> {
        let Simulation::Local(local) = &mut self.simulation else { return None };
        let reload = self.watcher.as_ref()?.poll()?;
        let applied = reload.level.map(|level| local.reload(level).map(|()| reload.saved_at)).transpose();
        Some(Save { problems: reload.problems, applied })
    }
}

fn join(mut joining: Joining, mut progress: impl FnMut(String, f32) -> Result<()>) -> Result<Simulation> {
    let mut clock = Clock::new(Instant::now());
    loop {
        if let Some(simulation) = joining.poll()? {
            return Ok(simulation);
        }
        let (status, share) = joining.status();
        progress(status, share)?;
        clock.wait();
    }
}
