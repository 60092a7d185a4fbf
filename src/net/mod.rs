//! A client-server game over UDP, or by invite. The [`Server`] is authoritative and takes only commands. A [`Client`]
//! receives the level, then delta snapshots and events or, in lockstep, everyone's commands.
//! `renetcode2` encrypts, and `renet` retransmits.
//!
//! Time is counted in ticks or passed in, so a test can run a match faster than real time.

pub mod channels;
mod client;
mod client_transport;
mod command_queue;
mod congestion;
mod connector;
pub mod delta_snapshots;
mod discovery;
mod error;
pub mod handshake;
mod invite;
pub mod level_transfer;
mod link;
mod lockstep;
mod password;
mod peer;
mod player_key;
mod reservations;
mod server;
mod server_transport;
mod socket;
pub mod stream;
mod transfer;

use std::time::Duration;

pub use channels::MAX_COMMANDS;
pub use client::{Client, Start};
pub use connector::{Connector, Dial, Joined};
pub use discovery::{Browser, Listing};
pub use error::{NetError, Violation};
pub use invite::{InviteStatus, RelayLimits, invite_in, is_invited, parse_relay, relay_name, run_relay};
pub use level_transfer::check_level_size;
pub use lockstep::MAX_STATE_BYTES;
pub use password::{parse_password, propose_password};
pub use player_key::PlayerKey;
pub use server::{DisconnectReason, PeerEvent, Server};
pub use server_transport::Ban;

use crate::game::{TICK_RATE, ticks};

pub const TICK_TIME: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);
/// Either end gives up after hearing nothing for this long.
const TIMEOUT: Duration = Duration::from_secs(10);
/// A host keeps a guest's seat for this long, and a guest who has lost the host keeps calling for as long.
pub const REJOIN_TICKS: u32 = ticks(120.0);

#[cfg(test)]
pub mod tests;
