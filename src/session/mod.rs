//! A running game: local, remote or a replay.

mod local;
mod names;
mod plan;
mod playback;
mod recordings;
mod remote;
mod simulation;

pub use local::Local;
pub use names::{MAX_CHARACTERS as MAX_NAME_CHARACTERS, clean_name};
pub use plan::{Plan, Seating};
pub use playback::Playback;
pub use remote::{Joining, Remote};
pub use simulation::Simulation;

#[cfg(test)]
mod tests;
