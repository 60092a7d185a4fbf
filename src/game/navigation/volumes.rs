//! Pads and teleporters that are volumes. One may hang over a pit or on a wall, so it is entered by a leap, and its
//! flight may have to be steered.

use glam::Vec3;

use super::traversal::{Leap, floor_under, is_deadly};
use crate::game::movement::{Body, CharacterController, is_swimming};
use crate::game::{Command, ticks};
use crate::geom::{Aim, Convex, flat};

const MAX_FLIGHT: u32 = ticks(12.0);
/// In flight, it looks for a way to its goal this often.
pub const STEERING_INTERVAL: u32 = 10;
/// In metres. Two landings that are nearer than this are one.
const LANDING_GAP: f32 = 4.0;
const MAX_SWIM: f32 = 20.0;

/// The leap by which `body` gets into a volume, and the body as it touches that.
pub fn boarding(volume: &Convex, body: Body, controller: &CharacterController) -> Option<(Leap, Body)> {
    let (bounds, height) = (volume.bounds(), controller.shape.height);
    let inward = bounds.nearest_point(body.position).move_towards(bounds.centre(), 1.5);
    let goal = inward.with_y(body.position.y.min(bounds.max.y).max(bounds.min.y - 0.9 * height));
    [false, true].into_iter().find_map(|jumps| {
        let (leap, mut body) = (Leap { goal, jumps }, body);
        for tick in 0..ticks(2.0) {
            if volume.touches(controller.shape.at(body.position)) {
                return Some((leap, body));
            }
            let was_airborne = !body.on_ground;
            body.step(leap.command(&body, Aim::default(), controller), controller);
            let has_failed = body.on_ground && (was_airborne || tick > 8 && body.velocity.length() < 1.0);
            if has_failed && !volume.touches(controller.shape.at(body.position))
                || is_deadly(controller, body.position)
            {
                break;
            }
        }
        None
    })
}

/// A leap that brings a body in flight down on `goal`, if steering from now on would.
pub fn steering_to(goal: Vec3, body: Body, controller: &CharacterController) -> Option<Leap> {
    Some(Leap { goal, jumps: false }).filter(|leap| leap.succeeds(body, controller))
}

/// The floor that a flight ends on. `steer` gives the command for each tick in which no pad has it.
fn fly(
    mut body: Body,
    controller: &CharacterController,
    mut steer: impl FnMut(u32, &Body) -> Command,
) -> Option<Vec3> {
    for tick in 0..MAX_FLIGHT {
        let command =
            if body.pad_underfoot(controller).is_some() { Command::default() } else { steer(tick, &body) };
        body.step(command, controller);
        if is_deadly(controller, body.position) || body.position.y < controller.collision.bounds().min.y {
            return None;
        } else if body.pad_underfoot(controller).is_some() {
            continue;
        } else if body.on_ground {
            return Some(body.position);
        } else if is_swimming(body.position, controller) {
            return floor_under(controller, body.position, MAX_SWIM);
        }
    }
    None
}

/// Where one can come down who has just touched a pad, or left a teleporter: first with no steering, and then with it.
pub fn landings(body: Body, controller: &CharacterController) -> Vec<Vec3> {
    let mut found = Vec::from_iter(fly(body, controller, |_, _| Command::default()));
    let mut launched = body;
    launched.step(Command::default(), controller);
    if launched.on_ground {
        return found;
    }
    let ahead = flat(launched.velocity).normalize_or(Vec3::X);
    for heading in [ahead, ahead.cross(Vec3::Y), -ahead, Vec3::Y.cross(ahead)] {
        for waits_for_top in [false, true] {
            let steer = |_, body: &Body| {
                Command::default().heading(if waits_for_top && body.velocity.y > 6.0 {
                    Vec3::ZERO
                } else {
                    heading
                })
            };
            let is_new = |goal: &Vec3| found.iter().all(|it| it.distance(*goal) > LANDING_GAP);
            let Some(goal) = fly(body, controller, steer).filter(is_new) else { continue };
            // A bot does not hold one heading, so this must work by its own way of steering.
            let mut leap = None;
            fly(body, controller, |tick, body| {
                if leap.is_none() && tick % STEERING_INTERVAL == 0 {
                    leap = steering_to(goal, *body, controller);
                }
                leap.map_or(Command::default(), |leap| leap.command(body, Aim::default(), controller))
            });
            found.extend(leap.map(|_| goal));
        }
    }
    found
}
