//! A model in memory: submeshes, and the rig that moves some of them.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use super::{Map, Placement, Rig, Submesh, Texture, Vertex};
use crate::geom::{Aabb, Triangle};

/// The bounds of a clip are found from this many of its poses, or fewer if they would pass `MAX_SAMPLED_ROWS`.
const BOUNDS_SAMPLES: usize = 32;
const MAX_SAMPLED_ROWS: usize = 4 << 20;

#[derive(Clone, Default)]
pub struct Model {
    pub name: String,
    pub submeshes: Vec<Submesh>,
    pub rig: Option<Arc<Rig>>,
}

impl Model {
    /// A copy in which `texture` replaces the model's own.
    pub fn with_texture(&self, texture: &Arc<Texture>) -> Self {
        let mut model = self.clone();
        for submesh in &mut model.submeshes {
            let map = submesh.material.colour_map.get_or_insert_with(|| Map::new(texture.clone()));
            map.texture = texture.clone();
        }
        model
    }

    /// Moves it by `place`, which must be a rotation, a translation and one scale. `turn` is the rotation.
    pub(super) fn place(&mut self, place: impl Fn(Vec3) -> Vec3, turn: glam::Quat) {
        let origin = place(Vec3::ZERO);
        let [x, y, z] = Vec3::AXES.map(|axis| (place(axis) - origin).into());
        let transform = Affine3A::from_cols(x, y, z, origin.into());
        self.rig = self.rig.take().map(|rig| Arc::new(Arc::unwrap_or_clone(rig).transformed(transform)));
        for submesh in &mut self.submeshes {
            match &mut submesh.placement {
                Placement::Baked => submesh.vertices.iter_mut().for_each(|vertex| {
                    (vertex.position, vertex.normal) = (place(vertex.position), turn * vertex.normal)
                }),
                Placement::Copies(all) => *all = all.iter().map(|copy| transform * *copy).collect(),
                Placement::Animated(_) => {}
            }
        }
    }

    pub fn rest_pose(&self) -> &[Vec4] {
        self.rig.as_deref().map_or(&[], Rig::rest_pose)
    }

    /// Every triangle that is drawn in `pose`, with its submesh.
    pub fn faces<'a>(&'a self, pose: &'a [Vec4]) -> impl Iterator<Item = (&'a Submesh, [Vertex; 3])> {
        let copies = self.submeshes.iter().flat_map(|it| (0..it.copies()).map(move |copy| (it, copy)));
        copies.flat_map(move |(submesh, copy)| {
            let (vertices, faces) = (submesh.posed(copy, pose), submesh.indices.as_chunks::<3>().0);
            faces.iter().map(move |face| (submesh, face.map(|index| vertices[index as usize])))
        })
    }

    /// At rest.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.faces(self.rest_pose()).map(|(_, face)| Triangle(face.map(|corner| corner.position)))
    }

    /// As it is drawn, so each copy of a mesh counts.
    pub fn triangle_count(&self) -> usize {
        self.submeshes.iter().map(|submesh| submesh.indices.len() / 3 * submesh.copies()).sum()
    }

    pub fn area(&self) -> f64 {
        self.triangles().map(|triangle| triangle.scaled_normal().as_dvec3().length() / 2.0).sum()
    }

    /// At rest.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.submeshes.iter().flat_map(|submesh| self.positions_of(submesh))
    }

    fn positions_of(&self, submesh: &Submesh) -> impl Iterator<Item = Vec3> {
        (0..submesh.copies()).flat_map(move |copy| {
            (0..submesh.vertices.len()).map(move |i| submesh.posed_vertex(i, copy, self.rest_pose()).position)
        })
    }

    /// At rest. A mesh with many copies counts by its box, so that the cost does not multiply.
    pub fn bounds(&self) -> Aabb {
        let each = self.submeshes.iter().map(|submesh| match submesh.copies() * submesh.vertices.len() {
            ..100_000 => Aabb::around(self.positions_of(submesh)),
            _ if submesh.copies() == 1 => Aabb::around(self.positions_of(submesh)),
            _ => submesh.loose_bounds(&[self.rest_pose().to_vec()]),
        });
        each.fold(Aabb::EMPTY, Aabb::union)
    }

    /// A box that holds it throughout a clip, for culling.
    pub fn bounds_during(&self, clip: usize) -> Aabb {
        let Some(rig) = &self.rig else { return self.bounds() };
        let samples = (MAX_SAMPLED_ROWS / rig.rest_pose().len()).clamp(2, BOUNDS_SAMPLES) as u32;
        let step = f64::from(rig.duration(clip)) / f64::from(samples);
        let poses: Vec<_> = (0..samples).map(|i| rig.pose(clip, f64::from(i) * step)).collect();
        let each = self.submeshes.iter().map(|submesh| {
            let bounds = submesh.loose_bounds(&poses);
            // The margin covers the motion between samples.
            bounds.grown(if submesh.is_animated() { 0.15 * bounds.size().max_element() } else { 0.0 })
        });
        each.fold(Aabb::EMPTY, Aabb::union)
    }
}
