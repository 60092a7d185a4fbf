//! Replay files. A replay holds snapshots, which can be watched under any later rules, and also commands and
//! state hashes, which can be verified under any rules that give the same game.

pub mod chunks;
mod reader;
mod recorder;
mod rerun;
mod verify;
mod writer;

pub use reader::{Replay, ReplayInfo, summary};
pub use recorder::{Recorder, Tick};
pub use rerun::{Rerun, RerunTick};
pub use verify::verify;

#[cfg(test)]
mod extremes_tests;
#[cfg(test)]
mod tests;
