//! The blasts of the local player's shots that were shown as soon as they were predicted, and must not be shown again.

use glam::Vec3;

use crate::game::ticks;

/// Metres within which two blasts are the same one.
const MATCH_DISTANCE: f32 = 0.5;
/// A correction may move a blast by this many ticks, so that it is predicted a second time.
const MAX_SHIFT: u32 = 1;
/// By this age the server has reported it, if it ever will.
const MAX_AGE: u32 = ticks(2.0);

/// Each has its age, in ticks.
#[derive(Default)]
pub struct ShownBlasts(Vec<(Vec3, u32)>);

impl ShownBlasts {
    pub fn grow_older(&mut self) {
        self.0.iter_mut().for_each(|(_, age)| *age += 1);
        self.0.retain(|&(_, age)| age < MAX_AGE);
    }

    /// Takes a predicted blast, and returns whether it is new.
    pub fn predict(&mut self, at: Vec3) -> bool {
        let is_repeat = |&(shown, age): &(Vec3, u32)| {
            (1..=MAX_SHIFT).contains(&age) && shown.distance(at) < MATCH_DISTANCE
        };
        let is_new = !self.0.iter().any(is_repeat);
        if is_new {
            self.0.push((at, 0));
        }
        is_new
    }

    /// Takes the server's report of a blast, and returns whether it has been shown.
    pub fn confirm(&mut self, at: Vec3) -> bool {
        let index = self.0.iter().position(|(shown, _)| shown.distance(at) < MATCH_DISTANCE);
        index.map(|index| self.0.remove(index)).is_some()
    }
}
