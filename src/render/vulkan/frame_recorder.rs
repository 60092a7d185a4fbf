//! Records one frame's primary command buffer, pass by pass.

use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::descriptors::Layouts;
use super::dynamic_draws;
use super::frame_resources::{DeletionQueue, FrameResources};
use super::gpu_scene::GpuScene;
use super::hud::HudRenderer;
use super::pipelines::Pipelines;
use super::render_passes::RenderPasses;
use super::render_targets::RenderTargets;
use super::shadow_maps::{Casters, ShadowMaps};
use super::static_commands::StaticCommands;
use crate::render::batches::Batcher;
use crate::render::specialised::LightingMode;
use crate::render::uniforms::ViewParams;
use crate::render::{PASSES, Pass, Stats, blending};
use crate::scene::Frame;

pub struct FrameRecorder<'a> {
    pub frame: &'a Frame,
    pub view: &'a ViewParams,
    pub batcher: &'a Batcher,
    pub gpu_scene: &'a GpuScene,
    pub static_commands: &'a StaticCommands,
    pub passes: &'a RenderPasses,
    pub pipelines: &'a Pipelines,
    pub shadow_maps: &'a ShadowMaps,
    pub targets: &'a RenderTargets,
    pub layouts: &'a Layouts,
    pub resources: &'a FrameResources,
    /// Which of the output's images to draw to.
    pub image_index: usize,
    pub is_new_scene: bool,
    pub lighting_mode: LightingMode,
}

impl FrameRecorder<'_> {
    pub fn record(
        &self,
        hud: &mut HudRenderer,
        retired: &mut DeletionQueue,
        stats: &mut Stats,
    ) -> Result<()> {
        let resources = self.resources;
        resources.pool.reset()?;
        let mut commands = CommandEncoder::primary(&self.passes.scene.device, resources.primary)?;
        resources.timestamps.start_frame(&commands);
        for pass in PASSES {
            let start = Instant::now();
            commands.labelled(pass.name(), |commands| self.record_pass(pass, commands, hud, retired))?;
            resources.timestamps.end_pass(&commands, pass as usize);
            stats.cpu_ms[pass as usize] = start.elapsed().as_secs_f32() * 1e3;
        }
        stats.counts = commands.end()?.counts;
        Ok(())
    }

    fn record_pass(
        &self,
        pass: Pass,
        commands: &mut CommandEncoder,
        hud: &mut HudRenderer,
        retired: &mut DeletionQueue,
    ) -> Result<()> {
        let Self { batcher, gpu_scene, pipelines, targets, layouts, resources, .. } = *self;
        let framebuffers = &targets.framebuffers[self.image_index];
        match pass {
            Pass::Shadows => {
                let casters = Casters { gpu_scene, batches: &batcher.batches, eye: self.view.camera.eye };
                self.shadow_maps.draw(commands, self.is_new_scene, &casters, &pipelines.lit[0], resources)
            }
            Pass::Scene => self.record_scene(commands)?,
            Pass::Upscale => targets.upscale(commands, framebuffers),
            Pass::Hud => {
                hud.upload_textures(commands, layouts, retired)?;
                commands.render_pass(&framebuffers.hud, vk::SubpassContents::INLINE, |commands| {
                    commands.bind_pipeline(&pipelines.hud);
                    hud.draw(commands, layouts, resources, &self.frame.hud, targets.output_size)
                });
                hud.retire_freed_textures(retired);
            }
        }
        Ok(())
    }

    /// Props are drawn first, because they occlude more of the level than it occludes of them.
    fn record_scene(&self, commands: &mut CommandEncoder) -> Result<()> {
        let Self { frame, gpu_scene, pipelines, targets, resources, lighting_mode, .. } = *self;
        let secondary = |buffer, name: &str, draw: &dyn Fn(&mut CommandEncoder)| {
            let pass = &self.passes.scene;
            let mut commands = CommandEncoder::secondary(&pass.device, buffer, pass.raw, targets.scene_size)?;
            gpu_scene.bind(&commands, resources, &resources.instance_set);
            commands.labelled(name, draw);
            commands.end()
        };
        let lit = &pipelines.lit[lighting_mode as usize];
        let props = secondary(resources.props, "props", &|commands| {
            dynamic_draws::draw_props(commands, &self.batcher.batches, resources, gpu_scene, lit)
        })?;
        let blended = blending::sorted(&gpu_scene.scene, &gpu_scene.packed, self.batcher, self.view);
        let effects = secondary(resources.effects, "effects", &|commands| {
            commands.labelled("blended", |commands| {
                dynamic_draws::draw_blended(commands, &blended, resources, gpu_scene, lit)
            });
            dynamic_draws::draw_effects(commands, frame, resources, gpu_scene, pipelines)
        })?;
        let chunks = self.static_commands.visible(gpu_scene, self.view, frame.lighting.fog, lighting_mode);
        let secondaries: Vec<_> = std::iter::once(props).chain(chunks).chain([effects]).collect();
        let contents = vk::SubpassContents::SECONDARY_COMMAND_BUFFERS;
        commands.render_pass(&targets.framebuffers[self.image_index].scene, contents, |commands| {
            commands.execute(&secondaries)
        });
        Ok(())
    }
}
