//! The user's own files: settings, the profile, scores, replays, mods, levels and their backups. An error here never stops play.

mod backups;
mod files;
mod profile;
mod replays;
mod scores;
mod settings;
mod toml_file;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use backups::{BackupReason, Backups};
pub use files::{files_in, folders_under, has_extension};
use files::{has_contents, safe_name, timestamp, write_atomically};
use profile::ProfileFile;
pub use profile::{FeatCount, Profile, RunChoice, RunRecord};
pub use replays::RecentReplays;
use scores::Leaderboards;
pub use scores::{HighScore, TOP};
use settings::SettingsFile;
pub use settings::{CrosshairColour, CrosshairShape, Settings};

use crate::assets::{Shareable, create_file, first_free_path, remove_temp_files};

const STARTER: &[u8] = include_bytes!("starter.level");

#[derive(Clone)]
pub struct Storage {
    pub settings: SettingsFile,
    pub profile: ProfileFile,
    pub scores: Leaderboards,
    pub replays: RecentReplays,
    pub backups: Backups,
    /// The folder of the user's own levels.
    pub levels: PathBuf,
    /// The folder of the user's own mods.
    pub mods: PathBuf,
    /// The folder of what is safe to delete: compiled pipelines, and levels' ambient light.
    pub cache: PathBuf,
    /// The folder of the keys by which a host knows this player again. One matters for two minutes after a crash.
    pub keys: PathBuf,
    config: PathBuf,
    data: PathBuf,
}

impl Storage {
    /// The platform's standard folders, or `BUNNYROIDS_HOME` for everything.
    pub fn locate() -> Self {
        match (std::env::var_os("BUNNYROIDS_HOME"), directories::ProjectDirs::from("", "", "Bunnyroids")) {
            (None, Some(folders)) => Self::new(folders.config_dir(), folders.data_dir(), folders.cache_dir()),
            (home, _) => Self::at(Path::new(&home.unwrap_or(".bunnyroids".into()))),
        }
    }

    pub fn at(home: &Path) -> Self {
        Self::new(home, home, &home.join("cache"))
    }

    fn new(config: &Path, data: &Path, cache: &Path) -> Self {
        Self {
            settings: SettingsFile { path: config.join("settings.toml") },
            profile: ProfileFile { path: data.join("profile.toml") },
            scores: Leaderboards { folder: data.join("scores") },
            replays: RecentReplays { folder: data.join("replays") },
            backups: Backups { folder: data.join("backups") },
            levels: data.join("levels"),
            mods: data.join("mods"),
            cache: cache.into(),
            keys: cache.join("keys"),
            config: config.into(),
            data: data.into(),
        }
    }

    /// Removes the temporary files that a killed game has left.
    pub fn remove_temp_files(&self) {
        for folder in [
            &self.config,
            &self.data,
            &self.levels,
            &self.scores.folder,
            &self.replays.folder,
            &self.backups.folder,
            &self.cache,
        ] {
            remove_temp_files(folder);
        }
    }

    /// Writes the starter level under the first name that is free.
    pub fn new_level(&self) -> Result<PathBuf> {
        self.add_level("mine", STARTER)
    }

    /// Writes a level under `name`, with the first number that is free.
    pub fn add_level(&self, name: &str, text: &[u8]) -> Result<PathBuf> {
        self.add_to_levels(name, "level", text)
    }

    /// Keeps a level that was received, as a zip. It replaces no other, and the same level is kept once.
    pub fn keep_level(&self, name: &str, bundle: &Shareable) -> Result<PathBuf> {
        let mut zip = io::Cursor::new(Vec::new());
        bundle.pack(&mut zip)?;
        let zip = zip.into_inner();
        match files_in(&self.levels, "zip").into_iter().find(|path| has_contents(path, &zip)) {
            Some(kept) => Ok(kept),
            None => self.add_to_levels(name, "zip", &zip),
        }
    }

    fn add_to_levels(&self, name: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        // With a number, no name is empty or one that Windows reserves.
        let name = safe_name(name);
        let path = first_free_path(|number| self.levels.join(format!("{name}-{number}.{extension}")));
        write_atomically(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Installs a panic hook that writes a log and prints its path.
    pub fn log_crashes(&self) {
        let path = self.data.join("crash.log");
        std::panic::set_hook(Box::new(move |panic| {
            let version = env!("CARGO_PKG_VERSION");
            let trace = std::backtrace::Backtrace::force_capture();
            let report = format!("Bunnyroids {version}, {}\n{panic}\n{trace}\n", timestamp());
            let details = match write_atomically(&path, report.as_bytes()) {
                Ok(()) => format!(" The log is in {}", path.display()),
                Err(_) => format!("\n{report}"),
            };
            // `eprintln!` would panic again on a closed pipe, and so abort.
            let _ = writeln!(io::stderr(), "error: Bunnyroids crashed.{details}");
        }));
    }
}

/// Writes a commented level to start from. It never overwrites a file.
pub fn write_starter(path: &Path) -> io::Result<()> {
    create_file(path, STARTER)
}

#[cfg(test)]
mod tests;
