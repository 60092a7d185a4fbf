//! The view frustum, for culling.

use glam::{Mat4, Vec3, Vec4};

use super::Aabb;

/// The four side planes, facing in. Depth is left open, because the game's camera has no far plane.
#[derive(Clone, Copy)]
pub struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn new(view_projection: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        Self([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()))
    }

    /// A lower bound on the distance, and 0 inside.
    #[inline]
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let [a, b, c, d] = &self.0;
        let outside = |plane: &Vec4| -(plane.truncate().dot(point) + plane.w);
        outside(a).max(outside(b)).max(outside(c).max(outside(d))).max(0.0)
    }

    pub fn sees_box(&self, bounds: Aabb) -> bool {
        self.0.iter().all(|plane| {
            let farthest_in = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            plane.truncate().dot(farthest_in) + plane.w >= 0.0
        })
    }
}
