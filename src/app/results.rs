//! Saves a game's results: its automatic replay, and its score.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::user_data::UserData;
use crate::game::{Mode, ModeView, Outcome, Snapshot};
use crate::session::{FinalState, GameConfig, Session};
use crate::storage::{HighScore, Storage};

/// A game that is left unfinished sooner than this was abandoned, and its replay is kept only as practice.
const MIN_REAL_GAME: Duration = Duration::from_secs(30);

pub struct Results {
    leaderboard: Option<String>,
    replay: Option<PathBuf>,
    /// Until the replay has been promoted from practice. Explore's never is.
    may_promote: bool,
}

impl Results {
    /// Starts the automatic recording. The game goes on without it after an error.
    pub fn start(config: &GameConfig, session: &mut Session, storage: &Storage) -> (Self, Result<()>) {
        let mode = session.simulation.mode();
        let is_recorded =
            !config.is_demo() && !matches!(mode, None | Some(Mode::Bunnyroids { swarm: Some(_) }));
        let replay = is_recorded.then(|| {
            let path = storage.replays.next_path()?;
            session.simulation.record(&path).map(|()| path)
        });
        let (replay, status) = match replay.transpose() {
            Ok(replay) => (replay, Ok(())),
            Err(error) => (None, Err(error.context("this game is not being recorded"))),
        };
        let may_promote = mode != Some(Mode::Explore);
        (Self { leaderboard: session.leaderboard.take(), replay, may_promote }, status)
    }

    /// Where it is being recorded, if it is.
    pub fn replay(&self) -> Option<PathBuf> {
        self.replay.clone()
    }

    /// The score to beat, and a message for each score that could not be read.
    pub fn best(&self, storage: &Storage) -> (Option<u32>, Vec<String>) {
        let Some(board) = &self.leaderboard else { return Default::default() };
        let (scores, errors) = storage.scores.load();
        (scores.iter().find(|score| score.board == *board).map(|score| score.points), errors)
    }

    /// Promotes the replay as soon as the game is a real one, so that a crash cannot leave it as practice.
    pub fn observe(&mut self, snapshot: &Snapshot, age: Duration, user: &UserData) {
        if (snapshot.outcome != Outcome::Playing || age >= MIN_REAL_GAME)
            && std::mem::take(&mut self.may_promote)
            && let Some(replay) = self.replay.clone()
        {
            user.queue(move |storage| {
                let error = storage.replays.promote(&replay).err();
                Vec::from_iter(error.map(|error| format!("cannot rename {}: {error}", replay.display())))
            });
        }
    }

    /// Returns the score's rank, if there is a score, and any warnings.
    pub fn save(
        self,
        final_state: &FinalState,
        name: &str,
        storage: &Storage,
    ) -> (Option<usize>, Vec<String>) {
        let score = match (&self.leaderboard, &final_state.snapshot.mode) {
            (Some(board), ModeView::Bunnyroids(wave)) => {
                HighScore::new(board, name, wave.tally.score, wave.tally.wave).taking(wave.ticks)
            }
            (Some(board), ModeView::Horde(run)) => {
                HighScore::new(board, name, run.tally.score, 0).taking(run.clock)
            }
            _ => return Default::default(),
        };
        let replay = self.replay.filter(|_| final_state.is_recorded).map(|path| storage.replays.find(&path));
        match (score.points > 0).then(|| storage.scores.add(&score, replay.as_deref())) {
            Some(Ok((rank, warnings))) => (Some(rank), warnings),
            Some(Err(error)) => (None, vec![error]),
            None => Default::default(),
        }
    }
}
