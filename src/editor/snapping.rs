//! Where a dragged point or box comes to rest: on a face that is near, or else on the grid.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use crate::game::LoadedLevel;
use crate::geom::{Aabb, Shape};

/// A face attracts from this many steps of the grid. It is over a half, so that one between two lines is reached.
const REACH: f32 = 0.6;
/// In metres. A point this far under the top of a box is at its ledge.
const LEDGE: f32 = 1.0;

#[derive(Clone)]
pub struct Snapping {
    /// The grid, in metres.
    pub step: f32,
    /// With none, only the grid attracts.
    pub level: Option<Arc<LoadedLevel>>,
    /// The lines that do not attract: those that are dragged, or hidden.
    pub ignored: BTreeSet<u32>,
}

impl Snapping {
    pub fn on_grid(&self, point: Vec3) -> Vec3 {
        (point / self.step).round() * self.step
    }

    /// The boxes within reach of `region` whose faces lie along the axes.
    fn boxes_near(&self, region: Aabb) -> Vec<Aabb> {
        let (region, mut boxes) = (region.grown(REACH * self.step), Vec::new());
        for world in self.level.iter().flat_map(|it| [&it.level.collision, &it.level.ghosts]) {
            world.visit(region, |collider| {
                let is_square = match &collider.shape {
                    Shape::Box(_) => true,
                    Shape::Mesh(_, pose) => (pose.rotation * Vec3::X).abs().max_element() > 0.9999,
                    Shape::Heightfield(_) | Shape::Clip(..) => false,
                };
                let bounds = collider.bounds();
                if is_square && bounds.intersects(region) && !self.ignored.contains(&collider.line) {
                    boxes.push(bounds);
                }
            });
        }
        boxes
    }

    /// For each axis, the least shift that puts a face of `moved` in the plane of one that is near.
    pub fn shifts(&self, moved: Aabb) -> [Option<f32>; 3] {
        let boxes = self.boxes_near(moved);
        [0, 1, 2].map(|axis| {
            let planes = boxes.iter().flat_map(|it| [it.min[axis], it.max[axis]]);
            let shifts = planes.flat_map(|plane| [plane - moved.min[axis], plane - moved.max[axis]]);
            shifts.filter(|it| it.abs() <= REACH * self.step).min_by(|a, b| a.abs().total_cmp(&b.abs()))
        })
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        let (shifts, on_grid) = (self.shifts(Aabb::around([point])), self.on_grid(point));
        Vec3::from([0, 1, 2].map(|axis| shifts[axis].map_or(on_grid[axis], |shift| point[axis] + shift)))
    }

    /// How far a flat `face` goes along an axis, if it is dragged by `distance`.
    pub fn distance(&self, face: Aabb, direction: Vec3, distance: f32) -> f32 {
        let axis = direction.abs().max_position();
        match self.shifts(face.shifted(direction * distance))[axis] {
            Some(shift) => distance + shift * direction[axis],
            None => (distance / self.step).round() * self.step,
        }
    }

    /// How far a box goes if it is dragged by `offset`. It moves along no other axis.
    pub fn offset(&self, bounds: Aabb, offset: Vec3) -> Vec3 {
        let shifts = Vec3::from(self.shifts(bounds.shifted(offset)).map(Option::unwrap_or_default));
        offset + Vec3::select(offset.cmpeq(Vec3::ZERO), Vec3::ZERO, shifts)
    }

    /// The height of the top of the box that a point is on, if it is at its ledge.
    pub fn ledge(&self, point: Vec3) -> Option<f32> {
        let boxes = self.boxes_near(Aabb::around([point])).into_iter();
        let tops = boxes.filter(|it| it.distance_to(point) < 0.01).map(|it| it.max.y);
        tops.filter(|top| top - point.y < LEDGE).max_by(f32::total_cmp)
    }
}
