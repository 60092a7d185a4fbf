//! The view frustum, for culling.

use std::ops::RangeInclusive;

use glam::{Mat4, Vec3};
use wide::f32x4;

use super::Aabb;

/// The four side planes, facing in, with one in each lane. Depth is left open, because the game's camera has no far
/// plane.
#[derive(Clone, Copy)]
pub struct Frustum {
    normals: [f32x4; 3],
    offsets: f32x4,
}

impl Frustum {
    pub fn new(view_projection: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        let [x, y, z, offsets] = [0, 1, 2, 3].map(|part| f32x4::from(planes.map(|plane| plane[part])));
        Self { normals: [x, y, z], offsets }
    }

    /// How far a box reaches into the inner side of each plane.
    #[inline]
    fn depths(&self, Aabb { min, max }: Aabb) -> f32x4 {
        let [x, y, z] = self.normals;
        (x * min.x).fast_max(x * max.x)
            + (y * min.y).fast_max(y * max.y)
            + (z * min.z).fast_max(z * max.z)
            + self.offsets
    }

    /// A lower bound on the distance, and 0 inside.
    #[inline]
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let [x, y, z] = self.normals;
        let [a, b, c, d] = (-(x * point.x + y * point.y + z * point.z + self.offsets)).to_array();
        a.max(b).max(c.max(d)).max(0.0)
    }

    /// The box must not be empty.
    #[inline]
    pub fn sees_box(&self, bounds: Aabb) -> bool {
        self.depths(bounds).simd_ge(f32x4::ZERO).all()
    }

    /// The part of a box's extent in X that it may see. It is empty if that is none.
    pub fn seen_x(&self, bounds: Aabb) -> RangeInclusive<f32> {
        let (mut low, mut high) = (bounds.min.x, bounds.max.x);
        let depths = self.depths(Aabb { min: bounds.min.with_x(0.0), max: bounds.max.with_x(0.0) });
        for (depth, slope) in depths.to_array().into_iter().zip(self.normals[0].to_array()) {
            // NaN, for a plane that is along X and touches the box, changes neither.
            if slope >= 0.0 { low = low.max(-depth / slope.abs()) } else { high = high.min(depth / -slope) }
        }
        low..=high
    }
}
