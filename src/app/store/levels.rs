//! The user's own levels.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Store;

/// Writes a commented level to start from, but never over a file.
pub fn write_starter(path: &Path) -> io::Result<()> {
    File::create_new(path)?.write_all(include_bytes!("starter.level"))
}

impl Store {
    pub fn levels_folder(&self) -> PathBuf {
        self.folder("levels")
    }

    /// Starts a level under the first name that is free.
    pub fn new_level(&self) -> Result<PathBuf> {
        let mut paths = (1..).map(|number| self.levels_folder().join(format!("mine-{number}.level")));
        let path = paths.find(|path| !path.exists()).expect("numbers do not run out");
        let written = fs::create_dir_all(self.levels_folder()).and_then(|()| write_starter(&path));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
