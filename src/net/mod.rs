//! A client-server game over UDP. The [`Server`] is authoritative and takes only commands. A [`Client`]
//! receives the level, then delta snapshots and events or, in lockstep, everyone's commands.
//! `renetcode2` encrypts, and `renet` retransmits.
//!
//! Time is counted in ticks or passed in, so a test can run a match faster than real time.

pub mod channels;
mod client;
mod client_transport;
mod command_queue;
mod connector;
pub mod delta_snapshots;
mod discovery;
mod error;
pub mod handshake;
pub mod level_transfer;
mod lockstep;
mod password;
mod peer;
mod server;
mod server_transport;
mod socket;
mod transfer;

use std::time::Duration;

pub use channels::MAX_COMMANDS;
pub use client::{Client, Joined};
pub use connector::Connector;
pub use discovery::{Browser, Listing};
pub use error::Violation;
pub use level_transfer::check_level_size;
pub use lockstep::MAX_STATE_BYTES;
pub use password::{parse_password, propose_password};
pub use server::{PeerEvent, Server};
pub use server_transport::Ban;

use crate::game::TICK_RATE;

pub const TICK_TIME: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);
/// Either end gives up after hearing nothing for this long.
const TIMEOUT: Duration = Duration::from_secs(10);

#[cfg(test)]
pub mod tests;
