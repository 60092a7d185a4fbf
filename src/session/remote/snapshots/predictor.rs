//! Client-side prediction: the local player runs ahead of the server by the unacknowledged commands.

use crate::game::{Command, Event, Forecast, Movers, Outcome, Player, Prediction, Snapshot};
use crate::geom::Cylinder;
use crate::level::Level;
use crate::protocol::Update;
use crate::session::remote::reconciliation::Reconciliation;

#[derive(Default)]
pub struct Predictor {
    forecast: Forecast,
    /// The bodies of the other players, as of the last update.
    others: Vec<Cylinder>,
    movers: Movers,
    is_playing: bool,
    /// How often the player has died. `None` for a spectator.
    deaths: Option<u16>,
}

impl Predictor {
    pub fn new(update: &Update, level: &Level, reconciliation: &mut Reconciliation) -> Self {
        let mut predictor = Self::default();
        predictor.reconcile(update, level, reconciliation);
        predictor
    }

    /// Resets to the server's state and reapplies the unacknowledged commands. Returns how many metres that
    /// moved a living player.
    pub fn reconcile(&mut self, update: &Update, level: &Level, reconciliation: &mut Reconciliation) -> f32 {
        let Reconciliation { unacked, smoothing, .. } = reconciliation;
        unacked.acknowledge(update.acked_command);
        let (snapshot, player) = (Snapshot::from(&update.snapshot), Player::from(&update.player));
        let others = snapshot.players.iter().filter(|other| other.id != player.id && other.is_alive());
        self.others = others.map(|other| level.body.at(other.position)).collect();
        self.is_playing = snapshot.outcome == Outcome::Playing;
        let deaths = snapshot.player(player.id).map(|me| me.score.deaths);
        let before =
            std::mem::replace(&mut self.forecast, Forecast::new(player, &snapshot.projectiles, level)).player;
        self.movers = snapshot.movers;
        let mut placed = self.movers.placed_in(level);
        for command in unacked.iter() {
            self.apply_command(command, &mut placed, &mut Vec::new());
        }
        let error = before.body.position - self.player().body.position;
        let is_same_life = std::mem::replace(&mut self.deaths, deaths) == deaths && before.is_alive();
        smoothing.correct(if is_same_life { error } else { -smoothing.offset });
        if is_same_life { error.length() } else { 0.0 }
    }

    /// Runs one more command. There is no prediction for a spectator.
    pub fn step(&mut self, command: Command, level: &Level) -> Option<Prediction> {
        let mut events = Vec::new();
        self.apply_command(command, &mut self.movers.placed_in(level), &mut events);
        let player = *self.player();
        let projectiles = self.forecast.shots.projectiles.clone();
        self.deaths.is_some().then_some(Prediction {
            player,
            projectiles,
            upgrades: None,
            movers: self.movers.clone(),
            events,
        })
    }

    /// `placed` has its movers where the prediction does.
    fn apply_command(&mut self, command: Command, placed: &mut Level, events: &mut Vec<Event>) {
        let player = &mut self.forecast.player;
        let mut bodies = Vec::from_iter(player.is_alive().then_some(&mut player.body));
        self.movers.step(placed, &mut bodies, &Vec::from_iter(self.others.iter().map(|it| it.base)), events);
        if self.is_playing {
            self.forecast.step(command, placed, &self.others, events);
            self.movers.take_shots(placed, events);
        }
    }

    pub fn player(&self) -> &Player {
        &self.forecast.player
    }
}
