//! Landmarks: towers, the arch, the fountain, the well and the windmill.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec2};

use super::houses::{door, gable_roof, pane};
use super::*;
use crate::prop_builder::*;

const COPPER: Colour = [0.32, 0.68, 0.6];
const SANDSTONE: Colour = [1.0, 0.95, 0.86];
const WATER: Colour = [0.35, 0.72, 0.92];
const TILES: Colour = [0.86, 0.4, 0.28];

pub fn tower(kit: &mut PropBuilder) {
    kit.shaded(0.0..14.0, SHADE, |kit| {
        kit.with(STONE, SANDSTONE).facets(&[[3.3, 0.0], [3.3, 4.0], [3.0, 4.4], [3.0, 13.0]], 4);
    });
    kit.with(PLAIN, TIMBER).facets(&[[3.0, 12.6], [3.5, 13.2], [3.5, 13.5], [3.3, 13.5]], 4);
    kit.with(PLASTER, CREAM).facets(&[[3.3, 13.5], [3.3, 18.0]], 4);
    kit.with(PLAIN, TIMBER).facets(&[[3.3, 17.7], [4.0, 18.0], [4.0, 18.2]], 4);
    kit.with(SHINGLES, COPPER).facets(&[[4.0, 18.2], [2.2, 20.2], [0.0, 26.0]], 4);
    flag(kit, 25.6);
    kit.radial(4, |kit, side| {
        kit.at(moved(0.0, 15.6, 3.3), clock);
        pane(kit, side % 2 == 0).picture([-0.5, 5.6], [0.5, 7.4], 3.05);
        pane(kit, true).picture([-1.5, 9.6], [-0.5, 11.4], 3.05).picture([0.5, 9.6], [1.5, 11.4], 3.05);
        kit.with(PLAIN, TIMBER).beam([3.25, 13.5, 3.25], [3.25, 18.0, 3.25], 0.35);
    });
    kit.at(moved(0.0, 0.0, 3.2) * Affine3A::from_scale(Vec3::splat(1.35)), |kit| door(kit, RED));
}

fn clock(kit: &mut PropBuilder) {
    kit.with(PLAIN, IRON).plate(&disc([0.0; 2], 1.75, 16), 0.05);
    kit.with(GLOW, [1.0, 0.96, 0.8]).plate(&disc([0.0; 2], 1.55, 16), 0.1).with(PLAIN, IRON);
    let marks = (0..12).map(|hour| (hour as f32, 1.2, 1.45));
    for (hour, from, to) in marks.chain([(10.1, -0.15, 0.8), (2.0, -0.15, 1.15)]) {
        kit.at(Affine3A::from_rotation_z(-TAU * hour / 12.0), |kit| {
            _ = kit.rect([-0.07, from], [0.07, to], 0.15)
        });
    }
}

fn flag(kit: &mut PropBuilder, y: f32) {
    kit.with(PLAIN, GOLD).beam([0.0, y, 0.0], [0.0, y + 2.2, 0.0], 0.1);
    kit.with(PLAIN, RED).face(&[[0.0, y + 1.3, 0.0], [1.9, y + 1.7, 0.4], [0.0, y + 2.2, 0.0]]);
}

pub fn turret(kit: &mut PropBuilder) {
    kit.shaded(0.0..8.0, SHADE, |kit| {
        kit.with(STONE, SANDSTONE).facets(&[[2.4, 0.0], [2.1, 7.0], [2.6, 7.7], [2.6, 9.5]], 8);
    });
    kit.with(PLAIN, TIMBER).facets(&[[2.6, 9.3], [3.1, 9.4]], 8);
    kit.with(SHINGLES, TILES).facets(&[[3.1, 9.4], [1.6, 11.2], [0.0, 14.5]], 8);
    kit.radial(4, |kit, _| _ = pane(kit, true).picture([-0.3, 8.1], [0.3, 9.0], 2.65));
    flag(kit, 14.2);
}

/// A wall whose top is at `top`, with a half circle cut from below it and edged with wedges.
pub fn spandrels(kit: &mut PropBuilder, radius: f32, spring: f32, top: f32, half_depth: f32) {
    let (inner, outer) = (arc(radius, spring, 10), arc(radius + 0.45, spring, 10));
    for (i, (&[a, b], &[c, d])) in inner.array_windows().zip(outer.array_windows()).enumerate() {
        let underside =
            [a.extend(half_depth), b.extend(half_depth), b.extend(-half_depth), a.extend(-half_depth)];
        kit.with(PLAIN, [0.72, 0.68, 0.63]).polygon(&underside);
        kit.radial(2, |kit, _| {
            kit.with(STONE, SANDSTONE).plate(&[b, a, a.with_y(top), b.with_y(top)], half_depth);
            let wedge = if i % 2 == 0 { [0.95, 0.9, 0.8] } else { [0.74, 0.48, 0.38] };
            kit.with(PLAIN, wedge).plate(&[b, a, c, d], half_depth + 0.04);
        });
    }
}

/// A gatehouse 10 m wide, around a passage 6 m wide and 6.5 m high.
pub fn arch(kit: &mut PropBuilder) {
    spandrels(kit, 3.0, 3.5, 7.5, 2.0);
    kit.with(PLAIN, TIMBER).block([-5.3, 7.5, -2.3], [5.3, 7.8, 2.3]);
    kit.with(PLASTER, CREAM).block([-5.2, 7.8, -2.2], [5.2, 10.0, 2.2]);
    kit.radial(2, |kit, _| {
        kit.shaded(0.0..7.5, SHADE, |kit| {
            _ = kit.with(STONE, SANDSTONE).block([3.0, 0.0, -2.0], [5.0, 7.5, 2.0])
        });
        kit.with(PLASTER, CREAM).face(&[[5.2, 10.0, 2.2], [5.2, 10.0, -2.2], [5.2, 12.4, 0.0]]);
        for x in [-5.1, -1.7, 1.7, 5.1] {
            kit.with(PLAIN, TIMBER).rect([x - 0.12, 7.8], [x + 0.12, 10.0], 2.24);
        }
        for x in [-3.4, 0.0, 3.4] {
            pane(kit, x == 0.0).picture([x - 0.5, 8.2], [x + 0.5, 9.4], 2.25);
        }
        for x in [-4.2, 4.2] {
            kit.with(BANNER, WHITE).picture([x - 0.55, 4.4], [x + 0.55, 7.2], 2.08);
        }
    });
    kit.at(moved(0.0, 10.0, 0.0) * turned(0.25), |kit| gable_roof(kit, vec2(2.2, 2.4), 5.6, TILES));
}

pub fn fountain(kit: &mut PropBuilder) {
    kit.with(STONE, SANDSTONE).facets(&[[3.5, 0.0], [3.5, 0.55]], 8);
    kit.with(PLAIN, CREAM).facets(&[[3.5, 0.55], [3.65, 0.55], [3.65, 0.75], [3.1, 0.75], [3.1, 0.45]], 8);
    kit.shaded(0.4..2.2, SHADE, |kit| {
        let stem = [[0.9, 0.45], [0.45, 0.9], [0.45, 1.5], [1.6, 2.0], [1.6, 2.2], [1.4, 2.2], [1.4, 2.1]];
        kit.facets(&stem, 8).facets(&[[0.7, 2.1], [0.7, 2.6], [0.0, 2.6]], 8);
    });
    kit.with(PLAIN, WATER).facets(&[[3.1, 0.5], [0.0, 0.5]], 8).facets(&[[1.4, 2.15], [0.0, 2.15]], 8);
    kit.with(GLOW, [0.72, 0.9, 1.0]).radial(8, |kit, _| {
        let jet = [[0.0, 2.15, 1.55], [0.0, 2.0, 1.95], [0.0, 1.45, 2.25], [0.0, 0.5, 2.45]];
        for &[from, to] in jet.array_windows() {
            kit.beam(from, to, 0.07);
        }
        kit.at(moved(0.0, 0.5, 2.45), |kit| _ = kit.facets(&[[0.25, 0.0], [0.0, 0.12]], 5));
    });
}

pub fn well(kit: &mut PropBuilder) {
    kit.with(STONE, WHITE).facets(&[[1.1, -1.0], [1.1, 0.9], [0.8, 0.9], [0.8, 0.5]], 8);
    kit.with(PLAIN, WATER).facets(&[[0.8, 0.55], [0.0, 0.55]], 8);
    kit.with(PLAIN, TIMBER).beam([-1.2, 1.9, 0.0], [1.2, 1.9, 0.0], 0.12);
    kit.radial(2, |kit, _| _ = kit.beam([0.95, 0.9, 0.0], [0.95, 3.1, 0.0], 0.16));
    kit.with(PLAIN, CREAM).beam([0.0, 1.4, 0.0], [0.0, 1.9, 0.0], 0.03);
    kit.with(PLANKS, WHITE).facets(&[[0.0, 1.1], [0.14, 1.1], [0.2, 1.45]], 6);
    kit.at(moved(0.0, 2.4, 0.0) * turned(0.25), |kit| gable_roof(kit, vec2(1.0, 0.7), 1.35, TILES));
}

pub fn windmill(kit: &mut PropBuilder) {
    kit.with(STONE, WHITE).facets(&[[3.6, -2.0], [3.6, 3.0]], 8);
    kit.with(PLAIN, TIMBER).facets(&[[3.6, 3.0], [3.9, 3.1], [3.9, 3.35], [3.4, 3.35]], 8);
    kit.shaded(3.0..11.0, [0.88; 3], |kit| {
        _ = kit.with(PLASTER, WHITE).facets(&[[3.4, 3.35], [2.3, 11.0]], 8)
    });
    kit.with(PLAIN, TIMBER).facets(&[[2.3, 10.8], [2.9, 11.0]], 8).beam(
        [0.0, 11.6, 0.0],
        [0.0, 11.6, 4.2],
        0.5,
    );
    kit.with(SHINGLES, TILES).facets(&[[2.9, 11.0], [2.2, 13.0], [0.0, 14.8]], 8);
    kit.at(moved(0.0, 0.0, 3.55), |kit| door(kit, BLUE));
    kit.radial(4, |kit, side| {
        let lean = moved(0.0, 6.0, 3.08) * Affine3A::from_rotation_x(-0.143);
        kit.at(lean, |kit| _ = pane(kit, side % 2 == 0).picture([-0.45, 0.0], [0.45, 1.3], 0.0));
    });
    kit.moving(Motion::Spin { height: 11.6, seconds: 16.0 });
    for sail in 0..4 {
        kit.at(moved(0.0, 11.6, 4.0) * Affine3A::from_rotation_z(0.55 + TAU * sail as f32 / 4.0), |kit| {
            kit.with(PLAIN, CREAM).rect([0.1, 1.6], [2.0, 8.2], 0.0);
            kit.with(PLAIN, TIMBER).beam([0.0; 3], [0.0, 8.5, 0.0], 0.26).beam(
                [2.0, 1.6, 0.0],
                [2.0, 8.2, 0.0],
                0.1,
            );
            for y in (0..6).map(|rung| 1.6 + 1.32 * rung as f32) {
                kit.beam([0.0, y, 0.0], [2.05, y, 0.0], 0.09);
            }
        });
    }
    kit.with(PLAIN, RED).prism(&disc([0.0, 11.6], 0.55, 8), 3.8, 4.35);
}
