//! The file's framing: a signature, then checksummed chunks.
//!
//! A chunk's head has a checksum of its own, so that a damaged length is not taken for a missing tail.

use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::VERSION;

const MAGIC: &[u8; 18] = b"Bunnyroids replay\n";
const HEAD_BYTES: usize = 18;
/// Above this size, speed matters more than a few percent.
const MAX_DEFLATED_WELL: usize = 256 << 10;

pub trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Header,
    Bunny,
    Level,
    Reel,
}

impl Kind {
    /// Anything larger is stored as it is, so no chunk unpacks to more than this or its own size.
    fn max_deflated(self) -> usize {
        match self {
            Self::Header | Self::Reel => 1 << 20,
            Self::Bunny | Self::Level => 16 << 20,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Head {
    pub kind: Kind,
    is_deflated: bool,
    /// The last tick recorded so far.
    #[serde(with = "postcard::fixint::le")]
    pub tick: u32,
    #[serde(with = "postcard::fixint::le")]
    length: u32,
    #[serde(with = "postcard::fixint::le")]
    checksum: u32,
}

/// Where a chunk is in its file.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub head: Head,
    offset: u64,
}

pub fn write_signature(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[MAGIC.as_slice(), &VERSION.to_le_bytes()].concat())
}

pub fn write(out: &mut impl Write, kind: Kind, tick: u32, value: &impl Serialize) -> Result<()> {
    write_bytes(out, kind, tick, postcard::to_stdvec(value)?)
}

pub fn write_bytes(out: &mut impl Write, kind: Kind, tick: u32, bytes: Vec<u8>) -> Result<()> {
    let is_deflated = bytes.len() <= kind.max_deflated();
    let effort = if bytes.len() <= MAX_DEFLATED_WELL { 6 } else { 1 };
    let body = if is_deflated { compress_to_vec(&bytes, effort) } else { bytes };
    write_body(out, kind, tick, is_deflated, &body)
}

pub fn write_body(out: &mut impl Write, kind: Kind, tick: u32, is_deflated: bool, body: &[u8]) -> Result<()> {
    let length = body.len().try_into().context("the level is larger than 4 GiB")?;
    let head = Head { kind, is_deflated, tick, length, checksum: crc32fast::hash(body) };
    let mut head = postcard::to_stdvec(&head)?;
    head.extend(crc32fast::hash(&head).to_le_bytes());
    out.write_all(&head)?;
    Ok(out.write_all(body)?)
}

pub fn read_signature(source: &mut dyn Source) -> Result<()> {
    let signature = read_up_to(source, MAGIC.len() + 2)?;
    let Some(&[low, high]) = signature.strip_prefix(MAGIC) else { bail!("it is not a Bunnyroids replay") };
    let version = u16::from_le_bytes([low, high]);
    ensure!(
        version == VERSION,
        "it is in replay format {version}, and this game reads format {VERSION}; it is damaged, or needs a \
         newer Bunnyroids"
    );
    Ok(())
}

fn read_up_to(source: &mut dyn Source, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn damaged(offset: u64) -> anyhow::Error {
    anyhow!("it is damaged, in the part that starts at byte {offset}")
}

/// Checks the next chunk and steps over it. There is none where the file ends, even in mid-chunk.
pub fn next(source: &mut dyn Source) -> Result<Option<Chunk>> {
    let Some(chunk) = next_head(source)? else { return Ok(None) };
    Ok(chunk.body(source)?.map(|_| chunk))
}

/// How far the rest of the file goes, by the heads alone.
pub fn last_tick(source: &mut dyn Source) -> u32 {
    let heads = std::iter::from_fn(|| {
        let head = next_head(source).ok()??.head;
        source.seek_relative(head.length.into()).ok().map(|()| head)
    });
    heads.last().map_or(0, |head| head.tick)
}

fn next_head(source: &mut dyn Source) -> Result<Option<Chunk>> {
    let offset = source.stream_position()?;
    let bytes = read_up_to(source, HEAD_BYTES)?;
    // A power cut can leave a file's last blocks as zeros.
    let is_blank = bytes.iter().all(|&byte| byte == 0) && source.bytes().all(|byte| matches!(byte, Ok(0)));
    if bytes.len() < HEAD_BYTES || is_blank {
        return Ok(None);
    }
    let (head, checksum) = bytes.split_at(HEAD_BYTES - 4);
    ensure!(crc32fast::hash(head).to_le_bytes() == checksum, damaged(offset));
    Ok(Some(Chunk { head: postcard::from_bytes(head).map_err(|_| damaged(offset))?, offset }))
}

impl Chunk {
    fn body(&self, source: &mut dyn Source) -> Result<Option<Vec<u8>>> {
        let body = read_up_to(source, self.head.length as usize)?;
        if body.len() < self.head.length as usize {
            return Ok(None);
        }
        ensure!(crc32fast::hash(&body) == self.head.checksum, self.damaged());
        Ok(Some(body))
    }

    pub fn read<T: DeserializeOwned>(&self, source: &mut dyn Source) -> Result<T> {
        source.seek(SeekFrom::Start(self.offset + HEAD_BYTES as u64))?;
        let mut body = self.body(source)?.ok_or_else(|| self.damaged())?;
        if self.head.is_deflated {
            body = decompress_to_vec_with_limit(&body, self.head.kind.max_deflated())
                .map_err(|_| self.damaged())?;
        }
        postcard::from_bytes(&body).map_err(|_| self.damaged())
    }

    pub fn damaged(&self) -> anyhow::Error {
        damaged(self.offset)
    }
}
