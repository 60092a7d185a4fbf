//! The effects that keep a mix in bounds: a limiter, and ducking under the alerts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// The limiter sees a peak this many samples before it is heard.
const LOOKAHEAD: usize = 64;
/// In seconds.
const LIMITER_RELEASE: f32 = 0.25;
const DUCK_ATTACK: f32 = 0.012;
const DUCK_RELEASE: f32 = 0.3;
/// An alert that peaks at this level ducks the other tracks fully.
const FULL_DUCK_LEVEL: f32 = 0.2;

fn peak(frame: Frame) -> f32 {
    frame.left.abs().max(frame.right.abs())
}

/// Turns both channels down just before a peak would pass the ceiling, so that nothing is distorted.
pub struct Limiter {
    ceiling: f32,
    delay: [Frame; LOOKAHEAD],
    position: usize,
    /// The recent peak, which is never under the ceiling, and the samples for which it is still held.
    level: f32,
    hold: usize,
    gain: f32,
}

impl Limiter {
    pub fn new(ceiling: f32) -> Self {
        Self { ceiling, delay: [Frame::ZERO; LOOKAHEAD], position: 0, level: ceiling, hold: 0, gain: 1.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let release = 1.0 - dt as f32 / LIMITER_RELEASE;
        for frame in frames {
            if self.hold == 0 {
                self.level = (self.level * release).max(self.ceiling);
            }
            self.hold = self.hold.saturating_sub(1);
            if peak(*frame) > self.level {
                (self.level, self.hold) = (peak(*frame), LOOKAHEAD);
            }
            self.gain += (self.ceiling / self.level - self.gain) * 5.0 / LOOKAHEAD as f32;
            let delayed = std::mem::replace(&mut self.delay[self.position], *frame);
            self.position = (self.position + 1) % LOOKAHEAD;
            // The smoothed gain may still be a little high when the peak arrives.
            *frame = delayed * self.gain.min(self.ceiling / peak(delayed).max(self.ceiling));
        }
    }
}

/// Changes no sample. It measures the alerts' track for the duckers.
#[derive(Clone, Default)]
pub struct Sidechain(Arc<AtomicU32>);

impl Sidechain {
    /// `floor` is the gain under a loud alert.
    pub fn ducker(&self, floor: f32) -> Ducker {
        Ducker { sidechain: self.clone(), floor, gain: 1.0 }
    }
}

impl Effect for Sidechain {
    fn process(&mut self, frames: &mut [Frame], _: f64, _: &Info) {
        self.0.store(frames.iter().copied().map(peak).fold(0.0, f32::max).to_bits(), Ordering::Relaxed);
    }
}

pub struct Ducker {
    sidechain: Sidechain,
    floor: f32,
    gain: f32,
}

impl Effect for Ducker {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let level = f32::from_bits(self.sidechain.0.load(Ordering::Relaxed));
        let target = 1.0 - (1.0 - self.floor) * (level / FULL_DUCK_LEVEL).min(1.0);
        let rate = dt as f32 / if target < self.gain { DUCK_ATTACK } else { DUCK_RELEASE };
        for frame in frames {
            self.gain += (target - self.gain) * rate;
            *frame *= self.gain;
        }
    }
}
