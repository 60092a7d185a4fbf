//! The player's own rockets, flown here so that they leave at once. Only the server's do any harm.

use glam::Vec3;

use crate::game::fighters::{Rocket, RocketView};
use crate::game::ticks;
use crate::geom::{CollisionWorld, Cylinder, Ray};

/// Metres within which the server's explosion is taken for the same one.
const SAME_PLACE: f32 = 0.5;
/// By this age the server has long since had its say.
const MAX_AGE: u32 = ticks(3.0);
const MAX_SHOTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Flying,
    /// Its explosion has been shown.
    Burst(Vec3),
    /// It met a fighter, or the server has ended it.
    Gone,
}

struct Shot {
    rocket: Rocket,
    muzzle: Vec3,
    fate: Fate,
    age: u32,
    is_confirmed: bool,
}

#[derive(Default)]
pub struct Shots(Vec<Shot>);

impl Shots {
    pub fn launch(&mut self, rocket: Rocket) {
        if self.0.len() < MAX_SHOTS {
            self.0.push(Shot {
                rocket,
                muzzle: rocket.position,
                fate: Fate::Flying,
                age: 0,
                is_confirmed: false,
            });
        }
    }

    /// The server says that the player fired from here. Says whether that was foreseen.
    pub fn confirm(&mut self, muzzle: Vec3) -> bool {
        let unconfirmed = self.0.iter_mut().filter(|shot| !shot.is_confirmed);
        let nearest =
            unconfirmed.min_by(|a, b| a.muzzle.distance(muzzle).total_cmp(&b.muzzle.distance(muzzle)));
        nearest.map(|shot| shot.is_confirmed = true).is_some()
    }

    /// Returns where any burst on the level. Whether a fighter was hit is for the server to say.
    pub fn fly(&mut self, solids: &CollisionWorld, others: &[Cylinder]) -> Vec<Vec3> {
        for shot in &mut self.0 {
            shot.age += 1;
        }
        self.0.retain(|shot| shot.age < MAX_AGE);
        let flying = self.0.iter_mut().filter(|shot| shot.fate == Fate::Flying);
        let bursts = flying.filter_map(|shot| {
            let blast = shot.rocket.fly(solids, others)?;
            shot.fate = if blast.direct_hit.is_some() { Fate::Gone } else { Fate::Burst(blast.at) };
            blast.direct_hit.is_none().then_some(blast.at)
        });
        bursts.collect()
    }

    /// The server says that something exploded here. Says whether that has been shown already.
    pub fn settle(&mut self, at: Vec3) -> bool {
        let is_it = |shot: &&mut Shot| match shot.fate {
            Fate::Burst(shown) => shown.distance(at) < SAME_PLACE,
            Fate::Flying => {
                let flown = Ray { from: shot.muzzle, delta: shot.rocket.position - shot.muzzle };
                shot.is_confirmed && flown.distance_to(at) < SAME_PLACE
            }
            Fate::Gone => false,
        };
        let fate = self.0.iter_mut().find(is_it).map(|shot| std::mem::replace(&mut shot.fate, Fate::Gone));
        matches!(fate, Some(Fate::Burst(_)))
    }

    pub fn in_flight(&self) -> impl Iterator<Item = RocketView> {
        self.0.iter().filter(|shot| shot.fate == Fate::Flying).map(|shot| shot.rocket.view())
    }
}
