//! From a [`GameConfig`] to a running game.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::clock::Clock;
use super::config::{GameConfig, LocalConfig, Source};
use super::leaderboard::leaderboard;
use super::loading::{OpenedLevel, level_files, load_level};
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
        for file in &config.rotation {
            // Better to hear of a wrong name now than in the middle of the evening.
            level::load(level::files_for(file)).without_errors()?;
        }
        let OpenedLevel { loaded, problems, watcher } = if purpose == Purpose::Batch {
            OpenedLevel { loaded: load_level(config)?, problems: Vec::new(), watcher: None }
        } else {
            let result = level::load(level_files(config).with_progress(progress));
            OpenedLevel::new(config.level.as_deref(), result, config.mode, purpose == Purpose::Window)?
        };
        let local = Local::new(config, name, loaded)?;
        let leaderboard = leaderboard(
            config,
            &local.loaded_level().level,
            local.bunny().map(|it| &**it),
            local.setup().seed,
        );
        Ok(Self { simulation: Simulation::Local(Box::new(local)), problems, leaderboard, watcher })
    }

    /// Where others can join, with the port that was really bound.
    pub fn address(&self) -> Option<SocketAddr> {
        self.simulation.local()?.address()
    }

    /// Says that a save of the level, which began `at`, is whole.
    pub fn saved(&self, at: Instant) {
        self.watcher.iter().for_each(|watcher| watcher.saved(at));
    }

    /// Swaps in the level of a save that has finished loading, if there is one. Never waits. After a change of
    /// level, it watches the new one and returns its problems.
    pub fn apply_save(&mut self) -> Option<Save> {
        let Simulation::Local(local) = &mut self.simulation else { return None };
        if let Some(OpenedLevel { problems, watcher, .. }) = local.new_level.take() {
            self.watcher = watcher;
            return Some(Save { problems, applied: Ok(None) });
        }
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
