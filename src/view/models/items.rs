//! What lies about to be picked up.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::modeller::Modeller;
use super::motifs;
use crate::assets::{MeshBuilder, Model};

/// It stands on its tip, and is 1 tall.
pub fn carrot(m: &mut Modeller) {
    motifs::carrot(m, Vec3::ZERO, Vec3::Y * 0.71);
}

/// A bunch, which stands on its tips and is 1 tall.
pub fn carrots(m: &mut Modeller) {
    m.around(3, |m, _| motifs::carrot(m, [0.03, 0.0, 0.0], [0.28, 0.64, 0.0]));
}

/// It is 1 across, about its origin.
pub fn cross(m: &mut Modeller) {
    m.block(Vec3::ZERO, [0.5, 0.17, 0.14]).block(Vec3::ZERO, [0.17, 0.5, 0.15]);
}

/// It is 1 tall, about its origin, and ridged on both sides.
pub fn shield() -> Model {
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

/// Four leaves in a ring. It is 1 across, about its origin.
pub fn clover(m: &mut Modeller) {
    m.ring(Vec3::ZERO, Vec3::Z, 0.47, 0.03).ball(Vec3::ZERO, 0.07);
    m.turned(Vec3::ZERO, Quat::from_rotation_x(FRAC_PI_2), |m| {
        m.around(4, |m, _| {
            m.mirrored(|m| _ = m.ellipsoid([0.06, 0.0, 0.27], [0.09, 0.05, 0.12]));
            m.cone([0.0, 0.0, 0.02], [0.0, 0.0, 0.22], [0.01, 0.06]);
        });
    });
}
