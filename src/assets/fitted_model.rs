//! A model file that the rules name, scaled so that its longest side is 1.

use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};

use super::text::quoted;
use super::{AlphaMode, DecodedModel, Loader, Model, ProblemAt, Prop, Sides, WeakCache, foreign_format};
use crate::geom::{Aabb, Aim, Triangle};

const MAX_TRIANGLES: usize = 1_000_000;

/// By the address of the source model, and the bits of an enemy's yaw.
static CACHE: WeakCache<(usize, Option<u32>), FittedModel> = WeakCache::new();

#[derive(Clone, Copy)]
pub enum Fit {
    /// It is turned by `yaw` radians to face -Z, stands on the origin, and has an impostor.
    Crowd { yaw: f32 },
    /// Its bounds are centred on the origin.
    Centred,
}

pub struct FittedModel {
    source: Arc<DecodedModel>,
    fit: Fit,
    prop: OnceLock<Arc<Prop>>,
}

impl FittedModel {
    pub fn load(loader: &mut Loader, name: &str, fit: Fit, problem_at: ProblemAt) -> Option<Arc<Self>> {
        let path = quoted(&loader.files.display(name));
        if let Some((what, help)) = foreign_format(name) {
            loader.problems.add(problem_at(format!("{path} is {what}, which cannot be drawn")).help(help));
            return None;
        }
        let source = DecodedModel::load(loader, name, problem_at)?;
        let problem = if source.model.triangle_count() > MAX_TRIANGLES {
            problem_at(format!("{path} has more than the limit of a million triangles")).help("simplify it")
        } else if source.model.area() == 0.0 {
            problem_at(format!("the triangles of {path} have no area")).help("export it at its full size")
        } else {
            let yaw = if let Fit::Crowd { yaw } = fit { Some(yaw.to_bits()) } else { None };
            let key = (Arc::as_ptr(&source).addr(), yaw);
            return Some(CACHE.get_or_insert_with(key, || Self { source, fit, prop: OnceLock::new() }));
        };
        loader.problems.add(problem);
        None
    }

    pub fn triangle_count(&self) -> usize {
        self.source.model.triangle_count()
    }

    /// Its levels of detail are made on first use, which a server never gets to. That is too slow for a frame.
    pub fn prop(&self) -> &Arc<Prop> {
        self.prop.get_or_init(|| {
            let mut model = Model::clone(&self.source.model);
            match self.fit {
                Fit::Crowd { yaw } => {
                    stand_on_origin(&mut model, yaw);
                    cull_back_faces(&mut model);
                    Arc::new(Prop::for_crowd(&model))
                }
                Fit::Centred => {
                    let bounds = Aabb::around(model.positions());
                    model.place(|at| (at - bounds.centre()) / bounds.size().max_element(), Quat::IDENTITY);
                    Prop::scenery(&Arc::new(model), false)
                }
            }
        })
    }
}

/// This halves the cost of a crowd.
pub(super) fn cull_back_faces(model: &mut Model) {
    for submesh in &mut model.submeshes {
        if submesh.material.sides == Sides::Unstated && submesh.alpha_mode() == AlphaMode::Opaque {
            submesh.material.sides = Sides::Front;
        }
    }
}

pub(super) fn stand_on_origin(model: &mut Model, yaw: f32) {
    let rotation = Aim::from_yaw(yaw).rotation();
    let bounds = Aabb::around(model.positions().map(|at| rotation * at));
    let feet = bounds.centre().with_y(bounds.min.y);
    model.place(|at| (rotation * at - feet) / bounds.size().max_element(), rotation);
    // A model with reversed winding has a negative volume, and back-face culling would show its far side.
    let volume: f32 =
        model.triangles().map(|Triangle([a, b, c])| (a - Vec3::Y / 2.0).dot((b - a).cross(c - a))).sum();
    if volume < 0.0 {
        for submesh in model.submeshes.iter_mut().filter(|it| it.material.sides == Sides::Unstated) {
            submesh.indices.reverse();
            for vertex in &mut submesh.vertices {
                vertex.normal = -vertex.normal;
            }
        }
    }
}
