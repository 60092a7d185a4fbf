//! Replays whole, cut short and damaged.

use std::path::PathBuf;

use glam::Vec2;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::chunks::{self, Kind};
use super::fuzz::{file_around, read_all};
use super::*;
use crate::game::{Buttons, Command, Game, LoadedLevel, Mode, RULES_VERSION, Roster};
use crate::geom::Aim;
use crate::geom::testing::{failure, seeded_cases};
use crate::level;

const FLOOR: &str = "texture none\np -4 -1 -4 4 0 4\nf 0 0 0\nf 2 0 2\n";

struct Recording {
    folder: tempfile::TempDir,
    bytes: Vec<u8>,
}

impl Recording {
    /// One fighter walks and fires. At the tick `lie`, the command written down is not the one obeyed.
    fn new(ticks: u32, rules_version: u32, lie: Option<u32>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, roster) = (folder.path().join("game"), Roster::new());
        let loaded = Arc::new(LoadedLevel::new(level::load_text("floor.level", FLOOR).level));
        let setup = Setup { mode: Mode::Fighters(Default::default()), seed: 0 };
        let header = Header {
            setup,
            level_name: "floor".into(),
            rules_version: Some(rules_version),
            players: vec![0],
        };
        let mut game = Game::new(setup, loaded.clone(), || unreachable!());
        game.join(0);
        let mut recorder =
            Recorder::create(&path, &header, &loaded.level.bundle, None, (&game.snapshot(), &roster))
                .unwrap();
        for tick in 1..=ticks {
            let command = Command::aiming(Aim::level(tick as f32 / 9.0)).walking(Vec2::Y);
            let command = command.pressing(Buttons::FIRE, true);
            let events = game.step(&[(0, command)]);
            let inputs = [Input::Command(0, if lie == Some(tick) { Command::default() } else { command })];
            let proof = Some((&inputs[..], game.state_hash()));
            recorder
                .add(Tick { snapshot: &game.snapshot(), events: &events, roster: &roster, proof })
                .unwrap();
        }
        drop(recorder);
        Self { bytes: std::fs::read(path).unwrap(), folder }
    }

    fn honest(ticks: u32) -> Self {
        Self::new(ticks, RULES_VERSION, None)
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("game")
    }
}

fn read(bytes: &[u8]) -> anyhow::Result<Replay> {
    Replay::read(Box::new(std::io::Cursor::new(bytes.to_vec())))
}

#[test]
fn verifying_names_the_first_tick_that_differs() {
    for lie in [None, Some(1), Some(120), Some(121), Some(250)] {
        let mut replay = read(&Recording::new(250, RULES_VERSION, lie).bytes).unwrap();
        assert_eq!(verify(&mut replay).unwrap().first_difference, lie);
    }
}

#[test]
fn a_replay_of_other_rules_can_be_watched_but_not_verified() {
    let mut replay = read(&Recording::new(10, RULES_VERSION + 1, None).bytes).unwrap();
    assert_eq!(replay.reel(1).unwrap().snapshots.last().unwrap().tick, 10);
    assert!(failure(verify(&mut replay)).ends_with("it can still be watched"));
}

#[test]
fn a_file_cut_anywhere_after_its_start_plays_up_to_the_cut() {
    let (bytes, start) = (Recording::honest(250).bytes, Recording::honest(0).bytes.len());
    assert!((0..start).all(|cut| read(&bytes[..cut]).is_err()));
    let mut lengths: Vec<_> =
        (start..=bytes.len()).map(|cut| read(&bytes[..cut]).unwrap().length()).collect();
    lengths.dedup();
    assert_eq!(lengths, [0, 120, 240, 250]);
    let verdict = verify(&mut read(&bytes[..bytes.len() - 1]).unwrap()).unwrap();
    assert_eq!((verdict.first_difference, verdict.game.snapshot().tick), (None, 240));
    assert_eq!(read(&[bytes, vec![0; 4096]].concat()).unwrap().length(), 250);
}

#[test]
fn any_changed_byte_is_found() {
    let bytes = Recording::honest(130).bytes;
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 1 << (place % 8);
        let message = failure(read(&changed));
        assert!(
            message.contains(if place < 18 { "not a Bunnyroids replay" } else { "damaged" }),
            "{message}"
        );
    }
}

#[test]
fn a_missing_middle_is_damage() {
    let [start, first, second] = [0, 120, 240].map(|ticks| Recording::honest(ticks).bytes);
    assert!(failure(read(&[&start, &second[first.len()..]].concat())).contains("damaged"));
}

#[test]
fn a_summary_gives_the_length_and_bears_a_file_cut_short() {
    let recording = Recording::honest(130);
    assert_eq!(summary(&recording.path()).unwrap().ticks, 130);
    std::fs::write(recording.path(), &recording.bytes[..80]).unwrap();
    let summary = summary(&recording.path()).unwrap();
    assert_eq!((summary.mode, summary.level_name.as_str()), (Mode::Fighters(Default::default()), "floor"));
}

#[test]
fn a_chunk_that_unpacks_past_the_limit_is_damage() {
    let padded = |size| {
        let (mut file, mut bytes) = (Vec::new(), postcard::to_stdvec(&Bundle::default()).unwrap());
        bytes.resize(size, 0);
        let body = miniz_oxide::deflate::compress_to_vec(&bytes, 1);
        chunks::write_body(&mut file, Kind::Level, 0, true, &body).unwrap();
        let mut source = std::io::Cursor::new(file);
        chunks::next(&mut source).unwrap().unwrap().read::<Bundle>(&mut source)
    };
    assert!(padded(1 << 20).is_ok() && failure(padded(17 << 20)).contains("damaged"));
}

/// What the fuzzers' way in takes for the first hundred ticks.
fn real_reel() -> Vec<u8> {
    postcard::to_stdvec(&read(&Recording::honest(100).bytes).unwrap().reel(1).unwrap()).unwrap()
}

#[test]
fn fuzzing_gets_past_the_checksums() {
    read_all(file_around(3, 100, &real_reel()).unwrap()).unwrap();
}

#[test]
fn no_change_to_a_reel_upsets_the_reader_or_the_rules() {
    let reel = real_reel();
    proptest!(seeded_cases(400), |(changes in vec(any::<(Index, u8)>(), 1..4))| {
            let mut bytes = reel.clone();
    for (place, byte) in &changes {
    *place.get_mut(&mut bytes) = *byte;
    }
            fuzz_replay(&[vec![3, 100], bytes].concat());
        });
}

#[test]
fn no_bytes_upset_the_reader() {
    proptest!(seeded_cases(400), |(bytes in vec(prop_oneof![0..12_u8, any::<u8>()], 0..100))| fuzz_replay(&bytes));
}
