//! Draws the teams' flags, and marks their bases.

use glam::{Quat, Vec3};

use super::ViewContext;
use super::colours::{linear, team_srgb};
use super::draw::add_instance;
use super::props::PropId;
use crate::assets::pack_colour;
use crate::game::{FlagView, PlayerView};
use crate::geom::{Aim, Pose};
use crate::scene::{Frame, PointLight, Sprite};

pub fn draw(frame: &mut Frame, flags: &[FlagView], context: &ViewContext) {
    let me = context.player().filter(PlayerView::is_alive);
    for flag in flags {
        draw_flag(frame, flag, me.as_ref(), context);
    }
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
    add_instance(frame, context, PropId::Flag, pose, pack_colour(colour, 0.55));
    let position = pose.position + Vec3::Y * 1.2;
    frame.point_lights.push(PointLight { position, linear: 0.3, colour: colour * 1.5, quadratic: 0.4 });
}
