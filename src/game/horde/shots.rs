//! What the players have fired: balls, rockets, grenades, the rail's beams, and carrot decoys.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::field::{Blast, Field, Hit, centre_of, is_sane, is_target};
use super::upgrades::Upgrade;
use super::{Survivor, TUNING};
use crate::game::{Event, PlayerId, TICK, Weapon, movement, ticks};
use crate::geom::{Aim, Ray};
use crate::level::Level;

/// Radians between the balls, and between the rockets, of one shot.
const BALL_SPREAD: f32 = 0.045;
const ROCKET_SPREAD: f32 = 0.2;
const RICOCHET_RANGE: f32 = 8.0;
/// A blast on a wall is this far off it, so that the wall gives no cover.
pub(super) const BLAST_LIFT: f32 = 0.05;
const GRENADE_GENERATIONS: u8 = 2;
const DECOY_DISTANCE: f32 = 18.0;
pub const BEAM_TICKS: u32 = ticks(TUNING.lifetimes[Weapon::Rail as usize]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub weapon: Weapon,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Of a ball, or of the blast.
    pub radius: f32,
    pub hit: Hit,
    ticks_left: u32,
    /// For a ball: how many more bunnies it passes through, and bounces on to.
    pierces: u8,
    bounces: u8,
    /// For a grenade: how many more times it splits, and into how many.
    splits: u8,
    children: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Beam {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub hit: Hit,
    pub ticks_left: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decoy {
    pub blast: Blast,
    pub ticks_left: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shots {
    pub projectiles: Vec<Projectile>,
    pub beams: Vec<Beam>,
    pub decoys: Vec<Decoy>,
}

/// A blast by this player, with the upgrades that widen it.
pub fn blast_by(survivor: &Survivor, at: Vec3, radius: f32) -> Blast {
    let radius = radius * survivor.upgrades.factor(Upgrade::WiderBlast, 0.12);
    Blast {
        at,
        radius,
        hit: Hit { by: survivor.id, damage: TUNING.damages[Weapon::Grenade as usize], chains: 0 },
    }
}

impl Shots {
    pub(super) fn is_valid(&self) -> bool {
        let is_shot = |at, radius, hit, ticks_left| Blast { at, radius, hit }.is_valid() && ticks_left > 0;
        let is_projectile = |it: &Projectile| {
            is_shot(it.position, it.radius, it.hit, it.ticks_left)
                && it.velocity.length() < 1e3
                && it.splits <= GRENADE_GENERATIONS
                && it.children < 8
        };
        self.projectiles.len() + self.beams.len() + self.decoys.len() < 1 << 14
            && self.projectiles.iter().all(is_projectile)
            && self
                .beams
                .iter()
                .all(|it| is_shot(it.from, it.radius, it.hit, it.ticks_left) && is_sane(it.to))
            && self.decoys.iter().all(|it| it.blast.is_valid() && it.ticks_left > 0)
    }

    /// Takes out one player's projectiles and beams.
    pub(super) fn split_off(&mut self, by: PlayerId) -> Self {
        Self {
            projectiles: self.projectiles.extract_if(.., |it| it.hit.by == by).collect(),
            beams: self.beams.extract_if(.., |it| it.hit.by == by).collect(),
            decoys: Vec::new(),
        }
    }

    /// A tick of flight that meets only the level, for prediction. Returns where rockets hit it.
    pub(super) fn coast(&mut self, level: &Level) -> Vec<Vec3> {
        self.age_beams();
        let mut rockets = Vec::new();
        self.projectiles.retain_mut(|projectile| {
            let (_, wall) = projectile.sweep(level);
            let wall_hit = wall.map(|normal| projectile.position + normal * BLAST_LIFT);
            rockets.extend(wall_hit.filter(|_| projectile.weapon == Weapon::Rocket));
            wall.is_none() && projectile.ticks_left > 0
        });
        rockets
    }

    fn age_beams(&mut self) {
        self.beams.iter_mut().for_each(|beam| beam.ticks_left -= 1);
        self.beams.retain(|beam| beam.ticks_left > 0);
    }

    pub(super) fn fire(&mut self, weapon: Weapon, by: &Survivor, level: &Level, events: &mut Vec<Event>) {
        let (eye, index, upgrades) = (level.body.eye_at(by.body.position), weapon as usize, &by.upgrades);
        events.push(Event::WeaponFired { by: by.id, weapon, at: eye });
        let mut hit = Hit { by: by.id, damage: TUNING.damages[index], chains: 0 };
        let (mut radius, mut count, mut spread) = (blast_by(by, eye, TUNING.radii[index]).radius, 1, 0.0);
        match weapon {
            Weapon::Ball => {
                (hit.damage, hit.chains) =
                    (hit.damage + upgrades.level(Upgrade::HeavyBall), upgrades.level(Upgrade::ChainPops));
                radius = TUNING.radii[index] * upgrades.factor(Upgrade::HeavyBall, 0.5);
                (count, spread) = (1 + upgrades.level(Upgrade::Scatter), BALL_SPREAD);
            }
            Weapon::Rocket => (count, spread) = (1 + upgrades.level(Upgrade::TwinRockets), ROCKET_SPREAD),
            Weapon::Rail => {
                let hit = Hit { chains: upgrades.level(Upgrade::ChainPops), ..hit };
                let radius = TUNING.radii[index] * upgrades.factor(Upgrade::WideRail, 0.6);
                return self.fire_rail(
                    Ray { from: eye, delta: by.aim.direction() * TUNING.rail_range },
                    radius,
                    hit,
                    level,
                );
            }
            Weapon::Grenade => {}
        }
        // The first goes where it is aimed, and the rest to either side in turn.
        let turn = |i: u8| f32::from(i.div_ceil(2)) * if i % 2 == 1 { spread } else { -spread };
        let lob = if weapon == Weapon::Grenade { -0.25 } else { 0.0 };
        self.projectiles.extend((0..count).map(|i| Projectile {
            weapon,
            position: eye,
            velocity: by.aim.turned(turn(i), lob).direction() * TUNING.speeds[index],
            radius,
            hit,
            ticks_left: ticks(TUNING.lifetimes[index]),
            pierces: upgrades.level(Upgrade::Piercing),
            bounces: upgrades.level(Upgrade::Ricochet),
            splits: if weapon == Weapon::Grenade { GRENADE_GENERATIONS } else { 0 },
            children: TUNING.grenade_children + upgrades.level(Upgrade::BigLitter),
        }));
    }

    /// It goes through every bunny, up to the first wall. It skims ground that it meets at a shallow angle.
    fn fire_rail(&mut self, ray: Ray, radius: f32, hit: Hit, level: &Level) {
        let wall = level.collision.cast(ray);
        let mut legs = vec![Ray { delta: ray.delta * wall.map_or(1.0, |wall| wall.fraction), ..ray }];
        if let Some(floor) =
            wall.filter(|it| it.normal.y > 0.7 && it.normal.dot(ray.delta) > -0.35 * TUNING.rail_range)
        {
            let delta = ray.delta.reject_from_normalized(floor.normal) * (1.0 - floor.fraction);
            let skim = Ray { from: floor.at + floor.normal * 0.4, delta };
            legs.push(Ray {
                delta: delta * level.collision.cast(skim).map_or(1.0, |wall| wall.fraction),
                ..skim
            });
        }
        self.beams.extend(legs.iter().map(|leg| Beam {
            from: leg.from,
            to: leg.at(1.0),
            radius,
            hit,
            ticks_left: BEAM_TICKS,
        }));
    }

    /// On the ground ahead of the player.
    pub(super) fn plant_decoy(&mut self, by: &Survivor, level: &Level, field: &Field) {
        let foothold = field.ground.foothold(by.body.position, level);
        let Some((node, feet)) = field.ground.place_under(foothold) else { return };
        let ahead = Aim::from_yaw(by.aim.yaw).forward() * DECOY_DISTANCE;
        let (_, at) = field.ground.walk(node, feet, ahead.xz());
        let blast = blast_by(by, at + Vec3::Y * 0.5, TUNING.radii[Weapon::Rocket as usize]);
        self.decoys.push(Decoy { blast, ticks_left: ticks(TUNING.decoy_life) });
    }

    /// Returns the blasts of rockets, which throw their owners too.
    pub(super) fn advance(&mut self, level: &Level, field: &mut Field) -> Vec<Blast> {
        for beam in self.beams.iter().filter(|beam| beam.ticks_left == BEAM_TICKS) {
            let ids: Vec<_> = field
                .along(Ray { from: beam.from, delta: beam.to - beam.from }, beam.radius)
                .map(|(id, _)| id)
                .collect();
            field.strike(&ids, beam.hit);
        }
        self.age_beams();
        self.decoys.iter_mut().for_each(|decoy| decoy.ticks_left -= 1);
        field
            .blasts
            .extend(self.decoys.extract_if(.., |decoy| decoy.ticks_left == 0).map(|decoy| decoy.blast));
        let (mut rockets, mut fragments) = (Vec::new(), Vec::new());
        self.projectiles.retain_mut(|projectile| {
            if projectile.weapon == Weapon::Ball {
                return projectile.fly_as_ball(level, field);
            }
            let Some(blast) = projectile.fly_to_blast(level, field) else { return true };
            field.blasts.push_back(blast);
            rockets.extend((projectile.weapon == Weapon::Rocket).then_some(blast));
            fragments.extend(projectile.fragments(blast.at, field));
            false
        });
        self.projectiles.extend(fragments);
        rockets
    }
}

impl Projectile {
    /// One that is only drawn, as in a replay.
    pub fn shown(weapon: Weapon, position: Vec3, velocity: Vec3, radius: f32) -> Self {
        let (hit, ticks_left, pierces, bounces, splits, children) = Default::default();
        Self { weapon, position, velocity, radius, hit, ticks_left, pierces, bounces, splits, children }
    }

    /// Moves it for a tick. Returns its path up to any wall, and that wall's normal.
    fn sweep(&mut self, level: &Level) -> (Ray, Option<Vec3>) {
        if self.weapon == Weapon::Grenade {
            self.velocity.y -= movement::TUNING.gravity * TICK;
        }
        let path = Ray { from: self.position, delta: self.velocity * TICK };
        let wall = level.collision.cast(path);
        let path = Ray { delta: path.delta * wall.map_or(1.0, |wall| wall.fraction), ..path };
        (self.position, self.ticks_left) = (path.at(1.0), self.ticks_left - 1);
        (path, wall.map(|wall| wall.normal))
    }

    /// Returns whether it flies on.
    fn fly_as_ball(&mut self, level: &Level, field: &mut Field) -> bool {
        let (path, wall) = self.sweep(level);
        let first = |field: &Field, radius| field.along(path, radius).min_by(|a, b| a.1.total_cmp(&b.1));
        while let Some((id, fraction)) = first(field, self.radius) {
            if !field.strike(&[id], self.hit) {
                field.events.push(Event::BallBurst { at: path.at(fraction) });
                return false;
            }
            if self.pierces == 0 {
                self.position = path.at(fraction);
                return self.bounce(field);
            }
            self.pierces -= 1;
        }
        field.events.extend(wall.map(|normal| Event::BallBurst { at: self.position + normal * self.radius }));
        wall.is_none() && self.ticks_left > 0
    }

    /// Turns toward the nearest bunny in sight, if it may bounce again.
    fn bounce(&mut self, field: &Field) -> bool {
        if self.bounces == 0 {
            return false;
        }
        let tiles = field.crowd.tiles();
        let near = tiles.within(self.position, RICOCHET_RANGE).filter(|it| is_target(it));
        let mut near: Vec<_> =
            near.map(|bunny| (centre_of(bunny, tiles.tick) - self.position, bunny)).collect();
        near.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        let Some((offset, _)) = near.into_iter().find(|(_, bunny)| field.reaches(self.position, bunny))
        else {
            return false;
        };
        self.velocity = offset.normalize_or(Vec3::Y) * self.velocity.length();
        (self.bounces, self.ticks_left) = (self.bounces - 1, ticks(0.25));
        true
    }

    fn fly_to_blast(&mut self, level: &Level, field: &Field) -> Option<Blast> {
        let (path, wall) = self.sweep(level);
        // A fragment rises through the bunnies that its parent has thrown.
        let is_armed = self.weapon == Weapon::Rocket || self.velocity.y < 0.0;
        let bunny = is_armed.then(|| field.along(path, 0.1).map(|(_, it)| it).reduce(f32::min)).flatten();
        let on_wall = wall.map(|normal| self.position + normal * BLAST_LIFT);
        let at = match bunny {
            Some(fraction) if fraction < 1.0 || wall.is_none() => Some(path.at(fraction)),
            _ => on_wall,
        };
        let at = at.or((self.ticks_left == 0).then_some(self.position))?;
        Some(Blast { at, radius: self.radius, hit: self.hit })
    }

    fn fragments(&self, at: Vec3, field: &mut Field) -> Vec<Self> {
        let Some(splits) = self.splits.checked_sub(1) else { return Vec::new() };
        let first = field.random.within(std::f32::consts::PI);
        let fragment = |i: u8| {
            let outward =
                Aim::from_yaw(first + std::f32::consts::TAU * f32::from(i) / f32::from(self.children));
            Self {
                position: at,
                velocity: outward.forward() * (1.6 * self.radius) + Vec3::Y * field.random.between(9.0, 12.0),
                radius: self.radius * TUNING.grenade_shrink,
                ticks_left: ticks(TUNING.lifetimes[Weapon::Grenade as usize]),
                splits,
                ..*self
            }
        };
        (0..self.children).map(fragment).collect()
    }
}
