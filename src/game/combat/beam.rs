//! The shot of a hitscan weapon.

use glam::Vec3;

use super::{BLAST_LIFT, Blast, Hit, Sweep, Targets};
use crate::game::Event;
use crate::geom::{CollisionWorld, Ray};
use crate::rules::{WeaponDef, WeaponId};

/// A beam that goes through targets skims ground that it meets at an angle whose sine is less than this.
const MAX_SKIM_SINE: f32 = 0.35;
/// Metres above that ground at which it goes on.
const SKIM_HEIGHT: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beam {
    pub weapon: WeaponId,
    pub path: Ray,
    pub radius: f32,
    pub blast_radius: f32,
    pub hit: Hit,
}

impl Beam {
    pub fn strike(&self, def: &WeaponDef, collision: &CollisionWorld, targets: &mut impl Targets) {
        let sweep = Sweep::new(self.path, self.radius, self.hit.by, collision);
        if !def.through {
            return self.strike_first(&sweep, def, targets);
        }
        self.strike_all(&sweep, targets);
        let skim = self.skim(&sweep, def).map(|path| Sweep::new(path, self.radius, self.hit.by, collision));
        if let Some(skim) = &skim {
            self.strike_all(skim, targets);
        }
        self.explode(end_of(&skim.unwrap_or(sweep)), None, def, targets);
    }

    fn strike_first(&self, sweep: &Sweep, def: &WeaponDef, targets: &mut impl Targets) {
        let contact = targets.first_contact(sweep);
        let end = contact.map_or(end_of(sweep), |contact| contact.point.at);
        self.show(sweep.path.from, end, targets);
        let target = contact.map(|contact| contact.target);
        if self.blast_radius == 0.0 {
            targets.strike(target.as_slice(), self.hit, sweep.path.from);
        }
        self.explode(end, target, def, targets);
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
        (ground.normal.y > 0.7 && is_shallow).then(|| Ray {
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
