//! The one rule for a file that the user names as an output: it is written atomically, never over a file that
//! the command reads, and only over an earlier output of its kind.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::atomic_write::{remove_temp_files, replace_file, resolved_target};

/// A path that may be written.
pub struct Output(PathBuf);

impl Output {
    /// It writes nothing, so call it before any long work. `is_earlier` recognises an earlier output, and
    /// `refusal` is the error for any other file. An empty file, as `mktemp` leaves, has nothing to lose.
    pub fn new<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
        is_earlier: impl FnOnce(&Path) -> bool,
        refusal: &str,
    ) -> Result<Self> {
        let path = resolved_target(path)?;
        ensure!(path.parent().is_some_and(Path::is_dir), "its folder does not exist");
        ensure_not_an_input(&path, inputs)?;
        let has_contents = path.metadata().is_ok_and(|file| file.len() > 0);
        ensure!(!has_contents || is_earlier(&path), "{refusal}");
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The bytes are ready beforehand, so that the temporary file exists only for a moment. The file is returned
    /// open, for appending.
    pub fn write(&self, bytes: &[u8]) -> Result<File> {
        remove_temp_files(&self.0.with_file_name(""));
        replace_file(&self.0, |file| Ok(file.write_all(bytes)?))
    }
}

/// For the inputs that the writer of `output` does not know of.
pub fn ensure_not_an_input<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(output) = output.canonicalize() else { return Ok(()) };
    let is_read = inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == output));
    ensure!(!is_read, "this command reads that file; choose another name");
    Ok(())
}
