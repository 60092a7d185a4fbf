//! The server's state for one client.

use std::sync::Arc;
use std::time::Instant;

use super::TICK_TIME;
use super::channels::Channels;
use super::command_queue::CommandQueue;
use super::delta_snapshots::SnapshotHistory;
use super::error::Violation;
use super::level_transfer::{PackedLevel, Upload};
use super::lockstep::LockstepSender;
use super::server_transport::Caller;
use super::stream::StreamSender;
use crate::game::{Loadout, PlayerId, TICK_RATE, ticks};
use crate::protocol::{ClientMessage, Farewell, PlayerState, ReliableMessage, StepBatch};

/// The rate limit is a token bucket, in which each packet and each message costs one. A correct client spends
/// three a tick, and a full bucket covers the backlog after the server has stalled.
const TOKENS_PER_TICK: u32 = 12;
const MAX_TOKENS: u32 = 2000;
/// A client with this many bytes of reliable messages unacknowledged is dropped.
const MAX_BACKLOG: usize = 64 << 10;
/// From this many on, it is sent no cosmetic events. Under a mod they would fill the backlog in any short outage.
const CONGESTED_BACKLOG: usize = MAX_BACKLOG / 2;
/// A client has this long to say that it is ready, plus the time that its level takes at the slowest rate.
const JOIN_TICKS: u32 = ticks(60.0);
/// A slower link could not carry the game either.
const MIN_BYTES_PER_TICK: usize = (16 << 10) / TICK_RATE as usize;
/// A client's loadout changes no more often than this, because each change is recorded and sent to everyone.
const LOADOUT_INTERVAL: u32 = ticks(0.5);
/// A player who has been silent for this long is taken out of harm's way.
const AWAY_TICKS: u32 = ticks(1.5);
const FAREWELL_TICKS: u32 = ticks(1.0);

#[derive(Clone, Copy, PartialEq)]
pub enum PeerState {
    Loading,
    Playing,
    /// It is out of the game, and stays connected for this many more ticks so that it is told why.
    Dismissed(u32),
}

pub struct Peer {
    pub id: PlayerId,
    pub caller: Caller,
    pub state: PeerState,
    /// Whether the client has sent anything. Until then, payloads would suppress the keep-alives that confirm its
    /// connection.
    is_confirmed: bool,
    /// The number of the game, which begins every packet.
    game: u8,
    /// Whether it has played in this seat, on this connection or an earlier one.
    pub has_played: bool,
    can_see: bool,
    silent_ticks: u32,
    /// As it was last reported.
    is_present: bool,
    pub stream: StreamSender,
    /// Its round trip while nothing was being transferred to anyone, in seconds.
    quiet_round_trip: Option<f64>,
    pub commands: CommandQueue,
    pub channels: Channels,
    pub lockstep: LockstepSender,
    /// Chat and typed commands, until they are taken.
    pub lines: Vec<String>,
    /// The version that it has loaded.
    pub level: u32,
    /// Ticks since it connected.
    age: u32,
    acked_line: u32,
    /// The newest, until it is taken.
    loadout: Option<Loadout>,
    loadout_number: u32,
    /// The age from which another may be taken.
    loadout_due: u32,
    upload: Upload,
    acked_tick: u32,
    tokens: u32,
    refilled: Instant,
}

impl Peer {
    pub fn new(id: PlayerId, caller: Caller) -> Self {
        Self {
            id,
            caller,
            state: PeerState::Loading,
            is_confirmed: false,
            game: 0,
            has_played: false,
            can_see: false,
            silent_ticks: 0,
            is_present: false,
            stream: StreamSender::default(),
            quiet_round_trip: None,
            commands: CommandQueue::default(),
            channels: Channels::for_server(),
            lockstep: LockstepSender::default(),
            lines: Vec::new(),
            level: 0,
            age: 0,
            acked_line: 0,
            loadout: None,
            loadout_number: 0,
            loadout_due: 0,
            upload: Upload::default(),
            acked_tick: 0,
            tokens: MAX_TOKENS,
            refilled: Instant::now(),
        }
    }

    /// The same connection, at the start of the host's next game.
    pub fn for_next_game(self, id: PlayerId) -> Self {
        Self {
            is_confirmed: self.is_confirmed,
            game: self.game.wrapping_add(1),
            ..Self::new(id, self.caller)
        }
    }

    pub fn dismiss(&mut self, farewell: Farewell) {
        self.channels.send(&ReliableMessage { farewell: farewell.into(), ..Default::default() });
        self.state = PeerState::Dismissed(FAREWELL_TICKS);
    }

    pub fn has_seat(&self) -> bool {
        !matches!(self.state, PeerState::Dismissed(_))
    }

    pub fn tick(&mut self) {
        self.silent_ticks = self.silent_ticks.saturating_add(1);
        self.channels.0.update(TICK_TIME);
        self.refill(Instant::now());
        self.age = self.age.saturating_add(1);
        if let PeerState::Dismissed(ticks) = &mut self.state {
            *ticks = ticks.saturating_sub(1);
        }
    }

    /// A client sends in real time, however slowly this server ticks.
    fn refill(&mut self, now: Instant) {
        let ticks = (now - std::mem::replace(&mut self.refilled, now)).div_duration_f32(TICK_TIME).max(1.0);
        self.tokens = self.tokens.saturating_add((ticks * TOKENS_PER_TICK as f32) as u32).min(MAX_TOKENS);
    }

    /// Returns whether the client said that it is ready to play.
    pub fn process_packet(&mut self, packet: &[u8]) -> Result<bool, Violation> {
        self.spend_token()?;
        let (&game, packet) = packet.split_first().ok_or(Violation::Malformed)?;
        (self.is_confirmed, self.silent_ticks) = (true, 0);
        if game != self.game {
            return Ok(false);
        }
        self.channels.process_packet(packet)?;
        let mut is_ready = false;
        while let Some(message) = self.channels.receive::<ClientMessage>()? {
            self.spend_token()?;
            self.stream.acknowledge(&message.chunks);
            if message.is_ready {
                self.commands.add(message.first_command, message.commands.iter().map(|(_, command)| command));
                self.acked_tick = self.acked_tick.max(message.acked_tick);
                self.lockstep.state_requests = self.lockstep.state_requests.max(message.state_requests);
                self.level = self.level.max(message.level);
                if message.line_number > self.acked_line && self.state == PeerState::Playing {
                    self.acked_line = message.line_number;
                    self.channels
                        .send(&ReliableMessage { acked_line: self.acked_line, ..Default::default() });
                    self.lines.push(message.line);
                }
                if message.loadout_number > self.loadout_number {
                    self.loadout_number = message.loadout_number;
                    self.loadout = message.loadout.map(Into::into);
                }
                self.can_see |= message.can_see;
                is_ready = true;
            }
        }
        Ok(is_ready)
    }

    /// Whether its player can see the game and be heard, if that has changed.
    pub fn take_presence(&mut self) -> Option<bool> {
        let is_present = self.can_see && self.silent_ticks < AWAY_TICKS;
        self.has_played |= is_present;
        (std::mem::replace(&mut self.is_present, is_present) != is_present).then_some(is_present)
    }

    /// One that comes too soon after the last waits its turn, unless a newer one replaces it.
    pub fn take_loadout(&mut self) -> Option<Loadout> {
        if self.age < self.loadout_due {
            return None;
        }
        let loadout = self.loadout.take()?;
        self.loadout_due = self.age.saturating_add(LOADOUT_INTERVAL);
        Some(loadout)
    }

    fn spend_token(&mut self) -> Result<(), Violation> {
        self.tokens = self.tokens.checked_sub(1).ok_or(Violation::Flood)?;
        Ok(())
    }

    pub fn is_congested(&self) -> bool {
        self.channels.unacked_bytes::<ReliableMessage>() > CONGESTED_BACKLOG
    }

    pub fn is_unresponsive(&self) -> bool {
        let backlog =
            self.channels.unacked_bytes::<ReliableMessage>() + self.channels.unacked_bytes::<StepBatch>();
        self.channels.0.is_disconnected() || backlog > MAX_BACKLOG || self.state == PeerState::Dismissed(0)
    }

    /// Whether it holds a seat without playing for longer than its level can explain.
    pub fn is_overdue(&self) -> bool {
        let allowed = JOIN_TICKS as usize + self.stream.acked_bytes / MIN_BYTES_PER_TICK;
        self.state == PeerState::Loading && self.age as usize > allowed
    }

    /// The round trip in milliseconds, less the tick that an acknowledgement waits to be read.
    pub fn ping(&self) -> u16 {
        ((self.channels.0.rtt() - TICK_TIME.as_secs_f64()) * 1000.0).round() as u16
    }

    /// How many ticks the round trip has grown by since the link was last quiet.
    pub fn added_delay(&mut self, is_quiet: bool) -> f32 {
        let now = self.channels.0.rtt();
        let quiet = self.quiet_round_trip.filter(|_| !is_quiet).unwrap_or(now);
        self.quiet_round_trip = Some(quiet);
        ((now - quiet) / TICK_TIME.as_secs_f64()) as f32
    }

    pub fn send_snapshot(&mut self, history: &SnapshotHistory, player: PlayerState) {
        for fragment in history.fragments(self.acked_tick, player, self.commands.acked) {
            self.channels.send(&fragment);
        }
    }

    /// Queues what it lacks of the level. `shared_delay` is in ticks.
    pub fn prepare_transfers(&mut self, level: &Arc<PackedLevel>, shared_delay: f32) {
        if self.is_confirmed && self.has_seat() {
            self.upload.feed(level, &mut self.stream);
            self.stream.tick(shared_delay);
        }
    }

    /// Returns whether it had a chunk, and its link had room.
    pub fn send_chunk(&mut self) -> bool {
        self.stream.next_chunk().inspect(|chunk| self.channels.send(chunk)).is_some()
    }

    /// Between snapshots, packets go out only during a transfer.
    pub fn packets(&mut self, is_snapshot_tick: bool) -> Vec<Vec<u8>> {
        let is_due = self.is_confirmed && (is_snapshot_tick || !self.stream.is_idle());
        let packets = if is_due { self.channels.0.get_packets_to_send() } else { Vec::new() };
        packets.iter().map(|packet| [&[self.game], &packet[..]].concat()).collect()
    }
}

#[test]
fn a_correct_client_is_no_flood_to_a_server_at_a_tenth_of_its_speed() {
    let mut peer =
        Peer::new(1, Caller { name: String::new(), address: [127, 0, 0, 1].into(), ticket: [0; 32] });
    for _ in 0..1000 {
        peer.refill(peer.refilled + 10 * TICK_TIME);
        assert!((0..10 * 3).all(|_| peer.spend_token().is_ok()));
    }
    assert!((0..MAX_TOKENS).any(|_| peer.spend_token().is_err()));
}
