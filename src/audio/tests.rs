//! The mix, rendered to samples.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use kira::backend::{Backend, Renderer};

use super::*;
use crate::assets::{Bundle, Files};
use crate::game::{ModeView, Size};
use crate::geom::Aim;
use crate::level::{self, Level};
use crate::rules::{Id, Ruleset};

/// A backend that hands its mixer to the test.
struct TestBackend<const IS_REMOVABLE: bool = false>(Option<Renderer>);

/// Whether the removable backend has no device. Only one test uses that backend.
static IS_UNPLUGGED: AtomicBool = AtomicBool::new(false);

impl<const IS_REMOVABLE: bool> Backend for TestBackend<IS_REMOVABLE> {
    type Settings = ();
    type Error = &'static str;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        if IS_REMOVABLE && IS_UNPLUGGED.load(Ordering::Relaxed) {
            return Err("no device");
        }
        Ok((Self(None), synth::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}

const FLOOR: &str = "texture none\np -9 -1 -9  9 0 9\n";
/// A quarter of a second of 440 Hz.
const TONE: &[u8] = include_bytes!("../../fuzz/seeds/sound/tone.ogg");

const LISTENER: Listener = Listener {
    team: None,
    position: Vec3::ZERO,
    aim: Aim { yaw: 0.0, pitch: 0.0 },
    player: Some(0),
    is_trailing: false,
    volume: 1.0,
    music: 1.0,
};

fn built_in() -> Sources<'static> {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| level::load_text("a.level", FLOOR).level);
    Sources::new(&ModeView::Horde(Box::default()), &LEVEL)
}

/// Half a second of the left and right channels.
fn mix(events: &[Event], listener: Listener) -> [Vec<f32>; 2] {
    let mut audio = Audio::<TestBackend>::open();
    audio.play(events, &built_in(), &listener);
    render(&mut audio)
}

fn render<const IS_REMOVABLE: bool>(audio: &mut Audio<TestBackend<IS_REMOVABLE>>) -> [Vec<f32>; 2] {
    let renderer = audio.output.mixer.as_mut().unwrap().backend_mut().0.as_mut().unwrap();
    let mut samples = vec![0.0; synth::SAMPLE_RATE as usize];
    renderer.on_start_processing();
    renderer.process(&mut samples, 2);
    [0, 1].map(|channel| samples.iter().skip(channel).step_by(2).copied().collect())
}

fn loudness(events: &[Event], listener: Listener) -> [f32; 2] {
    mix(events, listener).map(|channel| channel.iter().map(|sample| sample * sample).sum::<f32>().sqrt())
}

fn hop(at: Vec3) -> [Event; 1] {
    [Event::BunnyHopped { size: Size::Medium, at }]
}

#[test]
fn a_bunny_on_the_left_is_louder_on_the_left_until_the_listener_turns_round() {
    let [left, right] = loudness(&hop(Vec3::NEG_X * 5.0), LISTENER);
    assert!(left > 2.0 * right && right > 0.0, "{left} {right}");
    let [left, right] =
        loudness(&hop(Vec3::NEG_X * 5.0), Listener { aim: Aim::from_yaw(std::f32::consts::PI), ..LISTENER });
    assert!(right > 2.0 * left, "{left} {right}");
}

#[test]
fn a_bunny_behind_is_heard_and_a_far_one_is_fainter() {
    let [behind, ahead, far] = [10.0, -10.0, -24.0].map(|z| loudness(&hop(Vec3::Z * z), LISTENER)[0]);
    assert!(behind > ahead && ahead > 2.0 * far && far > 0.0, "{behind} {ahead} {far}");
}

#[test]
fn a_larger_bunny_has_a_lower_pitch() {
    let crossings = |size| {
        let [left, _] = mix(&[Event::BunnyHopped { size, at: Vec3::NEG_Z * 4.0 }], LISTENER);
        left[..4000].windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count()
    };
    assert!(crossings(Size::Large) < crossings(Size::Small));
}

#[test]
fn sixty_explosions_at_once_do_not_clip() {
    let peak = mix(&[Event::Blasted { at: Vec3::X, radius: 3.75, weapon: None }; 60], LISTENER)
        .concat()
        .into_iter()
        .fold(0.0, |peak, s| s.abs().max(peak));
    assert!(peak > 0.5 && peak < 0.96, "{peak}");
}

#[test]
fn every_sound_is_audible_and_zero_volume_is_silent() {
    for sound in Sound::ALL {
        assert!(synth::synthesise(sound).frames.iter().any(|frame| frame.left > 0.05), "{sound:?}");
    }
    assert_eq!(loudness(&[Event::WaveWon], Listener { volume: 0.0, ..LISTENER }), [0.0; 2]);
}

#[test]
fn the_music_builds_with_the_herd_and_has_a_volume_of_its_own() {
    let mut audio = Audio::<TestBackend>::open();
    let mut heard = |intensity: Option<f32>, rumble: f32, music: f32| {
        while {
            audio.set_ambience(Ambience { intensity, rumble }, &Listener { music, ..LISTENER });
            matches!(audio.loops, Loops::Synthesising(_))
        } {
            std::thread::yield_now();
        }
        // The first second holds the fade.
        let energies: Vec<f32> =
            (0..12).map(|_| render(&mut audio)[0].iter().map(|it| it * it).sum()).collect();
        energies[2..].iter().sum::<f32>()
    };
    let [quiet, middle, loud] = [0.0, 0.3, 1.0].map(|intensity| heard(Some(intensity), 0.0, 1.0));
    assert!(quiet > 10.0 && middle > 1.2 * quiet && loud > 1.2 * middle, "{quiet} {middle} {loud}");
    assert_eq!([heard(Some(1.0), 0.0, 0.0), heard(None, 0.0, 1.0)], [0.0; 2]);
    assert!(heard(None, 1.0, 0.0) > 10.0, "a crowd rumbles with the music off");
}

fn sound_of(event: Event) -> Asset<Sound> {
    cue(&event, &built_in(), &LISTENER).unwrap().sound
}

#[test]
fn each_weapon_each_item_and_a_frag_have_a_sound_of_their_own() {
    let (at, rules) = (Vec3::ZERO, Ruleset::built_in());
    let shots = rules.horde.weapons.iter().map(|(weapon, _)| Event::Fired { by: 1, weapon, at });
    let pickups = rules.items.iter().map(|(kind, _)| Event::PickedUp { who: 1, kind, at });
    let deaths = [(1, 0), (0, 1), (1, 2)].map(|(victim, by)| Event::Died { victim, by, fell: false, at });
    let sounds: Vec<_> = shots.chain(pickups).chain(deaths).map(sound_of).collect();
    assert!(sounds.iter().enumerate().all(|(i, sound)| !sounds[..i].contains(sound)), "{sounds:?}");
}

#[test]
fn each_special_kind_has_a_voice_of_its_own_and_a_runner_has_footsteps() {
    let voices = ["small", "sprinter", "armoured", "burrower", "burster", "breeder", "boss"].map(|name| {
        let kind = Ruleset::built_in().horde.enemies.id_of(name).unwrap();
        sound_of(Event::BunnyCalled { kind, at: Vec3::ZERO })
    });
    assert!(voices.iter().enumerate().all(|(i, voice)| !voices[..i].contains(voice)));
    let is_heard = |on_ground| {
        let (mut audio, runner) = (
            Audio::<TestBackend>::open(),
            PlayerView { velocity: Vec3::X * 8.0, on_ground, ..PlayerView::default() },
        );
        (0..30).for_each(|_| audio.walk(Some(&runner), &LISTENER));
        render(&mut audio)[0].iter().any(|&sample| sample > 0.01)
    };
    assert_eq!([true, false].map(is_heard), [true, false]);
}

/// Its first weapon, enemy and item have the sound `a.ogg`, which is missing if there are no bytes.
fn modded(sound: Option<&[u8]>) -> Level {
    let rules = "[horde.weapons.ball]\nsound = 'a.ogg'\n[horde.enemies.small]\nvoice = 'a.ogg'\n[items.health]\nsound = 'a.ogg'";
    let text = format!("mod a.toml\n{FLOOR}");
    let mut files = vec![("a.level", text.as_bytes()), ("a.toml", rules.as_bytes())];
    files.extend(sound.map(|bytes| ("a.ogg", bytes)));
    level::load(Files::in_memory(Arc::new(Bundle::of(&files)))).level
}

#[test]
fn a_weapon_an_enemy_and_an_item_play_their_file_or_else_a_built_in_sound() {
    let (at, mode) = (Vec3::ZERO, ModeView::Horde(Box::default()));
    let (with_file, without) = (modded(Some(TONE)), modded(None));
    let mut audio = Audio::<TestBackend>::open();
    for (event, fallback) in [
        (Event::Fired { by: 0, weapon: Id::new(0), at }, Sound::Throw),
        (Event::BunnyCalled { kind: Id::new(0), at }, Sound::Hop),
        (Event::PickedUp { who: 0, kind: Id::new(0), at }, Sound::Reward),
    ] {
        audio.play(&[event], &Sources::new(&mode, &with_file), &LISTENER);
        let [left, _] = render(&mut audio);
        let fifth_of_a_second = &left[..synth::SAMPLE_RATE as usize / 5];
        let hertz = 5 * fifth_of_a_second.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!((400..480).contains(&hertz), "{event:?} is at {hertz} Hz");

        let missing = cue(&event, &Sources::new(&mode, &without), &LISTENER).unwrap();
        assert_eq!(missing.sound, Asset::BuiltIn(fallback));
    }
}

#[test]
fn a_changed_file_is_heard_and_a_long_one_leaves_voices_for_the_other_sounds() {
    let (mode, mut audio) = (ModeView::Horde(Box::default()), Audio::<TestBackend>::open());
    let shot = [Event::Fired { by: 0, weapon: Id::new(0), at: Vec3::ZERO }];
    let is_heard = |audio: &mut Audio<TestBackend>| render(audio)[0].iter().any(|&sample| sample > 0.01);
    audio.play(&shot, &Sources::new(&mode, &modded(Some(TONE))), &LISTENER);
    assert!(is_heard(&mut audio));

    let silent = modded(Some(&crate::assets::tests::wav(30)));
    for _ in 0..3 {
        (0..48).for_each(|_| audio.play(&shot, &Sources::new(&mode, &silent), &LISTENER));
        assert!(!is_heard(&mut audio) && !is_heard(&mut audio));
    }
    audio.play(&[Event::WaveWon], &built_in(), &LISTENER);
    assert!(is_heard(&mut audio));
}

/// Half a second passes, and any attempt to open the device ends.
fn pass_time(audio: &mut Audio<TestBackend<true>>) {
    audio.reconnect(Duration::from_millis(500));
    while audio.output.opening.is_some() {
        std::thread::yield_now();
        audio.reconnect(Duration::ZERO);
    }
}

#[test]
fn sound_comes_when_a_device_is_plugged_in_and_returns_after_it_was_unplugged() {
    IS_UNPLUGGED.store(true, Ordering::Relaxed);
    let mut audio = Audio::<TestBackend<true>>::open();
    for _ in 0..2 {
        (0..20).for_each(|_| pass_time(&mut audio));
        assert!(audio.output.mixer.is_none());
        IS_UNPLUGGED.store(false, Ordering::Relaxed);
        (0..4).for_each(|_| pass_time(&mut audio));
        assert!(matches!(audio.loops, Loops::Unused), "the music has to start again on the new mixer");
        audio.play(&[Event::WaveWon], &built_in(), &LISTENER);
        assert!(render(&mut audio)[0].iter().any(|&sample| sample > 0.01));

        // A device that goes on asking for samples is kept, although no other could be opened.
        IS_UNPLUGGED.store(true, Ordering::Relaxed);
        for _ in 0..6 {
            pass_time(&mut audio);
            render(&mut audio);
        }
        audio.loops = Loops::Synthesising(std::thread::spawn(|| {
            score::Stem::ALL.map(|_| synth::synthesise(Sound::Tap))
        }));
    }
}
