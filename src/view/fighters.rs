//! Draws Rocket Fighters: the fighters, their shots and the flags.

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::{linear, player_colour, team_srgb};
use super::draw::{GRENADE, add_ball, add_instance, add_viewmodel};
use super::props::PropId;
use super::soldier::{Soldiers, recoil};
use crate::assets::pack_colour;
use crate::game::fighters::{MatchView, TUNING};
use crate::game::{FlagView, Outcome, PlayerView};
use crate::geom::{Aim, Pose};
use crate::scene::{Frame, PointLight, Sprite};

pub const FLAME: Vec3 = Vec3::new(1.0, 0.42, 0.1);

pub fn draw(frame: &mut Frame, view: &MatchView, soldiers: &Soldiers, context: &ViewContext) {
    let (snapshot, me) = (context.interpolation.current, context.player().filter(PlayerView::is_alive));
    for fighter in context.interpolation.players().filter(|it| me.is_none_or(|me| me.id != it.id)) {
        // A camera that pulls back from a body begins inside its head.
        if context.level.body.eye_at(fighter.position).distance(frame.camera.eye) > 0.45 {
            soldiers.draw(frame, &fighter, context);
        }
    }
    if let Some(me) = me.filter(|_| snapshot.outcome == Outcome::Playing) {
        let offset = Vec3::new(TUNING.shoulder + 0.13, -0.3, -0.36 + recoil(&me, context));
        add_viewmodel(
            frame,
            PropId::Viewmodel,
            (offset, 0.0),
            pack_colour(player_colour(snapshot, me.id), 0.1),
        );
    }
    for flag in &view.flags {
        draw_flag(frame, flag, me.as_ref(), context);
    }
    for rocket in &view.rockets {
        let behind = TUNING.rocket_speed * context.interpolation.seconds_behind();
        draw_rocket(
            frame,
            rocket.position - rocket.aim.direction() * behind,
            rocket.aim,
            player_colour(snapshot, rocket.owner),
        );
    }
    for grenade in &view.grenades {
        let position = grenade.position - grenade.velocity * context.interpolation.seconds_behind();
        add_ball(frame, context, position + Vec3::Y * 0.14, 0.16, pack_colour(GRENADE, 0.8));
    }
}

pub fn draw_rocket(frame: &mut Frame, position: Vec3, aim: Aim, colour: Vec3) {
    let direction = aim.direction();
    let rotation = aim.rotation() * Quat::from_rotation_z(0.4 * position.dot(direction));
    let scale = (position.distance(frame.camera.eye) / 3.0).min(1.0);
    add_instance(frame, PropId::Rocket, Pose { position, rotation, scale }, pack_colour(colour, 0.35));
    let exhaust = position - direction * 0.5 * scale;
    frame.sprites.push(Sprite::billboard(exhaust, 0.55 * scale, FLAME.extend(0.0)));
    frame.point_lights.push(PointLight {
        position: exhaust,
        linear: 0.2,
        colour: FLAME * 2.5,
        quadratic: 0.5,
    });
}

fn draw_flag(frame: &mut Frame, flag: &FlagView, me: Option<&PlayerView>, context: &ViewContext) {
    let colour = linear(team_srgb(flag.team));
    let base = Sprite::billboard(flag.home + Vec3::Y * 0.04, 1.6, (colour * 0.9).extend(0.5));
    frame.sprites.push(Sprite { normal: Vec3::Y, ..base });
    let sway = (context.interpolation.seconds() * 1.3 % std::f64::consts::TAU) as f32;
    let pose = match context.interpolation.players().find(|player| Some(player.id) == flag.carrier) {
        Some(carrier) if me.is_some_and(|me| me.id == carrier.id) => return,
        Some(carrier) => {
            let upright = Aim::from_yaw(carrier.aim.yaw).rotation();
            let rotation =
                upright * Quat::from_rotation_x(0.3) * Quat::from_rotation_y(0.3 * (4.0 * sway).sin());
            Pose { position: carrier.position + upright * Vec3::new(-0.1, 0.7, 0.3), rotation, scale: 0.7 }
        }
        None => Pose { position: flag.position, rotation: Quat::from_rotation_y(sway), scale: 1.0 },
    };
    add_instance(frame, PropId::Flag, pose, pack_colour(colour, 0.55));
    let position = pose.position + Vec3::Y * 1.2;
    frame.point_lights.push(PointLight { position, linear: 0.3, colour: colour * 1.5, quadratic: 0.4 });
}
