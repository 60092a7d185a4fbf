//! Draws a player as a bunny soldier, who runs, jumps, aims, flinches and falls.

mod skeleton;

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use indexmap::IndexMap;
use skeleton::Motion;

use super::ViewContext;
use super::colours::player_colour;
use super::draw::{add_blob_shadow, add_instance};
use super::hands::Held;
use super::props::PropId;
use super::soldier_parts::Part;
use crate::assets::pack_colour;
use crate::game::{Event, PlayerId, PlayerView, Snapshot, TICK};
use crate::geom::{Aim, Pose, Ray, flat};
use crate::scene::{Frame, Sprite};

const QUAD_HALO: glam::Vec4 = glam::Vec4::new(0.1, 0.4, 0.9, 0.15);
/// Metres covered by one run cycle.
const STRIDE: f32 = 3.4;
const FLINCH_SECONDS: f32 = 0.35;
const TOPPLE_SECONDS: f32 = 0.5;
const GRAVITY: f32 = 20.0;

/// What one soldier's animation remembers.
#[derive(Clone, Copy, Default)]
struct Animation {
    stride: f32,
    airborne: f32,
    flinch: f32,
    /// Seconds since it died. They are infinite if it was dead when first seen.
    dead_for: Option<f32>,
}

#[derive(Default)]
pub struct Soldiers(IndexMap<PlayerId, Animation>);

fn stride_rate(player: &PlayerView) -> f32 {
    flat(player.velocity).length() / STRIDE * TAU
}

impl Soldiers {
    /// Advances by one tick.
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event]) {
        self.0.retain(|&id, _| snapshot.player(id).is_some());
        for player in &snapshot.players {
            let is_new = !self.0.contains_key(&player.id);
            let it = self.0.entry(player.id).or_default();
            it.stride = (it.stride + stride_rate(player) * TICK) % TAU;
            it.airborne += (f32::from(!player.on_ground) - it.airborne) * 0.2;
            let is_hurt = events
                .iter()
                .any(|event| matches!(*event, Event::Hurt { victim, .. } if victim == player.id));
            it.flinch = if is_hurt { 1.0 } else { (it.flinch - TICK / FLINCH_SECONDS).max(0.0) };
            let first = if is_new { f32::INFINITY } else { 0.0 };
            it.dead_for = (!player.is_alive()).then(|| it.dead_for.map_or(first, |seconds| seconds + TICK));
        }
    }

    pub fn draw(&self, frame: &mut Frame, player: &PlayerView, weapon: Option<Held>, context: &ViewContext) {
        let (it, behind) =
            (self.0.get(&player.id).copied().unwrap_or_default(), context.interpolation.seconds_behind());
        let (body, upright) = (context.level.body, Aim::from_yaw(player.aim.yaw).rotation());
        let mut root =
            Pose { position: player.position, rotation: upright, scale: body.height / skeleton::HEIGHT };
        let motion = if player.is_alive() {
            Motion {
                velocity: upright.inverse() * player.velocity,
                pitch: player.aim.pitch,
                stride: it.stride - stride_rate(player) * behind,
                airborne: it.airborne,
                flinch: it.flinch * it.flinch,
                limp: 0.0,
                recoil: weapon.map_or(0.0, Held::setback),
            }
        } else {
            let seconds = it.dead_for.map_or(f32::INFINITY, |seconds| (seconds - behind).max(0.0));
            let limp = (seconds / TOPPLE_SECONDS).min(1.0).powi(2);
            root = toppled(root, (seconds, limp), context);
            Motion { limp, ..Motion::default() }
        };
        // Emission keeps a soldier visible in a dark corner. At its full it shows spawn protection, or a hit.
        let glow = if player.protected { 1.0 } else { 0.35 + 0.65 * motion.flinch - 0.2 * motion.limp };
        let colour = player_colour(context.interpolation.current, player.id);
        if player.is_alive() && player.inventory.quad_ticks > 0 {
            let middle = context.level.body.at(player.position).centre();
            frame.sprites.push(Sprite::billboard(middle, 1.5, QUAD_HALO));
        }
        let placed = |local: Pose| Pose {
            position: root.to_world(local.position),
            rotation: root.rotation * local.rotation,
            scale: root.scale * local.scale,
        };
        let posture = skeleton::pose(motion);
        for (part, local) in posture.parts {
            let is_fur = matches!(part, Part::Head | Part::Ear | Part::Foot | Part::Tuft);
            let tint = pack_colour(if is_fur { Vec3::ONE } else { colour }, glow);
            add_instance(frame, context, PropId::Soldier(part), placed(local), tint);
        }
        if let Some(weapon) = weapon {
            let pose = placed(Pose { scale: weapon.scale(context.level), ..posture.weapon });
            add_instance(frame, context, PropId::Object(weapon.model), pose, weapon.tint(colour, glow));
        }
        add_blob_shadow(frame, context, player.position, (2.6 + motion.limp) * body.radius);
    }
}

/// The rules leave a body where it died. Here it drops to the ground, and tips onto its back.
fn toppled(root: Pose, (seconds, progress): (f32, f32), context: &ViewContext) -> Pose {
    let fall = (GRAVITY * seconds * seconds / 2.0).min(100.0);
    let drop = Ray { from: root.position + Vec3::Y * 0.1, delta: Vec3::NEG_Y * (fall + 0.1) };
    let ground = context.level.collision.cast(drop).map_or(drop.at(1.0), |hit| hit.at);
    let slide = root.rotation * Vec3::new(0.0, 0.22, -0.8) * (progress * root.scale);
    Pose {
        position: ground + slide,
        rotation: root.rotation * Quat::from_rotation_x(FRAC_PI_2 * progress),
        ..root
    }
}
