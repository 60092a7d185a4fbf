//! A level, with what the rules work out from it when first asked: routes and places to start.

use std::sync::OnceLock;

use glam::Vec3;

use super::navigation::NavGraph;
use crate::geom::{Aim, flat};
use crate::level::{Level, Start};

/// A level with one start gets this many, spread within `SPAWN_REACH` metres of it.
const FOUND_SPAWNS: usize = 16;
const SPAWN_REACH: f32 = 32.0;

pub struct LoadedLevel {
    pub level: Level,
    navigation: OnceLock<NavGraph>,
    spawns: OnceLock<Vec<Start>>,
}

impl LoadedLevel {
    pub fn new(level: Level) -> Self {
        Self { level, navigation: OnceLock::new(), spawns: OnceLock::new() }
    }

    pub fn navigation(&self) -> &NavGraph {
        self.navigation.get_or_init(|| NavGraph::build(&self.level))
    }

    pub fn navigation_if_built(&self) -> Option<&NavGraph> {
        self.navigation.get()
    }

    pub fn spawns(&self) -> &[Start] {
        if self.level.starts.len() > 1 {
            &self.level.starts
        } else {
            self.spawns.get_or_init(|| self.find_spawns())
        }
    }

    /// Each new place is the one furthest from those already chosen.
    fn find_spawns(&self) -> Vec<Start> {
        let first = self.level.starts[0];
        let near = |place: &&Vec3| flat(*place - first.position).length() < SPAWN_REACH;
        let places = self.navigation().open_places().iter().filter(near);
        let mut places: Vec<(Vec3, f32)> = places.map(|&place| (place, f32::INFINITY)).collect();
        let middle = places.iter().map(|(place, _)| place).sum::<Vec3>() / places.len().max(1) as f32;
        let mut spawns = vec![first];
        while spawns.len() < FOUND_SPAWNS {
            let last = spawns[spawns.len() - 1].position;
            for (place, room) in &mut places {
                *room = room.min(flat(*place - last).length());
            }
            match places.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(&(position, room)) if room > 2.0 => {
                    spawns.push(Start { position, aim: Aim::along(flat(middle - position)), line: 0 });
                }
                _ => break,
            }
        }
        spawns
    }
}
