//! Rocket Fighters: the match, which applies commands, moves shots and respawns the dead.

mod arena;
mod fighter;
mod flag;
mod rewind;
mod teams;

use arena::Arena;
use fighter::Fighter;
use rewind::History;
use serde::Serialize;
use teams::{Teams, home_spawns};
use xxhash_rust::xxh3::Xxh3Default;

use super::combat::{Arsenal, Shots};
use super::items::{Collector, Items};
use super::movement::{Body, CharacterController};
use super::triggers::{Trail, hazard_damage};
use super::{
    Change, Command, Event, GameMode, Inventory, LoadedLevel, MAX_FIGHTERS, MAX_MATCH_PROJECTILES, MatchKind,
    MatchRules, MatchView, ModeView, Moment, Outcome, Player, PlayerId, Random, Score, Snapshot, hash_into,
    ticks,
};
use crate::geom::Cylinder;
use crate::level::{Level, Start};
use crate::rules::{IdMap, Rules};

#[derive(Serialize)]
pub struct Fighters {
    fighters: Vec<Fighter>,
    /// It is hashed apart, so that a match with nobody away keeps the hashes that its replay has.
    #[serde(skip)]
    away: Vec<Fighter>,
    shots: Shots<MAX_MATCH_PROJECTILES>,
    items: Items,
    teams: Option<Teams>,
    rules: MatchRules,
    /// The host's choice for the next match.
    next_rules: Option<MatchRules>,
    outcome: Outcome,
    ticks_left: u32,
    /// Until the first tick, fighters take the level's starts in order.
    has_begun: bool,
    random: Random,
    /// It repeats earlier states, so it is not hashed.
    #[serde(skip)]
    history: History,
}

impl Fighters {
    pub fn new(rules: MatchRules, seed: u64, loaded: &LoadedLevel) -> Self {
        Self {
            fighters: Vec::new(),
            away: Vec::new(),
            shots: Shots::default(),
            items: Items::default(),
            teams: Teams::new(rules.kind, loaded),
            rules,
            next_rules: None,
            outcome: Outcome::Playing,
            ticks_left: rules.ticks(),
            has_begun: false,
            random: Random::new(seed, 0),
            history: History::default(),
        }
    }

    fn index_of(&self, id: PlayerId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.player.id == id)
    }

    /// The bodies of the living fighters, apart from this one.
    fn others(&self, i: usize, level: &Level) -> Vec<Cylinder> {
        let others = self.fighters.iter().enumerate().filter(|&(j, other)| j != i && other.is_alive());
        others.map(|(_, other)| other.player.cylinder(level)).collect()
    }

    /// The shots, and the fighters as their targets: as they are, or as they were `seen`.
    fn arena<'a>(
        &'a mut self,
        seen: Option<Moment>,
        level: &'a Level,
        events: &'a mut Vec<Event>,
    ) -> (&'a mut Shots<MAX_MATCH_PROJECTILES>, Arena<'a>) {
        let Self { fighters, shots, teams, random, history, rules, .. } = self;
        let teams = if rules.kind == MatchKind::Teams { teams.as_mut() } else { None };
        let rewind = seen.map(|seen| (&*history, seen));
        (shots, Arena { fighters, teams, rewind, level, random, events })
    }

    /// A fighter who joins a running match spawns on the next tick.
    fn join(&mut self, id: PlayerId, loaded: &LoadedLevel) {
        if self.index_of(id).is_some() || self.fighters.len() == MAX_FIGHTERS {
            return;
        }
        if let Some(index) = self.away.iter().position(|fighter| fighter.player.id == id) {
            return self.come_back(index, &loaded.level);
        }
        let (i, team) = (self.fighters.len(), self.teams.as_ref().map(|it| it.for_newcomer(&self.fighters)));
        self.fighters.push(Fighter {
            player: Player { id, ..Player::default() },
            team,
            ..Fighter::default()
        });
        if !self.has_begun {
            let start = match team.map(|team| home_spawns(team, loaded)) {
                Some(starts) => starts[i / 2 % starts.len()],
                None if i == 0 => loaded.level.starts[0],
                None => loaded.spawns()[i % loaded.spawns().len()],
            };
            self.spawn(i, start, &loaded.level);
        }
    }

    /// The rules may have changed since the fighter went, and somebody may stand in its place.
    fn come_back(&mut self, index: usize, level: &Level) {
        let mut fighter = self.away.remove(index);
        fighter.team =
            self.teams.as_ref().map(|teams| fighter.team.unwrap_or(teams.for_newcomer(&self.fighters)));
        let others = self.others(self.fighters.len(), level);
        fighter.player.body.depenetrate(&CharacterController::among(&others, level));
        self.fighters.push(fighter);
    }

    fn leave(&mut self, id: PlayerId) {
        self.fighters.retain(|fighter| fighter.player.id != id);
        self.shots.remove_those_of(id);
        // The id may be reused, and its next holder must not get the frag.
        for fighter in self.fighters.iter_mut().chain(&mut self.away) {
            fighter.pushed_by.take_if(|(by, _)| *by == id);
        }
    }

    /// The fighter respawns on the other side, and its shots vanish.
    fn switch_team(&mut self, id: PlayerId, level: &Level) {
        let Some(Fighter { player, team: Some(team), score, .. }) =
            self.index_of(id).map(|i| self.fighters[i])
        else {
            return;
        };
        self.leave(id);
        self.fighters.push(Fighter {
            player: Player { health: 0.0, ..player },
            team: Some(team.other()),
            score,
            respawn: ticks(level.rules.fighters.respawn_delay),
            ..Fighter::default()
        });
    }

    fn finish(&mut self, intermission: u32) {
        self.outcome = Outcome::Finished;
        self.ticks_left = intermission;
        self.shots = Shots::default();
    }

    fn restart(&mut self, loaded: &LoadedLevel) {
        self.rules = self.next_rules.take().unwrap_or(self.rules);
        self.outcome = Outcome::Playing;
        self.ticks_left = self.rules.ticks();
        self.items = Items::default();
        self.teams = Teams::new(self.rules.kind, loaded);
        for fighter in self.fighters.iter_mut().chain(&mut self.away) {
            fighter.player = Player { health: 0.0, inventory: Inventory::default(), ..fighter.player };
            fighter.score = Score::default();
            fighter.respawn = 0;
        }
        match &self.teams {
            Some(teams) => teams.balance(&mut self.fighters),
            None => self.fighters.iter_mut().for_each(|fighter| fighter.team = None),
        }
    }

    /// [`Forecast::step`](super::Forecast::step) predicts this, and has to keep the same order.
    fn apply_command(
        &mut self,
        i: usize,
        command: Command,
        level: &Level,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) {
        let (others, arsenal) = (self.others(i, level), Arsenal::new(&level.rules.fighters.weapons));
        let player = &mut self.fighters[i].player;
        player.walk(command, &CharacterController::among(&others, level), trail, events);
        let Some(weapon) = player.inventory.fire_one(command, arsenal) else { return };
        let shooter = *player;
        let (shots, mut arena) = self.arena(None, level, events);
        shots.fire(weapon, &shooter, arsenal, level, &mut arena);
        let (shots, mut as_seen) = self.arena(command.seen, level, events);
        shots.strike_beams(arsenal.weapons, level, &mut as_seen);
    }

    fn advance_shots(&mut self, level: &Level, events: &mut Vec<Event>) {
        let (shots, mut arena) = self.arena(None, level, events);
        // Of two shots that land in one tick, that of the weapon which is defined first counts first.
        shots.projectiles.sort_by_key(|projectile| projectile.weapon.index);
        shots.advance(&level.rules.fighters.weapons, level, &mut arena);
    }

    /// Items, hurt zones and the void. A death by the level counts as a fall.
    fn meet_level(&mut self, i: usize, trail: &Trail, level: &Level, events: &mut Vec<Event>) {
        let (rules, clock) = (&level.rules.fighters, self.ticks_left);
        let Fighter { player, pushed_by, .. } = &mut self.fighters[i];
        let (id, feet) = (player.id, player.body.position);
        let collector = Collector { player, trail, max_health: rules.health.into(), weapons: &rules.weapons };
        self.items.supply(collector, level, clock, events);
        if let damage @ 1.. = hazard_damage(level, feet, trail, clock) {
            player.wound(damage);
            events.push(Event::Hurt { victim: id, by: id, damage, from: feet });
        }
        if !player.is_alive() || player.body.has_fallen_out(level) {
            let by = pushed_by.map_or(id, |(by, _)| by);
            let (_, mut arena) = self.arena(None, level, events);
            arena.kill(i, by, true);
        }
    }

    fn spawn(&mut self, i: usize, start: Start, level: &Level) {
        let Fighter { mut player, team, score, .. } = self.fighters[i];
        player.place(start, &CharacterController::among(&self.others(i, level), level));
        player.health = level.rules.fighters.health.into();
        player.inventory = player.inventory.after_death();
        self.fighters[i] = Fighter { player, team, score, ..Fighter::default() };
    }

    /// Picks at random among the spawn points that are nearly the furthest from any enemy.
    fn respawn(&mut self, i: usize, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let me = &self.fighters[i];
        let is_enemy = |other: &&Fighter| other.is_alive() && !other.is_ally_of(me);
        let enemies: Vec<_> =
            self.fighters.iter().filter(is_enemy).map(|enemy| enemy.player.body.position).collect();
        let home = if self.rules.kind == MatchKind::CaptureTheFlag { me.team } else { None };
        let spawns = home.map_or_else(|| loaded.spawns().to_vec(), |team| home_spawns(team, loaded));
        let clearance =
            |start: &Start| enemies.iter().map(|enemy| enemy.distance(start.position)).fold(1e9, f32::min);
        let most = spawns.iter().map(clearance).fold(0.0, f32::max);
        let starts: Vec<_> = spawns.iter().filter(|start| clearance(start) >= 0.7 * most).collect();
        let start = *starts[self.random.below(starts.len())];
        self.spawn(i, start, &loaded.level);
        let fighter = &mut self.fighters[i];
        fighter.protection = ticks(loaded.level.rules.fighters.protection);
        events.push(fighter.player.spawned());
    }
}

impl GameMode for Fighters {
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let level = &loaded.level;
        self.has_begun = true;
        self.history.record(&self.fighters, level);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.outcome == Outcome::Finished {
            if self.ticks_left == 0 {
                self.restart(loaded);
            }
            return;
        }
        let mut trails: Vec<_> = self.fighters.iter().map(|_| Trail::default()).collect();
        for &(id, command) in commands {
            if let Some(i) = self.index_of(id).filter(|&i| self.fighters[i].is_alive()) {
                self.apply_command(i, command, level, &mut trails[i], events);
            }
        }
        self.advance_shots(level, events);
        self.items.count_down();
        if let Some(teams) = &mut self.teams {
            teams.step_flags(&mut self.fighters, &trails, level, events);
        }
        for (i, trail) in trails.iter().enumerate() {
            self.fighters[i].count_down();
            if self.fighters[i].is_alive() {
                self.meet_level(i, trail, level, events);
            } else if self.fighters[i].respawn == 0 {
                self.respawn(i, loaded, events);
            }
        }
        let frags = || self.fighters.iter().map(|fighter| fighter.score.frags).max();
        let best = self.teams.as_ref().map_or_else(frags, |teams| teams.scores.into_iter().max());
        if self.ticks_left == 0 || best >= Some(self.rules.score_limit()) {
            self.finish(ticks(level.rules.fighters.intermission));
            events.push(Event::MatchOver);
        }
    }

    fn reload(&mut self, loaded: &LoadedLevel, old: &Rules) {
        let level = &loaded.level;
        let weapons = IdMap::between(&old.fighters.weapons, &level.rules.fighters.weapons);
        self.shots.renumber(&weapons);
        self.items = Items::default();
        self.teams.iter_mut().for_each(|teams| teams.reload(loaded));
        self.away.iter_mut().for_each(|fighter| fighter.player.inventory.renumber(&weapons));
        for i in 0..self.fighters.len() {
            let others = self.others(i, level);
            let player = &mut self.fighters[i].player;
            player.body.depenetrate(&CharacterController::among(&others, level));
            player.inventory.renumber(&weapons);
        }
    }

    fn snapshot(&self, _: &Rules) -> Snapshot {
        let mode = ModeView::Fighters(MatchView {
            ticks_left: self.ticks_left,
            kind: self.rules.kind,
            score_limit: self.rules.score_limit(),
            team_scores: self.teams.as_ref().map_or([0; 2], |teams| teams.scores),
            flags: self.teams.as_ref().map_or(Vec::new(), Teams::flags),
        });
        Snapshot {
            outcome: self.outcome,
            players: self.fighters.iter().map(Fighter::view).collect(),
            projectiles: self.shots.projectiles.clone(),
            taken_items: self.items.taken(),
            mode,
            ..Snapshot::default()
        }
    }

    fn bodies(&mut self) -> Vec<&mut Body> {
        self.fighters.iter_mut().filter(|it| it.is_alive()).map(|it| &mut it.player.body).collect()
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        hash_into(hasher, self);
        self.away.iter().for_each(|fighter| hash_into(hasher, fighter));
    }

    fn apply(&mut self, change: Change, loaded: &LoadedLevel) {
        match change {
            Change::Joined(id) => self.join(id, loaded),
            Change::Left(id) => {
                self.away.retain(|fighter| fighter.player.id != id);
                self.leave(id);
            }
            Change::Away(id) => {
                self.away.extend(self.index_of(id).map(|i| self.fighters[i]));
                self.leave(id);
            }
            Change::Equipped(..) | Change::Held(_) => {}
            Change::SwitchedTeam(id) => self.switch_team(id, &loaded.level),
            Change::Intermission(next, ticks) => {
                self.finish(ticks);
                self.next_rules = Some(next);
            }
        }
    }

    fn player(&self, id: PlayerId) -> Option<&Player> {
        self.index_of(id).map(|i| &self.fighters[i].player)
    }
}

#[cfg(test)]
mod tests;
