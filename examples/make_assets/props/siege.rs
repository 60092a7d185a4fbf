//! The defences of a walled town, and the harvest outside them.

use super::*;
use crate::prop_builder::*;

const STRAW: Colour = [0.95, 0.76, 0.36];

/// Four merlons in 8 m, low enough for a bunny to hop.
pub fn battlement(kit: &mut PropBuilder) {
    for x in [-3.0, -1.0, 1.0, 3.0] {
        kit.with(STONE, CREAM).block([x - 0.6, 0.0, -0.3], [x + 0.6, 1.0, 0.3]);
    }
}

/// 14 m wide and 6 m high, for a `door` line. Its faces are flush, because a ledge would catch whoever leant on it, and hold it shut.
pub fn gate(kit: &mut PropBuilder) {
    kit.radial(2, |kit, _| {
        for (low, high) in [(0.0, 1.0), (4.4, 5.2)] {
            kit.with(PLANKS, SHADE).rect([-7.0, low], [7.0, high], 0.4);
        }
        for (left, right) in [(-7.0, -4.5), (-3.5, -0.5), (0.5, 3.5), (4.5, 7.0)] {
            kit.rect([left, 1.4], [right, 4.0], 0.4);
        }
        for x in [-4.0, 0.0, 4.0] {
            kit.with(BANNER, WHITE).picture([x - 0.5, 1.4], [x + 0.5, 4.0], 0.4);
        }
        kit.with(PLAIN, IRON).rect([-7.0, 1.0], [7.0, 1.4], 0.4).rect([-7.0, 4.0], [7.0, 4.4], 0.4);
        kit.face(&[[7.0, 0.0, 0.4], [7.0, 0.0, -0.4], [7.0, 5.2, -0.4], [7.0, 5.2, 0.4]]);
        kit.face(&[[-7.0, 5.2, 0.4], [7.0, 5.2, 0.4], [7.0, 5.2, 0.0], [-7.0, 5.2, 0.0]]);
    });
    for stake in 0..14 {
        kit.at(moved(stake as f32 - 6.5, 5.2, 0.0), |kit| {
            kit.with(PLAIN, IRON).facets(&[[0.4, 0.0], [0.0, 0.8]], 4);
        });
    }
}

/// A bell on a frame. Its rope ends 1.6 m up, where a `button` makes the handle.
pub fn bell(kit: &mut PropBuilder) {
    kit.with(PLAIN, TIMBER).block([-2.2, 5.0, -0.2], [2.2, 5.4, 0.2]);
    kit.radial(2, |kit, _| {
        kit.beam([1.9, -0.5, 0.0], [1.7, 5.0, 0.0], 0.3).beam([1.75, 4.0, 0.0], [0.8, 5.0, 0.0], 0.2);
    });
    let profile = [[0.0, 3.7], [0.95, 3.3], [0.62, 3.75], [0.5, 4.55], [0.25, 4.85], [0.1, 5.0]];
    kit.shaded(3.0..5.0, CARROT, |kit| _ = kit.with(GLOW, GOLD).facets(&profile, 10));
    kit.with(PLAIN, RED).beam([0.0, 1.6, 0.0], [0.0, 3.7, 0.0], 0.07);
}

pub fn haystack(kit: &mut PropBuilder) {
    kit.shaded(0.0..3.0, [0.8, 0.68, 0.6], |kit| {
        kit.with(PLAIN, STRAW).facets(&[[1.5, -0.5], [1.7, 1.5], [1.95, 1.45], [1.1, 2.7], [0.0, 3.5]], 9);
    });
    kit.with(PLAIN, TIMBER).beam([0.0, 3.3, 0.0], [0.1, 4.2, 0.0], 0.1);
}

pub fn pumpkins(kit: &mut PropBuilder) {
    nature::patch(kit, 5, 2.2, 60, |kit| {
        kit.with(PLAIN, CARROT).facets(&[[0.2, -0.1], [0.36, 0.14], [0.26, 0.36], [0.0, 0.36]], 7);
        kit.with(PLAIN, LEAF).beam([0.0, 0.34, 0.0], [0.05, 0.5, 0.0], 0.06);
        kit.at(moved(0.4, 0.06, 0.2), |kit| _ = kit.facets(&[[0.35, 0.0], [0.0, 0.05]], 5));
    });
}
