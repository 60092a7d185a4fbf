//! The sun's two shadow maps: one of the level, drawn once, and one of what moves, drawn each frame.

use anyhow::Result;
use ash::vk;

use super::commands::Commands;
use super::descriptors::Set;
use super::framebuffer::Framebuffer;
use super::image::{Image, ImageSpec};
use super::passes::Passes;
use super::pipelines::Pipelines;
use super::scenery::Scenery;
use super::slot::Slot;
use crate::render::batches::{Batch, Technique};
use crate::render::uniforms::{DrawConstants, SHADOW_SIDES};

/// A shadow is cast by a mesh this many levels of detail coarser than the one that is seen.
const COARSER: usize = 2;

pub struct Shadows {
    maps: [(Framebuffer, Image); 2],
    is_on: bool,
}

impl Shadows {
    /// When off, the maps are a single texel, because the shaders still have to bind something.
    pub fn new(passes: &Passes, is_on: bool) -> Result<Self> {
        let device = &passes.shadow.device;
        let map = |name: &str, side: u32| -> Result<_> {
            let size = [if is_on { side } else { 1 }; 2];
            let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
            let image = Image::new(device, name, ImageSpec::new(size, device.depth_format, usage))?;
            Ok((Framebuffer::new(name, &passes.shadow, &[image.view.raw], size)?, image))
        };
        let maps = [map("static shadow map", SHADOW_SIDES[0])?, map("moving shadow map", SHADOW_SIDES[1])?];
        Ok(Self { maps, is_on })
    }

    pub fn attach_to(&self, frame_set: &Set) {
        for ((_, image), binding) in self.maps.iter().zip(1..) {
            // The sampler is immutable, in the layout.
            frame_set.point_at_image(binding, image.view.raw, vk::Sampler::null());
        }
    }

    /// `is_new_scene` also draws the level's map, and leaves both ready to be sampled.
    pub fn draw(
        &self,
        commands: &mut Commands,
        is_new_scene: bool,
        batches: &[Batch],
        scenery: &Scenery,
        pipelines: &Pipelines,
        slot: &Slot,
    ) {
        let is_cast = self.is_on && scenery.scene.toward_sun.is_some();
        let pass = |commands: &mut Commands, map: usize, instances: &Set, draw: &dyn Fn(&mut Commands)| {
            commands.in_pass(&self.maps[map].0, vk::SubpassContents::INLINE, |commands| {
                if is_cast {
                    commands.bind_pipeline(&pipelines.shadow);
                    scenery.bind(commands, &slot.frame_set, instances);
                    commands
                        .push(scenery.layout, DrawConstants { sun_view: map as u32, ..Default::default() });
                    draw(commands);
                }
            });
        };
        if is_new_scene {
            pass(commands, 0, &scenery.instances, &|commands| {
                for (model, copies) in scenery.chunks.iter().flatten() {
                    scenery.draw(commands, &scenery.models[*model], copies);
                }
            });
        }
        if is_new_scene || is_cast {
            pass(commands, 1, &slot.instance_set, &|commands| {
                for batch in batches.iter().filter(|batch| scenery.scene.props[batch.prop].casts_shadow) {
                    let lods = &scenery.props[batch.prop].lods;
                    if let Technique::PerPixel { level } | Technique::PerVertex { level } = batch.technique {
                        scenery.draw(
                            commands,
                            &lods[(level + COARSER).min(lods.len() - 1)],
                            &batch.instances,
                        );
                    }
                }
            });
        }
    }
}
