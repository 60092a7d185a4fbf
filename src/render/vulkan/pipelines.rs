//! Every graphics pipeline, each described by how it differs from the one for lit, opaque meshes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use ash::vk;
use vk::PrimitiveTopology as Topology;

use super::descriptors::Layouts;
use super::hud::HudVertex;
use super::owned::Owned;
use super::pipeline_desc::{Attribute, PipelineDesc, Shader, SpecialisationConstants, VertexLayout};
use super::render_passes::RenderPasses;
use crate::assets::Vertex;
use crate::render::materials::{Cull, PipelineKey, SurfacePass};
use crate::render::specialised::{LightingMode, SpecialisedLighting};
use crate::render::{DebugView, Options, Pass};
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
    cull: Cull::Back,
    depth_write: true,
    blend: false,
};
const TWO_SIDED: PipelineDesc = PipelineDesc { cull: Cull::None, ..SURFACE };
const MATERIAL: PipelineDesc = PipelineDesc {
    name: "material",
    vertex: shader!("material.vert"),
    fragment: Some(shader!("material.frag")),
    ..SURFACE
};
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
const MATERIAL_SHADOW: PipelineDesc = PipelineDesc {
    name: "material shadow",
    vertex: shader!("material_shadow.vert"),
    fragment: Some(shader!("material_shadow.frag")),
    vertex_layout: vertex_layout!(VERTEX, Vertex: position, normal, uv),
    ..SHADOW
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
pub const ALL: &[PipelineDesc] =
    &[SURFACE, MATERIAL, PER_VERTEX, IMPOSTOR, SKY, SPRITE, LINE, SHADOW, MATERIAL_SHADOW, HUD];

/// The pipelines that have a variant for each [`LightingMode`].
pub struct LitPipelines {
    mode: LightingMode,
    /// Added as scenes need them.
    submeshes: BTreeMap<PipelineKey, Owned<vk::Pipeline>>,
    pub per_vertex: Owned<vk::Pipeline>,
    pub impostor: Owned<vk::Pipeline>,
    pub sky: Owned<vk::Pipeline>,
}

impl LitPipelines {
    pub fn of(&self, key: PipelineKey) -> &Owned<vk::Pipeline> {
        &self.submeshes[&key]
    }
}

pub struct Pipelines {
    /// Indexed by [`LightingMode`]. Without specialised lighting there is only the first, which also holds
    /// the shadow pipelines.
    pub lit: Vec<LitPipelines>,
    pub sprite: Owned<vk::Pipeline>,
    pub line: Owned<vk::Pipeline>,
    pub hud: Owned<vk::Pipeline>,
    /// The lights that are compiled into them.
    pub specialised: Option<SpecialisedLighting>,
    constants: SpecialisationConstants,
    view: DebugView,
}

impl Pipelines {
    pub fn new(
        layouts: &Layouts,
        passes: &RenderPasses,
        options: &Options,
        specialised: Option<SpecialisedLighting>,
    ) -> Result<Self> {
        let constants = SpecialisationConstants {
            shadows: options.shadows.into(),
            debug_view: options.view as u32,
            specialised: specialised.unwrap_or_default(),
            ..Default::default()
        };
        let build = |desc: PipelineDesc, mode: LightingMode| {
            desc.build(
                layouts,
                passes,
                options.view,
                &SpecialisationConstants { lighting_mode: mode as u32, ..constants },
            )
        };
        let lit = |&mode: &LightingMode| {
            Ok(LitPipelines {
                mode,
                submeshes: BTreeMap::new(),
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
            hud: build(HUD, LightingMode::Uniforms)?,
            specialised,
            constants,
            view: options.view,
        })
    }

    /// Builds those of a scene's pipelines that are missing.
    pub fn add(
        &mut self,
        keys: &BTreeSet<PipelineKey>,
        layouts: &Layouts,
        passes: &RenderPasses,
    ) -> Result<()> {
        for &key in keys {
            let base = match (key.is_shadow, key.is_plain) {
                (false, true) => SURFACE,
                (false, false) => MATERIAL,
                (true, true) => SHADOW,
                (true, false) => MATERIAL_SHADOW,
            };
            let blend = key.pass == SurfacePass::Blend;
            let desc = PipelineDesc { cull: key.cull, blend, depth_write: !blend, ..base };
            let is_multisampled = passes.for_pass(desc.pass).1 != vk::SampleCountFlags::TYPE_1;
            let has_coverage =
                is_multisampled && key.pass == SurfacePass::Mask && self.view == DebugView::Normal;
            let variants = self.lit.iter_mut().take(if key.is_shadow { 1 } else { usize::MAX });
            for lit in variants.filter(|lit| !lit.submeshes.contains_key(&key)) {
                let constants = SpecialisationConstants {
                    two_sided: key.is_two_sided.into(),
                    lighting_mode: lit.mode as u32,
                    surface_pass: key.pass as u32,
                    has_maps: key.has_maps.into(),
                    placement: key.placement,
                    alpha_to_coverage: has_coverage.into(),
                    ..self.constants
                };
                lit.submeshes.insert(key, desc.build(layouts, passes, self.view, &constants)?);
            }
        }
        Ok(())
    }
}
