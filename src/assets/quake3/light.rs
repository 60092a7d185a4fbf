//! A map's baked light: its lightmaps as one atlas, and its light grid.

use std::sync::Arc;

use glam::{Affine2, IVec3, UVec2, Vec3};
use image::{Rgba, RgbaImage};

use super::bsp::{Bsp, LIGHTMAP_SIDE, UNIT, in_metres, turned};
use super::entities::Entity;
use crate::assets::{LightGrid, Probe, Texture};

/// In units.
const DEFAULT_SPACING: Vec3 = Vec3::new(64.0, 64.0, 128.0);
/// Quake dims a probe's ambient light by this, and then adds the second, so that nobody is ever black.
const AMBIENT_SCALE: f32 = 0.6;
const MIN_AMBIENT: f32 = 0.125;

/// Light is stored at a quarter of its brightness, and this gives it at half. What is too bright keeps its hue.
pub fn brightened(colour: [u8; 3], alpha: u8) -> [u8; 4] {
    let brightest = u32::from(colour.into_iter().max().unwrap_or(0)).max(128);
    let [red, green, blue] = colour.map(|channel| (u32::from(channel) * 255 / brightest) as u8);
    [red, green, blue, alpha]
}

pub struct Atlas {
    pub texture: Arc<Texture>,
    count: u32,
    /// In lightmaps.
    size: UVec2,
}

impl Atlas {
    pub fn new(bsp: &Bsp) -> Self {
        let (count, side) = (bsp.lightmaps.len() as u32, LIGHTMAP_SIDE as u32);
        let columns = count.isqrt().max(1);
        let size = UVec2::new(columns, count.div_ceil(columns).max(1));
        let size = if size.y > 32 { UVec2::splat(32) } else { size };
        let mut image = RgbaImage::new(size.x * side, size.y * side);
        for (lightmap, index) in bsp.lightmaps.iter().zip(0..) {
            let corner = UVec2::new(index % size.x, index / size.x) * side;
            for (&texel, at) in lightmap.as_chunks().0.iter().zip(0..) {
                image[(corner.x + at % side, corner.y + at / side)] = Rgba(brightened(texel, 255));
            }
        }
        // Mips would bleed from one face's light into the next.
        Self { texture: Arc::new(Texture::of_mips("lightmaps", vec![image])), count, size }
    }

    /// From a lightmap's coordinates to the atlas's, if there is such a lightmap.
    pub fn tile(&self, index: u32) -> Option<Affine2> {
        let corner = UVec2::new(index % self.size.x, index / self.size.x).as_vec2();
        (index < self.count)
            .then(|| Affine2::from_scale(self.size.as_vec2().recip()) * Affine2::from_translation(corner))
    }
}

fn probe([red, green, blue, directed @ .., polar, azimuth]: [u8; 8]) -> Option<Probe> {
    let root = |colour: [u8; 3]| {
        let full = Vec3::from(colour.map(f32::from)) * (4.0 / 255.0);
        full / full.max_element().max(1.0)
    };
    let [(sideways, up), (sin, cos)] =
        [polar, azimuth].map(|angle| libm::sincosf(f32::from(angle) * (std::f32::consts::TAU / 256.0)));
    ([red, green, blue] != [0; 3]).then(|| Probe {
        ambient: root([red, green, blue]) * AMBIENT_SCALE + MIN_AMBIENT,
        directed: root(directed),
        toward_light: turned(Vec3::new(cos * sideways, sin * sideways, up)),
    })
}

/// `None` if the map has none, or one that does not fit its world.
pub fn grid(bsp: &Bsp, world: &Entity) -> Option<LightGrid> {
    let spacing = world.vector("gridsize").filter(|it| it.min_element() >= 1.0).unwrap_or(DEFAULT_SPACING);
    let (first, last) = ((bsp.submodels[0].min / spacing).ceil(), (bsp.submodels[0].max / spacing).floor());
    let size = last - first + 1.0;
    if !(size.is_finite() && size.min_element() >= 1.0 && size.element_product() == bsp.probes.len() as f32) {
        return None;
    }
    let IVec3 { x: width, y: depth, z: height } = size.as_ivec3();
    // Quake's Y is our -Z.
    let rows = (0..depth).rev().flat_map(|y| (0..height).map(move |z| (width * (y + depth * z)) as usize));
    Some(LightGrid {
        origin: in_metres(first.with_y(last.y) * spacing),
        spacing: turned(spacing).abs() * UNIT,
        size: IVec3::new(width, height, depth),
        probes: rows.flat_map(|row| bsp.probes[row..][..width as usize].iter().copied().map(probe)).collect(),
    })
}
