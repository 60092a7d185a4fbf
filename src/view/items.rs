//! Draws a level's items, each turning over its place until it is taken.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use super::ViewContext;
use super::draw::{add_blob_shadow, add_instance};
use super::props::{PropId, model_or};
use crate::assets::pack_colour;
use crate::game::items::HOVER_HEIGHT;
use crate::geom::Pose;
use crate::rules::PropModel;
use crate::scene::{Frame, Sprite};

pub fn draw(frame: &mut Frame, context: &ViewContext) {
    let turn = (context.interpolation.seconds() * 2.0 % TAU) as f32;
    for (item, index) in context.level.triggers.items.iter().zip(0..=u8::MAX) {
        let def = &context.level.rules.items[item.kind];
        if !def.is_present_with(context.weapons()) {
            continue;
        }
        let colour = def.colour.map_or(Vec3::ONE, Vec3::from);
        // The glow stays when the item has gone, to mark where it will return.
        let glow = Sprite::billboard(item.position + Vec3::Y * 0.04, 0.75, (colour * 0.6).extend(0.3));
        frame.sprites.push(Sprite { normal: Vec3::Y, ..glow });
        if !context.interpolation.current.taken_items.contains(&index) {
            let position = item.position + Vec3::Y * (HOVER_HEIGHT + 0.08 * turn.sin());
            let pose = Pose { position, rotation: Quat::from_rotation_y(turn), scale: def.size };
            let prop = PropId::Object(model_or(def.model, PropModel::Cross, context.level));
            add_instance(frame, context, prop, pose, pack_colour(colour, 0.5));
            add_blob_shadow(frame, context, position, 0.3);
        }
    }
}
