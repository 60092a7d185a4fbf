//! Impostors: a model rendered from many directions, drawn as a billboard when it is a few pixels tall.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::{Model, Texture};
use crate::geom::{Aim, Ray, TriangleSet};

/// An atlas with a column for each yaw and a row for each pitch. A texel holds the brightness, the normal's
/// view-space X and Y, and the coverage.
pub struct Impostor {
    pub atlas: Arc<Texture>,
    /// The model's average colour, at full brightness.
    pub colour: Vec3,
}

impl Impostor {
    pub const YAWS: u32 = 64;
    pub const PITCHES: u32 = 4;
    /// Radians between rows. The first row is horizontal.
    pub const PITCH_STEP: f32 = 0.25;
    pub const SIDE: u32 = 32;

    /// Ray casts `shape`, which holds the triangles of `model`. Each tile just fits the bounding sphere.
    pub(super) fn bake(model: &Model, shape: &TriangleSet, centre: Vec3, radius: f32) -> Self {
        let faces = model.faces(model.rest_pose()).map(|(submesh, face)| {
            let normal: Vec3 = face.iter().map(|corner| corner.normal).sum();
            let colours =
                face.iter().map(|corner| submesh.material.distant_colour(face[0].uv, corner.colour));
            (normal.normalize_or(Vec3::Y), colours.sum::<Vec3>() / 3.0)
        });
        let faces: Vec<(Vec3, Vec3)> = faces.collect();
        let colour: Vec3 = faces.iter().map(|(_, colour)| colour).sum();
        let colour = colour / colour.max_element().max(f32::MIN_POSITIVE);

        let texel = |x: u32, y: u32| {
            let yaw = (x / Self::SIDE) as f32 * TAU / Self::YAWS as f32;
            let view = Aim { yaw, pitch: (y / Self::SIDE) as f32 * Self::PITCH_STEP };
            let (ahead, right) = (view.direction(), view.right());
            let up = right.cross(ahead);
            let within = Vec2::new((x % Self::SIDE) as f32, (y % Self::SIDE) as f32) + 0.5;
            let at = (within * 2.0 / Self::SIDE as f32 - 1.0) * radius;
            let from = centre + right * at.x - up * at.y - ahead * radius;
            shape.cast(Ray { from, delta: ahead * (2.0 * radius) }).map_or(Rgba([0; 4]), |(face, _)| {
                let (normal, seen) = faces[face];
                let [across, upward] = [right, up].map(|axis| normal.dot(axis) / 2.0 + 0.5);
                let brightness = seen.element_sum() / colour.element_sum();
                Rgba([brightness, across, upward, 1.0].map(|value| (value * 255.0 + 0.5) as u8))
            })
        };
        let mut atlas = RgbaImage::new(Self::YAWS * Self::SIDE, Self::PITCHES * Self::SIDE);
        let width = atlas.width();
        atlas.par_chunks_mut(4).zip(0..width * Self::PITCHES * Self::SIDE).for_each(|(pixel, i)| {
            pixel.copy_from_slice(&texel(i % width, i / width).0);
        });
        Self { atlas: Arc::new(Texture::of_texels("impostors", atlas)), colour }
    }
}
