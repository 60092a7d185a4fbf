//! A right-triangulated irregular network (RTIN): the fewest triangles, by bisection, that keep a square of heights
//! within an error. Evans, Kirkpatrick and Townsend describe it.

use glam::IVec2;

/// Counter-clockwise from above. The first two are the ends of the hypotenuse.
pub type Corners = [IVec2; 3];

pub struct Rtin {
    cells: i32,
    /// For each vertex, how wrong the surface may be without it and those that depend on it.
    errors: Vec<f32>,
}

impl Rtin {
    /// `cells` is a power of two, and `heights` has one more along each side. A vertex that `is_kept` is in every mesh.
    pub fn new(cells: i32, heights: &[f32], is_kept: impl Fn(IVec2) -> bool) -> Self {
        let index = |at: IVec2| (at.y * (cells + 1) + at.x) as usize;
        let mut errors = vec![0.0_f32; heights.len()];
        let mut settle = |at: IVec2, along: IVec2, children: &[IVec2]| {
            let own =
                (heights[index(at)] - 0.5 * (heights[index(at - along)] + heights[index(at + along)])).abs();
            let inside = children
                .iter()
                .map(|&it| at + it)
                .filter(|it| it.min_element() >= 0 && it.max_element() <= cells);
            let error = inside.map(|child| errors[index(child)]).fold(own, f32::max);
            errors[index(at)] = if is_kept(at) { f32::INFINITY } else { error };
        };
        // From the smallest squares up: first the middles of their sides, and then their centres.
        for half in (0..cells.ilog2()).map(|level| 1 << level) {
            let lines = |first: i32| (first..=cells).step_by(2 * half as usize);
            let quarters = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|it| IVec2::from(it) * (half / 2));
            let quarters = if half > 1 { &quarters[..] } else { &[] };
            for (across, along) in lines(0).flat_map(|across| lines(half).map(move |along| (across, along))) {
                settle(IVec2::new(along, across), IVec2::X * half, quarters);
                settle(IVec2::new(across, along), IVec2::Y * half, quarters);
            }
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| side * half);
            for centre in lines(half).flat_map(|z| lines(half).map(move |x| IVec2::new(x, z))) {
                let is_odd = (centre / (2 * half)).element_sum() % 2 == 1;
                settle(centre, IVec2::new(half, if is_odd { -half } else { half }), &sides);
            }
        }
        Self { cells, errors }
    }

    pub fn triangles(&self, error: f32) -> Vec<Corners> {
        let (far, mut out) = (IVec2::splat(self.cells), Vec::new());
        self.split([IVec2::ZERO, far, far.with_y(0)], error, &mut out);
        self.split([far, IVec2::ZERO, far.with_x(0)], error, &mut out);
        out
    }

    fn split(&self, corners @ [a, b, apex]: Corners, error: f32, out: &mut Vec<Corners>) {
        let (middle, is_half_cell) = ((a + b) / 2, (a - apex).abs().element_sum() == 1);
        if is_half_cell || self.errors[(middle.y * (self.cells + 1) + middle.x) as usize] <= error {
            return out.push(corners);
        }
        self.split([apex, a, middle], error, out);
        self.split([b, apex, middle], error, out);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::geom::testing::seeded_cases;

    proptest! {
        #![proptest_config(seeded_cases(100))]

        #[test]
        fn a_mesh_covers_its_square_with_no_crack_and_stays_near_the_heights(
            bumps in prop::collection::vec((0_usize..289, -4.0_f32..4.0), 0..12),
            error in 0.01_f32..2.0,
        ) {
            let mut heights = vec![0.0; 289];
            bumps.into_iter().for_each(|(at, height)| heights[at] = height);
            let triangles = Rtin::new(16, &heights, |_| false).triangles(error);
            let double_area = |&[a, b, c]: &Corners| (c - a).perp_dot(b - a);
            prop_assert!(triangles.iter().all(|it| double_area(it) > 0));
            prop_assert_eq!(triangles.iter().map(double_area).sum::<i32>(), 2 * 16 * 16);

            let edges = triangles.iter().flat_map(|it| [0, 1, 2].map(|i| [it[i], it[(i + 1) % 3]].map(<[i32; 2]>::from)));
            let edges = BTreeSet::from_iter(edges);
            let is_border = |[a, b]: [[i32; 2]; 2]| (0..2).any(|axis| a[axis] == b[axis] && a[axis] % 16 == 0);
            prop_assert!(edges.iter().all(|&[a, b]| is_border([a, b]) || edges.contains(&[b, a])));

            let height = |at: IVec2| heights[(at.y * 17 + at.x) as usize];
            for corners @ &[a, b, c] in &triangles {
                for at in (0..289).map(|index| IVec2::new(index % 17, index / 17)) {
                    let [u, v, w] = [[at, b, c], [a, at, c], [a, b, at]].map(|part| double_area(&part) as f32 / double_area(corners) as f32);
                    let surface = u * height(a) + v * height(b) + w * height(c);
                    prop_assert!(u.min(v).min(w) < 0.0 || (surface - height(at)).abs() <= 4.0 * error);
                }
            }
        }
    }
}
