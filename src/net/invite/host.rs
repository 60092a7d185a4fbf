//! A host's end of an invite: it lets in those who show the secret, and gives each a made-up address.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use iroh::endpoint::Incoming;
use iroh::{EndpointId, RelayUrl, SecretKey};
use renetcode2::generate_random_bytes;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::code::{Invite, Secret};
use super::endpoint::{EndpointThread, relay_name};
use super::pipe::Pipe;

/// The reply to a right secret. A wrong one gets an empty reply.
pub const WELCOME: &[u8] = b"welcome";
/// The top half of the IPv6 addresses that no network routes (RFC 6666).
const DISCARD_PREFIX: u128 = 0x0100 << 48;
/// For those who have yet to show the secret, and for those who have.
const MAX_CONNECTIONS: usize = 64;
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);
/// A guest who has lost the right to be here stays connected for this long, to be told why.
const NOTICE_TIME: Duration = Duration::from_secs(2);

/// Whether this is the made-up address of a guest who came by invite.
pub fn is_invited(address: IpAddr) -> bool {
    matches!(address, IpAddr::V6(address) if address.to_bits() >> 64 == DISCARD_PREFIX)
}

/// The rest of the server tells guests apart by address, and so needs no case for invites.
fn address_of(guest: EndpointId) -> IpAddr {
    let hash = blake3::hash(guest.as_bytes());
    let low = u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]));
    Ipv6Addr::from_bits(DISCARD_PREFIX << 64 | u128::from(low)).into()
}

#[derive(Clone, Debug, PartialEq)]
pub enum InviteStatus {
    /// With the name of the relay.
    Calling(String),
    Open {
        code: String,
        relay: String,
    },
    Failed(String),
}

struct Door {
    /// Present once the relay has answered.
    relay: Option<RelayUrl>,
    secret: Secret,
    /// Those who had a seat when the code was replaced. They may come back with the old one.
    exempt: Vec<IpAddr>,
    /// Each with the time at which it is cut off, if it is to be.
    pipes: IndexMap<SocketAddr, (Pipe, Option<Instant>)>,
    /// It counts connections, so that a guest's new one is never taken for their old one.
    last_port: u16,
}

pub struct InviteHost {
    /// It is dropped first, and so its last datagrams are sent.
    thread: EndpointThread,
    id: EndpointId,
    door: Arc<Mutex<Door>>,
    status: InviteStatus,
}

fn lock(door: &Mutex<Door>) -> MutexGuard<'_, Door> {
    door.lock().unwrap_or_else(PoisonError::into_inner)
}

impl InviteHost {
    /// With no `relay`, it uses the nearest public one.
    pub fn start(relay: Option<RelayUrl>) -> Self {
        let (key, secret) = (SecretKey::from_bytes(&generate_random_bytes()), generate_random_bytes());
        let door = Door { relay: None, secret, exempt: Vec::new(), pipes: IndexMap::new(), last_port: 0 };
        let (door, id) = (Arc::new(Mutex::new(door)), key.public());
        let status = InviteStatus::Calling(relay_name(relay.as_ref().map_or("", |url| url.as_str())));
        let shared = door.clone();
        let thread = EndpointThread::spawn(key, relay, async move |endpoint, relay| {
            lock(&shared).relay = Some(relay);
            let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
            while let Some(incoming) = endpoint.accept().await {
                if let Ok(place) = places.clone().try_acquire_owned() {
                    let greeting = timeout(GREETING_TIMEOUT, greet(incoming, shared.clone()));
                    tokio::spawn(async move {
                        let _place = place;
                        let _ = greeting.await;
                    });
                }
            }
            Ok(())
        });
        Self { thread, id, door, status }
    }

    pub fn status(&self) -> &InviteStatus {
        &self.status
    }

    /// The old code then lets in only those at the `seated` addresses.
    pub fn replace_code(&mut self, seated: Vec<IpAddr>) {
        let mut door = lock(&self.door);
        for (_, (_, cut_off)) in door.pipes.iter_mut().filter(|(address, _)| !seated.contains(&address.ip()))
        {
            cut_off.get_or_insert(Instant::now() + NOTICE_TIME);
        }
        (door.secret, door.exempt) = (generate_random_bytes(), seated);
        drop(door);
        self.publish_code();
    }

    fn publish_code(&mut self) {
        let door = lock(&self.door);
        if let Some(relay) = &door.relay {
            let code = Invite { host: self.id, secret: door.secret, relay: relay.clone() }.code();
            self.status = InviteStatus::Open { code, relay: relay_name(relay.as_str()) };
        }
    }

    /// Call it once a tick.
    pub fn receive(&mut self) -> Vec<(SocketAddr, Vec<u8>)> {
        if let Some(error) = self.thread.take_error() {
            self.status = InviteStatus::Failed(error.to_string());
        } else if matches!(self.status, InviteStatus::Calling(_)) {
            self.publish_code();
        }
        let mut datagrams = Vec::new();
        lock(&self.door).pipes.retain(|&address, (pipe, cut_off)| {
            datagrams.extend(pipe.receive().into_iter().map(|datagram| (address, datagram)));
            !pipe.is_closed() && cut_off.is_none_or(|time| Instant::now() < time)
        });
        datagrams
    }

    pub fn send_to(&self, guest: SocketAddr, datagram: &[u8]) {
        if let Some((pipe, _)) = lock(&self.door).pipes.get(&guest) {
            pipe.send(datagram);
        }
    }

    pub fn is_relayed(&self, guest: IpAddr) -> bool {
        lock(&self.door).pipes.iter().any(|(address, (pipe, _))| address.ip() == guest && pipe.is_relayed())
    }
}

async fn greet(incoming: Incoming, door: Arc<Mutex<Door>>) -> Option<()> {
    let connection = incoming.await.ok()?;
    let (mut send, mut receive) = connection.accept_bi().await.ok()?;
    let mut secret = Secret::default();
    receive.read_exact(&mut secret).await.ok()?;
    let is_welcome = {
        let (mut door, address) = (lock(&door), address_of(connection.remote_id()));
        // Hashes are compared in constant time.
        let is_welcome =
            blake3::hash(&secret) == blake3::hash(&door.secret) || door.exempt.contains(&address);
        if is_welcome {
            door.pipes.retain(|old, _| old.ip() != address);
            if door.pipes.len() == MAX_CONNECTIONS {
                return None;
            }
            door.last_port = door.last_port.wrapping_add(1);
            let address = SocketAddr::new(address, door.last_port);
            door.pipes.insert(address, (Pipe::new(connection.clone()), None));
        }
        is_welcome
    };
    send.write_all(if is_welcome { WELCOME } else { &[] }).await.ok()?;
    send.finish().ok()?;
    // Dropping the connection sooner would lose the reply.
    send.stopped().await.ok().map(drop)
}
