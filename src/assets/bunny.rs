//! Turns any model into the bunny: what is drawn, and the shape that is hit.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Bundle, Files, Impostor, Loader, Model, Problems, Prop, Submesh, Texture, Vertex};
use crate::geom::{Aabb, Aim, Triangle, TriangleSet};

/// The hit shape may be off by this much of the bunny's size.
const HIT_SHAPE_ERROR: f32 = 0.004;

/// Faces -Z, stands on the origin, and has a longest side of 1.
pub struct BunnyModel {
    pub prop: Arc<Prop>,
    pub hit_shape: Arc<TriangleSet>,
    /// What it was made from, for a recording to keep.
    pub bundle: Arc<Bundle>,
    pub yaw: f32,
}

impl BunnyModel {
    pub fn built_in() -> Self {
        Self::load(Files::built_in("bunny.obj"), 0.0).expect("the built-in bunny is checked by the tests")
    }

    /// `yaw` turns the model to face forward.
    pub fn load(files: Files, yaw: f32) -> Result<Self, Problems> {
        let mut loader = Loader::new(files);
        let Some(mut model) = loader.main_model() else { return Err(loader.problems) };
        if model.area() == 0.0 {
            loader.problems.add(super::Problem::in_file(&model.name, "its triangles have no area"));
            return Err(loader.problems);
        }
        for problem in loader.problems.list() {
            log::warn!("{problem}");
        }
        stand_on_origin(&mut model, yaw);
        model.name = "bunny".to_owned();
        model.two_sided = false;
        model.submeshes.iter_mut().filter(|part| part.texture.is_none()).for_each(grow_fur);

        let mut prop = Prop::with_lods(model);
        let simple = &prop.lods[prop.lod_within(HIT_SHAPE_ERROR)].model;
        let hit_shape = Arc::new(TriangleSet::new(simple.triangles()));
        prop.impostor = Some(Impostor::bake(simple, &hit_shape, prop.centre, prop.radius));
        Ok(Self { prop: Arc::new(prop), hit_shape, bundle: Arc::new(loader.files.finish().0), yaw })
    }
}

fn stand_on_origin(model: &mut Model, yaw: f32) {
    let turn = Aim::level(yaw).rotation();
    let bounds = Aabb::around(model.positions().map(|at| turn * at));
    let feet = bounds.centre().with_y(bounds.min.y);
    for vertex in model.submeshes.iter_mut().flat_map(|part| &mut part.vertices) {
        vertex.position = (turn * vertex.position - feet) / bounds.size().max_element();
        vertex.normal = turn * vertex.normal;
    }
    // A model wound inside out has a negative volume, and would be drawn as its own far side.
    let volume: f32 =
        model.triangles().map(|Triangle([a, b, c])| (a - Vec3::Y / 2.0).dot((b - a).cross(c - a))).sum();
    if volume < 0.0 {
        for part in &mut model.submeshes {
            part.indices.reverse();
            for vertex in &mut part.vertices {
                vertex.normal = -vertex.normal;
            }
        }
    }
}

/// Smooths the part and lays fur over it from one slanted side. That leaves no seams, which would
/// hold the simplifier back.
fn grow_fur(part: &mut Submesh) {
    let place = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
    let mut normals: BTreeMap<_, Vec3> = BTreeMap::new();
    for vertex in &part.vertices {
        *normals.entry(place(vertex)).or_default() += vertex.normal;
    }
    let furred = |vertex: Vertex| {
        let at = vertex.position;
        let uv = Vec2::new(at.x * 0.8 + at.z * 0.6, at.z * 0.45 - at.x * 0.2 - at.y) * 2.0;
        Vertex { normal: normals[&place(&vertex)].normalize_or(vertex.normal), uv, ..vertex }
    };
    let corners: Vec<_> = part.corners().flatten().map(furred).collect();
    *part = Submesh::from_corners(&corners, Some(Texture::built_in("fur.png")));
}
