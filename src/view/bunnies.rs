//! Draws the bunnies of a wave, and their shadows.

use rayon::prelude::*;

use super::ViewContext;
use super::breeds::COATS;
use super::draw::add_blob_shadow;
use super::props::{BUNNY_PHASES, PropId};
use crate::game::Bunny;
use crate::geom::Pose;
use crate::scene::{Frame, MeshInstance};

const MAX_SHADOWS: usize = 150;
/// A bunny gets a blob shadow within this many times its height of the camera, or a fifth of that in a large wave.
const SHADOW_RANGE: f32 = 60.0;

pub fn draw(
    frame: &mut Frame,
    bunnies: &[Bunny],
    pose: impl Fn(&Bunny) -> Pose + Sync,
    context: &ViewContext,
) {
    let (camera, first_playback) = (frame.camera, PropId::Bunny.playback(context.level));
    let instance = |bunny: &Bunny| {
        let (coat, phase) = (usize::from(bunny.coat) % COATS.len(), usize::from(bunny.coat) / COATS.len());
        let playback = first_playback + (phase % BUNNY_PHASES) as u32;
        MeshInstance { playback, ..MeshInstance::new(pose(bunny), COATS[coat]) }
    };
    let herd: Vec<MeshInstance> = bunnies.par_iter().with_min_len(8192).map(instance).collect();

    let range = if herd.len() > MAX_SHADOWS { SHADOW_RANGE / 5.0 } else { SHADOW_RANGE };
    let forward = camera.aim.direction();
    let is_near =
        |bunny: &&MeshInstance| bunny.position.distance_squared(camera.eye) < (range * bunny.scale).powi(2);
    let in_view =
        herd.iter().filter(is_near).filter(|bunny| (bunny.position - camera.eye).dot(forward) > -bunny.scale);
    for bunny in in_view.take(MAX_SHADOWS) {
        add_blob_shadow(frame, context, bunny.position, 0.62 * bunny.scale);
    }
    frame.instances[PropId::Bunny.index(context.level)] = herd;
}
