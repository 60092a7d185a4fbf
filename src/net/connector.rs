//! Joins a game without blocking: resolves the host or follows its invite, does the handshake, derives the key,
//! connects, and downloads the level.

use std::net::{SocketAddr, ToSocketAddrs};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::client::{Client, Start};
use super::client_transport::ClientTransport;
use super::error::NetError;
use super::handshake::{self, Key, Reply};
use super::invite::{Invite, InviteGuest, parse_relay, relay_name};
use super::link::Link;
use super::player_key::{PlayerKey, Ticket};
use super::socket::Socket;

const HANDSHAKE_INTERVAL: Duration = Duration::from_millis(250);
const MAX_HANDSHAKE_ATTEMPTS: u32 = 20;
const MAX_ADDRESSES: usize = 8;

/// Whom to call, and as whom.
#[derive(Clone)]
pub struct Dial {
    /// An invite code, or a host name or an IP address with a port.
    pub host: String,
    pub name: String,
    pub password: Option<String>,
    pub key: PlayerKey,
    /// The only relay that may be contacted. If it is empty, the invite's own is.
    pub relay: String,
}

/// A client that has everything it needs to show the game.
pub struct Joined {
    pub client: Client,
    pub start: Start,
    /// For calling again.
    pub dial: Dial,
}

enum State {
    Resolving(JoinHandle<Vec<SocketAddr>>),
    Invited(Box<InviteGuest>, Ticket),
    /// Every address of the host is tried at once, and the first to reply is used.
    Handshaking {
        links: Vec<(Link, Ticket)>,
        attempts: u32,
    },
    DerivingKey {
        link: (Link, Ticket),
        server_time: Duration,
        key: JoinHandle<Result<Key, NetError>>,
    },
    Connecting(Box<Client>),
    Done,
}

pub struct Connector {
    dial: Dial,
    /// What messages call the host. It is never an invite's code, which is a secret.
    host: String,
    /// The line for the player, until the host has answered.
    calling: String,
    state: State,
    since_send: Duration,
}

impl Connector {
    pub fn new(dial: Dial) -> Result<Self, NetError> {
        match Invite::parse(&dial.host) {
            Some(invite) => Self::by_invite(invite?, dial),
            None => Self::with_resolver(dial, |host| host.to_socket_addrs().into_iter().flatten().collect()),
        }
    }

    fn by_invite(invite: Invite, dial: Dial) -> Result<Self, NetError> {
        let relay = relay_name(invite.relay.as_str());
        if !dial.relay.trim().is_empty()
            && parse_relay(&dial.relay).map_err(NetError::BadRelay)? != invite.relay
        {
            return Err(NetError::OtherRelay { theirs: relay, own: relay_name(&dial.relay) });
        }
        let [key, ticket] =
            ["endpoint", "ticket"].map(|purpose| dial.key.derive(purpose, &invite.host.to_string()));
        Ok(Self {
            dial,
            host: invite.label(),
            calling: format!("Calling the host through {relay}"),
            state: State::Invited(Box::new(InviteGuest::start(invite, &key)), ticket),
            since_send: HANDSHAKE_INTERVAL,
        })
    }

    /// `resolve` may block, so it runs on a thread.
    pub(super) fn with_resolver(
        dial: Dial,
        resolve: impl FnOnce(&str) -> Vec<SocketAddr> + Send + 'static,
    ) -> Result<Self, NetError> {
        let host = dial.host.trim().to_owned();
        let port = host.rsplit_once(':').filter(|(name, _)| !name.is_empty()).map(|(_, port)| port.parse());
        if !matches!(port, Some(Ok(1..=u16::MAX))) {
            return Err(NetError::BadAddress(host));
        }
        Ok(Self {
            dial,
            host: host.clone(),
            calling: format!("Calling {host}"),
            state: State::Resolving(thread::spawn(move || resolve(&host))),
            since_send: HANDSHAKE_INTERVAL,
        })
    }

    /// It does nothing more once it has returned a client or an error.
    pub fn poll(&mut self, elapsed: Duration) -> Result<Option<Joined>, NetError> {
        self.since_send += elapsed;
        self.state = match std::mem::replace(&mut self.state, State::Done) {
            State::Resolving(resolver) if resolver.is_finished() => {
                self.open_sockets(&resolver.join().unwrap_or_default())?
            }
            State::Invited(mut guest, ticket) => {
                if guest.poll()? {
                    State::Handshaking { links: vec![(Link::Invite(guest), ticket)], attempts: 0 }
                } else {
                    State::Invited(guest, ticket)
                }
            }
            State::Handshaking { links, attempts } => self.handshake(links, attempts)?,
            State::DerivingKey { link: (link, ticket), server_time, key } if key.is_finished() => {
                let failed = |_| NetError::UnusablePassword { reason: "hashing it failed".to_owned() };
                let key = key.join().map_err(failed)??;
                let transport =
                    ClientTransport::new(link, &self.host, (ticket, &self.dial.name), server_time, key)?;
                State::Connecting(Box::new(Client::new(transport)))
            }
            State::Connecting(mut client) => match client.poll_start(elapsed)? {
                Some(start) => return Ok(Some(Joined { client: *client, start, dial: self.dial.clone() })),
                None => State::Connecting(client),
            },
            waiting => waiting,
        };
        Ok(None)
    }

    /// Skips an address with no route, such as an IPv6 one on an IPv4 network.
    fn open_sockets(&self, addresses: &[SocketAddr]) -> Result<State, NetError> {
        if addresses.is_empty() {
            return Err(NetError::UnknownHost(self.host.clone()));
        }
        let open = |&address: &SocketAddr| {
            Some((
                Link::Udp(Socket::connect(address).ok()?),
                self.dial.key.derive("ticket", &address.to_string()),
            ))
        };
        let links: Vec<_> = addresses.iter().filter_map(open).take(MAX_ADDRESSES).collect();
        if links.is_empty() {
            return Err(NetError::NoRoute(self.host.clone()));
        }
        Ok(State::Handshaking { links, attempts: 0 })
    }

    fn handshake(&mut self, mut links: Vec<(Link, Ticket)>, mut attempts: u32) -> Result<State, NetError> {
        let reply = |link: &mut Link| link.receive().iter().find_map(|bytes| handshake::decode_reply(bytes));
        match links.iter_mut().enumerate().find_map(|(index, (link, _))| Some((index, reply(link)?))) {
            Some((_, Reply::Info(info))) if info.is_banned => {
                return Err(NetError::Banned(self.host.clone()));
            }
            Some((_, Reply::Info(info))) if info.needs_password && self.dial.password.is_none() => {
                return Err(NetError::PasswordNeeded(self.host.clone()));
            }
            Some((index, Reply::Info(info))) => {
                let password = self.dial.password.clone().filter(|_| info.needs_password);
                let server_time = Duration::from_secs(info.seconds.into());
                let key = thread::spawn(move || handshake::derive_key(password.as_deref(), &info.salt));
                return Ok(State::DerivingKey { link: links.swap_remove(index), server_time, key });
            }
            Some((_, Reply::OtherVersion(mismatch))) => {
                return Err(NetError::OtherVersion(self.host.clone(), mismatch));
            }
            _ if self.since_send < HANDSHAKE_INTERVAL => {}
            _ if attempts == MAX_HANDSHAKE_ATTEMPTS => return Err(NetError::NoAnswer(self.host.clone())),
            _ => {
                for (link, _) in &links {
                    link.send(&handshake::request());
                }
                (self.since_send, attempts) = (Duration::ZERO, attempts + 1);
            }
        }
        Ok(State::Handshaking { links, attempts })
    }

    /// Whether it is waiting for a worker thread. A test stops its clock meanwhile.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        match &self.state {
            State::Resolving(resolver) => !resolver.is_finished(),
            State::DerivingKey { key, .. } => !key.is_finished(),
            State::Connecting(client) => client.game.download.is_loading(),
            _ => false,
        }
    }

    /// A line for the player, and how much of the level has arrived, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        match &self.state {
            State::Connecting(client) if client.transport.is_connected() => client.status(),
            _ => (self.calling.clone(), 0.0),
        }
    }
}
