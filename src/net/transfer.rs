//! Carries more than a datagram holds, such as a level, over a reliable channel.

use std::collections::VecDeque;

use super::channels::{ChannelMessage, Channels, MAX_PAYLOAD};
use super::error::Violation;
use crate::protocol::{Bytes, LevelChunk};

/// The most bytes that may be unacknowledged at once.
pub const WINDOW: usize = 128 << 10;

#[derive(Default)]
pub struct Outgoing {
    unsent: VecDeque<Bytes>,
    /// For the first chunk.
    transfer_bytes: Option<u32>,
}

impl Outgoing {
    pub fn new(parts: impl IntoIterator<Item = Bytes>) -> Self {
        let unsent = VecDeque::from_iter(parts);
        Self { transfer_bytes: Some(unsent.iter().map(Bytes::len).sum::<usize>() as u32), unsent }
    }

    pub fn is_sent(&self) -> bool {
        self.unsent.is_empty()
    }

    /// Sends as much as the window allows, on the channel of `M`.
    pub fn feed<M: ChannelMessage + From<LevelChunk>>(&mut self, channels: &mut Channels) {
        while channels.unacked_bytes::<M>() <= WINDOW
            && let Some(part) = self.unsent.front_mut()
        {
            let data = part.split_to(part.len().min(MAX_PAYLOAD));
            channels.send(&M::from(LevelChunk { transfer_bytes: self.transfer_bytes.take(), data }));
            self.unsent.pop_front_if(|part| part.is_empty());
        }
    }
}

#[derive(Default)]
pub struct Incoming {
    expected: usize,
    partial: Vec<u8>,
}

impl Incoming {
    /// Returns the transfer that this chunk completes, if it does. None may be longer than `limit`.
    pub fn add(&mut self, chunk: &LevelChunk, limit: usize) -> Result<Option<Vec<u8>>, Violation> {
        if let Some(bytes) = chunk.transfer_bytes.map(|bytes| bytes as usize) {
            if self.expected > 0 || !(1..=limit).contains(&bytes) {
                return Err(Violation::Malformed);
            }
            self.expected = bytes;
        }
        self.partial.extend_from_slice(&chunk.data);
        if self.partial.len() > self.expected {
            return Err(Violation::ExcessLevelData);
        }
        let is_complete = self.expected > 0 && self.partial.len() == self.expected;
        Ok(is_complete.then(|| std::mem::take(self).partial))
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.partial.len() as f32 / self.expected.max(1) as f32
    }
}
