//! One client, as the server knows it.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::TICK_TIME;
use super::channels::Channels;
use super::inbox::Inbox;
use super::message::{News, Piece, Request, Update, encode};
use super::parcel::Upload;
use crate::game::fighters::{Fighter, RocketView};
use crate::game::{ModeView, PlayerId, Snapshot};

/// Each packet and each message costs one. An honest client spends three a tick, and the most that can be
/// saved covers what piles up while the server stalls.
const ALLOWANCE_PER_TICK: u32 = 12;
const MAX_ALLOWANCE: u32 = 2000;
/// With twenty a second, this keeps a client under 20 KiB/s.
const UPDATE_BYTES: usize = 680;
/// A client that leaves this much news unconfirmed is not listening.
const MAX_BACKLOG: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Standing {
    /// It may not know yet that it is connected. Sending to it would hold back the packets that say so.
    Unheard,
    Waiting,
    Playing,
}

pub struct Peer {
    pub id: PlayerId,
    pub name: String,
    pub standing: Standing,
    pub inbox: Inbox,
    pub upload: Upload,
    pub channels: Channels,
    allowance: u32,
}

impl Peer {
    pub fn new(id: PlayerId, name: String, level: &Arc<[u8]>) -> Self {
        let inbox = Inbox::default();
        let upload = Upload::of(level);
        let channels = Channels::of_server();
        Self { id, name, standing: Standing::Unheard, inbox, upload, channels, allowance: MAX_ALLOWANCE }
    }

    pub fn tick(&mut self) {
        self.channels.0.update(TICK_TIME);
        self.allowance = (self.allowance + ALLOWANCE_PER_TICK).min(MAX_ALLOWANCE);
    }

    /// Says whether it asked to play. An error says what it did to lose its connection.
    pub fn hear(&mut self, packet: &[u8]) -> Result<bool> {
        self.spend()?;
        self.channels.take_packet(packet)?;
        if self.standing == Standing::Unheard {
            self.standing = Standing::Waiting;
        }
        let mut wants_to_play = false;
        while let Some(request) = self.channels.receive()? {
            self.spend()?;
            if let Request::Play { first, commands } = request {
                self.inbox.add(first, &commands);
                wants_to_play = true;
            }
        }
        Ok(wants_to_play)
    }

    fn spend(&mut self) -> Result<()> {
        self.allowance = self.allowance.checked_sub(1).context("sent too many messages")?;
        Ok(())
    }

    pub fn has_stopped_listening(&self) -> bool {
        self.channels.0.is_disconnected() || self.channels.unconfirmed::<News>() > MAX_BACKLOG
    }

    /// In milliseconds, less the tick that an answer waits to be read.
    pub fn ping(&self) -> u16 {
        ((self.channels.0.rtt() - TICK_TIME.as_secs_f64()) * 1000.0).round() as u16
    }

    /// It draws its own rockets itself. If the rest are too many, the furthest are left out.
    pub fn send_update(&mut self, snapshot: &Snapshot, fighter: Fighter) {
        let mut update = Update { snapshot: snapshot.clone(), fighter, obeyed: self.inbox.obeyed };
        let mut rockets = rockets_of(&mut update).map(std::mem::take).unwrap_or_default();
        let distance = |rocket: &RocketView| rocket.position.distance(fighter.body.position);
        rockets.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut size = encode(&update).len();
        rockets.retain(|rocket| rocket.owner != fighter.id);
        rockets.retain(|rocket| {
            size += encode(rocket).len();
            size <= UPDATE_BYTES
        });
        if let Some(kept) = rockets_of(&mut update) {
            *kept = rockets;
        }
        self.channels.send(&update);
    }

    /// Between updates only a level is worth a datagram.
    pub fn packets(&mut self, is_update: bool) -> Vec<Vec<u8>> {
        if self.standing == Standing::Unheard {
            return Vec::new();
        }
        self.upload.feed(&mut self.channels);
        let is_due = is_update || self.channels.unconfirmed::<Piece>() > 0;
        if is_due { self.channels.0.get_packets_to_send() } else { Vec::new() }
    }
}

fn rockets_of(update: &mut Update) -> Option<&mut Vec<RocketView>> {
    match &mut update.snapshot.mode {
        ModeView::Fighters(view) => Some(&mut view.rockets),
        _ => None,
    }
}
