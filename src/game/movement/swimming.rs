//! Movement in water. A swimmer floats with their eyes above the surface, dives by looking down, and climbs out over a
//! low bank.

use glam::Vec3;

use super::character_controller::CharacterController;
use crate::game::{Buttons, Command, TICK};
use crate::geom::flat;

/// The depths at which a body wades, swims and floats, as shares of its height.
const WADING: f32 = 0.25;
const SWIMMING: f32 = 0.6;
const FLOATING: f32 = 0.72;
/// As shares of the speed of a run.
const WADING_SPEED: f32 = 0.75;
const SWIMMING_SPEED: f32 = 0.5;
/// The share of the difference from the wanted velocity that is made up each second.
const DRAG: f32 = 5.0;
/// In metres a second. An idle swimmer rises at the first, and one who is faster than the second is leaping out.
const BUOYANCY: f32 = 1.5;
const LEAPING: f32 = 6.0;
/// The sine of the pitch past which a swimmer dives, so that aiming at something near does not.
const DIVING: f32 = 0.35;
/// The highest bank that a swimmer climbs, in metres above the surface.
pub const BANK_HEIGHT: f32 = 0.8;

/// How deep the feet are in water. It is 0 out of it.
fn depth(feet: Vec3, controller: &CharacterController) -> f32 {
    let surface =
        |share: f32| controller.triggers.water_surface(feet + Vec3::Y * (share * controller.shape.height));
    surface(SWIMMING).or_else(|| surface(WADING)).map_or(0.0, |surface| surface - feet.y)
}

pub fn is_swimming(feet: Vec3, controller: &CharacterController) -> bool {
    depth(feet, controller) >= SWIMMING * controller.shape.height
}

/// What the speed of a run is multiplied by.
pub(super) fn wading_factor(feet: Vec3, controller: &CharacterController) -> f32 {
    if depth(feet, controller) > 0.0 { WADING_SPEED } else { 1.0 }
}

/// A swimmer's velocity for the next tick.
pub(super) fn stroke(feet: Vec3, velocity: Vec3, command: Command, controller: &CharacterController) -> Vec3 {
    let (rules, depth) = (controller.movement, depth(feet, controller));
    let (speed, below_floating) =
        (SWIMMING_SPEED * rules.run_speed, depth - FLOATING * controller.shape.height);
    let (wish, climb) = (command.wish(), command.aim().direction().y * command.stick().y);
    if below_floating < 0.2 && velocity.y > LEAPING {
        return velocity;
    }
    let ahead = wish.normalize_or_zero() * 0.3;
    let is_at_bank = || {
        !controller.is_free(feet + ahead)
            && controller.is_free(feet + ahead + Vec3::Y * (depth + BANK_HEIGHT))
    };
    if below_floating < 0.2 && wish != Vec3::ZERO && is_at_bank() {
        return (wish * speed)
            .with_y((2.0 * rules.gravity * (depth + BANK_HEIGHT)).sqrt().max(LEAPING + 0.1));
    }
    let rise = match (command.holds(Buttons::JUMP), command.holds(Buttons::SINK)) {
        (true, _) => speed,
        (_, true) => -speed,
        _ if climb < -DIVING => climb * speed,
        _ => (climb * speed).max(BUOYANCY),
    };
    let wanted = flat(wish * speed).with_y(rise.min(3.0 * below_floating));
    velocity.lerp(wanted, DRAG * TICK)
}
