//! Turns any model into the bunny: what is drawn, and the shape that is hit.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use indexmap::IndexMap;

use super::fitted_model::{cull_back_faces, stand_on_origin};
use super::triangle_soup::{MAX_TRIANGLES, too_many_triangles};
use super::{
    Bundle, DecodedModel, Files, Loader, Map, Model, Problem, Problems, Prop, Submesh, Texture, Vertex,
    WeakCache,
};
use crate::geom::TriangleSet;

/// The hit shape's simplification error, as a fraction of the bunny's size.
const HIT_SHAPE_ERROR: f32 = 0.004;
const PLAIN_ERROR: f32 = 0.002;

/// By the address of the source model, and the bits of the yaw.
static CACHE: WeakCache<(usize, u32), Baked> = WeakCache::new();

/// Faces -Z, stands on the origin, and has a longest side of 1.
pub struct BunnyModel {
    pub prop: Arc<Prop>,
    pub hit_shape: Arc<TriangleSet>,
    /// A fine LOD with no occlusion baked into it, to make other bunnies from.
    pub plain: Arc<Model>,
    /// Its source files, for recordings.
    pub bundle: Arc<Bundle>,
    pub yaw: f32,
    /// Keeps the cache entry alive.
    _cached: Arc<Baked>,
}

impl BunnyModel {
    pub fn built_in() -> Self {
        Self::load(Files::built_in("bunny.obj"), 0.0).expect("the built-in bunny is checked by the tests")
    }

    /// `yaw` turns the model to face forward.
    pub fn load(files: Files, yaw: f32) -> Result<Self, Problems> {
        let mut loader = Loader::new(files);
        let Some(source) = DecodedModel::load_main(&mut loader) else { return Err(loader.problems) };
        loader.decode_textures();
        if source.model.triangle_count() > MAX_TRIANGLES {
            loader.problems.add(too_many_triangles(&source.model.name));
        } else if source.model.area() == 0.0 {
            loader.problems.add(Problem::in_file(&source.model.name, "its triangles have no area"));
        }
        if loader.problems.errors() > 0 {
            return Err(loader.problems);
        }
        for problem in loader.problems.list() {
            log::warn!("{problem}");
        }
        let key = (Arc::as_ptr(&source).addr(), yaw.to_bits());
        let baked = CACHE.get_or_insert_with(key, || Baked::new(source, yaw));
        let bundle = Arc::new(loader.files.finish().0);
        let (prop, hit_shape, plain) = (baked.prop.clone(), baked.hit_shape.clone(), baked.plain.clone());
        Ok(Self { prop, hit_shape, plain, bundle, yaw, _cached: baked })
    }
}

/// The costly part of a bunny: its levels of detail, hit shape and impostor.
struct Baked {
    prop: Arc<Prop>,
    hit_shape: Arc<TriangleSet>,
    plain: Arc<Model>,
    /// Keeps the address in the cache key from being reused.
    _source: Arc<DecodedModel>,
}

impl Baked {
    fn new(source: Arc<DecodedModel>, yaw: f32) -> Self {
        let mut model = Model { name: "bunny".to_owned(), ..Model::clone(&source.model) };
        stand_on_origin(&mut model, yaw);
        let rest_pose = model.rest_pose().to_vec();
        for submesh in &mut model.submeshes {
            if submesh.material.maps().iter().all(Option::is_none) {
                apply_fur(submesh, &rest_pose);
            }
        }
        cull_back_faces(&mut model);

        let prop = Prop::with_lods(&model);
        let coarse = &prop.lods[prop.lod_within(HIT_SHAPE_ERROR)].model;
        let hit_shape = Arc::new(TriangleSet::new(coarse.triangles()));
        let plain = prop.lods[prop.lod_within(PLAIN_ERROR)].model.clone();
        Self { prop: Arc::new(prop.into_crowd()), hit_shape, plain, _source: source }
    }
}

/// Welds the normals and maps fur by one slanted planar projection. That leaves no seams, which would
/// constrain the simplifier.
fn apply_fur(submesh: &mut Submesh, rest_pose: &[Vec4]) {
    let position_key = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
    let mut normals: IndexMap<_, Vec3> = IndexMap::new();
    for vertex in &submesh.vertices {
        *normals.entry(position_key(vertex)).or_default() += vertex.normal;
    }
    let posed = submesh.posed(0, rest_pose);
    let furred = |&index: &u32| {
        let (vertex, at) = (submesh.vertices[index as usize], posed[index as usize].position);
        let uv = Vec2::new(at.x * 0.8 + at.z * 0.6, at.z * 0.45 - at.x * 0.2 - at.y) * 2.0;
        Vertex { normal: normals[&position_key(&vertex)].normalize_or(vertex.normal), uv, ..vertex }
    };
    let corners: Vec<_> = submesh.indices.iter().map(furred).collect();
    *submesh = submesh.with_corners(&corners);
    submesh.material.colour_map = Some(Map::new(Texture::built_in("fur.png")));
}
