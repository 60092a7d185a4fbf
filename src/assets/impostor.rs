//! Small pictures of a model from many sides, to draw in its place when it is a few pixels tall.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::model::unpack_colour;
use super::{Model, Texture, Vertex};
use crate::geom::{Aim, Ray, TriangleSet};

/// A sheet with a column for each yaw and a row for each pitch. A texel holds the model's brightness,
/// its normal's parts along the view's right and up, and how much of the texel it covers.
pub struct Impostor {
    pub sheet: Texture,
    /// The model's average colour, at full brightness.
    pub colour: Vec3,
}

impl Impostor {
    pub const YAWS: u32 = 32;
    pub const PITCHES: u32 = 4;
    /// Radians between rows; the first looks level.
    pub const PITCH_STEP: f32 = 0.25;
    pub const SIDE: u32 = 16;

    /// `shape` holds the triangles of `model`. Each picture just holds the bounding sphere.
    pub(super) fn bake(model: &Model, shape: &TriangleSet, centre: Vec3, radius: f32) -> Self {
        let faces = model.parts.iter().flat_map(|part| {
            part.corners().map(|face| {
                let texel =
                    part.texture.as_ref().map_or(Vec3::ONE, |texture| texture.sample(face[0].uv, 0.1));
                let sum = |of: fn(&Vertex) -> Vec3| face.iter().map(of).sum::<Vec3>();
                (sum(|v| v.normal).normalize_or(Vec3::Y), texel * sum(|v| unpack_colour(v.colour)) / 3.0)
            })
        });
        let faces: Vec<(Vec3, Vec3)> = faces.collect();
        let colour: Vec3 = faces.iter().map(|(_, colour)| colour).sum();
        let colour = colour / colour.max_element().max(f32::MIN_POSITIVE);

        let texel = |x: u32, y: u32| {
            let yaw = (x / Self::SIDE) as f32 * TAU / Self::YAWS as f32;
            let view = Aim { yaw, pitch: (y / Self::SIDE) as f32 * Self::PITCH_STEP };
            let (ahead, right) = (view.direction(), view.right());
            let up = right.cross(ahead);
            let corner = Vec2::new((x % Self::SIDE) as f32, (y % Self::SIDE) as f32);
            let samples = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]].map(|within| {
                let at = ((corner + Vec2::from(within)) * 2.0 / Self::SIDE as f32 - 1.0) * radius;
                let from = centre + right * at.x - up * at.y - ahead * radius;
                shape.cast(Ray { from, delta: ahead * (2.0 * radius) }).map_or(Vec4::ZERO, |(face, _)| {
                    let (normal, seen) = faces[face];
                    Vec4::new(
                        seen.element_sum() / colour.element_sum(),
                        normal.dot(right),
                        normal.dot(up),
                        1.0,
                    )
                })
            });
            let sum: Vec4 = samples.into_iter().sum();
            let mean = sum / sum.w.max(1.0);
            Rgba(
                [mean.x, mean.y / 2.0 + 0.5, mean.z / 2.0 + 0.5, sum.w / 4.0]
                    .map(|v| (v * 255.0 + 0.5) as u8),
            )
        };
        let mut sheet = RgbaImage::new(Self::YAWS * Self::SIDE, Self::PITCHES * Self::SIDE);
        let width = sheet.width();
        sheet.par_chunks_mut(4).zip(0..width * Self::PITCHES * Self::SIDE).for_each(|(pixel, i)| {
            pixel.copy_from_slice(&texel(i % width, i / width).0);
        });
        Self { sheet: Texture { name: "impostors".to_owned(), mips: vec![sheet] }, colour }
    }
}
