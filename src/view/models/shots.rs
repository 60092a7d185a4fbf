//! What weapons fire and attacks throw. Each is about 1 across, about its origin, and flies along -Z.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::modeller::Modeller;
use super::motifs::{eyes, tongue};
use super::palette::*;

/// A tetrahedron.
pub fn rocket(m: &mut Modeller) {
    m.turned(Vec3::ZERO, Quat::from_rotation_x(-FRAC_PI_2) * Quat::from_rotation_y(-FRAC_PI_2), |m| {
        m.paint([1.0; 3]).facets(&[[0.17, -0.3], [0.0, 0.25]], 3);
        m.glow([1.0; 3]).facets(&[[0.0, -0.3], [0.17, -0.3]], 3);
    });
}

pub fn missile(m: &mut Modeller) {
    m.along(Vec3::ZERO, Vec3::NEG_Z, |m| {
        m.paint(WHITE).lathe(&[[0.0, -0.4], [0.1, -0.4], [0.15, -0.1], [0.15, 0.15]]);
        m.paint(RED).lathe(&[[0.15, 0.15], [0.17, 0.17], [0.11, 0.36], [0.0, 0.5]]);
        m.around(4, |m, _| _ = m.leaf([0.1, -0.1, 0.0], [0.3, -0.5, 0.0], 0.08));
        m.glow(YELLOW).spike([0.0, -0.4, 0.0], [0.0, -0.62, 0.0], 0.08);
    });
}

/// A crystal that stands on the origin.
pub fn crystal(m: &mut Modeller, radius: f32, length: f32) {
    m.facets(&[[0.0, 0.0], [radius, 0.3 * length], [0.8 * radius, 0.7 * length], [0.0, length]], 5);
}

pub fn hailstone(m: &mut Modeller) {
    m.along(Vec3::Z * 0.5, Vec3::NEG_Z, |m| {
        crystal(m.paint(ICE), 0.2, 1.0);
        m.around(3, |m, _| {
            _ = m.along(Vec3::Y * 0.45, [1.0, -0.7, 0.0], |m| crystal(m.paint(WHITE), 0.09, 0.5))
        });
    });
}

pub fn radish(m: &mut Modeller) {
    m.paint(MAGENTA).ball(Vec3::ZERO, 0.38);
    m.paint(WHITE).spike([0.0, -0.26, 0.0], [0.0, -0.62, 0.0], 0.27);
    m.paint(LEAF).around(3, |m, _| _ = m.leaf([0.0, 0.3, 0.0], [0.0, 0.8, 0.25], 0.13));
}

pub fn turnip(m: &mut Modeller) {
    m.paint(PURPLE).ellipsoid([0.0, 0.06, 0.0], [0.36, 0.3, 0.36]);
    m.paint(CREAM).ellipsoid([0.0, -0.06, 0.0], [0.36, 0.3, 0.36]).spike(
        [0.0, -0.3, 0.0],
        [0.0, -0.6, 0.0],
        0.12,
    );
    m.paint(LEAF).around(4, |m, _| _ = m.leaf([0.0, 0.3, 0.0], [0.0, 0.7, 0.2], 0.1));
}

/// The seed of a vortex.
pub fn seed(m: &mut Modeller) {
    m.glow([0.12, 0.02, 0.24]).ball(Vec3::ZERO, 0.32);
    m.glow(MAGENTA).ring(Vec3::ZERO, [0.4, 1.0, 0.2], 0.46, 0.035);
    m.glow([0.7, 0.5, 1.0]).ring(Vec3::ZERO, [-0.8, 0.6, 0.5], 0.39, 0.03);
}

pub fn star(m: &mut Modeller) {
    m.glow([1.0; 3]).star(Vec3::ZERO, 0.5);
}

/// It lies flat.
pub fn boomerang(m: &mut Modeller) {
    let point = |t: f32| vec3(t, 0.0, 0.9 * (t * t + 0.01).sqrt() - 0.28);
    m.stretched([1.0, 0.4, 1.0], |m| {
        let stripes = [
            (0.0, 0.2, YELLOW),
            (0.2, 0.26, WHITE),
            (0.26, 0.34, TEAL),
            (0.34, 0.4, WHITE),
            (0.4, 0.46, RED),
        ];
        m.mirrored(|m| {
            for (from, to, colour) in stripes {
                m.paint(colour).tube(3, |t| {
                    let along = from + (to - from) * t;
                    (point(along), 0.11 - 0.07 * along)
                });
            }
            m.ball(point(0.46), 0.078);
        });
        m.paint(YELLOW).ball(point(0.0), 0.112);
    });
}

/// Curls of wind, with leaves in them. It is open in the middle, so that it hides nothing.
pub fn gust(m: &mut Modeller) {
    m.along(Vec3::ZERO, Vec3::NEG_Z, |m| {
        m.around(3, |m, i| {
            m.glow([0.9, 0.98, 1.0]).tube(8, |t| {
                let outward = Quat::from_rotation_y(1.7 * t) * Vec3::X;
                (outward * (0.36 + 0.14 * t) + Vec3::Y * 0.4 * (t - 0.5), 0.011 * (PI * t).sin().max(0.0))
            });
            m.paint([LEAF, GOLD, ORANGE][i]).leaf([0.24, 0.1, 0.05], [0.33, 0.14, 0.11], 0.028);
        });
    });
}

/// It stands upright, whichever way it flies.
pub fn flame(m: &mut Modeller) {
    m.at(Vec3::NEG_Y * 0.5, 1.0, |m| {
        tongue(m.glow([1.0, 0.32, 0.04]));
        m.around(5, |m, i| {
            m.along([0.13, 0.02, 0.0], [0.3, 1.0, 0.0], |m| {
                m.glow([YELLOW, ORANGE][i % 2]).at(Vec3::ZERO, 0.55 + 0.15 * (i % 2) as f32, tongue);
            });
        });
    });
}

/// It stands upright.
pub fn tornado(m: &mut Modeller) {
    m.around(3, |m, i| {
        m.paint([WHITE, ICE, [0.6, 0.78, 0.85]][i]).tube(44, |t| {
            let outward = Quat::from_rotation_y(3.0 * TAU * t) * Vec3::X;
            let lean = Vec3::X * 0.05 * (5.0 * t).sin();
            let centre = outward * (0.04 + 0.36 * t.powf(1.5)) + Vec3::Y * (t - 0.5) + lean;
            (centre, 0.03 * (PI * t).sin().max(0.0).sqrt())
        });
        m.paint([LEAF, GOLD, ORANGE][i]).leaf(
            [0.36, 0.2 * i as f32 - 0.2, 0.0],
            [0.42, 0.2 * i as f32 - 0.14, 0.05],
            0.025,
        );
    });
}

pub fn bowling_ball(m: &mut Modeller) {
    m.paint([0.2, 0.2, 0.7]).ball(Vec3::ZERO, 0.5);
    m.paint(MAGENTA).ring(Vec3::ZERO, [1.0, -0.3, 0.2], 0.485, 0.025);
    for hole in [[-0.5, 0.8, 0.5], [-0.5, 0.45, 0.85], [-0.9, 0.45, 0.45]] {
        m.along(Vec3::ZERO, hole, |m| {
            m.paint(WHITE).ring(Vec3::Y * 0.49, Vec3::Y, 0.07, 0.014);
            m.paint(BLACK).rod(Vec3::Y * 0.4, Vec3::Y * 0.502, 0.066);
        });
    }
}

/// Points that are spread evenly over a unit sphere.
fn scattered(count: u8) -> impl Iterator<Item = Vec3> {
    (0..count).map(f32::from).map(move |i| {
        let height = 1.0 - (2.0 * i + 1.0) / f32::from(count);
        Quat::from_rotation_y(2.4 * i) * vec3((1.0 - height * height).sqrt(), height, 0.0)
    })
}

/// The ears of those that it has rolled over stick out of it.
pub fn snowball(m: &mut Modeller) {
    m.paint(WHITE).ball(Vec3::ZERO, 0.47);
    for (i, outward) in scattered(14).enumerate() {
        m.paint([WHITE, [0.84, 0.93, 1.0]][i % 2]).ball(outward * 0.35, 0.16);
        if i % 4 == 1 {
            m.along(outward * 0.46, outward, |m| {
                m.paint(PINK).mirrored(|m| _ = m.leaf([0.02, 0.0, 0.0], [0.07, 0.2, 0.0], 0.035));
            });
        }
    }
}

pub fn egg(m: &mut Modeller) {
    for (stripe, colour) in (0..7_u8).map(f32::from).zip([PINK, WHITE, TEAL, YELLOW].into_iter().cycle()) {
        m.paint(colour).tube(3, |t| {
            let (sin, cos) = (PI * (stripe + t) / 7.0).sin_cos();
            (Vec3::Z * 0.5 * cos, sin.max(0.0) * (0.37 + 0.05 * cos))
        });
    }
}

fn rock(m: &mut Modeller, centre: Vec3, radius: f32) {
    m.along(centre, centre + Vec3::X, |m| {
        m.facets(
            &[[0.0, -1.0], [0.75, -0.65], [1.0, 0.1], [0.6, 0.8], [0.0, 0.95]]
                .map(|it| it.map(|v| v * radius)),
            6,
        );
    });
}

pub fn meteor(m: &mut Modeller) {
    m.glow(ORANGE).ball(Vec3::ZERO, 0.38);
    for outward in scattered(11) {
        rock(m.paint([0.3, 0.24, 0.36]), outward * 0.28, 0.22);
    }
}

pub fn clod(m: &mut Modeller) {
    rock(m.paint(EARTH), Vec3::ZERO, 0.42);
    for (outward, colour) in scattered(6).zip([LEAF, BARK, STEEL].into_iter().cycle()) {
        rock(m.paint(colour), outward * 0.3, 0.2);
    }
}

pub fn jewel(m: &mut Modeller) {
    m.paint(MAGENTA).facets(&[[0.0, -0.5], [0.5, 0.12]], 8);
    m.paint(PINK).facets(&[[0.5, 0.12], [0.3, 0.36]], 8);
    m.glow(WHITE).facets(&[[0.3, 0.36], [0.0, 0.36]], 8);
}

/// It stands upright, with its claws raised.
pub fn mole(m: &mut Modeller) {
    const VELVET: [f32; 3] = [0.3, 0.25, 0.34];
    m.paint(VELVET).ellipsoid([0.0, -0.1, 0.0], [0.3, 0.42, 0.28]);
    m.at([0.0, 0.22, -0.03], 0.23, |m| {
        m.paint(VELVET).ball(Vec3::ZERO, 1.0).cone([0.0, -0.25, -0.6], [0.0, -0.1, -1.45], [0.5, 0.16]);
        m.paint(PINK).ball([0.0, -0.1, -1.5], 0.26);
        m.paint(WHITE).block([0.0, -0.62, -1.05], [0.16, 0.18, 0.04]);
        eyes(m, YELLOW);
        m.paint(YELLOW).ellipsoid([0.0, 0.68, 0.05], [0.88, 0.55, 0.88]).ring(
            [0.0, 0.66, 0.0],
            Vec3::Y,
            0.92,
            0.09,
        );
        m.glow(WHITE).ball([0.0, 0.98, -0.66], 0.2);
    });
    m.mirrored(|m| {
        m.paint(VELVET).limb([0.22, 0.0, -0.05], [0.36, 0.12, -0.14], 0.07);
        m.paint(PINK).ellipsoid([0.4, 0.18, -0.17], [0.11, 0.1, 0.05]);
        for x in [-0.07, 0.0, 0.07] {
            m.paint(CREAM).spike([0.4 + x, 0.23, -0.17], [0.42 + 1.5 * x, 0.41, -0.22], 0.03);
        }
    });
}

pub fn hawk(m: &mut Modeller) {
    m.paint(BARK).ellipsoid(Vec3::ZERO, [0.1, 0.09, 0.22]);
    m.at([0.0, 0.02, -0.22], 0.085, |m| {
        m.paint(WHITE).ball(Vec3::ZERO, 1.0).cone(Vec3::ZERO, Vec3::Z * 1.2, [0.95, 1.1]);
        eyes(m, YELLOW);
        m.paint(GOLD)
            .tube(5, |t| (vec3(0.0, -0.15 - 0.6 * t.powi(3), -0.75 - 0.95 * t), 0.38 * (1.0 - t * t)));
    });
    m.mirrored(|m| {
        // A leaf is flat along Z, so a wing is made upright and then laid down.
        m.turned(Vec3::ZERO, Quat::from_rotation_z(0.35) * Quat::from_rotation_x(1.1), |m| {
            m.paint(BARK).leaf([0.0, -0.05, 0.0], [0.42, -0.1, 0.0], 0.075);
            for (feather, colour) in (0..6_u8).map(f32::from).zip([EARTH, CREAM].into_iter().cycle()) {
                let root = vec3(0.05 + 0.06 * feather, -0.09, 0.0);
                m.paint(colour).leaf(root, root + vec3(0.04 * feather, 0.25 - 0.03 * feather, 0.0), 0.042);
            }
            m.paint(COPPER).leaf([0.0, 0.1, 0.06], [0.07, 0.38, 0.16], 0.05);
        });
        m.paint(GOLD).rod([0.05, -0.06, 0.0], [0.06, -0.15, -0.1], 0.013);
        for x in [0.03, 0.06, 0.09] {
            m.paint(BLACK).spike([0.06, -0.15, -0.1], [x, -0.18, -0.17], 0.012);
        }
    });
}
