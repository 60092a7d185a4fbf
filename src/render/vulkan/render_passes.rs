//! The render passes, and framebuffers for them. They are classic render passes, because MoltenVK has crashed
//! on secondary command buffers under dynamic rendering.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::{
    AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store, ImageLayout as Layout,
    PipelineStageFlags as Stage, SampleCountFlags as Samples,
};

use super::device::Device;
use super::output::Output;
use super::owned::Owned;
use crate::render::{DebugView, Options, Pass};

pub struct RenderPasses {
    pub shadow: Owned<vk::RenderPass>,
    /// Its attachments are colour, depth and, when multisampled, the resolve attachment.
    pub scene: Owned<vk::RenderPass>,
    /// Draws over the finished scene with one sample, and leaves the output ready to present or read back.
    pub hud: Owned<vk::RenderPass>,
    pub samples: Samples,
    /// Whether the scene is drawn at another size and then blitted to the output.
    pub is_scaled: bool,
}

impl RenderPasses {
    pub fn new(device: &Arc<Device>, output: &Output, options: &Options) -> Result<Self> {
        // Vulkan requires support for four samples.
        let samples = if options.multisampling { Samples::TYPE_4 } else { Samples::TYPE_1 };
        let is_scaled = options.scale != 1.0;
        let (colour, depth) = (output.format(), device.depth_format);
        let attached = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let after_scene = if is_scaled { Layout::TRANSFER_SRC_OPTIMAL } else { attached };
        let scene_depth =
            attachment(depth, Load::CLEAR, Store::DONT_CARE, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        // The sky fills every uncovered pixel, so only the additive overdraw view needs a clear.
        let colour_load = if options.view == DebugView::Overdraw { Load::CLEAR } else { Load::DONT_CARE };
        let scene = if options.multisampling {
            vec![
                attachment(colour, colour_load, Store::DONT_CARE, attached).samples(samples),
                scene_depth.samples(samples),
                attachment(colour, Load::DONT_CARE, Store::STORE, after_scene),
            ]
        } else {
            vec![attachment(colour, colour_load, Store::STORE, after_scene), scene_depth]
        };
        let shadow = attachment(depth, Load::CLEAR, Store::STORE, Layout::SHADER_READ_ONLY_OPTIMAL);
        let hud =
            attachment(colour, Load::LOAD, Store::STORE, output.final_layout()).initial_layout(attached);
        Ok(Self {
            shadow: create_pass(device, "shadow", &[shadow])?,
            scene: create_pass(device, "scene", &scene)?,
            hud: create_pass(device, "hud", &[hud])?,
            samples,
            is_scaled,
        })
    }

    /// The render pass and the sample count that a pipeline for `pass` is built with.
    pub fn for_pass(&self, pass: Pass) -> (vk::RenderPass, Samples) {
        match pass {
            Pass::Shadows => (self.shadow.raw, Samples::TYPE_1),
            Pass::Scene => (self.scene.raw, self.samples),
            Pass::Upscale | Pass::Hud => (self.hud.raw, Samples::TYPE_1),
        }
    }
}

/// A single-sampled attachment with no stencil, whose initial layout is undefined.
fn attachment(
    format: vk::Format,
    load: Load,
    store: Store,
    final_layout: Layout,
) -> vk::AttachmentDescription {
    vk::AttachmentDescription::default()
        .format(format)
        .samples(Samples::TYPE_1)
        .load_op(load)
        .store_op(store)
        .stencil_load_op(Load::DONT_CARE)
        .stencil_store_op(Store::DONT_CARE)
        .final_layout(final_layout)
}

/// One subpass. The first colour attachment is drawn to, and a second is the resolve attachment.
fn create_pass(
    device: &Arc<Device>,
    name: &str,
    attachments: &[vk::AttachmentDescription],
) -> Result<Owned<vk::RenderPass>> {
    let references = |is_depth: bool, layout| -> Vec<vk::AttachmentReference> {
        let chosen =
            attachments.iter().zip(0..).filter(|(each, _)| (each.format == device.depth_format) == is_depth);
        chosen.map(|(_, attachment)| vk::AttachmentReference { attachment, layout }).collect()
    };
    let colour = references(false, Layout::COLOR_ATTACHMENT_OPTIMAL);
    let depth = references(true, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let mut subpass = vk::SubpassDescription::default().color_attachments(&colour[..colour.len().min(1)]);
    if colour.len() > 1 {
        subpass = subpass.resolve_attachments(&colour[1..]);
    }
    if let Some(depth) = depth.first() {
        subpass = subpass.depth_stencil_attachment(depth);
    }

    // Frames in flight share their attachments, so a pass waits for whatever last wrote or read them,
    // and whatever samples or copies them waits for the pass.
    let drawing = Stage::COLOR_ATTACHMENT_OUTPUT | Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let reading = Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::TRANSFER;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let draws = writes | Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
    let dependency = vk::SubpassDependency::default().src_access_mask(writes);
    let before = dependency.src_subpass(vk::SUBPASS_EXTERNAL).src_stage_mask(drawing | reading);
    let after = dependency.dst_subpass(vk::SUBPASS_EXTERNAL).src_stage_mask(drawing);
    let dependencies = [
        before.dst_stage_mask(drawing).dst_access_mask(draws),
        after
            .dst_stage_mask(drawing | reading)
            .dst_access_mask(draws | Access::SHADER_READ | Access::TRANSFER_READ),
    ];
    let subpasses = [subpass];
    Owned::new(
        device,
        name,
        &vk::RenderPassCreateInfo::default()
            .attachments(attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies),
    )
}

/// A framebuffer, with the render pass and the size that it was created for.
pub struct Framebuffer {
    pub framebuffer: Owned<vk::Framebuffer>,
    pub pass: vk::RenderPass,
    pub size: [u32; 2],
}

impl Framebuffer {
    pub fn new(
        name: &str,
        pass: &Owned<vk::RenderPass>,
        views: &[vk::ImageView],
        size: [u32; 2],
    ) -> Result<Self> {
        let info = vk::FramebufferCreateInfo::default().render_pass(pass.raw).attachments(views);
        let framebuffer = Owned::new(&pass.device, name, &info.width(size[0]).height(size[1]).layers(1))?;
        Ok(Self { framebuffer, pass: pass.raw, size })
    }
}
