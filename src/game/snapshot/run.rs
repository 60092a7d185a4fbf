//! What a snapshot shows of a run of Horde.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::combat::Blast;
use crate::game::{PlayerId, Upgrades};
use crate::geom::{Agent, CrowdTiles};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HordeView {
    pub crowd: CrowdTiles,
    pub survivors: Vec<SurvivorView>,
    pub decoys: Vec<Decoy>,
    /// Ticks since the run began. It stops at the end.
    pub clock: u32,
    /// The enemies that have to be popped to win, once the time is up.
    pub bosses: Vec<Agent>,
    pub tally: RunTally,
}

impl HordeView {
    /// A mod may make the whole herd bosses, and a view then lists only this many.
    pub const MAX_BOSSES: usize = 64;

    pub fn survivor(&self, id: PlayerId) -> Option<&SurvivorView> {
        self.survivors.iter().find(|survivor| survivor.id == id)
    }
}

/// What Horde adds to a [`PlayerView`](crate::game::PlayerView).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SurvivorView {
    pub id: PlayerId,
    pub upgrades: Upgrades,
    pub kills: u32,
    /// Pops in a row, which raise the score's multiplier.
    pub chain: u32,
    /// How long a friend has stood by since the player fell.
    pub revive_ticks: u32,
}

/// A carrot that draws the herd, and then explodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decoy {
    pub blast: Blast,
    pub ticks_left: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunTally {
    pub score: u32,
    pub kills: u32,
    pub peak_bunnies: u32,
    pub best_chain: u32,
    /// The size of the herd, every five seconds.
    pub populations: Arc<Vec<u32>>,
}
