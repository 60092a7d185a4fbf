//! What a reader takes from a model file, whatever its format.

use glam::{DVec3, Vec3};

use super::triangle_soup::TriangleSoup;
use super::{Layout, Rig};

#[derive(Default)]
pub struct Import {
    pub soup: TriangleSoup,
    pub rig: Option<Rig>,
    pub scene: SceneNodes,
}

/// What a file holds besides meshes.
#[derive(Default)]
pub struct SceneNodes {
    /// Subtracted from every position, so that a model far from its file's origin keeps its precision.
    pub origin: DVec3,
    pub lights: Vec<Light>,
    pub empties: Vec<Empty>,
    pub layout: Option<Layout>,
}

/// A named node with no mesh.
pub struct Empty {
    pub name: String,
    pub position: Vec3,
    /// Its -Z axis.
    pub forward: Vec3,
    /// Half the size of the box around it, as Blender draws a cube empty: 2 m wide at a scale of 1.
    pub half_size: Vec3,
}

pub struct Light {
    pub name: String,
    pub kind: LightKind,
    /// The linear colour of a white surface that faces it, from one metre in the case of a lamp.
    pub colour: Vec3,
}

#[derive(Clone, Copy)]
pub enum LightKind {
    Sun { toward: Vec3 },
    Lamp { position: Vec3, radius: Option<f32>, cone: Option<Cone> },
}

/// The beam of a spot light. It fades between two angles from its axis, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    pub axis: Vec3,
    pub inner: f32,
    pub outer: f32,
}

impl Cone {
    /// The scale and the offset that take the cosine from its axis to 0 at its edge, and to 1 where it starts to fade.
    pub fn ramp(self) -> (f32, f32) {
        let [inner, outer] = [self.inner, self.outer].map(libm::cosf);
        let scale = 1.0 / (inner - outer).max(1e-5);
        (scale, -outer * scale)
    }
}

/// The origin to use for a model that lies within these points: zero, unless it is far from there.
pub fn origin_for(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (min, max) = points.fold((DVec3::MAX, DVec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    let centre = (min + max) / 2.0;
    let is_far =
        centre.is_finite() && centre.abs().max_element() > (16.0 * (max - min).max_element()).max(1000.0);
    if is_far { centre.round() } else { DVec3::ZERO }
}
