//! The two-sided triangle, against rays and against still or swept upright cylinders.

use glam::{Affine3A, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::sweep::{LineSegment, circle_crossings};
use super::{Aabb, Cylinder, Hit, Ray, skin};

/// Triangles are enlarged by this fraction, so that nothing slips between neighbours.
const SEAM: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    #[inline]
    pub fn bounds(self) -> Aabb {
        let [a, b, c] = self.0;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Points out of the counter-clockwise side; as long as twice the area.
    #[inline]
    pub fn scaled_normal(self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    /// Its front stays its front, even in a mirror.
    #[inline]
    pub fn transformed(self, transform: Affine3A) -> Self {
        let [a, b, c] = self.0.map(|corner| transform.transform_point3(corner));
        Self(if transform.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] })
    }

    #[inline]
    fn relative_to(self, origin: Vec3) -> [DVec3; 3] {
        let ([a, b, c], origin) = (self.0, origin.as_dvec3());
        [a.as_dvec3() - origin, b.as_dvec3() - origin, c.as_dvec3() - origin]
    }

    /// The fraction of the ray at which it crosses.
    #[inline]
    pub fn crossed_by(self, ray: Ray) -> Option<f32> {
        let vertices @ [a, b, c] = self.relative_to(ray.from);
        let normal = (b - a).cross(c - a);
        let delta = ray.delta.as_dvec3();
        let time = normal.dot(a) / normal.dot(delta);
        ((0.0..=1.0).contains(&time) && contains(vertices, delta * time)).then_some(time as f32)
    }

    /// Clips the triangle to the cylinder's height, then tests what is left against a circle in X and Z.
    pub fn overlaps(self, cylinder: Cylinder) -> bool {
        let [a, b, c] = self.relative_to(cylinder.base);
        let radius = f64::from(cylinder.radius);
        let height = f64::from(cylinder.height);
        let (mut outline, mut count) = ([DVec2::ZERO; 6], 0);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let Some(interval) = (LineSegment { from, delta: to - from }).in_slab(1, 0.0, height) else {
                continue;
            };
            if interval.enter <= 1.0 && interval.exit >= 0.0 {
                outline[count] = from.lerp(to, interval.enter.max(0.0)).xz();
                outline[count + 1] = from.lerp(to, interval.exit.min(1.0)).xz();
                count += 2;
            }
        }
        let (mut left, mut right) = (false, false);
        for i in 0..count {
            let from = outline[i];
            let edge = outline[(i + 1) % count] - outline[i];
            if edge.length_squared() < 1e-20 && count > 2 && from.length() > radius {
                continue;
            }
            let along = (-from.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
            if (from + edge * along).length() <= radius {
                return true;
            }
            left |= from.perp_dot(edge) > -1e-12;
            right |= from.perp_dot(edge) < 1e-12;
        }
        left != right
    }

    /// Sweeps a cylinder that starts clear, and returns the earliest contact among all pairs of features.
    pub fn hit_by(self, cylinder: Cylinder, delta: Vec3) -> Option<Hit> {
        let vertices @ [a, b, c] = self.relative_to(cylinder.base);
        let mut sweep = FeatureSweep {
            radius: cylinder.radius.into(),
            height: cylinder.height.into(),
            delta: delta.as_dvec3(),
            tolerance: f64::from(skin(cylinder.base)) / 2.0,
            first: None,
        };
        if sweep.face(vertices) == Face::Undecided {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if !sweep.may_reach(from, to) {
                    continue;
                }
                sweep.vertex(from);
                sweep.edge_on_side(from, to - from);
                sweep.edge_on_rim(from, to - from, 0.0);
                sweep.edge_on_rim(from, to - from, sweep.height);
            }
        }
        let (time, normal) = sweep.first?;
        Some(Hit::new(cylinder.base.as_dvec3(), sweep.delta, time.max(0.0), normal))
    }
}

/// Whether a point in the triangle's plane is inside it.
fn contains([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    let normal = (b - a).cross(c - a);
    let margin = -SEAM * normal.length_squared();
    [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= margin)
}

#[derive(PartialEq)]
enum Face {
    Decided,
    Undecided,
}

/// A swept cylinder whose base starts at the origin, and its earliest contact so far.
struct FeatureSweep {
    radius: f64,
    height: f64,
    delta: DVec3,
    /// A feature that rounding has put this far inside still stops the move.
    tolerance: f64,
    first: Option<(f64, DVec3)>,
}

impl FeatureSweep {
    #[inline]
    fn record_contact(&mut self, time: f64, normal: DVec3) {
        let approach = -normal.dot(self.delta);
        let counts = approach > 0.0 && time <= 1.0 && time * self.delta.length() >= -self.tolerance;
        if counts && self.first.is_none_or(|(earliest, _)| time < earliest) {
            self.first = Some((time, normal));
        }
    }

    /// A conservative test, from the side and from above, that lets most edges skip the exact tests.
    fn may_reach(&self, from: DVec3, to: DVec3) -> bool {
        let radius = self.radius + self.tolerance;
        let low = self.delta.min(DVec3::ZERO) - DVec3::new(radius, self.tolerance, radius);
        let high = self.delta.max(DVec3::ZERO) + DVec3::new(radius, self.height + self.tolerance, radius);
        let edge = (to - from).xz();
        let before = edge.perp_dot(from.xz());
        let after = edge.perp_dot((from - self.delta).xz());
        let gap = if before * after > 0.0 { before.abs().min(after.abs()) } else { 0.0 };
        from.min(to).cmple(high).all()
            && from.max(to).cmpge(low).all()
            && gap * gap <= radius * radius * edge.length_squared()
    }

    fn face(&mut self, vertices @ [a, b, c]: [DVec3; 3]) -> Face {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return Face::Undecided };
        let centre = DVec3::Y * (self.height / 2.0);
        let normal = if normal.dot(centre - a) < 0.0 { -normal } else { normal };
        let cap = if normal.y > 0.0 { 0.0 } else { self.height };
        let nearest = (-normal.with_y(0.0).normalize_or_zero() * self.radius).with_y(cap);
        let gap = normal.dot(nearest - a);
        let approach = -normal.dot(self.delta);
        if gap > approach.max(0.0) {
            return Face::Decided;
        }
        let time = gap.max(0.0) / approach;
        if approach > 0.0 && gap >= -self.tolerance && contains(vertices, nearest + self.delta * time) {
            self.record_contact(time, normal);
            return Face::Decided;
        }
        Face::Undecided
    }

    #[inline]
    fn vertex(&mut self, vertex: DVec3) {
        let backwards = LineSegment { from: vertex, delta: -self.delta };
        if let Some(interval) = backwards.in_cylinder(DVec3::ZERO, self.radius, self.height) {
            self.record_contact(interval.enter, -interval.normal);
        }
    }

    #[inline]
    fn edge_on_side(&mut self, from: DVec3, edge: DVec3) {
        let Some(across) = edge.cross(DVec3::Y).try_normalize() else { return };
        let normal = if across.dot(self.delta) > 0.0 { -across } else { across };
        let time = (normal.dot(from) + self.radius) / normal.dot(self.delta);
        let offset = self.delta * time - from;
        let along = offset.xz().dot(edge.xz()) / edge.xz().length_squared();
        if (0.0..=1.0).contains(&along) && (0.0..=self.height).contains(&(edge.y * along - offset.y)) {
            self.record_contact(time, normal);
        }
    }

    /// The pairs (position along the edge, time) at which the edge is at the rim's height lie on a line.
    /// Where that line is one radius from the axis, the two touch.
    fn edge_on_rim(&mut self, from: DVec3, edge: DVec3, rim_height: f64) {
        let slope = DVec2::new(edge.y, -self.delta.y);
        let Some(step) = slope.perp().try_normalize() else { return };
        let start = slope * (rim_height - from.y) / slope.length_squared();
        let delta = self.delta;
        let offset = |pair: DVec2| (edge * pair.x - delta * pair.y).xz();
        let crossings = circle_crossings(from.xz() + offset(start), offset(step), self.radius);
        for pair in crossings.into_iter().flatten().map(|crossing| start + step * crossing) {
            let radial = (from.xz() + offset(pair)) / self.radius;
            let radial = DVec3::new(radial.x, 0.0, radial.y);
            let axial = if rim_height > 0.0 { DVec3::Y } else { DVec3::NEG_Y };
            let Some(outward) = edge.cross(radial.cross(DVec3::Y)).try_normalize() else { continue };
            let outward = if outward.dot(radial + axial) < 0.0 { -outward } else { outward };
            if (0.0..=1.0).contains(&pair.x) && outward.dot(radial).min(outward.dot(axial)) >= -SEAM {
                self.record_contact(pair.y, -outward);
            }
        }
    }
}
