//! What a player marks for their side: the threat under the crosshair, or else the place.

use glam::Vec3;

use super::modes::large_bunnies;
use super::{ViewContext, debug_draw};
use crate::game::Mark;
use crate::scene::Camera;

/// An enemy within this many radians of the crosshair is taken to be meant.
const CONE: f32 = 0.08;
/// So is one of a crowd within this many metres of the place.
const CROWD_RANGE: f32 = 3.0;

/// `None` if the crosshair is on the sky.
pub fn mark_ahead(context: &ViewContext, camera: &Camera) -> Option<Mark> {
    let (snapshot, level) = (context.interpolation.current, context.level);
    let elites = large_bunnies(context).into_iter().map(|(centre, _)| centre);
    let opponents = snapshot.players.iter().filter(|it| it.is_alive() && !context.is_on_own_side(it.id));
    let angle = |at: &Vec3| (*at - camera.eye).angle_between(camera.aim.direction());
    let is_in_sight =
        |at: &Vec3| level.pick(crate::geom::Ray { from: camera.eye, delta: *at - camera.eye }).is_none();
    let enemies = elites.chain(opponents.map(|it| level.body.eye_at(it.position)));
    let enemy =
        enemies.filter(|at| angle(at) < CONE && is_in_sight(at)).min_by(|a, b| angle(a).total_cmp(&angle(b)));
    if let Some(at) = enemy {
        return Some(Mark { at, is_threat: true });
    }
    let at = debug_draw::pick(level, camera)?.position;
    let is_threat =
        snapshot.crowd().is_some_and(|crowd| !crowd.nearest(at, CROWD_RANGE, 1, |_| true).is_empty());
    Some(Mark { at, is_threat })
}
