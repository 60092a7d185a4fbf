//! The rules. [`Game::step`] takes commands and gives events; everything else reads a [`Snapshot`].
//!
//! The same inputs give the same state on every machine, so nothing here reads a clock, iterates a hash
//! map or calls the platform's trigonometry.

pub mod bots;
mod bunny;
mod bunnyroids;
pub mod combat;
mod command;
pub mod crowd;
mod event;
mod explore;
mod feats;
mod fighters;
mod forecast;
mod game_mode;
mod hazard;
mod horde;
mod interpolation;
pub mod items;
mod loaded_level;
mod lobby;
mod match_rules;
mod mode;
pub mod movement;
mod movers;
pub mod navigation;
mod random;
mod snapshot;
mod tick;
mod triggers;
mod upgrades;

use std::sync::Arc;

pub use bunny::{Bunny, Size};
use bunnyroids::Bunnyroids;
pub use bunnyroids::swarm_arena_size;
pub use combat::{Inventory, Player, PlayerView, Score, WeaponSlot};
pub use command::{Buttons, Command, Moment, PlayerId};
#[cfg(test)]
pub use event::MAX_COSMETIC_EVENTS;
use event::thin_out;
pub use event::{EliteEvent, Event, FlagEvent, MoverEvent};
use explore::Explore;
pub use feats::feat_count;
use fighters::Fighters;
pub use forecast::Forecast;
pub use game_mode::Change;
use game_mode::GameMode;
pub use hazard::Hazard;
use horde::Horde;
pub use horde::herd_capacity;
pub use interpolation::Interpolation;
pub use loaded_level::LoadedLevel;
pub use lobby::{Candidate, ChatLine, Gathering, Lobby, Mark, PlayerInfo, Roster, Standing};
pub use match_rules::{MAX_FIGHTERS, MAX_MATCH_PROJECTILES, MatchKind, MatchRules};
pub use mode::{Mode, ModeInfo, Netcode, RunOptions};
pub use movers::{MoverState, Movers};
pub use random::Random;
pub use snapshot::{
    Clump, EliteView, FinalScore, FlagView, Harm, HordeView, MatchScore, MatchView, ModeView, Outcome,
    Pacing, Prediction, Records, RunTally, Side, Snapshot, Stampede, SurvivorView, Tally, WaveView, Zone,
};
use tick::hash_into;
pub use tick::{STATE_HASH_VERSION, TICK, TICK_RATE, ticks};
pub use upgrades::{Loadout, Upgrades};
use xxhash_rust::xxh3::Xxh3Default;

use crate::geom::TriangleSet;
pub use crate::level::Team;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub mode: Mode,
    pub seed: u64,
}

pub struct Game {
    loaded: Arc<LoadedLevel>,
    /// The same, with the movers where they are. It is what the rules see.
    placed: LoadedLevel,
    movers: Movers,
    mode: Box<dyn GameMode>,
    tick: u32,
    is_held: bool,
}

impl Game {
    /// Only a mode that [has a bunny model](ModeInfo::has_bunny_model) calls `hit_shape`.
    pub fn new(setup: Setup, loaded: Arc<LoadedLevel>, hit_shape: impl FnOnce() -> Arc<TriangleSet>) -> Self {
        let mode: Box<dyn GameMode> = match setup.mode {
            Mode::Bunnyroids { swarm } => Box::new(Bunnyroids::new(&loaded, hit_shape(), swarm, setup.seed)),
            Mode::Fighters(rules) => Box::new(Fighters::new(rules, setup.seed, &loaded)),
            Mode::Horde(options) => Box::new(Horde::new(&loaded, options, setup.seed)),
            Mode::Explore => Box::new(Explore::new(&loaded.level)),
        };
        let movers = Movers::at_rest(&loaded.level);
        Self { placed: loaded.with_movers(&movers), loaded, movers, mode, tick: 0, is_held: false }
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    /// With its movers where they are.
    pub fn placed_level(&self) -> &LoadedLevel {
        &self.placed
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The single-player modes have their one player from the start.
    pub fn join(&mut self, id: PlayerId) {
        self.apply(Change::Joined(id));
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Held(is_held) => self.is_held = is_held,
            _ => self.mode.apply(change, &self.placed),
        }
    }

    /// Swaps the level and the rules under a running game. Everyone stays where they are, if there is room.
    pub fn reload(&mut self, loaded: Arc<LoadedLevel>) {
        self.movers = self.movers.carried_over(&self.loaded.level, &loaded.level);
        self.placed = loaded.with_movers(&self.movers);
        self.mode.reload(&self.placed, &self.loaded.level.rules);
        self.loaded = loaded;
    }

    pub fn step(&mut self, commands: &[(PlayerId, Command)]) -> Vec<Event> {
        self.tick += 1;
        if self.is_held {
            return Vec::new();
        }
        let mut events = self.mode.step_among(&mut self.movers, &mut self.placed, commands);
        thin_out(&mut events);
        events
    }

    /// Runs a tick, after the changes since the last.
    pub fn step_with(&mut self, changes: &[Change], commands: &[(PlayerId, Command)]) -> Vec<Event> {
        changes.iter().for_each(|&change| self.apply(change));
        self.step(commands)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            tick: self.tick,
            movers: self.movers.clone(),
            ..self.mode.snapshot(&self.loaded.level.rules)
        }
    }

    /// See [`GameMode::player`].
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.mode.player(id)
    }

    /// See [`GameMode::predict`].
    pub fn predict(&self, id: PlayerId, commands: &[Command]) -> Option<Prediction> {
        self.mode.predict(id, commands, self.placed.level.clone(), self.movers.clone())
    }

    /// See [`GameMode::save`].
    pub fn save(&self) -> Option<Vec<u8>> {
        self.mode.save(
            [&self.tick.to_le_bytes()[..], &[self.is_held.into()], bytemuck::cast_slice(&self.movers.0)]
                .concat(),
        )
    }

    /// `None` if the bytes are not a state that a game of this mode on this level could have.
    pub fn restore(mode: Mode, bytes: &[u8], loaded: Arc<LoadedLevel>) -> Option<Self> {
        let (&tick, state) = bytes.split_first_chunk()?;
        let (tick, (&is_held, state)) = (u32::from_le_bytes(tick), state.split_first()?);
        let (movers, state) = state.split_at_checked(loaded.level.movers.len() * size_of::<MoverState>())?;
        let movers = Movers(bytemuck::pod_collect_to_vec(movers));
        let mode: Box<dyn GameMode> = match mode {
            Mode::Horde(_) => Box::new(Horde::restore(state, &loaded)?),
            // Only a mode that runs in lockstep saves its state.
            _ => return None,
        };
        (tick < u32::MAX / 2).then(|| Self {
            placed: loaded.with_movers(&movers),
            loaded,
            movers,
            mode,
            tick,
            is_held: is_held != 0,
        })
    }

    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        hash_into(&mut hasher, &self.tick);
        hasher.update(bytemuck::cast_slice(&self.movers.0));
        self.mode.hash_into(&mut hasher);
        hasher.digest()
    }
}

#[cfg(test)]
mod extremes_tests;
#[cfg(test)]
pub mod testing;
