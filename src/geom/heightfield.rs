//! A heightfield: ground as a square grid of heights. It needs no BVH, so millions of cells cost only their heights.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};

use super::{Aabb, Ray, Triangle, skin};

/// It is centred on the origin. Each cell is two triangles, split from its lowest corner in X and Z to its highest.
pub struct Heightfield {
    /// Along each side.
    cells: usize,
    /// The side of a cell, in metres.
    cell: f32,
    /// Row by row, from -Z.
    heights: Vec<f32>,
    bounds: Aabb,
}

impl Heightfield {
    /// The corners of a cell's two triangles, as steps in X and Z.
    pub const CELL: [[(usize, usize); 3]; 2] = [[(0, 0), (1, 1), (1, 0)], [(0, 0), (0, 1), (1, 1)]];

    /// `heights` has one more than `cells` along each side.
    pub fn new(cells: usize, cell: f32, heights: Vec<f32>) -> Self {
        assert_eq!(heights.len(), (cells + 1).pow(2));
        let (low, high) =
            heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let half = cells as f32 / 2.0 * cell;
        let bounds = Aabb { min: Vec3::new(-half, low, -half), max: Vec3::new(half, high, half) };
        Self { cells, cell, heights, bounds }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    pub fn cell(&self) -> f32 {
        self.cell
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The X of a column, or the Z of a row.
    #[inline]
    pub fn coordinate(&self, line: f32) -> f32 {
        (line - self.cells as f32 / 2.0) * self.cell
    }

    #[inline]
    pub fn height(&self, column: usize, row: usize) -> f32 {
        self.heights[row * (self.cells + 1) + column]
    }

    pub fn triangles_of(&self, column: usize, row: usize) -> [Triangle; 2] {
        let corner = |(x, z): (usize, usize)| {
            let (column, row) = (column + x, row + z);
            Vec3::new(self.coordinate(column as f32), self.height(column, row), self.coordinate(row as f32))
        };
        Self::CELL.map(|half| Triangle(half.map(corner)))
    }

    /// The columns or rows of the cells between two coordinates.
    fn span(&self, from: f32, to: f32) -> RangeInclusive<usize> {
        let margin = skin(self.bounds.max);
        let line = |at: f32| (((at - self.bounds.min.x) / self.cell) as usize).min(self.cells - 1);
        line(from.min(to) - margin)..=line(from.max(to) + margin)
    }

    #[inline]
    fn meets_heights(&self, column: usize, row: usize, low: f32, high: f32) -> bool {
        let heights = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| self.height(column + x, row + z));
        heights.iter().any(|&it| it >= low) && heights.iter().any(|&it| it <= high)
    }

    /// Visits the triangles that may touch `region`.
    pub fn visit(&self, region: Aabb, mut visitor: impl FnMut(Triangle)) {
        if !self.bounds.intersects(region) {
            return;
        }
        for row in self.span(region.min.z, region.max.z) {
            for column in self.span(region.min.x, region.max.x) {
                if self.meets_heights(column, row, region.min.y, region.max.y) {
                    self.triangles_of(column, row).into_iter().for_each(&mut visitor);
                }
            }
        }
    }

    /// The fraction at which the ray first crosses a triangle, and that triangle's upward normal.
    ///
    /// It steps along the ray's longer axis, one strip of cells at a time.
    pub fn cast(&self, ray: Ray) -> Option<(f32, Vec3)> {
        let margin = 4.0 * skin(ray.from.abs().max(ray.at(1.0).abs()));
        let [enter, exit] = ray.fractions_in(self.bounds.grown(margin))?;
        let major = 2 * ray.delta.xz().abs().max_position();
        let (minor, speed) = (2 - major, ray.delta[major]);
        let mut strips = self.span(ray.at(enter)[major], ray.at(exit)[major]);
        let hit_in = |strip: usize| {
            let sides =
                [self.coordinate(strip as f32) - margin, self.coordinate(strip as f32 + 1.0) + margin];
            let fractions = sides.map(|side| ((side - ray.from[major]) / speed).clamp(enter, exit));
            let [a, b] = if speed == 0.0 { [enter, exit] } else { fractions }.map(|it| ray.at(it));
            let cells =
                self.span(a[minor], b[minor]).map(|it| if major == 0 { (strip, it) } else { (it, strip) });
            cells
                .filter(|&(column, row)| {
                    self.meets_heights(column, row, a.y.min(b.y) - margin, a.y.max(b.y) + margin)
                })
                .flat_map(|(column, row)| self.triangles_of(column, row))
                .filter_map(|triangle| Some((triangle.crossed_by(ray)?, triangle)))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (fraction, triangle) =
            if speed < 0.0 { strips.rev().find_map(hit_in) } else { strips.find_map(hit_in) }?;
        Some((fraction, triangle.scaled_normal().normalize_or(Vec3::Y)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geom::testing::seeded_cases;

    proptest! {
        #![proptest_config(seeded_cases(400))]

        #[test]
        fn it_answers_as_all_of_its_triangles_do(
            heights in prop::collection::vec(-3.0_f32..3.0, 64),
            ends in prop::array::uniform6(-12.0_f32..12.0),
            on_grid in prop::array::uniform6(any::<bool>()),
        ) {
            let field = Heightfield::new(7, 2.0, heights);
            // Whole numbers put a ray along the edges and through the corners.
            let ends: [f32; 6] = std::array::from_fn(|i| if on_grid[i] { (ends[i] / 3.0).round() } else { ends[i] });
            let ray = Ray::between(Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]));
            let all = Vec::from_iter((0..49).flat_map(|cell| field.triangles_of(cell % 7, cell / 7)));
            let nearest = all.iter().filter_map(|it| it.crossed_by(ray)).reduce(f32::min);
            match (field.cast(ray), nearest) {
                (Some((fraction, normal)), Some(nearest)) => prop_assert!((fraction - nearest).abs() < 1e-5 && normal.y > 0.0),
                (found, nearest) => prop_assert!(found.is_none() && nearest.is_none(), "{found:?} {nearest:?}"),
            }
            let mut visited = Vec::new();
            field.visit(ray.bounds(), |triangle| visited.push(triangle));
            prop_assert!(all.iter().all(|it| !it.bounds().intersects(ray.bounds()) || visited.contains(it)));
        }
    }
}
