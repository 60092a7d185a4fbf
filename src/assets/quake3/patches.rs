//! Curved surfaces: grids of biquadratic Bézier patches, cut into triangles.

use glam::Vec4;

use super::bsp::Corner;

/// In units: how far the triangles may stray from the curve.
const TOLERANCE: f32 = 1.0;
/// For each patch, along each side.
const MAX_STEPS: usize = 8;

pub struct Grid<'a> {
    controls: &'a [Corner],
    width: usize,
    /// For the columns and the rows: the first control point of each one's patch, and how far into that it is.
    stops: [Vec<(usize, f32)>; 2],
}

fn blended(corners: [Corner; 3], along: f32) -> Corner {
    let weights = [(1.0 - along) * (1.0 - along), 2.0 * along * (1.0 - along), along * along];
    let parts = || corners.iter().zip(weights);
    let colour: Vec4 = parts().map(|(it, weight)| Vec4::from(it.colour.map(f32::from)) * weight).sum();
    Corner {
        position: parts().map(|(it, weight)| it.position * weight).sum(),
        uv: parts().map(|(it, weight)| it.uv * weight).sum(),
        lightmap_uv: parts().map(|(it, weight)| it.lightmap_uv * weight).sum(),
        normal: parts().map(|(it, weight)| it.normal * weight).sum(),
        colour: colour.round().to_array().map(|channel| channel as u8),
    }
}

impl<'a> Grid<'a> {
    /// Each side of `size` is odd, and at least 3.
    pub fn new(controls: &'a [Corner], size: [u32; 2]) -> Self {
        let size = size.map(|side| side as usize);
        let strides = [1, size[0]];
        let stops = [0, 1].map(|axis| {
            let bulge = |first: usize, line: usize| {
                let [a, b, c] = [0, 1, 2]
                    .map(|i| controls[(first + i) * strides[axis] + line * strides[1 - axis]].position);
                (a - 2.0 * b + c).length() / 4.0
            };
            let patches = (0..size[axis] - 1).step_by(2).flat_map(|first| {
                let most = (0..size[1 - axis]).map(|line| bulge(first, line)).fold(0.0, f32::max);
                // With powers of two, neighbours of about the same size meet with no crack.
                let steps = ((most / TOLERANCE).sqrt().ceil() as usize).next_power_of_two().min(MAX_STEPS);
                (0..steps).map(move |step| (first, step as f32 / steps as f32))
            });
            patches.chain([(size[axis] - 3, 1.0)]).collect()
        });
        Self { controls, width: size[0], stops }
    }

    pub fn triangle_count(&self) -> usize {
        2 * (self.stops[0].len() - 1) * (self.stops[1].len() - 1)
    }

    pub fn corners(&self) -> Vec<Corner> {
        let at = |(column, across): (usize, f32), (row, down): (usize, f32)| {
            let line = |y: usize| {
                blended([0, 1, 2].map(|x| self.controls[(row + y) * self.width + column + x]), across)
            };
            blended([0, 1, 2].map(line), down)
        };
        self.stops[1]
            .iter()
            .flat_map(|&row| self.stops[0].iter().map(move |&column| at(column, row)))
            .collect()
    }

    /// Counter-clockwise.
    pub fn indices(&self) -> Vec<u32> {
        let [width, height] = self.stops.each_ref().map(|stops| stops.len() as u32);
        let cells = (0..height - 1).flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        cells.flat_map(|at| [at, at + 1, at + width, at + 1, at + width + 1, at + width]).collect()
    }
}
