//! The only types that are stored or sent, with their conversions to and from the game's types.
//!
//! They are Protocol Buffers messages, declared with `prost`'s derive. A decoder skips a field that it does
//! not know and reads a missing one as zero, so a field, an event or an entity list can be added with no new
//! version. Never reuse a tag, and never change a field's type, scale or meaning.

mod battlefield;
mod combat;
mod commands;
mod compatibility;
mod crowd;
mod delta;
mod event;
mod files;
pub mod format1;
pub mod format2;
mod horde;
mod lobby;
mod names;
mod quantise;
mod records;
mod setup;
mod snapshot;
mod steps;
mod survivor;
mod thinning;
mod wire;

pub use commands::Commands;
#[cfg(test)]
pub use compatibility::LOCKSTEP_STATE_LAYOUT;
pub use compatibility::{Compatibility, Mismatch};
pub use event::Event;
pub use files::{File, Manifest, ManifestDelta};
pub use horde::{sample_crowd, with_crowds};
pub use lobby::{ChatLine, Lobby};
pub use names::Names;
pub use prost::Message;
pub use prost::bytes::Bytes;
pub use records::{EnemyModel, Header, Segment};
pub use setup::{Loadout, Roster, Setup};
pub use snapshot::Snapshot;
pub use steps::{Step, Steps};
pub use thinning::thin_events;
pub use wire::{
    Chunk, ChunkAck, ClientMessage, Farewell, GameInfo, LevelHeader, PlayerState, ReliableMessage,
    ServerInfo, SnapshotFragment, StateTransfer, StepBatch, Update,
};

use crate::game;

/// Raise this only for a change that an older reader cannot skip, and keep a reader for the older format.
pub const REPLAY_FORMAT: u16 = 3;
/// Raise this only for a change that an older peer cannot skip.
const WIRE_VERSION: u32 = 6;
/// Both ends must agree on this, and then on the [`Compatibility`] of the mode that is played.
pub const PROTOCOL_ID: u64 = (WIRE_VERSION as u64) << 32;

/// One tick's results, in the form that is sent and recorded.
pub fn quantise_tick(snapshot: &game::Snapshot, events: &[game::Event]) -> (Snapshot, Vec<Event>) {
    (snapshot.into(), events.iter().map(|&event| Event::new(snapshot.tick, event)).collect())
}

#[cfg(test)]
mod tests;
