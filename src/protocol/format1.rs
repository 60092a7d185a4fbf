//! The reader of replay format 1, whose records are postcard.
//!
//! Postcard has no tags, so the order and types of the fields and variants here are the format: never change
//! them. They share nothing with the game's types. It is read into format 2, whose scales it has.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::event::{self, Kind};
use super::format2::{self, OldSnapshot};
use super::records;
use super::setup::{self, RosterEntry};
use super::snapshot::{self, ViewKind};
use super::steps::Step;
use crate::assets::{self, Blob};
use crate::game::{self, Buttons, Change};

const MAX_ROWS: usize = 128;
const MAX_ROW_BYTES: usize = 32 << 10;

type Vector = [i32; 3];
type Angles = [i32; 2];

#[derive(Deserialize)]
struct Header {
    mode: Mode,
    seed: u64,
    level_name: String,
    rules_version: Option<u32>,
    players: Vec<u8>,
}

#[derive(Deserialize)]
enum Mode {
    Bunnyroids { swarm: Option<u32> },
    Fighters { frags: u16, seconds: u32 },
    Explore,
}

#[derive(Deserialize)]
struct Bundle<'a> {
    main: String,
    #[serde(borrow)]
    files: BTreeMap<String, &'a [u8]>,
    folders: BTreeSet<String>,
}

#[derive(Deserialize)]
struct BunnyModel<'a> {
    #[serde(borrow)]
    bundle: Bundle<'a>,
    yaw: f32,
    hit_shape: Vec<[f32; 9]>,
}

#[derive(Deserialize)]
struct Segment<'a> {
    /// Rows of [`Snapshot`].
    #[serde(borrow)]
    snapshots: Columns<'a>,
    events: Vec<(u32, Event)>,
    /// Each player has a name and a ping.
    rosters: Vec<(u32, Roster)>,
    /// Rows of `Vec<Action>`, one for each tick.
    #[serde(borrow)]
    actions: Columns<'a>,
    state_hashes: Vec<[u8; 4]>,
}

type Roster = BTreeMap<u8, (String, Option<u16>)>;

/// Rows of postcard, transposed, with each byte stored as its difference from the one before.
#[derive(Deserialize)]
struct Columns<'a> {
    row_lengths: Vec<u16>,
    differences: &'a [u8],
}

#[derive(Deserialize)]
enum Action {
    Join(u8),
    Leave(u8),
    Command { player: u8, right: i8, forward: i8, yaw: i16, pitch: i16, buttons: u8 },
}

#[derive(Deserialize)]
struct Snapshot {
    tick: u32,
    outcome: Outcome,
    players: Vec<Player>,
    mode: ModeView,
}

#[derive(Deserialize)]
enum Outcome {
    Playing,
    Won,
    Lost,
    Finished,
}

#[derive(Deserialize)]
enum ModeView {
    Walking,
    Flying,
    /// The tally is the wave, score, hits and shots. A ball is a position and a velocity.
    Wave {
        tally: [u32; 4],
        bunnies: Vec<Bunny>,
        balls: Vec<[Vector; 2]>,
        caught_by: Option<u32>,
    },
    /// A rocket is an owner, a position and an aim.
    Match {
        rockets: Vec<(u8, Vector, Angles)>,
        ticks_left: u32,
        frag_limit: u16,
    },
}

#[derive(Deserialize)]
struct Player {
    id: u8,
    position: Vector,
    velocity: Vector,
    aim: Angles,
    on_ground: bool,
    protected: bool,
    health: u8,
    cooldown: u8,
    /// Frags, deaths and falls.
    score: [u16; 3],
}

#[derive(Deserialize)]
struct Bunny {
    position: Vector,
    velocity: [i32; 2],
    facing: [i32; 2],
    hop: u16,
    coat: u16,
    size: Size,
    age: u8,
}

#[derive(Clone, Copy, Deserialize)]
enum Size {
    Large,
    Medium,
    Small,
}

#[derive(Deserialize)]
enum Event {
    Jumped(u8, Vector),
    BallThrown,
    BallBurst(Vector),
    BunnyHopped(Size, Vector),
    BunnyPopped(Size, Vector),
    BunnyBurrowed(Size, Vector),
    WaveWon,
    Caught,
    RocketFired(u8, Vector),
    Exploded(Vector),
    Hurt { victim: u8, by: u8, damage: u8, from: Vector },
    Died { victim: u8, by: u8, fell: bool, at: Vector },
    Spawned(u8, Vector, Angles),
    MatchOver,
}

pub fn header(bytes: &[u8]) -> Option<records::Header> {
    let Header { mode, seed, level_name, rules_version, players } = postcard::from_bytes(bytes).ok()?;
    let of_mode = |mode: setup::Mode| setup::Setup { mode: mode.into(), seed, ..Default::default() };
    let setup = match mode {
        Mode::Bunnyroids { swarm } if swarm.is_some() => return None,
        Mode::Bunnyroids { .. } => of_mode(setup::Mode::Bunnyroids),
        Mode::Fighters { frags, seconds } => {
            setup::Setup { frag_limit: frags.into(), time_limit: seconds, ..of_mode(setup::Mode::Fighters) }
        }
        Mode::Explore => of_mode(setup::Mode::Explore),
    };
    Some(records::Header {
        setup,
        level_name,
        rules_version,
        players,
        state_hash_version: 1,
        ..Default::default()
    })
}

pub fn level(bytes: &[u8]) -> Option<assets::Bundle> {
    postcard::from_bytes(bytes).ok().map(Bundle::convert)
}

pub fn enemy_model(bytes: &[u8]) -> Option<(records::EnemyModel, assets::Bundle)> {
    let BunnyModel { bundle, yaw, hit_shape } = postcard::from_bytes(bytes).ok()?;
    let model = records::EnemyModel { yaw, hit_shape: hit_shape.into_flattened(), ..Default::default() };
    Some((model, bundle.convert()))
}

pub fn segment(bytes: &[u8]) -> Option<records::Segment> {
    let segment: Segment = postcard::from_bytes(bytes).ok()?;
    let actions = segment.actions.rows().filter(|rows| rows.len() == segment.state_hashes.len())?;
    let (snapshots, old): (_, Vec<_>) = segment.snapshots.rows()?.into_iter().map(Snapshot::convert).unzip();
    let converted = records::Segment {
        snapshots,
        events: segment.events.into_iter().map(|(tick, event)| event.convert(tick)).collect(),
        rosters: segment.rosters.into_iter().map(|(tick, names)| roster(tick, names)).collect(),
        steps: actions
            .into_iter()
            .zip(segment.state_hashes)
            .map(|(actions, hash)| step(actions, hash))
            .collect(),
        ..Default::default()
    };
    format2::migrate(converted, &old)
}

fn roster(tick: u32, roster: Roster) -> setup::Roster {
    let entries = roster.into_iter().map(|(id, (name, ping))| RosterEntry {
        player: id.into(),
        name,
        ping: ping.map(Into::into),
    });
    setup::Roster { tick, entries: entries.collect() }
}

fn step(actions: Vec<Action>, state_hash: [u8; 4]) -> Step {
    let mut step = Step { state_hash: u32::from_le_bytes(state_hash), ..Step::default() };
    for action in actions {
        match action {
            Action::Join(id) => step.changes.push(Change::Joined(id)),
            Action::Leave(id) => step.changes.push(Change::Left(id)),
            Action::Command { player, right, forward, yaw, pitch, buttons } => {
                let command = game::Command {
                    right,
                    forward,
                    yaw,
                    pitch,
                    buttons: Buttons(buttons.into()),
                    seen: None,
                };
                step.commands.push((player, command));
            }
        }
    }
    step
}

impl Columns<'_> {
    fn rows<T: DeserializeOwned>(&self) -> Option<Vec<T>> {
        let lengths = &self.row_lengths;
        let width = lengths.iter().copied().max().unwrap_or(0);
        if lengths.len() > MAX_ROWS || usize::from(width) > MAX_ROW_BYTES {
            return None;
        }
        let row_of_each_byte =
            (0..width).flat_map(|column| (0..lengths.len()).filter(move |&row| column < lengths[row]));
        let (mut rows, mut byte) = (vec![Vec::new(); lengths.len()], 0_u8);
        for (row, &difference) in row_of_each_byte.zip(self.differences) {
            byte = byte.wrapping_add(difference);
            rows[row].push(byte);
        }
        rows.iter().map(|row| postcard::from_bytes(row).ok()).collect()
    }
}

impl Bundle<'_> {
    fn convert(self) -> assets::Bundle {
        let files = self.files.into_iter().map(|(name, bytes)| (name, Blob::new(bytes))).collect();
        assets::Bundle { main: self.main, files, folders: self.folders, ..Default::default() }
    }
}

impl Snapshot {
    fn convert(self) -> (snapshot::Snapshot, OldSnapshot) {
        let cooldown = |it: &Player| format2::Player {
            id: it.id.into(),
            cooldown: it.cooldown.into(),
            ..Default::default()
        };
        let mut old =
            OldSnapshot { players: self.players.iter().map(cooldown).collect(), ..Default::default() };
        let players = self.players.iter().map(Player::convert).collect();
        let mut out = snapshot::Snapshot { tick: self.tick, players, ..Default::default() };
        let globals = &mut out.globals;
        globals.outcome = self.outcome as i32;
        let view = match self.mode {
            ModeView::Walking => ViewKind::Walking,
            ModeView::Flying => ViewKind::Flying,
            ModeView::Wave { tally, bunnies, balls, caught_by } => {
                [globals.wave, globals.score, globals.hits, globals.shots] = tally.map(u32::cast_signed);
                globals.caught_by = caught_by.map_or(0, |index| index.saturating_add(1) as i32);
                out.bunnies = bunnies.iter().map(Bunny::convert).collect();
                for [[x, y, z], [vx, vy, vz]] in balls {
                    old.balls.push(format2::Ball { x, y, z, vx, vy, vz, ..Default::default() });
                }
                ViewKind::Wave
            }
            ModeView::Match { rockets, ticks_left, frag_limit } => {
                (globals.ticks_left, globals.score_limit) = (ticks_left as i32, frag_limit.into());
                for (owner, [x, y, z], [yaw, pitch]) in rockets {
                    let owner = owner.into();
                    old.rockets.push(format2::Rocket { owner, x, y, z, yaw, pitch, ..Default::default() });
                }
                ViewKind::Match
            }
        };
        globals.view = view.into();
        (out, old)
    }
}

impl Player {
    fn convert(&self) -> snapshot::Player {
        let mut out = snapshot::Player::default();
        [out.x, out.y, out.z] = self.position;
        [out.vx, out.vy, out.vz] = self.velocity;
        [out.yaw, out.pitch] = self.aim;
        [out.id, out.health] = [self.id, self.health].map(i32::from);
        [out.on_ground, out.protected] = [self.on_ground, self.protected].map(i32::from);
        [out.frags, out.deaths, out.falls] = self.score.map(i32::from);
        out
    }
}

impl Bunny {
    fn convert(&self) -> snapshot::Bunny {
        let mut out = snapshot::Bunny::default();
        [out.x, out.y, out.z] = self.position;
        [out.vx, out.vz] = self.velocity;
        [out.facing_x, out.facing_z] = self.facing;
        [out.hop, out.coat] = [self.hop, self.coat].map(i32::from);
        [out.size, out.age] = [self.size as i32, self.age.into()];
        out
    }
}

impl Event {
    fn convert(self, tick: u32) -> event::Event {
        let new = |kind: Kind, player: u8, [x, y, z]: Vector| event::Event {
            tick,
            kind: kind.into(),
            player: player.into(),
            x,
            y,
            z,
            ..Default::default()
        };
        let bunny = |kind, size: Size, at| event::Event { size: size as i32, ..new(kind, 0, at) };
        let retired = |kind, player, at| event::Event { kind, ..new(Kind::Unspecified, player, at) };
        match self {
            Self::Jumped(who, at) => new(Kind::Jumped, who, at),
            Self::BallThrown => retired(format2::BALL_THROWN, 0, [0; 3]),
            Self::BallBurst(at) => new(Kind::ShotBurst, 0, at),
            Self::BunnyHopped(size, at) => bunny(Kind::BunnyHopped, size, at),
            Self::BunnyPopped(size, at) => bunny(Kind::BunnyPopped, size, at),
            Self::BunnyBurrowed(size, at) => bunny(Kind::BunnyBurrowed, size, at),
            Self::WaveWon => new(Kind::WaveWon, 0, [0; 3]),
            Self::Caught => new(Kind::Caught, 0, [0; 3]),
            Self::RocketFired(by, at) => retired(format2::ROCKET_FIRED, by, at),
            Self::Exploded(at) => retired(format2::EXPLODED, 0, at),
            Self::Hurt { victim, by, damage, from } => {
                event::Event { attacker: by.into(), damage: damage.into(), ..new(Kind::Hurt, victim, from) }
            }
            Self::Died { victim, by, fell, at } => {
                event::Event { attacker: by.into(), fell, ..new(Kind::Died, victim, at) }
            }
            Self::Spawned(who, at, [yaw, pitch]) => {
                event::Event { yaw, pitch, ..new(Kind::Spawned, who, at) }
            }
            Self::MatchOver => new(Kind::MatchOver, 0, [0; 3]),
        }
    }
}
