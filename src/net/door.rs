//! The server's socket: greets, lets in those with the key, and decrypts what they send.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use renetcode2::{
    NetcodeServer, Packet, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
    generate_random_bytes,
};

use super::greeting::{self, Answer, SOCKET_ID, Status, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::socket::{Socket, is_well_framed};
use super::{PROTOCOL, TICK_TIME, TIMEOUT};

pub type ClientId = u64;

pub enum Knock {
    Entered { name: String },
    Packet(Vec<u8>),
    Left,
    TimedOut,
}

pub struct Door {
    pub address: SocketAddr,
    socket: Socket,
    netcode: NetcodeServer,
    status: Status,
}

impl Door {
    pub fn open(address: SocketAddr, password: Option<&str>, seats: usize) -> Result<Self> {
        let socket = Socket::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let password = password.filter(|password| !password.is_empty());
        let salt = generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: seats,
            protocol_id: PROTOCOL,
            max_token_lifetime: TOKEN_SECONDS,
            sockets: vec![ServerSocketConfig::new(vec![TOKEN_ADDRESS])],
            authentication: ServerAuthentication::Secure { private_key: greeting::key(password, salt)? },
        });
        let status = Status { salt, is_locked: password.is_some(), seconds: 0 };
        Ok(Self { address: socket.address()?, socket, netcode, status })
    }

    /// Call it once a tick.
    pub fn receive(&mut self) -> Vec<(ClientId, Knock)> {
        self.netcode.update(TICK_TIME);
        self.status.seconds = self.netcode.current_time().as_secs() as u32;
        let datagrams = self.socket.receive().into_iter();
        let mut knocks: Vec<_> =
            datagrams.filter_map(|(from, mut bytes)| self.read(from, &mut bytes)).collect();
        for (slot, client) in self.netcode.clients_id_with_slots() {
            // A client writes its own token, so the timeout in it cannot be relied on.
            if self.netcode.time_since_last_received_packet(client) >= Some(TIMEOUT) {
                knocks.push((client, Knock::TimedOut));
            } else {
                knocks.extend(act(&self.socket, self.netcode.update_client(slot, client)));
                act(&self.socket, self.netcode.generate_client_ping(slot, client));
            }
        }
        knocks
    }

    fn read(&mut self, from: SocketAddr, datagram: &mut [u8]) -> Option<(ClientId, Knock)> {
        if greeting::is_question(datagram) {
            self.socket.send_to(from, &Answer::Status(self.status).encode(PROTOCOL));
            return None;
        }
        let expiry = expiry_of_request(datagram);
        // A half-made connection is kept until its token expires.
        let latest_expiry = u64::from(self.status.seconds) + u64::from(TOKEN_SECONDS);
        if !is_well_framed(datagram) || expiry > Some(latest_expiry) {
            return None;
        }
        let result = self.netcode.process_packet(SOCKET_ID.into(), from, datagram);
        if expiry.is_some() && self.status.is_locked && matches!(result, ServerResult::Error { .. }) {
            self.socket.send_to(from, &Answer::WrongKey.encode(PROTOCOL));
        }
        act(&self.socket, result)
    }

    pub fn send(&mut self, client: ClientId, packet: &[u8]) {
        let slot = self.netcode.clients_id_iter_with_slots().find(|&(_, id)| id == client);
        if let Some((slot, _)) = slot
            && let Ok((_, address, datagram)) = self.netcode.generate_payload_packet(slot, client, packet)
        {
            self.socket.send_to(address, datagram);
        }
    }

    pub fn show_out(&mut self, client: ClientId) {
        while self.netcode.is_client_connected(client) {
            act(&self.socket, self.netcode.disconnect(client));
        }
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        for client in self.netcode.clients_id() {
            self.show_out(client);
        }
    }
}

/// A connection request is the one packet that is read without a key.
fn expiry_of_request(datagram: &mut [u8]) -> Option<u64> {
    match Packet::decode(datagram, PROTOCOL, None, None, true) {
        Ok((_, Packet::ConnectionRequest { expire_timestamp, .. })) => Some(expire_timestamp),
        _ => None,
    }
}

fn act(socket: &Socket, result: ServerResult) -> Option<(ClientId, Knock)> {
    match result {
        ServerResult::None
        | ServerResult::Error { .. }
        | ServerResult::ConnectionDenied { payload: None, .. } => None,
        ServerResult::PacketToSend { addr, payload, .. }
        | ServerResult::ConnectionAccepted { addr, payload, .. }
        | ServerResult::ConnectionDenied { addr, payload: Some(payload), .. } => {
            socket.send_to(addr, payload);
            None
        }
        ServerResult::Payload { client_id, payload } => Some((client_id, Knock::Packet(payload.to_vec()))),
        ServerResult::ClientConnected { client_id, addr, user_data, payload, .. } => {
            socket.send_to(addr, payload);
            let name = String::from_utf8_lossy(user_data.as_slice()).trim_end_matches('\0').to_owned();
            Some((client_id, Knock::Entered { name }))
        }
        ServerResult::ClientDisconnected { client_id, addr, payload, .. } => {
            if let Some(payload) = payload {
                // Nothing confirms a goodbye, so it is said a few times.
                for _ in 0..3 {
                    socket.send_to(addr, payload);
                }
            }
            Some((client_id, Knock::Left))
        }
    }
}
