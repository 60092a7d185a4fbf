//! Draws Bunnyroids: the herd, its shadows and the balls.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::ViewContext;
use super::draw::{add_blob_shadow, add_instance};
use super::props::{BUNNY_PHASES, PropId};
use crate::game::bunnyroids::{Bunny, TUNING, WaveView};
use crate::geom::Pose;
use crate::scene::{Frame, MeshInstance};

/// White, sandy, grey and cinnamon, encoded as by `pack_colour`.
const COATS: [[u8; 4]; 4] = [
    [255, 255, 255, EMISSIVE],
    [255, 228, 176, EMISSIVE],
    [226, 230, 245, EMISSIVE],
    [255, 206, 176, EMISSIVE],
];
/// Fur is slightly emissive, which keeps a bunny visible far from any light.
const EMISSIVE: u8 = 90;
const MAX_SHADOWS: usize = 150;
/// A bunny gets a blob shadow within this many times its height of the camera, or a fifth of that in a crowd.
const SHADOW_RANGE: f32 = 60.0;

pub fn draw(frame: &mut Frame, wave: &WaveView, context: &ViewContext) {
    let lag = context.interpolation.seconds_behind();
    let camera = frame.camera;
    let instance = |bunny: &Bunny| {
        let (coat, phase) = (usize::from(bunny.coat) % COATS.len(), usize::from(bunny.coat) / COATS.len());
        let playback = (phase % BUNNY_PHASES) as u32;
        MeshInstance { playback, ..MeshInstance::new(bunny.pose_before(lag), COATS[coat]) }
    };
    let herd: Vec<MeshInstance> = wave.bunnies.par_iter().with_min_len(8192).map(instance).collect();

    let range = if herd.len() > MAX_SHADOWS { SHADOW_RANGE / 5.0 } else { SHADOW_RANGE };
    let forward = camera.aim.direction();
    let is_near =
        |bunny: &&MeshInstance| bunny.position.distance_squared(camera.eye) < (range * bunny.scale).powi(2);
    let in_view =
        herd.iter().filter(is_near).filter(|bunny| (bunny.position - camera.eye).dot(forward) > -bunny.scale);
    for bunny in in_view.take(MAX_SHADOWS) {
        add_blob_shadow(frame, context, bunny.position, 0.62 * bunny.scale);
    }
    frame.instances[PropId::Bunny as usize] = herd;

    for ball in &wave.balls {
        let position = ball.position - ball.velocity * lag;
        // A ball starts at the camera, where at full size it would fill the screen.
        let distance = position.distance(camera.eye);
        let scale = TUNING.ball_radius * (distance / 4.0).powi(2).min(1.0);
        let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), position.element_sum());
        add_instance(frame, PropId::Ball, Pose { position, rotation, scale }, [255, 255, 255, 70]);
        if (6.0..30.0).contains(&distance) {
            add_blob_shadow(frame, context, position, 2.5 * TUNING.ball_radius);
        }
    }
}
