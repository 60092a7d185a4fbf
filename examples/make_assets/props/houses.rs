//! Houses: one design, with its size, colours and trimmings to choose.

use glam::{Vec2, vec2};

use super::*;
use crate::prop_builder::*;

const STOREY: f32 = 3.0;

pub struct House {
    width: f32,
    depth: f32,
    storeys: u32,
    wall: (Material, Colour),
    roof: Colour,
    /// The colour of the door and the shutters.
    paint: Colour,
    gable_in_front: bool,
    half_timbered: bool,
    awning: bool,
}

pub const TIMBERED: House = House {
    width: 7.0,
    depth: 8.0,
    storeys: 2,
    wall: (PLASTER, CREAM),
    roof: [0.86, 0.4, 0.28],
    paint: [0.24, 0.55, 0.45],
    gable_in_front: true,
    half_timbered: true,
    awning: false,
};
pub const TALL_BLUE: House = House {
    storeys: 3,
    wall: (PLASTER, [0.66, 0.82, 0.95]),
    roof: [0.38, 0.44, 0.6],
    paint: WHITE,
    half_timbered: false,
    ..TIMBERED
};
pub const ROSE: House =
    House { storeys: 2, wall: (PLASTER, [1.0, 0.72, 0.68]), roof: [0.62, 0.34, 0.34], ..TALL_BLUE };
pub const BRICK: House =
    House { storeys: 2, wall: (BRICKS, WHITE), paint: CREAM, gable_in_front: false, ..TALL_BLUE };
pub const SHOP: House =
    House { wall: (PLASTER, [1.0, 0.84, 0.48]), roof: [0.9, 0.5, 0.3], paint: BLUE, awning: true, ..BRICK };
pub const INN: House =
    House { width: 12.0, storeys: 3, roof: [0.3, 0.56, 0.54], paint: RED, gable_in_front: false, ..TIMBERED };
pub const COTTAGE: House =
    House { width: 8.0, depth: 6.0, storeys: 1, paint: BLUE, gable_in_front: false, ..TIMBERED };

impl House {
    fn height(&self) -> f32 {
        STOREY * self.storeys as f32 + 0.3
    }

    pub fn build(&self, kit: &mut PropBuilder) {
        let (x, z) = (self.width / 2.0, self.depth / 2.0);
        // The footing goes deep, so that a house can stand on a slope.
        kit.with(STONE, SHADE).block([-x - 0.08, -2.0, -z - 0.08], [x + 0.08, 0.7, z + 0.08]);
        kit.radial(4, |kit, side| {
            let (half, out) = if side % 2 == 0 { (x, z) } else { (z, x) };
            kit.at(moved(0.0, 0.0, out), |kit| self.wall(kit, half, side));
        });
        let (turn, half, length) = if self.gable_in_front { (0.0, x, z) } else { (0.25, z, x) };
        kit.at(moved(0.0, self.height(), 0.0) * turned(turn), |kit| self.roof(kit, half, length));
    }

    fn wall(&self, kit: &mut PropBuilder, half: f32, side: u32) {
        kit.shaded(0.0..self.height(), [0.86, 0.85, 0.88], |kit| {
            kit.with(self.wall.0, self.wall.1).rect([-half, 0.7], [half, self.height()], 0.0);
        });
        self.frame(kit, half);
        let bays = if side == 0 { (half / 1.15) as u32 } else { 2 };
        for (storey, bay) in (0..self.storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
            let x = ((2 * bay + 1) as f32 / bays as f32 - 1.0) * (half - 0.2);
            kit.at(moved(x, STOREY * storey as f32, 0.0), |kit| match (side, storey) {
                (0, 0) if bay == bays / 2 => door(kit, self.paint),
                _ => self.window(
                    kit,
                    (side + 2 * storey + bay).is_multiple_of(3),
                    side == 0 && storey == self.storeys / 2,
                ),
            });
        }
        if self.awning && side == 0 {
            kit.at(moved(0.0, 3.3, 0.0), |kit| furniture::awning(kit, half - 0.3, 1.4, RED));
        }
    }

    /// Corner posts, and a band at each floor.
    fn frame(&self, kit: &mut PropBuilder, half: f32) {
        let (top, edge) = (self.height(), half + 0.04);
        kit.with(PLAIN, if self.half_timbered { TIMBER } else { [0.95, 0.92, 0.86] });
        kit.rect([-edge, 0.7], [0.25 - half, top], 0.04).rect([half - 0.25, 0.7], [edge, top], 0.04);
        for y in (1..=self.storeys).map(|storey| STOREY * storey as f32) {
            kit.rect([0.25 - half, y + 0.05], [half - 0.25, y + 0.3], 0.04);
        }
        let bays = if self.half_timbered { (half / 1.15) as u32 } else { 0 };
        for bay in (1..bays).filter(|&bay| bays % 2 == 0 && bay == bays / 2) {
            let x = (2.0 * bay as f32 / bays as f32 - 1.0) * half;
            kit.rect([x - 0.1, 0.7], [x + 0.1, top], 0.025);
        }
    }

    fn window(&self, kit: &mut PropBuilder, is_lit: bool, has_flowers: bool) {
        kit.with(PLAIN, self.paint).rect([-0.8, 1.25], [0.8, 2.55], 0.05);
        pane(kit, is_lit).picture([-0.48, 1.2], [0.48, 2.6], 0.09);
        if has_flowers {
            kit.with(PLAIN, TIMBER).block([-0.6, 0.95, 0.0], [0.6, 1.18, 0.3]);
            for (x, colour) in [(-0.38, RED), (0.0, LEAF), (0.38, [1.0, 0.6, 0.75])] {
                kit.at(moved(x, 1.18, 0.2), |kit| {
                    _ = kit.with(PLAIN, colour).facets(&[[0.19, 0.0], [0.0, 0.26]], 4)
                });
            }
        }
    }

    /// Its ridge runs along Z.
    fn roof(&self, kit: &mut PropBuilder, half: f32, length: f32) {
        let rise = half * if self.gable_in_front { 1.15 } else { 0.9 };
        kit.radial(2, |kit, end| {
            let gable = [vec2(-half, 0.0), vec2(half, 0.0), vec2(0.0, rise)];
            kit.with(self.wall.0, self.wall.1).plate(&gable, length);
            pane(kit, end == 0).picture([-0.4, 0.6], [0.4, 1.7], length + 0.08);
            if self.half_timbered {
                let collar = half * (1.0 - 2.05 / rise);
                kit.with(PLAIN, TIMBER).rect([-collar, 1.85], [collar, 2.05], length + 0.04);
                for x in [-0.9, 0.9] {
                    kit.rect([x - 0.09, 0.0], [x + 0.09, 1.85], length + 0.04);
                }
            }
        });
        gable_roof(kit, vec2(half, rise), length + 0.45, self.roof);
        let (x, z) = (half * 0.4, -length * 0.55);
        kit.with(BRICKS, WHITE).block([x - 0.4, rise * 0.4, z - 0.4], [x + 0.4, rise + 0.7, z + 0.4]);
        kit.with(PLAIN, SHADE).block([x - 0.5, rise + 0.7, z - 0.5], [x + 0.5, rise + 0.9, z + 0.5]);
    }
}

pub fn pane(kit: &mut PropBuilder, is_lit: bool) -> &mut PropBuilder {
    if is_lit { kit.with(LIT_WINDOW, FLAME) } else { kit.with(WINDOW, [0.56, 0.72, 0.88]) }
}

pub fn door(kit: &mut PropBuilder, paint: Colour) {
    kit.with(PLAIN, TIMBER).plate(&doorway(1.6, -0.5, 2.6), 0.11);
    kit.with(PLAIN, paint).plate(&doorway(1.25, -0.5, 2.42), 0.14);
    kit.with(PLAIN, GOLD).plate(&disc([0.4, 1.1], 0.07, 5), 0.17);
    pane(kit, true).picture([-0.25, 1.55], [0.25, 2.1], 0.17);
}

/// Two slopes that overhang a gable of the given half-width and rise, with the ridge along Z.
pub fn gable_roof(kit: &mut PropBuilder, gable: Vec2, length: f32, colour: Colour) {
    const THICK: f32 = 0.28;
    let (x, low, high) = (gable.x * 1.15, -gable.y * 0.15, gable.y);
    kit.radial(2, |kit, _| {
        let slope = |lift: f32| {
            [
                [x, low + lift, length],
                [x, low + lift, -length],
                [0.0, high + lift, -length],
                [0.0, high + lift, length],
            ]
        };
        let (top, mut under) = (slope(THICK), slope(0.0));
        kit.with(SHINGLES, colour).face(&top).with(PLAIN, TIMBER);
        for (a, b) in [(0, 1), (1, 2), (3, 0)] {
            kit.face(&[under[a], under[b], top[b], top[a]]);
        }
        under.reverse();
        kit.face(&under);
    });
}
