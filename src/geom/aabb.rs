//! The axis-aligned bounding box (AABB).

use glam::{Affine3A, BVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// Indices into [`Self::corners`], counter-clockwise from outside.
    pub const FACES: [[usize; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn centred(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The bounds of the box swept by `delta`.
    #[inline]
    pub fn swept(self, delta: Vec3) -> Self {
        self.union(self.shifted(delta))
    }

    #[inline]
    pub fn shifted(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    #[inline]
    pub fn transformed(self, transform: Affine3A) -> Self {
        Self::around(self.corners().map(|corner| transform.transform_point3(corner)))
    }

    #[inline]
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Bits 0, 1 and 2 of a corner's index choose the high side in X, Y and Z.
    #[inline]
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    #[inline]
    pub fn distance_to(self, point: Vec3) -> f32 {
        self.nearest_point(point).distance(point)
    }

    #[inline]
    pub fn nearest_point(self, to: Vec3) -> Vec3 {
        to.max(self.min).min(self.max)
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
