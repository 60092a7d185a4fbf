//! Games on the local network. mDNS gives their addresses, and each one's handshake gives the rest.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::error::NetError;
use super::handshake::{self, Reply};
use super::socket::Socket;
use crate::assets::text::printable;
use crate::game::Mode;

const SERVICE: &str = "_bunnyroids._udp.local.";
const MAX_SERVERS: usize = 64;
const MAX_ADDRESSES: usize = 4;
const QUERY_INTERVAL: Duration = Duration::from_secs(1);
/// A server that has not answered for this long is no longer listed.
const MAX_SILENCE: Duration = Duration::from_secs(4);

/// The mDNS thread, which says goodbye and ends when this is dropped.
struct Daemon(ServiceDaemon);

impl Drop for Daemon {
    fn drop(&mut self) {
        if let Ok(stopped) = self.0.shutdown() {
            let _ = stopped.recv_timeout(Duration::from_millis(500));
        }
    }
}

/// Announces a server for as long as it lives.
pub struct Announcement {
    _daemon: Daemon,
}

impl Announcement {
    /// A server on loopback is not announced, and opens no other socket.
    pub fn start(address: SocketAddr) -> Option<Self> {
        let started = is_announced(address.ip()).then(|| Self::register(address))?;
        started
            .inspect_err(|error| log::warn!("this game will not be listed on the local network: {error}"))
            .ok()
    }

    fn register(address: SocketAddr) -> mdns_sd::Result<Self> {
        let daemon = Daemon(ServiceDaemon::new()?);
        // A random name, so that neither the machine's nor the player's is given away.
        let name = format!("bunnyroids-{:08x}", u32::from_le_bytes(renetcode2::generate_random_bytes()));
        let (host, port) = (format!("{name}.local."), address.port());
        let info = if address.ip().is_unspecified() {
            // An IPv4 socket does not answer at the machine's IPv6 addresses.
            address.is_ipv4().then(|| daemon.0.disable_interface(IfKind::IPv6)).transpose()?;
            ServiceInfo::new(SERVICE, &name, &host, (), port, None)?.enable_addr_auto()
        } else {
            daemon.0.disable_interface(IfKind::All)?;
            daemon.0.enable_interface(address.ip())?;
            ServiceInfo::new(SERVICE, &name, &host, address.ip(), port, None)?
        };
        daemon.0.register(info)?;
        Ok(Self { _daemon: daemon })
    }
}

fn is_announced(ip: IpAddr) -> bool {
    !ip.to_canonical().is_loopback()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub address: SocketAddr,
    /// `None` if it runs another version, and then only its address and ping are known.
    pub mode: Option<Mode>,
    pub level: String,
    pub people: u32,
    pub bots: u32,
    pub needs_password: bool,
    pub ping: Duration,
}

impl std::fmt::Display for Listing {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { level, people, bots, .. } = self;
        let game = match self.mode {
            Some(mode) => mode.match_rules().map_or(mode.info().title, |rules| rules.kind.title()),
            None => return write!(out, "Another version of Bunnyroids"),
        };
        let people = format!("{people} player{}", if *people == 1 { "" } else { "s" });
        let bots = format!("{bots} bot{}", if *bots == 1 { "" } else { "s" });
        let lock = if self.needs_password { ", password" } else { "" };
        write!(out, "{game} on {level}: {people}, {bots}, {} ms{lock}", self.ping.as_millis())
    }
}

/// Searches for as long as it lives, on a thread of its own so that pings do not depend on the frame rate.
pub struct Browser(Arc<Mutex<Vec<Listing>>>);

impl Browser {
    pub fn start() -> Result<Self, NetError> {
        let daemon = Daemon(ServiceDaemon::new()?);
        let events = daemon.0.browse(SERVICE)?;
        let listings = Arc::<Mutex<Vec<Listing>>>::default();
        let shared = Arc::downgrade(&listings);
        std::thread::spawn(move || {
            let (_daemon, mut servers) = (daemon, BTreeMap::new());
            while let Some(listings) = shared.upgrade() {
                apply_service_events(&events, &mut servers);
                let found = servers.values_mut().filter_map(Probe::poll).collect();
                *listings.lock().unwrap_or_else(PoisonError::into_inner) = found;
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        Ok(Self(listings))
    }

    pub fn listings(&self) -> Vec<Listing> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn apply_service_events(events: &Receiver<ServiceEvent>, servers: &mut BTreeMap<String, Probe>) {
    for event in events.try_iter() {
        match event {
            ServiceEvent::ServiceResolved(service) if servers.len() < MAX_SERVERS => {
                let addresses =
                    service.addresses.iter().map(|ip| SocketAddr::new(ip.to_ip_addr(), service.port));
                servers.entry(service.fullname.clone()).or_default().add(addresses);
            }
            ServiceEvent::ServiceRemoved(_, name) => _ = servers.remove(&name),
            _ => {}
        }
    }
}

/// Asks one server about its game once a second, at each of its addresses until one answers.
#[derive(Default)]
struct Probe {
    sockets: BTreeMap<SocketAddr, Socket>,
    asked: Option<Instant>,
    answer: Option<(Listing, Instant)>,
}

impl Probe {
    fn add(&mut self, addresses: impl Iterator<Item = SocketAddr>) {
        for address in addresses {
            if self.sockets.len() < MAX_ADDRESSES
                && !self.sockets.contains_key(&address)
                && let Ok(socket) = Socket::connect(address)
            {
                self.sockets.insert(address, socket);
            }
        }
    }

    fn poll(&mut self) -> Option<Listing> {
        self.answer.take_if(|(_, at)| at.elapsed() > MAX_SILENCE);
        let is_due = self.asked.is_none_or(|asked| asked.elapsed() > QUERY_INTERVAL);
        let asked = if is_due { *self.asked.insert(Instant::now()) } else { self.asked? };
        for (&address, socket) in &self.sockets {
            if self.answer.as_ref().is_some_and(|(listing, _)| listing.address != address) {
                continue;
            }
            if let Some(reply) = socket.receive().iter().find_map(|(_, bytes)| handshake::decode_reply(bytes))
            {
                self.answer = Some((listing(address, reply, asked.elapsed()), Instant::now()));
            }
            if is_due {
                socket.send(&handshake::request());
            }
        }
        self.answer.as_ref().map(|(listing, _)| listing.clone())
    }
}

fn listing(address: SocketAddr, reply: Reply, ping: Duration) -> Listing {
    let info = if let Reply::Info(info) = reply { info } else { Default::default() };
    let (game, needs_password) = (info.game, info.needs_password);
    let level = printable(&game.level).chars().take(40).collect();
    Listing {
        address,
        mode: game.game_mode(),
        level,
        people: game.people,
        bots: game.bots,
        needs_password,
        ping,
    }
}

#[test]
fn only_a_server_beyond_loopback_is_announced() {
    let ips = ["127.0.0.1", "127.8.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "192.168.1.20", "::"];
    assert_eq!(
        ips.map(|ip| is_announced(ip.parse().unwrap())),
        [false, false, false, false, true, true, true]
    );
}

#[test]
fn the_longest_reply_is_no_larger_than_its_request_and_its_level_stays_text() {
    use crate::protocol::{Compatibility, GameInfo, ServerInfo, Setup};
    let setup = Setup { mode: 2, match_kind: 2, ..Setup::default() };
    let game = GameInfo::new(&format!("\x1b[2J{}", "é".repeat(200)), setup, [16, 15]);
    let info = ServerInfo {
        salt: vec![1; 32],
        needs_password: true,
        seconds: u32::MAX,
        is_wrong_key: false,
        game,
        is_banned: true,
        compatibility: Compatibility::new(setup, crate::rules::Ruleset::built_in()),
    };
    let compatibility = Compatibility { rules_version: u32::MAX, state_layout: 1, ..info.compatibility };
    let longest = handshake::encode_reply(&ServerInfo { compatibility, ..info.clone() });
    assert!(longest.len() <= handshake::request().len(), "{}", longest.len());
    let other =
        listing(([127, 0, 0, 1], 1).into(), handshake::decode_reply(&longest).unwrap(), Duration::ZERO);
    assert_eq!(other.to_string(), "Another version of Bunnyroids");
    let reply = handshake::encode_reply(&info);
    let listed =
        listing(([127, 0, 0, 1], 1).into(), handshake::decode_reply(&reply).unwrap(), Duration::ZERO);
    assert!(listed.to_string().starts_with("Capture the flag on ?[2Jé"), "{listed:?}");
}
