//! Draws Rocket Fighters: the fighters and their shots.

use glam::{Quat, Vec3};

use super::ViewContext;
use super::draw::{GRENADE, add_ball, add_blob_shadow, add_instance, add_viewmodel};
use super::props::PropId;
use crate::assets::{linear_from_srgb, pack_colour};
use crate::game::fighters::{MatchView, TUNING};
use crate::game::{PlayerId, PlayerView, TICK, ticks};
use crate::geom::{Aim, Pose};
use crate::scene::{Frame, PointLight, Sprite};

/// The first eight differ in lightness as well as hue, and stay distinct for colour-blind players. Beyond
/// those, name tags tell fighters apart.
const COLOURS: [[u8; 3]; 16] = [
    [86, 180, 233],
    [230, 159, 0],
    [0, 158, 115],
    [204, 121, 167],
    [240, 228, 66],
    [0, 100, 200],
    [213, 70, 0],
    [245, 245, 245],
    [170, 255, 220],
    [130, 70, 200],
    [255, 190, 180],
    [120, 140, 30],
    [150, 20, 70],
    [180, 170, 255],
    [0, 110, 120],
    [125, 125, 135],
];
pub const FLAME: Vec3 = Vec3::new(1.0, 0.42, 0.1);

pub fn player_srgb(id: PlayerId) -> [u8; 3] {
    COLOURS[usize::from(id) % COLOURS.len()]
}

/// In linear space.
pub fn player_colour(id: PlayerId) -> Vec3 {
    linear_from_srgb(Vec3::from(player_srgb(id).map(f32::from)) / 255.0)
}

pub fn draw(frame: &mut Frame, view: &MatchView, context: &ViewContext) {
    let me = context.player().map(|me| me.id);
    for fighter in
        context.interpolation.players().filter(|fighter| fighter.is_alive() && Some(fighter.id) != me)
    {
        draw_fighter(frame, &fighter, context);
    }
    if let Some(me) = context.player().filter(PlayerView::is_alive) {
        let offset = Vec3::new(TUNING.shoulder + 0.13, -0.3, -0.36 + recoil(&me, context));
        add_viewmodel(frame, PropId::Viewmodel, (offset, 0.0), pack_colour(player_colour(me.id), 0.1));
    }
    for rocket in &view.rockets {
        let behind = TUNING.rocket_speed * context.interpolation.seconds_behind();
        draw_rocket(frame, rocket.position - rocket.aim.direction() * behind, rocket.aim, rocket.owner);
    }
    for grenade in &view.grenades {
        let position = grenade.position - grenade.velocity * context.interpolation.seconds_behind();
        add_ball(frame, context, position + Vec3::Y * 0.14, 0.16, pack_colour(GRENADE, 0.8));
    }
}

pub fn draw_rocket(frame: &mut Frame, position: Vec3, aim: Aim, owner: PlayerId) {
    let direction = aim.direction();
    let rotation = aim.rotation() * Quat::from_rotation_z(0.4 * position.dot(direction));
    let scale = (position.distance(frame.camera.eye) / 3.0).min(1.0);
    add_instance(
        frame,
        PropId::Rocket,
        Pose { position, rotation, scale },
        pack_colour(player_colour(owner), 0.35),
    );
    let exhaust = position - direction * 0.5 * scale;
    frame.sprites.push(Sprite::billboard(exhaust, 0.55 * scale, FLAME.extend(0.0)));
    frame.point_lights.push(PointLight {
        position: exhaust,
        linear: 0.2,
        colour: FLAME * 2.5,
        quadratic: 0.5,
    });
}

/// The launcher's recoil offset, in metres.
fn recoil(fighter: &PlayerView, context: &ViewContext) -> f32 {
    let remaining = (f32::from(fighter.cooldown) + context.interpolation.seconds_behind() / TICK)
        / ticks(TUNING.cooldown) as f32;
    0.14 * remaining.min(1.0).powi(4)
}

pub fn draw_fighter(frame: &mut Frame, fighter: &PlayerView, context: &ViewContext) {
    // Slight emission keeps a fighter visible in a dark corner. Full emission shows spawn protection.
    let tint = pack_colour(player_colour(fighter.id), if fighter.protected { 1.0 } else { 0.25 });
    let eye = context.level.body.eye_at(fighter.position);
    let rotation = fighter.aim.rotation();
    let upright = Aim::from_yaw(fighter.aim.yaw).rotation();
    let shoulder = eye
        + upright * Vec3::new(context.level.body.radius + 0.06, -0.14, 0.0)
        + rotation * Vec3::Z * recoil(fighter, context);
    add_instance(
        frame,
        PropId::Torso,
        Pose { position: fighter.position, rotation: upright, scale: 1.0 },
        tint,
    );
    add_instance(frame, PropId::Head, Pose { position: eye, rotation, scale: 1.0 }, tint);
    add_instance(frame, PropId::Launcher, Pose { position: shoulder, rotation, scale: 1.0 }, tint);
    add_blob_shadow(frame, context, fighter.position, 2.6 * context.level.body.radius);
}
