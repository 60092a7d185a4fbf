//! The upright cylinder: swept and overlap tests against boxes and other cylinders.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::sweep::{Interval, LineSegment};
use super::{Aabb, Hit, flat, skin};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    /// The middle of the bottom cap.
    pub base: Vec3,
    pub radius: f32,
    pub height: f32,
}

/// Bounds the work for a tiny or absurdly fast body.
const MAX_SUBSTEPS: f32 = 1024.0;

impl Cylinder {
    /// A cylinder whose core is a vertical line.
    #[inline]
    pub fn axis(base: Vec3, height: f32) -> Self {
        Self { base, radius: skin(base), height }
    }

    /// The positions strictly between this one and `end`, close enough that each cylinder overlaps the last by half.
    /// A move of ordinary length has none.
    #[inline]
    pub fn substeps(self, end: Vec3) -> impl Iterator<Item = Vec3> {
        let spacing = self.radius.min(self.height / 2.0);
        let count = (self.base.distance(end) / spacing).ceil().min(MAX_SUBSTEPS);
        (1..count as u32).map(move |step| self.base + (end - self.base) * (step as f32 / count))
    }

    #[inline]
    pub fn at(self, base: Vec3) -> Self {
        Self { base, ..self }
    }

    #[inline]
    pub fn centre(self) -> Vec3 {
        self.base + Vec3::Y * (self.height / 2.0)
    }

    /// The cylinder shrunk by the skin width. A body at rest touches the floor, but its core touches nothing.
    #[inline]
    pub fn core(self) -> Self {
        let skin = skin(self.base);
        Self {
            base: self.base + Vec3::Y * skin,
            radius: self.radius - skin,
            height: self.height - 2.0 * skin,
        }
    }

    #[inline]
    pub fn bounds(self) -> Aabb {
        let reach = Vec3::new(self.radius, 0.0, self.radius);
        Aabb { min: self.base - reach, max: self.base + reach + Vec3::Y * self.height }
    }

    #[inline]
    pub fn nearest_point(self, to: Vec3) -> Vec3 {
        let offset = to - self.base;
        self.base + flat(offset).clamp_length_max(self.radius) + Vec3::Y * offset.y.clamp(0.0, self.height)
    }

    #[inline]
    pub fn overlaps_box(self, target: Aabb) -> bool {
        self.hit_box(Vec3::ZERO, target).is_some()
    }

    #[inline]
    pub fn overlaps_cylinder(self, target: Self) -> bool {
        self.hit_cylinder(Vec3::ZERO, target).is_some()
    }

    /// Sweeps this cylinder by `delta`, as a ray from its base against the Minkowski sum of the two.
    #[inline]
    pub fn hit_cylinder(self, delta: Vec3, target: Self) -> Option<Hit> {
        let line = LineSegment::new(self.base, delta);
        let height = f64::from(self.height);
        let mut base = target.base.as_dvec3();
        base.y -= height;
        let radius = f64::from(self.radius) + f64::from(target.radius);
        line.first_hit(line.in_cylinder(base, radius, height + f64::from(target.height))?)
    }

    /// Sweeps this cylinder by `delta`. From above, the Minkowski sum is a rounded rectangle: two bars and
    /// four discs.
    pub fn hit_box(self, delta: Vec3, target: Aabb) -> Option<Hit> {
        let line = LineSegment::new(self.base, delta);
        let min = target.min.as_dvec3();
        let max = target.max.as_dvec3();
        let upright = line.in_slab(1, min.y - f64::from(self.height), max.y)?;
        let min = min.xz();
        let max = max.xz();
        let radius = f64::from(self.radius);
        let bar = |axis: DVec2| line.in_rectangle(min - axis * radius, max + axis * radius);
        let disc = |at| line.in_circle(at, radius);
        let pieces = [
            bar(DVec2::X),
            bar(DVec2::Y),
            disc(min),
            disc(max),
            disc(min.with_x(max.x)),
            disc(max.with_x(min.x)),
        ];
        let mut outline = pieces.into_iter().flatten().reduce(Interval::union)?;
        // Where two pieces meet, either may be entered first, so the normal comes from the box itself.
        let entry = (line.from + line.delta * outline.enter).xz();
        if let Some(outward) = (entry - entry.max(min).min(max)).try_normalize() {
            outline.normal = DVec3::new(outward.x, 0.0, outward.y);
        }
        line.first_hit(outline.intersection(upright)?)
    }
}
