//! Render targets: the attachments and framebuffers that depend on the output's size. The frames in flight
//! share them.

use anyhow::Result;
use ash::vk;
use vk::ImageUsageFlags as Usage;

use super::commands::{CommandEncoder, ImageState};
use super::image::{Image, ImageDesc};
use super::output::Output;
use super::render_passes::{Framebuffer, RenderPasses};
use crate::render::Options;

/// The framebuffers for one of the output's images.
pub struct Framebuffers {
    pub scene: Framebuffer,
    pub hud: Framebuffer,
    image: vk::Image,
}

pub struct RenderTargets {
    pub framebuffers: Vec<Framebuffers>,
    /// The output's size times the render scale.
    pub scene_size: [u32; 2],
    pub output_size: [u32; 2],
    scaled: Option<Image>,
    _attachments: (Image, Option<Image>),
}

impl RenderTargets {
    pub fn new(output: &Output, passes: &RenderPasses, options: &Options) -> Result<Self> {
        let device = &passes.scene.device;
        let max_size = device.adapter.max_framebuffer_size();
        let (size, samples) = (output.size(), passes.samples);
        let scene_size = size.map(|side| ((side as f32 * options.scale).round() as u32).clamp(1, max_size));
        let image = |name, format, usage, samples| {
            Image::new(device, name, ImageDesc { samples, ..ImageDesc::new(scene_size, format, usage) })
        };
        let one_sample = vk::SampleCountFlags::TYPE_1;
        let depth = image("depth", device.depth_format, Usage::DEPTH_STENCIL_ATTACHMENT, samples)?;
        let multisampled = (samples != one_sample)
            .then(|| image("multisampled colour", output.format(), Usage::COLOR_ATTACHMENT, samples));
        let scaled = passes.is_scaled.then(|| {
            image("scaled scene", output.format(), Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, one_sample)
        });
        let multisampled = multisampled.transpose()?;
        let scaled = scaled.transpose()?;

        let framebuffers = output.images().into_iter().map(|(image, view)| {
            let resolved = scaled.as_ref().map_or(view, |scaled| scaled.view.raw);
            let views = match &multisampled {
                Some(colour) => vec![colour.view.raw, depth.view.raw, resolved],
                None => vec![resolved, depth.view.raw],
            };
            let scene = Framebuffer::new("scene", &passes.scene, &views, scene_size)?;
            Ok(Framebuffers { scene, hud: Framebuffer::new("hud", &passes.hud, &[view], size)?, image })
        });
        Ok(Self {
            framebuffers: framebuffers.collect::<Result<_>>()?,
            scene_size,
            output_size: size,
            scaled,
            _attachments: (depth, multisampled),
        })
    }

    /// Blits the scene to the output, if it was drawn at another size.
    pub fn upscale(&self, commands: &mut CommandEncoder, framebuffers: &Framebuffers) {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
        let Some(scaled) = &self.scaled else { return };
        let acquired =
            ImageState(Layout::UNDEFINED, Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_WRITE);
        let read_write = Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE;
        commands.transition(framebuffers.image, acquired, ImageState::TRANSFER_DST);
        commands.blit(
            (scaled.image.raw, self.scene_size),
            (framebuffers.image, self.output_size),
            vk::Filter::LINEAR,
        );
        commands.transition(
            framebuffers.image,
            ImageState::TRANSFER_DST,
            ImageState(Layout::COLOR_ATTACHMENT_OPTIMAL, Stage::COLOR_ATTACHMENT_OUTPUT, read_write),
        );
    }
}
