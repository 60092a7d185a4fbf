//! All the bunnies of a wave: moves them, and answers spatial queries about them.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hit_shape::{HitShape, head_toward};
use super::motion::Forces;
use super::uniform_grid::UniformGrid;
use crate::game::{Bunny, Event, Size};
use crate::geom::Aabb;
use crate::rules::BunnyroidsRules;

const MAX_HOP_EVENTS_PER_TICK: usize = 3;

pub struct Herd {
    /// Shared with snapshots.
    pub bunnies: Arc<Vec<Bunny>>,
    pub shape: HitShape,
    /// Valid from [`Herd::advance`] until a bunny is added or removed.
    grid: UniformGrid,
}

impl Herd {
    pub fn new(shape: HitShape) -> Self {
        Self { bunnies: Arc::default(), shape, grid: UniformGrid::default() }
    }

    pub fn bunnies_mut(&mut self) -> &mut Vec<Bunny> {
        Arc::make_mut(&mut self.bunnies)
    }

    pub fn is_crowd(&self, rules: &BunnyroidsRules) -> bool {
        self.bunnies.len() > rules.crowd_threshold as usize
    }

    pub fn advance(&mut self, forces: &Forces) {
        self.grid.sort(&self.bunnies, forces.rules);
        let grid = &self.grid;
        let sorted = grid.sorted.iter().enumerate();
        self.bunnies = Arc::new(sorted.map(|(i, bunny)| forces.advance(*bunny, grid.overlap(i))).collect());
    }

    /// The broad phase: the bunnies that may reach into `region`, with their indices.
    pub fn near(
        &self,
        region: Aabb,
        rules: &BunnyroidsRules,
    ) -> impl Iterator<Item = (usize, &Bunny)> + use<'_> {
        let tallest = Size::ALL.map(|size| size.def(rules).height).into_iter().fold(0.0, f32::max);
        let margin = Vec2::splat(tallest + 1.0);
        let rows = self.grid.rows(region.min.xz() - margin, region.max.xz() + margin);
        rows.flatten().map(|i| (i, &self.bunnies[i]))
    }

    /// A bunny that touches the player, not through a wall, and is past its grace period.
    pub fn catcher(&self, forces: &Forces, ignored: &[usize]) -> Option<usize> {
        let (body, collision) = (forces.level.body.at(forces.player), &forces.level.collision);
        let rules = forces.rules;
        // Only the shape that it collides with is sure to be on its own side of a wall.
        let reaches = |bunny: &Bunny| {
            let middle = forces.controller(bunny).shape.at(bunny.position).centre();
            collision
                .reaches(collision.furthest_clear_point(middle, head_toward(bunny.pose(rules), body)), body)
        };
        let mut near = self.near(body.bounds(), rules).filter(|(i, _)| !ignored.contains(i));
        near.find(|(_, bunny)| {
            !bunny.is_harmless(rules) && self.shape.touches(bunny.pose(rules), body) && reaches(bunny)
        })
        .map(|(i, _)| i)
    }

    pub fn hop_events(&self, listener: Vec3, rules: &BunnyroidsRules) -> impl Iterator<Item = Event> {
        let range = if self.is_crowd(rules) { rules.hearing_range / 3.0 } else { rules.hearing_range };
        let near = self.near(Aabb::centred(listener, Vec3::splat(range)), rules).map(|(_, bunny)| bunny);
        near.filter(move |bunny| bunny.just_landed(rules) && bunny.position.distance(listener) < range)
            .take(MAX_HOP_EVENTS_PER_TICK)
            .map(|bunny| Event::BunnyHopped { size: bunny.size, at: bunny.position })
    }
}
