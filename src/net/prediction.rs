//! The player's own fighter, run ahead of the server by the commands that it has not yet answered.

use std::collections::VecDeque;

use glam::Vec3;

use super::message::{MAX_COMMANDS, Request, Update};
use crate::game::fighters::{CommandEffects, Fighter};
use crate::game::movement::CharacterController;
use crate::game::{Command, Outcome, PlayerId, PlayerView, Snapshot};
use crate::geom::Cylinder;
use crate::level::Level;

const MAX_UNANSWERED: usize = 120;
/// The share of a correction that is still to be shown after each tick.
const SMOOTHING: f32 = 0.85;
/// Metres. A larger correction is shown at once.
const MAX_SMOOTHED: f32 = 5.0;

#[derive(Default)]
pub struct Prediction {
    pub fighter: Fighter,
    /// Oldest first, and the last has the number `sent`.
    unanswered: VecDeque<Command>,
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
        let mut prediction = Self { fighter: update.fighter, ..Self::default() };
        prediction.correct(update, level);
        prediction
    }

    /// Starts again from what the server says, and returns how many metres that moved a living fighter.
    pub fn correct(&mut self, update: &Update, level: &Level) -> f32 {
        let outstanding = self.sent.saturating_sub(update.obeyed) as usize;
        self.unanswered.drain(..self.unanswered.len().saturating_sub(outstanding));
        self.others = bodies_of_others(&update.snapshot, update.fighter.id, level);
        self.is_playing = update.snapshot.outcome == Outcome::Playing;
        let before = std::mem::replace(&mut self.fighter, update.fighter);
        for i in 0..self.unanswered.len() {
            self.apply_command(self.unanswered[i], level);
        }
        let miss = before.body.position - self.fighter.body.position;
        let is_same_life = before.is_alive() && before.score.deaths == self.fighter.score.deaths;
        let offset = self.offset + miss;
        self.offset = if is_same_life && offset.length() < MAX_SMOOTHED { offset } else { Vec3::ZERO };
        if is_same_life { miss.length() } else { 0.0 }
    }

    pub fn step(&mut self, command: Command, level: &Level) -> CommandEffects {
        self.sent += 1;
        self.unanswered.push_back(command);
        self.unanswered.drain(..self.unanswered.len().saturating_sub(MAX_UNANSWERED));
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

    /// Each command is sent over and over until it is answered, so a loss costs no round trip.
    pub fn request(&self) -> Request {
        let skipped = self.unanswered.len().saturating_sub(MAX_COMMANDS);
        let commands: Vec<_> = self.unanswered.range(skipped..).copied().collect();
        Request::Play { first: self.sent + 1 - commands.len() as u32, commands }
    }

    pub fn view(&self) -> PlayerView {
        PlayerView { position: self.fighter.body.position + self.offset, ..self.fighter.view() }
    }
}
