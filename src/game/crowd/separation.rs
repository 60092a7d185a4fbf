//! Keeps bunnies apart. For one tile at a time, it sorts the bunnies in and around it into a fine grid, and compares
//! four neighbours at once with vector instructions. Those are exact, so every machine gets the same sums.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wide::f32x4;

use crate::geom::CrowdTiles;

/// Small bunnies push each other when they are nearer than this, in metres. It must not exceed a cell, of 1 m.
const SPACING: f32 = 0.9;
/// A taller bunny is not in the grid. It pushes as a disc of `RADIUS` times its height.
const MAX_SMALL_HEIGHT: f32 = 1.5;
const RADIUS: f32 = 0.33;
/// A tile, and a cell all round it.
const CELLS: usize = CrowdTiles::SIDE as usize + 2;
/// In a crush, only this many neighbours in each row of cells count, which keeps a tick linear.
const MAX_PER_ROW: usize = 24;
const MAX_LARGE: usize = 48;
const LANES: usize = 4;
const FIRST_LANES: [[f32; LANES]; LANES] =
    [[1., 0., 0., 0.], [1., 1., 0., 0.], [1., 1., 1., 0.], [1.; LANES]];

#[derive(Default)]
pub struct Contact {
    /// Away from its neighbours. One that it stands in adds a length of 1.
    pub push: Vec2,
    /// The part of the push that comes from straight ahead.
    pub blockage: f32,
}

/// Reuses its allocations from tile to tile.
#[derive(Default)]
pub struct Neighbours {
    corner: Vec2,
    unsorted: Vec<(usize, Vec3)>,
    /// Where each cell's bunnies start, row by row.
    starts: Vec<u32>,
    /// X, Y and Z as a structure of arrays, padded by `LANES`.
    axes: [Vec<f32>; 3],
    /// Each with its radius.
    large: Vec<(Vec3, f32)>,
}

impl Neighbours {
    pub fn gather(&mut self, crowd: &CrowdTiles, tile: usize, obstacles: &[(Vec3, f32)]) -> &Self {
        self.corner = crowd.corner_of(tile) - 1.0;
        self.unsorted.clear();
        self.large.clear();
        self.starts.clear();
        self.starts.resize(CELLS * CELLS + 2, 0);
        let (half, middle) = (CELLS as f32 / 2.0, self.corner + CELLS as f32 / 2.0);
        let is_near = |&&(at, radius): &&(Vec3, f32)| (at.xz() - middle).abs().max_element() < half + radius;
        self.large.extend(obstacles.iter().filter(is_near));
        for (_, tile) in crowd.tiles_in(self.corner, self.corner + CELLS as f32 - 0.5) {
            for bunny in &tile.members {
                let (at, height) = (bunny.position_at(crowd.tick), crowd.gait_of(bunny).height);
                let outside = (at.x - middle.x).abs().max((at.z - middle.y).abs()) - half;
                if height > MAX_SMALL_HEIGHT {
                    if outside < height && self.large.len() < MAX_LARGE {
                        self.large.push((at, RADIUS * height));
                    }
                } else if outside < 0.0 {
                    let [x, z] = self.cell_of(at);
                    self.starts[z * CELLS + x + 2] += 1;
                    self.unsorted.push((z * CELLS + x, at));
                }
            }
        }
        self.sort();
        self
    }

    #[inline]
    fn cell_of(&self, at: Vec3) -> [usize; 2] {
        let cell = |offset: f32| (offset as u16 as usize).min(CELLS - 1);
        [cell(at.x - self.corner.x), cell(at.z - self.corner.y)]
    }

    /// A counting sort.
    fn sort(&mut self) {
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        let [xs, ys, zs] = self.axes.each_mut().map(|axis| {
            axis.resize(self.unsorted.len() + LANES, 0.0);
            axis
        });
        for &(cell, at) in &self.unsorted {
            let i = self.starts[cell + 1] as usize;
            self.starts[cell + 1] += 1;
            (xs[i], ys[i], zs[i]) = (at.x, at.y, at.z);
        }
    }

    /// For a bunny of this `height` that is heading along `ahead`.
    #[inline]
    pub fn contact(&self, at: Vec3, height: f32, ahead: Vec2) -> Contact {
        let mut contact =
            if height > MAX_SMALL_HEIGHT { Contact::default() } else { self.small_contact(at, ahead) };
        for &(other, radius) in &self.large {
            let (away, reach) = (at - other, radius + RADIUS * height);
            if away.length_squared() < reach * reach {
                let distance = (away.length_squared() + 1e-6).sqrt();
                contact.push += away.xz() * (4.0 * (reach - distance) * radius / (reach * distance));
            }
        }
        contact
    }

    #[inline]
    fn small_contact(&self, at: Vec3, ahead: Vec2) -> Contact {
        let [column, row] = self.cell_of(at);
        let (left, right) = (column.saturating_sub(1), (column + 2).min(CELLS));
        let (mut push_x, mut push_z, mut blockage) = (f32x4::ZERO, f32x4::ZERO, f32x4::ZERO);
        for row in row.saturating_sub(1)..(row + 2).min(CELLS) {
            let mut first = self.starts[row * CELLS + left] as usize;
            let end = (self.starts[row * CELLS + right] as usize).min(first + MAX_PER_ROW);
            while first < end {
                let from = |axis: usize| {
                    f32x4::splat(at[axis])
                        - f32x4::from_array(*self.axes[axis][first..].first_chunk().expect("padded"))
                };
                let (x, y, z) = (from(0), from(1), from(2));
                let distance = (x * x + y * y + z * z + f32x4::splat(1e-6)).sqrt();
                let depth = (f32x4::ONE - distance * f32x4::splat(1.0 / SPACING)).fast_max(f32x4::ZERO);
                let weight = depth * f32x4::from_array(FIRST_LANES[(end - first).min(LANES) - 1]) / distance;
                let (x, z) = (x * weight, z * weight);
                (push_x, push_z) = (push_x + x, push_z + z);
                blockage -= (x * f32x4::splat(ahead.x) + z * f32x4::splat(ahead.y)).fast_min(f32x4::ZERO);
                first += LANES;
            }
        }
        // In a fixed order. A horizontal add differs from one instruction set to another.
        let sum = |lanes: f32x4| lanes.to_array().into_iter().fold(0.0, |sum, lane| sum + lane);
        Contact { push: Vec2::new(sum(push_x), sum(push_z)), blockage: sum(blockage) }
    }
}
