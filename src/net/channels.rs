//! Messages over a connection: resent if they must arrive, and checked as they are read.

use std::time::Duration;

use anyhow::{Result, ensure};
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use super::message::{Message, News, Piece, Request, Update, decode, encode};

/// Of each reliable channel, in bytes.
const CHANNEL_MEMORY: usize = 8 << 20;

/// One end of a connection, above the encryption. An error says what the other end did.
pub struct Channels(pub RenetClient);

impl Channels {
    pub fn of_server() -> Self {
        Self::new(true)
    }

    pub fn of_client() -> Self {
        Self::new(false)
    }

    /// A server takes nothing reliable, so a client cannot make it hold on to anything.
    fn new(is_server: bool) -> Self {
        let channel = |channel_id, send_type| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: CHANNEL_MEMORY,
            send_type,
        };
        let reliable = || SendType::ReliableOrdered { resend_time: Duration::from_millis(250) };
        let up = vec![channel(Request::CHANNEL, SendType::Unreliable)];
        let down = vec![
            channel(Update::CHANNEL, SendType::Unreliable),
            channel(News::CHANNEL, reliable()),
            channel(Piece::CHANNEL, reliable()),
        ];
        let (sent, received) = if is_server { (down, up) } else { (up, down) };
        Self(RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: 40_000,
            client_channels_config: sent,
            server_channels_config: received,
        }))
    }

    pub fn send<M: Message>(&mut self, message: &M) {
        self.0.send_message(M::CHANNEL, encode(message));
    }

    pub fn receive<M: Message>(&mut self) -> Result<Option<M>> {
        self.0.receive_message(M::CHANNEL).map(|bytes| decode(&bytes)).transpose()
    }

    /// Bytes of a reliable kind that the other end is not yet known to have.
    pub fn unconfirmed<M: Message>(&self) -> usize {
        CHANNEL_MEMORY - self.0.channel_available_memory(M::CHANNEL)
    }

    pub fn take_packet(&mut self, packet: &[u8]) -> Result<()> {
        // These kinds of packet are slices. We send none, and `renet` 2.0 panics on a forged one.
        ensure!(!matches!(packet.first(), Some(2 | 3)), "sent an oversized message");
        self.0.process_packet(packet);
        ensure!(!self.0.is_disconnected(), "sent a malformed message");
        Ok(())
    }
}
