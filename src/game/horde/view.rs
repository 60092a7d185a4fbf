//! What a snapshot shows of Horde.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Shots, Survivor};
use crate::game::PlayerId;
use crate::geom::{Agent, CrowdTiles};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HordeView {
    pub crowd: CrowdTiles,
    pub survivors: Vec<Survivor>,
    pub shots: Shots,
    /// Ticks since the run began. It stops at the end.
    pub clock: u32,
    /// The players have this many of `Weapon::ALL`.
    pub weapons: usize,
    /// The boss, or its giants.
    pub bosses: Vec<Agent>,
    pub tally: RunTally,
}

impl HordeView {
    /// Replaces one player and their shots with predicted ones.
    pub fn overlay(&mut self, survivor: Survivor, own: Shots) {
        self.shots.split_off(survivor.id);
        self.shots.projectiles.extend(own.projectiles);
        self.shots.beams.extend(own.beams);
        self.survivors.iter_mut().filter(|it| it.id == survivor.id).for_each(|it| *it = survivor);
    }

    pub fn survivor(&self, id: PlayerId) -> Option<&Survivor> {
        self.survivors.iter().find(|survivor| survivor.id == id)
    }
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
