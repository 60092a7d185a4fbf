//! A submesh: indexed triangles with one material, and the vertex data that deforms them.

use std::borrow::Cow;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use meshopt::VertexStream;

use super::mipmaps::Transparency;
use super::rig::{matrix_from_rows, matrix_rows};
use super::{AlphaMode, Material};
use crate::geom::Aabb;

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

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct VertexExtras {
    pub second_uv: Vec2,
    pub opacity: f32,
}

/// One joint's pull on a vertex. The weights of a vertex add up to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Influence {
    pub joint: u32,
    pub weight: f32,
}

/// What one morph target adds to a vertex, at full weight.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct MorphDelta {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The same number of items for each vertex, which is often none.
#[derive(Clone)]
pub struct Stream<T> {
    pub per_vertex: usize,
    pub items: Vec<T>,
}

impl<T> Default for Stream<T> {
    fn default() -> Self {
        Self { per_vertex: 0, items: Vec::new() }
    }
}

impl<T: Copy> Stream<T> {
    pub fn of(&self, vertex: usize) -> &[T] {
        &self.items[vertex * self.per_vertex..][..self.per_vertex]
    }

    fn gathered(&self, vertices: &[u32]) -> Self {
        Self { items: vertices.iter().flat_map(|&i| self.of(i as usize)).copied().collect(), ..*self }
    }
}

/// The vertex data that most meshes lack.
#[derive(Clone, Default)]
pub struct Streams {
    pub extras: Stream<VertexExtras>,
    pub influences: Stream<Influence>,
    pub morphs: Stream<MorphDelta>,
}

impl Streams {
    pub fn is_empty(&self) -> bool {
        self.extras.per_vertex + self.influences.per_vertex + self.morphs.per_vertex == 0
    }

    fn gathered(&self, vertices: &[u32]) -> Self {
        Self {
            extras: self.extras.gathered(vertices),
            influences: self.influences.gathered(vertices),
            morphs: self.morphs.gathered(vertices),
        }
    }
}

/// How a submesh's vertices get into its model's space.
#[derive(Clone, Default)]
pub enum Placement {
    /// They are there already.
    #[default]
    Baked,
    /// It is drawn once for each of these.
    Copies(Arc<[Affine3A]>),
    /// It is drawn once for each of a run of the rig's bindings.
    Animated(PoseRange),
}

/// Where a submesh's bindings are in a pose, in rows.
#[derive(Clone, Copy)]
pub struct PoseRange {
    pub first: usize,
    pub copies: usize,
    pub stride: usize,
    /// The offset of the morph weights in each binding.
    pub weights: usize,
}

#[derive(Clone, Default)]
pub struct Submesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub material: Material,
    pub streams: Streams,
    pub placement: Placement,
}

impl Submesh {
    /// Indexes a triangle list, merging equal vertices.
    pub fn from_corners(corners: &[Vertex], material: Material) -> Self {
        Self { material, ..Self::default() }.with_corners(corners)
    }

    /// Replaces the vertex at each index by the corner in its place, and merges those that are equal.
    pub(super) fn with_corners(&self, corners: &[Vertex]) -> Self {
        let (count, indices) = if self.streams.is_empty() {
            meshopt::generate_vertex_remap(corners, None)
        } else {
            assert_eq!(corners.len(), self.indices.len());
            let keys = [VertexStream::new(corners.as_ptr()), VertexStream::new(self.indices.as_ptr())];
            meshopt::generate_vertex_remap_multi(corners.len(), &keys, None)
        };
        let (mut vertices, mut sources) = (vec![Vertex::default(); count], vec![0; count]);
        for (i, &index) in indices.iter().enumerate() {
            vertices[index as usize] = corners[i];
            sources[index as usize] = self.indices.get(i).copied().unwrap_or(0);
        }
        self.rebuilt(vertices, indices, &sources)
    }

    /// Other triangles over the same vertices. Those are put in the order of use, and unused ones dropped.
    pub(super) fn with_indices(&self, mut indices: Vec<u32>) -> Self {
        let all: Vec<u32> = (0..self.vertices.len() as u32).collect();
        let sources = meshopt::optimize_vertex_fetch(&mut indices, &all);
        self.rebuilt(sources.iter().map(|&i| self.vertices[i as usize]).collect(), indices, &sources)
    }

    fn rebuilt(&self, vertices: Vec<Vertex>, indices: Vec<u32>, sources: &[u32]) -> Self {
        let (material, placement) = (self.material.clone(), self.placement.clone());
        Self { vertices, indices, material, placement, streams: self.streams.gathered(sources) }
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| self.vertices[index as usize]))
    }

    pub fn copies(&self) -> usize {
        match &self.placement {
            Placement::Baked => 1,
            Placement::Copies(transforms) => transforms.len(),
            Placement::Animated(range) => range.copies,
        }
    }

    pub fn is_animated(&self) -> bool {
        matches!(self.placement, Placement::Animated(_))
    }

    /// The material's alpha mode, or a cheaper one that gives the same picture.
    pub fn alpha_mode(&self) -> AlphaMode {
        let Material { alpha_mode, opacity, opacity_map, colour_map, .. } = &self.material;
        if *alpha_mode != AlphaMode::Blend || *opacity < 1.0 || self.streams.extras.per_vertex > 0 {
            return *alpha_mode;
        }
        match opacity_map.as_ref().or(colour_map.as_ref()).map(|map| map.texture.transparency()) {
            None | Some(Transparency::None) => AlphaMode::Opaque,
            Some(Transparency::Hard) => AlphaMode::Mask(0.5),
            Some(Transparency::Soft) => AlphaMode::Blend,
        }
    }

    /// One copy's vertices in the model's space. `shaders/submesh.glsl` does the same.
    pub fn posed(&self, copy: usize, pose: &[Vec4]) -> Cow<'_, [Vertex]> {
        match self.placement {
            Placement::Baked => Cow::Borrowed(&self.vertices),
            _ => (0..self.vertices.len()).map(|vertex| self.posed_vertex(vertex, copy, pose)).collect(),
        }
    }

    pub fn posed_vertex(&self, vertex: usize, copy: usize, pose: &[Vec4]) -> Vertex {
        match &self.placement {
            Placement::Baked => self.vertices[vertex],
            Placement::Copies(transforms) => self.deformed(vertex, &matrix_rows(transforms[copy]), 3),
            Placement::Animated(range) => self.deformed(
                vertex,
                &pose[range.first + copy * range.stride..][..range.stride],
                range.weights,
            ),
        }
    }

    /// Morphs and then skins a vertex by one binding's `rows`, whose morph weights start at row `weights`.
    pub(super) fn deformed(&self, index: usize, rows: &[Vec4], weights: usize) -> Vertex {
        let mut vertex = self.vertices[index];
        let weights = rows[weights..].iter().flat_map(Vec4::to_array);
        for (delta, weight) in self.streams.morphs.of(index).iter().zip(weights) {
            vertex.position += delta.position * weight;
            vertex.normal += delta.normal * weight;
        }
        let matrix = matrix_from_rows(std::array::from_fn(|row| match self.streams.influences.of(index) {
            [] => rows[row],
            influences => influences.iter().map(|it| rows[3 * it.joint as usize + row] * it.weight).sum(),
        }));
        // The cofactor matrix turns normals, and exists even where a scale is zero.
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::from);
        let normal = glam::Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * vertex.normal;
        let normal = (normal * x.dot(y.cross(z)).signum()).normalize_or(Vec3::Y);
        Vertex { position: matrix.transform_point3(vertex.position), normal, ..vertex }
    }

    /// A box that holds every copy in each of `poses`, found without posing any vertex.
    pub(super) fn loose_bounds(&self, poses: &[Vec<Vec4>]) -> Aabb {
        let own = Aabb::around(self.vertices.iter().map(|vertex| vertex.position));
        let range = match &self.placement {
            Placement::Baked => return own,
            Placement::Copies(all) => {
                return all.iter().map(|it| own.transformed(*it)).fold(Aabb::EMPTY, Aabb::union);
            }
            Placement::Animated(range) => range,
        };
        let mut reaches = vec![0.0_f32; self.streams.morphs.per_vertex];
        let mut by_joint =
            vec![if self.streams.influences.per_vertex == 0 { own } else { Aabb::EMPTY }; range.weights / 3];
        for (i, vertex) in self.vertices.iter().enumerate() {
            for (reach, delta) in reaches.iter_mut().zip(self.streams.morphs.of(i)) {
                *reach = reach.max(delta.position.abs().max_element());
            }
            for influence in self.streams.influences.of(i).iter().filter(|it| it.weight > 0.0) {
                let bounds = &mut by_joint[influence.joint as usize];
                *bounds = bounds.union(Aabb::around([vertex.position]));
            }
        }
        let bindings =
            poses.iter().flat_map(|pose| pose[range.first..].chunks(range.stride).take(range.copies));
        let boxes = bindings.flat_map(|rows| {
            let weights = rows[range.weights..].iter().flat_map(Vec4::to_array);
            let reach: f32 = reaches.iter().zip(weights).map(|(reach, weight)| reach * weight.abs()).sum();
            let joints = by_joint.iter().zip(rows.as_chunks().0).filter(|(bounds, _)| !bounds.is_empty());
            joints.map(move |(bounds, rows)| bounds.grown(reach).transformed(matrix_from_rows(*rows)))
        });
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }
}
