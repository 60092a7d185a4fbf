//! What happens to the herd as a whole: it moves, is heard, splits and is flushed out.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::motion::Forces;
use super::placing::Placer;
use super::{Bunny, Bunnyroids, HitShape, Size, TUNING};
use crate::game::{Event, LoadedLevel, TICK};
use crate::geom::Aabb;

/// Fewer bunnies than this are not worth handing to another thread.
pub const BUNNIES_PER_TASK: usize = 4096;
/// So many hops at most are heard in one tick.
const MAX_HOPS_HEARD: usize = 3;

impl Bunnyroids {
    pub(super) fn forces<'a>(&self, loaded: &'a LoadedLevel, shape: &'a HitShape) -> Forces<'a> {
        let waited = self.ticks_since_hit as f32 * TICK - TUNING.patience;
        let pace = 1.0 + TUNING.speed_gain_per_wave * (self.tally.wave - 1) as f32;
        Forces {
            level: &loaded.level,
            bare_floor: loaded.level.bare_floor(),
            shape,
            player: self.player.body.position,
            pace: pace * if self.swarm.is_some() { TUNING.swarm_pace } else { 1.0 },
            impatience: if self.herd.len() > TUNING.crowd {
                0.0
            } else {
                (waited / TUNING.impatience_ramp).clamp(0.0, 1.0)
            },
        }
    }

    pub(super) fn placing(
        &mut self,
        loaded: &LoadedLevel,
        change: impl FnOnce(&mut Placer, &mut Vec<Bunny>),
    ) {
        let shape = self.shape.clone();
        let mut placer = Placer { loaded, forces: self.forces(loaded, &shape), random: &mut self.random };
        change(&mut placer, Arc::make_mut(&mut self.herd));
    }

    pub(super) fn move_herd(&mut self, loaded: &LoadedLevel) {
        self.grid.sort(&self.herd);
        let forces = self.forces(loaded, &self.shape);
        let grid = &self.grid;
        let sorted = grid.sorted.par_iter().enumerate().with_min_len(BUNNIES_PER_TASK);
        self.herd = Arc::new(sorted.map(|(i, bunny)| forces.advance(*bunny, grid.overlap(i))).collect());
    }

    /// The bunnies that may reach into `region`, from the moment they have moved until any is removed.
    pub(super) fn near(&self, region: Aabb) -> impl Iterator<Item = usize> {
        let tallest = if self.swarm.is_some() { Size::Small } else { Size::Large };
        let margin = Vec2::splat(tallest.height() + 1.0);
        self.grid.rows(region.min.xz() - margin, region.max.xz() + margin).flatten()
    }

    pub(super) fn hear_hops(&self, events: &mut Vec<Event>) {
        let reach = if self.herd.len() > TUNING.crowd { TUNING.earshot / 3.0 } else { TUNING.earshot };
        let ear = self.player.body.position;
        let near = self.near(Aabb::centred(ear, Vec3::splat(reach))).map(|i| &self.herd[i]);
        let heard = near.filter(|bunny| bunny.just_landed() && bunny.position.distance(ear) < reach);
        events.extend(
            heard
                .take(MAX_HOPS_HEARD)
                .map(|bunny| Event::BunnyHopped { size: bunny.size, at: bunny.position }),
        );
    }

    pub(super) fn split(&mut self, mut popped: Vec<usize>, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        // From the back, so that removing one does not move another.
        popped.sort_unstable();
        for i in popped.into_iter().rev() {
            let parent = Arc::make_mut(&mut self.herd).swap_remove(i);
            self.placing(loaded, |placer, herd| herd.extend(placer.young(&parent)));
            self.tally.score += parent.size.points();
            (self.tally.hits, self.ticks_since_hit) = (self.tally.hits + 1, 0);
            let at = parent.pose().to_world(Vec3::Y * 0.4);
            events.push(Event::BunnyPopped { size: parent.size, at });
        }
    }

    /// Runs once a second. This is what lets a wave be finished in any level.
    pub(super) fn flush_out_hiders(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let eye = loaded.level.body.eye_at(self.player.body.position);
        self.placing(loaded, |placer, herd| {
            for bunny in herd {
                let middle = bunny.pose().to_world(Vec3::Y * 0.4);
                let in_range = eye.distance(middle) < 0.5 * TUNING.ball_speed * TUNING.ball_life;
                bunny.unseen = if in_range && loaded.level.collision.is_clear(eye, middle) {
                    0
                } else {
                    bunny.unseen + 1
                };
                if f32::from(bunny.unseen) >= TUNING.hiding_limit {
                    let left = std::mem::replace(bunny, placer.relocated(*bunny, &[], true));
                    events.extend(
                        [left, *bunny].map(|at| Event::BunnyBurrowed { size: at.size, at: at.position }),
                    );
                }
            }
        });
    }
}
