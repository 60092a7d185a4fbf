//! What the two ends say to each other. Every message fits in one datagram.

use anyhow::{Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parcel;
use crate::game::fighters::{Fighter, MAX_FIGHTERS};
use crate::game::{Command, Event, ModeView, PlayerId, Roster, Snapshot};

/// `renet` would cut a larger one into slices.
pub const MAX_MESSAGE: usize = 1200;
pub const MAX_COMMANDS: usize = 16;

pub trait Message: Serialize + DeserializeOwned {
    const CHANNEL: u8;

    /// Whether an honest sender could have made it.
    fn is_valid(&self) -> bool;
}

/// All that a client may say. It may be lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Not ready to play yet.
    Waiting,
    /// The latest commands that the server has not yet obeyed, numbered up from `first`.
    Play { first: u32, commands: Vec<Command> },
}

/// The game as one client is told it. It may be lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub snapshot: Snapshot,
    /// The client's own, exactly as it is after the command numbered `obeyed`.
    pub fighter: Fighter,
    pub obeyed: u32,
}

/// What must not be lost, with the ticks at which it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    Events(Vec<(u32, Event)>),
    Roster(u32, Roster),
}

/// A level on its way. A new start abandons the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Start { bytes: u32 },
    More(Vec<u8>),
}

fn is_seat(id: PlayerId) -> bool {
    usize::from(id) < MAX_FIGHTERS
}

impl Message for Request {
    const CHANNEL: u8 = 0;

    fn is_valid(&self) -> bool {
        match self {
            Self::Waiting => true,
            Self::Play { first, commands } => *first < u32::MAX / 2 && commands.len() <= MAX_COMMANDS,
        }
    }
}

impl Message for Update {
    const CHANNEL: u8 = 0;

    fn is_valid(&self) -> bool {
        let Self { snapshot, fighter, .. } = self;
        matches!(snapshot.mode, ModeView::Fighters(_))
            && snapshot.players.len() <= MAX_FIGHTERS
            && snapshot.players.iter().all(|player| is_seat(player.id))
            && snapshot.player(fighter.id).is_some()
            && fighter.body.position.length() < 1e7
            && fighter.body.velocity.length() < 1e4
            && fighter.aim.yaw.abs() + fighter.aim.pitch.abs() < 1e3
    }
}

impl Message for News {
    const CHANNEL: u8 = 1;

    fn is_valid(&self) -> bool {
        !matches!(self, Self::Roster(_, roster) if !roster.keys().all(|&id| is_seat(id)))
    }
}

impl Message for Piece {
    const CHANNEL: u8 = 2;

    fn is_valid(&self) -> bool {
        !matches!(*self, Self::Start { bytes } if !(1..=parcel::MAX_PACKED).contains(&(bytes as usize)))
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages are plain data")
}

pub fn decode<M: Message>(bytes: &[u8]) -> Result<M> {
    ensure!(bytes.len() <= MAX_MESSAGE, "sent an oversized message");
    match postcard::take_from_bytes::<M>(bytes) {
        Ok((message, [])) if message.is_valid() => Ok(message),
        _ => bail!("sent a malformed message"),
    }
}
