//! The three stages of a warren. Each wears a pair of ears, which mark it on the skyline, with its weak point between
//! them. Their foundations go below the ground, for slopes.

use glam::{Quat, Vec3, vec3};

use super::figure::{Figure, Motion, Part};
use super::modeller::Modeller;
use super::motifs::{carrot, ear, face};
use super::palette::*;

const TURF: [f32; 3] = [0.5, 0.78, 0.22];
const CLAY: [f32; 3] = [0.8, 0.52, 0.3];
const SANDSTONE: [f32; 3] = [0.98, 0.84, 0.66];

pub const BURROW: Figure = Figure {
    name: "burrow",
    parts: &[
        Part::new(burrow),
        Part::new(|m| ear(m, [0.15, 0.48, 0.0], [0.36, 1.06, 0.0], WHITE))
            .turning(vec3(0.15, 0.5, 0.0), twitch),
        Part::new(|m| ear(m, [-0.15, 0.48, 0.0], [-0.36, 1.06, 0.0], WHITE))
            .turning(vec3(-0.15, 0.5, 0.0), droop),
        Part::new(|m| lookout(m, vec3(0.0, 0.15, -0.47), 0.075)).shifting(peek),
    ],
};

pub const WARREN: Figure = Figure {
    name: "warren",
    parts: &[
        Part::new(warren),
        Part::new(|m| ear(m, [0.13, 0.62, 0.0], [0.32, 1.08, 0.0], WHITE))
            .turning(vec3(0.13, 0.64, 0.0), twitch),
        Part::new(|m| ear(m, [-0.13, 0.62, 0.0], [-0.32, 1.08, 0.0], WHITE))
            .turning(vec3(-0.13, 0.64, 0.0), droop),
        Part::new(sails).turning(MILL, |it| Quat::from_rotation_z(1.3 * it.seconds)),
        Part::new(|m| lookout(m, vec3(0.0, 0.11, -0.52), 0.055)).shifting(peek),
    ],
};

pub const CITADEL: Figure = Figure {
    name: "citadel",
    parts: &[
        Part::new(citadel),
        Part::new(|m| ear(m, [0.12, 0.7, 0.0], [0.27, 1.1, 0.0], WHITE))
            .turning(vec3(0.12, 0.72, 0.0), twitch),
        Part::new(|m| ear(m, [-0.12, 0.7, 0.0], [-0.27, 1.1, 0.0], WHITE))
            .turning(vec3(-0.12, 0.72, 0.0), droop),
        Part::new(|m| _ = m.around(6, |m, _| carrot(m, [0.22, 0.67, 0.0], [0.34, 0.69, 0.0])))
            .turning(Vec3::ZERO, |it| Quat::from_rotation_y(0.8 * it.seconds))
            .shifting(|it| Vec3::Y * 0.06 * it.windup),
    ],
};

const MILL: Vec3 = vec3(0.36, 0.58, -0.24);

fn twitch(motion: Motion) -> Quat {
    Quat::from_rotation_z(0.1 * motion.sway(2.3) - 0.5 * motion.windup)
}

fn droop(motion: Motion) -> Quat {
    Quat::from_rotation_z(0.1 * motion.sway(1.7) + 0.5 * motion.windup)
}

fn peek(motion: Motion) -> Vec3 {
    Vec3::Z * 0.05 * motion.sway(1.4)
}

fn lookout(m: &mut Modeller, at: Vec3, size: f32) {
    m.at(at, size, |m| {
        face(m, WHITE, RED);
        m.mirrored(|m| ear(m, [0.3, 0.5, -0.3], [0.8, 2.3, -0.7], WHITE));
    });
}

/// A round opening that faces -Z, and is lit from inside.
fn hole(m: &mut Modeller, at: impl Into<Vec3>, radius: f32) {
    m.at(at, radius, |m| {
        m.paint(BARK).rod([0.0, 0.0, 1.6], Vec3::ZERO, 1.1);
        m.glow(LAMPLIGHT).rod(Vec3::ZERO, [0.0, 0.0, -0.04], 0.95);
        m.paint(MAGENTA).ring(Vec3::ZERO, Vec3::Z, 1.08, 0.17);
    });
}

fn window(m: &mut Modeller, at: impl Into<Vec3>, radius: f32) {
    let at = at.into();
    hole(m, at, radius);
    m.paint(BARK).block(at, vec3(0.1, 1.0, 0.14) * radius).block(at, vec3(1.0, 0.1, 0.14) * radius);
}

/// A cap of grass with a scalloped edge.
fn turf(m: &mut Modeller, height: f32, radius: f32) {
    m.paint(TURF).ellipsoid([0.0, height, 0.0], [radius, 0.36 * radius, radius]);
    m.around(11, |m, _| {
        _ = m.ellipsoid([0.86 * radius, height - 0.01, 0.0], vec3(0.22, 0.16, 0.26) * radius)
    });
}

/// It holds the weak point.
fn nest(m: &mut Modeller, height: f32, radius: f32) {
    m.paint(GOLD).ring([0.0, height, 0.0], Vec3::Y, radius, 0.25 * radius);
    m.around(8, |m, _| {
        _ = m.spike([radius, height, 0.0], [1.4 * radius, height + 0.8 * radius, 0.0], 0.2 * radius)
    });
}

fn pennant(m: &mut Modeller, foot: Vec3, height: f32) {
    let top = foot + Vec3::Y * height;
    m.paint(BARK).rod(foot, top, 0.005);
    m.turned(top - Vec3::Y * 0.03, Quat::IDENTITY, |m| {
        m.stretched([1.0, 1.0, 0.15], |m| _ = m.paint(YELLOW).spike(Vec3::ZERO, [0.11, -0.01, 0.0], 0.03));
    });
}

fn burrow(m: &mut Modeller) {
    m.paint(EARTH).lathe(&[[0.75, -0.2], [0.58, 0.02], [0.46, 0.1]]);
    m.paint(CLAY).ellipsoid([0.0, 0.12, 0.0], [0.49, 0.47, 0.49]);
    turf(m, 0.5, 0.33);
    nest(m, 0.62, 0.11);
    m.around(3, |m, _| {
        hole(m, [0.0, 0.16, -0.5], 0.14);
        m.turned(Vec3::ZERO, Quat::from_rotation_y(1.05), |m| {
            window(m, [0.0, 0.32, -0.455], 0.055);
            carrot(m, [0.05, -0.1, -0.52], [0.1, 0.14, -0.62]);
            m.paint(STEEL).ellipsoid([-0.15, 0.03, -0.55], [0.08, 0.06, 0.06]);
        });
    });
}

fn warren(m: &mut Modeller) {
    m.paint(EARTH).lathe(&[[0.75, -0.2], [0.6, 0.0], [0.5, 0.06]]);
    m.paint(CLAY).ellipsoid([0.0, 0.04, 0.0], [0.52, 0.37, 0.52]);
    turf(m, 0.3, 0.42);
    m.paint(CREAM).rod([0.0, 0.3, 0.0], [0.0, 0.58, 0.0], 0.26);
    m.paint(BARK).around(10, |m, _| _ = m.block([0.26, 0.46, 0.0], [0.01, 0.12, 0.012]));
    m.paint(MAGENTA).lathe(&[
        [0.0, 0.56],
        [0.35, 0.55],
        [0.35, 0.57],
        [0.22, 0.64],
        [0.1, 0.73],
        [0.0, 0.73],
    ]);
    nest(m, 0.73, 0.09);
    m.around(5, |m, _| {
        hole(m, [0.0, 0.12, -0.54], 0.1);
        window(m, [0.0, 0.485, -0.27], 0.042);
    });
    m.around(35, |m, i| {
        let is_gateway = matches!(i % 7, 0 | 1 | 6);
        if !is_gateway {
            let top = 0.15 + 0.03 * (i % 2) as f32;
            m.paint(WOOD).rod([0.0, -0.15, -0.56], [0.0, top, -0.6], 0.034);
            m.paint(CREAM).spike([0.0, top, -0.6], [0.0, top + 0.08, -0.61], 0.034);
        }
    });
    m.paint(WOOD).beam([0.34, 0.25, -0.17], MILL + Vec3::Z * 0.04, 0.022);
    m.paint(RED).cone([-0.33, 0.28, -0.12], [-0.38, 0.6, -0.14], [0.05, 0.04]);
    m.paint(DARK).cone([-0.38, 0.6, -0.14], [-0.385, 0.64, -0.14], [0.045, 0.065]);
}

fn sails(m: &mut Modeller) {
    m.along(MILL, Vec3::NEG_Z, |m| {
        m.around(4, |m, _| carrot(m, [0.01, 0.0, 0.0], [0.15, 0.0, 0.0]));
        m.paint(GOLD).ball(Vec3::ZERO, 0.028);
    });
}

/// A round wall with battlements.
fn rampart(m: &mut Modeller, radius: f32, [bottom, top]: [f32; 2], merlons: usize) {
    let ledge = radius + 0.02;
    m.paint(SANDSTONE).lathe(&[[radius + 0.02, bottom], [radius, top - 0.04]]);
    m.paint(CLAY).lathe(&[[radius, top - 0.04], [ledge, top - 0.02], [ledge, top], [0.0, top]]);
    let half_width = 1.8 * radius / merlons as f32;
    m.paint(SANDSTONE)
        .around(merlons, |m, _| _ = m.block([radius, top + 0.018, 0.0], [0.018, 0.02, half_width]));
}

fn citadel(m: &mut Modeller) {
    m.paint(EARTH).lathe(&[[0.72, -0.2], [0.56, 0.0], [0.44, 0.05]]);
    rampart(m, 0.44, [0.0, 0.27], 24);
    rampart(m, 0.3, [0.27, 0.52], 16);
    rampart(m, 0.17, [0.52, 0.74], 10);
    m.paint(MAGENTA).cone([0.0, 0.74, 0.0], [0.0, 0.8, 0.0], [0.13, 0.07]);
    nest(m, 0.8, 0.07);
    m.around(4, |m, _| {
        hole(m, [0.0, 0.09, -0.47], 0.1);
        m.paint(DARK);
        for x in [-0.06, -0.02, 0.02, 0.06] {
            m.spike([x, 0.19, -0.478], [x, 0.07, -0.478], 0.012);
        }
        m.paint(PURPLE).block([0.0, 0.4, -0.315], [0.06, 0.085, 0.006]);
        carrot(m, [0.0, 0.33, -0.325], [0.0, 0.43, -0.325]);
        window(m, [0.0, 0.62, -0.185], 0.034);
        m.turned(Vec3::ZERO, Quat::from_rotation_y(std::f32::consts::FRAC_PI_4), |m| {
            m.at([0.0, 0.0, -0.44], 1.0, |m| {
                m.paint(SANDSTONE).lathe(&[[0.11, -0.15], [0.085, 0.36], [0.105, 0.39], [0.105, 0.43]]);
                m.paint(MAGENTA).lathe(&[[0.0, 0.43], [0.135, 0.43], [0.06, 0.53], [0.0, 0.66]]);
                window(m, [0.0, 0.27, -0.095], 0.028);
                pennant(m, Vec3::Y * 0.64, 0.1);
            });
        });
    });
}
