//! A level's fixed lighting, as the specialisation constants that `shaders/lighting.glsl` declares.
//!
//! lavapipe gathers every uniform lane by lane, at 22 instructions a float against 44 for all of a point light's
//! arithmetic. So the CPU device class also compiles the lights into its pipelines, and uses those for as long
//! as a frame's lighting matches. That saves a third of the empty benchmark frame.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::scene::{Lighting, PointLight};

const MAX_SPECIALISED_LIGHTS: usize = 16;

/// Where the shaders read the lighting from. The numbers are their `LIGHTING_MODE` constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightingMode {
    Uniforms = 0,
    Specialised = 1,
    /// Specialised, plus further point lights from the uniforms, such as rockets'. Each of those costs about
    /// five times as much as a specialised one.
    Mixed = 2,
}

/// The sun, ambient light, sky and fog: all lighting but the point lights. The padding is std140's.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub struct Environment {
    pub toward_sun: Vec3,
    pub fog_density: f32,
    pub sun: Vec3,
    pub stars: f32,
    pub ambient: Vec3,
    _padding0: f32,
    pub zenith: Vec3,
    _padding1: f32,
    pub horizon: Vec3,
    _padding2: f32,
}

impl Environment {
    pub fn new(lighting: &Lighting) -> Self {
        let Lighting { toward_sun, sun, ambient, zenith, horizon, stars, fog, .. } = *lighting;
        let fog_density = 1.0 / (fog * fog);
        Self { toward_sun, fog_density, sun, stars, ambient, zenith, horizon, ..Self::default() }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub struct SpecialisedLighting {
    pub point_light_count: u32,
    pub environment: Environment,
    pub point_lights: [PointLight; MAX_SPECIALISED_LIGHTS],
}

impl SpecialisedLighting {
    /// Takes the first point lights, because a frame lists the level's own before any dynamic ones.
    pub fn new(lighting: &Lighting) -> Self {
        let count = lighting.point_lights.len().min(MAX_SPECIALISED_LIGHTS);
        let mut point_lights = Self::default().point_lights;
        point_lights[..count].copy_from_slice(&lighting.point_lights[..count]);
        Self { point_light_count: count as u32, environment: Environment::new(lighting), point_lights }
    }

    /// The point lights that `lighting` has beyond these, or `None` if it differs in any other way.
    pub fn extra_lights<'a>(&self, lighting: &'a Lighting) -> Option<&'a [PointLight]> {
        let own = &self.point_lights[..self.point_light_count as usize];
        lighting.point_lights.strip_prefix(own).filter(|_| self.environment == Environment::new(lighting))
    }
}

#[test]
fn specialised_lighting_matches_only_a_frame_that_starts_with_the_same_lights() {
    let lit_from = |heights: &[f32]| {
        let light = |height: &f32| PointLight { position: Vec3::Y * height, ..PointLight::default() };
        Lighting { point_lights: heights.iter().map(light).collect(), fog: 100.0, ..Lighting::default() }
    };
    let specialised = SpecialisedLighting::new(&lit_from(&[1.0, 2.0]));
    let extra = |lighting: Lighting| specialised.extra_lights(&lighting).map(<[_]>::len);
    assert_eq!([lit_from(&[1.0, 2.0]), lit_from(&[1.0, 2.0, 3.0])].map(extra), [Some(0), Some(1)]);
    let brighter = Lighting { sun: Vec3::ONE, ..lit_from(&[1.0, 2.0]) };
    assert_eq!([lit_from(&[1.0]), lit_from(&[1.0, 5.0]), brighter].map(extra), [None; 3]);
}
