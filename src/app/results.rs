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
        let may_promote = config.mode() != Some(Mode::Explore);
        (Self { leaderboard: session.leaderboard.take(), replay, may_promote }, status)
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
        let (Some(leaderboard), ModeView::Bunnyroids(wave)) = (&self.leaderboard, &final_state.snapshot.mode)
        else {
            return Default::default();
        };
        let score = HighScore::new(leaderboard, name, wave.tally.score, wave.tally.wave);
        let replay = self.replay.filter(|_| final_state.is_recorded).map(|path| storage.replays.find(&path));
        match (score.points > 0).then(|| storage.scores.add(&score, replay.as_deref())) {
            Some(Ok((rank, warnings))) => (Some(rank), warnings),
            Some(Err(error)) => (None, vec![error]),
            None => Default::default(),
        }
    }
}
