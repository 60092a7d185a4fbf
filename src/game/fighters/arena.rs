//! The fighters as targets: what a hit, a blast and a death do to them.

use glam::Vec3;

use super::fighter::Fighter;
use super::rewind::History;
use super::teams::Teams;
use crate::game::combat::{Blast, Contact, Hit, Sweep, Targets};
use crate::game::{Event, Moment, PlayerId, Random, ticks};
use crate::level::Level;
use crate::rules::WeaponDef;

pub struct Arena<'a> {
    pub fighters: &'a mut [Fighter],
    /// Present if a frag scores for a team.
    pub teams: Option<&'a mut Teams>,
    /// With one, shots meet the fighters where they were at that moment.
    pub rewind: Option<(&'a History, Moment)>,
    pub level: &'a Level,
    pub random: &'a mut Random,
    pub events: &'a mut Vec<Event>,
}

impl Arena<'_> {
    fn index_of(&self, id: PlayerId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.player.id == id)
    }

    fn is_on_side_of(&self, fighter: &Fighter, id: PlayerId) -> bool {
        self.index_of(id).is_some_and(|i| self.fighters[i].is_ally_of(fighter))
    }

    /// Hurts a fighter, and knocks it away from a point. A team-mate feels nothing.
    fn hurt(&mut self, i: usize, hit: Hit, force: f32, from: Vec3) {
        let (rules, by) = (&self.level.rules.fighters, hit.by);
        let is_ally = self.is_on_side_of(&self.fighters[i], by);
        let victim = &mut self.fighters[i];
        let is_own = victim.player.id == by;
        let is_immune = is_ally || (victim.protection > 0 && !is_own);
        if is_immune || !victim.player.knock_back(from, force, hit.knockback, self.level) {
            return;
        }
        if !is_own {
            victim.pushed_by = Some((by, ticks(rules.fall_credit)));
        }
        let damage = (force * if is_own { rules.self_damage } else { 1.0 }).round() as u16;
        let past_armour = victim.player.inventory.absorb(damage);
        victim.player.wound(past_armour);
        self.events.push(Event::Hurt { victim: victim.player.id, by, damage, from });
        if !victim.is_alive() {
            self.kill(i, by, false);
        }
    }

    pub fn kill(&mut self, i: usize, by: PlayerId, fell: bool) {
        let Fighter { player, score, respawn, .. } = &mut self.fighters[i];
        player.health = 0.0;
        *respawn = ticks(self.level.rules.fighters.respawn_delay);
        score.deaths = score.deaths.saturating_add(1);
        score.falls = score.falls.saturating_add(fell.into());
        self.events.push(Event::Died { victim: player.id, by, fell, at: player.body.position });
        let Some(killer) = self.index_of(by).filter(|&killer| killer != i) else { return };
        let Fighter { score, team, .. } = &mut self.fighters[killer];
        score.frags = score.frags.saturating_add(1);
        if let (Some(teams), Some(team)) = (&mut self.teams, *team) {
            teams.score(team);
        }
    }
}

impl Targets for Arena<'_> {
    /// An index into the fighters.
    type Id = usize;

    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<usize>> {
        let others =
            self.fighters.iter().enumerate().filter(|(_, it)| it.player.id != sweep.by && it.is_alive());
        let contact = |(target, fighter): (usize, &Fighter)| {
            let feet = match self.rewind {
                Some((history, seen)) => history.position(fighter, seen, self.level)?,
                None => fighter.player.body.position,
            };
            Some(Contact { target, point: sweep.meets(self.level.body.at(feet), &self.level.collision)? })
        };
        others.filter_map(contact).collect()
    }

    fn strike(&mut self, targets: &[usize], hit: Hit, from: Vec3) -> bool {
        for &i in targets {
            self.hurt(i, hit, hit.damage, from);
        }
        targets.iter().all(|&i| !self.fighters[i].is_alive())
    }

    fn explode(&mut self, blast: Blast, direct_hit: Option<usize>, _: &WeaponDef) {
        self.events.push(Event::Blasted { at: blast.at, radius: blast.radius, weapon: None });
        for i in 0..self.fighters.len() {
            let force = if direct_hit == Some(i) {
                blast.hit.damage
            } else {
                blast.splash(self.fighters[i].player.cylinder(self.level), &self.level.collision)
            };
            self.hurt(i, blast.hit, force, blast.at);
        }
    }

    fn nearest_in_sight(&mut self, from: Vec3, range: f32, by: PlayerId) -> Option<Vec3> {
        let is_enemy = |it: &&Fighter| it.is_alive() && it.player.id != by && !self.is_on_side_of(it, by);
        let enemies = self.fighters.iter().filter(is_enemy).map(|it| it.player.cylinder(self.level).centre());
        self.level.collision.nearest_in_sight(from, range, enemies)
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn random(&mut self) -> Option<&mut Random> {
        Some(self.random)
    }
}
