//! What a run of Horde sounds like.

use glam::Vec3;
use kira::Frame;

use super::measure::{frequency, loudness, mean, peak, rms, samples, spectrum};
use super::rig::{LEVEL, Rig, rig};
use super::sounds_of;
use crate::audio::Ambience;
use crate::audio::mixer::CEILING;
use crate::audio::music::Theme;
use crate::audio::soundscape::Soundscape;
use crate::game::{
    EliteEvent, EliteView, Event, MatchView, ModeView, Outcome, PlayerView, Score, Size, Stampede, ticks,
};
use crate::rules::{Asset, Sound};

const STAMPEDE: Stampede = Stampede { at: Vec3::new(-30.0, 0.0, 0.0), size: 20_000, starts_in: 0 };

fn elite(name: &str, phase: u8) -> EliteView {
    EliteView { kind: LEVEL.rules.horde.enemies.id_of(name).unwrap(), phase, ..EliteView::default() }
}

pub fn warning(attack: &str) -> Event {
    Event::Telegraphed { attack: LEVEL.rules.horde.attacks.id_of(attack).unwrap(), at: Vec3::NEG_Z * 40.0 }
}

/// An attack with each warning.
pub const ATTACKS: [&str; 9] =
    ["eggs", "pounce", "tunnel", "ram", "moonbeam", "thump", "hatch", "mole", "hawk"];

/// The finale, with the music at its default volume.
pub fn finale() -> Rig<'static> {
    let mut rig = rig();
    rig.listener.music = 0.7;
    (rig.run().clock, rig.run().stampede) = (ticks(540.0), Some(STAMPEDE));
    rig
}

/// Eight players stand close. Each fires four evolved weapons at twice their rate, and they pop 6,000 a second.
pub fn battle(rig: &mut Rig, first_event: Option<Event>, seconds: f32) -> Vec<Frame> {
    let weapons: Vec<_> = LEVEL.rules.horde.weapons.iter().skip(8).collect();
    let (mut frames, mut events) = (Vec::new(), Vec::from_iter(first_event));
    for _ in 0..ticks(seconds) {
        for player in 0..8 {
            let (at, tick) = (Vec3::X * f32::from(player) * 1.5, rig.snapshot.tick + 7 * u32::from(player));
            for &(weapon, def) in weapons.iter().cycle().skip(3 * usize::from(player)).take(4) {
                if tick.is_multiple_of(ticks(def.cooldown / 2.0)) {
                    events.push(Event::Fired { by: player, weapon, at });
                }
            }
            let target = at + Vec3::NEG_Z * (5 + tick % 17) as f32;
            events.push(Event::BunnyPopped { size: Size::Small, at: target });
            if tick.is_multiple_of(9) {
                events.push(Event::Blasted { at: target, radius: (3 + tick % 5) as f32, weapon: None });
                events.push(Event::Gathered { who: player });
            }
        }
        rig.run().tally.kills += 100;
        frames.extend(rig.tick(&std::mem::take(&mut events)));
    }
    frames
}

#[test]
fn eight_late_builds_do_not_clip_and_each_warning_is_heard_over_them() {
    let mut rig = finale();
    battle(&mut rig, None, 1.0);
    let din = battle(&mut rig, None, 1.5);
    println!("the battle is at {} LUFS, and peaks at {}", loudness(&din), peak(&din));
    assert!((-21.0..-12.0).contains(&loudness(&din)) && mean(&din).abs() < 0.002, "{}", loudness(&din));
    let horn = Event::StampedeCalled { at: Vec3::X * 80.0 };
    let mut rises = Vec::new();
    for event in ATTACKS.map(warning).into_iter().chain([horn]) {
        let warned = battle(&mut rig, Some(event), 0.8);
        assert!(peak(&warned) <= CEILING + 1e-4, "{event:?} peaks at {}", peak(&warned));
        let bands = spectrum(&warned).into_iter().zip(spectrum(&din));
        rises.push((sounds_of(event), bands.map(|(with, without)| with - without).fold(f32::MIN, f32::max)));
        battle(&mut rig, None, 0.5);
    }
    // The battle ducks meanwhile, so a warning stands out by more than it raises its band.
    println!("{rises:?}");
    assert!(rises.iter().all(|&(_, decibels)| decibels > 3.0), "{rises:?}");
}

#[test]
fn a_fast_weapon_at_twenty_shots_a_second_is_neither_loud_nor_shrill() {
    for (weapon, def) in LEVEL.rules.horde.weapons.iter().filter(|(_, def)| def.cooldown <= 0.4) {
        let mut rig = rig();
        let shot = [Event::Fired { by: 0, weapon, at: Vec3::NEG_Z * 0.5 }];
        let frames: Vec<_> = (0..30).flat_map(|_| rig.hear(&shot, 0.05)).collect();
        let steady = &frames[samples(0.75)..];
        let (loudness, bands) = (loudness(steady), spectrum(steady));
        // These bands are from 2.2 to 4.5 kHz.
        let shrillness = bands[10..13].iter().copied().fold(f32::MIN, f32::max);
        println!("{:?}: {loudness} LUFS, {shrillness} dB", def.sound);
        assert!((-30.0..-18.0).contains(&loudness) && shrillness < -29.0, "{:?}", def.sound);
    }
}

#[test]
fn the_theme_follows_the_shape_of_a_run() {
    let mut rig = rig();
    let theme = |rig: &Rig| Ambience::of(&rig.snapshot, &LEVEL.rules).theme;
    rig.run().elites = vec![elite("citadel", 0)];
    assert_eq!(theme(&rig), Some(Theme::Pastoral));
    rig.run().clock = ticks(300.0);
    assert_eq!(theme(&rig), Some(Theme::Rising));
    rig.run().is_lull = true;
    assert_eq!(theme(&rig), Some(Theme::Lull));
    rig.run().stampede = Some(STAMPEDE);
    assert_eq!(theme(&rig), Some(Theme::Stampede));
    rig.run().elites.push(elite("ram", 1));
    assert_eq!(theme(&rig), Some(Theme::Miniboss));
    rig.run().clock = ticks(505.0);
    assert_eq!(theme(&rig), Some(Theme::Finale));
    for (phase, expected) in (0..).zip([Theme::Boss, Theme::AngryBoss, Theme::DesperateBoss]) {
        rig.run().elites = vec![elite("digger", phase)];
        assert_eq!(theme(&rig), Some(expected));
    }
    for (outcome, expected) in [(Outcome::Won, Theme::Victory), (Outcome::Lost, Theme::Defeat)] {
        rig.snapshot.outcome = outcome;
        assert_eq!(theme(&rig), Some(expected));
    }
    assert_eq!(Ambience::of(&rig.snapshot, &LEVEL.rules).for_title().theme, Some(Theme::Pastoral));
    rig.snapshot.mode = ModeView::Walking;
    assert_eq!(theme(&rig), None);
}

#[test]
fn the_music_has_a_volume_of_its_own_and_a_menu_lowers_all_but_an_ending() {
    let heard = |music, outcome, is_calmed| {
        let mut rig = rig();
        (rig.listener.music, rig.snapshot.outcome) = (music, outcome);
        let ambience = Ambience::of(&rig.snapshot, &LEVEL.rules);
        rig.audio.set_ambience(
            if is_calmed { ambience.calmed() } else { ambience },
            &rig.level.sounds,
            &rig.listener,
        );
        rms(&rig.render(samples(1.0)))[0]
    };
    let full = heard(1.0, Outcome::Playing, false);
    assert!(full > 0.02 && heard(0.0, Outcome::Playing, false) < 1e-9);
    assert!(
        heard(0.5, Outcome::Playing, false) < 0.3 * full && heard(1.0, Outcome::Playing, true) < 0.7 * full
    );
    assert_eq!(heard(1.0, Outcome::Won, true), heard(1.0, Outcome::Won, false));
}

#[test]
fn a_stampede_rumbles_from_its_side_by_its_size_and_distance() {
    let heard = |size, distance, starts_in| {
        let mut rig = rig();
        rig.run().stampede = Some(Stampede { at: Vec3::NEG_X * distance, size, starts_in });
        rms(&rig.hear(&[], 1.2))
    };
    let [left, right] = heard(5000, 30.0, 0);
    assert!(left > 0.03 && left > 2.0 * right, "{left} {right}");
    for [fainter, _] in [heard(200, 30.0, 0), heard(5000, 100.0, 0), heard(5000, 30.0, ticks(5.0))] {
        assert!(fainter > 0.003 && fainter < 0.6 * left, "{fainter} {left}");
    }
}

/// How many times in three seconds the soundscape plays a sound, if `change` is called each tick.
fn count(sound: Sound, mut change: impl FnMut(&mut Rig)) -> usize {
    let (mut rig, mut soundscape) = (rig(), Soundscape::new());
    let cues = (0..ticks(3.0)).flat_map(|_| {
        rig.snapshot.tick += 1;
        change(&mut rig);
        soundscape.step(&rig.snapshot, &LEVEL.rules, &rig.listener)
    });
    cues.filter(|cue| cue.sound == Asset::BuiltIn(sound)).count()
}

/// Makes the rig a match, in which the listener and one other have these frags.
fn set_frags(rig: &mut Rig, frags: [u16; 2]) {
    rig.snapshot.mode = ModeView::Fighters(MatchView { ticks_left: ticks(90.0), ..MatchView::default() });
    let fighter =
        |(frags, id)| PlayerView { id, score: Score { frags, ..Score::default() }, ..PlayerView::default() };
    rig.snapshot.players = frags.into_iter().zip(0..).map(fighter).collect();
}

#[test]
fn taking_and_losing_the_lead_sound_once_each_and_a_tie_is_silent() {
    let course = [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [2, 3], [2, 4]];
    let play = |rig: &mut Rig| set_frags(rig, course[(rig.snapshot.tick as usize / 20).min(6)]);
    assert_eq!([Sound::Ahead, Sound::Behind].map(|sound| count(sound, play)), [1, 1]);
}

#[test]
fn a_match_has_music() {
    let mut rig = rig();
    set_frags(&mut rig, [0, 0]);
    assert_eq!(Ambience::of(&rig.snapshot, &LEVEL.rules).theme, Some(Theme::Duel));
}

#[test]
fn the_patter_grows_denser_with_the_rate_of_pops_up_to_a_limit() {
    let counts =
        [0, 1, 10, 100, 10_000].map(|pops| count(Sound::Patter, |rig| rig.run().tally.kills += pops));
    assert!(counts[0] == 0 && counts[1] > 20 && counts[4] <= 540, "{counts:?}");
    assert!(counts[1..4].windows(2).all(|pair| pair[1] > 3 * pair[0]), "{counts:?}");
    assert_eq!(count(Sound::Patter, |rig| rig.run().tally.kills = 50_000), 0, "joining a run pops nothing");
}

#[test]
fn the_heart_beats_faster_as_health_runs_out() {
    let beats =
        [100, 28, 3, 0].map(|health| count(Sound::Heartbeat, |rig| rig.snapshot.players[0].health = health));
    assert_eq!(beats, [0, 4, 6, 0]);
}

#[test]
fn carrots_climb_in_a_streak_and_start_again_after_a_pause() {
    let mut rig = rig();
    let mut pitch =
        |seconds| frequency(&rig.hear(&[Event::Gathered { who: 0 }], seconds)[samples(0.04)..samples(0.1)]);
    let streak = [0.3, 0.3, 0.3, 0.3, 0.3, 1.5].map(&mut pitch);
    assert!(streak.windows(2).all(|pair| pair[1] > pair[0]), "{streak:?}");
    assert!((pitch(0.3) - streak[0]).abs() < 20.0);
}

#[test]
fn each_kind_of_attack_and_each_moment_of_a_run_has_a_sound_of_its_own() {
    let (rules, at) = (&LEVEL.rules.horde, Vec3::ZERO);
    let strikes = ATTACKS.iter().filter(|&&name| name != "mole");
    let strikes = strikes.map(|name| Event::Struck { attack: rules.attacks.id_of(name).unwrap(), at });
    let card = |is_evolution| {
        let (upgrade, _) =
            rules.upgrades.iter().find(|(_, def)| def.evolution().is_some() == is_evolution).unwrap();
        Event::Upgraded { who: 0, upgrade }
    };
    let kind = rules.enemies.id_of("moon").unwrap();
    let moments = [
        card(false),
        card(true),
        Event::Rewarded { who: 0 },
        Event::Gathered { who: 0 },
        Event::StampedeCalled { at },
        Event::Announced { arrival: rules.schedule.id_of("giants").unwrap() },
        Event::EliteHit { by: 0, at, is_weak_point: true },
        Event::EliteHit { by: 0, at, is_weak_point: false },
    ];
    let elite = EliteEvent::ALL.map(|what| Event::Elite { kind, what, at });
    let events = ATTACKS.map(warning).into_iter().chain(strikes).chain(moments).chain(elite);
    let sounds: Vec<_> = events.map(|event| sounds_of(event)[0]).collect();
    assert!(sounds.iter().enumerate().all(|(i, sound)| !sounds[..i].contains(sound)), "{sounds:?}");
    assert_eq!(sounds_of(Event::Gathered { who: 1 }), [], "a friend's carrots are silent");
}
