//! Rocket Fighters: the match, which applies commands, moves shots, deals damage and respawns the dead.

mod fighter;
mod flag;
mod forecast;
mod grenade;
mod match_rules;
mod rewind;
mod rocket;
mod teams;
mod tuning;

use std::mem::take;

pub use fighter::Fighter;
pub use forecast::Forecast;
use glam::Vec3;
use grenade::Grenade;
pub use match_rules::{MatchKind, MatchRules};
use rewind::History;
use rocket::{Blast, first_hit};
pub use rocket::{Rocket, splash_damage};
use serde::Serialize;
use teams::{Teams, home_spawns};
pub use tuning::TUNING;

use super::items::{Collector, Items};
use super::movement::{Body, CharacterController};
pub use super::snapshot::{MatchView, RocketView};
use super::triggers::{Trail, hazard_damage};
use super::{
    Command, Event, Inventory, LoadedLevel, ModeView, Moment, Outcome, PlayerId, Random, Score, Snapshot,
    Weapon, ticks,
};
use crate::geom::{Cylinder, Ray};
use crate::level::{Level, Start};

pub const MAX_FIGHTERS: usize = 16;

#[derive(Serialize)]
pub struct Fighters {
    fighters: Vec<Fighter>,
    rockets: Vec<Rocket>,
    rules: MatchRules,
    outcome: Outcome,
    ticks_left: u32,
    /// Until the first tick, fighters take the level's starts in order.
    has_begun: bool,
    random: Random,
    // Left out when empty, so that the state hashes of a level with no items never change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    grenades: Vec<Grenade>,
    #[serde(skip_serializing_if = "Items::is_empty")]
    items: Items,
    #[serde(skip_serializing_if = "Option::is_none")]
    teams: Option<Teams>,
    /// The host's choice for the next match.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_rules: Option<MatchRules>,
    /// It repeats earlier states, so it is not hashed.
    #[serde(skip)]
    history: History,
}

impl Fighters {
    pub fn new(rules: MatchRules, seed: u64, loaded: &LoadedLevel) -> Self {
        Self {
            fighters: Vec::new(),
            rockets: Vec::new(),
            rules,
            outcome: Outcome::Playing,
            ticks_left: rules.ticks(),
            has_begun: false,
            random: Random::new(seed, 0),
            grenades: Vec::new(),
            items: Items::default(),
            teams: Teams::new(rules.kind, loaded),
            next_rules: None,
            history: History::default(),
        }
    }

    fn index_of(&self, id: PlayerId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    pub fn fighter(&self, id: PlayerId) -> Option<&Fighter> {
        self.index_of(id).map(|i| &self.fighters[i])
    }

    /// The living fighters other than `id`, and their bodies.
    fn others(&self, id: PlayerId, level: &Level) -> (Vec<usize>, Vec<Cylinder>) {
        let others = self.fighters.iter().enumerate().filter(|(_, other)| other.id != id && other.is_alive());
        others.map(|(i, other)| (i, level.body.at(other.body.position))).unzip()
    }

    /// A fighter who joins a running match spawns on the next tick.
    pub fn join(&mut self, id: PlayerId, loaded: &LoadedLevel) {
        if self.index_of(id).is_some() || self.fighters.len() == MAX_FIGHTERS {
            return;
        }
        let (i, team) = (self.fighters.len(), self.teams.as_ref().map(|it| it.for_newcomer(&self.fighters)));
        self.fighters.push(Fighter { id, team, ..Fighter::default() });
        if !self.has_begun {
            let start = match team.map(|team| home_spawns(team, loaded)) {
                Some(starts) => starts[i / 2 % starts.len()],
                None if i == 0 => loaded.level.starts[0],
                None => loaded.spawns()[i % loaded.spawns().len()],
            };
            self.spawn(i, start, &loaded.level);
        }
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.fighters.retain(|fighter| fighter.id != id);
        self.rockets.retain(|rocket| rocket.owner != id);
        self.grenades.retain(|grenade| grenade.owner != id);
        // The id may be reused, and its next holder must not get the frag.
        for fighter in &mut self.fighters {
            fighter.pushed_by.take_if(|(by, _)| *by == id);
        }
    }

    /// The fighter respawns on the other side, and its shots vanish.
    pub fn switch_team(&mut self, id: PlayerId) {
        let Some(&Fighter { team: Some(team), score, inventory, body, aim, .. }) = self.fighter(id) else {
            return;
        };
        self.leave(id);
        let (team, respawn) = (Some(team.other()), ticks(TUNING.respawn_delay));
        self.fighters.push(Fighter { id, team, score, inventory, body, aim, respawn, ..Fighter::default() });
    }

    /// Ends the match, if it is on. The next begins after `ticks`.
    pub fn start_intermission(&mut self, next: MatchRules, ticks: u32) {
        self.finish(ticks);
        self.next_rules = Some(next);
    }

    pub fn reload(&mut self, loaded: &LoadedLevel) {
        self.items = Items::default();
        self.teams.iter_mut().for_each(|teams| teams.reload(loaded));
        for i in 0..self.fighters.len() {
            let (_, others) = self.others(self.fighters[i].id, &loaded.level);
            self.fighters[i].body.depenetrate(&CharacterController {
                others: &others,
                ..CharacterController::for_level(&loaded.level)
            });
        }
    }

    pub fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.has_begun = true;
        self.history.record(&self.fighters);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.outcome == Outcome::Finished {
            if self.ticks_left == 0 {
                self.restart(loaded);
            }
            return;
        }
        let mut trails: Vec<_> = self.fighters.iter().map(|_| Trail::default()).collect();
        for &(id, command) in commands {
            if let Some(i) = self.index_of(id) {
                self.apply_command(i, command, &loaded.level, &mut trails[i], events);
            }
        }
        self.fly_shots(&loaded.level, events);
        self.items.count_down();
        if let Some(teams) = &mut self.teams {
            teams.step_flags(&mut self.fighters, &trails, &loaded.level, events);
        }
        for (i, trail) in trails.iter().enumerate() {
            self.fighters[i].count_down();
            if self.fighters[i].is_alive() {
                self.meet_level(i, trail, &loaded.level, events);
            } else if self.fighters[i].respawn == 0 {
                self.respawn(i, loaded, events);
            }
        }
        let frags = || self.fighters.iter().map(|fighter| fighter.score.frags).max();
        let best = self.teams.as_ref().map_or_else(frags, |teams| teams.scores.into_iter().max());
        if self.ticks_left == 0 || best >= Some(self.rules.score_limit()) {
            self.finish(ticks(TUNING.intermission));
            events.push(Event::MatchOver);
        }
    }

    fn finish(&mut self, intermission: u32) {
        (self.outcome, self.ticks_left) = (Outcome::Finished, intermission);
        self.rockets.clear();
        self.grenades.clear();
    }

    fn restart(&mut self, loaded: &LoadedLevel) {
        self.rules = self.next_rules.take().unwrap_or(self.rules);
        (self.outcome, self.ticks_left, self.items) =
            (Outcome::Playing, self.rules.ticks(), Items::default());
        self.teams = Teams::new(self.rules.kind, loaded);
        for fighter in &mut self.fighters {
            (fighter.score, fighter.health, fighter.respawn) = (Score::default(), 0, 0);
            fighter.inventory = Inventory::default();
        }
        match &self.teams {
            Some(teams) => teams.balance(&mut self.fighters),
            None => self.fighters.iter_mut().for_each(|fighter| fighter.team = None),
        }
    }

    fn apply_command(
        &mut self,
        i: usize,
        command: Command,
        level: &Level,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) {
        let id = self.fighters[i].id;
        let (_, others) = self.others(id, level);
        let fighter = &mut self.fighters[i];
        let controller = CharacterController { others: &others, ..CharacterController::for_level(level) };
        let Some(weapon) = fighter.apply_command(command, &controller, trail, events) else { return };
        let (eye, aim) = (level.body.eye_at(fighter.body.position), fighter.aim);
        match weapon {
            Weapon::Ball | Weapon::Rocket => {
                let rocket = Rocket::launch(id, eye, aim, &level.collision, &others);
                self.rockets.push(rocket);
                return events.push(Event::RocketFired { by: id, at: rocket.position });
            }
            Weapon::Rail => {
                let ray = Ray { from: eye, delta: aim.direction() * TUNING.rail_range };
                self.fire_rail(id, ray, command.seen, level, events);
            }
            Weapon::Grenade => self.grenades.push(Grenade::throw(id, eye, aim)),
        }
        events.push(Event::WeaponFired { by: id, weapon, at: eye });
    }

    fn fire_rail(
        &mut self,
        by: PlayerId,
        ray: Ray,
        seen: Option<Moment>,
        level: &Level,
        events: &mut Vec<Event>,
    ) {
        let as_seen = |i: usize| {
            let other = &self.fighters[i];
            let feet = seen.map_or(Some(other.body.position), |seen| self.history.position(other, seen))?;
            Some((i, level.body.at(feet)))
        };
        let (indices, bodies): (Vec<_>, Vec<_>) =
            self.others(by, level).0.into_iter().filter_map(as_seen).unzip();
        let hit = first_hit(ray, &level.collision, &bodies);
        events.push(Event::Railed { by, from: ray.from, to: hit.map_or(ray.at(1.0), |(hit, _)| hit.at) });
        if let Some((_, Some(i))) = hit {
            self.strike(indices[i], by, (ray.from, TUNING.damage), level, events);
        }
    }

    fn fly_shots(&mut self, level: &Level, events: &mut Vec<Event>) {
        let (mut rockets, mut grenades) = (take(&mut self.rockets), take(&mut self.grenades));
        let mut flies_on = |owner: PlayerId, fly: &mut dyn FnMut(&[Cylinder]) -> Option<Blast>| {
            let (indices, bodies) = self.others(owner, level);
            let Some(blast) = fly(&bodies) else { return true };
            self.explode(
                owner,
                Blast { direct_hit: blast.direct_hit.map(|i| indices[i]), ..blast },
                level,
                events,
            );
            false
        };
        rockets.retain_mut(|it| flies_on(it.owner, &mut |bodies| it.fly(&level.collision, bodies)));
        grenades.retain_mut(|it| flies_on(it.owner, &mut |bodies| it.fly(&level.collision, bodies)));
        (self.rockets, self.grenades) = (rockets, grenades);
    }

    fn explode(&mut self, by: PlayerId, blast: Blast, level: &Level, events: &mut Vec<Event>) {
        events.push(Event::Exploded { at: blast.at });
        for i in 0..self.fighters.len() {
            let force = if blast.direct_hit == Some(i) {
                TUNING.damage
            } else {
                splash_damage(blast.at, level.body.at(self.fighters[i].body.position), &level.collision)
            };
            self.strike(i, by, (blast.at, force), level, events);
        }
    }

    /// Hurts a fighter, and knocks it away from a point. A team-mate feels nothing.
    fn strike(
        &mut self,
        i: usize,
        by: PlayerId,
        (from, force): (Vec3, f32),
        level: &Level,
        events: &mut Vec<Event>,
    ) {
        let is_ally = self.fighter(by).is_some_and(|attacker| attacker.is_ally_of(&self.fighters[i]));
        let victim = &mut self.fighters[i];
        let is_own = victim.id == by;
        if is_ally || (victim.protection > 0 && !is_own) || !victim.knock_back(from, force, level) {
            return;
        }
        if !is_own {
            victim.pushed_by = Some((by, ticks(TUNING.fall_credit)));
        }
        let damage = (force * if is_own { TUNING.self_damage } else { 1.0 }).round() as u8;
        victim.health = victim.health.saturating_sub(victim.inventory.absorb(damage));
        events.push(Event::Hurt { victim: victim.id, by, damage, from });
        if !victim.is_alive() {
            self.kill(i, by, false, events);
        }
    }

    /// Items, hurt zones and the void. A death by the level counts as a fall.
    fn meet_level(&mut self, i: usize, trail: &Trail, level: &Level, events: &mut Vec<Event>) {
        let Fighter { id, body, health, inventory, pushed_by, .. } = &mut self.fighters[i];
        let (id, feet, clock) = (*id, body.position, self.ticks_left);
        let player = Collector {
            id,
            feet,
            trail,
            health: (*health).into(),
            max_health: TUNING.health.into(),
            inventory,
        };
        *health = self.items.supply(player, level, clock, events) as u8;
        if let damage @ 1.. = hazard_damage(level, feet, trail, clock) {
            *health = health.saturating_sub(damage);
            events.push(Event::Hurt { victim: id, by: id, damage, from: feet });
        }
        if *health == 0 || body.has_fallen_out(level) {
            let by = pushed_by.map_or(id, |(by, _)| by);
            self.kill(i, by, true, events);
        }
    }

    fn kill(&mut self, i: usize, by: PlayerId, fell: bool, events: &mut Vec<Event>) {
        let victim = &mut self.fighters[i];
        (victim.health, victim.respawn) = (0, ticks(TUNING.respawn_delay));
        victim.score.deaths = victim.score.deaths.saturating_add(1);
        victim.score.falls = victim.score.falls.saturating_add(fell.into());
        events.push(Event::Died { victim: victim.id, by, fell, at: victim.body.position });
        if let Some(killer) = self.index_of(by).filter(|&killer| killer != i) {
            self.fighters[killer].score.frags = self.fighters[killer].score.frags.saturating_add(1);
            if let (MatchKind::Teams, Some(teams), Some(team)) =
                (self.rules.kind, &mut self.teams, self.fighters[killer].team)
            {
                teams.score(team);
            }
        }
    }

    fn spawn(&mut self, i: usize, start: Start, level: &Level) {
        let Fighter { id, score, inventory, team, .. } = self.fighters[i];
        let (_, others) = self.others(id, level);
        let body = Body::spawn(
            start.position,
            &CharacterController { others: &others, ..CharacterController::for_level(level) },
        );
        let (health, inventory) = (TUNING.health, inventory.after_death());
        self.fighters[i] =
            Fighter { id, body, aim: start.aim, health, score, inventory, team, ..Fighter::default() };
    }

    /// Picks at random among the spawn points that are nearly the furthest from any enemy.
    fn respawn(&mut self, i: usize, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let me = &self.fighters[i];
        let is_enemy = |other: &&Fighter| other.is_alive() && !other.is_ally_of(me);
        let enemies: Vec<_> =
            self.fighters.iter().filter(is_enemy).map(|enemy| enemy.body.position).collect();
        let home = me.team.filter(|_| self.rules.kind == MatchKind::CaptureTheFlag);
        let spawns = home.map_or_else(|| loaded.spawns().to_vec(), |team| home_spawns(team, loaded));
        let clearance =
            |start: &Start| enemies.iter().map(|enemy| enemy.distance(start.position)).fold(1e9, f32::min);
        let most = spawns.iter().map(clearance).fold(0.0, f32::max);
        let starts: Vec<_> = spawns.iter().filter(|start| clearance(start) >= 0.7 * most).collect();
        let start = *starts[self.random.below(starts.len())];
        self.spawn(i, start, &loaded.level);
        let fighter = &mut self.fighters[i];
        fighter.protection = ticks(TUNING.protection);
        events.push(Event::Spawned { who: fighter.id, at: fighter.body.position, aim: start.aim });
    }

    pub fn snapshot(&self) -> Snapshot {
        let rockets = self.rockets.iter().map(Rocket::view).collect();
        let mode = ModeView::Fighters(MatchView {
            rockets,
            grenades: self.grenades.iter().map(Grenade::view).collect(),
            ticks_left: self.ticks_left,
            kind: self.rules.kind,
            score_limit: self.rules.score_limit(),
            team_scores: self.teams.as_ref().map_or([0; 2], |teams| teams.scores),
            flags: self.teams.as_ref().map_or(Vec::new(), Teams::flags),
        });
        Snapshot {
            tick: 0,
            outcome: self.outcome,
            players: self.fighters.iter().map(Fighter::view).collect(),
            taken_items: self.items.taken(),
            mode,
        }
    }
}

#[cfg(test)]
mod tests;
