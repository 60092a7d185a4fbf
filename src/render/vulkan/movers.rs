//! What moves, recorded anew each frame: props instanced from the slot's storage buffer, then effects.

use glam::Vec3;

use super::commands::Commands;
use super::descriptors::SetKind;
use super::pipelines::{Lit, Pipelines};
use super::scenery::Scenery;
use super::slot::Slot;
use crate::render::batches::{Batch, Technique};
use crate::render::uniforms::DrawConstants;
use crate::scene::Frame;

pub fn draw_props(
    commands: &mut Commands,
    batches: &[Batch],
    slot: &Slot,
    scenery: &Scenery,
    pipelines: &Lit,
) {
    for (number, Batch { prop: index, technique, instances }) in batches.iter().enumerate() {
        let prop = &scenery.scene.props[*index];
        let meshes = &scenery.props[*index];
        let label = format!("{} x{}: {technique:?}", meshes.lods[0].name, instances.len());
        commands.labelled(&label, |commands| {
            match (*technique, meshes.impostor.zip(prop.impostor.as_ref())) {
                (Technique::PerPixel { level } | Technique::PerVertex { level }, _) => {
                    let is_small = matches!(technique, Technique::PerVertex { .. });
                    commands.bind_pipeline(if is_small { &pipelines.small } else { &pipelines.surface });
                    commands.push(
                        scenery.layout,
                        DrawConstants { colour: detail_colour(level), ..Default::default() },
                    );
                    scenery.draw(commands, &meshes.lods[level], instances);
                }
                // One point for each, in a single plain draw: an instance of one vertex would waste a whole batch.
                (Technique::Impostor, Some((sheet, impostor))) => {
                    commands.bind_pipeline(&pipelines.impostor);
                    commands.bind_sets(scenery.layout, SetKind::Texture as u32, &[sheet]);
                    commands.push(
                        scenery.layout,
                        DrawConstants {
                            centre: prop.centre,
                            radius: prop.radius,
                            colour: impostor.colour,
                            sun_view: 0,
                        },
                    );
                    commands.draw(instances.clone(), 1, 2 * instances.len() as u64);
                }
                (Technique::Impostor, None) => {}
            }
        });
        slot.timestamps.start_filling(commands, number);
    }
}

pub fn draw_effects(
    commands: &mut Commands,
    frame: &Frame,
    slot: &Slot,
    scenery: &Scenery,
    pipelines: &Pipelines,
) {
    commands.push(scenery.layout, DrawConstants { colour: Vec3::ONE, ..Default::default() });
    if !frame.line_ends.is_empty() {
        commands.bind_pipeline(&pipelines.line);
        commands.bind_vertices(slot.lines.raw());
        commands.labelled("lines", |commands| commands.draw(0..frame.line_ends.len() as u32, 1, 0));
    }
    if !frame.sprites.is_empty() {
        let count = frame.sprites.len() as u32;
        commands.bind_pipeline(&pipelines.sprite);
        commands.bind_vertices(slot.sprites.raw());
        commands.labelled("shadows, glows and particles", |commands| {
            commands.draw(0..4, count, 2 * u64::from(count))
        });
    }
}

/// Neighbouring levels are far apart in hue.
fn detail_colour(level: usize) -> Vec3 {
    Vec3::new(0.0, 2.1, 4.2).map(|phase| 0.5 + 0.5 * (phase + 2.4 * level as f32).cos()).powf(2.0)
}
