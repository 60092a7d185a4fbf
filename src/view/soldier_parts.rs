//! The bunny soldier's meshes, one for each kind of joint. Each has its origin at its joint, and faces -Z.
//! Armour is white, to take the player's tint.

use glam::{Affine3A, Quat, Vec3};

use crate::assets::{MeshBuilder, Model, Vertex};

/// The length of a bone, at a scale of 1.
pub const BONE: f32 = 0.34;
const OUTLINE: f32 = 0.014;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Torso,
    Head,
    Helmet,
    Ear,
    Bone,
    Foot,
    Tuft,
}

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Torso, Self::Head, Self::Helmet, Self::Ear, Self::Bone, Self::Foot, Self::Tuft];

    pub fn model(self) -> Model {
        match self {
            Self::Torso => torso(),
            Self::Head => head(),
            Self::Helmet => helmet(),
            Self::Ear => ear(),
            Self::Bone => bone(),
            Self::Foot => foot(),
            Self::Tuft => tuft(),
        }
    }
}

const ARMOUR: [f32; 3] = [1.0; 3];
const STRAP: [f32; 3] = [0.3, 0.3, 0.34];
const FUR: [f32; 3] = [0.98, 0.95, 0.9];
const PINK: [f32; 3] = [1.0, 0.55, 0.62];

#[derive(Default)]
struct PartBuilder(MeshBuilder);

impl PartBuilder {
    fn ellipsoid(&mut self, radii: [f32; 3], at: [f32; 3]) -> &mut Self {
        let transform = Affine3A::from_scale_rotation_translation(radii.into(), Quat::IDENTITY, at.into());
        self.0.set_transform(transform).sphere(if radii[0] > 0.11 { 12 } else { 8 });
        self
    }

    fn detail(&mut self, colour: [f32; 3], radii: [f32; 3], at: [f32; 3]) -> &mut Self {
        self.0.albedo(colour);
        self.ellipsoid(radii, at)
    }

    fn lamp(&mut self, radii: [f32; 3], at: [f32; 3]) -> &mut Self {
        self.0.emissive(ARMOUR);
        self.ellipsoid(radii, at)
    }

    /// With an inverted hull: a dark shell of back faces, which outlines it against a wall of its own colour.
    fn shape(&mut self, colour: [f32; 3], radii: [f32; 3], at: [f32; 3]) -> &mut Self {
        let first = self.detail(colour, radii, at).0.corners.len();
        self.detail([0.0; 3], radii.map(|radius| radius + OUTLINE), at);
        let shell = &mut self.0.corners[first..];
        shell.reverse();
        shell.iter_mut().for_each(|corner| *corner = Vertex { normal: Vec3::NEG_Y, ..*corner });
        self
    }
}

/// From the hips up, with a belt and a pack.
fn torso() -> Model {
    let mut part = PartBuilder::default();
    part.shape(ARMOUR, [0.235, 0.3, 0.2], [0.0, 0.3, 0.0]).shape(
        [0.75; 3],
        [0.22, 0.17, 0.19],
        [0.0, 0.05, 0.0],
    );
    part.detail(STRAP, [0.225, 0.06, 0.195], [0.0, 0.13, 0.0]).lamp([0.05, 0.045, 0.03], [0.0, 0.13, -0.18]);
    part.lamp([0.1, 0.03, 0.05], [0.0, 0.38, -0.16]).shape(STRAP, [0.15, 0.17, 0.1], [0.0, 0.36, 0.19]);
    for side in [-1.0, 1.0] {
        part.shape(ARMOUR, [0.11, 0.09, 0.12], [0.21 * side, 0.48, 0.0]);
        part.lamp([0.035, 0.11, 0.035], [0.07 * side, 0.36, 0.265]);
    }
    part.0.model("soldier's torso", None)
}

fn head() -> Model {
    let mut part = PartBuilder::default();
    part.shape(FUR, [0.19, 0.175, 0.185], [0.0, 0.15, 0.0]);
    for side in [-1.0, 1.0] {
        part.detail(FUR, [0.075, 0.06, 0.07], [0.055 * side, 0.085, -0.15]);
        part.detail([0.05; 3], [0.032, 0.042, 0.025], [0.085 * side, 0.175, -0.152]);
        part.detail(ARMOUR, [0.018, 0.04, 0.01], [0.017 * side, 0.02, -0.185]);
    }
    part.detail(PINK, [0.035, 0.025, 0.03], [0.0, 0.125, -0.2]).0.model("soldier's head", None)
}

/// It shares the head's joint.
fn helmet() -> Model {
    let mut part = PartBuilder::default();
    part.shape(ARMOUR, [0.205, 0.135, 0.195], [0.0, 0.25, 0.025]);
    part.detail([0.7; 3], [0.215, 0.03, 0.235], [0.0, 0.235, -0.005])
        .lamp([0.04, 0.035, 0.03], [0.0, 0.3, -0.15]);
    part.0.model("soldier's helmet", None)
}

fn ear() -> Model {
    let mut part = PartBuilder::default();
    part.shape(FUR, [0.062, 0.21, 0.035], [0.0, 0.18, 0.0]).detail(
        PINK,
        [0.036, 0.15, 0.022],
        [0.0, 0.19, -0.02],
    );
    part.0.model("soldier's ear", None)
}

/// Half of an arm or a leg. It runs down from its joint.
fn bone() -> Model {
    let mut part = PartBuilder::default();
    part.shape([0.85; 3], [0.095, 0.62 * BONE, 0.1], [0.0, -BONE / 2.0, 0.0]);
    part.detail(STRAP, [0.075; 3], [0.0, -BONE, 0.0]).0.model("soldier's limb", None)
}

/// From the ankle.
fn foot() -> Model {
    PartBuilder::default().shape(FUR, [0.09, 0.07, 0.2], [0.0, -0.03, -0.09]).0.model("soldier's foot", None)
}

/// A paw, or the tail.
fn tuft() -> Model {
    PartBuilder::default().shape(FUR, [0.09; 3], [0.0; 3]).0.model("soldier's paw", None)
}
