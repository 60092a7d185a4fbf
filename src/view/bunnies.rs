//! Draws Bunnyroids: the herd, its shadows and the balls.

use rayon::prelude::*;

use super::ViewContext;
use super::breeds::COATS;
use super::draw::{add_ball, add_blob_shadow, add_crowd};
use super::props::{BUNNY_PHASES, PropId};
use crate::game::bunnyroids::{Bunny, TUNING, WaveView};
use crate::scene::{Frame, MeshInstance};

const MAX_SHADOWS: usize = 150;
/// A bunny gets a blob shadow within this many times its height of the camera, or a fifth of that in a large wave.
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

    if let Some(swarm) = &wave.swarm {
        add_crowd(frame, context, swarm);
    }
    for ball in &wave.balls {
        add_ball(
            frame,
            context,
            ball.position - ball.velocity * lag,
            TUNING.ball_radius,
            [255, 255, 255, 70],
        );
    }
}
