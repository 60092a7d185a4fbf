//! Turns an image's pixels into a mip chain, in the way that suits its use.

use std::sync::LazyLock;

use glam::Vec3;
use image::{Rgba, RgbaImage};

/// A cut-out's chain ends at this size, below which too few texels are left to keep its coverage.
const MIN_CUT_OUT_SIDE: u32 = 8;
/// How far a cut-out's alpha is kept from the cutoff, so that filtering does not round it across.
const CUTOFF_MARGIN: f32 = 8.0;

/// Colours are stored as the square root of linear light, and shaders square them. That is as precise in
/// dark tones as sRGB, and a CPU device filters it much faster. Alpha is linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Usage {
    Colour,
    /// Colour with an alpha that is blended.
    Blended,
    /// Colour with an alpha that is compared with this cutoff.
    CutOut(u8),
    /// Colour with an alpha that MTL does not say is which of those.
    ColourAndOpacity,
    /// The same for a `map_d` by itself. Without an alpha channel, red is the alpha.
    Opacity,
    /// Linear numbers, such as normals or roughness.
    Data,
    /// MTL's `bump`: a normal map, or else a height map.
    Bump,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transparency {
    None,
    /// Partial only along edges, so it is drawn as a cut-out.
    Hard,
    Soft,
}

pub struct MipChain {
    /// From the largest down.
    pub mips: Vec<RgbaImage>,
    pub transparency: Transparency,
}

pub fn linear_from_srgb(colour: Vec3) -> Vec3 {
    colour.map(|c| if c <= 0.04045 { c.max(0.0) / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) })
}

impl Usage {
    fn has_alpha(self) -> bool {
        matches!(self, Self::Blended | Self::CutOut(_) | Self::ColourAndOpacity | Self::Opacity)
    }

    pub(super) fn is_colour(self) -> bool {
        !matches!(self, Self::Data | Self::Bump)
    }

    /// From a file's pixels to texels.
    pub(super) fn encode(self, image: &mut RgbaImage, file_has_alpha: bool) {
        static ROOT_FROM_SRGB: LazyLock<[u8; 256]> = LazyLock::new(|| {
            std::array::from_fn(|i| {
                (linear_from_srgb(Vec3::splat(i as f32 / 255.0)).x.sqrt() * 255.0).round() as u8
            })
        });
        if self.is_colour() {
            let (root, takes_red) = (&*ROOT_FROM_SRGB, self == Self::Opacity && !file_has_alpha);
            for texel @ &mut [r, g, b, a] in image.as_chunks_mut::<4>().0 {
                let [red, green, blue] = [r, g, b].map(|channel| root[usize::from(channel)]);
                *texel = [red, green, blue, if takes_red { r } else { a }];
            }
        }
    }

    /// Averages colour in linear light, so that a pattern keeps its brightness in the distance, and weighs
    /// it by alpha, so that the colour of holes does not show.
    pub(super) fn halved(self, image: &RgbaImage) -> RgbaImage {
        let (width, height) = image.dimensions();
        RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
            let texel = |dx: u32, dy: u32| {
                let [r, g, b, a] = image[((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1))].0;
                [r.into(), g.into(), b.into(), a.into()]
            };
            let texels: [[u32; 4]; 4] = [texel(0, 0), texel(1, 0), texel(0, 1), texel(1, 1)];
            let mean =
                |channel: usize| ((texels.iter().map(|texel| texel[channel]).sum::<u32>() + 2) / 4) as u8;
            let weights = texels.map(|texel| if self.has_alpha() { 64 * texel[3] + 1 } else { 1 });
            let root_mean_square = |channel: usize| {
                let squares: u32 =
                    texels.iter().zip(weights).map(|(it, weight)| it[channel].pow(2) * weight).sum();
                ((squares as f32 / weights.iter().sum::<u32>() as f32).sqrt() + 0.5) as u8
            };
            let colour = |channel| if self.is_colour() { root_mean_square(channel) } else { mean(channel) };
            Rgba([colour(0), colour(1), colour(2), mean(3)])
        })
    }
}

impl MipChain {
    pub(super) fn new(mut top: RgbaImage, usage: Usage) -> Self {
        if usage == Usage::Bump && !is_normal_map(&top) {
            top = normals_from_heights(&top);
        }
        let transparency = transparency(&top, usage);
        let halved = |mip: &RgbaImage| (mip.dimensions() != (1, 1)).then(|| usage.halved(mip));
        let mut mips: Vec<_> = std::iter::successors(Some(top), halved).collect();
        if usage.has_alpha() && transparency != Transparency::None {
            fill_holes(&mut mips);
            match usage {
                Usage::CutOut(cutoff) => keep_coverage(&mut mips, cutoff),
                _ if transparency == Transparency::Hard => keep_coverage(&mut mips, 128),
                _ => {}
            }
        }
        Self { mips, transparency }
    }
}

/// On average a normal map points straight out, which is pale blue.
fn is_normal_map(image: &RgbaImage) -> bool {
    let mean =
        |i: usize| image.pixels().map(|texel| usize::from(texel[i])).sum::<usize>() / image.pixels().len();
    mean(0).abs_diff(128) < 40 && mean(1).abs_diff(128) < 40 && mean(2) > 190
}

fn transparency(image: &RgbaImage, usage: Usage) -> Transparency {
    if image.pixels().all(|texel| texel[3] == 255) {
        return Transparency::None;
    }
    let (width, height) = image.dimensions();
    let is_partial = |x: u32, y: u32| (16..240).contains(&image[(x % width, y % height)][3]);
    let in_partial_area = |&(x, y, _): &(u32, u32, _)| {
        [(0, 0), (3, 0), (0, 3), (3, 3)].into_iter().all(|(dx, dy)| is_partial(x + dx, y + dy))
    };
    let is_hard = matches!(usage, Usage::ColourAndOpacity | Usage::Opacity)
        && image.enumerate_pixels().filter(in_partial_area).count() * 50 < (width * height) as usize;
    if is_hard { Transparency::Hard } else { Transparency::Soft }
}

/// Gives each invisible texel the colour around it, or filtering would draw dark fringes.
fn fill_holes(mips: &mut [RgbaImage]) {
    for level in (1..mips.len()).rev() {
        let [finer, coarser] = &mut mips[level - 1..=level] else { continue };
        for (x, y, texel) in finer.enumerate_pixels_mut().filter(|(_, _, texel)| texel[3] == 0) {
            let around = coarser[((x / 2).min(coarser.width() - 1), (y / 2).min(coarser.height() - 1))];
            texel.0[..3].copy_from_slice(&around.0[..3]);
        }
    }
}

/// Alpha coverage preservation: rescales each mip's alpha so that the same share of it passes the cutoff.
/// Otherwise a fence would fade away with distance.
fn keep_coverage(mips: &mut Vec<RgbaImage>, cutoff: u8) {
    let kept = mips.iter().filter(|mip| mip.width().max(mip.height()) >= MIN_CUT_OUT_SIDE).count();
    mips.truncate(kept.max(1));
    let coverage =
        mips[0].pixels().filter(|texel| texel[3] >= cutoff).count() as f64 / mips[0].pixels().len() as f64;
    for mip in &mut mips[1..] {
        let mut counts = [0_usize; 256];
        mip.pixels().for_each(|texel| counts[usize::from(texel[3])] += 1);
        let (mut threshold, mut left) = (255, (coverage * mip.pixels().len() as f64).round() as usize);
        while threshold > 0 && counts[threshold] < left {
            left -= counts[threshold];
            threshold -= 1;
        }
        // A fine pattern averages to one value, so texels at the threshold take turns to pass.
        let (mut owed, cutoff) = (0, f32::from(cutoff));
        for Rgba([.., alpha]) in mip.pixels_mut() {
            let is_tied = usize::from(*alpha) == threshold;
            owed += if is_tied { left } else { 0 };
            let wins_tie = is_tied && owed >= counts[threshold];
            owed -= if wins_tie { counts[threshold] } else { 0 };
            let scaled = f32::from(*alpha) * cutoff / (threshold as f32).max(1.0);
            let passes = wins_tie || usize::from(*alpha) > threshold;
            *alpha =
                if passes { scaled.max(cutoff + CUTOFF_MARGIN) } else { scaled.min(cutoff - CUTOFF_MARGIN) }
                    as u8;
        }
    }
}

/// From black to white counts as a rise of one 200th of the image's width.
fn normals_from_heights(heights: &RgbaImage) -> RgbaImage {
    let (width, height) = heights.dimensions();
    let at = |x: u32, y: u32| f32::from(heights[(x % width, y % height)][1]) / 255.0 * width as f32 / 200.0;
    RgbaImage::from_fn(width, height, |x, y| {
        let normal =
            Vec3::new(at(x + width - 1, y) - at(x + 1, y), at(x, y + 1) - at(x, y + height - 1), 2.0);
        Rgba((normal.normalize() * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8))
    })
}
