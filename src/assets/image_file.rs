//! An image file: its size from its header alone, and its pixels no larger than they are drawn.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::Blob;
use super::mipmaps::Usage;

const MAX_SIDE: u32 = 16_384;
/// The largest side that every Vulkan device takes; a larger image starts at a later mip.
const MAX_DRAWN_SIDE: u32 = 4096;
/// Normal and roughness maps matter less, and a model often has two for each colour map.
const MAX_DRAWN_DATA_SIDE: u32 = 2048;
/// The offset in a PNG file of its interlace method.
const PNG_INTERLACE_AT: usize = 28;

pub struct ImageFile {
    pub bytes: Blob,
    pub usage: Usage,
    format: ImageFormat,
    size: [u32; 2],
    has_alpha: bool,
    unpacked_bytes: usize,
}

impl ImageFile {
    pub fn open(name: &str, bytes: &Blob, usage: Usage) -> Result<Self, ImageError> {
        let format = format_of(name, bytes)?;
        let decoder = decoder(bytes, format)?;
        let (size, has_alpha) = (decoder.dimensions().into(), decoder.color_type().has_alpha());
        Ok(Self {
            bytes: bytes.clone(),
            usage,
            format,
            size,
            has_alpha,
            unpacked_bytes: decoder.total_bytes() as usize,
        })
    }

    fn halvings(&self) -> u32 {
        let limit = if self.usage.is_colour() { MAX_DRAWN_SIDE } else { MAX_DRAWN_DATA_SIDE };
        (0..).find(|halvings| self.size[0].max(self.size[1]) >> halvings <= limit).unwrap_or(0)
    }

    fn drawn_size(&self) -> [u32; 2] {
        self.size.map(|side| (side >> self.halvings()).max(1))
    }

    /// Of the whole mip chain.
    pub fn texture_bytes(&self) -> usize {
        self.drawn_size().into_iter().product::<u32>() as usize * 4 * 4 / 3
    }

    fn is_streamed(&self) -> bool {
        self.format == ImageFormat::Png && self.halvings() > 0 && self.bytes.get(PNG_INTERLACE_AT) == Some(&0)
    }

    /// The most memory that decoding takes. JPEG and WebP decoders hold planes beside their output.
    pub fn peak_bytes(&self) -> usize {
        let copies = if matches!(self.format, ImageFormat::Jpeg | ImageFormat::WebP) { 3 } else { 1 };
        2 * self.texture_bytes()
            + if self.is_streamed() { 0 } else { copies * self.unpacked_bytes + self.bytes.len() }
    }

    /// The texels of the first mip.
    pub fn decode(&self) -> anyhow::Result<RgbaImage> {
        anyhow::ensure!(!self.size.contains(&0), "it has no pixels");
        if self.is_streamed() {
            return self.stream_png();
        }
        let whole = DynamicImage::from_decoder(decoder(&self.bytes, self.format)?)?;
        if self.halvings() > 0 {
            return self.shrink(|y, rows| Ok(whole.crop_imm(0, y, self.size[0], rows).into_rgba8()));
        }
        let mut image = whole.into_rgba8();
        self.usage.encode(&mut image, self.has_alpha);
        Ok(image)
    }

    /// The largest PNG is 1 GiB unpacked, so it is never held whole.
    fn stream_png(&self) -> anyhow::Result<RgbaImage> {
        let mut decoder = png::Decoder::new(Cursor::new(&*self.bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let is_grey = reader.output_color_type().0.samples() == 2;
        self.shrink(|_, rows| {
            let mut strip = Vec::new();
            for _ in 0..rows {
                let row = reader.next_row()?.map_or(&[][..], |row| row.data());
                if is_grey {
                    strip.extend(
                        row.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]),
                    );
                } else {
                    strip.extend_from_slice(row);
                }
            }
            RgbaImage::from_raw(self.size[0], rows, strip).ok_or_else(|| anyhow::anyhow!("it is cut short"))
        })
    }

    /// `strip` is given a first row and a count of rows, from the top down. Each strip becomes one row.
    fn shrink(
        &self,
        mut strip: impl FnMut(u32, u32) -> anyhow::Result<RgbaImage>,
    ) -> anyhow::Result<RgbaImage> {
        let ([width, height], rows) = (self.drawn_size(), self.size[1].min(1 << self.halvings()));
        let mut image = RgbaImage::new(width, height);
        for (row, y) in image.chunks_mut(4 * width as usize).zip(0..) {
            let mut strip = strip(y * rows, rows)?;
            self.usage.encode(&mut strip, self.has_alpha);
            row.copy_from_slice(&(0..self.halvings()).fold(strip, |strip, _| self.usage.halved(&strip)));
        }
        Ok(image)
    }
}

/// TGA has no signature, so it is known by `name`.
pub(super) fn format_of(name: &str, bytes: &[u8]) -> Result<ImageFormat, ImageError> {
    image::guess_format(bytes).or_else(|error| ImageFormat::from_path(name).or(Err(error)))
}

pub(super) fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, ImageError> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    reader.into_decoder()
}
