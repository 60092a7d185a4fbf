//! The server's half of lockstep, for one client: every step in order, and the whole state when it asks.

use std::sync::{Arc, OnceLock};

use super::channels::Channels;
use super::stream::StreamSender;
use crate::assets::Blob;
use crate::game::{Game, PlayerId, ticks};
use crate::protocol::{Bytes, File, Message, StateTransfer, Step, StepBatch, Steps};

pub const MAX_STATE_BYTES: usize = 64 << 20;
/// A client gets the state no more often than this, so that it cannot keep the server busy.
const STATE_INTERVAL: u32 = ticks(2.0);

/// An encoded [`StateTransfer`], once a worker has compressed it.
pub type PackedState = Arc<OnceLock<Bytes>>;

pub fn pack_state(game: &Game, level: u32) -> PackedState {
    let (packed, state) = (PackedState::default(), game.save().unwrap_or_default());
    let result = packed.clone();
    std::thread::spawn(move || {
        let state = File::compressed(&Blob::new(state));
        result.get_or_init(|| StateTransfer { level, state }.encode_to_vec().into());
    });
    packed
}

#[derive(Default)]
pub struct LockstepSender {
    /// The highest count that the client has sent, and the one that was last answered.
    pub state_requests: u32,
    answered: u32,
    ticks_to_wait: u32,
    pub(super) packing: Option<PackedState>,
    batch: StepBatch,
    steps: Vec<Step>,
}

impl LockstepSender {
    /// `step` led to `tick`, on that version of the level.
    pub fn add(
        &mut self,
        step: &Step,
        [tick, level, acked_command]: [u32; 3],
        player: PlayerId,
        channels: &mut Channels,
    ) {
        if level != self.batch.level {
            self.flush(channels);
        }
        if self.steps.is_empty() {
            self.batch = StepBatch { first_tick: tick, level, player: player.into(), ..StepBatch::default() };
        }
        self.steps.push(step.clone());
        self.batch.acked_commands.push(acked_command);
    }

    pub fn flush(&mut self, channels: &mut Channels) {
        if !self.steps.is_empty() {
            self.batch.steps = Steps::new(&std::mem::take(&mut self.steps));
            channels.send(&self.batch);
        }
    }

    /// Call it once a tick. It calls `state` if the client is due one.
    pub fn serve_state(&mut self, stream: &mut StreamSender, state: impl FnOnce() -> PackedState) {
        self.ticks_to_wait = self.ticks_to_wait.saturating_sub(1);
        let is_idle = self.packing.is_none() && !stream.has_unsent(true) && self.ticks_to_wait == 0;
        if is_idle && self.state_requests > self.answered {
            (self.answered, self.ticks_to_wait, self.packing) =
                (self.state_requests, STATE_INTERVAL, Some(state()));
        }
        if let Some(packed) = self.packing.take_if(|packed| packed.get().is_some()) {
            stream.push(true, Vec::from_iter(packed.get().cloned()));
        }
    }
}
