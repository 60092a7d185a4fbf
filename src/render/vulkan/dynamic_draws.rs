//! The draws that are recorded every frame: props, instanced from the frame's storage buffer, then blended
//! surfaces and effects.

use glam::Vec3;

use super::commands::CommandEncoder;
use super::descriptors::SetIndex;
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::pipelines::{LitPipelines, Pipelines};
use crate::render::batches::{Batch, Technique};
use crate::render::blending::BlendedDraw;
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
        let meshes = &gpu_scene.packed.props[*index];
        let label = format!("{} x{}: {technique:?}", meshes.lods[0].name, instances.len());
        commands.labelled(&label, |commands| {
            match (*technique, meshes.impostor.zip(prop.impostor.as_ref())) {
                (Technique::PerPixel { lod } | Technique::PerVertex { lod }, _) => {
                    let is_per_vertex = matches!(technique, Technique::PerVertex { .. });
                    let constants = PushConstants { colour: lod_colour(lod), ..Default::default() };
                    gpu_scene.draw_mesh(commands, &meshes.lods[lod], instances, constants, |submesh| {
                        let key = submesh.keys.solid?;
                        let is_simple = is_per_vertex && key.is_plain && !key.is_two_sided;
                        Some(if is_simple { &pipelines.per_vertex } else { pipelines.of(key) })
                    });
                }
                // One point each, without instancing: a one-vertex instance would waste a whole vertex batch.
                (Technique::Impostor, Some((atlas, impostor))) => {
                    commands.bind_pipeline(&pipelines.impostor);
                    gpu_scene.bind_material(commands, atlas);
                    commands.push_constants(
                        gpu_scene.layout,
                        PushConstants {
                            centre: prop.centre,
                            radius: prop.radius,
                            colour: impostor.colour,
                            ..Default::default()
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

pub fn draw_blended(
    commands: &mut CommandEncoder,
    draws: &[BlendedDraw],
    resources: &FrameResources,
    gpu_scene: &GpuScene,
    pipelines: &LitPipelines,
) {
    let constants = PushConstants { colour: Vec3::splat(0.4), ..Default::default() };
    for run in draws.chunk_by(|a, b| a.is_static == b.is_static) {
        let instances = if run[0].is_static { &gpu_scene.instances } else { &resources.instance_set };
        commands.bind_descriptor_sets(gpu_scene.layout, SetIndex::Instances, &[instances.raw]);
        for draw in run {
            for &key in &draw.submesh.keys.blended {
                commands.bind_pipeline(pipelines.of(key));
                gpu_scene.draw(commands, (draw.submesh, draw.island), &draw.instances, constants);
            }
        }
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
