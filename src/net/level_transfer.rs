//! Sends a level with its models and textures, from memory to memory. Each file crosses once in a game.
//!
//! The stream is reliable and ordered, so the server knows which files a client holds without asking.
//! Compressing, decompressing and loading run on worker threads.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use indexmap::IndexMap;

use super::error::{NetError, Violation};
use super::stream::StreamSender;
use super::transfer::Incoming;
use crate::assets::{Blob, Bundle, ContentHash, Files, Shareable};
use crate::game::LoadedLevel;
use crate::level;
use crate::protocol::{Bytes, Chunk, Compatibility, File, LevelHeader, Manifest, Message, Setup};
use crate::rules::Rules;

const MAX_LEVEL_BYTES: usize = 64 << 20;
const MAX_TRANSFER_BYTES: usize = MAX_LEVEL_BYTES + (1 << 20);
/// A client keeps the files of earlier versions of the level up to this total.
const MAX_CACHE_BYTES: usize = 2 * MAX_LEVEL_BYTES;
/// Added to each file's size, which also bounds the number of files.
const FILE_OVERHEAD: usize = 128;
/// What a transfer that waits for the loader counts as, at least.
const MIN_WAITING_COST: usize = 128 << 10;

fn cost(blob: &Blob) -> usize {
    blob.len() + FILE_OVERHEAD
}

fn level_bytes(level: &Bundle) -> usize {
    level.files.iter().map(|(name, blob)| name.len() + cost(blob)).sum()
}

struct PackedFile {
    cost: usize,
    /// A length-prefixed [`File`], once the worker has compressed it.
    message: OnceLock<Bytes>,
}

/// One version of the host's level, shared by every upload.
#[derive(Default)]
pub struct PackedLevel {
    setup: Setup,
    compatibility: Compatibility,
    pub version: u32,
    manifest: Manifest,
    files: BTreeMap<ContentHash, Arc<PackedFile>>,
}

pub fn check_level_size(level: &Bundle) -> Result<(), NetError> {
    let bytes = level_bytes(level);
    if bytes > MAX_LEVEL_BYTES {
        let (mib, limit_mib) = (bytes.div_ceil(1 << 20), MAX_LEVEL_BYTES >> 20);
        return Err(NetError::LevelTooLarge { name: level.main.clone(), mib, limit_mib });
    }
    Ok(())
}

impl PackedLevel {
    /// Returns at once. A worker compresses the files that `previous` does not have.
    pub fn new(setup: Setup, level: &Shareable, rules: &Rules, previous: &Self) -> Result<Self, NetError> {
        check_level_size(level)?;
        let (mut files, mut jobs) = (BTreeMap::new(), Vec::new());
        for blob in level.files.values() {
            files.entry(blob.hash()).or_insert_with(|| {
                previous.files.get(&blob.hash()).cloned().unwrap_or_else(|| {
                    let file = Arc::new(PackedFile { cost: cost(blob), message: OnceLock::new() });
                    jobs.push((blob.clone(), file.clone()));
                    file
                })
            });
        }
        thread::spawn(move || {
            for (blob, file) in jobs {
                file.message.get_or_init(|| File::compressed(&blob).encode_length_delimited_to_vec().into());
            }
        });
        Ok(Self {
            setup,
            compatibility: Compatibility::new(setup, rules),
            version: previous.version + 1,
            manifest: Manifest::of(level),
            files,
        })
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    #[cfg(test)]
    pub fn wait_until_packed(&self) {
        for file in self.files.values() {
            file.message.wait();
        }
    }
}

/// The server's end, for one client.
#[derive(Default)]
pub struct Upload {
    /// The version being sent, or last sent.
    level: Arc<PackedLevel>,
    /// The cost of each file that the client holds once this transfer ends.
    client_files: IndexMap<ContentHash, usize>,
    /// The header and files of a transfer that waits for the worker.
    planned: Option<(Bytes, Vec<Arc<PackedFile>>)>,
}

impl Upload {
    /// A transfer always runs to its end before one for the `latest`
    /// level begins, so a client gets in however often the host saves.
    pub fn feed(&mut self, latest: &Arc<PackedLevel>, stream: &mut StreamSender) {
        if self.planned.is_none() && !stream.has_unsent(false) && !Arc::ptr_eq(&self.level, latest) {
            self.plan(latest);
        }
        let is_packed = |file: &Arc<PackedFile>| file.message.get().is_some();
        if let Some((header, files)) = self.planned.take_if(|(_, files)| files.iter().all(is_packed)) {
            let files = files.iter().filter_map(|file| file.message.get().cloned());
            stream.push(false, [header].into_iter().chain(files).collect());
        }
    }

    fn plan(&mut self, level: &Arc<PackedLevel>) {
        let mut missing = Vec::new();
        for (&hash, file) in &level.files {
            if self.client_files.insert(hash, file.cost).is_none() {
                missing.push(file.clone());
            }
        }
        let evict_unused = self.client_files.values().sum::<usize>() > MAX_CACHE_BYTES;
        if evict_unused {
            self.client_files.retain(|hash, _| level.files.contains_key(hash));
        }
        let manifest = level.manifest.delta_from(&self.level.manifest);
        let header = LevelHeader {
            setup: level.setup,
            manifest,
            evict_unused,
            version: level.version,
            compatibility: level.compatibility,
        };
        self.planned = Some((header.encode_length_delimited_to_vec().into(), missing));
        self.level = level.clone();
    }
}

/// What a client has been sent so far.
#[derive(Default)]
pub struct FileCache {
    version: u32,
    compatibility: Compatibility,
    manifest: Manifest,
    files: BTreeMap<ContentHash, Blob>,
}

impl FileCache {
    /// Unpacks one transfer. `None` if it is malformed, passes a limit, or has a file with the wrong hash.
    pub fn unpack(&mut self, mut transfer: Bytes) -> Option<(Setup, Bundle)> {
        let header = LevelHeader::decode_length_delimited(&mut transfer).ok()?;
        let setup = Some(header.setup).filter(Setup::is_multiplayer)?;
        self.manifest = std::mem::take(&mut self.manifest).apply_delta(header.manifest)?;
        self.version = header.version;
        self.compatibility = header.compatibility;
        if header.evict_unused {
            let used = self.manifest.hashes();
            self.files.retain(|hash, _| used.contains(hash));
        }
        let cached: usize = self.files.values().map(cost).sum();
        let mut budget = MAX_LEVEL_BYTES.min(MAX_CACHE_BYTES - cached);
        while !transfer.is_empty() {
            let blob = File::decode_length_delimited(&mut transfer).ok()?.unpack(budget)?;
            budget = budget.checked_sub(cost(&blob))?;
            self.files.insert(blob.hash(), blob);
        }
        let bundle = self.manifest.to_bundle(&self.files)?;
        (level_bytes(&bundle) <= MAX_LEVEL_BYTES).then_some((setup, bundle))
    }

    /// Unpacks every transfer, and loads the level of the last.
    fn load(mut self, transfers: Vec<Vec<u8>>) -> Result<(Self, ReceivedLevel), String> {
        let unpacked = transfers.into_iter().try_fold(None, |_, bytes| self.unpack(bytes.into()).map(Some));
        let (setup, bundle) = unpacked.flatten().ok_or("it came damaged")?;
        let loaded = level::load(Files::in_memory(Arc::new(bundle)));
        if !loaded.is_usable {
            return Err(loaded.problems.to_string());
        }
        if let Err(mismatch) = self.compatibility.check(&loaded.level.rules) {
            return Err(format!("the host runs another version of Bunnyroids: {mismatch}"));
        }
        let loaded = LoadedLevel::new(loaded.level);
        if setup.is_lockstep() {
            loaded.ground();
        }
        Ok((self, (setup, Arc::new(loaded))))
    }
}

pub type ReceivedLevel = (Setup, Arc<LoadedLevel>);

/// The client's end.
#[derive(Default)]
pub struct Download {
    /// Of the last level that was returned.
    pub version: u32,
    transfer: Incoming,
    /// Transfers that wait for the loader.
    complete: Vec<Vec<u8>>,
    /// Moved to the loader thread while that runs.
    cache: FileCache,
    loader: Option<JoinHandle<Result<(FileCache, ReceivedLevel), String>>>,
}

impl Download {
    pub fn add(&mut self, chunk: Chunk) -> Result<(), Violation> {
        // Bounds both the number and the size of the transfers that wait.
        let waiting =
            || self.complete.iter().map(|transfer| transfer.len().max(MIN_WAITING_COST)).sum::<usize>();
        if chunk.transfer_bytes.is_some() && waiting() > MAX_CACHE_BYTES {
            return Err(Violation::Flood);
        }
        self.complete.extend(self.transfer.add(&chunk, MAX_TRANSFER_BYTES)?);
        Ok(())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.loader.is_some() { 1.0 } else { self.transfer.progress() }
    }

    pub fn is_loading(&self) -> bool {
        self.loader.as_ref().is_some_and(|loader| !loader.is_finished())
    }

    /// Returns a level once, when it has loaded.
    pub fn poll(&mut self) -> Result<Option<ReceivedLevel>, NetError> {
        let mut level = None;
        if let Some(loader) = self.loader.take_if(|loader| loader.is_finished()) {
            let result = loader.join().unwrap_or_else(|_| Err("the loader failed".to_owned()));
            let (cache, loaded) = result.map_err(|reason| NetError::BadLevel { reason })?;
            (self.version, self.cache, level) = (cache.version, cache, Some(loaded));
        }
        if self.loader.is_none() && !self.complete.is_empty() {
            let (cache, transfers) = (std::mem::take(&mut self.cache), std::mem::take(&mut self.complete));
            self.loader = Some(thread::spawn(move || cache.load(transfers)));
        }
        Ok(level)
    }
}
