//! Bunnyroids: shoot every bunny before one reaches you.

mod bunny;
mod herd;
mod hit_shape;
mod motion;
mod spawner;
mod swarm;
mod tuning;
mod uniform_grid;
mod view;

use std::sync::Arc;

pub use bunny::{Bunny, Size};
use glam::Vec3;
use herd::Herd;
use hit_shape::HitShape;
use motion::Forces;
use serde::Serialize;
use spawner::Spawner;
use swarm::Swarm;
pub use swarm::swarm_arena_size;
pub use tuning::{TUNING, pull};
pub use view::{BallView, Tally, WaveView};
use xxhash_rust::xxh3::Xxh3Default;

use super::movement::CharacterController;
use super::solo_player::SoloPlayer;
use super::{
    Buttons, Command, Event, LoadedLevel, ModeView, Outcome, PlayerView, Random, Snapshot, TICK, TICK_RATE,
    ticks,
};
use crate::geom::{Ray, TriangleSet};

#[derive(Serialize)]
pub struct Bunnyroids {
    player: SoloPlayer,
    #[serde(skip)]
    herd: Herd,
    balls: Vec<Ball>,
    /// With one, `herd` is empty.
    swarm: Option<Swarm>,
    tally: Tally,
    outcome: Outcome,
    caught_by: Option<u32>,
    cooldown: u32,
    ticks_since_hit: u32,
    wave_ticks: u32,
    /// It is only shown, so it stays out of the state hash.
    #[serde(skip)]
    played_ticks: u32,
    random: Random,
}

#[derive(Clone, Copy, Serialize)]
struct Ball {
    position: Vec3,
    velocity: Vec3,
    ticks_left: u32,
}

impl Bunnyroids {
    pub fn new(loaded: &LoadedLevel, hit_shape: Arc<TriangleSet>, swarm: Option<u32>, seed: u64) -> Self {
        let mut game = Self {
            player: SoloPlayer::at_start(&loaded.level),
            swarm: swarm.map(|count| Swarm::new(count, loaded.ground(), hit_shape.clone())),
            herd: Herd::new(HitShape::new(hit_shape)),
            balls: Vec::new(),
            tally: Tally::default(),
            outcome: Outcome::Playing,
            caught_by: None,
            cooldown: 0,
            ticks_since_hit: 0,
            wave_ticks: 0,
            played_ticks: 0,
            random: Random::new(seed, 0),
        };
        game.start_wave(loaded);
        game
    }

    fn forces<'a>(&self, loaded: &'a LoadedLevel) -> Forces<'a> {
        let waited = self.ticks_since_hit as f32 * TICK - TUNING.patience;
        let speed_scale = 1.0 + TUNING.speed_gain_per_wave * (self.tally.wave - 1) as f32;
        Forces {
            level: &loaded.level,
            bare_floor: loaded.level.bare_floor(),
            unit_radius: self.herd.shape.horizontal_radius,
            player: self.player.body.position,
            speed_scale: speed_scale * if self.swarm.is_some() { TUNING.swarm_speed_scale } else { 1.0 },
            homing: if self.herd.is_crowd() { 0.0 } else { (waited / TUNING.homing_ramp).clamp(0.0, 1.0) },
        }
    }

    fn spawner<'a>(&'a mut self, loaded: &'a LoadedLevel) -> (Spawner<'a>, &'a mut Vec<Bunny>) {
        (Spawner { loaded, forces: self.forces(loaded), random: &mut self.random }, self.herd.bunnies_mut())
    }

    fn start_wave(&mut self, loaded: &LoadedLevel) {
        self.tally.wave += 1;
        (self.outcome, self.ticks_since_hit, self.wave_ticks) = (Outcome::Playing, 0, 0);
        let (count, speed_scale) = (TUNING.first_wave + self.tally.wave - 1, self.forces(loaded).speed_scale);
        if let Some(swarm) = &mut self.swarm {
            return swarm.spawn(loaded.ground(), self.player.body.position, speed_scale, &mut self.random);
        }
        let (mut spawner, bunnies) = self.spawner(loaded);
        *bunnies = spawner.wave(count);
    }

    pub fn reload(&mut self, loaded: &LoadedLevel) {
        self.player.body.depenetrate(&CharacterController::for_level(&loaded.level));
        if let Some(swarm) = &mut self.swarm {
            swarm.reload(loaded.ground(), &mut self.random);
        }
        let (mut spawner, bunnies) = self.spawner(loaded);
        for bunny in bunnies {
            let controller = spawner.forces.controller(bunny);
            let fits = controller.collision.fits(controller.shape.at(bunny.position));
            if !fits || controller.ground_below(bunny.position, TUNING.max_drop).is_none() {
                *bunny = spawner.relocated(*bunny, &[], false);
            }
        }
    }

    pub fn step(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        match self.outcome {
            Outcome::Playing => self.play(command, loaded, events),
            Outcome::Won if command.holds(Buttons::CONTINUE) => self.start_wave(loaded),
            Outcome::Won => self.player.step(command, &loaded.level, events),
            Outcome::Lost | Outcome::Finished => {}
        }
    }

    fn play(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.player.step(command, &loaded.level, events);
        self.throw(command, loaded, events);
        self.played_ticks += 1;
        let is_caught = match self.swarm {
            Some(_) => self.play_swarm(loaded, events),
            None => self.play_wave(loaded, events),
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
            self.balls.clear();
            events.push(Event::WaveWon);
        } else if self.wave_ticks.is_multiple_of(TICK_RATE) && !self.herd.is_crowd() {
            self.relocate_hidden(loaded, events);
        }
    }

    /// Returns whether the player is caught.
    fn play_wave(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) -> bool {
        self.herd.advance(&self.forces(loaded));
        events.extend(self.herd.hop_events(self.player.body.position));
        let mut popped = Vec::new();
        move_balls(&mut self.balls, loaded, events, |path, limit| {
            let hit = self
                .herd
                .sweep_ball(path, &popped, &loaded.level.collision)
                .filter(|&(_, fraction)| fraction <= limit);
            hit.map(|(bunny, _)| popped.push(bunny)).is_some()
        });
        let catcher = self.herd.catcher(&self.forces(loaded), &popped);
        self.caught_by = catcher.map(|index| index as u32);
        if catcher.is_none() {
            self.split(popped, loaded, events);
        }
        catcher.is_some()
    }

    /// Returns whether the player is caught.
    fn play_swarm(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) -> bool {
        let (player, speed_scale) = (self.player.body.position, self.forces(loaded).speed_scale);
        let Some(swarm) = &mut self.swarm else { return false };
        if self.ticks_since_hit > ticks(TUNING.patience) || swarm.is_homing() {
            swarm.home_in(loaded, player);
        }
        swarm.advance(loaded.ground(), player, speed_scale, events);
        let mut popped = Vec::new();
        move_balls(&mut self.balls, loaded, events, |path, limit| {
            let hit =
                swarm.sweep_ball(path, &loaded.level.collision).filter(|&(_, fraction)| fraction <= limit);
            hit.map(|(bunny, _)| popped.push(swarm.pop(bunny))).is_some()
        });
        if !popped.is_empty() {
            self.ticks_since_hit = 0;
        }
        self.tally.hits += popped.len() as u32;
        self.tally.score += popped.len() as u32 * Size::Small.points();
        events.extend(popped.into_iter().map(|at| Event::BunnyPopped { size: Size::Small, at }));
        swarm.catches(loaded.level.body.at(player), loaded)
    }

    fn throw(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.cooldown = self.cooldown.saturating_sub(1);
        if command.holds(Buttons::FIRE) && self.cooldown == 0 {
            self.cooldown = ticks(if self.swarm.is_some() { TUNING.swarm_cooldown } else { TUNING.cooldown });
            self.tally.shots += 1;
            self.balls.push(Ball {
                position: loaded.level.body.eye_at(self.player.body.position),
                velocity: self.player.aim.direction() * TUNING.ball_speed,
                ticks_left: ticks(TUNING.ball_life),
            });
            events.push(Event::BallThrown);
        }
    }

    fn split(&mut self, mut popped: Vec<usize>, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        // Highest index first, so that `swap_remove` does not move a bunny that is still to be removed.
        popped.sort_unstable();
        for i in popped.into_iter().rev() {
            let parent = self.herd.bunnies_mut().swap_remove(i);
            let (mut spawner, bunnies) = self.spawner(loaded);
            bunnies.extend(spawner.children(&parent));
            self.tally.score += parent.size.points();
            (self.tally.hits, self.ticks_since_hit) = (self.tally.hits + 1, 0);
            let at = parent.pose().to_world(Vec3::Y * 0.4);
            events.push(Event::BunnyPopped { size: parent.size, at });
        }
    }

    /// Runs once a second. Bunnies that stay hidden burrow into view, so a wave can be finished in any level.
    fn relocate_hidden(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let eye = loaded.level.body.eye_at(self.player.body.position);
        let (mut spawner, bunnies) = self.spawner(loaded);
        for bunny in bunnies {
            let middle = bunny.pose().to_world(Vec3::Y * 0.4);
            let in_range = eye.distance(middle) < 0.5 * TUNING.ball_speed * TUNING.ball_life;
            let is_visible = in_range && loaded.level.collision.is_clear(eye, middle);
            bunny.hidden_seconds = if is_visible { 0 } else { bunny.hidden_seconds + 1 };
            if f32::from(bunny.hidden_seconds) >= TUNING.hiding_limit {
                let before = std::mem::replace(bunny, spawner.relocated(*bunny, &[], true));
                events.extend(
                    [before, *bunny].map(|at| Event::BunnyBurrowed { size: at.size, at: at.position }),
                );
            }
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let balls = self
            .balls
            .iter()
            .map(|&Ball { position, velocity, .. }| BallView { position, velocity })
            .collect();
        let wave = WaveView {
            tally: self.tally,
            ticks: self.played_ticks,
            bunnies: self.herd.bunnies.clone(),
            swarm: self.swarm.as_ref().map(|swarm| swarm.crowd.tiles().clone()),
            balls,
            caught_by: self.caught_by,
        };
        let player = PlayerView { cooldown: self.cooldown as u8, ..self.player.view() };
        let mode = ModeView::Bunnyroids(wave);
        Snapshot { outcome: self.outcome, players: vec![player], mode, ..Snapshot::default() }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3Default) {
        super::hash_into(hasher, self);
        hasher.update(bytemuck::cast_slice(&self.herd.bunnies));
    }
}

/// Sweeps each ball against the level. `pops` is given its path and the fraction of it before any wall, and returns
/// whether it hit a bunny.
fn move_balls(
    balls: &mut Vec<Ball>,
    loaded: &LoadedLevel,
    events: &mut Vec<Event>,
    mut pops: impl FnMut(Ray, f32) -> bool,
) {
    balls.retain_mut(|ball| {
        let path = Ray { from: ball.position, delta: ball.velocity * TICK };
        let wall = loaded.level.collision.cast(path);
        if pops(path, wall.map_or(f32::INFINITY, |wall| wall.fraction)) {
            return false;
        }
        events.extend(wall.map(|wall| Event::BallBurst { at: wall.at + wall.normal * TUNING.ball_radius }));
        (ball.position, ball.ticks_left) = (path.at(1.0), ball.ticks_left - 1);
        wall.is_none() && ball.ticks_left > 0
    });
}

#[cfg(test)]
mod tests;
