//! Character movement. [`Body::step`] is the one movement function, shared by players, bots, the server and
//! client-side prediction.

mod character_controller;
mod swimming;

pub use character_controller::{CharacterController, MIN_GROUND_NORMAL_Y, MoveResult, STEP_HEIGHT};
use glam::Vec3;
use serde::{Deserialize, Serialize};
pub use swimming::{BANK_HEIGHT, is_swimming};

use super::{Buttons, Command, TICK};
use crate::geom::{flat, skin};
use crate::level::{Level, Pad};
use crate::rules::Movement;

/// No push makes a body faster than this many metres a second.
const MAX_PUSHED_SPEED: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where the feet are.
    pub position: Vec3,
    pub velocity: Vec3,
    pub on_ground: bool,
}

impl Body {
    /// A body at rest at the nearest free position, snapped to the ground if that is within a step.
    pub fn spawn(position: Vec3, controller: &CharacterController) -> Self {
        let position = controller.nearest_free_position(position);
        let ground = controller.ground_below(position, controller.step_height);
        Self { position: ground.unwrap_or(position), velocity: Vec3::ZERO, on_ground: ground.is_some() }
    }

    /// Moves the body out of any collider that a reload has put on top of it.
    pub fn depenetrate(&mut self, controller: &CharacterController) {
        self.position = controller.nearest_free_position(self.position);
    }

    pub fn push(&mut self, change: Vec3) {
        self.velocity = (self.velocity + change).clamp_length_max(MAX_PUSHED_SPEED);
        self.on_ground &= change.y <= 0.0;
    }

    pub fn has_fallen_out(&self, level: &Level) -> bool {
        self.position.y < level.fall_limit()
    }

    /// The pad that will throw it in the next tick.
    pub fn pad_underfoot<'a>(&self, controller: &CharacterController<'a>) -> Option<&'a Pad> {
        let body = controller.shape.at(self.position);
        let touched =
            controller.triggers.pads.iter().find(|it| it.volume.as_ref().is_some_and(|it| it.touches(body)));
        touched.or_else(|| self.on_ground.then(|| pad_at(self.position, controller))?)
    }

    /// A move from `from` that would cross a pad in one tick ends on it instead.
    fn stop_on_crossed_pad(&mut self, from: Vec3, controller: &CharacterController) {
        let mut substeps = controller.shape.at(from).substeps(self.position);
        let ground = substeps.find_map(|feet| {
            pad_at(feet, controller)?;
            controller.ground_below(feet + Vec3::Y * (STEP_HEIGHT / 2.0), STEP_HEIGHT)
        });
        if let Some(position) = ground
            && self.pad_underfoot(controller).is_none()
        {
            *self = Self { position, velocity: flat(self.velocity), on_ground: true };
        }
    }

    /// Runs one tick, and returns whether the body jumped, or was thrown by a pad.
    pub fn step(&mut self, command: Command, controller: &CharacterController) -> bool {
        let (from, rules) = (self.position, controller.movement);
        let pad = self.pad_underfoot(controller);
        if is_swimming(from, controller) && pad.is_none_or(|pad| pad.volume.is_none()) {
            let velocity = swimming::stroke(from, self.velocity, command, controller);
            let moved = controller.move_in_air(from, velocity * TICK);
            let position = controller.resolve_penetration(from, moved.end);
            *self = Self { position, velocity: moved.clip(velocity), on_ground: false };
            return false;
        }
        let mut jumps = self.on_ground && command.holds(Buttons::JUMP) || pad.is_some();
        let was_falling = self.velocity.y < -1.0 && !jumps;
        if let Some(pad) = pad {
            let velocity = throw_velocity(pad, from, rules.gravity);
            // A volume throws for as long as it is touched, which is one jump.
            jumps = self.on_ground || velocity.distance(self.velocity) > 4.0 * rules.gravity * TICK;
            (self.velocity, self.on_ground) = (velocity, false);
        } else if jumps {
            self.push(Vec3::Y * (rules.jump_speed - self.velocity.y.min(0.0)));
        }
        let walks = self.on_ground;
        if walks {
            self.apply_friction(rules);
            let speed = rules.run_speed * swimming::wading_factor(from, controller);
            self.accelerate(command.wish(), speed, rules.ground_acceleration);
            let moved = controller.walk(self.position, self.velocity * TICK);
            self.apply_move(moved, flat(moved.clip(self.velocity)));
        } else {
            self.accelerate(command.wish(), rules.run_speed, rules.air_acceleration);
            // Moving by the mean of the two speeds makes the arc an exact parabola.
            let gravity = Vec3::NEG_Y * (rules.gravity * TICK);
            let moved = controller.move_in_air(self.position, (self.velocity + gravity / 2.0) * TICK);
            let velocity = moved.clip(self.velocity + gravity);
            self.apply_move(moved, if moved.on_ground { flat(velocity) } else { velocity });
        }
        if pad.is_none() && (walks || self.on_ground) {
            self.stop_on_crossed_pad(from, controller);
        }
        self.position = controller.resolve_penetration(from, self.position);
        // A falling body that did not move is supported, even if rounding hides the contact, so let it jump.
        if was_falling && self.position.y >= from.y && flat(self.position - from).length() < skin(from) {
            (self.on_ground, self.velocity.y) = (true, 0.0);
        }
        jumps
    }

    fn apply_move(&mut self, moved: MoveResult, velocity: Vec3) {
        *self = Self { position: moved.end, velocity, on_ground: moved.on_ground };
    }

    fn apply_friction(&mut self, rules: &Movement) {
        let speed = flat(self.velocity).length();
        let loss = speed.max(rules.stop_speed) * rules.friction * TICK;
        self.velocity = flat(self.velocity).clamp_length_max((speed - loss).max(0.0));
    }

    /// As in Quake, only the speed along the wished direction is limited, which allows steering in the air.
    fn accelerate(&mut self, wish: Vec3, run_speed: f32, acceleration: f32) {
        let (direction, amount) = wish.normalize_and_length();
        if amount > 0.0 {
            let shortfall = run_speed * amount - self.velocity.dot(direction);
            self.velocity += direction * shortfall.clamp(0.0, acceleration * TICK);
        }
    }
}

fn pad_at<'a>(feet: Vec3, controller: &CharacterController<'a>) -> Option<&'a Pad> {
    controller.triggers.pads.iter().find(|pad| {
        let offset = pad.from - feet;
        pad.volume.is_none()
            && flat(offset).length() < Pad::RADIUS
            && offset.y.abs() < STEP_HEIGHT
            && controller.is_reached_by_ride(pad.from, feet)
    })
}

/// The start of a pad's arc. Of those that end at their target, a longer one is higher, to clear what lies between.
fn throw_velocity(pad: &Pad, feet: Vec3, gravity: f32) -> Vec3 {
    let offset = pad.to - if pad.volume.is_some() { pad.from } else { feet };
    let over_target = if pad.volume.is_some() { 0.0 } else { (0.2 * flat(offset).length()).max(2.0) };
    let apex = offset.y.max(0.0) + over_target;
    let [rise, fall] = [apex, apex - offset.y].map(|height| (2.0 * height / gravity).sqrt());
    (flat(offset) / (rise + fall).max(TICK)).with_y(gravity * rise).clamp_length_max(MAX_PUSHED_SPEED)
}

/// The velocity of a free-flying (noclip) camera.
pub fn flying_velocity(command: Command, rules: &Movement) -> Vec3 {
    let (stick, aim) = (command.stick(), command.aim());
    let rise = f32::from(command.holds(Buttons::JUMP)) - f32::from(command.holds(Buttons::SINK));
    (aim.direction() * stick.y + aim.right() * stick.x + Vec3::Y * rise).clamp_length_max(1.0)
        * rules.fly_speed
}

#[cfg(test)]
mod tests;
