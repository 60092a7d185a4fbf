//! Ray casts against boxes and cylinders.

use glam::{Vec3, Vec3Swizzles};

use super::sweep::{Interval, LineSegment};
use super::{Aabb, Cylinder, Hit};

/// The segment from `from` to `from + delta`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub from: Vec3,
    pub delta: Vec3,
}

impl Ray {
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { from, delta: to - from }
    }

    pub fn at(self, fraction: f32) -> Vec3 {
        self.from + self.delta * fraction
    }

    pub fn bounds(self) -> Aabb {
        Aabb::around([self.from, self.at(1.0)])
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        let along = (point - self.from).dot(self.delta) / self.delta.length_squared().max(f32::MIN_POSITIVE);
        self.at(along.clamp(0.0, 1.0)).distance(point)
    }

    fn in_box(self, target: Aabb) -> Option<Interval> {
        let line = LineSegment::new(self.from, self.delta);
        let min = target.min.as_dvec3();
        let max = target.max.as_dvec3();
        line.in_rectangle(min.xz(), max.xz())?.intersection(line.in_slab(1, min.y, max.y)?)
    }

    pub fn hit_box(self, target: Aabb) -> Option<Hit> {
        LineSegment::new(self.from, self.delta).first_hit(self.in_box(target)?)
    }

    /// Those at which it enters a box and leaves it, if any of it is inside.
    pub(super) fn fractions_in(self, target: Aabb) -> Option<[f32; 2]> {
        let Interval { enter, exit, .. } = self.in_box(target)?;
        (enter <= 1.0 && exit >= 0.0).then(|| [enter.max(0.0) as f32, exit.min(1.0) as f32])
    }

    pub fn hit_cylinder(self, target: Cylinder) -> Option<Hit> {
        let line = LineSegment::new(self.from, self.delta);
        line.first_hit(line.in_cylinder(
            target.base.as_dvec3(),
            target.radius.into(),
            target.height.into(),
        )?)
    }
}
