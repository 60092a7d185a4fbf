//! What every kind of client-side prediction needs: the commands that the server has yet to apply, and the
//! smoothing of its corrections.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::Command;
use crate::net::{Client, MAX_COMMANDS};

const MAX_UNACKED: usize = 120;

#[derive(Default)]
pub struct Reconciliation {
    pub unacked: UnackedCommands,
    pub smoothing: Smoothing,
    /// While the player is not in the game, or that is in its lobby, no commands are sent or predicted.
    pub is_idle: bool,
}

impl Reconciliation {
    /// Call it once a tick, with that tick's command.
    pub fn advance(&mut self, command: Command) {
        if !self.is_idle {
            self.unacked.push(command);
        }
        self.smoothing.decay();
    }
}

#[derive(Default)]
pub struct UnackedCommands {
    /// Oldest first, and the last has the sequence number `sent`.
    commands: VecDeque<Command>,
    sent: u32,
}

impl UnackedCommands {
    fn push(&mut self, command: Command) {
        self.sent += 1;
        self.commands.push_back(command);
        self.keep_newest(MAX_UNACKED);
    }

    pub fn acknowledge(&mut self, sequence: u32) {
        self.keep_newest(self.sent.saturating_sub(sequence) as usize);
    }

    fn keep_newest(&mut self, count: usize) {
        self.commands.drain(..self.commands.len().saturating_sub(count));
    }

    pub fn iter(&self) -> impl Iterator<Item = Command> {
        self.commands.iter().copied()
    }

    /// The newest are sent again every tick, so a lost packet costs no round trip.
    pub fn send(&self, client: &mut Client) {
        let newest: Vec<_> = self.iter().skip(self.commands.len().saturating_sub(MAX_COMMANDS)).collect();
        client.send_commands(self.sent + 1 - newest.len() as u32, &newest);
    }
}

/// Hides the server's corrections: the player is drawn this far from where they are, and then less and less so.
#[derive(Default)]
pub struct Smoothing {
    pub offset: Vec3,
}

impl Smoothing {
    /// The share of a correction that is still to be shown after each tick.
    const DECAY: f32 = 0.85;
    /// Metres. A larger correction is shown at once.
    const MAX_OFFSET: f32 = 5.0;

    pub fn correct(&mut self, error: Vec3) {
        self.offset =
            Some(self.offset + error).filter(|offset| offset.length() < Self::MAX_OFFSET).unwrap_or_default();
    }

    fn decay(&mut self) {
        self.offset *= Self::DECAY;
    }
}
