//! What is kept of a game: its recordings and its score.

use anyhow::Result;

use super::Session;
use crate::app::store::{Score, Store};
use crate::app::window::{FightArgs, Launch, PlayArgs};
use crate::game::Mode;

impl Session {
    /// A recording that was asked for has to start; the one that is always made need not.
    pub fn recorded(mut self, store: &Store) -> Result<Self> {
        if let Launch::Play(PlayArgs { record: Some(path), .. })
        | Launch::Fight(FightArgs { record: Some(path), .. }) = &self.launch
        {
            self.simulation.record(path)?;
        }
        let is_swarm = matches!(self.launch.mode(), Mode::Bunnyroids { swarm: Some(_) });
        if !is_swarm && !matches!(self.launch, Launch::Demo | Launch::Replay(_)) {
            let path = store.next_replay().map_err(Into::into);
            match path.and_then(|path| self.simulation.record(&path).map(|()| path)) {
                Ok(path) => self.recording = Some(path),
                Err(error) => self.note_trouble(format!("this game is not being recorded: {error:#}")),
            }
        }
        Ok(self)
    }

    /// Ends the recording and saves the score, once. Returns its place on its board.
    pub fn wrap_up(&mut self, store: &Store, name: &str) -> Option<usize> {
        let is_recorded = self.simulation.finish_recordings();
        let (board, tally) = self.board.take().zip(self.tally().filter(|tally| tally.score > 0))?;
        let score = Score::new(&board, name, tally.score, tally.wave);
        let (place, troubles) =
            match store.add_score(&score, self.recording.as_deref().filter(|_| is_recorded)) {
                Ok((place, troubles)) => (Some(place), troubles),
                Err(trouble) => (None, vec![trouble]),
            };
        for trouble in troubles {
            self.note_trouble(trouble);
        }
        place
    }
}
