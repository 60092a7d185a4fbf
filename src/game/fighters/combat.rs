//! Fighters obey and fire, rockets fly, and blasts hurt and kill.

use glam::Vec3;

use super::rocket::{Blast, splash_damage};
use super::{Fighters, Rocket, TUNING};
use crate::game::movement::CharacterController;
use crate::game::{Command, Event, PlayerId, ticks};
use crate::level::Level;

impl Fighters {
    pub(super) fn apply_command(
        &mut self,
        id: PlayerId,
        command: Command,
        level: &Level,
        events: &mut Vec<Event>,
    ) {
        let Some(i) = self.index_of(id) else { return };
        let (_, others) = self.others(id, level);
        let fighter = &mut self.fighters[i];
        let effects = fighter.apply_command(
            command,
            &CharacterController { others: &others, ..CharacterController::for_level(level) },
        );
        if effects.jumped {
            events.push(Event::Jumped { who: id, at: fighter.body.position });
        }
        if effects.fired {
            let rocket = Rocket::launch(
                id,
                level.body.eye_at(fighter.body.position),
                fighter.aim,
                &level.collision,
                &others,
            );
            events.push(Event::RocketFired { by: id, at: rocket.position });
            self.rockets.push(rocket);
        }
    }

    pub(super) fn fly_rockets(&mut self, level: &Level, events: &mut Vec<Event>) {
        let mut rockets = std::mem::take(&mut self.rockets);
        rockets.retain_mut(|rocket| {
            let (indices, bodies) = self.others(rocket.owner, level);
            let Some(blast) = rocket.fly(&level.collision, &bodies) else { return true };
            self.explode(
                rocket.owner,
                Blast { struck: blast.struck.map(|i| indices[i]), ..blast },
                level,
                events,
            );
            false
        });
        self.rockets = rockets;
    }

    pub(super) fn explode(&mut self, by: PlayerId, blast: Blast, level: &Level, events: &mut Vec<Event>) {
        events.push(Event::Exploded { at: blast.at });
        for i in 0..self.fighters.len() {
            let victim = &mut self.fighters[i];
            let body = level.body.at(victim.body.position);
            let is_own = victim.id == by;
            let force = if blast.struck == Some(i) {
                TUNING.damage
            } else {
                splash_damage(blast.at, body, &level.collision)
            };
            if force < 1.0 || !victim.is_alive() || (victim.protection > 0 && !is_own) {
                continue;
            }
            victim.body.push((body.centre() - blast.at).normalize_or(Vec3::Y) * force * TUNING.knockback);
            if !is_own {
                victim.pushed_by = Some((by, ticks(TUNING.fall_credit)));
            }
            let damage = (force * if is_own { TUNING.self_damage } else { 1.0 }).round() as u8;
            victim.health = victim.health.saturating_sub(damage);
            events.push(Event::Hurt { victim: victim.id, by, damage, from: blast.at });
            if !victim.is_alive() {
                self.kill(i, by, false, events);
            }
        }
    }

    pub(super) fn kill(&mut self, i: usize, by: PlayerId, fell: bool, events: &mut Vec<Event>) {
        let victim = &mut self.fighters[i];
        (victim.health, victim.respawn) = (0, ticks(TUNING.respawn_delay));
        victim.score.deaths = victim.score.deaths.saturating_add(1);
        victim.score.falls = victim.score.falls.saturating_add(fell.into());
        events.push(Event::Died { victim: victim.id, by, fell, at: victim.body.position });
        if let Some(killer) = self.index_of(by).filter(|&killer| killer != i) {
            self.fighters[killer].score.frags = self.fighters[killer].score.frags.saturating_add(1);
        }
    }
}
