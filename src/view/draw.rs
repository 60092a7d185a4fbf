//! Fills a frame: lamps' halos, instances of props, markers, a crowd and blob shadows.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::ViewContext;
use super::models::Marker;
use super::props::PropId;
use crate::assets::pack_colour;
use crate::geom::{Aim, CrowdTiles, Pose, Ray, Stance};
use crate::level::Level;
use crate::scene::{Camera, Frame, MeshInstance, Sprite};

/// In a crowd, this many get a blob shadow: the nearest to a spot ahead of the camera, within that many metres of it.
const CROWD_SHADOWS: usize = 80;
const CROWD_SHADOW_RANGE: f32 = 9.0;

/// A frame with the halos of the level's lamps, and no props.
pub fn empty_frame(level: &Level, camera: Camera) -> Frame {
    let lamps = level.lighting.lamps.iter();
    let halos = lamps.filter(|lamp| lamp.size > 0.0).map(|lamp| {
        // The radius is limited, because a halo that fills the screen costs much fill rate.
        let (toward_eye, distance) = (camera.eye - lamp.position).normalize_and_length();
        let centre = lamp.position + toward_eye * (2.0 * lamp.size).min(distance / 2.0);
        Sprite::billboard(centre, (5.0 * lamp.size).min(0.25 * distance), (lamp.hue() * 0.5).extend(0.0))
    });
    Frame {
        camera,
        instances: vec![Vec::new(); PropId::Bunny.index(level) + 1],
        sprites: halos.collect(),
        ..Frame::default()
    }
}

/// Fills a frame with untinted bunnies, for the benchmark.
pub fn place_bunnies(frame: &mut Frame, level: &Level, count: u32, pose_of: impl Fn(u32) -> Pose + Sync) {
    const PER_TASK: usize = 8192;
    let playback = PropId::Bunny.playback(level);
    let mut instances: Vec<MeshInstance> = bytemuck::zeroed_vec(count as usize);
    instances.par_chunks_mut(PER_TASK).enumerate().for_each(|(task, instances)| {
        for (instance, i) in instances.iter_mut().zip((task * PER_TASK) as u32..) {
            *instance = MeshInstance { playback, ..MeshInstance::new(pose_of(i), MeshInstance::UNTINTED) };
        }
    });
    frame.instances[PropId::Bunny.index(level)] = instances;
}

pub fn add_instance(frame: &mut Frame, context: &ViewContext, prop: PropId, pose: Pose, tint: [u8; 4]) {
    let instance = MeshInstance { playback: prop.playback(context.level), ..MeshInstance::new(pose, tint) };
    frame.instances[prop.index(context.level)].push(instance);
}

/// A marker shines by itself, in `colour`.
pub fn add_marker(frame: &mut Frame, context: &ViewContext, marker: Marker, pose: Pose, colour: Vec3) {
    const BLOOM: f32 = 0.4;
    add_instance(frame, context, PropId::Marker(marker), pose, pack_colour(colour, BLOOM));
}

/// The pose that lays a marker, which is 1 long, along a line.
pub fn spanning(from: Vec3, to: Vec3) -> Pose {
    Pose { position: from, rotation: Aim::along(to - from).rotation(), scale: from.distance(to) }
}

/// A solid line of light, whose radius is `thickness` times its distance from the camera, up to `max_radius`.
pub fn add_ray(
    frame: &mut Frame,
    context: &ViewContext,
    ray: Ray,
    [thickness, max_radius]: [f32; 2],
    colour: Vec3,
) {
    const MAX_RODS: usize = 96;
    /// It is left out within this many metres of the camera, where it would fill the screen.
    const NEAR: f32 = 1.2;
    let (direction, length) = ray.delta.normalize_and_length();
    let mut along = 0.0;
    // An instance has only one scale, so a thin line is a chain of short rods.
    for _ in 0..MAX_RODS {
        if along >= length {
            break;
        }
        let distance = (ray.from + direction * along).distance(frame.camera.eye);
        let step = ((thickness * distance.max(NEAR)).min(max_radius) / Marker::ROD_RADIUS).min(length);
        let start = ray.from + direction * along.min(length - step);
        if distance >= NEAR {
            add_marker(frame, context, Marker::Rod, spanning(start, start + direction * step), colour);
        }
        along += step;
    }
}

/// A soft disc that fades as it comes near the camera, so that it never fills the screen.
pub fn add_puff(frame: &mut Frame, centre: Vec3, radius: f32, colour: Vec4) {
    let opacity = near_fade(centre.distance(frame.camera.eye), radius);
    if opacity > 0.0 {
        frame.sprites.push(Sprite::billboard(centre, radius, colour * opacity));
    }
}

/// From 0 for something that would fill the screen, to 1 for something that is far enough away.
pub fn near_fade(distance: f32, radius: f32) -> f32 {
    (distance / radius.max(1e-3) / 2.0 - 1.2).clamp(0.0, 1.0)
}

/// The surface under a point, or just over it. It keeps its height if there is none near.
pub fn on_ground(level: &Level, point: Vec3) -> Vec3 {
    let terrain = level.world.as_ref().map_or(point.y, |world| world.ground_height(point));
    let from = point.with_y(point.y.max(terrain) + 1.5);
    level.collision.cast(Ray { from, delta: Vec3::NEG_Y * 30.0 }).map_or(point, |hit| hit.at)
}

pub fn add_crowd(frame: &mut Frame, context: &ViewContext, crowd: &CrowdTiles) {
    (frame.crowd, frame.crowd_lag) = (crowd.clone(), context.interpolation.crowd_lag());
    let spot = frame.camera.eye + frame.camera.aim.forward() * (0.6 * CROWD_SHADOW_RANGE);
    for bunny in crowd.nearest(spot, CROWD_SHADOW_RANGE, CROWD_SHADOWS, |it| it.stance != Stance::BURROWED) {
        let Pose { position, scale, .. } = bunny.pose(crowd.gait_of(bunny), crowd.tick);
        add_blob_shadow(frame, context, position - bunny.motion_per_tick() * frame.crowd_lag, 0.62 * scale);
    }
}

/// Adds a blob shadow on the ground below `feet`. It grows wider and fainter with height.
pub fn add_blob_shadow(frame: &mut Frame, context: &ViewContext, feet: Vec3, radius: f32) {
    let Some(ground) =
        context.level.collision.cast(Ray { from: feet + Vec3::Y * 0.3, delta: Vec3::NEG_Y * 12.0 })
    else {
        return;
    };
    if ground.normal.y > 0.6 {
        let spread = 1.0 + 0.25 * (feet.y - ground.at.y).max(0.0) / radius.max(0.5);
        let darkness = if context.has_sun_shadows { 0.45 } else { 0.88 } / spread;
        let centre = ground.at + ground.normal * (0.02 + 0.1 * radius * (1.0 - ground.normal.y).sqrt());
        frame.sprites.push(Sprite {
            centre,
            radius: radius * spread.min(1.3),
            normal: ground.normal,
            colour: [0.0, 0.0, 0.0, darkness],
        });
    }
}
