//! The file that a frame is saved to.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ImageDecoder, ImageEncoder, ImageFormat, ImageReader, RgbImage};

use crate::assets::Output;

/// An Exif block whose one tag is Software (0x131), with the text "Bunnyroids". It tells an earlier screenshot from a
/// texture or a photograph.
const EXIF: &[u8] = b"II*\0\x08\0\0\0\x01\0\x31\x01\x02\0\x0b\0\0\0\x1a\0\0\0\0\0\0\0Bunnyroids\0\0";

pub struct PictureFile {
    /// As the user wrote it.
    name: PathBuf,
    output: Output,
    format: ImageFormat,
}

impl PictureFile {
    /// The format is that of the name's extension, or else PNG. Nothing is written yet.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let format = ImageFormat::from_path(path).unwrap_or(ImageFormat::Png);
        if !format.writing_enabled() {
            bail!("{}: that format is not supported; end the name in .png or .jpg", cannot_write(path));
        }
        let refusal = "that would overwrite a file that is not marked as a screenshot of this game; choose another \
            name, or delete it";
        let output = Output::new(path, inputs, is_screenshot, refusal).with_context(|| cannot_write(path))?;
        Ok(Self { name: path.to_owned(), output, format })
    }

    pub fn save(&self, picture: &RgbImage) -> Result<()> {
        let written = encode(picture, self.format).and_then(|bytes| self.output.write(&bytes));
        written.map(drop).with_context(|| cannot_write(&self.name))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn encode(picture: &RgbImage, format: ImageFormat) -> Result<Vec<u8>> {
    fn marked(picture: &RgbImage, mut encoder: impl ImageEncoder) -> Result<()> {
        encoder.set_exif_metadata(EXIF.to_vec())?;
        Ok(picture.write_with_encoder(encoder)?)
    }
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Png => marked(picture, PngEncoder::new(&mut bytes))?,
        ImageFormat::Jpeg => marked(picture, JpegEncoder::new(&mut bytes))?,
        ImageFormat::WebP => marked(picture, WebPEncoder::new_lossless(&mut bytes))?,
        // BMP and TGA have no place for the mark, so they are never replaced.
        _ => picture.write_to(&mut bytes, format)?,
    }
    Ok(bytes.into_inner())
}

fn is_screenshot(path: &Path) -> bool {
    let exif =
        || anyhow::Ok(ImageReader::open(path)?.with_guessed_format()?.into_decoder()?.exif_metadata()?);
    exif().is_ok_and(|exif| exif.is_some_and(|exif| exif == EXIF))
}

#[test]
fn a_screenshot_replaces_an_earlier_one_and_no_other_picture() {
    let (folder, picture) = (tempfile::tempdir().unwrap(), RgbImage::from_pixel(4, 4, image::Rgb([9; 3])));
    let save = |path: &Path| PictureFile::new(path, []).and_then(|file| file.save(&picture));
    for name in ["a.png", "a.jpg", "a.webp"] {
        let path = folder.path().join(name);
        picture.save(&path).unwrap();
        let photograph = std::fs::read(&path).unwrap();
        assert!(save(&path).is_err() && std::fs::read(&path).unwrap() == photograph, "{name}");
        std::fs::remove_file(&path).unwrap();
        save(&path).and_then(|()| save(&path)).unwrap();
        assert_eq!(image::open(&path).unwrap().into_rgb8(), picture);
        assert!(PictureFile::new(&path, [&*path]).is_err(), "{name} is an input");
    }
    assert!(save(&folder.path().join("a.gif")).is_err());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}
