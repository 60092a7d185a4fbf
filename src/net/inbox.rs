//! One client's commands, let through at no more than one a tick on average.
//!
//! Each is obeyed exactly once, which keeps the client's prediction exact. So a fighter whose command is
//! late waits for it, and may then catch up by as many ticks as it waited.

use std::collections::VecDeque;

use crate::game::Command;

/// After waiting this many ticks, a fighter is taken to be idle.
const MAX_CREDIT: usize = 20;
/// This many commands may be kept in hand, so that jitter does not show in how the fighter moves.
const CUSHION: usize = 3;
/// Commands that the credit cannot pay for would only add delay, so past this many they are dropped.
const MAX_SURPLUS: usize = 6;

#[derive(Default)]
pub struct Inbox {
    queue: VecDeque<(u32, Command)>,
    newest: u32,
    credit: usize,
    /// The number of the last command let through. They count from 1.
    pub obeyed: u32,
}

impl Inbox {
    pub fn add(&mut self, first: u32, commands: &[Command]) {
        for (number, &command) in (first..).zip(commands) {
            if number > self.newest {
                self.newest = number;
                self.queue.push_back((number, command));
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
        let wanted = if self.queue.len() > CUSHION { 2 } else { 1 };
        let count = wanted.min(self.queue.len()).min(self.credit);
        self.credit -= count;
        let taken = self.queue.drain(..count).inspect(|&(number, _)| self.obeyed = number);
        taken.map(|(_, command)| command).collect()
    }
}
