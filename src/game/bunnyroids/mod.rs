//! Bunnyroids: shoot every bunny before one reaches you.

mod herd;
mod hit_shape;
mod motion;
mod spawner;
mod swarm;
mod targets;
mod uniform_grid;

use std::sync::Arc;

use glam::Vec3;
use herd::Herd;
use hit_shape::{HitShape, middle_of};
use motion::Forces;
use serde::Serialize;
use spawner::Spawner;
use swarm::Swarm;
pub use swarm::swarm_arena_size;
use targets::{Bunnies, PoppingSwarm, PoppingWave, ShapedTargets};
use xxhash_rust::xxh3::Xxh3Default;

use super::combat::{Arsenal, Shots};
use super::movement::{Body, CharacterController};
use super::triggers::Trail;
use super::{
    Bunny, Buttons, Command, Event, GameMode, LoadedLevel, ModeView, Outcome, Player, PlayerId, Random, Size,
    Snapshot, TICK, TICK_RATE, Tally, WaveView, hash_into, ticks,
};
use crate::geom::TriangleSet;
use crate::rules::{IdMap, Rules, main_weapon};

const MAX_PROJECTILES: usize = 256;

#[derive(Serialize)]
pub struct Bunnyroids {
    gunner: Gunner,
    /// It is hashed apart, as bytes.
    #[serde(skip)]
    herd: Herd,
    /// With one, `herd` is empty.
    swarm: Option<Swarm>,
    tally: Tally,
    outcome: Outcome,
    caught_by: Option<u32>,
    ticks_since_hit: u32,
    wave_ticks: u32,
    played_ticks: u32,
    random: Random,
}

/// The player and their shots.
#[derive(Serialize)]
struct Gunner {
    player: Player,
    shots: Shots<MAX_PROJECTILES>,
}

impl Gunner {
    /// Fires, and moves the shots. Returns whether a weapon fired.
    fn shoot(&mut self, command: Command, fire_rate: f32, mut targets: ShapedTargets<impl Bunnies>) -> bool {
        let level = targets.level;
        let arsenal = Arsenal { fire_rate, ..Arsenal::new(&level.rules.bunnyroids.weapons) };
        let fired = self.player.inventory.fire_one(command, arsenal);
        if let Some(weapon) = fired {
            self.shots.fire(weapon, &self.player, arsenal, level, &mut targets);
        }
        self.shots.advance(arsenal.weapons, level, &mut targets);
        fired.is_some()
    }
}

impl Bunnyroids {
    pub fn new(loaded: &LoadedLevel, hit_shape: Arc<TriangleSet>, swarm: Option<u32>, seed: u64) -> Self {
        let mut game = Self {
            gunner: Gunner { player: Player::solo(&loaded.level), shots: Shots::default() },
            swarm: swarm.map(|count| Swarm::new(count, loaded, hit_shape.clone())),
            herd: Herd::new(HitShape::new(hit_shape)),
            tally: Tally::default(),
            outcome: Outcome::Playing,
            caught_by: None,
            ticks_since_hit: 0,
            wave_ticks: 0,
            played_ticks: 0,
            random: Random::new(seed, 0),
        };
        game.start_wave(loaded);
        game
    }

    fn feet(&self) -> Vec3 {
        self.gunner.player.body.position
    }

    fn forces<'a>(&self, loaded: &'a LoadedLevel) -> Forces<'a> {
        let rules = &loaded.level.rules.bunnyroids;
        let waited = self.ticks_since_hit as f32 * TICK - rules.patience;
        let speed_scale = 1.0 + rules.speed_gain_per_wave * (self.tally.wave - 1) as f32;
        Forces {
            level: &loaded.level,
            rules,
            bare_floor: loaded.level.bare_floor(),
            unit_radius: self.herd.shape.horizontal_radius,
            player: self.feet(),
            speed_scale: speed_scale * if self.swarm.is_some() { rules.swarm.speed_scale } else { 1.0 },
            homing: if self.herd.is_crowd(rules) {
                0.0
            } else {
                (waited / rules.homing_ramp).clamp(0.0, 1.0)
            },
        }
    }

    fn spawner<'a>(&'a mut self, loaded: &'a LoadedLevel) -> (Spawner<'a>, &'a mut Vec<Bunny>) {
        (Spawner { loaded, forces: self.forces(loaded), random: &mut self.random }, self.herd.bunnies_mut())
    }

    fn start_wave(&mut self, loaded: &LoadedLevel) {
        self.tally.wave += 1;
        self.outcome = Outcome::Playing;
        (self.ticks_since_hit, self.wave_ticks) = (0, 0);
        let Forces { rules, player, speed_scale, .. } = self.forces(loaded);
        if let Some(swarm) = &mut self.swarm {
            return swarm.spawn(loaded, player, speed_scale, &mut self.random);
        }
        let count = rules.first_wave + self.tally.wave - 1;
        let (mut spawner, bunnies) = self.spawner(loaded);
        *bunnies = spawner.wave(count);
    }

    fn walk(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.gunner.player.roam(
            command,
            &loaded.level,
            &loaded.level.rules.movement,
            &mut Trail::default(),
            events,
        );
    }

    fn play(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.walk(command, loaded, events);
        self.played_ticks += 1;
        let is_caught = match self.swarm {
            Some(_) => self.play_swarm(command, loaded, events),
            None => self.play_wave(command, loaded, events),
        };
        if is_caught {
            self.outcome = Outcome::Lost;
            return events.push(Event::Caught);
        }
        self.ticks_since_hit += 1;
        self.wave_ticks += 1;
        if self.herd.bunnies.is_empty()
            && self.swarm.as_ref().is_none_or(|swarm| swarm.crowd.tiles().count == 0)
        {
            self.outcome = Outcome::Won;
            self.gunner.shots = Shots::default();
            events.push(Event::WaveWon);
        } else if self.wave_ticks.is_multiple_of(TICK_RATE)
            && !self.herd.is_crowd(&loaded.level.rules.bunnyroids)
        {
            self.relocate_hidden(loaded, events);
        }
    }

    /// Returns whether the player is caught.
    fn play_wave(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) -> bool {
        let forces = self.forces(loaded);
        self.herd.advance(&forces);
        events.extend(self.herd.hop_events(forces.player, forces.rules));
        let mut wave = PoppingWave { herd: &self.herd, popped: Vec::new() };
        let targets =
            ShapedTargets { bunnies: &mut wave, level: &loaded.level, random: &mut self.random, events };
        self.tally.shots += u32::from(self.gunner.shoot(command, 1.0, targets));
        let popped = wave.popped;
        let catcher = self.herd.catcher(&forces, &popped);
        self.caught_by = catcher.map(|index| index as u32);
        if catcher.is_none() {
            self.split(popped, loaded, events);
        }
        catcher.is_some()
    }

    /// Returns whether the player is caught.
    fn play_swarm(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) -> bool {
        let Forces { level, rules, player, speed_scale, .. } = self.forces(loaded);
        let Some(swarm) = &mut self.swarm else { return false };
        if self.ticks_since_hit > ticks(rules.patience) || swarm.is_homing() {
            swarm.home_in(loaded, player);
        }
        swarm.advance(loaded, player, speed_scale, events);
        let mut bunnies = PoppingSwarm { swarm, popped: Vec::new() };
        let targets = ShapedTargets { bunnies: &mut bunnies, level, random: &mut self.random, events };
        self.tally.shots += u32::from(self.gunner.shoot(command, rules.swarm.fire_rate, targets));
        let PoppingSwarm { swarm, popped } = bunnies;
        if !popped.is_empty() {
            self.ticks_since_hit = 0;
        }
        self.tally.count_hits(popped.len() as u32, rules.small.points);
        events.extend(popped.into_iter().map(|at| Event::BunnyPopped { size: Size::Small, at }));
        swarm.catches(level.body.at(player), loaded)
    }

    fn split(&mut self, mut popped: Vec<usize>, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let rules = &loaded.level.rules.bunnyroids;
        // Highest index first, so that `swap_remove` does not move a bunny that is still to be removed.
        popped.sort_unstable();
        for i in popped.into_iter().rev() {
            let parent = self.herd.bunnies_mut().swap_remove(i);
            let (mut spawner, bunnies) = self.spawner(loaded);
            bunnies.extend(spawner.children(&parent));
            self.tally.count_hits(1, parent.size.def(rules).points);
            self.ticks_since_hit = 0;
            events.push(Event::BunnyPopped { size: parent.size, at: middle_of(parent.pose(rules)) });
        }
    }

    /// Runs once a second. Bunnies that stay hidden burrow into view, so a wave can be finished in any level.
    fn relocate_hidden(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let (rules, eye) = (&loaded.level.rules.bunnyroids, loaded.level.body.eye_at(self.feet()));
        let range = 0.5 * rules.weapons[main_weapon(&rules.weapons)].reach();
        let (mut spawner, bunnies) = self.spawner(loaded);
        for bunny in bunnies {
            let middle = middle_of(bunny.pose(rules));
            let is_visible = eye.distance(middle) < range && loaded.level.collision.is_clear(eye, middle);
            bunny.hidden_seconds = if is_visible { 0 } else { bunny.hidden_seconds + 1 };
            if f32::from(bunny.hidden_seconds) >= rules.hiding_limit {
                let before = std::mem::replace(bunny, spawner.relocated(*bunny, &[], true));
                events.extend(
                    [before, *bunny].map(|at| Event::BunnyBurrowed { size: at.size, at: at.position }),
                );
            }
        }
    }
}

impl GameMode for Bunnyroids {
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let command = Command::first_of(commands);
        match self.outcome {
            Outcome::Playing => self.play(command, loaded, events),
            Outcome::Won if command.holds(Buttons::CONTINUE) => self.start_wave(loaded),
            Outcome::Won => self.walk(command, loaded, events),
            Outcome::Lost | Outcome::Finished => {}
        }
    }

    fn reload(&mut self, loaded: &LoadedLevel, old: &Rules) {
        let rules = &loaded.level.rules.bunnyroids;
        let weapons = IdMap::between(&old.bunnyroids.weapons, &rules.weapons);
        self.gunner.player.body.depenetrate(&CharacterController::for_level(&loaded.level));
        self.gunner.player.inventory.renumber(&weapons);
        self.gunner.shots.renumber(&weapons);
        if let Some(swarm) = &mut self.swarm {
            swarm.reload(loaded, &mut self.random);
        }
        let (mut spawner, bunnies) = self.spawner(loaded);
        for bunny in bunnies {
            let controller = spawner.forces.controller(bunny);
            let fits = controller.collision.fits(controller.shape.at(bunny.position));
            if !fits || controller.ground_below(bunny.position, rules.max_drop).is_none() {
                *bunny = spawner.relocated(*bunny, &[], false);
            }
        }
    }

    fn snapshot(&self, _: &Rules) -> Snapshot {
        let wave = WaveView {
            tally: self.tally,
            ticks: self.played_ticks,
            bunnies: self.herd.bunnies.clone(),
            swarm: self.swarm.as_ref().map(|swarm| swarm.crowd.tiles().clone()),
            caught_by: self.caught_by,
        };
        Snapshot {
            outcome: self.outcome,
            players: vec![self.gunner.player.view()],
            projectiles: self.gunner.shots.projectiles.clone(),
            mode: ModeView::Bunnyroids(wave),
            ..Snapshot::default()
        }
    }

    fn bodies(&mut self) -> Vec<&mut Body> {
        vec![&mut self.gunner.player.body]
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        hash_into(hasher, self);
        hasher.update(bytemuck::cast_slice(&self.herd.bunnies));
    }
}

#[cfg(test)]
mod tests;
