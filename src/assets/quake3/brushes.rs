//! What is solid: the faces of brushes, and the patches that are not merely decoration.

use glam::Vec3;

use super::bsp::{UNIT, flags};
use crate::geom::{Aabb, Bvh, Convex, Polygon, Triangle};

/// In metres. A face is buried if another brush holds it even when it is moved this far outward.
const BURIAL: f32 = 0.01;
/// In a heap of brushes, only this many are asked whether they bury a face.
const MAX_NEIGHBOURS: usize = 16;

#[derive(Default)]
pub struct Solids {
    pub triangles: Vec<Triangle>,
    /// These stop only bodies.
    pub clips: Vec<Triangle>,
    /// Each with its contents.
    pub liquids: Vec<(Aabb, u32)>,
}

/// Undoes the rounding of clipping, for a coordinate that is a whole number of units.
fn snapped(point: Vec3) -> Vec3 {
    point.map(|part| {
        Some((part / UNIT).round() * UNIT).filter(|whole| (whole - part).abs() < 3e-4).unwrap_or(part)
    })
}

impl Solids {
    pub fn add(&mut self, contents: u32, triangles: impl Iterator<Item = Triangle>) {
        let triangles = triangles.filter(|triangle| triangle.scaled_normal().length() > 1e-6);
        if contents & flags::SOLID != 0 {
            self.triangles.extend(triangles);
        } else if contents & flags::PLAYER_CLIP != 0 {
            self.clips.extend(triangles);
        }
    }

    /// Each brush comes with its contents. Most of their faces lie against others, and would only slow every test.
    pub fn add_brushes(&mut self, brushes: &[(Convex, u32)]) {
        let solid = Vec::from_iter(brushes.iter().filter(|it| it.1 & flags::SOLID != 0).map(|it| &it.0));
        let bvh = Bvh::new(solid.iter().map(|brush| brush.bounds()));
        let is_buried = |face: &Polygon| {
            let outward = face.vector_area().normalize() * BURIAL;
            let mut around = bvh.touching(Aabb::around([face.middle() + outward])).take(MAX_NEIGHBOURS);
            around
                .any(|other| face.0.iter().all(|&corner| solid[other].holds(corner + outward, BURIAL / 8.0)))
        };
        for (brush, contents) in brushes {
            if contents & (flags::LAVA | flags::SLIME | flags::WATER) != 0 {
                self.liquids.push((brush.bounds(), *contents));
            }
            if contents & (flags::SOLID | flags::PLAYER_CLIP) != 0 {
                for Polygon(corners) in brush.faces().filter(|face| !is_buried(face)) {
                    let fan = corners[1..]
                        .windows(2)
                        .map(|edge| Triangle([corners[0], edge[0], edge[1]].map(snapped)));
                    self.add(*contents, fan);
                }
            }
        }
    }
}
