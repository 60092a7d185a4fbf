//! The client's end of a game. It decodes what the server sends, and holds it until it is taken.

use std::collections::VecDeque;
use std::time::Duration;

use super::client_transport::ClientTransport;
use super::delta_snapshots::SnapshotDecoder;
use super::error::{NetError, Violation};
use super::level_transfer::{Download, ReceivedLevel};
use super::lockstep::MAX_STATE_BYTES;
use super::transfer::Incoming;
use crate::game::{self, Command};
use crate::protocol::{
    ChatLine, ClientMessage, Commands, Event, Loadout, Lobby, Message, ReliableMessage, Roster, StateChunk,
    StateTransfer, StepBatch, Update,
};

const MAX_UPDATES: usize = 64;
const MAX_ROSTERS: usize = 64;
const MAX_EVENTS: usize = 4096;
const MAX_BATCHES: usize = 1200;
/// In each direction.
const MAX_LINES: usize = 64;

/// What has arrived since it was last taken, in order of arrival.
#[derive(Default)]
pub struct Received {
    pub level: Option<ReceivedLevel>,
    pub updates: Vec<Update>,
    pub rosters: Vec<Roster>,
    pub events: Vec<Event>,
    pub batches: VecDeque<StepBatch>,
    pub state: Option<StateTransfer>,
    pub chat: Vec<ChatLine>,
    /// The newest. It is never taken.
    pub lobby: Lobby,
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
    /// Lines that the server has yet to acknowledge. One is sent at a time.
    outbox: VecDeque<String>,
    acked_line: u32,
    /// Every message repeats it, with how many times it has been set.
    loadout: Option<Loadout>,
    loadout_number: u32,
    is_kicked: bool,
}

impl Client {
    pub(super) fn new(transport: ClientTransport) -> Self {
        let (download, snapshots, state, received, outbox) = Default::default();
        Self {
            transport,
            download,
            snapshots,
            state,
            state_requests: 1,
            received,
            outbox,
            acked_line: 0,
            loadout: None,
            loadout_number: 0,
            is_kicked: false,
        }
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
        let connection = self.transport.receive(elapsed);
        // A kick may come in the same tick as the end of the connection, and explains it.
        let messages = self.read_messages();
        if self.is_kicked {
            return Err(NetError::Kicked(self.transport.host.clone()));
        }
        connection?;
        messages.map_err(|violation| self.transport.violation(violation))?;
        self.received.level = self.download.poll()?.or(self.received.level.take());
        Ok(())
    }

    fn read_messages(&mut self) -> Result<(), Violation> {
        let (channels, received) = (&mut self.transport.channels, &mut self.received);
        while let Some(fragment) = channels.receive()? {
            received.updates.extend(self.snapshots.add(fragment)?);
            received.updates.drain(..received.updates.len().saturating_sub(MAX_UPDATES));
        }
        while let Some(ReliableMessage { events, roster, chat, lobby, acked_line, is_kicked }) =
            channels.receive()?
        {
            if acked_line > self.acked_line && self.outbox.pop_front().is_some() {
                self.acked_line += 1;
            }
            self.is_kicked |= is_kicked;
            received.chat.extend(chat);
            received.chat.drain(..received.chat.len().saturating_sub(MAX_LINES));
            if let Some(lobby) = lobby {
                received.lobby = lobby;
            }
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

    /// Queues chat, or a typed command, to go out with the next commands.
    pub fn say(&mut self, line: &str) {
        if self.outbox.len() < MAX_LINES {
            self.outbox.push_back(line.chars().take(game::ChatLine::MAX_CHARACTERS).collect());
        }
    }

    /// It goes out with the next commands.
    pub fn equip(&mut self, loadout: game::Loadout) {
        self.loadout = Some(loadout.into());
        self.loadout_number += 1;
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
            line: self.outbox.front().cloned().unwrap_or_default(),
            line_number: if self.outbox.is_empty() { 0 } else { self.acked_line + 1 },
            level: self.level_version(),
            loadout: self.loadout,
            loadout_number: self.loadout_number,
        });
    }
}
