//! A model as it is drawn: with its levels of detail (LODs), and perhaps an impostor.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::back_faces::culled_from_outside;
use super::impostor::Impostor;
use super::{Model, Rig, Submesh, Vertex, WeakCache, crowd_occlusion};

/// The first LOD's error, as a fraction of the model's size. Each next LOD allows `STEP` times more. Steps
/// this small keep LOD popping under a pixel.
const FIRST_ERROR: f32 = 0.001;
const STEP: f32 = 1.5;
const MAX_LODS: i32 = 13;
/// A low-poly model loses whole details, such as the beams on a wall, where a dense one only gets smoother. That
/// shows more, so its errors count this many times.
const LOW_POLY_ERROR_WEIGHT: f32 = 2.5;
const LOW_POLY_TRIANGLES: usize = 1000;
/// The error of a LOD that differs from the full model only when seen from inside. It is drawn from anywhere else.
const OUTSIDE_ERROR: f32 = 1e-12;
/// An impostor is baked from the LOD with this error, as a fraction of the bounding sphere's radius.
const IMPOSTOR_ERROR: f32 = 0.02;
/// Past these, scenery would take too long to simplify, and its coarse LOD too long to bake.
const MAX_SIMPLIFIED_TRIANGLES: usize = 2_000_000;
const MAX_IMPOSTOR_TRIANGLES: usize = 50_000;
/// meshopt's time at a position grows as the square of its valence. This bounds the sum of those squares, and allows
/// a fan of 14,000 triangles.
const MAX_SQUARED_VALENCES: u64 = 200_000_000;

/// By the address of the full model, which the prop keeps alive, and whether it has an impostor.
static SCENERY: WeakCache<(usize, bool), Prop> = WeakCache::new();

/// What a model's texture coordinates mean to the simplifier.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Uvs {
    Kept,
    /// The bunny's hit shape is one of its LODs, so these cannot start to count without changing the rules.
    Ignored,
}

pub struct Lod {
    pub model: Arc<Model>,
    /// How far its surface may be from the full model's, in model units.
    pub error: f32,
}

pub struct Prop {
    /// The full model, then ever coarser ones.
    pub lods: Vec<Lod>,
    /// Drawn instead when the model is a few pixels tall.
    pub impostor: Option<Impostor>,
    /// The size of the bounding box.
    pub size: Vec3,
    /// The bounding sphere.
    pub centre: Vec3,
    pub radius: f32,
    /// How far it gets from its origin, even while it is animated.
    pub reach: f32,
    pub casts_shadow: bool,
}

impl Prop {
    /// A prop with a single LOD.
    pub fn plain(model: impl Into<Arc<Model>>) -> Self {
        let model = model.into();
        let bounds = model.bounds();
        let centre = bounds.centre();
        // Visiting every vertex of every copy of a mesh could take minutes.
        let radius = match model.triangle_count() {
            ..MAX_SIMPLIFIED_TRIANGLES => model.positions().map(|at| at.distance(centre)).fold(0.0, f32::max),
            _ => bounds.size().length() / 2.0,
        };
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
            size: bounds.size(),
            centre,
            radius,
            reach,
            casts_shadow: true,
        }
    }

    /// A level's model with its LODs. It is cached for as long as it is used, so a reload simplifies nothing again.
    pub fn scenery(model: &Arc<Model>, has_impostor: bool) -> Arc<Self> {
        SCENERY.get_or_insert_with((Arc::as_ptr(model).addr(), has_impostor), || {
            let mut prop = Self::plain(model.clone());
            if model.triangle_count() < MAX_SIMPLIFIED_TRIANGLES && !has_huge_fans(model) {
                prop.add_scenery_lods(model);
            }
            if model.triangle_count() < LOW_POLY_TRIANGLES {
                prop.lods.iter_mut().for_each(|lod| lod.error *= LOW_POLY_ERROR_WEIGHT);
            }
            let is_quick = prop.impostor_source().triangle_count() <= MAX_IMPOSTOR_TRIANGLES;
            if has_impostor && is_quick { prop.with_impostor() } else { prop }
        })
    }

    /// A model that is drawn by the thousand: with LODs and an impostor.
    pub fn for_crowd(model: &Model) -> Self {
        Self::with_lods(model).into_crowd()
    }

    /// The occlusion is baked after the LODs are made, since the simplifier weighs colours and a LOD is a hit shape.
    pub(super) fn into_crowd(mut self) -> Self {
        let bounds = self.lods[0].model.bounds();
        self.lods.iter_mut().for_each(|lod| crowd_occlusion::bake(Arc::make_mut(&mut lod.model), bounds));
        self.with_impostor()
    }

    pub(super) fn with_lods(model: &Model) -> Self {
        let first = Arc::new(map_submeshes(model, |submesh| reordered(submesh, &submesh.indices)));
        let mut prop = Self::plain(first.clone());
        if !has_huge_fans(model) {
            prop.add_lods(&first, Uvs::Ignored);
        }
        prop
    }

    /// `first` has the triangles of the first LOD.
    fn add_lods(&mut self, first: &Model, uvs: Uvs) {
        let size = first.bounds().size().max_element();
        for error in (0..MAX_LODS).map(|lod| size * FIRST_ERROR * STEP.powi(lod)) {
            // Simplifying a LOD with a small fraction of this error is much faster than the full model, and
            // as good.
            let source =
                self.lods[1..].iter().rfind(|lod| lod.error < error / 4.0).map_or(first, |lod| &lod.model);
            let coarser = map_submeshes(source, |submesh| simplified(submesh, error, first.rest_pose(), uvs));
            let finer = self.lods[self.lods.len() - 1].model.triangle_count();
            if (12..finer * 9 / 10).contains(&coarser.triangle_count()) {
                self.lods.push(Lod { model: Arc::new(coarser), error });
            }
        }
    }

    /// Only the first LOD is drawn when the eye is inside the model's bounds, so the others can do without the
    /// back faces that are hidden from outside.
    fn add_scenery_lods(&mut self, model: &Model) {
        let Some(outside) = culled_from_outside(model, self.centre, self.radius).map(Arc::new) else {
            return self.add_lods(model, Uvs::Kept);
        };
        // A small model is seen at full detail from afar, and a second copy of it is cheap.
        if model.triangle_count() < LOW_POLY_TRIANGLES {
            self.lods.push(Lod { model: outside.clone(), error: OUTSIDE_ERROR });
        }
        self.add_lods(&outside, Uvs::Kept);
    }

    fn impostor_source(&self) -> &Model {
        &self.lods[self.lod_within(IMPOSTOR_ERROR * self.radius)].model
    }

    fn with_impostor(self) -> Self {
        Self { impostor: Some(Impostor::bake(self.impostor_source(), self.centre, self.radius)), ..self }
    }

    pub fn rig(&self) -> Option<&Arc<Rig>> {
        self.lods[0].model.rig.as_ref()
    }

    /// The coarsest LOD whose error is at most `error`.
    #[inline]
    pub fn lod_within(&self, error: f32) -> usize {
        self.lods.iter().rposition(|lod| lod.error <= error).unwrap_or(0)
    }
}

fn has_huge_fans(model: &Model) -> bool {
    model.submeshes.iter().map(squared_valences).sum::<u64>() >= MAX_SQUARED_VALENCES
}

/// The sum, over its positions, of the square of the number of triangles that meet there.
fn squared_valences(submesh: &Submesh) -> u64 {
    let mut valences: Vec<_> =
        submesh.vertices.iter().map(|vertex| (vertex.position.to_array().map(f32::to_bits), 0_u64)).collect();
    submesh.indices.iter().for_each(|&index| valences[index as usize].1 += 1);
    valences.sort_unstable();
    valences.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|it| it.1).sum::<u64>().pow(2)).sum()
}

fn map_submeshes(model: &Model, change: impl Fn(&Submesh) -> Submesh) -> Model {
    let submeshes =
        model.submeshes.iter().map(change).filter(|submesh| !submesh.indices.is_empty()).collect();
    Model { name: model.name.clone(), submeshes, rig: model.rig.clone() }
}

/// Weighs normals and colours too, so that small features such as eyes and creases survive longer.
fn simplified(submesh: &Submesh, error: f32, rest_pose: &[Vec4], uvs: Uvs) -> Submesh {
    let vertices = submesh.posed(0, rest_pose);
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&vertices), size_of::<Vertex>(), 0)
        .expect("a vertex starts with its position");
    let attributes: Vec<[f32; 8]> = (vertices.iter())
        .map(|Vertex { normal, colour, uv, .. }| {
            let [r, g, b, _] = colour.map(|channel| f32::from(channel) / 255.0);
            [normal.x, normal.y, normal.z, r, g, b, uv.x, uv.y]
        })
        .collect();
    let has_uvs = uvs == Uvs::Kept && submesh.material.maps().iter().any(Option::is_some);
    let indices = meshopt::simplify_with_attributes_and_locks(
        &submesh.indices,
        &positions,
        attributes.as_flattened(),
        &[0.1, 0.1, 0.1, 0.4, 0.4, 0.4, 0.3, 0.3][..if has_uvs { 8 } else { 6 }],
        size_of::<[f32; 8]>(),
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

#[test]
fn a_fan_that_would_take_minutes_to_simplify_keeps_its_one_lod() {
    let lods = |triangles: u32| {
        let rim =
            (0..=triangles).map(|i| glam::Vec2::from_angle(6.0 * i as f32 / triangles as f32).extend(0.0));
        let vertex = |position| Vertex { position, normal: Vec3::Z, ..bytemuck::Zeroable::zeroed() };
        let submesh = Submesh {
            vertices: [Vec3::ZERO].into_iter().chain(rim).map(vertex).collect(),
            indices: (1..=triangles).flat_map(|i| [0, i, i + 1]).collect(),
            ..Submesh::default()
        };
        assert_eq!(squared_valences(&submesh), u64::from(triangles).pow(2) + 4 * u64::from(triangles) - 2);
        let model = Arc::new(Model { name: String::new(), submeshes: vec![submesh], rig: None });
        Prop::scenery(&model, false).lods.len()
    };
    assert!(lods(2000) > 1 && lods(200_000) == 1);
}
