//! The client's end of a game. It decodes what the server sends, and holds it until it is taken.

use std::time::Duration;

use super::client_transport::ClientTransport;
use super::delta_snapshots::SnapshotDecoder;
use super::error::{NetError, Violation};
use super::level_transfer::{Download, ReceivedLevel};
use crate::game::Command;
use crate::protocol::{ClientMessage, Commands, Event, ReliableMessage, Roster, Update};

const MAX_UPDATES: usize = 64;
const MAX_ROSTERS: usize = 64;
const MAX_EVENTS: usize = 4096;

/// What has arrived since it was last taken, in order of arrival.
#[derive(Default)]
pub struct Received {
    pub level: Option<ReceivedLevel>,
    pub updates: Vec<Update>,
    pub rosters: Vec<Roster>,
    pub events: Vec<Event>,
}

/// A client that has everything it needs to show the game.
pub struct Joined {
    pub client: Client,
    pub level: ReceivedLevel,
    /// The newest update. It is also still among those received.
    pub update: Update,
}

pub struct Client {
    pub(super) transport: ClientTransport,
    pub(super) download: Download,
    snapshots: SnapshotDecoder,
    pub received: Received,
}

impl Client {
    pub(super) fn new(transport: ClientTransport) -> Self {
        let (download, snapshots, received) = Default::default();
        Self { transport, download, snapshots, received }
    }

    /// Takes the level once it has loaded, if there is also an update and a roster that lists this player.
    pub(super) fn take_start(&mut self) -> Option<(ReceivedLevel, Update)> {
        let update = self.received.updates.iter().max_by_key(|update| update.snapshot.tick)?;
        self.received.rosters.first()?.entries.iter().find(|entry| entry.player == update.player.id)?;
        Some((self.received.level.take()?, update.clone()))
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
        });
    }
}
