//! Fills a frame: lamps' halos, instances of props, a crowd, beams and blob shadows.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::ViewContext;
use super::props::PropId;
use crate::game::crowd::Kind;
use crate::geom::{CrowdTiles, Pose, Ray, Stance};
use crate::level::Level;
use crate::scene::{Camera, Frame, MeshInstance, Sprite};

pub const RAIL: Vec3 = Vec3::new(0.25, 0.75, 1.0);
pub const GRENADE: Vec3 = Vec3::new(0.3, 1.0, 0.2);
/// In a crowd, this many get a blob shadow: the nearest to a spot ahead of the camera, within that many metres of it.
const CROWD_SHADOWS: usize = 80;
const CROWD_SHADOW_RANGE: f32 = 9.0;
/// A small viewmodel close to the camera looks full size, and never clips through a wall.
const VIEWMODEL_SCALE: f32 = 0.2;

/// A frame with the halos of the level's lamps, and no props.
pub fn empty_frame(level: &Level, camera: Camera) -> Frame {
    let lamps = level.lighting.lamps.iter();
    let halos = lamps.filter(|lamp| lamp.size > 0.0).map(|lamp| {
        // The radius is limited, because a halo that fills the screen costs much fill rate.
        let (toward_eye, distance) = (camera.eye - lamp.position).normalize_and_length();
        let centre = lamp.position + toward_eye * (2.0 * lamp.size).min(distance / 2.0);
        Sprite::billboard(centre, (5.0 * lamp.size).min(0.25 * distance), (lamp.hue() * 0.5).extend(0.0))
    });
    Frame { camera, instances: vec![Vec::new(); PropId::COUNT], sprites: halos.collect(), ..Frame::default() }
}

/// Fills a frame with untinted bunnies, for the benchmark.
pub fn place_bunnies(frame: &mut Frame, poses: impl IndexedParallelIterator<Item = Pose>) {
    frame.instances[PropId::Bunny as usize] =
        poses.map(|pose| MeshInstance::new(pose, MeshInstance::UNTINTED)).collect();
}

pub fn add_instance(frame: &mut Frame, prop: PropId, pose: Pose, tint: [u8; 4]) {
    frame.instances[prop as usize].push(MeshInstance::new(pose, tint));
}

/// A weapon in the player's hands. `offset` is from the eye, and `kick` raises its muzzle, in radians.
pub fn add_viewmodel(frame: &mut Frame, prop: PropId, (offset, kick): (Vec3, f32), tint: [u8; 4]) {
    let aim = frame.camera.aim.rotation();
    let position = frame.camera.eye + aim * offset * VIEWMODEL_SCALE;
    add_instance(
        frame,
        prop,
        Pose { position, rotation: aim * Quat::from_rotation_x(kick), scale: VIEWMODEL_SCALE },
        tint,
    );
}

pub fn add_ball(frame: &mut Frame, context: &ViewContext, position: Vec3, radius: f32, tint: [u8; 4]) {
    // A ball starts at the camera, where at full size it would fill the screen.
    let distance = position.distance(frame.camera.eye);
    let scale = radius * (distance / 4.0).powi(2).min(1.0);
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), position.element_sum());
    add_instance(frame, PropId::Ball, Pose { position, rotation, scale }, tint);
    if (6.0..30.0).contains(&distance) {
        add_blob_shadow(frame, context, position, 2.5 * radius);
    }
}

pub fn add_crowd(frame: &mut Frame, context: &ViewContext, crowd: &CrowdTiles) {
    (frame.crowd, frame.crowd_lag) = (crowd.clone(), context.interpolation.crowd_lag());
    let spot = frame.camera.eye + frame.camera.aim.forward() * (0.6 * CROWD_SHADOW_RANGE);
    for bunny in crowd.nearest(spot, CROWD_SHADOW_RANGE, CROWD_SHADOWS, |it| it.stance != Stance::BURROWED) {
        let Pose { position, scale, .. } = bunny.pose(Kind::of(bunny).traits().gait, crowd.tick);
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

/// A bright core, and a spiral that widens as `fade` falls from 1 to 0.
pub fn add_beam(frame: &mut Frame, beam: Ray, radius: f32, fade: f32) {
    const MAX_SPRITES: f32 = 220.0;
    let (direction, length) = beam.delta.normalize_and_length();
    let (across, step) = (direction.any_orthonormal_vector(), (length / MAX_SPRITES).max(0.2));
    for along in (1..=(length / step).min(MAX_SPRITES) as u32).map(|i| i as f32 * step) {
        let centre = beam.from + direction * along;
        // It is thin near the camera, so that its owner can still aim.
        let size = (centre.distance(frame.camera.eye) / 14.0).min(1.0);
        let spiral = Quat::from_axis_angle(direction, 2.0 * along) * across * (radius * (1.3 - 0.6 * fade));
        frame.sprites.extend([
            Sprite::billboard(
                centre - Vec3::Y * (0.25 * (1.0 - size)),
                0.4 * size,
                Vec3::splat(0.5 * fade).extend(0.0),
            ),
            Sprite::billboard(centre + spiral * size.sqrt(), 0.3 * size, (RAIL * fade).extend(0.4 * fade)),
        ]);
    }
}
