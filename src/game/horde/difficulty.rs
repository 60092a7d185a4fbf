//! How hard a run is at one moment. It follows from the clock, the tier, the players and the size of the level.

use crate::game::{LoadedLevel, RunOptions, TICK};
use crate::rules::{EnemyDef, HordeRules, TierDef};

/// Numbers go on rising after the time is up, but only to this many times the run's length.
const MAX_PROGRESS: f32 = 10.0;
/// From this many times the run's length on, enemies also grow faster and stronger, so that every run ends.
const OVERTIME: f32 = 1.25;

/// The largest herd that a level holds.
pub fn herd_capacity(loaded: &LoadedLevel) -> u32 {
    let rules = &loaded.level.rules.horde;
    rules.peak_population.min(rules.max_density * loaded.ground().area()).max(1.0) as u32
}

#[derive(Clone, Copy)]
pub struct Difficulty<'a> {
    rules: &'a HordeRules,
    tier: &'a TierDef,
    pub options: RunOptions,
    pub seconds: f32,
    /// 0 at the start of a run, and 1 when its time is up.
    pub progress: f32,
    /// How many times as much these players are sent as one alone.
    pub company: f32,
    pub capacity: u32,
    /// The level's width, as a share of that of one that holds the whole herd.
    pub scale: f32,
}

impl<'a> Difficulty<'a> {
    pub fn new(options: RunOptions, clock: u32, players: usize, loaded: &'a LoadedLevel) -> Self {
        let (rules, seconds, capacity) =
            (&loaded.level.rules.horde, clock as f32 * TICK, herd_capacity(loaded));
        Self {
            rules,
            tier: rules.tier(options.tier),
            options,
            seconds,
            progress: (seconds / rules.length).min(MAX_PROGRESS),
            company: 0.4 + 0.6 * players.max(1) as f32,
            capacity,
            scale: (capacity as f32 / rules.peak_population).sqrt(),
        }
    }

    fn overtime(&self) -> f32 {
        (self.progress - OVERTIME).max(0.0)
    }

    /// Multiplies how many bunnies are sent.
    pub fn numbers(&self) -> f32 {
        self.tier.numbers * self.scale
    }

    /// Multiplies a warren's births. A small level also has fewer warrens.
    pub fn fertility(&self) -> f32 {
        let growth = 1.0 + (self.rules.birth_growth - 1.0) * self.progress * self.progress;
        growth * self.tier.numbers * (self.scale * self.company).sqrt()
    }

    pub fn max_warrens(&self) -> usize {
        (self.rules.max_warrens as f32 * self.scale).ceil() as usize
    }

    pub fn speed(&self) -> f32 {
        (self.tier.speed * (1.0 + 0.4 * self.overtime())).min(2.0)
    }

    /// Multiplies the damage of an attack.
    pub fn damage(&self) -> f32 {
        let progress = self.progress.min(1.0);
        let growth = 1.0 + (self.rules.damage_growth - 1.0) * progress * progress;
        growth * self.tier.damage * (1.0 + 2.0 * self.overtime())
    }

    /// Multiplies the damage of a bite.
    pub fn bite(&self) -> f32 {
        let first = self.rules.first_bite_strength;
        self.damage() * (first + (1.0 - first) * self.seconds / self.rules.bite_ramp).min(1.0)
    }

    /// An enemy takes this many times less damage.
    pub fn toughness(&self, def: &EnemyDef) -> f32 {
        if def.health_growth == 1.0 {
            return def.toughness;
        }
        // Upgrades multiply each other, so this grows exponentially too, until the upgrades run out.
        def.toughness * libm::powf(def.health_growth, self.progress.min(1.0)) * self.progress.max(1.0)
    }

    /// The damage that destroys an elite.
    pub fn elite_health(&self, def: &EnemyDef) -> f32 {
        f32::from(def.health) * self.toughness(def) * self.tier.elite_health * self.company
    }

    /// The carrots that lead from this level to the next.
    pub fn level_cost(&self, level: u32) -> f32 {
        // A small level has fewer to pop, and that tells more as the run goes on.
        let scale = self.scale.max(1.0 - level as f32 / 15.0);
        // The first few come sooner.
        let scale = scale * (level as f32 + 1.0) / (level as f32 + 4.0);
        (self.rules.level_cost * libm::powf(self.rules.level_growth, level as f32) * scale * self.company)
            .clamp(1.0, 1e9)
    }
}
