//! The source of snapshots: a local game, a remote one or a replay.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::recordings::Recordings;
use super::{Local, Playback, Remote, TickCost};
use crate::assets::BunnyModel;
use crate::game::{
    ChatLine, Command, Event, Interpolation, LoadedLevel, Loadout, Lobby, Mode, PlayerId, Roster,
};
use crate::geom::Aim;

pub enum Simulation {
    Local(Box<Local>),
    Remote(Box<Remote>),
    Replay(Box<Playback>),
}

impl From<Local> for Simulation {
    fn from(local: Local) -> Self {
        Self::Local(Box::new(local))
    }
}

impl Simulation {
    /// Runs one tick. An error ends the simulation, and its text is for the player.
    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        match self {
            Self::Local(local) if local.is_stopped() => bail!("you have stopped the game"),
            Self::Local(local) => Ok(local.step(command)),
            Self::Remote(remote) => remote.step(command),
            Self::Replay(playback) => playback.step(),
        }
    }

    /// The parts of the last tick, which took `total` with all that its caller counts.
    pub fn tick_cost(&self, total: Duration) -> TickCost {
        TickCost { total, parts: self.local().map(|local| local.last_tick).unwrap_or_default() }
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

    /// Something to tell the player since the last call, such as why a recording has failed.
    pub fn take_warning(&mut self) -> Option<String> {
        let pace = if let Self::Remote(remote) = self { remote.take_warning() } else { None };
        pace.inspect(|warning| log::warn!("{warning}")).or_else(|| self.recordings()?.take_failure())
    }

    /// The mode that is played. A replay is only watched, and has none.
    pub fn mode(&self) -> Option<Mode> {
        match self {
            Self::Local(local) => Some(local.setup().mode),
            Self::Remote(remote) => Some(remote.mode()),
            Self::Replay(_) => None,
        }
    }

    pub fn local(&self) -> Option<&Local> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }

    pub fn local_mut(&mut self) -> Option<&mut Local> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }

    pub fn remote(&self) -> Option<&Remote> {
        if let Self::Remote(remote) = self { Some(remote) } else { None }
    }

    pub fn remote_mut(&mut self) -> Option<&mut Remote> {
        if let Self::Remote(remote) = self { Some(remote) } else { None }
    }

    /// For a game that was joined: how many bytes have come from its host.
    pub fn received_bytes(&self) -> Option<u64> {
        self.remote().map(Remote::received_bytes)
    }

    /// Changes what the player brings: at once if they have no upgrade yet, or else from the next run on.
    pub fn equip(&mut self, loadout: Loadout) {
        match self {
            Self::Local(local) => local.equip(loadout),
            Self::Remote(remote) => remote.equip(loadout),
            Self::Replay(_) => {}
        }
    }

    /// Chat, or with a slash a server command.
    pub fn say(&mut self, line: &str) {
        match self {
            Self::Local(local) => local.say(line),
            Self::Remote(remote) => remote.say(line),
            Self::Replay(_) => {}
        }
    }

    /// Chat and the server's news since the last call. Neither is recorded.
    pub fn take_chat(&mut self) -> Vec<ChatLine> {
        match self {
            Self::Local(local) => local.take_chat(),
            Self::Remote(remote) => remote.take_chat(),
            Self::Replay(_) => Vec::new(),
        }
    }

    pub fn lobby(&self) -> Lobby {
        match self {
            Self::Local(local) => local.lobby(),
            Self::Remote(remote) => remote.lobby(),
            Self::Replay(_) => Lobby::default(),
        }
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

    /// The local player's new aim, if these events respawned or teleported them.
    pub fn aim_after(&self, events: &[Event]) -> Option<Aim> {
        events.iter().rev().find_map(|event| match *event {
            Event::Spawned { who, aim, .. } | Event::Teleported { who, aim: Some(aim), .. }
                if Some(who) == self.me() =>
            {
                Some(aim)
            }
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

    /// Present in a mode that has a model of the bunny.
    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        match self {
            Self::Local(local) => local.bunny(),
            Self::Remote(_) => None,
            Self::Replay(playback) => playback.bunny(),
        }
    }
}
