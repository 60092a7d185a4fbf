//! What is kept of a game: its replay among the recent ones, and its score.

use std::path::PathBuf;

use anyhow::Result;

use crate::game::{Mode, ModeView, Outcome, Snapshot, TICK_RATE};
use crate::session::{GameConfig, Session, Summary};
use crate::storage::{Score, Storage};

/// A game that is left unfinished sooner than this was abandoned, and its replay is kept only as practice.
const MIN_REAL_GAME_TICKS: u32 = 30 * TICK_RATE;

pub struct Results {
    leaderboard: Option<String>,
    replay: Option<PathBuf>,
    is_explore: bool,
    /// Whether a wave or a match has been played to its end.
    has_had_outcome: bool,
}

impl Results {
    /// Starts the automatic recording. The game goes on without it after an error.
    pub fn start(config: &GameConfig, session: &mut Session, storage: &Storage) -> (Self, Result<()>) {
        let is_recorded =
            !config.is_demo() && !matches!(config.mode(), None | Some(Mode::Bunnyroids { swarm: Some(_) }));
        let replay = is_recorded.then(|| {
            let path = storage.replays.next_path()?;
            session.simulation.record(&path).map(|()| path)
        });
        let (replay, status) = match replay.transpose() {
            Ok(replay) => (replay, Ok(())),
            Err(error) => (None, Err(error.context("this game is not being recorded"))),
        };
        let is_explore = config.mode() == Some(Mode::Explore);
        (Self { leaderboard: session.leaderboard.take(), replay, is_explore, has_had_outcome: false }, status)
    }

    pub fn observe(&mut self, snapshot: &Snapshot) {
        self.has_had_outcome |= snapshot.outcome != Outcome::Playing;
    }

    /// Returns the score's rank, if there is a score, and any warnings.
    pub fn save(self, summary: &Summary, name: &str, storage: &Storage) -> (Option<usize>, Vec<String>) {
        let (mut rank, mut warnings) = (None, Vec::new());
        if let (Some(leaderboard), ModeView::Bunnyroids(wave)) = (&self.leaderboard, &summary.snapshot.mode)
            && wave.tally.score > 0
        {
            let score = Score::new(leaderboard, name, wave.tally.score, wave.tally.wave);
            (rank, warnings) =
                match storage.scores.add(&score, self.replay.as_deref().filter(|_| summary.is_recorded)) {
                    Ok((rank, warnings)) => (Some(rank), warnings),
                    Err(error) => (None, vec![error]),
                };
        }
        let is_real_game = !self.is_explore && (self.has_had_outcome || summary.ticks >= MIN_REAL_GAME_TICKS);
        if let Some(replay) = self.replay.filter(|_| is_real_game)
            && let Err(error) = storage.replays.promote(&replay)
        {
            warnings.push(format!("cannot rename {}: {error}", replay.display()));
        }
        (rank, warnings)
    }
}
