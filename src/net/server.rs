//! The host's end. Each tick: `receive`, `commands`, the rules, then `send` or, in lockstep, `send_step`.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use super::channels::MAX_PAYLOAD;
use super::delta_snapshots::SnapshotHistory;
use super::discovery::Announcement;
use super::error::{NetError, Violation};
use super::invite::{InviteHost, InviteStatus, is_invited, parse_relay};
use super::level_transfer::PackedLevel;
use super::lockstep::pack_state;
use super::peer::{Peer, PeerState};
use super::reservations::Reservations;
use super::server_transport::{Ban, Caller, ClientId, ServerTransport, TransportEvent};
use crate::assets::Shareable;
use crate::game::{self, Command, Game, Loadout, PlayerId};
use crate::protocol::{
    ChatLine, Compatibility, Event, Farewell, GameInfo, Lobby, Message, PlayerState, ReliableMessage, Roster,
    Setup, Snapshot, Step,
};
use crate::rules::{Rules, Ruleset};

const TICKS_PER_SNAPSHOT: u32 = 3;
const TICKS_PER_PING: u32 = 40 * TICKS_PER_SNAPSHOT;
/// One budget for the transfers to all guests, which is 2.2 MB a second.
const CHUNKS_PER_TICK: usize = 32;
/// The id of a client who is being told that there is no seat.
const NO_SEAT: PlayerId = PlayerId::MAX;

/// Its text is untrusted, and must be sanitised before it is shown.
#[derive(Debug, PartialEq)]
pub enum PeerEvent {
    /// It holds this id from now on, and is sent the level. The id is a bot's if no other was free, and
    /// its own if it has come back.
    Connected {
        id: PlayerId,
        name: String,
        address: IpAddr,
    },
    /// It has loaded the level.
    Joined(PlayerId),
    /// Its player can see the game and be heard, or no longer can.
    Present(PlayerId, bool),
    Said(PlayerId, String),
    /// Its character may not exist.
    Equipped(PlayerId, Loadout),
    /// It may leave before it has joined. Its seat stays its own until it is released. A kick is not reported.
    Left(PlayerId, DisconnectReason),
    Released(PlayerId),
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
    reservations: Reservations,
    /// For the next `receive`.
    news: Vec<PeerEvent>,
    history: SnapshotHistory,
    /// The events since the last snapshot was sent.
    events: Vec<Event>,
    /// As they were last sent.
    roster: game::Roster,
    lobby: Lobby,
    _announcement: Option<Announcement>,
}

impl Server {
    /// With no `address`, it can be reached only by invite. Call `begin_game` next.
    pub fn bind(address: Option<SocketAddr>, password: Option<&str>) -> Result<Self, NetError> {
        let transport = ServerTransport::bind(address, password)?;
        Ok(Self {
            _announcement: transport.listener.address().and_then(Announcement::start),
            transport,
            level: Arc::default(),
            guest_ids: Vec::new(),
            peers: BTreeMap::new(),
            reservations: Reservations::default(),
            news: Vec::new(),
            history: SnapshotHistory::default(),
            events: Vec::new(),
            roster: game::Roster::new(),
            lobby: Lobby::default(),
        })
    }

    /// Those who are connected follow, as newcomers to it. Of its `roster`, the `local_players` keep their seats, and
    /// bots may have to give theirs up. After an error nothing has changed.
    pub fn begin_game(
        &mut self,
        setup: Setup,
        (level, rules): (&Shareable, &Rules),
        roster: &game::Roster,
        local_players: &[PlayerId],
    ) -> Result<(), NetError> {
        self.level = Arc::new(PackedLevel::new(setup, level, rules, &self.level)?);
        self.guest_ids = (0..setup.max_players()).filter(|id| !local_players.contains(id)).collect();
        self.transport.compatibility = Compatibility::new(setup, Ruleset::built_in());
        (self.reservations, self.news, self.history, self.events, self.roster, self.lobby) =
            Default::default();
        let mut peers = Vec::from_iter(std::mem::take(&mut self.peers));
        peers.sort_by_key(|(_, peer)| peer.id);
        for (client, peer) in peers {
            if peer.has_seat() {
                let id = self.free_seat(roster);
                self.seat(client, peer.for_next_game(id));
            } else {
                self.peers.insert(client, peer);
            }
        }
        Ok(())
    }

    /// With the port that was really bound.
    pub fn bound_address(&self) -> Option<SocketAddr> {
        self.transport.listener.address()
    }

    /// Opens the game to those who have an invite's code or, if it is open, replaces the code. An empty `relay`
    /// stands for the public ones.
    pub fn invite(&mut self, relay: &str) -> Result<(), NetError> {
        if self.invite_status().is_some_and(|status| !matches!(status, InviteStatus::Failed(_))) {
            self.replace_invite();
            return Ok(());
        }
        let relay = (!relay.trim().is_empty()).then(|| parse_relay(relay)).transpose();
        self.transport.listener.invite = Some(InviteHost::start(relay.map_err(NetError::BadRelay)?));
        Ok(())
    }

    fn replace_invite(&mut self) {
        let connected = self.peers.values().filter(|peer| peer.has_seat()).map(|peer| peer.caller.address);
        if let Some(invite) = &mut self.transport.listener.invite {
            invite.replace_code(connected.chain(self.reservations.dropped_addresses()).collect());
        }
    }

    pub fn invite_status(&self) -> Option<&InviteStatus> {
        self.transport.listener.invite.as_ref().map(InviteHost::status)
    }

    /// The guests whose datagrams go through a relay.
    pub fn relayed(&self) -> impl Iterator<Item = PlayerId> {
        let invite = self.transport.listener.invite.as_ref();
        let is_relayed = move |peer: &&Peer| invite.is_some_and(|it| it.is_relayed(peer.caller.address));
        self.peers.values().filter(|peer| peer.has_seat()).filter(is_relayed).map(|peer| peer.id)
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

    /// Whether a guest has this id, or will have once they have loaded the level or come back.
    pub fn holds(&self, id: PlayerId) -> bool {
        self.reservations.holds(id) || self.peers.values().any(|peer| peer.id == id && peer.has_seat())
    }

    /// Sets what a list of servers shows.
    pub fn describe(&mut self, game: GameInfo) {
        self.transport.game = game;
    }

    /// It also removes a guest who is still loading, and frees the seat of one who has gone.
    pub fn kick(&mut self, id: PlayerId) {
        self.reservations.release(id);
        for peer in self.peers.values_mut().filter(|peer| peer.id == id && peer.has_seat()) {
            peer.dismiss(Farewell::Kicked);
        }
    }

    pub fn bans(&self) -> &[Ban] {
        &self.transport.bans
    }

    /// Refuses new connections from its address. Those that exist stay. An invited guest can make up another
    /// address, so the code is replaced too.
    pub fn ban(&mut self, ban: Ban) {
        if is_invited(ban.address) {
            self.replace_invite();
        }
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
        for (client, event) in events {
            match event {
                TransportEvent::Connected(caller) => self.add_peer(client, caller, roster),
                TransportEvent::Packet(packet) => self.process_packet(client, &packet),
                TransportEvent::Disconnected => self.remove_peer(client, DisconnectReason::Left),
                TransportEvent::TimedOut => self.remove_peer(client, DisconnectReason::TimedOut),
            }
        }
        let overdue = self.peers.iter().filter(|(_, peer)| peer.is_overdue());
        for client in overdue.map(|(&client, _)| client).collect::<Vec<_>>() {
            self.remove_peer(client, DisconnectReason::Dropped(Violation::NeverReady));
        }
        self.news.extend(self.reservations.tick().into_iter().map(PeerEvent::Released));
        for peer in playing(&mut self.peers) {
            let id = peer.id;
            self.news.extend(peer.take_loadout().map(|loadout| PeerEvent::Equipped(id, loadout)));
            self.news.extend(peer.take_presence().map(|is_present| PeerEvent::Present(id, is_present)));
            self.news.extend(peer.lines.drain(..).map(|line| PeerEvent::Said(id, line)));
        }
        std::mem::take(&mut self.news)
    }

    fn add_peer(&mut self, client: ClientId, caller: Caller, roster: &game::Roster) {
        if self.peers.contains_key(&client) {
            return self.remove_peer(client, DisconnectReason::Dropped(Violation::ConnectedTwice));
        }
        // A guest whose game was killed may be back before the old connection has timed out.
        let is_same = |peer: &&mut Peer| peer.has_seat() && peer.caller.ticket == caller.ticket;
        if let Some(old) = self.peers.values_mut().find(is_same) {
            old.dismiss(Farewell::Replaced);
            let (id, has_played) = (old.id, old.has_played);
            self.vacate(id, &caller, has_played, DisconnectReason::TimedOut);
        }
        let own = self.reservations.claim(caller.ticket);
        let mut peer = Peer::new(own.unwrap_or_else(|| self.free_seat(roster)), caller);
        peer.has_played = own.is_some();
        self.seat(client, peer);
    }

    /// It is `NO_SEAT` if the game is full.
    fn free_seat(&mut self, roster: &game::Roster) -> PlayerId {
        let free =
            self.guest_ids.iter().filter(|&&id| !self.holds(id)).min_by_key(|id| roster.contains_key(id));
        let free = free
            .copied()
            .or_else(|| self.reservations.give_way().inspect(|&id| self.news.push(PeerEvent::Released(id))));
        free.unwrap_or(NO_SEAT)
    }

    fn seat(&mut self, client: ClientId, mut peer: Peer) {
        if peer.id == NO_SEAT {
            peer.dismiss(Farewell::Full);
        } else {
            let Caller { name, address, .. } = peer.caller.clone();
            self.news.push(PeerEvent::Connected { id: peer.id, name, address });
        }
        self.peers.insert(client, peer);
    }

    fn process_packet(&mut self, client: ClientId, packet: &[u8]) {
        let Some(peer) = self.peers.get_mut(&client) else { return };
        match peer.process_packet(packet) {
            Ok(true) if peer.state == PeerState::Loading => {
                peer.state = PeerState::Playing;
                peer.channels
                    .send(&ReliableMessage { lobby: Some(self.lobby.clone()), ..Default::default() });
                self.roster.clear();
                self.news.push(PeerEvent::Joined(peer.id));
            }
            Ok(_) => {}
            Err(violation) => self.remove_peer(client, DisconnectReason::Dropped(violation)),
        }
    }

    fn remove_peer(&mut self, client: ClientId, reason: DisconnectReason) {
        let seated = self.peers.remove(&client).filter(Peer::has_seat);
        if seated.is_some() && reason == DisconnectReason::TimedOut {
            self.transport.forget(client);
        } else {
            self.transport.disconnect(client);
        }
        if let Some(peer) = seated {
            self.vacate(peer.id, &peer.caller, peer.has_played, reason);
        }
    }

    /// The seat is kept for one who has played, and has broken no rule.
    fn vacate(&mut self, id: PlayerId, caller: &Caller, has_played: bool, reason: DisconnectReason) {
        self.news.push(PeerEvent::Left(id, reason));
        if has_played && !matches!(reason, DisconnectReason::Dropped(_)) {
            self.reservations.add(id, caller.ticket, caller.address, reason == DisconnectReason::Left);
        } else {
            self.news.push(PeerEvent::Released(id));
        }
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
        for Peer { id, commands, channels, lockstep, stream, .. } in playing(&mut self.peers) {
            news.iter().for_each(|message| channels.send(message));
            lockstep.add(step, [tick, level, commands.acked], *id, channels);
            if is_batch_tick {
                lockstep.flush(channels);
            }
            lockstep.serve_state(stream, || Arc::clone(&state));
        }
        self.send_packets(is_batch_tick);
    }

    #[cfg(test)]
    pub fn address(&self) -> SocketAddr {
        self.bound_address().unwrap()
    }

    #[cfg(test)]
    pub fn transferred_bytes(&self, id: PlayerId) -> usize {
        self.peers.values().filter(|peer| peer.id == id).map(|peer| peer.stream.acked_bytes).sum()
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
        self.send_chunks();
        for (&client, peer) in &mut self.peers {
            for packet in &peer.packets(is_snapshot_tick) {
                self.transport.send(client, packet);
            }
        }
    }

    /// The transfers take turns. All of them slow down when most of those who only play see more delay, because the
    /// queue is then on the host's own link.
    fn send_chunks(&mut self) {
        let is_quiet = self.peers.values().all(|peer| peer.stream.is_idle());
        let players = playing(&mut self.peers).filter(|peer| peer.stream.is_idle());
        let mut delays: Vec<_> = players.map(|peer| peer.added_delay(is_quiet)).collect();
        delays.sort_by(f32::total_cmp);
        let median = delays.get(delays.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        self.peers.values_mut().for_each(|peer| peer.prepare_transfers(&self.level, median));

        let mut turns: VecDeque<_> = self.peers.values_mut().filter(|peer| peer.has_seat()).collect();
        let mut budget = CHUNKS_PER_TICK;
        while budget > 0
            && let Some(peer) = turns.pop_front()
        {
            if peer.send_chunk() {
                budget -= 1;
                turns.push_back(peer);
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
