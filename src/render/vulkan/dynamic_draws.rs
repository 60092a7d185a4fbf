//! The draws that are recorded every frame: props, instanced from the frame's storage buffer, then blended
//! surfaces and effects.

use std::ops::Range;

use glam::Vec3;

use super::commands::CommandEncoder;
use super::descriptors::SetIndex;
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::pipelines::{LitPipelines, Pipelines};
use super::scene_resources::SceneResources;
use crate::render::batches::{Batch, Batches, Technique};
use crate::render::blending::{BlendedDraw, InstanceBuffer};
use crate::render::materials::Program;
use crate::render::uniforms::PushConstants;
use crate::scene::Frame;

/// What moves takes this share of its ambient light from the open air, so that an enemy shows in a dark room.
const PROP_FILL: f32 = 0.3;

/// `wakers` are those that the command buffer has left.
pub fn draw_props(
    commands: &mut CommandEncoder,
    batches: &Batches,
    (resources, wakers): (&FrameResources, &mut Range<u32>),
    gpu_scene: &GpuScene,
    pipelines: &LitPipelines,
) {
    let seen = batches.0.iter().filter(|it| !matches!(it.technique, Technique::Shadow { .. }));
    for Batch { prop, technique, instances } in seen {
        let meshes = &gpu_scene.packed.props[*prop];
        let label = format!("{} x{}: {technique:?}", meshes.lods[0].name, instances.len());
        commands.labelled(&label, |commands| {
            match (*technique, &meshes.impostor) {
                (Technique::PerPixel { lod } | Technique::PerVertex { lod }, _) => {
                    let is_per_vertex = matches!(technique, Technique::PerVertex { .. });
                    let constants = PushConstants {
                        colour: lod_colour(lod),
                        ambient_fill: PROP_FILL,
                        ..Default::default()
                    };
                    gpu_scene.draw_mesh(commands, &meshes.lods[lod], instances, constants, |submesh| {
                        let key = submesh.keys.solid?;
                        let is_simple = is_per_vertex && key.program == Program::Plain && !key.is_two_sided;
                        Some(if is_simple {
                            &pipelines.per_vertex[usize::from(key.has_maps)]
                        } else {
                            pipelines.of(key)
                        })
                    });
                }
                (Technique::Impostor | Technique::Splat, Some(impostor)) => {
                    let (pipeline, constants) = match technique {
                        Technique::Splat => (&pipelines.splat, impostor.splat),
                        _ => (&pipelines.impostors[usize::from(impostor.has_hues)], impostor.constants),
                    };
                    commands.bind_pipeline(pipeline);
                    gpu_scene.bind_material(
                        commands,
                        impostor.material,
                        PushConstants { ambient_fill: PROP_FILL, ..constants },
                    );
                    // One point each, without instancing: a one-vertex instance would waste a whole vertex batch.
                    for points in resources.wakers.pieces(instances) {
                        if points.start > instances.start {
                            resources.wakers.wake(commands, wakers);
                        }
                        commands.draw(points.clone(), 1, 2 * points.len() as u64);
                    }
                }
                (Technique::Impostor | Technique::Splat, None) | (Technique::Shadow { .. }, _) => {}
            }
        });
        resources.wakers.wake(commands, wakers);
    }
}

pub fn draw_prop_shadows(
    commands: &mut CommandEncoder,
    batches: &Batches,
    gpu_scene: &GpuScene,
    pipelines: &Pipelines,
    cascade: usize,
) {
    let constants = PushConstants { target: cascade as u32, ..Default::default() };
    for (batch, lod) in batches.casters(cascade) {
        let mesh = &gpu_scene.packed.props[batch.prop].lods[lod];
        gpu_scene.draw_mesh(commands, mesh, &batch.instances, constants, |it| {
            Some(pipelines.shadow(it.keys.shadow?))
        });
    }
}

pub fn draw_blended(
    commands: &mut CommandEncoder,
    draws: &[BlendedDraw],
    resources: &FrameResources,
    SceneResources { gpu: gpu_scene, crowd, .. }: &SceneResources,
    pipelines: &LitPipelines,
) {
    for run in draws.chunk_by(|a, b| a.buffer == b.buffer) {
        let ambient_fill = if run[0].buffer == InstanceBuffer::Scenery { 0.0 } else { PROP_FILL };
        let constants = PushConstants { colour: Vec3::splat(0.4), ambient_fill, ..Default::default() };
        let instances = match run[0].buffer {
            InstanceBuffer::Scenery => &gpu_scene.instances,
            InstanceBuffer::Props => &resources.instance_set,
            InstanceBuffer::Crowd => crowd.instances(resources),
        };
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
pub fn lod_colour(lod: usize) -> Vec3 {
    Vec3::new(0.0, 2.1, 4.2).map(|phase| 0.5 + 0.5 * (phase + 2.4 * lod as f32).cos()).powf(2.0)
}
