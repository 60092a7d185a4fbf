//! Impostors: a model rasterised from many directions, drawn as a billboard when it is a few pixels tall.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::rasteriser::{SIDE, Sample, faces, rasterise};
use super::{Filter, Map, Material, Model, Sampler, Texture, pack_colour};
use crate::geom::Aim;

// `shaders/impostor.glsl` has the same layout: a row of tiles for each yaw, and a column for each pitch.
const YAWS: u32 = 64;
const PITCHES: u32 = 4;
/// Radians between columns. The first is horizontal.
const PITCH_STEP: f32 = 0.25;
/// The last has tiles of four texels a side.
const MIPS: u32 = 4;
/// A model is of one hue if its colours are on average this close to multiples of one.
const MAX_HUE_ERROR: f32 = 0.04;

pub struct Impostor {
    /// Its colour map holds the brightness, the normal's view-space X and Y, and the coverage. For a model of
    /// several hues, its emissive map holds the colour and how far that is unlit.
    pub material: Material,
    /// What the brightness multiplies.
    pub colour: Vec3,
    /// The mean of all that is seen of the model.
    pub mean_colour: Vec3,
    /// The share of a tile that it covers, on average.
    pub coverage: f32,
}

impl Impostor {
    /// Each tile just fits the bounding sphere.
    pub(super) fn bake(model: &Model, centre: Vec3, radius: f32) -> Self {
        let faces = faces(model, centre, radius);
        let view =
            |i| Aim { yaw: (i % YAWS) as f32 * TAU / YAWS as f32, pitch: (i / YAWS) as f32 * PITCH_STEP };
        let tiles: Vec<_> = (0..YAWS * PITCHES).into_par_iter().map(|i| rasterise(&faces, view(i))).collect();

        let colours = || tiles.iter().flatten().map(|sample| sample.colour);
        let mean = colours().map(|it| it.truncate()).sum::<Vec3>();
        let covered = tiles.iter().flatten().map(|sample| sample.normal.w).sum::<f32>().max(1.0);
        let (mean_colour, coverage) = (mean / covered, covered / (YAWS * PITCHES * SIDE * SIDE) as f32);
        let hue = mean / mean.max_element().max(f32::MIN_POSITIVE);
        let brightness = |colour: Vec4| colour.truncate().element_sum() / hue.element_sum().max(1.0);
        let error: f32 = colours().map(|it| it.distance((hue * brightness(it)).extend(0.0))).sum();
        let has_hues = error > MAX_HUE_ERROR * mean.length();

        let mips: Vec<_> =
            std::iter::successors(Some(tiles), |tiles| Some(tiles.iter().map(|it| halved(it)).collect()))
                .take(MIPS as usize)
                .collect();
        let shape = atlas(&mips, |colour, normal| {
            [brightness(colour), normal.x / 2.0 + 0.5, normal.y / 2.0 + 0.5, normal.w]
                .map(|value| (value * 255.0 + 0.5) as u8)
        });
        let paint = has_hues.then(|| atlas(&mips, |colour, _| pack_colour(colour.truncate(), colour.w)));
        let material = Material { colour_map: Some(shape), emissive_map: paint, ..Material::default() };
        Self { material, colour: if has_hues { Vec3::ONE } else { hue }, mean_colour, coverage }
    }
}

fn halved(tile: &[Sample]) -> Vec<Sample> {
    let side = tile.len().isqrt();
    let mean = |i: usize| {
        let first = i / (side / 2) * 2 * side + i % (side / 2) * 2;
        let four = [first, first + 1, first + side, first + side + 1].map(|at| tile[at]);
        Sample {
            colour: four.iter().map(|it| it.colour).sum::<Vec4>() / 4.0,
            normal: four.iter().map(|it| it.normal).sum::<Vec4>() / 4.0,
            face: None,
        }
    };
    (0..tile.len() / 4).map(mean).collect()
}

/// `encode` is given a texel's colour, and its normal with the coverage in W.
fn atlas(mips: &[Vec<Vec<Sample>>], encode: impl Fn(Vec4, Vec4) -> [u8; 4]) -> Map {
    let image = |(tiles, level): (&Vec<Vec<Sample>>, u32)| {
        let side = SIDE >> level;
        RgbaImage::from_fn(PITCHES * side, YAWS * side, |x, y| {
            let tile = &tiles[(x / side * YAWS + y / side) as usize];
            let Sample { colour, normal, .. } = tile[(y % side * side + x % side) as usize];
            let coverage = normal.w.max(f32::MIN_POSITIVE);
            Rgba(encode(colour / coverage, (normal / coverage).with_w(coverage)))
        })
    };
    let texture = Texture::of_mips("impostors", mips.iter().zip(0..).map(image).collect());
    Map { sampler: Sampler { filter: Filter::Nearest, ..Sampler::default() }, ..Map::new(Arc::new(texture)) }
}

#[test]
fn a_sphere_covers_a_disc_in_every_mip_and_only_two_hues_need_a_second_map() {
    let mut mesh = super::MeshBuilder::default();
    let one_hue = Impostor::bake(&mesh.albedo([1.0, 0.0, 0.0]).sphere(32).model("", None), Vec3::ZERO, 1.0);
    assert_eq!((one_hue.colour, one_hue.material.emissive_map.is_none()), (Vec3::X, true));
    let mips = one_hue.material.colour_texture().unwrap().mips();
    assert_eq!(mips.len(), 4);
    for mip in mips {
        let covered = mip.pixels().filter(|texel| texel[3] >= 128).count() as f32 / mip.pixels().len() as f32;
        assert!((covered - TAU / 8.0).abs() < 0.05, "{covered}");
    }
    // Near the top of a tile the normal points up, and near its left side, left.
    assert!(mips[0][(16, 2)][2] > 220 && mips[0][(2, 16)][1] < 35);

    mesh.albedo([0.0, 1.0, 0.0]).cuboid([-0.7, 0.0, -0.7], [0.7, 0.7, 0.7]);
    assert!(Impostor::bake(&mesh.model("", None), Vec3::ZERO, 1.3).material.emissive_map.is_some());
}
