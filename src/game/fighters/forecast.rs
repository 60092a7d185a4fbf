//! One fighter and its own rockets, run ahead of the match. A client predicts with it, and a bot tries out a
//! rocket jump.

use super::{Fighter, Rocket, RocketView, splash_damage};
use crate::game::movement::CharacterController;
use crate::game::triggers::Trail;
use crate::game::{Command, Event, Weapon};
use crate::geom::Cylinder;
use crate::level::Level;

#[derive(Default)]
pub struct Forecast {
    pub fighter: Fighter,
    rockets: Vec<Rocket>,
}

impl Forecast {
    /// `rockets` are all that are in flight.
    pub fn new(fighter: Fighter, rockets: &[RocketView]) -> Self {
        let own = rockets.iter().filter(|rocket| rocket.owner == fighter.id);
        Self { fighter, rockets: own.map(Rocket::from).collect() }
    }

    /// Runs a tick in the match's order, and returns the weapon fired. Blasts push, but do no damage.
    pub fn step(
        &mut self,
        command: Command,
        level: &Level,
        others: &[Cylinder],
        events: &mut Vec<Event>,
    ) -> Option<Weapon> {
        let Self { fighter, rockets } = self;
        let controller = CharacterController { others, ..CharacterController::for_level(level) };
        let weapon = fighter.apply_command(command, &controller, &mut Trail::default(), events);
        if weapon == Some(Weapon::Rocket) {
            let eye = level.body.eye_at(fighter.body.position);
            rockets.push(Rocket::launch(fighter.id, eye, fighter.aim, &level.collision, others));
        }
        rockets.retain_mut(|rocket| {
            let Some(blast) = rocket.fly(&level.collision, others) else { return true };
            let force = splash_damage(blast.at, level.body.at(fighter.body.position), &level.collision);
            fighter.knock_back(blast.at, force, level);
            false
        });
        weapon
    }
}
