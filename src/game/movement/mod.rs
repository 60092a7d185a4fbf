//! The one movement function, for players, bots, the server and prediction.

mod character_controller;
mod tuning;

pub use character_controller::{CharacterController, MoveResult};
use glam::Vec3;
use serde::{Deserialize, Serialize};
pub use tuning::TUNING;

use super::{Buttons, Command, TICK};
use crate::geom::{flat, skin};
use crate::level::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where the feet are.
    pub position: Vec3,
    pub velocity: Vec3,
    pub on_ground: bool,
}

impl Body {
    /// At rest, at the nearest place with room, and on the ground if that is within a step.
    pub fn spawn(position: Vec3, controller: &CharacterController) -> Self {
        let position = controller.nearest_room(position);
        let ground = controller.ground_below(position, controller.step_height);
        Self { position: ground.unwrap_or(position), velocity: Vec3::ZERO, on_ground: ground.is_some() }
    }

    /// Moves the body out of anything that a reload has put where it is.
    pub fn depenetrate(&mut self, controller: &CharacterController) {
        self.position = controller.nearest_room(self.position);
    }

    pub fn push(&mut self, change: Vec3) {
        self.velocity += change;
        self.on_ground &= change.y <= 0.0;
    }

    pub fn has_fallen_out(&self, level: &Level) -> bool {
        self.position.y < level.fall_limit()
    }

    /// Runs one tick, and says whether the body jumped.
    pub fn step(&mut self, command: Command, controller: &CharacterController) -> bool {
        let from = self.position;
        let jumps = self.on_ground && command.holds(Buttons::JUMP);
        let was_falling = self.velocity.y < -1.0 && !jumps;
        if jumps {
            self.push(Vec3::Y * (TUNING.jump_speed - self.velocity.y.min(0.0)));
        }
        if self.on_ground {
            self.apply_friction();
            self.accelerate(command.wish(), TUNING.ground_acceleration);
            let stride = controller.walk(self.position, self.velocity * TICK);
            self.follow(stride, flat(stride.clip(self.velocity)));
        } else {
            self.accelerate(command.wish(), TUNING.air_acceleration);
            // Moving by the mean of the two speeds makes the arc an exact parabola.
            let pull = Vec3::NEG_Y * (TUNING.gravity * TICK);
            let stride = controller.fly(self.position, (self.velocity + pull / 2.0) * TICK);
            let velocity = stride.clip(self.velocity + pull);
            self.follow(stride, if stride.on_ground { flat(velocity) } else { velocity });
        }
        self.position = controller.settled(from, self.position);
        // Whatever holds up a falling body can be jumped from, even if rounding hides what it is.
        if was_falling && self.position.y >= from.y && flat(self.position - from).length() < skin(from) {
            (self.on_ground, self.velocity.y) = (true, 0.0);
        }
        jumps
    }

    fn follow(&mut self, stride: MoveResult, velocity: Vec3) {
        *self = Self { position: stride.end, velocity, on_ground: stride.on_ground };
    }

    fn apply_friction(&mut self) {
        let speed = flat(self.velocity).length();
        let loss = speed.max(TUNING.stop_speed) * TUNING.friction * TICK;
        self.velocity = flat(self.velocity).clamp_length_max((speed - loss).max(0.0));
    }

    /// Only the speed along the wish is limited, which is what lets a player steer in the air.
    fn accelerate(&mut self, wish: Vec3, acceleration: f32) {
        let (direction, amount) = wish.normalize_and_length();
        if amount > 0.0 {
            let lacking = TUNING.run_speed * amount - self.velocity.dot(direction);
            self.velocity += direction * lacking.clamp(0.0, acceleration * TICK);
        }
    }
}

/// How fast a command flies a camera, through anything.
pub fn flying_velocity(command: Command) -> Vec3 {
    let (stick, aim) = (command.stick(), command.aim());
    let rise = f32::from(command.holds(Buttons::JUMP)) - f32::from(command.holds(Buttons::SINK));
    (aim.direction() * stick.y + aim.right() * stick.x + Vec3::Y * rise).clamp_length_max(1.0)
        * TUNING.fly_speed
}

#[cfg(test)]
mod tests;
