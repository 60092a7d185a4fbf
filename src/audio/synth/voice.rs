//! One layer while it sounds.

use std::f32::consts::{FRAC_PI_2, PI};

use kira::{Frame, Panning};

use super::layer::{Filter, Layer, Lfo, Pass, Source, sine};
use super::oscillator::{Oscillator, sin_turns, wrap};

/// Sweeps, envelopes and LFOs are evaluated once in this many samples.
const BLOCK: usize = 32;
/// Frequencies stay under this share of the sample rate.
const MAX_FREQUENCY: f32 = 0.45;

pub struct Voice {
    layer: Layer,
    /// A factor on every frequency.
    pitch: f32,
    /// Seconds since the layer's start. It is negative until then.
    time: f32,
    /// The gain at the end of the last block, from which the next one ramps.
    gain: f32,
    stereo: Frame,
    oscillator: Oscillator,
    /// The two integrators of a state-variable filter.
    integrators: [f32; 2],
}

impl Voice {
    pub fn new(seed: u32) -> Self {
        Self {
            layer: sine(1.0, 1.0, 0.0),
            pitch: 1.0,
            time: 0.0,
            gain: 0.0,
            stereo: Frame::ZERO,
            oscillator: Oscillator::new(seed),
            integrators: [0.0; 2],
        }
    }

    pub fn restart(&mut self, layer: Layer, pitch: f32) {
        (self.layer, self.pitch) = (layer, pitch);
        (self.time, self.gain, self.integrators) = (-layer.start, 0.0, [0.0; 2]);
        self.stereo = Frame::from_mono(1.0).panned(Panning(layer.pan));
        self.oscillator.restart();
    }

    pub fn has_ended(&self) -> bool {
        self.time >= self.layer.length()
    }

    /// `dt` is the seconds between samples.
    pub fn add_to(&mut self, out: &mut [Frame], dt: f32) {
        let wait = ((-self.time / dt) as usize).min(out.len());
        self.time += wait as f32 * dt;
        for block in out[wait..].chunks_mut(BLOCK) {
            if !self.has_ended() {
                self.add_block(block, dt);
            }
        }
    }

    fn add_block(&mut self, out: &mut [Frame], dt: f32) {
        self.time += out.len() as f32 * dt;
        let (layer, time) = (self.layer, self.time.max(0.0));
        let swing = |lfo: Lfo| lfo.depth * sin_turns(wrap(lfo.hertz * time));
        let envelope = layer.envelope(time);
        let mut gain = layer.gain * envelope * (1.0 + 0.5 * (swing(layer.tremolo) - layer.tremolo.depth));

        let samples = &mut [0.0; BLOCK][..out.len()];
        let hertz = layer.hertz.at(time, layer.length()) * (1.0 + swing(layer.vibrato));
        self.oscillator.fill(samples, layer.source, (hertz * self.pitch * dt).min(MAX_FREQUENCY), envelope);
        if layer.drive > 0.0 {
            for sample in samples.iter_mut() {
                *sample *= (1.0 + layer.drive) / (1.0 + layer.drive * sample.abs());
            }
        }
        if let Some(filter) = layer.filter {
            let cutoff = (filter.cutoff.at(time, layer.length()) * self.pitch * dt).min(MAX_FREQUENCY);
            self.filter(samples, filter, cutoff);
            if matches!(layer.source, Source::Noise | Source::Crackle) {
                gain *= noise_make_up(filter, cutoff);
            }
        }

        let slope = (gain - self.gain) / out.len() as f32;
        for (frame, sample) in out.iter_mut().zip(samples) {
            self.gain += slope;
            *frame += self.stereo * (*sample * self.gain);
        }
    }

    /// A trapezoidal state-variable filter, which stays stable while its cutoff moves. `cutoff` is a share of the
    /// sample rate.
    fn filter(&mut self, samples: &mut [f32], filter: Filter, cutoff: f32) {
        let (g, damping) = ((PI * cutoff).tan(), 1.0 / filter.q);
        let a1 = 1.0 / (1.0 + g * (g + damping));
        let (a2, a3) = (g * a1, g * g * a1);
        let [mut first, mut second] = self.integrators;
        for sample in samples {
            let input = *sample - second;
            let band = a1 * first + a2 * input;
            let low = second + a2 * first + a3 * input;
            (first, second) = (2.0 * band - first, 2.0 * low - second);
            *sample = match filter.pass {
                Pass::Low => low,
                Pass::Band => damping * band,
                Pass::High => *sample - damping * band - low,
            };
        }
        // Between the clicks of a crackle they would decay into denormal numbers, which are slow.
        self.integrators = [first, second].map(|state| if state.abs() < 1e-12 { 0.0 } else { state });
    }
}

/// The gain that gives filtered noise the same power whatever the filter's bandwidth.
fn noise_make_up(filter: Filter, cutoff: f32) -> f32 {
    let bandwidth = match filter.pass {
        Pass::Low => FRAC_PI_2 * cutoff * filter.q,
        Pass::Band => FRAC_PI_2 * cutoff / filter.q,
        Pass::High => 0.5 - cutoff,
    };
    0.6 * (0.5 / bandwidth.min(0.5)).sqrt()
}
