//! Draws doors, lifts and buttons. They are props, so the scenery's command buffers stay as they are.

use std::collections::BTreeSet;

use glam::Vec3;

use super::ViewContext;
use super::draw::add_instance;
use super::props::PropId;
use crate::assets::pack_colour;
use crate::geom::Pose;
use crate::level::Level;
use crate::scene::{Frame, MeshInstance};

const IDLE: Vec3 = Vec3::new(1.0, 0.35, 0.03);
const ACTIVE: Vec3 = Vec3::new(0.15, 0.75, 1.0);

/// `context.level` has the movers where they are drawn.
pub fn draw(frame: &mut Frame, context: &ViewContext) {
    let (level, states) = (context.level, &context.interpolation.current.movers);
    let first = PropId::Mover(0).index(level);
    for (index, mover) in level.movers.iter().enumerate() {
        let at_rest =
            mover.model.map_or(Pose { position: mover.bounds.centre(), ..Pose::IDENTITY }, |(_, pose)| pose);
        let pose = Pose { position: at_rest.position + level.collision.mover_offset(index), ..at_rest };
        let playback = PropId::Mover(index).playback(level);
        frame.instances[first + index]
            .push(MeshInstance { playback, ..MeshInstance::new(pose, MeshInstance::UNTINTED) });
    }
    for button in level.buttons.iter() {
        let is_active = button.movers.iter().any(|&mover| states.state(mover).is_active());
        let pose = Pose { position: button.position, ..Pose::IDENTITY };
        add_instance(
            frame,
            context,
            PropId::Button,
            pose,
            pack_colour(if is_active { ACTIVE } else { IDLE }, 0.0),
        );
    }
}

/// Takes those that these lines place out of a frame.
pub fn hide_movers(frame: &mut Frame, level: &Level, lines: &BTreeSet<u32>) {
    let instances = frame.instances.iter_mut().skip(PropId::Mover(0).index(level));
    instances
        .zip(level.movers.iter())
        .filter(|(_, it)| lines.contains(&it.platform.line))
        .for_each(|(it, _)| it.clear());
}
