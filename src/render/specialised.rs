//! The CPU device class alone: a level's lighting as the constants that `shaders/specialised.glsl` declares.
//!
//! lavapipe gathers every uniform lane by lane, at 22 instructions a float against 44 for all of a point light's
//! arithmetic. So this class compiles the sun, the sky and a few lamps into its pipelines, and uses clusters only
//! for the other lights. That saves a third of the empty benchmark frame.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::lights::Light;
use super::uniforms::Environment;
use crate::scene::Lighting;

const MAX_SPECIALISED_LIGHTS: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub struct SpecialisedLight {
    pub position: Vec3,
    pub linear: f32,
    pub colour: Vec3,
    pub quadratic: f32,
    pub inverse_radius_squared: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub struct SpecialisedLighting {
    /// All of the level's lamps, or none.
    pub point_light_count: u32,
    pub environment: Environment,
    pub point_lights: [SpecialisedLight; MAX_SPECIALISED_LIGHTS],
}

impl SpecialisedLighting {
    /// Takes the lamps too if they are few, and have no cones and no shadows.
    pub fn new(lighting: &Lighting, lamps: &[Light], has_shadows: bool) -> Self {
        let mut all = Self { environment: Environment::new(lighting), ..Self::default() };
        if lamps.len() <= MAX_SPECIALISED_LIGHTS && !has_shadows && !lamps.iter().any(Light::is_spot) {
            all.point_light_count = lamps.len() as u32;
            for ((light, lamp), source) in all.point_lights.iter_mut().zip(lamps).zip(&lighting.lamps) {
                let Light { position, linear, colour, quadratic, inverse_radius_squared, .. } = *lamp;
                // A radius that serves only the clusters cannot be seen. Without it, the window is compiled out.
                let inverse_radius_squared = source.radius.map_or(0.0, |_| inverse_radius_squared);
                *light = SpecialisedLight { position, linear, colour, quadratic, inverse_radius_squared };
            }
        }
        all
    }
}
