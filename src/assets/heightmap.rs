//! A heightmap: a grey image of 8 or 16 bits, decoded through the decode cache.

use std::sync::Arc;

use image::imageops::{FilterType, resize};
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, Luma};

use super::image_file::{decoder, format_of};
use super::text::quoted;
use super::{ContentHash, Loader, ProblemAt, WeakCache};

const MAX_MIB: u64 = 128;
const MAX_SIDE: u32 = 4097;
/// One step of an 8-bit image, in 16 bits.
const COARSE_STEP: u16 = 257;
/// A pixel whose channels differ by more than this is not grey.
const MAX_TINT: u16 = 16 * COARSE_STEP;

static CACHE: WeakCache<ContentHash, Heightmap> = WeakCache::new();

type Greys = ImageBuffer<Luma<u16>, Vec<u16>>;

pub struct Heightmap {
    /// It is square: the file's shorter side is stretched.
    greys: Greys,
    is_coloured: bool,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("{0}")]
    Undecodable(#[from] ImageError),
    #[error("it is {0} by {1} pixels, and each side of a heightmap has 2 to 4,097")]
    Size(u32, u32),
}

impl Heightmap {
    pub fn load(loader: &mut Loader, name: &str, problem_at: ProblemAt) -> Option<Arc<Self>> {
        let map = loader.decoded(name, (MAX_MIB, "a heightmap"), &CACHE, problem_at, |bytes| {
            Self::decode(name, bytes).map_err(|refusal| {
                (refusal.to_string(), "save a grey PNG of 8 or 16 bits, up to 4,097 pixels a side")
            })
        })?;
        if map.is_coloured {
            let message =
                format!("{} has colours, so its brightness is taken", quoted(&loader.files.display(name)));
            loader
                .problems
                .add(problem_at(message).help("a heightmap is grey, with white for the top").warning());
        }
        Some(map)
    }

    fn decode(name: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        let decoder = decoder(bytes, format_of(name, bytes)?)?;
        let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
        let side = width.max(height);
        if width.min(height) < 2 || side > MAX_SIDE {
            return Err(Refusal::Size(width, height));
        }
        let image = DynamicImage::from_decoder(decoder)?;
        let is_tinted =
            |&image::Rgb([r, g, b]): &image::Rgb<u16>| r.abs_diff(g).max(g.abs_diff(b)) > MAX_TINT;
        let is_coloured = colour.has_color() && image.to_rgb16().pixels().any(is_tinted);
        let mut greys = image.into_luma16();
        if greys.iter().all(|grey| grey.is_multiple_of(COARSE_STEP)) {
            greys = without_terraces(&greys);
        }
        if width != height {
            greys = resize(&greys, side, side, FilterType::Triangle);
        }
        Ok(Self { greys, is_coloured })
    }

    /// In pixels.
    pub fn side(&self) -> usize {
        self.greys.width() as usize
    }

    /// From 0 for black to 1 for white, row by row from the top, with this many to a side.
    pub fn shares(&self, side: usize) -> Vec<f32> {
        let resized = (side != self.side())
            .then(|| resize(&self.greys, side as u32, side as u32, FilterType::Triangle));
        resized
            .as_ref()
            .unwrap_or(&self.greys)
            .iter()
            .map(|&grey| f32::from(grey) / f32::from(u16::MAX))
            .collect()
    }
}

/// Eight bits make a gentle slope a flight of terraces. Each pixel becomes the mean of those around it that are within
/// a step, taken in opposite pairs, which leaves plateaus, cliffs and even slopes as they are.
fn without_terraces(greys: &Greys) -> Greys {
    const PAIRS: [[i32; 2]; 6] = [[1, 0], [0, 1], [1, 1], [1, -1], [2, 0], [0, 2]];
    let (width, height, raw) = (greys.width() as i32, greys.height() as i32, greys.as_raw());
    Greys::from_fn(greys.width(), greys.height(), |x, y| {
        let at = |dx: i32, dy: i32| {
            let (x, y) = (x as i32 + dx, y as i32 + dy);
            ((0..width).contains(&x) && (0..height).contains(&y)).then(|| raw[(y * width + x) as usize])
        };
        let own = raw[(y * greys.width() + x) as usize];
        let (mut sum, mut count) = (u32::from(own), 1);
        for [dx, dy] in PAIRS {
            if let Some((a, b)) = at(dx, dy).zip(at(-dx, -dy))
                && a.abs_diff(own).max(b.abs_diff(own)) <= COARSE_STEP
            {
                (sum, count) = (sum + u32::from(a) + u32::from(b), count + 2);
            }
        }
        Luma([(sum / count) as u16])
    })
}
