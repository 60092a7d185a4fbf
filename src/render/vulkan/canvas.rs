//! The attachments and framebuffers that depend on the target's size.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::ImageUsageFlags as Usage;

use super::commands::{Commands, Use};
use super::device::Device;
use super::framebuffer::Framebuffer;
use super::image::{Image, ImageSpec};
use super::passes::Passes;
use super::target::Target;

/// The framebuffers over one of the target's images.
pub struct Sheet {
    pub scene: Framebuffer,
    pub hud: Framebuffer,
    image: vk::Image,
}

pub struct Canvas {
    pub sheets: Vec<Sheet>,
    /// What the scene is drawn at.
    pub scene_size: [u32; 2],
    pub size: [u32; 2],
    scaled: Option<Image>,
    _attachments: (Image, Option<Image>),
}

impl Canvas {
    pub fn new(device: &Arc<Device>, target: &Target, passes: &Passes, scale: f32) -> Result<Self> {
        let most = device.adapter.max_side();
        let (size, samples) = (target.size(), passes.samples);
        let scene_size = size.map(|side| ((side as f32 * scale).round() as u32).clamp(1, most));
        let image = |name, format, usage, samples| {
            Image::new(device, name, ImageSpec { samples, ..ImageSpec::new(scene_size, format, usage) })
        };
        let one = vk::SampleCountFlags::TYPE_1;
        let depth = image("depth", device.depth_format, Usage::DEPTH_STENCIL_ATTACHMENT, samples)?;
        let multisampled = (samples != one)
            .then(|| image("multisampled colour", target.format(), Usage::COLOR_ATTACHMENT, samples));
        let scaled = passes.is_scaled.then(|| {
            image("scaled scene", target.format(), Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, one)
        });
        let multisampled = multisampled.transpose()?;
        let scaled = scaled.transpose()?;

        let sheets = target.images().into_iter().map(|(image, view)| {
            let finished = scaled.as_ref().map_or(view, |scaled| scaled.view.raw);
            let views = match &multisampled {
                Some(colour) => vec![colour.view.raw, depth.view.raw, finished],
                None => vec![finished, depth.view.raw],
            };
            let scene = Framebuffer::new("scene", &passes.scene, &views, scene_size)?;
            Ok(Sheet { scene, hud: Framebuffer::new("hud", &passes.hud, &[view], size)?, image })
        });
        Ok(Self {
            sheets: sheets.collect::<Result<_>>()?,
            scene_size,
            size,
            scaled,
            _attachments: (depth, multisampled),
        })
    }

    /// Stretches a scene of another size onto the target.
    pub fn upscale(&self, commands: &mut Commands, sheet: &Sheet) {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
        let Some(scaled) = &self.scaled else { return };
        let acquired = Use(Layout::UNDEFINED, Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_WRITE);
        let drawn_over = Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE;
        commands.transition(sheet.image, acquired, Use::COPY_TARGET);
        commands.stretch((scaled.image.raw, self.scene_size), (sheet.image, self.size), vk::Filter::LINEAR);
        commands.transition(
            sheet.image,
            Use::COPY_TARGET,
            Use(Layout::COLOR_ATTACHMENT_OPTIMAL, Stage::COLOR_ATTACHMENT_OUTPUT, drawn_over),
        );
    }
}
