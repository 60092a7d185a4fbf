//! The sun's two shadow maps: a static one of the level, drawn once, and a dynamic one of the props and
//! of the level's animated parts, drawn every frame.

use anyhow::Result;
use ash::vk;
use glam::Vec3;

use super::commands::CommandEncoder;
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::image::{Image, ImageDesc};
use super::pipelines::LitPipelines;
use super::render_passes::{Framebuffer, RenderPasses};
use crate::render::Options;
use crate::render::batches::{Batch, Technique};
use crate::render::packing::PackedSubmesh;
use crate::render::uniforms::{DYNAMIC_SHADOW_RANGE, PushConstants, SHADOW_MAP_SIZES};

/// Shadow casters use a mesh this many LODs coarser than the visible one.
const SHADOW_LOD_BIAS: usize = 2;

/// Indices of the two maps, and of their light matrices.
const STATIC: usize = 0;
const DYNAMIC: usize = 1;

pub struct ShadowMaps {
    maps: [(Framebuffer, Image); 2],
    is_enabled: bool,
}

impl ShadowMaps {
    /// Also writes the maps to each frame's descriptor set, so no frame may be pending. With shadows off the
    /// maps are one texel, because the shaders still need something bound.
    pub fn new(passes: &RenderPasses, frames: &[FrameResources], options: &Options) -> Result<Self> {
        let device = &passes.shadow.device;
        let map = |name: &str, index: usize| -> Result<_> {
            let size = [if options.shadows { SHADOW_MAP_SIZES[index] } else { 1 }; 2];
            let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
            let image = Image::new(device, name, ImageDesc::new(size, device.depth_format, usage))?;
            for resources in frames {
                // The sampler is immutable, in the descriptor set layout.
                resources.frame_set.write_image(1 + index as u32, image.view.raw, vk::Sampler::null());
            }
            Ok((Framebuffer::new(name, &passes.shadow, &[image.view.raw], size)?, image))
        };
        let maps = [map("static shadow map", STATIC)?, map("dynamic shadow map", DYNAMIC)?];
        Ok(Self { maps, is_enabled: options.shadows })
    }

    /// Draws the dynamic map, and the static one too for a new scene. A new scene clears both even with
    /// shadows off, which puts them in the layout for sampling.
    pub fn draw(
        &self,
        commands: &mut CommandEncoder,
        is_new_scene: bool,
        casters: &Casters,
        pipelines: &LitPipelines,
        resources: &FrameResources,
    ) {
        let is_sunlit = self.is_enabled && casters.gpu_scene.scene.toward_sun.is_some();
        for (map, is_stale) in [(STATIC, is_new_scene), (DYNAMIC, is_new_scene || is_sunlit)] {
            if is_stale {
                commands.render_pass(&self.maps[map].0, vk::SubpassContents::INLINE, |commands| {
                    if is_sunlit {
                        casters.draw(commands, map, pipelines, resources);
                    }
                });
            }
        }
    }
}

pub struct Casters<'a> {
    pub gpu_scene: &'a GpuScene,
    pub batches: &'a [Batch],
    pub eye: Vec3,
}

impl Casters<'_> {
    fn draw(
        &self,
        commands: &mut CommandEncoder,
        map: usize,
        pipelines: &LitPipelines,
        resources: &FrameResources,
    ) {
        let GpuScene { scene, packed, .. } = self.gpu_scene;
        let constants = PushConstants { shadow_map: map as u32, ..Default::default() };
        let pipeline = |submesh: &PackedSubmesh| Some(pipelines.of(submesh.keys.shadow?));

        self.gpu_scene.bind(commands, resources, &self.gpu_scene.instances);
        let chunks = scene.chunks.iter().zip(&packed.chunks).filter(|(chunk, _)| {
            map == STATIC
                || !scene.playbacks.is_empty()
                    && chunk.bounds.distance_to(self.eye) < 4.0 * DYNAMIC_SHADOW_RANGE
        });
        for (model, instances) in chunks.flat_map(|(_, groups)| groups) {
            self.gpu_scene.draw_mesh(commands, &packed.models[*model], instances, constants, |submesh| {
                pipeline(submesh).filter(|_| submesh.is_animated == (map == DYNAMIC))
            });
        }

        self.gpu_scene.bind(commands, resources, &resources.instance_set);
        for batch in
            self.batches.iter().filter(|batch| map == DYNAMIC && scene.props[batch.prop].casts_shadow)
        {
            if let Technique::PerPixel { lod } | Technique::PerVertex { lod } = batch.technique {
                let lods = &packed.props[batch.prop].lods;
                let mesh = &lods[(lod + SHADOW_LOD_BIAS).min(lods.len() - 1)];
                self.gpu_scene.draw_mesh(commands, mesh, &batch.instances, constants, pipeline);
            }
        }
    }
}
