//! The instruments that the music and the jingles are played on.

use super::layer::{Layer, Pass, Source, glide, layer, metal, noise, saw, sine, square};
use super::notation::{pitch_of, steps};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instrument {
    Guitar,
    Harp,
    Flute,
    Clarinet,
    Oboe,
    Trumpet,
    Horn,
    /// A section of bowed strings, with a slow attack.
    Strings,
    /// The same, in short strokes.
    Spiccato,
    Organ,
    Bell,
    Marimba,
    Bass,
    FuzzBass,
    Timpani,
    Kick,
    Snare,
    Hat,
    Shaker,
    Woodblock,
    Cymbal,
}

impl Instrument {
    /// The layers of one note. `pitch` is a MIDI number, which the drums but the timpani ignore.
    pub fn note(self, pitch: i32, seconds: f32) -> Vec<Layer> {
        let hertz = 440.0 * ((pitch - 69) as f32 / 12.0).exp2();
        // A wind player leaves a gap before the next note.
        let blown = |layer: Layer, attack: f32| layer.attack(attack).hold(0.9 * seconds - attack);
        let fm = |ratio, index, decay, gain| layer(Source::Fm { ratio, index }, hertz, decay, gain);
        match self {
            Self::Guitar => {
                vec![layer(Source::String, hertz, seconds + 0.35, 0.16).low_pass([5200.0, 1500.0])]
            }
            Self::Harp => vec![layer(Source::String, hertz, seconds + 1.3, 0.12).low_pass([2600.0, 700.0])],
            Self::Flute => vec![
                blown(fm(1.0, 0.9, 0.14, 0.125), 0.04).vibrato(5.2, 0.004).tremolo(5.2, 0.15),
                noise(0.2, 0.03).attack(0.015).band_pass(2.0 * hertz, 3.0),
            ],
            Self::Clarinet => vec![
                blown(square(hertz, 0.1, 0.075), 0.025)
                    .low_pass(glide(2.0 * hertz, 1200.0 + 2.5 * hertz, 0.06))
                    .vibrato(4.8, 0.002),
            ],
            Self::Oboe => vec![
                blown(layer(Source::Pulse(0.2), hertz, 0.1, 0.065), 0.02)
                    .filtered(Pass::Low, 1500.0 + hertz, 1.6)
                    .vibrato(5.6, 0.004),
            ],
            // Brass slides up to its pitch, and brightens as it swells.
            Self::Trumpet => [(1.0, 0.11, -0.15), (1.005, 0.045, 0.3)]
                .map(|(detune, gain, pan)| {
                    blown(saw(glide(0.975 * hertz, detune * hertz, 0.035), 0.12, gain), 0.02)
                        .filtered(Pass::Low, glide(hertz, 1800.0 + 2.5 * hertz, 0.06), 1.1)
                        .vibrato(5.5, 0.003)
                        .panned(pan)
                })
                .into(),
            Self::Horn => [(1.0, 0.115, 0.15), (0.996, 0.05, -0.3)]
                .map(|(detune, gain, pan)| {
                    blown(saw(glide(0.98 * hertz, detune * hertz, 0.05), 0.2, gain), 0.04)
                        .low_pass(glide(hertz, 500.0 + 2.2 * hertz, 0.1))
                        .panned(pan)
                })
                .into(),
            Self::Strings => [(0.997, 5.1, -0.9), (1.003, 5.9, 0.9)]
                .map(|(detune, rate, pan)| {
                    let attack = (0.3 * seconds).min(0.25);
                    let bowed = saw(detune * hertz, 0.45, 0.04).attack(attack).hold(seconds - attack);
                    bowed.low_pass(1400.0 + 2.0 * hertz).vibrato(rate, 0.004).panned(pan)
                })
                .into(),
            Self::Spiccato => [(0.997, -0.8), (1.003, 0.8)]
                .map(|(detune, pan)| {
                    saw(detune * hertz, seconds + 0.12, 0.075)
                        .attack(0.008)
                        .low_pass([4200.0, 1100.0])
                        .panned(pan)
                })
                .into(),
            Self::Organ => vec![
                blown(square(hertz, 0.12, 0.035), 0.015).low_pass(2400.0).panned(-0.4),
                blown(saw(2.003 * hertz, 0.12, 0.04), 0.015).low_pass(4500.0).tremolo(6.3, 0.25).panned(0.4),
            ],
            Self::Bell => vec![fm(4.0, 0.9, seconds + 0.9, 0.1), sine(2.76 * hertz, 0.25, 0.025)],
            Self::Marimba => vec![sine(hertz, 0.45, 0.19), sine(3.93 * hertz, 0.09, 0.07)],
            Self::Bass => vec![
                saw(hertz, 0.22, 0.12)
                    .attack(0.006)
                    .hold(0.55 * seconds)
                    .low_pass(glide(1400.0, 330.0, 0.16)),
            ],
            Self::FuzzBass => {
                vec![saw(hertz, 0.12, 0.08).attack(0.004).hold(0.6 * seconds).drive(3.0).filtered(
                    Pass::Low,
                    glide(2400.0, 600.0, 0.12),
                    1.5,
                )]
            }
            Self::Timpani => vec![
                sine(glide(1.12 * hertz, hertz, 0.05), 0.8, 0.13),
                sine(1.5 * hertz, 0.5, 0.05),
                noise(0.12, 0.09).low_pass([1100.0, 300.0]),
            ],
            Self::Kick => {
                vec![sine(glide(170.0, 52.0, 0.05), 0.24, 0.2), noise(0.02, 0.07).band_pass(2200.0, 0.8)]
            }
            Self::Snare => {
                vec![noise(0.19, 0.2).band_pass([3600.0, 2400.0], 0.5), sine([240.0, 170.0], 0.1, 0.09)]
            }
            Self::Hat => vec![noise(0.06, 0.09).high_pass(7500.0)],
            Self::Shaker => vec![noise(0.07, 0.055).attack(0.014).band_pass(6500.0, 1.5)],
            Self::Woodblock => vec![metal(830.0, 0.06, 0.11)],
            Self::Cymbal => {
                [-0.7, 0.7].map(|pan| noise(1.9, 0.06).band_pass([7500.0, 5000.0], 0.9).panned(pan)).into()
            }
        }
    }

    /// One bar that lasts this many seconds. A `+` joins the notes of a chord.
    pub fn play(self, bar: &str, seconds: f32, gain: f32) -> Vec<Layer> {
        let mut layers = Vec::new();
        for step in steps(bar) {
            for word in step.word.split('+') {
                let note = self.note(pitch_of(word).expect("a note's name"), step.length * seconds);
                layers.extend(note.into_iter().map(|layer| layer.at(step.start * seconds).amplified(gain)));
            }
        }
        layers
    }
}
