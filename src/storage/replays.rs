//! The recent replays, which are recorded automatically.
//!
//! Games, practice and the editor's play-tests are counted apart, so that one kind never pushes out another.
//! Any other recording starts as practice, and is promoted as soon as it counts as a real game.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{files_in, unique_name};

/// Only files with this prefix are pruned, so renaming a replay keeps it.
const PREFIX: &str = "game-";
const PRACTICE_SUFFIX: &str = "-practice.replay";
const PLAY_TEST_SUFFIX: &str = "-test-practice.replay";
/// What some system does not allow in a file's name.
const RESERVED: &str = r#"/\:*?"<>|"#;
const GAMES_KEPT: usize = 20;
const PRACTICE_KEPT: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Game,
    Practice,
    PlayTest,
}

impl Kind {
    fn of(path: &Path) -> Self {
        match name_of(path) {
            name if name.ends_with(PLAY_TEST_SUFFIX) => Self::PlayTest,
            name if name.ends_with(PRACTICE_SUFFIX) => Self::Practice,
            _ => Self::Game,
        }
    }
}

#[derive(Clone)]
pub struct RecentReplays {
    pub folder: PathBuf,
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn promoted(practice: &Path) -> PathBuf {
    practice.with_file_name(name_of(practice).replace(PRACTICE_SUFFIX, ".replay"))
}

impl RecentReplays {
    /// By name, which puts the automatic ones newest first.
    pub fn list(&self) -> Vec<PathBuf> {
        files_in(&self.folder, "replay").into_iter().rev().collect()
    }

    /// Where to record the game that is starting. It makes room by removing the oldest practice.
    pub fn next_path(&self) -> io::Result<PathBuf> {
        self.make_room(Kind::Practice, PRACTICE_SUFFIX)
    }

    /// Where to record a play-test. It makes room by removing the oldest play-test.
    pub fn next_play_test_path(&self) -> io::Result<PathBuf> {
        self.make_room(Kind::PlayTest, PLAY_TEST_SUFFIX)
    }

    fn make_room(&self, kind: Kind, suffix: &str) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.folder)?;
        self.keep_newest(PRACTICE_KEPT - 1, kind);
        Ok(self.folder.join(format!("{PREFIX}{}{suffix}", unique_name())))
    }

    /// Counts a recording from [`Self::next_path`] among the real games. It may still be open.
    pub fn promote(&self, practice: &Path) -> io::Result<()> {
        fs::rename(practice, promoted(practice))?;
        self.keep_newest(GAMES_KEPT, Kind::Game);
        Ok(())
    }

    /// Where a recording from [`Self::next_path`] is now.
    pub fn find(&self, practice: &Path) -> PathBuf {
        if practice.exists() { practice.to_owned() } else { promoted(practice) }
    }

    /// Whether it is safe from being pruned.
    pub fn is_kept(path: &Path) -> bool {
        !name_of(path).starts_with(PREFIX)
    }

    /// A name under which it would be kept: its own, if it is.
    pub fn name_to_keep(path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem.strip_prefix(PREFIX)
            .map_or(stem.to_string(), |time| format!("kept-{}", time.trim_end_matches("-practice")))
    }

    /// It is then kept. No other file is replaced.
    pub fn rename(&self, path: &Path, name: &str) -> Result<(), String> {
        let name = name.trim();
        let renamed = self.folder.join(format!("{name}.replay"));
        if name.is_empty() || name.contains(|c: char| c.is_control() || RESERVED.contains(c)) {
            Err(format!("Give it a name with none of {RESERVED}"))
        } else if name.starts_with(PREFIX) {
            Err(format!("A name that starts with `{PREFIX}` would not be kept"))
        } else if renamed != path && renamed.exists() {
            Err(format!("There is already a replay named {name}"))
        } else {
            fs::rename(path, renamed).map_err(|error| format!("Cannot rename {}: {error}", path.display()))
        }
    }

    fn keep_newest(&self, count: usize, kind: Kind) {
        let is_counted = |path: &PathBuf| !Self::is_kept(path) && Kind::of(path) == kind;
        for old in self.list().into_iter().filter(is_counted).skip(count) {
            let _ = fs::remove_file(old);
        }
    }
}
