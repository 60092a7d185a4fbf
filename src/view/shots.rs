//! Draws projectiles, from their weapons' definitions.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::{FLAME, festive, player_colour};
use super::draw::{add_blob_shadow, add_instance};
use super::hands::Muzzles;
use super::modes::Style;
use super::props::{PropId, model_or};
use crate::assets::pack_colour;
use crate::game::TICK;
use crate::game::combat::Projectile;
use crate::geom::{Aim, Pose, flat};
use crate::rules::{Asset, PropModel, Trail, Travel, WeaponDef};
use crate::scene::{Frame, PointLight, Sprite};

/// A model in its own colours, which glows a little so that it shows in the dark.
pub const UNTINTED: [u8; 4] = [255, 255, 255, 70];
/// A shot is drawn this share as much larger as its radius has grown. At their full size, a volley of heavy balls would
/// hide what is under the crosshair.
const RADIUS_GROWTH: f32 = 4.0 / 9.0;
/// Within this many metres, the viewer's shot moves over from their weapon to its true path.
const CONVERGENCE: f32 = 12.0;
/// A shot is drawn no wider than this share of its distance, so that it never fills the screen.
const MAX_APPARENT_SIZE: f32 = 0.3;
/// Where several weapons fire at once, a solid shot is held to this share within `CLEAR_RANGE` metres.
const NEAR_APPARENT_SIZE: f32 = 0.1;
const CLEAR_RANGE: f32 = 15.0;

pub fn draw(frame: &mut Frame, muzzles: &Muzzles, context: &ViewContext) {
    let (interpolation, snapshot) = (context.interpolation, context.interpolation.current);
    let lag = if Style::of(&snapshot.mode).shots_follow_crowd {
        interpolation.crowd_lag() * TICK
    } else {
        interpolation.seconds_behind()
    };
    for shot in &snapshot.projectiles {
        let mut at = shot.position - shot.velocity * lag;
        if let Some(muzzle) = muzzles.offset(shot.owner(), shot.weapon, context.weapons()) {
            at += muzzle * (1.0 - at.distance(frame.camera.eye) / CONVERGENCE).max(0.0);
        }
        draw_projectile(frame, shot, at, f32::from(shot.age) * TICK - lag, context);
    }
}

/// The size at which a shot is drawn. Upgrades, growth and fragmenting change it.
pub fn size_of(shot: &Projectile, def: &WeaponDef) -> f32 {
    let growth = if def.through && def.radius > 0.0 {
        // It shows the width of the lane that it cuts.
        shot.radius / def.radius
    } else if def.explodes() {
        shot.blast_radius / def.blast_radius
    } else if def.radius > 0.0 {
        1.0 + RADIUS_GROWTH * (shot.radius / def.radius - 1.0)
    } else {
        1.0
    };
    def.shot_size * growth.clamp(0.2, 6.0)
}

/// A firework's fragments differ in colour, and each keeps its own.
pub fn sparkle_colour(shot: &Projectile) -> Vec3 {
    festive((Aim::along(shot.velocity).yaw.abs() * 7.0) as usize)
}

fn draw_projectile(frame: &mut Frame, shot: &Projectile, at: Vec3, seconds: f32, context: &ViewContext) {
    let def = &context.weapons()[shot.weapon];
    let (size, direction) = (size_of(shot, def), shot.direction().normalize_or(Vec3::NEG_Z));
    let model = match def.trail {
        Trail::Sparkle if shot.generation > 0 => Asset::BuiltIn(PropModel::Star),
        _ => model_or(def.shot_model, PropModel::Ball, context.level),
    };
    let is_ball = model == Asset::BuiltIn(PropModel::Ball);
    // A shot starts at the camera, where at full size it would fill the screen.
    let distance = at.distance(frame.camera.eye);
    let shrunk = size * if is_ball { (distance / 4.0).powi(2) } else { distance / 3.0 }.min(1.0);
    let is_solid = !matches!(model, Asset::BuiltIn(PropModel::Gust | PropModel::Tornado));
    let apparent_size = if is_solid && Style::of(&context.interpolation.current.mode).shots_leave_hands {
        (NEAR_APPARENT_SIZE * distance / CLEAR_RANGE).clamp(NEAR_APPARENT_SIZE, MAX_APPARENT_SIZE)
    } else {
        MAX_APPARENT_SIZE
    };
    let scale = shrunk.min(apparent_size * distance);
    // The rules bounce or roll a point, which would leave half of the model in the floor.
    let lift = match def.travel {
        Travel::Bouncing => size * if is_ball { 0.875 } else { 0.25 },
        Travel::Ballistic if def.through => 0.47 * scale * (4.0 * seconds).clamp(0.0, 1.0),
        // A flame stands up from its path, and would hide what the crosshair is on.
        _ if model == Asset::BuiltIn(PropModel::Flame) => -0.2 * scale,
        _ if def.through => (0.3 * scale).min(0.6) * (4.0 * seconds).clamp(0.0, 1.0),
        _ => 0.0,
    };
    let position = at + Vec3::Y * lift;
    let tint = match (def.colour, model) {
        (None, Asset::BuiltIn(PropModel::Star)) => pack_colour(sparkle_colour(shot), 0.6),
        (None, Asset::BuiltIn(PropModel::Rocket)) => {
            pack_colour(player_colour(context.interpolation.current, shot.owner()), 0.35)
        }
        (None, _) => UNTINTED,
        (Some(colour), _) => pack_colour(colour.into(), 0.8),
    };
    let rotation = attitude(model, position, direction, seconds);
    add_instance(frame, context, PropId::Object(model), Pose { position, rotation, scale }, tint);
    if is_ball && (6.0..30.0).contains(&distance) {
        add_blob_shadow(frame, context, position, 2.5 * size);
    } else if def.through && def.falls() {
        add_blob_shadow(frame, context, at, 0.7 * scale);
    }
    if def.trail == Trail::Smoke {
        add_exhaust(frame, position - direction * (0.5 * scale), 0.55 * scale);
    }
}

/// How a model turns as it flies: a ball tumbles, a boomerang whirls, and a rocket spins about its path.
pub fn attitude(model: Asset<PropModel>, position: Vec3, direction: Vec3, seconds: f32) -> Quat {
    use PropModel::*;
    let heading = Aim::along(direction).rotation();
    let spinning = heading * Quat::from_rotation_z(0.4 * position.dot(direction));
    let Asset::BuiltIn(model) = model else { return heading };
    match model {
        Ball => Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), position.element_sum()),
        Carrot | Carrots => spinning * Quat::from_rotation_x(FRAC_PI_2),
        Boomerang => {
            Quat::from_axis_angle(flat(direction).normalize_or(Vec3::Z), 0.5)
                * Quat::from_rotation_y(22.0 * seconds)
        }
        Tornado | Flame => Quat::from_rotation_y(-14.0 * seconds),
        BowlingBall | Snowball | Radish | Turnip | Egg | Clod | Jewel | Meteor | Seed => {
            heading * Quat::from_rotation_x(-9.0 * seconds)
        }
        Hawk | Mole => heading,
        _ => spinning,
    }
}

fn add_exhaust(frame: &mut Frame, position: Vec3, radius: f32) {
    frame.sprites.push(Sprite::billboard(position, radius, FLAME.extend(0.0)));
    frame.point_lights.push(PointLight { position, linear: 0.2, colour: FLAME * 2.5, quadratic: 0.5 });
}
