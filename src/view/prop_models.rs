//! The meshes of the built-in props and fittings, apart from the soldier and the bunny.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};

use crate::assets::{MeshBuilder, Model, Texture};
use crate::level::{Pad, Teleporter};
use crate::rules::PropModel;

pub fn built_in(model: PropModel) -> Model {
    match model {
        PropModel::Ball => {
            MeshBuilder::default().sphere(14).model("ball", Some(Texture::built_in("ball.png")))
        }
        PropModel::Rocket => rocket(),
        PropModel::Blaster => blaster(),
        PropModel::Launcher => launcher(),
        PropModel::Carrot => carrot(),
        PropModel::Cross => cross(),
        PropModel::Shield => shield(),
    }
}

const ORANGE: [f32; 3] = [1.0, 0.5, 0.1];
const LEAF: [f32; 3] = [0.3, 0.72, 0.22];
const DARK: [f32; 3] = [0.3, 0.3, 0.33];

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

/// Its origin is the shoulder, and it points along -Z.
fn launcher() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.set_transform(Affine3A::from_rotation_x(-FRAC_PI_2));
    mesh.albedo([0.5, 0.5, 0.54]).lathe(&[[0.0, -0.3], [0.09, -0.34], [0.07, -0.24], [0.07, 0.3]], 12);
    mesh.albedo([1.0; 3]).lathe(&[[0.07, 0.3], [0.085, 0.32], [0.085, 0.42]], 12);
    mesh.emissive([1.0; 3]).lathe(&[[0.085, 0.42], [0.085, 0.44]], 12);
    mesh.albedo(DARK).lathe(&[[0.085, 0.44], [0.098, 0.48], [0.098, 0.56], [0.06, 0.56], [0.0, 0.45]], 12);
    mesh.set_transform(Affine3A::IDENTITY).cuboid([-0.012, 0.06, -0.4], [0.012, 0.115, -0.33]);
    mesh.model("launcher", None)
}

/// A tetrahedron, pointing along -Z.
fn rocket() -> Model {
    let tip = Vec3::NEG_Z * 0.25;
    let [a, b, c] =
        [Vec3::new(0.0, 0.17, 0.3), Vec3::new(-0.147, -0.085, 0.3), Vec3::new(0.147, -0.085, 0.3)];
    let mut mesh = MeshBuilder::default();
    mesh.polygon(&[tip, b, a]).polygon(&[tip, c, b]).polygon(&[tip, a, c]);
    mesh.emissive([1.0; 3]).polygon(&[a, b, c]).model("rocket", None)
}

/// A gun made of a carrot, in a paw. Its origin is the grip, and it points along -Z.
fn blaster() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.set_transform(Affine3A::from_rotation_x(-FRAC_PI_2));
    mesh.albedo(ORANGE).lathe(&[[0.0, -0.12], [0.06, -0.1], [0.088, -0.04], [0.086, 0.08], [0.05, 0.42]], 14);
    for (at, radius) in [(0.05, 0.093), (0.17, 0.083), (0.29, 0.07)] {
        mesh.albedo(DARK).lathe(&[[0.04, at], [radius, at], [radius, at + 0.015]], 14);
        mesh.emissive([1.0, 0.85, 0.4]).lathe(&[[radius, at + 0.015], [0.04, at + 0.03]], 14);
    }
    mesh.albedo(DARK).lathe(&[[0.04, 0.41], [0.062, 0.42], [0.07, 0.5], [0.0, 0.47]], 14);
    for roll in [-0.9, 0.0, 0.9] {
        let rotation = Quat::from_rotation_z(roll) * Quat::from_rotation_x(0.9);
        mesh.set_transform(Affine3A::from_rotation_translation(rotation, Vec3::Z * 0.09));
        mesh.albedo(LEAF).lathe(&[[0.012, 0.0], [0.026, 0.08], [0.0, 0.15]], 6);
    }
    let paw = Vec3::new(0.085, 0.07, 0.13);
    mesh.set_transform(Affine3A::from_scale_rotation_translation(
        paw,
        Quat::IDENTITY,
        Vec3::new(0.0, -0.1, -0.08),
    ));
    mesh.albedo([0.95, 0.92, 0.88]).sphere(12).model("blaster", None)
}

/// It stands on its tip, and is 1 tall.
fn carrot() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.albedo(ORANGE).lathe(&[[0.0, 0.0], [0.1, 0.3], [0.16, 0.62], [0.1, 0.7], [0.0, 0.71]], 10);
    for turn in [0.0, 2.1, 4.2] {
        let rotation = Quat::from_rotation_y(turn) * Quat::from_rotation_x(0.4);
        mesh.set_transform(Affine3A::from_rotation_translation(rotation, Vec3::Y * 0.68));
        mesh.albedo(LEAF).lathe(&[[0.02, 0.0], [0.06, 0.2], [0.0, 0.35]], 6);
    }
    mesh.model("carrot", None)
}

/// It is 1 across, about its origin.
fn cross() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.cuboid([-0.5, -0.17, -0.14], [0.5, 0.17, 0.14]).cuboid([-0.17, -0.5, -0.15], [0.17, 0.5, 0.15]);
    mesh.model("cross", None)
}

/// It is 1 tall, about its origin, and ridged on both sides.
fn shield() -> Model {
    let outline = [(0.0, 0.5), (-0.42, 0.38), (-0.38, -0.12), (0.0, -0.5), (0.38, -0.12), (0.42, 0.38)];
    let (rim, boss) = (outline.map(|(x, y)| Vec3::new(x, y, 0.0)), Vec3::new(0.0, 0.05, 0.2));
    let mut mesh = MeshBuilder::default();
    for (i, &corner) in rim.iter().enumerate() {
        let next = rim[(i + 1) % rim.len()];
        mesh.albedo([if i % 2 == 0 { 1.0 } else { 0.8 }; 3]);
        mesh.polygon(&[boss, corner, next]).polygon(&[boss.with_z(-boss.z), next, corner]);
    }
    mesh.model("shield", None)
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
