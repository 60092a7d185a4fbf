//! How fast a transfer may go. Its window is what the link has just been seen to deliver in a round trip with a short
//! queue, as in FAST TCP, so those who are playing hardly notice it. Sizes are in chunks, and times in ticks.

use std::collections::VecDeque;

use crate::game::ticks;

/// The queueing delay that a transfer may add.
const TARGET_DELAY: f32 = ticks(0.05) as f32;
const INITIAL_WINDOW: f32 = 8.0;
const MIN_WINDOW: f32 = 4.0;
/// Loss below this share is taken for a noisy link. Above it, it is a router with too short a queue to show as delay.
const TOLERATED_LOSS: f32 = 0.12;
/// The best of this many samples counts, which filters out jitter.
const FILTER_SAMPLES: usize = 16;
/// After losses have lowered the window, it regains this much for each chunk that arrives.
const RECOVERY: f32 = 0.1;
const INITIAL_ROUND_TRIP: f32 = ticks(0.25) as f32;

/// One chunk's round trip, and how many were in flight as it was sent, itself included.
#[derive(Clone, Copy)]
pub struct Sample {
    pub round_trip: f32,
    pub in_flight: usize,
}

pub struct Congestion {
    /// The most chunks that may be in flight.
    window: f32,
    /// The largest window that has not been seen to cause losses.
    ceiling: f32,
    /// The round trip with no queue.
    base: f32,
    recent: VecDeque<Sample>,
    /// The smoothed round trip and its variation, as in RFC 6298.
    smoothed: f32,
    variation: f32,
    loss: f32,
    /// The queueing delay that the other guests see.
    shared_delay: f32,
    /// How many chunks the pacing allows now.
    credit: f32,
}

impl Default for Congestion {
    fn default() -> Self {
        Self {
            window: INITIAL_WINDOW,
            ceiling: f32::INFINITY,
            base: f32::INFINITY,
            recent: VecDeque::new(),
            smoothed: INITIAL_ROUND_TRIP,
            variation: INITIAL_ROUND_TRIP / 2.0,
            loss: 0.0,
            shared_delay: 0.0,
            credit: 0.0,
        }
    }
}

impl Congestion {
    /// Call it once a tick. A window is spread over a round trip, because a burst would fill a queue at once.
    pub fn tick(&mut self, shared_delay: f32) {
        let pace = 1.25 * self.window / self.smoothed;
        self.shared_delay = shared_delay;
        self.credit = (self.credit + pace).min(pace + 1.0);
    }

    pub fn may_send(&self, in_flight: usize) -> bool {
        self.credit >= 1.0 && (in_flight as f32) < self.window
    }

    pub fn on_sent(&mut self) {
        self.credit -= 1.0;
    }

    /// A repeated chunk gives no sample, since the acknowledgement may be for either copy.
    pub fn on_ack(&mut self, sample: Option<Sample>) {
        self.loss -= self.loss / 64.0;
        if self.loss < TOLERATED_LOSS {
            self.ceiling += RECOVERY;
        }
        let Some(sample @ Sample { round_trip, .. }) = sample else { return };
        if self.recent.is_empty() {
            (self.smoothed, self.variation) = (round_trip, round_trip / 2.0);
        }
        self.variation += ((self.smoothed - round_trip).abs() - self.variation) / 4.0;
        self.smoothed += (round_trip - self.smoothed) / 8.0;
        self.recent.push_back(sample);
        self.recent.drain(..self.recent.len().saturating_sub(FILTER_SAMPLES));

        let least = self.recent.iter().map(|it| it.round_trip).fold(f32::INFINITY, f32::min);
        // So small a window makes no queue: the route has grown longer, or the queue is somebody else's.
        self.base = if self.window <= MIN_WINDOW { least } else { self.base.min(least) };
        let rate = |it: &Sample| it.in_flight as f32 / it.round_trip.max(self.base + self.shared_delay);
        let rate = self.recent.iter().map(rate).fold(0.0, f32::max);
        self.window = (rate * (self.base + TARGET_DELAY)).min(self.ceiling).max(MIN_WINDOW);
    }

    pub fn on_loss(&mut self) {
        self.loss += (1.0 - self.loss) / 64.0;
        if self.loss >= TOLERATED_LOSS {
            self.window = (self.window - 1.0).max(MIN_WINDOW);
            self.ceiling = self.window;
        }
    }

    /// A chunk that a later one has overtaken is lost once it is this old.
    pub fn reordering_time(&self) -> f32 {
        self.smoothed + (4.0 * self.variation).max(2.0)
    }

    /// Any other is lost once it is this old.
    pub fn timeout(&self) -> f32 {
        self.reordering_time() + self.smoothed.max(ticks(0.15) as f32)
    }
}
