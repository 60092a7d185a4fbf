//! From a [`GameConfig`] to a running game.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::clock::Clock;
use super::config::{GameConfig, LocalConfig, Source};
use super::leaderboard::{guests_leaderboard, leaderboard};
use super::loading::{OpenedLevel, level_files, load_level};
use super::local::Predecessor;
use super::watch::{LevelWatcher, Reload};
use super::{Joining, Local, Playback, Simulation};
use crate::assets::{OutsideFiles, Problem, ensure_not_an_input};
use crate::game::{Command, LoadedLevel, ticks};
use crate::level;
use crate::net::{Dial, PlayerKey};

/// A guest with no window waits this long for its player to appear, before it counts its own ticks.
const MAX_ENTRY_TICKS: u32 = ticks(60.0);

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
    /// The latest save, if it could not go to the guests for want of consent.
    withheld_save: Option<Reload<Arc<LoadedLevel>>>,
}

/// The result of one save of the level's files.
pub struct Save {
    pub problems: Vec<Problem>,
    /// When it was saved, if the game now runs on it. After a broken save the old level stays.
    pub applied: Result<Option<Instant>>,
}

impl Session {
    /// Blocks while it loads or joins. `progress` gets each step and how much of it is done, and can cancel
    /// a join with an error. A game that would host or record files without consent fails with [`OutsideFiles`].
    pub fn start(
        config: &GameConfig,
        purpose: Purpose,
        progress: impl FnMut(String, f32) -> Result<()> + 'static,
    ) -> Result<Self> {
        Self::start_after(None, config, purpose, progress)
    }

    /// The same, but a hosted game takes over the guests of its `predecessor`.
    pub fn start_after(
        predecessor: Option<Predecessor>,
        config: &GameConfig,
        purpose: Purpose,
        mut progress: impl FnMut(String, f32) -> Result<()> + 'static,
    ) -> Result<Self> {
        let mut session = match &config.source {
            Source::Local(local) => {
                let opened =
                    Self::open(config, local, purpose, move |step, share| _ = progress(step, share))?;
                Self::on_level(config, local, opened, predecessor)?
            }
            Source::Remote { address, password } => {
                let mut simulation =
                    join(Joining::start(dial(config, address, password.clone()))?, progress)?;
                if let Some(mode) = simulation.mode() {
                    simulation.equip(config.loadout(mode, &simulation.loaded_level().level.rules)?);
                }
                if purpose != Purpose::Window {
                    enter(&mut simulation)?;
                }
                Self::new(simulation)
            }
            Source::Replay(file) => Self::new(Simulation::Replay(Box::new(Playback::open(file)?))),
        };
        if let Some(file) = &config.record {
            session.simulation.record(file)?;
        }
        Ok(session)
    }

    pub fn new(simulation: Simulation) -> Self {
        let leaderboard =
            simulation.remote().and_then(|it| guests_leaderboard(it.mode(), &it.loaded_level().level));
        Self { simulation, problems: Vec::new(), leaderboard, watcher: None, withheld_save: None }
    }

    fn open(
        game: &GameConfig,
        config: &LocalConfig,
        purpose: Purpose,
        progress: impl FnMut(String, f32) + 'static,
    ) -> Result<OpenedLevel> {
        let mut rotation = Vec::new();
        for file in &config.rotation {
            // A wrong name is reported now, and not hours later when its turn comes.
            let files = level::files_for(file).with_mods(&config.mods);
            rotation.push(level::load(files).without_errors()?.bundle.provenance.clone());
        }
        let opened = if purpose == Purpose::Batch {
            OpenedLevel { loaded: load_level(config)?, problems: Vec::new(), watcher: None }
        } else {
            let result = level::load(level_files(config).with_progress(progress));
            OpenedLevel::new(config, result, purpose == Purpose::Window)?
        };
        if !rotation.is_empty() && (config.host.is_some() || game.record.is_some()) {
            game.consent.check(rotation.iter().chain([&opened.loaded.level.bundle.provenance]))?;
        }
        if let Some(file) = &game.record {
            ensure_not_an_input(file, rotation.iter().flat_map(|provenance| provenance.read()))
                .with_context(|| format!("cannot record to {}", file.display()))?;
        }
        Ok(opened)
    }

    /// Starts a game on a level that is already loaded. It records nothing yet.
    pub fn on_level(
        game: &GameConfig,
        config: &LocalConfig,
        opened: OpenedLevel,
        predecessor: Option<Predecessor>,
    ) -> Result<Self> {
        let OpenedLevel { loaded, problems, watcher } = opened;
        let local = Local::start(game, config, loaded, predecessor)?;
        let leaderboard = leaderboard(
            config,
            &local.loaded_level().level,
            local.bunny().map(|it| &**it),
            local.setup().seed,
        );
        Ok(Self { problems, leaderboard, watcher, ..Self::new(local.into()) })
    }

    /// Gives the level to the game that is to follow this one, which then notices its saves in this one's place.
    pub fn hand_over_level(&mut self) -> OpenedLevel {
        let loaded = self.simulation.loaded_level().clone();
        OpenedLevel { loaded, problems: Vec::new(), watcher: self.watcher.take() }
    }

    /// Where others can join, with the port that was really bound.
    pub fn address(&self) -> Option<SocketAddr> {
        self.simulation.local()?.address()
    }

    /// Says that a save of the level, which began `at`, is whole.
    pub fn saved(&self, at: Instant) {
        self.watcher.iter().for_each(|watcher| watcher.saved(at));
    }

    /// The files for which a hosted game has refused a save or a change of level since the last call.
    pub fn take_withheld(&mut self) -> Option<OutsideFiles> {
        let Simulation::Local(local) = &mut self.simulation else { return None };
        local.consent_gate.take_unasked()
    }

    /// Lets these files be shared. A save or a change of level that was waiting for them then goes ahead.
    pub fn allow(&mut self, files: &OutsideFiles) {
        if let Simulation::Local(local) = &mut self.simulation {
            local.allow(files);
        }
    }

    /// Swaps in the level of a save that has finished loading, if there is one. Never waits. After a change of
    /// level, it watches the new one and returns its problems.
    pub fn apply_save(&mut self) -> Option<Save> {
        let Simulation::Local(local) = &mut self.simulation else { return None };
        if let Some(OpenedLevel { problems, watcher, .. }) = local.new_level.take() {
            (self.watcher, self.withheld_save) = (watcher, None);
            return Some(Save { problems, applied: Ok(None) });
        }
        let consent = local.consent_gate.consent();
        let may_be_shared = |save: &Reload<Arc<LoadedLevel>>| {
            save.level.as_ref().is_none_or(|loaded| loaded.level.bundle.share(consent).is_ok())
        };
        let reload =
            self.watcher.as_ref()?.poll().or_else(|| self.withheld_save.take_if(|it| may_be_shared(it)))?;
        let applied =
            reload.level.clone().map(|level| local.reload(level).map(|()| reload.saved_at)).transpose();
        let is_withheld = applied.as_ref().is_err_and(|error| error.is::<OutsideFiles>());
        self.withheld_save = is_withheld.then(|| reload.clone());
        Some(Save { problems: reload.problems, applied })
    }
}

fn dial(config: &GameConfig, host: &str, password: Option<String>) -> Dial {
    let name = config.name.clone().unwrap_or_default();
    let stored = config.key_folder.as_ref().and_then(|folder| {
        let warn =
            |error: &_| log::warn!("no seat is kept after a crash: cannot use {}: {error}", folder.display());
        PlayerKey::open(folder, &name).inspect_err(warn).ok()
    });
    let key = stored.unwrap_or_else(PlayerKey::temporary);
    Dial { host: host.to_owned(), name, password, key, relay: config.relay.clone() }
}

/// Runs a joined game until the host has put this player in it.
fn enter(simulation: &mut Simulation) -> Result<()> {
    let mut clock = Clock::new(Instant::now());
    for _ in 0..MAX_ENTRY_TICKS {
        if simulation.me().is_some_and(|me| simulation.interpolation(1.0).current.player(me).is_some()) {
            break;
        }
        simulation.step(Command::default())?;
        clock.wait();
    }
    Ok(())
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
