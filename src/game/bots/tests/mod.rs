//! Whole games played by bots.

mod autopilot;
mod behaviour;
mod duels;
mod items;
mod movers;
mod openarena;
mod teams;
mod volumes;

use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::game::testing::*;
use crate::game::{Game, MatchRules, Mode, Outcome, Setup, ticks};

const ARENAS: [&str; 3] = ["foundry", "skyway", "ramparts"];

struct BotGame {
    game: Game,
    bots: Vec<Bot>,
    snapshot: Snapshot,
    events: Vec<Event>,
}

impl BotGame {
    fn new(mode: Mode, loaded: &Arc<LoadedLevel>, skills: &[Skill], seed: u64) -> Self {
        let mut game = Game::new(Setup { mode, seed }, loaded.clone(), || bunny_model().hit_shape.clone());
        let bots: Vec<Bot> = skills.iter().zip(0..).map(|(&skill, id)| Bot::new(id, skill, seed)).collect();
        for bot in &bots {
            game.join(bot.id);
        }
        Self { snapshot: game.snapshot(), game, bots, events: Vec::new() }
    }

    /// A match that does not end.
    fn fight(loaded: &Arc<LoadedLevel>, skills: &[Skill], seed: u64) -> Self {
        Self::new(
            Mode::Fighters(MatchRules { frags: u16::MAX, seconds: 86_400, ..MatchRules::DEFAULT }),
            loaded,
            skills,
            seed,
        )
    }

    fn tick(&mut self) {
        let think =
            |bot: &mut Bot| (bot.id, bot.think(&self.snapshot, &self.events, self.game.placed_level()));
        let commands: Vec<_> = self.bots.iter_mut().map(think).collect();
        self.events = self.game.step(&commands);
        self.snapshot = self.game.snapshot();
    }

    /// Until the game ends or the time is up.
    fn play(&mut self, seconds: f32) -> Outcome {
        for _ in 0..ticks(seconds) {
            if self.snapshot.outcome == Outcome::Playing {
                self.tick();
            }
        }
        self.snapshot.outcome
    }

    fn frags(&self, i: usize) -> u16 {
        self.snapshot.players[i].score.frags
    }
}
