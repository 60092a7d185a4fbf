//! Draws the patches of ground that draw or hurt the herd: decoys, vortices and fires.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec4};

use crate::game::combat::Blast;
use crate::game::{TICK, Zone};
use crate::geom::{Pose, Ray};
use crate::rules::{Asset, PropModel, ZoneKind};
use crate::scene::{Frame, Sprite};
use crate::view::ViewContext;
use crate::view::colours::FLAME;
use crate::view::draw::{add_instance, add_marker, add_puff, add_ray, on_ground};
use crate::view::models::Marker;
use crate::view::props::PropId;

pub fn draw(frame: &mut Frame, zones: &[Zone], context: &ViewContext) {
    for zone in zones {
        let seconds_left = zone.ticks_left as f32 * TICK + context.interpolation.seconds_behind();
        match zone.kind {
            ZoneKind::Decoy => {
                let rotation = Quat::from_rotation_y(4.8 * seconds_left);
                let pose = Pose { position: zone.blast.at, rotation, scale: 3.5 };
                let carrot = PropId::Object(Asset::BuiltIn(PropModel::Carrot));
                add_instance(frame, context, carrot, pose, [255, 255, 255, 170]);
            }
            ZoneKind::Vortex => draw_vortex(frame, zone.blast, seconds_left, context),
            ZoneKind::Fire => draw_fire(frame, zone.blast, seconds_left, context),
        }
    }
}

/// Arms of light wind in toward a dark star, which swells before it bursts.
fn draw_vortex(frame: &mut Frame, blast: Blast, seconds_left: f32, context: &ViewContext) {
    const ARMS: u8 = 5;
    const STEPS: u8 = 9;
    let (core, turn) = (blast.at + Vec3::Y * 2.6, 5.0 * seconds_left);
    let scale = (3.0 + 1.5 * (1.0 - 2.0 * seconds_left).max(0.0)).min(0.4 * core.distance(frame.camera.eye));
    let pose = Pose { position: core, rotation: Quat::from_rotation_y(turn), scale };
    add_instance(frame, context, PropId::Object(Asset::BuiltIn(PropModel::Seed)), pose, [255, 255, 255, 100]);
    add_puff(frame, core, 1.3 * scale, Vec4::new(0.2, 0.02, 0.5, 0.8));
    for arm in 0..ARMS {
        let point = |step: u8| {
            let out = f32::from(step) / f32::from(STEPS);
            let angle = TAU * f32::from(arm) / f32::from(ARMS) + turn + 3.0 * out;
            core + Quat::from_rotation_y(angle) * Vec3::X * (1.0 + 0.7 * blast.radius * out * out)
                - Vec3::Y * (1.7 * out)
        };
        let colour = [Vec3::new(0.5, 0.12, 1.0), Vec3::new(1.0, 0.15, 0.7)][usize::from(arm % 2)];
        for step in 0..STEPS {
            add_ray(frame, context, Ray::between(point(step), point(step + 1)), [0.006, 0.09], colour);
        }
    }
}

fn draw_fire(frame: &mut Frame, blast: Blast, seconds_left: f32, context: &ViewContext) {
    let (centre, strength) = (on_ground(context.level, blast.at), (2.0 * seconds_left).min(1.0));
    let glow =
        Sprite::billboard(centre + Vec3::Y * 0.25, 1.2 * blast.radius, (FLAME * 0.7).extend(0.5) * strength);
    frame.sprites.push(Sprite { normal: Vec3::Y, ..glow });
    let tongues = (4.0 * blast.radius).clamp(4.0, 24.0) as u8;
    for tongue in (0..tongues).map(f32::from) {
        // The golden angle spreads them evenly.
        let outward = Quat::from_rotation_y(2.4 * tongue + blast.at.x) * Vec3::X;
        let position =
            on_ground(context.level, centre + outward * blast.radius * (tongue / f32::from(tongues)).sqrt());
        let flicker = (11.0 * seconds_left + 1.7 * tongue).sin();
        let scale = ((1.3 + 0.3 * flicker) * strength).min(0.25 * position.distance(frame.camera.eye));
        let pose = Pose { position, rotation: Quat::from_rotation_y(7.0 * seconds_left + tongue), scale };
        add_marker(frame, context, Marker::Tongue, pose, Vec3::new(1.0, 0.16 + 0.1 * flicker, 0.01));
        let heart = Pose {
            position: position.move_towards(frame.camera.eye, 0.2 * scale),
            scale: 0.6 * scale,
            ..pose
        };
        add_marker(frame, context, Marker::Tongue, heart, Vec3::new(1.0, 0.75, 0.08));
    }
}
