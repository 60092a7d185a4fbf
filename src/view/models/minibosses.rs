//! The minibosses: a battering ram, a hen with a mortar, and a pile-driver on a spring.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::figure::{Figure, Motion, Part};
use super::modeller::Modeller;
use super::motifs::{crewman, ear, eyes, wheel};
use super::palette::*;

const WHEEL_RADIUS: f32 = 0.17;
const FRONT_AXLE: Vec3 = vec3(0.0, WHEEL_RADIUS, -0.24);
const REAR_AXLE: Vec3 = vec3(0.0, WHEEL_RADIUS, 0.3);

pub const RAM: Figure = Figure {
    name: "ram",
    parts: &[
        Part::new(carriage),
        Part::new(|m| axle(m, FRONT_AXLE)).turning(FRONT_AXLE, roll),
        Part::new(|m| axle(m, REAR_AXLE)).turning(REAR_AXLE, roll),
        Part::new(log).shifting(|it| Vec3::Z * (0.025 * it.sway(3.0) + 0.14 * it.windup)),
        Part::new(|m| _ = m.mirrored(|m| _ = m.at([0.33, 0.6, -0.08], 0.075, |m| crewman(m, WHITE, STEEL))))
            .shifting(|it| Vec3::Y * (0.03 * it.sway(6.0).abs() - 0.06 * it.windup)),
    ],
};

fn roll(motion: Motion) -> Quat {
    Quat::from_rotation_x(-motion.walked / WHEEL_RADIUS)
}

fn axle(m: &mut Modeller, middle: Vec3) {
    m.mirrored(|m| wheel(m, middle.with_x(0.4), WHEEL_RADIUS, RED));
    m.paint(DARK).rod(middle.with_x(-0.4), middle.with_x(0.4), 0.025);
}

fn carriage(m: &mut Modeller) {
    m.paint(BARK).block([0.0, 0.2, 0.03], [0.32, 0.035, 0.42]);
    m.paint(WOOD).block([0.0, 0.42, 0.42], [0.24, 0.2, 0.02]);
    m.mirrored(|m| {
        for z in [-0.28, 0.06, 0.4] {
            m.paint(WOOD).beam([0.28, 0.2, z], [0.19, 0.68, z], 0.025);
        }
        m.paint(WOOD).block([0.33, 0.39, 0.03], [0.09, 0.035, 0.2]);
        for (z, colour) in [(-0.13, BLUE), (0.03, YELLOW), (0.19, BLUE)] {
            m.paint(colour).ellipsoid([0.43, 0.44, z], [0.02, 0.078, 0.078]);
            m.paint(STEEL).ball([0.445, 0.44, z], 0.024);
        }
        m.turned([0.13, 0.72, 0.06], Quat::from_rotation_z(-0.55), |m| {
            for (stripe, colour) in (0..7_u8).zip([RED, CREAM].into_iter().cycle()) {
                m.paint(colour).block([0.0, 0.0, 0.11 * f32::from(stripe) - 0.33], [0.16, 0.016, 0.055]);
            }
        });
        for x in [0.1, 0.26] {
            m.paint(STEEL).spike([x, 0.2, -0.38], [1.2 * x, 0.14, -0.56], 0.035);
        }
        m.paint(BARK).rod([0.2, 0.6, 0.4], [0.24, 1.04, 0.44], 0.01);
        m.paint(RED).block([0.31, 0.97, 0.44], [0.07, 0.05, 0.005]);
    });
    m.paint(GOLD).rod([0.0, 0.8, -0.34], [0.0, 0.8, 0.46], 0.022);
    m.cone([0.0, 0.77, -0.18], [0.0, 0.83, -0.18], [0.05, 0.1]);
}

fn log(m: &mut Modeller) {
    m.paint(BARK).rod([0.0, 0.44, 0.36], [0.0, 0.44, -0.4], 0.13);
    for z in [-0.32, -0.05, 0.22] {
        m.paint(DARK).ring([0.0, 0.44, z], Vec3::Z, 0.13, 0.018);
    }
    m.at([0.0, 0.46, -0.47], 0.16, |m| {
        m.paint(STEEL).ball(Vec3::ZERO, 1.0).ellipsoid([0.0, -0.45, -0.75], [0.58, 0.5, 0.7]);
        m.paint(GOLD).ring([0.0, -0.85, -1.36], Vec3::Z, 0.24, 0.06);
        eyes(m, RED);
        m.mirrored(|m| {
            m.paint(BLACK).ball([0.22, -0.36, -1.33], 0.11);
            m.paint(GOLD).tube(20, |t| {
                let (angle, reach) = (0.3 + 1.15 * TAU * t, 0.95 - 0.45 * t);
                let centre =
                    vec3(0.45 + 1.3 * t.sqrt(), reach * angle.cos() - 0.05, 0.1 + reach * angle.sin());
                (centre + Vec3::NEG_Z * 0.3, 0.48 * (1.0 - t).sqrt() * (12.0 * t).min(1.0))
            });
        });
    });
}

const FEATHER: [f32; 3] = [0.86, 0.42, 0.14];
const NECK: Vec3 = vec3(0.0, 0.55, -0.2);
const SHOULDER: Vec3 = vec3(0.3, 0.55, -0.08);
const HIP: Vec3 = vec3(0.0, 0.3, 0.02);
const TRUNNION: Vec3 = vec3(0.0, 0.66, 0.2);

pub const BOMBARDIER: Figure = Figure {
    name: "bombardier",
    parts: &[
        Part::new(hen),
        Part::new(hen_head).turning(NECK, |it| Quat::from_rotation_x(0.12 * it.sway(5.0) + 0.5 * it.windup)),
        Part::new(wing).turning(SHOULDER, |it| Quat::from_rotation_z(flap(it))),
        Part::new(|m| _ = m.flipped(wing))
            .turning(vec3(-SHOULDER.x, SHOULDER.y, SHOULDER.z), |it| Quat::from_rotation_z(-flap(it))),
        Part::new(hen_leg).turning(HIP, |it| Quat::from_rotation_x(0.5 * (9.0 * it.walked).sin())),
        Part::new(|m| _ = m.flipped(hen_leg))
            .turning(HIP, |it| Quat::from_rotation_x(-0.5 * (9.0 * it.walked).sin())),
        Part::new(mortars).turning(TRUNNION, |it| Quat::from_rotation_x(-0.4 * it.windup)),
    ],
};

fn flap(motion: Motion) -> f32 {
    0.25 + 0.1 * motion.sway(3.0) + motion.windup * (0.8 + 0.4 * motion.sway(22.0))
}

fn hen(m: &mut Modeller) {
    m.paint(FEATHER).ellipsoid([0.0, 0.44, 0.03], [0.34, 0.26, 0.38]);
    m.paint(CREAM).ellipsoid([0.0, 0.44, -0.13], [0.26, 0.22, 0.24]);
    for (fan, colour) in (-3..=3_i8).map(f32::from).zip([TEAL, NAVY].into_iter().cycle()) {
        let tip = vec3(0.15 * fan, 0.98 - 0.035 * fan * fan, 0.55);
        m.paint(colour).leaf([0.03 * fan, 0.45, 0.3], tip, 0.075);
    }
    m.paint(GOLD).ring([0.0, 0.42, -0.34], Vec3::Z, 0.115, 0.022);
    m.mirrored(|m| {
        m.paint(BARK).beam([0.09, 0.5, -0.33], [0.21, 0.63, -0.12], 0.016);
        m.paint(WOOD).cone([0.33, 0.3, 0.24], [0.36, 0.45, 0.26], [0.08, 0.12]);
        for (x, z, colour) in [(0.33, 0.21, PINK), (0.41, 0.28, ICE), (0.33, 0.32, YELLOW)] {
            m.paint(colour).ellipsoid([x, 0.48, z], [0.048, 0.068, 0.048]);
        }
    });
    m.at([0.0, 0.87, 0.06], 0.07, |m| crewman(m, WHITE, LEAF));
    m.paint(RED).ellipsoid([0.0, 0.68, 0.08], [0.15, 0.04, 0.16]);
}

fn hen_head(m: &mut Modeller) {
    m.paint(WHITE).cone(NECK, [0.0, 0.74, -0.27], [0.14, 0.1]);
    m.at(NECK, 1.0, |m| _ = m.around(9, |m, _| _ = m.leaf([0.0, 0.14, -0.09], [0.0, -0.02, -0.18], 0.05)));
    m.at([0.0, 0.78, -0.28], 0.13, |m| {
        m.paint(WHITE).ball(Vec3::ZERO, 1.0);
        eyes(m, ORANGE);
        m.paint(GOLD).spike([0.0, -0.16, -0.8], [0.0, -0.3, -1.8], 0.36);
        m.spike([0.0, -0.45, -0.7], [0.0, -0.7, -1.4], 0.24);
        m.paint(RED).mirrored(|m| _ = m.ellipsoid([0.17, -0.95, -0.75], [0.19, 0.38, 0.19]));
        for (y, z) in [(1.0, -0.55), (1.25, -0.05), (1.1, 0.45)] {
            m.ellipsoid([0.0, y, z], [0.2, 0.48, 0.32]);
        }
    });
}

fn wing(m: &mut Modeller) {
    for (feather, colour) in (0..4_u8).map(f32::from).zip([CREAM, FEATHER].into_iter().cycle()) {
        let tip = vec3(0.56 - 0.035 * feather, 0.42 - 0.06 * feather, -0.08 + 0.06 * feather);
        m.paint(colour).leaf(SHOULDER - Vec3::X * 0.04, tip, 0.06);
    }
    m.paint(FEATHER).ellipsoid([0.34, 0.5, -0.07], [0.09, 0.1, 0.08]);
}

fn hen_leg(m: &mut Modeller) {
    m.paint(FEATHER).ball([0.16, 0.25, 0.02], 0.1);
    m.paint(GOLD).limb([0.16, 0.2, 0.04], [0.16, 0.03, 0.0], 0.028);
    for [x, z] in [[-0.1, -0.13], [0.0, -0.18], [0.1, -0.13], [0.0, 0.1]] {
        m.cone([0.16, 0.03, 0.0], [0.16 + x, 0.015, z], [0.03, 0.012]);
    }
}

fn mortars(m: &mut Modeller) {
    m.mirrored(|m| {
        m.along(TRUNNION.with_x(0.2), [0.35, 1.0, -0.35], |m| {
            m.paint(DARK).ball(Vec3::ZERO, 0.095).lathe(&[
                [0.09, 0.0],
                [0.07, 0.2],
                [0.095, 0.25],
                [0.0, 0.24],
            ]);
            m.paint(GOLD).ring([0.0, 0.25, 0.0], Vec3::Y, 0.088, 0.016).ring(
                [0.0, 0.08, 0.0],
                Vec3::Y,
                0.084,
                0.012,
            );
            m.paint(PINK).ellipsoid([0.0, 0.26, 0.0], [0.062, 0.085, 0.062]);
        });
    });
}

const ARMPIT: Vec3 = vec3(0.0, 0.58, 0.0);

pub const THUMPER: Figure = Figure {
    name: "thumper",
    parts: &[
        Part::new(boiler),
        Part::new(pogo).shifting(|it| Vec3::Y * 0.05 * (1.0 - it.windup) * it.sway(5.0).abs()),
        Part::new(hammer).turning(ARMPIT, |it| Quat::from_rotation_x(0.25 * it.sway(5.0) + 1.9 * it.windup)),
        Part::new(|m| _ = m.flipped(hammer))
            .turning(ARMPIT, |it| Quat::from_rotation_x(-0.25 * it.sway(5.0) + 1.9 * it.windup)),
        Part::new(|m| _ = m.mirrored(|m| ear(m, [0.07, 0.84, 0.0], [0.2, 1.16, 0.02], STEEL)))
            .turning(vec3(0.0, 0.86, 0.0), |it| Quat::from_rotation_x(0.2 * it.sway(10.0) + 0.7 * it.windup)),
    ],
};

fn boiler(m: &mut Modeller) {
    m.paint(TEAL).lathe(&[[0.0, 0.3], [0.2, 0.3], [0.29, 0.38], [0.3, 0.58], [0.22, 0.67], [0.0, 0.68]]);
    for (height, radius) in [(0.37, 0.285), (0.6, 0.29)] {
        m.paint(COPPER).ring([0.0, height, 0.0], Vec3::Y, radius, 0.018);
        m.paint(GOLD).around(12, |m, _| _ = m.ball([radius + 0.018, height, 0.0], 0.012));
    }
    m.paint(DARK).rod([0.0, 0.48, -0.2], [0.0, 0.48, -0.31], 0.125);
    m.paint(GOLD).ring([0.0, 0.48, -0.31], Vec3::Z, 0.122, 0.02);
    m.at([0.0, 0.78, -0.02], 0.15, |m| {
        m.paint(STEEL).ellipsoid(Vec3::ZERO, [1.15, 0.92, 0.95]);
        eyes(m, YELLOW);
        m.paint(TEAL).block([0.0, -0.62, -0.4], [0.85, 0.2, 0.6]);
        m.paint(RED).ball([0.0, -0.08, -0.98], 0.15);
        m.mirrored(|m| {
            m.paint(WHITE).block([0.15, -0.48, -1.02], [0.13, 0.27, 0.04]);
            m.paint(COPPER).rod([1.0, 0.0, 0.0], [1.3, 0.0, 0.0], 0.3);
        });
    });
    m.mirrored(|m| {
        m.paint(COPPER).limb([0.16, 0.45, 0.27], [0.24, 0.62, 0.3], 0.04);
        m.cone([0.24, 0.62, 0.3], [0.29, 0.88, 0.32], [0.035, 0.06]);
    });
}

fn pogo(m: &mut Modeller) {
    m.paint(DARK).rod([0.0, 0.05, 0.0], [0.0, 0.36, 0.0], 0.06);
    m.at([0.0, 0.08, 0.0], 1.0, |m| _ = m.paint(RED).coil([0.15, 0.17], 0.24, 3.5, 0.024));
    m.paint(DARK).rod([0.0, 0.03, 0.0], [0.0, 0.09, 0.0], 0.2);
    m.mirrored(|m| {
        m.turned([0.17, 0.0, 0.0], Quat::from_rotation_y(-0.3), |m| {
            m.paint(YELLOW).ellipsoid([0.0, 0.05, -0.1], [0.13, 0.06, 0.28]);
            for x in [-0.075, 0.0, 0.075] {
                m.paint(STEEL).ellipsoid([x, 0.045, -0.33 + 0.5 * f32::abs(x)], [0.045, 0.045, 0.065]);
            }
        });
    });
}

fn hammer(m: &mut Modeller) {
    m.paint(COPPER).ball([0.33, 0.58, 0.0], 0.085);
    m.paint(DARK).limb([0.33, 0.58, 0.0], [0.47, 0.46, 0.0], 0.035);
    m.paint(STEEL).limb([0.47, 0.46, 0.0], [0.47, 0.38, -0.2], 0.028);
    m.turned([0.47, 0.36, -0.24], Quat::from_rotation_x(-PI / 9.0), |m| {
        for (band, colour) in (-2..3_i8).map(f32::from).zip([YELLOW, BLACK].into_iter().cycle()) {
            m.paint(colour).rod([0.0, 0.05 * band - 0.025, 0.0], [0.0, 0.05 * band + 0.025, 0.0], 0.1);
        }
    });
}
