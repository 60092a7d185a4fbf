//! The uniform block of `shaders/frame.glsl` and the push constants of `shaders/draw.glsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::cascades::{CASCADES, ShadowViews};
use crate::geom::Frustum;
use crate::scene::{Camera, Frame, IrradianceVolume, Lighting, StaticScene};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    pub view_projection: Mat4,
    pub cascades: CascadeUniforms,
    pub eye: Vec3,
    pub focal_length: f32,
    pub right: Vec3,
    pub light_count: u32,
    pub up: Vec3,
    pub lamp_tile: u32,
    pub forward: Vec3,
    pub seconds: f32,
    pub inverse_size: Vec2,
    _padding1: Vec2,
    pub environment: Environment,
    pub volume: VolumeUniforms,
}

/// The cascades differ only in a scale and an offset across the light, so a shader needs one matrix for all four.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CascadeUniforms {
    /// To metres across the light, and the depth in every map.
    pub to_sun: Mat4,
    pub scales: Vec4,
    pub x_offsets: Vec4,
    pub y_offsets: Vec4,
}

impl CascadeUniforms {
    fn new(matrices: [Mat4; CASCADES]) -> Self {
        let scales = Vec4::from(matrices.map(|matrix| matrix.row(0).truncate().length()));
        let [x_offsets, y_offsets] = [0, 1].map(|axis| matrices.map(|matrix| matrix.w_axis[axis]).into());
        let [x, y] = [0, 1].map(|axis| matrices[0].row(axis).with_w(0.0) / scales.x);
        Self {
            to_sun: Mat4::from_cols(x, y, matrices[0].row(2), Vec4::W).transpose(),
            scales,
            x_offsets,
            y_offsets,
        }
    }
}

/// Where the irradiance volume is. With a weight of 0 it is not read.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct VolumeUniforms {
    pub origin: Vec3,
    pub inverse_unit: f32,
    pub size: Vec3,
    pub inverse_fade: f32,
    pub row: u32,
    pub slice: u32,
    pub grid_start: u32,
    pub grid_level: u32,
    pub max_light: f32,
    pub weight: f32,
    pub inverse_depth: f32,
    _padding: f32,
}

impl VolumeUniforms {
    fn new(volume: &IrradianceVolume, weight: f32) -> Self {
        let tree = &volume.tree;
        Self {
            origin: tree.origin,
            inverse_unit: tree.unit.recip(),
            size: tree.size(),
            inverse_fade: tree.unit / tree.fade,
            row: tree.grid_size.x,
            slice: tree.grid_size.x * tree.grid_size.y,
            grid_start: tree.grid_start as u32,
            grid_level: tree.grid_level,
            max_light: volume.max_light,
            weight,
            inverse_depth: (volume.image_size()[2] as f32).recip(),
            _padding: 0.0,
        }
    }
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
    pub ambient_fill: f32,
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
        (scene, frame): (&StaticScene, &Frame),
        shadows: &ShadowViews,
        light_count: usize,
        lamp_tile: u32,
    ) -> Self {
        let (camera, half_view) = (&view.camera, view.size.as_vec2() / (2.0 * view.focal_length));
        Self {
            view_projection: view.view_projection,
            cascades: CascadeUniforms::new(shadows.matrices()),
            eye: camera.eye,
            focal_length: view.focal_length,
            right: camera.aim.right() * half_view.x,
            light_count: light_count as u32,
            up: camera.up() * half_view.y,
            forward: camera.aim.direction(),
            seconds: (frame.seconds % 1000.0) as f32,
            lamp_tile,
            inverse_size: view.size.as_vec2().recip(),
            environment: Environment::new(&scene.lighting),
            volume: scene
                .irradiance_in(frame)
                .map(|(it, weight)| VolumeUniforms::new(it, weight))
                .unwrap_or_default(),
            ..Self::zeroed()
        }
    }
}
