//! Finds the bunny that the player is nearly aiming at, for aim assist and auto-fire. A player is never a target.

use glam::Vec3;

use super::{ViewContext, modes};
use crate::geom::Aim;
use crate::scene::Camera;

/// A target's body is within this many radians of the crosshair, and this many metres.
const CONE: f32 = 0.12;
const RANGE: f32 = 50.0;
/// A crowd is searched around the points at these distances along the line of sight, in metres.
const CROWD_PROBES: [f32; 8] = [1.5, 3.0, 5.0, 8.0, 12.0, 17.0, 24.0, 32.0];
const CROWD_BODY_RADIUS: f32 = 0.3;

/// The nearest aim that hits it. That is the camera's own aim while the crosshair is on it, so that a player
/// is free to pick a weak point.
pub fn aim_target(context: &ViewContext, camera: &Camera) -> Option<Aim> {
    let (snapshot, direction) = (context.interpolation.current, camera.aim.direction());
    let mut bodies = modes::large_bunnies(context);
    if let Some(crowd) = snapshot.crowd() {
        for distance in CROWD_PROBES {
            let (probe, reach) = (camera.eye + direction * distance, 1.0 + 0.2 * distance);
            let nearest = crowd.nearest(probe, reach, 2, |_| true).into_iter();
            bodies.extend(
                nearest
                    .map(|it| (it.position_at(crowd.tick) + Vec3::Y * CROWD_BODY_RADIUS, CROWD_BODY_RADIUS)),
            );
        }
    }
    let level = context.interpolation.placed(context.level);
    nearest_to_crosshair(camera, &bodies, |centre| level.collision.is_clear(camera.eye, centre))
}

/// Each body is a sphere: its centre and radius.
fn nearest_to_crosshair(
    camera: &Camera,
    bodies: &[(Vec3, f32)],
    is_seen: impl Fn(Vec3) -> bool,
) -> Option<Aim> {
    let candidates = bodies.iter().filter_map(|&(centre, radius)| {
        let offset = centre - camera.eye;
        let (distance, angle) = (offset.length(), offset.angle_between(camera.aim.direction()));
        let miss = (angle - radius / distance).max(0.0);
        let aim = camera.aim.lerp(Aim::along(offset), miss / angle.max(f32::EPSILON));
        ((f32::EPSILON..RANGE).contains(&distance) && miss < CONE && is_seen(centre)).then_some((miss, aim))
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, aim)| aim)
}

#[test]
fn the_target_is_the_edge_of_the_nearest_body_that_is_in_sight_and_in_range() {
    let camera = Camera { eye: Vec3::ZERO, aim: Aim::default(), ..Camera::default() };
    let body = |yaw: f32, distance: f32| (Aim::from_yaw(yaw).direction() * distance, 0.02 * distance);
    let yaw = |bodies: &[(Vec3, f32)]| {
        nearest_to_crosshair(&camera, bodies, |centre| centre.x > -0.3).map(|aim| (100.0 * aim.yaw).round())
    };
    assert_eq!(yaw(&[body(0.1, 10.0), body(0.06, 20.0)]), Some(4.0));
    assert_eq!(yaw(&[body(0.01, 10.0)]), Some(0.0));
    let (wide, far, hidden) = (body(0.2, 10.0), body(0.0, 60.0), body(-0.05, 10.0));
    assert_eq!(yaw(&[wide, far, hidden, (Vec3::ZERO, 1.0)]), None);
}
