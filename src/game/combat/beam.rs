//! The shot of a hitscan weapon.

use glam::Vec3;

use super::targets::{MIN_FLOOR_NORMAL_Y, SKIM_HEIGHT};
use super::{BLAST_LIFT, Blast, Hit, Sweep, Targets};
use crate::game::Event;
use crate::geom::{CollisionWorld, Ray, flat};
use crate::rules::{WeaponDef, WeaponId};

/// A beam that goes through targets skims ground that it meets at an angle whose sine is less than this.
const MAX_SKIM_SINE: f32 = 0.35;
/// A beam jumps to the target nearest to a point this many metres further on, so that it travels away from its owner.
const JUMP_AHEAD: f32 = 2.5;
const JUMP_RANGE: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beam {
    pub weapon: WeaponId,
    pub path: Ray,
    pub radius: f32,
    pub blast_radius: f32,
    /// How many times it goes on from one target to the next.
    pub jumps: u8,
    pub hit: Hit,
}

impl Beam {
    pub fn strike(&self, def: &WeaponDef, collision: &CollisionWorld, targets: &mut impl Targets) {
        let sweep = Sweep::new(self.path, self.radius, self.hit.by, collision);
        if !def.through {
            return self.strike_in_turn(sweep, def, collision, targets);
        }
        self.strike_all(&sweep, targets);
        let skim = self.skim(&sweep, def).map(|path| Sweep::new(path, self.radius, self.hit.by, collision));
        if let Some(skim) = &skim {
            self.strike_all(skim, targets);
        }
        self.explode(end_of(&skim.unwrap_or(sweep)), None, def, targets);
    }

    /// It stops at a target that it strikes and does not destroy.
    fn strike_in_turn(
        &self,
        mut sweep: Sweep,
        def: &WeaponDef,
        collision: &CollisionWorld,
        targets: &mut impl Targets,
    ) {
        let onward = flat(self.path.delta).normalize_or_zero() * (JUMP_AHEAD + 2.0 * self.blast_radius);
        let mut start = sweep.path.from;
        for jumps_left in (0..=self.jumps).rev() {
            let contact = targets.first_contact(&sweep);
            let end = contact.map_or(end_of(&sweep), |contact| contact.point.at);
            self.show(start, end, targets);
            let target = contact.map(|contact| contact.target);
            let goes_on =
                self.blast_radius > 0.0 || targets.strike(target.as_slice(), self.hit, sweep.path.from);
            self.explode(end, target, def, targets);
            if jumps_left == 0 || !goes_on {
                return;
            }
            let from = collision.furthest_clear_point(end, end + Vec3::Y * SKIM_HEIGHT);
            let ahead = collision.furthest_clear_point(from, from + onward);
            let Some(goal) = targets.nearest_in_sight(ahead, JUMP_RANGE, self.hit.by) else { return };
            // It is drawn from the last target, but meets nothing before `ahead`.
            (sweep, start) = (Sweep::new(Ray::between(ahead, goal), 0.0, self.hit.by, collision), end);
        }
    }

    fn strike_all(&self, sweep: &Sweep, targets: &mut impl Targets) {
        let (from, to) = (sweep.path.from, sweep.open_path().at(1.0));
        self.show(from, to, targets);
        let contacts = targets.contacts(&Sweep { path: Ray::between(from, to), wall: None, ..*sweep });
        let ids: Vec<_> = contacts.iter().map(|contact| contact.target).collect();
        targets.strike(&ids, self.hit, from);
    }

    /// The rest of the beam, along the ground that it has met.
    fn skim(&self, sweep: &Sweep, def: &WeaponDef) -> Option<Ray> {
        let ground = sweep.wall?;
        let is_shallow = ground.normal.dot(self.path.delta) > -MAX_SKIM_SINE * def.reach();
        (ground.normal.y > MIN_FLOOR_NORMAL_Y && is_shallow).then(|| Ray {
            from: ground.at + ground.normal * SKIM_HEIGHT,
            delta: self.path.delta.reject_from_normalized(ground.normal) * (1.0 - ground.fraction),
        })
    }

    fn explode<T: Targets>(&self, at: Vec3, direct_hit: Option<T::Id>, def: &WeaponDef, targets: &mut T) {
        if self.blast_radius > 0.0 {
            targets.explode(Blast { at, radius: self.blast_radius, hit: self.hit }, direct_hit, def);
        }
    }

    fn show(&self, from: Vec3, to: Vec3, targets: &mut impl Targets) {
        targets.emit(Event::Beam { by: self.hit.by, weapon: self.weapon, from, to, radius: self.radius });
    }
}

fn end_of(sweep: &Sweep) -> Vec3 {
    sweep.wall.map_or(sweep.path.at(1.0), |wall| wall.at + wall.normal * BLAST_LIFT)
}
