//! Rocket Fighters: the match around the fighters and their rockets.

mod combat;
mod fighter;
mod rocket;
mod spawning;
mod tuning;

pub use fighter::{CommandEffects, Fighter};
use glam::Vec3;
pub use rocket::Rocket;
use serde::{Deserialize, Serialize};
pub use tuning::TUNING;

use super::movement::CharacterController;
use super::quantise::{Angle, Place};
use super::{
    Command, Event, LoadedLevel, ModeView, Outcome, PlayerId, Random, Score, Snapshot, TICK_RATE, ticks,
};
use crate::geom::{Aim, Cylinder};
use crate::level::Level;

pub const MAX_FIGHTERS: usize = 16;

/// A match ends at whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub frags: u16,
    pub seconds: u32,
}

impl Limits {
    fn ticks(self) -> u32 {
        self.seconds.saturating_mul(TICK_RATE)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { frags: TUNING.frag_limit, seconds: TUNING.time_limit }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchView {
    pub rockets: Vec<RocketView>,
    /// Of the match or, once it is finished, until the next.
    pub ticks_left: u32,
    pub frag_limit: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RocketView {
    pub owner: PlayerId,
    #[serde(with = "Place")]
    pub position: Vec3,
    #[serde(with = "Angle")]
    pub aim: Aim,
}

#[derive(Serialize)]
pub struct Fighters {
    fighters: Vec<Fighter>,
    rockets: Vec<Rocket>,
    limits: Limits,
    outcome: Outcome,
    ticks_left: u32,
    /// Until the first tick, fighters take the level's starts in order.
    has_begun: bool,
    random: Random,
}

impl Fighters {
    pub fn new(limits: Limits, seed: u64) -> Self {
        Self {
            fighters: Vec::new(),
            rockets: Vec::new(),
            limits,
            outcome: Outcome::Playing,
            ticks_left: limits.ticks(),
            has_begun: false,
            random: Random::new(seed, 0),
        }
    }

    fn index_of(&self, id: PlayerId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    pub fn fighter(&self, id: PlayerId) -> Option<&Fighter> {
        self.index_of(id).map(|i| &self.fighters[i])
    }

    /// The living fighters other than `id`, and their bodies.
    fn others(&self, id: PlayerId, level: &Level) -> (Vec<usize>, Vec<Cylinder>) {
        let others = self.fighters.iter().enumerate().filter(|(_, other)| other.id != id && other.is_alive());
        others.map(|(i, other)| (i, level.body.at(other.body.position))).unzip()
    }

    /// One who joins a running match spawns on the next tick.
    pub fn join(&mut self, id: PlayerId, loaded: &LoadedLevel) {
        if self.index_of(id).is_some() || self.fighters.len() == MAX_FIGHTERS {
            return;
        }
        self.fighters.push(Fighter { id, ..Fighter::default() });
        if !self.has_begun {
            let i = self.fighters.len() - 1;
            let start =
                if i == 0 { loaded.level.starts[0] } else { loaded.spawns()[i % loaded.spawns().len()] };
            self.place(i, start, &loaded.level);
        }
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.fighters.retain(|fighter| fighter.id != id);
        self.rockets.retain(|rocket| rocket.owner != id);
        // The next to join may be given the same id.
        for fighter in &mut self.fighters {
            fighter.pushed_by.take_if(|(by, _)| *by == id);
        }
    }

    pub fn reload(&mut self, loaded: &LoadedLevel) {
        for i in 0..self.fighters.len() {
            let (_, others) = self.others(self.fighters[i].id, &loaded.level);
            self.fighters[i].body.depenetrate(&CharacterController {
                others: &others,
                ..CharacterController::for_level(&loaded.level)
            });
        }
    }

    pub fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.has_begun = true;
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.outcome == Outcome::Finished {
            if self.ticks_left == 0 {
                self.restart();
            }
            return;
        }
        for &(id, command) in commands {
            self.apply_command(id, command, &loaded.level, events);
        }
        self.fly_rockets(&loaded.level, events);
        for i in 0..self.fighters.len() {
            self.fighters[i].count_down();
            let fighter = self.fighters[i];
            if fighter.is_alive() && fighter.body.has_fallen_out(&loaded.level) {
                self.kill(i, fighter.pushed_by.map_or(fighter.id, |(by, _)| by), true, events);
            } else if !fighter.is_alive() && fighter.respawn == 0 {
                self.respawn(i, loaded, events);
            }
        }
        if self.ticks_left == 0
            || self.fighters.iter().any(|fighter| fighter.score.frags >= self.limits.frags)
        {
            self.outcome = Outcome::Finished;
            self.ticks_left = ticks(TUNING.intermission);
            self.rockets.clear();
            events.push(Event::MatchOver);
        }
    }

    fn restart(&mut self) {
        self.outcome = Outcome::Playing;
        self.ticks_left = self.limits.ticks();
        for fighter in &mut self.fighters {
            (fighter.score, fighter.health, fighter.respawn) = (Score::default(), 0, 0);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let rockets = self.rockets.iter().map(Rocket::view).collect();
        let mode = ModeView::Fighters(MatchView {
            rockets,
            ticks_left: self.ticks_left,
            frag_limit: self.limits.frags,
        });
        Snapshot {
            tick: 0,
            outcome: self.outcome,
            players: self.fighters.iter().map(Fighter::view).collect(),
            mode,
        }
    }
}

#[cfg(test)]
mod tests;
