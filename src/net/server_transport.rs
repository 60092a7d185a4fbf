//! The server's socket: answers handshakes, accepts clients that have the key and no ban, and decrypts their packets.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use renetcode2::{
    NetcodeServer, Packet, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
    generate_random_bytes,
};

use super::error::NetError;
use super::handshake::{self, Key, SOCKET_ID, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::socket::{Route, Socket, is_well_framed};
use super::{TICK_TIME, TIMEOUT};
use crate::protocol::{Compatibility, GameInfo, PROTOCOL_ID, ServerInfo};

pub type ClientId = u64;

pub enum TransportEvent {
    Connected { name: String, address: IpAddr },
    Packet(Vec<u8>),
    Disconnected,
    TimedOut,
}

/// An address from which nobody may connect.
#[derive(Clone, Debug, PartialEq)]
pub struct Ban {
    pub address: IpAddr,
    /// The guest who was banned there.
    pub name: String,
}

pub struct ServerTransport {
    pub address: SocketAddr,
    /// Sent in each handshake.
    pub game: GameInfo,
    pub bans: Vec<Ban>,
    compatibility: Compatibility,
    socket: Socket,
    max_clients: usize,
    /// Accepts new clients.
    current: Endpoint,
    /// Those of earlier passwords. Each serves its clients until the last has left.
    retired: Vec<Endpoint>,
}

impl ServerTransport {
    pub fn bind(
        address: SocketAddr,
        password: Option<&str>,
        max_clients: usize,
        compatibility: Compatibility,
    ) -> Result<Self, NetError> {
        let cannot_listen = |error| NetError::Listen(address, error);
        let socket = Socket::listen(address).map_err(cannot_listen)?;
        Ok(Self {
            address: socket.address().map_err(cannot_listen)?,
            game: GameInfo::default(),
            bans: Vec::new(),
            compatibility,
            socket,
            max_clients,
            current: Endpoint::new(password, max_clients, Duration::ZERO)?,
            retired: Vec::new(),
        })
    }

    pub fn password(&self) -> Option<&str> {
        self.current.password.as_deref()
    }

    /// Those who are connected stay. It blocks while the key is derived, for a few ticks' time.
    pub fn set_password(&mut self, password: Option<&str>) -> Result<(), NetError> {
        let endpoint = Endpoint::new(password, self.max_clients, self.current.netcode.current_time())?;
        self.retired.push(std::mem::replace(&mut self.current, endpoint));
        Ok(())
    }

    /// Call it once a tick.
    pub fn receive(&mut self) -> Vec<(ClientId, TransportEvent)> {
        self.retired.retain(|endpoint| !endpoint.routes.is_empty());
        let retired_clients: usize = self.retired.iter().map(|endpoint| endpoint.routes.len()).sum();
        self.current.netcode.set_max_clients(self.max_clients.saturating_sub(retired_clients));
        self.endpoints().1.for_each(|endpoint| endpoint.netcode.update(TICK_TIME));
        let datagrams = self.socket.receive().into_iter();
        let mut events: Vec<_> =
            datagrams.filter_map(|(route, mut bytes)| self.read(route, &mut bytes)).collect();
        let (socket, endpoints) = self.endpoints();
        events.extend(endpoints.flat_map(|endpoint| endpoint.update_clients(socket)));
        events
    }

    fn endpoints(&mut self) -> (&Socket, impl Iterator<Item = &mut Endpoint>) {
        (&self.socket, self.retired.iter_mut().chain([&mut self.current]))
    }

    fn read(&mut self, route: Route, datagram: &mut [u8]) -> Option<(ClientId, TransportEvent)> {
        let is_banned = self.bans.iter().any(|ban| ban.address == route.peer.ip().to_canonical());
        if handshake::is_request(datagram) {
            let info = ServerInfo {
                game: self.game.clone(),
                is_banned,
                compatibility: self.compatibility,
                ..self.current.info()
            };
            self.socket.send_to(route, &handshake::reply_to(datagram, &info));
            return None;
        }
        if !is_well_framed(datagram) {
            return None;
        }
        let (socket, mut endpoints) = self.endpoints();
        if let Some(endpoint) = endpoints.find(|endpoint| endpoint.serves(route.peer)) {
            return endpoint.read(socket, route, datagram);
        }
        drop(endpoints);
        // A client can skip the handshake, so the ban is enforced here.
        if is_banned { None } else { self.current.read(&self.socket, route, datagram) }
    }

    pub fn send(&mut self, client: ClientId, packet: &[u8]) {
        let (socket, endpoints) = self.endpoints();
        endpoints.for_each(|endpoint| endpoint.send(socket, client, packet));
    }

    pub fn disconnect(&mut self, client: ClientId) {
        let (socket, endpoints) = self.endpoints();
        endpoints.for_each(|endpoint| endpoint.disconnect(socket, client));
    }
}

impl Drop for ServerTransport {
    fn drop(&mut self) {
        let (socket, endpoints) = self.endpoints();
        for endpoint in endpoints {
            for client in endpoint.netcode.clients_id() {
                endpoint.disconnect(socket, client);
            }
        }
    }
}

/// The connections that were made with one password. A `NetcodeServer` cannot change its key.
struct Endpoint {
    netcode: NetcodeServer,
    password: Option<String>,
    salt: Key,
    /// One for each connected client.
    routes: BTreeMap<ClientId, Route>,
}

impl Endpoint {
    fn new(password: Option<&str>, max_clients: usize, current_time: Duration) -> Result<Self, NetError> {
        let salt: Key = generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time,
            max_clients,
            protocol_id: PROTOCOL_ID,
            max_token_lifetime: TOKEN_SECONDS,
            sockets: vec![ServerSocketConfig::new(vec![TOKEN_ADDRESS])],
            authentication: ServerAuthentication::Secure {
                private_key: handshake::derive_key(password, &salt)?,
            },
        });
        Ok(Self { netcode, password: password.map(str::to_owned), salt, routes: BTreeMap::new() })
    }

    fn info(&self) -> ServerInfo {
        ServerInfo {
            salt: self.salt.into(),
            needs_password: self.password.is_some(),
            seconds: self.netcode.current_time().as_secs() as u32,
            ..Default::default()
        }
    }

    fn serves(&self, peer: SocketAddr) -> bool {
        self.routes.values().any(|route| route.peer == peer)
    }

    fn read(
        &mut self,
        socket: &Socket,
        route: Route,
        datagram: &mut [u8],
    ) -> Option<(ClientId, TransportEvent)> {
        let expiry = expiry_of_request(datagram);
        // A pending connection is kept until its token expires, so a later expiry is refused.
        if expiry > Some(self.netcode.current_time().as_secs() + u64::from(TOKEN_SECONDS)) {
            return None;
        }
        let result = self.netcode.process_packet(SOCKET_ID.into(), route.peer, datagram);
        if expiry.is_some() && self.password.is_some() && matches!(result, ServerResult::Error { .. }) {
            let refusal = ServerInfo { is_wrong_key: true, ..Default::default() };
            socket.send_to(route, &handshake::encode_reply(&refusal));
        }
        handle_result(socket, route, result, &mut self.routes)
    }

    /// Sends keep-alives, and reports the clients that have fallen silent.
    fn update_clients(&mut self, socket: &Socket) -> Vec<(ClientId, TransportEvent)> {
        let Self { netcode, routes, .. } = self;
        let mut events = Vec::new();
        for (slot, client) in netcode.clients_id_with_slots() {
            // A client writes its own token, so the timeout in it cannot be relied on.
            if netcode.time_since_last_received_packet(client) >= Some(TIMEOUT) {
                events.push((client, TransportEvent::TimedOut));
            } else if let Some(&route) = routes.get(&client) {
                events.extend(handle_result(socket, route, netcode.update_client(slot, client), routes));
                handle_result(socket, route, netcode.generate_client_ping(slot, client), routes);
            }
        }
        events
    }

    fn send(&mut self, socket: &Socket, client: ClientId, packet: &[u8]) {
        let slot = self.netcode.clients_id_iter_with_slots().find(|&(_, id)| id == client);
        if let (Some((slot, _)), Some(&route)) = (slot, self.routes.get(&client))
            && let Ok((_, _, datagram)) = self.netcode.generate_payload_packet(slot, client, packet)
        {
            socket.send_to(route, datagram);
        }
    }

    fn disconnect(&mut self, socket: &Socket, client: ClientId) {
        let Some(&route) = self.routes.get(&client) else { return };
        while self.netcode.is_client_connected(client) {
            handle_result(socket, route, self.netcode.disconnect(client), &mut self.routes);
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

/// Sends along `route` whatever `result` holds for it, and keeps `routes` up to date.
fn handle_result(
    socket: &Socket,
    route: Route,
    result: ServerResult,
    routes: &mut BTreeMap<ClientId, Route>,
) -> Option<(ClientId, TransportEvent)> {
    match result {
        ServerResult::None
        | ServerResult::Error { .. }
        | ServerResult::ConnectionDenied { payload: None, .. } => None,
        ServerResult::PacketToSend { payload, .. }
        | ServerResult::ConnectionAccepted { payload, .. }
        | ServerResult::ConnectionDenied { payload: Some(payload), .. } => {
            socket.send_to(route, payload);
            None
        }
        ServerResult::Payload { client_id, payload } => {
            Some((client_id, TransportEvent::Packet(payload.to_vec())))
        }
        ServerResult::ClientConnected { client_id, user_data, payload, .. } => {
            socket.send_to(route, payload);
            routes.insert(client_id, route);
            let name = String::from_utf8_lossy(user_data.as_slice()).trim_end_matches('\0').to_owned();
            Some((client_id, TransportEvent::Connected { name, address: route.peer.ip().to_canonical() }))
        }
        ServerResult::ClientDisconnected { client_id, payload, .. } => {
            if let Some(payload) = payload {
                // A disconnect packet is not acknowledged, so it is sent a few times.
                for _ in 0..3 {
                    socket.send_to(route, payload);
                }
            }
            routes.remove(&client_id);
            Some((client_id, TransportEvent::Disconnected))
        }
    }
}
