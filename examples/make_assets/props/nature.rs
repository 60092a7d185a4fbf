//! Trees, flowers and stones. Trunks and bases extend below the ground, so that they can stand on slopes.

use glam::{Affine3A, Vec3, vec3};

use super::*;
use crate::prop_builder::*;

const GRANITE: Colour = [0.76, 0.75, 0.76];
const UNDER_LEAVES: Colour = [0.62, 0.7, 0.78];
const STEM: Colour = [0.52, 0.76, 0.34];

pub fn tree(kit: &mut PropBuilder, leaves: Colour, bark: Colour, seed: u32) {
    kit.with(PLAIN, bark).facets(&[[0.5, -0.5], [0.26, 0.6], [0.2, 3.8]], 5);
    kit.beam([0.0, 2.1, 0.0], [1.4, 3.5, 0.4], 0.2).beam([0.0, 2.4, 0.0], [-1.3, 3.7, -0.4], 0.2);
    let under = if leaves == LEAF { UNDER_LEAVES } else { [0.86, 0.7, 0.74] };
    kit.shaded(2.6..6.0, under, |kit| {
        kit.with(PLAIN, leaves).lump([0.0, 5.1, 0.0], [2.1, 1.8, 2.1], seed);
        kit.lump([1.5, 3.9, 0.6], [1.5, 1.2, 1.5], seed + 1).lump(
            [-1.4, 4.1, -0.5],
            [1.6, 1.3, 1.6],
            seed + 2,
        );
    });
}

pub fn pine(kit: &mut PropBuilder) {
    kit.with(PLAIN, TIMBER).facets(&[[0.32, -0.6], [0.2, 2.4]], 5);
    for tier in 0..4 {
        let (radius, y) = (2.0 - 0.4 * tier as f32, 2.0 + 1.45 * tier as f32);
        kit.shaded(y..y + 1.8, UNDER_LEAVES, |kit| {
            kit.with(PLAIN, [0.3, 0.62, 0.4]).at(turned(0.07 * tier as f32), |kit| {
                kit.facets(&[[0.0, y + 0.3], [radius, y], [0.0, y + 2.7]], 7);
            });
        });
    }
}

pub fn bush(kit: &mut PropBuilder) {
    kit.shaded(0.0..1.2, UNDER_LEAVES, |kit| {
        kit.with(PLAIN, LEAF).lump([0.0, 0.45, 0.0], [0.95, 0.85, 0.95], 30);
        kit.lump([0.85, 0.25, 0.3], [0.65, 0.6, 0.65], 31);
    });
}

pub fn rock(kit: &mut PropBuilder) {
    kit.shaded(0.0..1.0, SHADE, |kit| {
        kit.with(PLAIN, GRANITE).lump([0.0, 0.25, 0.0], [1.2, 0.9, 0.95], 32);
        kit.lump([1.1, 0.05, 0.6], [0.55, 0.45, 0.5], 33);
    });
}

/// The underside of a floating island: it hangs from its origin, and fits under a 2 m square.
pub fn crag(kit: &mut PropBuilder) {
    kit.shaded(-2.0..0.0, [0.55, 0.5, 0.75], |kit| {
        kit.with(PLAIN, [0.74, 0.62, 0.66]).facets(&[[0.0, -2.1], [0.42, -1.2], [0.62, -0.5], [0.9, 0.0]], 7);
        kit.radial(4, |kit, i| {
            kit.at(moved(0.52, 0.0, 0.52) * turned(signed_random(i, 34)), |kit| {
                kit.facets(&[[0.0, -1.1 + 0.35 * signed_random(i, 35)], [0.27, -0.5], [0.38, 0.0]], 5);
            });
        });
    });
}

pub fn menhir(kit: &mut PropBuilder) {
    kit.shaded(0.0..3.0, [0.68, 0.76, 0.66], |kit| {
        kit.with(PLAIN, GRANITE).at(Affine3A::from_scale(vec3(1.0, 1.0, 0.65)) * turned(0.03), |kit| {
            kit.facets(&[[0.6, -0.8], [0.74, 1.2], [0.55, 3.3], [0.3, 3.7], [0.0, 3.72]], 5);
        });
    });
}

pub fn trilithon(kit: &mut PropBuilder) {
    kit.radial(2, |kit, _| _ = kit.at(moved(1.9, 0.0, 0.0), menhir));
    let lying = moved(0.0, 3.85, 0.0) * Affine3A::from_rotation_z(1.55);
    let lintel = [[0.0, -2.9], [0.38, -2.8], [0.52, 0.4], [0.4, 2.8], [0.0, 2.9]];
    kit.with(PLAIN, GRANITE).at(lying, |kit| _ = kit.facets(&lintel, 5));
}

/// Runs `plant` at `count` spots within `radius`, each with a random rotation and size.
pub fn patch(kit: &mut PropBuilder, count: u32, radius: f32, seed: u32, plant: impl Fn(&mut PropBuilder)) {
    for i in 0..count {
        let spot = around(0.382 * i as f32, radius * ((i as f32 + 0.3) / count as f32).sqrt(), 0.0);
        let size = Affine3A::from_scale(Vec3::splat(1.0 + 0.25 * signed_random(i, seed)));
        kit.at(Affine3A::from_translation(spot) * turned(signed_random(i, seed + 50)) * size, &plant);
    }
}

fn blades(kit: &mut PropBuilder, count: u32, height: f32) {
    kit.radial(count, |kit, i| {
        let tip = [0.0, height * (1.0 + 0.25 * signed_random(i, 36)), 0.4 * height];
        kit.face(&[[-0.06, -0.15, 0.0], [0.06, -0.15, 0.0], tip]);
    });
}

pub fn tuft(kit: &mut PropBuilder) {
    patch(kit.with(PLAIN, [0.66, 0.82, 0.42]), 5, 1.3, 37, |kit| blades(kit, 5, 0.45));
}

pub fn flowers(kit: &mut PropBuilder, petals: Colour, seed: u32) {
    patch(kit, 9, 1.6, seed, |kit| {
        blades(kit.with(PLAIN, STEM), 2, 0.3);
        kit.face(&[[-0.025, -0.2, 0.0], [0.025, -0.2, 0.0], [0.0, 0.45, 0.0]]);
        kit.at(moved(0.0, 0.45, 0.0) * Affine3A::from_rotation_x(-1.1), |kit| {
            kit.with(PLAIN, petals).plate(&disc([0.0; 2], 0.12, 6), 0.0);
            let heart = if petals == WHITE { GOLD } else { TIMBER };
            kit.with(PLAIN, heart).plate(&disc([0.0; 2], 0.045, 4), 0.015);
        });
    });
}

pub fn lupins(kit: &mut PropBuilder) {
    patch(kit, 8, 1.0, 38, |kit| {
        blades(kit.with(PLAIN, STEM), 3, 0.4);
        kit.with(PLAIN, [0.66, 0.5, 1.0]).facets(&[[0.0, 0.22], [0.04, 0.3], [0.0, 0.75]], 3);
    });
}

/// A bed 4 m long.
pub fn carrots(kit: &mut PropBuilder) {
    let mound = [[-0.7, -0.3], [0.7, -0.3], [0.3, 0.14], [-0.3, 0.14]].map(Into::into);
    kit.with(PLAIN, [0.48, 0.34, 0.24]).at(turned(0.25), |kit| _ = kit.prism(&mound, -2.0, 2.0));
    for i in 0..5 {
        kit.at(moved(0.8 * i as f32 - 1.6, 0.14, 0.0) * turned(signed_random(i, 39)), |kit| {
            kit.with(PLAIN, CARROT).facets(&[[0.1, 0.0], [0.14, 0.2], [0.0, 0.28]], 5);
            kit.at(moved(0.0, 0.38, 0.0), |kit| blades(kit.with(PLAIN, STEM), 5, 0.45));
        });
    }
}

pub fn toadstool(kit: &mut PropBuilder) {
    kit.with(PLAIN, CREAM).facets(&[[0.14, -0.2], [0.08, 0.4], [0.38, 0.38]], 7);
    kit.with(PLAIN, RED).facets(&[[0.38, 0.38], [0.24, 0.6], [0.0, 0.68]], 7);
    kit.with(PLAIN, WHITE).radial(7, |kit, i| {
        kit.at(moved(0.0, 0.49, 0.31) * Affine3A::from_rotation_x(-0.567), |kit| {
            kit.plate(&disc([0.05 * signed_random(i, 40), 0.05 * signed_random(i, 41)], 0.055, 5), 0.01);
        });
    });
}

/// Still water 28 m across, to sink in a hollow so that the ground gives it a shore.
pub fn pond(kit: &mut PropBuilder) {
    kit.with(PLAIN, [0.36, 0.68, 0.9]).facets(&[[14.0, 0.0], [0.0, 0.0]], 12);
    kit.at(moved(0.0, 0.03, 0.0), |kit| {
        patch(kit, 14, 6.0, 44, |kit| {
            kit.with(PLAIN, LEAF).facets(&[[0.3, 0.0], [0.0, 0.0]], 6);
            kit.with(PLAIN, [1.0, 0.8, 0.88]).facets(&[[0.0, 0.0], [0.1, 0.12], [0.0, 0.1]], 3);
        });
    });
}
