//! Splits a blended submesh into its connected parts, so that each can be sorted by depth.

use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::assets::{Submesh, connected_components};
use crate::geom::Aabb;

/// Past this many, neighbours in the file's order are merged.
const MAX_ISLANDS: usize = 2048;

/// One connected part of one copy of a submesh.
#[derive(Clone)]
pub struct Island {
    pub indices: Range<u32>,
    pub copy: u32,
    /// In the model's space, at rest.
    pub centre: Vec3,
}

/// Returns the indices in a new order, in which each island is a run.
pub fn split(submesh: &Submesh, rest_pose: &[Vec4]) -> (Vec<u32>, Vec<Island>) {
    let mut faces = submesh.indices.as_chunks::<3>().0.to_vec();
    let roots = connected_components(submesh.vertices.len(), faces.iter().copied());
    faces.sort_by_key(|face| roots[face[0] as usize]);
    let lengths: Vec<_> =
        faces.chunk_by(|a, b| roots[a[0] as usize] == roots[b[0] as usize]).map(<[_]>::len).collect();

    let (indices, mut islands, mut start) = (faces.into_flattened(), Vec::new(), 0);
    for merged in lengths.chunks((lengths.len() * submesh.copies()).div_ceil(MAX_ISLANDS).max(1)) {
        let end = start + 3 * merged.iter().sum::<usize>();
        let extremes = extreme_vertices(submesh, &indices[start..end]);
        islands.extend((0..submesh.copies()).map(|copy| {
            let points =
                extremes.iter().map(|&vertex| submesh.posed_vertex(vertex, copy, rest_pose).position);
            Island {
                indices: start as u32..end as u32,
                copy: copy as u32,
                centre: Aabb::around(points).centre(),
            }
        }));
        start = end;
    }
    (indices, islands)
}

/// Those that touch the bounding box.
fn extreme_vertices(submesh: &Submesh, indices: &[u32]) -> Vec<usize> {
    let furthest = |direction: Vec3| {
        let along = |vertex: &usize| submesh.vertices[*vertex].position.dot(direction);
        indices.iter().map(|&index| index as usize).max_by(|a, b| along(a).total_cmp(&along(b)))
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(furthest).collect()
}
