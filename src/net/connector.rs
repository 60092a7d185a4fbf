//! Joins a game without blocking: resolves the host, does the handshake, derives the key, connects, and
//! downloads the level.

use std::net::{SocketAddr, ToSocketAddrs};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::TICK_TIME;
use super::client::{Client, Joined};
use super::client_transport::ClientTransport;
use super::error::NetError;
use super::handshake::{self, Key, Reply};
use super::socket::Socket;
use crate::protocol::ClientMessage;

const HANDSHAKE_INTERVAL: Duration = Duration::from_millis(250);
const MAX_HANDSHAKE_ATTEMPTS: u32 = 20;
const MAX_ADDRESSES: usize = 8;
/// How long a host may keep the connection up with no progress.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

enum State {
    Resolving(JoinHandle<Vec<SocketAddr>>),
    /// Every address of the host is tried at once, and the first to reply is used.
    Handshaking {
        sockets: Vec<Socket>,
        attempts: u32,
    },
    DerivingKey {
        socket: Socket,
        server_time: Duration,
        key: JoinHandle<Result<Key, NetError>>,
    },
    Connecting(Box<Client>),
    Done,
}

pub struct Connector {
    host: String,
    name: String,
    password: Option<String>,
    state: State,
    /// Limits the rate of sending, since `poll` may be called far more often than the server allows.
    since_send: Duration,
    /// The time since the level's download or load last made progress.
    since_progress: Duration,
}

impl Connector {
    pub fn new(host: &str, name: &str, password: Option<&str>) -> Result<Self, NetError> {
        let resolve = |host: &str| host.to_socket_addrs().into_iter().flatten().collect();
        Self::with_resolver(host, name, password, resolve)
    }

    /// `resolve` may block, so it runs on a thread.
    pub(super) fn with_resolver(
        host: &str,
        name: &str,
        password: Option<&str>,
        resolve: impl FnOnce(&str) -> Vec<SocketAddr> + Send + 'static,
    ) -> Result<Self, NetError> {
        let host = host.trim().to_owned();
        let port = host.rsplit_once(':').filter(|(name, _)| !name.is_empty()).map(|(_, port)| port.parse());
        if !matches!(port, Some(Ok(1..=u16::MAX))) {
            return Err(NetError::BadAddress(host));
        }
        Ok(Self {
            host: host.clone(),
            name: name.to_owned(),
            password: password.map(str::to_owned),
            state: State::Resolving(thread::spawn(move || resolve(&host))),
            since_send: HANDSHAKE_INTERVAL,
            since_progress: Duration::ZERO,
        })
    }

    /// It does nothing more once it has returned a client or an error.
    pub fn poll(&mut self, elapsed: Duration) -> Result<Option<Joined>, NetError> {
        self.since_send += elapsed;
        self.state = match std::mem::replace(&mut self.state, State::Done) {
            State::Resolving(resolver) if resolver.is_finished() => {
                self.open_sockets(&resolver.join().unwrap_or_default())?
            }
            State::Handshaking { sockets, attempts } => self.handshake(sockets, attempts)?,
            State::DerivingKey { socket, server_time, key } if key.is_finished() => {
                let failed = |_| NetError::UnusablePassword { reason: "hashing it failed".to_owned() };
                let key = key.join().map_err(failed)??;
                let transport = ClientTransport::new(socket, &self.host, &self.name, server_time, key)?;
                State::Connecting(Box::new(Client::new(transport)))
            }
            State::Connecting(mut client) => {
                self.exchange(&mut client, elapsed)?;
                if let Some((level, update)) = client.take_start() {
                    return Ok(Some(Joined { client: *client, level, update }));
                }
                State::Connecting(client)
            }
            waiting => waiting,
        };
        Ok(None)
    }

    /// Skips an address with no route, such as an IPv6 one on an IPv4 network.
    fn open_sockets(&self, addresses: &[SocketAddr]) -> Result<State, NetError> {
        if addresses.is_empty() {
            return Err(NetError::UnknownHost(self.host.clone()));
        }
        let routed = addresses.iter().filter_map(|&address| Socket::connect(address).ok());
        let sockets: Vec<_> = routed.take(MAX_ADDRESSES).collect();
        if sockets.is_empty() {
            return Err(NetError::NoRoute(self.host.clone()));
        }
        Ok(State::Handshaking { sockets, attempts: 0 })
    }

    fn handshake(&mut self, mut sockets: Vec<Socket>, mut attempts: u32) -> Result<State, NetError> {
        let reply =
            |socket: &Socket| socket.receive().iter().find_map(|(_, bytes)| handshake::decode_reply(bytes));
        match sockets.iter().enumerate().find_map(|(index, socket)| Some((index, reply(socket)?))) {
            Some((_, Reply::Info(info))) if info.is_banned => {
                return Err(NetError::Banned(self.host.clone()));
            }
            Some((_, Reply::Info(info))) if info.needs_password && self.password.is_none() => {
                return Err(NetError::PasswordNeeded(self.host.clone()));
            }
            Some((index, Reply::Info(info))) => {
                let password = self.password.clone().filter(|_| info.needs_password);
                let server_time = Duration::from_secs(info.seconds.into());
                let key = thread::spawn(move || handshake::derive_key(password.as_deref(), &info.salt));
                return Ok(State::DerivingKey { socket: sockets.swap_remove(index), server_time, key });
            }
            Some((_, Reply::OtherVersion(mismatch))) => {
                return Err(NetError::OtherVersion(self.host.clone(), mismatch));
            }
            _ if self.since_send < HANDSHAKE_INTERVAL => {}
            _ if attempts == MAX_HANDSHAKE_ATTEMPTS => return Err(NetError::NoAnswer(self.host.clone())),
            _ => {
                for socket in &sockets {
                    socket.send(&handshake::request());
                }
                (self.since_send, attempts) = (Duration::ZERO, attempts + 1);
            }
        }
        Ok(State::Handshaking { sockets, attempts })
    }

    fn exchange(&mut self, client: &mut Client, elapsed: Duration) -> Result<(), NetError> {
        let progress_of = |client: &Client| [client.download.progress(), client.state.progress()];
        let progress = progress_of(client);
        client.receive(elapsed)?;
        let has_progressed = client.download.is_loading() || progress_of(client) != progress;
        self.since_progress = if has_progressed { Duration::ZERO } else { self.since_progress + elapsed };
        if self.since_progress >= STALL_TIMEOUT {
            return Err(NetError::Stalled(self.host.clone()));
        }
        if self.since_send >= TICK_TIME * 3 / 4 {
            self.since_send = Duration::ZERO;
            let is_ready = client.received.level.is_some();
            client.transport.send(&ClientMessage {
                is_ready,
                state_requests: client.state_requests,
                ..ClientMessage::default()
            });
        }
        Ok(())
    }

    /// Whether it is waiting for a worker thread. A test stops its clock meanwhile.
    #[cfg(test)]
    pub(super) fn is_busy(&self) -> bool {
        match &self.state {
            State::Resolving(resolver) => !resolver.is_finished(),
            State::DerivingKey { key, .. } => !key.is_finished(),
            State::Connecting(client) => client.download.is_loading(),
            _ => false,
        }
    }

    /// A line for the player, and how much of the level has arrived, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        match &self.state {
            State::Connecting(client) if client.received.level.is_some() => {
                let state = client.state.progress();
                ("Entering the match".to_owned(), if state > 0.0 { state } else { 1.0 })
            }
            State::Connecting(client) if client.transport.is_connected() => {
                let progress = client.download.progress();
                (format!("{} the level", if progress < 1.0 { "Receiving" } else { "Loading" }), progress)
            }
            _ => (format!("Calling {}", self.host), 0.0),
        }
    }
}
