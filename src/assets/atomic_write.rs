//! Atomic file writes: to a temporary file in the same folder, which is then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::{NamedTempFile, PersistError};

const TEMP_SUFFIX: &str = ".bunnyroids-draft";
/// How long to wait before each new try at a rename. A virus scanner or an indexer opens each new file for a
/// moment, and Windows cannot rename a file while they hold it.
const RETRY_WAITS_MS: [u64; 9] = [2, 5, 10, 25, 50, 100, 200, 400, 800];

type Renamed = Result<File, PersistError>;

/// After a crash, `path` holds either its old contents or all that `write` wrote. A symbolic link is
/// followed, and a device or a folder is refused. The file is returned open, for appending.
pub fn replace_file(path: &Path, write: impl FnMut(&mut File) -> Result<()>) -> Result<File> {
    let path = resolved_target(path)?;
    write_and_rename(&path, write, |temp| temp.persist(&path), std::thread::sleep)
}

/// The file appears whole or not at all. It fails with `AlreadyExists` rather than replace anything.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let write = |file: &mut File| file.write_all(bytes);
    write_and_rename(&path, write, |temp| temp.persist_noclobber(&path), std::thread::sleep).map(drop)
}

/// The absolute path that a write to `path` would replace.
pub(super) fn resolved_target(path: &Path) -> Result<PathBuf> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    ensure!(path.is_file() || !path.exists(), "it is not a file");
    Ok(path)
}

/// `path` is absolute.
fn write_and_rename<E: From<io::Error>>(
    path: &Path,
    mut write: impl FnMut(&mut File) -> Result<(), E>,
    mut rename: impl FnMut(NamedTempFile) -> Renamed,
    mut wait: impl FnMut(Duration),
) -> Result<File, E> {
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder =
        folder.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))?;
    loop {
        let mut temp =
            tempfile::Builder::new().suffix(TEMP_SUFFIX).make_in(folder, |path| File::create_new(path))?;
        write(temp.as_file_mut())?;
        if let Ok(old) = fs::metadata(path) {
            // Some file systems have no permissions.
            let _ = temp.as_file().set_permissions(old.permissions());
        }
        temp.as_file().sync_all()?;
        let mut renamed = rename(temp);
        for milliseconds in RETRY_WAITS_MS {
            renamed = match renamed {
                Err(failure) if is_held(&failure.error) => {
                    wait(Duration::from_millis(milliseconds));
                    rename(failure.file)
                }
                settled => settled,
            };
        }
        match renamed {
            // Another process's `remove_temp_files` removed the temporary file, so write it again.
            Err(failure) if !failure.file.path().exists() => {}
            result => return Ok(result.map_err(|failure| failure.error)?),
        }
    }
}

/// Whether another program may have the file open.
fn is_held(error: &io::Error) -> bool {
    // These are Windows' ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    (cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33)))
        || error.kind() == io::ErrorKind::ResourceBusy
}

/// The path of the lowest number, from 1, that no file has.
pub fn first_free_path(path_of: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path_of).find(|path| !path.exists()).expect("numbers do not run out")
}

/// Removes the temporary files that a killed process has left in `folder`.
pub fn remove_temp_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().ends_with(TEMP_SUFFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[test]
fn a_temporary_file_that_is_removed_during_the_write_is_written_again() {
    let (folder, mut attempts) = (tempfile::tempdir().unwrap(), 0);
    let write = |file: &mut File| {
        attempts += 1;
        if attempts == 1 {
            remove_temp_files(folder.path());
        }
        Ok(file.write_all(b"whole")?)
    };
    replace_file(&folder.path().join("file"), write).unwrap();
    assert_eq!((fs::read(folder.path().join("file")).unwrap(), attempts), (b"whole".to_vec(), 2));
}

#[test]
fn a_rename_is_tried_again_while_the_file_is_held_but_not_for_ever() {
    let held: fn() -> io::Error =
        || if cfg!(windows) { io::Error::from_raw_os_error(32) } else { io::ErrorKind::ResourceBusy.into() };
    let save = |mut failures: u32, error: fn() -> io::Error| {
        let (folder, mut waits) = (tempfile::tempdir().unwrap(), 0);
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let rename = |file: NamedTempFile| match failures.checked_sub(1) {
            Some(left) => {
                failures = left;
                Err(PersistError { error: error(), file })
            }
            None => file.persist(&path),
        };
        let is_saved = write_and_rename(&path, |file| file.write_all(b"new"), rename, |_| waits += 1).is_ok();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no temporary file is left");
        (is_saved, fs::read_to_string(path).unwrap(), waits)
    };
    assert_eq!(save(3, held), (true, "new".into(), 3));
    assert_eq!(save(u32::MAX, held), (false, "old".into(), RETRY_WAITS_MS.len()));
    assert_eq!(save(1, || io::ErrorKind::StorageFull.into()), (false, "old".into(), 0));
}

#[test]
fn a_created_file_replaces_nothing_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    create_file(&path, b"first").unwrap();
    assert_eq!(create_file(&path, b"second").unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    assert_eq!((fs::read(path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (b"first".into(), 1));
}
