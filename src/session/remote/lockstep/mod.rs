//! The replica of lockstep. It runs the rules on the commands that the server has applied, a round trip behind, and
//! predicts only its own player. It asks for the whole state whenever it cannot go on from the one that it has.

mod step_queue;

use std::sync::Arc;

use anyhow::Result;
use step_queue::StepQueue;

use super::connection::{Connection, ReplicaTick};
use crate::game::{Command, Event, Game, LoadedLevel, PlayerId, Prediction, Setup, Snapshot, ticks};
use crate::net::{MAX_STATE_BYTES, Violation};
use crate::protocol::StateTransfer;
use crate::session::names::cleaned_roster;

/// A guest that has lost this much ground since its last state skips ahead to a new one.
const MAX_LOST_TICKS: u32 = ticks(5.0);
/// A guest with no more steps waiting than this sees the game as it is.
const CAUGHT_UP: u32 = ticks(0.5);
const TOO_SLOW: &str = "This machine cannot keep pace with the game, and skips ahead. Lower the picture's quality, or close other programs.";

pub struct Lockstep {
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
}

fn restore(transfer: &StateTransfer, loaded: &Arc<LoadedLevel>, connection: &Connection) -> Result<Game> {
    let bytes = transfer.state.unpack(MAX_STATE_BYTES);
    let game = bytes.and_then(|bytes| Game::restore(connection.mode, &bytes, loaded.clone()));
    Ok(game.ok_or_else(|| connection.client.violation(Violation::Malformed))?)
}

impl Lockstep {
    /// Also returns the first snapshot to show. If the level has changed since the state was saved, it starts on an
    /// empty game.
    pub fn start(connection: &mut Connection) -> Result<(Self, Snapshot)> {
        let (client, loaded) = (&mut connection.client, connection.loaded.clone());
        connection.me = client.game.received.batches.front().map_or(0, |batch| batch.player as PlayerId);
        let version = client.level_version();
        let (game, level_version) =
            match client.game.received.state.take().filter(|state| state.level == version) {
                Some(state) => (restore(&state, &loaded, connection)?, version),
                None => {
                    let empty = Setup { mode: connection.mode.with_crowd_size(None), seed: 0 };
                    (Game::new(empty, loaded.clone(), || unreachable!("no model is sent to a guest")), 0)
                }
            };
        let first = game.snapshot();
        let mut lockstep = Self {
            game,
            level_version,
            newest_level: loaded,
            steps: StepQueue::default(),
            is_awaiting_state: false,
            least_backlog: u32::MAX,
            desyncs: 0,
        };
        lockstep.take_received(connection)?;
        Ok((lockstep, first))
    }

    pub fn step(&mut self, command: Command, connection: &mut Connection) -> Result<ReplicaTick> {
        let expected = self.predict(connection);
        self.take_received(connection)?;
        let mut events = self.run_due_steps(connection);
        if let Some((expected, now)) = expected.zip(self.predict(connection)) {
            let error = expected.player.body.position - now.player.body.position;
            connection.reconciliation.smoothing.correct(error);
        }
        connection.reconciliation.advance(command);

        let prediction = self.predict(connection);
        let is_predicted = |event: &Event| event.is_predicted_by(connection.me);
        events.retain(|event| !is_predicted(event));
        events.extend(prediction.iter().flat_map(|it| &it.events).copied().filter(is_predicted));
        Ok(ReplicaTick { snapshot: self.game.snapshot(), prediction, events })
    }

    fn take_received(&mut self, connection: &mut Connection) -> Result<()> {
        let (version, received) = (connection.client.level_version(), &mut connection.client.game.received);
        if let Some((_, loaded)) = received.level.take() {
            self.newest_level = loaded;
        }
        if let Some(roster) = received.rosters.drain(..).next_back() {
            connection.roster = cleaned_roster(&roster.to_game());
        }
        received.batches.drain(..).for_each(|batch| self.steps.add(&batch));
        // A state waits for its level.
        let Some(state) = received.state.take_if(|state| state.level <= version) else { return Ok(()) };
        (self.is_awaiting_state, self.least_backlog) = (false, u32::MAX);
        if state.level < version {
            self.request_state(connection);
            return Ok(());
        }
        self.game = restore(&state, &self.newest_level, connection)?;
        (self.level_version, connection.loaded) = (version, self.newest_level.clone());
        Ok(())
    }

    fn request_state(&mut self, connection: &mut Connection) {
        connection.client.game.state_requests +=
            u32::from(!std::mem::replace(&mut self.is_awaiting_state, true));
    }

    fn run_due_steps(&mut self, connection: &mut Connection) -> Vec<Event> {
        let (backlog, mut events) = (self.steps.backlog(self.game.tick()), Vec::new());
        self.least_backlog = self.least_backlog.min(backlog);
        if backlog > self.least_backlog + MAX_LOST_TICKS && !self.is_awaiting_state {
            connection.warning = Some(TOO_SLOW.to_owned());
            self.request_state(connection);
        }
        for _ in 0..self.steps.pace(backlog) {
            let Some(next) =
                self.steps.after(self.game.tick()).filter(|next| next.level == self.level_version)
            else {
                self.request_state(connection);
                break;
            };
            events.extend(self.game.step_with(&next.step.changes, &next.step.commands));
            connection.reconciliation.unacked.acknowledge(next.acked_command);
            if !self.is_awaiting_state && self.game.state_hash() as u32 != next.step.state_hash {
                log::warn!("out of step with the host at tick {}; asking for its state", self.game.tick());
                self.desyncs += 1;
                self.request_state(connection);
            }
        }
        // The state that is on its way may be older than this game.
        if !self.is_awaiting_state {
            self.steps.forget_until(self.game.tick());
        }
        events
    }

    fn predict(&self, connection: &Connection) -> Option<Prediction> {
        self.game.predict(connection.me, &connection.reconciliation.unacked.iter().collect::<Vec<_>>())
    }

    /// Whether it is behind the host, and gaining. One that is losing ground would never be let in otherwise.
    pub fn is_catching_up(&self) -> bool {
        let backlog = self.steps.backlog(self.game.tick());
        self.is_awaiting_state
            || (backlog > CAUGHT_UP && backlog < self.least_backlog.saturating_add(CAUGHT_UP))
    }

    pub fn state_hash(&self) -> u64 {
        self.game.state_hash()
    }
}

#[cfg(test)]
mod tests;
