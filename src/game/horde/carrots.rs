//! The carrots that pops drop, and the levels that they give the team.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::difficulty::Difficulty;
use crate::game::{Clump, Event, PlayerId, TICK};
use crate::geom::{CollisionWorld, Cylinder, is_sane};

const MAX_CLUMPS: usize = 160;
// In metres and seconds.
const MERGE_DISTANCE: f32 = 4.5;
const FLIGHT_SPEED: f32 = 34.0;
const CATCH_DISTANCE: f32 = 1.2;
/// A clump looks for a player once in this many ticks.
const SEARCH_PERIOD: u32 = 4;

/// A player who is up.
pub struct Gatherer {
    pub id: PlayerId,
    pub body: Cylinder,
    /// In metres.
    pub magnet: f32,
    /// Multiplies what their carrots are worth.
    pub harvest: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Carrots {
    pub clumps: Vec<Clump>,
    next_id: u16,
    pub level: u32,
    /// The share of the next level's carrots that the team has.
    pub progress: f32,
}

impl Carrots {
    pub fn drop(&mut self, at: Vec3, carrots: f32) {
        if carrots <= 0.0 {
            return;
        }
        let is_full = self.clumps.len() >= MAX_CLUMPS;
        let distances = self.clumps.iter_mut().map(|clump| (clump.at.distance_squared(at), clump));
        match distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((squared, nearest)) if squared < MERGE_DISTANCE * MERGE_DISTANCE => nearest.add(carrots),
            _ => {
                if is_full {
                    self.merge_oldest();
                }
                self.next_id = self.next_id.wrapping_add(1);
                self.clumps.push(Clump {
                    id: self.next_id,
                    at,
                    carrots: carrots.min(Clump::MAX),
                    drawn_to: None,
                });
            }
        }
    }

    /// Makes room, and loses no carrot.
    fn merge_oldest(&mut self) {
        let oldest = self.clumps.remove(0);
        let distance = |clump: &Clump| clump.at.distance_squared(oldest.at);
        if let Some(nearest) = self.clumps.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            nearest.add(oldest.carrots);
        }
    }

    /// Sends a player all that lie within this many metres of a point.
    pub fn draw_to(&mut self, player: PlayerId, centre: Vec3, distance: f32) {
        for clump in self.clumps.iter_mut().filter(|clump| clump.at.distance(centre) < distance) {
            clump.drawn_to = clump.drawn_to.or(Some(player));
        }
    }

    /// Runs one tick. Returns whether the team has gained a level, which it does at most once in a tick.
    pub fn advance(
        &mut self,
        gatherers: &[Gatherer],
        clock: u32,
        difficulty: &Difficulty,
        collision: &CollisionWorld,
        events: &mut Vec<Event>,
    ) -> bool {
        let mut gathered = 0.0;
        self.clumps.retain_mut(|clump| {
            if clump.drawn_to.is_none() && (clock + u32::from(clump.id)).is_multiple_of(SEARCH_PERIOD) {
                let is_near = |it: &&Gatherer| {
                    it.body.base.distance(clump.at) < it.magnet
                        && collision.reaches(clump.at + Vec3::Y * 0.5, it.body)
                };
                clump.drawn_to = gatherers.iter().find(is_near).map(|it| it.id);
            }
            let Some(gatherer) = gatherers.iter().find(|it| clump.drawn_to == Some(it.id)) else {
                clump.drawn_to = None;
                return true;
            };
            let goal = gatherer.body.base + Vec3::Y * (0.3 * gatherer.body.height);
            clump.at = clump.at.move_towards(goal, FLIGHT_SPEED * TICK);
            let is_caught = clump.at.distance(goal) < CATCH_DISTANCE;
            if is_caught {
                gathered += clump.carrots * gatherer.harvest;
                events.push(Event::Gathered { who: gatherer.id });
            }
            !is_caught
        });
        let cost = difficulty.level_cost(self.level);
        self.progress += gathered / cost;
        let has_gained = self.progress >= 1.0;
        if has_gained {
            self.level += 1;
            self.progress = (self.progress - 1.0) * cost / difficulty.level_cost(self.level);
        }
        has_gained
    }

    /// Whether the rules can work with them, after they have been received.
    pub fn is_valid(&self) -> bool {
        self.clumps.len() <= MAX_CLUMPS
            && self
                .clumps
                .iter()
                .all(|clump| is_sane(clump.at) && (0.0..=Clump::MAX).contains(&clump.carrots))
            && self.level < u32::MAX / 2
            && (0.0..f32::MAX).contains(&self.progress)
    }
}
