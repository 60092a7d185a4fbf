//! Small things for streets and rooms.

use glam::{Affine3A, vec3};

use super::*;
use crate::prop_builder::*;

/// The lantern is 3.7 m up.
pub fn lamp(kit: &mut PropBuilder) {
    kit.with(PLAIN, IRON).facets(&[[0.2, -0.3], [0.16, 0.6], [0.06, 0.8], [0.05, 3.3], [0.18, 3.45]], 4);
    kit.facets(&[[0.0, 4.0], [0.36, 4.0], [0.0, 4.4]], 4);
    kit.with(GLOW, FLAME).facets(&[[0.16, 3.45], [0.26, 4.0]], 4);
}

pub fn barrel(kit: &mut PropBuilder) {
    kit.with(PLAIN, [0.66, 0.46, 0.28]).facets(&[[0.38, 0.0], [0.48, 0.4], [0.48, 0.75], [0.38, 1.15]], 8);
    kit.with(PLANKS, WHITE).facets(&[[0.38, 1.15], [0.0, 1.15]], 8);
    kit.with(PLAIN, IRON).facets(&[[0.45, 0.2], [0.475, 0.3]], 8).facets(&[[0.475, 0.85], [0.45, 0.95]], 8);
}

pub fn crate_(kit: &mut PropBuilder) {
    kit.with(PLANKS, WHITE).block([-0.58, 0.0, -0.58], [0.58, 1.2, 0.58]);
    kit.with(PLAIN, [0.55, 0.38, 0.24]).radial(4, |kit, _| {
        kit.rect([-0.6, 0.0], [-0.45, 1.2], 0.6).rect([0.45, 0.0], [0.6, 1.2], 0.6);
        kit.rect([-0.45, 0.0], [0.45, 0.15], 0.6).rect([-0.45, 1.05], [0.45, 1.2], 0.6);
        kit.face(&[[-0.45, 0.15, 0.6], [0.45, 0.85, 0.6], [0.45, 1.05, 0.6], [-0.45, 0.35, 0.6]]);
    });
}

pub fn bench(kit: &mut PropBuilder) {
    kit.with(PLANKS, WHITE)
        .block([-1.0, 0.42, -0.25], [1.0, 0.5, 0.28])
        .block([-1.0, 0.65, -0.3], [1.0, 1.0, -0.24]);
    for x in [-0.85, 0.85] {
        kit.with(PLAIN, IRON).beam([x, -0.2, -0.33], [x, 0.95, -0.33], 0.08).beam(
            [x, -0.2, 0.2],
            [x, 0.42, 0.2],
            0.08,
        );
    }
}

/// A laid table 5 m long, with a bench on each side.
pub fn table(kit: &mut PropBuilder) {
    kit.with(PLANKS, WHITE).block([-2.5, 0.8, -0.65], [2.5, 0.92, 0.65]);
    kit.with(PLAIN, BLUE).block([-2.52, 0.7, -0.2], [2.52, 0.94, 0.2]);
    kit.radial(2, |kit, _| {
        kit.with(PLANKS, SHADE).block([-2.4, 0.4, 0.9], [2.4, 0.5, 1.3]);
        kit.with(PLAIN, TIMBER)
            .block([1.8, 0.0, -0.45], [2.0, 0.8, 0.45])
            .block([1.82, 0.0, -1.25], [1.98, 0.4, 1.25]);
        for x in [-1.6, 0.0, 1.6] {
            kit.at(moved(x, 0.94, 0.42) * Affine3A::from_rotation_x(-1.571), |kit| {
                kit.with(PLAIN, WHITE).plate(&disc([0.0; 2], 0.2, 8), 0.0);
            });
            kit.at(moved(x - 0.15, 0.99, 0.42), carrot);
        }
        kit.with(PLAIN, CREAM).beam([0.8, 0.94, 0.0], [0.8, 1.25, 0.0], 0.06);
        kit.at(moved(0.8, 1.25, 0.0), |kit| _ = kit.with(GLOW, FLAME).facets(&[[0.04, 0.0], [0.0, 0.15]], 3));
    });
}

fn carrot(kit: &mut PropBuilder) {
    kit.at(Affine3A::from_rotation_z(-1.571), |kit| {
        kit.with(PLAIN, CARROT).facets(&[[0.04, 0.0], [0.0, 0.36]], 3);
        kit.with(PLAIN, LEAF).facets(&[[0.0, -0.14], [0.04, 0.0]], 3);
    });
}

/// 4 m long.
pub fn fence(kit: &mut PropBuilder) {
    for x in [-1.33, 0.0, 1.33] {
        kit.with(PLAIN, CREAM)
            .at(moved(x, 0.0, 0.0), |kit| _ = kit.facets(&[[0.07, -0.6], [0.07, 1.0], [0.0, 1.12]], 4));
    }
    kit.beam([-2.0, 0.4, 0.0], [2.0, 0.4, 0.0], 0.08).beam([-2.0, 0.8, 0.0], [2.0, 0.8, 0.0], 0.08);
}

/// Striped cloth that slopes down from the X axis to `reach` in front of it.
pub fn awning(kit: &mut PropBuilder, half: f32, reach: f32, colour: Colour) {
    let (stripes, y) = ((2.0 * half) as u32 * 2 + 1, -0.45 * reach);
    for stripe in 0..stripes {
        let [left, right] =
            [stripe, stripe + 1].map(|edge| half * (2.0 * edge as f32 / stripes as f32 - 1.0));
        kit.with(PLAIN, if stripe % 2 == 0 { colour } else { CREAM });
        kit.face(&[[left, y, reach], [right, y, reach], [right, 0.0, 0.0], [left, 0.0, 0.0]]);
        kit.face(&[[right, y, reach], [left, y, reach], [left.midpoint(right), y - 0.3, reach]]);
    }
}

pub fn stall(kit: &mut PropBuilder, cloth: Colour) {
    kit.with(PLANKS, WHITE).block([-1.6, 0.0, -0.2], [1.6, 0.9, 0.95]);
    kit.radial(2, |kit, _| {
        kit.at(moved(0.0, 3.15, 0.0), |kit| awning(kit, 1.85, 1.35, cloth));
        for x in [-1.65, 1.65] {
            kit.with(PLAIN, TIMBER).beam([x, 0.0, 1.0], [x, 2.66, 1.0], 0.1);
        }
    });
    for (x, produce) in [(-1.0, CARROT), (0.0, LEAF), (1.0, RED)] {
        kit.with(PLAIN, produce).lump([x, 0.95, 0.45], [0.42, 0.3, 0.38], 42);
    }
}

/// A string of flags 10 m long, which hangs from the height of its origin.
pub fn bunting(kit: &mut PropBuilder) {
    let point = |step: f32| vec3(step * 0.625 - 5.0, 0.9 * ((step / 8.0 - 1.0).powi(2) - 1.0), 0.0);
    for (i, colour) in [RED, GOLD, BLUE, WHITE].into_iter().cycle().take(16).enumerate() {
        let (from, to, lift) = (point(i as f32), point(i as f32 + 1.0), vec3(0.0, 0.03, 0.0));
        kit.with(PLAIN, TIMBER).polygon(&[from, to, to + lift, from + lift]);
        kit.with(PLAIN, colour).polygon(&[
            from.lerp(to, 0.9),
            from.lerp(to, 0.1),
            from.midpoint(to) - lift * 18.0,
        ]);
    }
}
