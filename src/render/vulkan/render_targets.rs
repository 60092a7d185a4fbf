//! Render targets: the attachments and framebuffers that depend on the output's size. The frames in flight
//! share them.

use anyhow::Result;
use ash::vk;
use vk::ImageUsageFlags as Usage;

use super::buffer::Buffer;
use super::descriptors::Layouts;
use super::image::{Image, ImageDesc};
use super::output::Output;
use super::post_process::PostProcess;
use super::render_passes::{Framebuffer, RenderPasses};
use crate::render::culling::pyramid_levels;

/// The framebuffers for one of the output's images.
pub struct Framebuffers {
    pub scene: Framebuffer,
    pub output: Framebuffer,
}

pub struct RenderTargets {
    pub framebuffers: Vec<Framebuffers>,
    /// The output's size times the render scale.
    pub scene_size: [u32; 2],
    pub output_size: [u32; 2],
    /// Absent when the scene is drawn straight to the output.
    pub post_process: Option<PostProcess>,
    pub depth: Image,
    pub depth_pyramid: Buffer,
    _multisampled: Option<Image>,
}

impl RenderTargets {
    pub fn new(output: &Output, layouts: &Layouts, passes: &RenderPasses, scale: f32) -> Result<Self> {
        let (device, settings, size) = (layouts.device(), passes.settings, output.size());
        let max_size = device.adapter.max_framebuffer_size();
        let scene_size = size.map(|side| ((side as f32 * scale).round() as u32).clamp(1, max_size));
        let image = |name, format, usage| {
            Image::new(
                device,
                name,
                ImageDesc { samples: settings.samples, ..ImageDesc::new(scene_size, format, usage) },
            )
        };
        let depth = image("depth", device.depth_format, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED)?;
        let multisampled = (settings.samples != vk::SampleCountFlags::TYPE_1)
            .then(|| image("multisampled colour", settings.scene_format(), Usage::COLOR_ATTACHMENT))
            .transpose()?;
        let post_process =
            settings.has_scene_image.then(|| PostProcess::new(layouts, passes, scene_size)).transpose()?;

        let framebuffers = output.views().into_iter().map(|view| {
            let resolved = post_process.as_ref().map_or(view, |post| post.scene.view.raw);
            let views = match &multisampled {
                Some(colour) => vec![colour.view.raw, depth.view.raw, resolved],
                None => vec![resolved, depth.view.raw],
            };
            let scene = Framebuffer::new("scene", &passes.scene, &views, scene_size)?;
            Ok(Framebuffers { scene, output: Framebuffer::new("output", &passes.hud, &[view], size)? })
        });
        let pyramid_texels: u32 =
            pyramid_levels(scene_size.into()).map(|level| level.element_product()).sum();
        Ok(Self {
            framebuffers: framebuffers.collect::<Result<_>>()?,
            scene_size,
            output_size: size,
            post_process,
            depth,
            depth_pyramid: Buffer::storage(
                device,
                "depth pyramid",
                4 * pyramid_texels as usize,
                Default::default(),
            )?,
            _multisampled: multisampled,
        })
    }
}
