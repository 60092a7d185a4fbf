//! One client's commands, released at no more than one a tick on average.
//!
//! Each is applied exactly once, which keeps the client's prediction exact. So a player whose command is
//! late waits for it, and may then catch up by as many ticks as it waited.

use std::collections::VecDeque;

use crate::game::Command;

/// After waiting this many ticks, a player is treated as idle.
const MAX_CREDIT: usize = 20;
/// This many commands may stay queued, so that network jitter does not show in the player's movement.
const JITTER_BUFFER: usize = 3;
/// Commands beyond the credit only add latency, so past this many the oldest are dropped.
const MAX_SURPLUS: usize = 6;

#[derive(Default)]
pub struct CommandQueue {
    /// With their sequence numbers, which count from 1.
    queue: VecDeque<(u32, Command)>,
    newest: u32,
    /// Ticks that passed with no command applied.
    credit: usize,
    /// The sequence number of the last command released.
    pub acked: u32,
}

impl CommandQueue {
    pub fn add(&mut self, first: u32, commands: impl IntoIterator<Item = Command>) {
        for (sequence, command) in (first..).zip(commands) {
            if sequence > self.newest {
                self.newest = sequence;
                self.queue.push_back((sequence, command));
            }
        }
        self.queue.drain(..self.queue.len().saturating_sub(self.credit + MAX_SURPLUS));
    }

    /// This tick's commands.
    pub fn take(&mut self, idle: Command) -> Vec<Command> {
        if self.queue.is_empty() && self.credit == MAX_CREDIT {
            return vec![idle];
        }
        self.credit += 1;
        let wanted = if self.queue.len() > JITTER_BUFFER { 2 } else { 1 };
        let count = wanted.min(self.queue.len()).min(self.credit);
        self.credit -= count;
        let taken = self.queue.drain(..count).inspect(|&(sequence, _)| self.acked = sequence);
        taken.map(|(_, command)| command).collect()
    }
}
