//! The uniform block of `shaders/frame.glsl` and the push constants of `shaders/draw.glsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::cascades::{CASCADES, ShadowViews};
use crate::geom::Frustum;
use crate::scene::{Camera, Lighting};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    pub view_projection: Mat4,
    pub shadow_matrices: [Mat4; CASCADES + 1],
    pub cascade_texels: Vec4,
    pub eye: Vec3,
    pub focal_length: f32,
    pub right: Vec3,
    pub light_count: u32,
    pub up: Vec3,
    pub height_map_texel: f32,
    pub forward: Vec3,
    pub lamp_tile: u32,
    pub inverse_size: Vec2,
    _padding: Vec2,
    pub environment: Environment,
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
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct PushConstants {
    pub centre: Vec3,
    pub radius: f32,
    pub colour: Vec3,
    pub target: u32,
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
    pub view_projection: Mat4,
    pub size: UVec2,
    /// In pixels.
    pub focal_length: f32,
}

impl ViewParams {
    pub fn new(camera: Camera, size @ [width, height]: [u32; 2]) -> Self {
        let view_projection = camera.view_projection(width as f32 / height as f32);
        let focal_length = height as f32 / 2.0 / camera.tan_half_fov();
        Self {
            camera,
            frustum: Frustum::new(view_projection),
            view_projection,
            size: size.into(),
            focal_length,
        }
    }
}

impl FrameUniforms {
    pub fn new(
        view: &ViewParams,
        lighting: &Lighting,
        shadows: &ShadowViews,
        light_count: usize,
        lamp_tile: u32,
    ) -> Self {
        let (camera, half_view) = (&view.camera, view.size.as_vec2() / (2.0 * view.focal_length));
        Self {
            view_projection: view.view_projection,
            shadow_matrices: shadows.matrices(),
            cascade_texels: Vec4::from_slice(&shadows.maps.map(|map| map.texel)),
            eye: camera.eye,
            focal_length: view.focal_length,
            right: camera.aim.right() * half_view.x,
            light_count: light_count as u32,
            up: camera.up() * half_view.y,
            height_map_texel: shadows.maps[CASCADES].texel,
            forward: camera.aim.direction(),
            lamp_tile,
            inverse_size: view.size.as_vec2().recip(),
            _padding: Vec2::ZERO,
            environment: Environment::new(lighting),
        }
    }
}
