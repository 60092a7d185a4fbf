//! Finds the back faces that cannot be seen from outside. OBJ does not say which sides to draw, so both are.

use glam::Vec3;
use rayon::prelude::*;

use super::rasteriser::{faces, rasterise};
use super::{AlphaMode, Model, Sides, Submesh, connected_components};
use crate::geom::Aim;

const VIEWS: u32 = 128;
const FRONT: u8 = 1;
const BACK: u8 = 2;

/// A copy that looks the same from outside the bounding sphere, in which each connected part that shows only its
/// front is one-sided. It is `None` if there is no such part.
pub fn culled_from_outside(model: &Model, centre: Vec3, radius: f32) -> Option<Model> {
    let is_solid = |it: &Submesh| {
        it.material.sides == Sides::Unstated && it.alpha_mode() == AlphaMode::Opaque && it.copies() == 1
    };
    if !model.submeshes.iter().all(is_solid) {
        return None;
    }
    let mut seen = seen_sides(model, centre, radius).into_iter();
    let parts = model.submeshes.iter().flat_map(|submesh| split(submesh, &mut seen));
    let submeshes: Vec<_> = parts.filter(|part| !part.indices.is_empty()).collect();
    let culls_any = submeshes.iter().any(|submesh| submesh.material.sides == Sides::Front);
    culls_any.then(|| Model { name: model.name.clone(), submeshes, rig: model.rig.clone() })
}

/// `FRONT` and `BACK` bits for each face, from views all round the model.
fn seen_sides(model: &Model, centre: Vec3, radius: f32) -> Vec<u8> {
    let faces = faces(model, centre, radius);
    // A golden-angle spiral over the sphere.
    let view = |i| Aim { yaw: 2.4 * i as f32, pitch: libm::asinf((2 * i + 1) as f32 / VIEWS as f32 - 1.0) };
    let tiles: Vec<_> = (0..VIEWS).into_par_iter().map(|i| rasterise(&faces, view(i))).collect();
    let mut seen = vec![0; faces.len()];
    for (face, is_back) in tiles.iter().flatten().filter_map(|sample| sample.face) {
        seen[face] |= if is_back { BACK } else { FRONT };
    }
    seen
}

/// The two-sided part and the one-sided part. Parts that touch stay together, so that LODs open no cracks.
fn split(submesh: &Submesh, seen: &mut impl Iterator<Item = u8>) -> [Submesh; 2] {
    let positions: Vec<_> = submesh.vertices.iter().map(|vertex| vertex.position).collect();
    let (count, welded) = meshopt::generate_vertex_remap(&positions, None);
    let faces = submesh.indices.as_chunks::<3>().0;
    let parts = connected_components(count, faces.iter().map(|face| face.map(|i| welded[i as usize])));
    let part_of = |face: &[u32; 3]| parts[welded[face[0] as usize] as usize] as usize;
    let mut seen_of_part = vec![0; count];
    for (face, sides) in faces.iter().zip(seen) {
        seen_of_part[part_of(face)] |= sides;
    }
    [(false, Sides::Unstated), (true, Sides::Front)].map(|(is_one_sided, sides)| {
        let kept = faces.iter().filter(|face| (seen_of_part[part_of(face)] == FRONT) == is_one_sided);
        let mut part = submesh.with_indices(kept.flatten().copied().collect());
        part.material.sides = sides;
        part
    })
}

#[test]
fn a_box_loses_its_back_faces_and_a_flag_on_it_keeps_them() {
    let parts = |mesh: &super::MeshBuilder| {
        let mut model = mesh.model("", None);
        model.submeshes[0].material.sides = Sides::Unstated;
        let parts = culled_from_outside(&model, Vec3::ZERO, 2.0)?.submeshes;
        Some(parts.iter().map(|it| (it.material.sides, it.indices.len() / 3)).collect::<Vec<_>>())
    };
    let mut mesh = super::MeshBuilder::default();
    assert_eq!(
        parts(mesh.polygon(&[[0.0, 1.0, 0.0], [0.1, 1.0, 0.0], [0.0, 1.1, 0.0]].map(Vec3::from))),
        None
    );
    assert_eq!(parts(mesh.cuboid([-1.0; 3], [1.0; 3])).unwrap(), [(Sides::Unstated, 1), (Sides::Front, 12)]);
}
