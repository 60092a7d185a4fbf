//! The files that a game is being written to. One that fails is given up, and the game goes on.

use anyhow::Result;

use crate::assets::Bundle;
use crate::replay::{Recorder, Tick};

#[derive(Default)]
pub struct Recordings {
    recorders: Vec<Recorder>,
    has_failed: bool,
    /// Until a window has shown it.
    failure: Option<String>,
}

impl Recordings {
    pub fn start(&mut self, recorder: Recorder) {
        self.recorders.push(recorder);
    }

    pub fn is_empty(&self) -> bool {
        self.recorders.is_empty()
    }

    pub fn add(&mut self, tick: Tick) {
        self.each(|recorder| recorder.add(tick));
    }

    pub fn reload(&mut self, level: &Bundle) {
        self.each(|recorder| recorder.reload(level));
    }

    /// Says whether every file is complete.
    pub fn finish(&mut self) -> bool {
        self.each(Recorder::flush);
        self.recorders.clear();
        !self.has_failed
    }

    pub fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    fn each(&mut self, mut write: impl FnMut(&mut Recorder) -> Result<()>) {
        self.recorders.retain_mut(|recorder| {
            let Err(error) = write(recorder) else { return true };
            let failure = self.failure.insert(format!("{error:#}; the replay ends here"));
            log::warn!("{failure}");
            self.has_failed = true;
            false
        });
    }
}
