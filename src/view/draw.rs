//! Fills a frame: lamps' halos, instances of props, and blob shadows.

use glam::Vec3;
use rayon::prelude::*;

use super::ViewContext;
use super::props::PropId;
use crate::geom::{Pose, Ray};
use crate::level::Level;
use crate::scene::{Camera, Frame, MeshInstance, Sprite};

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
