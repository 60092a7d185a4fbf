//! Snapshots to pictures: the camera, what moves, effects and the HUD. It knows no rules.

mod bunnies;
mod effects;
mod fighters;
pub mod hud;
pub mod maker;
mod props;
mod scenery;
mod world;

use effects::Effects;
use glam::Vec3;
use props::PropId;
pub use scenery::static_scene;

use crate::game::{Event, ModeView, Moment, Outcome, PlayerId, PlayerView, Roster, Snapshot, TICK};
use crate::geom::{Aim, Pose, Ray};
use crate::level::Level;
use crate::scene::{Camera, Frame, Instance, Light, PointLight, Sprite};

#[derive(Clone, Copy)]
pub enum Viewpoint {
    /// Through a player's eyes. `aim` is newer than the snapshot's, so that the mouse answers at once.
    Player {
        id: PlayerId,
        aim: Option<Aim>,
    },
    Free {
        eye: Vec3,
        aim: Aim,
    },
}

/// All that one picture is made from.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub moment: Moment<'a>,
    pub level: &'a Level,
    pub roster: &'a Roster,
    pub viewpoint: Viewpoint,
    /// Vertical, in radians.
    pub field_of_view: f32,
    /// With real shadows, the soft discs only darken the contact with the ground.
    pub has_sun_shadows: bool,
    /// Less shake and flashing.
    pub is_calm: bool,
}

impl Sight<'_> {
    /// The player whose eyes these are.
    pub fn player(&self) -> Option<PlayerView> {
        let Viewpoint::Player { id, aim } = self.viewpoint else { return None };
        let player = self.moment.players().find(|player| player.id == id)?;
        Some(PlayerView { aim: aim.unwrap_or(player.aim), ..player })
    }

    fn name_of(&self, id: PlayerId) -> &str {
        self.roster.get(&id).map_or("Someone", |seat| &seat.name)
    }
}

/// What the picture remembers from one tick to the next.
#[derive(Default)]
pub struct View {
    effects: Effects,
    news: hud::News,
    /// How far the eye lags behind a step up or down, at the last two ticks.
    step_lag: [f32; 2],
    /// Seconds since the watched player died or was caught.
    seconds_out: f32,
}

impl View {
    /// Takes in one tick.
    pub fn observe(&mut self, moment: Moment, events: &[Event], watched: Option<PlayerId>) {
        let me = watched.and_then(|id| moment.current.player(id));
        self.effects.observe(moment, events, me);
        self.news.observe(events, watched);
        let is_out = moment.current.outcome == Outcome::Lost || me.is_some_and(|me| !me.is_alive());
        self.seconds_out = if is_out { self.seconds_out + TICK } else { 0.0 };
        self.step_lag = [self.step_lag[1], (self.step_lag[1] + step_between(moment, watched)) * 0.8];
    }

    pub fn camera(&self, sight: &Sight) -> Camera {
        let (eye, aim) = match (sight.viewpoint, sight.player()) {
            (Viewpoint::Free { eye, aim }, _) => (eye, aim),
            (_, Some(me)) if self.seconds_out > 0.0 => self.look_back(sight, &me),
            (_, Some(me)) => {
                let lag = self.step_lag[0] + (self.step_lag[1] - self.step_lag[0]) * sight.moment.blend;
                let shake = if sight.is_calm { Vec3::ZERO } else { self.effects.shake() };
                (sight.level.body.eye_at(me.position) - Vec3::Y * lag.clamp(-0.15, 0.6) + shake, me.aim)
            }
            (_, None) => (sight.level.body.eye_at(sight.level.starts[0].position), sight.level.starts[0].aim),
        };
        Camera { eye, aim, field_of_view: sight.field_of_view }
    }

    /// Draws back from the end, turning to what caused it.
    fn look_back(&self, sight: &Sight, me: &PlayerView) -> (Vec3, Aim) {
        let eye = sight.level.body.eye_at(me.position);
        let (cause, distance) = match &sight.moment.current.mode {
            ModeView::Bunnyroids(wave) => {
                let catcher = wave.caught_by.and_then(|index| wave.bunnies.get(index as usize));
                catcher.map_or((None, 0.0), |bunny| {
                    (Some(bunny.pose().to_world(Vec3::Y * 0.3)), 1.0 + 1.5 * bunny.size.height())
                })
            }
            _ => (
                self.news
                    .killer
                    .and_then(|id| sight.moment.players().find(|p| p.id == id))
                    .map(|p| p.position + Vec3::Y),
                2.0,
            ),
        };
        let progress = 1.0 - (-4.0 * self.seconds_out).exp();
        let away = cause.map_or(-me.aim.forward(), |cause| (eye - cause).with_y(0.0).normalize_or(Vec3::Z));
        let retreat = Ray { from: eye, delta: (away + Vec3::Y * 0.15) * distance * progress };
        let eye = retreat.at(sight.level.solids.cast(retreat).map_or(1.0, |hit| hit.fraction * 0.8));
        (eye, cause.map_or(me.aim, |cause| me.aim.lerp(Aim::along(cause - eye), progress)))
    }

    /// The picture without its HUD.
    pub fn frame(&self, sight: &Sight) -> Frame {
        let mut frame = empty_frame(sight.level, self.camera(sight));
        match &sight.moment.current.mode {
            ModeView::Bunnyroids(wave) => bunnies::draw(&mut frame, wave, sight),
            ModeView::Fighters(view) => fighters::draw(&mut frame, view, sight),
            ModeView::Walking | ModeView::Flying => {}
        }
        self.effects.draw(&mut frame, sight);
        frame
    }

    pub fn paint_hud(&self, painter: &egui::Painter, sight: &Sight, shows_table: bool) {
        hud::paint(painter, sight, &self.camera(sight), &self.news, shows_table);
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

fn light_of(level: &Level) -> Light {
    let lighting = &level.lighting;
    Light {
        toward_sun: lighting.toward_sun,
        sun: lighting.sun,
        ambient: lighting.ambient,
        zenith: lighting.zenith,
        horizon: lighting.horizon,
        stars: lighting.stars,
        fog: lighting.fog,
        lamps: (lighting.lamps.iter().map(|l| PointLight {
            position: l.position,
            linear: l.linear,
            colour: l.colour,
            quadratic: l.quadratic,
        }))
        .collect(),
    }
}

/// The level under its own lights, with nothing in it that moves.
pub fn empty_frame(level: &Level, camera: Camera) -> Frame {
    let (light, lamps) = (light_of(level), level.lighting.lamps.iter());
    let halos = lamps.filter(|lamp| lamp.size > 0.0).map(|lamp| {
        // A halo that filled the picture would cost much and show nothing.
        let (toward_eye, distance) = (camera.eye - lamp.position).normalize_and_length();
        let hue = lamp.colour / lamp.colour.max_element().max(1e-6);
        let centre = lamp.position + toward_eye * (2.0 * lamp.size).min(distance / 2.0);
        Sprite::facing(centre, (5.0 * lamp.size).min(0.25 * distance), (hue * 0.5).extend(0.0))
    });
    Frame {
        camera,
        light,
        instances: vec![Vec::new(); PropId::COUNT],
        sprites: halos.collect(),
        ..Frame::default()
    }
}

/// Fills a frame with bunnies of the usual coat, for the benchmark.
pub fn place_bunnies(frame: &mut Frame, poses: impl rayon::iter::IndexedParallelIterator<Item = Pose>) {
    use rayon::prelude::*;
    frame.instances[PropId::Bunny as usize] =
        poses.map(|pose| Instance::new(pose, Instance::UNTINTED)).collect();
}

fn place(frame: &mut Frame, prop: PropId, pose: Pose, tint: [u8; 4]) {
    frame.instances[prop as usize].push(Instance::new(pose, tint));
}

/// A soft disc on the ground under something, wider and fainter the higher that is.
fn cast_soft_shadow(frame: &mut Frame, sight: &Sight, feet: Vec3, radius: f32) {
    let Some(ground) = sight.level.solids.cast(Ray { from: feet + Vec3::Y * 0.3, delta: Vec3::NEG_Y * 12.0 })
    else {
        return;
    };
    if ground.normal.y > 0.6 {
        let spread = 1.0 + 0.25 * (feet.y - ground.at.y).max(0.0) / radius.max(0.5);
        let darkness = if sight.has_sun_shadows { 0.45 } else { 0.88 } / spread;
        let centre = ground.at + ground.normal * (0.02 + 0.1 * radius * (1.0 - ground.normal.y).sqrt());
        frame.sprites.push(Sprite {
            centre,
            radius: radius * spread.min(1.3),
            normal: ground.normal,
            colour: [0.0, 0.0, 0.0, darkness],
        });
    }
}
