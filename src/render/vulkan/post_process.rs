//! Post-processing: the scene's own image, its bloom, and the tone map pass that puts both on the output.

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::image::{Image, ImageDesc};
use super::owned::Owned;
use super::pipelines::Pipelines;
use super::render_passes::{Framebuffer, HDR_FORMAT, RenderPasses};
use crate::render::uniforms::PushConstants;

/// The bloom is halved until it is no taller than this, so it spreads over the same share of any screen.
const SMALLEST_BLOOM: u32 = 24;

struct BloomLevel {
    framebuffer: Framebuffer,
    set: DescriptorSet,
    image: Image,
}

pub struct PostProcess {
    scene_set: DescriptorSet,
    /// The scene and the bloom.
    tone_map_set: DescriptorSet,
    /// From a quarter of the scene's size down. There are none without a high-range target.
    bloom: Vec<BloomLevel>,
    pub scene: Image,
    layout: vk::PipelineLayout,
}

impl PostProcess {
    pub fn new(layouts: &Layouts, passes: &RenderPasses, size: [u32; 2]) -> Result<Self> {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        let image = |name: &str, size, format| {
            Image::new(layouts.device(), name, ImageDesc::new(size, format, usage))
        };
        let halved = |size: [u32; 2]| size.map(|side| side.div_ceil(2));
        let sizes = std::iter::successors(passes.settings.is_hdr.then(|| halved(halved(size))), |&size| {
            (size[1] > SMALLEST_BLOOM).then(|| halved(size))
        });
        let bloom = sizes.enumerate().map(|(level, size)| {
            let name = format!("bloom {level}");
            let image = image(&name, size, HDR_FORMAT)?;
            let framebuffer = Framebuffer::new(&name, &passes.bloom_down, &[image.view.raw], size)?;
            Ok(BloomLevel {
                framebuffer,
                set: layouts.image_set(&name, image.view.raw, image.view.raw)?,
                image,
            })
        });
        let bloom = bloom.collect::<Result<Vec<_>>>()?;
        let scene = image("scene colour", size, passes.settings.scene_format())?;
        let glow = bloom.first().map_or(&scene, |level| &level.image);
        Ok(Self {
            scene_set: layouts.image_set("scene colour", scene.view.raw, scene.view.raw)?,
            tone_map_set: layouts.image_set("tone map", scene.view.raw, glow.view.raw)?,
            bloom,
            scene,
            layout: layouts.pipeline.raw,
        })
    }

    /// Shrinks the scene's bright parts level by level, and then adds each level to the one above it.
    pub fn bloom(&self, commands: &mut CommandEncoder, passes: &RenderPasses, pipelines: &Pipelines) {
        let sources = std::iter::once(&self.scene_set).chain(self.bloom.iter().map(|level| &level.set));
        for ((level, source), target) in self.bloom.iter().zip(sources).zip(0..) {
            commands.push_constants(self.layout, PushConstants { target, ..Default::default() });
            self.filter(commands, (&passes.bloom_down, &pipelines.bloom_down), source, &level.framebuffer);
        }
        for pair in self.bloom.windows(2).rev() {
            self.filter(
                commands,
                (&passes.bloom_up, &pipelines.bloom_up),
                &pair[1].set,
                &pair[0].framebuffer,
            );
        }
    }

    pub fn tone_map(
        &self,
        commands: &mut CommandEncoder,
        passes: &RenderPasses,
        pipelines: &Pipelines,
        output: &Framebuffer,
    ) {
        self.filter(commands, (&passes.tone_map, &pipelines.tone_map), &self.tone_map_set, output);
    }

    fn filter(
        &self,
        commands: &mut CommandEncoder,
        (pass, pipeline): (&Owned<vk::RenderPass>, &Owned<vk::Pipeline>),
        source: &DescriptorSet,
        target: &Framebuffer,
    ) {
        commands.render_pass(pass, target, vk::SubpassContents::INLINE, |commands| {
            commands.bind_pipeline(pipeline);
            commands.bind_descriptor_sets(self.layout, SetIndex::Material, &[source.raw]);
            commands.draw(0..3, 1, 1);
        });
    }
}
