//! The built-in sounds. Most have three kinds of layer, in this order: a transient, a body and a tail.

use std::sync::LazyLock;

use super::synth::Instrument::{Bell, Clarinet, Cymbal, Harp, Horn, Marimba, Timpani, Trumpet};
use super::synth::{Layer, Pass, crackle, glide, metal, noise, saw, sine, square};
use crate::rules::Sound;

pub fn layers(sound: Sound) -> &'static [Layer] {
    static ALL: LazyLock<[Vec<Layer>; Sound::ALL.len()]> = LazyLock::new(|| Sound::ALL.map(design));
    &ALL[sound as usize]
}

/// Seconds until its last layer ends.
pub fn length(sound: Sound) -> f32 {
    layers(sound).iter().map(|layer| layer.start + layer.length()).fold(0.0, f32::max)
}

/// Whether it has notes that agree with the music, so that its pitch must not vary.
pub fn is_tuned(sound: Sound) -> bool {
    use Sound::{Bugle, Collapse, Countdown, Heal, Horn, Phase, Reward, Sunbeam, Twinkle};
    matches!(sound, Bugle | Collapse | Countdown | Heal | Horn | Phase | Reward | Sunbeam | Twinkle)
}

/// A few milliseconds of noise, for the moment of contact.
fn click(hertz: f32, gain: f32) -> Layer {
    noise(0.025, gain).attack(0.001).band_pass(hertz, 1.0)
}

/// A drum's drop in pitch. It is saturated, so that a small loudspeaker has overtones to play.
fn thump(hertz: f32, decay: f32, gain: f32) -> Layer {
    sine(glide(2.6 * hertz, hertz, 0.25 * decay), decay, gain).drive(1.2).low_pass(12.0 * hertz)
}

/// Air that swells and passes.
fn whoosh(centre: [f32; 2], seconds: f32, gain: f32) -> Layer {
    noise(0.7 * seconds, gain).attack(0.3 * seconds).band_pass(centre, 1.8)
}

/// Pieces that come down on both sides.
fn debris(hertz: f32, decay: f32, gain: f32) -> Vec<Layer> {
    let side = |pan| crackle([260.0, 25.0], decay, gain).attack(0.05).band_pass(hertz, 1.5).panned(pan);
    vec![side(-0.5), side(0.5)]
}

/// A throat: the source through two formants.
fn vowel(source: Layer, first: [f32; 2], second: [f32; 2]) -> Vec<Layer> {
    vec![source.band_pass(first, 3.0), source.band_pass(second, 4.0).amplified(0.9)]
}

fn repeated(starts: &[f32], layers: &[Layer]) -> Vec<Layer> {
    starts.iter().flat_map(|&start| delayed(start, layers.to_vec())).collect()
}

fn delayed(start: f32, layers: Vec<Layer>) -> Vec<Layer> {
    layers.into_iter().map(|layer| layer.at(start)).collect()
}

fn design(sound: Sound) -> Vec<Layer> {
    match sound {
        // The player.
        Sound::Step => vec![
            noise(0.08, 0.11).low_pass([900.0, 250.0]),
            thump(75.0, 0.06, 0.06),
            crackle(900.0, 0.1, 0.025).band_pass(3200.0, 0.8),
        ],
        Sound::Jump => vec![
            click(900.0, 0.08),
            square([170.0, 340.0], 0.14, 0.09).low_pass(700.0),
            whoosh([700.0, 1600.0], 0.16, 0.05),
        ],
        Sound::Hit => vec![click(4000.0, 0.15), metal(1320.0, 0.16, 0.2), sine(1980.0, 0.12, 0.08)],
        Sound::Hurt => [
            vec![
                click(1500.0, 0.3),
                thump(90.0, 0.18, 0.24),
                crackle(700.0, 0.12, 0.25).band_pass(2000.0, 1.0),
            ],
            vowel(saw([210.0, 120.0], 0.24, 0.5).attack(0.015), [620.0, 380.0], [1100.0, 850.0]),
        ]
        .concat(),
        Sound::Heartbeat => vec![thump(58.0, 0.18, 0.36).attack(0.008), thump(70.0, 0.14, 0.26).at(0.2)],
        Sound::Frag => {
            [vec![click(3000.0, 0.2), thump(60.0, 0.3, 0.25)], Bell.play("A5 A6", 0.16, 1.6)].concat()
        }
        Sound::Teleport => vec![
            saw([110.0, 880.0], 0.4, 0.2)
                .attack(0.05)
                .filtered(Pass::Low, [300.0, 6000.0], 4.0)
                .vibrato(28.0, 0.06),
            whoosh([600.0, 7000.0], 0.45, 0.2),
            metal(1760.0, 0.4, 0.07).at(0.2),
        ],

        // Weapons. The fast ones are short and have little between 2 and 5 kHz, where the ear tires first.
        Sound::Throw => vec![
            click(1800.0, 0.14),
            square([620.0, 210.0], 0.12, 0.15).low_pass([2200.0, 500.0]),
            whoosh([2400.0, 700.0], 0.14, 0.12),
        ],
        Sound::Blaster => vec![
            click(1400.0, 0.1),
            saw(glide(760.0, 250.0, 0.05), 0.085, 0.2).filtered(Pass::Low, [2200.0, 450.0], 2.0),
            thump(120.0, 0.06, 0.1),
        ],
        Sound::Hail => vec![
            noise(0.05, 0.08).high_pass(7000.0),
            metal([1570.0, 1480.0], 0.11, 0.07),
            thump(190.0, 0.05, 0.08),
            crackle(260.0, 0.22, 0.09).band_pass(6200.0, 7.0),
        ],
        Sound::Launch => vec![
            click(1200.0, 0.4),
            thump(62.0, 0.2, 0.28),
            noise(0.6, 0.42).attack(0.025).filtered(Pass::Low, [2800.0, 400.0], 1.3),
            crackle([500.0, 80.0], 0.55, 0.1).band_pass(1700.0, 1.0),
        ],
        Sound::Firework => vec![
            click(900.0, 0.35),
            thump(130.0, 0.12, 0.22),
            sine([950.0, 2300.0], 0.4, 0.07).attack(0.06).hold(0.12).vibrato(23.0, 0.02),
            whoosh([1500.0, 5500.0], 0.4, 0.16),
            crackle([160.0, 50.0], 0.5, 0.12).band_pass(4500.0, 0.8).at(0.35),
        ],
        Sound::Rail => vec![
            noise(0.09, 0.3).high_pass(3500.0),
            saw(glide(2400.0, 160.0, 0.22), 0.55, 0.22).filtered(Pass::Low, [7000.0, 500.0], 2.5),
            thump(55.0, 0.35, 0.24),
            metal([1250.0, 1180.0], 0.8, 0.06).tremolo(17.0, 0.6),
        ],
        // Its shots overlap into one chord.
        Sound::Sunbeam => vec![
            saw(196.0, 0.2, 0.075).attack(0.04).hold(0.04).low_pass(1100.0),
            saw(294.5, 0.2, 0.065).attack(0.04).hold(0.04).low_pass(1500.0).panned(-0.3),
            sine(988.0, 0.2, 0.035).attack(0.04).hold(0.04).vibrato(8.0, 0.006).panned(0.3),
            noise(0.2, 0.015).attack(0.05).band_pass(8000.0, 2.0),
        ],
        Sound::Lob => vec![
            click(800.0, 0.25),
            sine([130.0, 390.0], 0.17, 0.36),
            noise(0.2, 0.25).band_pass([280.0, 620.0], 7.0),
        ],
        Sound::Vortex => vec![
            thump(48.0, 0.3, 0.22),
            saw([150.0, 55.0], 0.7, 0.2)
                .attack(0.1)
                .filtered(Pass::Low, [200.0, 1800.0], 6.0)
                .tremolo(11.0, 0.7),
            noise(0.15, 0.14).attack(0.6).band_pass([250.0, 2200.0], 4.0),
        ],
        Sound::Gust => vec![
            saw([125.0, 150.0], 0.22, 0.06).attack(0.04).hold(0.06).band_pass(520.0, 1.0),
            noise(0.26, 0.16).attack(0.06).band_pass([750.0, 1500.0], 1.1),
            crackle(350.0, 0.25, 0.025).attack(0.06).band_pass(5500.0, 1.0),
        ],
        Sound::Flame => vec![
            noise(0.3, 0.24).attack(0.04).low_pass([520.0, 220.0]).tremolo(27.0, 0.5),
            whoosh([1100.0, 600.0], 0.22, 0.05),
            crackle(55.0, 0.35, 0.06).band_pass(2000.0, 0.8),
        ],
        Sound::Whirl => vec![
            metal(620.0, 0.05, 0.14),
            noise(0.6, 0.42).attack(0.03).band_pass([1500.0, 650.0], 4.0).tremolo(15.0, 1.0),
            square([420.0, 290.0], 0.55, 0.06).attack(0.03).low_pass(900.0).tremolo(15.0, 1.0),
        ],
        Sound::Cyclone => vec![
            noise(1.1, 0.25).attack(0.25).band_pass([300.0, 1000.0], 9.0).tremolo(5.0, 0.5).panned(-0.4),
            noise(1.0, 0.2).attack(0.35).band_pass([1250.0, 520.0], 11.0).tremolo(6.5, 0.5).panned(0.4),
            noise(1.1, 0.18).attack(0.08).low_pass(190.0),
        ],
        Sound::Shotgun => vec![
            click(1000.0, 0.4),
            thump(70.0, 0.16, 0.3),
            noise(0.32, 0.5).attack(0.002).low_pass([4200.0, 350.0]),
            click(1700.0, 0.12).at(0.5),
            metal(430.0, 0.06, 0.1).at(0.62),
        ],
        // Its shots overlap into one buzz.
        Sound::Arc => vec![
            saw(98.0, 0.12, 0.13).attack(0.01).hold(0.03).vibrato(41.0, 0.2).low_pass(1300.0),
            crackle(500.0, 0.14, 0.05).band_pass(7000.0, 1.0),
        ],
        Sound::Plasma => vec![
            click(900.0, 0.06),
            sine(glide(330.0, 880.0, 0.06), 0.09, 0.17),
            square([165.0, 110.0], 0.07, 0.07).low_pass(600.0),
        ],
        Sound::Zap => vec![
            click(6000.0, 0.13),
            square([150.0, 105.0], 0.17, 0.36).vibrato(63.0, 0.35).band_pass([2300.0, 1000.0], 1.3),
            crackle([900.0, 150.0], 0.2, 0.15).band_pass(5500.0, 0.7),
        ],
        Sound::Thunder => vec![
            crackle([2500.0, 200.0], 0.22, 0.36).band_pass([3800.0, 1200.0], 0.6),
            saw(70.0, 0.18, 0.14).vibrato(47.0, 0.4).low_pass(2500.0),
            noise(1.1, 0.4).attack(0.05).low_pass([520.0, 90.0]).tremolo(8.5, 0.6),
        ],
        Sound::Bowl => vec![
            metal(185.0, 0.14, 0.3),
            thump(78.0, 0.16, 0.25),
            noise(0.9, 0.28).attack(0.08).band_pass([230.0, 150.0], 4.0).tremolo(12.0, 0.55),
        ],
        Sound::Avalanche => vec![
            thump(46.0, 0.35, 0.26),
            crackle([1400.0, 300.0], 0.6, 0.24)
                .attack(0.02)
                .band_pass([1500.0, 800.0], 1.2)
                .tremolo(7.0, 0.7),
            noise(0.8, 0.26).attack(0.35).low_pass([110.0, 260.0]),
            noise(0.8, 0.04).attack(0.2).high_pass(6000.0),
        ],

        // Impacts.
        Sound::Tap => {
            vec![click(2200.0, 0.2), metal([330.0, 250.0], 0.07, 0.22), noise(0.08, 0.06).low_pass(900.0)]
        }
        Sound::Thud => {
            vec![click(1300.0, 0.25), thump(66.0, 0.2, 0.26), noise(0.32, 0.42).low_pass([1600.0, 160.0])]
        }
        Sound::Explosion => [
            vec![
                noise(0.07, 0.25).attack(0.001).band_pass(2000.0, 0.5),
                thump(42.0, 0.55, 0.28),
                noise(1.1, 0.42).low_pass(glide(2200.0, 130.0, 0.6)),
            ],
            debris(2200.0, 0.9, 0.07),
        ]
        .concat(),
        Sound::Pop => vec![
            click(2400.0, 0.3),
            sine(glide(280.0, 980.0, 0.07), 0.13, 0.42),
            noise(0.22, 0.16).attack(0.012).band_pass([3200.0, 800.0], 0.8),
        ],
        Sound::Patter => vec![click(1900.0, 0.05), sine(glide(430.0, 784.0, 0.025), 0.06, 0.14)],
        Sound::WeakPoint => {
            vec![click(5500.0, 0.12), metal(1976.0, 0.2, 0.12), square(988.0, 0.06, 0.05).low_pass(3000.0)]
        }

        // The herd.
        Sound::Hop => vec![
            noise(0.1, 0.26).low_pass([1500.0, 300.0]),
            sine([150.0, 70.0], 0.2, 0.5),
            crackle(600.0, 0.14, 0.03).band_pass(2800.0, 0.8),
        ],
        Sound::Rumble => vec![
            noise(0.5, 0.2).attack(0.15).low_pass(130.0),
            crackle(70.0, 0.5, 0.2).attack(0.15).filtered(Pass::Low, 210.0, 2.0).panned(-0.35),
            crackle(130.0, 0.5, 0.1).attack(0.15).band_pass(430.0, 1.5).panned(0.35),
        ],
        Sound::Whistle => {
            let chirp = |hertz: [f32; 2]| sine(hertz, 0.14, 0.16).attack(0.02).hold(0.04).vibrato(31.0, 0.03);
            vec![
                chirp([1400.0, 2700.0]),
                chirp([1800.0, 3200.0]).at(0.14),
                whoosh([2000.0, 3500.0], 0.3, 0.06),
            ]
        }
        Sound::Clank => vec![
            click(3500.0, 0.25),
            metal(523.0, 0.32, 0.2),
            metal(1231.0, 0.22, 0.1),
            metal(611.0, 0.15, 0.08).at(0.08),
        ],
        Sound::Scrape => repeated(
            &[0.0, 0.09, 0.18, 0.27],
            &[
                crackle(1200.0, 0.1, 0.3).attack(0.012).band_pass([900.0, 400.0], 1.0),
                thump(95.0, 0.05, 0.08),
            ],
        ),
        Sound::Fizz => [
            vec![
                noise(0.55, 0.16).band_pass([5000.0, 7000.0], 1.5),
                crackle(200.0, 0.5, 0.1).high_pass(3000.0),
            ],
            repeated(&[0.0, 0.15], &[square(880.0, 0.05, 0.1).hold(0.03).low_pass(2000.0)]),
        ]
        .concat(),
        Sound::Coo => {
            let coo = |hertz: [f32; 2], decay| square(hertz, decay, 0.17).attack(0.05).low_pass(800.0);
            vec![coo([480.0, 680.0], 0.26), coo([680.0, 420.0], 0.5).tremolo(24.0, 0.6).at(0.22)]
        }
        Sound::Twinkle => Bell.play("B6 G6 D7 B6", 0.26, 0.8),
        Sound::Roar => {
            let throat = saw([120.0, 62.0], 1.0, 0.75).attack(0.12).hold(0.4).vibrato(29.0, 0.09).drive(2.0);
            let breath = noise(1.1, 0.22).attack(0.1).hold(0.3).low_pass([1300.0, 300.0]).tremolo(31.0, 0.5);
            [
                vowel(throat.amplified(0.6), [720.0, 380.0], [1250.0, 800.0]),
                vec![breath, thump(45.0, 0.9, 0.2)],
            ]
            .concat()
        }

        // Warrens, from the smallest.
        Sound::Chitter => repeated(
            &[0.0, 0.08, 0.19, 0.26, 0.4],
            &[saw([1100.0, 1700.0], 0.07, 0.5).attack(0.008).band_pass(2400.0, 2.0)],
        ),
        Sound::Tomtoms => {
            let drum = |hertz| [click(700.0, 0.15), thump(hertz, 0.22, 0.25)];
            [repeated(&[0.0, 0.3, 0.45], &drum(147.0)), repeated(&[0.15, 0.6], &drum(98.0))].concat()
        }
        Sound::Gong => vec![
            click(600.0, 0.25),
            metal([101.0, 98.0], 2.6, 0.25),
            metal(233.0, 2.0, 0.11).tremolo(3.3, 0.5),
            noise(1.9, 0.05).attack(0.25).band_pass([1400.0, 2600.0], 3.0),
        ],

        // Minibosses and bosses.
        Sound::Creak => {
            let axle = saw([28.0, 75.0], 0.4, 0.9).attack(0.1).hold(0.3).vibrato(4.0, 0.2);
            let wheels = repeated(&[0.0, 0.45, 0.8], &[metal(140.0, 0.16, 0.25)]);
            [vowel(axle, [520.0, 780.0], [1500.0, 1900.0]), wheels].concat()
        }
        Sound::Cluck => {
            let cluck = vowel(saw([400.0, 270.0], 0.1, 0.6).attack(0.006), [800.0, 550.0], [1600.0, 1200.0]);
            let squawk = saw(glide(380.0, 660.0, 0.06), 0.3, 0.4).attack(0.02).hold(0.18).vibrato(38.0, 0.05);
            [repeated(&[0.0, 0.16, 0.32], &cluck), vowel(squawk.at(0.5), [900.0, 1300.0], [2100.0, 2600.0])]
                .concat()
        }
        Sound::Piston => repeated(
            &[0.0, 0.42],
            &[metal(220.0, 0.25, 0.28), thump(55.0, 0.22, 0.28), whoosh([6000.0, 3500.0], 0.3, 0.18).at(0.1)],
        ),
        Sound::Guffaw => {
            let ha = |start, hertz: f32, decay| {
                let throat =
                    saw([hertz, 0.8 * hertz], decay, 0.7).attack(0.03).hold(0.07).drive(1.0).at(start);
                let breath = noise(0.1, 0.1).attack(0.02).band_pass(1100.0, 1.5).at(start);
                [vowel(throat, [560.0, 450.0], [950.0, 800.0]), vec![breath]].concat()
            };
            [ha(0.0, 140.0, 0.2), ha(0.28, 125.0, 0.2), ha(0.56, 110.0, 0.2), ha(0.84, 95.0, 0.7)].concat()
        }
        Sound::Drill => vec![
            saw(glide(35.0, 88.0, 0.5), 0.7, 0.2)
                .attack(0.08)
                .hold(0.7)
                .drive(3.0)
                .low_pass(900.0)
                .tremolo(22.0, 0.7),
            saw(glide(400.0, 1350.0, 0.7), 0.6, 0.1)
                .attack(0.3)
                .hold(0.5)
                .band_pass(2200.0, 1.2)
                .vibrato(44.0, 0.02),
            crackle(400.0, 0.7, 0.1).attack(0.3).hold(0.4).band_pass(1300.0, 1.0),
        ],
        Sound::Theremin => {
            let wail = |hertz, pan| {
                square(hertz, 1.0, 0.09)
                    .attack(0.25)
                    .hold(0.5)
                    .low_pass(1500.0)
                    .vibrato(6.3, 0.03)
                    .panned(pan)
            };
            let voices = vec![wail(glide(440.0, 988.0, 0.6), -0.3), wail(glide(880.0, 698.0, 1.2), 0.3)];
            [voices, Bell.play("E6 Bb6", 0.5, 0.6)].concat()
        }
        Sound::Grow => [
            vec![
                thump(52.0, 0.4, 0.28),
                saw([55.0, 165.0], 0.4, 0.18)
                    .attack(0.4)
                    .filtered(Pass::Low, [200.0, 1300.0], 3.0)
                    .tremolo(13.0, 0.6),
                thump(82.0, 0.3, 0.25).at(0.55),
            ],
            delayed(0.5, debris(900.0, 0.7, 0.12)),
        ]
        .concat(),
        Sound::Phase => [
            Timpani.play("E2 E2 E2 .", 0.8, 1.2),
            Trumpet.play("E3+B3 E3+B3 F3+C4+F4 - - -", 1.2, 1.2),
            delayed(0.4, Cymbal.play("C4", 1.0, 1.5)),
        ]
        .concat(),
        // A kettle that boils over.
        Sound::Fury => vec![
            saw([70.0, 140.0], 0.6, 0.16)
                .attack(0.1)
                .hold(0.6)
                .drive(3.0)
                .low_pass(1100.0)
                .tremolo(18.0, 0.8),
            sine(glide(900.0, 2100.0, 0.5), 0.4, 0.1).attack(0.3).hold(0.5).vibrato(13.0, 0.02),
            noise(0.5, 0.16).attack(0.3).hold(0.4).band_pass([1500.0, 4200.0], 3.0),
        ],
        Sound::Collapse => [
            vec![
                noise(0.1, 0.3).band_pass(1500.0, 0.5),
                noise(1.9, 0.38).low_pass(glide(1800.0, 110.0, 1.0)),
            ],
            repeated(&[0.0, 0.22, 0.5], &[thump(44.0, 0.45, 0.26)]),
            debris(1300.0, 1.9, 0.14),
            delayed(0.45, Marimba.play("G5 B5 D6 G6", 0.36, 0.9)),
        ]
        .concat(),

        // Warnings. Each has a pitch or a rhythm of its own, in the band that the weapons leave free.
        Sound::Incoming => vec![
            thump(110.0, 0.1, 0.14),
            sine([2900.0, 1300.0], 0.4, 0.13).attack(0.05).hold(0.55).vibrato(9.0, 0.006),
            noise(0.4, 0.07).attack(0.2).hold(0.4).band_pass([2900.0, 1300.0], 9.0),
        ],
        Sound::Spring => vec![
            metal(330.0, 0.12, 0.22),
            saw([130.0, 520.0], 0.5, 0.3).hold(0.5).band_pass([1100.0, 3200.0], 1.0).vibrato(15.0, 0.16),
            sine([1100.0, 3300.0], 0.5, 0.15).attack(0.03).hold(0.5).vibrato(15.0, 0.16),
        ],
        Sound::Tremor => vec![
            noise(0.4, 0.16).attack(0.4).hold(0.3).low_pass([90.0, 220.0]),
            saw([48.0, 96.0], 0.3, 0.3).attack(0.1).hold(0.65).band_pass([700.0, 2400.0], 2.5),
            noise(0.3, 0.42).attack(0.08).hold(0.7).band_pass([1900.0, 2600.0], 12.0).tremolo(10.0, 0.8),
        ],
        Sound::Klaxon => {
            let honk = |hertz| square(hertz, 0.08, 0.3).attack(0.015).hold(0.22).band_pass(2100.0, 1.3);
            repeated(&[0.0, 0.36], &[honk(622.0), honk(784.0), noise(0.12, 0.1).band_pass(2800.0, 1.0)])
        }
        Sound::Hum => vec![
            saw([220.0, 880.0], 0.15, 0.3)
                .attack(0.25)
                .hold(0.7)
                .band_pass([900.0, 3600.0], 1.2)
                .tremolo(21.0, 0.6),
            square([1760.0, 3520.0], 0.15, 0.12).attack(0.1).hold(0.85).low_pass(6000.0).tremolo(21.0, 0.4),
            square(110.0, 0.2, 0.06).attack(0.05).hold(0.8).low_pass(500.0),
        ],
        // Three rising pips count down to the jump.
        Sound::Countdown => [(0.0, 1568.0), (0.2, 1976.0), (0.4, 2637.0)]
            .into_iter()
            .flat_map(|(start, hertz)| {
                delayed(
                    start,
                    vec![square(hertz, 0.1, 0.15).hold(0.07).low_pass(5500.0), thump(90.0, 0.12, 0.16)],
                )
            })
            .collect(),
        Sound::Bugle => Trumpet.play("B5 B5 B5 E6 - B5 G6 - - -", 0.95, 1.9),
        Sound::Digging => repeated(
            &[0.0, 0.2, 0.37, 0.51, 0.62, 0.71, 0.79],
            &[
                crackle(1600.0, 0.1, 0.2).attack(0.01).band_pass([3000.0, 1300.0], 2.0),
                metal(2350.0, 0.2, 0.24),
                thump(120.0, 0.08, 0.14),
            ],
        ),
        Sound::Screech => {
            let cry = saw([2500.0, 1650.0], 0.55, 0.26).attack(0.04).hold(0.3).vibrato(68.0, 0.035);
            vec![
                cry.band_pass([3200.0, 2200.0], 1.5),
                noise(0.6, 0.09).attack(0.04).hold(0.2).band_pass(3600.0, 4.0),
            ]
        }
        Sound::Horn => [
            Horn.play("E3+B3 - B3+E4 - - - - -", 2.2, 1.5),
            Trumpet.play("E4 - B4 - - - - -", 2.2, 1.1),
            vec![noise(1.4, 0.1).attack(1.0).low_pass(160.0)],
        ]
        .concat(),
        Sound::Alarm => {
            [Trumpet.play("F5 B4 F5 B4", 0.56, 1.5), Clarinet.play("F6 B5 F6 B5", 0.56, 0.8)].concat()
        }
        Sound::Announce => [Timpani.play("E3", 0.5, 0.9), Bell.play("B5+E6 E5+B5", 0.5, 1.1)].concat(),

        // Strikes.
        Sound::Splat => vec![
            crackle([1500.0, 300.0], 0.09, 0.25).band_pass(2800.0, 1.0),
            thump(72.0, 0.25, 0.3),
            noise(0.4, 0.42).band_pass([1700.0, 260.0], 2.5).tremolo(33.0, 0.5),
        ],
        Sound::Slam => [
            vec![
                click(900.0, 0.35),
                thump(38.0, 0.8, 0.3),
                metal(92.0, 0.5, 0.14),
                noise(0.7, 0.38).low_pass([700.0, 90.0]),
            ],
            debris(800.0, 1.0, 0.1),
        ]
        .concat(),
        Sound::Erupt => [
            vec![
                thump(56.0, 0.35, 0.32),
                noise(0.55, 0.38).attack(0.03).filtered(Pass::Low, [260.0, 2400.0], 1.4),
            ],
            delayed(0.15, debris(1500.0, 0.9, 0.16)),
        ]
        .concat(),
        Sound::Rush => vec![
            thump(60.0, 0.2, 0.28),
            saw([62.0, 98.0], 0.8, 0.24).attack(0.05).hold(0.5).low_pass(700.0).tremolo(14.0, 0.9),
            crackle(45.0, 0.8, 0.16).hold(0.5).band_pass(650.0, 4.0),
            whoosh([400.0, 1500.0], 1.3, 0.22),
        ],
        Sound::Sear => vec![
            noise(0.1, 0.25).high_pass(4000.0),
            saw(165.0, 0.6, 0.13)
                .hold(0.45)
                .drive(2.0)
                .filtered(Pass::Low, [5000.0, 900.0], 3.0)
                .panned(-0.3),
            saw(168.0, 0.6, 0.1).hold(0.45).low_pass(3000.0).panned(0.3),
            crackle(700.0, 0.7, 0.1).hold(0.45).high_pass(4000.0),
        ],
        Sound::Shockwave => vec![
            click(1500.0, 0.4),
            sine([190.0, 45.0], 1.0, 0.34).drive(1.5).low_pass(900.0).tremolo(9.0, 0.8),
            noise(1.1, 0.26).attack(0.05).band_pass([3000.0, 300.0], 5.0),
        ],
        Sound::Scamper => vec![
            crackle([30.0, 120.0], 0.7, 0.22).attack(0.2).band_pass(380.0, 2.5).panned(-0.5),
            crackle([40.0, 140.0], 0.7, 0.16).attack(0.25).band_pass(700.0, 2.5).panned(0.5),
            saw([900.0, 1500.0], 0.5, 0.08).attack(0.2).band_pass(2000.0, 2.0).tremolo(12.0, 1.0),
        ],
        Sound::Swoop => [
            vec![noise(0.3, 0.45).attack(0.04).band_pass([4200.0, 700.0], 2.0), click(3500.0, 0.3).at(0.05)],
            repeated(&[0.22, 0.38, 0.54], &[noise(0.12, 0.3).attack(0.025).low_pass([700.0, 250.0])]),
        ]
        .concat(),

        // Items.
        Sound::Heal => [Harp.play("G5 B5 D6", 0.15, 1.6), Bell.play(". . G6", 0.2, 0.9)].concat(),
        Sound::Surge => {
            let swell =
                |hertz: f32| saw([hertz, 2.0 * hertz], 0.8, 0.12).attack(0.08).low_pass([500.0, 4000.0]);
            vec![thump(65.0, 0.25, 0.18), swell(131.0), swell(196.0).panned(-0.4), swell(262.0).panned(0.4)]
        }
        Sound::Buckle => vec![
            crackle(1500.0, 0.08, 0.3).band_pass([4000.0, 2000.0], 1.0),
            metal(392.0, 0.35, 0.24).at(0.07),
            metal(1047.0, 0.3, 0.1).at(0.07),
        ],
        Sound::Charge => vec![
            click(2500.0, 0.15),
            saw([150.0, 1300.0], 0.4, 0.28).attack(0.05).low_pass([800.0, 4000.0]).tremolo(30.0, 0.5),
            metal(2600.0, 0.2, 0.1).at(0.3),
        ],
        Sound::Rattle => {
            repeated(&[0.0, 0.06, 0.14], &[click(2600.0, 0.2), metal([560.0, 420.0], 0.08, 0.28)])
        }
        Sound::Pump => vec![
            crackle(1200.0, 0.09, 0.3).band_pass([900.0, 1800.0], 1.0),
            metal(330.0, 0.1, 0.25).at(0.08),
            crackle(1200.0, 0.07, 0.3).band_pass([1800.0, 900.0], 1.0).at(0.2),
            metal(247.0, 0.14, 0.28).at(0.26),
        ],
        Sound::Spark => vec![
            crackle(900.0, 0.3, 0.3).band_pass([2000.0, 5000.0], 1.0),
            saw([110.0, 220.0], 0.35, 0.22).attack(0.03).low_pass([600.0, 2500.0]).tremolo(50.0, 0.7),
        ],
        Sound::Bubbles => repeated(&[0.0, 0.07, 0.12, 0.2], &[sine([420.0, 980.0], 0.09, 0.2)]),
        Sound::Nibble => {
            [vec![crackle(2200.0, 0.04, 0.07).band_pass(3000.0, 1.0)], Harp.play("D6", 0.12, 1.4)].concat()
        }
        Sound::Clink => vec![click(3000.0, 0.1), metal(1568.0, 0.22, 0.2)],
        Sound::Carrot => vec![
            crackle(2500.0, 0.04, 0.07).band_pass(3500.0, 1.0),
            sine(784.0, 0.2, 0.13),
            sine(3136.0, 0.06, 0.03),
        ],

        // Jingles.
        Sound::Reward => [Marimba.play("E5 G5 E6", 0.21, 1.0), Bell.play(". . E6", 0.21, 0.8)].concat(),
        Sound::Card => {
            [vec![whoosh([1500.0, 6000.0], 0.1, 0.16)], Harp.play(". D5+G5 B5+D6", 0.2, 1.3)].concat()
        }
        Sound::Quad => [
            vec![thump(50.0, 0.4, 0.25), whoosh([300.0, 5000.0], 0.7, 0.12)],
            Horn.play("E3+B3 G3+D4 B3+E4 -", 0.8, 1.3),
        ]
        .concat(),
        Sound::Ahead => Trumpet.play("D5 G5 B5 -", 0.44, 1.1),
        Sound::Behind => Clarinet.play("B4 G4 E4 -", 0.6, 1.2),
        Sound::LevelUp => [
            Marimba.play("G4 B4 D5 G5 B5", 0.3, 0.9),
            delayed(0.3, Bell.play("D6+G6", 0.4, 1.1)),
            vec![whoosh([2000.0, 8000.0], 0.6, 0.06)],
        ]
        .concat(),
        Sound::Evolve => [
            Harp.play("G3 B3 D4 G4 B4 D5 G5 B5", 0.56, 1.2),
            vec![
                noise(0.1, 0.12).attack(0.55).band_pass([400.0, 6000.0], 2.0),
                thump(49.0, 0.6, 0.25).at(0.56),
            ],
            delayed(0.56, Trumpet.play("G4+D5+B5", 0.8, 1.0)),
            delayed(0.56, Bell.play("G6 D7 B6", 0.4, 0.7)),
            delayed(0.56, Cymbal.play("C4", 1.0, 1.3)),
        ]
        .concat(),
        Sound::Fanfare => {
            [Trumpet.play("G4 C5 E5 G5 - - -", 0.63, 1.6), Horn.play(". . . C4+E4 - - -", 0.63, 1.0)].concat()
        }
        Sound::Win => [
            Trumpet.play("G4 B4 D5 G5 - D5 G5+B5 - - - - -", 1.3, 1.4),
            Horn.play(". G3+D4", 1.3, 1.0),
            Timpani.play("D3 G2", 1.3, 1.0),
            delayed(0.65, Cymbal.play("C4", 1.0, 1.3)),
        ]
        .concat(),
        // A muted trombone that gives up.
        Sound::Loss => {
            let wah = |start, hertz: [f32; 2], hold| {
                let note = saw(hertz, 0.14, 0.15).attack(0.03).hold(hold).at(start);
                note.filtered(Pass::Low, glide(350.0, 1300.0, 0.16), 3.0)
            };
            let last = wah(0.78, [165.0, 156.0], 0.6).vibrato(6.0, 0.025);
            vec![wah(0.0, [196.0; 2], 0.16), wah(0.26, [185.0; 2], 0.16), wah(0.52, [175.0; 2], 0.16), last]
        }
    }
}
