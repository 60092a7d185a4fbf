//! How a surface is drawn.
//!
//! The base colour and "unlit" are not here but in the vertex colours, so that surfaces that differ only in
//! those share one draw.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::texture::unpack_colour;
use super::{Layers, Map, Texture};

#[derive(Clone, Debug)]
pub struct Material {
    pub colour_map: Option<Map>,
    /// Its alpha is used in place of the colour map's.
    pub opacity_map: Option<Map>,
    pub emissive_map: Option<Map>,
    pub normal_map: Option<Map>,
    /// [`Specular`] says what its channels multiply.
    pub specular_map: Option<Map>,
    /// Its red is the share of ambient light that reaches the surface.
    pub occlusion_map: Option<Map>,
    /// Linear, and times its strength.
    pub emissive: Vec3,
    /// Whether the colour map multiplies the emission too, as in fixed-function OpenGL.
    pub modulates_emissive: bool,
    pub opacity: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
    pub sides: Sides,
    pub specular: Specular,
    pub shading: Shading,
}

/// Which shaders draw it.
#[derive(Clone, Debug)]
pub enum Shading {
    Standard,
    /// The colour map gives way to `cliff` on steep ground, and to `peak` above `peak_height`. It has no other maps.
    Terrain {
        cliff: Map,
        peak: Map,
        peak_height: f32,
    },
    /// Ripples that reflect the sky. A vertex's U is the depth there.
    Water,
    /// Its layers are its maps. The colour map is only what it looks like from afar.
    Layered(Arc<Layers>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// A cut-out: a fragment is drawn if its alpha reaches this cutoff.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    Front,
    /// As `Front`, but only the slopes that face away from a light cast its shadow. Otherwise a coarse LOD would
    /// shade the fine one that it pokes through.
    Ground,
    Both,
    /// OBJ does not say, and its winding cannot be trusted, so scenery draws both.
    Unstated,
}

impl Sides {
    pub fn has_back(self) -> bool {
        matches!(self, Self::Both | Self::Unstated)
    }
}

/// Where Phong's specular strength and shininess come from. `shaders/material.frag` converts each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Specular {
    /// 0.4 times the surface's own colour, with a shininess of 16.
    Default,
    /// The map's RGB multiplies `colour`.
    Phong { colour: Vec3, shininess: f32 },
    /// The map's G multiplies `roughness`, and its B `metalness`. `reflectance` is that of a non-metal.
    MetallicRoughness { metalness: f32, roughness: f32, reflectance: Vec3 },
    /// Specular-glossiness. The map's RGB multiplies `reflectance`, and its alpha `glossiness`.
    Glossiness { reflectance: Vec3, glossiness: f32 },
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour_map: None,
            opacity_map: None,
            emissive_map: None,
            normal_map: None,
            specular_map: None,
            occlusion_map: None,
            emissive: Vec3::ZERO,
            modulates_emissive: false,
            opacity: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            sides: Sides::Front,
            specular: Specular::Default,
            shading: Shading::Standard,
        }
    }
}

impl Material {
    pub const MAPS: usize = 6;

    pub fn textured(texture: Option<Arc<Texture>>) -> Self {
        Self { colour_map: texture.map(Map::new), ..Self::default() }
    }

    /// In the order of their descriptor bindings.
    pub fn maps(&self) -> [Option<&Map>; Self::MAPS] {
        if let Shading::Terrain { cliff, peak, .. } = &self.shading {
            return [self.colour_map.as_ref(), Some(cliff), Some(peak), None, None, None];
        } else if let Shading::Layered(layers) = &self.shading {
            return std::array::from_fn(|index| layers.stack.get(index).map(|layer| &layer.map));
        }
        [
            &self.colour_map,
            &self.opacity_map,
            &self.emissive_map,
            &self.normal_map,
            &self.specular_map,
            &self.occlusion_map,
        ]
        .map(Option::as_ref)
    }

    pub fn colour_texture(&self) -> Option<&Arc<Texture>> {
        self.colour_map.as_ref().map(|map| &map.texture)
    }

    /// Equal for materials that draw alike.
    pub fn key(&self) -> String {
        format!("{self:?}")
    }

    /// Its albedo and what it emits, over an area. `footprint` is as for [`Texture::sample`].
    pub fn mean_colours(&self, uv: Vec2, footprint: f32, vertex_colour: [u8; 4]) -> (Vec3, Vec3) {
        let texel =
            |map: &Option<Map>| map.as_ref().map_or(Vec3::ONE, |map| map.sample(uv, footprint).truncate());
        let emissive_map = if self.modulates_emissive { &self.colour_map } else { &self.emissive_map };
        (texel(&self.colour_map) * unpack_colour(vertex_colour), self.emissive * texel(emissive_map))
    }

    /// Roughly what is seen from afar under white light, with how far it is unlit in W.
    pub(super) fn distant_colour(&self, uv: Vec2, footprint: f32, vertex_colour: [u8; 4]) -> Vec4 {
        let (albedo, emissive) = self.mean_colours(uv, footprint, vertex_colour);
        let emitted = emissive.max_element() / (albedo + emissive).max_element().max(f32::MIN_POSITIVE);
        (albedo + emissive).min(Vec3::ONE).extend(emitted.max(f32::from(vertex_colour[3]) / 255.0))
    }

    pub fn alpha_at(&self, uv: Vec2) -> f32 {
        let map = self.opacity_map.as_ref().or(self.colour_map.as_ref());
        self.opacity * map.map_or(1.0, |map| map.sample(uv, 0.02).w)
    }
}
