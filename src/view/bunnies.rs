//! Draws Bunnyroids: the herd, its shadows and the balls.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::ViewContext;
use super::placing::{cast_soft_shadow, place};
use super::props::PropId;
use crate::game::bunnyroids::{Bunny, TUNING, WaveView};
use crate::geom::Pose;
use crate::scene::{Frame, MeshInstance};

/// White, sandy, grey and cinnamon, as square roots.
const COATS: [[u8; 4]; 4] =
    [[255, 255, 255, GLOW], [255, 228, 176, GLOW], [226, 230, 245, GLOW], [255, 206, 176, GLOW]];
/// Fur catches a little light of its own, which keeps a bunny readable far from any lamp.
const GLOW: u8 = 90;
const MAX_SHADOWS: usize = 150;
/// A bunny has a shadow within this many times its height of the eye; in a crowd, within a fifth of that.
const SHADOW_RANGE: f32 = 60.0;

pub fn draw(frame: &mut Frame, wave: &WaveView, context: &ViewContext) {
    let behind = context.moment.seconds_behind();
    let camera = frame.camera;
    let instance = |bunny: &Bunny| {
        MeshInstance::new(bunny.pose_before(behind), COATS[usize::from(bunny.coat) % COATS.len()])
    };
    let herd: Vec<MeshInstance> = wave.bunnies.par_iter().with_min_len(8192).map(instance).collect();

    let range = if herd.len() > MAX_SHADOWS { SHADOW_RANGE / 5.0 } else { SHADOW_RANGE };
    let ahead = camera.aim.direction();
    let near =
        |bunny: &&MeshInstance| bunny.position.distance_squared(camera.eye) < (range * bunny.scale).powi(2);
    let seen =
        herd.iter().filter(near).filter(|bunny| (bunny.position - camera.eye).dot(ahead) > -bunny.scale);
    for bunny in seen.take(MAX_SHADOWS) {
        cast_soft_shadow(frame, context, bunny.position, 0.62 * bunny.scale);
    }
    frame.instances[PropId::Bunny as usize] = herd;

    for ball in &wave.balls {
        let position = ball.position - ball.velocity * behind;
        // It leaves from the eye, where at its true size it would fill the picture.
        let distance = position.distance(camera.eye);
        let scale = TUNING.ball_radius * (distance / 4.0).powi(2).min(1.0);
        let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), position.element_sum());
        place(frame, PropId::Ball, Pose { position, rotation, scale }, [255, 255, 255, 70]);
        if (6.0..30.0).contains(&distance) {
            cast_soft_shadow(frame, context, position, 2.5 * TUNING.ball_radius);
        }
    }
}
