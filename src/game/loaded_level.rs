//! A level, with data that the rules derive from it on first use: the navigation graph, the crowd's ground, the
//! spawn points and the teams' bases.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::crowd::Ground;
use super::movers::Movers;
use super::navigation::NavGraph;
use crate::geom::{Aim, flat};
use crate::level::{Level, Start};

/// A level with one start gets this many, spread within `SPAWN_RADIUS` metres of it.
const GENERATED_SPAWNS: usize = 16;
const SPAWN_RADIUS: f32 = 32.0;

pub struct LoadedLevel {
    pub level: Level,
    derived: Arc<Derived>,
    /// The crowd's ground, with the doors where `level` has them.
    ground: OnceLock<Ground>,
}

/// What does not depend on where the movers are.
#[derive(Default)]
struct Derived {
    navigation: OnceLock<NavGraph>,
    ground: OnceLock<Ground>,
    spawns: OnceLock<Vec<Start>>,
    bases: OnceLock<[Vec3; 2]>,
    navigates_full_meshes: bool,
}

impl LoadedLevel {
    pub fn new(level: Level) -> Self {
        Self { level, derived: Arc::default(), ground: OnceLock::new() }
    }

    /// For replays of format 1, whose spawn points came from a graph with no mesh simplified.
    pub fn navigating_full_meshes(level: Level) -> Self {
        Self {
            derived: Arc::new(Derived { navigates_full_meshes: true, ..Derived::default() }),
            ..Self::new(level)
        }
    }

    /// A copy with the movers where these are. It shares all that is derived.
    pub fn with_movers(&self, movers: &Movers) -> Self {
        Self { level: movers.placed_in(&self.level), derived: self.derived.clone(), ground: OnceLock::new() }
    }

    /// For moving its movers.
    pub(super) fn level_mut(&mut self) -> &mut Level {
        self.ground.take();
        &mut self.level
    }

    pub fn navigation(&self) -> &NavGraph {
        self.derived.navigation.get_or_init(|| {
            if self.derived.navigates_full_meshes {
                NavGraph::build_unsimplified(&self.level)
            } else {
                NavGraph::build(&self.level)
            }
        })
    }

    pub fn navigation_if_built(&self) -> Option<&NavGraph> {
        self.derived.navigation.get()
    }

    pub fn ground(&self) -> &Ground {
        self.ground.get_or_init(|| {
            self.derived.ground.get_or_init(|| Ground::build(&self.level)).with_doors_of(&self.level)
        })
    }

    pub fn spawns(&self) -> &[Start] {
        if self.level.starts.len() > 1 {
            &self.level.starts
        } else {
            self.derived.spawns.get_or_init(|| self.generate_spawns())
        }
    }

    /// By team. A base that the level does not give is the spawn point furthest from the other.
    pub fn bases(&self) -> [Vec3; 2] {
        let furthest_from = |point: Vec3| {
            let spawns = self.spawns().iter().map(|start| start.position);
            spawns.max_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
        };
        *self.derived.bases.get_or_init(|| {
            let [red, blue] = self.level.triggers.flag_positions();
            let red = red.unwrap_or_else(|| furthest_from(blue.unwrap_or(self.level.starts[0].position)));
            [red, blue.unwrap_or_else(|| furthest_from(red))]
        })
    }

    /// Farthest-point sampling: each new spawn point is the furthest from those already chosen.
    fn generate_spawns(&self) -> Vec<Start> {
        let first = self.level.starts[0];
        let near = |position: &&Vec3| flat(*position - first.position).length() < SPAWN_RADIUS;
        let candidates = self.navigation().open_positions().iter().filter(near);
        let mut candidates: Vec<(Vec3, f32)> =
            candidates.map(|&position| (position, f32::INFINITY)).collect();
        let middle =
            candidates.iter().map(|(position, _)| position).sum::<Vec3>() / candidates.len().max(1) as f32;
        let mut spawns = vec![first];
        while spawns.len() < GENERATED_SPAWNS {
            let last = spawns[spawns.len() - 1].position;
            for (position, gap) in &mut candidates {
                *gap = gap.min(flat(*position - last).length());
            }
            match candidates.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(&(position, gap)) if gap > 2.0 => {
                    spawns.push(Start {
                        position,
                        aim: Aim::along(flat(middle - position)),
                        ..Start::default()
                    });
                }
                _ => break,
            }
        }
        spawns
    }
}
