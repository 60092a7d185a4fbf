//! Games in which a mod fills every limit can be recorded.

use std::fmt::Write;
use std::sync::Arc;

use super::*;
use crate::assets::Consent;
use crate::game::testing::{FAR_FLOOR, barrage, firing, load_modded, rules};
use crate::game::{
    Command, Game, LoadedLevel, MAX_MATCH_PROJECTILES, Mode, ModeView, PlayerId, Roster, Setup, Snapshot,
};
use crate::protocol::{self, Header, Segment, Step};
use crate::rules::MAX_WEAPONS;
use crate::rules::extremes::BARRAGE;

const UPGRADES: usize = 200;

/// Records one whole segment with every seat taken, and returns its snapshots as they are read back.
fn record(
    mode: Mode,
    loaded: &Arc<LoadedLevel>,
    command: impl Fn(PlayerId, u32) -> Command,
    snapshot_of: impl Fn(&Game) -> Snapshot,
) -> Vec<Snapshot> {
    let folder = tempfile::tempdir().unwrap();
    let (path, roster, setup) = (folder.path().join("game"), Roster::new(), Setup { mode, seed: 0 });
    let header = Header {
        setup: protocol::Setup::new(setup).unwrap(),
        rules_version: Some(mode.info().rules_version),
        players: (0..mode.info().max_players).collect(),
        ..Header::default()
    };
    let mut game = Game::new(setup, loaded.clone(), || unreachable!());
    header.players.iter().for_each(|&id| game.join(id));
    let files = loaded.level.bundle.share(&Consent::default()).unwrap();
    let start = ((&snapshot_of(&game)).into(), &roster);
    let mut recorder = Recorder::create(&path, &header, &files, &loaded.level.rules, None, start).unwrap();
    for tick in 0..Segment::MAX_TICKS {
        let commands = header.players.iter().map(|&id| (id, command(id, tick))).collect();
        let step = Step { commands, ..Step::default() };
        let events = game.step(&step.commands);
        let source = &snapshot_of(&game);
        let (snapshot, events) = &protocol::quantise_tick(source, &events);
        recorder.add(Tick { snapshot, source, events, roster: &roster, step: Some(&step) }).unwrap();
    }
    recorder.finish().unwrap();

    let segment = Replay::open(&path).unwrap().segment(1).unwrap();
    let bytes = segment.encode().len();
    println!("a segment of {} has {bytes} bytes", mode.info().title);
    assert!(bytes < Segment::MAX_BYTES / 2);
    segment.snapshots.iter().map(Snapshot::from).collect()
}

#[test]
fn a_barrage_fits_a_segment_twice_over() {
    let mode = Mode::FIGHTERS;
    let snapshots = record(mode, &load_modded(FAR_FLOOR, BARRAGE), barrage, Game::snapshot);
    assert_eq!(snapshots.iter().map(|it| it.projectiles.len()).max(), Some(MAX_MATCH_PROJECTILES));
}

#[test]
fn so_do_eight_survivors_with_every_weapon_and_upgrade() {
    let mut text = String::new();
    for name in rules().horde.weapons.names() {
        writeln!(text, "[horde.weapons.{name}]\nstart = true\nbutton = 'fire'").unwrap();
    }
    for number in rules().horde.weapons.names().len()..MAX_WEAPONS {
        writeln!(text, "[horde.weapons.w{number}]\nlike = 'ball'\ncooldown = 0.07\nlifetime = 0.1").unwrap();
    }
    for number in rules().horde.upgrades.names().len()..UPGRADES {
        writeln!(text, "[horde.upgrades.upgrade_number_{number}]\nlevels = 20").unwrap();
    }
    let loaded = load_modded(FAR_FLOOR, &text);
    // A run offers at most one upgrade a second, so the snapshots are given them. Their levels never stand still.
    let with_every_upgrade = |game: &Game| {
        let mut snapshot = game.snapshot();
        let ModeView::Horde(run) = &mut snapshot.mode else { unreachable!() };
        for survivor in &mut run.survivors {
            for (upgrade, _) in loaded.level.rules.horde.upgrades.iter() {
                survivor.upgrades.set_level(upgrade, 1 + (snapshot.tick % 20) as u8);
            }
        }
        snapshot
    };
    let snapshots = record(Mode::HORDE, &loaded, |_, _| firing(glam::Vec3::ONE), with_every_upgrade);

    let most_weapons = snapshots.iter().map(|it| it.players[7].inventory.used_slots().count()).max();
    let upgrades = snapshots.last().unwrap().horde().unwrap().survivors[7].upgrades.taken().count();
    assert_eq!((most_weapons, upgrades), (Some(MAX_WEAPONS), UPGRADES));
}
