//! Checks the swept tests against an oracle that shares no code with them: a search along the path for the
//! first point at which a plain distance formula reaches zero.

use glam::{DVec3, Vec3, Vec3Swizzles};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::*;

const CASES: usize = 100_000;

/// Half of all numbers fall on a coarse grid and many are zero, which makes grazing, parallel, end-cap
/// and start-inside cases common.
struct Cases(Pcg32);

impl Cases {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    fn number(&mut self, limit: f32) -> f32 {
        let value = (self.0.next_u32() as f32 / u32::MAX as f32 * 2.0 - 1.0) * limit;
        match self.0.next_u32() % 8 {
            0 | 1 => 0.0,
            2 | 3 => (value * 2.0).round() / 2.0,
            _ => value,
        }
    }

    fn vector(&mut self, limit: f32) -> Vec3 {
        Vec3::new(self.number(limit), self.number(limit), self.number(limit))
    }

    fn cylinder(&mut self) -> Cylinder {
        let (radius, height) = (self.number(1.0).abs() + 0.5, self.number(1.5).abs() + 0.5);
        Cylinder { base: self.vector(3.0), radius, height }
    }

    fn aabb(&mut self) -> Aabb {
        let min = self.vector(2.0);
        Aabb { min, max: min + self.vector(3.0).abs() + 0.5 }
    }
}

/// Zero or less where the two overlap. Convex in `at`, so it has one minimum along a line.
fn gap_to_box(at: DVec3, moving: Cylinder, target: Aabb) -> f64 {
    let (min, max) = (target.min.as_dvec3(), target.max.as_dvec3());
    let beyond = (min - at).max(at - max).xz();
    let across = beyond.max(glam::DVec2::ZERO).length() + beyond.max_element().min(0.0);
    (across - f64::from(moving.radius)).max(at.y - max.y).max(min.y - at.y - f64::from(moving.height))
}

fn gap_to_cylinder(at: DVec3, moving: Cylinder, target: Cylinder) -> f64 {
    let offset = at - target.base.as_dvec3();
    let across = offset.xz().length() - f64::from(moving.radius) - f64::from(target.radius);
    across.max(offset.y - f64::from(target.height)).max(-offset.y - f64::from(moving.height))
}

#[derive(Debug, Default)]
struct Coverage {
    grazing: usize,
    parallel: usize,
    caps: usize,
    inside: usize,
    misses: usize,
}

impl Coverage {
    fn check(&mut self, from: Vec3, delta: Vec3, hit: Option<Hit>, gap: impl Fn(DVec3) -> f64) {
        let gap_at = |time: f64| gap(from.as_dvec3() + delta.as_dvec3() * time);
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..60 {
            let third = (high - low) / 3.0;
            if gap_at(low + third) <= gap_at(high - third) { high -= third } else { low += third }
        }
        let case = format_args!("{from} by {delta}: {hit:?}");
        self.parallel += usize::from(delta.y == 0.0 || delta.xz() == glam::Vec2::ZERO);
        if gap_at(low).abs() < 1e-6 {
            self.grazing += 1;
            assert!(hit.is_none_or(|hit| gap_at(hit.fraction.into()).abs() < 1e-5), "{case}");
        } else if gap_at(low) > 0.0 {
            self.misses += 1;
            assert!(hit.is_none(), "{case}");
        } else if gap_at(0.0) < -1e-6 {
            self.inside += 1;
            assert_eq!(hit.map(|hit| hit.fraction), Some(0.0), "{case}");
        } else {
            let hit = hit.unwrap_or_else(|| panic!("{case}"));
            self.caps += usize::from(hit.normal.y != 0.0);
            assert!(f64::from(hit.fraction) <= low + 1e-6 && gap(hit.at.as_dvec3()).abs() < 1e-5, "{case}");
            assert!(gap((hit.at + hit.normal * 0.01).as_dvec3()) > 0.009, "normal of {case}");
        }
    }

    fn assert_broad(self) {
        let rarest = [self.grazing, self.parallel, self.caps, self.inside, self.misses].into_iter().min();
        assert!(rarest >= Some(200), "{self:?}");
    }
}

fn agrees_on_every_case(seed: u64, case: impl Fn(&mut Cases, &mut Coverage)) {
    let (mut cases, mut coverage) = (Cases::new(seed), Coverage::default());
    for _ in 0..CASES {
        case(&mut cases, &mut coverage);
    }
    coverage.assert_broad();
}

const POINT: Cylinder = Cylinder { base: Vec3::ZERO, radius: 0.0, height: 0.0 };

#[test]
fn cylinder_against_cylinder() {
    agrees_on_every_case(1, |cases, coverage| {
        let (moving, delta, target) = (cases.cylinder(), cases.vector(6.0), cases.cylinder());
        let hit = moving.hit_cylinder(delta, target);
        coverage.check(moving.base, delta, hit, |at| gap_to_cylinder(at, moving, target));
    });
}

#[test]
fn cylinder_against_box() {
    agrees_on_every_case(2, |cases, coverage| {
        let (moving, delta, target) = (cases.cylinder(), cases.vector(6.0), cases.aabb());
        coverage
            .check(moving.base, delta, moving.hit_box(delta, target), |at| gap_to_box(at, moving, target));
    });
}

#[test]
fn ray_against_box() {
    agrees_on_every_case(3, |cases, coverage| {
        let (ray, target) = (Ray { from: cases.vector(3.0), delta: cases.vector(6.0) }, cases.aabb());
        coverage.check(ray.from, ray.delta, ray.hit_box(target), |at| gap_to_box(at, POINT, target));
    });
}

#[test]
fn ray_against_cylinder() {
    agrees_on_every_case(4, |cases, coverage| {
        let ray = Ray { from: cases.vector(3.0), delta: cases.vector(6.0) };
        let target = cases.cylinder();
        coverage
            .check(ray.from, ray.delta, ray.hit_cylinder(target), |at| gap_to_cylinder(at, POINT, target));
    });
}

fn resized(cylinder: Cylinder, by: f32) -> Cylinder {
    let Cylinder { base, radius, height } = cylinder;
    Cylinder { base: base - Vec3::Y * by, radius: radius + by, height: height + 2.0 * by }
}

#[test]
fn a_triangle_overlaps_a_cylinder_where_parry_says_so() {
    use parry3d::{math::Pose, query::distance, shape};
    let mut cases = Cases::new(5);
    for _ in 0..CASES / 5 {
        let (triangle, cylinder) = (Triangle([(); 3].map(|()| cases.vector(4.0))), cases.cylinder());
        if triangle.scaled_normal().length() < 0.01 {
            continue;
        }
        let [a, b, c] = triangle.0.map(bvh::to_parry);
        let pose = Pose::from_translation(bvh::to_parry(cylinder.centre()));
        let gap = |by: f32| {
            let body = shape::Cylinder::new(cylinder.height / 2.0 + by, cylinder.radius + by);
            distance(&pose, &body, &Pose::IDENTITY, &shape::Triangle::new(a, b, c)).unwrap().distance
        };
        let right = if triangle.overlaps(cylinder) { gap(0.02) < 0.02 } else { gap(-0.02) > 0.0 };
        assert!(right, "{triangle:?} {cylinder:?}");
    }
}

#[test]
fn a_cylinder_stops_at_its_first_touch_of_a_triangle() {
    let (mut cases, mut hits) = (Cases::new(6), 0);
    for _ in 0..CASES {
        let triangle = Triangle([(); 3].map(|()| cases.vector(3.0)));
        let (moving, delta) = (cases.cylinder(), cases.vector(6.0));
        if triangle.overlaps(resized(moving, 1e-3)) {
            continue;
        }
        let hit = triangle.hit_by(moving, delta);
        let free = delta * hit.map_or(1.0, |hit| hit.fraction);
        for step in 0..=16 {
            let midway = moving.at(moving.base + free * (step as f32 / 16.0));
            assert!(!triangle.overlaps(resized(midway, -1e-3)), "{triangle:?} {moving:?} {delta}");
        }
        if let Some(hit) = hit {
            hits += 1;
            assert!(triangle.overlaps(resized(moving.at(hit.at), 1e-3)), "{triangle:?} {moving:?} {delta}");
        }
    }
    assert!(hits > 5_000, "{hits}");
}

#[test]
fn a_cylinder_is_round_at_the_corner_of_a_box() {
    let body = Cylinder { base: Vec3::new(1.4, 0.0, 1.4), radius: 0.5, height: 1.0 };
    let cube = Aabb { min: Vec3::ZERO, max: Vec3::ONE };
    assert!(body.bounds().intersects(cube) && !body.overlaps_box(cube));
}

#[test]
fn angles_turn_as_level_files_say() {
    let quarter = std::f32::consts::FRAC_PI_2;
    assert!(Aim::from_yaw(quarter).direction().abs_diff_eq(Vec3::X, 1e-6));
    assert!(Aim::default().right().abs_diff_eq(Vec3::X, 1e-6));
    let aim = Aim { yaw: 0.7, pitch: 0.4 };
    assert!(aim.direction().y < 0.0 && aim.direction().abs_diff_eq(aim.rotation() * Vec3::NEG_Z, 1e-6));
    assert!(Aim::along(aim.direction()).direction().abs_diff_eq(aim.direction(), 1e-6));
}
