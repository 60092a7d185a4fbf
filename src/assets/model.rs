//! A model in memory: indexed triangles, with one submesh for each texture.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::Texture;
use crate::geom::{Aabb, Triangle};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// V runs down the image.
    pub uv: Vec2,
    /// From `pack_colour`.
    pub colour: [u8; 4],
}

#[derive(Clone, Default)]
pub struct Submesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub texture: Option<Arc<Texture>>,
}

impl Submesh {
    /// Indexes a triangle list, merging equal vertices.
    pub fn from_corners(corners: &[Vertex], texture: Option<Arc<Texture>>) -> Self {
        let (count, indices) = meshopt::generate_vertex_remap(corners, None);
        let mut vertices = vec![Vertex::default(); count];
        for (corner, &index) in corners.iter().zip(&indices) {
            vertices[index as usize] = *corner;
        }
        Self { vertices, indices, texture }
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| self.vertices[index as usize]))
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub name: String,
    pub submeshes: Vec<Submesh>,
    /// Set for models from files, whose winding cannot be trusted.
    pub two_sided: bool,
}

impl Model {
    /// A copy in which `texture` replaces the model's own.
    pub fn with_texture(&self, texture: &Arc<Texture>) -> Self {
        let mut model = self.clone();
        for submesh in &mut model.submeshes {
            submesh.texture = Some(texture.clone());
        }
        model
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.submeshes
            .iter()
            .flat_map(Submesh::corners)
            .map(|face| Triangle(face.map(|corner| corner.position)))
    }

    pub fn triangle_count(&self) -> usize {
        self.submeshes.iter().map(|submesh| submesh.indices.len() / 3).sum()
    }

    pub fn area(&self) -> f64 {
        self.triangles().map(|triangle| triangle.scaled_normal().as_dvec3().length() / 2.0).sum()
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.submeshes.iter().flat_map(|submesh| &submesh.vertices).map(|vertex| vertex.position)
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions())
    }
}
