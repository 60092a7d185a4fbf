//! The loudness, the peaks and the spectra of each effect and each theme.

use kira::Frame;

use super::measure::{distance, loudness, mean, peak, peak_loudness, rms, roughness, samples, spectrum};
use super::rig::{LEVEL, length_of, render_sound, render_theme, rig};
use crate::audio::effects;
use crate::audio::mixer::CEILING;
use crate::audio::music::Theme;
use crate::geom::testing::scaled;
use crate::level::Suite;
use crate::rules::{Asset, Sound};

#[test]
fn every_effect_is_layered_and_within_its_loudness_with_no_offset_and_no_click_at_either_end() {
    for sound in Sound::ALL {
        let frames = render_sound(sound);
        let (loudness, peak_sample) = (peak_loudness(&frames), peak(&frames));
        assert!(effects::layers(sound).len() >= 2, "{sound:?}");
        assert!((-35.0..-9.0).contains(&loudness), "{sound:?} is at {loudness} LUFS");
        assert!(peak_sample < CEILING - 0.01, "{sound:?} needs the limiter: {peak_sample}");
        assert!(mean(&frames).abs() < 0.005, "{sound:?} has an offset of {}", mean(&frames));
        let first = frames.iter().position(|frame| frame.left.abs() > 1e-6).unwrap();
        assert!(peak(&frames[first..first + 2]) < 0.25 * peak_sample, "{sound:?} starts with a click");
        let end = &frames[samples(effects::length(sound) - 0.005)..];
        assert!(roughness(end) < 0.01, "{sound:?} ends with a click");
    }
}

/// The two whose spectra are nearest, and the decibels between them.
fn most_alike(sounds: impl Iterator<Item = Asset<Sound>>) -> (Sound, Sound, f32) {
    let measure = |sound| match sound {
        Asset::BuiltIn(sound) => (sound, spectrum(&render_sound(sound))),
        Asset::File(_) => panic!("the built-in rules name no files"),
    };
    let spectra: Vec<_> = sounds.map(measure).collect();
    let pairs = spectra.iter().enumerate().flat_map(|(i, a)| spectra[..i].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| (a.0, b.0, distance(&a.1, &b.1))).min_by(|a, b| a.2.total_cmp(&b.2)).unwrap()
}

#[test]
fn no_two_weapons_elites_or_warnings_have_the_same_spectrum() {
    use Sound::{Bugle, Countdown, Digging, Horn, Hum, Incoming, Klaxon, Screech, Spring, Tremor};
    let rules = &LEVEL.rules.horde;
    let elites = rules.enemies.entries().iter().filter(|def| def.rank != crate::rules::Rank::Common);
    let warnings = [Incoming, Spring, Tremor, Klaxon, Hum, Countdown, Bugle, Digging, Screech, Horn];
    let nearest = [
        most_alike(rules.weapons.iter().map(|(_, def)| def.sound)),
        most_alike(elites.map(|def| def.voice)),
        most_alike(warnings.map(Asset::BuiltIn).into_iter()),
    ];
    println!("{nearest:?}");
    assert!(nearest.iter().all(|pair| pair.2 > 2.5), "{nearest:?}");
}

#[test]
fn each_theme_is_in_stereo_and_within_its_loudness_and_they_build_to_the_boss() {
    let levels = Theme::ALL.map(|theme| {
        let frames = render_theme(theme, scaled(4.0, length_of(theme)));
        let frames = &frames[samples(0.5)..];
        let sides: Vec<_> = frames.iter().map(|it| Frame::from_mono(0.5 * (it.left - it.right))).collect();
        let ([left, right], [side, _]) = (rms(frames), rms(&sides));
        assert!(
            side > 0.1 * left && (0.7..1.4).contains(&(left / right)),
            "{theme:?}: {left} {right} {side}"
        );
        assert!(peak(frames) < CEILING - 0.01, "{theme:?} needs the limiter: {}", peak(frames));
        assert!(mean(frames).abs() < 0.002, "{theme:?} has an offset of {}", mean(frames));
        loudness(frames)
    });
    assert!(levels.iter().all(|level| (-27.0..-12.0).contains(level)), "{levels:?}");
    let builds = |themes: &[Theme]| themes.is_sorted_by_key(|&theme| levels[theme as usize]);
    for suite in Suite::ALL {
        let run = [Theme::Lull, Theme::Pastoral, Theme::Rising, Theme::Finale];
        assert!(builds(&run.map(|theme| theme.in_suite(suite))), "{suite:?}: {levels:?}");
    }
    assert!(builds(&[Theme::Boss, Theme::AngryBoss, Theme::DesperateBoss]), "{levels:?}");
    assert!(levels[Theme::Victory as usize] > levels[Theme::Defeat as usize] + 5.0, "{levels:?}");
}

#[test]
fn the_notes_ring_on_over_the_bar_line_at_which_a_theme_ends() {
    let (mut rig, bar) = (rig(), Theme::Lull.sections()[0].bar(0).seconds);
    rig.audio.output.mixer.as_mut().unwrap().set_music(Some(Theme::Lull), 1.0);
    rig.render(samples(1.0));
    rig.audio.output.mixer.as_mut().unwrap().set_music(None, 1.0);
    let frames = rig.render(samples(bar));
    let (before, after) = frames.split_at(samples(bar - 1.01));
    let [before, join] = [&before[before.len() - samples(0.1)..], &after[..samples(0.1)]];
    assert!(roughness(join) < 1.5 * roughness(before), "{} {}", roughness(join), roughness(before));
    assert!(loudness(join) > loudness(before) - 6.0);
}
