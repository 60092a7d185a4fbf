//! A guest's game of Horde. It runs the rules on the commands that the server has ordered, a round trip behind, and
//! predicts only its own player. It asks for the whole state whenever it cannot go on from the one that it has.

mod step_queue;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use step_queue::StepQueue;

use super::names::cleaned_roster;
use super::reconciliation::{Smoothing, UnackedCommands};
use super::recordings::Recordings;
use crate::game::{
    self, Command, Event, Game, Interpolation, LoadedLevel, Mode, PlayerId, Prediction, Roster, Snapshot,
    ticks,
};
use crate::net::level_transfer::ReceivedLevel;
use crate::net::{Client, MAX_STATE_BYTES, TICK_TIME, Violation};
use crate::protocol::{Setup, StateTransfer};

/// A guest that has lost this much ground since its last state skips ahead to a new one.
const MAX_LOST_TICKS: u32 = ticks(5.0);
const TOO_SLOW: &str = "This machine cannot keep pace with the game, and skips ahead. Lower the picture's quality, or close other programs.";

pub struct Lockstep {
    pub client: Client,
    setup: Setup,
    me: PlayerId,
    game: Game,
    /// The version of the level that the game is on, and the newest level that has arrived.
    level_version: u32,
    newest_level: Arc<LoadedLevel>,
    steps: StepQueue,
    is_awaiting_state: bool,
    /// The fewest steps that have been waiting, since the last state.
    least_backlog: u32,
    /// How many times the state hash has differed from the server's.
    pub desyncs: u32,
    unacked: UnackedCommands,
    smoothing: Smoothing,
    roster: Roster,
    previous: Snapshot,
    current: Snapshot,
    /// For the player, until it has been shown.
    pub warning: Option<String>,
    pub recordings: Recordings,
}

fn restore(transfer: &StateTransfer, loaded: &Arc<LoadedLevel>, client: &Client) -> Result<Game> {
    let game = transfer.state.unpack(MAX_STATE_BYTES).and_then(|bytes| Game::restore(&bytes, loaded.clone()));
    Ok(game.ok_or_else(|| client.violation(Violation::Malformed))?)
}

impl Lockstep {
    /// A client that has `Joined`. If the level has changed since its state was saved, it starts on an empty game.
    pub fn new(mut client: Client, (setup, loaded): ReceivedLevel) -> Result<Self> {
        let me = client.received.batches.front().map_or(0, |batch| batch.player as PlayerId);
        let version = client.level_version();
        let (game, level_version) = match client.received.state.take().filter(|state| state.level == version)
        {
            Some(state) => (restore(&state, &loaded, &client)?, version),
            None => {
                (Game::new(game::Setup { mode: Mode::HORDE, seed: 0 }, loaded.clone(), || unreachable!()), 0)
            }
        };
        let (steps, unacked, smoothing, roster, recordings) = Default::default();
        let mut lockstep = Self {
            previous: game.snapshot(),
            current: game.snapshot(),
            newest_level: loaded,
            is_awaiting_state: false,
            least_backlog: u32::MAX,
            desyncs: 0,
            warning: None,
            client,
            setup,
            me,
            game,
            level_version,
            steps,
            unacked,
            smoothing,
            roster,
            recordings,
        };
        lockstep.take_received()?;
        Ok(lockstep)
    }

    pub fn record(&mut self, path: &Path) -> Result<()> {
        let level = &self.game.loaded_level().level;
        self.recordings.start_as_guest(path, (self.setup, self.me), level, (&self.current, &self.roster))
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        self.client.receive(TICK_TIME)?;
        let expected = self.predict();
        self.take_received()?;
        let mut events = self.run_due_steps();
        if let Some((expected, now)) = expected.zip(self.predict()) {
            self.smoothing.correct(expected.player.body.position - now.player.body.position);
        }
        self.smoothing.decay();
        self.unacked.push(command);
        self.unacked.send(&mut self.client);

        let (me, prediction) = (self.me, self.predict());
        let is_predicted = |event: &Event| event.is_predicted_by(me);
        events.retain(|event| !is_predicted(event));
        events.extend(prediction.iter().flat_map(|it| &it.events).copied().filter(is_predicted));
        self.publish(prediction);
        self.recordings.add(&self.current, &events, &self.roster, None);
        Ok(events)
    }

    fn take_received(&mut self) -> Result<()> {
        let (version, received) = (self.client.level_version(), &mut self.client.received);
        if let Some((_, loaded)) = received.level.take() {
            self.newest_level = loaded;
        }
        if let Some(roster) = received.rosters.drain(..).next_back() {
            self.roster = cleaned_roster(&roster.to_game());
        }
        received.batches.drain(..).for_each(|batch| self.steps.add(&batch));
        // A state waits for its level.
        let Some(state) = received.state.take_if(|state| state.level <= version) else { return Ok(()) };
        (self.is_awaiting_state, self.least_backlog) = (false, u32::MAX);
        if state.level < version {
            self.request_state();
            return Ok(());
        }
        self.game = restore(&state, &self.newest_level, &self.client)?;
        if std::mem::replace(&mut self.level_version, version) != version {
            self.recordings.reload(&self.newest_level.level);
        }
        Ok(())
    }

    fn request_state(&mut self) {
        self.client.state_requests += u32::from(!std::mem::replace(&mut self.is_awaiting_state, true));
    }

    fn run_due_steps(&mut self) -> Vec<Event> {
        let (backlog, mut events) = (self.steps.backlog(self.game.tick()), Vec::new());
        self.least_backlog = self.least_backlog.min(backlog);
        if backlog > self.least_backlog + MAX_LOST_TICKS && !self.is_awaiting_state {
            self.warning = Some(TOO_SLOW.to_owned());
            self.request_state();
        }
        for _ in 0..self.steps.pace(backlog) {
            let Some(next) =
                self.steps.after(self.game.tick()).filter(|next| next.level == self.level_version)
            else {
                self.request_state();
                break;
            };
            events.extend(self.game.step_with(&next.step.changes, &next.step.commands));
            self.unacked.acknowledge(next.acked_command);
            if !self.is_awaiting_state && self.game.state_hash() as u32 != next.step.state_hash {
                log::warn!("out of step with the host at tick {}; asking for its state", self.game.tick());
                self.desyncs += 1;
                self.request_state();
            }
        }
        // The state that is on its way may be older than this game.
        if !self.is_awaiting_state {
            self.steps.forget_until(self.game.tick());
        }
        events
    }

    fn predict(&self) -> Option<Prediction> {
        self.game.predict(self.me, &self.unacked.iter().collect::<Vec<_>>())
    }

    fn publish(&mut self, prediction: Option<Prediction>) {
        let mut snapshot = Snapshot { tick: self.current.tick.wrapping_add(1), ..self.game.snapshot() };
        if let Some(mut prediction) = prediction {
            prediction.player.body.position += self.smoothing.offset;
            snapshot.overlay(prediction);
        }
        self.previous = std::mem::replace(&mut self.current, snapshot);
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend }
    }

    pub fn me(&self) -> PlayerId {
        self.me
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        self.game.loaded_level()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn state_hash(&self) -> u64 {
        self.game.state_hash()
    }
}

#[cfg(test)]
mod tests;
