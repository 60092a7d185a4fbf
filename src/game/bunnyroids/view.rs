//! What a snapshot shows of Bunnyroids.

use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

use super::Bunny;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveView {
    pub tally: Tally,
    pub bunnies: Arc<Vec<Bunny>>,
    pub balls: Vec<BallView>,
    /// The index of the bunny that caught the player.
    pub caught_by: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub wave: u32,
    pub score: u32,
    pub hits: u32,
    pub shots: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BallView {
    pub position: Vec3,
    pub velocity: Vec3,
}
