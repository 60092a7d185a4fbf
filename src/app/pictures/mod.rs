//! The commands that draw off screen, through the same renderer as the window.

pub mod bench;
pub mod doctor;
pub mod screenshot;
mod shoot;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::render::Renderer;

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write it like 1280x720, each side from 1 to 16384".to_owned())
}

fn save_picture(renderer: &mut Renderer, path: &Path) -> Result<()> {
    let format = image::ImageFormat::from_path(path);
    ensure!(format.is_ok() || !path.is_file(), "{} is not a picture, and is left as it is", path.display());
    let picture = renderer.picture()?;
    let format = format.unwrap_or(image::ImageFormat::Png);
    picture.save_with_format(path, format).with_context(|| format!("cannot write {}", path.display()))
}
