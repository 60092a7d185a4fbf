//! The replays that a game is being recorded to. One that fails is dropped, and the game goes on.

use std::path::Path;

use anyhow::Result;

use crate::assets::Consent;
use crate::game::{Event, PlayerId, Roster, Snapshot};
use crate::level::Level;
use crate::protocol::{self, Header, Setup, Step};
use crate::replay::{Recorder, Tick};

#[derive(Default)]
pub struct Recordings {
    recorders: Vec<Recorder>,
    has_failed: bool,
    /// Kept until it has been shown.
    failure: Option<String>,
}

impl Recordings {
    pub fn start(&mut self, recorder: Recorder) {
        self.recorders.push(recorder);
    }

    /// Records what a player who has joined sees from now on. It can be watched, but not verified.
    pub fn start_as_guest(
        &mut self,
        path: &Path,
        (setup, me): (Setup, PlayerId),
        level: &Level,
        (snapshot, roster): (&Snapshot, &Roster),
    ) -> Result<()> {
        let (level_name, mods) = (level.name.clone(), level.rules.mods.clone());
        let header = Header { setup, level_name, mods, players: vec![me], ..Header::default() };
        let files = level.bundle.share(&Consent::default())?;
        self.start(Recorder::create(path, &header, &files, &level.rules, None, (snapshot.into(), roster))?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.recorders.is_empty()
    }

    /// `step` is present if this machine runs the game.
    pub fn add(&mut self, source: &Snapshot, events: &[Event], roster: &Roster, step: Option<&Step>) {
        if !self.is_empty() {
            let (snapshot, events) = protocol::quantise_tick(source, events);
            self.each(|recorder| {
                recorder.add(Tick { snapshot: &snapshot, source, events: &events, roster, step })
            });
        }
    }

    /// For a level that was received, which has no files from this machine's disk.
    pub fn reload(&mut self, level: &Level) {
        self.reload_with_consent(level, &Consent::default());
    }

    /// A level that may not be shared ends the recordings, which keep all that came before it.
    pub fn reload_with_consent(&mut self, level: &Level, consent: &Consent) {
        match level.bundle.share(consent) {
            Ok(files) => self.each(|recorder| recorder.reload(&files, &level.rules)),
            Err(outside) => self.each(|recorder| {
                recorder.finish()?;
                Err(anyhow::Error::new(outside.clone()).context("cannot record this level"))
            }),
        }
    }

    /// Waits for the writer threads, and returns whether every file is complete.
    pub fn finish(&mut self) -> bool {
        self.each(Recorder::finish);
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

impl Drop for Recordings {
    fn drop(&mut self) {
        self.finish();
    }
}
