//! A running game's log. Its lines are the events that the tests wait for, so they keep the game's own pace.

use std::process::Command;

use tempfile::NamedTempFile;

use crate::common::eventually;

/// The game logs these at the start of each frame, and at the end of each tick.
const FRAME: &str = "trace: the last frame took";
const TICK: &str = "trace: a tick took";

pub struct Log(NamedTempFile);

impl Log {
    pub fn of(game: &mut Command) -> Self {
        let file = NamedTempFile::new().unwrap();
        game.env("RUST_LOG", "bunnyroids=trace").stderr(file.reopen().unwrap());
        Self(file)
    }

    /// Without the line of each frame and tick.
    pub fn text(&self) -> String {
        self.whole().split_inclusive('\n').filter(|line| !line.starts_with("trace: ")).collect()
    }

    fn whole(&self) -> String {
        std::fs::read_to_string(self.0.path()).unwrap()
    }

    pub fn count(&self, text: &str) -> usize {
        self.whole().matches(text).count()
    }

    /// The address that the game listens on.
    pub fn address(&self) -> String {
        eventually("the address", || {
            Some(self.text().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        })
    }

    pub fn await_count(&self, text: &str, count: usize) {
        eventually(&format!("{count} of `{text}`"), || (self.count(text) >= count).then_some(()));
    }

    /// Waits for the end of a frame that reads its input after this call. The next to start may have read it
    /// already, and the one after that has ended when a third starts.
    pub fn await_frame(&self) {
        self.await_count(FRAME, self.count(FRAME) + 3);
    }

    pub fn await_ticks(&self, count: usize) {
        self.await_count(TICK, self.count(TICK) + count);
    }
}

/// A test that fails shows what its game said.
impl Drop for Log {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The game's log:\n{}", self.text());
        }
    }
}
