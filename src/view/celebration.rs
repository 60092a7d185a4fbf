//! The fireworks and confetti of a victory. They follow from the time alone, so they need no state.

use glam::{Quat, Vec3};

use super::ViewContext;
use super::camera_rig::VICTORY_ORBIT_SPEED;
use super::colours::festive;
use super::draw::{add_marker, add_puff, add_ray};
use super::models::Marker;
use crate::game::Random;
use crate::geom::{Aim, Pose, Ray};
use crate::scene::Frame;

// These are in seconds.
const LAUNCH_INTERVAL: f32 = 0.3;
const CLIMB: f32 = 0.6;
const BURST: f32 = 1.7;
const STARS_PER_BURST: u8 = 44;
const CONFETTI: u16 = 500;
/// The confetti fills a cube this many metres wide, which repeats through space.
const CONFETTI_SPAN: f32 = 18.0;

/// `seconds` have passed since the victory.
pub fn draw(frame: &mut Frame, seconds: f32, context: &ViewContext) {
    let first = ((seconds - CLIMB - BURST) / LAUNCH_INTERVAL).ceil().max(0.0) as u32;
    for launch in first..=(seconds / LAUNCH_INTERVAL) as u32 {
        draw_firework(frame, launch, seconds - launch as f32 * LAUNCH_INTERVAL, context);
    }
    draw_confetti(frame, seconds, context);
}

fn draw_firework(frame: &mut Frame, launch: u32, age: f32, context: &ViewContext) {
    let mut random = Random::new(launch.into(), 0);
    // It bursts where the circling camera will then be looking.
    let turned = if context.reduced_motion { 0.0 } else { VICTORY_ORBIT_SPEED * (age - CLIMB) };
    let bearing = Aim::from_yaw(frame.camera.aim.yaw - turned + random.within(0.65)).forward();
    let foot = frame.camera.eye + bearing * random.between(45.0, 65.0) - Vec3::Y * 8.0;
    let climb = Ray { from: foot, delta: Vec3::Y * random.between(18.0, 28.0) };
    let colour = festive(launch as usize);
    if age < CLIMB {
        let share = age / CLIMB;
        let tail = Ray::between(climb.at(0.75 * share), climb.at(share));
        return add_ray(frame, context, tail, [0.002, 0.2], colour.lerp(Vec3::ONE, 0.5));
    }
    let progress = (age - CLIMB) / BURST;
    let (radius, left) = (random.between(6.0, 10.0), 1.0 - progress);
    add_puff(frame, climb.at(1.0), radius, colour.extend(0.3) * (0.6 * left.powi(4)));
    for star in 0..STARS_PER_BURST {
        let outward = random.in_cube(1.0).normalize_or(Vec3::Y) * radius;
        let point = |share: f32| {
            climb.at(1.0) + outward * (1.0 - (1.0 - share).powi(4)) - Vec3::Y * (3.0 * share * share)
        };
        let colour = if star.is_multiple_of(4) { Vec3::ONE } else { colour };
        let rotation = frame.camera.aim.rotation() * Quat::from_rotation_z(f32::from(star) + 4.0 * progress);
        let pose = Pose { position: point(progress), rotation, scale: 1.3 * (3.0 * left).min(1.0) };
        add_marker(frame, context, Marker::Star, pose, colour);
        let streak = Ray::between(point(0.35 * progress * (1.0 + 1.8 * progress)), point(progress));
        add_ray(frame, context, streak, [0.0015, 0.1], colour);
    }
}

fn draw_confetti(frame: &mut Frame, seconds: f32, context: &ViewContext) {
    let (mut random, eye) = (Random::new(0, 1), frame.camera.eye);
    let count = if context.reduced_motion { CONFETTI / 4 } else { CONFETTI };
    for piece in 0..count {
        let phase = f32::from(piece) + seconds * random.between(2.0, 4.0);
        let flutter = Vec3::new(phase.sin(), 0.0, (0.7 * phase).cos()) * 0.25;
        let falling =
            random.in_cube(CONFETTI_SPAN) + flutter - Vec3::Y * (seconds * random.between(1.2, 2.2));
        let offset = (falling - eye).rem_euclid(Vec3::splat(CONFETTI_SPAN)) - CONFETTI_SPAN / 2.0;
        let rotation = Quat::from_scaled_axis(random.in_cube(1.5) * phase);
        // A piece shrinks away before it wraps around, and close to the camera.
        let size = (CONFETTI_SPAN / 2.0 - offset.abs().max_element()).min(offset.length() / 3.0).min(seconds);
        let pose = Pose { position: eye + offset, rotation, scale: 0.16 * size.clamp(0.0, 1.0) };
        add_marker(frame, context, Marker::Confetti, pose, festive(piece.into()));
    }
}
