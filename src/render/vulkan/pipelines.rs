//! Every pipeline. A graphics pipeline is described by how it differs from the one for lit, opaque meshes.

use std::collections::BTreeMap;

use anyhow::Result;
use ash::vk;
use rayon::prelude::*;
use vk::PrimitiveTopology as Topology;

use super::device::Device;
use super::gpu_scene::GpuScene;
use super::hud::HudVertex;
use super::owned::Owned;
use super::pipeline_cache::Pipeline;
use super::pipeline_desc::{
    Attribute, BuildContext, PipelineDesc, Shader, SpecialisationConstants, VertexLayout,
};
use super::render_passes::Target;
use crate::assets::Vertex;
use crate::render::lights::Light;
use crate::render::materials::{Cull, PipelineKey, Program, SurfacePass};
use crate::render::specialised::SpecialisedLighting;
use crate::render::{DebugView, Options};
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
    target: Target::Scene,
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
const TERRAIN: PipelineDesc = PipelineDesc {
    name: "terrain",
    vertex: shader!("terrain.vert"),
    fragment: Some(shader!("terrain.frag")),
    ..SURFACE
};
const WATER: PipelineDesc = PipelineDesc { name: "water", fragment: Some(shader!("water.frag")), ..SURFACE };
const LAYERED: PipelineDesc = PipelineDesc {
    name: "layered",
    vertex: shader!("layered.vert"),
    fragment: Some(shader!("layered.frag")),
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
const SPLAT: PipelineDesc =
    PipelineDesc { name: "splat", vertex: shader!("splat.vert"), fragment: PER_VERTEX.fragment, ..IMPOSTOR };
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
    target: Target::Shadow,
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
    target: Target::Output,
    vertex: shader!("hud.vert"),
    fragment: Some(shader!("hud.frag")),
    vertex_layout: vertex_layout!(VERTEX, HudVertex: position, uv, colour),
    depth_write: false,
    blend: true,
    ..TWO_SIDED
};
const BLOOM_DOWN: PipelineDesc = PipelineDesc {
    name: "bloom down",
    target: Target::Bloom,
    vertex: shader!("full_screen.vert"),
    fragment: Some(shader!("bloom_down.frag")),
    ..SKY
};
const BLOOM_UP: PipelineDesc =
    PipelineDesc { name: "bloom up", fragment: Some(shader!("bloom_up.frag")), blend: true, ..BLOOM_DOWN };
const TONE_MAP: PipelineDesc = PipelineDesc {
    name: "tone map",
    target: Target::Output,
    fragment: Some(shader!("tone_map.frag")),
    ..BLOOM_DOWN
};

const CLUSTERS: Shader = shader!("clusters.comp");
const CROWD: Shader = shader!("crowd.comp");
const CULL: Shader = shader!("cull.comp");
const COMPACT: Shader = shader!("compact.comp");
const PYRAMID: Shader = shader!("pyramid.comp");

#[cfg(test)]
pub const ALL: &[PipelineDesc] = &[
    SURFACE,
    MATERIAL,
    TERRAIN,
    WATER,
    LAYERED,
    PER_VERTEX,
    IMPOSTOR,
    SPLAT,
    SKY,
    SPRITE,
    LINE,
    SHADOW,
    MATERIAL_SHADOW,
    HUD,
    BLOOM_DOWN,
    BLOOM_UP,
    TONE_MAP,
];
#[cfg(test)]
pub const ALL_COMPUTE: &[Shader] = &[CLUSTERS, CROWD, CULL, COMPACT, PYRAMID];

/// The options that are compiled into the shaders.
#[derive(Clone, Copy, PartialEq)]
pub struct Shading {
    view: DebugView,
    shadow_filter: i32,
    is_specialised: bool,
}

impl Shading {
    pub fn new(options: &Options, device: &Device) -> Self {
        let width = if options.fine_shadows { 3 } else { 2 };
        Self {
            view: options.view.shading(),
            shadow_filter: if options.shadows { width } else { 0 },
            is_specialised: options.specialised_lighting && device.is_cpu_class(),
        }
    }
}

/// The pipelines that light what they draw.
pub struct LitPipelines {
    submeshes: BTreeMap<PipelineKey, Pipeline>,
    /// Without a colour map, and with one.
    pub per_vertex: [Pipeline; 2],
    /// For one hue, and for several.
    pub impostors: [Pipeline; 2],
    pub splat: Pipeline,
}

impl LitPipelines {
    fn variants(
        context: &BuildContext,
        keys: &[PipelineKey],
        constants: SpecialisationConstants,
    ) -> Result<Vec<Self>> {
        let variants =
            [vk::TRUE].into_par_iter().chain((constants.is_specialised == vk::TRUE).then_some(vk::FALSE));
        variants
            .map(|has_clusters| {
                Self::new(context, keys, SpecialisationConstants { has_clusters, ..constants })
            })
            .collect()
    }

    fn new(context: &BuildContext, keys: &[PipelineKey], constants: SpecialisationConstants) -> Result<Self> {
        let per_vertex =
            |has_maps| context.graphics(PER_VERTEX, SpecialisationConstants { has_maps, ..constants });
        let alpha_to_coverage = has_coverage(context, Target::Scene, &constants).into();
        let impostor = |has_maps| {
            context.graphics(IMPOSTOR, SpecialisationConstants { has_maps, alpha_to_coverage, ..constants })
        };
        Ok(Self {
            submeshes: for_submeshes(context, keys, constants)?,
            per_vertex: [per_vertex(vk::FALSE)?, per_vertex(vk::TRUE)?],
            impostors: [impostor(vk::FALSE)?, impostor(vk::TRUE)?],
            splat: context.graphics(SPLAT, constants)?,
        })
    }

    pub fn of(&self, key: PipelineKey) -> &Owned<vk::Pipeline> {
        &self.submeshes[&key]
    }
}

/// All that one scene needs. Most are shared with the scene before it, through the cache.
pub struct Pipelines {
    /// The first reads the clusters. Specialised lighting has a second, for frames in which they are empty.
    pub lit: Vec<LitPipelines>,
    shadows: BTreeMap<PipelineKey, Pipeline>,
    pub sky: Pipeline,
    pub sprite: Pipeline,
    pub line: Pipeline,
    pub bloom_down: Pipeline,
    pub bloom_up: Pipeline,
    pub tone_map: Pipeline,
    pub hud: Pipeline,
    pub clusters: Pipeline,
    pub crowd: Option<Pipeline>,
    pub cull: Pipeline,
    pub compact: Pipeline,
    pub pyramid: Pipeline,
    /// How many of the level's lamps are compiled into them, and so are left out of the clusters.
    pub specialised_lamps: usize,
}

impl Pipelines {
    pub fn new(
        context: &BuildContext,
        gpu_scene: &GpuScene,
        lamps: &[Light],
        shading: Shading,
    ) -> Result<Self> {
        let (scene, settings, has_shadows) =
            (&gpu_scene.scene, context.passes.settings, shading.shadow_filter > 0);
        let (is_specialised, has_crowd) = (shading.is_specialised, !scene.crowd_looks.is_empty());
        let specialised =
            is_specialised.then(|| SpecialisedLighting::new(&scene.lighting, lamps, has_shadows));
        // Each pipeline gets only the constants that it reads, so that a change to another rebuilds nothing.
        let none = SpecialisationConstants::default();
        let output = SpecialisationConstants {
            debug_view: shading.view as u32,
            hdr: settings.is_hdr.into(),
            is_linear: settings.is_linear.into(),
            ..none
        };
        let tone_map = if settings.is_linear { output } else { none };
        let unlit = SpecialisationConstants {
            is_specialised: is_specialised.into(),
            specialised: specialised.unwrap_or_default(),
            has_sky_picture: scene.lighting.sky_picture.is_some().into(),
            ..output
        };
        let lit = SpecialisationConstants {
            shadow_filter: shading.shadow_filter,
            sun_shadows: (has_shadows && scene.toward_sun.is_some()).into(),
            has_irradiance: (has_shadows || scene.baked_light.is_some()).into(),
            has_spots: (!is_specialised || lamps.iter().any(Light::is_spot)).into(),
            has_crowd: has_crowd.into(),
            ..unlit
        };
        let (shadow_keys, lit_keys): (Vec<_>, Vec<_>) =
            gpu_scene.pipeline_keys().into_iter().partition(|key| key.is_shadow);
        let compute = |shader| context.compute(shader, &context.layouts.compute);
        Ok(Self {
            lit: LitPipelines::variants(context, &lit_keys, lit)?,
            shadows: for_submeshes(context, if has_shadows { &shadow_keys } else { &[] }, none)?,
            sky: context.graphics(SKY, unlit)?,
            sprite: context.graphics(SPRITE, unlit)?,
            line: context.graphics(LINE, output)?,
            bloom_down: context.graphics(BLOOM_DOWN, none)?,
            bloom_up: context.graphics(BLOOM_UP, none)?,
            tone_map: context.graphics(TONE_MAP, tone_map)?,
            hud: context.graphics(HUD, none)?,
            clusters: compute(CLUSTERS)?,
            crowd: has_crowd.then(|| context.compute(CROWD, &context.layouts.crowd)).transpose()?,
            cull: compute(CULL)?,
            compact: compute(COMPACT)?,
            pyramid: compute(PYRAMID)?,
            specialised_lamps: unlit.specialised.point_light_count as usize,
        })
    }

    pub fn shadow(&self, key: PipelineKey) -> &Owned<vk::Pipeline> {
        &self.shadows[&key]
    }
}

/// Whether a cut-out's edge is smoothed by alpha to coverage.
fn has_coverage(context: &BuildContext, target: Target, constants: &SpecialisationConstants) -> bool {
    context.passes.for_target(target).2 != vk::SampleCountFlags::TYPE_1
        && constants.debug_view == DebugView::Normal as u32
}

fn for_submeshes(
    context: &BuildContext,
    keys: &[PipelineKey],
    constants: SpecialisationConstants,
) -> Result<BTreeMap<PipelineKey, Pipeline>> {
    let build = |&key: &PipelineKey| {
        let base = match (key.is_shadow, key.program) {
            (false, Program::Plain) => SURFACE,
            (false, Program::Material) => MATERIAL,
            (false, Program::Terrain) => TERRAIN,
            (false, Program::Water) => WATER,
            (false, Program::Layered(..)) => LAYERED,
            (true, Program::Plain) => SHADOW,
            (true, _) => MATERIAL_SHADOW,
        };
        let blend = key.pass == SurfacePass::Blend;
        let has_coverage = key.pass == SurfacePass::Mask && has_coverage(context, base.target, &constants);
        let (layering, layer_count) = if let Program::Layered(layering, count) = key.program {
            (layering as u32, count)
        } else {
            (0, 0)
        };
        let constants = SpecialisationConstants {
            layering,
            layer_count,
            two_sided: key.is_two_sided.into(),
            surface_pass: key.pass as u32,
            has_maps: key.has_maps.into(),
            placement: key.placement,
            reflects: key.reflects.into(),
            alpha_to_coverage: has_coverage.into(),
            ..constants
        };
        Ok((
            key,
            context
                .graphics(PipelineDesc { cull: key.cull, blend, depth_write: !blend, ..base }, constants)?,
        ))
    };
    // A driver compiles each on the thread that asks, and a map has dozens.
    keys.par_iter().map(build).collect()
}
