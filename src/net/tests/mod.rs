//! Real sockets on loopback, on a synthetic clock.

mod decoders;
mod joining;
mod offences;
mod playing;
mod relay;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::{Client, Dialler, Server, TICK_TIME, Visit};
use crate::assets::Bundle;
use crate::game::fighters::Limits;
use crate::game::{Command, Event, Game, LoadedLevel, Mode, PlayerId, Roster, Seat, Setup, Snapshot};
use crate::geom::Aim;
use crate::geom::testing::failure;
use crate::level;

const FLOOR: &str = "texture none\np -500 -1 -500 500 0 500\nf 0 0 0\nf 20 0 0\nf -20 0 0\nf 40 0 0\n";

fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

fn load_level(text: &str) -> Arc<LoadedLevel> {
    Arc::new(LoadedLevel::new(level::load_text("test.level", text).without_errors().unwrap()))
}

fn forward() -> Command {
    Command::aiming(Aim::default()).walking(Vec2::Y)
}

/// The least that makes a [`Server`] into a game.
struct Host {
    server: Server,
    game: Game,
    roster: Roster,
    snapshot: Snapshot,
    events: Vec<Event>,
    /// How each who left did so.
    partings: Vec<String>,
}

impl Host {
    fn new(loaded: Arc<LoadedLevel>, residents: PlayerId, password: Option<&str>, limits: Limits) -> Self {
        let setup = Setup { mode: Mode::Fighters(limits), seed: 1 };
        let roster: Roster = (0..residents).map(|id| (id, Seat::default())).collect();
        let server = Server::bind(loopback(), password, setup, &loaded.level.bundle, &roster).unwrap();
        let mut game = Game::new(setup, loaded, || unreachable!());
        for &id in roster.keys() {
            game.join(id);
        }
        Self { server, snapshot: game.snapshot(), game, roster, events: Vec::new(), partings: Vec::new() }
    }

    fn plain() -> Self {
        Self::new(load_level(FLOOR), 0, None, Limits::default())
    }

    /// Tells joiners that the level is this, whatever it holds.
    fn sending(bundle: &Bundle) -> Self {
        let mut host = Self::plain();
        host.server.reload(bundle).unwrap();
        host
    }

    fn step(&mut self) {
        self.step_with(Vec::new());
    }

    fn step_with(&mut self, mut commands: Vec<(PlayerId, Command)>) {
        for visit in self.server.receive() {
            match visit {
                Visit::Joined(id, name) => {
                    self.roster.insert(id, Seat { name, ping: None });
                    self.game.join(id);
                }
                Visit::Left(id, how) => {
                    self.roster.remove(&id);
                    self.game.leave(id);
                    self.partings.push(how);
                }
            }
        }
        commands.extend(self.server.commands(&self.game));
        self.events = self.game.step(&commands);
        self.snapshot = self.game.snapshot();
        self.server.send(&self.game, &self.snapshot, &self.events, &mut self.roster);
    }

    fn try_join(&mut self, password: Option<&str>) -> Result<Client> {
        dial(self.server.address(), password, |_| self.step())
    }

    fn join(&mut self) -> Client {
        self.try_join(None).unwrap()
    }

    /// Steps the host and the clients, who all give the same command.
    fn run(&mut self, ticks: u32, clients: &mut [&mut Client], command: Command) {
        for _ in 0..ticks {
            for client in clients.iter_mut() {
                client.step(command).unwrap();
            }
            self.step();
        }
    }

    fn position(&self, client: &Client) -> Vec3 {
        self.snapshot.player(client.me()).unwrap().position
    }
}

/// `meanwhile` runs the rest of the world for a tick.
fn dial(address: SocketAddr, password: Option<&str>, meanwhile: impl FnMut(&Dialler)) -> Result<Client> {
    finish_dialling(Dialler::new(&address.to_string(), "Guest", password)?, meanwhile)
}

fn finish_dialling(mut dialler: Dialler, mut meanwhile: impl FnMut(&Dialler)) -> Result<Client> {
    for _ in 0..3600 {
        while dialler.is_busy() {
            std::thread::sleep(Duration::from_millis(1));
        }
        if let Some(client) = dialler.poll(TICK_TIME)? {
            return Ok(client);
        }
        meanwhile(&dialler);
    }
    panic!("a minute has passed with neither a game nor an error");
}

fn shown(client: &Client) -> &Snapshot {
    client.moment(1.0).current
}

fn own_position(client: &Client) -> Vec3 {
    shown(client).player(client.me()).unwrap().position
}
