//! A convex polygon, as clipping leaves it.

use glam::Vec3;

use super::Aabb;

#[derive(Clone, Debug)]
pub struct Polygon(pub Vec<Vec3>);

impl Polygon {
    /// The part on which a linear function is not negative, by Sutherland and Hodgman's method.
    pub fn clipped(self, depth: impl Fn(Vec3) -> f32) -> Option<Self> {
        if self.0.iter().all(|&point| depth(point) >= 0.0) {
            return Some(self);
        }
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
            kept.extend((depth(from) >= 0.0).then_some(from));
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                kept.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
        }
        (kept.len() >= 3).then_some(Self(kept))
    }

    pub fn within(self, region: Aabb) -> Option<Self> {
        (0..3).try_fold(self, |polygon, axis| {
            polygon
                .clipped(|point| point[axis] - region.min[axis])?
                .clipped(|point| region.max[axis] - point[axis])
        })
    }

    /// Its normal times its area.
    pub fn vector_area(&self) -> Vec3 {
        self.0.windows(2).map(|edge| (edge[0] - self.0[0]).cross(edge[1] - self.0[0])).sum::<Vec3>() / 2.0
    }

    /// The mean of its corners.
    pub fn middle(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / self.0.len() as f32
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(super::testing::seeded_cases(200))]

    #[test]
    fn the_octants_of_a_box_share_out_a_triangle_in_it(corners in proptest::array::uniform9(-1_f32..1.0)) {
        let whole = Polygon(corners.as_chunks::<3>().0.iter().map(|&corner| Vec3::from(corner)).collect());
        let mut sum = Vec3::ZERO;
        for corner in Aabb::centred(Vec3::ZERO, Vec3::ONE).corners() {
            let octant = Aabb::around([corner, Vec3::splat(0.01)]);
            let Some(part) = whole.clone().within(octant) else { continue };
            proptest::prop_assert!(part.0.iter().all(|&point| octant.distance_to(point) < 1e-5));
            sum += part.vector_area();
        }
        proptest::prop_assert!(sum.abs_diff_eq(whole.vector_area(), 1e-4));
    }
}
