//! How a bunny moves in one tick: pulled, jostled, and bounced off the level.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Bunny, TUNING};
use crate::game::TICK;
use crate::game::movement::CharacterController;
use crate::geom::{Aabb, Cylinder, lifted};
use crate::level::Level;

/// All that acts on every bunny alike. Each moves knowing only this and the last tick, so the result
/// does not depend on how the herd is split among threads.
pub struct Forces<'a> {
    pub level: &'a Level,
    pub bare_floor: Option<Aabb>,
    /// The collision radius of a bunny of height 1.
    pub unit_radius: f32,
    pub player: Vec3,
    /// Times the tuned speeds.
    pub pace: f32,
    /// From 0, left to the pull, to 1, coming straight at the player.
    pub impatience: f32,
}

pub fn pull(toward_player: Vec2) -> Vec2 {
    let distance_squared = toward_player.length_squared();
    toward_player
        * (TUNING.pull / ((distance_squared + TUNING.pull_softening) * (distance_squared + 1e-6).sqrt()))
}

impl Forces<'_> {
    /// `overlap` is the way out of its neighbours.
    #[inline]
    pub fn advance(&self, mut bunny: Bunny, overlap: Vec2) -> Bunny {
        let toward_player = (self.player - bunny.position).xz();
        let [cruise, top] =
            [TUNING.start_speed, TUNING.top_speed].map(|speeds| speeds[bunny.size as usize] * self.pace);
        let mut velocity = bunny.velocity + pull(toward_player) * TICK + overlap * (TUNING.jostle * TICK);
        if self.impatience > 0.0 {
            velocity = velocity.lerp(toward_player.normalize_or_zero() * top, self.impatience * TICK);
        }
        // One that has been brought to a stop hops off again.
        if velocity.length_squared() < 0.1 * cruise * cruise {
            velocity += bunny.facing * (cruise * TICK);
        }
        bunny.velocity = velocity.clamp_length_max(top);
        let motion = bunny.velocity * TICK + overlap * 0.5;
        self.shift(&mut bunny, motion);
        bunny.facing = (bunny.facing + bunny.velocity * (10.0 * TICK / top)).normalize_or(bunny.facing);
        bunny.hop = bunny.hop.wrapping_add(bunny.hop_per_tick());
        bunny.age = bunny.age.saturating_add(1);
        bunny
    }

    #[inline]
    pub fn shift(&self, bunny: &mut Bunny, motion: Vec2) {
        match self.bare_floor {
            Some(floor) => self.shift_within(floor, bunny, motion),
            None => self.shift_among_solids(bunny, motion),
        }
    }

    pub fn controller(&self, bunny: &Bunny) -> CharacterController<'_> {
        let player = CharacterController::for_level(self.level);
        let height = bunny.size.height();
        let shape = Cylinder { base: Vec3::ZERO, radius: self.unit_radius * height, height };
        if bunny.squeezed {
            player
        } else {
            CharacterController { shape, step_height: player.step_height.max(0.3 * height), ..player }
        }
    }

    /// The whole of collision in an empty arena, which is where swarms are.
    #[inline]
    fn shift_within(&self, floor: Aabb, bunny: &mut Bunny, motion: Vec2) {
        let limit = (floor.max.x - self.unit_radius * bunny.size.height()).max(0.0);
        let free = bunny.position.xz() + motion;
        let outward = free.abs().cmpgt(Vec2::splat(limit)) & (free * bunny.velocity).cmpgt(Vec2::ZERO);
        bunny.velocity = Vec2::select(outward, -bunny.velocity, bunny.velocity);
        bunny.position = lifted(free.clamp(Vec2::splat(-limit), Vec2::splat(limit)));
    }

    fn shift_among_solids(&self, bunny: &mut Bunny, motion: Vec2) {
        let controller = self.controller(bunny);
        let stride = controller.walk(bunny.position, lifted(motion));
        // Ground is looked for under its middle, or it would hang over an edge by its rim.
        let middle = CharacterController {
            shape: Cylinder { radius: 0.2_f32.min(controller.shape.radius), ..controller.shape },
            ..controller
        };
        if middle.ground_below(stride.end, TUNING.max_drop).is_none() {
            let onward = lifted(motion).normalize_or_zero() * controller.shape.radius;
            let is_heading_inland = || middle.ground_below(stride.end + onward, TUNING.max_drop).is_some();
            if !stride.on_ground || !is_heading_inland() {
                // Not straight back, or it would pace one line for ever.
                bunny.velocity = Vec2::new(-0.96, 0.28).rotate(bunny.velocity);
                return;
            }
        }
        let fall = Vec3::NEG_Y * (TUNING.fall_speed * TICK);
        bunny.position = if stride.on_ground { stride.end } else { controller.fly(stride.end, fall).end };
        if let Some(wall) = stride.wall().map(|normal| normal.xz().normalize_or_zero()) {
            bunny.velocity -= wall * (2.0 * wall.dot(bunny.velocity).min(0.0));
        }
    }
}
