//! The host's end. Each tick: `receive`, `commands`, the rules, then `send`.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;

use super::TICKS_PER_UPDATE;
use super::door::{ClientId, Door, Knock};
use super::message::News;
use super::parcel::{self, Upload};
use super::peer::{Peer, Standing};
use crate::assets::Bundle;
use crate::game::fighters::MAX_FIGHTERS;
use crate::game::{Command, Event, Game, PlayerId, Roster, Setup, Snapshot};

const TICKS_PER_PING: u32 = 40 * TICKS_PER_UPDATE;
const EVENTS_PER_MESSAGE: usize = 32;

#[derive(Debug, PartialEq)]
pub enum Visit {
    /// The name is as it came, and not yet fit to show.
    Joined(PlayerId, String),
    /// With a phrase that says how.
    Left(PlayerId, String),
}

pub struct Server {
    door: Door,
    setup: Setup,
    level: Arc<[u8]>,
    /// The ids that are not taken by the host and its bots.
    seats: Vec<PlayerId>,
    peers: BTreeMap<ClientId, Peer>,
    /// Since the last update.
    events: Vec<(u32, Event)>,
    roster_has_changed: bool,
}

impl Server {
    /// `residents` are those who play on this machine.
    pub fn bind(
        address: SocketAddr,
        password: Option<&str>,
        setup: Setup,
        level: &Bundle,
        residents: &Roster,
    ) -> Result<Self> {
        let level = parcel::pack(setup, level)?;
        let seats: Vec<_> = (0..MAX_FIGHTERS as PlayerId).filter(|id| !residents.contains_key(id)).collect();
        let door = Door::open(address, password, seats.len())?;
        Ok(Self {
            door,
            setup,
            level,
            seats,
            peers: BTreeMap::new(),
            events: Vec::new(),
            roster_has_changed: false,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.door.address
    }

    /// Sends everyone the level. After an error nothing has changed.
    pub fn reload(&mut self, level: &Bundle) -> Result<()> {
        self.level = parcel::pack(self.setup, level)?;
        for peer in self.peers.values_mut() {
            peer.upload = Upload::of(&self.level);
        }
        Ok(())
    }

    pub fn receive(&mut self) -> Vec<Visit> {
        self.peers.values_mut().for_each(Peer::tick);
        let deaf = self.peers.iter().filter(|(_, peer)| peer.has_stopped_listening());
        let mut knocks: Vec<_> = deaf.map(|(&client, _)| (client, Knock::TimedOut)).collect();
        knocks.extend(self.door.receive());
        let visits = knocks.into_iter().filter_map(|(client, knock)| match knock {
            Knock::Entered { name } => self.enter(client, name),
            Knock::Packet(packet) => self.hear(client, &packet),
            Knock::Left => self.remove(client, "left"),
            Knock::TimedOut => self.remove(client, "timed out"),
        });
        let visits: Vec<_> = visits.collect();
        self.roster_has_changed |= !visits.is_empty();
        visits
    }

    fn enter(&mut self, client: ClientId, name: String) -> Option<Visit> {
        let seat = self.seats.iter().find(|&&id| self.peers.values().all(|peer| peer.id != id));
        match seat.filter(|_| !self.peers.contains_key(&client)) {
            Some(&id) => {
                self.peers.insert(client, Peer::new(id, name, &self.level));
                None
            }
            None => self.remove(client, "was dropped: it connected twice"),
        }
    }

    fn hear(&mut self, client: ClientId, packet: &[u8]) -> Option<Visit> {
        let peer = self.peers.get_mut(&client)?;
        match peer.hear(packet) {
            Ok(true) if peer.standing != Standing::Playing => {
                peer.standing = Standing::Playing;
                Some(Visit::Joined(peer.id, peer.name.clone()))
            }
            Ok(_) => None,
            Err(offence) => self.remove(client, &format!("was dropped: it {offence}")),
        }
    }

    fn remove(&mut self, client: ClientId, how: &str) -> Option<Visit> {
        self.door.show_out(client);
        let peer = self.peers.remove(&client).filter(|peer| peer.standing == Standing::Playing)?;
        Some(Visit::Left(peer.id, how.to_owned()))
    }

    fn playing(&mut self) -> impl Iterator<Item = &mut Peer> {
        self.peers.values_mut().filter(|peer| peer.standing == Standing::Playing)
    }

    pub fn commands(&mut self, game: &Game) -> Vec<(PlayerId, Command)> {
        let mut commands = Vec::new();
        for peer in self.playing() {
            let idle = Command::aiming(game.fighter(peer.id).map(|fighter| fighter.aim).unwrap_or_default());
            commands.extend(peer.inbox.take(idle).into_iter().map(|command| (peer.id, command)));
        }
        commands.sort_by_key(|&(id, _)| id);
        commands
    }

    /// Also keeps the pings in the `roster` fresh.
    pub fn send(&mut self, game: &Game, snapshot: &Snapshot, events: &[Event], roster: &mut Roster) {
        self.events.extend(events.iter().map(|&event| (snapshot.tick, event)));
        let is_update = snapshot.tick.is_multiple_of(TICKS_PER_UPDATE);
        if is_update {
            let news = self.gather_news(snapshot.tick, roster);
            for peer in self.playing() {
                for news in &news {
                    peer.channels.send(news);
                }
                if let Some(&fighter) = game.fighter(peer.id) {
                    peer.send_update(snapshot, fighter);
                }
            }
        }
        for (&client, peer) in &mut self.peers {
            for packet in &peer.packets(is_update) {
                self.door.send(client, packet);
            }
        }
    }

    fn gather_news(&mut self, tick: u32, roster: &mut Roster) -> Vec<News> {
        let mut news = Vec::new();
        if std::mem::take(&mut self.roster_has_changed) || tick.is_multiple_of(TICKS_PER_PING) {
            for peer in self.playing() {
                roster.entry(peer.id).and_modify(|seat| seat.ping = Some(peer.ping()));
            }
            news.push(News::Roster(tick, roster.clone()));
        }
        let events = std::mem::take(&mut self.events);
        news.extend(events.chunks(EVENTS_PER_MESSAGE).map(|events| News::Events(events.to_vec())));
        news
    }
}
