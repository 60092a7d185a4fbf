//! Bunnyroids: shoot every bunny before one reaches you.

mod balls;
mod bunny;
mod grid;
mod hit_shape;
mod motion;
mod placing;
mod tuning;

use std::sync::Arc;

use balls::{Ball, BallView};
pub use bunny::{Bunny, Size, lifted};
use glam::{Vec2, Vec3, Vec3Swizzles};
use grid::Grid;
use hit_shape::HitShape;
use motion::Forces;
use placing::Placer;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use tuning::TUNING;
use xxhash_rust::xxh3::Xxh3Default;

use super::explore::Walker;
use super::movement::Mover;
use super::{
    Buttons, Command, Event, ModeView, Outcome, PlayerView, Random, Snapshot, Stage, TICK, TICK_RATE,
};
use crate::geom::{Aabb, TriangleSet};

/// Fewer bunnies than this are not worth handing to another thread.
const BUNNIES_PER_TASK: usize = 4096;
/// A herd larger than this is a crowd, which needs no help to find the player.
const CROWD: usize = 200;
/// Hops are heard within this many metres, and this many at a time.
const EARSHOT: f32 = 25.0;
const MAX_HOPS_HEARD: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaveView {
    pub tally: Tally,
    pub bunnies: Arc<Vec<Bunny>>,
    pub balls: Vec<BallView>,
    /// Which of the bunnies ended the game.
    pub caught_by: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub wave: u32,
    pub score: u32,
    pub hits: u32,
    pub shots: u32,
}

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
    reload: u32,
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
    pub fn new(stage: &Stage, hit_shape: Arc<TriangleSet>, swarm: Option<u32>, seed: u64) -> Self {
        let mut game = Self {
            player: Walker::at_start(&stage.level),
            herd: Arc::default(),
            grid: Grid::default(),
            shape: Arc::new(HitShape::new(hit_shape)),
            balls: Vec::new(),
            swarm,
            tally: Tally::default(),
            outcome: Outcome::Playing,
            caught_by: None,
            reload: 0,
            ticks_since_hit: 0,
            wave_ticks: 0,
            random: Random::new(seed, 0),
        };
        game.start_wave(stage);
        game
    }

    fn forces<'a>(&self, stage: &'a Stage, shape: &'a HitShape) -> Forces<'a> {
        let waited = self.ticks_since_hit as f32 * TICK - TUNING.patience;
        let pace = 1.0 + TUNING.speed_gain_per_wave * (self.tally.wave - 1) as f32;
        Forces {
            level: &stage.level,
            bare_floor: stage.level.bare_floor(),
            shape,
            player: self.player.body.position,
            pace: pace * if self.swarm.is_some() { TUNING.swarm_pace } else { 1.0 },
            impatience: if self.herd.len() > CROWD { 0.0 } else { (waited / 20.0).clamp(0.0, 1.0) },
        }
    }

    fn placing(&mut self, stage: &Stage, change: impl FnOnce(&mut Placer, &mut Vec<Bunny>)) {
        let shape = self.shape.clone();
        let mut placer = Placer { stage, forces: self.forces(stage, &shape), random: &mut self.random };
        change(&mut placer, Arc::make_mut(&mut self.herd));
    }

    fn start_wave(&mut self, stage: &Stage) {
        self.tally.wave += 1;
        (self.outcome, self.ticks_since_hit, self.wave_ticks) = (Outcome::Playing, 0, 0);
        let (swarm, count) = (self.swarm, TUNING.first_wave + self.tally.wave - 1);
        self.placing(stage, |placer, herd| {
            *herd = match swarm {
                Some(count) => placer.swarm(count),
                None => placer.wave(count),
            }
        });
    }

    pub fn reload(&mut self, stage: &Stage) {
        self.player.body.make_room(&Mover::alone(&stage.level));
        self.placing(stage, |placer, herd| {
            for bunny in herd {
                let mover = placer.forces.mover(bunny);
                let fits = mover.solids.has_room_for(mover.shape.at(bunny.position));
                if !fits || mover.ground_below(bunny.position, 4.0).is_none() {
                    *bunny = placer.relocated(*bunny, &[], false);
                }
            }
        });
    }

    pub fn step(&mut self, command: Command, stage: &Stage, events: &mut Vec<Event>) {
        match self.outcome {
            Outcome::Playing => self.play(command, stage, events),
            Outcome::Won if command.holds(Buttons::CONTINUE) => self.start_wave(stage),
            Outcome::Won => self.player.step(command, &stage.level, events),
            Outcome::Lost | Outcome::Finished => {}
        }
    }

    fn play(&mut self, command: Command, stage: &Stage, events: &mut Vec<Event>) {
        self.player.step(command, &stage.level, events);
        self.throw(command, stage, events);
        self.move_herd(stage);
        self.hear_hops(events);
        let popped = self.move_balls(stage, events);
        let body = stage.level.body.at(self.player.body.position);
        let catches = |i: &usize| !self.herd[*i].is_harmless() && self.shape.touches(&self.herd[*i], body);
        let catcher = self.near(body.bounds()).filter(|i| !popped.contains(i)).find(catches);
        if let Some(catcher) = catcher {
            (self.outcome, self.caught_by) = (Outcome::Lost, Some(catcher as u32));
            return events.push(Event::Caught);
        }
        self.split(popped, stage, events);
        (self.ticks_since_hit, self.wave_ticks) = (self.ticks_since_hit + 1, self.wave_ticks + 1);
        if self.herd.is_empty() {
            self.outcome = Outcome::Won;
            self.balls.clear();
            events.push(Event::WaveWon);
        } else if self.wave_ticks.is_multiple_of(TICK_RATE) && self.herd.len() <= CROWD {
            self.flush_out_hiders(stage, events);
        }
    }

    fn move_herd(&mut self, stage: &Stage) {
        self.grid.sort(&self.herd);
        let (forces, grid) = (self.forces(stage, &self.shape), &self.grid);
        let sorted = grid.sorted.par_iter().enumerate().with_min_len(BUNNIES_PER_TASK);
        self.herd = Arc::new(sorted.map(|(i, bunny)| forces.advance(*bunny, grid.overlap(i))).collect());
    }

    /// The bunnies that may reach into `region`, from the moment they have moved until any is removed.
    fn near(&self, region: Aabb) -> impl Iterator<Item = usize> {
        let tallest = if self.swarm.is_some() { Size::Small } else { Size::Large };
        let margin = Vec2::splat(tallest.height() + 1.0);
        self.grid.rows(region.min.xz() - margin, region.max.xz() + margin).flatten()
    }

    fn hear_hops(&self, events: &mut Vec<Event>) {
        let reach = if self.herd.len() > CROWD { EARSHOT / 3.0 } else { EARSHOT };
        let ear = self.player.body.position;
        let near = self.near(Aabb::centred(ear, Vec3::splat(reach))).map(|i| &self.herd[i]);
        let heard = near.filter(|bunny| bunny.just_landed() && bunny.position.distance(ear) < reach);
        events.extend(
            heard
                .take(MAX_HOPS_HEARD)
                .map(|bunny| Event::BunnyHopped { size: bunny.size, at: bunny.position }),
        );
    }

    fn split(&mut self, mut popped: Vec<usize>, stage: &Stage, events: &mut Vec<Event>) {
        // From the back, so that removing one does not move another.
        popped.sort_unstable();
        for i in popped.into_iter().rev() {
            let parent = Arc::make_mut(&mut self.herd).swap_remove(i);
            self.placing(stage, |placer, herd| herd.extend(placer.young(&parent)));
            self.tally.score += parent.size.points();
            (self.tally.hits, self.ticks_since_hit) = (self.tally.hits + 1, 0);
            let at = parent.pose().to_world(Vec3::Y * 0.4);
            events.push(Event::BunnyPopped { size: parent.size, at });
        }
    }

    /// Runs once a second. This is what lets a wave be finished in any level.
    fn flush_out_hiders(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let eye = stage.level.body.eye_at(self.player.body.position);
        self.placing(stage, |placer, herd| {
            for bunny in herd {
                let middle = bunny.pose().to_world(Vec3::Y * 0.4);
                let in_range = eye.distance(middle) < 0.5 * TUNING.ball_speed * TUNING.ball_life;
                bunny.unseen =
                    if in_range && stage.level.solids.is_clear(eye, middle) { 0 } else { bunny.unseen + 1 };
                if f32::from(bunny.unseen) >= TUNING.hiding_limit {
                    let left = std::mem::replace(bunny, placer.relocated(*bunny, &[], true));
                    events.extend(
                        [left, *bunny].map(|at| Event::BunnyBurrowed { size: at.size, at: at.position }),
                    );
                }
            }
        });
    }

    pub fn snapshot(&self) -> Snapshot {
        let balls = self.balls.iter().map(Ball::view).collect();
        let wave =
            WaveView { tally: self.tally, bunnies: self.herd.clone(), balls, caught_by: self.caught_by };
        let player = PlayerView { reload: self.reload as u8, ..self.player.view() };
        Snapshot { tick: 0, outcome: self.outcome, players: vec![player], mode: ModeView::Bunnyroids(wave) }
    }

    pub fn hash_into(&self, hasher: &mut Xxh3Default) {
        super::hash_into(hasher, self);
        hasher.update(bytemuck::cast_slice(&self.herd));
    }
}

#[cfg(test)]
mod tests;
