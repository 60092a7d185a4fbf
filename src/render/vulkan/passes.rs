//! The three render passes. They are classic ones, because MoltenVK has crashed on secondaries under
//! dynamic rendering.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::{
    AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store, ImageLayout as Layout,
    PipelineStageFlags as Stage,
};

use super::device::Device;
use super::owned::Owned;
use super::target::Target;
use crate::render::{DebugView, Options};

pub struct Passes {
    pub shadow: Owned<vk::RenderPass>,
    /// Its attachments are colour, depth and, when multisampled, the image that colour resolves to.
    pub scene: Owned<vk::RenderPass>,
    /// Draws over the finished scene with one sample, and leaves the target ready to be shown or read.
    pub hud: Owned<vk::RenderPass>,
    pub samples: vk::SampleCountFlags,
    /// The scene goes to an image of another size, to be stretched onto the target.
    pub is_scaled: bool,
}

impl Passes {
    pub fn new(device: &Arc<Device>, target: &Target, options: &Options) -> Result<Self> {
        let one = vk::SampleCountFlags::TYPE_1;
        // Every device has four samples.
        let samples = if options.multisampling { vk::SampleCountFlags::TYPE_4 } else { one };
        let is_scaled = options.scale != 1.0;
        let attachment = |format, samples, load_op, store_op, final_layout| vk::AttachmentDescription {
            format,
            samples,
            load_op,
            store_op,
            final_layout,
            stencil_load_op: Load::DONT_CARE,
            stencil_store_op: Store::DONT_CARE,
            ..Default::default()
        };
        let colour = target.format();
        let depth = device.depth_format;
        let drawn = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let after_scene = if is_scaled { Layout::TRANSFER_SRC_OPTIMAL } else { drawn };
        let scene_depth = attachment(
            depth,
            samples,
            Load::CLEAR,
            Store::DONT_CARE,
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        );
        // The sky covers whatever nothing else does, so only a view that adds up needs a clear.
        let colour_load = if options.view == DebugView::Overdraw { Load::CLEAR } else { Load::DONT_CARE };
        let scene = if !options.multisampling {
            vec![attachment(colour, one, colour_load, Store::STORE, after_scene), scene_depth]
        } else {
            vec![
                attachment(colour, samples, colour_load, Store::DONT_CARE, drawn),
                scene_depth,
                attachment(colour, one, Load::DONT_CARE, Store::STORE, after_scene),
            ]
        };
        let shadow = attachment(depth, one, Load::CLEAR, Store::STORE, Layout::SHADER_READ_ONLY_OPTIMAL);
        let hud =
            attachment(colour, one, Load::LOAD, Store::STORE, target.final_layout()).initial_layout(drawn);
        Ok(Self {
            shadow: pass(device, "shadow", &[shadow])?,
            scene: pass(device, "scene", &scene)?,
            hud: pass(device, "hud", &[hud])?,
            samples,
            is_scaled,
        })
    }
}

/// One subpass. The first colour attachment is drawn to, and a second is its resolve.
fn pass(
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
    device.create(
        name,
        &vk::RenderPassCreateInfo::default()
            .attachments(attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies),
    )
}
