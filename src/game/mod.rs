//! The rules. [`Game::step`] takes commands and gives events; everything else reads a [`Snapshot`].
//!
//! The same inputs give the same state on every machine, so nothing here reads a clock, iterates a hash
//! map or calls the platform's trigonometry.

pub mod bots;
pub mod bunnyroids;
mod command;
pub mod crowd;
mod event;
mod explore;
pub mod fighters;
pub mod horde;
mod interpolation;
mod inventory;
pub mod items;
mod loaded_level;
mod lobby;
pub mod movement;
pub mod navigation;
mod player;
mod random;
mod snapshot;
mod solo_player;
mod tick;
mod triggers;
mod weapon;

use std::sync::Arc;

use bunnyroids::Bunnyroids;
pub use command::{Buttons, Command, Moment};
pub use event::{Event, FlagEvent};
use explore::Explore;
use fighters::Fighters;
use horde::Horde;
pub use interpolation::Interpolation;
pub use inventory::Inventory;
pub use loaded_level::LoadedLevel;
pub use lobby::{Candidate, ChatLine, Lobby, Standing};
pub use player::{PlayerId, PlayerInfo, PlayerView, Roster, Score};
pub use random::Random;
pub use snapshot::{FlagView, ModeView, Outcome, Side, Snapshot};
use tick::hash_into;
pub use tick::{RULES_VERSION, STATE_HASH_VERSION, TICK, TICK_RATE, ticks};
pub use weapon::Weapon;
use xxhash_rust::xxh3::Xxh3Default;

use crate::geom::TriangleSet;
pub use crate::level::{ItemKind, Team};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Bunnyroids {
        swarm: Option<u32>,
    },
    Fighters(fighters::MatchRules),
    Explore,
    /// With a `population`, it starts with that many bunnies and is not scored.
    Horde {
        population: Option<u32>,
    },
}

impl Mode {
    pub const MAX_CROWD: u32 = 1_000_000;
    pub const HORDE: Self = Self::Horde { population: None };

    pub fn title(self) -> &'static str {
        match self {
            Self::Bunnyroids { swarm: None } => "Bunnyroids",
            Self::Bunnyroids { swarm: Some(_) } => "Swarm",
            Self::Fighters(_) => "Rocket Fighters",
            Self::Explore => "Explore",
            Self::Horde { .. } => "Horde",
        }
    }

    pub fn has_crowd(self) -> bool {
        matches!(self, Self::Bunnyroids { swarm: Some(_) } | Self::Horde { .. })
    }

    /// Bots included.
    pub fn max_players(self) -> u8 {
        match self {
            Self::Bunnyroids { .. } | Self::Explore => 1,
            Self::Fighters(_) => fighters::MAX_FIGHTERS as u8,
            Self::Horde { .. } => horde::MAX_SURVIVORS,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub mode: Mode,
    pub seed: u64,
}

/// What the host does to a game between two ticks. Like a command, it is recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Joined(PlayerId),
    Left(PlayerId),
    SwitchedTeam(PlayerId),
    /// Ends the match, if it is on. The next has these rules, and begins after so many ticks.
    Intermission(fighters::MatchRules, u32),
}

enum Rules {
    Bunnyroids(Box<Bunnyroids>),
    Fighters(Box<Fighters>),
    Explore(Explore),
    Horde(Box<Horde>),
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
            Mode::Fighters(rules) => Rules::Fighters(Box::new(Fighters::new(rules, setup.seed, &loaded))),
            Mode::Horde { population } => {
                Rules::Horde(Box::new(Horde::new(&loaded, population.unwrap_or(0), setup.seed)))
            }
            Mode::Explore => Rules::Explore(Explore::new(&loaded.level)),
        };
        Self { loaded, rules, tick: 0 }
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    /// The solo modes have their one player from the start.
    pub fn join(&mut self, id: PlayerId) {
        match &mut self.rules {
            Rules::Fighters(game) => game.join(id, &self.loaded),
            Rules::Horde(game) => game.join(id, &self.loaded),
            Rules::Bunnyroids(_) | Rules::Explore(_) => {}
        }
    }

    pub fn leave(&mut self, id: PlayerId) {
        match &mut self.rules {
            Rules::Fighters(game) => game.leave(id),
            Rules::Horde(game) => game.leave(id),
            Rules::Bunnyroids(_) | Rules::Explore(_) => {}
        }
    }

    /// Swaps the level under a running game. Everyone stays where they are, if there is room.
    pub fn reload(&mut self, loaded: Arc<LoadedLevel>) {
        match &mut self.rules {
            Rules::Bunnyroids(game) => game.reload(&loaded),
            Rules::Fighters(game) => game.reload(&loaded),
            Rules::Horde(game) => game.reload(&loaded),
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
            Rules::Horde(game) => game.step(commands, &self.loaded, &mut events),
            Rules::Explore(game) => game.step(solo, &self.loaded.level, &mut events),
        }
        self.tick += 1;
        events
    }

    pub fn snapshot(&self) -> Snapshot {
        let snapshot = match &self.rules {
            Rules::Bunnyroids(game) => game.snapshot(),
            Rules::Fighters(game) => game.snapshot(),
            Rules::Horde(game) => game.snapshot(),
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

    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn apply(&mut self, change: Change) {
        match (change, &mut self.rules) {
            (Change::Joined(id), _) => self.join(id),
            (Change::Left(id), _) => self.leave(id),
            (Change::SwitchedTeam(id), Rules::Fighters(game)) => game.switch_team(id),
            (Change::Intermission(next, ticks), Rules::Fighters(game)) => {
                game.start_intermission(next, ticks)
            }
            (Change::SwitchedTeam(_) | Change::Intermission(..), _) => {}
        }
    }

    /// Runs a tick, after the changes since the last.
    pub fn step_with(&mut self, changes: &[Change], commands: &[(PlayerId, Command)]) -> Vec<Event> {
        changes.iter().for_each(|&change| self.apply(change));
        self.step(commands)
    }

    pub fn horde(&self) -> Option<&Horde> {
        if let Rules::Horde(game) = &self.rules { Some(game) } else { None }
    }

    /// The whole state of a Horde game. Only the same rules can read it, so it is sent but never stored.
    pub fn save(&self) -> Option<Vec<u8>> {
        Some(self.horde()?.save(self.tick))
    }

    /// `None` if the bytes are not a state that a game on this level could have.
    pub fn restore(bytes: &[u8], loaded: Arc<LoadedLevel>) -> Option<Self> {
        let (game, tick) = Horde::restore(bytes, &loaded)?;
        Some(Self { loaded, rules: Rules::Horde(Box::new(game)), tick })
    }

    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        hash_into(&mut hasher, &self.tick);
        match &self.rules {
            Rules::Bunnyroids(game) => game.hash_into(&mut hasher),
            Rules::Fighters(game) => hash_into(&mut hasher, game),
            Rules::Horde(game) => game.hash_into(&mut hasher),
            Rules::Explore(game) => hash_into(&mut hasher, game),
        }
        hasher.digest()
    }
}

#[cfg(test)]
pub mod testing;
