//! What a tick's hits come to: damage to the elites, and the points, carrots and effects of each pop.

use super::battle::{Battle, EliteHit, Kill};
use super::effects::{Cause, trigger_enemy};
use super::survivor::{Survivor, count_one};
use crate::game::{EliteEvent, Event, RunTally};
use crate::rules::{Stat, Trigger};

/// More would not be seen or heard.
const MAX_HIT_EVENTS_PER_TICK: usize = 4;

/// Returns whether a miniboss or a boss was destroyed.
pub fn hurt_elites(survivors: &mut [Survivor], tally: &mut RunTally, battle: &mut Battle) -> bool {
    let (rules, mut is_peak_over) = (battle.rules, false);
    for (number, EliteHit { index, hit, at, is_weak_point }) in
        std::mem::take(&mut battle.elite_hits).into_iter().enumerate()
    {
        let elite = &mut battle.field.elites.all[index];
        let owner = survivors.iter_mut().find(|it| it.player.id == hit.by);
        let Some(owner) = owner.filter(|_| elite.health > 0.0) else { continue };
        let bonuses = owner.upgrades.bonuses(rules);
        let precision = if is_weak_point {
            bonuses.apply(Stat::WeakPointDamage, hit.weapon, rules.weak_point_damage)
        } else {
            1.0
        };
        let damage = hit.damage * precision * bonuses.apply(Stat::EliteDamage, hit.weapon, 1.0);
        elite.health -= damage / battle.difficulty.elite_health(&rules.enemies[elite.kind()]);
        owner.records.weak_point_hits = owner.records.weak_point_hits.saturating_add(is_weak_point.into());
        if number < MAX_HIT_EVENTS_PER_TICK {
            battle.events.push(Event::EliteHit { by: hit.by, at, is_weak_point });
        }
        if elite.health <= 0.0 {
            let elite = *elite;
            let (centre, _) = elite.view(rules).body(&rules.enemies[elite.kind()]);
            is_peak_over |= !elite.is_warren(rules);
            count_one(&mut tally.destroyed, elite.kind());
            battle.events.push(elite.event(EliteEvent::Destroyed, rules));
            battle.kills.push(Kill { bunny: elite.agent, hit });
            owner.trigger(Trigger::Elite, battle, |cause| Cause {
                centre,
                feet: elite.agent.position,
                ..cause
            });
        }
    }
    battle.field.elites.all.retain(|elite| elite.health > 0.0);
    is_peak_over
}

/// Credits the pops to their players, and drops their carrots.
pub fn settle_pops(survivors: &mut [Survivor], tally: &mut RunTally, battle: &mut Battle) {
    let level_cost = battle.difficulty.level_cost(battle.field.carrots.level);
    for kill in std::mem::take(&mut battle.kills) {
        let (def, at) = (battle.def(&kill.bunny), kill.bunny.position);
        let floor = at.with_y(battle.ground.height(kill.bunny.node, glam::Vec2::new(at.x, at.z)));
        battle.field.carrots.drop(floor, def.carrots + def.levels * level_cost);
        trigger_enemy(&kill.bunny, Trigger::Pop, kill.hit.by, battle);
        tally.kills = tally.kills.saturating_add(1);
        if let Some(survivor) = survivors.iter_mut().find(|survivor| survivor.player.id == kill.hit.by) {
            tally.score = tally.score.saturating_add(survivor.on_kill(&kill, battle));
            tally.best_chain = tally.best_chain.max(survivor.chain);
        }
    }
}
