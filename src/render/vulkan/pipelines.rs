//! Every pipeline, each described by how it differs from drawing a lit, opaque mesh.

use std::io::Cursor;
use std::mem::offset_of;

use anyhow::Result;
use ash::vk;
use vk::{Format, PrimitiveTopology as Topology};

use super::descriptors::Layouts;
use super::owned::Owned;
use super::passes::Passes;
use crate::assets::Vertex;
use crate::render::baked::{BakedLight, LightSource};
use crate::render::{DebugView, Options};
use crate::scene::{LineEnd, Sprite};

/// A shader's name and SPIR-V, as `build.rs` compiled it.
type Shader = (&'static str, &'static [u8]);

macro_rules! shader {
    ($name:literal) => {
        ($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")))
    };
}

/// The pipelines that show light, which they get from one [`LightSource`].
pub struct Lit {
    pub surface: Owned<vk::Pipeline>,
    pub two_sided: Owned<vk::Pipeline>,
    pub small: Owned<vk::Pipeline>,
    pub impostor: Owned<vk::Pipeline>,
    pub sky: Owned<vk::Pipeline>,
}

pub struct Pipelines {
    /// By [`LightSource`]. With nothing baked there is only the first.
    pub lit: Vec<Lit>,
    pub sprite: Owned<vk::Pipeline>,
    pub line: Owned<vk::Pipeline>,
    pub shadow: Owned<vk::Pipeline>,
}

/// The shaders' specialisation constants: each four bytes are the next `constant_id`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Constants {
    encodes_srgb: u32,
    shadows: u32,
    two_sided: u32,
    view: u32,
    light_source: u32,
    baked: BakedLight,
}

#[derive(Clone, Copy)]
struct Input {
    stride: usize,
    rate: vk::VertexInputRate,
    /// By location.
    attributes: &'static [(Format, usize)],
}

const NOTHING: Input = Input { stride: 0, rate: vk::VertexInputRate::VERTEX, attributes: &[] };
const MESH: Input = Input {
    stride: size_of::<Vertex>(),
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
        (Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal)),
        (Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        (Format::R8G8B8A8_UNORM, offset_of!(Vertex, colour)),
    ],
    ..NOTHING
};
const SPRITES: Input = Input {
    stride: size_of::<Sprite>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, centre)),
        (Format::R32G32B32_SFLOAT, offset_of!(Sprite, normal)),
        (Format::R32G32B32A32_SFLOAT, offset_of!(Sprite, colour)),
    ],
};
const LINES: Input = Input {
    stride: size_of::<LineEnd>(),
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(LineEnd, position)),
        (Format::R8G8B8A8_UNORM, offset_of!(LineEnd, colour)),
    ],
    ..NOTHING
};

#[derive(Clone, Copy)]
struct Spec {
    vertex: Shader,
    /// Absent for the shadow pass, which has only depth.
    fragment: Option<Shader>,
    input: Input,
    topology: Topology,
    two_sided: bool,
    writes_depth: bool,
    blends: bool,
    light: LightSource,
}

impl Spec {
    fn new(vertex: Shader, fragment: Shader, input: Input) -> Self {
        let topology = Topology::TRIANGLE_LIST;
        Self {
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

impl Pipelines {
    pub fn new(
        layouts: &Layouts,
        passes: &Passes,
        options: &Options,
        encodes_srgb: bool,
        baked: Option<&BakedLight>,
    ) -> Result<Self> {
        let constants = Constants {
            encodes_srgb: encodes_srgb.into(),
            shadows: options.shadows.into(),
            view: options.view as u32,
            baked: baked.copied().unwrap_or_default(),
            ..Constants::default()
        };
        let build = |name, spec| build(name, spec, layouts, passes, options.view, constants);
        let surface = Spec::new(shader!("surface.vert"), shader!("surface.frag"), MESH);
        let impostor = Spec::new(shader!("impostor.vert"), shader!("impostor.frag"), NOTHING);
        let sky = Spec::new(shader!("sky.vert"), shader!("sky.frag"), NOTHING);
        let sprite = Spec::new(shader!("sprite.vert"), shader!("sprite.frag"), SPRITES);
        let sprite = Spec {
            topology: Topology::TRIANGLE_STRIP,
            two_sided: true,
            writes_depth: false,
            blends: true,
            ..sprite
        };
        let line = Spec::new(shader!("line.vert"), shader!("small.frag"), LINES);
        let positions = Input { attributes: &MESH.attributes[..1], ..MESH };
        let shadow = Spec {
            vertex: shader!("shadow.vert"),
            fragment: None,
            input: positions,
            two_sided: true,
            ..surface
        };
        let small = Spec::new(shader!("small.vert"), shader!("small.frag"), MESH);
        let lit = |&light: &LightSource| {
            Ok(Lit {
                surface: build("surface", Spec { light, ..surface })?,
                two_sided: build("two-sided surface", Spec { light, two_sided: true, ..surface })?,
                small: build("small, lit per vertex", Spec { light, ..small })?,
                impostor: build("impostor", Spec { light, topology: Topology::POINT_LIST, ..impostor })?,
                sky: build("sky", Spec { light, two_sided: true, writes_depth: false, ..sky })?,
            })
        };
        let sources = [LightSource::Uniforms, LightSource::Baked, LightSource::Both];
        Ok(Self {
            lit: sources[..if baked.is_some() { 3 } else { 1 }].iter().map(lit).collect::<Result<_>>()?,
            sprite: build("sprite", sprite)?,
            line: build("line", Spec { topology: Topology::LINE_LIST, ..line })?,
            shadow: build("shadow", shadow)?,
        })
    }
}

fn build(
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
    let modules = std::iter::once(spec.vertex).chain(spec.fragment).map(|(name, bytes)| {
        device.create(
            name,
            &vk::ShaderModuleCreateInfo::default().code(&ash::util::read_spv(&mut Cursor::new(bytes))?),
        )
    });
    let modules = modules.collect::<Result<Vec<_>>>()?;
    let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);
    let stages = modules.iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]);
    let stages: Vec<_> = stages.map(|(module, kind)| stage.module(module.raw).stage(kind)).collect();

    let binding = [vk::VertexInputBindingDescription {
        binding: 0,
        stride: spec.input.stride as u32,
        input_rate: spec.input.rate,
    }];
    let attributes: Vec<_> = (spec.input.attributes.iter().zip(0..))
        .map(|(&(format, offset), location)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: offset as u32,
        })
        .collect();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&binding[..attributes.len().min(1)])
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(spec.topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let (pass, samples) = match spec.fragment {
        Some(_) => (passes.scene.raw, passes.samples),
        None => (passes.shadow.raw, vk::SampleCountFlags::TYPE_1),
    };
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(spec.writes_depth)
        .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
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

fn rasterization(spec: &Spec, is_wireframe: bool) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    let is_shadow = spec.fragment.is_none();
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
