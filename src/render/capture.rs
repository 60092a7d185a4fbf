//! Frame captures through RenderDoc's in-application API.

pub use platform::Capture;

#[cfg(not(target_os = "macos"))]
mod platform {
    use std::path::{Path, PathBuf};
    use std::ptr::null;

    use anyhow::{Context, Result};
    use renderdoc::{RenderDoc, V110};

    pub struct Capture(RenderDoc<V110>);

    impl Capture {
        /// Starts capturing whatever is drawn, into a file whose name starts with `stem`.
        pub fn begin(stem: &Path) -> Result<Self> {
            let mut api = RenderDoc::<V110>::new().ok().context(
                "RenderDoc is not loaded: install it, and start the game from it or with --renderdoc",
            )?;
            api.set_log_file_path_template(stem);
            api.start_frame_capture(null(), null());
            Ok(Self(api))
        }

        /// Returns the capture's path.
        pub fn end(mut self) -> Result<PathBuf> {
            let index = self.0.get_num_captures();
            self.0.end_frame_capture(null(), null());
            let (path, _) = self.0.get_capture(index).context("RenderDoc saved no capture")?;
            Ok(path.to_string_lossy().trim_end_matches('\0').into())
        }
    }
}

#[cfg(target_os = "macos")]
mod platform {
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
}
