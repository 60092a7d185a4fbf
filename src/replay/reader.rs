//! Opens a replay. Only an index stays in memory; reels and levels are read when they are asked for.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::chunks::{self, Chunk, Kind, Source};
use super::reel::REEL_TICKS;
use super::{Header, Reel, StoredBunny};
use crate::assets::text::printable;
use crate::assets::{BunnyModel, Files};
use crate::game::{LoadedLevel, Mode};
use crate::geom::TriangleSet;
use crate::level;

const TOO_SHORT: &str = "it is damaged: it ends before the game begins";

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub mode: Mode,
    pub level_name: String,
    pub ticks: u32,
}

/// Reads only the header and the heads of the chunks.
pub fn summary(path: &Path) -> Result<Summary> {
    let mut source = open(path).with_context(|| cannot_play(path))?;
    let Header { setup, level_name, .. } = read_header(&mut source).with_context(|| cannot_play(path))?;
    Ok(Summary {
        mode: setup.mode,
        level_name: printable(&level_name),
        ticks: chunks::last_tick(&mut source),
    })
}

fn open(path: &Path) -> Result<BufReader<File>> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    Ok(BufReader::new(File::open(path)?))
}

fn cannot_play(path: &Path) -> String {
    format!("cannot play {}", path.display())
}

fn read_header(source: &mut dyn Source) -> Result<Header> {
    chunks::read_signature(source)?;
    let chunk = chunks::next(source)?.context(TOO_SHORT)?;
    ensure!(chunk.head.kind == Kind::Header, chunk.damaged());
    let header: Header = chunk.read(source)?;
    ensure!(!matches!(header.setup.mode, Mode::Bunnyroids { swarm: Some(_) }), chunk.damaged());
    Ok(header)
}

pub struct Replay {
    pub header: Header,
    source: Box<dyn Source>,
    bunny: Option<Chunk>,
    levels: Vec<Chunk>,
    /// Never empty. Each has the number of the level that it was played in.
    reels: Vec<(Chunk, usize)>,
}

impl Replay {
    /// Checks every checksum, so damage shows now and not in mid-play.
    pub fn open(path: &Path) -> Result<Self> {
        open(path).and_then(|source| Self::read(Box::new(source))).with_context(|| cannot_play(path))
    }

    pub(super) fn read(mut source: Box<dyn Source>) -> Result<Self> {
        let header = read_header(&mut source)?;
        let mut bunny = None;
        let mut levels = Vec::new();
        let mut reels = Vec::<(Chunk, usize)>::new();
        while let Some(chunk) = chunks::next(&mut source)? {
            let follows_on = match reels.last() {
                Some((last, _)) => (1..=REEL_TICKS).contains(&chunk.head.tick.saturating_sub(last.head.tick)),
                None => chunk.head.tick == 0 && levels.len() == 1,
            };
            match chunk.head.kind {
                Kind::Bunny if levels.is_empty() => bunny = Some(chunk),
                Kind::Level => levels.push(chunk),
                Kind::Reel if follows_on => reels.push((chunk, levels.len() - 1)),
                _ => return Err(chunk.damaged()),
            }
        }
        ensure!(!reels.is_empty(), TOO_SHORT);
        let needs_bunny = matches!(header.setup.mode, Mode::Bunnyroids { .. });
        ensure!(bunny.is_some() == needs_bunny, levels[0].damaged());
        Ok(Self { header, source, bunny, levels, reels })
    }

    /// In ticks.
    pub fn length(&self) -> u32 {
        self.reels.last().map_or(0, |(chunk, _)| chunk.head.tick)
    }

    /// The number of the reel that leads up to `tick`, or of the last.
    pub fn reel_at(&self, tick: u32) -> usize {
        self.reels.partition_point(|(chunk, _)| chunk.head.tick < tick).min(self.reels.len() - 1)
    }

    pub fn reel(&mut self, number: usize) -> Result<Reel> {
        let chunk = self.reels[number].0;
        let reel: Reel = chunk.read(&mut self.source)?;
        let ticks = [self.reels[number.saturating_sub(1)].0.head.tick, chunk.head.tick];
        let is_valid = reel.is_valid(ticks, self.header.setup.mode, self.header.rules_version.is_some());
        ensure!(is_valid, chunk.damaged());
        Ok(reel)
    }

    pub fn level_of(&self, reel: usize) -> usize {
        self.reels[reel].1
    }

    /// A level with problems plays as far as it could be read, as it did when it was recorded.
    pub fn loaded_level(&mut self, level: usize) -> Result<Arc<LoadedLevel>> {
        let bundle = self.levels[level].read(&mut self.source)?;
        Ok(Arc::new(LoadedLevel::new(level::load(Files::in_memory(bundle)).level)))
    }

    fn stored_bunny(&mut self) -> Result<Option<StoredBunny>> {
        let Some(chunk) = self.bunny else { return Ok(None) };
        let bunny: StoredBunny = chunk.read(&mut self.source)?;
        ensure!(bunny.is_valid(), chunk.damaged());
        Ok(Some(bunny))
    }

    pub fn bunny(&mut self) -> Result<Option<BunnyModel>> {
        let load = |bunny: StoredBunny| BunnyModel::load(Files::in_memory(bunny.bundle), bunny.yaw);
        self.stored_bunny()?
            .map(load)
            .transpose()
            .map_err(|problems| anyhow!("its bunny is unusable: {problems}"))
    }

    pub(super) fn hit_shape(&mut self) -> Result<Option<Arc<TriangleSet>>> {
        Ok(self.stored_bunny()?.map(|bunny| Arc::new(TriangleSet::new(bunny.hit_shape))))
    }
}
