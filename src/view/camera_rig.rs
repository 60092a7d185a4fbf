//! The camera rig: first person with stair smoothing and shake, a death camera, and one that circles.

use glam::Vec3;

use super::modes::{Style, catcher};
use super::{ViewContext, Viewpoint};
use crate::game::{Interpolation, Outcome, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::{Aim, Ray};
use crate::level::WorldKind;
use crate::scene::Camera;

/// In radians a second.
const ORBIT_SPEED: f64 = 0.06;
pub const VICTORY_ORBIT_SPEED: f32 = 0.16;
const CLOSING_SECONDS: f32 = 7.0;
const CLIMB_SECONDS: f32 = 1.0;
/// After a match the camera leaves the player by this time, because the level may change around them.
const LAST_LOOK_SECONDS: f32 = 1.5;

#[derive(Default)]
pub struct CameraRig {
    /// Stair smoothing: how far the camera lags vertically, at the last two ticks.
    step_offset: [f32; 2],
    /// Seconds since the watched player died or was caught.
    seconds_dead: f32,
    /// Seconds since a match or a run ended.
    seconds_over: f32,
}

impl CameraRig {
    pub fn observe(&mut self, interpolation: Interpolation, me: Option<&PlayerView>) {
        let is_dead = interpolation.current.outcome == Outcome::Lost || me.is_some_and(|me| !me.is_alive());
        self.seconds_dead = if is_dead { self.seconds_dead + TICK } else { 0.0 };
        let (outcome, style) = (interpolation.current.outcome, Style::of(&interpolation.current.mode));
        let is_over =
            outcome == Outcome::Finished || (style.has_closing_camera && outcome != Outcome::Playing);
        self.seconds_over = if is_over { self.seconds_over + TICK } else { 0.0 };
        self.step_offset = [
            self.step_offset[1],
            (self.step_offset[1] + stair_step_height(interpolation, me.map(|me| me.id))) * 0.8,
        ];
    }

    /// The death camera turns toward `killer`.
    pub fn camera(&self, context: &ViewContext, shake: Vec3, killer: Option<PlayerId>) -> Camera {
        let closes = Style::of(&context.interpolation.current.mode).has_closing_camera;
        let player = context.player().filter(|_| closes || self.seconds_over < LAST_LOOK_SECONDS);
        let (eye, aim) = match (context.viewpoint, player) {
            (Viewpoint::Free { eye, aim }, _) => (eye, aim),
            (Viewpoint::Orbit, _) => {
                let yaw = (context.interpolation.seconds() * ORBIT_SPEED % std::f64::consts::TAU) as f32;
                circling(context, Vec3::Y * 5.5, Aim { yaw, pitch: 0.3 }, 9.0)
            }
            (_, Some(me)) if closes && self.seconds_over > 0.0 => self.closing_camera(context, &me),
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

    /// Seconds since the end of a game that has a closing camera.
    pub fn seconds_over(&self, context: &ViewContext) -> f32 {
        self.seconds_over + context.interpolation.blend * TICK
    }

    /// Rises from the player until it shows the whole herd. After a victory it stays lower, to show the sky.
    fn closing_camera(&self, context: &ViewContext, me: &PlayerView) -> (Vec3, Aim) {
        let seconds = self.seconds_over(context);
        let progress = (seconds / CLOSING_SECONDS).min(1.0);
        let eased = progress * progress * (3.0 - 2.0 * progress);
        let count = context.interpolation.current.crowd().map_or(0, |crowd| crowd.count);
        let (speed, pitch, rise, pull_back) = match context.interpolation.current.outcome {
            Outcome::Won => (VICTORY_ORBIT_SPEED, 0.14, 4.0, 14.0),
            _ => (ORBIT_SPEED as f32, 0.5, 0.0, 12.0 + 0.3 * (count as f32).sqrt()),
        };
        let turn = if context.reduced_motion { 0.0 } else { seconds * speed };
        let aim = Aim {
            yaw: me.aim.yaw + turn,
            pitch: me.aim.pitch + (pitch - me.aim.pitch) * (4.0 * progress).min(1.0),
        };
        let distance = 3.0 * seconds.min(1.0) + eased * pull_back;
        let eye = context.level.body.eye_at(me.position);
        let raised = context.level.collision.furthest_clear_point(eye, eye + Vec3::Y * (rise * eased));
        // Among trees or houses it first goes straight up over them, or they would hold it in.
        let climb = (canopy_height(context, eye) - raised.y).max(0.0) * (seconds / CLIMB_SECONDS).min(1.0);
        let target = raised + Vec3::Y * climb;
        circling(context, target, aim, distance)
    }

    /// Pulls back from where the player died, and turns toward the killer or the bunny that caught them.
    fn death_camera(&self, context: &ViewContext, me: &PlayerView, killer: Option<PlayerId>) -> (Vec3, Aim) {
        let eye = context.level.body.eye_at(me.position);
        let killer = context.interpolation.players().find(|player| Some(player.id) == killer);
        let (target, distance) =
            catcher(context, me).unwrap_or((killer.map(|it| it.position + Vec3::Y), 3.2));
        let shows_own_body = Style::of(&context.interpolation.current.mode).shows_own_body;
        let rise = if shows_own_body { 0.3 } else { 0.15 };
        let target = target.or(shows_own_body.then_some(me.position + me.aim.forward()));
        let progress = 1.0 - (-4.0 * self.seconds_dead).exp();
        let away =
            target.map_or(-me.aim.forward(), |target| (eye - target).with_y(0.0).normalize_or(Vec3::Z));
        let pull_back = Ray { from: eye, delta: (away + Vec3::Y * rise) * distance * progress };
        let eye = pull_back.at(context.level.collision.cast(pull_back).map_or(1.0, |hit| hit.fraction * 0.8));
        (eye, target.map_or(me.aim, |target| me.aim.lerp(Aim::along(target - eye), progress)))
    }
}

/// Looks at `target` along `aim`. It stays above the hills, and stops short of walls.
fn circling(context: &ViewContext, target: Vec3, aim: Aim, distance: f32) -> (Vec3, Aim) {
    let mut eye = target - aim.direction() * distance;
    if let Some(world) = &context.level.world {
        eye.y = eye.y.max(world.ground_height(eye) + 1.0);
    }
    (context.level.collision.furthest_clear_point(target, eye), aim)
}

/// A height that clears what stands around a point out of doors. Whatever is taller than a tree is left out.
fn canopy_height(context: &ViewContext, at: Vec3) -> f32 {
    const TALLEST: f32 = 20.0;
    const SPACING: f32 = 2.5;
    const CLEARANCE: f32 = 1.0;
    if context.level.world.as_ref().is_none_or(|world| matches!(world.kind, WorldKind::Enclosed { .. })) {
        return at.y;
    }
    let grid = (-3..=3).flat_map(|x| (-3..=3).map(move |z| Vec3::new(x as f32, 0.0, z as f32) * SPACING));
    let drop =
        |offset| Ray { from: at + offset + Vec3::Y * (5.0 * TALLEST), delta: Vec3::NEG_Y * (5.0 * TALLEST) };
    let tops = grid.filter_map(|offset| context.level.collision.cast(drop(offset))).map(|hit| hit.at.y);
    tops.filter(|top| top - at.y < TALLEST).map(|top| top + CLEARANCE).fold(at.y, f32::max)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{load_built_in, load_level};
    use crate::game::{Game, LoadedLevel, Mode, Roster, Setup, ticks};

    /// The camera at each tick after a run of Horde is lost.
    fn closing_eyes(loaded: std::sync::Arc<LoadedLevel>, viewpoint: Viewpoint, seconds: f32) -> Vec<Vec3> {
        let mut game = Game::new(Setup { mode: Mode::HORDE, seed: 0 }, loaded.clone(), || unreachable!());
        game.join(0);
        let (mut snapshot, mut rig) =
            (Snapshot { outcome: Outcome::Lost, ..game.snapshot() }, CameraRig::default());
        let eye_at = |tick| {
            snapshot.tick = tick;
            let interpolation = Interpolation { previous: &snapshot, current: &snapshot, blend: 1.0 };
            rig.observe(interpolation, snapshot.player(0));
            let context = ViewContext {
                interpolation,
                level: &loaded.level,
                roster: &Roster::new(),
                viewpoint,
                field_of_view: 1.0,
                has_sun_shadows: false,
                reduced_motion: false,
            };
            rig.camera(&context, Vec3::ZERO, None).eye
        };
        (0..ticks(seconds)).map(eye_at).collect()
    }

    #[test]
    fn the_closing_camera_stops_short_of_a_wall_out_of_doors() {
        let furthest = |wall: &str| {
            let loaded = load_level(&format!("world flat size=40\nf 0 0 0\n{wall}"));
            let eyes = closing_eyes(loaded, Viewpoint::Player { id: 0, aim: None }, CLOSING_SECONDS);
            eyes.iter().map(|eye| eye.z).fold(0.0, f32::max)
        };
        assert!(furthest("") > 10.0);
        assert!((2.0..3.0).contains(&furthest("p -20 0 3  20 30 4")));
    }

    #[test]
    fn the_closing_camera_climbs_out_from_under_a_tree_but_not_through_a_roof() {
        let last = |level: &str| {
            let loaded = load_level(&format!("{level}\nf 0 0 0\np -4 3 -4  4 9 4"));
            *closing_eyes(loaded, Viewpoint::Player { id: 0, aim: None }, CLOSING_SECONDS).last().unwrap()
        };
        assert!(last("world flat size=40").y > 12.0);
        assert!(last("p -20 -1 -20  20 0 20").y < 3.0);
    }

    #[test]
    fn nothing_on_the_meadow_jolts_the_camera_behind_the_menus() {
        let eyes = closing_eyes(load_built_in("meadow"), Viewpoint::Orbit, 110.0);
        assert!(eyes.iter().all(|eye| (eye.distance(Vec3::Y * 5.5) - 9.0).abs() < 0.01));
    }
}
