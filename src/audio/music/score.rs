//! The arrangements: which instruments play which tunes, for each part of a run.

use super::section::{Part, Section, part};
use super::tunes::{self, Tune};
use crate::audio::synth::Instrument::{
    Bass, Bell, Clarinet, Cymbal, Flute, FuzzBass, Guitar, Harp, Hat, Horn, Kick, Marimba, Oboe, Organ,
    Shaker, Snare, Spiccato, Strings, Timpani, Trumpet, Woodblock,
};
use crate::level::Suite;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Pastoral,
    Rising,
    Stampede,
    Lull,
    Miniboss,
    Finale,
    Boss,
    AngryBoss,
    DesperateBoss,
    Victory,
    Defeat,
    Watch,
    Muster,
    Sally,
    Moonrise,
    Undertow,
    Rapids,
    Duel,
}

impl Theme {
    pub const ALL: [Self; 18] = [
        Self::Pastoral,
        Self::Rising,
        Self::Stampede,
        Self::Lull,
        Self::Miniboss,
        Self::Finale,
        Self::Boss,
        Self::AngryBoss,
        Self::DesperateBoss,
        Self::Victory,
        Self::Defeat,
        Self::Watch,
        Self::Muster,
        Self::Sally,
        Self::Moonrise,
        Self::Undertow,
        Self::Rapids,
        Self::Duel,
    ];

    /// An ending always begins with its first section, and plays that only once.
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Victory | Self::Defeat)
    }

    /// A suite has its own opening, middle and stampede, which are most of a run. The other themes are shared.
    pub fn in_suite(self, suite: Suite) -> Self {
        let own = match suite {
            Suite::Pastoral => return self,
            Suite::Siege => [Self::Watch, Self::Muster, Self::Sally],
            Suite::Nocturne => [Self::Moonrise, Self::Undertow, Self::Rapids],
        };
        [Self::Pastoral, Self::Rising, Self::Stampede]
            .iter()
            .position(|&it| it == self)
            .map_or(self, |part| own[part])
    }

    pub fn sections(self) -> Vec<Section> {
        match self {
            Self::Pastoral => pastoral(),
            Self::Rising => rising(),
            Self::Stampede => stampede(),
            Self::Lull => lull(),
            Self::Miniboss => miniboss(),
            Self::Finale => finale(),
            Self::Boss => boss(),
            Self::AngryBoss => angry_boss(),
            Self::DesperateBoss => desperate_boss(),
            Self::Victory => victory(),
            Self::Defeat => defeat(),
            Self::Watch => watch(),
            Self::Muster => muster(),
            Self::Sally => sally(),
            Self::Moonrise => moonrise(),
            Self::Undertow => undertow(),
            Self::Rapids => rapids(),
            Self::Duel => duel(),
        }
    }
}

const EVERY_FOURTH_BAR: &str = "1 | . | . | .";
const BACKBEAT: &str = ". 1 . 1 | . 1 . 1 | . 1 . 1 | . . . . 1 . . . . . 1' 1' 1 1' 1 1";

/// A tune in four-four time, with the parts that lead and the band that accompanies them.
fn section(beats_per_minute: f32, tune: Tune, lead: &[Part], band: &[Part]) -> Section {
    Section { beats_per_minute, beats_per_bar: 4, chords: tune.chords, parts: [lead, band].concat() }
}

fn pastoral() -> Vec<Section> {
    let (downs, clover, reel) = (tunes::DOWNS, tunes::CLOVER, tunes::REEL);
    let band = [part(Bass, "1 - 5 .", 0.8).octave(-1), part(Shaker, "1' 1 1' 1 1' 1 1' 1", 0.8).pan(0.5)];
    let picking = part(Guitar, "1 5 8 5 10 5 8 5", 0.75).pan(-0.5);
    let strumming = part(Guitar, ". . x x' . . x .", 0.9).pan(-0.5);
    let pad = part(Strings, "x x", 0.5);
    let clop = part(Woodblock, ". 1 . 1 | . . 1 . . 1' 1 .", 0.6).pan(0.35);
    let flute = part(Flute, downs.melody, 0.9).pan(0.15);
    let clarinet = part(Clarinet, clover.melody, 1.0).pan(0.2);
    let marimba = part(Marimba, reel.melody, 0.9).pan(0.25);
    let oboe = part(Oboe, downs.melody, 0.85).pan(0.25);
    let second = part(Clarinet, downs.melody, 0.6).harmony().pan(-0.2);
    vec![
        section(116.0, downs, &[flute, picking], &band),
        section(116.0, clover, &[clarinet, part(Harp, "1 5 8 10 12 10 8 5", 0.7).pan(-0.5), pad], &band),
        section(116.0, reel, &[marimba, strumming, clop, part(Kick, "1 . 1 .", 0.6)], &band),
        section(116.0, downs, &[oboe, second, strumming, pad, clop], &band),
    ]
}

fn rising() -> Vec<Section> {
    let (multiplying, hedgerows, standing) = (tunes::MULTIPLYING, tunes::HEDGEROWS, tunes::STANDING_FAST);
    let band = [
        part(Bass, "1 - . 1 5 - 8 5", 0.95).octave(-1),
        part(Kick, "1 . . 1' 1 . . .", 0.85),
        part(Snare, BACKBEAT, 0.6).pan(-0.1),
        part(Hat, "1 1' 1 1' 1 1' 1 1'", 0.8).pan(0.45),
    ];
    let strumming = part(Guitar, "x . x x' . x x x'", 0.8).pan(-0.55);
    let bowing = part(Spiccato, "1 8 5 8 1 8 5 10", 0.7);
    let pad = part(Strings, "x", 0.7);
    let crash = part(Cymbal, EVERY_FOURTH_BAR, 0.6);
    let oboe = part(Oboe, multiplying.melody, 1.0).pan(0.2);
    let marimba = part(Marimba, hedgerows.melody, 0.9).pan(0.35);
    let clarinet = part(Clarinet, hedgerows.melody, 0.9).octave(-1).pan(-0.3);
    let horn = part(Horn, standing.melody, 1.1).octave(-1).pan(-0.2);
    let violins = part(Strings, standing.melody, 1.0);
    let sparkle = part(Harp, "8 12 10 12 8 12 10 12", 0.55).octave(1).pan(0.55);
    let flute = part(Flute, multiplying.melody, 0.9).pan(0.3);
    let second = part(Horn, multiplying.melody, 0.8).harmony().octave(-1).pan(-0.3);
    vec![
        section(132.0, multiplying, &[oboe, strumming], &band),
        section(132.0, hedgerows, &[marimba, clarinet, pad], &band),
        section(132.0, standing, &[horn, violins, sparkle, strumming, crash], &band),
        section(132.0, multiplying, &[flute, second, bowing, crash], &band),
    ]
}

fn stampede() -> Vec<Section> {
    let (gallop, run) = (tunes::GALLOP, tunes::RUN_FOR_IT);
    let band = [
        part(Bass, "1 . 1 1 . 1 1 . 1 5 . 5", 1.0).octave(-1),
        part(Spiccato, "x . x' x . x' x . x' x . x'", 0.75),
        part(Kick, "1 1 1 1", 0.85),
        part(Snare, "1' . 1' 1 . 1' 1' . 1' 1 1' 1'", 0.65).pan(-0.15),
        part(Woodblock, "1 1' 1' 1 1' 1' 1 1' 1' 1 1' 1'", 0.45).pan(0.55),
        part(Timpani, "1 . . . | . . . . . . 5 . 5 5 . 5", 0.7).octave(-1).pan(-0.3),
        part(Cymbal, EVERY_FOURTH_BAR, 0.9),
    ];
    let horn = part(Horn, gallop.melody, 1.25).pan(-0.15);
    let trumpet = part(Trumpet, gallop.melody, 1.05).pan(0.2);
    let pipes = [part(Flute, run.melody, 0.9).pan(0.3), part(Oboe, run.melody, 0.9).octave(-1).pan(-0.3)];
    vec![
        section(152.0, gallop, &[horn], &band),
        section(152.0, run, &pipes, &band),
        section(152.0, gallop, &[trumpet, part(Horn, gallop.melody, 0.8).harmony().pan(-0.35)], &band),
    ]
}

fn waltz(lead: Part) -> Section {
    let band = [
        part(Harp, "1 5 8 10 8 5", 0.65).pan(-0.45),
        part(Strings, "x", 0.5),
        part(Bass, "1 - .", 0.45).octave(-1),
    ];
    Section { beats_per_bar: 3, ..section(100.0, tunes::LULLABY, &[lead], &band) }
}

fn lull() -> Vec<Section> {
    let melody = tunes::LULLABY.melody;
    vec![waltz(part(Bell, melody, 0.8).pan(0.3)), waltz(part(Flute, melody, 0.55).pan(0.2))]
}

fn miniboss() -> Vec<Section> {
    let tune = tunes::CONTRAPTION;
    let band = [
        part(FuzzBass, "1 . 8 . 5 . 8 b5", 1.0).octave(-1),
        part(Organ, ". x . x . x . x", 0.8),
        part(Kick, "1 . . . 1 . . 1", 1.0),
        part(Snare, BACKBEAT, 0.85),
        part(Woodblock, ". . 1 1' . . 1 . . . 1 1' . 1 . 1'", 0.6).pan(0.6),
        part(Hat, "1 1 1 1", 0.9).pan(-0.5),
        part(Cymbal, EVERY_FOURTH_BAR, 0.7),
    ];
    let reeds = [part(Oboe, tune.melody, 1.0).pan(0.25), part(Horn, tune.melody, 1.0).octave(-1).pan(-0.25)];
    let brass =
        [part(Trumpet, tune.melody, 1.15).pan(-0.2), part(Marimba, tune.melody, 0.7).octave(1).pan(0.4)];
    vec![section(138.0, tune, &reeds, &band), section(138.0, tune, &brass, &band)]
}

fn finale() -> Vec<Section> {
    let band = [
        part(FuzzBass, "1 1 8 1 1 8 5 8", 0.95).octave(-1),
        part(Spiccato, "8 5 8 10 8 5 8 12 8 5 8 10 12 10 8 5", 0.7),
        part(Strings, "x x", 0.8),
        part(Kick, "1 1 1 1", 1.0),
        part(Snare, BACKBEAT, 0.95),
        part(Hat, "1' 1 1' 1 1' 1 1' 1", 1.1).pan(0.45),
        part(Timpani, "1 . . 1 . . 5 .", 0.6).octave(-1).pan(-0.35),
        part(Cymbal, "1 | .", 0.8),
    ];
    let tutti = |tune: Tune, octave| {
        let lead = [
            part(Trumpet, tune.melody, 1.1).octave(octave).pan(0.15),
            part(Horn, tune.melody, 0.85).harmony().octave(-1).pan(-0.35),
            part(Flute, tune.melody, 0.5).octave(octave + 1).pan(0.45),
        ];
        section(164.0, tune, &lead, &band)
    };
    vec![
        tutti(tunes::MULTIPLYING, -1),
        tutti(tunes::HEDGEROWS, -1),
        tutti(tunes::STANDING_FAST, 0),
        tutti(tunes::DOWNS, -1),
    ]
}

fn boss() -> Vec<Section> {
    let (tyrant, pursuit) = (tunes::TYRANT, tunes::PURSUIT);
    let band = [
        part(FuzzBass, "1 - . 1 1 - . 1", 0.9).octave(-1),
        part(Organ, "x", 0.8),
        part(Timpani, "1 . . 1' 1 . 5' 5'", 0.8).octave(-1).pan(-0.25),
        part(Snare, ". . . . 1' 1' 1 . . . . . 1 . 1' 1'", 0.65).pan(0.2),
        part(Cymbal, EVERY_FOURTH_BAR, 0.7),
    ];
    let horns =
        [part(Horn, tyrant.melody, 1.1).pan(0.2), part(Horn, tyrant.melody, 0.8).octave(-1).pan(-0.3)];
    let reeds =
        [part(Oboe, pursuit.melody, 1.0).octave(-1).pan(-0.2), part(Bell, pursuit.melody, 0.7).pan(0.4)];
    vec![section(120.0, tyrant, &horns, &band), section(120.0, pursuit, &reeds, &band)]
}

fn angry_boss() -> Vec<Section> {
    let (tyrant, pursuit) = (tunes::TYRANT, tunes::PURSUIT);
    let band = [
        part(FuzzBass, "1 1 1 8 1 1 b2 1", 1.0).octave(-1),
        part(Organ, "x - - x - - x -", 0.85),
        part(Spiccato, "8 5 10 5 8 5 12 5", 0.8),
        part(Kick, "1 . . 1 1 . . .", 1.0),
        part(Snare, BACKBEAT, 0.95),
        part(Hat, "1 1' 1 1' 1 1' 1 1'", 1.0).pan(0.45),
        part(Timpani, "1 . . . | . . . . 5 5 5 5", 0.7).octave(-1).pan(-0.3),
        part(Cymbal, EVERY_FOURTH_BAR, 0.9),
    ];
    let brass = |tune: Tune, octave| {
        let trumpet = part(Trumpet, tune.melody, 1.15).octave(octave).pan(0.2);
        section(144.0, tune, &[trumpet, part(Horn, tune.melody, 0.9).octave(octave - 1).pan(-0.3)], &band)
    };
    vec![brass(tyrant, 0), brass(pursuit, -1)]
}

fn desperate_boss() -> Vec<Section> {
    let band = [
        part(FuzzBass, "1 1 8 1 1 8 1 1 8 1 1 8 1 1 b2 b2", 1.05).octave(-1),
        part(Organ, "x x", 0.9).octave(1),
        part(Spiccato, "12 10 8 5 12 10 8 5 12 10 8 5 8 10 12 10", 0.9),
        part(Kick, "1 1' 1 1' 1 1' 1 1", 1.0),
        part(Snare, BACKBEAT, 1.15),
        part(Hat, "1 1' 1' 1' 1 1' 1' 1' 1 1' 1' 1' 1 1' 1' 1'", 1.2).pan(0.45),
        part(Timpani, "1 . . 1 . . 1 .", 0.7).octave(-1).pan(-0.3),
        part(Cymbal, "1", 0.8),
    ];
    let tutti = |tune: Tune, octave| {
        let lead = [
            part(Trumpet, tune.melody, 1.2).octave(octave).pan(0.2),
            part(Trumpet, tune.melody, 0.8).harmony().octave(octave).pan(-0.4),
            part(Strings, tune.melody, 1.0).octave(octave + 1),
        ];
        section(172.0, tune, &lead, &band)
    };
    vec![tutti(tunes::TYRANT, 0), tutti(tunes::PURSUIT, -1)]
}

fn victory() -> Vec<Section> {
    let (fanfare, downs, reel) = (tunes::FANFARE, tunes::DOWNS, tunes::REEL);
    let brass = [
        part(Trumpet, fanfare.melody, 1.35).pan(0.15),
        part(Trumpet, fanfare.melody, 0.9).harmony().pan(-0.4),
        part(Horn, "x x", 1.0),
        part(Bell, "8 10 12 10 8 10 12 10", 0.45).octave(1).pan(0.5),
        part(Bass, "1 1", 1.0).octave(-1),
        part(Timpani, "1 . . . . . 1 . . 5' 5' 5", 0.9).octave(-1).pan(-0.3),
        part(Snare, "1 1' 1' 1 . . 1 1' 1' 1 1' 1'", 0.6),
        part(Cymbal, "1", 1.1),
    ];
    let band = [
        part(Bass, "1 . 5 .", 0.95).octave(-1),
        part(Guitar, ". x . x . x x' x", 0.8).pan(-0.5),
        part(Kick, "1 . 1 .", 0.7),
        part(Snare, BACKBEAT, 0.5),
        part(Shaker, "1' 1 1' 1 1' 1 1' 1", 1.0).pan(0.5),
    ];
    let parade = [
        part(Trumpet, downs.melody, 0.9).octave(-1).pan(-0.15),
        part(Bell, downs.melody, 0.7).pan(0.4),
        part(Strings, "x x", 0.7),
    ];
    vec![
        section(126.0, fanfare, &brass, &[]),
        section(126.0, downs, &parade, &band),
        section(126.0, reel, &[part(Flute, reel.melody, 0.9).pan(0.25)], &band),
    ]
}

fn defeat() -> Vec<Section> {
    let lament = tunes::LAMENT;
    let parts = [
        part(Oboe, lament.melody, 0.8).pan(0.2),
        part(Strings, "x x", 0.8),
        part(Bass, "1 1'", 0.6).octave(-1),
        part(Timpani, "1", 0.6).octave(-1).pan(-0.3),
    ];
    let standing = tunes::STANDING_FAST;
    let afterwards = [
        part(Harp, "1 5 8 10 . . 8 .", 0.6).pan(-0.4),
        part(Clarinet, standing.melody, 0.5).octave(-1).pan(0.3),
    ];
    vec![section(72.0, lament, &parts, &[]), section(84.0, standing, &afterwards, &[])]
}

fn watch() -> Vec<Section> {
    let (watch, muster) = (tunes::WATCH, tunes::MUSTER);
    let band = [
        part(Bass, "1 - 5 .", 0.7).octave(-1),
        part(Guitar, "x . 5 8 x' . 8 5", 0.8).pan(-0.5),
        part(Timpani, "1 . 1' 1'", 0.45).octave(-1).pan(0.3),
    ];
    let drone = part(Organ, "5", 0.4).pan(0.3);
    let chimes = part(Bell, "8 . . . | . . 5 .", 0.5).pan(0.5);
    let second = part(Clarinet, watch.melody, 0.6).harmony().pan(-0.2);
    vec![
        section(100.0, watch, &[part(Oboe, watch.melody, 0.85).pan(0.25), drone], &band),
        section(100.0, muster, &[part(Flute, muster.melody, 0.8).pan(0.2), chimes], &band),
        section(100.0, watch, &[part(Flute, watch.melody, 0.8).pan(0.3), second, chimes], &band),
    ]
}

fn muster() -> Vec<Section> {
    let (muster, watch) = (tunes::MUSTER, tunes::WATCH);
    let band = [
        part(Bass, "1 . 5 . 1 . 5 5", 0.95).octave(-1),
        part(Spiccato, "x . . x' x . x .", 0.75),
        part(Snare, "1 . 1' 1' 1 . 1' 1' 1 1' 1' 1' 1 . 1 .", 0.55).pan(0.3),
        part(Timpani, "1 . 5' .", 0.65).octave(-1).pan(-0.3),
        part(Cymbal, EVERY_FOURTH_BAR, 0.5),
    ];
    let fifes =
        [part(Flute, muster.melody, 0.7).octave(1).pan(0.35), part(Oboe, muster.melody, 0.85).pan(-0.3)];
    let horns =
        [part(Horn, watch.melody, 1.1).octave(-1).pan(-0.25), part(Bell, watch.melody, 0.5).pan(0.45)];
    let brass =
        [part(Trumpet, muster.melody, 1.0).pan(0.25), part(Horn, muster.melody, 0.8).harmony().pan(-0.35)];
    vec![
        section(124.0, muster, &fifes, &band),
        section(124.0, watch, &horns, &band),
        section(124.0, muster, &brass, &band),
    ]
}

fn sally() -> Vec<Section> {
    let jig = tunes::SALLY;
    let band = [
        part(Bass, "1 . 1 5 . 5 8 . 8 5 . 5", 1.0).octave(-1),
        part(Organ, "x x", 0.7),
        part(Kick, "1 1 1 1", 0.9),
        part(Snare, "1' 1' 1' 1 . 1' 1' 1' 1' 1 . 1", 0.7).pan(0.2),
        part(Timpani, "1 . . . . 5 1 . . . . .", 0.7).octave(-1).pan(-0.3),
        part(Bell, "12 10 8 5", 0.5).pan(0.55),
        part(Cymbal, EVERY_FOURTH_BAR, 0.8),
    ];
    let pipes = [part(Oboe, jig.melody, 1.1).pan(-0.3), part(Guitar, "x x x x", 0.7).pan(-0.5)];
    let brass =
        [part(Trumpet, jig.melody, 1.05).pan(0.15), part(Horn, jig.melody, 0.85).octave(-1).pan(-0.4)];
    let calls = [part(Horn, tunes::GALLOP.melody, 1.25).pan(-0.25)];
    vec![
        section(146.0, jig, &pipes, &band),
        section(146.0, jig, &brass, &band),
        section(146.0, tunes::GALLOP, &calls, &band),
    ]
}

fn moonrise() -> Vec<Section> {
    let (moonrise, undertow) = (tunes::MOONRISE, tunes::UNDERTOW);
    let band = [
        part(Bass, "1", 0.65).octave(-1),
        part(Strings, "x", 0.6),
        part(Harp, "1 5 8 12 10 8 12 5", 0.65).pan(-0.5),
        part(Shaker, ". . 1' . . . 1 1'", 0.7).pan(0.5),
    ];
    let echo = part(Bell, ". . . 12' . . 8' .", 0.5).octave(1).pan(0.55);
    vec![
        section(84.0, moonrise, &[part(Flute, moonrise.melody, 0.75).pan(0.25), echo], &band),
        section(84.0, undertow, &[part(Clarinet, undertow.melody, 0.9).octave(-1).pan(0.3)], &band),
        section(84.0, moonrise, &[part(Bell, moonrise.melody, 0.8).pan(0.35)], &band),
    ]
}

fn undertow() -> Vec<Section> {
    let (undertow, moonrise) = (tunes::UNDERTOW, tunes::MOONRISE);
    let band = [
        part(Bass, "1 - . 1 - . 5 .", 1.15).octave(-1),
        part(Marimba, "1 8 5 1 8 5 10 8", 0.8).pan(-0.5),
        part(Strings, "x", 0.85),
        part(Kick, "1 . . 1 . . 1' .", 0.85),
        part(Woodblock, ". . 1 . . 1 . 1'", 0.55).pan(0.45),
        part(Shaker, "1 1' 1' 1 1' 1' 1 1'", 0.9).pan(0.5),
    ];
    let both = [
        part(Flute, undertow.melody, 0.85).pan(0.35),
        part(Guitar, undertow.melody, 0.8).octave(-1).pan(-0.3),
    ];
    vec![
        section(120.0, undertow, &[part(Guitar, undertow.melody, 1.5).pan(0.3)], &band),
        section(120.0, moonrise, &[part(Trumpet, moonrise.melody, 0.8).octave(-1).pan(0.25)], &band),
        section(120.0, undertow, &both, &band),
    ]
}

fn rapids() -> Vec<Section> {
    let (rapids, undertow) = (tunes::RAPIDS, tunes::UNDERTOW);
    let band = [
        part(FuzzBass, "1 . 1 1 . 1 8 5", 0.9).octave(-1),
        part(Harp, "1 5 8 10 12 10 8 5 1 5 8 10 12 10 8 5", 0.55).pan(-0.55),
        part(Strings, "x", 0.7),
        part(Kick, "1 . . 1 . . 1 .", 1.0),
        part(Snare, BACKBEAT, 0.75),
        part(Hat, "1 1' 1 1' 1 1' 1 1'", 0.9).pan(0.5),
        part(Cymbal, EVERY_FOURTH_BAR, 0.7),
    ];
    let both =
        [part(Flute, rapids.melody, 0.9).pan(0.35), part(Spiccato, rapids.melody, 0.8).octave(-1).pan(-0.25)];
    vec![
        section(140.0, rapids, &[part(Marimba, rapids.melody, 1.1).pan(0.3)], &band),
        section(140.0, undertow, &[part(Trumpet, undertow.melody, 1.0).octave(-1).pan(0.25)], &band),
        section(140.0, rapids, &both, &band),
    ]
}

/// A match lasts long and is loud already, so the band often plays alone.
fn duel() -> Vec<Section> {
    let (spark, ricochet) = (tunes::SPARK, tunes::RICOCHET);
    let band = [
        part(FuzzBass, "1 1 . 1 8 . 1 5", 0.85).octave(-1),
        part(Kick, "1 . . 1' 1 . . .", 0.85),
        part(Snare, BACKBEAT, 0.6),
        part(Hat, "1' 1 1' 1 1' 1 1' 1", 0.7).pan(0.45),
    ];
    let stabs = part(Organ, "x . . x . . x .", 0.6).pan(-0.4);
    let ticking = part(Marimba, "8 5 10 5 8 5 12 5", 0.5).pan(0.4);
    let crash = part(Cymbal, EVERY_FOURTH_BAR, 0.6);
    vec![
        section(144.0, spark, &[stabs], &band),
        section(144.0, spark, &[part(Trumpet, spark.melody, 0.85).pan(0.2), stabs, crash], &band),
        section(144.0, ricochet, &[ticking, part(Strings, "x", 0.55)], &band),
        section(144.0, ricochet, &[part(Organ, ricochet.melody, 0.8).pan(-0.2), ticking, crash], &band),
        section(
            144.0,
            spark,
            &[part(Horn, spark.melody, 1.0).octave(-1), part(Spiccato, "1 8 5 8", 0.6)],
            &band,
        ),
    ]
}
