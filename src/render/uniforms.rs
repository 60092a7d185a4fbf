//! The uniform block and the push constants that `shaders/frame.glsl` declares, and how they are filled.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::vulkan, view};
use glam::{Mat4, Vec3};

use super::specialised::{Environment, LightingMode, SpecialisedLighting};
use crate::geom::{Aabb, Frustum};
use crate::scene::{Camera, Frame, PointLight, StaticScene};

pub const MAX_POINT_LIGHTS: usize = 32;
/// A point light is culled if its intensity is below this everywhere in the frustum.
const MIN_INTENSITY: f32 = 0.004;
/// The width and height of the static and the dynamic shadow map, in texels.
pub const SHADOW_MAP_SIZES: [u32; 2] = [4096, 2048];
/// The dynamic shadow map reaches this many metres from a point ahead of the camera.
pub const DYNAMIC_SHADOW_RANGE: f32 = 36.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    pub view_projection: Mat4,
    pub light_matrices: [Mat4; 2],
    pub eye: Vec3,
    pub focal_length: f32,
    pub right: Vec3,
    pub point_light_count: u32,
    pub up: Vec3,
    pub normal_bias: f32,
    pub forward: Vec3,
    _padding: f32,
    pub environment: Environment,
    pub point_lights: [PointLight; MAX_POINT_LIGHTS],
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct PushConstants {
    pub centre: Vec3,
    pub radius: f32,
    pub colour: Vec3,
    pub shadow_map: u32,
    pub submesh: SubmeshConstants,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct SubmeshConstants {
    pub first_vertex: u32,
    pub first_instance: u32,
    pub copies: u32,
    pub first_matrix: u32,
    pub matrix_stride: u32,
    pub weights: u32,
    pub extras: u32,
    pub influences: u32,
    pub influence_count: u32,
    pub morphs: u32,
    pub morph_count: u32,
}

/// A camera, with the values that follow from the size of the viewport.
#[derive(Clone, Copy)]
pub struct ViewParams {
    pub camera: Camera,
    pub frustum: Frustum,
    aspect: f32,
    /// In pixels.
    pub focal_length: f32,
}

impl ViewParams {
    pub fn new(camera: Camera, [width, height]: [u32; 2]) -> Self {
        let aspect = width as f32 / height as f32;
        let focal_length = height as f32 / 2.0 / camera.tan_half_fov();
        Self { camera, frustum: Frustum::new(camera.view_projection(aspect)), aspect, focal_length }
    }
}

impl FrameUniforms {
    /// Also returns the lighting mode to draw with. Lights that are specialised in that mode are left out.
    pub fn new(
        frame: &Frame,
        scene: &StaticScene,
        view_params: &ViewParams,
        specialised: Option<&SpecialisedLighting>,
    ) -> (Self, LightingMode) {
        let (camera, lighting) = (&frame.camera, &frame.lighting);
        let extra = specialised.and_then(|specialised| specialised.extra_lights(lighting));
        let visible = visible_lights(extra.unwrap_or(&lighting.point_lights), view_params);
        let mode = match extra {
            None => LightingMode::Uniforms,
            Some(_) if visible.is_empty() => LightingMode::Specialised,
            Some(_) => LightingMode::Mixed,
        };
        let mut point_lights = [PointLight::default(); MAX_POINT_LIGHTS];
        point_lights[..visible.len()].copy_from_slice(&visible);
        let uniforms = Self {
            view_projection: camera.view_projection(view_params.aspect),
            light_matrices: light_matrices(scene, camera),
            eye: camera.eye,
            focal_length: view_params.focal_length,
            right: camera.aim.right() * camera.tan_half_fov() * view_params.aspect,
            point_light_count: visible.len() as u32,
            up: camera.up() * camera.tan_half_fov(),
            normal_bias: 1.5 * scene.bounds.size().length() / SHADOW_MAP_SIZES[0] as f32,
            forward: camera.aim.direction(),
            _padding: 0.0,
            environment: Environment::new(lighting),
            point_lights,
        };
        (uniforms, mode)
    }
}

/// The lights that reach the frustum. If there are too many, the brightest at the camera are kept.
fn visible_lights(point_lights: &[PointLight], view_params: &ViewParams) -> Vec<PointLight> {
    let reaches_view = |light: &&PointLight| {
        light.intensity_at(view_params.frustum.distance_to(light.position)) > MIN_INTENSITY
    };
    let mut point_lights: Vec<PointLight> = point_lights.iter().filter(reaches_view).copied().collect();
    let intensity = |light: &PointLight| light.intensity_at(light.position.distance(view_params.camera.eye));
    point_lights.sort_by(|a, b| intensity(b).total_cmp(&intensity(a)));
    point_lights.truncate(MAX_POINT_LIGHTS);
    point_lights
}

/// The sun's view-projection matrices for the static and the dynamic shadow map.
fn light_matrices(scene: &StaticScene, camera: &Camera) -> [Mat4; 2] {
    let toward_sun = scene.toward_sun.unwrap_or(Vec3::Y);
    let light_view = view::look_to_mat4(Vec3::ZERO, -toward_sun, toward_sun.any_orthonormal_vector());
    let static_bounds =
        Aabb::around(scene.bounds.grown(1.0).corners().map(|corner| light_view.transform_point3(corner)));
    // Snapping to whole texels keeps shadow edges from shimmering.
    let texel = 2.0 * DYNAMIC_SHADOW_RANGE / SHADOW_MAP_SIZES[1] as f32;
    let ahead = light_view.transform_point3(camera.eye + camera.aim.forward() * (0.7 * DYNAMIC_SHADOW_RANGE));
    let dynamic_bounds =
        Aabb::centred((ahead / texel).round() * texel, Vec3::new(1.0, 1.0, 3.0) * DYNAMIC_SHADOW_RANGE);
    // Reversed Z, as in the scene: 1 is nearest the sun.
    [static_bounds, dynamic_bounds].map(|Aabb { min, max }| {
        vulkan::orthographic(min.x, max.x, min.y, max.y, -min.z, -max.z) * light_view
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_light_is_culled_only_when_it_cannot_reach_the_frustum() {
        let light =
            |z: f32| PointLight { position: Vec3::Z * z, linear: 0.0, colour: Vec3::ONE, quadratic: 1.0 };
        let kept = visible_lights(
            &[light(200.0), light(-200.0), light(3.0)],
            &ViewParams::new(Camera::default(), [16, 9]),
        );
        assert_eq!(kept.iter().map(|light| light.position.z).collect::<Vec<_>>(), [3.0, -200.0]);
    }
}
