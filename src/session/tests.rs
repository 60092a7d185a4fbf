//! Local games, remote games and replays, checked against each other.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::names::free_name;
use super::*;
use crate::assets::{Bundle, Files};
use crate::game::bots::Skill;
use crate::game::{
    Command, Event, LoadedLevel, Loadout, Mode, ModeView, Outcome, RunOptions, Snapshot, TICK,
};
use crate::net::tests::relay::{PERFECT, Relay};
use crate::net::tests::{connect, noise, wait_for_loader};
use crate::replay::{Replay, verify};
use crate::rules::{CharacterId, Feats};
use crate::{level, protocol};

const YARD: &str = "texture none\np -20 -1 -20 20 0 20\nf 0 0 0\nf 10 0 0\nf -10 0 5\nf 0 0 -12\n";

fn load_level(text: &str) -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(level::load_text("yard.level", text).without_errors().unwrap()))
}

fn config(mode: Mode, player: LocalPlayer) -> LocalConfig {
    LocalConfig { seed: Seed::Fixed(3), player, bots: 2, skill: Skill::Hard, ..LocalConfig::new(mode) }
}

fn local(mode: Mode, player: LocalPlayer) -> Local {
    Local::new(&config(mode, player), "Pip", load_level(YARD)).unwrap()
}

fn fighters() -> Mode {
    Mode::Fighters(Default::default())
}

fn file() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.replay");
    (folder, path)
}

fn quantised(snapshot: &Snapshot, events: &[Event]) -> (protocol::Snapshot, Vec<protocol::Event>) {
    protocol::quantise_tick(&Snapshot { tick: 0, ..snapshot.clone() }, events)
}

fn events_to_the_end(playback: &mut Playback) -> Vec<Event> {
    (playback.position()..=playback.length()).flat_map(|_| playback.step().unwrap()).collect()
}

fn assert_verifies(path: &Path, local: &Local) {
    let verdict = verify(&mut Replay::open(path).unwrap()).unwrap();
    assert_eq!((verdict.first_difference, verdict.game.state_hash()), (None, local.state_hash()));
}

#[test]
fn a_replay_shows_what_happened_in_every_mode() {
    for mode in [fighters(), Mode::Bunnyroids { swarm: None }, Mode::Explore] {
        let ((_folder, path), mut local) = (file(), local(mode, LocalPlayer::Autopilot));
        local.record(&path).unwrap();
        let (mut events, mut snapshots) = (Vec::new(), vec![local.interpolation(1.0).current.clone()]);
        for _ in 0..400 {
            events.extend(local.step(Command::default()));
            snapshots.push(local.interpolation(1.0).current.clone());
        }
        assert!(local.recordings.finish());
        let mut playback = Playback::open(&path).unwrap();
        assert_eq!(
            (playback.length(), crate::replay::summary(&path).unwrap().mode, playback.roster()),
            (400, mode, local.roster())
        );
        assert_eq!(playback.bunny().is_some(), local.bunny().is_some());
        let shown_events = events_to_the_end(&mut playback);
        assert_eq!(
            quantised(playback.interpolation(1.0).current, &shown_events),
            quantised(&snapshots[400], &events)
        );
        for tick in [400, 0, 240, 123, 120, 399] {
            playback.seek(tick);
            let [shown, real] = [playback.interpolation(1.0).current, &snapshots[tick as usize]];
            assert_eq!((shown.tick, shown.players[0].score), (real.tick, real.players[0].score));
            assert!(shown.players[0].position.distance(real.players[0].position) < 0.01);
        }
    }
}

#[test]
fn a_replay_moves_every_tick_and_rests_at_its_end() {
    let (_folder, path) = file();
    let mut local = local(Mode::Explore, LocalPlayer::Human);
    local.record(&path).unwrap();
    for _ in 0..50 {
        local.step(Command::default().walking(glam::Vec2::Y));
    }
    drop(local);
    let mut playback = Playback::open(&path).unwrap();
    let ahead =
        |playback: &Playback, blend| -playback.interpolation(blend).players().next().unwrap().position.z;
    for _ in 0..50 {
        let before = ahead(&playback, 1.0);
        playback.step().unwrap();
        assert!((ahead(&playback, 0.0) - before).abs() < 1e-4 && ahead(&playback, 0.5) > before);
    }
    playback.seek(u32::MAX);
    playback.step().unwrap();
    assert_eq!((playback.position(), ahead(&playback, 0.0)), (50, ahead(&playback, 1.0)));
}

#[test]
fn a_reload_is_in_every_recording() {
    let ((_folder, path), mut local) = (file(), local(fighters(), LocalPlayer::Autopilot));
    let paths = [path.with_extension("other"), path];
    for path in &paths {
        local.record(path).unwrap();
    }
    for tick in 0..200 {
        if tick == 0 || tick == 77 {
            local.reload(load_level(&format!("{YARD}p -20 0 -20 20 0.5 20\n"))).unwrap();
            local.reload(load_level(&format!("{YARD}{}", "p 3 0 3 4 2 4\n".repeat(1 + tick / 77)))).unwrap();
        }
        local.step(Command::default());
    }
    local.recordings.finish();
    for path in &paths {
        assert_verifies(path, &local);
        let mut playback = Playback::open(path).unwrap();
        for (tick, platforms) in [(78, 3), (77, 2), (0, 1), (200, 3)] {
            playback.seek(tick);
            assert_eq!(playback.loaded_level().level.platforms.len(), platforms);
        }
    }
}

#[test]
fn bots_take_the_characters_that_are_left_and_a_replay_holds_every_loadout() {
    let mode = Mode::Horde(RunOptions { population: None, tier: 4, is_endless: true });
    let config = LocalConfig { bots: 5, ..config(mode, LocalPlayer::Human) };
    let owner =
        GameConfig { character: Some(" Sapper".to_owned()), feats: Feats(5), ..config.clone().into() };
    let ((_folder, path), mut local) =
        (file(), Local::start(&owner, &config, load_level(YARD), None).unwrap());
    let loadouts = |snapshot: &Snapshot| -> Vec<_> {
        snapshot.horde().unwrap().survivors.iter().map(|it| it.upgrades.loadout).collect()
    };
    let first = loadouts(local.interpolation(1.0).current);
    assert_eq!(first.iter().map(|it| it.character.index).collect::<Vec<_>>(), [2, 0, 1, 3, 4, 5]);
    assert_eq!((first[0].feats, first[1].feats), (Feats(5), Feats::ALL));

    local.record(&path).unwrap();
    local.step(Command::default());
    let second = Loadout { character: CharacterId::new(4), feats: Feats(0) };
    local.equip(second);
    (0..5).for_each(|_| _ = local.step(Command::default()));
    assert!(local.recordings.finish());
    assert_verifies(&path, &local);
    let summary = crate::replay::summary(&path).unwrap();
    assert_eq!((summary.mode, loadouts(&summary.last.unwrap())[0]), (mode, second));
}

#[test]
fn a_swarm_is_not_recorded_and_the_file_that_was_there_stays() {
    let (folder, path) = file();
    std::fs::write(&path, "keep").unwrap();
    let refusal =
        local(Mode::Bunnyroids { swarm: Some(5) }, LocalPlayer::Autopilot).record(&path).unwrap_err();
    assert_eq!(refusal.to_string(), "a swarm cannot be recorded");
    assert_eq!(
        (std::fs::read(path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"keep".into(), 1)
    );
}

#[test]
fn names_are_short_distinct_and_only_text() {
    let is_taken = |name: &str| name == "n".repeat(24);
    assert_eq!(free_name(" Pip \t Hop\u{1b}[2J\u{202e}", is_taken), "Pip Hop?[2J?");
    assert_eq!(free_name("  ", is_taken), "Player");
    assert_eq!(free_name(&"n".repeat(500), is_taken), "n".repeat(22) + " 2");
    assert_eq!(free_name(&"🐇".repeat(500), is_taken), "🐇".repeat(15));
}

#[test]
fn a_name_cannot_be_invisible_or_differ_invisibly() {
    let is_taken = |name: &str| name == "Zoë";
    for blank in [
        "\u{200b}",
        "\u{3164}\u{2800}",
        "\u{200d} \u{feff}",
        "\u{301}\u{fe0f}",
        "\u{3000}\u{ad}",
        "\u{e0041}",
    ] {
        assert_eq!(free_name(blank, is_taken), "Player", "{blank:?}");
    }
    for twin in ["Z\u{200d}oë\u{200c}", "Zoe\u{308}", "Zoe\u{200b}\u{308}", "\u{3164} Zoë"] {
        assert_eq!(free_name(twin, is_taken), "Zoë 2", "{twin:?}");
    }
    assert_eq!(free_name(&format!("x{}", "\u{30d}".repeat(20)), is_taken).chars().count(), 4);
    for name in ["山田 さくら", "김민준", "علی\u{200c}رضا", "שָׂרָה", "अनन्या", "Nguyễn Thị"]
    {
        assert_eq!(free_name(name, is_taken), name);
    }
}

#[test]
fn a_clean_name_stays_as_it_is() {
    let mut random = crate::game::Random::new(0, 0);
    let pieces = ["e", "é", " ", "\u{301}", "\u{323}", "\u{200b}", "\u{200d}", "🐇", "long-word", "\t"];
    for _ in 0..5000 {
        let name = clean_name(&(0..random.below(20)).map(|_| pieces[random.below(10)]).collect::<String>());
        assert_eq!(clean_name(&name), name);
    }
}

fn join(host: &mut Local, name: &str) -> Simulation {
    let mut joining =
        Joining::start(crate::net::tests::dial(&host.address().unwrap().to_string(), name, None)).unwrap();
    loop {
        // Gives the worker threads real time.
        std::thread::sleep(Duration::from_millis(10));
        host.step(Command::default());
        if let Some(guest) = joining.advance(Duration::from_secs_f32(TICK)).unwrap() {
            return guest;
        }
    }
}

#[test]
fn a_hosted_game_verifies_and_its_guest_records_what_it_saw() {
    let ((_folder, path), mut host) = (file(), local(fighters(), LocalPlayer::Human));
    let guest_path = path.with_extension("guest");
    host.host(&HostConfig { address: Some(([127, 0, 0, 1], 0).into()), ..HostConfig::default() }, None)
        .unwrap();
    host.record(&path).unwrap();
    let mut guest = join(&mut host, "Pip");
    guest.record(&guest_path).unwrap();
    host.reload(load_level(&format!("{YARD}p 3 0 3 4 2 4\n"))).unwrap();
    while guest.loaded_level().level.platforms.len() == 1 {
        assert!(host.interpolation(1.0).current.tick < 20_000, "the reload did not arrive");
        std::thread::sleep(Duration::from_millis(1));
        host.step(Command::default());
        guest.step(Command::default().walking(glam::Vec2::X)).unwrap();
    }
    assert_eq!((guest.me(), guest.roster()[&3].name.as_str()), (Some(3), "Pip 2"));
    let last_seen = guest.interpolation(1.0).current.clone();
    drop(guest);
    host.step(Command::default());
    assert_eq!((host.roster().len(), host.recordings.finish()), (3, true));
    assert_verifies(&path, &host);

    let mut playback = Playback::open(&guest_path).unwrap();
    assert_eq!(playback.default_followed(), Some(3));
    playback.seek(u32::MAX);
    assert_eq!(quantised(playback.interpolation(1.0).current, &[]), quantised(&last_seen, &[]));
    assert_eq!(playback.loaded_level().level.platforms.len(), 2);
    let refusal = verify(&mut Replay::open(&guest_path).unwrap()).err().unwrap();
    assert!(refusal.to_string().contains("can only be watched"));
}

#[test]
fn a_one_line_save_of_a_30_mib_level_sends_and_records_under_64_kib() {
    let (model, buffer) =
        (include_bytes!("../../tests/fixtures/seeds/gltf/triangle.gltf"), noise(30 << 20, 0));
    let mut bundle = Bundle::of(&[("yard.level", b""), ("a.gltf", model), ("a.bin", &buffer)]);
    let mut save = |line: &str| {
        let text = format!("{YARD}m a.gltf\n{line}\n");
        bundle.files.extend(Bundle::of(&[("yard.level", text.as_bytes())]).files);
        let level = level::load(Files::in_memory(Arc::new(bundle.clone()))).without_errors().unwrap();
        assert_eq!(level.bundle.files["a.bin"].len(), 30 << 20);
        Arc::new(LoadedLevel::new(level))
    };
    let ((_folder, path), mut host) = (file(), local(fighters(), LocalPlayer::Nobody));
    let paths = [path.with_extension("guest"), path];
    host.reload(save("")).unwrap();
    host.host(&HostConfig { address: Some(([127, 0, 0, 1], 0).into()), ..HostConfig::default() }, None)
        .unwrap();
    host.record(&paths[1]).unwrap();
    let mut relay = Relay::new(host.address().unwrap(), PERFECT, 0);
    let mut guest = connect(relay.address(), None, |connector| {
        // Gives the host's packing thread real time.
        std::thread::sleep(Duration::from_millis(if connector.status().1 > 0.0 { 0 } else { 30 }));
        host.step(Command::default());
        relay.step();
    })
    .unwrap();
    guest.record(&paths[0]).unwrap();
    let totals = |relay: &Relay| {
        let [guest, host] = paths.each_ref().map(|path| path.metadata().unwrap().len() as usize);
        [relay.bytes_down(), guest, host]
    };
    let before = totals(&relay);
    host.reload(save("p 3 0 3 4 2 4")).unwrap();
    while guest.loaded_level().level.platforms.len() == 1 {
        assert!(host.interpolation(1.0).current.tick < 20_000, "the reload did not arrive");
        std::thread::sleep(Duration::from_millis(10));
        wait_for_loader(&mut guest);
        host.step(Command::default());
        relay.step();
        guest.step(Command::default()).unwrap();
    }
    assert!(host.recordings.finish() && guest.recordings.finish());
    let growth: Vec<_> = totals(&relay).iter().zip(before).map(|(after, before)| after - before).collect();
    println!("bytes sent, recorded by the guest and recorded by the host: {growth:?}");
    assert!(before.iter().all(|&bytes| bytes > 30 << 20) && growth.iter().all(|&bytes| bytes < 64 << 10));
    assert!(guest.loaded_level().level.bundle == host.loaded_level().level.bundle);
    assert_verifies(&paths[1], &host);
}

#[test]
fn a_simulation_can_move_to_another_thread() {
    let mut simulation = Simulation::Local(Box::new(local(fighters(), LocalPlayer::Autopilot)));
    let step =
        move || simulation.step(Command::default()).map(|_| simulation.interpolation(1.0).current.tick);
    assert_eq!(std::thread::spawn(step).join().unwrap().unwrap(), 1);
}

/// Plays a committed replay to its end. These files stand for users' own, so they are never regenerated.
fn watch_fixture(name: &str) -> (Playback, Snapshot, Vec<Event>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/replays");
    let mut playback = Playback::open(&folder.join(name)).unwrap();
    let events = events_to_the_end(&mut playback);
    let last = playback.interpolation(1.0).current.clone();
    (playback, last, events)
}

#[test]
fn a_match_in_format_1_still_plays() {
    let (playback, last, events) = watch_fixture("fighters-1.replay");
    assert_eq!((playback.length(), last.outcome), (600, Outcome::Finished));
    assert_eq!(
        (playback.roster()[&1].name.as_str(), playback.loaded_level().level.platforms.len()),
        ("Clover", 2)
    );
    let frags: Vec<_> = last.players.iter().map(|player| player.score.frags).collect();
    let deaths = events.iter().filter(|event| matches!(event, Event::Died { .. })).count();
    assert_eq!((frags, deaths, events.last()), (vec![2, 2, 2], 6, Some(&Event::MatchOver)));
}

#[test]
fn a_wave_in_format_1_still_plays() {
    let (playback, last, events) = watch_fixture("bunnyroids-1.replay");
    let ModeView::Bunnyroids(wave) = last.mode else { panic!("not a wave") };
    let pops = events.iter().filter(|event| matches!(event, Event::BunnyPopped { .. })).count();
    assert_eq!((playback.length(), wave.tally.hits, pops, wave.bunnies.len()), (180, 7, 7, 6));
    assert!(playback.bunny().unwrap().bundle.main.ends_with("lump.obj"));
}

#[test]
fn every_stored_replay_plays_to_its_end() {
    let lengths = [
        ("explore-1", 420),
        ("match-1", 720),
        ("bunnyroids-2", 240),
        ("match-2", 480),
        ("horde-2", 300),
        ("upgrades-2", 1080),
        ("modded-3", 360),
        ("king-3", 840),
    ];
    for (name, length) in lengths {
        let (playback, last, events) = watch_fixture(&format!("{name}.replay"));
        assert_eq!((playback.position(), last.tick, events.is_empty()), (length, length, false), "{name}");
    }
}

#[test]
fn a_replay_of_horde_seeks_to_a_thinned_crowd_and_then_shows_the_exact_one() {
    let config = config(Mode::HORDE.with_crowd_size(Some(3000)), LocalPlayer::Autopilot);
    let ((_folder, path), mut local) =
        (file(), Local::new(&config, "", load_level("world flat size=120")).unwrap());
    local.record(&path).unwrap();
    let played: Vec<_> = (0..900)
        .map(|_| {
            local.step(Command::default());
            local.interpolation(1.0).current.clone()
        })
        .collect();
    assert!(local.recordings.finish());
    assert_verifies(&path, &local);

    let mut playback = Playback::open(&path).unwrap();
    for tick in [720, 240] {
        playback.seek(tick);
        let [thinned, whole] =
            [playback.interpolation(1.0).current, &played[tick as usize - 1]].map(|it| it.horde().unwrap());
        assert_eq!((thinned.crowd.count, thinned.tally.score), (whole.crowd.count, whole.tally.score));
        assert!(
            thinned.crowd.members().count().abs_diff(whole.crowd.count as usize) < 300 && thinned != whole
        );
        let is_exact = (0..2000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            playback.seek(tick);
            *playback.interpolation(1.0).current == played[tick as usize - 1]
        });
        assert!(is_exact);
    }
}
