//! Players made of code. They read snapshots, events and the level, and send what a keyboard would.

mod autopilot;
mod duellist;
mod legs;
mod senses;
mod tactics;

use autopilot::Autopilot;
use duellist::{Duellist, Talent};

use super::{Command, Event, LoadedLevel, ModeView, PlayerId, Random, Snapshot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skill {
    /// Stands still and never fires.
    Dummy,
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Skill {
    fn talent(self) -> Option<Talent> {
        match self {
            Self::Dummy => None,
            Self::Easy => Some(Talent { reaction: 0.6, aim_error: 0.16, turn_speed: 3.0, alertness: 0.0 }),
            Self::Normal => Some(Talent { reaction: 0.3, aim_error: 0.06, turn_speed: 6.0, alertness: 0.3 }),
            Self::Hard => Some(Talent { reaction: 0.12, aim_error: 0.012, turn_speed: 12.0, alertness: 0.9 }),
        }
    }
}

pub struct Bot {
    pub id: PlayerId,
    duellist: Option<Duellist>,
    autopilot: Autopilot,
}

impl Bot {
    pub fn new(id: PlayerId, skill: Skill, seed: u64) -> Self {
        let random = Random::new(seed, 1 + u64::from(id));
        let duellist = skill.talent().map(|talent| Duellist::new(talent, random.clone()));
        Self { id, duellist, autopilot: Autopilot::new(random) }
    }

    /// Routes do not survive a reload.
    pub fn forget_routes(&mut self) {
        if let Some(duellist) = &mut self.duellist {
            duellist.forget_route();
        }
        self.autopilot.forget_route();
    }

    /// `events` are those of the last tick.
    pub fn think(&mut self, snapshot: &Snapshot, events: &[Event], loaded: &LoadedLevel) -> Command {
        let Some(me) = snapshot.player(self.id) else { return Command::default() };
        match (&snapshot.mode, &mut self.duellist) {
            (ModeView::Bunnyroids(wave), _) => self.autopilot.think(me, &wave.bunnies, loaded),
            (ModeView::Fighters(view), Some(duellist)) => duellist.think(me, snapshot, view, events, loaded),
            (ModeView::Fighters(_), None) => Command::aiming(me.aim),
            (ModeView::Walking | ModeView::Flying, _) => self.autopilot.stroll(me, loaded),
        }
    }
}

#[cfg(test)]
mod tests;
