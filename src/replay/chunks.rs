//! The file's framing, which is the same in every format: a signature, then one checksummed chunk per record.
//!
//! A chunk's head has its own checksum, so that a damaged length is not mistaken for a truncated file.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::protocol::{REPLAY_FORMAT, Segment};

const MAGIC: &[u8; 18] = b"Bunnyroids replay\n";
const HEAD_BYTES: usize = 18;
/// How many bytes the deflated files of one replay may add up to. Later files are stored uncompressed, so a
/// small replay cannot inflate to a huge level.
pub const MAX_INFLATED_FILES: usize = 64 << 20;

pub trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

/// Which record a chunk holds. A reader skips the kinds that it does not know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind(pub u8);

impl Kind {
    pub const HEADER: Self = Self(0);
    pub const ENEMY_MODEL: Self = Self(1);
    pub const LEVEL: Self = Self(2);
    pub const SEGMENT: Self = Self(3);
    pub const FILE: Self = Self(4);

    /// A larger record is stored uncompressed, so no chunk inflates to more than this.
    fn max_inflated(self) -> usize {
        match self {
            // The record compresses its own contents.
            Self::FILE => 0,
            Self::ENEMY_MODEL | Self::LEVEL => 16 << 20,
            _ => Segment::MAX_BYTES,
        }
    }
}

/// A chunk's head, and its position in the file.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub kind: Kind,
    is_deflated: bool,
    /// The last tick recorded so far.
    pub tick: u32,
    length: u32,
    checksum: u32,
    offset: u64,
}

pub fn write_signature(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[MAGIC.as_slice(), &REPLAY_FORMAT.to_le_bytes()].concat())
}

/// Whether it is a replay, of any format.
pub fn has_signature(mut file: impl Read) -> bool {
    let mut magic = [0; MAGIC.len()];
    file.read_exact(&mut magic).is_ok() && magic == *MAGIC
}

pub fn write(out: &mut impl Write, kind: Kind, tick: u32, record: &[u8]) -> Result<()> {
    if record.len() <= kind.max_inflated() {
        write_body(out, kind, tick, true, &compress_to_vec(record, 6))
    } else {
        write_body(out, kind, tick, false, record)
    }
}

pub fn write_body(out: &mut impl Write, kind: Kind, tick: u32, is_deflated: bool, body: &[u8]) -> Result<()> {
    let length = body.len().try_into().context("the level is larger than 4 GiB")?;
    let mut head = vec![kind.0, is_deflated.into()];
    head.extend([tick, length, crc32fast::hash(body)].into_iter().flat_map(u32::to_le_bytes));
    head.extend(crc32fast::hash(&head).to_le_bytes());
    out.write_all(&head)?;
    Ok(out.write_all(body)?)
}

/// Returns the format number.
pub fn read_signature(source: &mut dyn Source) -> Result<u16> {
    let signature = read_up_to(source, MAGIC.len() + 2)?;
    let Some(&[low, high]) = signature.strip_prefix(MAGIC) else { bail!("it is not a Bunnyroids replay") };
    let format = u16::from_le_bytes([low, high]);
    ensure!(
        (1..=REPLAY_FORMAT).contains(&format),
        "it is in replay format {format}, and this game reads up to format {REPLAY_FORMAT}; it is damaged, or \
         needs a newer Bunnyroids"
    );
    Ok(format)
}

fn read_up_to(source: &mut dyn Source, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn damaged(offset: u64) -> anyhow::Error {
    anyhow!("it is damaged, in the part that starts at byte {offset}")
}

/// The next chunk with its body, checked but not inflated. `None` where the file ends, even in mid-chunk.
pub fn next(source: &mut dyn Source) -> Result<Option<(Chunk, Vec<u8>)>> {
    let Some(chunk) = next_head(source)? else { return Ok(None) };
    Ok(chunk.body(source)?.map(|body| (chunk, body)))
}

/// The tick of the last chunk, found by reading only the heads.
pub fn last_segment(source: &mut dyn Source) -> Option<Chunk> {
    let chunks = std::iter::from_fn(|| {
        let chunk = next_head(source).ok()??;
        source.seek_relative(chunk.length.into()).ok().map(|()| chunk)
    });
    chunks.filter(|chunk| chunk.kind == Kind::SEGMENT).last()
}

fn next_head(source: &mut dyn Source) -> Result<Option<Chunk>> {
    let offset = source.stream_position()?;
    let bytes = read_up_to(source, HEAD_BYTES)?;
    // A power cut can leave a file's last blocks as zeros.
    let is_blank = bytes.iter().all(|&byte| byte == 0) && source.bytes().all(|byte| matches!(byte, Ok(0)));
    if bytes.len() < HEAD_BYTES || is_blank {
        return Ok(None);
    }
    let words = bytes[2..].as_chunks().0;
    let [tick, length, checksum, head_checksum] = std::array::from_fn(|i| u32::from_le_bytes(words[i]));
    ensure!(crc32fast::hash(&bytes[..HEAD_BYTES - 4]) == head_checksum, damaged(offset));
    Ok(Some(Chunk { kind: Kind(bytes[0]), is_deflated: bytes[1] != 0, tick, length, checksum, offset }))
}

impl Chunk {
    fn body(&self, source: &mut dyn Source) -> Result<Option<Vec<u8>>> {
        let body = read_up_to(source, self.length as usize)?;
        if body.len() < self.length as usize {
            return Ok(None);
        }
        ensure!(crc32fast::hash(&body) == self.checksum, self.damaged());
        Ok(Some(body))
    }

    /// Reads and inflates the record. If `decode` returns `None`, the chunk is reported as damaged.
    pub fn read<T>(&self, source: &mut dyn Source, decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        source.seek(SeekFrom::Start(self.offset + HEAD_BYTES as u64))?;
        let mut body = self.body(source)?.ok_or_else(|| self.damaged())?;
        if self.is_deflated {
            body =
                decompress_to_vec_with_limit(&body, self.kind.max_inflated()).map_err(|_| self.damaged())?;
        }
        decode(&body).ok_or_else(|| self.damaged())
    }

    pub fn damaged(&self) -> anyhow::Error {
        damaged(self.offset)
    }
}
