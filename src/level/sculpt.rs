//! `sculpt` lines: dabs of the editor's brush, which are applied to the terrain's heights in order.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::keyword::STROKES;
use super::words::Words;
use crate::assets::text::Parsed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Raise,
    Lower,
    Smooth,
    /// To the height of its centre.
    Flatten,
}

impl Stroke {
    pub fn named(word: &str) -> Option<Self> {
        let index = STROKES.iter().position(|name| word.eq_ignore_ascii_case(name))?;
        Some([Self::Raise, Self::Lower, Self::Smooth, Self::Flatten][index])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    pub stroke: Stroke,
    pub centre: Vec3,
    pub radius: f32,
    /// By how much it raises or lowers its centre.
    pub height: f32,
}

/// The heights of a square grid that is centred on the origin, row by row.
pub struct Canvas<'a> {
    pub heights: &'a mut [f32],
    pub cells: usize,
    pub cell: f32,
}

impl Canvas<'_> {
    /// The columns or rows that are within `radius` of a coordinate.
    fn span(&self, at: f32, radius: f32) -> Range<usize> {
        let line = |at: f32| ((at / self.cell + self.cells as f32 / 2.0).ceil() as usize).min(self.cells + 1);
        line(at - radius)..line(at + radius)
    }

    /// How many heights a dab may change.
    pub fn area_of(&self, dab: &Dab) -> usize {
        self.span(dab.centre.x, dab.radius).len() * self.span(dab.centre.z, dab.radius).len()
    }

    pub fn apply(&mut self, dab: &Dab) {
        let (columns, rows) = (self.span(dab.centre.x, dab.radius), self.span(dab.centre.z, dab.radius));
        let (width, stride) = (columns.len(), self.cells + 1);
        let mut means = Vec::new();
        if dab.stroke == Stroke::Smooth {
            means.extend(rows.clone().flat_map(|row| &self.heights[row * stride..][columns.clone()]));
            let reach = ((dab.radius / self.cell / 4.0) as usize).max(1);
            means = blurred_and_transposed(&blurred_and_transposed(&means, width, reach), rows.len(), reach);
        }
        for (z, row) in rows.enumerate() {
            for (x, column) in columns.clone().enumerate() {
                let at = (Vec2::new(column as f32, row as f32) - self.cells as f32 / 2.0) * self.cell;
                let inward =
                    (1.0 - at.distance_squared(dab.centre.xz()) / (dab.radius * dab.radius)).max(0.0);
                let (weight, height) = (inward * inward, &mut self.heights[row * stride + column]);
                *height += match dab.stroke {
                    Stroke::Raise => weight * dab.height,
                    Stroke::Lower => -weight * dab.height,
                    Stroke::Smooth => weight * (means[z * width + x] - *height),
                    // Its inner half is level.
                    Stroke::Flatten => (2.0 * weight).min(1.0) * (dab.centre.y - *height),
                };
            }
        }
    }
}

/// A box blur along each row, whose ends are repeated. Two of them blur both ways.
fn blurred_and_transposed(values: &[f32], width: usize, reach: usize) -> Vec<f32> {
    let (mut out, reach) = (vec![0.0; values.len()], reach.min(width));
    for (z, row) in values.chunks_exact(width.max(1)).enumerate() {
        let padded = |x: usize| f64::from(row[x.saturating_sub(reach).min(width - 1)]);
        let mut sum: f64 = (0..2 * reach).map(padded).sum();
        for x in 0..width {
            sum += padded(x + 2 * reach);
            out[x * (values.len() / width) + z] = (sum / (2 * reach + 1) as f64) as f32;
            sum -= padded(x);
        }
    }
    out
}

impl Dab {
    pub fn read(words: &Words) -> Parsed<Self> {
        Ok(Self {
            stroke: words.choice("stroke", Stroke::named)?,
            centre: words.point("position")?,
            radius: words.number("radius")?,
            height: words.number("height")?,
        })
    }
}
