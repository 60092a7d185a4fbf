//! Images with their full mip chains.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use image::{ImageError, ImageReader, Limits, Rgba, RgbaImage};

use super::{BUILT_IN, Blob, ContentHash, WeakCache, files};

/// The decode cache, by name and content hash.
static CACHE: WeakCache<(String, ContentHash), Texture> = WeakCache::new();

const MAX_SIDE: u32 = 16_384;
/// The largest side that every Vulkan device takes; a larger image starts at a later mip.
const MAX_DRAWN_SIDE: u32 = 4096;

/// Texels hold the square root of linear light, and shaders square them. That is as precise in dark tones
/// as sRGB, and a CPU device filters it much faster.
pub struct Texture {
    pub name: String,
    /// From the largest down to one texel.
    pub mips: Vec<RgbaImage>,
}

/// Packs the square root of a linear colour, as in textures, and an emissive strength from 0 to 1.
pub fn pack_colour(linear: Vec3, emissive: f32) -> [u8; 4] {
    [linear.x.sqrt(), linear.y.sqrt(), linear.z.sqrt(), emissive].map(|value| (value * 255.0 + 0.5) as u8)
}

pub(super) fn unpack_colour([r, g, b, _]: [u8; 4]) -> Vec3 {
    let root = Vec3::new(r.into(), g.into(), b.into()) / 255.0;
    root * root
}

pub fn linear_from_srgb(colour: Vec3) -> Vec3 {
    colour.map(|c| if c <= 0.04045 { c.max(0.0) / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) })
}

impl Texture {
    pub(super) fn decode(name: &str, bytes: &Blob) -> Result<Arc<Self>, ImageError> {
        static ROOT_FROM_SRGB: LazyLock<[u8; 256]> = LazyLock::new(|| {
            std::array::from_fn(|i| {
                (linear_from_srgb(Vec3::splat(i as f32 / 255.0)).x.sqrt() * 255.0).round() as u8
            })
        });
        let key = (name.to_owned(), bytes.hash());
        if let Some(cached) = CACHE.get(&key).next() {
            return Ok(cached);
        }
        let mut reader = ImageReader::new(Cursor::new(&**bytes)).with_guessed_format()?;
        let mut limits = Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        reader.limits(limits);
        let mut image = reader.decode()?.into_rgba8();
        for Rgba(texel) in image.pixels_mut() {
            *texel = texel.map(|channel| ROOT_FROM_SRGB[usize::from(channel)]);
        }
        Ok(CACHE.insert(key, Self::new(name, image)))
    }

    pub fn built_in(name: &str) -> Arc<Self> {
        let name = format!("{BUILT_IN}{name}");
        let texture = files::built_in(&name).and_then(|bytes| Self::decode(&name, &Blob::new(bytes)).ok());
        texture.expect("built-in textures are checked by the tests")
    }

    pub fn white() -> Self {
        Self::new("white", RgbaImage::from_pixel(1, 1, Rgba([255; 4])))
    }

    pub fn new(name: &str, image: RgbaImage) -> Self {
        let mips = std::iter::successors(Some(image), halved);
        let mips = mips.skip_while(|mip| mip.width().max(mip.height()) > MAX_DRAWN_SIDE).collect();
        Self { name: name.to_owned(), mips }
    }

    pub(super) fn byte_size(&self) -> usize {
        self.mips.iter().map(|mip| mip.len()).sum()
    }

    /// The linear colour at `uv`, averaged over about `footprint` of the texture's width.
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec3 {
        let fits = |mip: &&RgbaImage| mip.width() as f32 * footprint <= 1.0;
        let mip = self.mips.iter().find(fits).unwrap_or(&self.mips[self.mips.len() - 1]);
        let texel = |at: f32, side: u32| ((at.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
        unpack_colour(mip[(texel(uv.x, mip.width()), texel(uv.y, mip.height()))].0)
    }
}

/// Averages in linear light, so that a pattern keeps its brightness in the distance.
fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    (width > 1 || height > 1).then(|| {
        RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
            let texels = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(dx, dy)| image[((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1))].0);
            Rgba(std::array::from_fn(|channel| {
                let squares: u32 = texels.iter().map(|texel| u32::from(texel[channel]).pow(2)).sum();
                ((squares as f32).sqrt() / 2.0 + 0.5) as u8
            }))
        })
    })
}
