//! The steps that the server has sent, and the pace at which a guest runs them: a jitter buffer.

use std::collections::VecDeque;

use crate::game::ticks;
use crate::protocol::{Step, StepBatch};

const MAX_STEPS: usize = ticks(60.0) as usize;
/// Steps that stayed waiting for this many ticks were not needed against jitter, and only add latency.
const TRIM_INTERVAL: u32 = ticks(2.0);

pub struct QueuedStep {
    /// The tick that it leads to.
    tick: u32,
    pub level: u32,
    pub acked_command: u32,
    pub step: Step,
}

#[derive(Default)]
pub struct StepQueue {
    /// With consecutive ticks.
    steps: VecDeque<QueuedStep>,
    ticks_with_spare: u32,
}

impl StepQueue {
    pub fn add(&mut self, batch: &StepBatch) {
        if self.steps.back().is_some_and(|last| last.tick + 1 != batch.first_tick) {
            self.steps.clear();
        }
        let steps = batch.steps.unpack(batch.acked_commands.len()).unwrap_or_default();
        for ((step, &acked_command), tick) in
            steps.into_iter().zip(&batch.acked_commands).zip(batch.first_tick..)
        {
            self.steps.push_back(QueuedStep { tick, level: batch.level, acked_command, step });
        }
        self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS));
    }

    /// How far the newest step is ahead of a game at `tick`.
    pub fn backlog(&self, tick: u32) -> u32 {
        self.steps.back().map_or(0, |last| last.tick.saturating_sub(tick))
    }

    /// How many steps to run in this tick.
    pub fn pace(&mut self, backlog: u32) -> u32 {
        self.ticks_with_spare = if backlog > 2 { self.ticks_with_spare + 1 } else { 0 };
        match backlog {
            31.. => 4,
            19.. => 2,
            _ if self.ticks_with_spare > TRIM_INTERVAL => {
                1 + u32::from(self.ticks_with_spare.is_multiple_of(8))
            }
            _ => backlog.min(1),
        }
    }

    pub fn after(&self, tick: u32) -> Option<&QueuedStep> {
        self.steps.get((tick + 1).checked_sub(self.steps.front()?.tick)? as usize)
    }

    pub fn forget_until(&mut self, tick: u32) {
        while self.steps.pop_front_if(|step| step.tick <= tick).is_some() {}
    }
}
