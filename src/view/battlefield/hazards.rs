//! Draws telegraphed attacks: a mark that fills up until it strikes, and the missile, wave or beam itself.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::marks::Pen;
use crate::game::{EliteView, Hazard, Snapshot, TICK, ticks};
use crate::geom::{Aim, Pose, Ray, flat};
use crate::rules::{Asset, AttackDef, AttackKind, PropModel};
use crate::scene::{Frame, Sprite};
use crate::view::ViewContext;
use crate::view::draw::{add_instance, add_marker, add_puff, add_ray, on_ground, spanning};
use crate::view::models::Marker;
use crate::view::modes::Battlefield;
use crate::view::props::{PropId, model_or};
use crate::view::shots::{UNTINTED, attitude};

const DANGER: Vec3 = Vec3::new(1.0, 0.04, 0.02);
/// An attack is drawn for this long after its end, so that a mole can go down again and a beam can be seen.
const AFTERMATH_SECONDS: f32 = 0.6;
/// A fence of pieces this long, in metres, has its rail above the common bunny's ears.
const FENCE_PIECE: f32 = 1.25;

/// Of many circles, only those that strike first have a fence. With more, the gaps between them could not be seen.
const MAX_FENCED_CIRCLES: usize = 3;

struct Tracked {
    /// As it was last seen, but still ageing.
    hazard: Hazard,
    /// Ticks since it left the snapshot.
    gone_for: u32,
    /// The way that its victim faced when it was marked. What hunts them comes from there, so that they see it.
    ahead: Vec3,
}

#[derive(Default)]
pub struct Hazards(BTreeMap<u16, Tracked>);

impl Hazards {
    /// Advances by one tick.
    pub fn observe(&mut self, field: Battlefield, snapshot: &Snapshot) {
        for tracked in self.0.values_mut() {
            tracked.hazard.age = tracked.hazard.age.saturating_add(1);
            tracked.gone_for += 1;
        }
        for &hazard in field.hazards {
            let victim = hazard.follows.and_then(|id| snapshot.player(id));
            let ahead = victim.map_or(Vec3::NEG_Z, |victim| victim.aim.forward());
            let ahead = self.0.get(&hazard.id).map_or(ahead, |known| known.ahead);
            self.0.insert(hazard.id, Tracked { hazard, gone_for: 0, ahead });
        }
        // One whose attacker is destroyed goes before it strikes, and leaves nothing.
        self.0.retain(|_, Tracked { hazard, gone_for, .. }| {
            let has_struck = hazard.seconds_striking(&field.attacks[hazard.attack]) > -4.0 * TICK;
            *gone_for == 0 || (has_struck && *gone_for < ticks(AFTERMATH_SECONDS))
        });
    }

    pub fn draw(&self, frame: &mut Frame, field: Battlefield, context: &ViewContext) {
        for &hazard in field.hazards {
            let ahead = self.0.get(&hazard.id).map_or(Vec3::NEG_Z, |it| it.ahead);
            let attack = Attack::new(hazard, field, context);
            let struck_for = |it: &Hazard| it.seconds_striking(&field.attacks[it.attack]);
            let is_earlier_circle = |it: &&Hazard| {
                it.length(&field.attacks[it.attack]) == 0.0 && struck_for(it) > struck_for(&hazard)
            };
            attack.draw_mark(
                frame,
                field.hazards.iter().filter(is_earlier_circle).count() < MAX_FENCED_CIRCLES,
            );
            attack.draw_strike(frame, ahead, 1.0);
        }
        for tracked in self.0.values().filter(|it| it.gone_for > 0) {
            let fade = 1.0 - tracked.gone_for as f32 * TICK / AFTERMATH_SECONDS;
            Attack::new(tracked.hazard, field, context).draw_strike(frame, tracked.ahead, fade);
        }
    }
}

/// One hazard at the moment of a frame.
struct Attack<'a> {
    hazard: Hazard,
    def: &'a AttackDef,
    /// From 0 when it is marked, through 1 when it strikes.
    progress: f32,
    /// Metres that it has come down its lane, or spread.
    front: f32,
    colour: Vec3,
    /// The middle of its attacker.
    source: Vec3,
    context: &'a ViewContext<'a>,
}

impl<'a> Attack<'a> {
    fn new(hazard: Hazard, field: Battlefield<'a>, context: &'a ViewContext<'a>) -> Self {
        let def = &field.attacks[hazard.attack];
        let striking = hazard.seconds_striking(def) - context.interpolation.seconds_behind();
        // With no elite there, the attacker is a member of the crowd.
        let is_attacker = |elite: &&EliteView| {
            flat(elite.position - hazard.from).length() < field.enemies[elite.kind].height
        };
        let attacker = field.elites.iter().find(is_attacker).map(|elite| (elite, &field.enemies[elite.kind]));
        let source = attacker.map(|(elite, def)| elite.weak_point(def).unwrap_or(elite.body(def)).0);
        Self {
            hazard,
            def,
            progress: (1.0 + striking / def.warning).max(0.0),
            front: (striking * def.speed).clamp(0.0, hazard.length(def)),
            colour: def.colour.map_or(DANGER, Vec3::from),
            source: source.unwrap_or(hazard.from + Vec3::Y),
            context,
        }
    }

    fn pen(&self, marker: Marker, piece_length: f32) -> Pen {
        // It pales just before it strikes.
        let heat = (4.0 * self.progress - 3.0).clamp(0.0, 1.0);
        Pen { marker, piece_length, colour: self.colour.lerp(Vec3::new(1.0, 0.9, 0.6), 0.4 * heat) }
    }

    fn draw_mark(&self, frame: &mut Frame, is_next: bool) {
        match self.def.kind {
            // A hawk's victim is far above any ground.
            AttackKind::Barrage if self.hazard.follows.is_some() => {}
            AttackKind::Barrage | AttackKind::Leap | AttackKind::Tunnel => self.draw_circle(frame, is_next),
            AttackKind::Charge | AttackKind::Beam => self.draw_lane(frame),
            AttackKind::Shockwave | AttackKind::Call if self.progress < 1.0 => {
                // Rings close in on the attacker, and the wave leaves when they meet.
                for reach in [5.0, 10.0] {
                    let radius = 2.0 + reach * (1.0 - self.progress);
                    self.pen(Marker::Stripe, 2.5).ring(frame, self.context, self.hazard.from, radius);
                }
            }
            AttackKind::Shockwave | AttackKind::Call => {}
        }
    }

    /// `is_next` says whether it is one of the next few to strike.
    fn draw_circle(&self, frame: &mut Frame, is_next: bool) {
        let (centre, radius, filled) = (self.hazard.to, self.def.radius, self.progress.min(1.0));
        let stripe = self.pen(Marker::Stripe, 0.45 * radius.min(5.0));
        if is_next {
            self.pen(Marker::Fence, FENCE_PIECE).ring(frame, self.context, centre, radius);
            stripe.ring(frame, self.context, centre, radius * filled);
            stripe.ring(frame, self.context, centre, 0.5 * radius * filled);
        } else {
            stripe.ring(frame, self.context, centre, radius);
        }
        // This lies over the crowd, and stains whoever is in the circle.
        let opacity = if is_next { 0.2 + 0.35 * filled } else { 0.15 };
        let stain =
            Sprite::billboard(centre + Vec3::Y * 0.9, 1.4 * radius, self.colour.extend(1.0) * opacity);
        frame.sprites.push(Sprite { normal: Vec3::Y, ..stain });
        let position = centre + Vec3::Y * (1.6 + 3.0 * (1.0 - filled));
        let scale = (0.45 * radius).min(0.12 * flat(position - frame.camera.eye).length());
        let pose = Pose { position, rotation: Quat::from_rotation_y(4.0 * filled), scale };
        add_marker(frame, self.context, Marker::Pointer, pose, self.colour);
    }

    fn draw_lane(&self, frame: &mut Frame) {
        const MAX_CHEVRONS: f32 = 40.0;
        let (length, radius) = (self.hazard.length(self.def), self.def.radius);
        let heading = flat(self.hazard.to - self.hazard.from).normalize_or(Vec3::NEG_Z);
        let (pen, start) = (self.pen(Marker::Fence, FENCE_PIECE), self.hazard.along(self.front));
        for side in [-radius, radius].map(|side| heading.cross(Vec3::Y) * side) {
            pen.line(frame, self.context, start + side, self.hazard.to + side);
        }
        let spacing = radius.max(length / MAX_CHEVRONS);
        let last = (length * self.progress.min(1.0) / spacing) as u32;
        for along in ((self.front / spacing) as u32 + 1..=last).map(|i| i as f32 * spacing) {
            let [here, next] =
                [0.0, 1.0].map(|on| on_ground(self.context.level, self.hazard.along(along + on)));
            let rotation = spanning(here, next.with_y(next.y.clamp(here.y - 0.6, here.y + 0.6))).rotation;
            let pose = Pose { position: here, rotation, scale: 1.5 * radius };
            add_marker(frame, self.context, Marker::Chevron, pose, pen.colour);
        }
    }

    /// `fade` is 1 until the attack has ended, and then falls to 0.
    fn draw_strike(&self, frame: &mut Frame, ahead: Vec3, fade: f32) {
        let is_hunter = self.hazard.follows.is_some();
        match self.def.kind {
            AttackKind::Barrage if is_hunter => self.draw_dive(frame, ahead),
            AttackKind::Tunnel if is_hunter => self.draw_eruption(frame, ahead, fade),
            AttackKind::Barrage if self.progress < 1.0 && fade == 1.0 => self.draw_missile(frame),
            AttackKind::Shockwave if self.progress >= 1.0 && fade == 1.0 => {
                let pen = Pen { marker: Marker::Crest, piece_length: 2.0, colour: self.colour };
                pen.ring(frame, self.context, self.hazard.from, self.front);
            }
            AttackKind::Beam => self.draw_beam(frame, fade),
            _ => {}
        }
    }

    fn missile(&self) -> Asset<PropModel> {
        model_or(self.def.missile, PropModel::Ball, self.context.level)
    }

    fn add_missile(&self, frame: &mut Frame, pose: Pose) {
        // The ball alone is 2 across.
        let scale = pose.scale * if self.missile() == Asset::BuiltIn(PropModel::Ball) { 0.5 } else { 1.0 };
        add_instance(frame, self.context, PropId::Object(self.missile()), Pose { scale, ..pose }, UNTINTED);
    }

    /// A meteor falls from the sky behind its attacker, and anything else is lobbed.
    fn draw_missile(&self, frame: &mut Frame) {
        const TAIL: u8 = 7;
        let (to, size) = (self.hazard.to, (0.55 * self.def.radius).min(3.0));
        let (from, apex) = match self.missile() {
            Asset::BuiltIn(PropModel::Meteor) => (self.source + flat(self.source - to) + Vec3::Y * 32.0, 0.0),
            _ => (self.source, 3.0 + 0.22 * self.source.distance(to)),
        };
        let point = |share: f32| from.lerp(to, share) + Vec3::Y * (4.0 * apex * share * (1.0 - share));
        let position = point(self.progress);
        let direction = (point(self.progress + 0.01) - position).normalize_or(Vec3::NEG_Y);
        let rotation = attitude(self.missile(), position, direction, self.progress * self.def.warning);
        self.add_missile(
            frame,
            Pose { position, rotation, scale: size * (0.3 + 5.0 * self.progress).min(1.0) },
        );
        for share in (1..=TAIL).map(|puff| f32::from(puff) / f32::from(TAIL)) {
            let colour = self.colour.lerp(Vec3::ONE, 0.2).extend(0.7) * (0.8 - 0.6 * share);
            add_puff(
                frame,
                point((self.progress - 0.14 * share).max(0.0)),
                size * (0.75 - 0.4 * share),
                colour,
            );
        }
    }

    /// A hawk swoops through its victim, and climbs away behind them.
    fn draw_dive(&self, frame: &mut Frame, ahead: Vec3) {
        let point = |left: f32| self.hazard.to + ahead * (26.0 * left) + Vec3::Y * (1.9 + 9.0 * left * left);
        let left = 1.0 - self.progress;
        let bank = Quat::from_rotation_z(0.25 * (9.0 * left).sin());
        let rotation = Aim::along(point(left - 0.01) - point(left)).rotation() * bank;
        self.add_missile(frame, Pose { position: point(left), rotation, scale: 4.5 });
    }

    /// A mole heaves up the earth before its victim, springs out of it, and sinks again.
    fn draw_eruption(&self, frame: &mut Frame, ahead: Vec3, fade: f32) {
        const HEIGHT: f32 = 1.5;
        let hill = on_ground(self.context.level, self.hazard.to + ahead * (self.def.radius + 1.3));
        let shudder = Quat::from_rotation_y(0.2 * (50.0 * self.progress).sin());
        let pose = Pose { position: hill, rotation: shudder, scale: 1.6 * self.progress.min(1.0) * fade };
        add_instance(frame, self.context, PropId::Object(Asset::BuiltIn(PropModel::Clod)), pose, UNTINTED);
        let risen = self.progress.min(1.0).powi(3) * fade + 0.5 * (PI * fade).sin();
        let position = hill + Vec3::Y * (HEIGHT * (1.1 * risen - 0.5));
        self.add_missile(
            frame,
            Pose { position, rotation: Aim::along(-ahead).rotation() * shudder, scale: HEIGHT },
        );
    }

    fn draw_beam(&self, frame: &mut Frame, fade: f32) {
        const EMBERS: u8 = 24;
        let (radius, bright) = (self.def.radius, self.colour.lerp(Vec3::ONE, 0.5));
        add_puff(frame, self.source, 2.0 * radius * self.progress.min(fade), bright.extend(0.5));
        if self.progress < 1.0 {
            return;
        }
        let ground = |metres: f32| on_ground(self.context.level, self.hazard.along(metres));
        let ray = Ray::between(self.source, ground(self.front));
        add_ray(frame, self.context, ray, [0.02 * fade, 0.3 * radius * fade], bright);
        for share in (1..=EMBERS).map(|ember| f32::from(ember) / f32::from(EMBERS)) {
            add_puff(frame, ray.at(share), radius * fade, self.colour.extend(0.5) * 0.5);
            let along = share * self.hazard.length(self.def);
            if along <= self.front {
                let rotation = Quat::from_rotation_y(9.0 * fade + along);
                let position = ground(along);
                let scale = (1.2 * radius * fade).min(0.2 * position.distance(frame.camera.eye));
                let pose = Pose { position, rotation, scale };
                add_marker(frame, self.context, Marker::Tongue, pose, self.colour);
            }
        }
    }
}
