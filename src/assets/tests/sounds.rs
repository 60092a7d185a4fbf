//! Sound files: their formats, their limits, and damage.

use std::f32::consts::TAU;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::assets::sound_clip::codebook_values;
use crate::assets::{Bundle, Files, Loader, Problem, SoundClip};
use crate::geom::testing::seeded_cases;

/// A quarter of a second of 440 Hz at half volume, in two channels of 22,050 Hz, encoded by `oggenc -q 2`.
const TONE: &[u8] = include_bytes!("../../../tests/fixtures/seeds/sound/tone.ogg");
/// The same with one byte of its setup header changed, and a checksum that fits.
const BAD_SETUP: &[u8] = include_bytes!("../../../tests/fixtures/seeds/sound/bad-setup.ogg");
const INTEGER: u16 = 1;
const FLOAT: u16 = 3;

pub fn wav_with(encoding: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let frame = channels * bits / 8;
    let format = [
        [encoding, channels].map(u16::to_le_bytes).concat(),
        [rate, rate * u32::from(frame)].map(u32::to_le_bytes).concat(),
        [frame, bits].map(u16::to_le_bytes).concat(),
    ];
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &format.concat()), chunk(b"data", data)].concat())
}

/// Silence.
pub fn wav(seconds: usize) -> Vec<u8> {
    wav_with(INTEGER, 1, 1000, 16, &vec![0; 2000 * seconds])
}

fn load(bytes: &[u8]) -> Result<Arc<SoundClip>, String> {
    let mut loader = Loader::new(Files::in_memory(Arc::new(Bundle::of(&[("a.wav", bytes)]))));
    let clip = SoundClip::load(&mut loader, "a.wav", &|message| Problem::in_file("a.toml", message));
    clip.ok_or(loader.problems.to_string())
}

#[test]
fn each_kind_of_wav_gives_the_same_samples_in_one_channel() {
    let mut of_unknown_length = wav_with(INTEGER, 1, 8000, 16, &[0, 0x40, 0, 0x80]);
    [4, 40].into_iter().for_each(|start| of_unknown_length[start..start + 4].fill(0xff));
    for bytes in [
        wav_with(INTEGER, 1, 8000, 8, &[0xc0, 0]),
        wav_with(INTEGER, 2, 8000, 16, &[0, 0x20, 0, 0x60, 0, 0x80, 0, 0x80]),
        wav_with(INTEGER, 1, 8000, 24, &[0, 0, 0x40, 0, 0, 0x80]),
        wav_with(FLOAT, 1, 8000, 32, &[0.5, -7.0].map(f32::to_le_bytes).concat()),
        of_unknown_length,
    ] {
        let clip = load(&bytes).unwrap();
        assert_eq!((clip.sample_rate, &clip.samples[..]), (8000, &[0.5, -1.0][..]));
    }
}

#[test]
fn the_size_of_a_vorbis_codebook_is_found_at_any_bit_offset() {
    assert!((10_000..400_000).contains(&codebook_values(TONE)), "{}", codebook_values(TONE));
    let largest = 0x56_43_42_u128 | 32 << 24 | 1 << 17 << 40;
    for shift in 0..8 {
        assert_eq!(codebook_values(&(largest << shift).to_le_bytes().repeat(3)), 3 << 22);
    }
}

#[test]
fn ogg_vorbis_gives_the_tone_that_was_encoded_and_is_decoded_once() {
    let clip = load(TONE).unwrap();
    assert_eq!((clip.sample_rate, clip.samples.len()), (22_050, 5512));
    let error = |(index, sample): (usize, &f32)| sample - 0.5 * (TAU * 440.0 * index as f32 / 22_050.0).sin();
    assert!(clip.samples.iter().enumerate().map(error).all(|error| error.abs() < 0.1));
    assert!(Arc::ptr_eq(&clip, &load(TONE).unwrap()));
}

#[test]
fn a_sound_that_cannot_be_used_says_why() {
    assert_eq!(load(&wav(30)).unwrap().seconds(), 30.0);
    for (bytes, cause) in [
        (wav(31), "limit of 30 seconds"),
        (BAD_SETUP.to_vec(), "it is damaged"),
        (wav(0), "no sound"),
        (wav_with(INTEGER, 1, 999, 16, &[0; 8]), "sample rate"),
        (b"ID3 and then an MP3".to_vec(), "not a WAV or Ogg Vorbis"),
        (vec![0; (16 << 20) + 1], "limit of 16 MiB"),
    ] {
        let message = load(&bytes).err().unwrap();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn no_damage_to_a_sound_makes_its_reader_panic(changes in vec((0..48_usize, any::<u8>()), 1..4), end in 0..TONE.len()) {
        let mut bytes = wav_with(INTEGER, 2, 8000, 16, &[7; 40]);
        changes.iter().for_each(|&(at, value)| bytes[at] = value);
        [&bytes, &TONE[..end]].into_iter().for_each(crate::fuzzing::sound);
    }
}
