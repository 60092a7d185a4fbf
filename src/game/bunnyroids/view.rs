//! What a snapshot shows of Bunnyroids.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Bunny;
use crate::game::quantise::{Place, Speed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaveView {
    pub tally: Tally,
    pub bunnies: Arc<Vec<Bunny>>,
    pub balls: Vec<BallView>,
    /// Which of the bunnies ended the game.
    pub caught_by: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub wave: u32,
    pub score: u32,
    pub hits: u32,
    pub shots: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BallView {
    #[serde(with = "Place")]
    pub position: Vec3,
    #[serde(with = "Speed")]
    pub velocity: Vec3,
}
