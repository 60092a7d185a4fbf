//! The fixed time step: an accumulator that turns real time into ticks. Time is an argument, for the tests.

use std::time::{Duration, Instant};

use crate::game::TICK_RATE;

/// The accumulator counts billionths of a tick, which loses nothing to rounding.
const ONE_TICK: u128 = 1_000_000_000;
/// Time owed beyond this is dropped, so that after a stall the game slows down and does not race to catch up.
const MAX_OWED: u128 = 12 * ONE_TICK;

pub struct Clock {
    last_read: Instant,
    owed: u128,
}

impl Clock {
    pub fn new(now: Instant) -> Self {
        Self { last_read: now, owed: 0 }
    }

    /// Whether a tick is due, which the caller must then run. `speed` is 1 for real time and 0 for a pause.
    pub fn take_tick(&mut self, now: Instant, speed: f32) -> bool {
        let elapsed = now - std::mem::replace(&mut self.last_read, now);
        let earned = elapsed.mul_f64(speed.into()).as_nanos() * u128::from(TICK_RATE);
        self.owed = if speed > 0.0 { (self.owed + earned).min(MAX_OWED) } else { self.owed % ONE_TICK };
        self.owed.checked_sub(ONE_TICK).map(|rest| self.owed = rest).is_some()
    }

    /// From the last reading until the next tick is due, but no longer than one tick of real time.
    pub fn time_to_next_tick(&self, speed: f32) -> Duration {
        let ticks = ONE_TICK.saturating_sub(self.owed) as f64 / ONE_TICK as f64 / f64::from(speed);
        Duration::from_secs_f64(ticks.min(1.0) / f64::from(TICK_RATE))
    }

    /// Sleeps until the next tick is due, at normal speed.
    pub fn wait(&mut self) {
        while !self.take_tick(Instant::now(), 1.0) {
            std::thread::sleep(self.time_to_next_tick(1.0));
        }
    }
}

#[test]
fn a_stall_is_caught_up_by_twelve_ticks_at_most_and_a_pause_not_at_all() {
    let start = Instant::now();
    let mut clock = Clock::new(start);
    let mut ticks_at = |(ms, speed)| {
        std::iter::from_fn(|| clock.take_tick(start + Duration::from_millis(ms), speed).then_some(())).count()
    };
    let readings = [(60_000, 1.0), (60_017, 1.0), (70_000, 0.0), (70_100, 0.5)];
    assert_eq!(readings.map(&mut ticks_at), [12, 1, 0, 3]);
    assert_eq!(clock.time_to_next_tick(0.0).as_millis(), 16);
}
