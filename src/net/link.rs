//! The client's encrypted connection, and the plain words for each way that it can end.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use renetcode2::{
    ClientAuthentication, ConnectToken, DisconnectReason, NETCODE_USER_DATA_BYTES, NetcodeClient,
    generate_random_bytes,
};

use super::channels::Channels;
use super::greeting::{Answer, SOCKET_ID, Status, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::message::Request;
use super::socket::{Socket, is_well_framed};
use super::{PROTOCOL, TIMEOUT};
use crate::game::fighters::MAX_FIGHTERS;

pub struct Link {
    pub channels: Channels,
    /// As the player wrote it.
    pub host: String,
    pub(super) socket: Socket,
    pub(super) netcode: NetcodeClient,
}

pub fn no_answer(host: &str) -> anyhow::Error {
    anyhow!("no answer from {host}; check the address, and that the host lets UDP in on that port")
}

impl Link {
    /// With no master server to hand out tokens, the client seals its own.
    pub fn new(socket: Socket, host: &str, name: &str, status: Status, key: [u8; 32]) -> Result<Self> {
        let mut user_data = [0; NETCODE_USER_DATA_BYTES];
        let name = &name[..name.floor_char_boundary(user_data.len())];
        user_data[..name.len()].copy_from_slice(name.as_bytes());
        let now = Duration::from_secs(status.seconds.into());
        let connect_token = ConnectToken::generate(
            now,
            PROTOCOL,
            TOKEN_SECONDS.into(),
            u64::from_le_bytes(generate_random_bytes()),
            TIMEOUT.as_secs() as i32,
            SOCKET_ID,
            vec![TOKEN_ADDRESS],
            Some(&user_data),
            &key,
        )?;
        let netcode = NetcodeClient::new(now, ClientAuthentication::Secure { connect_token })?;
        Ok(Self { channels: Channels::of_client(), host: host.to_owned(), socket, netcode })
    }

    pub fn is_connected(&self) -> bool {
        self.netcode.is_connected()
    }

    pub fn receive(&mut self, elapsed: Duration) -> Result<()> {
        self.channels.0.update(elapsed);
        for (_, mut datagram) in self.socket.receive() {
            let is_refusal =
                self.netcode.is_connecting() && Answer::decode(&datagram) == Some(Answer::WrongKey);
            ensure!(!is_refusal, "wrong password for {}", self.host);
            if is_well_framed(&datagram)
                && let Some(packet) = self.netcode.process_packet(&mut datagram)
            {
                self.channels.take_packet(packet).map_err(|offence| self.blame(offence))?;
            }
        }
        self.netcode.update(elapsed);
        if let Some((datagram, _)) = self.netcode.generate_ping() {
            self.socket.send(datagram);
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        let host = &self.host;
        match self.netcode.disconnect_reason() {
            None => Ok(()),
            Some(DisconnectReason::ConnectionDenied) => {
                bail!("the server at {host} is full: it has {MAX_FIGHTERS} fighters")
            }
            Some(DisconnectReason::ConnectionTimedOut) => {
                bail!("lost the host: nothing has come from {host} for {} seconds", TIMEOUT.as_secs())
            }
            Some(DisconnectReason::DisconnectedByServer) => {
                bail!("lost the host: {host} closed the connection")
            }
            Some(_) => Err(no_answer(host)),
        }
    }

    pub fn blame(&self, offence: anyhow::Error) -> anyhow::Error {
        anyhow!("left {}, because it {offence}", self.host)
    }

    pub fn send(&mut self, request: &Request) {
        if self.is_connected() {
            self.channels.send(request);
            for packet in &self.channels.0.get_packets_to_send() {
                self.send_packet(packet);
            }
        }
    }

    pub(super) fn send_packet(&mut self, packet: &[u8]) {
        if let Ok((_, datagram)) = self.netcode.generate_payload_packet(packet) {
            self.socket.send(datagram);
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Ok((_, goodbye)) = self.netcode.disconnect() {
            for _ in 0..3 {
                self.socket.send(goodbye);
            }
        }
    }
}
