//! Draws Horde: the herd, the players, their weapons and their shots.

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::player_colour;
use super::draw::{GRENADE, add_ball, add_beam, add_crowd, add_instance, add_viewmodel};
use super::fighters::draw_rocket;
use super::props::PropId;
use super::soldier::Soldiers;
use crate::assets::pack_colour;
use crate::game::horde::{BEAM_TICKS, HordeView, Survivor};
use crate::game::{Outcome, TICK, Weapon};
use crate::geom::{Aim, Pose, Ray};
use crate::scene::Frame;

/// From the eye.
const BLASTER: Vec3 = Vec3::new(0.4, -0.36, -0.85);
const LAUNCHER: Vec3 = Vec3::new(-0.5, -0.42, -0.55);

pub fn draw(frame: &mut Frame, view: &HordeView, soldiers: &Soldiers, context: &ViewContext) {
    add_crowd(frame, context, &view.crowd);
    let is_playing = context.interpolation.current.outcome == Outcome::Playing;
    let me = context.player().filter(|me| me.is_alive() && is_playing);
    for player in context.interpolation.players().filter(|it| me.is_none_or(|me| me.id != it.id)) {
        if context.level.body.eye_at(player.position).distance(frame.camera.eye) >= 1.5 {
            soldiers.draw(frame, &player, context);
        }
    }
    if let Some(me) = me.and_then(|me| view.survivor(me.id)) {
        draw_weapons(frame, me, view.weapons, context);
    }
    let lag = context.interpolation.crowd_lag() * TICK;
    for shot in &view.shots.projectiles {
        let position = shot.position - shot.velocity * lag;
        match shot.weapon {
            Weapon::Rocket => draw_rocket(
                frame,
                position,
                Aim::along(shot.velocity),
                player_colour(context.interpolation.current, shot.hit.by),
            ),
            Weapon::Grenade => {
                add_ball(frame, context, position, 0.07 * shot.radius, pack_colour(GRENADE, 0.8))
            }
            Weapon::Ball | Weapon::Rail => {
                // At its full size, a volley of heavy balls would hide what is under the crosshair.
                add_ball(frame, context, position, 0.08 + 0.4 * shot.radius, [255, 255, 255, 70])
            }
        }
    }
    for beam in &view.shots.beams {
        let fade = (beam.ticks_left as f32 / BEAM_TICKS as f32).min(1.0);
        add_beam(frame, Ray::between(beam.from, beam.to), beam.radius, fade);
    }
    for decoy in &view.shots.decoys {
        let rotation = Quat::from_rotation_y(0.08 * decoy.ticks_left as f32);
        add_instance(
            frame,
            PropId::Carrot,
            Pose { position: decoy.blast.at, rotation, scale: 3.5 },
            [255, 255, 255, 170],
        );
    }
}

/// The blaster fires all but rockets, whose launcher is in the other hand.
fn draw_weapons(frame: &mut Frame, me: &Survivor, weapons: usize, context: &ViewContext) {
    let recoil = |weapon: Weapon, seconds: f32| {
        let left = me.cooldowns[weapon as usize];
        let since = (me.cooldown_of(weapon).saturating_sub(left) as f32 + context.interpolation.blend) * TICK;
        if left == 0 { 0.0 } else { (1.0 - since / seconds).max(0.0).powi(2) }
    };
    let stride = (context.interpolation.seconds() * 9.0 % std::f64::consts::TAU) as f32;
    let is_bobbing = me.body.on_ground && !context.reduced_motion;
    let pace = if is_bobbing { (me.body.velocity.length() / 8.0).min(1.0) } else { 0.0 };
    let bob = Vec3::new(stride.cos(), -stride.sin().abs(), 0.0) * (0.012 * pace);
    let held = |offset: Vec3, recoil: f32| (offset + bob + Vec3::Z * (0.14 * recoil), 0.16 * recoil);

    let kick =
        0.3 * recoil(Weapon::Ball, 0.12) + recoil(Weapon::Rail, 0.5) + 0.6 * recoil(Weapon::Grenade, 0.35);
    add_viewmodel(frame, PropId::Blaster, held(BLASTER, kick), [255, 255, 255, 50]);
    if weapons > Weapon::Rocket as usize {
        let tint = pack_colour(player_colour(context.interpolation.current, me.id), 0.2);
        add_viewmodel(frame, PropId::Viewmodel, held(LAUNCHER, recoil(Weapon::Rocket, 0.45)), tint);
    }
}
