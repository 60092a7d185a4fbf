//! What a local game is to be.

use std::sync::Arc;

use crate::assets::BunnyModel;
use crate::game::Setup;
use crate::game::bots::Skill;

/// Who drives player 0.
#[derive(Clone)]
pub enum Seating {
    /// The commands given to `step`, under this name.
    Person(String),
    Autopilot,
    /// Nobody plays on this machine. Only for Rocket Fighters.
    Dedicated,
}

#[derive(Clone)]
pub struct Plan {
    pub setup: Setup,
    pub seating: Seating,
    pub bots: u8,
    pub skill: Skill,
    /// Bunnyroids uses the built-in one if this is absent.
    pub bunny: Option<Arc<BunnyModel>>,
}
