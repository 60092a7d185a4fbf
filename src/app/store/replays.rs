//! The latest games, which are recorded without being asked.

use std::path::PathBuf;
use std::{fs, io};

use super::{Store, files_in, unique_name};

const RECENT_REPLAYS: usize = 20;

impl Store {
    pub fn replays_folder(&self) -> PathBuf {
        self.folder("replays")
    }

    /// Newest first.
    pub fn recent_replays(&self) -> Vec<PathBuf> {
        files_in(&self.replays_folder(), "replay").into_iter().rev().collect()
    }

    /// Where to record the game that is starting. Makes room by removing the oldest such recording.
    pub fn next_replay(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(self.replays_folder())?;
        let is_automatic =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("game-"));
        for old in self.recent_replays().into_iter().filter(is_automatic).skip(RECENT_REPLAYS - 1) {
            let _ = fs::remove_file(old);
        }
        Ok(self.replays_folder().join(format!("game-{}.replay", unique_name())))
    }
}
