//! Every sound, made from sine sweeps and filtered noise.

use std::f32::consts::TAU;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};

use crate::game::Random;
use crate::rules::Sound;

pub const SAMPLE_RATE: u32 = 44_100;

/// One layer of a sound. Its frequency sweeps between two values as it decays.
#[derive(Clone, Copy)]
pub struct Voice {
    start: f32,
    seconds: f32,
    hertz: [f32; 2],
    gain: f32,
    /// Low-passed noise with the frequency as its cut-off, instead of a tone.
    is_noise: bool,
}

impl Voice {
    /// It starts after this many seconds.
    pub fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }
}

/// The frequency of a note, in semitones above middle C.
pub fn hertz_of(note: f32) -> f32 {
    261.6 * (note / 12.0).exp2()
}

pub fn tone(seconds: f32, hertz: [f32; 2], gain: f32) -> Voice {
    Voice { start: 0.0, seconds, hertz, gain, is_noise: false }
}

pub fn noise(seconds: f32, hertz: [f32; 2], gain: f32) -> Voice {
    Voice { is_noise: true, ..tone(seconds, hertz, gain) }
}

/// A sequence of notes, in semitones above middle C.
fn melody(notes: &[f32], beat: f32) -> Vec<Voice> {
    let voice = |(&note, i): (&f32, u8)| tone(4.0 * beat, [hertz_of(note); 2], 0.3).at(beat * f32::from(i));
    notes.iter().zip(0..).map(voice).collect()
}

fn voices(sound: Sound) -> Vec<Voice> {
    match sound {
        Sound::Throw => vec![tone(0.12, [620.0, 210.0], 0.25), noise(0.08, [3000.0, 700.0], 0.2)],
        Sound::Tap => vec![tone(0.06, [330.0, 240.0], 0.3), noise(0.04, [2500.0, 1200.0], 0.25)],
        Sound::Hop => vec![tone(0.2, [150.0, 70.0], 0.6), noise(0.1, [1500.0, 300.0], 0.3)],
        Sound::Pop => vec![tone(0.16, [260.0, 1100.0], 0.55), noise(0.12, [5000.0, 600.0], 0.45)],
        Sound::Jump => vec![tone(0.13, [170.0, 330.0], 0.14)],
        Sound::Launch => vec![noise(0.55, [2600.0, 350.0], 0.6), tone(0.2, [170.0, 55.0], 0.45)],
        Sound::Explosion => vec![noise(1.1, [1900.0, 70.0], 0.9), tone(0.6, [95.0, 30.0], 0.6)],
        Sound::Hit => vec![tone(0.14, [1320.0, 1320.0], 0.25), tone(0.14, [1980.0, 1980.0], 0.12)],
        Sound::Hurt => vec![tone(0.25, [230.0, 110.0], 0.5), noise(0.15, [900.0, 200.0], 0.4)],
        Sound::Win => melody(&[12.0, 16.0, 19.0, 24.0, 19.0, 24.0], 0.12),
        Sound::Loss => melody(&[7.0, 6.0, 5.0, 0.0], 0.22),
        Sound::Step => vec![noise(0.09, [900.0, 250.0], 0.16), tone(0.06, [110.0, 70.0], 0.1)],
        Sound::Rail => vec![
            tone(0.7, [2400.0, 120.0], 0.35),
            tone(0.5, [90.0, 60.0], 0.4),
            noise(0.3, [9000.0, 1500.0], 0.4),
        ],
        Sound::Lob => vec![tone(0.16, [120.0, 380.0], 0.5), noise(0.06, [1200.0, 500.0], 0.3)],
        Sound::Thud => vec![noise(0.25, [1500.0, 150.0], 0.5), tone(0.2, [140.0, 50.0], 0.4)],
        Sound::Reward => melody(&[16.0, 19.0, 28.0], 0.07),
        Sound::Whistle => {
            vec![tone(0.22, [1400.0, 2900.0], 0.22), tone(0.2, [1900.0, 3400.0], 0.2).at(0.12)]
        }
        Sound::Clank => [523.0, 1231.0, 1867.0].map(|hertz| tone(0.3, [hertz; 2], 0.16)).into(),
        Sound::Scrape => {
            [0.0, 0.09, 0.18, 0.27].map(|start| noise(0.1, [700.0, 300.0], 0.5).at(start)).into()
        }
        Sound::Fizz => vec![
            noise(0.5, [5000.0, 7000.0], 0.4),
            tone(0.07, [880.0; 2], 0.3),
            tone(0.07, [880.0; 2], 0.3).at(0.15),
        ],
        Sound::Coo => vec![tone(0.3, [520.0, 700.0], 0.3), tone(0.45, [700.0, 440.0], 0.3).at(0.2)],
        Sound::Heal => melody(&[19.0, 24.0], 0.06),
        Sound::Surge => {
            [0.0, 7.0, 12.0].map(|note| tone(0.9, [hertz_of(note - 12.0), hertz_of(note)], 0.22)).into()
        }
        Sound::Buckle => vec![
            noise(0.07, [4000.0, 2000.0], 0.4),
            tone(0.35, [392.0; 2], 0.3).at(0.07),
            tone(0.3, [1047.0; 2], 0.15).at(0.07),
        ],
        Sound::Charge => vec![tone(0.5, [300.0, 2600.0], 0.3), tone(0.12, [2600.0; 2], 0.2).at(0.3)],
        Sound::Rattle => [0.0, 0.06, 0.14].map(|start| tone(0.08, [560.0, 300.0], 0.4).at(start)).into(),
        Sound::Frag => vec![
            tone(0.15, [880.0; 2], 0.3),
            tone(0.5, [1760.0; 2], 0.3).at(0.08),
            tone(0.3, [110.0, 55.0], 0.4),
        ],
        Sound::Alarm => melody(&[17.0, 11.0, 17.0, 11.0], 0.14),
        Sound::Fanfare => melody(&[7.0, 12.0, 16.0, 19.0], 0.09),
        Sound::Teleport => vec![tone(0.45, [180.0, 2200.0], 0.3), noise(0.4, [600.0, 8000.0], 0.2)],
        Sound::Roar => vec![
            tone(1.6, [110.0, 48.0], 0.6),
            tone(1.6, [117.0, 52.0], 0.5),
            noise(1.4, [800.0, 150.0], 0.6),
        ],
    }
}

pub fn synthesise(sound: Sound) -> StaticSoundData {
    mix(voices(sound), sound as u64, None)
}

/// A loop of `loop_seconds` has what rings past its end at its start.
pub fn mix(voices: Vec<Voice>, seed: u64, loop_seconds: Option<f32>) -> StaticSoundData {
    let (mut samples, mut random) = (Vec::new(), Random::new(seed, 0));
    for Voice { start, seconds, hertz: [from, to], gain, is_noise } in voices {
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
    if let Some(length) = loop_seconds.map(|seconds| (seconds * SAMPLE_RATE as f32) as usize) {
        samples.resize(samples.len().max(length), 0.0);
        for (i, sample) in samples.split_off(length).into_iter().enumerate() {
            samples[i % length] += sample;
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
