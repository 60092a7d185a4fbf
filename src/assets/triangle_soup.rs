//! The triangles of a model file, as they are read. Generates the normals and texture coordinates that it
//! left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;

use super::{Material, Problem, Submesh, Vertex, VertexExtras};
use crate::geom::{Aabb, CollisionMesh, MeshCopy, Triangle, TriangleSet};

/// Faces that meet at more than 60° keep a sharp edge.
const CREASE_COSINE: f32 = 0.5;
/// A vertex shared by more faces than this is left sharp, which keeps smoothing linear in time.
const MAX_SMOOTHED_FACES: usize = 64;
/// The limit on a vertex's coordinates, which keeps every product of them finite.
pub const MAX_COORDINATE: f32 = 1e9;
pub const MAX_TRIANGLES: usize = 10_000_000;

pub const NO_NORMAL: Vec3 = Vec3::ZERO;
pub const NO_UV: Vec2 = Vec2::NAN;

pub fn too_many_triangles(file: &str) -> Problem {
    Problem::in_file(file, "the model has more than the limit of 10 million triangles").help("simplify it")
}

/// The peak memory of reading a triangle and making it solid, for a mesh that shares no vertices.
pub const BYTES_PER_TRIANGLE: usize = 400;

#[derive(Default)]
pub struct TriangleSoup {
    groups: Vec<Group>,
    /// By the material's key, and whether the corners have extras.
    group_indices: IndexMap<(String, bool), GroupId>,
    /// Those that are not baked into the model's space.
    pub placed: Vec<Submesh>,
    pub solid: SolidTriangles,
}

#[derive(Clone, Copy)]
pub struct GroupId(usize);

struct Group {
    material: Material,
    /// Three to a triangle.
    corners: Vec<Vertex>,
    /// One for each corner, or none.
    extras: Vec<VertexExtras>,
}

/// What a model collides by, at rest.
#[derive(Default)]
pub struct SolidTriangles {
    /// By the name of the colour texture. Their order settles ties between hits, so replays depend on it.
    own: BTreeMap<String, Vec<Triangle>>,
    repeated: Vec<(Vec<Triangle>, Vec<Affine3A>)>,
}

fn texture_name(material: &Material) -> &str {
    material.colour_texture().map_or("", |texture| &texture.name)
}

impl SolidTriangles {
    pub fn add(&mut self, material: &Material, triangles: impl Iterator<Item = Triangle>) {
        match self.own.get_mut(texture_name(material)) {
            Some(list) => list.extend(triangles),
            None => _ = self.own.insert(texture_name(material).to_owned(), triangles.collect()),
        }
    }

    /// Each transform must be invertible.
    pub fn add_repeated(&mut self, triangles: Vec<Triangle>, transforms: Vec<Affine3A>) {
        self.repeated.push((triangles, transforms));
    }

    pub fn into_mesh(self) -> CollisionMesh {
        let copies = self.repeated.into_iter().flat_map(|(triangles, transforms)| {
            let set = Arc::new(TriangleSet::new(triangles));
            transforms.into_iter().map(move |transform| MeshCopy::new(set.clone(), transform))
        });
        CollisionMesh::new(Arc::new(TriangleSet::new(self.own.into_values().flatten())), copies.collect())
    }
}

impl TriangleSoup {
    pub fn group(&mut self, material: &Material, has_extras: bool) -> GroupId {
        *self.group_indices.entry((material.key(), has_extras)).or_insert_with(|| {
            self.groups.push(Group { material: material.clone(), corners: Vec::new(), extras: Vec::new() });
            GroupId(self.groups.len() - 1)
        })
    }

    /// Adds triangles that are drawn and solid.
    pub fn add(
        &mut self,
        GroupId(index): GroupId,
        corners: impl Iterator<Item = Vertex>,
        extras: impl Iterator<Item = VertexExtras>,
    ) {
        let group = &mut self.groups[index];
        let first = group.corners.len();
        group.corners.extend(corners);
        group.extras.extend(extras);
        self.solid.add(&group.material, group.corners[first..].as_chunks().0.iter().map(triangle));
    }

    pub fn finish(mut self) -> (Vec<Submesh>, SolidTriangles) {
        let bounds =
            Aabb::around(self.groups.iter().flat_map(|it| &it.corners).map(|corner| corner.position));
        self.groups.sort_by(|a, b| texture_name(&a.material).cmp(texture_name(&b.material)));
        let baked = self.groups.into_iter().map(|Group { material, mut corners, extras }| {
            generate_normals(&mut corners);
            generate_uvs(&mut corners, bounds);
            let mut source = Submesh { material, ..Submesh::default() };
            if !extras.is_empty() {
                let (count, indices) = meshopt::generate_vertex_remap(&extras, None);
                source.streams.extras.items = meshopt::remap_vertex_buffer(&extras, count, &indices);
                (source.streams.extras.per_vertex, source.indices) = (1, indices);
            }
            source.with_corners(&corners)
        });
        let placed = self.placed.into_iter().map(|submesh| {
            let mut corners: Vec<_> = submesh.corners().flatten().collect();
            generate_uvs(&mut corners, Aabb::around(submesh.vertices.iter().map(|vertex| vertex.position)));
            submesh.with_corners(&corners)
        });
        (baked.chain(placed).filter(|submesh| !submesh.indices.is_empty()).collect(), self.solid)
    }
}

pub fn triangle(face: &[Vertex; 3]) -> Triangle {
    Triangle(face.map(|corner| corner.position))
}

fn scaled_normal(face: &[Vertex; 3]) -> Vec3 {
    triangle(face).scaled_normal()
}

fn generate_normals(corners: &mut [Vertex]) {
    if corners.iter().all(|corner| corner.normal != NO_NORMAL) {
        return;
    }
    let faces: Vec<Vec3> = corners.as_chunks().0.iter().map(scaled_normal).collect();
    let units: Vec<Vec3> = faces.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let positions: Vec<Vec3> = corners.iter().map(|corner| corner.position + 0.0).collect();
    let (_, position_ids) = meshopt::generate_vertex_remap(&positions, None);
    let mut by_position: Vec<usize> = (0..corners.len()).collect();
    by_position.sort_by_key(|&corner| position_ids[corner]);
    for shared in by_position.chunk_by(|&a, &b| position_ids[a] == position_ids[b]) {
        let neighbours = if shared.len() <= MAX_SMOOTHED_FACES { shared } else { &[] };
        for &corner in shared {
            if corners[corner].normal == NO_NORMAL {
                let own = units[corner / 3];
                let smooth = neighbours.iter().filter(|&other| units[other / 3].dot(own) > CREASE_COSINE);
                corners[corner].normal = smooth.map(|other| faces[other / 3]).sum::<Vec3>().normalize_or(own);
            }
        }
    }
}

/// Projects each face onto the side of the model's box that it faces most.
fn generate_uvs(corners: &mut [Vertex], bounds: Aabb) {
    let size = bounds.size().max_element().max(f32::MIN_POSITIVE);
    for face in corners.as_chunks_mut::<3>().0 {
        let axis = scaled_normal(face).abs().max_position();
        for corner in face.iter_mut().filter(|corner| corner.uv.is_nan()) {
            let at = (corner.position - bounds.min) / size;
            corner.uv = [at.zy(), at.xz(), at.xy()][axis] * Vec2::new(1.0, -1.0) + Vec2::Y;
        }
    }
}
