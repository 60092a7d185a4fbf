//! How the game writes a file: as a draft beside it, which then takes its place.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const DRAFT_SUFFIX: &str = ".bunnyroids-draft";

/// Whatever happens, `path` holds either what it held or all that `write` wrote. A link is followed, and a
/// device or a folder is left alone. The file is returned open, to be added to.
pub fn replace_file(path: &Path, mut write: impl FnMut(&mut File) -> Result<()>) -> Result<File> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    ensure!(path.is_file() || !path.exists(), "it is not a file");
    let folder = path.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    loop {
        let mut draft =
            tempfile::Builder::new().suffix(DRAFT_SUFFIX).make_in(folder, |path| File::create_new(path))?;
        write(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        match draft.persist(&path) {
            // Another game, as it started, took this draft for a leftover.
            Err(failure) if !failure.file.path().exists() => {}
            result => return Ok(result.map_err(|failure| failure.error)?),
        }
    }
}

/// Removes the drafts that a killed game has left in `folder`.
pub fn clear_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().ends_with(DRAFT_SUFFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[test]
fn a_draft_that_is_cleared_while_it_is_written_is_written_again() {
    let (folder, mut attempts) = (tempfile::tempdir().unwrap(), 0);
    let write = |file: &mut File| {
        attempts += 1;
        if attempts == 1 {
            clear_drafts(folder.path());
        }
        Ok(std::io::Write::write_all(file, b"whole")?)
    };
    replace_file(&folder.path().join("file"), write).unwrap();
    assert_eq!((fs::read(folder.path().join("file")).unwrap(), attempts), (b"whole".to_vec(), 2));
}
