//! A bounding volume hierarchy (BVH): `parry3d`'s, behind this crate's types.

use glam::Vec3;
use parry3d::bounding_volume::Aabb as ParryAabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh as ParryBvh, BvhBuildStrategy};

use super::{Aabb, Ray, skin};

pub(super) struct Bvh(ParryBvh);

pub(super) fn to_parry(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn to_parry_box(bounds: Aabb) -> ParryAabb {
    ParryAabb::new(to_parry(bounds.min), to_parry(bounds.max))
}

impl Bvh {
    pub fn new(items: impl Iterator<Item = Aabb>) -> Self {
        // The margin keeps a flat item's box from being missed through rounding.
        let boxes =
            items.map(|bounds| to_parry_box(bounds.grown(skin(bounds.min.abs().max(bounds.max.abs())))));
        Self(ParryBvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()))
    }

    pub fn visit(&self, region: Aabb, mut visitor: impl FnMut(usize)) {
        self.0.intersect_aabb(&to_parry_box(region)).for_each(|item| visitor(item as usize));
    }

    /// The nearest item that the ray hits, and the fraction of the hit. `fraction_of` tests one item.
    pub fn cast(&self, ray: Ray, fraction_of: impl Fn(usize) -> Option<f32>) -> Option<(usize, f32)> {
        let ray = parry3d::query::Ray::new(to_parry(ray.from), to_parry(ray.delta));
        let (item, fraction) = self.0.cast_ray(&ray, 1.0, |item, _| fraction_of(item as usize))?;
        Some((item as usize, fraction))
    }
}
