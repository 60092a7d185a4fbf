//! The sun's two shadow maps: a static one of the level, drawn once, and a dynamic one of the props, drawn
//! every frame.

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::descriptors::DescriptorSet;
use super::frame_resources::FrameResources;
use super::gpu_scene::GpuScene;
use super::image::{Image, ImageDesc};
use super::pipelines::Pipelines;
use super::render_passes::{Framebuffer, RenderPasses};
use crate::render::Options;
use crate::render::batches::{Batch, Technique};
use crate::render::uniforms::{PushConstants, SHADOW_MAP_SIZES};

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
        batches: &[Batch],
        gpu_scene: &GpuScene,
        pipelines: &Pipelines,
        resources: &FrameResources,
    ) {
        let is_sunlit = self.is_enabled && gpu_scene.scene.toward_sun.is_some();
        let pass = |commands: &mut CommandEncoder,
                    map: usize,
                    instances: &DescriptorSet,
                    draw: &dyn Fn(&mut CommandEncoder)| {
            commands.render_pass(&self.maps[map].0, vk::SubpassContents::INLINE, |commands| {
                if is_sunlit {
                    commands.bind_pipeline(&pipelines.shadow);
                    gpu_scene.bind(commands, &resources.frame_set, instances);
                    commands.push_constants(
                        gpu_scene.layout,
                        PushConstants { shadow_map: map as u32, ..Default::default() },
                    );
                    draw(commands);
                }
            });
        };
        if is_new_scene {
            pass(commands, STATIC, &gpu_scene.instances, &|commands| {
                for (model, instances) in gpu_scene.chunks.iter().flatten() {
                    gpu_scene.draw(commands, &gpu_scene.models[*model], instances);
                }
            });
        }
        if is_new_scene || is_sunlit {
            pass(commands, DYNAMIC, &resources.instance_set, &|commands| {
                for batch in batches.iter().filter(|batch| gpu_scene.scene.props[batch.prop].casts_shadow) {
                    let lods = &gpu_scene.props[batch.prop].lods;
                    if let Technique::PerPixel { lod } | Technique::PerVertex { lod } = batch.technique {
                        gpu_scene.draw(
                            commands,
                            &lods[(lod + SHADOW_LOD_BIAS).min(lods.len() - 1)],
                            &batch.instances,
                        );
                    }
                }
            });
        }
    }
}
