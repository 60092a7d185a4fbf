//! Games in which a mod fills every limit can be recorded.

use std::fmt::Write;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::*;
use crate::assets::Consent;
use crate::game::combat::{Blast, Hit, Projectile};
use crate::game::crowd::mood::STAMPEDING;
use crate::game::testing::{FAR_FLOOR, barrage, firing, load_modded, rocket, rules};
use crate::game::{
    Buttons, Clump, Command, EliteView, Event, Game, Hazard, HordeView, LoadedLevel, MAX_COSMETIC_EVENTS,
    MAX_MATCH_PROJECTILES, Mode, ModeView, PlayerId, Random, Roster, Setup, Size, Snapshot, TICK, Zone,
    ticks,
};
use crate::geom::{Aabb, Agent, Aim, CrowdTiles};
use crate::protocol::{self, Header, Segment, Step};
use crate::rules::extremes::BARRAGE;
use crate::rules::{Id, MAX_WEAPONS, ZoneKind};

const UPGRADES: usize = 200;

/// Records one whole segment with every seat taken, and returns its snapshots as they are read back, and the bytes that it
/// takes in the file. `snapshot_of` may change the events too.
fn record(
    mode: Mode,
    loaded: &Arc<LoadedLevel>,
    command: impl Fn(PlayerId, u32) -> Command,
    mut snapshot_of: impl FnMut(&Game, &mut Vec<Event>) -> Snapshot,
) -> (Vec<Snapshot>, u64) {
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
    let start = ((&snapshot_of(&game, &mut Vec::new())).into(), &roster);
    let mut recorder = Recorder::create(&path, &header, &files, &loaded.level.rules, None, start).unwrap();
    let bytes_before = path.metadata().unwrap().len();
    for tick in 0..Segment::MAX_TICKS {
        let commands = header.players.iter().map(|&id| (id, command(id, tick))).collect();
        let step = Step { commands, ..Step::default() };
        let mut events = game.step(&step.commands);
        let source = &snapshot_of(&game, &mut events);
        let (snapshot, events) = &protocol::quantise_tick(source, &events);
        recorder.add(Tick { snapshot, source, events, roster: &roster, step: Some(&step) }).unwrap();
    }
    recorder.finish().unwrap();

    let segment = Replay::open(&path).unwrap().segment(1).unwrap();
    let bytes = segment.encode().len();
    println!("a segment of {} has {bytes} bytes", mode.info().title);
    assert!(bytes < Segment::MAX_BYTES / 2);
    (segment.snapshots.iter().map(Snapshot::from).collect(), path.metadata().unwrap().len() - bytes_before)
}

#[test]
fn a_barrage_fits_a_segment_twice_over() {
    let mode = Mode::FIGHTERS;
    let (snapshots, _) = record(mode, &load_modded(FAR_FLOOR, BARRAGE), barrage, |game, _| game.snapshot());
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
    let with_every_upgrade = |game: &Game, _: &mut Vec<Event>| {
        let mut snapshot = game.snapshot();
        let ModeView::Horde(run) = &mut snapshot.mode else { unreachable!() };
        for survivor in &mut run.survivors {
            for (upgrade, _) in loaded.level.rules.horde.upgrades.iter() {
                survivor.upgrades.set_level(upgrade, 1 + (snapshot.tick % 20) as u8);
            }
        }
        snapshot
    };
    let (snapshots, _) = record(Mode::HORDE, &loaded, |_, _| firing(Vec3::ONE), with_every_upgrade);

    let most_weapons = snapshots.iter().map(|it| it.players[7].inventory.used_slots().count()).max();
    let upgrades = snapshots.last().unwrap().horde().unwrap().survivors[7].upgrades.taken().count();
    assert_eq!((most_weapons, upgrades), (Some(MAX_WEAPONS), UPGRADES));
}

/// A snapshot with every list of a run at its limit, and as much in motion as a run can have.
fn busiest_snapshot(players: &Snapshot, herd: &CrowdTiles, tick: u32) -> Snapshot {
    // Each thing lives for so many ticks, and its successor has another number and another place.
    let life = |slot: u32, ticks: u32| {
        let time = tick + slot * 37;
        let (number, age) = (time / ticks * 2048 + slot, time % ticks);
        let mut random = Random::new(number.into(), ticks.into());
        let (start, heading) = (random.in_cube(100.0) * Vec3::new(1.0, 0.05, 1.0), random.heading());
        (number as u16, age, start, heading)
    };
    let elite = |slot: u32| {
        let (id, age, start, heading) = life(slot, 3600);
        let velocity = if slot < 64 { Vec3::ZERO } else { 5.0 * heading };
        let (position, health) = (start + velocity * (age as f32 * TICK), 1.0 - age as f32 / 3600.0);
        EliteView { id, position, velocity, facing: heading.xz(), health, age, ..EliteView::default() }
    };
    let hazard = |slot| {
        let (id, age, from, heading) = life(slot, 120);
        Hazard { id, from, to: from + 30.0 * heading, age, ..Hazard::default() }
    };
    let zone = |slot| {
        let (_, age, at, _) = life(slot, 240);
        Zone {
            kind: ZoneKind::Fire,
            blast: Blast { at, radius: 3.5, hit: Hit::default() },
            ticks_left: 240 - age,
        }
    };
    let clump = |slot| {
        let (id, age, start, heading) = life(slot, 40);
        let flight = age.saturating_sub(30) as f32;
        Clump {
            id,
            at: start + 0.57 * flight * heading,
            carrots: age as f32,
            drawn_to: (flight > 0.0).then_some(0),
        }
    };
    let projectile = |slot: u32| {
        let (_, age, start, heading) = life(slot, 59);
        Projectile { age: age as u16, ..rocket(slot as u8 % 8, start + 0.47 * age as f32 * heading, heading) }
    };
    let run = HordeView {
        crowd: herd.clone(),
        elites: (0..96).map(elite).collect(),
        hazards: (0..64).map(hazard).collect(),
        zones: (0..64).map(zone).collect(),
        carrots: (0..160).map(clump).collect(),
        clock: tick,
        ..players.horde().unwrap().clone()
    };
    Snapshot {
        projectiles: (0..472).map(projectile).collect(),
        mode: ModeView::Horde(Box::new(run)),
        ..players.clone()
    }
}

/// 120,000 bunnies on hills, all running at the origin.
fn stampeding_herd() -> CrowdTiles {
    let (mut random, gaits) = (Random::new(0, 0), Arc::new([]));
    let mut herd = CrowdTiles::covering(Aabb::centred(Vec3::ZERO, Vec3::splat(200.0)), gaits);
    for _ in 0..120_000 {
        let at = random.in_cube(200.0);
        let position = at.with_y(6.0 * (at.x / 25.0).sin() * (at.z / 30.0).cos());
        let (kind, seed) = (random.below(8).saturating_sub(4) as u8, random.below(256) as u8);
        let mut bunny = Agent { position, kind, seed, health: 1, mood: STAMPEDING, ..Agent::default() };
        bunny.set_velocity(random.in_cube(1.0) - 8.0 * position.normalize());
        let tile = herd.tile_mut(herd.tile_at(position));
        tile.bounds = tile.bounds.union(Aabb::centred(position, Vec3::splat(16.0)));
        tile.members.push(bunny);
    }
    CrowdTiles { count: 120_000, ..herd }
}

#[test]
fn ten_minutes_of_the_busiest_run_are_under_20_mib() {
    let (herd, mut random) = (stampeding_herd(), Random::new(1, 0));
    let busiest = |game: &Game, events: &mut Vec<Event>| {
        events.clear();
        for by in (0..8).cycle().take(MAX_COSMETIC_EVENTS / 4) {
            let ([at, from, to, muzzle], weapon) = ([(); 4].map(|()| random.in_cube(40.0)), Id::new(by));
            events.extend([
                Event::Fired { by, weapon, at: muzzle },
                Event::Beam { by, weapon, from, to, radius: 1.0 },
                Event::Blasted { at, radius: 4.5, weapon: Some(weapon) },
                Event::BunnyPopped { size: Size::Small, at: at + to / 10.0 },
            ]);
        }
        busiest_snapshot(&game.snapshot(), &herd, game.tick())
    };
    let swerving = |id: PlayerId, tick: u32| {
        let yaw = (f32::from(id) + tick as f32 / 23.0).sin() * 3.0;
        Command::aiming(Aim { yaw, pitch: yaw / 17.0 }).walking(Vec2::Y).pressing(Buttons::FIRE, true)
    };
    let (snapshots, bytes) = record(Mode::HORDE, &load_modded("world flat size=400", ""), swerving, busiest);
    let run = snapshots[40].horde().unwrap();
    assert_eq!([run.elites.len(), run.hazards.len(), run.zones.len(), run.carrots.len()], [96, 64, 64, 48]);
    assert!(herd.nearest(snapshots[40].players[0].position, 30.0, 320, |_| true).len() == 320);
    let whole_run = bytes * u64::from(ticks(600.0) / Segment::MAX_TICKS);
    println!("{:.1} MiB in ten minutes", whole_run as f64 / f64::from(1 << 20));
    assert!(whole_run < 20 << 20);
}
