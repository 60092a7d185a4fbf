//! What a guest has under either netcode, and what a replica gives it each tick.

use std::sync::Arc;

use super::reconciliation::Reconciliation;
use crate::game::{Event, LoadedLevel, Lobby, Mode, PlayerId, Prediction, Roster, Snapshot};
use crate::net::Client;
use crate::session::names::cleaned_lobby;

pub struct Connection {
    pub client: Client,
    /// As it was when this player joined.
    pub mode: Mode,
    pub me: PlayerId,
    /// The level and the roster that go with the snapshot being shown. Newer ones may have arrived.
    pub loaded: Arc<LoadedLevel>,
    pub roster: Roster,
    pub reconciliation: Reconciliation,
    /// For the player, until it has been shown.
    pub warning: Option<String>,
}

impl Connection {
    pub fn lobby(&self) -> Lobby {
        self.client.game.received.lobby.as_ref().map(cleaned_lobby).unwrap_or_default()
    }
}

pub struct ReplicaTick {
    /// The game as the server had it a moment ago.
    pub snapshot: Snapshot,
    /// `None` for a spectator.
    pub prediction: Option<Prediction>,
    pub events: Vec<Event>,
}
