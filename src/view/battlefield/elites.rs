//! Draws warrens, minibosses and bosses, with their weak points and the warrens' plumes.

use glam::{Quat, Vec3, Vec4};
use indexmap::IndexMap;

use crate::assets::pack_colour;
use crate::game::{EliteView, TICK, ticks};
use crate::geom::{Aim, Pose, flat, from_xz};
use crate::rules::{AttackKind, EnemyDef, EnemyId, Rank};
use crate::scene::{Frame, MeshInstance};
use crate::view::ViewContext;
use crate::view::cast::{Layout, Place};
use crate::view::draw::{add_blob_shadow, add_marker, add_puff};
use crate::view::models::{Marker, Motion};
use crate::view::modes::{Battlefield, crowd_kinds};

const RISE_SECONDS: f32 = 1.2;
const DIVE_SECONDS: f32 = 0.3;
/// A hit flashes for this long, and no other does until as long again, so that steady fire blinks and does not glare.
const FLASH_SECONDS: f32 = 0.14;
/// A warren's plume is this many metres taller than it is, which clears the hills.
const PLUME_HEIGHT: f32 = 30.0;
const PLUME_PUFFS: u8 = 14;
const PLUME_COLOUR: Vec4 = Vec4::new(0.95, 0.13, 0.42, 0.95);

/// What one elite's animation remembers.
#[derive(Clone, Copy)]
struct Animation {
    kind: EnemyId,
    health: f32,
    /// In metres.
    walked: f32,
    windup: f32,
    /// The share of it that is under the ground.
    depth: f32,
    /// Seconds since it last flashed.
    since_flash: f32,
}

impl Animation {
    fn new(elite: &EliteView) -> Self {
        let depth = if elite.is_underground { 1.0 } else { 1.0 - elite.age as f32 * TICK / RISE_SECONDS };
        Self {
            kind: elite.kind,
            health: elite.health,
            walked: 0.0,
            windup: 0.0,
            depth: depth.max(0.0),
            since_flash: f32::INFINITY,
        }
    }

    fn step(&mut self, elite: &EliteView, field: Battlefield) {
        if elite.kind != self.kind {
            // A warren that grows rises from about its old height.
            (self.kind, self.depth) = (elite.kind, 0.6);
        }
        self.walked += flat(elite.velocity).length() * TICK;
        let seconds = if elite.age < ticks(RISE_SECONDS) { RISE_SECONDS } else { DIVE_SECONDS };
        self.depth = (self.depth + if elite.is_underground { TICK } else { -TICK } / seconds).clamp(0.0, 1.0);

        let progress =
            elite.attack.map_or(1.0, |(attack, age)| age as f32 * TICK / field.attacks[attack].warning);
        let goal = if progress < 1.0 { progress.sqrt() } else { 0.0 };
        self.windup += (goal - self.windup) * 0.3;

        let flashes = elite.health < self.health && self.since_flash >= 2.0 * FLASH_SECONDS;
        self.since_flash = if flashes { 0.0 } else { self.since_flash + TICK };
        self.health = elite.health;
    }
}

#[derive(Default)]
pub struct Elites(IndexMap<u16, Animation>);

impl Elites {
    /// Advances by one tick.
    pub fn observe(&mut self, field: Battlefield) {
        self.0.retain(|&id, _| field.elites.iter().any(|elite| elite.id == id));
        for elite in field.elites {
            self.0.entry(elite.id).or_insert_with(|| Animation::new(elite)).step(elite, field);
        }
    }

    pub fn draw(&self, frame: &mut Frame, field: Battlefield, context: &ViewContext) {
        let (interpolation, rules) = (context.interpolation, &context.level.rules);
        let Some(kinds) = crowd_kinds(&interpolation.current.mode).map(|kinds| kinds(rules)) else { return };
        let layout = Layout::new(&kinds, context.level);
        let previous = Battlefield::of(interpolation.previous, rules).map_or(&[][..], |it| it.elites);
        for now in field.elites {
            let before = previous.iter().find(|it| it.id == now.id).unwrap_or(now);
            let elite = EliteView {
                position: before.position.lerp(now.position, interpolation.blend),
                facing: before.facing.lerp(now.facing, interpolation.blend).normalize_or(now.facing),
                ..*now
            };
            let animation = self.0.get(&elite.id).copied().unwrap_or_else(|| Animation::new(&elite));
            let place = layout.place_of(kinds.get(usize::from(elite.kind.index)).unwrap_or(&kinds[0]));
            if animation.depth < 1.0 {
                draw_body(frame, &elite, animation, place, field, context);
            }
            let def = &field.enemies[elite.kind];
            if elite.rank(def) == Rank::Warren {
                add_plume(frame, &elite, def, context.seconds());
            }
        }
    }
}

fn draw_body(
    frame: &mut Frame,
    elite: &EliteView,
    animation: Animation,
    place: Place,
    field: Battlefield,
    context: &ViewContext,
) {
    let def = &field.enemies[elite.kind];
    let seconds = context.seconds() + f32::from(elite.id % 64);
    let flash = (1.0 - animation.since_flash / FLASH_SECONDS).max(0.0)
        * if context.reduced_motion { 0.4 } else { 1.0 };
    let is_furious = def.fury.is_some_and(|after| elite.age as f32 * TICK >= after);
    let fury = if is_furious { 0.65 + 0.25 * (6.0 * seconds).sin() } else { 0.0 };
    let colour = Vec3::ONE.lerp(Vec3::new(1.0, 0.25, 0.18), fury.max(0.55 * flash));
    let tint = pack_colour(colour, 0.25 + 0.35 * flash);

    // What floats arrives from above.
    let hidden = animation.depth.powi(2)
        * def.height
        * if def.hover > 0.0 && !elite.is_underground { 4.0 } else { -1.15 };
    let pose = Pose {
        position: elite.position + Vec3::Y * hidden,
        rotation: Aim::along(from_xz(elite.facing)).rotation() * lean(elite, animation, field, seconds),
        scale: def.height * (1.0 + 0.015 * flash),
    };
    let mut add = |prop: usize, pose: Pose| {
        frame.instances.resize(frame.instances.len().max(prop + 1), Vec::new());
        frame.instances[prop]
            .push(MeshInstance { playback: place.first_playback, ..MeshInstance::new(pose, tint) });
    };
    if let Some(figure) = place.figure {
        let motion = Motion { seconds, walked: animation.walked / def.height, windup: animation.windup };
        for (part, prop) in figure.parts.iter().zip(place.prop..) {
            add(prop, part.pose(pose, motion));
        }
    } else {
        add(place.prop, pose);
    }

    if let Some((centre, radius)) = elite.weak_point(def) {
        let (position, pulse) = (centre + Vec3::Y * hidden, (5.0 * seconds).sin());
        let rotation = Aim::along(frame.camera.eye - position).rotation();
        let pose = Pose { position, rotation, scale: radius * (1.8 + 0.12 * pulse) };
        add_marker(frame, context, Marker::Target, pose, Vec3::ONE);
        let halo = Vec4::new(1.0, 0.6, 0.12, 0.45) * (0.75 + 0.25 * pulse);
        add_puff(frame, position, 2.1 * radius, halo);
    }
    if elite.rank(def) != Rank::Warren {
        add_blob_shadow(frame, context, elite.position, 0.6 * def.height);
    }
}

/// It rears back before a charge or a stamp, tips with a leap, and dives nose first.
fn lean(elite: &EliteView, animation: Animation, field: Battlefield, seconds: f32) -> Quat {
    let def = &field.enemies[elite.kind];
    if def.rank == Rank::Warren {
        return Quat::from_rotation_z(0.05 * animation.depth * (40.0 * seconds).sin());
    }
    let rearing = match elite.attack.map(|(attack, _)| field.attacks[attack].kind) {
        Some(AttackKind::Charge | AttackKind::Shockwave) | None => 0.14,
        Some(_) => 0.05,
    };
    let diving = if elite.is_underground { -0.9 } else { 0.3 } * animation.depth;
    let leaping = (0.008 * elite.velocity.y).clamp(-0.2, 0.2);
    let waddle = if def.hover > 0.0 {
        (1.3 * seconds).sin()
    } else {
        0.5 * (8.0 * animation.walked / def.height).sin()
    };
    let tremble = 0.012 * animation.windup * (45.0 * seconds).sin();
    Quat::from_rotation_x(rearing * animation.windup + diving + leaping)
        * Quat::from_rotation_z(0.04 * waddle + tremble)
}

/// Pink smoke, which shows over hills. It thins out close by, where the warren itself can be seen.
fn add_plume(frame: &mut Frame, warren: &EliteView, def: &EnemyDef, seconds: f32) {
    let strength = (warren.position.distance(frame.camera.eye) / 50.0).min(1.0).powi(2);
    let grown = (warren.age as f32 * TICK / RISE_SECONDS).min(1.0);
    for puff in 0..PLUME_PUFFS {
        let share = (f32::from(puff) / f32::from(PLUME_PUFFS) + 0.09 * seconds).fract();
        let curl = Quat::from_rotation_y(2.4 * f32::from(puff) + f32::from(warren.id)) * Vec3::X;
        let drift = (curl * 1.2 + Vec3::X * 4.0 * share) * share;
        let centre = warren.position + drift + Vec3::Y * (1.1 * def.height + PLUME_HEIGHT * share);
        let opacity = (10.0 * share).min(3.0 * (1.0 - share)).min(1.0) * strength * grown;
        add_puff(frame, centre, (1.0 + 0.08 * def.height) * (1.3 + 1.9 * share), PLUME_COLOUR * opacity);
    }
}
