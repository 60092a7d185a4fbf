//! The unindexed triangles of a model file. Generates the normals and texture coordinates that it left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Model, Problem, Submesh, Texture, Vertex};
use crate::geom::{Aabb, Triangle};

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

#[derive(Default)]
pub struct TriangleSoup {
    /// By texture name.
    groups: BTreeMap<String, (Option<Arc<Texture>>, Vec<Vertex>)>,
}

impl TriangleSoup {
    /// The corners, three to a triangle, that are drawn with `texture`.
    pub fn corners(&mut self, texture: &Option<Arc<Texture>>) -> &mut Vec<Vertex> {
        let name = texture.as_ref().map(|texture| texture.name.clone()).unwrap_or_default();
        &mut self.groups.entry(name).or_insert_with(|| (texture.clone(), Vec::new())).1
    }

    pub fn into_model(self, name: &str) -> Model {
        let all = self.groups.values().flat_map(|(_, corners)| corners);
        let bounds = Aabb::around(all.map(|corner| corner.position));
        let groups = self.groups.into_values().filter(|(_, corners)| !corners.is_empty());
        let submeshes = groups.map(|(texture, mut corners)| {
            generate_normals(&mut corners);
            generate_uvs(&mut corners, bounds);
            Submesh::from_corners(&corners, texture)
        });
        Model { name: name.to_owned(), submeshes: submeshes.collect(), two_sided: true }
    }
}

fn scaled_normal(face: &[Vertex; 3]) -> Vec3 {
    Triangle(face.map(|corner| corner.position)).scaled_normal()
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
