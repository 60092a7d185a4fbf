//! Client-side prediction: the local fighter runs ahead of the server by the unacknowledged commands.

use crate::game::fighters::{Fighter, Forecast};
use crate::game::{Command, Event, Outcome, PlayerId, PlayerView, Snapshot, Weapon};
use crate::geom::Cylinder;
use crate::level::Level;
use crate::protocol::Update;
use crate::session::reconciliation::{Smoothing, UnackedCommands};

#[derive(Default)]
pub struct Prediction {
    forecast: Forecast,
    pub unacked: UnackedCommands,
    /// As of the last update.
    others: Vec<Cylinder>,
    is_playing: bool,
    pub is_spectating: bool,
    smoothing: Smoothing,
}

pub fn bodies_of_others(snapshot: &Snapshot, me: PlayerId, level: &Level) -> Vec<Cylinder> {
    let others = snapshot.players.iter().filter(|other| other.id != me && other.is_alive());
    others.map(|other| level.body.at(other.position)).collect()
}

impl Prediction {
    pub fn new(update: &Update, level: &Level) -> Self {
        let mut prediction = Self::default();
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
        self.is_spectating = snapshot.player(fighter.id).is_none();
        let rockets = snapshot.fight().map_or(&[][..], |view| &view.rockets);
        let before = std::mem::replace(&mut self.forecast, Forecast::new(fighter, rockets)).fighter;
        for command in self.unacked.iter().collect::<Vec<_>>() {
            self.apply_command(command, level, &mut Vec::new());
        }
        let error = before.body.position - self.fighter().body.position;
        let is_same_life = before.is_alive() && before.score.deaths == self.fighter().score.deaths;
        self.smoothing.correct(if is_same_life { error } else { -self.smoothing.offset });
        if is_same_life { error.length() } else { 0.0 }
    }

    /// Returns the weapon that it fires.
    pub fn step(&mut self, command: Command, level: &Level, events: &mut Vec<Event>) -> Option<Weapon> {
        self.unacked.push(command);
        self.smoothing.decay();
        self.apply_command(command, level, events)
    }

    fn apply_command(&mut self, command: Command, level: &Level, events: &mut Vec<Event>) -> Option<Weapon> {
        self.is_playing.then(|| self.forecast.step(command, level, &self.others, events))?
    }

    pub fn fighter(&self) -> &Fighter {
        &self.forecast.fighter
    }

    pub fn view(&self) -> PlayerView {
        PlayerView { position: self.fighter().body.position + self.smoothing.offset, ..self.fighter().view() }
    }
}
