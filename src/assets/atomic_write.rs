//! Atomic file writes: to a temporary file in the same folder, which is then renamed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const TEMP_SUFFIX: &str = ".bunnyroids-draft";

/// After a crash, `path` holds either its old contents or all that `write` wrote. A symbolic link is
/// followed, and a device or a folder is refused. The file is returned open, for appending.
pub fn replace_file(path: &Path, mut write: impl FnMut(&mut File) -> Result<()>) -> Result<File> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    ensure!(path.is_file() || !path.exists(), "it is not a file");
    let folder = path.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    loop {
        let mut temp =
            tempfile::Builder::new().suffix(TEMP_SUFFIX).make_in(folder, |path| File::create_new(path))?;
        write(temp.as_file_mut())?;
        if let Ok(old) = fs::metadata(&path) {
            // Some file systems have no permissions.
            let _ = temp.as_file().set_permissions(old.permissions());
        }
        temp.as_file().sync_all()?;
        match temp.persist(&path) {
            // Another process's `remove_temp_files` removed the temporary file, so write it again.
            Err(failure) if !failure.file.path().exists() => {}
            result => return Ok(result.map_err(|failure| failure.error)?),
        }
    }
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
        Ok(std::io::Write::write_all(file, b"whole")?)
    };
    replace_file(&folder.path().join("file"), write).unwrap();
    assert_eq!((fs::read(folder.path().join("file")).unwrap(), attempts), (b"whole".to_vec(), 2));
}
