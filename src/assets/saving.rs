//! How the game writes a file.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Whatever happens, `path` holds either what it held or all that `write` wrote. A link is followed, and a
/// device or a folder is left alone. The file is returned open, to be added to.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<File> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    ensure!(path.is_file() || !path.exists(), "it is not a file");
    let folder = path.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(&path).map_err(|failure| failure.error)?)
}
