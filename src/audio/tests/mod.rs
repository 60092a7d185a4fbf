//! The mix, rendered to samples.

mod files;
mod measure;
mod rig;
mod run;
mod signals;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use glam::Vec3;
use measure::{frequency, peak, rms, samples};
use rig::{FLOOR, IS_UNPLUGGED, LEVEL, LISTENER, Rig, rig};

use super::mixer::CEILING;
use super::*;
use crate::assets::{Bundle, Files};
use crate::game::{ModeView, Size};
use crate::geom::Aim;
use crate::level;
use crate::rules::Id;

/// A quarter of a second of 440 Hz.
const TONE: &[u8] = include_bytes!("../../../tests/fixtures/seeds/sound/tone.ogg");

fn levels(events: &[Event], listener: Listener) -> [f32; 2] {
    rms(&Rig { listener, ..rig() }.hear(events, 0.5))
}

fn hop(at: Vec3) -> [Event; 1] {
    [Event::BunnyHopped { size: Size::Medium, at }]
}

#[test]
fn a_bunny_on_the_left_is_louder_on_the_left_until_the_listener_turns_round() {
    let [left, right] = levels(&hop(Vec3::NEG_X * 5.0), LISTENER);
    assert!(left > 2.0 * right && right > 0.0, "{left} {right}");
    let [left, right] =
        levels(&hop(Vec3::NEG_X * 5.0), Listener { aim: Aim::from_yaw(std::f32::consts::PI), ..LISTENER });
    assert!(right > 2.0 * left, "{left} {right}");
}

#[test]
fn a_bunny_behind_is_heard_and_a_far_one_is_fainter() {
    let [behind, ahead, far] = [10.0, -10.0, -24.0].map(|z| levels(&hop(Vec3::Z * z), LISTENER)[0]);
    assert!(behind > ahead && ahead > 2.0 * far && far > 1e-4, "{behind} {ahead} {far}");
}

#[test]
fn a_warning_within_earshot_has_a_caption_even_with_the_sound_off() {
    let rig = rig();
    let texts =
        |events: &[Event]| captions(events, &rig.snapshot, &LEVEL, &Listener { volume: 0.0, ..LISTENER });
    assert_eq!(texts(&hop(Vec3::Z * 5.0)), [("Hopping".to_owned(), Vec3::Z * 5.0)]);
    assert_eq!(texts(&hop(Vec3::Z * 50.0)), []);
    assert_eq!(texts(&[Event::StampedeCalled { at: Vec3::X * 300.0 }]).len(), 1);
    for attack in LEVEL.rules.horde.attacks.names() {
        assert_eq!(texts(&[run::warning(attack)]).len(), 1, "{attack}");
    }
}

#[test]
fn a_larger_bunny_has_a_lower_pitch() {
    let pitch = |size| frequency(&rig().hear(&[Event::BunnyHopped { size, at: Vec3::NEG_Z * 4.0 }], 0.1));
    assert!(pitch(Size::Large) < pitch(Size::Small));
}

#[test]
fn sixty_explosions_at_once_do_not_clip() {
    let peak = peak(&rig().hear(&[Event::Blasted { at: Vec3::X, radius: 3.75, weapon: None }; 60], 0.5));
    assert!(peak > 0.35 && peak < CEILING, "{peak}");
}

#[test]
fn the_volume_scales_everything_and_zero_is_silent() {
    let [full, half, none] =
        [1.0, 0.5, 0.0].map(|volume| levels(&[Event::WaveWon], Listener { volume, ..LISTENER })[0]);
    assert!((half / full - 0.25).abs() < 0.01 && none < 1e-9, "{full} {half} {none}");
}

fn sounds_in(level: &Level, event: Event) -> Vec<Asset<Sound>> {
    let sources = Sources::new(&ModeView::Horde(Box::default()), level);
    cues(&event, &sources, &LISTENER).map(|cue| cue.sound).collect()
}

fn sounds_of(event: Event) -> Vec<Asset<Sound>> {
    sounds_in(&LEVEL, event)
}

#[test]
fn each_weapon_each_item_and_a_frag_have_a_sound_of_their_own() {
    let (at, rules) = (Vec3::ZERO, &LEVEL.rules);
    let shots = rules.horde.weapons.iter().map(|(weapon, _)| Event::Fired { by: 1, weapon, at });
    let pickups = rules.items.iter().map(|(kind, _)| Event::PickedUp { who: 1, kind, at });
    let deaths = [(1, 0), (0, 1), (1, 2)].map(|(victim, by)| Event::Died { victim, by, fell: false, at });
    let sounds: Vec<_> = shots.chain(pickups).chain(deaths).map(|event| sounds_of(event)[0]).collect();
    assert!(sounds.iter().enumerate().all(|(i, sound)| !sounds[..i].contains(sound)), "{sounds:?}");
}

#[test]
fn each_special_kind_has_a_voice_of_its_own_and_a_runner_has_footsteps() {
    let plain = ["medium", "large"].map(|name| LEVEL.rules.horde.enemies.id_of(name).unwrap());
    let kinds = LEVEL.rules.horde.enemies.iter().map(|(kind, _)| kind).filter(|kind| !plain.contains(kind));
    let voices: Vec<_> =
        kinds.map(|kind| sounds_of(Event::BunnyCalled { kind, at: Vec3::ZERO })[0]).collect();
    assert!(voices.iter().enumerate().all(|(i, voice)| !voices[..i].contains(voice)), "{voices:?}");
    let is_heard = |on_ground| {
        let mut rig = rig();
        (rig.snapshot.players[0].velocity, rig.snapshot.players[0].on_ground) = (Vec3::X * 8.0, on_ground);
        peak(&rig.hear(&[], 0.5)) > 0.01
    };
    assert_eq!([true, false].map(is_heard), [true, false]);
}

/// Its first weapon, enemy, item and attack have the sound `a.ogg`, which is missing if there are no bytes.
fn modded(sound: Option<&[u8]>) -> Level {
    let rules = "horde.weapons.ball.sound = 'a.ogg'\nhorde.enemies.small.voice = 'a.ogg'\nitems.health.sound = 'a.ogg'\n\
                 horde.attacks.mole = { sound = 'a.ogg', strike_sound = 'a.ogg' }";
    let text = format!("mod a.toml\n{FLOOR}");
    let mut files = vec![("a.level", text.as_bytes()), ("a.toml", rules.as_bytes())];
    files.extend(sound.map(|bytes| ("a.ogg", bytes)));
    level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).level
}

#[test]
fn a_weapon_an_enemy_an_item_and_an_attack_play_their_file_or_else_a_built_in_sound() {
    let (at, with_file, without) = (Vec3::ZERO, modded(Some(TONE)), modded(None));
    for (event, fallback) in [
        (Event::Fired { by: 0, weapon: Id::new(0), at }, Sound::Throw),
        (Event::BunnyCalled { kind: Id::new(0), at }, Sound::Hop),
        (Event::PickedUp { who: 0, kind: Id::new(0), at }, Sound::Reward),
        (Event::Telegraphed { attack: Id::new(0), at }, Sound::Tremor),
        (Event::Struck { attack: Id::new(0), at }, Sound::Erupt),
    ] {
        let hertz = frequency(&Rig { level: &with_file, ..rig() }.hear(&[event], 0.2));
        assert!((400.0..480.0).contains(&hertz), "{event:?} is at {hertz} Hz");
        assert_eq!(sounds_in(&without, event), [Asset::BuiltIn(fallback)]);
    }
}

#[test]
fn a_changed_file_is_heard_and_a_long_one_leaves_voices_for_the_other_sounds() {
    let (tone, silent) = (modded(Some(TONE)), modded(Some(&crate::assets::tests::wav(30))));
    let shot = [Event::Fired { by: 0, weapon: Id::new(0), at: Vec3::ZERO }];
    let mut rig = Rig { level: &tone, ..rig() };
    assert!(peak(&rig.hear(&shot, 2.0)) > 0.01);

    rig.level = &silent;
    for _ in 0..150 {
        (0..12).for_each(|_| rig.audio.play(&shot, &rig.snapshot, &silent, &LISTENER));
        assert!(peak(&rig.tick(&[])) < 0.001);
    }
    rig.hear(&[], 0.5);
    rig.level = &tone;
    assert!(peak(&rig.hear(&shot, 0.1)) > 0.01);
    assert!(peak(&rig.hear(&hop(Vec3::ZERO), 0.1)) > 0.01);
}

/// Half a second passes, and any attempt to open the device ends.
fn pass_time(rig: &mut Rig<true>) {
    rig.audio.reconnect(Duration::from_millis(500));
    while rig.audio.output.opening.is_some() {
        std::thread::yield_now();
        rig.audio.reconnect(Duration::ZERO);
    }
}

#[test]
fn sound_comes_when_a_device_is_plugged_in_and_returns_after_it_was_unplugged() {
    IS_UNPLUGGED.store(true, Ordering::Relaxed);
    let mut rig = Rig::<true> { listener: Listener { music: 1.0, ..LISTENER }, ..Rig::open() };
    for _ in 0..2 {
        (0..20).for_each(|_| pass_time(&mut rig));
        assert!(rig.audio.output.mixer.is_none());
        IS_UNPLUGGED.store(false, Ordering::Relaxed);
        (0..4).for_each(|_| pass_time(&mut rig));
        assert!(peak(&rig.hear(&[Event::WaveWon], 0.05)) > 0.01);
        assert!(peak(&rig.hear(&[], 4.0)[samples(3.8)..]) > 0.05, "the music starts again on the new mixer");

        // A device that goes on asking for samples is kept, although no other could be opened.
        IS_UNPLUGGED.store(true, Ordering::Relaxed);
        for _ in 0..6 {
            pass_time(&mut rig);
            rig.tick(&[]);
        }
    }
}

#[test]
fn a_levels_music_loops_and_its_placed_sounds_fade_with_distance_from_their_side() {
    let heard = |line: &str, music: f32| {
        let text = format!("{FLOOR}{line}");
        let files = Bundle::of(&[("a.level", text.as_bytes()), ("a.ogg", TONE)]);
        let level = level::load(Files::in_memory(Arc::new(files))).without_errors().unwrap();
        let mut rig = Rig { level: &level, listener: Listener { music, ..LISTENER }, ..rig() };
        rig.hear(&[], 2.0);
        rig.hear(&[], 1.0)
    };
    let music = heard("music a.ogg", 1.0);
    assert!(rms(&music)[0] > 0.01 && (frequency(&music) - 440.0).abs() < 15.0, "{}", frequency(&music));
    assert!(peak(&heard("music a.ogg", 0.0)) < 1e-4);
    let [near, far, past] = [5, 15, 21].map(|x| rms(&heard(&format!("sound {x} 0 0 a.ogg"), 0.0)));
    assert!(
        near[1] > 1.5 * near[0] && near[1] > 4.0 * far[1] && far[1] > 1e-3 && past[1] < 1e-4,
        "{near:?} {far:?}"
    );
}

#[test]
fn a_level_is_heard_with_the_suite_that_it_names() {
    let [unnamed, pastoral, siege] = ["", "music builtin:pastoral", "music builtin:siege"].map(|line| {
        let level = level::load_text("a.level", &format!("{FLOOR}{line}")).without_errors().unwrap();
        rms(&Rig { level: &level, listener: Listener { music: 1.0, ..LISTENER }, ..rig() }.hear(&[], 1.0))
    });
    assert!(
        unnamed == pastoral && siege != pastoral && siege[0] > 0.005,
        "{unnamed:?} {pastoral:?} {siege:?}"
    );
}
