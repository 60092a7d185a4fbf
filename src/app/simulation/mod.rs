//! Where snapshots come from. The frame loop holds one [`Simulation`], and need not know which kind.

mod local;

use std::sync::Arc;

use anyhow::Result;
pub use local::{Local, Plan, Seating};

use crate::assets::BunnyModel;
use crate::game::{Command, Event, Moment, PlayerId, Roster, Stage};

pub enum Simulation {
    Local(Box<Local>),
}

impl Simulation {
    /// Runs one tick. An error ends the simulation, and its text is for the player.
    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        match self {
            Self::Local(local) => Ok(local.step(command)),
        }
    }

    /// What to draw, `blend` of the way from the last tick to the next.
    pub fn moment(&self, blend: f32) -> Moment<'_> {
        match self {
            Self::Local(local) => local.moment(blend),
        }
    }

    /// The player whom this machine's commands drive.
    pub fn me(&self) -> Option<PlayerId> {
        match self {
            Self::Local(local) => local.me(),
        }
    }

    /// A different `Arc` after each reload.
    pub fn stage(&self) -> &Arc<Stage> {
        match self {
            Self::Local(local) => local.stage(),
        }
    }

    pub fn roster(&self) -> &Roster {
        match self {
            Self::Local(local) => local.roster(),
        }
    }

    /// Present in Bunnyroids.
    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        match self {
            Self::Local(local) => local.bunny(),
        }
    }
}
