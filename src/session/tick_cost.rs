//! Where a tick's time goes, for the profiler and `bench`.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Default)]
pub struct TickCost {
    pub total: Duration,
    /// Indexed by [`TickPart`]. They are zero unless the rules run here.
    pub parts: PartTimes,
}

pub type PartTimes = [Duration; TickCost::PARTS.len()];

#[derive(Clone, Copy)]
pub enum TickPart {
    /// Reading what guests have sent, and sending and recording the tick.
    Network,
    Bots,
    Rules,
    Snapshot,
}

impl TickCost {
    pub const PARTS: [&str; 4] = ["network", "bots", "rules", "snapshot"];
}

/// Shares out the time since it was started.
pub struct Stopwatch {
    lap_started: Instant,
    pub parts: PartTimes,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { lap_started: Instant::now(), parts: PartTimes::default() }
    }

    /// The time since the last lap was spent on `part`.
    pub fn lap(&mut self, part: TickPart) {
        let now = Instant::now();
        self.parts[part as usize] += now - std::mem::replace(&mut self.lap_started, now);
    }
}
