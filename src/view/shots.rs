//! Draws projectiles and beams, from their weapons' definitions.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::player_colour;
use super::draw::{add_blob_shadow, add_instance};
use super::modes::Style;
use super::props::{PropId, model_or};
use crate::assets::pack_colour;
use crate::game::TICK;
use crate::game::combat::Projectile;
use crate::geom::{Aim, Pose, Ray};
use crate::rules::{Asset, PropModel, Trail, Travel, WeaponDef};
use crate::scene::{Frame, PointLight, Sprite};

pub const FLAME: Vec3 = Vec3::new(1.0, 0.42, 0.1);
/// A model in its own colours, which glows a little so that it shows in the dark.
const UNTINTED: [u8; 4] = [255, 255, 255, 70];
/// A shot is drawn this share as much larger as its radius has grown. At their full size, a volley of heavy balls would
/// hide what is under the crosshair.
const RADIUS_GROWTH: f32 = 4.0 / 9.0;

pub fn draw(frame: &mut Frame, context: &ViewContext) {
    let (interpolation, snapshot) = (context.interpolation, context.interpolation.current);
    let lag = if Style::of(&snapshot.mode).shots_follow_crowd {
        interpolation.crowd_lag() * TICK
    } else {
        interpolation.seconds_behind()
    };
    for shot in &snapshot.projectiles {
        let def = &context.weapons()[shot.weapon];
        draw_projectile(frame, shot, def, shot.position - shot.velocity * lag, context);
    }
}

/// The size at which a shot is drawn. Upgrades and fragmenting change it.
fn size_of(shot: &Projectile, def: &WeaponDef) -> f32 {
    let growth = if def.explodes() {
        shot.blast_radius / def.blast_radius
    } else if def.radius > 0.0 {
        1.0 + RADIUS_GROWTH * (shot.radius / def.radius - 1.0)
    } else {
        1.0
    };
    def.shot_size * growth.clamp(0.2, 4.0)
}

fn draw_projectile(frame: &mut Frame, shot: &Projectile, def: &WeaponDef, at: Vec3, context: &ViewContext) {
    let (size, direction) = (size_of(shot, def), shot.direction().normalize_or(Vec3::NEG_Z));
    let model = model_or(def.shot_model, PropModel::Ball, context.level);
    let is_ball = model == Asset::BuiltIn(PropModel::Ball);
    // The rules bounce a point, which would leave half of the model in the floor.
    let half_height = size * if is_ball { 0.875 } else { 0.25 };
    let position = if def.travel == Travel::Bouncing { at + Vec3::Y * half_height } else { at };
    // A shot starts at the camera, where at full size it would fill the screen.
    let distance = position.distance(frame.camera.eye);
    let scale = size * if is_ball { (distance / 4.0).powi(2) } else { distance / 3.0 }.min(1.0);

    let heading = Aim::along(direction).rotation();
    let rolling = heading * Quat::from_rotation_z(0.4 * position.dot(direction));
    let rotation = match model {
        Asset::BuiltIn(PropModel::Ball) => {
            Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), position.element_sum())
        }
        Asset::BuiltIn(PropModel::Carrot) => rolling * Quat::from_rotation_x(FRAC_PI_2),
        Asset::BuiltIn(_) => rolling,
        Asset::File(_) => heading,
    };
    let tint = match (def.colour, model) {
        (Some(colour), _) => pack_colour(colour.into(), 0.8),
        (None, Asset::BuiltIn(PropModel::Rocket)) => {
            pack_colour(player_colour(context.interpolation.current, shot.owner()), 0.35)
        }
        (None, _) => UNTINTED,
    };
    add_instance(frame, context, PropId::Object(model), Pose { position, rotation, scale }, tint);
    if is_ball && (6.0..30.0).contains(&distance) {
        add_blob_shadow(frame, context, position, 2.5 * size);
    }
    if def.trail == Trail::Smoke {
        add_exhaust(frame, position - direction * (0.5 * scale), 0.55 * scale);
    }
}

fn add_exhaust(frame: &mut Frame, position: Vec3, radius: f32) {
    frame.sprites.push(Sprite::billboard(position, radius, FLAME.extend(0.0)));
    frame.point_lights.push(PointLight { position, linear: 0.2, colour: FLAME * 2.5, quadratic: 0.5 });
}

/// A bright core, and a spiral that widens as `fade` falls from 1 to 0.
pub fn add_beam(frame: &mut Frame, beam: Ray, radius: f32, colour: Vec3, fade: f32) {
    const MAX_SPRITES: f32 = 220.0;
    let (direction, length) = beam.delta.normalize_and_length();
    let (across, step) = (direction.any_orthonormal_vector(), (length / MAX_SPRITES).max(0.2));
    for along in (1..=(length / step).min(MAX_SPRITES) as u32).map(|i| i as f32 * step) {
        let centre = beam.from + direction * along;
        // It is thin near the camera, so that its owner can still aim.
        let size = (centre.distance(frame.camera.eye) / 14.0).min(1.0);
        let spiral = Quat::from_axis_angle(direction, 2.0 * along) * across * (radius * (1.3 - 0.6 * fade));
        frame.sprites.extend([
            Sprite::billboard(
                centre - Vec3::Y * (0.25 * (1.0 - size)),
                0.4 * size,
                Vec3::splat(0.5 * fade).extend(0.0),
            ),
            Sprite::billboard(centre + spiral * size.sqrt(), 0.3 * size, (colour * fade).extend(0.4 * fade)),
        ]);
    }
}
