//! The text in which tunes are written, such as `G4 - B4 . D5 - - -`.
//!
//! The words of a bar share its time evenly. `-` holds the note before it, and `.` is a rest. All such text is
//! built in, and the tests read all of it, so a mistake panics.

/// A note of a bar. Its times are shares of the bar.
#[derive(Debug, PartialEq)]
pub struct Step<'a> {
    pub word: &'a str,
    pub start: f32,
    pub length: f32,
}

pub fn steps(bar: &str) -> Vec<Step<'_>> {
    let length = 1.0 / bar.split_whitespace().count() as f32;
    let mut steps: Vec<Step> = Vec::new();
    for (index, word) in bar.split_whitespace().enumerate() {
        match word {
            "." => {}
            "-" => steps.last_mut().expect("a hold follows a note").length += length,
            _ => steps.push(Step { word, start: index as f32 * length, length }),
        }
    }
    steps
}

/// Reads a letter with an optional `#` or `b`. Returns its semitones above C, and the rest of the word.
pub fn pitch_class(word: &str) -> Option<(i32, &str)> {
    let natural = "C.D.EF.G.A.B".find(word.chars().next()?)? as i32;
    Some(match word[1..].split_at_checked(1) {
        Some(("#", rest)) => (natural + 1, rest),
        Some(("b", rest)) => (natural - 1, rest),
        _ => (natural, &word[1..]),
    })
}

/// The MIDI number of a note such as `F#4`.
pub fn pitch_of(word: &str) -> Option<i32> {
    let (class, octave) = pitch_class(word)?;
    Some(class + 12 * (octave.parse::<i32>().ok()? + 1))
}

/// The ratio of a degree of the major pentatonic scale to its first. From G, it agrees with all the music.
pub fn pentatonic(degree: i32) -> f32 {
    let semitones = 12 * degree.div_euclid(5) + [0, 2, 4, 7, 9][degree.rem_euclid(5) as usize];
    (semitones as f32 / 12.0).exp2()
}
