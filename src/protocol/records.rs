//! The records of a replay file, besides its files and manifests.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::Vec3;
use prost::Message;

use super::crowd::CrowdSample;
use super::event::Event;
use super::files::{Manifest, ManifestDelta};
use super::names::{Names, Renumbering};
use super::setup::{Loadout, Roster, Setup};
use super::snapshot::Snapshot;
use super::steps::{Step, Steps};
use crate::assets::{Bundle, BunnyModel, Files};
use crate::game::PlayerId;
use crate::geom::{Triangle, TriangleSet};
use crate::rules::Rules;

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
    /// One for each of the `players`, in a mode that has characters.
    #[prost(message, repeated, tag = 6)]
    pub loadouts: Vec<Loadout>,
    /// The names of the mods that the game began with, for lists. Their files are in the level's bundle.
    #[prost(string, repeated, tag = 15)]
    pub mods: Vec<String>,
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
    /// In Horde.
    pub crowds: Vec<CrowdSample>,
    /// One for each tick after the first snapshot, if the replay can be verified.
    pub steps: Vec<Step>,
    /// What its ids stand for.
    pub names: Names,
}

/// The stored form of a [`Segment`]. The fields of [`Steps`] follow in the same record.
#[derive(Clone, PartialEq, Message)]
pub(super) struct SegmentRecord {
    /// Each is a delta from the one before, and the first from an empty snapshot.
    #[prost(message, repeated, tag = 1)]
    snapshots: Vec<Snapshot>,
    #[prost(message, repeated, tag = 2)]
    events: Vec<Event>,
    #[prost(message, repeated, tag = 3)]
    rosters: Vec<Roster>,
    #[prost(message, repeated, tag = 8)]
    crowds: Vec<CrowdSample>,
    #[prost(message, required, tag = 16)]
    names: Names,
}

impl Segment {
    /// A crash loses at most this many ticks.
    pub const MAX_TICKS: u32 = 120;
    /// The limit on an encoded segment, before compression.
    pub const MAX_BYTES: usize = 2 << 20;

    pub fn starting_with(snapshot: Snapshot, roster: Roster, names: Names) -> Self {
        Self { snapshots: vec![snapshot], rosters: vec![roster], names, ..Self::default() }
    }

    /// The same, with the ids that these rules give to its names. It must be valid.
    pub fn renumbered_for(mut self, rules: &Rules) -> Self {
        let names = Names::new(&self.snapshots[0], rules);
        let renumbering = Renumbering::new(&self.names, &names);
        self.snapshots.iter_mut().for_each(|snapshot| renumbering.snapshot(snapshot));
        self.events.iter_mut().for_each(|event| renumbering.event(event));
        self.crowds.iter_mut().for_each(|crowd| crowd.renumber(&renumbering.enemies));
        Self { names, ..self }
    }

    pub fn encode(&self) -> Vec<u8> {
        let empty = Snapshot::default();
        let baselines = std::iter::once(&empty).chain(&self.snapshots);
        let record = SegmentRecord {
            snapshots: self.snapshots.iter().zip(baselines).map(|(new, old)| new.delta_from(old)).collect(),
            events: self.events.clone(),
            rosters: self.rosters.clone(),
            crowds: self.crowds.clone(),
            names: self.names.clone(),
        };
        [record.encode_to_vec(), Steps::new(&self.steps).encode_to_vec()].concat()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        if bytes.len() > Self::MAX_BYTES {
            return None;
        }
        let record = SegmentRecord::decode(bytes).ok()?;
        let steps = Steps::decode(bytes).ok()?.unpack(Self::MAX_TICKS as usize + 1)?;
        if record.snapshots.len() > Self::MAX_TICKS as usize + 1 {
            return None;
        }
        let (mut snapshots, empty) = (Vec::new(), Snapshot::default());
        for delta in &record.snapshots {
            snapshots.push(snapshots.last().unwrap_or(&empty).apply_delta(delta));
        }
        let SegmentRecord { events, rosters, crowds, names, .. } = record;
        Some(Self { snapshots, events, rosters, crowds, steps, names })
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
            && self.names.is_valid()
            && self.crowds.len() <= 16
            && self.crowds.iter().all(CrowdSample::is_valid)
    }
}
