//! Frame captures through RenderDoc's in-application API.

use std::path::{Path, PathBuf};
use std::ptr::null;

use anyhow::{Context, Result};
use renderdoc::{RenderDoc, V110};

pub struct Capture(RenderDoc<V110>);

impl Capture {
    /// Starts capturing whatever is drawn, into a file whose name starts with `stem`.
    pub fn begin(stem: &Path) -> Result<Self> {
        let mut api = RenderDoc::<V110>::new()
            .ok()
            .context("RenderDoc is not loaded: install it, and start the game from it or with --renderdoc")?;
        api.set_log_file_path_template(stem);
        api.start_frame_capture(null(), null());
        Ok(Self(api))
    }

    /// Returns the file.
    pub fn end(mut self) -> Result<PathBuf> {
        let index = self.0.get_num_captures();
        self.0.end_frame_capture(null(), null());
        let (path, _) = self.0.get_capture(index).context("RenderDoc saved no capture")?;
        Ok(path.to_string_lossy().trim_end_matches('\0').into())
    }
}
