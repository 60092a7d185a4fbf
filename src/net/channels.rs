//! The reliable and unreliable message channels of one connection, above the encryption. Every message fits in
//! one datagram, and is validated as it is read.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use super::error::Violation;
use crate::game::ChatLine;
use crate::protocol::{
    Chunk, ClientMessage, Lobby, Message, ReliableMessage, Roster, SnapshotFragment, StepBatch,
};

/// `renet` would slice a larger message.
pub const MAX_MESSAGE: usize = 1200;
/// What a message can carry besides its own fields.
pub const MAX_PAYLOAD: usize = 1150;
pub const MAX_COMMANDS: usize = 16;
/// A whole update has to fit in `BYTES_PER_TICK`.
pub const MAX_FRAGMENTS: usize = 32;
const BYTES_PER_TICK: u64 = 40_000;
/// Bytes for each channel.
const CHANNEL_MEMORY: usize = 8 << 20;

pub trait ChannelMessage: Message + Default {
    const CHANNEL: u8;

    /// Whether a correct sender could have produced it.
    fn is_valid(&self) -> bool {
        true
    }
}

impl ChannelMessage for ClientMessage {
    const CHANNEL: u8 = 0;

    fn is_valid(&self) -> bool {
        self.first_command < u32::MAX / 2
            && self.commands.count() <= MAX_COMMANDS
            && self.line.len() <= ChatLine::MAX_BYTES
    }
}

impl ChannelMessage for SnapshotFragment {
    const CHANNEL: u8 = 0;

    fn is_valid(&self) -> bool {
        self.index <= self.last_index && self.last_index < MAX_FRAGMENTS as u32
    }
}

impl ChannelMessage for ReliableMessage {
    const CHANNEL: u8 = 1;

    fn is_valid(&self) -> bool {
        self.roster.as_ref().is_none_or(Roster::is_valid) && self.lobby.as_ref().is_none_or(Lobby::is_valid)
    }
}

impl ChannelMessage for Chunk {
    const CHANNEL: u8 = 2;
}

impl ChannelMessage for StepBatch {
    const CHANNEL: u8 = 3;

    fn is_valid(&self) -> bool {
        let count = self.acked_commands.len();
        self.first_tick < u32::MAX / 2 && self.steps.unpack(count).is_some_and(|steps| steps.len() == count)
    }
}

pub fn decode<M: ChannelMessage>(bytes: &[u8]) -> Result<M, Violation> {
    if bytes.len() > MAX_MESSAGE {
        return Err(Violation::Oversized);
    }
    M::decode(bytes).ok().filter(M::is_valid).ok_or(Violation::Malformed)
}

pub struct Channels(pub RenetClient);

impl Channels {
    pub fn for_server() -> Self {
        Self::new(true)
    }

    pub fn for_client() -> Self {
        Self::new(false)
    }

    /// A server receives nothing reliably, so a client cannot make it buffer anything.
    fn new(is_server: bool) -> Self {
        let channel = |channel_id, send_type| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: CHANNEL_MEMORY,
            send_type,
        };
        let up = vec![channel(ClientMessage::CHANNEL, SendType::Unreliable)];
        let down = vec![
            channel(SnapshotFragment::CHANNEL, SendType::Unreliable),
            channel(
                ReliableMessage::CHANNEL,
                SendType::ReliableOrdered { resend_time: Duration::from_millis(250) },
            ),
            // A lost batch holds up the client's game, so it is repeated before a slow link can acknowledge it.
            channel(StepBatch::CHANNEL, SendType::ReliableOrdered { resend_time: Duration::from_millis(90) }),
            // It is last, so it gets only the bytes that the game has left.
            channel(Chunk::CHANNEL, SendType::Unreliable),
        ];
        let (sent, received) = if is_server { (down, up) } else { (up, down) };
        Self(RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: BYTES_PER_TICK,
            client_channels_config: sent,
            server_channels_config: received,
        }))
    }

    pub fn send<M: ChannelMessage>(&mut self, message: &M) {
        self.0.send_message(M::CHANNEL, message.encode_to_vec());
    }

    pub fn receive<M: ChannelMessage>(&mut self) -> Result<Option<M>, Violation> {
        self.0.receive_message(M::CHANNEL).map(|bytes| decode(&bytes)).transpose()
    }

    /// Bytes on a reliable channel that the other end has not acknowledged.
    pub fn unacked_bytes<M: ChannelMessage>(&self) -> usize {
        CHANNEL_MEMORY - self.0.channel_available_memory(M::CHANNEL)
    }

    pub fn process_packet(&mut self, packet: &[u8]) -> Result<(), Violation> {
        // These packet types are slices. We send none, and `renet` 2.0 panics on a forged one.
        if matches!(packet.first(), Some(2 | 3)) {
            return Err(Violation::Oversized);
        }
        self.0.process_packet(packet);
        if self.0.is_disconnected() { Err(Violation::Malformed) } else { Ok(()) }
    }
}
