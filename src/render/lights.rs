//! Lamps and dynamic lights, as `shaders/clusters.glsl` declares them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::uniforms::ViewParams;
use crate::scene::{Lamp, Lighting, MAX_LAMPS, PointLight};

/// Past this many in view, the nearest dynamic lights are kept.
const MAX_DYNAMIC_LIGHTS: usize = 64;
pub const MAX_LIGHTS: usize = MAX_LAMPS + MAX_DYNAMIC_LIGHTS;
/// Tiles across, tiles down, and depth slices.
pub const CLUSTERS: [u32; 3] = [24, 14, 32];
const LIGHTS_PER_TEXEL: usize = 5;
/// The image that holds their lists. It is within the 4,096 texels a side that every device allows.
pub const CLUSTER_IMAGE_SIZE: [u32; 2] =
    [CLUSTERS[0] * CLUSTERS[2], CLUSTERS[1] * MAX_LIGHTS.div_ceil(LIGHTS_PER_TEXEL) as u32];
const NO_SHADOW: f32 = -1.0;
/// A light with no radius ends where it has fallen to this share of the ambient light, or to `MIN_INTENSITY` in
/// the dark. Either is about one step of an 8-bit picture.
const AMBIENT_SHARE: f32 = 0.015;
const MIN_INTENSITY: f32 = 0.0004;
/// The radius of a light with no attenuation, in metres.
const MAX_RADIUS: f32 = 1e6;

/// Four texels of a texel buffer, which lavapipe reads several times faster than a storage buffer.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Light {
    pub position: Vec3,
    pub inverse_radius_squared: f32,
    pub colour: Vec3,
    pub linear: f32,
    pub direction: Vec3,
    pub quadratic: f32,
    pub cone_scale: f32,
    pub cone_offset: f32,
    pub shadow_near: f32,
    pub shadow_tile: f32,
}

impl Light {
    fn new(lamp: &Lamp, lighting: &Lighting, shadow_tile: f32) -> Self {
        let PointLight { position, linear, colour, quadratic } = lamp.light;
        let faintest = (AMBIENT_SHARE * lighting.ambient.max_element()).max(MIN_INTENSITY);
        let radius = lamp.light.reach(faintest).min(lamp.radius.unwrap_or(MAX_RADIUS));
        let (direction, cone_scale, cone_offset) = lamp.cone.map_or((Vec3::ZERO, 0.0, 1.0), |cone| {
            let (scale, offset) = cone.ramp();
            (cone.axis, scale, offset)
        });
        let (inverse_radius_squared, shadow_near) = (radius.powi(-2), lamp.shadow_near.unwrap_or(0.0));
        Self {
            position,
            linear,
            colour,
            quadratic,
            direction,
            inverse_radius_squared,
            cone_scale,
            cone_offset,
            shadow_near,
            shadow_tile,
        }
    }

    pub fn radius(&self) -> f32 {
        self.inverse_radius_squared.sqrt().recip()
    }

    pub fn is_spot(&self) -> bool {
        self.cone_scale != 0.0
    }

    pub fn casts_shadows(&self) -> bool {
        self.shadow_tile != NO_SHADOW
    }
}

/// In the level's order. Each that casts shadows takes the next six tiles of the atlas.
pub fn lamps(lighting: &Lighting) -> Vec<Light> {
    let mut tiles = (0_u16..).step_by(6).map(f32::from);
    let mut tile = |lamp: &Lamp| lamp.shadow_near.and_then(|_| tiles.next()).unwrap_or(NO_SHADOW);
    lighting.lamps.iter().map(|lamp| Light::new(lamp, lighting, tile(lamp))).collect()
}

/// The lights that reach the frustum.
pub fn visible(
    lamps: &[Light],
    dynamic: &[PointLight],
    lighting: &Lighting,
    view: &ViewParams,
) -> Vec<Light> {
    let reaches_view = |light: &Light| view.frustum.distance_to(light.position) < light.radius();
    let dynamic =
        dynamic.iter().map(|&light| Light::new(&Lamp { light, ..Lamp::default() }, lighting, NO_SHADOW));
    let mut dynamic: Vec<_> = dynamic.filter(reaches_view).collect();
    let distance = |light: &Light| light.position.distance_squared(view.camera.eye);
    dynamic.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    dynamic.truncate(MAX_DYNAMIC_LIGHTS);
    lamps.iter().copied().filter(reaches_view).chain(dynamic).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Camera;

    #[test]
    fn a_light_is_culled_only_when_it_cannot_reach_the_frustum() {
        let light =
            |z: f32| PointLight { position: Vec3::Z * z, linear: 0.0, colour: Vec3::ONE, quadratic: 1.0 };
        let dynamic =
            [light(200.0), light(-200.0), light(3.0), PointLight { quadratic: 0.0, ..light(900.0) }];
        let kept = visible(&[], &dynamic, &Lighting::default(), &ViewParams::new(Camera::default(), [16, 9]));
        assert_eq!(kept.iter().map(|light| light.position.z).collect::<Vec<_>>(), [3.0, -200.0, 900.0]);
    }

    #[test]
    fn a_light_reaches_as_far_as_its_attenuation_says() {
        for (linear, quadratic) in [(0.0, 2.0), (0.5, 0.0), (0.1, 0.08)] {
            let reach =
                PointLight { colour: Vec3::Y * 3.0, linear, quadratic, ..PointLight::default() }.reach(0.01);
            assert!((3.0 / (1.0 + linear * reach + quadratic * reach * reach) - 0.01).abs() < 1e-6);
        }
    }

    #[test]
    fn the_shaders_have_the_same_limits() {
        let source = include_str!("../../shaders/clusters.glsl");
        let [x, y, z] = CLUSTERS;
        assert!(source.contains(&format!("MAX_LIGHTS = {MAX_LIGHTS};")));
        assert!(source.contains(&format!("LIGHTS_PER_TEXEL = {LIGHTS_PER_TEXEL};")));
        assert!(source.contains(&format!("INDEX_BITS = {},", MAX_LIGHTS.ilog2() + 1)));
        assert!(CLUSTER_IMAGE_SIZE.iter().all(|&side| side <= 4096));
        assert!(source.contains(&format!("CLUSTERS = uvec3({x}, {y}, {z});")));
    }
}
