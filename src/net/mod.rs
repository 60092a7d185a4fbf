//! Rocket Fighters over UDP. The [`Server`] trusts only commands; a [`Client`] predicts its own fighter
//! and shows the others a little in the past. `renetcode2` encrypts, and `renet` resends.
//!
//! Time is counted in ticks or passed in, so a test can run a match faster than a clock would.

mod channels;
mod client;
mod dialler;
mod door;
mod fuzz;
mod greeting;
mod inbox;
mod link;
mod message;
mod parcel;
mod peer;
mod prediction;
mod server;
mod session;
mod shots;
mod socket;
mod timeline;

use std::time::Duration;

pub use client::Client;
pub use dialler::Dialler;
pub use fuzz::fuzz_message;
pub use server::{Server, Visit};

use crate::game::{RULES_VERSION, TICK_RATE};

/// Raise this with any change to a message.
const WIRE_VERSION: u32 = 2;
/// Prediction needs the same rules at both ends.
const PROTOCOL: u64 = (WIRE_VERSION as u64) << 32 | RULES_VERSION as u64;

const TICK_TIME: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);
const TICKS_PER_UPDATE: u32 = 3;
/// How long either end bears the other's silence.
const TIMEOUT: Duration = Duration::from_secs(10);

#[cfg(test)]
mod tests;
