//! Lag compensation: where the fighters were a moment ago, so that a beam hits what its shooter saw.

use std::collections::VecDeque;

use glam::Vec3;

use super::fighter::Fighter;
use crate::game::{Moment, PlayerId};

/// A fighter in one life: its id, and its deaths so far.
type Life = (PlayerId, u16);

#[derive(Default)]
pub struct History {
    /// The living fighters' feet after each of the last ticks, newest first.
    frames: VecDeque<Vec<(Life, Vec3)>>,
    /// How many frames there have been.
    count: u32,
}

fn life(fighter: &Fighter) -> Life {
    (fighter.player.id, fighter.score.deaths)
}

impl History {
    /// Call this before every tick, so that the frames are numbered as the snapshots are.
    pub fn record(&mut self, fighters: &[Fighter], max_rewind_ticks: u32) {
        let living = fighters.iter().filter(|fighter| fighter.is_alive());
        self.frames.truncate(max_rewind_ticks as usize);
        self.frames.push_front(living.map(|fighter| (life(fighter), fighter.player.body.position)).collect());
        self.count += 1;
    }

    /// `None` if the fighter's present life had not begun. An older moment is taken as the oldest kept.
    pub fn position(&self, fighter: &Fighter, seen: Moment) -> Option<Vec3> {
        let oldest = self.frames.len().checked_sub(1)?;
        let age = seen.ticks_before(self.count - 1).min(oldest as f32);
        let [newer, older] = [age.floor(), age.ceil()].map(|age| {
            self.frames[age as usize].iter().find(|(then, _)| *then == life(fighter)).map(|&(_, feet)| feet)
        });
        Some(newer?.lerp(older.or(newer)?, age.fract()))
    }
}
