//! Image formats, mip chains, and the limits on textures.

use image::{Rgba, RgbaImage};
use proptest::prelude::*;

use super::super::mipmaps::{MipChain, Transparency};
use super::*;

fn coverage(mip: &RgbaImage, cutoff: u8) -> f32 {
    mip.pixels().filter(|texel| texel[3] >= cutoff).count() as f32 / mip.pixels().len() as f32
}

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(32))]

    #[test]
    fn every_mip_of_a_cut_out_keeps_its_coverage_and_its_colour(period in 2..24_u32, wire in 1..12_u32, cutoff in 20..235_u8) {
        let texel = |x: u32, y: u32| Rgba(if x % period < wire || y.is_multiple_of(16) { [0, 200, 0, 255] } else { [255, 0, 0, 0] });
        let chain = MipChain::new(RgbaImage::from_fn(128, 64, texel), Usage::CutOut(cutoff));
        prop_assert!(chain.mips.len() >= 5);
        let whole = coverage(&chain.mips[0], cutoff);
        for mip in &chain.mips {
            prop_assert!((coverage(mip, cutoff) - whole).abs() < 0.02);
            prop_assert!(mip.pixels().all(|texel| texel[0] < 16 && texel[1] > 190));
        }
    }
}

#[test]
fn an_opacity_map_is_a_cut_out_unless_it_has_partial_areas() {
    let transparency = |alpha: fn(u32) -> u8| {
        MipChain::new(RgbaImage::from_fn(32, 32, |x, _| Rgba([9, 9, 9, alpha(x)])), Usage::Opacity)
            .transparency
    };
    assert_eq!(transparency(|_| 255), Transparency::None);
    assert_eq!(transparency(|x| [0, 0, 0, 128, 255, 255, 255, 128][x as usize % 8]), Transparency::Hard);
    assert_eq!(transparency(|x| if x < 8 { 100 } else { 255 }), Transparency::Soft);
}

#[test]
fn a_large_image_shrinks_alike_whether_it_is_streamed_or_not() {
    let [png, bmp] = [ImageFormat::Png, ImageFormat::Bmp]
        .map(|format| Texture::open("large", &Blob::new(picture(8200, 21, format)), Usage::Colour).unwrap());
    assert_eq!(png.mips()[0].dimensions(), (2050, 5));
    assert!(png.mips() == bmp.mips() && png.sample(Vec2::ZERO, 0.0).truncate() == Vec3::X);
}

#[test]
fn too_many_textures_are_refused_from_their_headers() {
    // Only its header is right, so decoding it would give a warning.
    let mut header = png();
    header[16..24].copy_from_slice([4096_u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&header[12..29]);
    header[29..33].copy_from_slice(&checksum.to_be_bytes());
    let names: Vec<_> = (0..26).map(|i| format!("{i}.png")).collect();
    let mtl: String = names.iter().map(|name| format!("newmtl {name}\nmap_Kd {name}\n")).collect();
    let obj = format!("mtllib a.mtl\n{CORNERS}f 1 2 3");
    let mut files = vec![("a.obj", obj.as_bytes()), ("a.mtl", mtl.as_bytes())];
    files.extend(names.iter().map(|name| (name.as_str(), &header[..])));
    assert!(only_problem(&files).message.contains("limit of 2 GiB"));

    let damaged = only_problem(&[files[0], ("a.mtl", b"newmtl a\nmap_Kd 0.png"), files[2]]);
    assert!(damaged.severity == Severity::Warning && damaged.to_string().starts_with("0.png: cannot use it"));
}
