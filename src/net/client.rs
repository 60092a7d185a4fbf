//! The client's end of a game. It decodes what the server sends, and holds it until it is taken.

use std::collections::VecDeque;
use std::time::Duration;

use super::TICK_TIME;
use super::channels::Channels;
use super::client_transport::ClientTransport;
use super::delta_snapshots::SnapshotDecoder;
use super::error::{NetError, Violation};
use super::level_transfer::{Download, ReceivedLevel};
use super::link::Link;
use super::lockstep::MAX_STATE_BYTES;
use super::stream::StreamReceiver;
use super::transfer::Incoming;
use crate::game::{self, Command};
use crate::protocol::{
    ChatLine, ClientMessage, Commands, Event, Farewell, Loadout, Lobby, Message, ReliableMessage, Roster,
    StateTransfer, StepBatch, Update,
};

/// How long a host may keep the connection up with no progress toward a start.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);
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
    pub lobby: Option<Lobby>,
}

/// What a client needs to show a game.
pub struct Start {
    pub level: ReceivedLevel,
    /// The newest update. It is also still among those received. In lockstep there is none, but a state and a
    /// batch have been received.
    pub update: Option<Update>,
}

pub struct Client {
    pub(super) transport: ClientTransport,
    /// It begins afresh when the host starts another game.
    pub game: ClientGame,
}

/// A client's state in one of its host's games.
#[derive(Default)]
pub struct ClientGame {
    pub(super) download: Download,
    stream: StreamReceiver,
    snapshots: SnapshotDecoder,
    state: Incoming,
    /// In lockstep: how many times it has asked for the state again.
    pub state_requests: u32,
    /// Whether the player can see the game, and so may enter it.
    pub can_see: bool,
    pub received: Received,
    /// Lines that the server has yet to acknowledge. One is sent at a time.
    outbox: VecDeque<String>,
    acked_line: u32,
    /// Every message repeats it, with how many times it has been set.
    loadout: Option<Loadout>,
    loadout_number: u32,
    farewell: Farewell,
    has_started: bool,
    /// Limits the rate of sending, since `poll_start` may be called far more often than the server allows.
    since_send: Duration,
    /// The time since a download or the level's load last made progress.
    since_progress: Duration,
}

impl Client {
    pub(super) fn new(transport: ClientTransport) -> Self {
        Self { transport, game: ClientGame::default() }
    }

    /// Until it has, call `poll_start` in place of `receive` and `send_commands`.
    pub fn has_started(&self) -> bool {
        self.game.has_started
    }

    /// Fetches the host's game, and returns its start once.
    pub fn poll_start(&mut self, elapsed: Duration) -> Result<Option<Start>, NetError> {
        let progress = self.game.progress();
        self.receive(elapsed)?;
        let game = &mut self.game;
        let has_progressed = game.download.is_loading() || game.progress() != progress;
        game.since_progress = if has_progressed { Duration::ZERO } else { game.since_progress + elapsed };
        if game.since_progress >= STALL_TIMEOUT {
            return Err(NetError::Stalled(self.transport.host.clone()));
        }
        game.since_send += elapsed;
        if game.since_send >= TICK_TIME * 3 / 4 {
            game.since_send = Duration::ZERO;
            self.transport.send(&ClientMessage { is_ready: game.received.level.is_some(), ..game.message() });
        }
        let start = game.take_start();
        game.has_started = start.is_some();
        Ok(start)
    }

    /// Before the start: a line for the player, and how much has arrived, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        match (&self.game.received.level, self.game.progress()) {
            (Some(_), [_, state]) => ("Entering the match".to_owned(), if state > 0.0 { state } else { 1.0 }),
            (None, [level, _]) => {
                (format!("{} the level", if level < 1.0 { "Receiving" } else { "Loading" }), level)
            }
        }
    }

    /// Gives up a connection that has failed, with no word to the host.
    pub fn hang_up(&mut self) {
        self.transport.link = Link::Closed;
    }

    /// Of the last level that was received.
    pub fn level_version(&self) -> u32 {
        self.game.download.version
    }

    pub fn violation(&self, violation: Violation) -> NetError {
        self.transport.violation(violation)
    }

    pub fn received_bytes(&self) -> u64 {
        self.transport.received_bytes
    }

    pub fn receive(&mut self, elapsed: Duration) -> Result<(), NetError> {
        let number = self.transport.game;
        let connection = self.transport.receive(elapsed);
        if self.transport.game != number {
            self.game = ClientGame::default();
        }
        // A farewell may come in the same tick as the end of the connection, and explains it.
        let messages = self.game.read_messages(&mut self.transport.channels);
        let host = || self.transport.host.clone();
        match self.game.farewell {
            Farewell::Unspecified => connection?,
            Farewell::Kicked => return Err(NetError::Kicked(host())),
            Farewell::Full => return Err(NetError::ServerFull(host())),
            Farewell::Replaced => return Err(NetError::Replaced(host())),
        }
        messages.map_err(|violation| self.transport.violation(violation))?;
        self.game.received.level = self.game.download.poll()?.or(self.game.received.level.take());
        Ok(())
    }

    /// Queues chat, or a typed command, to go out with the next commands.
    pub fn say(&mut self, line: &str) {
        if self.game.outbox.len() < MAX_LINES {
            self.game.outbox.push_back(line.chars().take(game::ChatLine::MAX_CHARACTERS).collect());
        }
    }

    /// It goes out with the next commands.
    pub fn equip(&mut self, loadout: game::Loadout) {
        self.game.loadout = Some(loadout.into());
        self.game.loadout_number += 1;
    }

    /// Sends commands numbered from `first_command`, and acknowledges the newest snapshot.
    pub fn send_commands(&mut self, first_command: u32, commands: &[Command]) {
        let commands: Vec<_> = commands.iter().map(|&command| (0, command)).collect();
        let commands = Commands::new(&commands);
        self.transport.send(&ClientMessage {
            is_ready: true,
            acked_tick: self.game.snapshots.newest_tick(),
            first_command,
            commands,
            ..self.game.message()
        });
    }
}

impl ClientGame {
    /// How much of the level and of the state has arrived, from 0 to 1.
    fn progress(&self) -> [f32; 2] {
        [self.download.progress(), self.state.progress()]
    }

    /// Takes the level once it has loaded, if there is also an update and a roster that lists this player.
    fn take_start(&mut self) -> Option<Start> {
        let received = &mut self.received;
        let ((setup, _), _) = received.level.as_ref().zip(received.lobby.as_ref())?;
        if setup.is_lockstep() {
            let is_ready =
                received.state.as_ref()?.level <= self.download.version && !received.batches.is_empty();
            return received.level.take_if(|_| is_ready).map(|level| Start { level, update: None });
        }
        let update = received.updates.iter().max_by_key(|update| update.snapshot.tick)?;
        received.rosters.first()?.entries.iter().find(|entry| entry.player == update.player.id)?;
        Some(Start { level: received.level.take()?, update: Some(update.clone()) })
    }

    /// All that every message repeats.
    fn message(&self) -> ClientMessage {
        ClientMessage {
            // Joining is the first request.
            state_requests: self.state_requests + 1,
            line: self.outbox.front().cloned().unwrap_or_default(),
            line_number: if self.outbox.is_empty() { 0 } else { self.acked_line + 1 },
            level: self.download.version,
            loadout: self.loadout,
            loadout_number: self.loadout_number,
            can_see: self.can_see,
            chunks: self.stream.ack(),
            ..ClientMessage::default()
        }
    }

    fn read_messages(&mut self, channels: &mut Channels) -> Result<(), Violation> {
        let received = &mut self.received;
        while let Some(fragment) = channels.receive()? {
            received.updates.extend(self.snapshots.add(fragment)?);
            received.updates.drain(..received.updates.len().saturating_sub(MAX_UPDATES));
        }
        while let Some(message) = channels.receive::<ReliableMessage>()? {
            if message.farewell() != Farewell::Unspecified {
                self.farewell = message.farewell();
            }
            let ReliableMessage { events, roster, chat, lobby, acked_line, farewell: _ } = message;
            if acked_line > self.acked_line && self.outbox.pop_front().is_some() {
                self.acked_line += 1;
            }
            received.chat.extend(chat);
            received.chat.drain(..received.chat.len().saturating_sub(MAX_LINES));
            received.lobby = lobby.or(received.lobby.take());
            received.events.extend(events);
            received.events.truncate(MAX_EVENTS);
            received.rosters.extend(roster);
            received.rosters.drain(..received.rosters.len().saturating_sub(MAX_ROSTERS));
        }
        while let Some(chunk) = channels.receive()? {
            self.stream.add(chunk)?;
        }
        while let Some(batch) = channels.receive()? {
            received.batches.push_back(batch);
            received.batches.drain(..received.batches.len().saturating_sub(MAX_BATCHES));
        }
        while let Some(chunk) = self.stream.take() {
            if !chunk.is_state {
                self.download.add(chunk)?;
            } else if let Some(bytes) = self.state.add(&chunk, MAX_STATE_BYTES)? {
                received.state = Some(StateTransfer::decode(&bytes[..]).map_err(|_| Violation::Malformed)?);
            }
        }
        Ok(())
    }
}
