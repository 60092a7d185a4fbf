//! An equirectangular picture of the sky. Its middle is toward -Z, and its top straight up.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::assets::Texture;
use crate::geom::spread_over_sphere;

#[derive(Clone, Debug)]
pub struct SkyPicture(pub Arc<Texture>);

impl SkyPicture {
    /// Its colour over about ten degrees. `shaders/sky.glsl` has the same mapping.
    pub fn blurred(&self, direction: Vec3) -> Vec3 {
        let up = direction.y.clamp(-1.0, 1.0).acos() / PI;
        self.0
            .sample(Vec2::new(direction.x.atan2(-direction.z) / TAU + 0.5, up.min(0.999)), 1.0 / 32.0)
            .truncate()
    }

    /// A mean over all directions, each weighted by its Y.
    pub fn mean(&self, weight: impl Fn(f32) -> f32) -> Vec3 {
        let weighted =
            spread_over_sphere(1024).map(|it| self.blurred(it).extend(1.0) * weight(it.y).max(0.0));
        let sum: glam::Vec4 = weighted.sum();
        sum.truncate() / sum.w
    }

    /// The light that it gives to open ground.
    pub fn mean_overhead(&self) -> Vec3 {
        self.mean(|y| y)
    }
}
