//! What each kind of bunny in a crowd looks like. A special kind has its own shape and dress, and not only a colour.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use crate::assets::{BunnyModel, MeshBuilder, Model, Prop, Sides, linear_from_srgb, pack_colour};
use crate::rules::EnemyModel;

/// White, cream, grey and rose, encoded as by `pack_colour`. Any darker, they would be grass to a colour-blind player.
pub const COATS: [[u8; 4]; 4] = [
    [255, 255, 255, EMISSIVE],
    [255, 240, 212, EMISSIVE],
    [226, 230, 245, EMISSIVE],
    [255, 222, 212, EMISSIVE],
];
/// For a model whose colours are in its vertices.
pub const OWN_COAT: [u8; 4] = COATS[0];
/// Fur is slightly emissive, which keeps a bunny visible far from any light.
const EMISSIVE: u8 = 90;
/// The middle of the built-in bunny's head and of its body.
const HEAD: Vec3 = Vec3::new(0.0, 0.515, -0.135);
const BODY: Vec3 = Vec3::new(0.0, 0.26, 0.07);

struct Breed {
    name: EnemyModel,
    /// In sRGB.
    fur: [f32; 3],
    stretch: [f32; 3],
    dress: fn(&mut MeshBuilder),
}

const BREEDS: [Breed; 8] = [
    Breed { name: EnemyModel::Sprinter, fur: [0.62, 0.03, 0.16], stretch: [0.72, 1.0, 1.5], dress: wings },
    Breed { name: EnemyModel::Armoured, fur: [0.66, 0.74, 1.0], stretch: [1.3, 0.9, 1.1], dress: armour },
    Breed { name: EnemyModel::Burrower, fur: [0.5, 0.33, 0.22], stretch: [1.1, 1.0, 1.1], dress: drill },
    Breed { name: EnemyModel::Burster, fur: [0.8, 1.0, 0.3], stretch: [1.0; 3], dress: balloon },
    Breed { name: EnemyModel::Breeder, fur: [1.0, 0.5, 0.78], stretch: [1.25, 1.0, 1.1], dress: basket },
    Breed { name: EnemyModel::King, fur: [0.52, 0.36, 0.78], stretch: [1.1, 1.0, 1.0], dress: crown },
    Breed { name: EnemyModel::Golden, fur: [1.0, 0.8, 0.16], stretch: [1.0; 3], dress: halo },
    Breed { name: EnemyModel::Slinger, fur: [0.2, 0.75, 0.8], stretch: [1.0; 3], dress: catapult },
];

/// `None` for the plain bunny, and for an elite's model.
pub fn prop_of(model: EnemyModel) -> Option<&'static Arc<Prop>> {
    static PROPS: LazyLock<Vec<Arc<Prop>>> = LazyLock::new(|| {
        let plain = BunnyModel::built_in().plain;
        BREEDS.par_iter().map(|breed| Arc::new(Prop::for_crowd(&breed.model(&plain)))).collect()
    });
    BREEDS.iter().position(|breed| breed.name == model).map(|index| &PROPS[index])
}

impl Breed {
    fn model(&self, plain: &Model) -> Model {
        let (mut model, mut dress) = (plain.clone(), MeshBuilder::default());
        let fur = pack_colour(linear_from_srgb(self.fur.into()), 1.0);
        for vertex in model.submeshes.iter_mut().flat_map(|submesh| &mut submesh.vertices) {
            vertex.colour =
                std::array::from_fn(|i| (u16::from(vertex.colour[i]) * u16::from(fur[i]) / 255) as u8);
        }
        (self.dress)(&mut dress);
        model.submeshes.push(dress.submesh(None));
        let stretch = Vec3::from(self.stretch);
        for submesh in &mut model.submeshes {
            submesh.material.sides = Sides::Front;
            for vertex in &mut submesh.vertices {
                (vertex.position, vertex.normal) =
                    (vertex.position * stretch, (vertex.normal / stretch).normalize());
            }
        }
        model
    }
}

fn ellipsoid(mesh: &mut MeshBuilder, centre: Vec3, radii: [f32; 3]) {
    mesh.set_transform(Affine3A::from_scale_rotation_translation(radii.into(), Quat::IDENTITY, centre))
        .sphere(12);
}

fn spike(mesh: &mut MeshBuilder, base: Vec3, to_tip: Vec3, radius: f32) {
    let rotation = Quat::from_rotation_arc(Vec3::Y, to_tip.normalize());
    mesh.set_transform(Affine3A::from_rotation_translation(rotation, base));
    mesh.lathe(&[[0.0, 0.0], [radius, 0.0], [0.0, to_tip.length()]], 6);
}

fn wings(mesh: &mut MeshBuilder) {
    for side in [-1.0, 1.0] {
        for rise in [0.05, 0.2, 0.35] {
            let to_tip = Vec3::new(0.42 * side, rise, 0.26);
            spike(mesh.albedo([1.0, 0.9, 0.3]), BODY + Vec3::new(0.12 * side, 0.08, -0.06), to_tip, 0.06);
        }
    }
}

fn armour(mesh: &mut MeshBuilder) {
    ellipsoid(mesh.albedo([0.3, 0.36, 0.5]), BODY + Vec3::Y * 0.05, [0.29, 0.27, 0.32]);
    ellipsoid(mesh, HEAD + Vec3::Y * 0.085, [0.19, 0.13, 0.19]);
    mesh.albedo([0.95; 3]);
    for [x, y, z] in [[1.0, 0.4, 0.0], [0.6, 0.8, 0.5], [0.6, 0.3, 0.9], [0.9, 0.4, -0.5]] {
        for outward in [Vec3::new(x, y, z), Vec3::new(-x, y, z)].map(Vec3::normalize) {
            spike(mesh, BODY + outward * 0.26, outward * 0.22, 0.06);
        }
    }
}

/// It shows above the ground, like a shark's fin.
fn drill(mesh: &mut MeshBuilder) {
    mesh.set_transform(Affine3A::from_translation(HEAD + Vec3::new(0.0, 0.09, -0.03)));
    for (turn, colour) in (0..4_u8).map(f32::from).zip([[1.0, 0.8, 0.1], [0.15; 3]].into_iter().cycle()) {
        let (radius, base) = (0.21 - 0.05 * turn, 0.15 * turn);
        mesh.albedo(colour)
            .lathe(&[[0.0, base], [radius, base], [(radius - 0.07).max(0.0), base + 0.15]], 10);
    }
}

fn balloon(mesh: &mut MeshBuilder) {
    let centre = BODY + Vec3::new(0.0, 0.12, 0.1);
    ellipsoid(mesh.emissive([0.55, 0.95, 0.1]), centre, [0.42, 0.38, 0.36]);
    spike(mesh.albedo([0.1; 3]), centre + Vec3::Y * 0.34, Vec3::new(0.0, 0.26, 0.1), 0.06);
    ellipsoid(mesh.emissive([1.0, 0.5, 0.1]), centre + Vec3::new(0.0, 0.6, 0.1), [0.06; 3]);
}

fn basket(mesh: &mut MeshBuilder) {
    let base = BODY + Vec3::new(0.0, 0.16, 0.17);
    mesh.albedo([0.8, 0.56, 0.25]).set_transform(Affine3A::from_translation(base));
    mesh.lathe(&[[0.0, 0.0], [0.15, 0.0], [0.24, 0.24], [0.0, 0.22]], 10);
    let eggs = [(-0.13, 0.0, [0.4, 0.9, 1.0]), (0.13, 0.0, [1.0, 0.9, 0.3]), (0.0, 0.1, [0.6, 1.0, 0.6])];
    for (x, z, colour) in eggs {
        ellipsoid(mesh.emissive(colour), base + Vec3::new(x, 0.3, z), [0.09, 0.13, 0.09]);
    }
}

fn crown(mesh: &mut MeshBuilder) {
    let base = HEAD + Vec3::new(0.0, 0.11, -0.02);
    mesh.emissive([1.0, 0.78, 0.2]).set_transform(Affine3A::from_translation(base));
    mesh.lathe(&[[0.11, 0.0], [0.135, 0.08], [0.0, 0.07]], 12);
    for turn in (0..7_u8).map(|i| f32::from(i) * std::f32::consts::TAU / 7.0) {
        let outward = Quat::from_rotation_y(turn) * Vec3::NEG_Z;
        spike(mesh, base + outward * 0.105 + Vec3::Y * 0.07, outward * 0.04 + Vec3::Y * 0.13, 0.035);
    }
}

fn halo(mesh: &mut MeshBuilder) {
    mesh.emissive([1.0, 0.95, 0.6]).set_transform(Affine3A::from_translation(HEAD.with_y(1.08)));
    mesh.lathe(&[[0.2, 0.0], [0.24, 0.03], [0.2, 0.06], [0.16, 0.03], [0.2, 0.0]], 14);
    let bow = HEAD + Vec3::new(0.0, -0.15, -0.12);
    for side in [-1.0, 1.0] {
        spike(mesh.emissive([0.9, 0.1, 0.15]), bow + Vec3::X * (0.17 * side), Vec3::X * (-0.19 * side), 0.08);
    }
}

/// A loaded catapult on its back, which stands above the ears around it, and a bandit's hat.
fn catapult(mesh: &mut MeshBuilder) {
    let (base, cup) = (BODY + Vec3::new(0.0, 0.1, 0.18), Vec3::new(0.0, 1.08, 0.34));
    ellipsoid(mesh.albedo([0.8, 0.1, 0.1]), HEAD + Vec3::Y * 0.11, [0.22, 0.06, 0.22]);
    for side in [-1.0, 1.0] {
        spike(mesh.albedo([0.5, 0.3, 0.14]), base, cup + Vec3::X * (0.24 * side) - base, 0.07);
    }
    ellipsoid(mesh.emissive([0.62, 0.2, 0.85]), cup + Vec3::Y * 0.04, [0.2, 0.16, 0.2]);
    ellipsoid(mesh.emissive([1.0, 0.94, 0.8]), cup - Vec3::Y * 0.04, [0.2, 0.16, 0.2]);
    spike(mesh.albedo([0.3, 0.72, 0.22]), cup + Vec3::Y * 0.18, Vec3::Y * 0.2, 0.08);
}

/// Perceived colours are compared in Oklab. The matrices are those of Machado, Oliveira and Fernandes (2009).
#[test]
fn every_breed_stands_out_from_grass_with_any_colour_blindness() {
    let times = |rows: [[f32; 3]; 3], colour: Vec3| Vec3::from(rows.map(|row| Vec3::from(row).dot(colour)));
    let oklab = |colour: Vec3| {
        let cones = times(
            [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]],
            colour.max(Vec3::ZERO),
        );
        times([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]], cones.map(f32::cbrt))
    };
    let grass = image::load_from_memory(include_bytes!("../../assets/textures/grass.png")).unwrap();
    let grass = Vec3::from(grass.thumbnail_exact(1, 1).into_rgb32f()[(0, 0)].0);
    for (vision, rows) in [
        ("protanopia", [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]),
        ("deuteranopia", [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]),
        ("tritanopia", [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]]),
    ] {
        let seen = |colour: Vec3| oklab(times(rows, linear_from_srgb(colour)));
        for breed in &BREEDS {
            let distance = seen(breed.fur.into()).distance(seen(grass));
            assert!(distance > 0.1, "{:?} with {vision}: {distance}", breed.name);
        }
    }
}
