//! The director: follows the schedule, with its stampedes and lulls, to the boss.

use serde::{Deserialize, Serialize};

use super::battle::enemy_of;
use super::spawner::Spawner;
use super::stampede::{ActiveStampede, Census};
use super::warrens::{self, Upbringing};
use crate::game::crowd::Ground;
use crate::game::{Event, ticks};
use crate::rules::{Arrival, ArrivalId, EnemyId, Formation, HordeRules, IdMap, Litter, Rank};

const TICKS_PER_CENSUS: u32 = ticks(0.25);
/// A small level gets fewer of what comes in numbers, but never fewer than this.
const SMALL_GROUP: f32 = 3.0;
/// Grazers that fill a run's first herd stay this many metres from the start.
const FIRST_HERD_DISTANCE: f32 = 40.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Director {
    /// Ticks since the run began.
    pub clock: u32,
    pub has_sent_boss: bool,
    pub stampede: Option<ActiveStampede>,
    /// Ticks that are left of a lull.
    pub lull: u32,
    /// Whether a lull has begun whose carrots have yet to be sent to the players.
    pub owes_harvest: bool,
    /// As of the last census.
    pub charging: u32,
    /// The kinds of enemy that have been chosen from a list.
    chosen: Vec<EnemyId>,
}

impl Director {
    pub fn is_valid(&self, nodes: usize) -> bool {
        self.clock < u32::MAX / 2 && self.stampede.as_ref().is_none_or(|it| it.is_valid(nodes))
    }

    /// After the level or the rules have changed.
    pub fn reload(&mut self, ground: &Ground, enemies: &IdMap) {
        self.chosen = self.chosen.iter().filter_map(|&enemy| enemies.id(enemy)).collect();
        if let Some(stampede) = &mut self.stampede {
            stampede.reload(ground, enemies);
        }
    }

    fn is_due(&self, interval: f32) -> bool {
        self.clock.is_multiple_of(ticks(interval))
    }

    /// Sends the arrivals of the first tick. Grazers then make the herd up to `population`.
    pub fn open(&mut self, population: u32, spawner: &mut Spawner) {
        self.follow_schedule(spawner);
        spawner.scatter(
            population.saturating_sub(spawner.battle.field.crowd.tiles().count),
            FIRST_HERD_DISTANCE,
        );
    }

    pub fn advance(&mut self, spawner: &mut Spawner) {
        let rules = spawner.battle.rules;
        self.clock += 1;
        self.lull = self.lull.saturating_sub(1);
        warrens::breed(self.upbringing(), spawner);
        self.follow_schedule(spawner);
        self.send_litters(spawner);
        if self.stampede.take_if(|stampede| !stampede.advance(spawner)).is_some() {
            self.begin_lull(rules);
        }
        if self.clock.is_multiple_of(TICKS_PER_CENSUS) {
            let census = Census::of(&spawner.battle.field.crowd, spawner.players);
            self.charging = census.charging;
            self.stampede.iter_mut().for_each(|stampede| stampede.note(&census));
        }
        let Some(overtime) = self.clock.checked_sub(ticks(rules.length)) else { return };
        let is_next_due = spawner.battle.difficulty.options.is_endless
            && overtime.is_multiple_of(ticks(rules.boss_interval));
        if (!self.has_sent_boss || is_next_due)
            && let Some(boss) = self.choose(&rules.bosses, spawner)
        {
            self.has_sent_boss = true;
            spawner.send_boss(boss);
        }
    }

    pub fn begin_lull(&mut self, rules: &HordeRules) {
        (self.lull, self.owes_harvest) = (ticks(rules.lull), true);
    }

    fn upbringing(&self) -> Upbringing {
        match &self.stampede {
            Some(stampede) if stampede.takes_newborn && stampede.has_started() => Upbringing::Stampede,
            _ if self.lull > 0 => Upbringing::Graze,
            _ => Upbringing::Raid,
        }
    }

    /// One that has not been chosen before, if there is one.
    fn choose(&mut self, options: &[EnemyId], spawner: &mut Spawner) -> Option<EnemyId> {
        let fresh: Vec<_> = options.iter().copied().filter(|enemy| !self.chosen.contains(enemy)).collect();
        let enemy = *spawner.battle.field.random.pick(if fresh.is_empty() { options } else { &fresh })?;
        if !fresh.is_empty() {
            self.chosen.push(enemy);
        }
        Some(enemy)
    }

    fn is_time_for(&self, arrival: &Arrival, rules: &HordeRules) -> bool {
        let Some(at) = arrival.at else { return false };
        // In a short run, what counts back from the end stays in its last quarter.
        let first = if at < 0.0 { (rules.length + at).max(0.75 * rules.length) } else { at };
        let Some(since_first) = self.clock.checked_sub(ticks(first)) else { return false };
        let is_elite = arrival.enemy.is_some_and(|enemy| rules.enemies[enemy].is_elite());
        let is_repeat = arrival.every.is_some_and(|every| since_first.is_multiple_of(ticks(every)));
        since_first == 0
            || is_repeat && (self.lull == 0 || is_elite || arrival.formation == Formation::Stampede)
    }

    fn follow_schedule(&mut self, spawner: &mut Spawner) {
        let (rules, options) = (spawner.battle.rules, spawner.battle.difficulty.options);
        for (id, arrival) in rules.schedule.iter() {
            if self.is_time_for(arrival, rules)
                && options.tier >= arrival.tier
                && (options.is_endless || !arrival.endless)
            {
                self.send(id, spawner);
            }
        }
    }

    pub fn send(&mut self, id: ArrivalId, spawner: &mut Spawner) {
        let arrival = &spawner.battle.rules.schedule[id];
        let enemy =
            if arrival.one_of.is_empty() { arrival.enemy } else { self.choose(&arrival.one_of, spawner) };
        let count = count_of(arrival, enemy, spawner);
        if arrival.formation == Formation::Stampede {
            self.stampede = Some(ActiveStampede::call(arrival, enemy, count, spawner));
        } else {
            let before = spawner.battle.field.enemy_count();
            spawner.send(enemy, count, arrival.formation, arrival.distance);
            if spawner.battle.field.enemy_count() == before {
                return;
            }
        }
        if !arrival.banner.is_empty() {
            spawner.battle.events.push(Event::Announced { arrival: id });
        }
    }

    fn send_litters(&self, spawner: &mut Spawner) {
        let Some(due_litters) = self.due_litters(spawner.battle.rules) else { return };
        let all = spawner.battle.field.enemies();
        let parents: Vec<_> = all.filter_map(|it| Some((*it, due_litters[usize::from(it.kind)]?))).collect();
        for (parent, litter) in parents {
            if spawner.distance_to_players(parent.position) < litter.range {
                let count = litter.count + (litter.growth * spawner.battle.difficulty.progress) as u32;
                spawner.litter(&parent, litter.enemy, count);
            }
        }
    }

    /// By kind of enemy. `None` if no kind has one in this tick.
    fn due_litters<'a>(&self, rules: &'a HordeRules) -> Option<Vec<Option<&'a Litter>>> {
        let due =
            rules.enemies.entries().iter().map(|def| def.litter.as_ref().filter(|it| self.is_due(it.every)));
        due.clone().any(|litter| litter.is_some()).then(|| due.collect())
    }
}

fn count_of(arrival: &Arrival, enemy: Option<EnemyId>, spawner: &Spawner) -> u32 {
    let (difficulty, field) = (spawner.battle.difficulty, &spawner.battle.field);
    let company = if arrival.per_player { difficulty.company } else { 1.0 };
    let full = (arrival.count as f32 + arrival.growth * difficulty.progress) * company;
    let count = if full > SMALL_GROUP { (full * difficulty.numbers()).max(SMALL_GROUP) } else { full } as u32;
    let Some(limit) = arrival.limit else { return count };
    let is_warren = |enemy| spawner.battle.rules.enemies[enemy].rank == Rank::Warren;
    let is_alike = |other| enemy.is_none_or(|enemy| other == enemy || is_warren(other) && is_warren(enemy));
    let present = field.enemies().filter(|bunny| is_alike(enemy_of(bunny))).count();
    count.min(limit.saturating_sub(present as u32))
}
