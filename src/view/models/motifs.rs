//! The details that many models repeat: a rabbit's face, a carrot, a wheel and a flame.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::modeller::{Modeller, Paint};
use super::palette::*;

/// A scowling pair of eyes, for a head of radius 1 that faces -Z.
pub fn eyes(m: &mut Modeller, iris: Paint) {
    m.mirrored(|m| {
        m.paint(WHITE).ellipsoid([0.42, 0.2, -0.76], [0.28, 0.3, 0.2]);
        m.glow(iris).ellipsoid([0.39, 0.16, -0.89], [0.18, 0.2, 0.1]);
        m.paint(BLACK).ellipsoid([0.38, 0.15, -0.95], [0.11, 0.13, 0.06]);
        m.beam([0.12, 0.33, -0.96], [0.72, 0.58, -0.72], 0.075);
    });
}

/// A rabbit's head of radius 1, without its ears.
pub fn face(m: &mut Modeller, fur: Paint, iris: Paint) {
    m.paint(fur).ellipsoid(Vec3::ZERO, [1.05, 0.95, 0.95]);
    m.mirrored(|m| {
        m.paint(fur).ellipsoid([0.55, -0.35, -0.3], [0.62, 0.5, 0.55]);
        m.paint(WHITE).ellipsoid([0.22, -0.32, -0.85], [0.3, 0.22, 0.22]);
        m.glow(CREAM).block([0.095, -0.64, -0.93], [0.085, 0.17, 0.03]);
    });
    m.paint(BLACK).ellipsoid([0.0, -0.58, -0.72], [0.33, 0.2, 0.16]);
    m.paint(MAGENTA).ellipsoid([0.0, -0.13, -1.02], [0.15, 0.1, 0.1]);
    eyes(m, iris);
}

pub fn ear(m: &mut Modeller, base: impl Into<Vec3>, tip: impl Into<Vec3>, fur: Paint) {
    let (base, tip) = (base.into(), tip.into());
    let width = 0.19 * base.distance(tip);
    let inner = |share: f32| base.lerp(tip, share) + Vec3::NEG_Z * (0.26 * width);
    m.paint(fur).leaf(base, tip, width);
    m.paint(PINK).leaf(inner(0.14), inner(0.9), 0.6 * width);
}

/// A rabbit in a helmet, from the waist up. Its head has a radius of 1, and is at the origin.
pub fn crewman(m: &mut Modeller, fur: Paint, uniform: Paint) {
    face(m, fur, RED);
    m.mirrored(|m| {
        ear(m, [0.35, 0.6, 0.1], [0.95, 3.0, 0.3], fur);
        m.paint(fur).limb([0.85, -1.2, 0.0], [0.7, -1.4, -1.1], 0.3);
    });
    m.paint(uniform).ellipsoid([0.0, -1.7, 0.1], [1.0, 1.15, 0.9]);
    m.ellipsoid([0.0, 0.6, 0.08], [0.95, 0.55, 0.92]).ring([0.0, 0.62, 0.05], Vec3::Y, 0.98, 0.1);
}

pub fn carrot(m: &mut Modeller, tip: impl Into<Vec3>, top: impl Into<Vec3>) {
    let (tip, top) = (tip.into(), top.into());
    m.along(tip, top - tip, |m| {
        m.at(Vec3::ZERO, tip.distance(top), |m| {
            m.paint(ORANGE).facets(&[[0.0, 0.0], [0.15, 0.45], [0.22, 0.86], [0.13, 1.0], [0.0, 1.0]], 7);
            m.paint(LEAF).around(3, |m, _| {
                m.along([0.0, 0.96, 0.0], [0.4, 1.0, 0.0], |m| {
                    m.facets(&[[0.03, 0.0], [0.09, 0.3], [0.0, 0.5]], 4);
                });
            });
        });
    });
}

/// A spoked wheel that turns about the X axis.
pub fn wheel(m: &mut Modeller, hub: impl Into<Vec3>, radius: f32, spokes: Paint) {
    m.turned(hub, Quat::from_rotation_z(-PI / 2.0), |m| {
        m.at(Vec3::ZERO, radius, |m| {
            m.paint(DARK).lathe(&[[0.9, -0.2], [1.0, -0.2], [1.0, 0.2], [0.9, 0.2]]);
            m.paint(spokes).lathe(&[[0.9, 0.2], [0.7, 0.16], [0.7, -0.16], [0.9, -0.2]]);
            m.around(6, |m, _| _ = m.block([0.4, 0.0, 0.0], [0.36, 0.08, 0.08]));
            m.paint(GOLD).rod([0.0, -0.2, 0.0], [0.0, 0.22, 0.0], 0.24);
            m.paint(STEEL).spike([0.0, 0.2, 0.0], [0.0, 0.75, 0.0], 0.16);
        });
    });
}

/// A tongue of flame, 1 tall, which stands on the origin.
pub fn tongue(m: &mut Modeller) {
    m.tube(6, |t| (Vec3::new(0.07 * (6.0 * t).sin(), t * t.sqrt(), 0.0), 0.62 * t.sqrt() * (1.0 - t)));
}
