//! The two sides of a team match: who is on which, where they spawn, their scores and their flags.

use serde::Serialize;

use super::fighter::Fighter;
use super::flag::Flag;
use crate::game::triggers::Trail;
use crate::game::{Event, FlagView, LoadedLevel, MatchKind, Team};
use crate::level::{Level, Start};

#[derive(Serialize)]
pub struct Teams {
    /// Frags or captures, by team. They stay when a fighter leaves.
    pub scores: [u16; 2],
    flags: Option<[Flag; 2]>,
}

fn size(team: Team, fighters: &[Fighter]) -> usize {
    fighters.iter().filter(|fighter| fighter.team == Some(team)).count()
}

/// A team's own spawn points, or else those on its half of the level, or else all of them.
pub fn home_spawns(team: Team, loaded: &LoadedLevel) -> Vec<Start> {
    let distance = |start: &Start, team: Team| start.position.distance(loaded.bases()[team as usize]);
    let has_own = loaded.spawns().iter().any(|start| start.team == Some(team));
    let is_own = |start: &Start| match start.team {
        None if !has_own => distance(start, team) < distance(start, team.other()),
        side => side == Some(team),
    };
    let own: Vec<_> = loaded.spawns().iter().copied().filter(is_own).collect();
    if own.is_empty() { loaded.spawns().to_vec() } else { own }
}

impl Teams {
    /// `None` in a deathmatch.
    pub fn new(kind: MatchKind, loaded: &LoadedLevel) -> Option<Self> {
        let flags = (kind == MatchKind::CaptureTheFlag)
            .then(|| Team::ALL.map(|team| Flag::new(team, loaded.bases()[team as usize])));
        kind.has_teams().then_some(Self { scores: [0; 2], flags })
    }

    /// The flags go to their new bases.
    pub fn reload(&mut self, loaded: &LoadedLevel) {
        for (flag, team) in self.flags.iter_mut().flatten().zip(Team::ALL) {
            *flag = Flag::new(team, loaded.bases()[team as usize]);
        }
    }

    /// The smaller team, or else the one that is behind.
    pub fn for_newcomer(&self, fighters: &[Fighter]) -> Team {
        let need = |team: Team| (size(team, fighters), self.scores[team as usize]);
        if need(Team::Blue) < need(Team::Red) { Team::Blue } else { Team::Red }
    }

    /// Those who joined first keep their team, as far as it has room.
    pub fn balance(&self, fighters: &mut [Fighter]) {
        let room = fighters.len().div_ceil(2);
        for i in 0..fighters.len() {
            let kept = fighters[i].team.filter(|&team| size(team, &fighters[..i]) < room);
            fighters[i].team = kept.or(Some(self.for_newcomer(&fighters[..i])));
        }
    }

    pub fn score(&mut self, team: Team) {
        self.scores[team as usize] = self.scores[team as usize].saturating_add(1);
    }

    /// `trails` has one for each fighter.
    pub fn step_flags(
        &mut self,
        fighters: &mut [Fighter],
        trails: &[Trail],
        level: &Level,
        events: &mut Vec<Event>,
    ) {
        let Some([red, blue]) = &mut self.flags else { return };
        red.step(fighters, trails, level, events);
        blue.step(fighters, trails, level, events);
        if blue.try_capture(red, fighters, trails, level, events) {
            self.score(Team::Red);
        } else if red.try_capture(blue, fighters, trails, level, events) {
            self.score(Team::Blue);
        }
    }

    pub fn flags(&self) -> Vec<FlagView> {
        self.flags.iter().flatten().map(Flag::view).collect()
    }
}
