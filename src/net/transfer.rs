//! Puts a transfer, such as a level, back together from its chunks.

use super::error::Violation;
use crate::protocol::Chunk;

#[derive(Default)]
pub struct Incoming {
    expected: usize,
    partial: Vec<u8>,
}

impl Incoming {
    /// Returns the transfer that this chunk completes, if it does. None may be longer than `limit`.
    pub fn add(&mut self, chunk: &Chunk, limit: usize) -> Result<Option<Vec<u8>>, Violation> {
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
