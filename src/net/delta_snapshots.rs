//! Sends each snapshot as a delta from the newest one that the client has acknowledged, in as many fragments
//! as it needs. A lost fragment loses that snapshot only.

use std::collections::{BTreeMap, VecDeque};

use super::channels::{MAX_FRAGMENTS, MAX_PAYLOAD};
use super::error::Violation;
use crate::protocol::{Bytes, Message, PlayerState, Snapshot, SnapshotFragment, Update};

/// A client whose acknowledgement is older than this many snapshots is sent a full one.
const SERVER_HISTORY: usize = 32;
/// More than the server keeps, because snapshots can arrive out of order.
const CLIENT_HISTORY: usize = 2 * SERVER_HISTORY;
const MAX_INCOMPLETE: usize = 8;

/// The snapshots that the server has sent lately, oldest first. All clients share them.
#[derive(Default)]
pub struct SnapshotHistory(VecDeque<Snapshot>);

impl SnapshotHistory {
    pub fn push(&mut self, snapshot: Snapshot) {
        self.0.push_back(snapshot);
        self.0.drain(..self.0.len().saturating_sub(SERVER_HISTORY));
    }

    /// The newest snapshot, encoded for one client.
    pub fn fragments(
        &self,
        acked_tick: u32,
        player: PlayerState,
        acked_command: u32,
    ) -> Vec<SnapshotFragment> {
        let Some(newest) = self.0.back() else { return Vec::new() };
        let empty = Snapshot::default();
        let baseline = self.0.iter().find(|old| old.tick == acked_tick && acked_tick != 0).unwrap_or(&empty);
        let snapshot = newest.delta_from(baseline);
        let bytes = Update { baseline_tick: baseline.tick, snapshot, player, acked_command }.encode_to_vec();
        let count = bytes.len().div_ceil(MAX_PAYLOAD);
        if count > MAX_FRAGMENTS {
            log::warn!("a snapshot of {} bytes is too large to send", bytes.len());
            return Vec::new();
        }
        let fragments = (0..).zip(bytes.chunks(MAX_PAYLOAD)).map(|(index, data)| SnapshotFragment {
            tick: newest.tick,
            index,
            last_index: count as u32 - 1,
            data: Bytes::copy_from_slice(data),
        });
        fragments.collect()
    }
}

/// The client's end: reassembles fragments and applies deltas.
#[derive(Default)]
pub struct SnapshotDecoder {
    /// By tick, and then by index.
    incomplete: BTreeMap<u32, BTreeMap<u32, Bytes>>,
    baselines: BTreeMap<u32, Snapshot>,
}

impl SnapshotDecoder {
    /// The tick to acknowledge, or 0.
    pub fn newest_tick(&self) -> u32 {
        self.baselines.last_key_value().map_or(0, |(&tick, _)| tick)
    }

    /// Returns the update that this fragment completes, with a full snapshot in place of its delta.
    pub fn add(&mut self, fragment: SnapshotFragment) -> Result<Option<Update>, Violation> {
        let Some(bytes) = self.reassemble(&fragment) else { return Ok(None) };
        let mut update = Update::decode(&bytes[..]).map_err(|_| Violation::Malformed)?;
        update.snapshot = match (update.baseline_tick, self.baselines.get(&update.baseline_tick)) {
            (0, _) => Snapshot::default().apply_delta(&update.snapshot),
            (_, Some(baseline)) => baseline.apply_delta(&update.snapshot),
            // It came so late that its baseline has been dropped.
            (_, None) => return Ok(None),
        };
        if update.snapshot.tick != fragment.tick || !update.is_valid() {
            return Err(Violation::Malformed);
        }
        self.baselines.insert(fragment.tick, update.snapshot.clone());
        if self.baselines.len() > CLIENT_HISTORY {
            self.baselines.pop_first();
        }
        Ok(Some(update))
    }

    fn reassemble(&mut self, fragment: &SnapshotFragment) -> Option<Vec<u8>> {
        let parts = self.incomplete.entry(fragment.tick).or_default();
        parts.insert(fragment.index, fragment.data.clone());
        if parts.len() > fragment.last_index as usize {
            return Some(self.incomplete.remove(&fragment.tick)?.into_values().collect::<Vec<_>>().concat());
        }
        if self.incomplete.len() > MAX_INCOMPLETE {
            self.incomplete.pop_first();
        }
        None
    }
}
