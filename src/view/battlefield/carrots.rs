//! Draws the clumps of carrots that pops leave.

use glam::{Quat, Vec3, Vec4};

use crate::game::Clump;
use crate::geom::Pose;
use crate::rules::{Asset, PropModel};
use crate::scene::Frame;
use crate::view::ViewContext;
use crate::view::draw::{add_instance, add_puff};
use crate::view::modes::Battlefield;
use crate::view::props::PropId;

/// A clump of fewer is drawn as one carrot.
const BUNCH: f32 = 3.0;
/// A clump is drawn within this many times its size.
const RANGE: f32 = 90.0;
const GLOW: Vec4 = Vec4::new(0.5, 0.35, 0.05, 0.4);

pub fn draw(frame: &mut Frame, clumps: &[Clump], context: &ViewContext) {
    let interpolation = context.interpolation;
    let previous =
        Battlefield::of(interpolation.previous, &context.level.rules).map_or(&[][..], |it| it.carrots);
    for clump in clumps {
        let before = clump.drawn_to.and_then(|_| previous.iter().find(|it| it.id == clump.id));
        let at = before.map_or(clump.at, |before| before.at.lerp(clump.at, interpolation.blend));
        let distance = at.distance(frame.camera.eye);
        let size = (0.7 + 0.2 * clump.carrots.max(1.0).ln()).min(2.4);
        if distance > RANGE * size {
            continue;
        }
        // One that flies to the viewer shrinks as it arrives.
        let scale = size.min(0.2 * distance);
        let phase = 2.5 * context.seconds() + f32::from(clump.id);
        let position = at + Vec3::Y * (scale * (0.3 + 0.1 * phase.sin()));
        let rotation = Quat::from_rotation_y(phase) * Quat::from_rotation_z(0.25);
        let model = if clump.carrots < BUNCH { PropModel::Carrot } else { PropModel::Carrots };
        let prop = PropId::Object(Asset::BuiltIn(model));
        add_instance(frame, context, prop, Pose { position, rotation, scale }, [255, 255, 255, 130]);
        let behind = (position - frame.camera.eye).normalize_or_zero() * (0.3 * scale);
        add_puff(frame, position + Vec3::Y * (0.5 * scale) + behind, 0.9 * scale, GLOW);
    }
}
