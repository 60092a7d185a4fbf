//! Naming, listing and writing files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use chrono::{SecondsFormat, Utc};

use crate::assets::replace_file;

/// Now, in UTC, like `2030-01-31T18:30:00.123Z`.
pub(super) fn timestamp() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// Sorts by time, and is not shared with another running game or with another call in the same millisecond.
pub(super) fn unique_name() -> String {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    format!("{}-{}-{call}", timestamp().replace([':', '.'], "-"), std::process::id())
}

/// A short part of a file's name that every system allows, from any text.
pub(super) fn safe_name(name: &str) -> String {
    name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

/// It reads the file only if the size is right.
pub(super) fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|read| read == bytes)
}

/// In any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Sorted by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| has_extension(path, &[extension])).collect();
    paths.sort();
    paths
}

/// `folder`, and those under it to this depth. Hidden ones are left out.
pub fn folders_under(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take_while(|_| depth > 0);
    let is_shown = |entry: &fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut inner: Vec<_> =
        entries.filter(is_shown).map(|entry| entry.path()).filter(|it| it.is_dir()).collect();
    inner.sort();
    [folder.to_owned()].into_iter().chain(inner.iter().flat_map(|it| folders_under(it, depth - 1))).collect()
}

pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    replace_file(path, |file| Ok(file.write_all(bytes)?)).map(drop)
}

#[test]
fn names_made_in_one_millisecond_differ() {
    let names: std::collections::BTreeSet<_> = (0..100).map(|_| unique_name()).collect();
    assert_eq!(names.len(), 100);
}

#[test]
fn a_timestamp_has_the_form_that_released_scores_have() {
    assert_eq!(timestamp().replace(|c: char| c.is_ascii_digit(), "0"), "0000-00-00T00:00:00.000Z");
}
