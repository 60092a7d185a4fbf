//! The server's socket: answers handshakes, accepts clients that have the key, and decrypts their packets.

use std::net::SocketAddr;
use std::time::Duration;

use renetcode2::{
    NetcodeServer, Packet, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
    generate_random_bytes,
};

use super::error::NetError;
use super::handshake::{self, SOCKET_ID, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::socket::{Socket, is_well_framed};
use super::{TICK_TIME, TIMEOUT};
use crate::protocol::{PROTOCOL_ID, ServerInfo};

pub type ClientId = u64;

pub enum TransportEvent {
    Connected { name: String },
    Packet(Vec<u8>),
    Disconnected,
    TimedOut,
}

pub struct ServerTransport {
    pub address: SocketAddr,
    socket: Socket,
    netcode: NetcodeServer,
    pub info: ServerInfo,
}

impl ServerTransport {
    pub fn bind(address: SocketAddr, password: Option<&str>, max_clients: usize) -> Result<Self, NetError> {
        let cannot_listen = |error| NetError::Listen(address, error);
        let socket = Socket::bind(address).map_err(cannot_listen)?;
        let password = password.filter(|password| !password.is_empty());
        let salt: [u8; 32] = generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients,
            protocol_id: PROTOCOL_ID,
            max_token_lifetime: TOKEN_SECONDS,
            sockets: vec![ServerSocketConfig::new(vec![TOKEN_ADDRESS])],
            authentication: ServerAuthentication::Secure {
                private_key: handshake::derive_key(password, &salt)?,
            },
        });
        let info = ServerInfo { salt: salt.into(), needs_password: password.is_some(), ..Default::default() };
        Ok(Self { address: socket.address().map_err(cannot_listen)?, socket, netcode, info })
    }

    /// Call it once a tick.
    pub fn receive(&mut self) -> Vec<(ClientId, TransportEvent)> {
        self.netcode.update(TICK_TIME);
        self.info.seconds = self.netcode.current_time().as_secs() as u32;
        let datagrams = self.socket.receive().into_iter();
        let mut events: Vec<_> =
            datagrams.filter_map(|(from, mut bytes)| self.read(from, &mut bytes)).collect();
        for (slot, client) in self.netcode.clients_id_with_slots() {
            // A client writes its own token, so the timeout in it cannot be relied on.
            if self.netcode.time_since_last_received_packet(client) >= Some(TIMEOUT) {
                events.push((client, TransportEvent::TimedOut));
            } else {
                events.extend(handle_result(&self.socket, self.netcode.update_client(slot, client)));
                handle_result(&self.socket, self.netcode.generate_client_ping(slot, client));
            }
        }
        events
    }

    fn read(&mut self, from: SocketAddr, datagram: &mut [u8]) -> Option<(ClientId, TransportEvent)> {
        if handshake::is_request(datagram) {
            self.socket.send_to(from, &handshake::encode_reply(&self.info));
            return None;
        }
        let expiry = expiry_of_request(datagram);
        // A pending connection is kept until its token expires, so a later expiry is refused.
        let latest_expiry = u64::from(self.info.seconds) + u64::from(TOKEN_SECONDS);
        if !is_well_framed(datagram) || expiry > Some(latest_expiry) {
            return None;
        }
        let result = self.netcode.process_packet(SOCKET_ID.into(), from, datagram);
        if expiry.is_some() && self.info.needs_password && matches!(result, ServerResult::Error { .. }) {
            let refusal = ServerInfo { is_wrong_key: true, ..Default::default() };
            self.socket.send_to(from, &handshake::encode_reply(&refusal));
        }
        handle_result(&self.socket, result)
    }

    pub fn send(&mut self, client: ClientId, packet: &[u8]) {
        let slot = self.netcode.clients_id_iter_with_slots().find(|&(_, id)| id == client);
        if let Some((slot, _)) = slot
            && let Ok((_, address, datagram)) = self.netcode.generate_payload_packet(slot, client, packet)
        {
            self.socket.send_to(address, datagram);
        }
    }

    pub fn disconnect(&mut self, client: ClientId) {
        while self.netcode.is_client_connected(client) {
            handle_result(&self.socket, self.netcode.disconnect(client));
        }
    }
}

impl Drop for ServerTransport {
    fn drop(&mut self) {
        for client in self.netcode.clients_id() {
            self.disconnect(client);
        }
    }
}

/// A connection request is the one packet that is read without a key.
fn expiry_of_request(datagram: &mut [u8]) -> Option<u64> {
    match Packet::decode(datagram, PROTOCOL_ID, None, None, true) {
        Ok((_, Packet::ConnectionRequest { expire_timestamp, .. })) => Some(expire_timestamp),
        _ => None,
    }
}

fn handle_result(socket: &Socket, result: ServerResult) -> Option<(ClientId, TransportEvent)> {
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
        ServerResult::Payload { client_id, payload } => {
            Some((client_id, TransportEvent::Packet(payload.to_vec())))
        }
        ServerResult::ClientConnected { client_id, addr, user_data, payload, .. } => {
            socket.send_to(addr, payload);
            let name = String::from_utf8_lossy(user_data.as_slice()).trim_end_matches('\0').to_owned();
            Some((client_id, TransportEvent::Connected { name }))
        }
        ServerResult::ClientDisconnected { client_id, addr, payload, .. } => {
            if let Some(payload) = payload {
                // A disconnect packet is not acknowledged, so it is sent a few times.
                for _ in 0..3 {
                    socket.send_to(addr, payload);
                }
            }
            Some((client_id, TransportEvent::Disconnected))
        }
    }
}
