//! The bosses: the King on his walking throne, the drilling machine, and the Moon Rabbit's ship.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::figure::{Figure, Motion, Part};
use super::modeller::Modeller;
use super::motifs::{carrot, crewman, ear, face};
use super::palette::*;

const KINGS_SHOULDER: Vec3 = vec3(0.19, 0.57, -0.03);

pub const THRONE: Figure = Figure {
    name: "throne",
    parts: &[
        Part::new(throne),
        Part::new(king),
        Part::new(throne_legs).shifting(|it| step(it, 0.0)),
        Part::new(|m| _ = m.flipped(throne_legs)).shifting(|it| step(it, PI)),
        Part::new(sceptre)
            .turning(KINGS_SHOULDER, |it| Quat::from_rotation_x(0.12 * it.sway(2.0) + 0.9 * it.windup)),
        Part::new(|m| _ = m.mirrored(|m| ear(m, [0.09, 0.76, 0.0], [0.26, 1.07, 0.0], WHITE)))
            .turning(vec3(0.0, 0.78, 0.0), |it| Quat::from_rotation_x(0.1 * it.sway(2.6) - 0.4 * it.windup)),
        Part::new(|m| _ = m.mirrored(kings_foot)).turning(vec3(0.0, 0.35, -0.1), |it| {
            Quat::from_rotation_x(0.12 * it.sway(4.0) + 0.4 * it.windup)
        }),
    ],
};

fn step(motion: Motion, phase: f32) -> Vec3 {
    let (sin, cos) = (16.0 * motion.walked + phase).sin_cos();
    vec3(0.0, 0.04 * sin.max(0.0), 0.06 * cos)
}

fn throne(m: &mut Modeller) {
    m.paint(GOLD).block([0.0, 0.23, 0.02], [0.29, 0.035, 0.24]);
    m.paint(PURPLE).cone([0.0, 0.13, 0.02], [0.0, 0.2, 0.02], [0.14, 0.25]);
    m.paint(RED).ellipsoid([0.0, 0.28, 0.0], [0.28, 0.05, 0.24]);
    m.paint(GOLD).block([0.0, 0.48, 0.23], [0.28, 0.24, 0.025]).rod(
        [0.0, 0.7, 0.205],
        [0.0, 0.7, 0.256],
        0.28,
    );
    m.paint(RED)
        .ellipsoid([0.0, 0.62, 0.2], [0.25, 0.33, 0.04])
        .ellipsoid([0.0, 0.6, 0.255], [0.22, 0.3, 0.02]);
    carrot(m, [0.0, 0.42, 0.28], [0.0, 0.7, 0.28]);
    for ray in -4..=4_i8 {
        let outward = Quat::from_rotation_z(0.36 * f32::from(ray)) * Vec3::Y;
        let hub = vec3(0.0, 0.7, 0.23);
        m.paint(GOLD).spike(hub + outward * 0.27, hub + outward * 0.39, 0.03);
    }
    m.mirrored(|m| {
        m.paint(GOLD).limb([0.3, 0.42, 0.22], [0.3, 0.4, -0.17], 0.032).rod(
            [0.3, 0.25, -0.17],
            [0.3, 0.4, -0.17],
            0.025,
        );
        m.ball([0.3, 0.41, -0.19], 0.05);
        m.paint(PURPLE).block([0.29, 0.32, 0.03], [0.01, 0.07, 0.18]);
        for x in [0.07, 0.21] {
            m.glow(ICE).ellipsoid([x, 0.23, -0.22], [0.03, 0.022, 0.014]);
        }
    });
}

/// A diagonal pair, which step together.
fn throne_legs(m: &mut Modeller) {
    for side in [-1.0, 1.0] {
        let point = |x: f32, y: f32, z: f32| vec3(x * side, y, z * side + 0.02);
        let (hip, knee, foot) = (point(0.2, 0.2, 0.14), point(0.42, 0.27, 0.28), point(0.46, 0.04, 0.32));
        m.paint(PURPLE).limb(hip, knee, 0.036);
        m.paint(GOLD).ball(knee, 0.055).cone(knee, foot, [0.045, 0.025]).spike(
            knee,
            knee + Vec3::Y * 0.12,
            0.03,
        );
        m.ellipsoid(foot, [0.065, 0.042, 0.065]);
        m.at(foot, 1.0, |m| {
            _ = m.paint(WHITE).around(4, |m, _| _ = m.spike([0.04, 0.0, 0.0], [0.11, -0.04, 0.0], 0.02))
        });
    }
}

fn king(m: &mut Modeller) {
    m.paint(PURPLE).ellipsoid([0.0, 0.45, 0.02], [0.25, 0.2, 0.19]);
    m.paint(WHITE).ellipsoid([0.0, 0.43, -0.06], [0.17, 0.15, 0.16]);
    m.paint(GOLD).ring([0.0, 0.53, -0.1], [0.0, 1.0, -0.9], 0.12, 0.01).star([0.0, 0.43, -0.225], 0.055);
    m.at([0.0, 0.59, -0.01], 1.0, |m| {
        m.around(12, |m, _| {
            m.paint(CREAM).ball([0.16, 0.0, 0.0], 0.05);
            m.paint(BLACK).ellipsoid([0.205, 0.0, 0.0], [0.008, 0.018, 0.01]);
        });
    });
    m.at([0.0, 0.71, -0.06], 0.135, |m| {
        face(m, WHITE, RED);
        m.paint(STEEL).mirrored(|m| {
            m.tube(10, |t| {
                let centre = vec3(0.1 + 1.15 * t, -0.25 - 0.22 * (1.4 * PI * t).sin(), -1.04 + 0.3 * t);
                (centre, 0.14 * (PI * t.powf(0.6)).sin().max(0.0))
            });
        });
    });
    m.at([0.0, 0.81, -0.06], 1.0, |m| {
        m.paint(GOLD).lathe(&[[0.09, 0.0], [0.11, 0.05], [0.0, 0.04]]).ring(
            Vec3::ZERO,
            Vec3::Y,
            0.092,
            0.014,
        );
        m.around(8, |m, _| {
            _ = m.spike([0.095, 0.04, 0.0], [0.13, 0.11, 0.0], 0.022).ball([0.13, 0.11, 0.0], 0.012)
        });
    });
    m.paint(PURPLE).limb([-0.19, 0.55, -0.02], [-0.29, 0.48, -0.1], 0.055);
    m.paint(WHITE).ball([-0.31, 0.48, -0.17], 0.052);
    m.at([-0.32, 0.5, -0.21], 1.0, |m| {
        m.paint(GOLD).lathe(&[
            [0.0, 0.0],
            [0.03, 0.0],
            [0.01, 0.02],
            [0.01, 0.05],
            [0.045, 0.08],
            [0.05, 0.13],
        ]);
        m.glow(ORANGE).lathe(&[[0.05, 0.13], [0.0, 0.125]]);
    });
}

fn kings_foot(m: &mut Modeller) {
    m.paint(PURPLE).ball([0.14, 0.34, -0.12], 0.085);
    m.turned([0.15, 0.33, -0.25], Quat::from_rotation_z(-0.3), |m| {
        m.paint(WHITE).ellipsoid(Vec3::ZERO, [0.06, 0.1, 0.04]);
        m.paint(PINK).ellipsoid([0.0, -0.02, -0.03], [0.034, 0.045, 0.014]);
        for x in [-0.028, 0.0, 0.028] {
            m.ball([x, 0.055 - 0.4 * f32::abs(x), -0.024], 0.014);
        }
    });
}

fn sceptre(m: &mut Modeller) {
    m.paint(PURPLE).limb(KINGS_SHOULDER, [0.33, 0.53, -0.12], 0.055);
    m.paint(WHITE).ball([0.37, 0.54, -0.17], 0.054);
    m.paint(GOLD).rod([0.36, 0.44, -0.18], [0.41, 0.72, -0.24], 0.013).ball([0.41, 0.71, -0.24], 0.03);
    carrot(m, [0.405, 0.68, -0.235], [0.44, 0.9, -0.28]);
}

const DRILL: Vec3 = vec3(0.0, 0.36, -0.24);
const CLAW_PIVOT: Vec3 = vec3(0.0, 0.52, 0.08);
const SPROCKET_RADIUS: f32 = 0.085;

pub const DIGGER: Figure = Figure {
    name: "digger",
    parts: &[
        Part::new(hull),
        Part::new(drill).turning(DRILL, |it| Quat::from_rotation_z(5.0 * it.seconds + 20.0 * it.windup)),
        Part::new(|m| _ = m.mirrored(claw))
            .turning(CLAW_PIVOT, |it| Quat::from_rotation_x(0.12 * it.sway(2.5) + 0.8 * it.windup)),
        Part::new(|m| _ = m.mirrored(treads)).shifting(|it| Vec3::NEG_Z * (it.walked % 0.08)),
        Part::new(|m| _ = m.mirrored(exhausts)).shifting(|it| Vec3::Y * 0.012 * it.sway(18.0)),
    ],
};

fn hull(m: &mut Modeller) {
    m.along(DRILL, Vec3::Z, |m| {
        m.paint(YELLOW).lathe(&[[0.0, 0.0], [0.27, 0.0], [0.3, 0.1], [0.3, 0.52], [0.2, 0.66], [0.0, 0.68]]);
        m.around(16, |m, i| {
            m.paint([BLACK, YELLOW][i % 2]).block([0.295, 0.05, 0.0], [0.022, 0.045, 0.062]);
            m.paint(DARK).ball([0.3, 0.3, 0.0], 0.012);
        });
        m.paint(DARK).ring([0.0, 0.5, 0.0], Vec3::Y, 0.3, 0.018);
        m.glow(ORANGE).rod([0.0, 0.66, 0.0], [0.0, 0.69, 0.0], 0.12);
    });
    m.mirrored(|m| {
        m.paint(BLACK).block([0.35, 0.105, 0.08], [0.085, 0.1, 0.3]);
        for z in [-0.22, 0.38] {
            m.rod([0.265, 0.105, z], [0.435, 0.105, z], 0.1);
        }
        for z in [-0.22, -0.02, 0.18, 0.38] {
            m.paint(ORANGE).rod([0.4, 0.105, z], [0.445, 0.105, z], SPROCKET_RADIUS);
            m.paint(STEEL).ball([0.445, 0.105, z], 0.028);
        }
        m.paint(ORANGE).block([0.35, 0.25, 0.08], [0.1, 0.012, 0.34]);
        m.paint(DARK).cone([0.37, 0.3, -0.18], [0.37, 0.3, -0.26], [0.03, 0.05]);
        m.glow(LAMPLIGHT).ellipsoid([0.37, 0.3, -0.26], [0.043, 0.043, 0.02]);
    });
    m.paint(DARK).ring([0.0, 0.66, -0.02], Vec3::Y, 0.16, 0.028);
    m.at([0.0, 0.78, -0.04], 0.115, |m| crewman(m, [0.62, 0.45, 0.34], ORANGE));
    m.paint(STEEL).cone([0.0, 0.89, -0.04], [0.0, 0.92, -0.11], [0.04, 0.075]);
}

fn drill(m: &mut Modeller) {
    m.along(DRILL, Vec3::NEG_Z, |m| {
        m.paint(STEEL).lathe(&[[0.0, 0.0], [0.25, 0.0], [0.25, 0.04], [0.0, 0.5]]);
        m.around(2, |m, i| {
            m.paint([RED, DARK][i]).tube(36, |t| {
                let outward = Quat::from_rotation_y(2.25 * TAU * t) * Vec3::X;
                (outward * 0.25 * (1.0 - t) + Vec3::Y * (0.03 + 0.47 * t), 0.03 * (1.0 - 0.8 * t))
            });
        });
    });
}

fn claw(m: &mut Modeller) {
    let (shoulder, elbow, wrist) =
        (CLAW_PIVOT.with_x(0.27), vec3(0.48, 0.68, -0.02), vec3(0.52, 0.56, -0.24));
    m.paint(DARK).ball(shoulder, 0.075).ball(elbow, 0.052);
    m.paint(ORANGE).beam(shoulder, elbow, 0.034).beam(elbow, wrist, 0.028);
    m.paint(YELLOW).ellipsoid(wrist, [0.09, 0.06, 0.07]);
    for x in [-0.06, 0.0, 0.06] {
        m.paint(STEEL).tube(5, |t| {
            (wrist + vec3(x * (1.0 + 0.5 * t), -0.15 * t * t, -0.03 - 0.13 * t), 0.028 * (1.0 - t))
        });
    }
}

fn treads(m: &mut Modeller) {
    for z in (0..8_u8).map(|i| 0.08 * f32::from(i) - 0.16) {
        m.paint(DARK)
            .block([0.35, 0.21, z], [0.092, 0.012, 0.022])
            .block([0.35, 0.012, z], [0.092, 0.012, 0.022]);
    }
}

fn exhausts(m: &mut Modeller) {
    for (x, z, top) in [(0.2, 0.18, 0.9), (0.13, 0.3, 0.82)] {
        m.paint(STEEL).rod([x, 0.5, z], [x + 0.04, top, z], 0.03);
        m.paint(DARK).cone([x + 0.035, top - 0.05, z], [x + 0.045, top + 0.02, z], [0.032, 0.05]);
        m.glow(ORANGE).spike([x + 0.045, top + 0.02, z], [x + 0.05, top + 0.1, z], 0.034);
    }
}

const MOON_FUR: [f32; 3] = [0.84, 0.9, 1.0];
const MOON_CENTRE: Vec3 = vec3(0.0, 0.52, 0.0);
const MOON_SHOULDER: Vec3 = vec3(0.11, 0.53, -0.03);

pub const MOON: Figure = Figure {
    name: "moon",
    parts: &[
        Part::new(crescent),
        Part::new(moon_rabbit),
        Part::new(mallet)
            .turning(MOON_SHOULDER, |it| Quat::from_rotation_x(0.2 * it.sway(2.2) + 1.1 * it.windup)),
        Part::new(halo).turning(MOON_CENTRE, |it| Quat::from_rotation_z(0.4 * it.seconds + 3.0 * it.windup)),
        Part::new(clouds).turning(Vec3::ZERO, |it| Quat::from_rotation_y(-0.5 * it.seconds)),
        Part::new(|m| _ = m.mirrored(lantern))
            .turning(vec3(0.0, 0.84, 0.0), |it| Quat::from_rotation_x(0.35 * it.sway(1.9))),
    ],
};

fn crescent(m: &mut Modeller) {
    m.stretched([1.0, 1.0, 1.7], |m| {
        m.glow([1.0, 0.87, 0.42]).tube(28, |t| {
            let thickness = 0.135 * (PI * t).sin().max(0.0);
            let outward = Quat::from_rotation_z(4.5 * (t - 0.5)) * Vec3::NEG_Y;
            (MOON_CENTRE + outward * (0.5 - thickness), thickness)
        });
    });
    for (x, y, z, radius) in [
        (0.2, 0.2, 0.2, 0.04),
        (-0.22, 0.24, 0.198, 0.032),
        (0.36, 0.37, 0.155, 0.026),
        (-0.37, 0.38, 0.148, 0.022),
    ] {
        m.glow([0.9, 0.66, 0.26]);
        for side in [-1.0, 1.0] {
            m.ellipsoid([x, y, z * side], [radius, radius, 0.018]);
        }
    }
    m.paint(NAVY).ring([0.0, 0.16, -0.22], Vec3::Z, 0.1, 0.018);
    m.paint(NAVY).ellipsoid(MOON_CENTRE + Vec3::Z * 0.13, [0.37, 0.37, 0.03]);
}

fn moon_rabbit(m: &mut Modeller) {
    m.paint(BLUE).cone([0.0, 0.27, -0.02], [0.0, 0.56, -0.02], [0.19, 0.09]);
    m.paint(MAGENTA).cone([0.0, 0.39, -0.02], [0.0, 0.44, -0.02], [0.156, 0.14]);
    m.glow(YELLOW).star([0.0, 0.415, -0.175], 0.04);
    m.at([0.0, 0.64, -0.04], 0.115, |m| {
        face(m, MOON_FUR, TEAL);
        m.glow(YELLOW).star([0.0, 0.75, -0.72], 0.28);
        m.mirrored(|m| ear(m, [0.35, 0.6, 0.1], [0.9, 3.6, 0.2], MOON_FUR));
    });
    m.mirrored(|m| {
        m.paint(WHITE).beam([0.07, 0.55, -0.09], [0.0, 0.45, -0.15], 0.012);
        m.paint(MOON_FUR).ellipsoid([0.1, 0.3, -0.19], [0.045, 0.035, 0.08]);
    });
    m.paint(BLUE).cone(MOON_SHOULDER.with_x(-0.09), [-0.22, 0.48, -0.12], [0.04, 0.065]);
    m.paint(MOON_FUR).ball([-0.24, 0.48, -0.14], 0.04);
    m.glow(ICE).ball([-0.25, 0.56, -0.15], 0.04);
}

fn mallet(m: &mut Modeller) {
    m.paint(BLUE).cone(MOON_SHOULDER, [0.21, 0.48, -0.13], [0.04, 0.065]);
    m.paint(MOON_FUR).ball([0.23, 0.48, -0.15], 0.04);
    m.paint(WOOD).rod([0.22, 0.42, -0.13], [0.27, 0.7, -0.24], 0.012);
    m.paint(WHITE).rod([0.19, 0.72, -0.24], [0.35, 0.69, -0.24], 0.052);
    m.paint(MAGENTA).ring([0.2, 0.718, -0.24], [1.0, -0.19, 0.0], 0.052, 0.01);
    m.ring([0.34, 0.692, -0.24], [1.0, -0.19, 0.0], 0.052, 0.01);
}

fn halo(m: &mut Modeller) {
    for star in 0..12_u8 {
        let outward = Quat::from_rotation_z(TAU * f32::from(star) / 12.0) * Vec3::Y;
        m.glow(WHITE).star(MOON_CENTRE + outward * 0.29 + Vec3::Z * 0.1, 0.022);
        m.glow([ICE, PINK][usize::from(star % 2)]).star(MOON_CENTRE + outward * 0.56 + Vec3::Z * 0.13, 0.045);
    }
}

fn clouds(m: &mut Modeller) {
    m.around(7, |m, i| {
        let size = 0.05 + 0.012 * (i % 3) as f32;
        m.paint([0.8, 0.74, 1.0]).ellipsoid([0.26, 0.03, 0.0], vec3(1.5, 0.8, 1.9) * size);
    });
}

fn lantern(m: &mut Modeller) {
    m.paint(NAVY).rod([0.39, 0.84, 0.0], [0.39, 0.76, -0.1], 0.004);
    m.rod([0.39, 0.68, -0.1], [0.39, 0.765, -0.1], 0.016);
    m.glow(MAGENTA).ellipsoid([0.39, 0.722, -0.1], [0.04, 0.036, 0.04]);
}
