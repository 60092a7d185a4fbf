//! A bounding volume hierarchy (BVH): `parry3d`'s, behind this crate's types.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb as ParryAabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh as ParryBvh, BvhBuildStrategy, BvhNode};

use super::{Aabb, Ray, skin};

/// The nodes that [`Bvh::cast_quickly`] may enter.
const MAX_VISITS: u32 = 1024;

pub struct Bvh(ParryBvh);

#[inline]
pub(super) fn to_parry(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

#[inline]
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

    /// The items whose boxes touch `region`.
    pub fn touching(&self, region: Aabb) -> impl Iterator<Item = usize> {
        let region = to_parry_box(region);
        self.0.leaves(move |node| node.aabb().intersects(&region)).map(|item| item as usize)
    }

    pub fn visit(&self, region: Aabb, visitor: impl FnMut(usize)) {
        self.touching(region).for_each(visitor);
    }

    /// The nearest item that the ray hits, and the fraction of the hit. `fraction_of` tests one item.
    pub fn cast(&self, ray: Ray, fraction_of: impl Fn(usize) -> Option<f32>) -> Option<(usize, f32)> {
        let ray = parry3d::query::Ray::new(to_parry(ray.from), to_parry(ray.delta));
        let (item, fraction) = self.0.cast_ray(&ray, 1.0, |item, _| fraction_of(item as usize))?;
        Some((item as usize, fraction))
    }

    /// The same with no division at each node. It may choose another of two equal hits, and in a heap of items it settles
    /// for the nearest so far, so the rules do not use it.
    #[inline]
    pub fn cast_quickly(&self, ray: Ray, fraction_of: impl Fn(usize) -> Option<f32>) -> Option<(usize, f32)> {
        // These are one instruction each, where `f32::min` and `max` also look for NaN.
        let (min, max) =
            (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
        let (from, inverse) = (ray.from.to_array(), ray.delta.recip().clamp(Vec3::MIN, Vec3::MAX).to_array());
        let visits = std::cell::Cell::new(0);
        let entry = |node: &BvhNode, limit: f32| {
            let (mins, maxs, mut enter, mut exit) =
                (node.mins().to_array(), node.maxs().to_array(), 0.0, limit);
            for axis in 0..3 {
                let reach = |side: f32| (side - from[axis]) * inverse[axis];
                let (low, high) = (reach(mins[axis]), reach(maxs[axis]));
                (enter, exit) = (max(enter, min(low, high)), min(exit, max(low, high)));
            }
            if enter <= exit && visits.replace(visits.get() + 1) < MAX_VISITS { enter } else { f32::MAX }
        };
        let (item, fraction) = self.0.find_best(1.0, entry, |item, _| fraction_of(item as usize))?;
        Some((item as usize, fraction))
    }
}
