//! A value of each variant of the game's types that are stored or sent.
//!
//! No stored struct is written with `..` here, so a new field does not compile until it has a value. Each value lies on its
//! grid, so it has to come back exactly. A field that is not stored has the value that it is read as, and a comment.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::game::combat::{Blast, Fuse, Hit, Projectile};
use crate::game::crowd::mood::STAMPEDING;
use crate::game::movement::Body;
use crate::game::*;
use crate::geom::{Agent, Aim, CrowdTiles, Stance};
use crate::protocol::{Names, crowd, quantise};
use crate::rules::{Condition, Conditions, Feats, Id, MAX_TIER, MAX_WEAPONS, ZoneKind};

/// A list of an enum's values. It does not compile unless it has every variant.
macro_rules! every_variant {
    ($type:ident: $($variant:ident $({ $($named:tt)* })? $(( $($unnamed:tt)* ))?),+ $(,)?) => {{
        #[allow(unreachable_patterns, reason = "a variant may be given twice")]
        let _ = |value: $type| match value { $($type::$variant { .. } => {})+ };
        Vec::from([$($type::$variant $({ $($named)* })? $(( $($unnamed)* ))?),+])
    }};
}

pub const HERE: Vec3 = Vec3::new(1.25, -2.5, 9000.75);
const THERE: Vec3 = Vec3::new(-40.5, 6.25, -7.75);
const VELOCITY: Vec3 = Vec3::new(1.5, -0.5, 2.0);
pub const LOADOUT: Loadout = Loadout { character: Id::new(3), feats: Feats(0x8000_0001_7000_0002) };

fn aim() -> Aim {
    quantise::aim(512, -256)
}

fn id<T>(names: &[String], name: &str) -> Id<T> {
    Id::new(names.iter().position(|known| known == name).unwrap() as u8)
}

fn sizes() -> Vec<Size> {
    every_variant![Size: Large, Medium, Small]
}

fn teams() -> Vec<Team> {
    every_variant![Team: Red, Blue]
}

fn match_kinds() -> Vec<MatchKind> {
    every_variant![MatchKind: Deathmatch, Teams, CaptureTheFlag]
}

pub fn events(names: &Names) -> Vec<Event> {
    let (at, size, weapon) = (HERE, Size::Medium, id(&names.weapons, "rail"));
    let (warren, attack) = (id(&names.enemies, "warren"), id(&names.attacks, "hawk"));
    let mut events = every_variant![Event:
        Jumped { who: 1, at },
        ShotBurst { at },
        Mover { what: MoverEvent::Started, at },
        Mover { what: MoverEvent::Stopped, at },
        BunnyHopped { size, at },
        BunnyPopped { size, at },
        BunnyBurrowed { size, at },
        WaveWon,
        Caught,
        Hurt { victim: 2, by: 3, damage: u16::MAX, from: at },
        Died { victim: 4, by: 5, fell: true, at },
        Died { victim: 0, by: 0, fell: false, at },
        Spawned { who: 6, at, aim: aim() },
        MatchOver,
        Fired { by: 7, weapon, at },
        Blasted { at, radius: 3.75, weapon: None },
        Blasted { at, radius: 3.75, weapon: Some(weapon) },
        Upgraded { who: 1, upgrade: id(&names.upgrades, "thorns") },
        Gathered { who: 1 },
        Announced { arrival: id(&names.schedule, "finale") },
        StampedeCalled { at },
        Elite { kind: warren, what: EliteEvent::Grew, at },
        EliteHit { by: 1, at, is_weak_point: true },
        EliteHit { by: 1, at, is_weak_point: false },
        Telegraphed { attack, at },
        Struck { attack, at },
        BunnyCalled { kind: id(&names.enemies, "sprinter"), at },
        Rewarded { who: 8 },
        PickedUp { who: 9, kind: id(&names.items, "megahealth"), at },
        Teleported { who: 10, from: at, to: THERE, aim: Some(aim()) },
        Teleported { who: 10, from: at, to: THERE, aim: None },
        Beam { by: 11, weapon, from: at, to: THERE, radius: 0.25 },
        Flag { team: Team::Red, what: FlagEvent::Returned, by: None },
    ];
    events.extend(sizes().into_iter().map(|size| Event::BunnyPopped { size, at }));
    for what in every_variant![EliteEvent: Arrived, Grew, NewPhase, Enraged, Destroyed] {
        events.push(Event::Elite { kind: warren, what, at });
    }
    for what in every_variant![FlagEvent: Taken, Dropped, Returned, Captured] {
        events.extend(teams().into_iter().map(|team| Event::Flag { team, what, by: Some(team as PlayerId) }));
    }
    events
}

fn match_rules(kind: MatchKind) -> MatchRules {
    MatchRules { frags: u16::MAX, seconds: MatchRules::MAX_SECONDS, kind, captures: 7 }
}

/// A swarm is left out, as it is neither stored nor sent.
pub fn setups() -> Vec<Setup> {
    let mut modes = every_variant![Mode:
        Bunnyroids { swarm: None },
        Fighters(MatchRules::DEFAULT),
        Explore,
        Horde(RunOptions::DEFAULT),
        Horde(RunOptions { population: Some(0), tier: 2, is_endless: false }),
        Horde(RunOptions { population: Some(Mode::MAX_CROWD), tier: MAX_TIER, is_endless: true }),
    ];
    modes.extend(match_kinds().into_iter().map(|kind| Mode::Fighters(match_rules(kind))));
    modes.into_iter().map(|mode| Setup { mode, seed: u64::MAX }).collect()
}

pub fn changes() -> Vec<Change> {
    let mut changes = every_variant![Change: Joined(1), Left(2), Away(5), Held(false), Held(true), SwitchedTeam(3), Equipped(0, Loadout::default()), Equipped(4, LOADOUT), Intermission(MatchRules::DEFAULT, 0)];
    changes.extend(match_kinds().into_iter().map(|kind| Change::Intermission(match_rules(kind), 480)));
    changes
}

pub fn command() -> Command {
    Command {
        right: -127,
        forward: 5,
        yaw: i16::MIN,
        pitch: 300,
        buttons: Buttons(u16::MAX),
        seen: Some(Moment(0)),
    }
}

/// It has every weapon that there is a name for, each with ammo of its own.
fn inventory(names: &Names, pickups: u16) -> Inventory {
    let mut slots = [WeaponSlot::default(); MAX_WEAPONS];
    for (slot, name) in slots.iter_mut().zip(&names.weapons) {
        let ammo = name.bytes().fold(0, u8::wrapping_add);
        *slot = WeaponSlot { is_unlocked: ammo % 2 == 0, ammo, cooldown: 3600 };
    }
    Inventory { armour: 200, quad_ticks: 1800, pickups, slots }
}

/// Nothing of it is quantised. Its count of pickups comes with the snapshot instead.
pub fn player(names: &Names) -> Player {
    Player {
        id: 15,
        body: Body { position: HERE / 7.0, velocity: VELOCITY / 7.0, on_ground: true },
        aim: Aim { yaw: 0.123_456, pitch: -0.654_321 },
        health: 99.3,
        inventory: inventory(names, 0),
    }
}

fn player_views(names: &Names) -> Vec<PlayerView> {
    let view = |(team, id): (Option<Team>, PlayerId)| PlayerView {
        id,
        position: HERE,
        velocity: VELOCITY,
        aim: aim(),
        on_ground: id % 2 == 0,
        protected: id % 3 == 0,
        health: 255 - id,
        score: Score { frags: u16::MAX, deaths: 2, falls: 3, captures: 4 },
        inventory: Inventory { armour: id, ..inventory(names, 5) },
        team,
    };
    teams().into_iter().map(Some).chain([None]).zip(5..).map(view).collect()
}

fn projectiles(names: &Names, age: u16) -> Vec<Projectile> {
    let projectile = |fuse| Projectile {
        weapon: id(&names.weapons, "grenade"),
        position: THERE,
        velocity: VELOCITY,
        fuse,
        radius: 0.25,
        blast_radius: 3.75,
        generation: 2,
        age,
        // What it does to a target is for the rules alone.
        hit: Hit { by: 6, weapon: None, damage: 0.0, chains: 0, knockback: 0.0 },
        pierces: 0,
        ricochets: 0,
        fragments: 0,
    };
    let fuses =
        every_variant![Fuse: Ticks(1), Distance { direction: VELOCITY.normalize_or_zero(), flown: 12.5 }];
    fuses.into_iter().map(projectile).collect()
}

fn wave() -> WaveView {
    let bunny = |size| Bunny {
        position: HERE,
        velocity: Vec2::new(0.25, -3.5),
        facing: Vec2::new(1.0, -1.0),
        hop: u16::MAX,
        coat: 40_000,
        size,
        age: 255,
        // Only the rules use these.
        hidden_seconds: 0,
        uses_player_shape: false,
    };
    WaveView {
        tally: Tally { wave: 1, score: u32::MAX, hits: 3, shots: 4 },
        ticks: 5,
        bunnies: Arc::new(sizes().into_iter().map(bunny).collect()),
        caught_by: Some(0),
        // A swarm is not stored.
        swarm: None,
    }
}

fn fight(kind: MatchKind) -> MatchView {
    let flag =
        |team| FlagView { team, home: HERE, position: THERE, carrier: (team == Team::Blue).then_some(0) };
    let flags = teams().into_iter().map(flag).collect();
    MatchView { ticks_left: 600, kind, score_limit: u16::MAX, team_scores: [2, 3], flags }
}

fn survivor(names: &Names, player: PlayerId, felled_by: Option<Harm>) -> SurvivorView {
    let mut upgrades = Upgrades::default();
    for name in &names.upgrades {
        upgrades.set_level(id(&names.upgrades, name), player + name.len() as u8);
    }
    if felled_by.is_some() {
        upgrades.offer = ["snack", "ricochet", "thorns"].map(|name| id(&names.upgrades, name)).into();
    }
    upgrades.loadout = Loadout { character: id(&names.characters, "tinker"), ..LOADOUT };
    (upgrades.owed, upgrades.rerolls_used) = (255, 2);
    let conditions = every_variant![Condition: Always, Airborne, Fast, Hurt, Unhurt];
    upgrades.conditions = Conditions::those_where(|it| it == conditions[1 + usize::from(player) % 4]);
    let records = Records {
        pops: vec![(id(&names.weapons, "zapper"), u32::MAX), (id(&names.weapons, "ball"), player.into())],
        weak_point_hits: 4,
        rocket_jumps: 5,
        top_speed: 14.25,
        longest_unhurt: 6,
        felled_by,
    };
    SurvivorView { id: player, upgrades, kills: u32::MAX, chain: 2, revive_ticks: 3, records }
}

/// `harms` are what felled each player.
fn run(names: &Names, harms: &[Harm]) -> HordeView {
    let (boss, attack) = (id(&names.enemies, "digger"), id(&names.attacks, "tunnel"));
    let elite = |is_attacking: bool| EliteView {
        id: u16::MAX - u16::from(is_attacking),
        kind: boss,
        is_boss: is_attacking,
        position: HERE,
        velocity: VELOCITY,
        facing: quantise::DIRECTION.vec2(38, -50).normalize_or(Vec2::X),
        health: 0.75,
        age: 900,
        phase: 2,
        attack: is_attacking.then_some((attack, 30)),
        is_underground: is_attacking,
    };
    let hazard = |follows| Hazard { id: u16::MAX, attack, from: HERE, to: THERE, age: 30, follows };
    // What a zone's blast does is for the rules alone.
    let zone =
        |kind| Zone { kind, blast: Blast { at: THERE, radius: 4.5, hit: Hit::default() }, ticks_left: 90 };
    let clump = |drawn_to| Clump { id: u16::MAX, at: THERE, carrots: 15.0, drawn_to };
    let players = player_views(names).into_iter().enumerate();
    HordeView {
        options: RunOptions { population: Some(0), tier: MAX_TIER, is_endless: true },
        // The crowd's members come from a sample.
        crowd: CrowdTiles { count: Mode::MAX_CROWD, ..CrowdTiles::default() },
        charging: 20_000,
        stampede: Some(Stampede { at: THERE, size: 8000, starts_in: 300 }),
        is_lull: true,
        elites: [false, true].map(elite).into(),
        hazards: [None, Some(0)].map(hazard).into(),
        zones: every_variant![ZoneKind: Decoy, Vortex, Fire].into_iter().map(zone).collect(),
        carrots: [None, Some(0)].map(clump).into(),
        level: 35,
        level_progress: 0.25,
        survivors: players
            .map(|(index, player)| survivor(names, player.id, harms.get(index).copied()))
            .collect(),
        clock: 36_000,
        tally: RunTally {
            score: u32::MAX,
            kills: 2,
            peak_bunnies: 3,
            peak_charging: 5,
            best_chain: 4,
            destroyed: vec![(boss, 1), (id(&names.enemies, "burrow"), 12)],
            // The chart of the herd's size is not stored.
            populations: Arc::default(),
        },
    }
}

/// The last is of Horde.
pub fn snapshots(names: &Names) -> Vec<Snapshot> {
    let mut views: Vec<_> = match_kinds().into_iter().map(|kind| ModeView::Fighters(fight(kind))).collect();
    let harms = every_variant![Harm: Fall, HurtZone, Bite(id(&names.enemies, "giant")), Attack(id(&names.attacks, "hawk"))];
    views.extend(every_variant![ModeView:
        Walking,
        Flying,
        Bunnyroids(wave()),
        Bunnyroids(WaveView::default()),
        Fighters(MatchView::default()),
        Horde(Box::default()),
        Horde(Box::new(run(names, &harms[..2]))),
        Horde(Box::new(run(names, &harms[2..]))),
    ]);
    let outcomes = every_variant![Outcome: Playing, Won, Lost, Finished];
    let snapshot = |mode: &ModeView, outcome| Snapshot {
        tick: 300,
        outcome,
        players: player_views(names),
        // Only Horde stores their age.
        projectiles: projectiles(names, if matches!(mode, ModeView::Horde(_)) { 70 } else { 0 }),
        taken_items: vec![0, 255],
        movers: Movers(vec![
            MoverState::default(),
            MoverState { progress: 40_000, pause: 9, is_outbound: 1, strain: 3 },
        ]),
        mode: mode.clone(),
    };
    views.iter().flat_map(|mode| outcomes.iter().map(|&outcome| snapshot(mode, outcome))).collect()
}

/// One bunny in each stance near [`HERE`], in the order of a sample.
pub fn near_bunnies(names: &Names, tick: u32) -> Vec<Agent> {
    let bunny = |((stance, name), number): ((Stance, &str), u8)| {
        let mut bunny = Agent {
            position: HERE + Vec3::X * f32::from(number),
            velocity: [0; 3],
            tick: tick as u16,
            kind: id::<()>(&names.enemies, name).index,
            seed: 200 + number,
            stance,
            health: 100 + number,
            mood: number,
            // Playback turns it toward where it goes, and shows it full-grown. Only the rules use its node.
            facing: [0; 2],
            age: u8::MAX,
            node: 0,
        };
        bunny.set_velocity(VELOCITY);
        bunny
    };
    let stances = [Stance::HOPPING, Stance::TUMBLING, Stance::BURROWED];
    stances.into_iter().zip(["sprinter", "giant", "burrower"]).zip(1..).map(bunny).collect()
}

pub const FAR_BUNNIES: usize = 5;
pub const FAR_VELOCITY: Vec3 = Vec3::new(-8.0, 1.0, 4.0);

/// A snapshot of Horde whose crowd has those, and some that only the census counts.
pub fn snapshot_with_crowd(names: &Names) -> Snapshot {
    let mut snapshot = snapshots(names).pop().unwrap();
    let ModeView::Horde(run) = &mut snapshot.mode else { unreachable!() };
    run.crowd = CrowdTiles::covering(crate::geom::Aabb::centred(HERE, Vec3::splat(200.0)), Arc::new([]));
    run.crowd.tick = snapshot.tick;
    let mut far = Agent {
        position: HERE + Vec3::X * 150.0,
        tick: snapshot.tick as u16,
        mood: STAMPEDING,
        ..Agent::default()
    };
    far.set_velocity(FAR_VELOCITY);
    for bunny in near_bunnies(names, snapshot.tick).into_iter().chain([far; FAR_BUNNIES]) {
        crowd::place(&mut run.crowd, bunny, 0.0);
        run.crowd.count += 1;
    }
    snapshot
}

pub fn roster() -> Roster {
    let info = |name: &str, ping| PlayerInfo { name: name.to_owned(), ping };
    Roster::from([(0, info("Zoë", None)), (1, info("", Some(0))), (15, info("Far", Some(u16::MAX)))])
}

pub fn lobby() -> Lobby {
    Lobby {
        gathering: Some(crate::game::Gathering { ready: [0, 3].into(), loading: 2, starts_in: Some(1) }),
        relayed: [3].into(),
        marks: [(3, crate::game::Mark { at: Vec3::new(1.5, -2.0, 30.25), is_threat: true })].into(),
        standings: [(3, Standing { wins: 1, frags: 2 })].into(),
        ballot: vec![Candidate { level: "foundry".to_owned(), votes: 4 }],
    }
}
