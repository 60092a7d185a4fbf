//! What a file that is a whole level says besides its looks: where players start, and all that acts on them. It is in
//! the model's space.

use std::sync::Arc;

use glam::Vec3;

use super::{LightGrid, Model, Texture};
use crate::geom::{Aabb, CollisionMesh, Convex};

#[derive(Default)]
pub struct Layout {
    pub title: Option<String>,
    /// The height, the radius and the eye's height of the players that it was made for.
    pub body: [f32; 3],
    pub marks: Vec<Mark>,
    /// What stops bodies, but not shots or sight.
    pub clip: Option<Arc<CollisionMesh>>,
    pub light_grid: Option<Arc<LightGrid>>,
    /// Equirectangular.
    pub sky: Option<Arc<Texture>>,
    /// What the file has and the game does not, each with its count.
    pub left_out: Vec<String>,
}

pub struct Mark {
    /// How its author would find it, for warnings.
    pub name: String,
    pub kind: MarkKind,
}

/// A team is 0 for red, and 1 for blue.
pub enum MarkKind {
    Start {
        feet: Vec3,
        forward: Vec3,
        team: Option<usize>,
    },
    Flag {
        position: Vec3,
        team: usize,
    },
    /// `kind` is its name in the rules.
    Item {
        position: Vec3,
        kind: &'static str,
    },
    /// It throws along the arc from `from` whose top is `apex`.
    Pad {
        volume: Convex,
        from: Vec3,
        apex: Vec3,
    },
    Teleporter {
        volume: Convex,
        to: Vec3,
        forward: Vec3,
    },
    /// `damage` is for each second.
    HurtZone {
        bounds: Aabb,
        damage: u32,
    },
    /// The model draws its surface. `colour` is that of the view from inside.
    Liquid {
        bounds: Aabb,
        colour: Vec3,
    },
    Mover(MoverMark),
    Button {
        position: Vec3,
        sets_off: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoverKind {
    Door,
    Lift,
    LoopingLift,
}

pub struct MoverMark {
    pub kind: MoverKind,
    pub mesh: Arc<Model>,
    pub collision: Arc<CollisionMesh>,
    /// From where the mesh is to where it rests, and from there to its far end.
    pub rest: Vec3,
    pub travel: Vec3,
    pub speed: f32,
    pub wait: f32,
    /// With one, only a button sets it off.
    pub name: Option<String>,
}
