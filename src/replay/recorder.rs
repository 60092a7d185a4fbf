//! Writes a replay as the game goes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};

use super::chunks::{self, Kind};
use super::reel::{REEL_TICKS, TICKS_PER_SNAPSHOT, short_hash};
use super::{Header, Input, Reel, StoredBunny};
use crate::assets::{Bundle, BunnyModel, clear_drafts, is_model_name, replace_file};
use crate::game::{Event, Mode, Roster, Snapshot};

/// Each save of a level adds all its files again, so a long spell of editing ends its recording here.
const MAX_BYTES_FOR_A_RELOAD: u64 = 128 << 20;

/// What one tick came to.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub snapshot: &'a Snapshot,
    pub events: &'a [Event],
    pub roster: &'a Roster,
    /// The inputs and the state hash that they gave, if the rules run here.
    pub proof: Option<(&'a [Input], u64)>,
}

pub struct Recorder {
    path: PathBuf,
    file: File,
    level_writer: Option<JoinHandle<Result<()>>>,
    reel: Reel,
    /// Numbered from the start of the recording.
    latest: Snapshot,
    roster: Roster,
}

impl Recorder {
    /// A file that is already there stays until the new one can be played.
    pub fn create(
        path: &Path,
        header: &Header,
        level: &Bundle,
        bunny: Option<&BunnyModel>,
        (snapshot, roster): (&Snapshot, &Roster),
    ) -> Result<Self> {
        ensure!(
            !matches!(header.setup.mode, Mode::Bunnyroids { swarm: Some(_) }),
            "a swarm cannot be recorded"
        );
        let latest = Snapshot { tick: 0, ..snapshot.clone() };
        let reel = Reel::starting_with(latest.clone(), roster.clone());
        clear_drafts(&Path::new(".").join(path).with_file_name(""));
        let file = replace_file(path, |file| {
            ensure!(!is_level_or_model(path), "that would overwrite a level or a model");
            chunks::write_signature(file)?;
            chunks::write(file, Kind::Header, 0, header)?;
            if let Some(bunny) = bunny {
                chunks::write(file, Kind::Bunny, 0, &StoredBunny::of(bunny))?;
            }
            chunks::write(file, Kind::Level, 0, level)?;
            chunks::write(file, Kind::Reel, 0, &reel)
        });
        let file = file.with_context(|| cannot_record(path))?;
        Ok(Self { level_writer: None, path: path.to_owned(), file, reel, latest, roster: roster.clone() })
    }

    pub fn add(&mut self, Tick { snapshot, events, roster, proof }: Tick) -> Result<()> {
        let tick = self.latest.tick + 1;
        self.latest = Snapshot { tick, ..snapshot.clone() };
        self.reel.events.extend(events.iter().map(|&event| (tick, event)));
        if *roster != self.roster {
            self.roster = roster.clone();
            self.reel.rosters.push((tick, roster.clone()));
        }
        if let Some((inputs, state_hash)) = proof {
            self.reel.inputs.push(inputs.to_vec());
            self.reel.hashes.push(short_hash(state_hash));
        }
        if tick.is_multiple_of(REEL_TICKS) {
            return self.flush();
        }
        if tick.is_multiple_of(TICKS_PER_SNAPSHOT) {
            self.reel.snapshots.push(self.latest.clone());
        }
        Ok(())
    }

    /// Compressing a level takes longer than a frame, so it is written on a thread.
    pub fn reload(&mut self, level: &Bundle) -> Result<()> {
        self.flush()?;
        ensure!(
            self.file.metadata()?.len() < MAX_BYTES_FOR_A_RELOAD,
            "{} has grown past 128 MiB",
            self.path.display()
        );
        let mut file = self.file.try_clone()?;
        let tick = self.latest.tick;
        let level = level.clone();
        self.level_writer =
            Some(std::thread::spawn(move || chunks::write(&mut file, Kind::Level, tick, &level)));
        Ok(())
    }

    /// Writes all that has been added. After an error the file takes no more.
    pub fn flush(&mut self) -> Result<()> {
        if let Some(Ok(written)) = self.level_writer.take().map(JoinHandle::join) {
            written.with_context(|| cannot_record(&self.path))?;
        }
        let next = Reel::starting_with(self.latest.clone(), self.roster.clone());
        let mut reel = std::mem::replace(&mut self.reel, next);
        if reel.snapshots[0].tick == self.latest.tick {
            return Ok(());
        }
        reel.snapshots.pop_if(|last| last.tick == self.latest.tick);
        reel.snapshots.push(self.latest.clone());
        let written = chunks::write(&mut self.file, Kind::Reel, self.latest.tick, &reel);
        written.with_context(|| cannot_record(&self.path))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            log::warn!("{error:#}");
        }
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to {}", path.display())
}

fn is_level_or_model(path: &Path) -> bool {
    let name = path.canonicalize().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".level") || is_model_name(&name)
}
