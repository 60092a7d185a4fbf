//! A section of music as it is written, and its bars as they are played.

use crate::audio::synth::{Instrument, Layer, pitch_class, pitch_of, steps};

/// The MIDI number of the lowest root, which is the E below middle C.
const LOWEST_ROOT: i32 = 52;
/// Seconds between the strings of a strummed chord.
const STRUM: f32 = 0.011;

pub struct Section {
    pub beats_per_minute: f32,
    pub beats_per_bar: u8,
    /// Bars between `|`, each with chords such as `G`, `F#m`, `B7` or `A#dim`.
    pub chords: &'static str,
    pub parts: Vec<Part>,
}

/// One instrument's line, in bars between `|`. It repeats until the section ends.
///
/// A word is a note such as `F#5`; a tone of the chord (`1`, `3`, `5`, or `8`, `10`, `12` an octave up, or `b2`,
/// `b5`, `b7` above the root); or `x` for the whole chord. A drum takes `1`. A `'` after a word plays it softly.
#[derive(Clone, Copy)]
pub struct Part {
    instrument: Instrument,
    pub line: &'static str,
    gain: f32,
    pan: f32,
    octaves: i32,
    is_harmony: bool,
}

pub fn part(instrument: Instrument, line: &'static str, gain: f32) -> Part {
    Part { instrument, line, gain, pan: 0.0, octaves: 0, is_harmony: false }
}

impl Part {
    pub fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    pub fn octave(self, octaves: i32) -> Self {
        Self { octaves, ..self }
    }

    /// A second voice: for each note, the highest tone of the chord that is at least a third lower.
    pub fn harmony(self) -> Self {
        Self { is_harmony: true, ..self }
    }

    fn pitches(&self, word: &str, chord: Chord) -> Vec<i32> {
        let above_root = |semitones| vec![chord.root + semitones];
        match word {
            "x" => chord.voicing(),
            "1" => above_root(0),
            "b2" => above_root(1),
            "3" => above_root(chord.third),
            "b5" => above_root(6),
            "5" => above_root(chord.fifth),
            "b7" => above_root(10),
            "8" => above_root(12),
            "10" => above_root(12 + chord.third),
            "12" => above_root(12 + chord.fifth),
            _ => {
                let pitch = pitch_of(word).unwrap_or_else(|| panic!("{word} is not a note"));
                if self.is_harmony {
                    (0..pitch - 2).rfind(|&lower| chord.has(lower)).into_iter().collect()
                } else {
                    vec![pitch]
                }
            }
        }
    }

    fn add_bar(&self, line: &str, chords: &str, bar: &mut Bar) {
        for step in steps(line) {
            let word = step.word.trim_end_matches('\'');
            let softness = if word == step.word { 1.0 } else { 0.5 };
            // A player leans on the first and the middle beat.
            let accent = if step.start == 0.0 || step.start == 0.5 { 1.0 } else { 0.87 };
            let pitches = self.pitches(word, Chord::at(chords, step.start));
            let gain = self.gain * softness * accent / (pitches.len() as f32).sqrt();
            for (index, pitch) in pitches.into_iter().enumerate() {
                let start = step.start * bar.seconds + index as f32 * STRUM;
                let note = self.instrument.note(pitch + 12 * self.octaves, step.length * bar.seconds);
                bar.layers.extend(note.into_iter().map(|it| it.at(start).amplified(gain).panned(self.pan)));
            }
        }
    }
}

/// `root` is a MIDI number, and the others are semitones above it.
#[derive(Clone, Copy)]
pub struct Chord {
    root: i32,
    third: i32,
    fifth: i32,
    has_seventh: bool,
}

impl Chord {
    /// The one that sounds at this share of a bar of chords.
    pub fn at(bar: &str, time: f32) -> Self {
        let step = steps(bar).into_iter().rfind(|step| step.start <= time + 1e-4).expect("a bar has a chord");
        let (class, quality) = pitch_class(step.word).expect("a chord starts with its root");
        let (third, fifth) = match quality {
            "" | "7" => (4, 7),
            "m" => (3, 7),
            "dim" => (3, 6),
            _ => panic!("{} is not a chord", step.word),
        };
        let root = LOWEST_ROOT + (class - LOWEST_ROOT).rem_euclid(12);
        Self { root, third, fifth, has_seventh: quality == "7" }
    }

    pub fn has(self, pitch: i32) -> bool {
        let interval = (pitch - self.root).rem_euclid(12);
        [0, self.third, self.fifth].contains(&interval) || self.has_seventh && interval == 10
    }

    /// Every chord is voiced within one octave, so that each voice moves little from one to the next.
    fn voicing(self) -> Vec<i32> {
        (LOWEST_ROOT + 3..LOWEST_ROOT + 15).filter(|&pitch| self.has(pitch)).collect()
    }
}

pub struct Bar {
    pub seconds: f32,
    /// In the order in which they start.
    pub layers: Vec<Layer>,
}

impl Section {
    pub fn bar_count(&self) -> usize {
        self.chords.split('|').count()
    }

    pub fn bar(&self, index: usize) -> Bar {
        let nth = |text: &'static str| text.split('|').cycle().nth(index).unwrap_or_default();
        let seconds = f32::from(self.beats_per_bar) * 60.0 / self.beats_per_minute;
        let mut bar = Bar { seconds, layers: Vec::new() };
        for part in &self.parts {
            part.add_bar(nth(part.line), nth(self.chords), &mut bar);
        }
        bar.layers.sort_by(|a, b| a.start.total_cmp(&b.start));
        bar.layers.shrink_to_fit();
        bar
    }
}
