//! Two caches of pipelines: those that are alive, by what they were built from, and the driver's own, on disk.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use ash::vk;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::device::Device;
use super::owned::Owned;
use crate::assets::{WeakCache, replace_file};

/// The file is this, a checksum, and the driver's data. A driver ignores another's data, but may crash on
/// damaged data.
const MAGIC: &[u8] = b"bunnyroids pipelines 1\n";
/// A larger cache is started afresh. Most of it would be of old shaders.
const MAX_FILE_BYTES: usize = 64 << 20;

pub type Pipeline = Arc<Owned<vk::Pipeline>>;

pub struct PipelineCache {
    alive: WeakCache<u128, Owned<vk::Pipeline>>,
    driver: Owned<vk::PipelineCache>,
    file: Option<PathBuf>,
    builds: AtomicU64,
}

impl PipelineCache {
    pub fn open(device: &Arc<Device>, file: Option<PathBuf>) -> Result<Self> {
        let bytes = file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(unwrapped(&bytes).unwrap_or_default());
        let driver = Owned::new(device, "pipeline cache", &info)?;
        Ok(Self { alive: WeakCache::new(), driver, file, builds: AtomicU64::new(0) })
    }

    /// `inputs` are all that the pipeline is built from.
    pub fn get_or_build(
        &self,
        inputs: &[&[u8]],
        build: impl FnOnce(vk::PipelineCache) -> Result<Owned<vk::Pipeline>>,
    ) -> Result<Pipeline> {
        let mut hasher = Xxh3::new();
        inputs.iter().for_each(|input| hasher.update(input));
        if let Some(pipeline) = self.alive.get(&hasher.digest128()).next() {
            return Ok(pipeline);
        }
        self.builds.fetch_add(1, Ordering::Relaxed);
        Ok(self.alive.insert(hasher.digest128(), build(self.driver.raw)?))
    }

    pub fn builds(&self) -> u64 {
        self.builds.load(Ordering::Relaxed)
    }

    /// A failure costs only time at the next start, so it is not passed on.
    pub fn save(&self) {
        let Some(path) = self.file.as_ref().filter(|_| self.builds() > 0) else {
            return;
        };
        let write = || {
            // SAFETY: the cache is this device's, and the driver synchronises it.
            let data = unsafe { self.driver.device.raw.get_pipeline_cache_data(self.driver.raw) }?;
            path.parent().map(std::fs::create_dir_all).transpose()?;
            replace_file(path, |file| Ok(file.write_all(&wrapped(&data))?))
        };
        if let Err(error) = write() {
            log::debug!("cannot write {}: {error:#}", path.display());
        }
    }
}

fn wrapped(data: &[u8]) -> Vec<u8> {
    [MAGIC, &xxh3_64(data).to_le_bytes(), data].concat()
}

fn unwrapped(file: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    (data.len() <= MAX_FILE_BYTES && xxh3_64(data) == u64::from_le_bytes(*checksum)).then_some(data)
}

#[test]
fn a_cut_or_damaged_file_never_reaches_the_driver() {
    let file = wrapped(b"pipelines");
    assert_eq!(unwrapped(&file), Some(&b"pipelines"[..]));
    for at in 0..file.len() {
        let mut damaged = file.clone();
        damaged[at] ^= 1;
        assert_eq!((unwrapped(&file[..at]), unwrapped(&damaged)), (None, None));
    }
}
