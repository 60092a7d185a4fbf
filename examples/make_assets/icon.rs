//! The game's icon: a bunny's head, in flat ellipses.

use glam::{Vec2, Vec4};
use image::{Rgba, RgbaImage};

use crate::prop_builder::Colour;

/// The side of the drawing, in its own units, and that of the picture.
const SIZE: f32 = 64.0;
const PIXELS: u32 = 512;
const CREAM: Colour = [1.0, 0.97, 0.92];
const PINK: Colour = [1.0, 0.6, 0.68];
const DARK: Colour = [0.2, 0.13, 0.25];

/// The right half from back to front, from the top centre: centre, radii, lean and colour.
const ELLIPSES: [([f32; 2], [f32; 2], f32, Colour); 11] = [
    ([11.0, 18.0], [8.5, 18.0], 0.2, DARK),
    ([0.0, 44.0], [21.0, 18.0], 0.0, DARK),
    ([8.0, 50.0], [16.0, 12.5], 0.0, DARK),
    ([11.0, 18.0], [6.5, 16.0], 0.2, CREAM),
    ([11.2, 17.0], [3.3, 11.5], 0.2, PINK),
    ([0.0, 44.0], [19.0, 16.0], 0.0, CREAM),
    ([8.0, 50.0], [14.0, 10.5], 0.0, CREAM),
    ([15.0, 52.0], [4.0, 2.6], 0.0, [1.0, 0.8, 0.8]),
    ([9.0, 43.5], [3.6, 4.6], 0.0, DARK),
    ([9.8, 41.8], [1.3, 1.3], 0.0, CREAM),
    ([0.0, 50.5], [3.6, 2.6], 0.0, PINK),
];

pub fn render() -> RgbaImage {
    RgbaImage::from_fn(PIXELS, PIXELS, |x, y| {
        let point = |i: u32| {
            Vec2::new((4 * x + i % 4) as f32 + 0.5, (4 * y + i / 4) as f32 + 0.5) * SIZE / (4 * PIXELS) as f32
        };
        let sum: Vec4 = (0..16).map(point).map(colour).sum();
        let mean = (sum.truncate() / sum.w.max(1.0)).extend(sum.w / 16.0);
        Rgba(mean.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    })
}

/// At a point of the drawing; its alpha is 0 or 1.
pub fn colour(at: Vec2) -> Vec4 {
    let at = at.with_x((at.x - SIZE / 2.0).abs());
    let top = ELLIPSES.into_iter().rfind(|&(centre, radii, lean, _)| {
        (Vec2::from_angle(-lean).rotate(at - Vec2::from(centre)) / Vec2::from(radii)).length() < 1.0
    });
    top.map_or(Vec4::ZERO, |(.., [r, g, b])| Vec4::new(r, g, b, 1.0))
}
