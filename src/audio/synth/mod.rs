//! A polyphonic synthesiser. It runs on the device's thread and at its sample rate, so no samples are stored and
//! nothing is made in advance.

mod instrument;
mod layer;
mod notation;
mod oscillator;
mod voice;

pub use instrument::Instrument;
use kira::Frame;
pub use layer::{Layer, Pass, crackle, glide, metal, noise, saw, sine, square};
pub use notation::{pentatonic, pitch_class, pitch_of, steps};
use voice::Voice;

/// This inaudible offset keeps the reverb's tail out of the denormal numbers, which are slow.
const NEARLY_SILENT: Frame = Frame { left: 1e-18, right: 1e-18 };

/// It allocates only when it is made.
pub struct Synth {
    /// The first `sounding` of them are in use.
    voices: Vec<Voice>,
    sounding: usize,
}

impl Synth {
    pub fn new(voices: u32) -> Self {
        Self { voices: (0..voices).map(|index| Voice::new(voices + index)).collect(), sounding: 0 }
    }

    pub fn free_voices(&self) -> usize {
        self.voices.len() - self.sounding
    }

    /// `pitch` multiplies the layer's frequencies. With no free voice, the layer is dropped.
    pub fn start(&mut self, layer: Layer, pitch: f32) {
        if let Some(voice) = self.voices.get_mut(self.sounding) {
            voice.restart(layer, pitch);
            self.sounding += 1;
        }
    }

    /// Overwrites `out`. `dt` is the seconds between samples.
    pub fn render(&mut self, out: &mut [Frame], dt: f32) {
        out.fill(NEARLY_SILENT);
        for index in (0..self.sounding).rev() {
            self.voices[index].add_to(out, dt);
            if self.voices[index].has_ended() {
                self.sounding -= 1;
                self.voices.swap(index, self.sounding);
            }
        }
    }
}

#[cfg(test)]
mod tests;
