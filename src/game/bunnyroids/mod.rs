//! Bunnyroids: shoot every bunny before one reaches you.

mod balls;
mod bunny;
mod grid;
mod herd;
mod hit_shape;
mod motion;
mod placing;
mod tuning;
mod view;

use std::sync::Arc;

use balls::Ball;
pub use bunny::{Bunny, Size};
use grid::Grid;
use hit_shape::HitShape;
use serde::Serialize;
pub use tuning::TUNING;
pub use view::{BallView, Tally, WaveView};
use xxhash_rust::xxh3::Xxh3Default;

use super::movement::CharacterController;
use super::walker::Walker;
use super::{
    Buttons, Command, Event, LoadedLevel, ModeView, Outcome, PlayerView, Random, Snapshot, TICK_RATE,
};
use crate::geom::TriangleSet;

#[derive(Serialize)]
pub struct Bunnyroids {
    player: Walker,
    /// Shared with snapshots, which would otherwise copy a million bunnies a tick.
    #[serde(skip)]
    herd: Arc<Vec<Bunny>>,
    #[serde(skip)]
    grid: Grid,
    #[serde(skip)]
    shape: Arc<HitShape>,
    balls: Vec<Ball>,
    swarm: Option<u32>,
    tally: Tally,
    outcome: Outcome,
    caught_by: Option<u32>,
    cooldown: u32,
    ticks_since_hit: u32,
    wave_ticks: u32,
    random: Random,
}

/// The side of an arena with room for a swarm.
pub fn swarm_arena_size(count: u32) -> f32 {
    let clearing = std::f32::consts::PI * TUNING.start_distance * TUNING.start_distance;
    ((count as f32 * TUNING.swarm_area + clearing).sqrt() / 30.0).ceil().max(2.0) * 30.0
}

impl Bunnyroids {
    pub fn new(loaded: &LoadedLevel, hit_shape: Arc<TriangleSet>, swarm: Option<u32>, seed: u64) -> Self {
        let mut game = Self {
            player: Walker::at_start(&loaded.level),
            herd: Arc::default(),
            grid: Grid::default(),
            shape: Arc::new(HitShape::new(hit_shape)),
            balls: Vec::new(),
            swarm,
            tally: Tally::default(),
            outcome: Outcome::Playing,
            caught_by: None,
            cooldown: 0,
            ticks_since_hit: 0,
            wave_ticks: 0,
            random: Random::new(seed, 0),
        };
        game.start_wave(loaded);
        game
    }

    fn start_wave(&mut self, loaded: &LoadedLevel) {
        self.tally.wave += 1;
        (self.outcome, self.ticks_since_hit, self.wave_ticks) = (Outcome::Playing, 0, 0);
        let swarm = self.swarm;
        let count = TUNING.first_wave + self.tally.wave - 1;
        self.placing(loaded, |placer, herd| {
            *herd = match swarm {
                Some(count) => placer.swarm(count),
                None => placer.wave(count),
            }
        });
    }

    pub fn reload(&mut self, loaded: &LoadedLevel) {
        self.player.body.depenetrate(&CharacterController::for_level(&loaded.level));
        self.placing(loaded, |placer, herd| {
            for bunny in herd {
                let controller = placer.forces.controller(bunny);
                let fits = controller.collision.has_room_for(controller.shape.at(bunny.position));
                if !fits || controller.ground_below(bunny.position, TUNING.max_drop).is_none() {
                    *bunny = placer.relocated(*bunny, &[], false);
                }
            }
        });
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
        self.move_herd(loaded);
        self.hear_hops(events);
        let popped = self.move_balls(loaded, events);
        let body = loaded.level.body.at(self.player.body.position);
        let catches = |i: &usize| !self.herd[*i].is_harmless() && self.shape.touches(&self.herd[*i], body);
        let catcher = self.near(body.bounds()).filter(|i| !popped.contains(i)).find(catches);
        if let Some(catcher) = catcher {
            (self.outcome, self.caught_by) = (Outcome::Lost, Some(catcher as u32));
            return events.push(Event::Caught);
        }
        self.split(popped, loaded, events);
        self.ticks_since_hit += 1;
        self.wave_ticks += 1;
        if self.herd.is_empty() {
            self.outcome = Outcome::Won;
            self.balls.clear();
            events.push(Event::WaveWon);
        } else if self.wave_ticks.is_multiple_of(TICK_RATE) && self.herd.len() <= TUNING.crowd {
            self.flush_out_hiders(loaded, events);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let balls = self.balls.iter().map(Ball::view).collect();
        let wave =
            WaveView { tally: self.tally, bunnies: self.herd.clone(), balls, caught_by: self.caught_by };
        let player = PlayerView { cooldown: self.cooldown as u8, ..self.player.view() };
        Snapshot { tick: 0, outcome: self.outcome, players: vec![player], mode: ModeView::Bunnyroids(wave) }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3Default) {
        super::hash_into(hasher, self);
        hasher.update(bytemuck::cast_slice(&self.herd));
    }
}

#[cfg(test)]
mod tests;
