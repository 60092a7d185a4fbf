//! One fighter and their own shots, run ahead of the match. A guest predicts with it, and a bot tries out a rocket
//! jump.

use super::combat::{Arsenal, Blast, Fuse, Obstacles, Projectile, Shots};
use super::movement::CharacterController;
use super::triggers::Trail;
use super::{Command, Event, MAX_MATCH_PROJECTILES, Player, thin_out, ticks};
use crate::geom::Cylinder;
use crate::level::Level;
use crate::rules::WeaponDef;

#[derive(Default)]
pub struct Forecast {
    pub player: Player,
    pub shots: Shots<MAX_MATCH_PROJECTILES>,
}

impl Forecast {
    /// `projectiles` are all those of a snapshot.
    pub fn new(player: Player, projectiles: &[Projectile], level: &Level) -> Self {
        let arsenal = Arsenal::new(&level.rules.fighters.weapons);
        let own = projectiles.iter().filter(|it| it.owner() == player.id);
        // A snapshot does not say how hard a shot hits, or how old it is.
        let age = |it: &Projectile| match it.fuse {
            Fuse::Ticks(left) => ticks(arsenal.weapons[it.weapon].lifetime).saturating_sub(left) as u16,
            Fuse::Distance { .. } => 0,
        };
        let armed = own.map(|it| Projectile { hit: arsenal.hit(it.weapon, player.id), age: age(it), ..*it });
        Self { player, shots: Shots::of(armed) }
    }

    /// Runs a tick in the match's order. Blasts push, but do no damage.
    pub fn step(&mut self, command: Command, level: &Level, others: &[Cylinder], events: &mut Vec<Event>) {
        let Self { player, shots } = self;
        let (arsenal, collision) = (Arsenal::new(&level.rules.fighters.weapons), &level.collision);
        let mut fired = None;
        if player.is_alive() {
            player.walk(command, &CharacterController::among(others, level), &mut Trail::default(), events);
            fired = player.inventory.fire_one(command, arsenal);
        }
        let shooter = *player;
        let on_blast = |blast: Blast, _: &WeaponDef| {
            let force = blast.splash(player.cylinder(level), collision);
            player.knock_back(blast.at, force, blast.hit.knockback, level);
        };
        let mut obstacles = Obstacles { bodies: others, collision, events, on_blast };
        if let Some(weapon) = fired {
            shots.fire(weapon, &shooter, arsenal, level, &mut obstacles);
        }
        // The host rewinds the others for a beam, so these are not the bodies that it will meet.
        obstacles.bodies = &[];
        shots.strike_beams(arsenal.weapons, level, &mut obstacles);
        obstacles.bodies = others;
        shots.advance(arsenal.weapons, level, &mut obstacles);
        thin_out(events);
    }
}
