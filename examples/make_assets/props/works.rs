//! Scenery for the two arenas.

use std::f32::consts::TAU;

use glam::{Affine3A, vec2};

use super::*;
use crate::prop_builder::*;

const STEEL: Colour = [0.46, 0.48, 0.54];
const BRASS: Colour = [0.82, 0.56, 0.32];

/// A pot of molten metal 3 m wide, with chains that reach 8 m above its base.
pub fn crucible(kit: &mut PropBuilder) {
    kit.with(PLAIN, STEEL).facets(&[[0.0, 0.0], [0.9, 0.0], [1.4, 0.8], [1.5, 2.2]], 10);
    kit.with(PLAIN, BRASS).facets(&[[1.5, 2.2], [1.7, 2.2], [1.7, 2.5], [1.3, 2.5], [1.3, 2.3]], 10);
    kit.with(GLOW, [1.0, 0.6, 0.15])
        .facets(&[[1.3, 2.35], [0.0, 2.35]], 10)
        .facets(&[[1.47, 1.3], [1.49, 1.55]], 10);
    kit.with(PLAIN, IRON).radial(4, |kit, _| _ = kit.beam([0.0, 2.4, 1.55], [0.0, 8.0, 0.6], 0.1));
}

/// 12 m long, and upright.
pub fn pipe(kit: &mut PropBuilder) {
    kit.with(PLAIN, [0.4, 0.7, 0.66]).lathe(&[[0.35, 0.0], [0.35, 12.0]], 8);
    for y in [1.5, 6.0, 10.5] {
        kit.with(PLAIN, STEEL)
            .lathe(&[[0.35, y - 0.2], [0.46, y - 0.15], [0.46, y + 0.15], [0.35, y + 0.2]], 8);
    }
}

/// 4 m across, around its origin.
pub fn gear(kit: &mut PropBuilder) {
    kit.moving(Motion::Spin { height: 0.0, seconds: 12.0 });
    kit.with(PLAIN, GOLD).prism(&disc([0.0; 2], 1.65, 12), 0.0, 0.25);
    kit.with(PLAIN, STEEL).prism(&disc([0.0; 2], 0.35, 6), 0.25, 0.4);
    for i in 0..12 {
        kit.at(Affine3A::from_rotation_z(TAU * (i as f32 + 0.5) / 12.0), |kit| {
            let tooth = [vec2(-0.26, 1.55), vec2(0.26, 1.55), vec2(0.15, 2.0), vec2(-0.15, 2.0)];
            kit.with(PLAIN, GOLD).prism(&tooth, 0.02, 0.22);
            if i % 2 == 0 {
                kit.with(PLAIN, IRON).plate(&disc([0.0, 0.98], 0.33, 8), 0.27);
            }
        });
    }
}

/// A factory window 4 m wide and 3 m high.
pub fn skylight(kit: &mut PropBuilder) {
    kit.with(PLAIN, IRON).block([-2.15, -0.15, 0.0], [2.15, 3.15, 0.08]);
    kit.with(LIT_WINDOW, [0.7, 0.85, 1.0]).grid(
        [-2.0, 0.0, 0.11].into(),
        [4.0, 0.0, 0.0].into(),
        [0.0, 3.0, 0.0].into(),
        [3, 1],
    );
}

/// A glowing shard, 3 m from tip to tip around its origin.
pub fn crystal(kit: &mut PropBuilder) {
    kit.shaded(-1.5..1.0, [0.7, 0.45, 1.0], |kit| {
        kit.radial(6, |kit, side| {
            let colour = [[0.75, 1.0, 1.0], [0.45, 0.85, 1.0], [0.3, 0.68, 0.95]][side as usize % 3];
            let low = [[-0.3, -0.5, 0.52], [0.3, -0.5, 0.52]];
            let high = [[0.3, 0.5, 0.52], [-0.3, 0.5, 0.52]];
            kit.with(GLOW, colour).face(&[low, high].concat());
            kit.face(&[high[1], high[0], [0.0, 1.5, 0.0]]).face(&[low[1], low[0], [0.0, -1.5, 0.0]]);
        });
    });
}
