//! The source of snapshots: a local game, a remote one or a replay.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::recordings::Recordings;
use super::{Local, Playback, Remote};
use crate::assets::BunnyModel;
use crate::game::{Command, Event, Interpolation, LoadedLevel, PlayerId, Roster};
use crate::geom::Aim;

pub enum Simulation {
    Local(Box<Local>),
    Remote(Box<Remote>),
    Replay(Box<Playback>),
}

impl Simulation {
    /// Runs one tick. An error ends the simulation, and its text is for the player.
    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        match self {
            Self::Local(local) => Ok(local.step(command)),
            Self::Remote(remote) => remote.step(command),
            Self::Replay(playback) => playback.step(),
        }
    }

    /// Call it before the first step, once for each file.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        match self {
            Self::Local(local) => local.record(path),
            Self::Remote(remote) => remote.record(path),
            Self::Replay(_) => bail!("a replay cannot be recorded again; copy its file"),
        }
    }

    fn recordings(&mut self) -> Option<&mut Recordings> {
        match self {
            Self::Local(local) => Some(&mut local.recordings),
            Self::Remote(remote) => Some(&mut remote.recordings),
            Self::Replay(_) => None,
        }
    }

    /// Waits for the files to be written, as dropping would, and returns whether all are complete.
    pub fn finish_recordings(&mut self) -> bool {
        self.recordings().is_none_or(Recordings::finish)
    }

    /// Why a recording has failed, if one has since the last call.
    pub fn take_recording_failure(&mut self) -> Option<String> {
        self.recordings()?.take_failure()
    }

    /// What to draw, `blend` of the way from the last tick to the next.
    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        match self {
            Self::Local(local) => local.interpolation(blend),
            Self::Remote(remote) => remote.interpolation(blend),
            Self::Replay(playback) => playback.interpolation(blend),
        }
    }

    /// The player whom this machine's commands drive.
    pub fn me(&self) -> Option<PlayerId> {
        match self {
            Self::Local(local) => local.me(),
            Self::Remote(remote) => Some(remote.me()),
            Self::Replay(_) => None,
        }
    }

    /// The local player's new aim, if these events respawned them.
    pub fn aim_after(&self, events: &[Event]) -> Option<Aim> {
        events.iter().rev().find_map(|event| match *event {
            Event::Spawned { who, aim, .. } if Some(who) == self.me() => Some(aim),
            _ => None,
        })
    }

    /// A different `Arc` after each reload.
    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        match self {
            Self::Local(local) => local.loaded_level(),
            Self::Remote(remote) => remote.loaded_level(),
            Self::Replay(playback) => playback.loaded_level(),
        }
    }

    pub fn roster(&self) -> &Roster {
        match self {
            Self::Local(local) => local.roster(),
            Self::Remote(remote) => remote.roster(),
            Self::Replay(playback) => playback.roster(),
        }
    }

    /// Present in Bunnyroids.
    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        match self {
            Self::Local(local) => local.bunny(),
            Self::Remote(_) => None,
            Self::Replay(playback) => playback.bunny(),
        }
    }
}
