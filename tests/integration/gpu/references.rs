//! Compares screenshots with the images in `tests/reference/`. Set `BUNNYROIDS_UPDATE_REFERENCES` to replace them.

use std::path::Path;

use image::{Rgb, RgbImage};

use super::{gpu_class_or_both, picture, psnr, screenshot};
use crate::common::Sandbox;

const YARD: &str = "
world enclosed size=24 height=3 texture=checks.png walls=checks.png
sky night 0.1 0.1 0.3  0.8 0.5 0.4
sun 0.5 0.4 -0.8  1 0.9 0.8 power=0.5
ambient 0.3 0.3 0.4
fog 60
light -5 2 -4  1 0.3 0.2 power=3 linear=0.1 quadratic=0.1 size=0.4
light 6 2 -7  0.2 0.5 1 power=4 linear=0.1 quadratic=0.1 size=0.4
texture checks.png tile=1
p -1 0 -5  2 2 -3  1 0.9 0.5
p -4 0 0  -3 0.5 1  0.3 1 0.4 glow
f 0 0 8
";

fn yard(sandbox: &Sandbox, arguments: &str) -> RgbImage {
    let check = |x: u32, y: u32| Rgb([if (x / 32 + y / 32).is_multiple_of(2) { 230 } else { 160 }; 3]);
    RgbImage::from_fn(64, 64, check).save(sandbox.path("checks.png")).unwrap();
    screenshot(sandbox, YARD, &format!("--camera -2,2.2,6,10,2 --size 320x180 {arguments}"))
}

/// The tolerance leaves room for another driver's filtering and edges.
fn assert_matches(name: &str, picture: &RgbImage) {
    let path = Path::new("tests/reference").join(format!("{name}.png"));
    if std::env::var_os("BUNNYROIDS_UPDATE_REFERENCES").is_some() {
        picture.save(&path).unwrap();
    }
    let score = psnr(picture, &image::open(&path).unwrap().into_rgb8());
    if score < 36.0 {
        let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        picture.save(&drawn).unwrap();
        panic!("{} is only {score:.1} dB from {}", drawn.display(), path.display());
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn each_quality_matches_its_reference() {
    for quality in ["low", "medium", "high"] {
        for sandbox in Sandbox::of_each_class() {
            assert_matches(&format!("yard-{quality}"), &yard(&sandbox, &format!("--quality {quality}")));
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_crowd_matches_its_reference() {
    let arguments = "bench --bunnies 400 --frames 1 --size 320x180 --screenshot";
    for sandbox in Sandbox::of_each_class() {
        assert_matches("crowd", &picture(&sandbox, arguments));
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn every_debug_view_is_distinct() {
    let views = [
        ("normal", "low"),
        ("wireframe", "low"),
        ("detail", "medium"),
        ("overdraw", "high"),
        ("normals", "low"),
        ("lighting", "low"),
        ("clusters", "medium"),
        ("cascades", "medium"),
        ("hdr", "low"),
    ];
    for sandbox in gpu_class_or_both() {
        let pictures = views.map(|(view, quality)| {
            picture(
                &sandbox,
                &format!("screenshot --swarm 3000 --size 320x180 --view {view} --quality {quality} -o"),
            )
        });
        for (i, a) in pictures.iter().enumerate() {
            assert!(a.pixels().any(|pixel| *pixel != a[(0, 0)]), "{:?} is blank", views[i]);
            assert!(pictures[..i].iter().all(|b| psnr(a, b) < 25.0), "{:?} repeats another", views[i]);
        }
    }
}
