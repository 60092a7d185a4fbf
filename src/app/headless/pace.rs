//! Keeps a loop with no window at sixty ticks a second.

use std::time::{Duration, Instant};

use crate::game::TICK_RATE;

/// After a longer stall than this, the lost time is let go and not raced through.
const MAX_DEBT: Duration = Duration::from_millis(250);

pub struct Pace {
    due: Instant,
}

impl Pace {
    pub fn new() -> Self {
        Self { due: Instant::now() }
    }

    pub fn wait(&mut self) {
        self.due += Duration::from_secs(1) / TICK_RATE;
        if self.due.elapsed() > MAX_DEBT {
            self.due = Instant::now();
        }
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
    }
}
