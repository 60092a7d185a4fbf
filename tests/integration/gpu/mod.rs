//! Draws through the real binary, under synchronisation validation, which fails a run on any message.

mod animation;
mod capture;
mod crowds;
mod device_classes;
mod errors;
mod lamps;
mod lighting;
mod maps;
mod materials;
mod mods;
mod references;
mod scenery;

use crate::common::{Sandbox, scaled, stderr};
use image::RgbImage;

/// For a test that draws many pictures: the GPU class, which players have, and in the long form the CPU class too.
fn gpu_class_or_both() -> impl Iterator<Item = Sandbox> {
    Sandbox::of_each_class().into_iter().take(scaled(1, 2))
}

/// Runs a command whose last word is the flag for its output image, and loads that image.
fn picture(sandbox: &Sandbox, arguments: &str) -> RgbImage {
    let output = sandbox.run(&format!("{arguments} picture.png --validate"));
    assert!(output.status.success(), "{arguments}: {}", stderr(&output));
    image::open(sandbox.path("picture.png")).unwrap().into_rgb8()
}

/// A screenshot of the level text, in Explore unless `arguments` name a mode.
fn screenshot(sandbox: &Sandbox, level: &str, arguments: &str) -> RgbImage {
    let mode = if arguments.contains("--mode") { "" } else { "--mode explore" };
    sandbox.write("test.level", level);
    picture(sandbox, &format!("screenshot test.level --no-hud {mode} {arguments} -o"))
}

/// Peak signal-to-noise ratio, in decibels.
fn psnr(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let squares: f64 = a.iter().zip(b.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squares).log10()
}
