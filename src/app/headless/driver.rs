//! Stands in for the keyboard and the mouse.

use std::sync::Arc;

use super::script::Script;
use crate::game::bots::{Bot, Skill};
use crate::game::{Command, Event, LoadedLevel};
use crate::geom::Aim;
use crate::session::Simulation;

pub enum Driver {
    Script {
        script: Script,
        facing: Aim,
    },
    /// For a joined game. A local one runs its own bots.
    Bot {
        bot: Box<Bot>,
        loaded: Arc<LoadedLevel>,
    },
}

impl Driver {
    pub fn bot(simulation: &Simulation, seed: u64) -> Self {
        let bot = Box::new(Bot::new(simulation.me().unwrap_or_default(), Skill::Normal, seed));
        Self::Bot { bot, loaded: simulation.loaded_level().clone() }
    }

    pub fn script(simulation: &Simulation, script: Script) -> Self {
        let me = simulation.me().unwrap_or_default();
        let facing = simulation.moment(1.0).current.player(me).map(|player| player.aim);
        Self::Script { script, facing: facing.unwrap_or_default() }
    }

    /// `events` are those of the last tick.
    pub fn command(&mut self, simulation: &Simulation, events: &[Event]) -> Command {
        match self {
            Self::Script { script, facing } => {
                *facing = simulation.aim_after(events).unwrap_or(*facing);
                script.next(*facing)
            }
            Self::Bot { bot, loaded } => {
                if !Arc::ptr_eq(loaded, simulation.loaded_level()) {
                    *loaded = simulation.loaded_level().clone();
                    bot.forget_routes();
                }
                bot.think(simulation.moment(1.0).current, events, loaded)
            }
        }
    }
}
