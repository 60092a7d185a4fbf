//! Turns a short description of a pipeline into Vulkan's create info.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use glam::{Vec2, Vec3};
use vk::Format;

use super::descriptors::Layouts;
use super::owned::Owned;
use super::pipeline_cache::{Pipeline, PipelineCache};
use super::render_passes::{RenderPasses, Target};
use crate::render::DebugView;
use crate::render::materials::Cull;
use crate::render::shader_watch::ShaderCode;
use crate::render::specialised::SpecialisedLighting;

/// What pipelines are built with. A worker thread takes a copy.
#[derive(Clone)]
pub struct BuildContext {
    pub layouts: Arc<Layouts>,
    pub passes: Arc<RenderPasses>,
    pub cache: Arc<PipelineCache>,
    pub reloaded: ShaderCode,
}

impl BuildContext {
    fn code_of(&self, shader: Shader) -> &[u8] {
        self.reloaded.get(shader.name).unwrap_or(shader.spirv)
    }

    fn module(&self, shader: Shader) -> Result<Owned<vk::ShaderModule>> {
        let code = ash::util::read_spv(&mut Cursor::new(self.code_of(shader)))?;
        Owned::new(self.layouts.device(), shader.name, &vk::ShaderModuleCreateInfo::default().code(&code))
    }

    pub fn compute(&self, shader: Shader, layout: &Owned<vk::PipelineLayout>) -> Result<Pipeline> {
        self.cache.get_or_build(&[self.code_of(shader)], |cache| {
            let (device, module) = (self.layouts.device(), self.module(shader)?);
            let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").module(module.raw);
            let info = vk::ComputePipelineCreateInfo::default().layout(layout.raw);
            let info = info.stage(stage.stage(vk::ShaderStageFlags::COMPUTE));
            // SAFETY: the module and the layout are this device's, and alive.
            let built = unsafe { device.raw.create_compute_pipelines(cache, &[info], None) };
            Ok(Owned::from_raw(device, shader.name, built.map_err(|(_, error)| error)?[0]))
        })
    }

    pub fn graphics(&self, desc: PipelineDesc, constants: SpecialisationConstants) -> Result<Pipeline> {
        let PipelineDesc { name, target, cull, depth_write, blend, .. } = desc;
        let (_, format, samples) = self.passes.for_target(target);
        let state = format!("{:?}", (name, cull, depth_write, blend, format.as_raw(), samples.as_raw()));
        let fragment = desc.fragment.map_or(&[][..], |shader| self.code_of(shader));
        let inputs = [state.as_bytes(), bytemuck::bytes_of(&constants), self.code_of(desc.vertex), fragment];
        self.cache.get_or_build(&inputs, |cache| desc.build(self, cache, &constants))
    }
}

/// A shader, as `build.rs` compiled it.
#[derive(Clone, Copy)]
pub struct Shader {
    pub name: &'static str,
    pub spirv: &'static [u8],
}

/// Each four bytes are one constant, and its `constant_id` is its offset divided by four.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SpecialisationConstants {
    pub debug_view: u32,
    pub hdr: vk::Bool32,
    pub shadow_filter: i32,
    pub sun_shadows: vk::Bool32,
    pub has_irradiance: vk::Bool32,
    pub has_clusters: vk::Bool32,
    pub has_spots: vk::Bool32,
    pub two_sided: vk::Bool32,
    pub surface_pass: u32,
    pub has_maps: vk::Bool32,
    pub placement: u32,
    pub alpha_to_coverage: vk::Bool32,
    pub is_specialised: vk::Bool32,
    pub specialised: SpecialisedLighting,
    pub has_crowd: vk::Bool32,
    pub is_linear: vk::Bool32,
    pub has_sky_picture: vk::Bool32,
    pub reflects: vk::Bool32,
    pub layer_count: u32,
    pub layering: u32,
}

/// A type that can be a vertex attribute.
pub trait AttributeType {
    const FORMAT: Format;
}

macro_rules! attribute_types {
    ($($field:ty => $format:ident,)+) => {
        $(impl AttributeType for $field {
            const FORMAT: Format = Format::$format;
        })+
    };
}

attribute_types! {
    f32 => R32_SFLOAT,
    Vec2 => R32G32_SFLOAT,
    [f32; 2] => R32G32_SFLOAT,
    Vec3 => R32G32B32_SFLOAT,
    [f32; 4] => R32G32B32A32_SFLOAT,
    [u8; 4] => R8G8B8A8_UNORM,
}

pub struct Attribute {
    /// The field's name, which the shader's input must have too.
    #[cfg_attr(not(test), expect(dead_code))]
    pub name: &'static str,
    pub format: Format,
    offset: u32,
}

impl Attribute {
    /// The accessor only supplies the field's type.
    pub const fn new<V, T: AttributeType>(name: &'static str, offset: usize, _: fn(&V) -> &T) -> Self {
        Self { name, format: T::FORMAT, offset: offset as u32 }
    }
}

#[derive(Clone, Copy)]
pub struct VertexLayout {
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// Indexed by location.
    pub attributes: &'static [Attribute],
}

impl VertexLayout {
    pub const NONE: Self = Self { stride: 0, rate: vk::VertexInputRate::VERTEX, attributes: &[] };

    fn binding(&self) -> vk::VertexInputBindingDescription {
        vk::VertexInputBindingDescription { binding: 0, stride: self.stride as u32, input_rate: self.rate }
    }

    fn attributes(&self) -> Vec<vk::VertexInputAttributeDescription> {
        let describe = |(&Attribute { format, offset, .. }, location)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        };
        self.attributes.iter().zip(0..).map(describe).collect()
    }
}

#[derive(Clone, Copy)]
pub struct PipelineDesc {
    pub name: &'static str,
    pub target: Target,
    pub vertex: Shader,
    /// A depth-only pass needs none.
    pub fragment: Option<Shader>,
    pub vertex_layout: VertexLayout,
    pub topology: vk::PrimitiveTopology,
    pub cull: Cull,
    pub depth_write: bool,
    pub blend: bool,
}

impl PipelineDesc {
    fn build(
        &self,
        context: &BuildContext,
        cache: vk::PipelineCache,
        constants: &SpecialisationConstants,
    ) -> Result<Owned<vk::Pipeline>> {
        let (device, has_coverage) = (context.layouts.device(), constants.alpha_to_coverage == vk::TRUE);
        let view = DebugView::ALL[constants.debug_view as usize];
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..size_of::<SpecialisationConstants>() as u32 / 4).map(entry).collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(constants));
        let modules = std::iter::once(self.vertex).chain(self.fragment).map(|shader| context.module(shader));
        let modules = modules.collect::<Result<Vec<_>>>()?;
        let stage =
            vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);
        let stages = modules.iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]);
        let stages: Vec<_> = stages.map(|(module, kind)| stage.module(module.raw).stage(kind)).collect();

        let binding = [self.vertex_layout.binding()];
        let attributes = self.vertex_layout.attributes();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&binding[..attributes.len().min(1)])
            .vertex_attribute_descriptions(&attributes);
        // Metal always restarts a strip, and MoltenVK warns of a pipeline that asks it not to.
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(self.topology)
            .primitive_restart_enable(self.topology == vk::PrimitiveTopology::TRIANGLE_STRIP);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let (pass, _, samples) = context.passes.for_target(self.target);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(samples)
            .alpha_to_coverage_enable(has_coverage);
        let depth = depth_state(self.depth_write);
        let blending = [blend_state(self.blend || view == DebugView::Overdraw)];
        let blending = if self.target == Target::Shadow { &[] } else { &blending[..] };
        let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(blending);
        let is_wireframe =
            view == DebugView::Wireframe && device.adapter.features.fill_mode_non_solid == vk::TRUE;
        let rasterization = rasterization_state(self, is_wireframe);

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
            .layout(context.layouts.pipeline.raw)
            .render_pass(pass);
        // SAFETY: the modules, the layout and the pass are this device's, and alive.
        let built = unsafe { device.raw.create_graphics_pipelines(cache, &[info], None) };
        Ok(Owned::from_raw(device, self.name, built.map_err(|(_, error)| error)?[0]))
    }
}

/// Reversed Z: nearer is greater.
fn depth_state(depth_write: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(depth_write)
        .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL)
}

fn rasterization_state(
    desc: &PipelineDesc,
    is_wireframe: bool,
) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    let is_shadow = desc.target == Target::Shadow;
    vk::PipelineRasterizationStateCreateInfo::default()
        .polygon_mode(if is_wireframe && desc.depth_write {
            vk::PolygonMode::LINE
        } else {
            vk::PolygonMode::FILL
        })
        .cull_mode(match desc.cull {
            Cull::None => vk::CullModeFlags::NONE,
            Cull::Back => vk::CullModeFlags::BACK,
            Cull::Front => vk::CullModeFlags::FRONT,
        })
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .depth_bias_enable(is_shadow)
        .depth_bias_constant_factor(-2.0)
        .depth_bias_slope_factor(-1.5)
        .line_width(1.0)
}

/// Premultiplied alpha, so that one pipeline does both additive and alpha blending.
fn blend_state(is_enabled: bool) -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(is_enabled)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}
