//! The director: decides when the herd breeds and stampedes, and follows the schedule to the boss.

use serde::{Deserialize, Serialize};

use super::battle::enemy_of;
use super::spawner::Spawner;
use crate::game::{TICK, ticks};
use crate::rules::{Arrival, HordeRules};

/// The pressure goes on rising once the boss is here, so that a run ends, but only to this many times the run's length.
const MAX_PROGRESS: f32 = 100.0;
const STRANDED_BOSS_INTERVAL: f32 = 10.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Director {
    /// Ticks since the run began.
    pub clock: u32,
    pub has_sent_boss: bool,
    /// The fractions of a birth and of a charge that are carried over.
    births: f32,
    charges: f32,
}

impl Director {
    fn seconds(&self) -> f32 {
        self.clock as f32 * TICK
    }

    /// 0 at the start of a run, and 1 when its time is up.
    fn progress(&self, rules: &HordeRules) -> f32 {
        (self.seconds() / rules.length).min(MAX_PROGRESS)
    }

    pub fn is_valid(&self) -> bool {
        self.clock < u32::MAX / 2 && (0.0..1e5).contains(&self.births) && self.charges >= 0.0
    }

    /// The share of its full damage that a bite does.
    pub fn bite_strength(&self, rules: &HordeRules) -> f32 {
        let first = rules.first_bite_strength;
        (first + (1.0 - first) * self.seconds() / rules.bite_ramp).min(1.0)
    }

    fn is_due(&self, interval: f32) -> bool {
        self.clock.is_multiple_of(ticks(interval))
    }

    /// Sends the arrivals of the first tick. Grazers then make the herd up to `population`.
    pub fn open(&self, population: u32, spawner: &mut Spawner) {
        self.spawn_scheduled(spawner);
        spawner.scatter(population.saturating_sub(spawner.battle.crowd.tiles().count));
    }

    pub fn advance(&mut self, spawner: &mut Spawner) {
        let rules = spawner.battle.rules;
        self.clock += 1;
        self.breed(spawner);
        let (progress, first, last) = (self.progress(rules), rules.first_charge_rate, rules.last_charge_rate);
        let rate = first + (last - first) * progress * progress * (0.3 + 0.7 * progress);
        self.charges += rate.max(0.0) * company(spawner) * TICK;
        if self.is_due(rules.stampede_interval) {
            spawner.stampede(self.charges as usize, self.seconds());
            self.charges = self.charges.fract();
        }
        self.spawn_scheduled(spawner);
        self.send_litters(spawner);
        if !self.has_sent_boss && self.clock >= ticks(rules.length) {
            self.has_sent_boss = true;
            spawner.send_one(rules.boss, rules.boss_distance);
        } else if self.has_sent_boss && self.is_due(STRANDED_BOSS_INTERVAL) {
            spawner.fetch_stranded_bosses();
        }
    }

    fn breed(&mut self, spawner: &mut Spawner) {
        let (rules, count) = (spawner.battle.rules, spawner.battle.crowd.tiles().count as f32);
        let growth = (self.seconds() / rules.peak_time).min(1.0);
        let wanted = rules.peak_population * growth * growth * growth + self.seconds();
        let room =
            wanted.min(rules.peak_population).min(rules.max_density * spawner.battle.ground.area()) - count;
        self.births = (self.births + (rules.birth_rate * count + 4.0) * TICK).min(room.max(0.0));
        while self.births >= 1.0 {
            self.births -= 1.0;
            spawner.give_birth(self.seconds());
        }
    }

    fn is_time_for(&self, arrival: &Arrival) -> bool {
        let Some(since_first) = self.clock.checked_sub(ticks(arrival.at)) else { return false };
        since_first == 0 || arrival.every.is_some_and(|every| since_first.is_multiple_of(ticks(every)))
    }

    fn spawn_scheduled(&self, spawner: &mut Spawner) {
        let rules = spawner.battle.rules;
        for arrival in rules.schedule.entries().iter().filter(|arrival| self.is_time_for(arrival)) {
            let scale = if arrival.per_player { company(spawner) } else { 1.0 };
            let mut count = ((arrival.count as f32 + arrival.growth * self.progress(rules)) * scale) as u32;
            if let Some(limit) = arrival.limit {
                let herd = spawner.battle.crowd.tiles().members();
                let present = herd.filter(|bunny| enemy_of(bunny) == arrival.enemy).count();
                count = count.min(limit.saturating_sub(present as u32));
            }
            spawner.send(arrival.enemy, count, arrival.distance);
        }
    }

    fn send_litters(&self, spawner: &mut Spawner) {
        let rules = spawner.battle.rules;
        let due_litters: Vec<_> = rules
            .enemies
            .entries()
            .iter()
            .map(|def| def.litter.as_ref().filter(|it| self.is_due(it.every)))
            .collect();
        if due_litters.iter().all(Option::is_none) {
            return;
        }
        let herd = spawner.battle.crowd.tiles().members();
        let parents: Vec<_> = herd.filter_map(|it| Some((*it, due_litters[usize::from(it.kind)]?))).collect();
        for (parent, litter) in parents {
            if spawner.distance_to_players(parent.position) < litter.range {
                spawner.litter(
                    &parent,
                    litter.enemy,
                    litter.count + (litter.growth * self.progress(rules)) as u32,
                );
            }
        }
    }
}

/// How many times as many enemies these players are sent as one alone.
fn company(spawner: &Spawner) -> f32 {
    0.4 + 0.6 * spawner.players.len() as f32
}
