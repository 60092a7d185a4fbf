//! Seeded randomness: PCG, with our own conversions, so that a dependency update cannot change the sequence.

use std::f32::consts::PI;

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

use crate::geom::Aim;

#[derive(Clone, Serialize, Deserialize)]
pub struct Random(Pcg32);

impl Random {
    /// Different `stream`s of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), stream))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.0.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    pub fn within(&mut self, limit: f32) -> f32 {
        self.between(-limit, limit)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// A horizontal unit vector.
    pub fn heading(&mut self) -> Vec3 {
        Aim::from_yaw(self.within(PI)).forward()
    }

    pub fn in_cube(&mut self, half_side: f32) -> Vec3 {
        Vec3::new(self.within(half_side), self.within(half_side), self.within(half_side))
    }
}
