//! Where the camera is: it eases over steps, shakes, and draws back from a death.

use glam::Vec3;

use super::{ViewContext, Viewpoint};
use crate::game::{ModeView, Moment, Outcome, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::{Aim, Ray};
use crate::scene::Camera;

#[derive(Default)]
pub struct Eye {
    /// How far the eye lags behind a step up or down, at the last two ticks.
    step_lag: [f32; 2],
    /// Seconds since the watched player died or was caught.
    seconds_out: f32,
}

impl Eye {
    pub fn observe(&mut self, moment: Moment, me: Option<&PlayerView>) {
        let is_out = moment.current.outcome == Outcome::Lost || me.is_some_and(|me| !me.is_alive());
        self.seconds_out = if is_out { self.seconds_out + TICK } else { 0.0 };
        self.step_lag =
            [self.step_lag[1], (self.step_lag[1] + step_between(moment, me.map(|me| me.id))) * 0.8];
    }

    /// `killer` is whom a dead player turns to.
    pub fn camera(&self, context: &ViewContext, shake: Vec3, killer: Option<PlayerId>) -> Camera {
        let (eye, aim) = match (context.viewpoint, context.player()) {
            (Viewpoint::Free { eye, aim }, _) => (eye, aim),
            (_, Some(me)) if self.seconds_out > 0.0 => self.look_back(context, &me, killer),
            (_, Some(me)) => {
                let lag = self.step_lag[0] + (self.step_lag[1] - self.step_lag[0]) * context.moment.blend;
                let shake = if context.is_calm { Vec3::ZERO } else { shake };
                (context.level.body.eye_at(me.position) - Vec3::Y * lag.clamp(-0.15, 0.6) + shake, me.aim)
            }
            (_, None) => {
                (context.level.body.eye_at(context.level.starts[0].position), context.level.starts[0].aim)
            }
        };
        Camera { eye, aim, field_of_view: context.field_of_view }
    }

    /// Draws back from the end, turning to what caused it.
    fn look_back(&self, context: &ViewContext, me: &PlayerView, killer: Option<PlayerId>) -> (Vec3, Aim) {
        let eye = context.level.body.eye_at(me.position);
        let (cause, distance) = match &context.moment.current.mode {
            ModeView::Bunnyroids(wave) => {
                let catcher = wave.caught_by.and_then(|index| wave.bunnies.get(index as usize));
                catcher.map_or((None, 0.0), |bunny| {
                    (Some(bunny.pose().to_world(Vec3::Y * 0.3)), 1.0 + 1.5 * bunny.size.height())
                })
            }
            _ => (
                killer
                    .and_then(|id| context.moment.players().find(|p| p.id == id))
                    .map(|p| p.position + Vec3::Y),
                2.0,
            ),
        };
        let progress = 1.0 - (-4.0 * self.seconds_out).exp();
        let away = cause.map_or(-me.aim.forward(), |cause| (eye - cause).with_y(0.0).normalize_or(Vec3::Z));
        let retreat = Ray { from: eye, delta: (away + Vec3::Y * 0.15) * distance * progress };
        let eye = retreat.at(context.level.collision.cast(retreat).map_or(1.0, |hit| hit.fraction * 0.8));
        (eye, cause.map_or(me.aim, |cause| me.aim.lerp(Aim::along(cause - eye), progress)))
    }
}

/// The rise or drop of a step taken in the last tick: more height than any slope would give.
fn step_between(moment: Moment, id: Option<PlayerId>) -> f32 {
    let grounded = |snapshot: &Snapshot| {
        snapshot.player(id?).filter(|player| player.on_ground).map(|player| player.position)
    };
    let moved = grounded(moment.current)
        .zip(grounded(moment.previous))
        .map_or(Vec3::ZERO, |(now, before)| now - before);
    if moved.y.abs() > moved.with_y(0.0).length() && moved.y.abs() < 0.7 { moved.y } else { 0.0 }
}
