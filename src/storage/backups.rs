//! Earlier versions of the levels that the editor has changed. The editor saves each edit at once, and its undo
//! history ends when it closes, so these are what remains.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::{files_in, has_contents, safe_name, write_atomically};

/// For each level and each reason. Reasons are counted apart, so that one session's deletions cannot push out the
/// level as it was opened.
const KEPT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BackupReason {
    Opened,
    /// An edit was about to remove much of the level.
    Deletion,
    /// Another backup was about to be restored.
    Restore,
}

impl BackupReason {
    const ALL: [Self; 3] = [Self::Opened, Self::Deletion, Self::Restore];

    /// The end of a backup's name.
    fn word(self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Deletion => "deletion",
            Self::Restore => "restore",
        }
    }
}

/// An exact copy of a level's file, named `LEVEL-PATHHASH-NUMBER-REASON.level`.
#[derive(Debug)]
pub struct Backup {
    pub path: PathBuf,
    pub reason: BackupReason,
    /// Later backups have higher numbers, whatever the clock does.
    number: u32,
}

#[derive(Clone)]
pub struct Backups {
    pub folder: PathBuf,
}

impl Backups {
    /// Those of this level, newest first.
    pub fn list(&self, level: &Path) -> Vec<Backup> {
        let prefix = name_prefix(level);
        let parse = |path: PathBuf| {
            let (number, word) = path.file_stem()?.to_str()?.strip_prefix(&prefix)?.split_once('-')?;
            let reason = BackupReason::ALL.into_iter().find(|reason| reason.word() == word)?;
            Some(Backup { number: number.parse().ok()?, reason, path })
        };
        let mut backups: Vec<_> = files_in(&self.folder, "level").into_iter().filter_map(parse).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.number));
        backups
    }

    /// Keeps `bytes` as a version of `level`. The same version is kept once, so reopening a level pushes out nothing.
    pub fn keep(&self, level: &Path, bytes: &[u8], reason: BackupReason) -> Result<()> {
        let older = self.list(level);
        let is_known = older.first().is_some_and(|newest| has_contents(&newest.path, bytes));
        if bytes.is_empty() || is_known && reason != BackupReason::Opened {
            return Ok(());
        }
        let number = older.first().map_or(1, |newest| newest.number.saturating_add(1));
        let path = self.folder.join(format!("{}{number}-{}.level", name_prefix(level), reason.word()));
        write_atomically(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        let alike = older.into_iter().filter(|old| old.reason == reason && old.path != path);
        let (copies, others): (Vec<_>, Vec<_>) = alike.partition(|old| has_contents(&old.path, bytes));
        for old in copies.iter().chain(others.iter().skip(KEPT - 1)) {
            let _ = fs::remove_file(&old.path);
        }
        Ok(())
    }
}

/// The hash tells apart levels of one name in different folders.
fn name_prefix(level: &Path) -> String {
    let path = level.canonicalize().unwrap_or_else(|_| level.to_owned());
    let hash = blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex();
    format!("{}-{}-", safe_name(&path.file_stem().unwrap_or_default().to_string_lossy()), &hash[..12])
}

#[test]
fn neither_reopening_nor_deletions_nor_a_namesake_push_out_a_level_as_it_was_opened() {
    let home = tempfile::tempdir().unwrap();
    let backups = Backups { folder: home.path().join("backups") };
    let [level, namesake] = ["a", "b"].map(|folder| home.path().join(folder).join("pit.level"));
    backups.keep(&level, b"whole", BackupReason::Opened).unwrap();
    for number in 0..KEPT + 2 {
        let text = number.to_string();
        backups.keep(&level, text.as_bytes(), BackupReason::Deletion).unwrap();
        backups.keep(&level, b"# emptied", BackupReason::Opened).unwrap();
        backups.keep(&namesake, text.as_bytes(), BackupReason::Opened).unwrap();
    }
    let texts = |level| -> Vec<_> {
        let opened = backups.list(level).into_iter().filter(|it| it.reason == BackupReason::Opened);
        opened.map(|it| fs::read_to_string(it.path).unwrap()).collect()
    };
    assert_eq!(texts(&level), ["# emptied", "whole"]);
    assert_eq!(texts(&namesake), Vec::from_iter((2..KEPT + 2).rev().map(|number| number.to_string())));
    assert_eq!(backups.list(&level).len(), KEPT + 2);
}
