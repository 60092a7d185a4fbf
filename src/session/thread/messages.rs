//! What the main thread and the simulation thread send each other.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use crate::assets::{OutsideFiles, Problem};
use crate::game::{
    Buttons, ChatLine, Command, Event, Interpolation, LoadedLevel, Loadout, Lobby, Roster, Snapshot,
};
use crate::geom::Aim;
use crate::session::TickCost;
use crate::session::guests::HostStatus;
use crate::session::loading::OpenedLevel;
use crate::session::local::Party;
use crate::session::matches::{MatchPlan, ServerCommand};
use crate::session::running::Session;

/// Two seconds of ticks. A window that falls further behind misses the effects of the oldest.
const MAX_BACKLOG: usize = 120;

/// The player's controls, sent once a frame. Frames and ticks come at unrelated rates, so it separates what
/// lasts from what happens once.
#[derive(Clone, Copy, Default)]
pub struct FrameInput {
    /// The aim and all that is held down. Every tick repeats it until the next frame.
    pub held: Command,
    /// What went down since the last frame. It counts for exactly one tick, even if it was released again.
    pub pressed: Command,
    /// [`Spawn::count`] as the sender last saw it. Until that is current, its aim is from before the spawn.
    pub spawns_seen: u32,
    /// 1 for real time and 0 for a pause. A networked game ignores it.
    pub speed: f32,
}

pub enum Request {
    Input(FrameInput),
    /// Presses these for one tick, as a menu's answer to the rules. Even a paused game runs that tick, and the one
    /// that lets them go.
    Press(Buttons),
    /// Chat, or with a slash a server command.
    Say(String),
    /// Changes what the player brings: at once if they have no upgrade yet, or else from the next run on.
    Equip(Loadout),
    /// From the host's menu.
    Command(ServerCommand),
    /// The editor has saved the level. It began at this time.
    Saved(Instant),
    /// The user lets these files be shared.
    Allow(OutsideFiles),
    /// Moves a replay to this tick.
    Seek(u32),
    /// Replies with the level and its watcher, for the game that is to follow this one.
    HandOverLevel(Sender<OpenedLevel>),
    /// Replies with the guests, if there are any, for the game that is to follow this one.
    HandOverParty(Sender<Party>),
    /// Closes the recordings, and replies. The game itself runs on.
    Finish(Sender<FinalState>),
}

/// How a game stood when its recordings were closed.
pub struct FinalState {
    pub snapshot: Snapshot,
    /// Whether every recording is complete.
    pub is_recorded: bool,
}

/// The local player's latest spawn, which turns them.
#[derive(Clone, Copy, Default)]
pub struct Spawn {
    pub count: u32,
    pub aim: Aim,
}

/// Why a state was published.
pub enum Cause {
    Tick(Vec<Event>),
    /// The start, or a seek: nothing carries over from the state before.
    Jump,
    Reload,
}

/// All that the main thread needs to draw the game.
pub struct TickOutput {
    pub cause: Cause,
    pub previous: Snapshot,
    pub current: Snapshot,
    /// The blend between the two at `published`, and `duration` later. A replay has fewer snapshots than
    /// ticks, so its ticks each cover part of the way.
    pub blend: [f32; 2],
    pub published: Instant,
    /// The expected time until the next tick.
    pub duration: Duration,
    /// How long the last tick took to run.
    pub tick_cost: TickCost,
    pub roster: Roster,
    pub lobby: Lobby,
    /// Present if the rules run here.
    pub plan: Option<MatchPlan>,
    /// Present if the game is hosted here.
    pub hosting: Option<Arc<HostStatus>>,
    /// Why a joined game stands still, if it does: a line for the player, and the progress from 0 to 1.
    pub interruption: Option<(String, f32)>,
    pub level: Arc<LoadedLevel>,
    pub spawn: Spawn,
    /// The position in a replay, in ticks.
    pub playhead: u32,
}

impl TickOutput {
    /// What to draw at `now`.
    pub fn interpolation(&self, now: Instant) -> Interpolation<'_> {
        let progress = now.saturating_duration_since(self.published).div_duration_f32(self.duration).min(1.0);
        Interpolation { blend: self.blend[0] + (self.blend[1] - self.blend[0]) * progress, ..self.tick_end() }
    }

    pub fn tick_end(&self) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend: self.blend[1] }
    }
}

/// The game has moved to this level. It goes straight to the worker that builds its scene, not by way of a frame.
pub struct LevelChange {
    pub level: Arc<LoadedLevel>,
    /// If it came from a hot reload.
    pub saved_at: Option<Instant>,
}

pub enum Notice {
    /// The level's problems, after a save.
    Problems(Vec<Problem>),
    /// For the player. It has been logged.
    Warning(String),
    /// A save or a change of level waits for [`Request::Allow`], because it would send these to the guests.
    Withheld(OutsideFiles),
    /// The host has started another game, and this thread runs no more.
    NextGame(Box<Session>),
    /// The game cannot go on, as when its host has gone.
    Failed(anyhow::Error),
}

/// What has been published since the main thread last took it.
#[derive(Default)]
pub struct Updates {
    /// Oldest first. Only the last has its crowd.
    pub states: VecDeque<TickOutput>,
    pub notices: Vec<Notice>,
    pub chat: Vec<ChatLine>,
}

impl Updates {
    pub(super) fn add_chat(&mut self, lines: Vec<ChatLine>) {
        self.chat.extend(lines);
        self.chat.drain(..self.chat.len().saturating_sub(MAX_BACKLOG));
    }

    pub(super) fn push(&mut self, state: TickOutput) {
        if let Some(skipped) = self.states.back_mut() {
            skipped.previous.drop_crowd();
            skipped.current.drop_crowd();
        }
        if self.states.len() == MAX_BACKLOG {
            self.states.pop_front();
        }
        self.states.push_back(state);
    }
}
