//! A model's collision shape: its own triangles, and copies of the meshes that it repeats.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use indexmap::IndexMap;

use super::bvh::Bvh;
use super::{Aabb, Pose, Ray, Triangle, TriangleSet};

pub struct CollisionMesh {
    own: Arc<TriangleSet>,
    copies: Vec<MeshCopy>,
    /// Over the copies.
    bvh: Bvh,
    bounds: Aabb,
}

#[derive(Clone)]
pub struct MeshCopy {
    set: Arc<TriangleSet>,
    to_model: Affine3A,
    to_mesh: Affine3A,
}

impl MeshCopy {
    /// `to_model` must be invertible.
    pub fn new(set: Arc<TriangleSet>, to_model: Affine3A) -> Self {
        Self { set, to_model, to_mesh: to_model.inverse() }
    }

    fn bounds(&self) -> Aabb {
        self.set.bounds().transformed(self.to_model)
    }

    fn cast(&self, ray: Ray) -> Option<(usize, f32)> {
        let (from, delta) =
            (self.to_mesh.transform_point3(ray.from), self.to_mesh.transform_vector3(ray.delta));
        self.set.cast(Ray { from, delta })
    }
}

impl CollisionMesh {
    pub fn new(own: Arc<TriangleSet>, copies: Vec<MeshCopy>) -> Self {
        let bounds = copies.iter().map(MeshCopy::bounds).fold(own.bounds(), Aabb::union);
        Self { bvh: Bvh::new(copies.iter().map(MeshCopy::bounds)), own, copies, bounds }
    }

    pub fn of(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        Self::new(Arc::new(TriangleSet::new(triangles)), Vec::new())
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Visits the posed triangles that may touch `region`, in world space.
    pub fn visit(&self, pose: Pose, region: Aabb, mut visitor: impl FnMut(Triangle)) {
        self.own.visit(pose, region, &mut visitor);
        if self.copies.is_empty() {
            return;
        }
        let in_model = pose.box_to_local(region);
        self.bvh.visit(in_model, |i| {
            let copy = &self.copies[i];
            copy.set.visit(Pose::IDENTITY, in_model.transformed(copy.to_mesh), |triangle| {
                visitor(Triangle(triangle.transformed(copy.to_model).0.map(|corner| pose.to_world(corner))))
            });
        });
    }

    /// The fraction at which the ray first crosses a triangle, and the normal of that triangle's front.
    pub fn cast(&self, ray: Ray) -> Option<(f32, Vec3)> {
        let own = self.own.cast(ray).map(|(i, fraction)| (fraction, self.own.triangles()[i]));
        let copy = self.bvh.cast(ray, |i| Some(self.copies[i].cast(ray)?.1)).and_then(|(i, fraction)| {
            let copy = &self.copies[i];
            Some((fraction, copy.set.triangles()[copy.cast(ray)?.0].transformed(copy.to_model)))
        });
        let (fraction, triangle) = own.into_iter().chain(copy).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((fraction, triangle.scaled_normal().normalize_or(Vec3::Y)))
    }

    /// A mesh that strays from this one by about `error`, if it has dense parts to simplify.
    pub(super) fn simplified(&self, error: f32) -> Option<Self> {
        let mut largest_scales = IndexMap::new();
        for MeshCopy { set, to_model, .. } in &self.copies {
            let axes = [to_model.x_axis, to_model.y_axis, to_model.z_axis];
            let (_, scale) = largest_scales.entry(Arc::as_ptr(set)).or_insert((set, 0.0));
            *scale = axes.into_iter().map(|axis| axis.length()).fold(*scale, f32::max);
        }
        let coarse: IndexMap<_, _> = (largest_scales.into_iter())
            .filter_map(|(key, (set, scale))| Some((key, Arc::new(set.simplified(error / scale)?))))
            .collect();
        let own = self.own.simplified(error).map(Arc::new);
        let copies = self.copies.iter().map(|copy| MeshCopy {
            set: coarse.get(&Arc::as_ptr(&copy.set)).unwrap_or(&copy.set).clone(),
            ..*copy
        });
        (own.is_some() || !coarse.is_empty())
            .then(|| Self::new(own.unwrap_or_else(|| self.own.clone()), copies.collect()))
    }
}
