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
use crate::game::{Loadout, PlayerId, TICK_RATE, ticks};
use crate::protocol::{ClientMessage, LevelChunk, PlayerState, ReliableMessage, StateChunk, StepBatch};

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

#[derive(Clone, Copy, PartialEq)]
pub enum PeerState {
    /// The client has sent nothing yet. Payloads would suppress the keep-alives that confirm its connection.
    Unconfirmed,
    Loading,
    Playing,
    /// It is out of the game, and stays connected for this many more ticks so that it is told why.
    Kicked(u32),
}

impl PeerState {
    pub fn is_kicked(self) -> bool {
        matches!(self, Self::Kicked(_))
    }
}

pub struct Peer {
    pub id: PlayerId,
    pub state: PeerState,
    pub commands: CommandQueue,
    pub channels: Channels,
    pub lockstep: LockstepSender,
    /// Chat and typed commands, until they are taken.
    pub lines: Vec<String>,
    /// The version that it has loaded.
    pub level: u32,
    /// Ticks since it connected.
    age: u32,
    /// How much level it has been sent. The window keeps this close to what it has acknowledged.
    level_bytes: usize,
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
    pub fn new(id: PlayerId) -> Self {
        Self {
            id,
            state: PeerState::Unconfirmed,
            commands: CommandQueue::default(),
            channels: Channels::for_server(),
            lockstep: LockstepSender::default(),
            lines: Vec::new(),
            level: 0,
            age: 0,
            level_bytes: 0,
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

    pub fn tick(&mut self) {
        self.channels.0.update(TICK_TIME);
        self.refill(Instant::now());
        self.age = self.age.saturating_add(1);
        if let PeerState::Kicked(ticks) = &mut self.state {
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
        self.channels.process_packet(packet)?;
        if self.state == PeerState::Unconfirmed {
            self.state = PeerState::Loading;
        }
        let mut is_ready = false;
        while let Some(message) = self.channels.receive::<ClientMessage>()? {
            self.spend_token()?;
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
                is_ready = true;
            }
        }
        Ok(is_ready)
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
        self.channels.0.is_disconnected() || backlog > MAX_BACKLOG || self.state == PeerState::Kicked(0)
    }

    /// Whether it holds a seat without playing for longer than its level can explain.
    pub fn is_overdue(&self) -> bool {
        let allowed = JOIN_TICKS as usize + self.level_bytes / MIN_BYTES_PER_TICK;
        matches!(self.state, PeerState::Unconfirmed | PeerState::Loading) && self.age as usize > allowed
    }

    /// The round trip in milliseconds, less the tick that an acknowledgement waits to be read.
    pub fn ping(&self) -> u16 {
        ((self.channels.0.rtt() - TICK_TIME.as_secs_f64()) * 1000.0).round() as u16
    }

    pub fn send_snapshot(&mut self, history: &SnapshotHistory, player: PlayerState) {
        for fragment in history.fragments(self.acked_tick, player, self.commands.acked) {
            self.channels.send(&fragment);
        }
    }

    /// Between snapshots, packets go out only during a transfer.
    pub fn packets(&mut self, level: &Arc<PackedLevel>, is_snapshot_tick: bool) -> Vec<Vec<u8>> {
        if self.state == PeerState::Unconfirmed {
            return Vec::new();
        }
        if !self.state.is_kicked() {
            let unacked = self.channels.unacked_bytes::<LevelChunk>();
            self.upload.feed(level, &mut self.channels);
            self.level_bytes += self.channels.unacked_bytes::<LevelChunk>() - unacked;
        }
        let is_due = is_snapshot_tick
            || self.channels.unacked_bytes::<LevelChunk>() + self.channels.unacked_bytes::<StateChunk>() > 0;
        if is_due { self.channels.0.get_packets_to_send() } else { Vec::new() }
    }
}

#[test]
fn a_correct_client_is_no_flood_to_a_server_at_a_tenth_of_its_speed() {
    let mut peer = Peer::new(1);
    for _ in 0..1000 {
        peer.refill(peer.refilled + 10 * TICK_TIME);
        assert!((0..10 * 3).all(|_| peer.spend_token().is_ok()));
    }
    assert!((0..MAX_TOKENS).any(|_| peer.spend_token().is_err()));
}
