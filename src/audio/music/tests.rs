use super::section::Chord;
use super::*;
use crate::audio::synth::{pitch_of, steps};

/// A low sample rate is enough to count bars and voices.
const DT: f32 = 1.0 / 400.0;

fn sequencer(theme: Theme) -> Sequencer {
    prepare();
    Sequencer { wanted: Some(theme), ..Sequencer::new() }
}

/// Plays up to the next bar line. Returns the seconds that this took, and the bar that has begun.
fn next_bar(sequencer: &mut Sequencer) -> (f32, Position) {
    let (before, mut samples) = (sequencer.position, 0);
    while sequencer.position == before {
        sequencer.render(&mut [Frame::ZERO; 4], DT);
        assert!(sequencer.synth.free_voices() > 0, "{before:?} needs more voices");
        samples += 4;
    }
    (samples as f32 * DT, sequencer.position.unwrap())
}

#[test]
fn the_score_lasts_over_ten_minutes_and_no_note_lacks_a_voice() {
    let mut total = 0.0;
    for theme in Theme::ALL {
        let mut sequencer = sequencer(theme);
        let bars = theme.sections().iter().map(Section::bar_count).sum();
        total += (0..=bars).map(|_| next_bar(&mut sequencer).0).sum::<f32>();
    }
    assert!(total > 600.0, "{total}");
}

#[test]
fn every_line_fits_its_section_and_every_bar_of_a_melody_opens_on_a_tone_of_its_chord() {
    for section in Theme::ALL.into_iter().flat_map(Theme::sections) {
        for part in &section.parts {
            assert!(section.bar_count().is_multiple_of(part.line.split('|').count()), "{}", part.line);
            for (bar, chords) in part.line.split('|').zip(section.chords.split('|')) {
                let words = bar.split_whitespace().count();
                assert!(words <= 2 || words.is_multiple_of(section.beats_per_bar.into()), "{bar}");
                if let Some(pitch) = steps(bar).first().and_then(|step| pitch_of(step.word)) {
                    assert!(Chord::at(chords, 0.0).has(pitch), "{bar} over {chords}");
                }
            }
        }
    }
}

#[test]
fn a_theme_changes_on_the_bar_line_and_comes_back_with_its_next_section() {
    let mut sequencer = sequencer(Theme::Pastoral);
    let (_, first) = next_bar(&mut sequencer);
    sequencer.wanted = Some(Theme::Stampede);
    let (seconds, second) = next_bar(&mut sequencer);
    assert!((seconds - first.notes().seconds).abs() < 0.02, "{seconds}");
    assert_eq!(second, Position { theme: Theme::Stampede, section: 0, bar: 0 });
    sequencer.wanted = Some(Theme::Pastoral);
    assert_eq!(next_bar(&mut sequencer).1, Position { theme: Theme::Pastoral, section: 1, bar: 0 });
}

#[test]
fn every_victory_opens_with_the_fanfare_which_does_not_come_round_again() {
    let mut sequencer = sequencer(Theme::Victory);
    for _ in 0..2 {
        sequencer.wanted = Some(Theme::Victory);
        let mut sections: Vec<_> = (0..50).map(|_| next_bar(&mut sequencer).1.section).collect();
        sections.dedup();
        assert_eq!(sections, [0, 1, 2, 1]);
        sequencer.wanted = Some(Theme::Pastoral);
        next_bar(&mut sequencer);
    }
}
