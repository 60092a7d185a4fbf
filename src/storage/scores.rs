//! High scores. Each is a file of its own, so two games at once cannot lose one, and damage costs only one.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{files_in, timestamp, unique_name, write_atomically};
use super::toml_file::{read_toml, write_toml};

/// Version 1 reads as it is. Version 2 added `character`.
const VERSION: u32 = 2;
/// How many scores of each leaderboard are shown, and keep their replays.
pub const TOP: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HighScore {
    version: u32,
    /// The name of its leaderboard, which says all that makes one game differ from another.
    pub board: String,
    pub name: String,
    /// In a mode that has characters.
    pub character: Option<String>,
    pub points: u32,
    /// 0 in Horde.
    pub wave: u32,
    /// How long the game took. Of two equal scores, the quicker is better. An old score has none, and comes last.
    pub ticks: Option<u32>,
    pub time: String,
    #[serde(skip)]
    pub replay: Option<PathBuf>,
}

impl HighScore {
    pub fn new(board: &str, name: &str, points: u32, wave: u32) -> Self {
        Self {
            version: VERSION,
            board: board.to_owned(),
            name: name.to_owned(),
            character: None,
            points,
            wave,
            ticks: None,
            time: timestamp(),
            replay: None,
        }
    }

    pub fn taking(self, ticks: u32) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    pub fn played_as(self, character: Option<String>) -> Self {
        Self { character, ..self }
    }

    /// The best is the least.
    fn standing(&self) -> (Reverse<u32>, u32) {
        (Reverse(self.points), self.ticks.unwrap_or(u32::MAX))
    }
}

#[derive(Clone)]
pub struct Leaderboards {
    pub(super) folder: PathBuf,
}

impl Leaderboards {
    /// By board, best first; and a message for each file that could not be read.
    pub fn load(&self) -> (Vec<HighScore>, Vec<String>) {
        let (mut scores, mut errors) = (Vec::new(), Vec::new());
        for path in files_in(&self.folder, "toml") {
            let replay = Some(path.with_extension("replay")).filter(|replay| replay.exists());
            match read_toml::<HighScore>(&path, VERSION) {
                Ok(None) => {}
                Ok(Some(file)) => {
                    scores.push(HighScore { replay, ..file.value });
                    errors.extend(file.warning);
                }
                Err(error) => errors.push(error),
            }
        }
        scores.sort_by_key(|score| (score.board.clone(), score.standing()));
        (scores, errors)
    }

    /// Returns its rank on its leaderboard, from 1, and a message for each other score that was found damaged.
    pub fn add(&self, score: &HighScore, replay: Option<&Path>) -> Result<(usize, Vec<String>), String> {
        let (mut rivals, errors) = self.load();
        rivals.retain(|rival| rival.board == score.board);
        let rank = 1 + rivals.iter().filter(|rival| rival.standing() <= score.standing()).count();
        let path = self.folder.join(format!("{}-{}.toml", unique_name(), score.points));
        write_toml(&path, &toml::to_string(score).map_err(|error| error.to_string())?)?;
        if let Some(replay) = replay
            && rank <= TOP
        {
            let copied = fs::read(replay)
                .map_err(Into::into)
                .and_then(|bytes| write_atomically(&path.with_extension("replay"), &bytes));
            if let Err(error) = copied {
                log::warn!("cannot keep the replay of this score: {error:#}");
            }
            for pushed_off in rivals.iter().skip(TOP - 1).filter_map(|rival| rival.replay.as_ref()) {
                let _ = fs::remove_file(pushed_off);
            }
        }
        Ok((rank, errors))
    }
}
