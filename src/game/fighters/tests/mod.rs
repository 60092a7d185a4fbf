//! The rules of Rocket Fighters.

mod bodies;
mod matches;
mod rewind;
mod rockets;
mod teams;

use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::game::TICK;
use crate::game::combat::{Blast, Targets};
use crate::game::movement::Body;
use crate::game::testing::*;
use crate::rules::WeaponId;

struct Fixture {
    game: Fighters,
    loaded: Arc<LoadedLevel>,
}

impl Fixture {
    fn in_level(text: &str, count: usize, limits: MatchRules) -> Self {
        let loaded = load_level(text);
        let mut game = Fighters::new(limits, 0, &loaded);
        for id in 0..count {
            game.join(id as PlayerId, &loaded);
        }
        Self { game, loaded }
    }

    /// On the floor with `more`: fighter 0 at the origin, and one at each of `others`.
    fn new(others: &[Vec3], more: &str) -> Self {
        let starts: String = others.iter().map(|&at| format!("f {}\n", words(at))).collect();
        Self::in_level(&format!("{FLOOR}f 0 0 0\n{starts}{more}"), others.len() + 1, MatchRules::default())
    }

    /// Fighter 0 gets `command`, and the rest are idle.
    fn tick(&mut self, command: Command) -> Vec<Event> {
        let command_of =
            |fighter: &Fighter| (fighter.player.id, if fighter.player.id == 0 { command } else { idle() });
        let (commands, mut events): (Vec<_>, _) =
            (self.game.fighters.iter().map(command_of).collect(), Vec::new());
        self.game.step(&commands, &self.loaded, &mut events);
        events
    }

    fn hold(&mut self, command: Command, seconds: f32) -> Vec<Event> {
        (0..ticks(seconds)).flat_map(|_| self.tick(command)).collect()
    }

    /// Fires at a point, steps until the rocket explodes, and returns where.
    fn shoot(&mut self, at: Vec3) -> Vec3 {
        self.game.fighters[0].player.inventory.slots = Default::default();
        let mut command = firing(at - self.loaded.level.body.eye_at(self.position(0)));
        let blast = (0..ticks(3.0)).find_map(|_| {
            let events = self.tick(std::mem::take(&mut command));
            events
                .iter()
                .find_map(|event| if let Event::Blasted { at, .. } = event { Some(*at) } else { None })
        });
        blast.expect("every rocket explodes")
    }

    /// A rocket of fighter 0 explodes in the air.
    fn blast(&mut self, at: Vec3) {
        let (shot, mut events) = (rocket(0, at, Vec3::X), Vec::new());
        let (_, mut arena) = self.game.arena(None, &self.loaded.level, &mut events);
        arena.explode(
            Blast { at, radius: shot.blast_radius, hit: shot.hit },
            None,
            &rules().fighters.weapons[shot.weapon],
        );
    }

    fn kill(&mut self, victim: usize, by: PlayerId) {
        self.game.arena(None, &self.loaded.level, &mut Vec::new()).1.kill(victim, by, false);
    }

    fn position(&self, i: usize) -> Vec3 {
        self.game.fighters[i].player.body.position
    }

    fn health(&self, i: usize) -> u8 {
        self.game.fighters[i].view().health
    }

    fn score(&self, i: usize) -> [u16; 3] {
        let Score { frags, deaths, falls, .. } = self.game.fighters[i].score;
        [frags, deaths, falls]
    }
}

fn ahead(metres: f32) -> Vec3 {
    Vec3::NEG_Z * metres
}
