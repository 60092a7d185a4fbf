//! Remembers what was just played, so that a sound that comes many times a second stays comfortable.

use crate::game::TICK;
use crate::rules::{Asset, Sound};

/// A sound is skipped while the recent plays of it add up to this many times its own gain.
const MASKING_RATIO: f32 = 1.5;
/// Seconds in which a sound's fatigue halves.
const FATIGUE_HALF_LIFE: f32 = 0.45;
/// At 20 plays a second, this takes off about 6 dB.
const FATIGUE_DEPTH: f32 = 0.22;

struct Recent {
    sound: Asset<Sound>,
    /// The sum of its recent gains, and the factor by which that falls each tick.
    mask: f32,
    mask_decay: f32,
    /// The same sum over a longer time.
    fatigue: f32,
}

#[derive(Default)]
pub struct Repeats(Vec<Recent>);

impl Repeats {
    /// Call it once a tick.
    pub fn step(&mut self) {
        self.0.retain_mut(|recent| {
            recent.mask *= recent.mask_decay;
            recent.fatigue *= decay(FATIGUE_HALF_LIFE);
            recent.fatigue > 0.001
        });
    }

    /// Returns the gain at which to play a sound that lasts this many seconds, or `None` if louder plays of it would
    /// hide it.
    pub fn admit(&mut self, sound: Asset<Sound>, seconds: f32, gain: f32) -> Option<f32> {
        let index = self.0.iter().position(|recent| recent.sound == sound).unwrap_or_else(|| {
            // A long sound repeats less often, so that it does not take all the voices.
            let mask_decay = decay((seconds / 7.0).clamp(0.06, 0.18));
            self.0.push(Recent { sound, mask: 0.0, mask_decay, fatigue: 0.0 });
            self.0.len() - 1
        });
        let recent = &mut self.0[index];
        if recent.mask >= MASKING_RATIO * gain {
            return None;
        }
        let tired = gain / (1.0 + FATIGUE_DEPTH * recent.fatigue).sqrt();
        recent.mask += gain;
        recent.fatigue += gain;
        Some(tired)
    }
}

fn decay(half_life: f32) -> f32 {
    (-TICK / half_life).exp2()
}

/// A run of carrots that are gathered soon after each other, whose pitch climbs.
#[derive(Default)]
pub struct Streak {
    length: i32,
    ticks_left: u32,
}

impl Streak {
    const TIMEOUT_TICKS: u32 = 50;
    /// The degrees of the scale from which and to which it climbs.
    const LOWEST: i32 = -3;
    const HIGHEST: i32 = 6;

    /// Call it once a tick.
    pub fn step(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    /// Returns the next degree of the scale. At the top it goes round the last four.
    pub fn extend(&mut self) -> i32 {
        self.length = match self.length {
            _ if self.ticks_left == 0 => 0,
            length if Self::LOWEST + length == Self::HIGHEST => length - 3,
            length => length + 1,
        };
        self.ticks_left = Self::TIMEOUT_TICKS;
        Self::LOWEST + self.length
    }
}
