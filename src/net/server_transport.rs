//! The server's connections: answers handshakes, accepts clients that have the key and no ban, and decrypts their packets.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use renetcode2::{
    NetcodeServer, Packet, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
    generate_random_bytes,
};

use super::error::NetError;
use super::handshake::{self, Key, SOCKET_ID, TOKEN_ADDRESS, TOKEN_SECONDS};
use super::invite::is_invited;
use super::link::Listener;
use super::player_key::Ticket;
use super::socket::{Route, Socket, is_well_framed};
use super::{TICK_TIME, TIMEOUT};
use crate::protocol::{Compatibility, GameInfo, PROTOCOL_ID, ServerInfo};

pub type ClientId = u64;

/// More than a game has seats, so that a guest can come back before their old connection has timed out.
const MAX_CLIENTS: usize = 32;

/// Who has connected. The name is untrusted.
#[derive(Clone)]
pub struct Caller {
    pub name: String,
    pub address: IpAddr,
    pub ticket: Ticket,
}

pub enum TransportEvent {
    Connected(Caller),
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
    /// Sent in each handshake.
    pub game: GameInfo,
    pub compatibility: Compatibility,
    pub bans: Vec<Ban>,
    pub listener: Listener,
    /// Accepts new clients at the server's address.
    current: Endpoint,
    /// Accepts those who came by invite. Its code stands in for the password.
    invited: Endpoint,
    /// Those of earlier passwords. Each serves its clients until the last has left.
    retired: Vec<Endpoint>,
}

impl ServerTransport {
    /// With no `address`, it can be reached only by invite.
    pub fn bind(address: Option<SocketAddr>, password: Option<&str>) -> Result<Self, NetError> {
        let listen = |address| Socket::listen(address).map_err(|error| NetError::Listen(address, error));
        Ok(Self {
            game: GameInfo::default(),
            compatibility: Compatibility::default(),
            bans: Vec::new(),
            listener: Listener { socket: address.map(listen).transpose()?, invite: None },
            current: Endpoint::new(password, Duration::ZERO)?,
            invited: Endpoint::new(None, Duration::ZERO)?,
            retired: Vec::new(),
        })
    }

    pub fn password(&self) -> Option<&str> {
        self.current.password.as_deref()
    }

    /// Those who are connected stay. It blocks while the key is derived, for a few ticks' time.
    pub fn set_password(&mut self, password: Option<&str>) -> Result<(), NetError> {
        let endpoint = Endpoint::new(password, self.current.netcode.current_time())?;
        self.retired.push(std::mem::replace(&mut self.current, endpoint));
        Ok(())
    }

    /// Call it once a tick.
    pub fn receive(&mut self) -> Vec<(ClientId, TransportEvent)> {
        self.retired.retain(|endpoint| !endpoint.routes.is_empty());
        self.endpoints().1.for_each(|endpoint| endpoint.netcode.update(TICK_TIME));
        let datagrams = self.listener.receive().into_iter();
        let mut events: Vec<_> =
            datagrams.filter_map(|(route, mut bytes)| self.read(route, &mut bytes)).collect();
        let (listener, endpoints) = self.endpoints();
        events.extend(endpoints.flat_map(|endpoint| endpoint.update_clients(listener)));
        events
    }

    fn endpoints(&mut self) -> (&Listener, impl Iterator<Item = &mut Endpoint>) {
        (&self.listener, self.retired.iter_mut().chain([&mut self.current, &mut self.invited]))
    }

    fn read(&mut self, route: Route, datagram: &mut [u8]) -> Option<(ClientId, TransportEvent)> {
        let is_banned = self.bans.iter().any(|ban| ban.address == route.peer.ip().to_canonical());
        let is_invited = is_invited(route.peer.ip());
        if handshake::is_request(datagram) {
            let info = ServerInfo {
                game: self.game.clone(),
                is_banned,
                compatibility: self.compatibility,
                ..if is_invited { &self.invited } else { &self.current }.info()
            };
            self.listener.send_to(route, &handshake::reply_to(datagram, &info));
            return None;
        }
        if !is_well_framed(datagram) {
            return None;
        }
        let (listener, mut endpoints) = self.endpoints();
        if let Some(endpoint) = endpoints.find(|endpoint| endpoint.serves(route.peer)) {
            return endpoint.read(listener, route, datagram);
        }
        drop(endpoints);
        // A client can skip the handshake, so the ban is enforced here.
        if is_banned {
            return None;
        }
        let endpoint = if is_invited { &mut self.invited } else { &mut self.current };
        endpoint.read(&self.listener, route, datagram)
    }

    pub fn send(&mut self, client: ClientId, packet: &[u8]) {
        let (listener, endpoints) = self.endpoints();
        endpoints.for_each(|endpoint| endpoint.send(listener, client, packet));
    }

    pub fn disconnect(&mut self, client: ClientId) {
        let (listener, endpoints) = self.endpoints();
        endpoints.for_each(|endpoint| endpoint.disconnect(listener, client));
    }

    /// Tells the client nothing, so that it takes this for a bad link and calls again.
    pub fn forget(&mut self, client: ClientId) {
        self.endpoints().1.for_each(|endpoint| endpoint.disconnect(&Listener::default(), client));
    }
}

impl Drop for ServerTransport {
    fn drop(&mut self) {
        let (listener, endpoints) = self.endpoints();
        for endpoint in endpoints {
            for client in endpoint.netcode.clients_id() {
                endpoint.disconnect(listener, client);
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
    fn new(password: Option<&str>, current_time: Duration) -> Result<Self, NetError> {
        let salt: Key = generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time,
            max_clients: MAX_CLIENTS,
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
        listener: &Listener,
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
            listener.send_to(route, &handshake::encode_reply(&refusal));
        }
        handle_result(listener, route, result, &mut self.routes)
    }

    /// Sends keep-alives, and reports the clients that have fallen silent.
    fn update_clients(&mut self, listener: &Listener) -> Vec<(ClientId, TransportEvent)> {
        let Self { netcode, routes, .. } = self;
        let mut events = Vec::new();
        for (slot, client) in netcode.clients_id_with_slots() {
            // A client writes its own token, so the timeout in it cannot be relied on.
            if netcode.time_since_last_received_packet(client) >= Some(TIMEOUT) {
                events.push((client, TransportEvent::TimedOut));
            } else if let Some(&route) = routes.get(&client) {
                events.extend(handle_result(listener, route, netcode.update_client(slot, client), routes));
                handle_result(listener, route, netcode.generate_client_ping(slot, client), routes);
            }
        }
        events
    }

    fn send(&mut self, listener: &Listener, client: ClientId, packet: &[u8]) {
        let slot = self.netcode.clients_id_iter_with_slots().find(|&(_, id)| id == client);
        if let (Some((slot, _)), Some(&route)) = (slot, self.routes.get(&client))
            && let Ok((_, _, datagram)) = self.netcode.generate_payload_packet(slot, client, packet)
        {
            listener.send_to(route, datagram);
        }
    }

    fn disconnect(&mut self, listener: &Listener, client: ClientId) {
        let Some(&route) = self.routes.get(&client) else { return };
        while self.netcode.is_client_connected(client) {
            handle_result(listener, route, self.netcode.disconnect(client), &mut self.routes);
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
    listener: &Listener,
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
            listener.send_to(route, payload);
            None
        }
        ServerResult::Payload { client_id, payload } => {
            Some((client_id, TransportEvent::Packet(payload.to_vec())))
        }
        ServerResult::ClientConnected { client_id, user_data, payload, .. } => {
            listener.send_to(route, payload);
            routes.insert(client_id, route);
            let (&ticket, name) = user_data.split_first_chunk()?;
            let name = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
            let address = route.peer.ip().to_canonical();
            Some((client_id, TransportEvent::Connected(Caller { name, address, ticket })))
        }
        ServerResult::ClientDisconnected { client_id, payload, .. } => {
            if let Some(payload) = payload {
                // A disconnect packet is not acknowledged, so it is sent a few times.
                for _ in 0..3 {
                    listener.send_to(route, payload);
                }
            }
            routes.remove(&client_id);
            Some((client_id, TransportEvent::Disconnected))
        }
    }
}
