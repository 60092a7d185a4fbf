//! Client-side prediction: the local fighter runs ahead of the server by the unacknowledged commands.

use crate::game::fighters::{CommandEffects, Fighter};
use crate::game::movement::CharacterController;
use crate::game::{Command, Outcome, PlayerId, PlayerView, Snapshot};
use crate::geom::Cylinder;
use crate::level::Level;
use crate::protocol::Update;
use crate::session::reconciliation::{Smoothing, UnackedCommands};

#[derive(Default)]
pub struct Prediction {
    pub fighter: Fighter,
    pub unacked: UnackedCommands,
    /// As of the last update.
    others: Vec<Cylinder>,
    is_playing: bool,
    smoothing: Smoothing,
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
        self.unacked.acknowledge(update.acked_command);
        let (snapshot, fighter) = (Snapshot::from(&update.snapshot), Fighter::from(&update.player));
        self.others = bodies_of_others(&snapshot, fighter.id, level);
        self.is_playing = snapshot.outcome == Outcome::Playing;
        let before = std::mem::replace(&mut self.fighter, fighter);
        for command in self.unacked.iter().collect::<Vec<_>>() {
            self.apply_command(command, level);
        }
        let error = before.body.position - self.fighter.body.position;
        let is_same_life = before.is_alive() && before.score.deaths == self.fighter.score.deaths;
        self.smoothing.correct(if is_same_life { error } else { -self.smoothing.offset });
        if is_same_life { error.length() } else { 0.0 }
    }

    pub fn step(&mut self, command: Command, level: &Level) -> CommandEffects {
        self.unacked.push(command);
        self.smoothing.decay();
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

    pub fn view(&self) -> PlayerView {
        PlayerView { position: self.fighter.body.position + self.smoothing.offset, ..self.fighter.view() }
    }
}
