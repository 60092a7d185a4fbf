//! Lag compensation: where the fighters were a moment ago, so that a beam hits what its shooter saw.

use std::collections::VecDeque;

use glam::Vec3;

use super::fighter::Fighter;
use crate::game::movers::mover_under;
use crate::game::{Moment, PlayerId, ticks};
use crate::level::Level;

/// A fighter in one life: its id, and its deaths so far.
type Life = (PlayerId, u16);

#[derive(Default)]
pub struct History {
    /// The living fighters' feet after each of the last ticks, newest first.
    frames: VecDeque<Vec<(Life, Foothold)>>,
    /// How many frames there have been.
    count: u32,
}

/// A guest sees a rider on the mover as it is now, so their feet are kept relative to it.
#[derive(Clone, Copy)]
struct Foothold {
    feet: Vec3,
    mover: Option<usize>,
}

impl Foothold {
    fn new(feet: Vec3, level: &Level) -> Self {
        let mover = mover_under(feet, level);
        Self { feet: mover.map_or(feet, |it| feet - level.collision.mover_offset(it)), mover }
    }

    fn feet(self, level: &Level) -> Vec3 {
        // A reload may have taken the mover away.
        let mover = self.mover.filter(|&it| it < level.movers.len());
        mover.map_or(self.feet, |it| self.feet + level.collision.mover_offset(it))
    }
}

fn life(fighter: &Fighter) -> Life {
    (fighter.player.id, fighter.score.deaths)
}

impl History {
    /// Call this before every tick, so that the frames are numbered as the snapshots are.
    pub fn record(&mut self, fighters: &[Fighter], level: &Level) {
        let living = fighters.iter().filter(|fighter| fighter.is_alive());
        self.frames.truncate(ticks(level.rules.fighters.max_rewind) as usize);
        self.frames.push_front(
            living
                .map(|fighter| (life(fighter), Foothold::new(fighter.player.body.position, level)))
                .collect(),
        );
        self.count += 1;
    }

    /// `None` if the fighter's present life had not begun. An older moment is taken as the oldest kept.
    pub fn position(&self, fighter: &Fighter, seen: Moment, level: &Level) -> Option<Vec3> {
        let oldest = self.frames.len().checked_sub(1)?;
        let age = seen.ticks_before(self.count - 1).min(oldest as f32);
        let [newer, older] = [age.floor(), age.ceil()].map(|age| {
            self.frames[age as usize]
                .iter()
                .find(|(then, _)| *then == life(fighter))
                .map(|(_, foothold)| foothold.feet(level))
        });
        Some(newer?.lerp(older.or(newer)?, age.fract()))
    }
}
