//! The draws that are recorded every frame: props, instanced from the frame's storage buffer, then effects.

use glam::Vec3;

use super::commands::CommandEncoder;
use super::descriptors::SetIndex;
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::pipelines::{LitPipelines, Pipelines};
use crate::render::batches::{Batch, Technique};
use crate::render::uniforms::PushConstants;
use crate::scene::Frame;

pub fn draw_props(
    commands: &mut CommandEncoder,
    batches: &[Batch],
    resources: &FrameResources,
    gpu_scene: &GpuScene,
    pipelines: &LitPipelines,
) {
    for (batch_index, Batch { prop: index, technique, instances }) in batches.iter().enumerate() {
        let prop = &gpu_scene.scene.props[*index];
        let meshes = &gpu_scene.props[*index];
        let label = format!("{} x{}: {technique:?}", meshes.lods[0].name, instances.len());
        commands.labelled(&label, |commands| {
            match (*technique, meshes.impostor.zip(prop.impostor.as_ref())) {
                (Technique::PerPixel { lod } | Technique::PerVertex { lod }, _) => {
                    let is_per_vertex = matches!(technique, Technique::PerVertex { .. });
                    commands.bind_pipeline(if is_per_vertex {
                        &pipelines.per_vertex
                    } else {
                        &pipelines.surface
                    });
                    commands.push_constants(
                        gpu_scene.layout,
                        PushConstants { colour: lod_colour(lod), ..Default::default() },
                    );
                    gpu_scene.draw(commands, &meshes.lods[lod], instances);
                }
                // One point each, without instancing: a one-vertex instance would waste a whole vertex batch.
                (Technique::Impostor, Some((atlas, impostor))) => {
                    commands.bind_pipeline(&pipelines.impostor);
                    commands.bind_descriptor_sets(gpu_scene.layout, SetIndex::Texture, &[atlas]);
                    commands.push_constants(
                        gpu_scene.layout,
                        PushConstants {
                            centre: prop.centre,
                            radius: prop.radius,
                            colour: impostor.colour,
                            shadow_map: 0,
                        },
                    );
                    commands.draw(instances.clone(), 1, 2 * instances.len() as u64);
                }
                (Technique::Impostor, None) => {}
            }
        });
        resources.timestamps.flush_rasteriser(commands, batch_index);
    }
}

pub fn draw_effects(
    commands: &mut CommandEncoder,
    frame: &Frame,
    resources: &FrameResources,
    gpu_scene: &GpuScene,
    pipelines: &Pipelines,
) {
    commands.push_constants(gpu_scene.layout, PushConstants { colour: Vec3::ONE, ..Default::default() });
    if !frame.line_vertices.is_empty() {
        commands.bind_pipeline(&pipelines.line);
        commands.bind_vertex_buffer(resources.lines.raw());
        commands.labelled("lines", |commands| commands.draw(0..frame.line_vertices.len() as u32, 1, 0));
    }
    if !frame.sprites.is_empty() {
        let count = frame.sprites.len() as u32;
        commands.bind_pipeline(&pipelines.sprite);
        commands.bind_vertex_buffer(resources.sprites.raw());
        commands.labelled("sprites", |commands| commands.draw(0..4, count, 2 * u64::from(count)));
    }
}

/// For the LOD debug view. Neighbouring LODs are far apart in hue.
fn lod_colour(lod: usize) -> Vec3 {
    Vec3::new(0.0, 2.1, 4.2).map(|phase| 0.5 + 0.5 * (phase + 2.4 * lod as f32).cos()).powf(2.0)
}
