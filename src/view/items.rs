//! Draws a level's items, each turning over its place until it is taken.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use super::ViewContext;
use super::draw::{GRENADE, RAIL, add_blob_shadow, add_instance};
use super::props::PropId;
use crate::assets::pack_colour;
use crate::game::items::HOVER_HEIGHT;
use crate::geom::Pose;
use crate::level::ItemKind;
use crate::scene::{Frame, Sprite};

/// The prop, its scale and its colour.
fn look(kind: ItemKind) -> (PropId, f32, Vec3) {
    match kind {
        ItemKind::Health => (PropId::Cross, 0.7, Vec3::new(1.0, 0.25, 0.4)),
        ItemKind::Megahealth => (PropId::Cross, 1.15, Vec3::new(0.2, 0.4, 1.0)),
        ItemKind::Armour => (PropId::Shield, 0.9, Vec3::new(1.0, 0.7, 0.1)),
        ItemKind::Rail => (PropId::Launcher, 1.5, RAIL),
        ItemKind::Grenades => (PropId::Ball, 0.3, GRENADE),
    }
}

pub fn draw(frame: &mut Frame, context: &ViewContext) {
    let turn = (context.interpolation.seconds() * 2.0 % TAU) as f32;
    for (item, index) in context.level.triggers.items.iter().zip(0..=u8::MAX) {
        let (prop, scale, colour) = look(ItemKind::of(item.kind));
        // The glow stays when the item has gone, to mark where it will return.
        let glow = Sprite::billboard(item.position + Vec3::Y * 0.04, 0.75, (colour * 0.6).extend(0.3));
        frame.sprites.push(Sprite { normal: Vec3::Y, ..glow });
        if !context.interpolation.current.taken_items.contains(&index) {
            let position = item.position + Vec3::Y * (HOVER_HEIGHT + 0.08 * turn.sin());
            let pose = Pose { position, rotation: Quat::from_rotation_y(turn), scale };
            add_instance(frame, prop, pose, pack_colour(colour, 0.5));
            add_blob_shadow(frame, context, position, 0.3);
        }
    }
}
