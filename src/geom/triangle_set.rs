//! A triangle mesh for collision, with its BVH.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use parry3d::query::{ShapeCastOptions, cast_shapes};

use super::bvh::{Bvh, to_parry};
use super::{Aabb, Pose, Ray, Triangle};

/// A set is dense if it has more than this many triangles that are each under `SMALL` errors wide.
const MAX_SMALL_TRIANGLES: usize = 2000;
const SMALL: f32 = 6.0;

pub struct TriangleSet {
    triangles: Vec<Triangle>,
    bvh: Bvh,
    bounds: Aabb,
}

impl TriangleSet {
    pub fn new(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().collect();
        let bvh = Bvh::new(triangles.iter().map(|triangle| triangle.bounds()));
        let bounds = Aabb::around(triangles.iter().flat_map(|triangle| triangle.0));
        Self { triangles, bvh, bounds }
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Visits the posed triangles that may touch `region`, in world space.
    pub fn visit(&self, pose: Pose, region: Aabb, mut visitor: impl FnMut(Triangle)) {
        if pose == Pose::IDENTITY {
            return self.bvh.visit(region, |i| visitor(self.triangles[i]));
        }
        self.bvh.visit(pose.box_to_local(region), |i| {
            let [a, b, c] = self.triangles[i].0;
            let triangle = Triangle([pose.to_world(a), pose.to_world(b), pose.to_world(c)]);
            if triangle.bounds().intersects(region) {
                visitor(triangle);
            }
        });
    }

    /// The index of the first triangle that the ray crosses, and the fraction at which it does.
    pub fn cast(&self, ray: Ray) -> Option<(usize, f32)> {
        self.bvh.cast(ray, |i| self.triangles[i].crossed_by(ray))
    }

    /// A set that strays from this one by about `error`, if this one is dense.
    pub(super) fn simplified(&self, error: f32) -> Option<Self> {
        let is_small = |triangle: &&Triangle| triangle.bounds().size().max_element() < SMALL * error;
        self.triangles.iter().filter(is_small).nth(MAX_SMALL_TRIANGLES)?;
        let corners: Vec<_> = self.triangles.iter().flat_map(|triangle| triangle.0).collect();
        let (count, indices) = meshopt::generate_vertex_remap(&corners, None);
        let points = meshopt::remap_vertex_buffer(&corners, count, &indices);
        let adapter = VertexDataAdapter::new(bytemuck::cast_slice(&points), 12, 0).ok()?;
        let kept = meshopt::simplify(&indices, &adapter, 0, error, SimplifyOptions::ErrorAbsolute, None);
        Some(Self::new(kept.as_chunks().0.iter().map(|face| Triangle(face.map(|i| points[i as usize])))))
    }

    /// The fraction of `path` at which a ball first touches a triangle.
    pub fn sweep_ball(&self, path: Ray, radius: f32) -> Option<f32> {
        use parry3d::math::{Pose, Vector};
        let start = Pose::from_translation(to_parry(path.from));
        let ball = parry3d::shape::Ball::new(radius);
        let mut first: Option<f32> = None;
        for i in self.bvh.touching(path.bounds().grown(radius)) {
            let [a, b, c] = self.triangles[i].0.map(to_parry);
            let triangle = parry3d::shape::Triangle::new(a, b, c);
            let limit = ShapeCastOptions::with_max_time_of_impact(first.unwrap_or(1.0));
            let motion = to_parry(path.delta);
            if let Ok(Some(hit)) =
                cast_shapes(&start, motion, &ball, &Pose::IDENTITY, Vector::ZERO, &triangle, limit)
            {
                first = Some(hit.time_of_impact);
            }
            // Nothing comes sooner, and parry is slow over each triangle that the ball starts in.
            if first == Some(0.0) {
                break;
            }
        }
        first
    }
}
