//! Replays that are whole, truncated, damaged, old, and from a later version.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use glam::Vec2;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::chunks::{self, Kind};
use super::writer::{Encoder, Job, WriteQueue};
use super::*;
use crate::assets::{Bundle, Consent, Shareable};
use crate::fuzzing::{self, read_replay, replay_around};
use crate::game::{
    Buttons, Command, Event, Game, LoadedLevel, Mode, Roster, STATE_HASH_VERSION, Setup, Snapshot,
};
use crate::geom::Aim;
use crate::geom::testing::{failure, seeded_cases};
use crate::level;
use crate::protocol::{self, File, Header, Manifest, Message, Step};
use crate::session::Playback;

const RULES_VERSION: u32 = Mode::FIGHTERS.info().rules_version;
const FLOOR: &str = "texture none\np -4 -1 -4 4 0 4\nf 0 0 0\nf 2 0 2\n";

struct Recording {
    folder: tempfile::TempDir,
    bytes: Vec<u8>,
}

impl Recording {
    /// One fighter walks and fires. At the tick `wrong_tick`, the recorded command is not the one applied.
    fn new(ticks: u32, rules_version: u32, wrong_tick: Option<u32>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, roster) = (folder.path().join("game"), Roster::new());
        let loaded = Arc::new(LoadedLevel::new(level::load_text("floor.level", FLOOR).level));
        let setup = Setup { mode: Mode::Fighters(Default::default()), seed: 0 };
        let header = Header {
            setup: protocol::Setup::new(setup).unwrap(),
            state_hash_version: STATE_HASH_VERSION,
            level_name: "floor".into(),
            rules_version: Some(rules_version),
            players: vec![0],
            ..Header::default()
        };
        let mut game = Game::new(setup, loaded.clone(), || unreachable!());
        game.join(0);
        let mut recorder = Recorder::create(
            &path,
            &header,
            &loaded.level.bundle.share(&Consent::default()).unwrap(),
            &loaded.level.rules,
            None,
            ((&game.snapshot()).into(), &roster),
        )
        .unwrap();
        for tick in 1..=ticks {
            let command = Command::aiming(Aim::from_yaw(tick as f32 / 9.0)).walking(Vec2::Y);
            let command = command.pressing(Buttons::FIRE, true);
            let events = game.step(&[(0, command)]);
            let commands = vec![(0, if wrong_tick == Some(tick) { Command::default() } else { command })];
            let step = Step { changes: Vec::new(), commands, state_hash: game.state_hash() as u32 };
            let (snapshot, events) = protocol::quantise_tick(&game.snapshot(), &events);
            recorder
                .add(Tick {
                    snapshot: &snapshot,
                    source: &game.snapshot(),
                    events: &events,
                    roster: &roster,
                    step: Some(&step),
                })
                .unwrap();
        }
        recorder.finish().unwrap();
        Self { bytes: std::fs::read(path).unwrap(), folder }
    }

    fn correct(ticks: u32) -> Self {
        Self::new(ticks, RULES_VERSION, None)
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("game")
    }
}

fn read(bytes: &[u8]) -> anyhow::Result<Replay> {
    Replay::read(Box::new(Cursor::new(bytes.to_vec())))
}

#[test]
fn verifying_names_the_first_tick_that_differs() {
    for wrong_tick in [None, Some(1), Some(120), Some(121), Some(250)] {
        let mut replay = read(&Recording::new(250, RULES_VERSION, wrong_tick).bytes).unwrap();
        assert_eq!(verify(&mut replay).unwrap().first_difference, wrong_tick);
    }
}

#[test]
fn hashes_of_another_state_layout_are_ignored_and_snapshots_still_find_a_difference() {
    for (wrong_tick, next_snapshot) in [(None, None), (Some(1), Some(3)), (Some(121), Some(123))] {
        let mut replay = read(&Recording::new(250, RULES_VERSION, wrong_tick).bytes).unwrap();
        replay.header.state_hash_version += 1;
        assert_eq!(verify(&mut replay).unwrap().first_difference, next_snapshot);
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/replays/{name}.replay"))
}

/// The rules are run again beside the playback, so each shot and weapon has an oracle.
#[test]
fn a_stored_replay_of_each_format_shows_the_weapons_that_its_game_had() {
    let shown = |snapshot: &Snapshot| {
        let weapons = snapshot
            .players
            .iter()
            .map(|it| (it.inventory.cooldown(), it.inventory.slots.map(|it| (it.is_unlocked, it.ammo))));
        let shots = snapshot.projectiles.iter().map(|it| it.weapon);
        (weapons.collect::<Vec<_>>(), shots.collect::<Vec<_>>())
    };
    let weapon_of = |event: Event| match event {
        Event::Fired { weapon, .. } => Some((false, weapon.index)),
        Event::Beam { weapon, .. } => Some((true, weapon.index)),
        _ => None,
    };
    for (name, weapons) in [("bunnyroids-1", 1), ("match-1", 1), ("items-2", 3), ("match-3", 3)] {
        let mut replay = Replay::open(&fixture(name)).unwrap();
        let (mut game, mut played, mut stored) =
            (super::verify::first_state(&mut replay).unwrap(), Vec::new(), Vec::new());
        for index in 0..replay.segment_count() {
            let segment = replay.segment(index).unwrap().renumbered_for(&game.loaded_level().level.rules);
            stored.extend(segment.events.iter().filter_map(|event| weapon_of(event.to_game()?)));
            for step in &segment.steps {
                played
                    .extend(game.step_with(&step.changes, &step.commands).into_iter().filter_map(weapon_of));
                if let Some(recorded) = segment.snapshots.iter().find(|it| it.tick == game.tick()) {
                    assert_eq!(
                        shown(&recorded.into()),
                        shown(&game.snapshot()),
                        "{name}, tick {}",
                        game.tick()
                    );
                }
            }
        }
        played.sort_unstable();
        stored.sort_unstable();
        assert_eq!(stored, played, "{name}");
        played.dedup();
        assert!(played.iter().filter(|(is_beam, _)| !is_beam).count() >= weapons, "{name}: {played:?}");
    }
}

/// A length-delimited Protocol Buffers field.
fn field(tag: usize, bytes: &[u8]) -> Vec<u8> {
    let mut field = Vec::new();
    for varint in [tag << 3 | 2, bytes.len()] {
        prost::encode_length_delimiter(varint, &mut field).unwrap();
    }
    [&field, bytes].concat()
}

/// What a later version might write: a new field in every snapshot, event and roster, and a new kind of event.
fn segment_from_the_future(mut record: &[u8], tick: u32) -> Vec<u8> {
    let mut grown = Vec::new();
    while !record.is_empty() {
        let [key, length] = [(); 2].map(|()| prost::decode_length_delimiter(&mut record).unwrap());
        let mut message = record.split_off(..length).unwrap().to_vec();
        message.extend(if key >> 3 <= 3 { field(90, b"armour") } else { Vec::new() });
        grown.extend(field(key >> 3, &message));
    }
    let event = protocol::Event { tick, kind: 900, ..Default::default() };
    [grown, field(2, &event.encode_to_vec())].concat()
}

#[test]
fn a_stored_replay_with_unknown_fields_events_and_records_still_plays_and_verifies() {
    let (original, folder) = (fixture("match-3"), tempfile::tempdir().unwrap());
    let (mut source, mut grown) = (Cursor::new(std::fs::read(&original).unwrap()), Vec::new());
    chunks::read_signature(&mut source).unwrap();
    chunks::write_signature(&mut grown).unwrap();
    while let Some((chunk, _)) = chunks::next(&mut source).unwrap() {
        let mut record = chunk.read(&mut source, |bytes| Some(bytes.to_vec())).unwrap();
        if chunk.kind == Kind::SEGMENT {
            record = segment_from_the_future(&record, chunk.tick);
        }
        chunks::write(&mut grown, chunk.kind, chunk.tick, &[record, field(91, b"new")].concat()).unwrap();
        chunks::write(&mut grown, Kind(200), chunk.tick, b"a new kind of record").unwrap();
    }
    let path = folder.path().join("grown.replay");
    std::fs::write(&path, grown).unwrap();

    let [mut old, mut new] = [&original, &path].map(|path| Playback::open(path).unwrap());
    assert!(old.length() > 240 && new.length() == old.length());
    for _ in 0..old.length() {
        assert_eq!(new.step().unwrap(), old.step().unwrap());
        assert_eq!(
            (new.interpolation(1.0).current, new.roster()),
            (old.interpolation(1.0).current, old.roster())
        );
    }
    let mut replay = Replay::open(&path).unwrap();
    assert!(replay.segment(1).unwrap().events.iter().any(|event| event.kind == 900));
    assert_eq!(verify(&mut replay).unwrap().first_difference, None);
}

#[test]
fn a_stored_replay_whose_weapons_and_items_were_numbered_otherwise_plays_the_same() {
    let mut other_rules = serde_json::to_value(crate::game::testing::rules()).unwrap();
    for names in ["/fighters/weapons/names", "/items/names"] {
        other_rules.pointer_mut(names).unwrap().as_array_mut().unwrap().rotate_left(1);
    }
    let other_rules = serde_json::from_value(other_rules).unwrap();
    let (original, folder) = (fixture("match-3"), tempfile::tempdir().unwrap());
    let (mut source, mut renumbered) = (Cursor::new(std::fs::read(&original).unwrap()), Vec::new());
    chunks::read_signature(&mut source).unwrap();
    chunks::write_signature(&mut renumbered).unwrap();
    while let Some((chunk, _)) = chunks::next(&mut source).unwrap() {
        let mut record = chunk.read(&mut source, |bytes| Some(bytes.to_vec())).unwrap();
        if chunk.kind == Kind::SEGMENT {
            let segment = protocol::Segment::decode(&record).unwrap().renumbered_for(&other_rules);
            assert_eq!(segment.names.weapons[0], "rail");
            record = segment.encode();
        }
        chunks::write(&mut renumbered, chunk.kind, chunk.tick, &record).unwrap();
    }
    let path = folder.path().join("renumbered.replay");
    std::fs::write(&path, renumbered).unwrap();

    let [mut old, mut new] = [&original, &path].map(|path| Playback::open(path).unwrap());
    for _ in 0..old.length() {
        assert_eq!(new.step().unwrap(), old.step().unwrap());
        assert_eq!(new.interpolation(1.0).current, old.interpolation(1.0).current);
    }
}

/// Every stored snapshot of a fixture as playback shows it, and the rules that its ids refer to.
fn shown(name: &str) -> (Vec<Snapshot>, Arc<LoadedLevel>) {
    let mut replay = Replay::open(&fixture(name)).unwrap();
    let (loaded, mut snapshots) = (replay.loaded_level(0).unwrap(), Vec::new());
    for index in 1..replay.segment_count() {
        let segment = replay.segment(index).unwrap().renumbered_for(&loaded.level.rules);
        let stored = segment.snapshots.iter().map(Into::into).collect();
        snapshots.extend(protocol::with_crowds(stored, &segment.crowds, &loaded.level.rules));
    }
    (snapshots, loaded)
}

/// The figures are those that `sim` printed under the rules of the day.
#[test]
fn a_run_of_earlier_rules_shows_its_score_crowd_and_upgrades_and_says_why_it_does_not_verify() {
    for (name, kills, score, upgrades) in [
        ("horde-2", 36, 830, ""),
        ("upgrades-2", 1920, 129_160, "carrot_decoy 1"),
        ("modded-3", 42, 1320, ""),
        ("king-3", 43, 1270, ""),
    ] {
        let (snapshots, loaded) = shown(name);
        let run = snapshots.last().unwrap().horde().unwrap();
        let taken = run.survivors[0].upgrades.taken();
        let taken: Vec<_> = taken
            .map(|(id, level)| format!("{} {level}", loaded.level.rules.horde.upgrades.name_of(id)))
            .collect();
        assert_eq!((run.tally.kills, run.tally.score, run.options.tier), (kills, score, 1), "{name}");
        assert_eq!(taken.join(", "), upgrades, "{name}");
        // The last census is of the last segment's start.
        let run = snapshots[snapshots.len() - 40].horde().unwrap();
        let living = run.crowd.members().filter(|bunny| bunny.health > 0).count();
        assert!(
            (0.7..1.3).contains(&(living as f32 / run.crowd.count as f32)),
            "{name}: {living} of {}",
            run.crowd.count
        );
        let failure = verify(&mut Replay::open(&fixture(name)).unwrap()).unwrap().failure().unwrap();
        assert!(failure.ends_with("it can still be watched"), "{failure}");
    }
}

#[test]
fn the_king_of_earlier_rules_is_shown_as_an_elite_and_not_in_the_crowd() {
    let (snapshots, loaded) = shown("king-3");
    let king = loaded.level.rules.horde.enemies.id_of("boss").unwrap();
    let runs = || snapshots.iter().map(|snapshot| snapshot.horde().unwrap());
    assert!(runs().all(|run| run.crowd.members().all(|bunny| bunny.kind != king.index)));
    assert!(runs().filter(|run| run.clock < 600).all(|run| run.elites.is_empty()));
    let kings: Vec<_> = runs().filter(|run| run.clock > 630).map(|run| run.elites[0]).collect();
    let (first, last) = (kings[0], kings[kings.len() - 1]);
    assert!(kings.iter().all(|it| it.is_boss && it.kind == king && it.id == first.id));
    assert!(
        first.health > 0.9 && last.health <= first.health && last.position.distance(first.position) > 5.0
    );
}

#[test]
fn a_replay_of_later_rules_can_be_watched_but_not_verified() {
    let mut replay = read(&Recording::new(10, RULES_VERSION + 1, None).bytes).unwrap();
    assert_eq!(replay.segment(1).unwrap().snapshots.last().unwrap().tick, 10);
    assert!(failure(verify(&mut replay)).ends_with("it can still be watched"));
}

#[test]
fn a_replay_of_earlier_rules_verifies_unless_its_game_has_changed_and_then_says_so() {
    let failure_of = |version, wrong_tick| {
        verify(&mut read(&Recording::new(10, version, wrong_tick).bytes).unwrap()).unwrap().failure()
    };
    assert_eq!(failure_of(RULES_VERSION - 1, None), None);
    let changed = failure_of(RULES_VERSION - 1, Some(5)).unwrap();
    assert!(changed.contains("tick 5") && changed.ends_with("it can still be watched"), "{changed}");
    assert!(!failure_of(RULES_VERSION, Some(5)).unwrap().contains("version"));
}

#[test]
fn a_change_to_the_rules_of_one_mode_touches_no_other_modes_replays() {
    let verdict = |name: &str, is_altered: bool, horde_version: u32| {
        let mut replay = Replay::open(&fixture(name)).unwrap();
        replay.setup.seed += u64::from(is_altered);
        let version_of = |mode: Mode| match mode {
            Mode::Horde { .. } => horde_version,
            _ => mode.info().rules_version,
        };
        super::verify::verify_under(&mut replay, version_of).map(|verdict| verdict.failure())
    };
    let today = Mode::HORDE.info().rules_version;
    let difference = verdict("bunnyroids-2", true, today).unwrap();
    assert!(difference.is_some());
    for horde_version in [0, today + 1] {
        assert_eq!(verdict("bunnyroids-2", false, horde_version).unwrap(), None);
        assert_eq!(verdict("bunnyroids-2", true, horde_version).unwrap(), difference);
    }
    assert!(failure(verdict("horde-2", false, 0)).contains("this game has version 0"));
}

#[test]
fn a_file_cut_anywhere_after_its_start_plays_up_to_the_cut() {
    let (bytes, start) = (Recording::correct(250).bytes, Recording::correct(0).bytes.len());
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
    let bytes = Recording::correct(130).bytes;
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        let message = failure(read(&changed));
        assert!(
            message.contains(if index < 18 { "not a Bunnyroids replay" } else { "damaged" }),
            "{message}"
        );
    }
}

#[test]
fn a_missing_middle_is_damage() {
    let [start, first, second] = [0, 120, 240].map(|ticks| Recording::correct(ticks).bytes);
    assert!(failure(read(&[&start, &second[first.len()..]].concat())).contains("damaged"));
}

#[test]
fn a_summary_gives_the_length_even_of_a_truncated_file() {
    let recording = Recording::correct(130);
    assert_eq!(summary(&recording.path()).unwrap().ticks, 130);
    std::fs::write(recording.path(), &recording.bytes[..80]).unwrap();
    let summary = summary(&recording.path()).unwrap();
    assert_eq!((summary.mode, summary.level_name.as_str()), (Mode::Fighters(Default::default()), "floor"));
}

#[test]
fn a_chunk_that_inflates_past_the_limit_is_damage() {
    let read_zeros = |size| {
        let (mut file, body) = (Vec::new(), miniz_oxide::deflate::compress_to_vec(&vec![0; size], 1));
        chunks::write_body(&mut file, Kind::LEVEL, 0, true, &body).unwrap();
        let mut source = Cursor::new(file);
        chunks::next(&mut source).unwrap().unwrap().0.read(&mut source, |bytes| Some(bytes.len()))
    };
    assert!(read_zeros(1 << 20).is_ok() && failure(read_zeros(17 << 20)).contains("damaged"));
}

#[test]
fn files_that_inflate_past_the_limit_are_damage_and_are_never_written() {
    let level =
        Shareable::of(&[("a.level", FLOOR.as_bytes()), ("b", &vec![0; 33 << 20]), ("c", &vec![1; 33 << 20])]);
    let mut replay = read(&Recording::correct(0).bytes).unwrap();
    let (header, start) = (replay.header.clone(), replay.segment(0).unwrap());
    let load = |write_level: &dyn Fn(&mut Encoder, &mut Vec<u8>)| {
        let mut file = Vec::new();
        let mut encoder = Encoder::start(&mut file, &header, None).unwrap();
        write_level(&mut encoder, &mut file);
        encoder.write_segment(&mut file, &start).unwrap();
        read(&file).unwrap().loaded_level(0)
    };
    load(&|encoder, file| encoder.write_level(file, &level).unwrap()).unwrap();
    let all_deflated = load(&|_, file| {
        for blob in level.files.values() {
            chunks::write(file, Kind::FILE, 0, &File::compressed(blob).encode_to_vec()).unwrap();
        }
        let manifest = Manifest::of(&level).delta_from(&Manifest::default());
        chunks::write(file, Kind::LEVEL, 0, &manifest.encode_to_vec()).unwrap();
    });
    assert!(failure(all_deflated).contains("damaged"));

    let mut repeated = Bundle::of(&[("a.level", FLOOR.as_bytes())]);
    repeated.files.extend((0..9).map(|copy| (copy.to_string(), level.files["b"].clone())));
    let repeated = Arc::new(repeated).share(&Consent::default()).unwrap();
    assert!(
        failure(load(&|encoder, file| encoder.write_level(file, &repeated).unwrap())).contains("duplicate")
    );
}

/// Blocks every write until the channel's sender is dropped.
struct StalledDisk(mpsc::Receiver<()>);

impl Write for StalledDisk {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let _ = self.0.recv();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stalled_disk_does_not_block_the_game_and_ends_the_recording_only_after_the_limit() {
    let stalled = |max_lag| {
        let (stall, disk) = mpsc::channel();
        let mut queue = WriteQueue::spawn(Encoder::default(), StalledDisk(disk), max_lag).unwrap();
        queue.push(Job::Reload(Shareable::default())).unwrap();
        (queue, stall)
    };
    let (mut queue, stall) = stalled(Duration::from_secs(3600));
    for _ in 0..100 {
        queue.push(Job::Segment(Default::default())).and_then(|()| queue.check()).unwrap();
    }
    drop(stall);
    queue.finish().unwrap();

    let (mut queue, _stall) = stalled(Duration::ZERO);
    assert_eq!(failure(queue.check()), "the disk is not keeping up");
}

/// The record of the first hundred ticks.
fn real_segment() -> Vec<u8> {
    read(&Recording::correct(100).bytes).unwrap().segment(1).unwrap().encode()
}

#[test]
fn fuzzing_gets_past_the_checksums() {
    read_replay(replay_around(4, 100, &real_segment()).unwrap()).unwrap();
}

#[test]
fn no_change_to_a_segment_of_either_format_panics_the_reader_or_the_rules() {
    let mut source = Cursor::new(std::fs::read(fixture("match-1")).unwrap());
    chunks::read_signature(&mut source).unwrap();
    let (chunk, _) =
        std::iter::from_fn(|| chunks::next(&mut source).unwrap()).find(|(chunk, _)| chunk.tick > 0).unwrap();
    let format_1 = chunk.read(&mut source, |bytes| Some(bytes.to_vec())).unwrap();
    for (tick, segment) in [(100, real_segment()), (120, format_1)] {
        proptest!(seeded_cases(400), |(changes in vec(any::<(Index, u8)>(), 1..4))| {
            let mut bytes = segment.clone();
            for (index, byte) in changes {
                *index.get_mut(&mut bytes) = byte;
            }
            fuzzing::replay(&[vec![4, tick], bytes].concat());
        });
    }
}

#[test]
fn no_bytes_panic_the_reader() {
    proptest!(seeded_cases(400), |(bytes in vec(prop_oneof![0..36_u8, any::<u8>()], 0..100))| fuzzing::replay(&bytes));
}
