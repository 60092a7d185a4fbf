//! A texture, and how it is laid on a surface.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::Texture;

#[derive(Clone, Debug)]
pub struct Map {
    pub texture: Arc<Texture>,
    pub sampler: Sampler,
    pub transform: Affine2,
    /// Whether it takes its coordinates from [`VertexExtras`](super::VertexExtras).
    pub uses_second_uv: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sampler {
    pub filter: Filter,
    /// For U and for V.
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Map {
    pub fn new(texture: Arc<Texture>) -> Self {
        Self { texture, sampler: Sampler::default(), transform: Affine2::IDENTITY, uses_second_uv: false }
    }

    pub(super) fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        self.texture.sample(self.transform.transform_point2(uv), footprint)
    }
}
