//! The warnings that `check` and the editor give for pads, teleporters, items and flags that cannot do their job.
//! Each is tried with the game's own movement.

use glam::{Vec3, Vec3Swizzles};

use crate::game::items::HOVER_HEIGHT;
use crate::game::movement::{Body, CharacterController};
use crate::game::triggers::FLAG_MIDDLE_HEIGHT;
use crate::game::{Command, ticks};
use crate::geom::Ray;
use crate::level::{Level, Origin, Pad, Problem, Teleporter};

/// A ride may miss its target by this many metres.
const TOLERANCE: f32 = 1.5;
/// No pad's arc takes this many seconds.
const MAX_FLIGHT: f32 = 12.0;

/// A cause, and what to do about it.
type Fault = (&'static str, &'static str);

pub fn problems(level: &Level) -> Vec<Problem> {
    let triggers = &level.triggers;
    let mut problems = Vec::new();
    let mut warn = |origin: &Origin, noun: &str, fault: Option<Fault>| {
        problems.extend(fault.map(|(cause, help)| origin.warning(noun, cause).help(help)));
    };
    // A volume has no floor that it must stand on, and no target to miss.
    for pad in triggers.pads.iter().filter(|pad| pad.volume.is_none()) {
        warn(&pad.origin, "pad", pad_fault(pad, level));
    }
    for teleporter in &triggers.teleporters {
        warn(&teleporter.origin, "teleporter", teleporter_fault(teleporter, level));
    }
    for item in &triggers.items {
        warn(&item.origin, "item", pickup_fault(item.position + Vec3::Y * HOVER_HEIGHT, level));
    }
    for base in triggers.bases.iter().flatten() {
        warn(&base.origin, "flag", pickup_fault(base.position + Vec3::Y * FLAG_MIDDLE_HEIGHT, level));
    }
    problems
}

fn is_outside_world(point: Vec3, level: &Level) -> bool {
    level.world.as_ref().is_some_and(|world| point.xz().abs().max_element() > world.boundary().max.x)
}

fn is_over_void(feet: Vec3, level: &Level) -> bool {
    level
        .collision
        .sweep(level.body.at(feet).core(), Vec3::Y * (level.fall_limit() - feet.y).min(0.0))
        .is_none()
}

fn pad_fault(pad: &Pad, level: &Level) -> Option<Fault> {
    let controller = CharacterController::for_level(level);
    let mut body = Body::spawn(pad.from, &controller);
    if body.pad_underfoot(&controller).is_none() {
        return Some(("cannot be stepped on", "put it on a floor, with room above it"));
    }
    let mut miss = f32::INFINITY;
    for _ in 0..ticks(MAX_FLIGHT) {
        let from = body.position;
        body.step(Command::default(), &controller);
        miss = miss.min(Ray::between(from, body.position).distance_to(pad.to));
        if body.on_ground || body.has_fallen_out(level) {
            break;
        }
    }
    if miss > TOLERANCE {
        Some(("cannot throw a player to its target", "move what is in the way; the editor draws the arc"))
    } else if body.has_fallen_out(level) {
        Some(("throws a player out of the level", "put its target on a floor"))
    } else {
        None
    }
}

fn teleporter_fault(teleporter: &Teleporter, level: &Level) -> Option<Fault> {
    if is_outside_world(teleporter.to, level) {
        return Some(("leads out of the world", "move its exit, or raise the world's `size`"));
    }
    let arrival = Body::spawn(teleporter.to, &CharacterController::for_level(level)).position;
    if arrival.distance(teleporter.to) > TOLERANCE {
        Some(("leads into something solid", "move its exit to where a player fits"))
    } else if is_over_void(arrival, level) {
        Some(("has no ground under its exit", "put its exit above a floor"))
    } else {
        None
    }
}

/// `point` is where the reach test of an item or a flag starts.
fn pickup_fault(point: Vec3, level: &Level) -> Option<Fault> {
    if is_outside_world(point, level) {
        Some(("is out of the world", "move it, or raise the world's `size`"))
    } else if level.collision.contains(point) {
        Some(("is inside something solid", "move it to where a player can touch it"))
    } else {
        None
    }
}
