//! Movement: its tuning, the ground that it crosses, and its invariants.

mod ground;
mod properties;
mod tuning;

use glam::Vec3;

use super::{Body, CharacterController};
use crate::game::testing::*;
use crate::game::{Command, ticks};
use crate::level::Level;

struct Runner {
    level: Level,
    body: Body,
}

impl Runner {
    fn in_level(level: Level) -> Self {
        Self { body: Body::spawn(level.starts[0].position, &CharacterController::for_level(&level)), level }
    }

    /// Starts at the origin of a floor. `more` adds level lines.
    fn on_floor(more: &str) -> Self {
        Self::in_level(level(&format!("{FLOOR}f 0 0 0\n{more}")))
    }

    fn tick(&mut self, command: Command) -> Body {
        self.body.step(command, &CharacterController::for_level(&self.level));
        self.body
    }

    /// The body after each tick.
    fn hold(&mut self, command: Command, seconds: f32) -> Vec<Body> {
        (0..ticks(seconds)).map(|_| self.tick(command)).collect()
    }

    fn position(&self) -> Vec3 {
        self.body.position
    }

    fn speed(&self) -> f32 {
        self.body.velocity.with_y(0.0).length()
    }
}

fn highest(path: &[Body]) -> f32 {
    path.iter().map(|body| body.position.y).fold(f32::MIN, f32::max)
}
