//! The music of Horde, as stems of equal length that are layered as the herd grows, and the rumble of a crowd.

use kira::sound::static_sound::StaticSoundData;

use super::synth::{Voice, hertz_of, mix, noise, tone};
use crate::game::Random;

/// In seconds, at 144 beats a minute.
const SIXTEENTH: f32 = 60.0 / 144.0 / 4.0;
const BAR: f32 = 16.0 * SIXTEENTH;
/// For each bar: the root in semitones above middle C, and the size of the third. It is in D minor.
const CHORDS: [(f32, f32); 16] = {
    let [d, f, g, a, b, c] = [(2.0, 3.0), (5.0, 4.0), (-5.0, 3.0), (-3.0, 4.0), (-2.0, 4.0), (0.0, 4.0)];
    [d, d, b, c, d, f, g, a, b, c, f, d, g, b, a, a]
};
/// A character for each eighth note: a degree of the scale from D, `#` for the leading note, or a rest.
const TUNE: [&str; CHORDS.len()] = [
    "1.3.5.35", "8.7.5...", "6.8.6.43", "2.4.7...", "1.3.5.35", "7.5.3.5.", "4.6.8.64", "5.#.5...",
    "8.8.6.8.", "9.9.7.4.", "7.7.5.35", "8...5...", "6.4.6.89", "8.6.3.6.", "5.#.9.#.", "5.4.3.2.",
];
const SCALE: [f32; 9] = [2.0, 4.0, 5.0, 7.0, 9.0, 10.0, 12.0, 14.0, 16.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stem {
    Bass,
    Chords,
    Drums,
    Tune,
    Fury,
    Rumble,
}

impl Stem {
    pub const ALL: [Self; 6] = [Self::Bass, Self::Chords, Self::Drums, Self::Tune, Self::Fury, Self::Rumble];

    /// The intensity, from 0 to 1, at which it joins in. The rumble follows the crowd instead.
    pub fn entry(self) -> Option<f32> {
        [0.0, 0.0, 0.25, 0.55, 0.85].get(self as usize).copied()
    }

    pub fn synthesise(self) -> StaticSoundData {
        let (bars, mut random) = (if self == Self::Rumble { 2 } else { CHORDS.len() }, Random::new(0, 0));
        let mut voices = Vec::new();
        for (bar, step) in (0..bars).flat_map(|bar| (0..16).map(move |step| (bar, step))) {
            let start = bar as f32 * BAR + step as f32 * SIXTEENTH;
            let offset =
                |random: &mut Random| if self == Self::Rumble { random.between(0.0, SIXTEENTH) } else { 0.0 };
            voices.extend(
                self.voices(bar, step).into_iter().map(|voice| voice.at(start + offset(&mut random))),
            );
        }
        mix(voices, self as u64, Some(bars as f32 * BAR)).loop_region(..)
    }

    /// Those that start on one sixteenth note.
    fn voices(self, bar: usize, step: usize) -> Vec<Voice> {
        let (root, third) = CHORDS[bar];
        let note = |note: f32, sixteenths: f32, gain| tone(sixteenths * SIXTEENTH, [hertz_of(note); 2], gain);
        let snare = |gain| vec![noise(0.16, [5000.0, 2500.0], gain), tone(0.1, [220.0, 170.0], 0.6 * gain)];
        match (self, step) {
            (Self::Bass, 0 | 6 | 8) => vec![note(root - 24.0, 6.0, 0.3), note(root - 12.0, 3.0, 0.08)],
            (Self::Bass, 4 | 12 | 14) => vec![note(root - 17.0, 3.0, 0.22)],
            (Self::Chords, 2 | 6 | 10 | 14) => [0.0, third, 7.0].map(|it| note(root + it, 3.0, 0.05)).into(),
            (Self::Drums, 0 | 8 | 10) => vec![tone(0.22, [140.0, 38.0], 0.42)],
            (Self::Drums, 4 | 12) => snare(0.2),
            (Self::Drums, 13..) if bar % 4 == 3 => snare(0.14),
            (Self::Drums, 2 | 6 | 14) => vec![noise(0.05, [7000.0; 2], 0.12)],
            (Self::Tune, _) if step.is_multiple_of(2) => {
                let pitch = match TUNE[bar].as_bytes()[step / 2] {
                    b'.' => return Vec::new(),
                    b'#' => 13.0,
                    degree => SCALE[usize::from(degree - b'1')],
                };
                vec![
                    note(pitch + 12.0, 7.0, 0.13),
                    note(pitch + 12.08, 7.0, 0.05),
                    note(pitch + 31.0, 2.0, 0.02),
                ]
            }
            (Self::Fury, _) => {
                let arpeggio = note(root + 12.0 + [0.0, 7.0, 12.0, 12.0 + third][step % 4], 1.6, 0.05);
                let tom = tone(0.2, [170.0, 80.0], if step.is_multiple_of(3) { 0.2 } else { 0.0 });
                vec![arpeggio, tom, noise(0.03, [7000.0; 2], 0.07)]
            }
            (Self::Rumble, _) => vec![
                noise(0.5, [160.0, 70.0], 0.2),
                tone(0.12, [120.0, 55.0], 0.16),
                tone(0.1, [170.0, 80.0], 0.1),
            ],
            _ => Vec::new(),
        }
    }
}
