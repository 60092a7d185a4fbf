//! The level and the sky, recorded once into secondary command buffers, as display lists once were.
//!
//! The camera and the lights are in the frame's uniform buffer, so neither causes a new recording.

use anyhow::Result;
use ash::vk;
use glam::Vec3;

use super::commands::{CommandEncoder, CommandPool, RecordedCommands};
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::pipelines::{LitPipelines, Pipelines};
use super::render_passes::RenderPasses;
use crate::render::specialised::LightingMode;
use crate::render::uniforms::{PushConstants, ViewParams};

/// Each frame in flight has its own, because they bind that frame's descriptor set.
pub struct StaticCommands {
    /// Indexed by [`LightingMode`]: a secondary command buffer for each chunk, and one for the sky.
    recordings: Vec<(Vec<RecordedCommands>, RecordedCommands)>,
    _pool: CommandPool,
}

impl StaticCommands {
    pub fn record(
        gpu_scene: &GpuScene,
        passes: &RenderPasses,
        pipelines: &Pipelines,
        resources: &FrameResources,
        size: [u32; 2],
    ) -> Result<Self> {
        let device = &passes.scene.device;
        let pool = CommandPool::new(device, "static secondaries")?;
        let constants = PushConstants { colour: Vec3::splat(0.4), ..Default::default() };
        let record = |name: &str, draw: &dyn Fn(&mut CommandEncoder)| {
            let buffer = pool.allocate(name, vk::CommandBufferLevel::SECONDARY)?;
            let mut commands = CommandEncoder::secondary(device, buffer, passes.scene.raw, size)?;
            gpu_scene.bind(&commands, resources, &gpu_scene.instances);
            commands.push_constants(gpu_scene.layout, constants);
            commands.labelled(name, draw);
            commands.end()
        };
        let chunk = |lit: &LitPipelines, index: usize| {
            record(&format!("static chunk {index}"), &|commands| {
                for (model, instances) in &gpu_scene.packed.chunks[index] {
                    let mesh = &gpu_scene.packed.models[*model];
                    commands.labelled(&mesh.name, |commands| {
                        gpu_scene.draw_mesh(commands, mesh, instances, constants, |it| {
                            Some(lit.of(it.keys.solid?))
                        })
                    });
                }
            })
        };
        let chunks_and_sky = |lit: &LitPipelines| {
            let chunks = (0..gpu_scene.packed.chunks.len()).map(|index| chunk(lit, index));
            let sky = record("sky", &|commands| {
                commands.bind_pipeline(&lit.sky);
                commands.draw(0..3, 1, 1);
            });
            Ok((chunks.collect::<Result<_>>()?, sky?))
        };
        Ok(Self { recordings: pipelines.lit.iter().map(chunks_and_sky).collect::<Result<_>>()?, _pool: pool })
    }

    pub fn count(&self) -> u64 {
        self.recordings.iter().map(|(chunks, _)| chunks.len() as u64 + 1).sum()
    }

    /// The chunks that pass frustum and fog culling, then the sky. Small, near chunks go first, so that early
    /// depth testing rejects the ground and the far chunks behind them.
    pub fn visible(
        &self,
        gpu_scene: &GpuScene,
        view: &ViewParams,
        fog: f32,
        mode: LightingMode,
    ) -> impl Iterator<Item = RecordedCommands> {
        let eye = view.camera.eye;
        let forward = view.camera.aim.direction();
        let (chunks, sky) = &self.recordings[mode as usize];
        let chunks = gpu_scene.scene.chunks.iter().map(|chunk| chunk.bounds).zip(chunks);
        let visible = chunks.filter(|(bounds, _)| {
            // A wide box just behind the eye passes the test against every side plane of the frustum.
            let is_ahead = |corner: Vec3| (corner - eye).dot(forward) > 0.0;
            bounds.corners().into_iter().any(is_ahead)
                && view.frustum.sees_box(*bounds)
                && bounds.distance_to(eye) < fog
        });
        let mut visible: Vec<_> = visible
            .map(|(bounds, chunk)| (bounds.distance_to(eye) + bounds.size().length(), *chunk))
            .collect();
        visible.sort_by(|a, b| a.0.total_cmp(&b.0));
        visible.into_iter().map(|(_, chunk)| chunk).chain([*sky])
    }
}
