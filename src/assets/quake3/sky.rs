//! A sky box, as one equirectangular picture.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::imageops::interpolate_bilinear;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use crate::assets::{Texture, Usage};

const MAX_WIDTH: u32 = 2048;

/// The end of each side's file name, and the directions of its middle, its right and its top.
pub const SIDES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::Z, Vec3::Y]),
    ("lf", [Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y]),
    ("up", [Vec3::Y, Vec3::Z, Vec3::NEG_X]),
    ("dn", [Vec3::NEG_Y, Vec3::Z, Vec3::X]),
    ("ft", [Vec3::Z, Vec3::NEG_X, Vec3::Y]),
    ("bk", [Vec3::NEG_Z, Vec3::X, Vec3::Y]),
];

/// A side that is missing is black.
pub fn unwrapped(name: &str, sides: [Option<Arc<Texture>>; 6]) -> Arc<Texture> {
    let images = sides.each_ref().map(|side| side.as_ref().map(|it| &it.mips()[0]));
    let widest = images.iter().flatten().map(|image| image.width()).max().unwrap_or(1);
    let width = (4 * widest).min(MAX_WIDTH);
    let columns =
        Vec::from_iter((0..width).map(|x| libm::sincosf(((x as f32 + 0.5) / width as f32 - 0.5) * TAU)));
    let mut picture = RgbaImage::new(width, width / 2);
    picture.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
        let (level, up) = libm::sincosf((y as f32 + 0.5) / (width / 2) as f32 * PI);
        for (texel, (sin, cos)) in row.as_chunks_mut::<4>().0.iter_mut().zip(&columns) {
            let ray = Vec3::new(sin * level, up, -cos * level);
            let axis = ray.abs().max_position();
            let side = 2 * axis + usize::from(ray[axis] < 0.0);
            let [ahead, right, top] = SIDES[side].1;
            let at = Vec2::new(ray.dot(right), -ray.dot(top)) / (2.0 * ray.dot(ahead)) + 0.5;
            let sample = images[side].and_then(|image| {
                let size = Vec2::new(image.width() as f32, image.height() as f32);
                let at = (at * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
                interpolate_bilinear(image, at.x, at.y)
            });
            let Rgba([red, green, blue, _]) = sample.unwrap_or(Rgba([0; 4]));
            *texel = [red, green, blue, 255];
        }
    });
    Arc::new(Texture::of_image(name, picture, Usage::Colour))
}
