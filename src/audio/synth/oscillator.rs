//! Makes the raw samples of each kind of source.

use std::f32::consts::TAU;

use super::layer::Source;

/// The longest period of a string, in samples: 94 Hz at a sample rate of 192 kHz.
const MAX_PERIOD: usize = 2048;

pub struct Oscillator {
    /// In turns, from 0 to 1.
    phase: f32,
    modulator: f32,
    noise: Xorshift,
    string: PluckedString,
}

impl Oscillator {
    pub fn new(seed: u32) -> Self {
        Self {
            phase: 0.0,
            modulator: 0.0,
            noise: Xorshift(seed.wrapping_mul(0x9e37_79b9) | 1),
            string: PluckedString { line: Vec::with_capacity(MAX_PERIOD), ..PluckedString::default() },
        }
    }

    /// The noise goes on from where it was, so no two plays of a sound are the same.
    pub fn restart(&mut self) {
        (self.phase, self.modulator) = (0.0, 0.0);
        self.string.line.clear();
    }

    /// `step` is the frequency in turns a sample.
    pub fn fill(&mut self, out: &mut [f32], source: Source, step: f32, envelope: f32) {
        match source {
            Source::Sine => out.fill_with(|| sin_turns(advance(&mut self.phase, step))),
            Source::Saw => out.fill_with(|| saw(advance(&mut self.phase, step), step)),
            // The difference of two saws has no DC offset at any width.
            Source::Pulse(width) => out.fill_with(|| {
                let phase = advance(&mut self.phase, step);
                saw(phase, step) - saw(wrap(phase + width), step)
            }),
            Source::Fm { ratio, index } => {
                // The modulation stops before its sidebands would alias.
                let depth = if step * ratio < 0.3 { index * envelope / TAU } else { 0.0 };
                let modulator_step = (step * ratio).min(0.3);
                out.fill_with(|| {
                    let offset = depth * sin_turns(advance(&mut self.modulator, modulator_step));
                    sin_turns(wrap(advance(&mut self.phase, step) + offset + 8.0))
                });
            }
            Source::String => {
                if self.string.line.is_empty() {
                    self.string.pluck(1.0 / step, &mut self.noise);
                }
                out.fill_with(|| self.string.next());
            }
            Source::Noise => out.fill_with(|| self.noise.next()),
            Source::Crackle => {
                // Rarer clicks are larger, which gives them the power of `Noise`.
                let size = (3.0 * step).sqrt().recip();
                out.fill_with(|| {
                    let draw = self.noise.next();
                    if draw.abs() < step { size.copysign(draw) } else { 0.0 }
                });
            }
        }
    }
}

fn advance(phase: &mut f32, step: f32) -> f32 {
    *phase += step;
    if *phase >= 1.0 {
        *phase -= 1.0;
    }
    *phase
}

/// The fraction of a positive number. `fract` is a library call on the baseline x86-64.
pub fn wrap(turns: f32) -> f32 {
    turns - turns as i32 as f32
}

/// The sine of a phase from 0 to 1, within 0.1%.
pub fn sin_turns(phase: f32) -> f32 {
    let x = 1.0 - 2.0 * phase;
    let parabola = 4.0 * x * (1.0 - x.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// A saw whose edge is rounded by PolyBLEP, against aliasing.
fn saw(phase: f32, step: f32) -> f32 {
    let naive = 2.0 * phase - 1.0;
    if phase < step {
        naive + (1.0 - phase / step).powi(2)
    } else if phase > 1.0 - step {
        naive - (1.0 + (phase - 1.0) / step).powi(2)
    } else {
        naive
    }
}

/// White noise from -1 to 1.
struct Xorshift(u32);

impl Xorshift {
    fn next(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0.cast_signed() as f32 / i32::MAX as f32
    }
}

/// A delay line that feeds back through an average, which dulls it, and an all-pass filter, which tunes it.
#[derive(Default)]
struct PluckedString {
    line: Vec<f32>,
    position: usize,
    previous: f32,
    tuning: f32,
    all_pass: f32,
}

impl PluckedString {
    /// `period` is in samples.
    fn pluck(&mut self, period: f32, noise: &mut Xorshift) {
        // The average delays by half a sample, and the all-pass filter by the fraction that is left.
        let delay = (period - 0.5).clamp(3.0, MAX_PERIOD as f32);
        let length = (delay - 0.1) as usize;
        let fraction = delay - length as f32;
        // The string starts as a pulse, as if pulled near one end, with noise for the scrape of the pick.
        let shape = |i: usize| if i < length / 4 { 1.2 } else { 0.0 };
        self.line.extend((0..length).map(|i| shape(i) + 0.5 * noise.next()));
        let mean = self.line.iter().sum::<f32>() / length as f32;
        self.line.iter_mut().for_each(|sample| *sample -= mean);
        self.tuning = (1.0 - fraction) / (1.0 + fraction);
        (self.position, self.previous, self.all_pass) = (0, 0.0, 0.0);
    }

    fn next(&mut self) -> f32 {
        let sample = self.line[self.position];
        let average = 0.5 * (sample + self.previous);
        let tuned = self.tuning * average + self.all_pass;
        self.all_pass = average - self.tuning * tuned;
        self.previous = sample;
        self.line[self.position] = tuned;
        self.position = if self.position + 1 == self.line.len() { 0 } else { self.position + 1 };
        sample
    }
}
