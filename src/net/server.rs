//! The host's end. Each tick: `receive`, `commands`, the rules, then `send` or, in lockstep, `send_step`.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use super::channels::MAX_PAYLOAD;
use super::delta_snapshots::SnapshotHistory;
use super::discovery::Announcement;
use super::error::{NetError, Violation};
use super::level_transfer::PackedLevel;
use super::lockstep::pack_state;
use super::peer::{Peer, PeerState};
use super::server_transport::{Ban, ClientId, ServerTransport, TransportEvent};
use crate::assets::Shareable;
use crate::game::{self, Command, Game, Loadout, PlayerId, ticks};
use crate::protocol::{
    ChatLine, Compatibility, Event, GameInfo, Lobby, Message, PlayerState, ReliableMessage, Roster, Setup,
    Snapshot, Step,
};
use crate::rules::{Rules, Ruleset};

const TICKS_PER_SNAPSHOT: u32 = 3;
const TICKS_PER_PING: u32 = 40 * TICKS_PER_SNAPSHOT;
const KICK_NOTICE_TICKS: u32 = ticks(1.0);

/// Its text is untrusted, and must be sanitised before it is shown.
#[derive(Debug, PartialEq)]
pub enum PeerEvent {
    /// It holds this id from now on, and is sent the level. The id is a bot's if no other was free.
    Connected {
        id: PlayerId,
        name: String,
        address: IpAddr,
    },
    /// It has loaded the level.
    Joined(PlayerId),
    Said(PlayerId, String),
    /// Its character may not exist.
    Equipped(PlayerId, Loadout),
    /// It may leave before it has joined. A kick is not reported.
    Left(PlayerId, DisconnectReason),
}

/// Its message is printed after the player's name.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum DisconnectReason {
    #[error("left")]
    Left,
    #[error("timed out")]
    TimedOut,
    #[error("was dropped: it {0}")]
    Dropped(Violation),
}

pub struct Server {
    transport: ServerTransport,
    pub(super) level: Arc<PackedLevel>,
    /// The ids that the host has not taken.
    guest_ids: Vec<PlayerId>,
    peers: BTreeMap<ClientId, Peer>,
    history: SnapshotHistory,
    /// The events since the last snapshot was sent.
    events: Vec<Event>,
    /// As they were last sent.
    roster: game::Roster,
    lobby: Lobby,
    _announcement: Option<Announcement>,
}

impl Server {
    /// `local_players` keep their seats, so they do not include bots.
    pub fn bind(
        address: SocketAddr,
        password: Option<&str>,
        setup: Setup,
        (level, rules): (&Shareable, &Rules),
        local_players: &game::Roster,
    ) -> Result<Self, NetError> {
        let level = Arc::new(PackedLevel::new(setup, level, rules, &PackedLevel::default())?);
        let guest_ids: Vec<_> =
            (0..setup.max_players()).filter(|id| !local_players.contains_key(id)).collect();
        let compatibility = Compatibility::new(setup, Ruleset::built_in());
        let transport = ServerTransport::bind(address, password, guest_ids.len(), compatibility)?;
        Ok(Self {
            _announcement: Announcement::start(transport.address),
            transport,
            level,
            guest_ids,
            peers: BTreeMap::new(),
            history: SnapshotHistory::default(),
            events: Vec::new(),
            roster: game::Roster::new(),
            lobby: Lobby::default(),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.transport.address
    }

    /// Each client is sent the files that it lacks. After an error nothing has changed.
    pub fn reload(&mut self, level: &Shareable, rules: &Rules) -> Result<(), NetError> {
        self.level = Arc::new(PackedLevel::new(self.level.setup(), level, rules, &self.level)?);
        Ok(())
    }

    /// Whether every player has loaded the newest level.
    pub fn is_level_delivered(&self) -> bool {
        self.peers.values().all(|peer| peer.state != PeerState::Playing || peer.level >= self.level.version)
    }

    /// Whether a guest has this id, or will have once they have loaded the level.
    pub fn holds(&self, id: PlayerId) -> bool {
        self.peers.values().any(|peer| peer.id == id)
    }

    /// Sets what a list of servers shows.
    pub fn describe(&mut self, game: GameInfo) {
        self.transport.game = game;
    }

    /// It also removes a guest who is still loading.
    pub fn kick(&mut self, id: PlayerId) {
        for peer in self.peers.values_mut().filter(|peer| peer.id == id) {
            peer.channels.send(&ReliableMessage { is_kicked: true, ..Default::default() });
            peer.state = PeerState::Kicked(KICK_NOTICE_TICKS);
        }
    }

    pub fn bans(&self) -> &[Ban] {
        &self.transport.bans
    }

    /// Refuses new connections from its address. Those that exist stay.
    pub fn ban(&mut self, ban: Ban) {
        self.transport.bans.push(ban);
    }

    pub fn unban(&mut self, address: IpAddr) {
        self.transport.bans.retain(|ban| ban.address != address);
    }

    pub fn password(&self) -> Option<&str> {
        self.transport.password()
    }

    /// It applies to new connections only.
    pub fn set_password(&mut self, password: Option<&str>) -> Result<(), NetError> {
        self.transport.set_password(password)
    }

    /// To one guest, or to all.
    pub fn tell(&mut self, to: Option<PlayerId>, line: &game::ChatLine) {
        let chat = Some(ChatLine { from: line.from.clone(), text: line.text.clone() });
        self.send_to(to, &ReliableMessage { chat, ..Default::default() });
    }

    /// Sends it if it has changed.
    pub fn share(&mut self, lobby: &game::Lobby) {
        let lobby = Lobby::new(lobby);
        if lobby != self.lobby {
            self.send_to(None, &ReliableMessage { lobby: Some(lobby.clone()), ..Default::default() });
            self.lobby = lobby;
        }
    }

    fn send_to(&mut self, to: Option<PlayerId>, message: &ReliableMessage) {
        for peer in playing(&mut self.peers).filter(|peer| to.is_none_or(|id| id == peer.id)) {
            peer.channels.send(message);
        }
    }

    /// A newcomer gets an id that is not in the `roster`, if there is one.
    pub fn receive(&mut self, roster: &game::Roster) -> Vec<PeerEvent> {
        self.peers.values_mut().for_each(Peer::tick);
        let unresponsive = self.peers.iter().filter(|(_, peer)| peer.is_unresponsive());
        let mut events: Vec<_> =
            unresponsive.map(|(&client, _)| (client, TransportEvent::TimedOut)).collect();
        events.extend(self.transport.receive());
        let events = events.into_iter().filter_map(|(client, event)| match event {
            TransportEvent::Connected { name, address } => self.add_peer(client, name, address, roster),
            TransportEvent::Packet(packet) => self.process_packet(client, &packet),
            TransportEvent::Disconnected => self.remove_peer(client, DisconnectReason::Left),
            TransportEvent::TimedOut => self.remove_peer(client, DisconnectReason::TimedOut),
        });
        let mut events: Vec<_> = events.collect();
        let overdue = self.peers.iter().filter(|(_, peer)| peer.is_overdue());
        for client in overdue.map(|(&client, _)| client).collect::<Vec<_>>() {
            events.extend(self.remove_peer(client, DisconnectReason::Dropped(Violation::NeverReady)));
        }
        for peer in playing(&mut self.peers) {
            let id = peer.id;
            events.extend(peer.lines.drain(..).map(|line| PeerEvent::Said(id, line)));
            events.extend(peer.take_loadout().map(|loadout| PeerEvent::Equipped(id, loadout)));
        }
        events
    }

    fn add_peer(
        &mut self,
        client: ClientId,
        name: String,
        address: IpAddr,
        roster: &game::Roster,
    ) -> Option<PeerEvent> {
        let free_id =
            self.guest_ids.iter().filter(|&&id| !self.holds(id)).min_by_key(|id| roster.contains_key(id));
        match free_id.filter(|_| !self.peers.contains_key(&client)) {
            Some(&id) => {
                self.peers.insert(client, Peer::new(id));
                Some(PeerEvent::Connected { id, name, address })
            }
            None => self.remove_peer(client, DisconnectReason::Dropped(Violation::ConnectedTwice)),
        }
    }

    fn process_packet(&mut self, client: ClientId, packet: &[u8]) -> Option<PeerEvent> {
        let peer = self.peers.get_mut(&client)?;
        match peer.process_packet(packet) {
            Ok(true) if peer.state == PeerState::Loading => {
                peer.state = PeerState::Playing;
                peer.channels
                    .send(&ReliableMessage { lobby: Some(self.lobby.clone()), ..Default::default() });
                self.roster.clear();
                Some(PeerEvent::Joined(peer.id))
            }
            Ok(_) => None,
            Err(violation) => self.remove_peer(client, DisconnectReason::Dropped(violation)),
        }
    }

    fn remove_peer(&mut self, client: ClientId, reason: DisconnectReason) -> Option<PeerEvent> {
        self.transport.disconnect(client);
        let peer = self.peers.remove(&client).filter(|peer| !peer.state.is_kicked())?;
        Some(PeerEvent::Left(peer.id, reason))
    }

    /// This tick's commands, in order of player. An idle player keeps the aim that `latest` shows.
    pub fn commands(&mut self, latest: &game::Snapshot) -> Vec<(PlayerId, Command)> {
        let mut commands = Vec::new();
        for peer in playing(&mut self.peers) {
            let idle = Command::aiming(latest.player(peer.id).map(|player| player.aim).unwrap_or_default());
            commands.extend(peer.commands.take(idle).into_iter().map(|command| (peer.id, command)));
        }
        commands.sort_by_key(|&(id, _)| id);
        commands
    }

    /// Also updates the pings in the `roster`.
    pub fn send(
        &mut self,
        snapshot: &Snapshot,
        events: &[Event],
        roster: &mut game::Roster,
        state_of: impl Fn(PlayerId) -> Option<PlayerState>,
    ) {
        self.events.extend(events);
        let is_snapshot_tick = snapshot.tick.is_multiple_of(TICKS_PER_SNAPSHOT);
        if is_snapshot_tick {
            let (news, events) =
                (self.roster_message(snapshot.tick, roster), std::mem::take(&mut self.events));
            let all = event_messages(events.iter().copied());
            let essential = event_messages(events.into_iter().filter(|event| !event.is_cosmetic()));
            self.history.push(snapshot.clone());
            for peer in playing(&mut self.peers) {
                let events = if peer.is_congested() { &essential } else { &all };
                for message in news.iter().chain(events) {
                    peer.channels.send(message);
                }
                let spectator = || PlayerState::absent(peer.id);
                peer.send_snapshot(&self.history, state_of(peer.id).unwrap_or_else(spectator));
            }
        }
        self.send_packets(is_snapshot_tick);
    }

    /// In lockstep, after `step` has been applied to `game`. Also updates the pings in the `roster`.
    pub fn send_step(&mut self, game: &Game, step: &Step, roster: &mut game::Roster) {
        let (tick, level) = (game.tick(), self.level.version);
        let is_batch_tick = tick.is_multiple_of(TICKS_PER_SNAPSHOT);
        let news = if is_batch_tick { self.roster_message(tick, roster) } else { None };
        let state = std::cell::LazyCell::new(|| pack_state(game, level));
        for Peer { id, commands, channels, lockstep, .. } in playing(&mut self.peers) {
            news.iter().for_each(|message| channels.send(message));
            lockstep.add(step, [tick, level, commands.acked], *id, channels);
            if is_batch_tick {
                lockstep.flush(channels);
            }
            lockstep.serve_state(channels, || Arc::clone(&state));
        }
        self.send_packets(is_batch_tick);
    }

    /// Stops a test's clock while workers compress.
    #[cfg(test)]
    pub fn wait_until_packed(&self) {
        self.level.wait_until_packed();
        self.peers
            .values()
            .filter_map(|peer| peer.lockstep.packing.as_ref())
            .for_each(|state| _ = state.wait());
    }

    fn send_packets(&mut self, is_snapshot_tick: bool) {
        for (&client, peer) in &mut self.peers {
            for packet in &peer.packets(&self.level, is_snapshot_tick) {
                self.transport.send(client, packet);
            }
        }
    }

    /// There is one if the roster has changed, or the pings are due.
    fn roster_message(&mut self, tick: u32, roster: &mut game::Roster) -> Option<ReliableMessage> {
        if *roster == self.roster && !tick.is_multiple_of(TICKS_PER_PING) {
            return None;
        }
        for peer in playing(&mut self.peers) {
            roster.entry(peer.id).and_modify(|info| info.ping = Some(peer.ping()));
        }
        self.roster.clone_from(roster);
        Some(ReliableMessage { roster: Some(Roster::new(tick, roster)), ..Default::default() })
    }
}

/// Packs events into as few messages as hold them.
fn event_messages(events: impl Iterator<Item = Event>) -> Vec<ReliableMessage> {
    let mut messages: Vec<ReliableMessage> = Vec::new();
    for event in events {
        match messages.last_mut() {
            Some(last) if last.encoded_len() + event.encoded_len() <= MAX_PAYLOAD => last.events.push(event),
            _ => messages.push(ReliableMessage { events: vec![event], ..Default::default() }),
        }
    }
    messages
}

fn playing(peers: &mut BTreeMap<ClientId, Peer>) -> impl Iterator<Item = &mut Peer> {
    peers.values_mut().filter(|peer| peer.state == PeerState::Playing)
}
