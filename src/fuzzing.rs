//! The entry points of the fuzzers in `fuzz/`. Each reads any bytes as a file or a message, and must not panic.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use anyhow::Result;

use crate::assets::{
    BUILT_IN, Bundle, DecodedModel, Files, Loader, Problem, Problems, Rig, SoundClip, built_in_names,
};
use crate::game::{
    self, Buttons, Change, Command, Game, LoadedLevel, Loadout, Mode, ModeView, PlayerView,
    STATE_HASH_VERSION,
};
use crate::net::channels::{self, Channels};
use crate::net::delta_snapshots::SnapshotDecoder;
use crate::net::handshake;
use crate::net::level_transfer::FileCache;
use crate::net::stream::StreamReceiver;
use crate::protocol::{
    Bytes, Chunk, ClientMessage, EnemyModel, File, Header, Manifest, Message, Names, ReliableMessage, Roster,
    Segment, Setup, SnapshotFragment, StateTransfer, StepBatch, format1, with_crowds,
};
use crate::replay::chunks::{self, Kind};
use crate::replay::{Replay, verify};
use crate::rules::{CharacterId, Feats, Ruleset, as_mod_file};

const TRIANGLE: &[u8] = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3";

/// The built-in files are all replaced by a triangle, because reading the real ones would take all the time.
fn files(files: &[(&str, &[u8])]) -> Files {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| built_in_names().map(|name| format!("{BUILT_IN}{name}")).collect());
    let stand_ins = NAMES.iter().map(|name| (name.as_str(), TRIANGLE));
    Files::in_memory(Arc::new(Bundle::of(&files.iter().copied().chain(stand_ins).collect::<Vec<_>>())))
}

/// Showing a problem slices its line at the span, so the span must be valid.
fn check_spans(problems: &Problems) {
    assert!(problems.list().iter().all(|problem| problem.source.get(problem.span.clone()).is_some()));
}

fn model(files: Files) {
    let mut loader = Loader::new(files);
    match DecodedModel::load_main(&mut loader) {
        Some(decoded) if decoded.model.triangle_count() < 100_000 => exercise(&decoded),
        Some(_) => {}
        None => assert!(loader.problems.errors() > 0),
    }
    loader.decode_textures();
    check_spans(&loader.problems);
}

/// Does with a model what a level and the renderer would.
fn exercise(decoded: &DecodedModel) {
    let model = &decoded.model;
    assert!(model.bounds().size().is_finite() && decoded.collision().bounds().size().is_finite());
    model.bounds_during(Rig::DEFAULT_CLIP);
    if let Some(rig) = &model.rig {
        assert_eq!(model.faces(&rig.pose(Rig::DEFAULT_CLIP, 0.7)).count(), model.triangle_count());
    }
}

pub fn level(bytes: &[u8]) {
    let (image, sound) = (
        include_bytes!("../assets/textures/window.png"),
        include_bytes!("../tests/fixtures/seeds/sound/tone.ogg"),
    );
    let loaded = crate::level::load(files(&[
        ("a.level", bytes),
        ("a.obj", TRIANGLE),
        ("a.png", image),
        ("a.ogg", sound),
    ]));
    assert!(loaded.level.starts[0].position.is_finite());
    check_spans(&loaded.problems);
    if !loaded.level.movers.is_empty() {
        let setup = game::Setup { mode: Mode::Explore, seed: 0 };
        let mut game =
            Game::new(setup, Arc::new(LoadedLevel::new(loaded.level)), || unreachable!("it has no bunnies"));
        (0..30).for_each(|_| _ = game.step(&[]));
        assert!(game.snapshot().players[0].position.is_finite());
    }
}

pub fn heightmap(bytes: &[u8]) {
    let loaded =
        crate::level::load(files(&[("a.level", b"world terrain heightmap=a.png"), ("a.png", bytes)]));
    assert!(loaded.level.ground_height(glam::Vec3::ONE).is_finite());
}

/// A mod with no errors has to print as one that gives the same rules.
pub fn mod_file(bytes: &[u8]) {
    let load = |bytes| {
        let level = b"texture none\np -4 -1 -4 4 0 4\nitem rail 0 0 0\nmod a.toml";
        crate::level::load(files(&[("a.level", level), ("a.toml", bytes), ("a.obj", TRIANGLE)]))
    };
    let loaded = load(bytes);
    check_spans(&loaded.problems);
    let Ok(level) = loaded.without_errors() else { return };
    assert!((0..level.rules.files.len()).all(|index| level.rule_files.model(index).is_some()));
    let printed = as_mod_file(&level.rules);
    assert_eq!(**load(printed.as_bytes()).without_errors().expect("it is valid").rules, **level.rules);
}

pub fn sound(bytes: &[u8]) {
    let mut loader = Loader::new(files(&[("a.wav", bytes)]));
    match SoundClip::load(&mut loader, "a.wav", &|message| Problem::in_file("a.toml", message)) {
        Some(clip) => assert!(clip.seconds() > 0.0 && clip.samples.iter().all(|sample| sample.abs() <= 1.0)),
        None => assert!(loader.problems.errors() > 0),
    }
}

pub fn pack(bytes: &[u8]) {
    // While this lives, the default textures stay in the decode cache. Decoding them would take all the time.
    static DEFAULTS: LazyLock<crate::level::LoadResult> =
        LazyLock::new(|| crate::level::load_text("a.level", "world enclosed\np 0 0 0  1 1 1"));
    LazyLock::force(&DEFAULTS);
    let file = tempfile::Builder::new().suffix(".zip").tempfile().expect("a temporary file");
    std::fs::write(&file, bytes).expect("it is writable");
    check_spans(&crate::level::load(crate::level::files_for(file.path())).problems);
}

fn map_with_script(map: &[u8], script: &[u8]) {
    // Two texels, with no compression.
    let picture = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x02\0\x01\0\x18\0abcdef";
    let pictures =
        ["pak:textures/test/stone.tga", "pak:textures/test/blue.tga", "pak:textures/test/box_up.tga"];
    let own = [("a.bsp", map), ("pak:scripts/a.shader", script)];
    let loaded = crate::level::load(Files::in_memory(Arc::new(Bundle::of(
        &[&own[..], &pictures.map(|it| (it, &picture[..]))].concat(),
    ))));
    let Ok(level) = loaded.without_errors() else { return };
    let vertices = level.models.iter().flat_map(|model| model.mesh.positions());
    assert!(vertices.chain(level.starts.iter().map(|start| start.position)).all(|at| at.is_finite()));
    if let Some((grid, _)) = &level.lighting.light_grid {
        assert!(grid.probe_at(level.starts[0].position).is_none_or(|probe| probe.ambient.is_finite()));
    }
    let setup = game::Setup { mode: Mode::Explore, seed: 0 };
    let mut game = Game::new(setup, Arc::new(LoadedLevel::new(level)), || unreachable!("it has no bunnies"));
    (0..10).for_each(|_| _ = game.step(&[]));
    assert!(game.snapshot().players[0].position.is_finite());
}

pub fn map(bytes: &[u8]) {
    map_with_script(bytes, include_bytes!("../tests/fixtures/seeds/shader/every-word.shader"));
}

pub fn shader(bytes: &[u8]) {
    map_with_script(include_bytes!("../tests/fixtures/seeds/map/arena.bsp"), bytes);
}

pub fn obj(bytes: &[u8]) {
    model(files(&[("a.obj", bytes), ("a.mtl", b"newmtl a\nKd 1 0 0")]));
}

pub fn mtl(bytes: &[u8]) {
    model(files(&[
        ("a.obj", TRIANGLE),
        ("a.mtl", bytes),
        ("a.png", include_bytes!("../assets/textures/window.png")),
    ]));
}

pub fn gltf(bytes: &[u8]) {
    let files = || files(&[("a.gltf", bytes), ("a.bin", &[0; 256])]);
    model(files());
    assert!(crate::level::load(files()).level.starts[0].position.is_finite());
}

/// Gives `bytes` to every decoder that reads from the network.
pub fn message(bytes: &[u8]) {
    let _ = channels::decode::<ClientMessage>(bytes).map(|message| message.commands.iter().count());
    let _ = (channels::decode::<ReliableMessage>(bytes), channels::decode::<Chunk>(bytes));
    let _ = (handshake::decode_reply(bytes), FileCache::default().unpack(Bytes::copy_from_slice(bytes)));
    let _ = channels::decode::<StepBatch>(bytes).map(|batch| batch.steps.unpack(batch.acked_commands.len()));
    let _ = (
        channels::decode(bytes).map(|chunk| {
            let mut stream = StreamReceiver::default();
            stream.add(chunk).map(|()| stream.ack())
        }),
        StateTransfer::decode(bytes).map(|it| it.state.unpack(1 << 20)),
    );
    let whole_update =
        SnapshotFragment { tick: 3, data: Bytes::copy_from_slice(bytes), ..Default::default() };
    for fragment in channels::decode(bytes).into_iter().chain([whole_update]) {
        let _ = SnapshotDecoder::default().add(fragment);
    }
    for mut channels in [Channels::for_server(), Channels::for_client()] {
        if channels.process_packet(bytes).is_ok() {
            while let Ok(Some(_)) = channels.receive::<ClientMessage>() {}
            channels.0.get_packets_to_send();
        }
    }
}

/// A mod under which a run soon has some of each part of its state.
const BUSY_START: &[u8] = b"[horde]
    level_cost = 1
    magnet = 100
    tiers.picnic.damage = 0.1
    schedule.first_stampede.at = 0.5
    schedule.first_miniboss.at = 0.1
    characters.warden.effects = [{ on = 'timer', interval = 1, action = 'fire', radius = 3, lifetime = 4 }]";
const BUSY_TICKS: u32 = 195;

/// A level, and a saved state on it.
fn busy_run() -> (Arc<LoadedLevel>, Vec<u8>) {
    let level = b"texture none\np -9 -1 -9 9 0 9\np 2 0 2 4 2 4\nwarren -6 0 -6\nmod a.toml";
    let level = crate::level::load(files(&[("a.level", level), ("a.toml", BUSY_START)]))
        .without_errors()
        .expect("it is valid");
    let setup = game::Setup { mode: Mode::HORDE.with_crowd_size(Some(600)), seed: 0 };
    let mut game = Game::new(setup, Arc::new(LoadedLevel::new(level)), || unreachable!());
    game.step_with(&[Change::Joined(0)], &[]);
    (0..BUSY_TICKS)
        .for_each(|_| _ = game.step(&[(0, Command { buttons: Buttons(u16::MAX), ..Command::default() })]));
    (game.loaded_level().clone(), game.save().expect("it is Horde"))
}

/// Reads `bytes` as a state of Horde, and then as changes to a valid one: an offset and a value in each three. A state
/// that is accepted has to play on.
pub fn horde(bytes: &[u8]) {
    static START: LazyLock<(Arc<LoadedLevel>, Vec<u8>)> = LazyLock::new(busy_run);
    let (loaded, mut patched) = START.clone();
    for &[low, high, value] in bytes.as_chunks().0 {
        let offset = usize::from(u16::from_le_bytes([low, high])) % patched.len();
        patched[offset] = value;
    }
    for mut game in
        [bytes, &patched].into_iter().filter_map(|state| Game::restore(Mode::HORDE, state, loaded.clone()))
    {
        for &byte in bytes.iter().cycle().take(20) {
            let (stick, angle) = (byte.cast_signed(), i16::from_le_bytes([byte; 2]));
            let command = Command {
                right: stick,
                forward: !stick,
                yaw: angle,
                pitch: !angle,
                buttons: Buttons(angle.cast_unsigned()),
                seen: None,
            };
            let loadout = Loadout { character: CharacterId::new(byte % 8), feats: Feats(byte.into()) };
            let id = byte / 16;
            let change =
                [Change::Joined(id), Change::Left(id), Change::Equipped(id, loadout), Change::Away(id)]
                    [usize::from(byte % 4)];
            game.step_with(&[change], &[(0, command), (byte, command)]);
        }
        let _ = (game.snapshot(), game.state_hash());
    }
}

/// Reads `bytes` as a whole file, and then as one record of a valid file, where no checksum stops them.
/// The first byte chooses the record and the mode, and the second the tick.
pub fn replay(bytes: &[u8]) {
    let _ = read_replay(bytes.to_vec());
    if let [choice, tick, record @ ..] = bytes {
        let _ = (format1::header(record), format1::level(record), format1::enemy_model(record));
        for record in
            format1::segment(record).map(|segment| segment.encode()).as_deref().into_iter().chain([record])
        {
            let _ = replay_around(*choice, (*tick).into(), record).and_then(read_replay);
        }
    }
}

pub(crate) fn read_replay(file: Vec<u8>) -> Result<()> {
    let mut replay = Replay::read(Box::new(Cursor::new(file)))?;
    for index in 0..replay.segment_count() {
        let segment = replay.segment(index)?.renumbered_for(Ruleset::built_in());
        with_crowds(segment.snapshots.iter().map(Into::into).collect(), &segment.crowds, Ruleset::built_in());
    }
    verify(&mut replay).map(drop)
}

/// A small valid replay, with one record replaced or one segment added.
pub(crate) fn replay_around(choice: u8, tick: u32, record: &[u8]) -> Result<Vec<u8>> {
    let (mode, view) = match choice / 5 % 4 {
        0 => (Mode::Fighters(Default::default()), ModeView::Fighters(Default::default())),
        1 => (Mode::Bunnyroids { swarm: None }, ModeView::Bunnyroids(Default::default())),
        2 => (Mode::Explore, ModeView::Walking),
        _ => (Mode::HORDE, ModeView::Horde(Box::default())),
    };
    let header = Header {
        setup: Setup::new(game::Setup { mode, seed: 0 }).expect("it is not a swarm"),
        rules_version: Some(mode.info().rules_version),
        state_hash_version: STATE_HASH_VERSION,
        players: vec![0],
        ..Header::default()
    };
    let hit_shape = glam::Mat3::IDENTITY.to_cols_array().into();
    let level = Bundle::of(&[("floor.level", b"texture none\np -4 -1 -4 4 0 4\nf 0 0 0\nf 2 0 2\n")]);
    let start = game::Snapshot { players: vec![PlayerView::default()], mode: view, ..Default::default() };
    let start = (&start).into();
    let names = Names::new(&start, Ruleset::built_in());
    let mut records = vec![
        (Kind::HEADER, 0, header.encode_to_vec()),
        (Kind::ENEMY_MODEL, 0, EnemyModel { hit_shape, ..Default::default() }.encode_to_vec()),
        (Kind::FILE, 0, File::uncompressed(&level.files[&level.main]).encode_to_vec()),
        (Kind::LEVEL, 0, Manifest::of(&level).delta_from(&Manifest::default()).encode_to_vec()),
        (Kind::SEGMENT, 0, Segment::starting_with(start, Roster::default(), names).encode()),
    ];
    match usize::from(choice % 5) {
        4 => records.push((Kind::SEGMENT, tick, record.to_vec())),
        replaced => records[replaced].2 = record.to_vec(),
    }
    records.retain(|(kind, ..)| *kind != Kind::ENEMY_MODEL || header.setup.has_enemy_model());
    let mut file = Vec::new();
    chunks::write_signature(&mut file)?;
    for (kind, tick, record) in records {
        chunks::write_body(&mut file, kind, tick, false, &record)?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_animated_seed_is_a_level_with_a_rig() {
        let seed = include_bytes!("../tests/fixtures/seeds/gltf/scene.gltf");
        let level =
            crate::level::load(files(&[("a.gltf", seed), ("a.bin", &[0; 256])])).without_errors().unwrap();
        assert!(!level.is_model && level.models[0].mesh.rig.is_some() && level.lighting.lamps.len() == 1);
    }

    #[test]
    fn the_level_seed_has_every_keyword() {
        let seed = include_str!("../tests/fixtures/seeds/level/every-line.level");
        for keyword in crate::level::Keyword::ALL {
            assert!(seed.contains(&format!("\n{} ", keyword.name())), "{keyword:?}");
        }
        level(seed.as_bytes());
    }

    #[test]
    fn the_run_that_is_fuzzed_has_some_of_each_part_and_takes_every_change() {
        let (loaded, state) = busy_run();
        let snapshot = Game::restore(Mode::HORDE, &state, loaded).unwrap().snapshot();
        let run = snapshot.horde().unwrap();
        let counts = [
            run.elites.len(),
            run.hazards.len(),
            run.zones.len(),
            run.stampede.iter().len(),
            snapshot.projectiles.len(),
        ];
        assert!(!counts.contains(&0), "{counts:?}");
        horde(&[]);
        horde(&[2, 18, 1, 5, 18, 20, 255, 254, 253]);
    }

    #[test]
    fn the_seeds_reach_the_end_of_their_readers() {
        let seed = include_bytes!("../tests/fixtures/seeds/gltf/triangle.gltf");
        for files in [files(&[("a.gltf", seed), ("a.bin", &[0; 256])]), files(&[("a.obj", TRIANGLE)])] {
            assert_eq!(
                DecodedModel::load_main(&mut Loader::new(files)).map(|it| it.model.triangle_count()),
                Some(1)
            );
        }
    }
}
