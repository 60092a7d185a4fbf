//! One client's commands, released at no more than one a tick on average.
//!
//! Each is applied exactly once, which keeps the client's prediction exact. So a player whose command is
//! late waits for it, and may then catch up by as many ticks as it waited.

use std::collections::VecDeque;

use crate::game::Command;

/// After waiting this many ticks, a player is treated as idle.
const MAX_CREDIT: usize = 20;
/// An adaptive jitter buffer: up to the most commands may stay queued, so that jitter does not show in the
/// player's movement. It shrinks to the least when the rest have not been needed for `CALM_TICKS`.
const LEAST_BUFFERED: usize = 3;
const MOST_BUFFERED: usize = 6;
const CALM_TICKS: u32 = 60;
/// Commands beyond the credit only add latency, so past this many the oldest are dropped.
const MAX_SURPLUS: usize = 6;

#[derive(Default)]
pub struct CommandQueue {
    /// With their sequence numbers, which count from 1.
    queue: VecDeque<(u32, Command)>,
    newest: u32,
    /// Ticks that passed with no command applied.
    credit: usize,
    /// Ticks for which more than the least have been queued.
    calm_ticks: u32,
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
        self.calm_ticks =
            if self.queue.len() > LEAST_BUFFERED { self.calm_ticks.saturating_add(1) } else { 0 };
        let wanted = if self.queue.len() > MOST_BUFFERED || self.calm_ticks > CALM_TICKS { 2 } else { 1 };
        let count = wanted.min(self.queue.len()).min(self.credit);
        self.credit -= count;
        let taken = self.queue.drain(..count).inspect(|&(sequence, _)| self.acked = sequence);
        taken.map(|(_, command)| command).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many commands are released in each tick, as this many arrive.
    fn released(arrivals: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut queue = CommandQueue::default();
        let tick = |count| {
            queue.add(queue.newest + 1, vec![Command::default(); count]);
            queue.take(Command::default()).len()
        };
        arrivals.map(tick).collect()
    }

    #[test]
    fn bursts_are_evened_out_and_the_delay_is_given_back_when_they_stop() {
        let bursts = [0, 0, 0, 0, 0, 6].into_iter().cycle().take(120);
        let released = released(bursts.chain([1; 120]));
        assert_eq!(released[5..170], [1; 165]);
        assert_eq!(240 - released.iter().sum::<usize>(), LEAST_BUFFERED - 1);
    }
}
