//! What a material becomes on the GPU: a uniform block, and the pipelines that follow from it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat3, Vec3};

use super::layers::{LayerUniforms, Layering};
use crate::assets::{AlphaMode, Layers, Map, Material, Placement, Shading, Sides, Specular, Submesh};

/// Where a blended surface is at least this opaque, it is drawn with the cut-outs.
const SOLID_ALPHA: f32 = 0.99;
/// Where it is at least this opaque, it casts a shadow.
const SHADOW_ALPHA: f32 = 0.5;

/// `shaders/material.glsl` declares the same block. The padding is std140's.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MaterialUniforms {
    pub emissive: Vec3,
    pub modulates_emissive: u32,
    pub specular_colour: Vec3,
    pub specular_model: u32,
    pub gloss: f32,
    pub metalness: f32,
    pub normal_scale: f32,
    pub opacity: f32,
    pub alpha_cutoff: f32,
    pub shadow_cutoff: f32,
    pub occlusion_strength: f32,
    pub peak_height: f32,
    pub maps: [MapUniforms; Material::MAPS],
    pub layers: [LayerUniforms; Layers::MAX],
    pub cloud_height: f32,
    pub is_billboard: u32,
    _padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MapUniforms {
    pub u: Vec3,
    pub uses_second_uv: u32,
    pub v: Vec3,
    pub is_present: u32,
}

impl MaterialUniforms {
    pub fn new(material: &Material) -> Self {
        let (specular_model, specular_colour, gloss, metalness) = match material.specular {
            Specular::Default => (0, Vec3::ZERO, 0.0, 0.0),
            Specular::Phong { colour, shininess } => (1, colour, shininess, 0.0),
            Specular::MetallicRoughness { metalness, roughness, reflectance } => {
                (2, reflectance, roughness, metalness)
            }
            Specular::Glossiness { reflectance, glossiness } => (3, reflectance, glossiness, 0.0),
        };
        let (alpha_cutoff, shadow_cutoff) = match material.alpha_mode {
            AlphaMode::Mask(cutoff) => (cutoff, cutoff),
            AlphaMode::Opaque | AlphaMode::Blend => (SOLID_ALPHA, SHADOW_ALPHA),
        };
        let map = |map: Option<&Map>| {
            let matrix = Mat3::from(map.map_or(Affine2::IDENTITY, |map| map.transform));
            let uses_second_uv = map.is_some_and(|map| map.uses_second_uv).into();
            MapUniforms {
                u: matrix.row(0),
                uses_second_uv,
                v: matrix.row(1),
                is_present: map.is_some().into(),
            }
        };
        let layers =
            if let Shading::Layered(layers) = &material.shading { layers } else { &Layers::default() };
        Self {
            layers: std::array::from_fn(|index| {
                layers.stack.get(index).map(LayerUniforms::new).unwrap_or_default()
            }),
            cloud_height: layers.clouds.unwrap_or(0.0),
            is_billboard: layers.is_billboard.into(),
            _padding: [0; 2],
            emissive: material.emissive,
            modulates_emissive: material.modulates_emissive.into(),
            specular_colour,
            specular_model,
            gloss,
            metalness,
            normal_scale: material.normal_scale,
            opacity: material.opacity,
            alpha_cutoff,
            shadow_cutoff,
            occlusion_strength: material.occlusion_strength,
            peak_height: if let Shading::Terrain { peak_height, .. } = material.shading {
                peak_height
            } else {
                0.0
            },
            maps: material.maps().map(map),
        }
    }
}

/// The numbers are the shaders' `SURFACE_PASS` constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfacePass {
    Opaque = 0,
    Mask = 1,
    Blend = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cull {
    None,
    Back,
    Front,
}

/// The pair of shaders that draws a submesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Program {
    /// The short shaders. They read no material block, which is slow on a CPU device.
    Plain,
    Material,
    Terrain,
    Water,
    /// With this many layers.
    Layered(Layering, u32),
}

impl Program {
    /// Whether its shaders read where the submesh's data is, from the push constants.
    pub fn reads_submesh(self) -> bool {
        matches!(self, Self::Material | Self::Layered(..))
    }
}

/// All that tells one submesh's pipeline from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PipelineKey {
    pub program: Program,
    pub is_shadow: bool,
    pub pass: SurfacePass,
    pub cull: Cull,
    pub is_two_sided: bool,
    /// Whether it has any map that its shaders can do without. For the short ones, that is the colour map.
    pub has_maps: bool,
    /// Whether it is smooth enough to mirror its surroundings.
    pub reflects: bool,
    /// The shaders' `PLACEMENT` constant.
    pub placement: u32,
}

/// The pipelines that draw one submesh.
#[derive(Clone)]
pub struct PipelineKeys {
    /// With depth writes, in any order.
    pub solid: Option<PipelineKey>,
    /// From back to front. A two-sided surface has two, so that its back faces go first.
    pub blended: Vec<PipelineKey>,
    pub shadow: Option<PipelineKey>,
}

impl PipelineKeys {
    /// `material` is the submesh's, with its alpha mode resolved.
    pub fn new(submesh: &Submesh, material: &Material) -> Self {
        let placement = match submesh.placement {
            Placement::Baked => 0,
            Placement::Copies(_) => 1,
            Placement::Animated(_) => 2,
        };
        let is_opaque = material.alpha_mode == AlphaMode::Opaque;
        let (is_two_sided, has_maps) =
            (material.sides.has_back(), material.maps()[1..].iter().any(Option::is_some));
        let is_plain_shape = is_opaque && placement == 0;
        let is_plain_paint = !has_maps
            && (material.emissive, material.specular) == (Vec3::ZERO, Specular::Default)
            && material.colour_map.as_ref().is_none_or(|map| map.transform == Affine2::IDENTITY);
        let is_plain = is_plain_shape && is_plain_paint;
        let solid = PipelineKey {
            program: match &material.shading {
                Shading::Standard if is_plain => Program::Plain,
                Shading::Standard => Program::Material,
                Shading::Terrain { .. } => Program::Terrain,
                Shading::Water => Program::Water,
                Shading::Layered(layers) => Program::Layered(Layering::of(layers), layers.stack.len() as u32),
            },
            is_shadow: false,
            pass: if is_opaque { SurfacePass::Opaque } else { SurfacePass::Mask },
            cull: if is_two_sided { Cull::None } else { Cull::Back },
            is_two_sided,
            has_maps: if is_plain { material.colour_map.is_some() } else { has_maps },
            reflects: match material.specular {
                Specular::MetallicRoughness { roughness, .. } => {
                    roughness < 1.0 || material.specular_map.is_some()
                }
                Specular::Glossiness { glossiness, .. } => glossiness > 0.0,
                Specular::Default | Specular::Phong { .. } => false,
            },
            placement,
        };
        let shadow = PipelineKey {
            program: if is_plain_shape { Program::Plain } else { Program::Material },
            is_shadow: true,
            cull: if material.sides == Sides::Ground { Cull::Front } else { Cull::None },
            is_two_sided: true,
            has_maps: material.opacity_map.is_some(),
            reflects: false,
            ..solid
        };
        let is_blended = material.alpha_mode == AlphaMode::Blend;
        let sides = match solid.program {
            // Most of these add or multiply, in which the order makes no difference.
            Program::Layered(..) => [Some(solid.cull), None],
            _ => [is_two_sided.then_some(Cull::Front), Some(Cull::Back)],
        };
        let sides = sides.into_iter().flatten();
        let casts_shadow = !matches!(solid.program, Program::Layered(Layering::Sky, _));
        Self {
            solid: (!is_blended || material.opacity >= SOLID_ALPHA).then_some(solid),
            blended: sides
                .filter(|_| is_blended)
                .map(|cull| PipelineKey { pass: SurfacePass::Blend, cull, ..solid })
                .collect(),
            shadow: (casts_shadow && (!is_blended || material.opacity >= SHADOW_ALPHA)).then_some(shadow),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = PipelineKey> {
        self.solid.into_iter().chain(self.blended.iter().copied()).chain(self.shadow)
    }
}
