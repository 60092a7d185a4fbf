//! Loose triangles from a model file, and the making of what the file left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Model, Problem, Submesh, Texture, Vertex};
use crate::geom::{Aabb, Triangle};

/// Faces that meet at more than 60° keep a sharp edge.
const CREASE_COSINE: f32 = 0.5;
/// A vertex of more faces than this is the tip of a fan: it stays sharp, which keeps smoothing linear.
const MAX_SMOOTHED_FACES: usize = 64;
/// No model reaches further than a level does, which keeps every product of coordinates finite.
pub const MAX_COORDINATE: f32 = 1e9;
pub const MAX_TRIANGLES: usize = 10_000_000;

pub const NO_NORMAL: Vec3 = Vec3::ZERO;
pub const NO_UV: Vec2 = Vec2::NAN;

pub fn too_many_triangles(file: &str) -> Problem {
    Problem::in_file(file, "the model has more than the limit of 10 million triangles").help("simplify it")
}

#[derive(Default)]
pub struct Soup {
    /// By texture name.
    groups: BTreeMap<String, (Option<Arc<Texture>>, Vec<Vertex>)>,
}

impl Soup {
    /// The corners, three to a triangle, that are drawn with `texture`.
    pub fn corners(&mut self, texture: &Option<Arc<Texture>>) -> &mut Vec<Vertex> {
        let name = texture.as_ref().map(|texture| texture.name.clone()).unwrap_or_default();
        &mut self.groups.entry(name).or_insert_with(|| (texture.clone(), Vec::new())).1
    }

    pub fn into_model(self, name: &str) -> Model {
        let all = self.groups.values().flat_map(|(_, corners)| corners);
        let bounds = Aabb::around(all.map(|corner| corner.position));
        let groups = self.groups.into_values().filter(|(_, corners)| !corners.is_empty());
        let parts = groups.map(|(texture, mut corners)| {
            make_normals(&mut corners);
            make_texture_coordinates(&mut corners, bounds);
            Submesh::from_corners(&corners, texture)
        });
        Model { name: name.to_owned(), submeshes: parts.collect(), two_sided: true }
    }
}

fn scaled_normal(face: &[Vertex; 3]) -> Vec3 {
    Triangle(face.map(|corner| corner.position)).scaled_normal()
}

fn make_normals(corners: &mut [Vertex]) {
    if corners.iter().all(|corner| corner.normal != NO_NORMAL) {
        return;
    }
    let faces: Vec<Vec3> = corners.as_chunks().0.iter().map(scaled_normal).collect();
    let units: Vec<Vec3> = faces.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let positions: Vec<Vec3> = corners.iter().map(|corner| corner.position + 0.0).collect();
    let (_, places) = meshopt::generate_vertex_remap(&positions, None);
    let mut by_place: Vec<usize> = (0..corners.len()).collect();
    by_place.sort_by_key(|&corner| places[corner]);
    for meeting in by_place.chunk_by(|&a, &b| places[a] == places[b]) {
        let neighbours = if meeting.len() <= MAX_SMOOTHED_FACES { meeting } else { &[] };
        for &corner in meeting {
            if corners[corner].normal == NO_NORMAL {
                let own = units[corner / 3];
                let alike = neighbours.iter().filter(|&other| units[other / 3].dot(own) > CREASE_COSINE);
                corners[corner].normal = alike.map(|other| faces[other / 3]).sum::<Vec3>().normalize_or(own);
            }
        }
    }
}

/// Projects each face onto the side of the model's box that it faces most.
fn make_texture_coordinates(corners: &mut [Vertex], bounds: Aabb) {
    let size = bounds.size().max_element().max(f32::MIN_POSITIVE);
    for face in corners.as_chunks_mut::<3>().0 {
        let axis = scaled_normal(face).abs().max_position();
        for corner in face.iter_mut().filter(|corner| corner.uv.is_nan()) {
            let at = (corner.position - bounds.min) / size;
            corner.uv = [at.zy(), at.xz(), at.xy()][axis] * Vec2::new(1.0, -1.0) + Vec2::Y;
        }
    }
}
