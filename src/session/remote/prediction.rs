//! Client-side prediction: the local fighter runs ahead of the server by the unacknowledged commands.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::fighters::{CommandEffects, Fighter};
use crate::game::movement::CharacterController;
use crate::game::{Command, Outcome, PlayerId, PlayerView, Snapshot};
use crate::geom::Cylinder;
use crate::level::Level;
use crate::net::MAX_COMMANDS;
use crate::protocol::Update;

const MAX_UNACKED: usize = 120;
/// The share of a correction that is still to be shown after each tick.
const SMOOTHING: f32 = 0.85;
/// Metres. A larger correction is shown at once.
const MAX_SMOOTHED: f32 = 5.0;

#[derive(Default)]
pub struct Prediction {
    pub fighter: Fighter,
    /// Oldest first, and the last has the sequence number `sent`.
    unacked: VecDeque<Command>,
    sent: u32,
    /// As of the last update.
    others: Vec<Cylinder>,
    is_playing: bool,
    /// From where the fighter is to where it is drawn.
    offset: Vec3,
}

pub fn bodies_of_others(snapshot: &Snapshot, me: PlayerId, level: &Level) -> Vec<Cylinder> {
    let others = snapshot.players.iter().filter(|other| other.id != me && other.is_alive());
    others.map(|other| level.body.at(other.position)).collect()
}

impl Prediction {
    pub fn new(update: &Update, level: &Level) -> Self {
        let mut prediction = Self { fighter: (&update.player).into(), ..Self::default() };
        prediction.reconcile(update, level);
        prediction
    }

    /// Resets to the server's state and reapplies the unacknowledged commands. Returns how many metres that
    /// moved a living fighter.
    pub fn reconcile(&mut self, update: &Update, level: &Level) -> f32 {
        let outstanding = self.sent.saturating_sub(update.acked_command) as usize;
        self.unacked.drain(..self.unacked.len().saturating_sub(outstanding));
        let (snapshot, fighter) = (Snapshot::from(&update.snapshot), Fighter::from(&update.player));
        self.others = bodies_of_others(&snapshot, fighter.id, level);
        self.is_playing = snapshot.outcome == Outcome::Playing;
        let before = std::mem::replace(&mut self.fighter, fighter);
        for i in 0..self.unacked.len() {
            self.apply_command(self.unacked[i], level);
        }
        let error = before.body.position - self.fighter.body.position;
        let is_same_life = before.is_alive() && before.score.deaths == self.fighter.score.deaths;
        let offset = self.offset + error;
        self.offset = if is_same_life && offset.length() < MAX_SMOOTHED { offset } else { Vec3::ZERO };
        if is_same_life { error.length() } else { 0.0 }
    }

    pub fn step(&mut self, command: Command, level: &Level) -> CommandEffects {
        self.sent += 1;
        self.unacked.push_back(command);
        self.unacked.drain(..self.unacked.len().saturating_sub(MAX_UNACKED));
        self.offset *= SMOOTHING;
        self.apply_command(command, level)
    }

    fn apply_command(&mut self, command: Command, level: &Level) -> CommandEffects {
        if !self.is_playing {
            return CommandEffects::default();
        }
        self.fighter.apply_command(
            command,
            &CharacterController { others: &self.others, ..CharacterController::for_level(level) },
        )
    }

    /// The newest unacknowledged commands, and the sequence number of the first. Each is sent again every
    /// tick, so a lost packet costs no round trip.
    pub fn commands_to_send(&self) -> (u32, Vec<Command>) {
        let skipped = self.unacked.len().saturating_sub(MAX_COMMANDS);
        let commands: Vec<_> = self.unacked.range(skipped..).copied().collect();
        (self.sent + 1 - commands.len() as u32, commands)
    }

    pub fn view(&self) -> PlayerView {
        PlayerView { position: self.fighter.body.position + self.offset, ..self.fighter.view() }
    }
}
