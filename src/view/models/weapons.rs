//! The weapons that players hold. Each has its origin at the grip and points along -Z. Its holder sees it from behind
//! and above, so that is where its character is.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, vec3};

use super::modeller::{Modeller, Paint};
use super::motifs::{carrot, eyes};
use super::palette::*;
use super::shots;

/// The shapes' Y axis is the barrel, and their Z axis is up.
fn barrel(m: &mut Modeller, shapes: impl FnOnce(&mut Modeller)) {
    m.turned(Vec3::ZERO, Quat::from_rotation_x(-FRAC_PI_2), shapes);
}

/// A ring around the barrel.
fn band(m: &mut Modeller, along: f32, radius: f32, thickness: f32) {
    m.ring([0.0, along, 0.0], Vec3::Y, radius, thickness);
}

/// The paw under a weapon in the first-person view.
pub fn paw(m: &mut Modeller) {
    m.paint([0.95, 0.92, 0.88]).ellipsoid([0.0, -0.1, -0.08], [0.085, 0.07, 0.13]);
    m.cone([0.0, -0.11, -0.04], [0.0, -0.34, 0.3], [0.06, 0.08]);
}

/// Its origin is the shoulder.
pub fn launcher(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint([0.5, 0.5, 0.54]).lathe(&[[0.0, -0.3], [0.09, -0.34], [0.07, -0.24], [0.07, 0.3]]);
        m.paint([1.0; 3]).lathe(&[[0.07, 0.3], [0.085, 0.32], [0.085, 0.42]]);
        m.glow([1.0; 3]).lathe(&[[0.085, 0.42], [0.085, 0.44]]);
        m.paint(DARK).lathe(&[[0.085, 0.44], [0.098, 0.48], [0.098, 0.56], [0.06, 0.56], [0.0, 0.45]]);
    });
    m.block([0.0, 0.0875, -0.365], [0.012, 0.0275, 0.035]);
}

/// A gun made of a carrot.
pub fn blaster(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(ORANGE).lathe(&[[0.0, -0.12], [0.06, -0.1], [0.088, -0.04], [0.086, 0.08], [0.05, 0.42]]);
        for (at, radius) in [(0.05, 0.093), (0.17, 0.083), (0.29, 0.07)] {
            m.paint(DARK).lathe(&[[0.04, at], [radius, at], [radius, at + 0.015]]);
            m.glow([1.0, 0.85, 0.4]).lathe(&[[radius, at + 0.015], [0.04, at + 0.03]]);
        }
        m.paint(DARK).lathe(&[[0.04, 0.41], [0.062, 0.42], [0.07, 0.5], [0.0, 0.47]]);
    });
    for roll in [-0.9, 0.0, 0.9] {
        m.turned(Vec3::Z * 0.09, Quat::from_rotation_z(roll) * Quat::from_rotation_x(0.9), |m| {
            m.paint(LEAF).lathe(&[[0.012, 0.0], [0.026, 0.08], [0.0, 0.15]]);
        });
    }
}

/// A frozen carrot, with four icicles for barrels.
pub fn hailstorm(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(BLUE).facets(&[[0.0, -0.13], [0.08, -0.08], [0.095, 0.06], [0.075, 0.22], [0.0, 0.24]], 6);
        band(m.paint(WHITE), 0.2, 0.08, 0.02);
        band(m.glow(ICE), 0.03, 0.09, 0.012);
        for fan in [-1.5, -0.5, 0.5, 1.5] {
            m.along([0.03 * fan, 0.2, 0.02], [0.16 * fan, 1.0, 0.0], |m| {
                shots::crystal(m.paint(ICE), 0.032, 0.32)
            });
        }
        for (x, y, length) in [(0.0, 0.08, 0.13), (0.7, 0.0, 0.1), (-0.7, 0.0, 0.1), (0.0, -0.06, 0.08)] {
            m.along([0.06 * x, y, 0.06], [x, -0.5, 1.0], |m| shots::crystal(m.paint(ICE), 0.024, length));
        }
    });
}

/// A length of drainpipe, with a rocket in its mouth.
pub fn bazooka(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint([0.3, 0.5, 0.24]).lathe(&[
            [0.095, -0.16],
            [0.07, -0.08],
            [0.07, 0.3],
            [0.095, 0.36],
            [0.0, 0.36],
        ]);
        m.paint(BLACK).lathe(&[[0.0, -0.1], [0.095, -0.16]]);
        m.glow(ORANGE).ball([0.0, -0.1, 0.0], 0.035);
        for along in [-0.16, 0.0, 0.24] {
            band(m.paint(YELLOW), along, if along < 0.0 { 0.092 } else { 0.072 }, 0.011);
        }
        m.paint(RED).lathe(&[[0.06, 0.36], [0.085, 0.42], [0.06, 0.5], [0.0, 0.57]]);
        m.paint(DARK).block([0.0, 0.16, 0.08], [0.008, 0.02, 0.02]).ring(
            [0.0, 0.16, 0.125],
            Vec3::Y,
            0.028,
            0.006,
        );
        m.paint(WHITE).along([0.0, 0.08, 0.068], Vec3::Y, |m| _ = m.star(Vec3::ZERO, 0.04));
    });
}

/// A bundle of rockets.
pub fn fireworks(m: &mut Modeller) {
    barrel(m, |m| {
        m.around(5, |m, i| {
            let colour = [MAGENTA, YELLOW, TEAL, RED, PURPLE][i];
            m.paint(colour).rod([0.06, -0.08, 0.0], [0.075, 0.36, 0.0], 0.036);
            m.paint(WHITE).ring([0.063, 0.0, 0.0], Vec3::Y, 0.035, 0.007).ring(
                [0.072, 0.27, 0.0],
                Vec3::Y,
                0.035,
                0.007,
            );
            m.paint(GOLD).spike([0.075, 0.36, 0.0], [0.078, 0.5, 0.0], 0.05);
            m.paint(CREAM).rod([0.06, -0.08, 0.0], [0.0, -0.15, 0.0], 0.005);
        });
        band(m.paint(NAVY), 0.13, 0.1, 0.016);
    });
    m.glow(YELLOW).star([0.0, 0.0, 0.155], 0.035).star([0.0, 0.14, -0.13], 0.04);
}

/// Two rails, and the coils that charge them.
pub fn railgun(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(NAVY).block([0.0, 0.02, 0.0], [0.055, 0.13, 0.055]);
        m.paint(WHITE).block([0.0, 0.0, 0.055], [0.04, 0.1, 0.012]);
        m.mirrored(|m| {
            m.paint(STEEL).block([0.042, 0.36, 0.0], [0.012, 0.24, 0.028]);
            m.glow([0.3, 0.8, 1.0]).block([0.056, 0.02, 0.01], [0.004, 0.1, 0.012]);
        });
        m.glow([0.3, 0.8, 1.0]).rod([0.0, -0.118, 0.0], [0.0, 0.54, 0.0], 0.018);
        for along in [0.2, 0.29, 0.38] {
            band(m.paint(COPPER), along, 0.062, 0.014);
        }
        m.paint(DARK).rod([0.0, -0.04, 0.095], [0.0, 0.14, 0.095], 0.022);
        m.glow(RED).ball([0.0, -0.036, 0.095], 0.017);
    });
}

/// A sunflower, with a lens at its heart.
pub fn sunbeam(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(GOLD).lathe(&[
            [0.0, -0.02],
            [0.06, 0.0],
            [0.035, 0.1],
            [0.035, 0.28],
            [0.075, 0.38],
            [0.0, 0.4],
        ]);
        m.glow(LAMPLIGHT).ball([0.0, -0.04, 0.0], 0.068);
        m.paint(ORANGE).ring([0.0, -0.04, 0.0], Vec3::X, 0.07, 0.008).ring(
            [0.0, -0.04, 0.0],
            Vec3::Y,
            0.07,
            0.008,
        );
        m.at([0.0, 0.08, 0.0], 1.0, |m| _ = m.paint(LEAF).coil([0.042; 2], 0.22, 3.0, 0.009));
        m.around(12, |m, i| {
            m.glow([YELLOW, ORANGE][i % 2])
                .ellipsoid([0.115, 0.38 + 0.006 * (i % 2) as f32, 0.0], [0.055, 0.008, 0.028]);
        });
    });
}

/// A watering can, which lobs radishes.
pub fn lobber(m: &mut Modeller) {
    m.at([0.0, -0.06, -0.02], 1.0, |m| {
        m.paint(TEAL).lathe(&[[0.0, 0.0], [0.1, 0.0], [0.09, 0.13], [0.0, 0.12]]);
        m.paint(WHITE).ring([0.0, 0.13, 0.0], Vec3::Y, 0.09, 0.009).ring(
            [0.0, 0.04, 0.0],
            Vec3::Y,
            0.097,
            0.006,
        );
        m.around(3, |m, _| _ = m.at([0.042, 0.14, 0.0], 0.1, shots::radish));
    });
    m.paint(TEAL).cone([0.0, -0.02, -0.1], [0.0, 0.07, -0.38], [0.04, 0.028]).ring(
        [0.0, 0.0, 0.09],
        Vec3::X,
        0.05,
        0.011,
    );
    m.paint(GOLD).cone([0.0, 0.07, -0.38], [0.0, 0.095, -0.46], [0.028, 0.075]);
}

/// A dark star in a gimbal.
pub fn vortex(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(PURPLE).lathe(&[[0.0, 0.1], [0.05, 0.1], [0.04, 0.26], [0.1, 0.42], [0.0, 0.36]]);
        m.at([0.0, 0.14, 0.0], 1.0, |m| _ = m.glow(MAGENTA).coil([0.05, 0.1], 0.28, 3.0, 0.008));
        m.paint(GOLD).around(3, |m, _| {
            m.tube(8, |t| {
                (vec3(0.03 + 0.085 * (0.85 * PI * t).sin(), 0.13 - 0.24 * t, 0.0), 0.016 * (1.0 - t * t))
            });
        });
    });
    m.at([0.0, 0.0, 0.0], 0.2, shots::seed);
}

pub fn blower(m: &mut Modeller) {
    m.paint(RED).rod([-0.06, 0.0, 0.0], [0.06, 0.0, 0.0], 0.105);
    m.mirrored(|m| {
        m.paint(BLACK).rod([0.06, 0.0, 0.0], [0.066, 0.0, 0.0], 0.078);
        m.along([0.068, 0.0, 0.0], Vec3::X, |m| {
            _ = m.paint(WHITE).around(6, |m, _| _ = m.block([0.04, 0.0, 0.01], [0.034, 0.004, 0.009]))
        });
    });
    m.paint(BLACK).ring([0.0, 0.09, 0.0], Vec3::X, 0.06, 0.012);
    barrel(m, |m| {
        m.paint(YELLOW).block([0.0, -0.1, 0.0], [0.035, 0.012, 0.03]);
        for along in [0.11, 0.14, 0.17, 0.2] {
            band(m.paint(DARK), along, 0.045, 0.015);
        }
        m.paint(WHITE).lathe(&[[0.048, 0.1], [0.042, 0.44]]);
        m.paint(RED).lathe(&[[0.042, 0.44], [0.075, 0.53], [0.0, 0.5]]);
        m.paint(GOLD).leaf([0.04, 0.5, 0.06], [0.09, 0.58, 0.11], 0.025);
    });
}

/// A dragon's neck and head, which breathes fire.
pub fn dragon(m: &mut Modeller) {
    const SCALES: Paint = [0.8, 0.12, 0.14];
    let spine = |t: f32| vec3(0.0, 0.035 * (1.6 * PI * t - 2.6).sin(), 0.16 - 0.44 * t);
    m.paint(SCALES).tube(12, |t| (spine(t), 0.075 * (2.2 * t).min(1.0).sqrt()));
    for t in [0.15, 0.3, 0.45, 0.6, 0.75] {
        m.paint(GOLD).spike(spine(t) + Vec3::Y * 0.03, spine(t) + vec3(0.0, 0.09 + 0.06 * t, 0.04), 0.024);
    }
    m.at([0.0, 0.03, -0.32], 0.09, |m| {
        m.paint(SCALES).ball(Vec3::ZERO, 1.0).ellipsoid([0.0, -0.1, -1.2], [0.68, 0.4, 1.1]);
        m.paint(GOLD).ellipsoid([0.0, -0.75, -0.9], [0.55, 0.22, 1.0]);
        m.glow(ORANGE).spike([0.0, -0.45, -1.2], [0.0, -0.4, -3.2], 0.4);
        eyes(m, YELLOW);
        m.mirrored(|m| {
            m.paint(CREAM).tube(6, |t| (vec3(0.5 + 0.6 * t, 0.6 + 1.0 * t * t, 1.3 * t), 0.24 * (1.0 - t)));
            m.glow(YELLOW).ellipsoid([0.88, 0.3, -0.2], [0.16, 0.2, 0.3]);
        });
    });
    m.mirrored(|m| {
        for (y, z) in [(0.09, -0.03), (0.05, 0.03), (0.0, 0.06)] {
            m.paint(ORANGE).leaf([0.05, 0.02, -0.12], [0.16, y, z], 0.03);
        }
    });
}

/// A crossbow, with a boomerang for its bow.
pub fn slinger(m: &mut Modeller) {
    m.paint(WOOD).block([0.0, -0.02, -0.14], [0.032, 0.03, 0.26]);
    m.paint(BARK).block([0.0, -0.03, 0.08], [0.04, 0.045, 0.05]);
    m.paint(GOLD).block([0.0, 0.012, -0.15], [0.01, 0.004, 0.24]).ball([0.0, 0.025, 0.02], 0.022);
    m.turned([0.0, 0.04, -0.3], Quat::from_rotation_x(0.35), |m| {
        _ = m.at(Vec3::ZERO, 0.46, shots::boomerang)
    });
    m.paint(WHITE).mirrored(|m| _ = m.rod([0.0, 0.025, 0.02], [0.2, 0.015, -0.22], 0.004));
}

/// A ducted fan, with a whirlwind in a jar.
pub fn cyclone(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(TEAL).lathe(&[[0.0, -0.12], [0.06, -0.08], [0.065, 0.15], [0.03, 0.36], [0.0, 0.42]]);
        m.paint(WHITE).lathe(&[[0.125, 0.28], [0.145, 0.28], [0.14, 0.38], [0.125, 0.38], [0.125, 0.28]]);
        m.around(5, |m, _| {
            m.turned([0.075, 0.33, 0.0], Quat::from_rotation_x(0.6), |m| {
                m.paint(YELLOW).ellipsoid(Vec3::ZERO, [0.055, 0.006, 0.032]);
            });
        });
        band(m.paint(GOLD), -0.06, 0.062, 0.009);
    });
    m.paint(GOLD).rod([0.0, 0.04, -0.02], [0.0, 0.07, -0.02], 0.04);
    m.at([0.0, 0.125, -0.02], 0.13, shots::tornado);
}

/// A Tesla coil on a battery.
pub fn zapper(m: &mut Modeller) {
    const SPARK: Paint = [0.8, 0.65, 1.0];
    barrel(m, |m| {
        m.paint(PURPLE).rod([0.0, -0.1, 0.0], [0.0, 0.08, 0.0], 0.066);
        m.paint(STEEL).rod([0.0, -0.125, 0.0], [0.0, 0.4, 0.0], 0.024);
        band(m.paint(YELLOW), -0.09, 0.064, 0.01);
        m.at([0.0, 0.09, 0.0], 1.0, |m| _ = m.paint(COPPER).coil([0.05, 0.04], 0.16, 5.0, 0.011));
        for (along, radius) in [(0.29, 0.085), (0.35, 0.065)] {
            band(m.paint(STEEL), along, radius, 0.013);
        }
        m.glow(SPARK).ball([0.0, 0.44, 0.0], 0.045);
        m.mirrored(|m| {
            m.paint(DARK).rod([0.035, 0.0, 0.04], [0.05, 0.0, 0.09], 0.012);
            m.glow(SPARK).ellipsoid([0.054, 0.0, 0.11], [0.02, 0.02, 0.03]);
        });
    });
}

/// A storm cloud, with a bolt through it.
pub fn thunder(m: &mut Modeller) {
    let puffs = [
        ([0.0, 0.0, 0.0], 0.085),
        ([0.075, -0.01, -0.06], 0.06),
        ([-0.075, -0.01, -0.05], 0.065),
        ([0.0, 0.04, -0.12], 0.075),
        ([0.0, -0.02, 0.08], 0.055),
    ];
    for ((centre, radius), shade) in puffs.into_iter().zip([0.42, 0.55].into_iter().cycle()) {
        m.paint([shade, shade + 0.02, shade + 0.2]).ball(centre, radius);
    }
    let bolt = [[0.0, 0.0, -0.15], [0.04, 0.08, -0.34], [-0.03, -0.01, -0.33], [0.0, 0.05, -0.6]];
    m.glow(YELLOW).beam(bolt[0], bolt[1], 0.02).beam(bolt[1], bolt[2], 0.018).spike(bolt[2], bolt[3], 0.03);
    m.mirrored(|m| {
        m.beam([0.04, 0.05, 0.0], [0.085, 0.11, 0.0], 0.007).beam(
            [0.085, 0.11, 0.0],
            [0.055, 0.115, 0.0],
            0.007,
        );
        m.spike([0.055, 0.115, 0.0], [0.1, 0.18, 0.0], 0.011);
    });
}

/// A cannon in the shape of a bowling pin, with its next ball on top.
pub fn bowler(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(WHITE).lathe(&[
            [0.0, -0.13],
            [0.055, -0.13],
            [0.09, -0.04],
            [0.1, 0.06],
            [0.08, 0.17],
            [0.045, 0.28],
            [0.045, 0.36],
            [0.07, 0.44],
            [0.06, 0.5],
            [0.0, 0.48],
        ]);
        for along in [0.29, 0.34] {
            band(m.paint(RED), along, 0.044, 0.011);
        }
        band(m.paint(RED), -0.08, 0.073, 0.01);
    });
    m.paint(DARK).ring([0.0, 0.095, -0.05], Vec3::Y, 0.045, 0.01);
    m.at([0.0, 0.135, -0.05], 0.12, shots::bowling_ball);
}

/// A snowman, which lies on a sledge.
pub fn avalanche(m: &mut Modeller) {
    m.paint(WHITE).ball([0.0, 0.0, 0.0], 0.1).ball([0.0, 0.03, -0.15], 0.082).ball([0.0, 0.06, -0.28], 0.066);
    m.paint(RED).ring([0.0, 0.045, -0.22], [0.0, 0.2, -1.0], 0.058, 0.018).leaf(
        [0.05, 0.08, -0.21],
        [0.12, 0.06, -0.08],
        0.025,
    );
    m.paint(BLACK).rod([0.0, 0.11, -0.28], [0.0, 0.12, -0.28], 0.068).rod(
        [0.0, 0.11, -0.28],
        [0.0, 0.19, -0.275],
        0.044,
    );
    for button in [[0.0, 0.098, 0.02], [0.0, 0.075, 0.066], [0.0, 0.11, -0.13]] {
        m.ball(button, 0.013);
    }
    carrot(m, [0.0, 0.06, -0.52], [0.0, 0.06, -0.32]);
    m.mirrored(|m| {
        m.paint(BLUE).tube(8, |t| (vec3(0.09, -0.07 + 0.09 * t.powi(5), 0.1 - 0.52 * t), 0.011));
        m.paint(BARK).rod([0.06, 0.05, -0.15], [0.16, 0.11, -0.2], 0.007);
    });
}

/// Two brass trumpets on a wooden stock.
pub fn blunderbuss(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(WOOD).ellipsoid([0.0, 0.0, -0.02], [0.075, 0.17, 0.06]);
        m.paint(BARK).limb([0.0, 0.1, -0.04], [0.0, 0.3, -0.035], 0.035);
        m.mirrored(|m| {
            m.at([0.036, 0.0, 0.025], 1.0, |m| {
                m.paint(GOLD).lathe(&[[0.0, 0.0], [0.034, 0.01], [0.03, 0.36], [0.04, 0.45], [0.07, 0.52]]);
                m.paint(BLACK).lathe(&[[0.07, 0.52], [0.0, 0.44]]);
                band(m.paint(DARK), 0.12, 0.034, 0.008);
                band(m, 0.3, 0.032, 0.008);
            });
            m.paint(STEEL).spike([0.036, 0.01, 0.045], [0.045, -0.05, 0.11], 0.014);
        });
    });
}

/// A copper winding, with a fork at its end and a charge between the tines.
pub fn coil(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(NAVY).lathe(&[
            [0.0, -0.12],
            [0.07, -0.1],
            [0.085, -0.03],
            [0.07, 0.04],
            [0.03, 0.06],
            [0.03, 0.36],
        ]);
        m.paint(COPPER).at([0.0, 0.06, 0.0], 1.0, |m| _ = m.coil([0.062, 0.045], 0.27, 6.0, 0.013));
        band(m.glow(ICE), -0.03, 0.085, 0.01);
        m.ball([0.0, 0.46, 0.0], 0.03);
        m.around(3, |m, _| {
            m.paint(STEEL).limb([0.0, 0.34, 0.0], [0.07, 0.42, 0.0], 0.012).spike(
                [0.07, 0.42, 0.0],
                [0.04, 0.54, 0.0],
                0.013,
            );
        });
    });
}

/// A tank of glowing bubbles, which it blows through a ring.
pub fn bubbler(m: &mut Modeller) {
    barrel(m, |m| {
        m.paint(WHITE).lathe(&[
            [0.0, -0.12],
            [0.06, -0.1],
            [0.075, 0.0],
            [0.075, 0.22],
            [0.04, 0.34],
            [0.04, 0.44],
        ]);
        m.paint(PURPLE).lathe(&[[0.04, 0.44], [0.0, 0.4]]);
        band(m, -0.04, 0.07, 0.014);
        band(m, 0.23, 0.072, 0.014);
        band(m.glow(MAGENTA), 0.46, 0.058, 0.014);
        for (along, radius) in [(0.01, 0.045), (0.095, 0.038), (0.165, 0.03)] {
            m.ball([0.0, along, 0.075], radius);
        }
    });
}
