//! All that a game's players have fired.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::beam::Beam;
use super::{Arsenal, Hit, Player, Projectile, Sweep, Targets};
use crate::game::{Event, PlayerId};
use crate::geom::{Aim, CollisionWorld, Ray};
use crate::level::Level;
use crate::rules::{IdMap, MAX_WEAPONS, Stat, Travel, WeaponDef, WeaponId, Weapons};

/// A muzzle stays this many metres short of a wall.
const MUZZLE_CLEARANCE: f32 = 0.02;

/// At most `LIMIT` projectiles fly at once. Any more push out the oldest of the weapon that has most.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shots<const LIMIT: usize> {
    pub projectiles: Vec<Projectile>,
    /// They strike in the tick in which they are fired, so none is ever saved.
    #[serde(skip)]
    beams: Vec<Beam>,
}

impl<const LIMIT: usize> Shots<LIMIT> {
    pub fn of(projectiles: impl Iterator<Item = Projectile>) -> Self {
        Self { projectiles: projectiles.take(LIMIT).collect(), beams: Vec::new() }
    }

    pub fn fire(
        &mut self,
        weapon: WeaponId,
        by: &Player,
        arsenal: Arsenal,
        level: &Level,
        targets: &mut impl Targets,
    ) {
        let (def, eye) = (&arsenal.weapons[weapon], level.body.eye_at(by.body.position));
        let is_beam = def.travel == Travel::Hitscan;
        let is_offset = def.shoulder > 0.0 && !is_beam;
        let muzzle = if is_offset { shoulder(eye, by.aim, def, &level.collision) } else { eye };
        // A stronger shot throws no further.
        let (hit, factor) = (arsenal.hit(weapon, by.id), by.inventory.damage_factor());
        let hit = Hit { damage: hit.damage * factor, knockback: hit.knockback / factor, ..hit };
        targets.emit(Event::Fired { by: by.id, weapon, at: muzzle });
        for i in 0..arsenal.stat(weapon, Stat::Count, def.count) as u8 {
            // The first goes where it is aimed, and the rest to either side in turn.
            let turn = f32::from(i.div_ceil(2)) * if i % 2 == 1 { def.spread } else { -def.spread };
            let mut direction = by.aim.turned(turn, -def.lob).direction();
            let sight =
                Ray { from: eye, delta: direction * def.reach() * arsenal.stat(weapon, Stat::Range, 1.0) };
            if is_beam {
                let radius = arsenal.stat(weapon, Stat::Radius, def.radius);
                let blast_radius = arsenal.stat(weapon, Stat::BlastRadius, def.blast_radius);
                self.beams.push(Beam {
                    weapon,
                    path: sight,
                    radius,
                    blast_radius,
                    jumps: arsenal.stat(weapon, Stat::Ricochets, def.ricochets) as u8,
                    hit,
                });
                continue;
            }
            if is_offset {
                let goal = point_under_crosshair(&Sweep::new(sight, 0.0, by.id, &level.collision), targets);
                direction = (goal - muzzle).normalize_or(direction);
            }
            self.projectiles
                .push(Projectile { hit, ..Projectile::new(weapon, by.id, muzzle, direction, arsenal) });
        }
        self.enforce_limit();
    }

    /// Lets the beams that have been fired strike. [`advance`](Self::advance) does so too.
    pub fn strike_beams(&mut self, weapons: &Weapons, level: &Level, targets: &mut impl Targets) {
        for beam in self.beams.drain(..) {
            beam.strike(&weapons[beam.weapon], &level.collision, targets);
        }
    }

    /// Runs one tick.
    pub fn advance(&mut self, weapons: &Weapons, level: &Level, targets: &mut impl Targets) {
        self.strike_beams(weapons, level, targets);
        let mut fragments = Vec::new();
        self.projectiles.retain_mut(|it| it.fly(&weapons[it.weapon], level, targets, &mut fragments));
        self.projectiles.extend(fragments);
        self.enforce_limit();
    }

    fn enforce_limit(&mut self) {
        if self.projectiles.len() <= LIMIT {
            return;
        }
        let slot = |projectile: &Projectile| usize::from(projectile.weapon.index) % MAX_WEAPONS;
        let mut counts = [0_usize; MAX_WEAPONS];
        self.projectiles.iter().for_each(|projectile| counts[slot(projectile)] += 1);
        let mut quotas = counts;
        for _ in LIMIT..self.projectiles.len() {
            *quotas.iter_mut().max().expect("there are slots") -= 1;
        }
        self.projectiles.retain(|projectile| {
            counts[slot(projectile)] -= 1;
            counts[slot(projectile)] < quotas[slot(projectile)]
        });
    }

    pub fn remove_those_of(&mut self, player: PlayerId) {
        self.projectiles.retain(|projectile| projectile.owner() != player);
    }

    /// After the rules have changed. The shots of a weapon that has gone vanish.
    pub fn renumber(&mut self, weapons: &IdMap) {
        let renumbered = |it: &Projectile| {
            let weapon = weapons.id(it.weapon)?;
            Some(Projectile { weapon, hit: Hit { weapon: Some(weapon), ..it.hit }, ..*it })
        };
        self.projectiles = self.projectiles.iter().filter_map(renumbered).collect();
    }

    /// Whether the rules can work with them, after they have been received.
    pub fn is_valid(&self) -> bool {
        self.projectiles.len() <= LIMIT && self.projectiles.iter().all(Projectile::is_valid)
    }
}

/// The shoulder may stick out of the body, so it stops at a wall.
fn shoulder(eye: Vec3, aim: Aim, def: &WeaponDef, collision: &CollisionWorld) -> Vec3 {
    let length = def.shoulder + MUZZLE_CLEARANCE;
    let wall = collision.cast(Ray { from: eye, delta: aim.right() * length });
    let reach = wall.map_or(1.0, |wall| wall.fraction) * length - MUZZLE_CLEARANCE;
    eye + aim.right() * reach.max(0.0)
}

fn point_under_crosshair(sight: &Sweep, targets: &mut impl Targets) -> Vec3 {
    let first = targets.first_contact(sight).map(|contact| contact.point).or(sight.wall);
    first.map_or(sight.path.at(1.0), |point| point.at)
}
