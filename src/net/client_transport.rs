//! The client's encrypted connection.

use std::time::Duration;

use renetcode2::{
    ClientAuthentication, ConnectToken, DisconnectReason, NETCODE_USER_DATA_BYTES, NetcodeClient,
    generate_random_bytes,
};

use super::TIMEOUT;
use super::channels::Channels;
use super::error::{NetError, Violation};
use super::handshake::{self, Key, Reply, SOCKET_ID, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::link::Link;
use super::player_key::Ticket;
use super::socket::is_well_framed;
use crate::protocol::{ClientMessage, PROTOCOL_ID};

pub struct ClientTransport {
    pub channels: Channels,
    /// In datagrams, without their UDP and IP headers.
    pub received_bytes: u64,
    /// As the player wrote it.
    pub(super) host: String,
    pub(super) link: Link,
    /// The number of the host's game, which begins every packet. Each game has new channels.
    pub(super) game: u8,
    pub(super) netcode: NetcodeClient,
}

impl ClientTransport {
    /// With no master server to hand out tokens, the client seals its own. `now` is the server's time.
    pub fn new(
        link: Link,
        host: &str,
        (ticket, name): (Ticket, &str),
        now: Duration,
        key: Key,
    ) -> Result<Self, NetError> {
        let mut user_data = [0; NETCODE_USER_DATA_BYTES];
        let name = &name[..name.floor_char_boundary(user_data.len() - ticket.len())];
        let greeting = [&ticket, name.as_bytes()].concat();
        user_data[..greeting.len()].copy_from_slice(&greeting);
        let connect_token = ConnectToken::generate(
            now,
            PROTOCOL_ID,
            TOKEN_SECONDS.into(),
            u64::from_le_bytes(generate_random_bytes()),
            TIMEOUT.as_secs() as i32,
            SOCKET_ID,
            vec![TOKEN_ADDRESS],
            Some(&user_data),
            &key,
        )?;
        let netcode = NetcodeClient::new(now, ClientAuthentication::Secure { connect_token })?;
        Ok(Self {
            channels: Channels::for_client(),
            received_bytes: 0,
            host: host.to_owned(),
            link,
            game: 0,
            netcode,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.netcode.is_connected()
    }

    pub fn receive(&mut self, elapsed: Duration) -> Result<(), NetError> {
        self.channels.0.update(elapsed);
        for mut datagram in self.link.receive() {
            self.received_bytes += datagram.len() as u64;
            if self.netcode.is_connecting() && handshake::decode_reply(&datagram) == Some(Reply::WrongKey) {
                return Err(NetError::WrongPassword(self.host.clone()));
            }
            if is_well_framed(&datagram)
                && let Some((&game, packet)) =
                    self.netcode.process_packet(&mut datagram).and_then(<[u8]>::split_first)
            {
                if game.wrapping_sub(self.game).cast_signed() > 0 {
                    (self.game, self.channels) = (game, Channels::for_client());
                }
                if game == self.game {
                    self.channels.process_packet(packet).map_err(|violation| self.violation(violation))?;
                }
            }
        }
        self.netcode.update(elapsed);
        if let Some((datagram, _)) = self.netcode.generate_ping() {
            self.link.send(datagram);
        }
        let error = match self.netcode.disconnect_reason() {
            None => return Ok(()),
            Some(DisconnectReason::ConnectionDenied) => NetError::ServerFull,
            Some(DisconnectReason::ConnectionTimedOut) => NetError::TimedOut,
            Some(DisconnectReason::DisconnectedByServer) => NetError::Closed,
            Some(_) => NetError::NoAnswer,
        };
        Err(error(self.host.clone()))
    }

    pub fn violation(&self, violation: Violation) -> NetError {
        NetError::HostViolation(self.host.clone(), violation)
    }

    pub fn send(&mut self, message: &ClientMessage) {
        if self.is_connected() {
            self.channels.send(message);
            for packet in &self.channels.0.get_packets_to_send() {
                self.send_packet(packet);
            }
        }
    }

    pub(super) fn send_packet(&mut self, packet: &[u8]) {
        if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&[&[self.game], packet].concat()) {
            self.link.send(datagram);
        }
    }
}

impl Drop for ClientTransport {
    fn drop(&mut self) {
        if let Ok((_, datagram)) = self.netcode.disconnect() {
            for _ in 0..3 {
                self.link.send(datagram);
            }
        }
    }
}
