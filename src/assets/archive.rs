//! A zip on the disk, whose entries are unpacked one at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::Blob;

const MAX_ENTRIES: usize = 50_000;

pub type Archive = ZipArchive<BufReader<File>>;

pub fn damaged(error: zip::result::ZipError) -> io::Error {
    io::Error::other(format!("it is damaged, or not a zip ({error})"))
}

/// It reads only the list of entries.
pub fn open(path: &Path) -> io::Result<Archive> {
    let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(damaged)?;
    if archive.len() > MAX_ENTRIES {
        return Err(io::Error::other(format!("it has more than the limit of {MAX_ENTRIES} files")));
    }
    Ok(archive)
}

/// `admit` is given the size first, and may refuse it.
pub fn unpack(
    archive: &mut Archive,
    index: usize,
    admit: impl FnOnce(u64) -> io::Result<()>,
) -> io::Result<Blob> {
    let (entry, mut bytes) = (archive.by_index(index)?, Vec::new());
    let size = entry.size();
    admit(size)?;
    // The size is only what the zip claims.
    entry.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != size {
        return Err(io::Error::other("the zip is damaged"));
    }
    Ok(Blob::new(bytes))
}
