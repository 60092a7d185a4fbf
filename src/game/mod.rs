//! The rules. [`Game::step`] takes commands and gives events; everything else reads a [`Snapshot`].
//!
//! The same inputs give the same state on every machine, so nothing here reads a clock, iterates a hash
//! map or calls the platform's trigonometry.

pub mod bots;
pub mod bunnyroids;
mod command;
mod event;
mod explore;
pub mod fighters;
mod interpolation;
mod loaded_level;
pub mod movement;
pub mod navigation;
mod random;
mod snapshot;
mod solo_player;
mod tick;

use std::sync::Arc;

use bunnyroids::Bunnyroids;
pub use command::{Buttons, Command};
pub use event::Event;
use explore::Explore;
use fighters::Fighters;
pub use interpolation::Interpolation;
pub use loaded_level::LoadedLevel;
pub use random::Random;
pub use snapshot::{ModeView, Outcome, PlayerId, PlayerInfo, PlayerView, Roster, Score, Snapshot};
use tick::hash_into;
pub use tick::{RULES_VERSION, STATE_HASH_VERSION, TICK, TICK_RATE, ticks};
use xxhash_rust::xxh3::Xxh3Default;

use crate::geom::TriangleSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Bunnyroids { swarm: Option<u32> },
    Fighters(fighters::Limits),
    Explore,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub mode: Mode,
    pub seed: u64,
}

enum Rules {
    Bunnyroids(Box<Bunnyroids>),
    Fighters(Fighters),
    Explore(Explore),
}

pub struct Game {
    loaded: Arc<LoadedLevel>,
    rules: Rules,
    tick: u32,
}

impl Game {
    /// Only Bunnyroids calls `hit_shape`.
    pub fn new(setup: Setup, loaded: Arc<LoadedLevel>, hit_shape: impl FnOnce() -> Arc<TriangleSet>) -> Self {
        let rules = match setup.mode {
            Mode::Bunnyroids { swarm } => {
                Rules::Bunnyroids(Box::new(Bunnyroids::new(&loaded, hit_shape(), swarm, setup.seed)))
            }
            Mode::Fighters(limits) => Rules::Fighters(Fighters::new(limits, setup.seed)),
            Mode::Explore => Rules::Explore(Explore::new(&loaded.level)),
        };
        Self { loaded, rules, tick: 0 }
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    /// The solo modes have their one player from the start.
    pub fn join(&mut self, id: PlayerId) {
        if let Rules::Fighters(game) = &mut self.rules {
            game.join(id, &self.loaded);
        }
    }

    pub fn leave(&mut self, id: PlayerId) {
        if let Rules::Fighters(game) = &mut self.rules {
            game.leave(id);
        }
    }

    /// Swaps the level under a running game. Everyone stays where they are, if there is room.
    pub fn reload(&mut self, loaded: Arc<LoadedLevel>) {
        match &mut self.rules {
            Rules::Bunnyroids(game) => game.reload(&loaded),
            Rules::Fighters(game) => game.reload(&loaded),
            Rules::Explore(game) => game.reload(&loaded.level),
        }
        self.loaded = loaded;
    }

    /// Runs one tick. A fighter moves once for each of its commands, so a server can let a late
    /// client catch up.
    pub fn step(&mut self, commands: &[(PlayerId, Command)]) -> Vec<Event> {
        let mut events = Vec::new();
        let solo = commands.first().map(|&(_, command)| command).unwrap_or_default();
        match &mut self.rules {
            Rules::Bunnyroids(game) => game.step(solo, &self.loaded, &mut events),
            Rules::Fighters(game) => game.step(commands, &self.loaded, &mut events),
            Rules::Explore(game) => game.step(solo, &self.loaded.level, &mut events),
        }
        self.tick += 1;
        events
    }

    pub fn snapshot(&self) -> Snapshot {
        let snapshot = match &self.rules {
            Rules::Bunnyroids(game) => game.snapshot(),
            Rules::Fighters(game) => game.snapshot(),
            Rules::Explore(game) => game.snapshot(),
        };
        Snapshot { tick: self.tick, ..snapshot }
    }

    /// A fighter's exact state, which a client predicts from.
    pub fn fighter(&self, id: PlayerId) -> Option<&fighters::Fighter> {
        match &self.rules {
            Rules::Fighters(game) => game.fighter(id),
            _ => None,
        }
    }

    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        hash_into(&mut hasher, &self.tick);
        match &self.rules {
            Rules::Bunnyroids(game) => game.hash_into(&mut hasher),
            Rules::Fighters(game) => hash_into(&mut hasher, game),
            Rules::Explore(game) => hash_into(&mut hasher, game),
        }
        hasher.digest()
    }
}

#[cfg(test)]
pub mod testing;
