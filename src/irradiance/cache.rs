//! The volumes of the levels that were played last, on disk by their content hash. Any of them may be deleted.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};

use crate::assets::replace_file;
use crate::scene::IrradianceVolume;

const EXTENSION: &str = "irradiance";
const MAX_FILES: usize = 24;
/// Unpacked. No volume is as large.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub struct VolumeCache {
    pub folder: PathBuf,
}

impl VolumeCache {
    fn path(&self, hash: u128) -> PathBuf {
        self.folder.join(format!("{hash:032x}.{EXTENSION}"))
    }

    /// zlib's checksum tells a damaged file, which is as good as none.
    pub fn get(&self, hash: u128) -> Option<IrradianceVolume> {
        let bytes = decompress_to_vec_zlib_with_limit(&fs::read(self.path(hash)).ok()?, MAX_BYTES).ok()?;
        let touch = fs::File::options().append(true).open(self.path(hash));
        let _ = touch.and_then(|file| file.set_modified(std::time::SystemTime::now()));
        postcard::from_bytes(&bytes).ok()
    }

    /// It removes those that were used longest ago.
    pub fn put(&self, hash: u128, volume: &IrradianceVolume) -> Result<()> {
        let bytes = compress_to_vec_zlib(&postcard::to_stdvec(volume)?, 1);
        fs::create_dir_all(&self.folder)?;
        replace_file(&self.path(hash), |file| Ok(file.write_all(&bytes)?))?;
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(fs::metadata(path).and_then(|it| it.modified()).ok())
        });
        Ok(paths.iter().skip(MAX_FILES).try_for_each(fs::remove_file)?)
    }
}
