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
    depth: Image,
    pub depth_pyramid: Buffer,
    multisampled: Option<Image>,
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
        // Samples never leave their pass, so a tiled GPU need not write them to memory.
        let is_multisampled = settings.samples != vk::SampleCountFlags::TYPE_1;
        let after = if is_multisampled { Usage::TRANSIENT_ATTACHMENT } else { Usage::SAMPLED };
        let depth = image("depth", device.depth_format, Usage::DEPTH_STENCIL_ATTACHMENT | after)?;
        let multisampled = is_multisampled
            .then(|| image("multisampled colour", settings.scene_format(), Usage::COLOR_ATTACHMENT | after))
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
            multisampled,
        })
    }

    /// A multisampled one cannot be read.
    pub fn sampled_depth(&self) -> Option<&Image> {
        self.multisampled.is_none().then_some(&self.depth)
    }
}
