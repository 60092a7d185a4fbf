//! The sounds for `sound` lines. Each is a loop with no seam.

use std::f32::consts::TAU;
use std::path::Path;

use crate::prop_builder::signed_random;

const RATE: u32 = 16_000;
const LENGTH: usize = 4 * RATE as usize;

type Render = fn() -> Vec<f32>;

/// Each with its peak.
pub const ALL: &[(&str, f32, Render)] =
    &[("crickets", 0.2, crickets), ("fire", 0.6, fire), ("river", 0.45, river)];

pub fn write(path: &Path, peak: f32, samples: &[f32]) -> hound::Result<()> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let gain = peak * f32::from(i16::MAX) / samples.iter().fold(0.0, |most, it| it.abs().max(most));
    let mut file = hound::WavWriter::create(path, spec)?;
    samples.iter().try_for_each(|sample| file.write_sample((gain * sample) as i16))?;
    file.finalize()
}

/// Noise with little above a frequency. The filter goes round twice, so that its end leads into its start.
fn rumble(hertz: f32, gain: f32, seed: u32) -> Vec<f32> {
    let (weight, mut stages) = (1.0 - libm::expf(-TAU * hertz / RATE as f32), [0.0; 2]);
    let filtered = (0..2 * LENGTH).map(|index| {
        stages[0] += weight * (signed_random((index % LENGTH) as u32, seed) - stages[0]);
        stages[1] += weight * (stages[0] - stages[1]);
        gain * stages[1]
    });
    Vec::from_iter(filtered).split_off(LENGTH)
}

/// Mixes in a function of the time since `start`. What passes the end comes round to the beginning.
fn add(samples: &mut [f32], start: f32, seconds: f32, wave: impl Fn(f32) -> f32) {
    for index in 0..(seconds * RATE as f32) as usize {
        samples[((start * RATE as f32) as usize + index) % LENGTH] += wave(index as f32 / RATE as f32);
    }
}

/// From 0 to 1.
fn random(index: u32, seed: u32) -> f32 {
    0.5 + 0.5 * signed_random(index, seed)
}

fn crickets() -> Vec<f32> {
    let mut samples = vec![0.0; LENGTH];
    for (chirps, hertz, gain) in [(7, 4300.0, 1.0), (9, 4750.0, 0.5), (5, 3900.0, 0.35)] {
        for chirp in 0..chirps {
            let start = 4.0 * (chirp as f32 + 0.2 * random(chirp, chirps)) / chirps as f32;
            let pulses = |time: f32| libm::sinf(TAU * 15.0 * time).powi(2);
            add(&mut samples, start, 4.0 / 30.0, |time| gain * pulses(time) * libm::sinf(TAU * hertz * time));
        }
    }
    samples
}

fn fire() -> Vec<f32> {
    let mut samples = rumble(180.0, 1.5, 1);
    for crackle in 0..70 {
        let gain = random(crackle, 2).powi(3);
        let snap =
            |time: f32| signed_random((time * RATE as f32) as u32, crackle) * libm::expf(-500.0 * time);
        add(&mut samples, 4.0 * random(crackle, 3), 0.02, |time| gain * snap(time));
    }
    samples
}

fn river() -> Vec<f32> {
    let mut samples = rumble(900.0, 1.0, 4);
    // A bubble rings for a moment, and rises in pitch as it nears the surface.
    for bubble in 0..420 {
        let (hertz, gain) = (450.0 + 1700.0 * random(bubble, 5).powi(2), 0.3 * random(bubble, 6).powi(2));
        let ring = |time: f32| libm::sinf(TAU * hertz * time * (1.0 + 7.0 * time)) * libm::expf(-80.0 * time);
        add(&mut samples, 4.0 * random(bubble, 7), 0.08, |time| gain * ring(time));
    }
    samples
}
