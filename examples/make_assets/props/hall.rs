//! The fittings of a great hall. What hangs on a wall has its back at its origin.

use glam::{Affine3A, Vec3, vec3};

use super::*;
use crate::prop_builder::*;
use crate::{bunny, sdf};

const MARBLE: Colour = [0.95, 0.91, 0.83];

/// 8 m tall.
pub fn column(kit: &mut PropBuilder) {
    kit.shaded(0.0..5.0, SHADE, |kit| {
        kit.with(PLAIN, MARBLE).facets(&[[0.85, 0.0], [0.85, 0.5], [0.0, 0.5]], 4);
        kit.facets(&[[0.8, 0.5], [0.58, 0.9], [0.5, 7.0]], 10)
            .facets(&[[0.0, 7.7], [0.8, 7.7], [0.8, 8.0], [0.0, 8.0]], 4);
    });
    kit.with(PLAIN, GOLD).facets(&[[0.5, 6.9], [0.58, 7.0], [0.54, 7.15], [0.76, 7.7]], 10);
}

/// An arch 4 m high, to rest on two columns that are 7 m apart.
pub fn arcade(kit: &mut PropBuilder) {
    landmarks::spandrels(kit, 3.0, 0.0, 4.0, 0.5);
    kit.with(STONE, CREAM).radial(2, |kit, _| _ = kit.block([3.0, 0.0, -0.5], [3.5, 4.0, 0.5]));
}

/// 7 m long.
pub fn balustrade(kit: &mut PropBuilder) {
    kit.with(PLAIN, TIMBER).block([-3.5, 0.9, -0.12], [3.5, 1.05, 0.12]).with(PLAIN, MARBLE);
    for x in (0..10).map(|i| 0.7 * i as f32 - 3.15) {
        kit.at(moved(x, 0.0, 0.0), |kit| _ = kit.facets(&[[0.05, 0.0], [0.085, 0.25], [0.04, 0.9]], 4));
    }
}

/// It hangs 5 m down from its origin.
pub fn banner(kit: &mut PropBuilder) {
    kit.with(PLAIN, GOLD).beam([-1.1, 0.0, 0.0], [1.1, 0.0, 0.0], 0.12);
    kit.moving(Motion::Wave { seconds: 4.0 });
    kit.radial(2, |kit, _| _ = kit.with(BANNER, WHITE).picture([-0.9, -4.4], [0.9, 0.0], 0.02));
    kit.with(PLAIN, GOLD).face(&[[0.9, -4.4, 0.0], [-0.9, -4.4, 0.0], [0.0, -5.0, 0.0]]);
}

pub fn window(kit: &mut PropBuilder) {
    kit.with(PLAIN, MARBLE).prism(&doorway(2.6, -0.3, 5.3), 0.0, 0.1);
    kit.with(STAINED, WHITE).plate(&doorway(2.0, 0.0, 5.0), 0.14);
}

pub fn door(kit: &mut PropBuilder) {
    kit.with(PLAIN, MARBLE).prism(&doorway(4.8, 0.0, 6.4), 0.0, 0.15);
    kit.with(PLANKS, [0.8, 0.62, 0.55]).plate(&doorway(4.0, 0.0, 6.0), 0.18);
    kit.with(PLAIN, IRON).rect([-0.03, 0.0], [0.03, 6.0], 0.2);
    kit.rect([-2.0, 0.8], [2.0, 1.0], 0.22).rect([-2.0, 3.6], [2.0, 3.8], 0.22);
    kit.with(PLAIN, GOLD).plate(&disc([-0.35, 1.8], 0.16, 8), 0.22).plate(&disc([0.35, 1.8], 0.16, 8), 0.22);
}

/// Its chain reaches 5 m above its origin.
pub fn chandelier(kit: &mut PropBuilder) {
    kit.with(PLAIN, GOLD).facets(&[[1.3, 0.0], [1.5, 0.0], [1.5, 0.15], [1.3, 0.15], [1.3, 0.0]], 8);
    kit.with(PLAIN, IRON).beam([0.0, 1.8, 0.0], [0.0, 5.0, 0.0], 0.06);
    kit.radial(4, |kit, _| _ = kit.beam([0.0, 0.15, 1.3], [0.0, 1.8, 0.0], 0.04));
    kit.radial(8, |kit, _| {
        kit.with(GLOW, CREAM).beam([0.0, 0.15, 1.42], [0.0, 0.5, 1.42], 0.09);
        kit.at(moved(0.0, 0.5, 1.42), |kit| {
            _ = kit.with(GLOW, GOLD).facets(&[[0.0, 0.0], [0.06, 0.1], [0.0, 0.32]], 3)
        });
    });
}

pub fn brazier(kit: &mut PropBuilder) {
    kit.with(PLAIN, IRON).facets(&[[0.45, 0.0], [0.12, 0.25], [0.12, 0.9], [0.6, 1.3], [0.0, 1.25]], 6);
    kit.shaded(1.3..2.2, [1.0, 0.5, 0.25], |kit| {
        kit.with(GLOW, [1.0, 0.9, 0.4]).facets(&[[0.2, 1.25], [0.32, 1.55], [0.0, 2.4]], 4);
        kit.radial(5, |kit, i| {
            kit.at(moved(0.0, 1.25, 0.3), |kit| {
                _ = kit.facets(&[[0.15, 0.0], [0.0, 0.65 + 0.2 * signed_random(i, 43)]], 3)
            });
        });
    });
}

/// The bunny in gold, 1 m tall.
pub fn statue(kit: &mut PropBuilder) {
    let gilded =
        |at| vec3(1.0, 0.8, 0.36) * bunny::occlusion(at) * bunny::coat(at).with_x(1.0).lerp(Vec3::ONE, 0.5);
    kit.with(PLAIN, GOLD);
    for mut corner in sdf::mesh(bunny::shape, gilded, 1400) {
        // The bunny faces -Z already, and every prop is turned once more.
        corner.position *= vec3(-1.0, 1.0, -1.0);
        corner.normal *= vec3(-1.0, 1.0, -1.0);
        kit.corners.push(corner);
    }
    for x in [-0.083, 0.083] {
        let eye = moved(x, 0.545, 0.252) * Affine3A::from_scale(vec3(0.032, 0.042, 0.028));
        kit.with(PLAIN, [0.25, 0.14, 0.08]).at(eye, |kit| _ = kit.sphere(8));
    }
    let nose = moved(0.0, 0.484, 0.314) * Affine3A::from_scale(vec3(0.025, 0.018, 0.016));
    kit.with(PLAIN, [0.7, 0.36, 0.16]).at(nose, |kit| _ = kit.sphere(6));
}
