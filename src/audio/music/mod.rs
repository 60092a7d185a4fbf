//! The music: a sequencer that plays the theme that the game asks for, and changes it on a bar line.

mod score;
mod section;
mod tunes;

use std::sync::LazyLock;

use kira::Frame;
pub use score::Theme;
use section::{Bar, Section};

use super::synth::{Layer, Synth};

const VOICES: u32 = 96;

/// The bars of each section of each theme.
type Score = [Vec<Vec<Bar>>; Theme::ALL.len()];

static SCORE: LazyLock<Score> = LazyLock::new(|| {
    let bars = |section: &Section| (0..section.bar_count()).map(|index| section.bar(index)).collect();
    Theme::ALL.map(|theme| theme.sections().iter().map(bars).collect())
});

/// Lays out the notes, which takes a few milliseconds. There is no music until then.
pub fn prepare() {
    LazyLock::force(&SCORE);
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Position {
    theme: Theme,
    section: usize,
    bar: usize,
}

impl Position {
    fn notes(self) -> &'static Bar {
        &SCORE[self.theme as usize][self.section][self.bar]
    }
}

pub struct Sequencer {
    synth: Synth,
    /// What the game asks for. `None` is silence.
    pub wanted: Option<Theme>,
    position: Option<Position>,
    /// The layers of this bar that have not started yet.
    pending: &'static [Layer],
    /// Seconds since the bar line.
    time: f32,
    /// The section at which each theme comes back, so that a run in which it is often cut short has all of it.
    next_sections: [usize; Theme::ALL.len()],
}

impl Sequencer {
    pub fn new() -> Self {
        std::thread::spawn(prepare);
        Self {
            synth: Synth::new(VOICES),
            wanted: None,
            position: None,
            pending: &[],
            time: 0.0,
            next_sections: [0; Theme::ALL.len()],
        }
    }

    /// Overwrites `out`. `dt` is the seconds between samples.
    pub fn render(&mut self, out: &mut [Frame], dt: f32) {
        let span = out.len() as f32 * dt;
        self.start_layers(span);
        let bar_seconds = self.position.map_or(self.time, |position| position.notes().seconds);
        if self.time + span > bar_seconds {
            self.time -= bar_seconds;
            self.position = self.next_position();
            self.pending = self.position.map_or(&[], |position| &position.notes().layers);
            self.start_layers(span);
        }
        self.time += span;
        self.synth.render(out, dt);
    }

    /// Starts those that are due within this many seconds.
    fn start_layers(&mut self, span: f32) {
        while let [layer, rest @ ..] = self.pending
            && layer.start < self.time + span
        {
            self.synth.start(layer.at(-self.time), 1.0);
            self.pending = rest;
        }
    }

    fn next_position(&mut self) -> Option<Position> {
        let theme = self.wanted?;
        let sections = &LazyLock::get(&SCORE)?[theme as usize];
        let next = &mut self.next_sections[theme as usize];
        match self.position.filter(|position| position.theme == theme) {
            Some(position) if position.bar + 1 < sections[position.section].len() => {
                return Some(Position { bar: position.bar + 1, ..position });
            }
            None if theme.is_ending() => *next = 0,
            _ => {}
        }
        let section = *next;
        *next = if section + 1 < sections.len() { section + 1 } else { usize::from(theme.is_ending()) };
        Some(Position { theme, section, bar: 0 })
    }
}

#[cfg(test)]
mod tests;
