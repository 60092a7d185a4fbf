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
use crate::render::{DebugView, Options};

/// Vulkan requires that it can be blended to, filtered and multisampled.
pub const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// What a pipeline draws to. The render passes for one target are compatible with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Shadow,
    Scene,
    Bloom,
    Output,
}

/// All that the render passes depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct PassSettings {
    pub samples: Samples,
    pub is_hdr: bool,
    /// Whether the shaders write linear light, so that it is blended as such.
    pub is_linear: bool,
    /// Whether the scene is drawn to an image of its own, which the tone map pass then puts on the output.
    pub has_scene_image: bool,
    /// The sky fills every uncovered pixel, so only the additive overdraw view needs a clear.
    clears_colour: bool,
    output_format: vk::Format,
    final_layout: Layout,
}

impl PassSettings {
    pub fn new(output: &Output, options: &Options) -> Self {
        Self::of(output.format(), output.final_layout(), options)
    }

    /// For the same output.
    pub fn with(&self, options: &Options) -> Self {
        Self::of(self.output_format, self.final_layout, options)
    }

    fn of(output_format: vk::Format, final_layout: Layout, options: &Options) -> Self {
        Self {
            // Vulkan requires support for four samples.
            samples: if options.multisampling { Samples::TYPE_4 } else { Samples::TYPE_1 },
            is_hdr: options.uses_hdr(),
            is_linear: options.is_linear(),
            has_scene_image: options.is_linear() || options.scale != 1.0,
            clears_colour: options.view == DebugView::Overdraw,
            output_format,
            final_layout,
        }
    }

    pub fn scene_format(&self) -> vk::Format {
        match (self.is_hdr, self.is_linear) {
            (true, _) => HDR_FORMAT,
            (false, true) => vk::Format::R8G8B8A8_SRGB,
            (false, false) => self.output_format,
        }
    }

    /// Colour, depth and, when multisampled, the resolve attachment, for a pass that draws some of the scene.
    /// A multisampled scene is drawn in one pass, so its samples are never stored.
    fn scene_attachments(
        &self,
        depth_format: vk::Format,
        is_first: bool,
        is_last: bool,
    ) -> Vec<vk::AttachmentDescription> {
        let (attached, sampled) = (Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
        let finished = if is_last && self.has_scene_image { sampled } else { attached };
        let load = if self.clears_colour { Load::CLEAR } else { Load::DONT_CARE };
        let mut colour = attachment(self.scene_format(), load, Store::STORE, finished);
        let mut depth = if is_last {
            attachment(depth_format, Load::CLEAR, Store::DONT_CARE, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL)
        } else {
            attachment(depth_format, Load::CLEAR, Store::STORE, sampled)
        };
        let resolve = colour.load_op(Load::DONT_CARE);
        if !is_first {
            colour = colour.load_op(Load::LOAD).initial_layout(attached);
            depth = depth.load_op(Load::LOAD).initial_layout(sampled);
        }
        if self.samples == Samples::TYPE_1 {
            return vec![colour, depth];
        }
        let colour = colour.store_op(Store::DONT_CARE).final_layout(attached);
        vec![colour.samples(self.samples), depth.samples(self.samples), resolve]
    }
}

pub struct RenderPasses {
    pub shadow: Owned<vk::RenderPass>,
    /// Draws more tiles of a shadow atlas.
    pub more_shadow: Owned<vk::RenderPass>,
    /// The whole scene, without occlusion culling.
    pub scene: Owned<vk::RenderPass>,
    /// With it, the scene is split in two, and the depth is read between them. A multisampled scene never is.
    pub split_scene: Option<[Owned<vk::RenderPass>; 2]>,
    pub bloom_down: Owned<vk::RenderPass>,
    pub bloom_up: Owned<vk::RenderPass>,
    pub tone_map: Owned<vk::RenderPass>,
    /// Draws over the finished scene, and leaves the output ready to present or read back.
    pub hud: Owned<vk::RenderPass>,
    pub settings: PassSettings,
}

impl RenderPasses {
    pub fn new(device: &Arc<Device>, settings: PassSettings) -> Result<Self> {
        let (attached, sampled) = (Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
        let shadow = attachment(device.depth_format, Load::CLEAR, Store::STORE, sampled);
        let bloom = attachment(HDR_FORMAT, Load::DONT_CARE, Store::STORE, sampled);
        let output = attachment(settings.output_format, Load::DONT_CARE, Store::STORE, attached);
        let kept = |attachment: vk::AttachmentDescription| {
            attachment.load_op(Load::LOAD).initial_layout(attachment.final_layout)
        };
        let scene = |is_first, is_last| settings.scene_attachments(device.depth_format, is_first, is_last);
        let split_scene = || {
            anyhow::Ok([
                create_pass(device, "early scene", &scene(true, false))?,
                create_pass(device, "late scene", &scene(false, true))?,
            ])
        };
        Ok(Self {
            shadow: create_pass(device, "shadow", &[shadow])?,
            more_shadow: create_pass(device, "more shadow", &[kept(shadow)])?,
            scene: create_pass(device, "scene", &scene(true, true))?,
            split_scene: (settings.samples == Samples::TYPE_1).then(split_scene).transpose()?,
            bloom_down: create_pass(device, "bloom down", &[bloom])?,
            bloom_up: create_pass(device, "bloom up", &[kept(bloom)])?,
            tone_map: create_pass(device, "tone map", &[output])?,
            hud: create_pass(device, "hud", &[kept(output).final_layout(settings.final_layout)])?,
            settings,
        })
    }

    /// A render pass for `target`, with its colour format and its sample count.
    pub fn for_target(&self, target: Target) -> (vk::RenderPass, vk::Format, Samples) {
        match target {
            Target::Shadow => (self.shadow.raw, vk::Format::UNDEFINED, Samples::TYPE_1),
            Target::Scene => (self.scene.raw, self.settings.scene_format(), self.settings.samples),
            Target::Bloom => (self.bloom_down.raw, HDR_FORMAT, Samples::TYPE_1),
            Target::Output => (self.hud.raw, self.settings.output_format, Samples::TYPE_1),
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
    let reading = Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER | Stage::TRANSFER;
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

/// It serves any render pass for the same [`Target`].
pub struct Framebuffer {
    pub framebuffer: Owned<vk::Framebuffer>,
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
        Ok(Self { framebuffer, size })
    }
}
