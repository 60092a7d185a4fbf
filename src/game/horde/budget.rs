//! Limits on the work of one tick, so that no mod can hang a guest. They count work and not time, so every machine
//! stops at the same place. The built-in rules stay far below them.

use crate::game::crowd::Crowd;
use crate::rules::MAX_POPULATION;

/// Bunnies that are checked for being in range of a shot or a blast.
const RANGE_TESTS: u32 = 4_000_000;
/// Tests for a wall between a shot and a bunny.
const REACH_TESTS: u32 = 50_000;
const EFFECTS: u32 = 10_000;
const SPAWNS: u32 = 20_000;
/// The herd stays within this many of the largest that the rules can breed, or that the run began with.
const HERD_HEADROOM: u32 = 50_000;

/// What is left of one kind of work.
pub struct Allowance(u32);

impl Allowance {
    /// Returns whether there was any left.
    pub fn spend(&mut self, amount: usize) -> bool {
        let had_some = !self.is_spent();
        self.0 = self.0.saturating_sub(amount.try_into().unwrap_or(u32::MAX));
        had_some
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

pub struct Budget {
    pub range_tests: Allowance,
    pub reach_tests: Allowance,
    pub effects: Allowance,
    spawns: Allowance,
    population: u32,
}

impl Budget {
    /// `population` is the herd that the run was asked to begin with. No mod sets it, and it raises every limit.
    pub fn new(population: u32) -> Self {
        Self {
            range_tests: Allowance(RANGE_TESTS + 64 * population),
            reach_tests: Allowance(REACH_TESTS + population),
            effects: Allowance(EFFECTS + population),
            spawns: Allowance(SPAWNS + population),
            population,
        }
    }

    /// Blasts have tests of their own, so that shots cannot starve them.
    pub fn renew_tests(&mut self) {
        let Self { range_tests, reach_tests, .. } = Self::new(self.population);
        (self.range_tests, self.reach_tests) = (range_tests, reach_tests);
    }

    /// Returns whether one more bunny may be added. `cost` is 1 for an ordinary birth.
    pub fn spawn(&mut self, cost: usize, crowd: &Crowd) -> bool {
        crowd.tiles().count < self.population.max(MAX_POPULATION) + HERD_HEADROOM && self.spawns.spend(cost)
    }
}
