//! What every mode shares: the fixed time step, and the state hash taken after each one.

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

/// Raise this whenever the layout of the hashed state changes but play does not. Older replays are then
/// verified by their snapshots alone.
pub const STATE_HASH_VERSION: u32 = 4;
pub const TICK_RATE: u32 = 60;
/// Seconds.
pub const TICK: f32 = 1.0 / TICK_RATE as f32;

pub const fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32 + 0.5) as u32
}

pub fn hash_into(hasher: &mut Xxh3Default, state: &impl Serialize) {
    hasher.update(&postcard::to_stdvec(state).expect("game state is plain data"));
}
