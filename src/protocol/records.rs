//! The records of a replay file, besides its files and manifests.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::Vec3;
use prost::Message;

use super::commands::Commands;
use super::event::Event;
use super::files::{Manifest, ManifestDelta};
use super::setup::{MAX_PLAYERS, Roster, Setup};
use super::snapshot::Snapshot;
use crate::assets::{Bundle, BunnyModel, Files};
use crate::game::{Command, PlayerId};
use crate::geom::{Triangle, TriangleSet};

/// A server applies at most two commands of each player in a tick.
const MAX_COMMANDS_PER_TICK: usize = 4 * MAX_PLAYERS;

#[derive(Clone, PartialEq, Message)]
pub struct Header {
    #[prost(message, required, tag = 1)]
    pub setup: Setup,
    #[prost(string, tag = 2)]
    pub level_name: String,
    /// Absent when the rules ran on another machine, which leaves nothing to verify.
    #[prost(uint32, optional, tag = 3)]
    pub rules_version: Option<u32>,
    /// The players present before the first tick, in the order that they joined. A client that records a
    /// remote game lists only its own player.
    #[prost(bytes = "vec", tag = 4)]
    pub players: Vec<PlayerId>,
    /// The `STATE_HASH_VERSION` under which the state hashes were taken.
    #[prost(uint32, tag = 5)]
    pub state_hash_version: u32,
}

/// The model of a mode's enemies.
#[derive(Clone, PartialEq, Message)]
pub struct EnemyModel {
    /// Relative to an empty manifest.
    #[prost(message, required, tag = 1)]
    pub manifest: ManifestDelta,
    #[prost(float, tag = 2)]
    pub yaw: f32,
    /// Nine coordinates for each triangle. Stored because another simplifier may give another shape.
    #[prost(float, repeated, tag = 3)]
    pub hit_shape: Vec<f32>,
}

impl EnemyModel {
    pub fn new(model: &BunnyModel) -> Self {
        let corners = model.hit_shape.triangles().iter().flat_map(|triangle| triangle.0);
        Self {
            manifest: Manifest::of(&model.bundle).delta_from(&Manifest::default()),
            yaw: model.yaw,
            hit_shape: corners.flat_map(|corner| corner.to_array()).collect(),
        }
    }

    pub fn is_valid(&self) -> bool {
        let mut corners = self.hit_shape.chunks_exact(3).map(Vec3::from_slice);
        self.yaw.is_finite()
            && !self.hit_shape.is_empty()
            && self.hit_shape.len().is_multiple_of(9)
            && corners.all(|corner| corner.length() < 4.0)
    }

    pub fn hit_shape(&self) -> TriangleSet {
        let triangle = |numbers: &[f32]| Triangle([0, 3, 6].map(|start| Vec3::from_slice(&numbers[start..])));
        TriangleSet::new(self.hit_shape.chunks_exact(9).map(triangle))
    }

    pub fn load(&self, bundle: Bundle) -> Result<BunnyModel> {
        BunnyModel::load(Files::in_memory(Arc::new(bundle)), self.yaw)
            .map_err(|problems| anyhow!("its bunny is unusable: {problems}"))
    }
}

/// Up to two seconds of a game. It needs no other segment, which makes seeking quick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    /// The first repeats the last of the previous segment.
    pub snapshots: Vec<Snapshot>,
    pub events: Vec<Event>,
    pub rosters: Vec<Roster>,
    /// One for each tick after the first snapshot, if the replay can be verified.
    pub steps: Vec<Step>,
}

/// What the rules were given in one tick, and the low half of the state hash that resulted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub membership: Vec<Membership>,
    pub commands: Vec<(PlayerId, Command)>,
    pub state_hash: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Membership {
    Joined(PlayerId),
    Left(PlayerId),
}

/// The stored form of a [`Segment`].
#[derive(Clone, PartialEq, Message)]
struct SegmentRecord {
    /// Each is a delta from the one before, and the first from an empty snapshot.
    #[prost(message, repeated, tag = 1)]
    snapshots: Vec<Snapshot>,
    #[prost(message, repeated, tag = 2)]
    events: Vec<Event>,
    #[prost(message, repeated, tag = 3)]
    rosters: Vec<Roster>,
    #[prost(message, repeated, tag = 4)]
    membership: Vec<MembershipRecord>,
    /// How many of the `commands` belong to each step.
    #[prost(uint32, repeated, tag = 5)]
    command_counts: Vec<u32>,
    #[prost(message, required, tag = 6)]
    commands: Commands,
    #[prost(fixed32, repeated, tag = 7)]
    state_hashes: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
struct MembershipRecord {
    #[prost(uint32, tag = 1)]
    step: u32,
    #[prost(uint32, tag = 2)]
    player: u32,
    #[prost(bool, tag = 3)]
    has_left: bool,
}

impl Segment {
    /// A crash loses at most this many ticks.
    pub const MAX_TICKS: u32 = 120;
    /// The limit on an encoded segment, before compression.
    pub const MAX_BYTES: usize = 2 << 20;

    pub fn starting_with(snapshot: Snapshot, roster: Roster) -> Self {
        Self { snapshots: vec![snapshot], rosters: vec![roster], ..Self::default() }
    }

    pub fn encode(&self) -> Vec<u8> {
        let empty = Snapshot::default();
        let baselines = std::iter::once(&empty).chain(&self.snapshots);
        let commands: Vec<_> = self.steps.iter().flat_map(|step| &step.commands).copied().collect();
        let membership = (0..).zip(&self.steps).flat_map(|(step, Step { membership, .. })| {
            membership.iter().map(move |&change| {
                let (Membership::Joined(id) | Membership::Left(id)) = change;
                MembershipRecord { step, player: id.into(), has_left: change == Membership::Left(id) }
            })
        });
        let record = SegmentRecord {
            snapshots: self.snapshots.iter().zip(baselines).map(|(new, old)| new.delta_from(old)).collect(),
            events: self.events.clone(),
            rosters: self.rosters.clone(),
            membership: membership.collect(),
            command_counts: self.steps.iter().map(|step| step.commands.len() as u32).collect(),
            commands: Commands::new(&commands),
            state_hashes: self.steps.iter().map(|step| step.state_hash).collect(),
        };
        record.encode_to_vec()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        if bytes.len() > Self::MAX_BYTES {
            return None;
        }
        let record = SegmentRecord::decode(bytes).ok()?;
        let counts = record.command_counts.iter().map(|&count| count as usize);
        if record.snapshots.len().max(counts.len()) > Self::MAX_TICKS as usize + 1
            || counts.len() != record.state_hashes.len()
            || counts.clone().sum::<usize>() != record.commands.count()
        {
            return None;
        }
        let (mut snapshots, empty) = (Vec::new(), Snapshot::default());
        for delta in &record.snapshots {
            snapshots.push(snapshots.last().unwrap_or(&empty).apply_delta(delta));
        }
        let mut commands = record.commands.iter();
        let steps = counts.zip(&record.state_hashes).map(|(count, &state_hash)| Step {
            membership: Vec::new(),
            commands: commands.by_ref().take(count).collect(),
            state_hash,
        });
        let mut steps: Vec<_> = steps.collect();
        for &MembershipRecord { step, player, has_left } in &record.membership {
            let change = if has_left { Membership::Left } else { Membership::Joined };
            steps.get_mut(step as usize)?.membership.push(change(player.try_into().ok()?));
        }
        Some(Self { snapshots, events: record.events, rosters: record.rosters, steps })
    }

    /// Whether it covers exactly these ticks, and holds nothing that the header's game could not produce.
    pub fn is_valid(&self, [first, last]: [u32; 2], header: &Header) -> bool {
        let ticks: Vec<u32> = self.snapshots.iter().map(|snapshot| snapshot.tick).collect();
        let steps = if header.rules_version.is_some() { (last - first) as usize } else { 0 };
        (ticks.first(), ticks.last()) == (Some(&first), Some(&last))
            && ticks.is_sorted_by(|a, b| a < b)
            && self.snapshots.iter().all(|snapshot| snapshot.is_valid(header.setup.mode()))
            && self.rosters.first().is_some_and(|roster| roster.tick == first)
            && self.rosters.iter().all(Roster::is_valid)
            && self.steps.len() == steps
            && self.steps.iter().all(|step| step.commands.len() <= MAX_COMMANDS_PER_TICK)
    }
}
