//! Bots. They read snapshots, events and the level, and produce the same commands as a keyboard.

mod autopilot;
mod errands;
mod fighter_ai;
mod horde_ai;
mod horde_builds;
mod horde_detours;
mod horde_routes;
mod mover_routes;
mod objectives;
mod path_follower;
mod perception;
mod tactics;

use autopilot::Autopilot;
use fighter_ai::{FighterAi, SkillParams};
use horde_ai::HordeAi;
#[cfg(test)]
pub use horde_builds::Strategy;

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
    pub const ALL: [Self; 4] = [Self::Dummy, Self::Easy, Self::Normal, Self::Hard];

    /// As it is typed.
    pub fn name(self) -> &'static str {
        ["dummy", "easy", "normal", "hard"][self as usize]
    }

    fn params(self) -> Option<SkillParams> {
        match self {
            Self::Dummy => None,
            Self::Easy => Some(SkillParams {
                reaction_time: 0.6,
                max_aim_error: 0.16,
                turn_speed: 3.0,
                dodge_chance: 0.0,
                rocket_jumps: false,
            }),
            Self::Normal => Some(SkillParams {
                reaction_time: 0.3,
                max_aim_error: 0.06,
                turn_speed: 6.0,
                dodge_chance: 0.3,
                rocket_jumps: true,
            }),
            Self::Hard => Some(SkillParams {
                reaction_time: 0.12,
                max_aim_error: 0.012,
                turn_speed: 12.0,
                dodge_chance: 0.9,
                rocket_jumps: true,
            }),
        }
    }
}

pub struct Bot {
    pub id: PlayerId,
    fighter_ai: Option<FighterAi>,
    horde_ai: Option<HordeAi>,
    autopilot: Autopilot,
}

impl Bot {
    pub fn new(id: PlayerId, skill: Skill, seed: u64) -> Self {
        let random = Random::new(seed, 1 + u64::from(id));
        let fighter_ai = skill.params().map(|params| FighterAi::new(params, random.clone()));
        let horde_ai = skill.params().map(|params| HordeAi::new(params, random.clone()));
        Self { id, fighter_ai, horde_ai, autopilot: Autopilot::new(random) }
    }

    #[cfg(test)]
    pub fn following(mut self, strategy: Strategy) -> Self {
        self.horde_ai.iter_mut().for_each(|ai| ai.strategy = strategy.clone());
        self
    }

    /// Call this after a reload: paths hold node indices of the old navigation graph.
    pub fn clear_paths(&mut self) {
        if let Some(fighter_ai) = &mut self.fighter_ai {
            fighter_ai.clear_path();
        }
        self.autopilot.clear_path();
    }

    /// `events` are those of the last tick.
    pub fn think(&mut self, snapshot: &Snapshot, events: &[Event], loaded: &LoadedLevel) -> Command {
        let Some(me) = snapshot.player(self.id) else { return Command::default() };
        if events.iter().any(|event| matches!(*event, Event::Teleported { who, .. } if who == self.id)) {
            self.clear_paths();
        }
        match (&snapshot.mode, &mut self.fighter_ai) {
            (ModeView::Bunnyroids(wave), _) => self.autopilot.think(me, wave, loaded),
            (ModeView::Fighters(view), Some(fighter_ai)) => {
                fighter_ai.think(me, snapshot, view, events, loaded)
            }
            (ModeView::Horde(view), _) => match &mut self.horde_ai {
                Some(horde_ai) => horde_ai.think(me, &snapshot.players, view, loaded),
                None => Command::aiming(me.aim),
            },
            (ModeView::Fighters(_), None) => Command::aiming(me.aim),
            (ModeView::Walking | ModeView::Flying, _) => self.autopilot.wander(me, loaded),
        }
    }
}

#[cfg(test)]
mod tests;
