//! The broad phase: a uniform grid (a dense spatial hash). It sorts the herd by cell, so that neighbours in
//! the world are neighbours in memory.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3Swizzles};

use crate::game::Bunny;
use crate::rules::BunnyroidsRules;

/// Neighbours are compared this many at a time, in a loop that compiles to vector instructions.
const LANES: usize = 4;
/// In a dense crowd, only this many neighbours in each row of cells count, which keeps a tick linear.
const MAX_NEIGHBOURS_PER_ROW: usize = 24;

#[derive(Default)]
pub struct UniformGrid {
    origin: Vec2,
    cells_per_metre: f32,
    size: UVec2,
    /// Where each cell's bunnies start, row by row, with the total at the end.
    starts: Vec<u32>,
    pub sorted: Vec<Bunny>,
    /// The sorted positions and radii as a structure of arrays, padded by `LANES`.
    x: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
}

impl UniformGrid {
    /// A counting sort. The herd is nearly in order from the last tick, so it reads and writes in order.
    pub fn sort(&mut self, herd: &[Bunny], rules: &BunnyroidsRules) {
        self.fit(herd, rules);
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 2, 0);
        for bunny in herd {
            let cell = self.index(self.cell(bunny.position.xz()));
            self.starts[cell + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.truncate(herd.len());
        self.sorted.extend_from_slice(&herd[self.sorted.len()..]);
        for lane in [&mut self.x, &mut self.z, &mut self.radius] {
            lane.resize(herd.len() + LANES, 0.0);
        }
        for bunny in herd {
            let next = self.index(self.cell(bunny.position.xz())) + 1;
            let i = self.starts[next] as usize;
            self.starts[next] += 1;
            self.sorted[i] = *bunny;
            (self.x[i], self.z[i]) = (bunny.position.x, bunny.position.z);
            self.radius[i] = bunny.height(rules) * rules.separation_radius;
        }
    }

    /// A cell is as wide as the widest bunny, or wider if cells would outnumber bunnies four to one.
    fn fit(&mut self, herd: &[Bunny], rules: &BunnyroidsRules) {
        let mut min = Vec2::splat(f32::MAX);
        let mut max = Vec2::splat(f32::MIN);
        let mut tallest = 0.0_f32;
        for bunny in herd {
            min = min.min(bunny.position.xz());
            max = max.max(bunny.position.xz());
            tallest = tallest.max(bunny.height(rules));
        }
        let extent = (max - min).max(Vec2::ONE);
        let cell = (2.0 * rules.separation_radius * tallest)
            .max(extent.max_element() / (4.0 * herd.len() as f32 + 1.0).sqrt());
        (self.origin, self.cells_per_metre) = (min, 1.0 / cell);
        self.size = (extent / cell).as_uvec2() + 1;
    }

    #[inline]
    fn cell(&self, at: Vec2) -> UVec2 {
        ((at - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1)
    }

    #[inline]
    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// A superset of the bunnies that were within a rectangle when sorted: one index range for each row of
    /// cells.
    #[inline]
    pub fn rows(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Range<usize>> {
        let (low, high) = (self.cell(min), self.cell(max));
        (low.y..high.y + 1).map(move |row| {
            let start = |column: u32| self.starts[self.index(UVec2::new(column, row))] as usize;
            start(low.x)..start(high.x + 1)
        })
    }

    /// The displacement that separates bunny `i` from those that overlap it. The smaller of a pair moves
    /// further.
    #[inline]
    pub fn overlap(&self, i: usize) -> Vec2 {
        let at = Vec2::new(self.x[i], self.z[i]);
        let radius = self.radius[i];
        let reach = Vec2::splat(radius + 0.5 / self.cells_per_metre);
        let (mut out_x, mut out_z) = ([0.0; LANES], [0.0; LANES]);
        for row in self.rows(at - reach, at + reach) {
            let mut first = row.start;
            let end = row.end.min(row.start + MAX_NEIGHBOURS_PER_ROW);
            while first < end {
                let lanes =
                    |all: &[f32]| -> [f32; LANES] { all[first..first + LANES].try_into().expect("padded") };
                let x = lanes(&self.x);
                let z = lanes(&self.z);
                let radii = lanes(&self.radius);
                let count = (end - first) as i32;
                for lane in 0..LANES {
                    let dx = at.x - x[lane];
                    let dz = at.y - z[lane];
                    let touching = radius + radii[lane];
                    let distance = (dx * dx + dz * dz + 1e-6).sqrt();
                    let depth =
                        if distance < touching && (lane as i32) < count { touching - distance } else { 0.0 };
                    let weight = depth * radii[lane] / (touching * distance);
                    out_x[lane] += dx * weight;
                    out_z[lane] += dz * weight;
                }
                first += LANES;
            }
        }
        Vec2::new(out_x.iter().sum(), out_z.iter().sum())
    }
}
