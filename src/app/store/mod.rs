//! The user's own files: settings, scores, replays and levels. Trouble with them never stops play.

mod any_case;
mod crash;
mod levels;
mod replays;
mod scores;
mod settings;
mod toml_file;
mod toml_update;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use any_case::variant_named;
pub use levels::write_starter;
pub use scores::{Score, TOP};
pub use settings::Settings;

use crate::assets::{clear_drafts, replace_file};

#[derive(Clone)]
pub struct Store {
    config: PathBuf,
    data: PathBuf,
}

/// Now, in UTC, like `2030-01-31T18:30:00.123Z`.
fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

/// Sorts by time, and is not shared with another running game.
fn unique_name() -> String {
    format!("{}-{}", timestamp().replace([':', '.'], "-"), std::process::id())
}

impl Store {
    /// The platform's usual folders, or `BUNNYROIDS_HOME` for both.
    pub fn locate() -> Self {
        match (std::env::var_os("BUNNYROIDS_HOME"), directories::ProjectDirs::from("", "", "Bunnyroids")) {
            (None, Some(folders)) => {
                Self { config: folders.config_dir().into(), data: folders.data_dir().into() }
            }
            (home, _) => Self::at(Path::new(&home.unwrap_or(".bunnyroids".into()))),
        }
    }

    pub fn at(home: &Path) -> Self {
        Self { config: home.into(), data: home.into() }
    }

    /// Removes the temporary files that a killed game has left.
    pub fn clear_drafts(&self) {
        for folder in [&self.config, &self.data, &self.folder("scores"), &self.replays_folder()] {
            clear_drafts(folder);
        }
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.data.join(name)
    }
}

/// Sorted by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)))
        .collect();
    paths.sort();
    paths
}

fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    replace_file(path, |file| Ok(file.write_all(bytes)?)).map(drop)
}

#[cfg(test)]
mod tests;
