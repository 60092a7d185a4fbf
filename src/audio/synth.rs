//! Every sound, made from sine sweeps and filtered noise.

use std::f32::consts::TAU;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};

use crate::game::Random;

pub const SAMPLE_RATE: u32 = 44_100;

#[derive(Clone, Copy, Debug)]
pub enum Sound {
    Throw,
    Tap,
    Hop,
    Pop,
    Jump,
    Launch,
    Explosion,
    Hit,
    Hurt,
    Win,
    Loss,
}

/// One layer of a sound. Its frequency sweeps between two values as it decays.
#[derive(Clone, Copy)]
struct Voice {
    start: f32,
    seconds: f32,
    hertz: [f32; 2],
    gain: f32,
    /// Low-passed noise with the frequency as its cut-off, instead of a tone.
    is_noise: bool,
}

fn tone(seconds: f32, hertz: [f32; 2], gain: f32) -> Voice {
    Voice { start: 0.0, seconds, hertz, gain, is_noise: false }
}

fn noise(seconds: f32, hertz: [f32; 2], gain: f32) -> Voice {
    Voice { is_noise: true, ..tone(seconds, hertz, gain) }
}

/// A sequence of notes, in semitones above middle C.
fn melody(notes: &[f32], beat: f32) -> Vec<Voice> {
    let voice = |(note, i): (&f32, u8)| Voice {
        start: beat * f32::from(i),
        ..tone(4.0 * beat, [261.6 * (note / 12.0).exp2(); 2], 0.3)
    };
    notes.iter().zip(0..).map(voice).collect()
}

impl Sound {
    pub const ALL: [Self; 11] = {
        use Sound::*;
        [Throw, Tap, Hop, Pop, Jump, Launch, Explosion, Hit, Hurt, Win, Loss]
    };

    fn voices(self) -> Vec<Voice> {
        match self {
            Self::Throw => vec![tone(0.12, [620.0, 210.0], 0.25), noise(0.08, [3000.0, 700.0], 0.2)],
            Self::Tap => vec![tone(0.06, [330.0, 240.0], 0.3), noise(0.04, [2500.0, 1200.0], 0.25)],
            Self::Hop => vec![tone(0.2, [150.0, 70.0], 0.6), noise(0.1, [1500.0, 300.0], 0.3)],
            Self::Pop => vec![tone(0.16, [260.0, 1100.0], 0.55), noise(0.12, [5000.0, 600.0], 0.45)],
            Self::Jump => vec![tone(0.13, [170.0, 330.0], 0.14)],
            Self::Launch => vec![noise(0.55, [2600.0, 350.0], 0.6), tone(0.2, [170.0, 55.0], 0.45)],
            Self::Explosion => vec![noise(1.1, [1900.0, 70.0], 0.9), tone(0.6, [95.0, 30.0], 0.6)],
            Self::Hit => vec![tone(0.14, [1320.0, 1320.0], 0.25), tone(0.14, [1980.0, 1980.0], 0.12)],
            Self::Hurt => vec![tone(0.25, [230.0, 110.0], 0.5), noise(0.15, [900.0, 200.0], 0.4)],
            Self::Win => melody(&[12.0, 16.0, 19.0, 24.0, 19.0, 24.0], 0.12),
            Self::Loss => melody(&[7.0, 6.0, 5.0, 0.0], 0.22),
        }
    }

    pub fn synthesise(self) -> StaticSoundData {
        let (mut samples, mut random) = (Vec::new(), Random::new(self as u64, 0));
        for Voice { start, seconds, hertz: [from, to], gain, is_noise } in self.voices() {
            let [first, count] = [start, seconds].map(|time| (time * SAMPLE_RATE as f32) as usize);
            samples.resize(samples.len().max(first + count), 0.0);
            let (mut phase, mut low_passed) = (0.0_f32, 0.0);
            for (i, sample) in samples[first..first + count].iter_mut().enumerate() {
                let progress = i as f32 / count as f32;
                let step = TAU * from * (to / from).powf(progress) / SAMPLE_RATE as f32;
                phase = (phase + step) % TAU;
                low_passed += (random.within(1.0) - low_passed) * step.min(1.0);
                let wave = if is_noise {
                    low_passed * 0.7 / step.sqrt()
                } else {
                    phase.sin() + 0.2 * (2.0 * phase).sin()
                };
                // A few milliseconds of attack keep the start from clicking.
                *sample += wave * gain * (i as f32 / 150.0).min(1.0) * (1.0 - progress).powi(3);
            }
        }
        let frames = samples.into_iter().map(Frame::from_mono).collect();
        StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames,
            settings: StaticSoundSettings::default(),
            slice: None,
        }
    }
}
