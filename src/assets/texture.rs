//! Textures. Each is opened by its header and decoded later, so that a load can count them all first.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Vec2, Vec3, Vec4};
use image::{ImageError, Rgba, RgbaImage};

use super::image_file::ImageFile;
use super::mipmaps::{MipChain, Transparency, Usage};
use super::{BUILT_IN, Blob, ContentHash, WeakCache, files, memory};

/// The decode cache.
static CACHE: WeakCache<(String, ContentHash, Usage), Texture> = WeakCache::new();

pub struct Texture {
    pub name: String,
    /// Absent for one that the game made.
    source: Option<ImageFile>,
    decoded: OnceLock<Result<MipChain, DecodeError>>,
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("{0}")]
    Damaged(String),
    #[error("{}", memory::shortage(*.0))]
    OutOfMemory(usize),
}

/// Packs the square root of a linear colour, as in textures, and how far it is unlit, from 0 to 1.
pub fn pack_colour(linear: Vec3, unlit: f32) -> [u8; 4] {
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    [byte(linear.x.sqrt()), byte(linear.y.sqrt()), byte(linear.z.sqrt()), byte(unlit)]
}

pub fn unpack_colour([r, g, b, _]: [u8; 4]) -> Vec3 {
    let root = Vec3::new(r.into(), g.into(), b.into()) / 255.0;
    root * root
}

impl Texture {
    pub(super) fn open(name: &str, bytes: &Blob, usage: Usage) -> Result<Arc<Self>, ImageError> {
        let key = (name.to_owned(), bytes.hash(), usage);
        let is_usable = |it: &Arc<Self>| !matches!(it.decoded.get(), Some(Err(DecodeError::OutOfMemory(_))));
        if let Some(cached) = CACHE.get(&key).find(is_usable) {
            return Ok(cached);
        }
        let source = Some(ImageFile::open(name, bytes, usage)?);
        Ok(CACHE.insert(key, Self { name: name.to_owned(), source, decoded: OnceLock::new() }))
    }

    pub fn built_in(name: &str) -> Arc<Self> {
        let name = format!("{BUILT_IN}{name}");
        let open = |bytes| Self::open(&name, &Blob::new(bytes), Usage::Colour).ok();
        let texture = files::built_in(&name).and_then(open).filter(|texture| texture.decode().is_ok());
        texture.expect("built-in textures are checked by the tests")
    }

    pub(super) fn of_mips(name: &str, mips: Vec<RgbaImage>) -> Self {
        let chain = MipChain { mips, transparency: Transparency::None };
        Self { name: name.to_owned(), source: None, decoded: OnceLock::from(Ok(chain)) }
    }

    /// `texels` are as textures store them.
    pub(super) fn of_image(name: &str, texels: RgbaImage, usage: Usage) -> Self {
        Self {
            name: name.to_owned(),
            source: None,
            decoded: OnceLock::from(Ok(MipChain::new(texels, usage))),
        }
    }

    pub fn white() -> &'static Arc<Self> {
        static WHITE: LazyLock<Arc<Texture>> = LazyLock::new(|| {
            Arc::new(Texture::of_mips("white", vec![RgbaImage::from_pixel(1, 1, Rgba([255; 4]))]))
        });
        &WHITE
    }

    pub(super) fn decode(&self) -> &Result<MipChain, DecodeError> {
        self.decoded.get_or_init(|| {
            let file = self.source.as_ref().expect("a texture with no file starts decoded");
            if !memory::is_available(file.peak_bytes()) {
                return Err(DecodeError::OutOfMemory(file.peak_bytes()));
            }
            let top = file.decode().map_err(|error| DecodeError::Damaged(error.to_string()))?;
            Ok(MipChain::new(top, file.usage))
        })
    }

    /// The memory that decoding it would take at its peak, which is none once it is decoded.
    pub(super) fn peak_bytes(&self) -> usize {
        self.source.as_ref().filter(|_| self.decoded.get().is_none()).map_or(0, ImageFile::peak_bytes)
    }

    pub(super) fn byte_size(&self) -> usize {
        self.source.as_ref().map_or(0, ImageFile::texture_bytes)
    }

    pub fn is_damaged(&self) -> bool {
        self.decode().is_err()
    }

    /// From the largest down. A damaged image gives one white texel.
    pub fn mips(&self) -> &[RgbaImage] {
        self.decode().as_ref().map_or_else(|_| Self::white().mips(), |chain| &chain.mips)
    }

    pub(super) fn transparency(&self) -> Transparency {
        self.decode().as_ref().map_or(Transparency::None, |chain| chain.transparency)
    }

    /// The place and the footprint at which [`Self::sample`] gives about the mean over a triangle.
    pub fn footprint_of(uvs: [Vec2; 3]) -> (Vec2, f32) {
        let middle = uvs.into_iter().sum::<Vec2>() / 3.0;
        (middle, uvs.map(|uv| uv.distance(middle)).into_iter().fold(0.02, f32::max))
    }

    /// The linear colour and the alpha at `uv`, averaged over about `footprint` of the texture's width.
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        let mips = self.mips();
        let mip =
            mips.iter().find(|mip| mip.width() as f32 * footprint <= 1.0).unwrap_or(&mips[mips.len() - 1]);
        let texel = |at: f32, side: u32| ((at.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
        let texel = mip[(texel(uv.x, mip.width()), texel(uv.y, mip.height()))].0;
        unpack_colour(texel).extend(f32::from(texel[3]) / 255.0)
    }
}

/// Identifies the texture, for [`Material::key`](super::Material::key).
impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.source {
            Some(file) => write!(f, "{:?} {:?} {:?}", self.name, file.bytes, file.usage),
            None => write!(f, "{:?} {self:p}", self.name),
        }
    }
}
