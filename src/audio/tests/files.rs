//! Renders everything to WAV files, to listen to and to analyse.

use std::fs;
use std::path::Path;

use kira::Frame;

use super::measure::{SAMPLE_RATE, loudness, peak, peak_loudness};
use super::rig::{length_of, render_sound, render_theme};
use super::run::{ATTACKS, battle, finale, warning};
use crate::assets::tests::wav_with;
use crate::audio::mixer::CEILING;
use crate::audio::music::Theme;
use crate::rules::Sound;

fn write(name: &str, frames: &[Frame]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/audio");
    let samples = frames.iter().flat_map(|frame| [frame.left, frame.right]);
    let bytes: Vec<u8> =
        samples.flat_map(|sample| ((sample * 32767.0).round() as i16).to_le_bytes()).collect();
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("{name}.wav")), wav_with(1, 2, SAMPLE_RATE, 16, &bytes)).unwrap();
    let (seconds, peak) = (frames.len() as f32 / SAMPLE_RATE as f32, peak(frames));
    println!(
        "{name:22} {seconds:6.1} s {:6.1} LUFS, at most {:6.1}, peak {:5.1} dBFS",
        loudness(frames),
        peak_loudness(frames),
        20.0 * peak.log10()
    );
    assert!(peak <= CEILING + 1e-4, "{name} clips");
}

#[test]
#[ignore = "writes 170 MB to target/audio; `scripts/long audio` runs it"]
fn on_request_every_sound_is_rendered_to_a_file() {
    for (sound, word) in Sound::ALL.into_iter().zip(Sound::WORDS) {
        write(&format!("effect-{word}"), &render_sound(sound));
    }
    for theme in Theme::ALL {
        write(&format!("music-{theme:?}").to_lowercase(), &render_theme(theme, length_of(theme)));
    }
    let mut rig = finale();
    let warnings = [None].into_iter().chain(ATTACKS.map(warning).map(Some));
    write("mix-eight-builds", &warnings.flat_map(|event| battle(&mut rig, event, 3.0)).collect::<Vec<_>>());
}
