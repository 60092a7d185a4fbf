//! Traversing an edge: walks, leaps and rides. The flood fill validates each edge with the code that bots run.

use glam::Vec3;

use crate::game::movement::{Body, CharacterController, is_swimming};
use crate::game::{Buttons, Command, TICK, ticks};
use crate::geom::{Aabb, Aim, Cylinder, Ray, flat};
use crate::level::{Pad, Ride};
use crate::rules::Movement;

/// The length of one simulated step of a walk. The short step is for where a long one might skip a gap.
const STEP: f32 = 0.75;
const SHORT_STEP: f32 = 0.15;
/// A leap may land this far from its goal, and walk the rest.
const LANDING_TOLERANCE: f32 = 1.5;
/// Damage a second.
const DEADLY: u32 = 100;

/// Whether there is ground within `depth` under the middle of the feet, not just under their rim.
pub fn has_footing(controller: &CharacterController, feet: Vec3, depth: f32) -> bool {
    let lift = controller.step_height;
    !controller.collision.is_passable(feet + Vec3::Y * lift, feet - Vec3::Y * depth)
}

pub fn is_in_hurt_zone(controller: &CharacterController, feet: Vec3) -> bool {
    let body = controller.shape.at(feet).bounds().grown(0.2);
    controller.triggers.hurt_zones.iter().any(|zone| zone.bounds.intersects(body))
}

/// Whether a body here is in a hurt zone that it would not get through.
pub(super) fn is_deadly(controller: &CharacterController, feet: Vec3) -> bool {
    let body = controller.shape.at(feet).bounds();
    controller.triggers.hurt_zones.iter().any(|zone| zone.damage >= DEADLY && zone.bounds.intersects(body))
}

/// Whether no walk or leap goes on from here: it is deadly, or in the volume of a ride.
fn is_dead_end(controller: &CharacterController, feet: Vec3) -> bool {
    let body = controller.shape.at(feet);
    is_deadly(controller, feet)
        || controller.triggers.rides().filter_map(|it| it.volume).any(|it| it.touches(body))
}

/// Whether a body here is carried off by a ride that has no volume, or nearly. That includes a node on the widest grid.
pub(super) fn is_at_ride(ride: Ride, feet: Vec3) -> bool {
    ride.volume.is_none()
        && flat(ride.from - feet).length() < Pad::RADIUS + 0.35
        && (ride.from.y - feet.y).abs() < 0.9
}

/// Whether a hurt zone or a ride is in the way of one who walks through here.
pub fn is_trap(controller: &CharacterController, feet: Vec3) -> bool {
    is_in_hurt_zone(controller, feet) || controller.triggers.rides().any(|ride| is_at_ride(ride, feet))
}

/// Where one who takes the ride and does not steer comes down. A ceiling may cut a throw short.
pub(super) fn ride_landing(ride: Ride, controller: &CharacterController) -> Option<Vec3> {
    let mut body = Body::spawn(if ride.is_instant { ride.to } else { ride.from }, controller);
    (0..ticks(8.0)).find_map(|_| {
        body.step(Command::default(), controller);
        body.on_ground.then_some(body.position)
    })
}

pub(super) struct WalkResult {
    pub end: Vec3,
    /// It ended at a drop rather than at a wall or the goal.
    pub at_edge: bool,
}

/// Walks toward `goal` for as long as that gets closer and stays on the ground.
pub(super) fn walk_toward(controller: &CharacterController, from: Vec3, goal: Vec3) -> WalkResult {
    let (mut end, mut is_supported) = (from, true);
    loop {
        let left = flat(goal - end);
        if left.length() < 0.02 {
            return WalkResult { end, at_edge: false };
        }
        let step = |longest: f32| left / (left.length() / longest).ceil();
        is_supported = is_supported && has_footing(controller, end + step(STEP) / 2.0, 1.0);
        let motion = step(if is_supported { STEP } else { SHORT_STEP });
        let moved = controller.walk(end, motion);
        if !moved.on_ground || is_dead_end(controller, moved.end) && !is_dead_end(controller, from) {
            return WalkResult { end, at_edge: true };
        }
        if flat(goal - moved.end).length() > left.length() - 0.3 * motion.length() {
            return WalkResult { end: moved.end, at_edge: false };
        }
        end = moved.end;
    }
}

pub fn can_walk(controller: &CharacterController, from: Vec3, to: Vec3) -> bool {
    let miss = walk_toward(controller, from, to).end - to;
    flat(miss).length() < 0.2 && miss.y.abs() < controller.step_height
}

/// Whether a door with these bounds is in the way between two places. One that is only a step high is not.
pub fn blocks(door: Aabb, from: Vec3, to: Vec3, controller: &CharacterController) -> bool {
    let (shape, step) = (controller.shape, controller.step_height);
    let upper_body =
        Cylinder { base: from + Vec3::Y * step, height: (shape.height - step).max(0.01), ..shape };
    upper_body.core().hit_box(to - from, door).is_some()
}

/// An airborne edge: a drop or a jump onto `goal`.
#[derive(Clone, Copy, Debug)]
pub struct Leap {
    pub goal: Vec3,
    pub jumps: bool,
}

impl Leap {
    /// The horizontal velocity that would cover the distance in the remaining flight time.
    fn needed_velocity(self, body: &Body, rules: &Movement) -> Vec3 {
        let rise = if body.on_ground && self.jumps { rules.jump_speed } else { body.velocity.y };
        let impact = (rise * rise - 2.0 * rules.gravity * (self.goal.y - body.position.y)).max(0.0).sqrt();
        flat(self.goal - body.position) / ((rise + impact) / rules.gravity).max(0.1)
    }

    /// The command for this tick. It steers the same whatever the `aim`.
    pub fn command(self, body: &Body, aim: Aim, controller: &CharacterController) -> Command {
        if is_swimming(body.position, controller) {
            return Command::aiming(aim)
                .heading(flat(self.goal - body.position))
                .pressing(Buttons::JUMP, true);
        }
        let rules = controller.movement;
        let needed = self.needed_velocity(body, rules);
        let velocity = flat(body.velocity);
        if !body.on_ground {
            let error = needed - velocity;
            return Command::aiming(aim).heading(if error.length() > 0.15 {
                error.normalize()
            } else {
                Vec3::ZERO
            });
        }
        let needed = needed.clamp_length(2.0, 20.0);
        let (direction, speed) = needed.normalize_and_length();
        let sideways = velocity.reject_from_normalized(direction);
        let is_ready = velocity.dot(direction) >= 0.9 * speed && sideways.length() < 1.5;
        let at_edge = || {
            controller.ground_below(body.position + velocity * (1.6 * TICK), controller.step_height).is_none()
        };
        let is_blocked = || controller.walk(body.position, direction * 0.1).wall_normal().is_some();
        let jumps = self.jumps && (is_ready || at_edge() || is_blocked());
        Command::aiming(aim).heading((needed - sideways) / rules.run_speed).pressing(Buttons::JUMP, jumps)
    }

    /// Whether it would fall short even with all the steering that the air allows.
    fn is_out_of_reach(self, body: &Body, rules: &Movement) -> bool {
        let rise = body.velocity.y;
        let lowest = self.goal.y - body.position.y - 1.0;
        let impact_squared = rise * rise - 2.0 * rules.gravity * lowest;
        let time = (rise + impact_squared.max(0.0).sqrt()) / rules.gravity;
        let reach = (flat(body.velocity).length() + rules.air_acceleration * time / 2.0) * time;
        let is_short = flat(self.goal - body.position).length() > reach + LANDING_TOLERANCE;
        !body.on_ground && (time < 0.0 || impact_squared < 0.0 || is_short)
    }

    /// Simulates the leap from `body`, and returns whether it lands at the goal.
    pub fn succeeds(self, mut body: Body, controller: &CharacterController) -> bool {
        let (mut has_left, is_escaping) = (!body.on_ground, is_dead_end(controller, body.position));
        for tick in 0..ticks(2.5) {
            body.step(self.command(&body, Aim::default(), controller), controller);
            let miss = body.position - self.goal;
            if !is_escaping && is_dead_end(controller, body.position) {
                return false;
            } else if body.on_ground && has_left {
                return miss.y.abs() < controller.step_height
                    && flat(miss).length() < LANDING_TOLERANCE
                    && can_walk(controller, body.position, self.goal);
            }
            has_left |= !body.on_ground;
            let is_stalled = !has_left && (tick > ticks(0.8) || (tick > 8 && body.velocity.length() < 1.0));
            let is_lost =
                !is_swimming(body.position, controller) && self.is_out_of_reach(&body, controller.movement);
            if is_stalled || is_lost {
                return false;
            }
        }
        false
    }
}

/// The walkable surface within `depth` under `from`, if a body fits on it.
pub(super) fn floor_under(controller: &CharacterController, from: Vec3, depth: f32) -> Option<Vec3> {
    let hit = controller
        .collision
        .probe(Ray { from, delta: Vec3::NEG_Y * depth })
        .filter(|hit| hit.fraction > 0.0)?;
    let above = hit.at + Vec3::Y * controller.shape.radius;
    (hit.normal.y > 0.7
        && !is_dead_end(controller, hit.at)
        && !controller.collision.overlaps(controller.shape.at(above).core()))
    .then(|| controller.ground_below(above, 1.0))?
}
