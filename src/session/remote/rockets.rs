//! The local player's rockets, predicted so that they appear at once. These are for the eye alone.

use glam::Vec3;

use crate::game::fighters::{Rocket, RocketView};
use crate::game::ticks;
use crate::geom::{CollisionWorld, Cylinder, Ray};

/// Metres within which the server's explosion is matched to a predicted one.
const MATCH_DISTANCE: f32 = 0.5;
/// By this age the server has reported the rocket's end.
const MAX_AGE: u32 = ticks(3.0);
const MAX_ROCKETS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Flying,
    /// Its explosion has been shown.
    Exploded(Vec3),
    /// It hit a fighter, or the server has ended it.
    Gone,
}

struct PredictedRocket {
    rocket: Rocket,
    muzzle: Vec3,
    state: State,
    age: u32,
    is_confirmed: bool,
}

#[derive(Default)]
pub struct PredictedRockets(Vec<PredictedRocket>);

impl PredictedRockets {
    pub fn launch(&mut self, rocket: Rocket) {
        if self.0.len() < MAX_ROCKETS {
            self.0.push(PredictedRocket {
                rocket,
                muzzle: rocket.position,
                state: State::Flying,
                age: 0,
                is_confirmed: false,
            });
        }
    }

    /// Takes the server's report of a launch. Returns whether it was predicted.
    pub fn confirm_launch(&mut self, muzzle: Vec3) -> bool {
        let unconfirmed = self.0.iter_mut().filter(|predicted| !predicted.is_confirmed);
        let nearest =
            unconfirmed.min_by(|a, b| a.muzzle.distance(muzzle).total_cmp(&b.muzzle.distance(muzzle)));
        nearest.map(|predicted| predicted.is_confirmed = true).is_some()
    }

    /// Returns where rockets exploded against the level. Only the server decides a hit on a fighter.
    pub fn fly(&mut self, collision: &CollisionWorld, others: &[Cylinder]) -> Vec<Vec3> {
        for predicted in &mut self.0 {
            predicted.age += 1;
        }
        self.0.retain(|predicted| predicted.age < MAX_AGE);
        let flying = self.0.iter_mut().filter(|predicted| predicted.state == State::Flying);
        let explosions = flying.filter_map(|predicted| {
            let blast = predicted.rocket.fly(collision, others)?;
            predicted.state =
                if blast.direct_hit.is_some() { State::Gone } else { State::Exploded(blast.at) };
            blast.direct_hit.is_none().then_some(blast.at)
        });
        explosions.collect()
    }

    /// Takes the server's report of an explosion. Returns whether it has been shown already.
    pub fn confirm_explosion(&mut self, at: Vec3) -> bool {
        let matches = |predicted: &&mut PredictedRocket| match predicted.state {
            State::Exploded(shown) => shown.distance(at) < MATCH_DISTANCE,
            State::Flying => {
                let flown =
                    Ray { from: predicted.muzzle, delta: predicted.rocket.position - predicted.muzzle };
                predicted.is_confirmed && flown.distance_to(at) < MATCH_DISTANCE
            }
            State::Gone => false,
        };
        let state = self
            .0
            .iter_mut()
            .find(matches)
            .map(|predicted| std::mem::replace(&mut predicted.state, State::Gone));
        matches!(state, Some(State::Exploded(_)))
    }

    pub fn in_flight(&self) -> impl Iterator<Item = RocketView> {
        self.0
            .iter()
            .filter(|predicted| predicted.state == State::Flying)
            .map(|predicted| predicted.rocket.view())
    }
}
