//! A bunny's motion in one tick: attraction to the player, separation from its neighbours, and collision.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::game::movement::CharacterController;
use crate::game::{Bunny, TICK};
use crate::geom::{Aabb, Cylinder, from_xz};
use crate::level::Level;
use crate::rules::BunnyroidsRules;

/// The inputs that all bunnies share. Each moves by these and the last tick's state alone, so the result does
/// not depend on how the herd is split among threads.
pub struct Forces<'a> {
    pub level: &'a Level,
    pub rules: &'a BunnyroidsRules,
    pub bare_floor: Option<Aabb>,
    /// The collision radius of a bunny of height 1.
    pub unit_radius: f32,
    pub player: Vec3,
    /// Multiplies the tuned speeds.
    pub speed_scale: f32,
    /// The homing strength: 0 leaves only the attraction, and 1 steers straight at the player.
    pub homing: f32,
}

impl Forces<'_> {
    /// `overlap` is the displacement that would separate it from its neighbours.
    #[inline]
    pub fn advance(&self, mut bunny: Bunny, overlap: Vec2) -> Bunny {
        let toward_player = (self.player - bunny.position).xz();
        let def = bunny.size.def(self.rules);
        let [cruise, top] = [def.start_speed, def.top_speed].map(|speed| speed * self.speed_scale);
        let mut velocity = bunny.velocity
            + self.rules.attraction.pull(toward_player) * TICK
            + overlap * (self.rules.separation_stiffness * TICK);
        if self.homing > 0.0 {
            velocity = velocity.lerp(toward_player.normalize_or_zero() * top, self.homing * TICK);
        }
        // A bunny that has almost stopped accelerates along its facing.
        if velocity.length_squared() < 0.1 * cruise * cruise {
            velocity += bunny.facing * (cruise * TICK);
        }
        bunny.velocity = velocity.clamp_length_max(top);
        let motion = bunny.velocity * TICK + overlap * 0.5;
        self.translate(&mut bunny, motion);
        bunny.facing = (bunny.facing + bunny.velocity * (10.0 * TICK / top)).normalize_or(bunny.facing);
        bunny.hop = bunny.hop.wrapping_add(bunny.hop_phase_per_tick(self.rules));
        bunny.age = bunny.age.saturating_add(1);
        bunny
    }

    #[inline]
    pub fn translate(&self, bunny: &mut Bunny, motion: Vec2) {
        match self.bare_floor {
            Some(floor) => self.translate_on_bare_floor(floor, bunny, motion),
            None => self.translate_with_collision(bunny, motion),
        }
    }

    pub fn controller(&self, bunny: &Bunny) -> CharacterController<'_> {
        let player = CharacterController::for_level(self.level);
        let height = bunny.height(self.rules);
        let shape = Cylinder { base: Vec3::ZERO, radius: self.unit_radius * height, height };
        if bunny.uses_player_shape {
            player
        } else {
            CharacterController { shape, step_height: player.step_height.max(0.3 * height), ..player }
        }
    }

    /// The fast path for an empty arena, where only the boundary collides.
    #[inline]
    fn translate_on_bare_floor(&self, floor: Aabb, bunny: &mut Bunny, motion: Vec2) {
        let limit = (floor.max.x - self.unit_radius * bunny.height(self.rules)).max(0.0);
        let free = bunny.position.xz() + motion;
        let outward = free.abs().cmpgt(Vec2::splat(limit)) & (free * bunny.velocity).cmpgt(Vec2::ZERO);
        bunny.velocity = Vec2::select(outward, -bunny.velocity, bunny.velocity);
        bunny.position = from_xz(free.clamp(Vec2::splat(-limit), Vec2::splat(limit)));
    }

    fn translate_with_collision(&self, bunny: &mut Bunny, motion: Vec2) {
        let controller = self.controller(bunny);
        let moved = controller.walk(bunny.position, from_xz(motion));
        // Probe for ground with a thin cylinder, or the bunny could hang over an edge by its rim.
        let middle = CharacterController {
            shape: Cylinder { radius: 0.2_f32.min(controller.shape.radius), ..controller.shape },
            ..controller
        };
        if middle.ground_below(moved.end, self.rules.max_drop).is_none() {
            let onward = from_xz(motion).normalize_or_zero() * controller.shape.radius;
            let is_heading_inland = || middle.ground_below(moved.end + onward, self.rules.max_drop).is_some();
            if !moved.on_ground || !is_heading_inland() {
                // Turn by less than 180°, or it would go back and forth along one line for ever.
                bunny.velocity = Vec2::new(-0.96, 0.28).rotate(bunny.velocity);
                return;
            }
        }
        let fall = Vec3::NEG_Y * (self.rules.fall_speed * TICK);
        bunny.position =
            if moved.on_ground { moved.end } else { controller.move_in_air(moved.end, fall).end };
        if let Some(wall) = moved.wall_normal().map(|normal| normal.xz().normalize_or_zero()) {
            bunny.velocity -= wall * (2.0 * wall.dot(bunny.velocity).min(0.0));
        }
    }
}
