//! A pipeline's description, and the Vulkan state that it stands for.

use std::io::Cursor;
use std::mem::offset_of;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::{Format, PrimitiveTopology as Topology};

use super::descriptors::Layouts;
use super::device::Device;
use super::owned::Owned;
use super::passes::Passes;
use crate::assets::Vertex;
use crate::render::baked::{BakedLight, LightSource};
use crate::render::{DebugView, Pass};
use crate::scene::{LineEnd, Sprite};

/// A shader's name and SPIR-V, as `build.rs` compiled it.
pub type Shader = (&'static str, &'static [u8]);

/// The shaders' specialisation constants: each four bytes are the next `constant_id`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Constants {
    pub shadows: u32,
    pub two_sided: u32,
    pub view: u32,
    pub light_source: u32,
    pub baked: BakedLight,
}

#[derive(Clone, Copy)]
pub struct Input {
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// By location.
    pub attributes: &'static [(Format, usize)],
}

impl Input {
    fn binding(&self) -> vk::VertexInputBindingDescription {
        vk::VertexInputBindingDescription { binding: 0, stride: self.stride as u32, input_rate: self.rate }
    }

    fn attributes(&self) -> Vec<vk::VertexInputAttributeDescription> {
        let described = |(&(format, offset), location): (&(Format, usize), u32)| {
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset: offset as u32 }
        };
        self.attributes.iter().zip(0..).map(described).collect()
    }
}

pub const NOTHING: Input = Input { stride: 0, rate: vk::VertexInputRate::VERTEX, attributes: &[] };

pub const MESH: Input = Input {
    stride: size_of::<Vertex>(),
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
        (Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal)),
        (Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        (Format::R8G8B8A8_UNORM, offset_of!(Vertex, colour)),
    ],
    ..NOTHING
};

pub const SPRITES: Input = Input {
    stride: size_of::<Sprite>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, centre)),
        (Format::R32G32B32_SFLOAT, offset_of!(Sprite, normal)),
        (Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, colour)),
    ],
};

pub const LINES: Input = Input {
    stride: size_of::<LineEnd>(),
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(LineEnd, position)),
        (Format::R8G8B8A8_UNORM, offset_of!(LineEnd, colour)),
    ],
    ..NOTHING
};

#[derive(Clone, Copy)]
pub struct Spec {
    pub pass: Pass,
    pub vertex: Shader,
    /// Absent for the shadow pass, which has only depth.
    pub fragment: Option<Shader>,
    pub input: Input,
    pub topology: Topology,
    pub two_sided: bool,
    pub writes_depth: bool,
    pub blends: bool,
    pub light: LightSource,
}

impl Spec {
    pub fn new(vertex: Shader, fragment: Shader, input: Input) -> Self {
        let topology = Topology::TRIANGLE_LIST;
        Self {
            pass: Pass::Scene,
            vertex,
            fragment: Some(fragment),
            input,
            topology,
            two_sided: false,
            writes_depth: true,
            blends: false,
            light: LightSource::Uniforms,
        }
    }
}

pub fn build(
    name: &str,
    spec: Spec,
    layouts: &Layouts,
    passes: &Passes,
    view: DebugView,
    constants: Constants,
) -> Result<Owned<vk::Pipeline>> {
    let device = &layouts.pipeline.device;
    let constants =
        Constants { two_sided: spec.two_sided.into(), light_source: spec.light as u32, ..constants };
    let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
    let entries: Vec<_> = (0..size_of::<Constants>() as u32 / 4).map(entry).collect();
    let constants =
        vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&constants));
    let modules = std::iter::once(spec.vertex).chain(spec.fragment).map(|shader| module(device, shader));
    let modules = modules.collect::<Result<Vec<_>>>()?;
    let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);
    let stages = modules.iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]);
    let stages: Vec<_> = stages.map(|(module, kind)| stage.module(module.raw).stage(kind)).collect();

    let binding = [spec.input.binding()];
    let attributes = spec.input.attributes();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&binding[..attributes.len().min(1)])
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(spec.topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let (pass, samples) = match spec.pass {
        Pass::Shadows => (passes.shadow.raw, vk::SampleCountFlags::TYPE_1),
        Pass::Scene => (passes.scene.raw, passes.samples),
        Pass::Upscale | Pass::Hud => (passes.hud.raw, vk::SampleCountFlags::TYPE_1),
    };
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let depth = depth(spec.writes_depth);
    let blending = [blending(spec.blends || view == DebugView::Overdraw)];
    let blending =
        vk::PipelineColorBlendStateCreateInfo::default().attachments(&blending[..modules.len() - 1]);
    let is_wireframe =
        view == DebugView::Wireframe && device.adapter.features.fill_mode_non_solid == vk::TRUE;
    let rasterization = rasterization(&spec, is_wireframe);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blending)
        .layout(layouts.pipeline.raw)
        .render_pass(pass);
    // SAFETY: the modules, the layout and the pass are this device's, and alive.
    let built = unsafe { device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(device.own(name, built.map_err(|(_, error)| error)?[0]))
}

fn module(device: &Arc<Device>, (name, bytes): Shader) -> Result<Owned<vk::ShaderModule>> {
    let code = ash::util::read_spv(&mut Cursor::new(bytes))?;
    device.create(name, &vk::ShaderModuleCreateInfo::default().code(&code))
}

/// Depth is reversed, so what is nearer is greater.
fn depth(is_written: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(is_written)
        .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL)
}

fn rasterization(spec: &Spec, is_wireframe: bool) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    let is_shadow = matches!(spec.pass, Pass::Shadows);
    vk::PipelineRasterizationStateCreateInfo::default()
        .polygon_mode(if is_wireframe && spec.writes_depth && !is_shadow {
            vk::PolygonMode::LINE
        } else {
            vk::PolygonMode::FILL
        })
        .cull_mode(if spec.two_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK })
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .depth_bias_enable(is_shadow)
        .depth_bias_constant_factor(-2.0)
        .depth_bias_slope_factor(-1.5)
        .line_width(1.0)
}

/// Premultiplied alpha, so that one pipeline both adds light and covers.
fn blending(is_on: bool) -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(is_on)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}
