//! Opens a replay of any format. It keeps an index, and reads segments and levels on demand.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::chunks::{self, Chunk, Kind, MAX_INFLATED_FILES, Source};
use crate::assets::text::printable;
use crate::assets::{Blob, Bundle, ContentHash, Files};
use crate::game::{LoadedLevel, Mode, Setup, Snapshot};
use crate::level;
use crate::protocol::{
    Bytes, EnemyModel, File, Header, Manifest, ManifestDelta, Message, Segment, format1, format2,
};

/// A file is stored once but decoded for each of its names, so a small replay could name a great deal of work.
const MAX_REPEATED_FILES: usize = 256 << 20;

const TOO_SHORT: &str = "it is damaged: it ends before the game begins";

#[derive(Clone, Debug, PartialEq)]
pub struct ReplayInfo {
    pub mode: Mode,
    pub level_name: String,
    pub mods: Vec<String>,
    pub ticks: u32,
    /// How it stood at the end, unless that part is damaged.
    pub last: Option<Snapshot>,
}

/// Reads only the header, the heads of the chunks and the last segment.
pub fn summary(path: &Path) -> Result<ReplayInfo> {
    let mut source = open(path).with_context(|| cannot_play(path))?;
    let (format, header, setup) = read_header(&mut source).with_context(|| cannot_play(path))?;
    let level_name = printable(&header.level_name);
    let mods = header.mods.iter().map(|name| printable(name)).collect();
    let chunk = chunks::last_segment(&mut source);
    let segment = chunk.and_then(|chunk| chunk.read(&mut source, segment_decoder(format)).ok());
    let last = segment.and_then(|mut it| it.snapshots.pop()).filter(|it| it.is_valid(header.setup.mode()));
    let (ticks, last) = (chunk.map_or(0, |chunk| chunk.tick), last.as_ref().map(Into::into));
    Ok(ReplayInfo { mode: setup.mode, level_name, mods, ticks, last })
}

fn segment_decoder(format: u16) -> fn(&[u8]) -> Option<Segment> {
    match format {
        1 => format1::segment,
        2 => format2::segment,
        _ => Segment::decode,
    }
}

fn open(path: &Path) -> Result<BufReader<std::fs::File>> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    Ok(BufReader::new(std::fs::File::open(path)?))
}

fn cannot_play(path: &Path) -> String {
    format!("cannot play {}", path.display())
}

fn decode<M: Message + Default>(bytes: &[u8]) -> Option<M> {
    M::decode(bytes).ok()
}

/// Returns the format number first.
fn read_header(source: &mut dyn Source) -> Result<(u16, Header, Setup)> {
    let format = chunks::read_signature(source)?;
    let (chunk, _) = chunks::next(source)?.context(TOO_SHORT)?;
    ensure!(chunk.kind == Kind::HEADER, chunk.damaged());
    let header = chunk.read(source, if format == 1 { format1::header } else { decode })?;
    let setup = header.setup.to_game().context("its game mode needs a newer Bunnyroids")?;
    Ok((format, header, setup))
}

/// Where each record is.
#[derive(Default)]
struct Index {
    enemy_model: Option<Chunk>,
    levels: Vec<Chunk>,
    files: BTreeMap<ContentHash, Chunk>,
    /// Never empty. Each comes with the index of the level that it was played in.
    segments: Vec<(Chunk, usize)>,
}

impl Index {
    fn build(source: &mut dyn Source) -> Result<Self> {
        let mut index = Self::default();
        while let Some((chunk, body)) = chunks::next(source)? {
            let is_contiguous = match index.segments.last() {
                Some((last, _)) => (1..=Segment::MAX_TICKS).contains(&chunk.tick.saturating_sub(last.tick)),
                None => chunk.tick == 0 && index.levels.len() == 1,
            };
            match chunk.kind {
                Kind::ENEMY_MODEL if index.levels.is_empty() => index.enemy_model = Some(chunk),
                Kind::LEVEL => index.levels.push(chunk),
                Kind::SEGMENT if is_contiguous => index.segments.push((chunk, index.levels.len() - 1)),
                Kind::FILE => {
                    let hash = File::decode(Bytes::from(body)).ok().and_then(|file| file.content_hash());
                    index.files.insert(hash.ok_or_else(|| chunk.damaged())?, chunk);
                }
                Kind::HEADER | Kind::ENEMY_MODEL | Kind::SEGMENT => return Err(chunk.damaged()),
                _unknown => {}
            }
        }
        ensure!(!index.segments.is_empty(), TOO_SHORT);
        Ok(index)
    }
}

pub struct Replay {
    pub header: Header,
    pub setup: Setup,
    format: u16,
    source: Box<dyn Source>,
    index: Index,
    /// The manifest after this many level records, each of which is a delta from the one before.
    manifest: (usize, Manifest),
    /// The files of the last bundle read, and how many bytes each added by inflating.
    cached_files: BTreeMap<ContentHash, (Blob, usize)>,
}

impl Replay {
    /// Checks every checksum, so that damage is reported now and not during playback.
    pub fn open(path: &Path) -> Result<Self> {
        open(path).and_then(|source| Self::read(Box::new(source))).with_context(|| cannot_play(path))
    }

    pub fn read(mut source: Box<dyn Source>) -> Result<Self> {
        let (format, header, setup) = read_header(&mut source)?;
        let index = Index::build(&mut source)?;
        ensure!(index.enemy_model.is_some() == header.setup.has_enemy_model(), index.levels[0].damaged());
        let (manifest, cached_files) = Default::default();
        Ok(Self { header, setup, format, source, index, manifest, cached_files })
    }

    /// In ticks.
    pub fn length(&self) -> u32 {
        self.index.segments.last().map_or(0, |(chunk, _)| chunk.tick)
    }

    pub fn segment_count(&self) -> usize {
        self.index.segments.len()
    }

    /// The index of the segment that leads up to `tick`, or of the last.
    pub fn segment_at(&self, tick: u32) -> usize {
        self.index.segments.partition_point(|(chunk, _)| chunk.tick < tick).min(self.segment_count() - 1)
    }

    pub fn segment(&mut self, index: usize) -> Result<Segment> {
        let [previous, chunk] = [index.saturating_sub(1), index].map(|index| self.index.segments[index].0);
        let segment = chunk.read(&mut self.source, segment_decoder(self.format))?;
        ensure!(segment.is_valid([previous.tick, chunk.tick], &self.header), chunk.damaged());
        Ok(segment)
    }

    pub fn level_of(&self, segment: usize) -> usize {
        self.index.segments[segment].1
    }

    /// A level with problems loads as far as it can, as it did when it was recorded.
    pub fn loaded_level(&mut self, level: usize) -> Result<Arc<LoadedLevel>> {
        let chunk = self.index.levels[level];
        let bundle = if self.format == 1 {
            chunk.read(&mut self.source, format1::level)?
        } else {
            let manifest = self.manifest_of(level)?;
            self.bundle(&manifest, chunk)?
        };
        let prepare = if self.format == 1 { LoadedLevel::navigating_full_meshes } else { LoadedLevel::new };
        Ok(Arc::new(prepare(level::load(Files::in_memory(Arc::new(bundle))).level)))
    }

    /// The model, and the files that it is loaded from.
    pub fn enemy_model(&mut self) -> Result<Option<(EnemyModel, Bundle)>> {
        let Some(chunk) = self.index.enemy_model else { return Ok(None) };
        let (model, bundle) = if self.format == 1 {
            chunk.read(&mut self.source, format1::enemy_model)?
        } else {
            let model: EnemyModel = chunk.read(&mut self.source, decode)?;
            let manifest = Manifest::default().apply_delta(model.manifest.clone());
            (model, self.bundle(&manifest.ok_or_else(|| chunk.damaged())?, chunk)?)
        };
        ensure!(model.is_valid(), chunk.damaged());
        Ok(Some((model, bundle)))
    }

    fn manifest_of(&mut self, level: usize) -> Result<Manifest> {
        let cached = Some(std::mem::take(&mut self.manifest)).filter(|&(applied, _)| applied <= level + 1);
        let (applied, mut manifest) = cached.unwrap_or_default();
        for chunk in &self.index.levels[applied..=level] {
            let apply = |bytes: &[u8]| manifest.apply_delta(decode::<ManifestDelta>(bytes)?);
            manifest = chunk.read(&mut self.source, apply)?;
        }
        self.manifest = (level + 1, manifest.clone());
        Ok(manifest)
    }

    /// A file that is missing counts as damage to `owner`, the chunk that holds the manifest.
    fn bundle(&mut self, manifest: &Manifest, owner: Chunk) -> Result<Bundle> {
        let (mut cached, mut budget) = (std::mem::take(&mut self.cached_files), MAX_INFLATED_FILES);
        for hash in manifest.hashes() {
            let unpack = |bytes: &[u8]| {
                let file: File = decode(bytes)?;
                let blob = file.unpack(budget)?;
                let inflated = if file.is_deflated { blob.len() } else { 0 };
                Some((blob, inflated))
            };
            let (blob, inflated) = match (cached.remove(&hash), self.index.files.get(&hash)) {
                (Some(known), _) => known,
                (None, Some(chunk)) => chunk.read(&mut self.source, unpack)?,
                (None, None) => return Err(owner.damaged()),
            };
            budget = budget.checked_sub(inflated).ok_or_else(|| owner.damaged())?;
            self.cached_files.insert(hash, (blob, inflated));
        }
        let blobs = self.cached_files.iter().map(|(&hash, (blob, _))| (hash, blob.clone())).collect();
        let bundle = manifest.to_bundle(&blobs).ok_or_else(|| owner.damaged())?;
        let size = |blobs: Vec<&Blob>| blobs.iter().map(|blob| blob.len()).sum::<usize>();
        let repeated = size(bundle.files.values().collect()) - size(blobs.values().collect());
        ensure!(
            repeated <= MAX_REPEATED_FILES,
            "its level has over {} MiB of duplicate files",
            MAX_REPEATED_FILES >> 20
        );
        Ok(bundle)
    }
}
