//! Everything solid in a world, and the questions that can be asked of it.

use std::sync::Arc;

use glam::Vec3;

use super::index::Index;
use super::{Aabb, Cylinder, Hit, Pose, Ray, Triangle, TriangleSet, skin};

pub enum Shape {
    Box(Aabb),
    Mesh(Arc<TriangleSet>, Pose),
}

pub struct Solid {
    pub shape: Shape,
    /// The line of the level file that put it there.
    pub line: u32,
}

impl Solid {
    pub fn bounds(&self) -> Aabb {
        match &self.shape {
            Shape::Box(bounds) => *bounds,
            Shape::Mesh(set, pose) => pose.box_to_world(set.bounds()),
        }
    }

    /// The normal is that of the triangle's front, whichever side was hit.
    fn cast(&self, ray: Ray) -> Option<Hit> {
        match &self.shape {
            Shape::Box(bounds) => ray.hit_box(*bounds),
            Shape::Mesh(set, pose) => {
                let (triangle, fraction) = set.cast(pose.ray_to_local(ray))?;
                let normal = pose.rotation * set.triangles()[triangle].scaled_normal().normalize_or(Vec3::Y);
                Some(Hit { fraction, at: ray.at(fraction), normal })
            }
        }
    }
}

enum Piece {
    Box(Aabb),
    Triangle(Triangle),
}

pub struct CollisionWorld {
    solids: Vec<Solid>,
    index: Index,
    bounds: Aabb,
    /// Walls of any height that stop cylinders, but not rays.
    fence: Vec<Aabb>,
}

impl CollisionWorld {
    /// Bodies are kept within the horizontal extent of `pen`, if there is one.
    pub fn new(solids: Vec<Solid>, pen: Option<Aabb>) -> Self {
        let index = Index::new(solids.iter().map(Solid::bounds));
        let bounds = solids.iter().map(Solid::bounds).fold(Aabb::EMPTY, Aabb::union);
        Self { solids, index, bounds, fence: pen.map(fence_around).unwrap_or_default() }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn visit(&self, region: Aabb, mut visitor: impl FnMut(&Solid)) {
        self.index.visit(region, |i| visitor(&self.solids[i]));
    }

    fn visit_pieces(&self, region: Aabb, mut visitor: impl FnMut(Piece)) {
        for wall in self.fence.iter().filter(|wall| wall.intersects(region)) {
            visitor(Piece::Box(*wall));
        }
        self.visit(region, |solid| match &solid.shape {
            Shape::Box(bounds) => visitor(Piece::Box(*bounds)),
            Shape::Mesh(set, pose) => set.visit(*pose, region, |triangle| visitor(Piece::Triangle(triangle))),
        });
    }

    /// The boxes and triangles near `region`, which is what a sweep there costs.
    pub fn count_pieces(&self, region: Aabb) -> usize {
        let mut count = 0;
        self.visit_pieces(region, |_| count += 1);
        count
    }

    fn cast_to_front(&self, ray: Ray) -> Option<(Hit, &Solid)> {
        let (i, _) = self.index.cast(ray, |i| Some(self.solids[i].cast(ray)?.fraction))?;
        Some((self.solids[i].cast(ray)?, &self.solids[i]))
    }

    /// The first thing on the ray.
    pub fn pick(&self, ray: Ray) -> Option<(Hit, &Solid)> {
        let (hit, solid) = self.cast_to_front(ray)?;
        let normal = if hit.normal.dot(ray.delta) > 0.0 { -hit.normal } else { hit.normal };
        Some((Hit { normal, ..hit }, solid))
    }

    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.pick(ray).map(|(hit, _)| hit)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray::between(from, to);
        self.index.cast(ray, |i| Some(self.solids[i].cast(ray)?.fraction)).is_none()
    }

    pub fn sweep(&self, cylinder: Cylinder, delta: Vec3) -> Option<Hit> {
        let mut first = None::<Hit>;
        let body = cylinder.bounds().grown(skin(cylinder.base) / 2.0);
        // Each hit shortens the way that later pieces have to be on.
        let mut way = body.swept(delta);
        self.visit_pieces(way, |piece| {
            let hit = match piece {
                Piece::Box(bounds) if bounds.intersects(way) => cylinder.hit_box(delta, bounds),
                Piece::Triangle(triangle) if triangle.bounds().intersects(way) => {
                    triangle.hit_by(cylinder, delta)
                }
                _ => None,
            };
            if let Some(hit) = hit.filter(|hit| first.is_none_or(|first| hit.fraction < first.fraction)) {
                first = Some(hit);
                way = body.swept(delta * hit.fraction);
            }
        });
        first
    }

    pub fn overlaps(&self, cylinder: Cylinder) -> bool {
        let mut found = false;
        let region = cylinder.bounds().grown(skin(cylinder.base) / 2.0);
        self.visit_pieces(region, |piece| {
            found = found
                || match piece {
                    Piece::Box(bounds) => bounds.intersects(region) && cylinder.overlaps_box(bounds),
                    Piece::Triangle(triangle) => {
                        triangle.bounds().intersects(region) && triangle.overlaps(cylinder)
                    }
                };
        });
        found
    }

    /// Whether a point is shut inside a model or under the terrain. Both are hollow, so the sign is that
    /// the first faces seen from there are backs: above, and on most sides.
    pub fn encloses(&self, point: Vec3) -> bool {
        let reach = self.bounds.size().length();
        let sees_back = |direction: Vec3| {
            let ray = Ray { from: point, delta: direction * reach };
            self.cast_to_front(ray).is_some_and(|(hit, _)| hit.normal.dot(direction) > 0.0)
        };
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        sees_back(Vec3::Y) && sides.into_iter().filter(|&side| sees_back(side)).count() >= 3
    }

    pub fn has_room_for(&self, body: Cylinder) -> bool {
        !self.overlaps(body.core()) && !self.encloses(body.centre())
    }

    /// The nearest place, within about 15%, where the body fits and `allowed` agrees.
    pub fn nearest_room(&self, body: Cylinder, allowed: impl Fn(Cylinder) -> bool) -> Vec3 {
        let fits = |base: &Vec3| self.has_room_for(body.at(*base)) && allowed(body.at(*base));
        let directions = [1, 0, -1].into_iter().flat_map(|y| {
            (0..9).filter_map(move |i| {
                let [x, z] = [i % 3, i / 3].map(|step| [0.0, 1.0, -1.0][step]);
                Vec3::new(x, y as f32, z).try_normalize()
            })
        });
        let distances = std::iter::successors(Some(0.02_f32), |distance| Some(distance * 1.15));
        let places = distances
            .take_while(|&distance| distance < 1e6)
            .flat_map(|distance| directions.clone().map(move |direction| body.base + direction * distance));
        std::iter::once(body.base).chain(places).find(fits).unwrap_or(body.base)
    }
}

fn fence_around(pen: Aabb) -> Vec<Aabb> {
    const FAR: f32 = 1e7;
    let all = Aabb::centred(Vec3::ZERO, Vec3::splat(FAR));
    vec![
        Aabb { max: all.max.with_x(pen.min.x), ..all },
        Aabb { min: all.min.with_x(pen.max.x), ..all },
        Aabb { max: all.max.with_z(pen.min.z), ..all },
        Aabb { min: all.min.with_z(pen.max.z), ..all },
    ]
}
