//! The client's end of a game. It decodes what the server sends, and holds it until it is taken.

use std::collections::VecDeque;
use std::time::Duration;

use super::client_transport::ClientTransport;
use super::delta_snapshots::SnapshotDecoder;
use super::error::{NetError, Violation};
use super::level_transfer::{Download, ReceivedLevel};
use super::lockstep::MAX_STATE_BYTES;
use super::transfer::Incoming;
use crate::game::Command;
use crate::protocol::{
    ClientMessage, Commands, Event, Message, ReliableMessage, Roster, StateChunk, StateTransfer, StepBatch,
    Update,
};

const MAX_UPDATES: usize = 64;
const MAX_ROSTERS: usize = 64;
const MAX_EVENTS: usize = 4096;
const MAX_BATCHES: usize = 1200;

/// What has arrived since it was last taken, in order of arrival.
#[derive(Default)]
pub struct Received {
    pub level: Option<ReceivedLevel>,
    pub updates: Vec<Update>,
    pub rosters: Vec<Roster>,
    pub events: Vec<Event>,
    pub batches: VecDeque<StepBatch>,
    pub state: Option<StateTransfer>,
}

/// A client that has everything it needs to show the game.
pub struct Joined {
    pub client: Client,
    pub level: ReceivedLevel,
    /// The newest update. It is also still among those received. In lockstep there is none, but a state and a
    /// batch have been received.
    pub update: Option<Update>,
}

pub struct Client {
    pub(super) transport: ClientTransport,
    pub(super) download: Download,
    snapshots: SnapshotDecoder,
    pub(super) state: Incoming,
    /// In lockstep. Joining is the first.
    pub state_requests: u32,
    pub received: Received,
}

impl Client {
    pub(super) fn new(transport: ClientTransport) -> Self {
        let (download, snapshots, state, received) = Default::default();
        Self { transport, download, snapshots, state, state_requests: 1, received }
    }

    /// Takes the level once it has loaded, if there is also an update and a roster that lists this player.
    pub(super) fn take_start(&mut self) -> Option<(ReceivedLevel, Option<Update>)> {
        let (setup, _) = self.received.level.as_ref()?;
        if setup.is_lockstep() {
            let is_ready = self.received.state.as_ref()?.level <= self.level_version()
                && !self.received.batches.is_empty();
            return self.received.level.take_if(|_| is_ready).map(|level| (level, None));
        }
        let update = self.received.updates.iter().max_by_key(|update| update.snapshot.tick)?;
        self.received.rosters.first()?.entries.iter().find(|entry| entry.player == update.player.id)?;
        Some((self.received.level.take()?, Some(update.clone())))
    }

    /// Of the last level that was received.
    pub fn level_version(&self) -> u32 {
        self.download.version
    }

    pub fn violation(&self, violation: Violation) -> NetError {
        self.transport.violation(violation)
    }

    pub fn received_bytes(&self) -> u64 {
        self.transport.received_bytes
    }

    pub fn receive(&mut self, elapsed: Duration) -> Result<(), NetError> {
        self.transport.receive(elapsed)?;
        self.read_messages().map_err(|violation| self.transport.violation(violation))?;
        self.received.level = self.download.poll()?.or(self.received.level.take());
        Ok(())
    }

    fn read_messages(&mut self) -> Result<(), Violation> {
        let (channels, received) = (&mut self.transport.channels, &mut self.received);
        while let Some(fragment) = channels.receive()? {
            received.updates.extend(self.snapshots.add(fragment)?);
            received.updates.drain(..received.updates.len().saturating_sub(MAX_UPDATES));
        }
        while let Some(ReliableMessage { events, roster }) = channels.receive()? {
            received.events.extend(events);
            received.events.truncate(MAX_EVENTS);
            received.rosters.extend(roster);
            received.rosters.drain(..received.rosters.len().saturating_sub(MAX_ROSTERS));
        }
        while let Some(chunk) = channels.receive()? {
            self.download.add(chunk)?;
        }
        while let Some(batch) = channels.receive()? {
            received.batches.push_back(batch);
            received.batches.drain(..received.batches.len().saturating_sub(MAX_BATCHES));
        }
        while let Some(StateChunk { chunk }) = channels.receive()? {
            if let Some(bytes) = self.state.add(&chunk, MAX_STATE_BYTES)? {
                received.state = Some(StateTransfer::decode(&bytes[..]).map_err(|_| Violation::Malformed)?);
            }
        }
        Ok(())
    }

    /// Sends commands numbered from `first_command`, and acknowledges the newest snapshot.
    pub fn send_commands(&mut self, first_command: u32, commands: &[Command]) {
        let commands: Vec<_> = commands.iter().map(|&command| (0, command)).collect();
        self.transport.send(&ClientMessage {
            is_ready: true,
            acked_tick: self.snapshots.newest_tick(),
            first_command,
            commands: Commands::new(&commands),
            state_requests: self.state_requests,
        });
    }
}
