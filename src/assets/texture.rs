//! Images with their full mip chains.

use std::io::Cursor;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use image::{ImageError, ImageReader, Limits, Rgba, RgbaImage};

use super::loader::Blame;
use super::{Files, Loader, Problem, linear_from_srgb};

const MAX_SIDE: u32 = 16_384;
/// The largest side that every Vulkan device takes; a larger image starts at a later mip.
const MAX_DRAWN_SIDE: u32 = 4096;

/// Texels hold the square root of linear light, and shaders square them. That is as fine in the darks
/// as sRGB, and a CPU device filters it much faster.
pub struct Texture {
    pub name: String,
    /// From the largest down to one texel.
    pub mips: Vec<RgbaImage>,
}

pub(super) struct Fault(ImageError);

impl Fault {
    pub fn problem(&self, shown: &str, blame: Blame) -> Problem {
        match &self.0 {
            ImageError::Limits(_) => {
                blame(format!("{shown} is larger than the limit of 16,384 pixels a side for a texture"))
                    .help("scale it down")
            }
            error => blame(format!("cannot use {shown}: {error}")).help("save it as PNG or JPEG").warning(),
        }
    }
}

impl Texture {
    pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Self, Fault> {
        static ROOT_FROM_SRGB: LazyLock<[u8; 256]> = LazyLock::new(|| {
            std::array::from_fn(|i| {
                (linear_from_srgb(Vec3::splat(i as f32 / 255.0)).x.sqrt() * 255.0).round() as u8
            })
        });
        let mut reader =
            ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|e| Fault(e.into()))?;
        let mut limits = Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        reader.limits(limits);
        let mut image = reader.decode().map_err(Fault)?.into_rgba8();
        for Rgba(texel) in image.pixels_mut() {
            *texel = texel.map(|channel| ROOT_FROM_SRGB[usize::from(channel)]);
        }
        Ok(Self::new(name, image))
    }

    pub fn built_in(name: &str) -> std::sync::Arc<Self> {
        let texture =
            Loader::new(Files::built_in(name)).texture(super::BUILT_IN, name, &|m| Problem::in_file(name, m));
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

    /// The linear colour at `uv`, averaged over about `footprint` of the texture's width.
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec3 {
        let fits = |mip: &&RgbaImage| mip.width() as f32 * footprint <= 1.0;
        let mip = self.mips.iter().find(fits).unwrap_or(&self.mips[self.mips.len() - 1]);
        let texel = |at: f32, side: u32| ((at.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
        super::model::unpack_colour(mip[(texel(uv.x, mip.width()), texel(uv.y, mip.height()))].0)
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
