//! How far a run has brought a player toward a feat.

use super::snapshot::total_of;
use super::{Outcome, PlayerId, Snapshot, TICK_RATE};
use crate::rules::{FeatDef, HordeRules, Measure, Rank};

/// What this run alone counts toward the feat's goal.
pub fn feat_count(feat: &FeatDef, snapshot: &Snapshot, player: PlayerId, rules: &HordeRules) -> u32 {
    let Some((run, me)) = snapshot.horde().and_then(|run| Some((run, run.survivor(player)?))) else {
        return 0;
    };
    if run.options.tier < feat.tier || feat.character.is_some_and(|it| it != me.upgrades.loadout.character) {
        return 0;
    }
    let destroyed = |is_warren: bool| {
        total_of(&run.tally.destroyed, |kind| {
            (rules.enemies[kind].rank == Rank::Warren) == is_warren && feat.enemy.is_none_or(|it| it == kind)
        })
    };
    let pops_by = |weapon| {
        let bonuses = me.upgrades.bonuses(rules);
        total_of(&me.records.pops, |id| id == weapon || bonuses.ancestor_of(id) == Some(weapon))
    };
    match feat.measure {
        Measure::Seconds => run.clock / TICK_RATE,
        Measure::Wins => (snapshot.outcome == Outcome::Won).into(),
        Measure::Pops => feat.weapon.map_or(me.kills, pops_by),
        Measure::Score => run.tally.score,
        Measure::Level => run.level,
        Measure::Chain => run.tally.best_chain,
        Measure::Warrens => destroyed(true),
        Measure::Bosses => destroyed(false),
        Measure::Herd => run.tally.peak_bunnies,
        Measure::Charging => run.tally.peak_charging,
        Measure::Evolutions => me.upgrades.evolutions(rules),
        Measure::WeakPoints => me.records.weak_point_hits,
        Measure::Speed => me.records.top_speed as u32,
        Measure::RocketJumps => me.records.rocket_jumps,
        Measure::Unhurt => me.records.longest_unhurt / TICK_RATE,
    }
}
