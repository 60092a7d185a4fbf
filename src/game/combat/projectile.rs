//! One projectile's flight. It is the same type in the rules, a snapshot and a prediction.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::targets::{MIN_FLOOR_NORMAL_Y, SKIM_HEIGHT};
use super::{Arsenal, BLAST_LIFT, Blast, Hit, Sweep, Targets};
use crate::game::{Event, PlayerId, Random, TICK, ticks};
use crate::geom::{self, Aim, CollisionWorld, Ray, flat, skin};
use crate::level::Level;
use crate::rules::{MAX_RADIUS, Stat, Travel, WeaponDef, WeaponId};

/// After a bounce, a projectile is this many metres off the surface.
const BOUNCE_CLEARANCE: f32 = 0.02;
/// A ricochet looks for a target within this many metres, and then flies for this long.
const RICOCHET_RANGE: f32 = 8.0;
const RICOCHET_TICKS: u32 = ticks(0.25);
/// A homing projectile notices a target within this many metres.
const HOMING_RANGE: f32 = 12.0;
/// One that goes through targets strikes once in this many ticks, along its path for all of them.
const TICKS_PER_STRIKE: u16 = 3;

/// What ends a projectile that meets nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fuse {
    /// The ticks that are left.
    Ticks(u32),
    /// It ends at its weapon's range. `direction` has a length of 1.
    Distance { direction: Vec3, flown: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub weapon: WeaponId,
    pub position: Vec3,
    pub velocity: Vec3,
    pub fuse: Fuse,
    pub radius: f32,
    /// With 0, it hits only what it touches.
    pub blast_radius: f32,
    pub hit: Hit,
    /// How many more targets it may pass through, and then turn toward.
    pub pierces: u8,
    pub ricochets: u8,
    /// How many fragments its blast throws.
    pub fragments: u8,
    /// 0 for one that was fired, 1 for its fragments, and so on.
    pub generation: u8,
    /// In ticks.
    pub age: u16,
}

impl Projectile {
    /// `direction` has a length of 1.
    pub fn new(weapon: WeaponId, by: PlayerId, position: Vec3, direction: Vec3, arsenal: Arsenal) -> Self {
        let def = &arsenal.weapons[weapon];
        let fuse = match (def.travel, def.range) {
            (Travel::Straight, Some(_)) => Fuse::Distance { direction, flown: 0.0 },
            _ => Fuse::Ticks(ticks(def.lifetime * arsenal.stat(weapon, Stat::Range, 1.0))),
        };
        let fragments = def.fragments.as_ref().map(|it| arsenal.stat(weapon, Stat::Fragments, it.count));
        Self {
            weapon,
            position,
            velocity: direction * def.speed,
            fuse,
            radius: arsenal.stat(weapon, Stat::Radius, def.radius),
            blast_radius: arsenal.stat(weapon, Stat::BlastRadius, def.blast_radius),
            hit: arsenal.hit(weapon, by),
            pierces: arsenal.stat(weapon, Stat::Pierces, def.pierces) as u8,
            ricochets: arsenal.stat(weapon, Stat::Ricochets, def.ricochets) as u8,
            fragments: fragments.unwrap_or(0.0) as u8,
            generation: 0,
            age: 0,
        }
    }

    pub fn owner(&self) -> PlayerId {
        self.hit.by
    }

    pub fn direction(&self) -> Vec3 {
        match self.fuse {
            Fuse::Distance { direction, .. } => direction,
            Fuse::Ticks(_) => self.velocity.normalize_or_zero(),
        }
    }

    /// Whether the rules can work with it, after it has been received.
    pub fn is_valid(&self) -> bool {
        let has_valid_fuse = match self.fuse {
            Fuse::Ticks(_) => true,
            Fuse::Distance { direction, flown } => direction.length() < 1.01 && flown >= 0.0,
        };
        has_valid_fuse
            && self.blast_at(self.position).is_valid()
            && self.velocity.length() < 1e4
            && (0.0..100.0).contains(&self.radius)
    }

    /// Flies for a tick, and returns whether it flies on. The fragments of its blast are added to `fragments`.
    pub(super) fn fly<T: Targets>(
        &mut self,
        def: &WeaponDef,
        level: &Level,
        targets: &mut T,
        fragments: &mut Vec<Self>,
    ) -> bool {
        if def.homing > 0.0 {
            self.home_in(def.homing, targets);
        }
        if def.through && self.age.is_multiple_of(TICKS_PER_STRIKE) {
            self.strike_through(def.falls(), &level.collision, targets);
        }
        self.grow_older(def);
        let path = self.next_path(def, level.rules.movement.gravity);
        let sweep = Sweep::new(path, self.radius, self.owner(), &level.collision);
        let explodes = self.blast_radius > 0.0;
        while !def.through
            && let Some(contact) = targets.first_contact(&sweep)
        {
            if explodes {
                // A blast at the very end of the open path would lie on the wall, and be hidden by it.
                if contact.point.fraction >= 1.0 && sweep.wall.is_some() {
                    break;
                }
                let at = self.blast_point(contact.point).unwrap_or(contact.point.at);
                self.explode(at, Some(contact.target), def, targets, fragments);
                return false;
            }
            if !targets.strike(&[contact.target], self.hit, path.from) {
                targets.emit(Event::ShotBurst { at: contact.point.at });
                return false;
            }
            if self.pierces == 0 {
                self.position = contact.point.at;
                return self.ricochet(targets);
            }
            self.pierces -= 1;
        }
        let end = sweep.open_path().at(1.0);
        match sweep.wall {
            None => self.position = end,
            Some(floor) if def.through && floor.normal.y > MIN_FLOOR_NORMAL_Y => {
                self.skim(floor, &level.collision)
            }
            Some(wall) if def.through && (def.falls() || def.returns) => {
                self.bounce(wall, 1.0, &level.collision)
            }
            Some(wall) if def.travel == Travel::Bouncing => self.bounce(wall, def.bounce, &level.collision),
            Some(wall) if explodes => {
                let at = self.blast_point(wall).unwrap_or(end + wall.normal * BLAST_LIFT);
                self.explode(at, None, def, targets, fragments);
                return false;
            }
            Some(wall) => {
                targets.emit(Event::ShotBurst { at: end + wall.normal * self.radius });
                return false;
            }
        }
        let is_spent = self.is_spent(def);
        if is_spent && explodes {
            self.explode(self.position, None, def, targets, fragments);
        }
        !is_spent
    }

    fn grow_older(&mut self, def: &WeaponDef) {
        self.age = self.age.saturating_add(1);
        self.radius = (self.radius + def.growth * TICK).min(MAX_RADIUS);
        if def.returns && matches!(self.fuse, Fuse::Ticks(left) if left.wrapping_sub(self.age.into()) < 2) {
            self.velocity = -self.velocity;
        }
    }

    fn strike_through(&self, is_rolling: bool, collision: &CollisionWorld, targets: &mut impl Targets) {
        // A path that lay on the ground would meet it at once.
        let lifted = collision.furthest_clear_point(self.position, self.position + Vec3::Y * SKIM_HEIGHT);
        let from = if is_rolling { lifted } else { self.position };
        let path = Ray { from, delta: self.velocity * (f32::from(TICKS_PER_STRIKE) * TICK) };
        let contacts = targets.contacts(&Sweep::new(path, self.radius, self.owner(), collision));
        let ids: Vec<_> = contacts.iter().map(|contact| contact.target).collect();
        targets.strike(&ids, self.hit, from);
    }

    /// Goes on along a floor that it has met, as fast as it was moving across it.
    fn skim(&mut self, floor: geom::Hit, collision: &CollisionWorld) {
        let (heading, speed) = flat(self.velocity).normalize_and_length();
        let along = heading.with_y(-heading.dot(floor.normal) / floor.normal.y) * speed;
        self.bounce(floor, 1.0, collision);
        self.velocity = along;
        let rest = along * (TICK * (1.0 - floor.fraction));
        self.position = collision.furthest_clear_point(self.position, self.position + rest);
    }

    /// `rate` is in radians a second.
    fn home_in(&mut self, rate: f32, targets: &mut impl Targets) {
        let Some(goal) = targets.nearest_in_sight(self.position, HOMING_RANGE, self.owner()) else { return };
        let (heading, wanted) = (self.direction(), (goal - self.position).normalize_or_zero());
        let turned = heading.move_towards(wanted, rate * TICK).normalize_or(heading);
        self.velocity = turned * self.velocity.length();
        if let Fuse::Distance { direction, .. } = &mut self.fuse {
            *direction = turned;
        }
    }

    /// Applies gravity and burns the fuse. Returns where it would go in this tick.
    fn next_path(&mut self, def: &WeaponDef, gravity: f32) -> Ray {
        if def.falls() || self.generation > 0 {
            self.velocity.y -= gravity * TICK;
        }
        let delta = match &mut self.fuse {
            Fuse::Ticks(left) => {
                *left = left.saturating_sub(1);
                self.velocity * TICK
            }
            Fuse::Distance { direction, flown } => {
                let length = (def.speed * TICK).min(def.reach() - *flown).max(0.0);
                *flown += length;
                *direction * length
            }
        };
        Ray { from: self.position, delta }
    }

    fn is_spent(&self, def: &WeaponDef) -> bool {
        match self.fuse {
            Fuse::Ticks(left) => left == 0,
            Fuse::Distance { flown, .. } => flown >= def.reach() - 1e-4,
        }
    }

    /// A shot with a range explodes just back along its path, which is on this side of the thinnest wall.
    fn blast_point(&self, impact: geom::Hit) -> Option<Vec3> {
        let Fuse::Distance { direction, .. } = self.fuse else { return None };
        Some(impact.at + (impact.normal * 0.5 - direction) * (2.0 * skin(impact.at)))
    }

    fn blast_at(&self, at: Vec3) -> Blast {
        Blast { at, radius: self.blast_radius, hit: self.hit }
    }

    fn bounce(&mut self, wall: geom::Hit, share_kept: f32, collision: &CollisionWorld) {
        // In a corner, a step off one surface could cross the other.
        let lifted = wall.at + wall.normal * BOUNCE_CLEARANCE;
        if collision.is_clear(self.position, lifted) {
            self.position = lifted;
        }
        self.velocity = self.velocity.reflect(wall.normal) * share_kept;
    }

    /// Turns toward the nearest target in sight, and returns whether it could.
    fn ricochet(&mut self, targets: &mut impl Targets) -> bool {
        if self.ricochets == 0 {
            return false;
        }
        let Some(goal) = targets.nearest_in_sight(self.position, RICOCHET_RANGE, self.owner()) else {
            return false;
        };
        self.velocity = (goal - self.position).normalize_or(Vec3::Y) * self.velocity.length();
        self.ricochets -= 1;
        self.fuse = Fuse::Ticks(RICOCHET_TICKS);
        true
    }

    fn explode<T: Targets>(
        &self,
        at: Vec3,
        direct_hit: Option<T::Id>,
        def: &WeaponDef,
        targets: &mut T,
        fragments: &mut Vec<Self>,
    ) {
        targets.explode(self.blast_at(at), direct_hit, def);
        if let Some(random) = targets.random() {
            self.throw_fragments(at, def, random, fragments);
        }
    }

    fn throw_fragments(&self, at: Vec3, def: &WeaponDef, random: &mut Random, out: &mut Vec<Self>) {
        let Some(split) = def.fragments.as_ref().filter(|split| self.generation < split.generations) else {
            return;
        };
        let first = random.within(PI);
        out.extend((0..self.fragments).map(|i| {
            let outward = Aim::from_yaw(first + TAU * f32::from(i) / f32::from(self.fragments)).forward();
            Self {
                position: at,
                velocity: outward * (1.6 * self.blast_radius) + Vec3::Y * random.between(9.0, 12.0),
                blast_radius: self.blast_radius * split.shrink,
                fuse: Fuse::Ticks(ticks(def.lifetime)),
                generation: self.generation + 1,
                ..*self
            }
        }));
    }
}
