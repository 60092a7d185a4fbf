//! Every graphics pipeline, each described by how it differs from the one for lit, opaque meshes.

use anyhow::Result;
use ash::vk;
use vk::PrimitiveTopology as Topology;

use super::descriptors::Layouts;
use super::hud::HudVertex;
use super::owned::Owned;
use super::pipeline_desc::{Attribute, PipelineDesc, Shader, SpecialisationConstants, VertexLayout};
use super::render_passes::RenderPasses;
use crate::assets::Vertex;
use crate::render::specialised::{LightingMode, SpecialisedLighting};
use crate::render::{Options, Pass};
use crate::scene::{LineVertex, Sprite};

macro_rules! shader {
    ($name:literal) => {
        Shader { name: $name, spirv: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")) }
    };
}

/// The input rate, then a struct's fields in the order of their locations.
macro_rules! vertex_layout {
    ($rate:ident, $vertex:ty: $($field:ident),+) => {
        VertexLayout {
            stride: size_of::<$vertex>(),
            rate: vk::VertexInputRate::$rate,
            attributes: &[$(const {
                let offset = std::mem::offset_of!($vertex, $field);
                Attribute::new(stringify!($field), offset, |vertex: &$vertex| &vertex.$field)
            }),+],
        }
    };
}

const SURFACE: PipelineDesc = PipelineDesc {
    name: "surface",
    pass: Pass::Scene,
    vertex: shader!("surface.vert"),
    fragment: Some(shader!("surface.frag")),
    vertex_layout: vertex_layout!(VERTEX, Vertex: position, normal, uv, colour),
    topology: Topology::TRIANGLE_LIST,
    two_sided: false,
    depth_write: true,
    blend: false,
};
const TWO_SIDED: PipelineDesc = PipelineDesc { name: "two-sided surface", two_sided: true, ..SURFACE };
const PER_VERTEX: PipelineDesc = PipelineDesc {
    name: "per-vertex lighting",
    vertex: shader!("per_vertex.vert"),
    fragment: Some(shader!("vertex_colour.frag")),
    ..SURFACE
};
const IMPOSTOR: PipelineDesc = PipelineDesc {
    name: "impostor",
    vertex: shader!("impostor.vert"),
    fragment: Some(shader!("impostor.frag")),
    vertex_layout: VertexLayout::NONE,
    topology: Topology::POINT_LIST,
    ..SURFACE
};
const SKY: PipelineDesc = PipelineDesc {
    name: "sky",
    vertex: shader!("sky.vert"),
    fragment: Some(shader!("sky.frag")),
    vertex_layout: VertexLayout::NONE,
    depth_write: false,
    ..TWO_SIDED
};
const SPRITE: PipelineDesc = PipelineDesc {
    name: "sprite",
    vertex: shader!("sprite.vert"),
    fragment: Some(shader!("sprite.frag")),
    vertex_layout: vertex_layout!(INSTANCE, Sprite: centre, radius, normal, colour),
    topology: Topology::TRIANGLE_STRIP,
    depth_write: false,
    blend: true,
    ..TWO_SIDED
};
const LINE: PipelineDesc = PipelineDesc {
    name: "line",
    vertex: shader!("line.vert"),
    fragment: Some(shader!("vertex_colour.frag")),
    vertex_layout: vertex_layout!(VERTEX, LineVertex: position, colour),
    topology: Topology::LINE_LIST,
    ..SURFACE
};
const SHADOW: PipelineDesc = PipelineDesc {
    name: "shadow",
    pass: Pass::Shadows,
    vertex: shader!("shadow.vert"),
    fragment: None,
    vertex_layout: vertex_layout!(VERTEX, Vertex: position),
    ..TWO_SIDED
};
const HUD: PipelineDesc = PipelineDesc {
    name: "hud",
    pass: Pass::Hud,
    vertex: shader!("hud.vert"),
    fragment: Some(shader!("hud.frag")),
    vertex_layout: vertex_layout!(VERTEX, HudVertex: position, uv, colour),
    depth_write: false,
    blend: true,
    ..TWO_SIDED
};

#[cfg(test)]
pub const ALL: &[PipelineDesc] = &[SURFACE, TWO_SIDED, PER_VERTEX, IMPOSTOR, SKY, SPRITE, LINE, SHADOW, HUD];

/// The pipelines that have a variant for each [`LightingMode`].
pub struct LitPipelines {
    pub surface: Owned<vk::Pipeline>,
    pub two_sided: Owned<vk::Pipeline>,
    pub per_vertex: Owned<vk::Pipeline>,
    pub impostor: Owned<vk::Pipeline>,
    pub sky: Owned<vk::Pipeline>,
}

pub struct Pipelines {
    /// Indexed by [`LightingMode`]. Without specialised lighting there is only the first.
    pub lit: Vec<LitPipelines>,
    pub sprite: Owned<vk::Pipeline>,
    pub line: Owned<vk::Pipeline>,
    pub shadow: Owned<vk::Pipeline>,
    pub hud: Owned<vk::Pipeline>,
    /// The lights that are compiled into them.
    pub specialised: Option<SpecialisedLighting>,
}

impl Pipelines {
    pub fn new(
        layouts: &Layouts,
        passes: &RenderPasses,
        options: &Options,
        specialised: Option<SpecialisedLighting>,
    ) -> Result<Self> {
        let build = |desc: PipelineDesc, mode: LightingMode| {
            let constants = SpecialisationConstants {
                shadows: options.shadows.into(),
                two_sided: desc.two_sided.into(),
                debug_view: options.view as u32,
                lighting_mode: mode as u32,
                specialised: specialised.unwrap_or_default(),
            };
            desc.build(layouts, passes, options.view, &constants)
        };
        let lit = |&mode: &LightingMode| {
            Ok(LitPipelines {
                surface: build(SURFACE, mode)?,
                two_sided: build(TWO_SIDED, mode)?,
                per_vertex: build(PER_VERTEX, mode)?,
                impostor: build(IMPOSTOR, mode)?,
                sky: build(SKY, mode)?,
            })
        };
        let modes = [LightingMode::Uniforms, LightingMode::Specialised, LightingMode::Mixed];
        let modes = if specialised.is_some() { &modes[..] } else { &modes[..1] };
        Ok(Self {
            lit: modes.iter().map(lit).collect::<Result<_>>()?,
            sprite: build(SPRITE, LightingMode::Uniforms)?,
            line: build(LINE, LightingMode::Uniforms)?,
            shadow: build(SHADOW, LightingMode::Uniforms)?,
            hud: build(HUD, LightingMode::Uniforms)?,
            specialised,
        })
    }
}
