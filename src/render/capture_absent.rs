//! Stands in for `capture.rs` on macOS, where RenderDoc does not run.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub enum Capture {}

impl Capture {
    pub fn begin(_stem: &Path) -> Result<Self> {
        bail!("RenderDoc does not run on macOS; use Xcode's Metal debugger")
    }

    pub fn end(self) -> Result<PathBuf> {
        match self {}
    }
}
