//! Impostors: a model rasterised from many directions, drawn as a billboard when it is a few pixels tall.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::{AlphaMode, Filter, Map, Material, Model, Sampler, Texture, pack_colour};
use crate::geom::Aim;

// `shaders/impostor.glsl` has the same layout: a column of tiles for each yaw, and a row for each pitch.
const YAWS: u32 = 64;
const PITCHES: u32 = 4;
/// Radians between rows. The first row is horizontal.
const PITCH_STEP: f32 = 0.25;
const SIDE: u32 = 32;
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

/// What is seen at a point. It is premultiplied by the coverage, so that it can be averaged.
#[derive(Clone, Copy, Default)]
struct Sample {
    /// With how far it is unlit in W.
    colour: Vec4,
    /// With the coverage in W.
    normal: Vec4,
    is_back_face: bool,
}

/// A triangle of one colour. `normals` are its corners'.
struct Face<'a> {
    corners: [Vec3; 3],
    normals: Mat3,
    colour: Vec4,
    cut_out: Option<(&'a Material, [Vec2; 3], f32)>,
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

/// Whether any back face can be seen from outside, judged by views from all round it.
pub(super) fn shows_back_faces(model: &Model, centre: Vec3, radius: f32) -> bool {
    const VIEWS: u32 = 128;
    let faces = faces(model, centre, radius);
    (0..VIEWS).into_par_iter().any(|i| {
        // A golden-angle spiral over the sphere.
        let view = Aim { yaw: 2.4 * i as f32, pitch: libm::asinf((2 * i + 1) as f32 / VIEWS as f32 - 1.0) };
        rasterise(&faces, view).iter().any(|sample| sample.is_back_face)
    })
}

/// In units of the bounding sphere.
fn faces(model: &Model, centre: Vec3, radius: f32) -> Vec<Face<'_>> {
    let faces = model.faces(model.rest_pose()).map(|(submesh, face)| {
        let (material, uvs) = (&submesh.material, face.map(|corner| corner.uv));
        let middle = uvs.into_iter().sum::<Vec2>() / 3.0;
        let footprint = uvs.map(|uv| uv.distance(middle)).into_iter().fold(0.02, f32::max);
        let colours = face.iter().map(|corner| material.distant_colour(middle, footprint, corner.colour));
        Face {
            corners: face.map(|corner| (corner.position - centre) / radius),
            normals: Mat3::from_cols(face[0].normal, face[1].normal, face[2].normal),
            colour: colours.sum::<Vec4>() / 3.0,
            cut_out: match material.alpha_mode {
                AlphaMode::Opaque => None,
                AlphaMode::Mask(cutoff) => Some((material, uvs, cutoff)),
                AlphaMode::Blend => Some((material, uvs, 0.5)),
            },
        }
    });
    faces.collect()
}

/// One tile, with a depth buffer and an orthographic view.
fn rasterise(faces: &[Face], view: Aim) -> Vec<Sample> {
    let (ahead, right) = (view.direction(), view.right());
    let to_view = Mat3::from_cols(right, right.cross(ahead), -ahead).transpose();
    let mut tile = vec![(f32::MIN, Sample::default()); (SIDE * SIDE) as usize];
    for face in faces {
        let corners = face.corners.map(|corner| to_view * corner);
        let [a, b, c] = corners.map(|at| (Vec2::new(at.x, -at.y) + 1.0) * (SIDE as f32 / 2.0) - 0.5);
        let low = a.min(b).min(c).ceil().as_uvec2();
        let high = (a.max(b).max(c) + 1.0).as_uvec2().min(glam::UVec2::splat(SIDE));
        let area = (b - a).perp_dot(c - a);
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            let height = weights.dot(Vec3::from(corners.map(|corner| corner.z)));
            let texel = &mut tile[(y * SIDE + x) as usize];
            let is_solid = |(material, [u, v, w], cutoff): (&Material, [Vec2; 3], f32)| {
                material.alpha_at(u * weights.x + v * weights.y + w * weights.z) >= cutoff
            };
            if weights.cmpge(Vec3::ZERO).all() && height > texel.0 && face.cut_out.is_none_or(is_solid) {
                // Y is down in the tile, so a back face has a positive area.
                let normal = (to_view * (face.normals * weights)).normalize_or_zero() * -area.signum();
                *texel = (
                    height,
                    Sample {
                        colour: face.colour,
                        normal: normal.xyz().extend(1.0),
                        is_back_face: area > 0.0,
                    },
                );
            }
        }
    }
    tile.into_iter().map(|(_, sample)| sample).collect()
}

fn halved(tile: &[Sample]) -> Vec<Sample> {
    let side = tile.len().isqrt();
    let mean = |i: usize| {
        let first = i / (side / 2) * 2 * side + i % (side / 2) * 2;
        let four = [first, first + 1, first + side, first + side + 1].map(|at| tile[at]);
        Sample {
            colour: four.iter().map(|it| it.colour).sum::<Vec4>() / 4.0,
            normal: four.iter().map(|it| it.normal).sum::<Vec4>() / 4.0,
            is_back_face: false,
        }
    };
    (0..tile.len() / 4).map(mean).collect()
}

/// `encode` is given a texel's colour, and its normal with the coverage in W.
fn atlas(mips: &[Vec<Vec<Sample>>], encode: impl Fn(Vec4, Vec4) -> [u8; 4]) -> Map {
    let image = |(tiles, level): (&Vec<Vec<Sample>>, u32)| {
        let side = SIDE >> level;
        RgbaImage::from_fn(YAWS * side, PITCHES * side, |x, y| {
            let tile = &tiles[(y / side * YAWS + x / side) as usize];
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
