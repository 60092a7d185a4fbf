//! The camera rig: first person with stair smoothing and shake, and a death camera.

use glam::Vec3;

use super::{ViewContext, Viewpoint};
use crate::game::{Interpolation, ModeView, Outcome, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::{Aim, Ray};
use crate::scene::Camera;

#[derive(Default)]
pub struct CameraRig {
    /// Stair smoothing: how far the camera lags vertically, at the last two ticks.
    step_offset: [f32; 2],
    /// Seconds since the watched player died or was caught.
    seconds_dead: f32,
}

impl CameraRig {
    pub fn observe(&mut self, interpolation: Interpolation, me: Option<&PlayerView>) {
        let is_dead = interpolation.current.outcome == Outcome::Lost || me.is_some_and(|me| !me.is_alive());
        self.seconds_dead = if is_dead { self.seconds_dead + TICK } else { 0.0 };
        self.step_offset = [
            self.step_offset[1],
            (self.step_offset[1] + stair_step_height(interpolation, me.map(|me| me.id))) * 0.8,
        ];
    }

    /// The death camera turns toward `killer`.
    pub fn camera(&self, context: &ViewContext, shake: Vec3, killer: Option<PlayerId>) -> Camera {
        let (eye, aim) = match (context.viewpoint, context.player()) {
            (Viewpoint::Free { eye, aim }, _) => (eye, aim),
            (_, Some(me)) if self.seconds_dead > 0.0 => self.death_camera(context, &me, killer),
            (_, Some(me)) => {
                let offset = self.step_offset[0]
                    + (self.step_offset[1] - self.step_offset[0]) * context.interpolation.blend;
                let shake = if context.reduced_motion { Vec3::ZERO } else { shake };
                (context.level.body.eye_at(me.position) - Vec3::Y * offset.clamp(-0.15, 0.6) + shake, me.aim)
            }
            (_, None) => {
                (context.level.body.eye_at(context.level.starts[0].position), context.level.starts[0].aim)
            }
        };
        Camera { eye, aim, field_of_view: context.field_of_view }
    }

    /// Pulls back from where the player died, and turns toward the killer or the bunny that caught them.
    fn death_camera(&self, context: &ViewContext, me: &PlayerView, killer: Option<PlayerId>) -> (Vec3, Aim) {
        let eye = context.level.body.eye_at(me.position);
        let (target, distance) = match &context.interpolation.current.mode {
            ModeView::Bunnyroids(wave) => {
                let catcher = wave.caught_by.and_then(|index| wave.bunnies.get(index as usize));
                catcher.map_or((None, 0.0), |bunny| {
                    (Some(bunny.pose().to_world(Vec3::Y * 0.3)), 1.0 + 1.5 * bunny.size.height())
                })
            }
            _ => (
                killer
                    .and_then(|id| context.interpolation.players().find(|p| p.id == id))
                    .map(|p| p.position + Vec3::Y),
                2.0,
            ),
        };
        let progress = 1.0 - (-4.0 * self.seconds_dead).exp();
        let away =
            target.map_or(-me.aim.forward(), |target| (eye - target).with_y(0.0).normalize_or(Vec3::Z));
        let pull_back = Ray { from: eye, delta: (away + Vec3::Y * 0.15) * distance * progress };
        let eye = pull_back.at(context.level.collision.cast(pull_back).map_or(1.0, |hit| hit.fraction * 0.8));
        (eye, target.map_or(me.aim, |target| me.aim.lerp(Aim::along(target - eye), progress)))
    }
}

/// The height of a stair step in the last tick, or 0. A step is a move too steep for any walkable slope.
fn stair_step_height(interpolation: Interpolation, id: Option<PlayerId>) -> f32 {
    let grounded = |snapshot: &Snapshot| {
        snapshot.player(id?).filter(|player| player.on_ground).map(|player| player.position)
    };
    let moved = grounded(interpolation.current)
        .zip(grounded(interpolation.previous))
        .map_or(Vec3::ZERO, |(now, before)| now - before);
    if moved.y.abs() > moved.with_y(0.0).length() && moved.y.abs() < 0.7 { moved.y } else { 0.0 }
}
