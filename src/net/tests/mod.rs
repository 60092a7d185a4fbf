//! Real sockets on loopback, on a synthetic clock.

mod bad_clients;
mod decoders;
mod extremes;
mod joining;
mod levels;
pub mod relay;
mod snapshots;
mod transfers;
mod versions;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::client_transport::ClientTransport;
use super::link::Link;
use super::socket::Socket;
use super::stream::StreamReceiver;
use super::{Connector, Dial, Joined, PeerEvent, PlayerKey, Server, TICK_TIME, handshake};
use crate::assets::{Bundle, Consent, Shareable};
use crate::game::combat::Projectile;
use crate::game::testing::rules;
use crate::game::{
    Change, Command, Event, Game, LoadedLevel, MatchRules, Mode, PlayerId, PlayerInfo, Random, Roster, Setup,
    Snapshot,
};
use crate::geom::Aim;
use crate::geom::testing::failure;
use crate::session::Remote;
use crate::{level, protocol};

pub const FLOOR: &str = "texture none\np -500 -1 -500 500 0 500\nf 0 0 0\nf 20 0 0\nf -20 0 0\nf 40 0 0\n";

/// What fits a link of 1,280 bytes under IPv6's headers. A wildcard socket does not fragment.
const MAX_UNFRAGMENTED: usize = 1232;

pub fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

pub fn load_level(text: &str) -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(level::load_text("test.level", text).without_errors().unwrap()))
}

fn shared(loaded: &LoadedLevel) -> Shareable {
    loaded.level.bundle.share(&Consent::default()).unwrap()
}

pub fn forward() -> Command {
    Command::aiming(Aim::default()).walking(Vec2::Y)
}

/// A minimal game loop around a [`Server`].
pub struct Host {
    pub server: Server,
    pub game: Game,
    pub roster: Roster,
    pub snapshot: Snapshot,
    pub events: Vec<Event>,
    /// Added to every snapshot that is sent.
    pub extra_rockets: Vec<Projectile>,
    /// The reason for each disconnect.
    pub disconnects: Vec<String>,
}

impl Host {
    pub fn new(
        loaded: Arc<LoadedLevel>,
        local_players: PlayerId,
        password: Option<&str>,
        limits: MatchRules,
    ) -> Self {
        let setup = Setup { mode: Mode::Fighters(limits), seed: 1 };
        let roster: Roster = (0..local_players).map(|id| (id, PlayerInfo::default())).collect();
        let mut server = Server::bind(Some(loopback()), password).unwrap();
        server
            .begin_game(
                protocol::Setup::new(setup).unwrap(),
                (&shared(&loaded), &loaded.level.rules),
                &roster,
                &Vec::from_iter(0..local_players),
            )
            .unwrap();
        let mut game = Game::new(setup, loaded, || unreachable!());
        for &id in roster.keys() {
            game.join(id);
        }
        Self {
            server,
            snapshot: game.snapshot(),
            game,
            roster,
            events: Vec::new(),
            extra_rockets: Vec::new(),
            disconnects: Vec::new(),
        }
    }

    pub fn plain() -> Self {
        Self::new(load_level(FLOOR), 0, None, MatchRules::default())
    }

    /// Sends clients this bundle as the level, without loading it.
    pub fn sending(bundle: &Shareable) -> Self {
        let mut host = Self::plain();
        host.server.reload(bundle, rules()).unwrap();
        host
    }

    pub fn step(&mut self) {
        self.step_with(Vec::new());
    }

    pub fn step_with(&mut self, mut commands: Vec<(PlayerId, Command)>) {
        self.server.level.wait_until_packed();
        for event in self.server.receive(&self.roster) {
            match event {
                PeerEvent::Joined(id) => {
                    self.roster.insert(id, PlayerInfo { name: "Guest".to_owned(), ping: None });
                    self.game.join(id);
                }
                PeerEvent::Left(id, reason) => {
                    self.roster.remove(&id);
                    self.game.apply(Change::Left(id));
                    self.disconnects.push(reason.to_string());
                }
                _ => {}
            }
        }
        commands.extend(self.server.commands(&self.snapshot));
        self.events = self.game.step(&commands);
        self.snapshot = self.game.snapshot();
        self.snapshot.projectiles.extend(&self.extra_rockets);
        let (snapshot, events) = protocol::quantise_tick(&self.snapshot, &self.events);
        self.server.send(&snapshot, &events, &mut self.roster, |id| self.game.player(id).map(Into::into));
    }

    pub fn try_join(&mut self, password: Option<&str>) -> Result<Remote> {
        connect(self.server.address(), password, |_| self.step())
    }

    pub fn join(&mut self) -> Remote {
        self.try_join(None).unwrap()
    }

    /// Steps the host and the clients, who all give the same command.
    pub fn run(&mut self, ticks: u32, clients: &mut [&mut Remote], command: Command) {
        for _ in 0..ticks {
            for client in clients.iter_mut() {
                client.step(command).unwrap();
            }
            self.step();
        }
    }

    pub fn position(&self, client: &Remote) -> Vec3 {
        self.snapshot.player(client.me()).unwrap().position
    }
}

/// As somebody new.
pub fn dial(host: &str, name: &str, password: Option<&str>) -> Dial {
    let (host, name, password) = (host.to_owned(), name.to_owned(), password.map(str::to_owned));
    Dial { host, name, password, key: PlayerKey::temporary(), relay: String::new() }
}

pub fn call(host: &str, name: &str, password: Option<&str>) -> Result<Connector> {
    Ok(Connector::new(dial(host, name, password))?)
}

/// `each_tick` steps the host and the relay.
pub fn connect(
    address: SocketAddr,
    password: Option<&str>,
    each_tick: impl FnMut(&Connector),
) -> Result<Remote> {
    finish_connecting(call(&address.to_string(), "Guest", password)?, each_tick)
}

pub fn finish_connecting(connector: Connector, each_tick: impl FnMut(&Connector)) -> Result<Remote> {
    Remote::new(until_joined(connector, each_tick)?)
}

pub fn until_joined(mut connector: Connector, mut each_tick: impl FnMut(&Connector)) -> Result<Joined> {
    for _ in 0..3600 {
        while connector.is_busy() {
            std::thread::sleep(Duration::from_millis(1));
        }
        if let Some(joined) = connector.poll(TICK_TIME)? {
            return Ok(joined);
        }
        each_tick(&connector);
    }
    panic!("a minute has passed with neither a game nor an error");
}

/// A client that takes the level and keeps its connection alive, but never says that it is ready.
pub struct Lurker(ClientTransport, StreamReceiver);

impl Lurker {
    pub fn connect(address: SocketAddr, name: &str, step_host: impl FnOnce()) -> Self {
        let socket = Socket::connect(address).unwrap();
        let info = ask(&socket, step_host);
        let key = handshake::derive_key(None, &info.salt).unwrap();
        Self(
            ClientTransport::new(
                Link::Udp(socket),
                "host",
                (renetcode2::generate_random_bytes(), name),
                Duration::from_secs(info.seconds.into()),
                key,
            )
            .unwrap(),
            StreamReceiver::default(),
        )
    }

    /// Returns whether it is connected.
    pub fn step(&mut self) -> bool {
        if self.0.receive(TICK_TIME).is_ok() {
            while let Some(chunk) = self.0.channels.receive().unwrap() {
                self.1.add(chunk).unwrap();
            }
            self.0.send(&protocol::ClientMessage { chunks: self.1.ack(), ..Default::default() });
        }
        self.0.is_connected()
    }
}

/// Does the handshake on a connected socket.
fn ask(socket: &Socket, step_host: impl FnOnce()) -> protocol::ServerInfo {
    socket.send(&handshake::request());
    step_host();
    match handshake::decode_reply(&socket.receive()[0].1) {
        Some(handshake::Reply::Info(info)) => info,
        other => panic!("{other:?}"),
    }
}

/// Stops the synthetic clock while a worker loads a level.
pub fn wait_for_loader(remote: &mut Remote) {
    while remote.client().game.download.is_loading() || remote.is_busy() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Bytes that do not compress.
pub fn noise(bytes: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed, 0);
    (0..bytes).map(|_| random.below(256) as u8).collect()
}

pub fn shown(client: &Remote) -> &Snapshot {
    client.interpolation(1.0).current
}

pub fn own_position(client: &Remote) -> Vec3 {
    shown(client).player(client.me()).unwrap().position
}
