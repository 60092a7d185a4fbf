//! The melodies, each with its chords. All are in G major or E minor, so that any can follow any other and the
//! tuned effects agree with them.

#[derive(Clone, Copy)]
pub struct Tune {
    pub chords: &'static str,
    pub melody: &'static str,
}

/// The main theme. The finale and the victory bring it back.
pub const DOWNS: Tune = Tune {
    chords: "G | C G | Em | D | G | C G | Am | D | Em | Bm | C | D7 | G | C Am | G D | G",
    melody: "D5 - G5 - G5 A5 B5 - | C6 B5 A5 G5 B5 - G5 - | E5 - G5 - B5 - A5 G5 | A5 - - F#5 D5 - . . |
             D5 - G5 - G5 A5 B5 - | C6 D6 E6 C6 D6 - B5 - | C6 B5 A5 G5 E5 - G5 - | A5 - - - - - . . |
             B5 - B5 A5 G5 - E5 - | F#5 - F#5 E5 D5 - B4 - | C5 E5 G5 - E5 G5 C6 - | A5 - B5 C6 D6 - - C6 |
             B5 - G5 - G5 A5 B5 - | E6 - C6 - A5 B5 C6 - | B5 - G5 - A5 - F#5 - | G5 - - - - - . .",
};

pub const CLOVER: Tune = Tune {
    chords: "C | G | Am | Em | C | G | A | D | C | D | Bm | Em | Am | D | G C | G",
    melody: "E5 - - F#5 G5 - E5 - | D5 - - B4 G4 - B4 - | C5 - - D5 E5 - A5 - | G5 - F#5 G5 E5 - . . |
             E5 - - F#5 G5 - C6 - | B5 - - A5 G5 - D5 - | C#5 - E5 - A5 - G5 - | F#5 - - - D5 - . . |
             G5 - E5 G5 C6 - G5 - | A5 - F#5 A5 D6 - A5 - | B5 - A5 - F#5 - D5 - | E5 - G5 - B5 - . . |
             C6 - B5 A5 E5 - A5 - | F#5 - E5 F#5 D5 - F#5 - | G5 - D5 - E5 - C5 - | B4 - - - - - . .",
};

pub const REEL: Tune = Tune {
    chords: "G | G | C | D | G | Em | Am D | G | Em | C | G | D | Em | C | Am D | G",
    melody: "G4 B4 D5 B4 G5 - D5 B4 | G4 B4 D5 G5 B5 A5 G5 D5 | E5 C5 E5 G5 E5 D5 C5 B4 | A4 D5 F#5 D5 A5 - . . |
             G4 B4 D5 B4 G5 - D5 B4 | E5 G5 B5 G5 E5 F#5 G5 E5 | C5 E5 A5 G5 F#5 D5 E5 F#5 | G5 - D5 - G4 - . . |
             B5 - G5 B5 E5 - G5 B5 | C6 - G5 C6 E5 - G5 C6 | B5 A5 G5 A5 B5 G5 D5 G5 | A5 G5 F#5 E5 D5 - . . |
             B5 - G5 B5 E5 - G5 B5 | C6 B5 C6 D6 E6 - C6 G5 | A5 C6 B5 A5 F#5 D5 E5 F#5 | G5 - B5 - G5 - . .",
};

/// The main theme's opening, turned to the minor.
pub const MULTIPLYING: Tune = Tune {
    chords: "Em | Em | C | D | Em | G | Am | B | C | D | G | Em | Am | Em | B7 | Em",
    melody: "B4 - E5 - E5 F#5 G5 - | B5 - - A5 G5 F#5 E5 - | G5 - - E5 C5 - E5 G5 | F#5 - - - D5 - . . |
             B4 - E5 - E5 F#5 G5 - | B5 - - C6 D6 - B5 - | C6 - B5 A5 E5 - A5 - | F#5 - - - D#5 - . . |
             E5 - G5 - C6 - - B5 | A5 - F#5 - D6 - - C6 | B5 - G5 - D5 - G5 A5 | B5 - - - G5 - . . |
             A5 - C6 - E6 - D6 C6 | B5 - G5 - E5 - F#5 G5 | F#5 - A5 - D#5 - F#5 - | E5 - - - - - . .",
};

pub const HEDGEROWS: Tune = Tune {
    chords: "Am | Em | Am | Em | C | G | F | B | Am | Em | D | G | C | Am | B | B7",
    melody: "A4 . C5 E5 . A5 G5 E5 | G5 - E5 B4 . . . . | A4 . C5 E5 . A5 B5 C6 | B5 - G5 E5 . . . . |
             G5 . G5 E5 . C5 D5 E5 | D5 . D5 B4 . G4 A4 B4 | C5 - F5 - A5 - G5 F5 | F#5 - D#5 - B4 - . . |
             A4 . C5 E5 . A5 G5 E5 | G5 - E5 B4 . E5 F#5 G5 | A5 . A5 F#5 . D5 E5 F#5 | G5 - B5 - D6 - . . |
             E6 - - D6 C6 - G5 - | C6 - - B5 A5 - E5 - | D#5 E5 F#5 G5 F#5 - B5 - | A5 - F#5 - D#5 - . .",
};

pub const STANDING_FAST: Tune = Tune {
    chords: "C | D | Em | Em | C | D | G | G | Am | Bm | C | D | Em | C | D | B",
    melody: "G4 - C5 E5 | F#5 - - D5 | G5 - F#5 E5 | B4 - - . | G4 - C5 E5 | F#5 - G5 A5 | B5 - A5 G5 | D5 - - . |
             E5 - A5 G5 | F#5 - B5 A5 | G5 - C6 B5 | A5 - - . | B5 - G5 E5 | G5 - E5 C5 | D5 E5 F#5 A5 | F#5 - - .",
};

/// In triplets, like a hunting horn.
pub const GALLOP: Tune = Tune {
    chords: "Em | Em | D | Em | Em | G | D | B | C | G | Am | Em | C | D | B | Em",
    melody:
        "E4 - B4 B4 - B4 B4 - - G4 A4 B4 | E5 - - B4 - - G4 - - . . . | D4 - A4 A4 - A4 A4 - - F#4 G4 A4 |
             B4 - - G4 - - E4 - - . . . | E4 - B4 B4 - B4 B4 - - G4 A4 B4 | D5 - - B4 - D5 G5 - - . . . |
             F#5 - E5 D5 - A4 D5 - E5 F#5 - - | D#5 - - - - - B4 - - . . . | E5 - E5 E5 D5 C5 G5 - - E5 - - |
             D5 - D5 D5 C5 B4 G5 - - D5 - - | C5 - C5 C5 B4 A4 E5 - - C5 - - | B4 - - G4 - A4 B4 - - . . . |
             C5 - E5 G5 - E5 C5 - E5 G5 - - | D5 - F#5 A5 - F#5 D5 - F#5 A5 - - |
             B5 - - F#5 - - D#5 - E5 F#5 - - | E5 - - - - - - - - . . .",
};

pub const RUN_FOR_IT: Tune = Tune {
    chords: "Am | Em | B | Em | Am | G | F | B7",
    melody: "A5 E5 A5 C6 B5 A5 E6 - - C6 - A5 | G5 E5 G5 B5 A5 G5 E6 - - B5 - G5 |
             F#5 D#5 F#5 B5 A5 G5 F#5 - G5 A5 - F#5 | G5 - E5 B4 - E5 G5 - - . . . |
             A5 E5 A5 C6 B5 A5 E6 - - C6 - A5 | B5 G5 B5 D6 C6 B5 G5 - - B5 - D6 |
             C6 - A5 F5 - A5 C6 - D6 C6 - A5 | B5 - - F#5 - A5 B5 - - . . .",
};

/// A waltz.
pub const LULLABY: Tune = Tune {
    chords: "C | G | Am | Em | C | G | Am | D | C | G | Am | Em | C | D | G | G",
    melody: "E5 - G5 | D5 - B4 | C5 E5 A5 | G5 - - | E5 G5 C6 | B5 - G5 | A5 G5 E5 | F#5 - . |
             G5 - E5 | B5 - G5 | C6 B5 A5 | B5 - E5 | G5 E5 C5 | D5 E5 F#5 | G5 - - | .",
};

/// A swaggering march, with the flattened fifth of the blues.
pub const CONTRAPTION: Tune = Tune {
    chords: "Em | Em | Am | Em | C7 | B7 | Em | B7 | Am | Am | Em | Em | F | F | B7 | B7",
    melody: "E4 . E4 G4 . A4 Bb4 B4 | E5 . B4 . G4 A4 G4 E4 | A4 . A4 C5 . D5 Eb5 E5 | B4 - G4 - E4 - . . |
             G4 . Bb4 C5 E5 - C5 Bb4 | F#4 . A4 B4 D#5 - B4 A4 | G4 B4 E5 G5 E5 B4 Bb4 A4 | B4 . B3 . B3 - . . |
             E5 - - D#5 E5 . C5 . | A4 - B4 C5 E5 . A5 . | G5 - - F#5 G5 . E5 . | B4 - E5 F#5 G5 . B5 . |
             A5 - - G5 F5 . C5 . | F5 E5 F5 G5 A5 . F5 . | F#5 . D#5 . B4 . A4 . | B4 C5 B4 A4 F#4 . B3 .",
};

/// The bosses' theme: a fifth that sags by a semitone, over the chord a semitone above the key.
pub const TYRANT: Tune = Tune {
    chords: "Em | F | Em | B | Em | F | Gm | B | Am | Em | F | C | Am | F#dim | B | B7",
    melody: "E4 - - E4 B4 - Bb4 B4 | C5 - - A4 F4 - - . | E4 - - E4 B4 - Bb4 B4 | D#5 - - - B4 - . . |
             E5 - - B4 G4 - A4 B4 | C5 - - F5 A5 - G5 F5 | G5 - D5 - Bb4 - A4 G4 | F#4 - - - B4 - . . |
             A4 - - A4 E5 - D#5 E5 | G5 - - E5 B4 - - . | A4 - - C5 F5 - E5 F5 | G5 - - - E5 - . . |
             A5 - - G5 E5 - C5 - | F#5 - - E5 C5 - A4 - | B4 - D#5 - F#5 - B5 - | A5 G5 F#5 E5 D#5 C5 B4 .",
};

pub const PURSUIT: Tune = Tune {
    chords: "C | Em | C | Em | F | Am | F#dim | B",
    melody: "G5 . G5 E5 . G5 C6 - | B5 . G5 E5 . . Bb5 B5 | G5 . G5 E5 . G5 E6 - | B5 - G5 - E5 - . . |
             A5 . A5 F5 . A5 C6 - | C6 . A5 E5 . A5 B5 C6 | C6 - A5 - F#5 - A5 C6 | B5 - - - D#5 - F#5 -",
};

pub const FANFARE: Tune = Tune {
    chords: "G | C G | Eb F | G | C | D | Eb F | G",
    melody:
        "D5 D5 D5 G5 - - D5 - G5 B5 - - | C6 - - G5 - C6 B5 - - - - . | Bb5 - - G5 G5 G5 A5 - - C6 C6 C6 |
             B5 - - - - - - - . D5 G5 B5 | C6 - - G5 E5 G5 C6 - - E6 - - | D6 - - A5 F#5 A5 D6 - - - - . |
             Bb5 - Bb5 Bb5 C6 Bb5 C6 - C6 C6 A5 C6 | D6 - - - - - - - - - - .",
};

/// The main theme's opening again, which sinks where it used to rise.
pub const LAMENT: Tune = Tune {
    chords: "Em | Am | C B7 | Em",
    melody: "B4 - E5 - E5 F#5 G5 - | E5 - - D5 C5 - A4 - | G4 - - - F#4 - D#4 - | E4 - - - - - - .",
};

/// A pavane for the town's watch.
pub const WATCH: Tune = Tune {
    chords: "Em | D | Em | Bm | G | D | Am B | Em | G | D | C | Bm | Em | Am | B | Em",
    melody: "E5 - - F#5 G5 - E5 - | F#5 - D5 - A4 - D5 - | E5 - G5 - B5 - A5 G5 | F#5 - - - B4 - . . |
             G5 - - A5 B5 - G5 - | A5 - F#5 - D5 - F#5 - | E5 - C5 - D#5 - F#5 - | E5 - - - - - . . |
             B5 - B5 - D6 - B5 - | A5 - A5 - F#5 G5 A5 - | G5 - E5 - C5 D5 E5 - | F#5 - D5 - B4 - . . |
             G5 - F#5 E5 B5 - G5 - | A5 - G5 E5 C6 - A5 - | B5 - F#5 - D#5 E5 F#5 - | E5 - - - - - . .",
};

/// A march, in the Dorian mode on A.
pub const MUSTER: Tune = Tune {
    chords: "Am | Am | G | Am | C | G | Em | Em | Am | C | D | Em | C | G | D Em | Am",
    melody: "A4 - - A4 E5 - E5 - | E5 D5 C5 D5 E5 - A4 - | G4 - - G4 D5 - D5 - | C5 B4 A4 G4 A4 - . . |
             C5 - - C5 G5 - G5 - | G5 F#5 E5 F#5 G5 - D5 - | E5 - B4 - G5 - F#5 - | E5 - - - B4 - . . |
             A5 - - A5 G5 - E5 - | G5 - - G5 E5 - C5 - | D5 E5 F#5 G5 A5 - F#5 - | G5 - E5 - B4 - . . |
             C5 - E5 - G5 - E5 - | D5 - G5 - B5 - G5 - | A5 - F#5 - G5 - B4 - | A4 - - - - - . .",
};

/// A jig.
pub const SALLY: Tune = Tune {
    chords: "Em | D | C | B | Em | G | Am B | Em",
    melody: "B4 E5 E5 E5 F#5 G5 B5 - G5 E5 - B4 | A4 D5 D5 D5 E5 F#5 A5 - F#5 D5 - A4 |
             G4 C5 C5 C5 D5 E5 G5 - E5 C5 - E5 | D#5 - F#5 B5 - F#5 D#5 - - B4 - . |
             B4 E5 E5 E5 F#5 G5 B5 - G5 E5 - G5 | D6 - B5 G5 - B5 D6 C6 B5 A5 - G5 |
             A5 - E5 C6 - A5 B5 - F#5 D#5 - F#5 | E5 - - B4 - - E5 - - . . .",
};

pub const MOONRISE: Tune = Tune {
    chords: "Em | C | G | D | Em | C | Am | Bm | C | G | Am | Em | C | D | Bm | Em",
    melody: "B5 - - - G5 - E5 - | E5 - - G5 C6 - B5 - | B5 - - - D5 - G5 - | A5 - - - - - . . |
             B5 - - - E6 - D6 B5 | C6 - - B5 G5 - E5 - | A5 - - - C6 - B5 A5 | F#5 - - - - - . . |
             G5 - - - E5 - G5 A5 | B5 - - - D6 - B5 - | C6 - - - A5 - E5 - | G5 - - F#5 E5 - . . |
             E5 - G5 - C6 - E6 - | D6 - - - A5 - F#5 - | B5 - - - F#5 - D5 - | E5 - - - - - . .",
};

/// Its bars fall into three, three and two.
pub const UNDERTOW: Tune = Tune {
    chords: "Em | Em | G | A | Em | Em | C | D | Am | Am | C | D | Em | G | A B | Em",
    melody: "E5 - - G5 - - B5 - | B5 A5 G5 E5 - - D5 - | D5 - - G5 - - B5 - | A5 - - E5 - - C#5 - |
             E5 - - G5 - - B5 - | E6 - - D6 - - B5 - | C6 - - G5 - - E5 G5 | F#5 - - - - - . . |
             A5 - - E5 - - A5 B5 | C6 - - B5 - - A5 - | G5 - - E5 - - G5 A5 | A5 - - F#5 - - D5 - |
             E5 - - B5 - - G5 - | D6 - - B5 - - G5 - | A5 - C#6 - B5 - D#5 - | E5 - - - - - . .",
};

pub const RAPIDS: Tune = Tune {
    chords: "Em | C | D | Bm | Em | C | Am | B7",
    melody: "E5 . E5 G5 . E5 B5 . E5 . G5 . A5 G5 F#5 E5 | E5 . E5 G5 . E5 C6 . E5 . G5 . B5 A5 G5 E5 |
             F#5 . F#5 A5 . F#5 D6 . F#5 . A5 . C6 B5 A5 F#5 | B5 - - F#5 - - D5 - B4 - - - . . . . |
             G5 . G5 B5 . G5 E6 . G5 . B5 . D6 B5 A5 G5 | G5 . G5 C6 . G5 E6 . G5 . C6 . D6 C6 B5 G5 |
             A5 . A5 C6 . A5 E6 . A5 . C6 . D6 C6 B5 A5 | B5 - - A5 - - F#5 - D#5 - - - F#5 - A5 -",
};

pub const SPARK: Tune = Tune {
    chords: "Em | Em | G | A | Em | Em | C | B | Em | Em | G | A | C | D | B | Em",
    melody: "E5 . E5 G5 . E5 D5 E5 | B4 - - . . . D5 E5 | G5 . G5 B5 . G5 F#5 G5 | E5 - - - . . . . |
             E5 . E5 G5 . E5 D5 E5 | B5 - - A5 G5 - E5 - | G5 - - E5 C5 - E5 - | F#5 - - - D#5 - . . |
             E5 . E5 G5 . E5 D5 E5 | B4 - - . . . D5 E5 | G5 . G5 B5 . D6 B5 G5 | A5 - - - . . . . |
             C6 - - B5 G5 - E5 - | A5 - - G5 F#5 - D5 - | D#5 - F#5 - B5 - A5 F#5 | E5 - - - - - . .",
};

pub const RICOCHET: Tune = Tune {
    chords: "Am | Am | Em | Em | C | D | G | B | Am | Am | Em | Em | C | Am | B | B7",
    melody: "A4 E5 . A4 F#5 . A4 G5 | E5 - - - . . . . | G4 B4 . G4 D5 . G4 E5 | B4 - - - . . . . |
             C5 - E5 - G5 - E5 - | D5 - F#5 - A5 - F#5 - | G5 - D5 - B4 - D5 - | D#5 - - - F#5 - . . |
             A4 E5 . A4 F#5 . A4 G5 | A5 - - - . . . . | G5 E5 . G5 D5 . G5 B4 | E5 - - - . . . . |
             E5 - G5 - C6 - B5 - | A5 - E5 - C5 - E5 - | F#5 - - - B5 - - - | A5 - F#5 - D#5 - . .",
};
