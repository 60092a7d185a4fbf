//! Sends a level, with its models and textures. It goes from memory to memory, and never near a disk.

use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::channels::Channels;
use super::message::{Piece, encode};
use crate::assets::{Bundle, Files};
use crate::game::{LoadedLevel, Mode, Setup};
use crate::level;

const MAX_MIB: usize = 64;
/// What does not compress grows a little.
pub const MAX_PACKED: usize = (MAX_MIB + 1) << 20;
const PIECE_BYTES: usize = 1150;
/// Bytes that may be on their way at once.
const WINDOW: usize = 128 << 10;

pub type Contents = (Setup, Arc<Bundle>);
pub type Delivery = (Setup, Arc<LoadedLevel>);

pub fn pack(setup: Setup, level: &Bundle) -> Result<Arc<[u8]>> {
    let bytes = encode(&(setup, level));
    ensure!(
        bytes.len() <= MAX_MIB << 20,
        "{} with its models and textures is {} MiB, and a host can send only {MAX_MIB} MiB",
        level.main,
        bytes.len().div_ceil(1 << 20),
    );
    Ok(compress_to_vec(&bytes, 1).into())
}

pub fn unpack(packed: &[u8]) -> Option<Contents> {
    let bytes = decompress_to_vec_with_limit(packed, MAX_MIB << 20).ok()?;
    postcard::from_bytes(&bytes).ok().filter(|(setup, _): &Contents| matches!(setup.mode, Mode::Fighters(_)))
}

fn load(packed: &[u8]) -> Result<Delivery> {
    let (setup, bundle) = unpack(packed).context("it came damaged")?;
    let loaded = level::load(Files::in_memory(bundle));
    ensure!(loaded.is_whole, loaded.problems);
    Ok((setup, Arc::new(LoadedLevel::new(loaded.level))))
}

pub struct Upload {
    packed: Arc<[u8]>,
    sent: usize,
}

impl Upload {
    pub fn of(packed: &Arc<[u8]>) -> Self {
        Self { packed: packed.clone(), sent: 0 }
    }

    pub fn feed(&mut self, channels: &mut Channels) {
        for piece in self.packed[self.sent..].chunks(PIECE_BYTES) {
            if channels.unconfirmed::<Piece>() > WINDOW {
                break;
            }
            if self.sent == 0 {
                channels.send(&Piece::Start { bytes: self.packed.len() as u32 });
            }
            channels.send(&Piece::More(piece.to_vec()));
            self.sent += piece.len();
        }
    }
}

#[derive(Default)]
pub struct Download {
    expected: usize,
    packed: Vec<u8>,
    /// Loading runs beside the connection, which a large level would otherwise stall.
    loading: Option<JoinHandle<Result<Delivery>>>,
}

impl Download {
    pub fn add(&mut self, piece: Piece) -> Result<()> {
        match piece {
            Piece::Start { bytes } => (self.expected, self.packed) = (bytes as usize, Vec::new()),
            Piece::More(bytes) => self.packed.extend(bytes),
        }
        ensure!(self.packed.len() <= self.expected, "sent more of a level than it announced");
        Ok(())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.loading.is_some() { 1.0 } else { self.packed.len() as f32 / self.expected.max(1) as f32 }
    }

    pub fn is_busy(&self) -> bool {
        self.loading.as_ref().is_some_and(|loading| !loading.is_finished())
    }

    /// Gives each level once, when it has loaded.
    pub fn poll(&mut self) -> Result<Option<Delivery>> {
        if self.loading.is_none() && self.expected > 0 && self.packed.len() == self.expected {
            let packed = std::mem::take(self).packed;
            self.loading = Some(std::thread::spawn(move || load(&packed)));
        }
        let loaded = self.loading.take_if(|loading| loading.is_finished());
        let loaded = loaded.map(|loaded| loaded.join().map_err(|_| anyhow!("the loader failed"))?);
        loaded.transpose().context("cannot load the host's level")
    }
}
