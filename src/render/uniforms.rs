//! The blocks that `shaders/frame.glsl` declares, and what goes in them.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::vulkan, view};
use glam::{Mat4, Vec3};

use super::baked::{Air, BakedLight, LightSource};
use crate::geom::{Aabb, Frustum};
use crate::scene::{Camera, Frame, PointLight, StaticScene};

pub const MAX_LAMPS: usize = 32;
/// A lamp is left out when nothing in view gets more light from it than this.
const FAINTEST: f32 = 0.004;
/// The sides of the shadow maps, in texels: of what stands still, then of what moves.
pub const SHADOW_SIDES: [u32; 2] = [4096, 2048];
/// What moves casts shadows within this many metres of a point ahead of the eye.
const MOVING_SHADOW_REACH: f32 = 36.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    view_projection: [f32; 16],
    sun_views: [[f32; 16]; 2],
    eye: Vec3,
    focal_length: f32,
    right: Vec3,
    lamp_count: u32,
    up: Vec3,
    shadow_lift: f32,
    forward: Vec3,
    _padding: f32,
    air: Air,
    lamps: [PointLight; MAX_LAMPS],
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct DrawConstants {
    pub centre: Vec3,
    pub radius: f32,
    pub colour: Vec3,
    pub sun_view: u32,
}

/// A camera in front of a target of some size.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub frustum: Frustum,
    aspect: f32,
    /// The height in pixels of a metre, a metre away.
    pub focal_length: f32,
}

impl Lens {
    pub fn new(camera: Camera, [width, height]: [u32; 2]) -> Self {
        let aspect = width as f32 / height as f32;
        let focal_length = height as f32 / 2.0 / camera.half_height();
        Self { camera, frustum: Frustum::new(camera.view_projection(aspect)), aspect, focal_length }
    }
}

impl FrameUniforms {
    /// Also says which shaders to draw the frame with. Lamps that those have baked in are left out.
    pub fn new(
        frame: &Frame,
        scene: &StaticScene,
        lens: &Lens,
        baked: Option<&BakedLight>,
    ) -> (Self, LightSource) {
        let (camera, light) = (&frame.camera, &frame.light);
        let added = baked.and_then(|baked| baked.lamps_added_by(light));
        let chosen = lamps_that_matter(added.unwrap_or(&light.lamps), lens);
        let source = match added {
            None => LightSource::Uniforms,
            Some(_) if chosen.is_empty() => LightSource::Baked,
            Some(_) => LightSource::Both,
        };
        let mut lamps = [PointLight::default(); MAX_LAMPS];
        lamps[..chosen.len()].copy_from_slice(&chosen);
        let sun_views = sun_views(scene, camera);
        let uniforms = Self {
            view_projection: camera.view_projection(lens.aspect).to_cols_array(),
            sun_views: sun_views.map(|view| view.to_cols_array()),
            eye: camera.eye,
            focal_length: lens.focal_length,
            right: camera.aim.right() * camera.half_height() * lens.aspect,
            lamp_count: chosen.len() as u32,
            up: camera.up() * camera.half_height(),
            shadow_lift: 1.5 * scene.bounds.size().length() / SHADOW_SIDES[0] as f32,
            forward: camera.aim.direction(),
            _padding: 0.0,
            air: Air::of(light),
            lamps,
        };
        (uniforms, source)
    }
}

/// Those whose light reaches into the view; of too many, the strongest at the eye.
fn lamps_that_matter(lamps: &[PointLight], lens: &Lens) -> Vec<PointLight> {
    let reaches_view =
        |lamp: &&PointLight| lamp.strength_at(lens.frustum.distance_to(lamp.position)) > FAINTEST;
    let mut lamps: Vec<PointLight> = lamps.iter().filter(reaches_view).copied().collect();
    let strength = |lamp: &PointLight| lamp.strength_at(lamp.position.distance(lens.camera.eye));
    lamps.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    lamps.truncate(MAX_LAMPS);
    lamps
}

fn sun_views(scene: &StaticScene, camera: &Camera) -> [Mat4; 2] {
    let toward_sun = scene.toward_sun.unwrap_or(Vec3::Y);
    let turn = view::look_to_mat4(Vec3::ZERO, -toward_sun, toward_sun.any_orthonormal_vector());
    let all = Aabb::around(scene.bounds.grown(1.0).corners().map(|corner| turn.transform_point3(corner)));
    // Moving in whole texels keeps the edges of shadows from crawling.
    let texel = 2.0 * MOVING_SHADOW_REACH / SHADOW_SIDES[1] as f32;
    let ahead = turn.transform_point3(camera.eye + camera.aim.forward() * (0.7 * MOVING_SHADOW_REACH));
    let near = Aabb::centred((ahead / texel).round() * texel, Vec3::new(1.0, 1.0, 3.0) * MOVING_SHADOW_REACH);
    // Depth is reversed here as in the scene: 1 is nearest the sun.
    [all, near]
        .map(|Aabb { min, max }| vulkan::orthographic(min.x, max.x, min.y, max.y, -min.z, -max.z) * turn)
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    #[test]
    fn the_layouts_are_the_shaders() {
        let offsets = [
            offset_of!(FrameUniforms, sun_views),
            offset_of!(FrameUniforms, eye),
            offset_of!(FrameUniforms, lamp_count),
            offset_of!(FrameUniforms, air),
            offset_of!(FrameUniforms, lamps),
        ];
        assert_eq!(offsets, [64, 192, 220, 256, 336]);
        assert_eq!((size_of::<FrameUniforms>(), size_of::<PointLight>()), (336 + 32 * 32, 32));
        assert_eq!((offset_of!(DrawConstants, colour), size_of::<DrawConstants>()), (16, 32));
    }

    #[test]
    fn a_lamp_is_skipped_only_when_its_light_cannot_be_seen() {
        let lamp =
            |z: f32| PointLight { position: Vec3::Z * z, linear: 0.0, colour: Vec3::ONE, quadratic: 1.0 };
        let kept = lamps_that_matter(
            &[lamp(200.0), lamp(-200.0), lamp(3.0)],
            &Lens::new(Camera::default(), [16, 9]),
        );
        assert_eq!(kept.iter().map(|lamp| lamp.position.z).collect::<Vec<_>>(), [3.0, -200.0]);
    }
}
