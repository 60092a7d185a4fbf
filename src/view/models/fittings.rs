//! The meshes of a level's fittings: a flag, a button, a teleporter and a jump pad.

use glam::{Affine3A, Quat, Vec3};

use super::palette::DARK;
use crate::assets::{MeshBuilder, Model};
use crate::level::{Button, Pad, Teleporter};

/// A pennant that streams along +Z, on a pole whose foot is the origin.
pub fn flag() -> Model {
    const STRIPS: u8 = 8;
    let mut mesh = MeshBuilder::default();
    mesh.albedo([0.45; 3]).lathe(&[[0.0, 0.0], [0.04, 0.0], [0.035, 2.6]], 8);
    mesh.emissive([1.0; 3]).lathe(&[[0.035, 2.6], [0.1, 2.7], [0.0, 2.85]], 8);
    let edge = |strip: u8| {
        let along = f32::from(strip) / f32::from(STRIPS);
        let at =
            |up: f32| Vec3::new(0.13 * (7.0 * along).sin(), 2.05 + up * (0.5 - 0.3 * along), 1.4 * along);
        [at(-1.0), at(1.0)]
    };
    mesh.albedo([1.0; 3]);
    for ([a, b], [c, d]) in (0..STRIPS).map(|strip| (edge(strip), edge(strip + 1))) {
        mesh.polygon(&[a, b, d, c]).polygon(&[a, c, d, b]);
    }
    mesh.model("flag", None)
}

/// A dark cube with a glowing dome on each face, which takes the instance's tint. Its origin is its middle.
pub fn button() -> Model {
    const HALF: f32 = Button::HALF_SIZE - 0.03;
    let mut mesh = MeshBuilder::default();
    mesh.albedo(DARK).cuboid([-HALF; 3], [HALF; 3]);
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        mesh.set_transform(Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, normal)));
        mesh.albedo([0.9; 3]).lathe(&[[0.2, HALF], [0.19, HALF + 0.02], [0.16, HALF + 0.02]], 12);
        mesh.emissive([1.0; 3]).lathe(&[[0.16, HALF + 0.02], [0.11, HALF + 0.045], [0.0, HALF + 0.055]], 12);
    }
    mesh.model("button", None)
}

/// A stack of glowing hoops. Its origin is where it is stepped on.
pub fn teleporter() -> Model {
    const RADIUS: f32 = Teleporter::RADIUS;
    let mut mesh = MeshBuilder::default();
    mesh.albedo(DARK).lathe(&[[1.5 * RADIUS, -0.5], [1.2 * RADIUS, 0.1], [RADIUS, 0.1]], 20);
    mesh.emissive([0.8, 0.45, 1.0]).lathe(&[[RADIUS, 0.1], [0.0, 0.12]], 20);
    for y in [0.25, 0.5, 1.0].map(|share| share * Teleporter::HEIGHT) {
        let hoop = [(0.0, -0.04), (0.05, 0.0), (0.0, 0.04), (-0.05, 0.0), (0.0, -0.04)];
        mesh.lathe(&hoop.map(|(out, up)| [RADIUS + out, y + up]), 20);
    }
    mesh.model("teleporter", None)
}

/// A jump pad, with arrowheads that hover over it. Its origin is where it is stepped on.
pub fn pad() -> Model {
    const RADIUS: f32 = Pad::RADIUS;
    let mut mesh = MeshBuilder::default();
    mesh.albedo(DARK).lathe(&[[1.5 * RADIUS, -0.5], [1.15 * RADIUS, 0.12], [RADIUS, 0.12]], 16);
    mesh.emissive([0.25, 0.85, 1.0]).lathe(&[[RADIUS, 0.12], [0.0, 0.2]], 16);
    for (radius, height) in [(0.6, 1.9), (0.45, 2.5), (0.3, 3.0)] {
        mesh.lathe(&[[0.0, height + 0.5 * radius], [radius, height], [0.0, height + 0.8 * radius]], 4);
    }
    mesh.model("jump pad", None)
}
