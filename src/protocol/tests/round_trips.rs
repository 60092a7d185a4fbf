//! Every message, from the game's types to bytes and back. A new message or field fails here until it is sent.

use std::sync::LazyLock;

use super::coverage::Coverage;
use super::samples;
use crate::assets::{Blob, Bundle};
use crate::game::testing::{FLOOR, bunny_model, load_modded, rules};
use crate::game::{self, MatchRules};
use crate::geom::Agent;
use crate::protocol::crowd::CrowdSample;
use crate::protocol::records::SegmentRecord;
use crate::protocol::*;
use crate::rules::{MAX_WEAPONS, Rules};

const MAX_UPGRADES: usize = 200;

/// The built-in rules, with as many weapons and upgrades as a mod can give Horde.
static FULL_RULES: LazyLock<Rules> = LazyLock::new(|| {
    let horde = &rules().horde;
    let weapons = (horde.weapons.names().len()..MAX_WEAPONS)
        .map(|it| format!("[horde.weapons.w{it}]\ndamage = 1\ncooldown = 1\n"));
    let upgrades = (horde.upgrades.names().len()..MAX_UPGRADES)
        .map(|it| format!("[horde.upgrades.u{it}]\nlevels = 2\n"));
    Rules::clone(&load_modded(FLOOR, &weapons.chain(upgrades).collect::<String>()).level.rules)
});

fn full_names() -> Names {
    let horde = game::Snapshot { mode: game::ModeView::Horde(Box::default()), ..Default::default() };
    let names = Names::new(&(&horde).into(), &FULL_RULES);
    assert_eq!((names.weapons.len(), names.upgrades.len()), (MAX_WEAPONS, MAX_UPGRADES));
    names
}

#[test]
fn every_field_of_every_message_survives_a_round_trip() {
    let mut coverage = Coverage::default();
    let round_trips =
        [events, snapshots, setups, crowd, segment, files, header, handshake, commands, updates, lobby];
    round_trips.iter().for_each(|round_trip| round_trip(&mut coverage));
    assert_eq!(coverage.gaps(), [""; 0], "no round trip has a value for these");
}

fn events(wire: &mut Coverage) {
    for event in samples::events(&full_names()) {
        let received = wire.send(&Event::new(9, event));
        assert_eq!((received.tick, received.to_game()), (9, Some(event)));
    }
}

fn snapshots(wire: &mut Coverage) {
    let mut baseline = Snapshot::default();
    for snapshot in samples::snapshots(&full_names()) {
        let whole = wire.send(&Snapshot::from(&snapshot));
        assert_eq!(game::Snapshot::from(&whole), snapshot);
        let delta = Snapshot::decode(&whole.delta_from(&baseline).encode_to_vec()[..]).unwrap();
        baseline = baseline.apply_delta(&delta);
        assert_eq!(baseline, whole);
    }
}

fn setups(wire: &mut Coverage) {
    for setup in samples::setups() {
        assert_eq!(wire.send(&Setup::new(setup).unwrap()).to_game(), Some(setup));
    }
}

/// The near bunnies that playback shows, and how many it shows in all.
fn shown_crowd(snapshot: &Snapshot, samples: &[CrowdSample]) -> (Vec<Agent>, usize) {
    let shown = with_crowds(vec![snapshot.into()], samples, &FULL_RULES).remove(0);
    let members = || shown.crowd().unwrap().members();
    let near = members().filter(|bunny| bunny.position.distance(samples::HERE) < 50.0);
    let mut near: Vec<_> = near.map(|&bunny| Agent { facing: [0; 2], ..bunny }).collect();
    near.sort_by_key(|bunny| bunny.seed);
    (near, members().count())
}

fn crowd(wire: &mut Coverage) {
    let names = full_names();
    let snapshot = samples::snapshot_with_crowd(&names);
    let sample = wire.send(&sample_crowd(snapshot.tick, &snapshot, samples::HERE, true).unwrap());
    let near = samples::near_bunnies(&names, snapshot.tick);
    let total = near.len() + samples::FAR_BUNNIES;
    assert_eq!(shown_crowd(&(&snapshot).into(), &[sample]), (near, total));
}

#[test]
fn a_far_stampede_runs_on_in_playback_and_stays_within_its_tiles() {
    let snapshot = samples::snapshot_with_crowd(&full_names());
    let sample = sample_crowd(snapshot.tick, &snapshot, samples::HERE, true).unwrap();
    let later = game::Snapshot { tick: snapshot.tick + Segment::MAX_TICKS, ..snapshot };
    let shown = with_crowds(vec![later], &[sample], &FULL_RULES).remove(0);
    let far = samples::HERE + 150.0 * glam::Vec3::X + 2.0 * samples::FAR_VELOCITY;
    let runners: Vec<_> =
        shown.crowd().unwrap().within(far, 6.0).map(|it| (it.velocity(), it.mood)).collect();
    assert_eq!(runners, [(samples::FAR_VELOCITY, game::crowd::mood::STAMPEDING); samples::FAR_BUNNIES]);
}

#[test]
fn a_tier_that_does_not_exist_is_refused() {
    let horde = Setup::new(game::Setup { mode: game::Mode::HORDE, seed: 0 }).unwrap();
    for tier_index in [5, 255, 256, u32::MAX] {
        assert_eq!(Setup { tier_index, ..horde }.to_game(), None);
    }
}

fn steps() -> Vec<Step> {
    let commands = vec![(0, samples::command()), (15, game::Command::default())];
    vec![Step::default(), Step { changes: samples::changes(), commands, state_hash: u32::MAX }]
}

/// A segment of Horde, as a build would record it whose rules have these names.
fn segment_with(names: Names) -> Segment {
    let snapshot = samples::snapshot_with_crowd(&names);
    Segment {
        snapshots: vec![(&snapshot).into(), Snapshot { tick: 303, ..(&snapshot).into() }],
        events: samples::events(&names).into_iter().map(|event| Event::new(301, event)).collect(),
        rosters: vec![Roster::new(300, &samples::roster())],
        crowds: Vec::from_iter(sample_crowd(snapshot.tick, &snapshot, samples::HERE, true)),
        steps: steps(),
        names,
    }
}

fn segment(wire: &mut Coverage) {
    let segment = segment_with(full_names());
    let bytes = segment.encode();
    wire.send(&SegmentRecord::decode(&bytes[..]).unwrap());
    assert_eq!(Segment::decode(&bytes), Some(segment));
}

/// All that playback takes from a segment's ids.
fn as_played(segment: &Segment) -> impl PartialEq + std::fmt::Debug + use<> {
    let snapshots: Vec<_> = segment.snapshots.iter().map(game::Snapshot::from).collect();
    let events: Vec<_> = segment.events.iter().map(|event| event.to_game()).collect();
    (snapshots, events, shown_crowd(&segment.snapshots[0], &segment.crowds), segment.names.clone())
}

#[test]
fn a_segment_whose_ids_were_numbered_otherwise_plays_the_same() {
    let mut names = full_names();
    let Names { weapons, items, enemies, upgrades, characters, attacks, schedule } = &mut names;
    for list in [weapons, items, enemies, upgrades, characters, attacks, schedule] {
        list.rotate_left(2);
    }
    let stored = Segment::decode(&segment_with(names).encode()).unwrap();
    let expected = as_played(&segment_with(full_names()));
    assert_ne!(as_played(&stored), expected);
    assert_eq!(as_played(&stored.renumbered_for(&FULL_RULES)), expected);
}

#[test]
fn what_has_lost_its_name_is_left_out_of_a_snapshot() {
    let segment = segment_with(full_names()).renumbered_for(rules());
    let snapshot = game::Snapshot::from(&segment.snapshots[0]);
    let weapons = snapshot.players[0].inventory.used_slots().count();
    let upgrades = snapshot.horde().unwrap().survivors[0].upgrades.taken().count();
    assert_eq!(
        (weapons, upgrades),
        (rules().horde.weapons.names().len(), rules().horde.upgrades.names().len())
    );
}

fn match_setup() -> Setup {
    let rules = MatchRules { kind: game::MatchKind::Teams, ..MatchRules::DEFAULT };
    Setup::new(game::Setup { mode: game::Mode::Fighters(rules), seed: 1 }).unwrap()
}

fn files(wire: &mut Coverage) {
    let blob = Blob::new(vec![7; 1000]);
    for file in [File::compressed(&blob), File::uncompressed(&blob)] {
        let StateTransfer { level: _, state } = wire.send(&StateTransfer { level: 2, state: file });
        assert_eq!(state.unpack(1000).as_deref(), Some(&blob[..]));
    }
    wire.send(&Chunk {
        transfer_bytes: Some(0),
        data: Bytes::from_static(b"part"),
        number: 9,
        is_state: true,
    });

    let old = Manifest::of(&Bundle::of(&[("a.level", b"old"), ("gone.png", b"")]));
    let mut bundle = Bundle::of(&[("a.level", b"new"), ("fast.toml", b"")]);
    bundle.folders.insert("assets".to_owned());
    bundle.mods.push("fast.toml".to_owned());
    let new = Manifest::of(&bundle);
    let received = wire.send(&LevelHeader {
        setup: match_setup(),
        manifest: new.delta_from(&old),
        evict_unused: true,
        version: 2,
        compatibility: Compatibility::new(match_setup(), &FULL_RULES),
    });
    assert_eq!(old.apply_delta(received.manifest), Some(new));
}

fn header(wire: &mut Coverage) {
    wire.send(&Header {
        setup: match_setup(),
        level_name: "foundry".to_owned(),
        rules_version: Some(0),
        players: vec![0, 15],
        loadouts: vec![samples::LOADOUT.into(); 2],
        state_hash_version: 2,
        mods: vec!["instagib".to_owned()],
    });
    let model = bunny_model();
    let received = wire.send(&EnemyModel { yaw: 1.5, ..EnemyModel::new(model) });
    let corners = |set: &crate::geom::TriangleSet| {
        let mut corners: Vec<_> =
            set.triangles().iter().map(|it| it.0.map(|at| at.to_array().map(f32::to_bits))).collect();
        corners.sort_unstable();
        corners
    };
    assert!(received.is_valid() && corners(&received.hit_shape()) == corners(&model.hit_shape));
    assert_eq!(Manifest::default().apply_delta(received.manifest), Some(Manifest::of(&model.bundle)));
}

fn handshake(wire: &mut Coverage) {
    let horde = Setup::new(game::Setup { mode: game::Mode::HORDE, seed: 0 }).unwrap();
    let received = wire.send(&ServerInfo {
        salt: vec![1; 32],
        needs_password: true,
        seconds: 2,
        is_wrong_key: true,
        game: GameInfo::new("foundry", match_setup(), [3, 4]),
        is_banned: true,
        compatibility: Compatibility::new(horde, rules()),
    });
    assert_eq!(received.compatibility.check(rules()), Ok(()));
    let kind = game::MatchKind::Teams;
    assert!(matches!(received.game.game_mode(), Some(game::Mode::Fighters(rules)) if rules.kind == kind));
}

fn commands(wire: &mut Coverage) {
    let commands = [(0, samples::command()), (0, game::Command::default())];
    let received = wire.send(&ClientMessage {
        is_ready: true,
        acked_tick: 1,
        first_command: 2,
        commands: Commands::new(&commands),
        state_requests: 3,
        line: "/vote 1".to_owned(),
        line_number: 4,
        level: 5,
        loadout: Some(samples::LOADOUT.into()),
        loadout_number: 6,
        can_see: true,
        chunks: ChunkAck::new(2, [3, 12].into_iter()),
    });
    assert_eq!(Vec::from_iter((0..99).filter(|&number| received.chunks.has(number))), [0, 1, 3, 12]);
    assert_eq!(received.loadout.map(Into::into), Some(samples::LOADOUT));
    assert_eq!(received.commands.iter().collect::<Vec<_>>(), commands);

    let batch = StepBatch {
        first_tick: 1,
        level: 2,
        player: 3,
        steps: Steps::new(&steps()),
        acked_commands: vec![0, 4],
    };
    assert_eq!(wire.send(&batch).steps.unpack(2), Some(steps()));
}

fn updates(wire: &mut Coverage) {
    let names = full_names();
    let (player, snapshot) = (samples::player(&names), (&samples::snapshots(&names)[0]).into());
    let update =
        wire.send(&Update { baseline_tick: 1, snapshot, player: (&player).into(), acked_command: 2 });
    assert!(update.is_valid());
    assert_eq!(game::Player::from(&update.player), player);
    wire.send(&SnapshotFragment { tick: 1, index: 2, last_index: 3, data: update.encode_to_vec().into() });
}

fn lobby(wire: &mut Coverage) {
    let received = wire.send(&ReliableMessage {
        events: vec![Event::new(1, game::Event::MatchOver)],
        roster: Some(Roster::new(2, &samples::roster())),
        chat: Some(ChatLine { from: Some("Zoë".to_owned()), text: "gg".to_owned() }),
        lobby: Some(Lobby::new(&samples::lobby())),
        acked_line: 3,
        farewell: Farewell::Kicked.into(),
    });
    assert_eq!(received.roster.unwrap().to_game(), samples::roster());
    assert_eq!(received.lobby.unwrap().to_game(), samples::lobby());
}
