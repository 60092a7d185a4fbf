//! The basis of the swept tests (continuous collision detection): a segment against convex shapes. They are
//! solved in `f64`, so the only error left is the rounding of the result.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// The first contact of a ray or a swept shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The time of impact, as a fraction of the move. It is 0 for a move that starts inside.
    pub fraction: f32,
    /// Where the ray's tip, or the middle of the cylinder's base, is at contact.
    pub at: Vec3,
    /// Points out of the obstacle.
    pub normal: Vec3,
}

impl Hit {
    #[inline]
    pub(super) fn new(from: DVec3, delta: DVec3, time: f64, normal: DVec3) -> Self {
        // Adding and subtracting this rounds off the error that would put a floor at 1e-17 instead of 0.
        const ROUNDER: f64 = 1024.0;
        let at = (from + delta * time + ROUNDER) - ROUNDER;
        Self { fraction: time as f32, at: at.as_vec3(), normal: normal.as_vec3() }
    }
}

#[inline]
pub fn nearest(hits: impl IntoIterator<Item = Hit>) -> Option<Hit> {
    hits.into_iter().min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

/// The skin width, which is kept between a body's core and what it touches: a millimetre, or more far from
/// the origin, where `f32` is coarser than that.
#[inline]
pub fn skin(position: Vec3) -> f32 {
    (position.abs().max_element() * 4.0 * f32::EPSILON).max(1e-3)
}

/// The times between which a line is inside a convex shape, and the normal where it enters.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub enter: f64,
    pub exit: f64,
    pub normal: DVec3,
}

impl Interval {
    const ALWAYS: Self = Self { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: DVec3::ZERO };

    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let later = if other.enter > self.enter { other } else { self };
        let exit = self.exit.min(other.exit);
        (later.enter <= exit).then_some(Self { exit, ..later })
    }

    /// Valid only for two pieces of one convex shape.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let earlier = if other.enter < self.enter { other } else { self };
        Self { exit: self.exit.max(other.exit), ..earlier }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LineSegment {
    pub from: DVec3,
    pub delta: DVec3,
}

impl LineSegment {
    #[inline]
    pub fn new(from: Vec3, delta: Vec3) -> Self {
        Self { from: from.as_dvec3(), delta: delta.as_dvec3() }
    }

    #[inline]
    pub fn first_hit(self, interval: Interval) -> Option<Hit> {
        if interval.enter > 1.0 || interval.exit <= 0.0 {
            return None;
        }
        let normal = if interval.enter.is_finite() { interval.normal } else { DVec3::Y };
        Some(Hit::new(self.from, self.delta, interval.enter.max(0.0), normal))
    }

    #[inline]
    pub fn in_slab(self, axis: usize, low: f64, high: f64) -> Option<Interval> {
        let (start, speed) = (self.from[axis], self.delta[axis]);
        if speed == 0.0 {
            return (low..=high).contains(&start).then_some(Interval::ALWAYS);
        }
        let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
        let mut normal = DVec3::ZERO;
        normal[axis] = -speed.signum();
        Some(Interval { enter: (near - start) / speed, exit: (far - start) / speed, normal })
    }

    /// In X and Z only.
    #[inline]
    pub fn in_rectangle(self, min: DVec2, max: DVec2) -> Option<Interval> {
        self.in_slab(0, min.x, max.x)?.intersection(self.in_slab(2, min.y, max.y)?)
    }

    /// In X and Z only.
    #[inline]
    pub fn in_circle(self, centre: DVec2, radius: f64) -> Option<Interval> {
        let (offset, speed) = (self.from.xz() - centre, self.delta.xz());
        if speed == DVec2::ZERO {
            return (offset.length() <= radius).then_some(Interval::ALWAYS);
        }
        let [enter, exit] = circle_crossings(offset, speed, radius)?;
        let outward = (offset + speed * enter).normalize_or_zero();
        Some(Interval { enter, exit, normal: DVec3::new(outward.x, 0.0, outward.y) })
    }

    #[inline]
    pub fn in_cylinder(self, base: DVec3, radius: f64, height: f64) -> Option<Interval> {
        self.in_slab(1, base.y, base.y + height)?.intersection(self.in_circle(base.xz(), radius)?)
    }
}

/// The two values of `t`, in order, at which `start + t * speed` is `radius` from the origin.
#[inline]
pub(super) fn circle_crossings(start: DVec2, speed: DVec2, radius: f64) -> Option<[f64; 2]> {
    let speed_squared = speed.length_squared();
    let closest = -start.dot(speed) / speed_squared;
    let half_chord_squared = radius * radius - (start + speed * closest).length_squared();
    (half_chord_squared >= 0.0).then(|| {
        let half = (half_chord_squared / speed_squared).sqrt();
        [closest - half, closest + half]
    })
}
