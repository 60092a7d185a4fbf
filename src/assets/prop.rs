//! A model that moves, with its levels of detail.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Impostor, Model, Submesh, Vertex};

/// The first simplified level may be off by this much of the model's size, and each next by `STEP`
/// times more. Steps this small keep a change of level under a pixel.
const FIRST_ERROR: f32 = 0.001;
const STEP: f32 = 1.5;
const LEVELS: i32 = 13;

pub struct Lod {
    pub model: Model,
    /// How far its surface may be from the full model's, in model units.
    pub error: f32,
}

pub struct Prop {
    /// The full model, then ever coarser ones.
    pub lods: Vec<Lod>,
    /// What stands in for it when it is a few pixels tall.
    pub impostor: Option<Impostor>,
    /// The bounding sphere.
    pub centre: Vec3,
    pub radius: f32,
    pub casts_shadow: bool,
}

impl Prop {
    /// For a shape that is already as simple as it can be.
    pub fn plain(model: Model) -> Self {
        let centre = model.bounds().centre();
        let radius = model.positions().map(|at| at.distance(centre)).fold(0.0, f32::max);
        Self { lods: vec![Lod { model, error: 0.0 }], impostor: None, centre, radius, casts_shadow: true }
    }

    pub fn with_lods(model: Model) -> Self {
        let size = model.bounds().size().max_element();
        let mut prop = Self::plain(map_parts(&model, |part| reordered(part, &part.indices)));
        for error in (0..LEVELS).map(|level| size * FIRST_ERROR * STEP.powi(level)) {
            // Starting from a level with a small share of this error is far quicker, and as good.
            let source =
                prop.lods.iter().rfind(|detail| detail.error < error / 4.0).map_or(&model, |d| &d.model);
            let coarser = map_parts(source, |part| simplified(part, error));
            let finer = prop.lods[prop.lods.len() - 1].model.triangle_count();
            if (12..finer * 9 / 10).contains(&coarser.triangle_count()) {
                prop.lods.push(Lod { model: coarser, error });
            }
        }
        prop
    }

    /// The coarsest level that is off by no more than `error`.
    #[inline]
    pub fn lod_within(&self, error: f32) -> usize {
        self.lods.iter().rposition(|detail| detail.error <= error).unwrap_or(0)
    }
}

fn map_parts(model: &Model, change: impl Fn(&Submesh) -> Submesh) -> Model {
    let parts = model.submeshes.iter().map(change).filter(|part| !part.indices.is_empty()).collect();
    Model { name: model.name.clone(), submeshes: parts, two_sided: model.two_sided }
}

/// Weighs normals and colours too, so that eyes and creases last longer than their size would earn.
fn simplified(part: &Submesh, error: f32) -> Submesh {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&part.vertices), size_of::<Vertex>(), 0)
        .expect("a vertex starts with its position");
    let attributes: Vec<[f32; 6]> = (part.vertices.iter())
        .map(|Vertex { normal, colour, .. }| {
            let [r, g, b, _] = colour.map(|channel| f32::from(channel) / 255.0);
            [normal.x, normal.y, normal.z, r, g, b]
        })
        .collect();
    let indices = meshopt::simplify_with_attributes_and_locks(
        &part.indices,
        &positions,
        attributes.as_flattened(),
        &[0.1, 0.1, 0.1, 0.4, 0.4, 0.4],
        size_of::<[f32; 6]>(),
        &vec![false; part.vertices.len()],
        0,
        error,
        SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive,
        None,
    );
    let mut coarse = reordered(part, &indices);
    smooth_normals(&mut coarse);
    coarse
}

/// A vertex that is left keeps the normal of its own spot, bumps and all, but now stands for a wide patch.
/// Leaning it toward the patch's gains half a decibel.
fn smooth_normals(part: &mut Submesh) {
    let mut sums = vec![Vec3::ZERO; part.vertices.len()];
    for face in part.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| part.vertices[face[corner] as usize].position);
        for &index in face {
            sums[index as usize] += (b - a).cross(c - a);
        }
    }
    for (vertex, sum) in part.vertices.iter_mut().zip(sums) {
        vertex.normal = vertex.normal.lerp(sum.normalize_or(vertex.normal), 0.6).normalize_or(vertex.normal);
    }
}

/// In vertex-cache order, without unused vertices.
fn reordered(part: &Submesh, indices: &[u32]) -> Submesh {
    let mut indices = meshopt::optimize_vertex_cache(indices, part.vertices.len());
    let vertices = meshopt::optimize_vertex_fetch(&mut indices, &part.vertices);
    Submesh { vertices, indices, texture: part.texture.clone() }
}
