//! A dynamic model, with its levels of detail (LODs).

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Impostor, Model, Rig, Submesh, Vertex};

/// The first LOD's error, as a fraction of the model's size. Each next LOD allows `STEP` times more. Steps
/// this small keep LOD popping under a pixel.
const FIRST_ERROR: f32 = 0.001;
const STEP: f32 = 1.5;
const MAX_LODS: i32 = 13;

pub struct Lod {
    pub model: Model,
    /// How far its surface may be from the full model's, in model units.
    pub error: f32,
}

pub struct Prop {
    /// The full model, then ever coarser ones.
    pub lods: Vec<Lod>,
    /// Drawn instead when the model is a few pixels tall.
    pub impostor: Option<Impostor>,
    /// The bounding sphere.
    pub centre: Vec3,
    pub radius: f32,
    /// How far it gets from its origin, even while it is animated.
    pub reach: f32,
    pub casts_shadow: bool,
}

impl Prop {
    /// A prop with a single LOD.
    pub fn plain(model: Model) -> Self {
        let centre = model.bounds().centre();
        let radius = model.positions().map(|at| at.distance(centre)).fold(0.0, f32::max);
        let reach = match model.rig {
            Some(_) => model
                .bounds_during(Rig::DEFAULT_CLIP)
                .corners()
                .map(Vec3::length)
                .into_iter()
                .fold(0.0, f32::max),
            None => centre.length() + radius,
        };
        Self {
            lods: vec![Lod { model, error: 0.0 }],
            impostor: None,
            centre,
            radius,
            reach,
            casts_shadow: true,
        }
    }

    pub fn with_lods(model: Model) -> Self {
        let size = model.bounds().size().max_element();
        let mut prop = Self::plain(map_submeshes(&model, |submesh| reordered(submesh, &submesh.indices)));
        for error in (0..MAX_LODS).map(|lod| size * FIRST_ERROR * STEP.powi(lod)) {
            // Simplifying a LOD with a small fraction of this error is much faster than the full model, and
            // as good.
            let source =
                prop.lods.iter().rfind(|lod| lod.error < error / 4.0).map_or(&model, |lod| &lod.model);
            let coarser = map_submeshes(source, |submesh| simplified(submesh, error, model.rest_pose()));
            let finer = prop.lods[prop.lods.len() - 1].model.triangle_count();
            if (12..finer * 9 / 10).contains(&coarser.triangle_count()) {
                prop.lods.push(Lod { model: coarser, error });
            }
        }
        prop
    }

    /// The coarsest LOD whose error is at most `error`.
    #[inline]
    pub fn lod_within(&self, error: f32) -> usize {
        self.lods.iter().rposition(|lod| lod.error <= error).unwrap_or(0)
    }
}

fn map_submeshes(model: &Model, change: impl Fn(&Submesh) -> Submesh) -> Model {
    let submeshes =
        model.submeshes.iter().map(change).filter(|submesh| !submesh.indices.is_empty()).collect();
    Model { name: model.name.clone(), submeshes, rig: model.rig.clone() }
}

/// Weighs normals and colours too, so that small features such as eyes and creases survive longer.
fn simplified(submesh: &Submesh, error: f32, rest_pose: &[Vec4]) -> Submesh {
    let vertices = submesh.posed(0, rest_pose);
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&vertices), size_of::<Vertex>(), 0)
        .expect("a vertex starts with its position");
    let attributes: Vec<[f32; 6]> = (vertices.iter())
        .map(|Vertex { normal, colour, .. }| {
            let [r, g, b, _] = colour.map(|channel| f32::from(channel) / 255.0);
            [normal.x, normal.y, normal.z, r, g, b]
        })
        .collect();
    let indices = meshopt::simplify_with_attributes_and_locks(
        &submesh.indices,
        &positions,
        attributes.as_flattened(),
        &[0.1, 0.1, 0.1, 0.4, 0.4, 0.4],
        size_of::<[f32; 6]>(),
        &vec![false; submesh.vertices.len()],
        0,
        error,
        SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive,
        None,
    );
    let mut coarse = reordered(submesh, &indices);
    smooth_normals(&mut coarse);
    coarse
}

/// A surviving vertex keeps its original normal but now covers a wide patch. Blending toward the patch's
/// normal gains 0.5 dB of PSNR against the full model.
fn smooth_normals(submesh: &mut Submesh) {
    let mut sums = vec![Vec3::ZERO; submesh.vertices.len()];
    for face in submesh.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| submesh.vertices[face[corner] as usize].position);
        for &index in face {
            sums[index as usize] += (b - a).cross(c - a);
        }
    }
    for (vertex, sum) in submesh.vertices.iter_mut().zip(sums) {
        vertex.normal = vertex.normal.lerp(sum.normalize_or(vertex.normal), 0.6).normalize_or(vertex.normal);
    }
}

/// In vertex-cache order, without unused vertices.
fn reordered(submesh: &Submesh, indices: &[u32]) -> Submesh {
    submesh.with_indices(meshopt::optimize_vertex_cache(indices, submesh.vertices.len()))
}
