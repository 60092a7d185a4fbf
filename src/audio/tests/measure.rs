//! Measurements of rendered sound.

use std::f32::consts::TAU;

use kira::Frame;

/// The K-weighting filters are specified at this rate.
pub const SAMPLE_RATE: u32 = 48_000;
const BANDS: usize = 15;

pub fn samples(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

pub fn peak(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.left.abs().max(frame.right.abs())).fold(0.0, f32::max)
}

pub fn mean(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.as_mono().left).sum::<f32>() / frames.len() as f32
}

/// The root mean square of the left and the right channel.
pub fn rms(frames: &[Frame]) -> [f32; 2] {
    let sums = frames.iter().fold(Frame::ZERO, |sum, it| sum + Frame::new(it.left.powi(2), it.right.powi(2)));
    [sums.left, sums.right].map(|sum| (sum / frames.len() as f32).sqrt())
}

/// The largest second difference, which a click makes large.
pub fn roughness(frames: &[Frame]) -> f32 {
    frames.windows(3).map(|it| (it[0].left - 2.0 * it[1].left + it[2].left).abs()).fold(0.0, f32::max)
}

/// A biquad filter.
fn filtered(input: impl Iterator<Item = f32>, b: [f32; 3], a: [f32; 2]) -> impl Iterator<Item = f32> {
    let mut state = [0.0; 2];
    input.map(move |x| {
        let y = b[0] * x + state[0];
        state = [b[1] * x - a[0] * y + state[1], b[2] * x - a[1] * y];
        y
    })
}

/// In LUFS, by ITU-R BS.1770 without its gate.
pub fn loudness(frames: &[Frame]) -> f32 {
    let energy = |channel: fn(&Frame) -> f32| {
        let shelved =
            filtered(frames.iter().map(channel), [1.535_125, -2.691_696, 1.198_393], [-1.690_659, 0.732_481]);
        filtered(shelved, [1.0, -2.0, 1.0], [-1.990_047, 0.990_072]).map(|it| it * it).sum::<f32>()
    };
    -0.691 + 10.0 * ((energy(|it| it.left) + energy(|it| it.right)) / frames.len() as f32).log10()
}

/// The loudness of the loudest tenth of a second.
pub fn peak_loudness(frames: &[Frame]) -> f32 {
    frames.chunks_exact(samples(0.1)).map(loudness).fold(f32::MIN, f32::max)
}

/// Decibels in each half octave from 70 Hz to 9 kHz.
pub fn spectrum(frames: &[Frame]) -> [f32; BANDS] {
    std::array::from_fn(|band| {
        let (sin, cos) = (TAU * 70.0 * (band as f32 / 2.0).exp2() / SAMPLE_RATE as f32).sin_cos();
        let alpha = sin / 4.0;
        let [gain, a1, a2] = [alpha, -2.0 * cos, 1.0 - alpha].map(|it| it / (1.0 + alpha));
        let (b, a) = ([gain, 0.0, -gain], [a1, a2]);
        let passed = filtered(filtered(frames.iter().map(|it| it.left + it.right), b, a), b, a);
        10.0 * (passed.map(|it| it * it).sum::<f32>() / frames.len() as f32).log10()
    })
}

/// How much two spectra differ in shape, whatever their levels: the standard deviation of their difference.
pub fn distance(a: &[f32; BANDS], b: &[f32; BANDS]) -> f32 {
    let differences: [f32; BANDS] = std::array::from_fn(|band| a[band] - b[band]);
    let mean = differences.iter().sum::<f32>() / BANDS as f32;
    (differences.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / BANDS as f32).sqrt()
}

/// The times a second that the left channel rises through zero.
pub fn frequency(frames: &[Frame]) -> f32 {
    let crossings = frames.windows(2).filter(|pair| pair[0].left < 0.0 && pair[1].left >= 0.0).count();
    crossings as f32 * SAMPLE_RATE as f32 / frames.len() as f32
}

#[test]
fn a_full_scale_sine_of_a_kilohertz_in_both_channels_is_zero_lufs() {
    let sample = |index| Frame::from_mono((TAU * 1000.0 * index as f32 / SAMPLE_RATE as f32).sin());
    let loudness = loudness(&(0..samples(0.5)).map(sample).collect::<Vec<_>>());
    assert!(loudness.abs() < 0.1, "{loudness}");
}
