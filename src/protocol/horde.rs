//! A run of Horde as a whole. Its crowd is stored apart, as samples.

use glam::{Vec2, Vec3};

use super::crowd::CrowdSample;
use super::delta::{Entity, entity};
use super::quantise::{SHARE, count};
use crate::game::{self, EliteView, HordeView, ModeView, RunOptions, RunTally};
use crate::geom::{Agent, CrowdTiles};
use crate::rules::{Id, MAX_TIER, Rank, Rules};

entity! {
    /// Replay format 2 used the tag 3.
    Run, key() {
        clock = 2,
        bunnies = 4,
        score = 5, kills = 6, peak_bunnies = 7, best_chain = 8,
        charging = 9, peak_charging = 10,
        level = 11, level_progress = 12,
        is_lull = 13,
        /// The tier, counted from 0.
        tier_index = 14,
        is_endless = 15,
        /// One more than the population that it began with, or 0 for none.
        population = 16,
    }
}

entity! {
    /// There is one for each kind of elite that has been destroyed.
    Destroyed, key(kind) {
        kind = 2,
        count = 3,
    }
}

impl From<&HordeView> for Run {
    fn from(view: &HordeView) -> Self {
        let HordeView { options, tally, .. } = view;
        Self {
            baseline_offset: 0,
            clock: view.clock.cast_signed(),
            bunnies: view.crowd.count.cast_signed(),
            score: tally.score.cast_signed(),
            kills: tally.kills.cast_signed(),
            peak_bunnies: tally.peak_bunnies.cast_signed(),
            best_chain: tally.best_chain.cast_signed(),
            charging: view.charging.cast_signed(),
            peak_charging: tally.peak_charging.cast_signed(),
            level: view.level.cast_signed(),
            level_progress: SHARE.quantise(view.level_progress),
            is_lull: view.is_lull.into(),
            tier_index: i32::from(options.tier) - 1,
            is_endless: options.is_endless.into(),
            population: options.population.map_or(0, |it| it.cast_signed() + 1),
        }
    }
}

impl Run {
    /// Its lists are left empty.
    pub fn to_game(self, destroyed: &[Destroyed]) -> HordeView {
        HordeView {
            options: RunOptions {
                population: count(self.population).checked_sub(1),
                tier: self.tier_index.saturating_add(1).clamp(1, MAX_TIER.into()) as u8,
                is_endless: self.is_endless != 0,
            },
            crowd: CrowdTiles { count: self.bunnies.cast_unsigned(), ..CrowdTiles::default() },
            charging: count(self.charging),
            is_lull: self.is_lull != 0,
            level: count(self.level),
            level_progress: SHARE.share(self.level_progress),
            clock: self.clock.cast_unsigned(),
            tally: RunTally {
                score: self.score.cast_unsigned(),
                kills: self.kills.cast_unsigned(),
                peak_bunnies: self.peak_bunnies.cast_unsigned(),
                peak_charging: count(self.peak_charging),
                best_chain: self.best_chain.cast_unsigned(),
                destroyed: destroyed.iter().map(|it| (Id::new(it.kind as u8), count(it.count))).collect(),
                ..RunTally::default()
            },
            ..HordeView::default()
        }
    }
}

impl Destroyed {
    pub fn all_of(tally: &RunTally) -> Vec<Self> {
        let destroyed = tally.destroyed.iter();
        destroyed
            .map(|&(kind, count)| Self {
                baseline_offset: 0,
                kind: kind.index.into(),
                count: count.cast_signed(),
            })
            .collect()
    }
}

/// The crowd around `focus`. `None` in a mode other than Horde.
pub fn sample_crowd(
    tick: u32,
    snapshot: &game::Snapshot,
    focus: Vec3,
    has_census: bool,
) -> Option<CrowdSample> {
    Some(CrowdSample::new(tick, &snapshot.horde()?.crowd, focus, has_census))
}

/// Gives each snapshot of a segment the crowd of the latest sample. The segment must have the ids of these rules.
pub fn with_crowds(
    mut snapshots: Vec<game::Snapshot>,
    samples: &[CrowdSample],
    rules: &Rules,
) -> Vec<game::Snapshot> {
    let (Some(first), rules) = (samples.first(), &rules.horde) else { return snapshots };
    let backdrop = first.backdrop(rules.enemies.entries(), rules.common_enemy);
    // Before version 3 of the rules, the boss was a member of the crowd.
    let is_boss = |bunny: &Agent| rules.enemies[Id::new(bunny.kind)].rank == Rank::Boss;
    let crowd_and_bosses = |sample: &CrowdSample| {
        let (bosses, bunnies): (Vec<_>, Vec<_>) = sample.bunnies().partition(is_boss);
        (sample.over(backdrop.clone(), bunnies), bosses)
    };
    let crowds: Vec<_> = samples.iter().map(crowd_and_bosses).collect();
    for snapshot in &mut snapshots {
        let latest = samples.iter().rposition(|sample| sample.tick <= snapshot.tick).unwrap_or(0);
        if let ModeView::Horde(view) = &mut snapshot.mode {
            let (tick, (crowd, bosses)) = (snapshot.tick.max(samples[latest].tick), &crowds[latest]);
            view.crowd = CrowdTiles { tick, count: view.crowd.count, ..crowd.clone() };
            view.elites.extend(bosses.iter().map(|boss| as_elite(boss, tick)));
        }
    }
    snapshots
}

fn as_elite(boss: &Agent, tick: u32) -> EliteView {
    EliteView {
        id: boss.seed.into(),
        kind: Id::new(boss.kind),
        is_boss: true,
        position: boss.position_at(tick),
        velocity: boss.velocity(),
        facing: boss.facing().normalize_or(Vec2::X),
        // It began with all the health that a member can have.
        health: f32::from(boss.health) / f32::from(u8::MAX),
        age: boss.age_at(tick),
        ..EliteView::default()
    }
}
