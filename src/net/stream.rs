//! A reliable, ordered stream of chunks from the server to one client, by selective repeat. It carries the transfers.
//! `renet`'s reliable channels cannot, because their resend time is fixed and they have no congestion control.

use std::collections::{BTreeMap, VecDeque};

use super::channels::MAX_PAYLOAD;
use super::congestion::{Congestion, Sample};
use super::error::Violation;
use crate::protocol::{Bytes, Chunk, ChunkAck};

/// No chunk is sent this far beyond the first that is unacknowledged.
pub const MAX_AHEAD: usize = 1024;
/// The timeout doubles at most this often while nothing is acknowledged.
const MAX_BACKOFF: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    InFlight { sent_at: u32, in_flight: usize, is_repeat: bool },
    Lost,
    Acked,
}

#[derive(Default)]
pub struct StreamSender {
    /// Not yet numbered, nor cut to size.
    unsent: VecDeque<Chunk>,
    /// From the first that is unacknowledged.
    sent: VecDeque<(Chunk, Delivery)>,
    next_number: u32,
    in_flight: usize,
    congestion: Congestion,
    /// In ticks.
    now: u32,
    /// When the newest of the acknowledged chunks was sent.
    newest_acked: u32,
    backoff: u32,
    pub acked_bytes: usize,
}

impl StreamSender {
    /// Queues one transfer, which is these parts in a row.
    pub fn push(&mut self, is_state: bool, parts: Vec<Bytes>) {
        if self.is_idle() {
            // The link may have changed since the last transfer.
            self.congestion = Congestion::default();
        }
        let mut length = Some(parts.iter().map(Bytes::len).sum::<usize>() as u32);
        let chunk = |data| Chunk { number: 0, is_state, transfer_bytes: length.take(), data };
        self.unsent.extend(parts.into_iter().map(chunk));
    }

    /// Whether part of a state, or else of a level, has yet to be sent for the first time.
    pub fn has_unsent(&self, is_state: bool) -> bool {
        self.unsent.iter().any(|chunk| chunk.is_state == is_state)
    }

    pub fn is_idle(&self) -> bool {
        self.unsent.is_empty() && self.sent.is_empty()
    }

    pub fn acknowledge(&mut self, ack: &ChunkAck) {
        for (chunk, delivery) in self.sent.iter_mut().filter(|(chunk, _)| ack.has(chunk.number)) {
            if let Delivery::InFlight { sent_at, in_flight, is_repeat } = *delivery {
                let sample = Sample { round_trip: (self.now - sent_at).max(1) as f32, in_flight };
                self.congestion.on_ack((!is_repeat).then_some(sample));
                if !is_repeat {
                    self.backoff = 0;
                }
                self.in_flight -= 1;
                self.newest_acked = self.newest_acked.max(sent_at);
            }
            if std::mem::replace(delivery, Delivery::Acked) != Delivery::Acked {
                self.acked_bytes += chunk.data.len();
            }
        }
        while self.sent.pop_front_if(|(_, delivery)| *delivery == Delivery::Acked).is_some() {}
    }

    /// Call it once a tick. `shared_delay` is the queueing delay that the other guests see, in ticks.
    pub fn tick(&mut self, shared_delay: f32) {
        self.now += 1;
        self.congestion.tick(shared_delay);
        let (reordering, timeout) = (self.congestion.reordering_time(), self.congestion.timeout());
        let mut has_timed_out = false;
        for (_, delivery) in &mut self.sent {
            let Delivery::InFlight { sent_at, .. } = *delivery else { continue };
            let is_overtaken = sent_at < self.newest_acked;
            let limit = if is_overtaken { reordering } else { timeout * (1 << self.backoff) as f32 };
            if (self.now - sent_at) as f32 > limit {
                *delivery = Delivery::Lost;
                self.in_flight -= 1;
                self.congestion.on_loss();
                has_timed_out |= !is_overtaken;
            }
        }
        self.backoff = (self.backoff + u32::from(has_timed_out)).min(MAX_BACKOFF);
    }

    /// The next chunk to send, if the link has room. Lost ones come first.
    pub fn next_chunk(&mut self) -> Option<Chunk> {
        if !self.congestion.may_send(self.in_flight) {
            return None;
        }
        let lost = self.sent.iter().position(|(_, delivery)| *delivery == Delivery::Lost);
        let index = lost.or_else(|| self.cut_chunk())?;
        let (chunk, delivery) = &mut self.sent[index];
        self.in_flight += 1;
        *delivery =
            Delivery::InFlight { sent_at: self.now, in_flight: self.in_flight, is_repeat: lost.is_some() };
        self.congestion.on_sent();
        Some(chunk.clone())
    }

    /// Moves the next chunk to `sent`, and returns its index there.
    fn cut_chunk(&mut self) -> Option<usize> {
        if self.sent.len() == MAX_AHEAD {
            return None;
        }
        let part = self.unsent.front_mut()?;
        let chunk = Chunk {
            number: self.next_number,
            is_state: part.is_state,
            transfer_bytes: part.transfer_bytes.take(),
            data: part.data.split_to(part.data.len().min(MAX_PAYLOAD)),
        };
        self.unsent.pop_front_if(|part| part.data.is_empty());
        self.next_number += 1;
        self.sent.push_back((chunk, Delivery::Lost));
        Some(self.sent.len() - 1)
    }
}

#[derive(Default)]
pub struct StreamReceiver {
    /// How many chunks have been taken.
    taken: u32,
    /// Those that came out of order.
    early: BTreeMap<u32, Chunk>,
}

impl StreamReceiver {
    pub fn add(&mut self, chunk: Chunk) -> Result<(), Violation> {
        match chunk.number.checked_sub(self.taken) {
            Some(ahead) if ahead as usize >= MAX_AHEAD => return Err(Violation::Malformed),
            Some(_) => _ = self.early.insert(chunk.number, chunk),
            None => {}
        }
        Ok(())
    }

    pub fn take(&mut self) -> Option<Chunk> {
        let chunk = self.early.remove(&self.taken)?;
        self.taken = self.taken.saturating_add(1);
        Some(chunk)
    }

    pub fn ack(&self) -> ChunkAck {
        ChunkAck::new(self.taken, self.early.keys().copied())
    }
}
