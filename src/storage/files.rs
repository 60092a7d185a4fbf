//! Naming, listing and writing files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::assets::replace_file;

/// Now, in UTC, like `2030-01-31T18:30:00.123Z`.
pub(super) fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

/// Sorts by time, and is not shared with another running game.
pub(super) fn unique_name() -> String {
    format!("{}-{}", timestamp().replace([':', '.'], "-"), std::process::id())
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

pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    replace_file(path, |file| Ok(file.write_all(bytes)?)).map(drop)
}
