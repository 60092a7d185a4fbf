//! What grows and stands in a dry gorge, and what glows there at night.

use glam::{Affine3A, Vec3, vec3};

use super::*;
use crate::prop_builder::*;

pub fn cactus(kit: &mut PropBuilder) {
    let limb = |radius: f32, low, high: f32| [[radius, low], [radius, high], [0.0, high + radius]];
    kit.shaded(0.0..4.0, SHADE, |kit| {
        kit.with(PLAIN, [0.36, 0.66, 0.46]).facets(&limb(0.34, -0.5, 4.4), 6);
        for (x, y) in [(1.0, 1.7), (-0.9, 2.4)] {
            kit.beam([0.0, y - 0.15, 0.0], [x, y + 0.1, 0.0], 0.36);
            kit.at(moved(x, y, 0.0), |kit| _ = kit.facets(&limb(0.23, -0.1, 1.3), 6));
        }
    });
    kit.with(GLOW, [1.0, 0.55, 0.8]).facets(&[[0.0, 4.6], [0.24, 4.9], [0.0, 4.82]], 5);
}

/// A pillar of worn stone under a cap, 10 m high.
pub fn hoodoo(kit: &mut PropBuilder) {
    let profile = [[2.6, -1.5], [1.7, 1.4], [1.85, 2.6], [1.2, 4.4], [1.45, 5.8], [0.8, 7.4], [0.95, 8.6]];
    kit.shaded(0.0..8.0, SHADE, |kit| _ = kit.with(RED_ROCK, WHITE).facets(&profile, 7));
    kit.with(RED_ROCK, CREAM).lump([0.2, 9.1, 0.0], [2.1, 0.95, 1.7], 61);
}

/// A cluster 4 m high.
pub fn crystals(kit: &mut PropBuilder) {
    kit.with(RED_ROCK, SHADE).lump([0.0; 3], [1.7, 0.6, 1.7], 62);
    kit.radial(6, |kit, i| {
        let (lean, size) = if i == 0 { (0.08, 1.35) } else { (0.7, 0.8 + 0.2 * signed_random(i, 63)) };
        let frame = Affine3A::from_rotation_x(lean) * Affine3A::from_scale(Vec3::splat(size));
        kit.at(
            frame * moved(0.0, 1.2, 0.9 * lean) * Affine3A::from_scale(vec3(0.6, 1.0, 0.6)),
            works::crystal,
        );
    });
}

pub fn glowcaps(kit: &mut PropBuilder) {
    nature::patch(kit, 8, 2.0, 64, |kit| {
        kit.with(PLAIN, CREAM).facets(&[[0.05, -0.2], [0.03, 0.26]], 3);
        kit.with(GLOW, [0.35, 0.95, 0.8]).facets(&[[0.16, 0.22], [0.1, 0.32], [0.0, 0.35]], 5);
    });
}
