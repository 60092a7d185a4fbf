//! The collision world: colliders in a BVH, with ray casts, swept cylinders and overlap tests.
//!
//! A mover is a collider that slides. The BVH has the box around its whole path, and so never changes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::bvh::Bvh;
use super::{Aabb, CollisionMesh, Cylinder, Heightfield, Hit, Pose, Ray, Triangle, skin};

#[derive(Clone)]
pub enum Shape {
    Box(Aabb),
    Mesh(Arc<CollisionMesh>, Pose),
    /// A mesh that stops bodies, but not shots or sight.
    Clip(Arc<CollisionMesh>, Pose),
    Heightfield(Arc<Heightfield>),
}

#[derive(Clone)]
pub struct Collider {
    pub shape: Shape,
    /// The line of the level file that defines it.
    pub line: u32,
}

impl Collider {
    pub fn bounds(&self) -> Aabb {
        match &self.shape {
            Shape::Box(bounds) => *bounds,
            Shape::Mesh(mesh, pose) | Shape::Clip(mesh, pose) => pose.box_to_world(mesh.bounds()),
            Shape::Heightfield(field) => field.bounds(),
        }
    }

    fn stops_rays(&self) -> bool {
        !matches!(self.shape, Shape::Clip(..))
    }

    fn shifted(&self, offset: Vec3) -> Self {
        let shape = match &self.shape {
            Shape::Box(bounds) => Shape::Box(bounds.shifted(offset)),
            Shape::Mesh(mesh, pose) => {
                Shape::Mesh(mesh.clone(), Pose { position: pose.position + offset, ..*pose })
            }
            Shape::Heightfield(_) | Shape::Clip(..) => unreachable!("it does not move"),
        };
        Self { shape, line: self.line }
    }

    #[inline]
    fn visit_primitives(&self, region: Aabb, visitor: &mut impl FnMut(Primitive)) {
        match &self.shape {
            Shape::Box(bounds) => visitor(Primitive::Box(*bounds)),
            Shape::Mesh(mesh, pose) | Shape::Clip(mesh, pose) => {
                mesh.visit(*pose, region, |triangle| visitor(Primitive::Triangle(triangle)))
            }
            Shape::Heightfield(field) => {
                field.visit(region, |triangle| visitor(Primitive::Triangle(triangle)))
            }
        }
    }

    /// The normal is that of the triangle's front, whichever side was hit.
    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        match &self.shape {
            Shape::Box(bounds) => ray.hit_box(*bounds),
            Shape::Mesh(mesh, pose) | Shape::Clip(mesh, pose) => {
                let (fraction, normal) = mesh.cast(pose.ray_to_local(ray))?;
                Some(Hit { fraction, at: ray.at(fraction), normal: pose.rotation * normal })
            }
            Shape::Heightfield(field) => {
                field.cast(ray).map(|(fraction, normal)| Hit { fraction, at: ray.at(fraction), normal })
            }
        }
    }
}

enum Primitive {
    Box(Aabb),
    Triangle(Triangle),
}

struct CylinderSweep {
    cylinder: Cylinder,
    delta: Vec3,
    body: Aabb,
    /// Each hit shortens these bounds, which later primitives must intersect.
    swept: Aabb,
    first: Option<Hit>,
}

impl CylinderSweep {
    fn new(cylinder: Cylinder, delta: Vec3) -> Self {
        let body = cylinder.bounds().grown(skin(cylinder.base) / 2.0);
        Self { cylinder, delta, body, swept: body.swept(delta), first: None }
    }

    #[inline]
    fn test(&mut self, primitive: Primitive) {
        let Self { cylinder, delta, swept, .. } = *self;
        let hit = match primitive {
            Primitive::Box(bounds) if bounds.intersects(swept) => cylinder.hit_box(delta, bounds),
            Primitive::Triangle(triangle) if triangle.bounds().intersects(swept) => {
                triangle.hit_by(cylinder, delta)
            }
            _ => None,
        };
        if let Some(hit) = hit.filter(|hit| self.first.is_none_or(|first| hit.fraction < first.fraction)) {
            (self.first, self.swept) = (Some(hit), self.body.swept(delta * hit.fraction));
        }
    }
}

/// A copy is cheap.
#[derive(Clone)]
pub struct CollisionWorld {
    colliders: Arc<[Collider]>,
    bvh: Arc<Bvh>,
    bounds: Aabb,
    /// Walls of any height that stop cylinders, but not rays.
    boundary_walls: Arc<[Aabb]>,
    /// The movers are the last of the colliders. Each has the offset of its far end here.
    travels: Arc<[Vec3]>,
    /// How far each mover is from its rest. `None` leaves it out.
    offsets: Vec<Option<Vec3>>,
}

impl CollisionWorld {
    /// Bodies are kept within the horizontal extent of `boundary`, if there is one.
    pub fn new(colliders: Vec<Collider>, boundary: Option<Aabb>) -> Self {
        Self::with_movers(colliders, Arc::default(), boundary)
    }

    /// The last of the `colliders` are movers, one for each of the `travels`. They start at rest.
    pub fn with_movers(colliders: Vec<Collider>, travels: Arc<[Vec3]>, boundary: Option<Aabb>) -> Self {
        let (fixed, movers) = colliders.split_at(colliders.len() - travels.len());
        let paths = movers.iter().zip(&*travels).map(|(mover, &travel)| mover.bounds().swept(travel));
        let boxes = fixed.iter().map(Collider::bounds).chain(paths);
        Self {
            bvh: Arc::new(Bvh::new(boxes.clone())),
            bounds: boxes.fold(Aabb::EMPTY, Aabb::union),
            colliders: colliders.into(),
            boundary_walls: boundary.map(walls_around).unwrap_or_default().into(),
            offsets: vec![Some(Vec3::ZERO); travels.len()],
            travels,
        }
    }

    /// `offset` must lie on its path. With `None` it is not there at all.
    pub fn place_mover(&mut self, mover: usize, offset: Option<Vec3>) {
        self.offsets[mover] = offset;
    }

    pub fn mover_offset(&self, mover: usize) -> Vec3 {
        self.offsets[mover].unwrap_or_default()
    }

    /// Those whose paths may touch `region`, in no order.
    pub fn movers_near(&self, region: Aabb) -> Vec<usize> {
        let mut movers = Vec::new();
        if !self.offsets.is_empty() {
            self.bvh.visit(region, |index| movers.extend(index.checked_sub(self.first_mover())));
        }
        movers
    }

    pub fn is_in_a_movers_box(&self, region: Aabb) -> bool {
        let movers =
            self.movers_near(region).into_iter().filter_map(|it| self.collider(self.first_mover() + it));
        movers.into_iter().any(|mover| mover.bounds().intersects(region))
    }

    fn first_mover(&self) -> usize {
        self.colliders.len() - self.offsets.len()
    }

    /// Where it is now.
    #[inline]
    fn collider(&self, index: usize) -> Option<Cow<'_, Collider>> {
        let collider = &self.colliders[index];
        match index.checked_sub(self.first_mover()) {
            None => Some(Cow::Borrowed(collider)),
            Some(mover) => Some(Cow::Owned(collider.shifted(self.offsets[mover]?))),
        }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The same world with its dense meshes simplified by about `error` metres, if it has any.
    pub fn simplified(&self, error: f32) -> Option<Self> {
        // Entities within a factor of two in scale share one simplified mesh.
        let mut coarse = BTreeMap::new();
        let mut colliders = self.colliders.to_vec();
        for collider in &mut colliders {
            if let Shape::Mesh(mesh, pose) = &mut collider.shape {
                let octave = libm::log2f(pose.scale).ceil();
                let simplify = || mesh.simplified(error / libm::exp2f(octave)).map(Arc::new);
                if let Some(simple) =
                    coarse.entry((Arc::as_ptr(mesh), octave as i32)).or_insert_with(simplify)
                {
                    *mesh = Arc::clone(simple);
                }
            }
        }
        coarse.values().any(Option::is_some).then(|| Self {
            boundary_walls: self.boundary_walls.clone(),
            offsets: self.offsets.clone(),
            ..Self::with_movers(colliders, self.travels.clone(), None)
        })
    }

    pub fn visit(&self, region: Aabb, mut visitor: impl FnMut(&Collider)) {
        self.bvh.visit(region, |i| self.collider(i).into_iter().for_each(|collider| visitor(&collider)));
    }

    fn visit_primitives(&self, region: Aabb, mut visitor: impl FnMut(Primitive)) {
        for wall in self.boundary_walls.iter().filter(|wall| wall.intersects(region)) {
            visitor(Primitive::Box(*wall));
        }
        self.visit(region, |collider| collider.visit_primitives(region, &mut visitor));
    }

    /// The number of boxes and triangles near `region`, which estimates the cost of a sweep there.
    pub fn count_primitives(&self, region: Aabb) -> usize {
        let mut count = 0;
        self.visit_primitives(region, |_| count += 1);
        count
    }

    fn first_crossed(&self, ray: Ray, is_wanted: impl Fn(&Collider) -> bool) -> Option<usize> {
        let fraction = |i| Some(self.collider(i).filter(|it| is_wanted(it))?.cast(ray)?.fraction);
        Some(self.bvh.cast(ray, fraction)?.0)
    }

    fn cast_unflipped(&self, ray: Ray, is_wanted: impl Fn(&Collider) -> bool) -> Option<(Hit, u32)> {
        let collider = self.collider(self.first_crossed(ray, is_wanted)?)?;
        Some((collider.cast(ray)?, collider.line))
    }

    fn cast_among(&self, ray: Ray, is_wanted: impl Fn(&Collider) -> bool) -> Option<(Hit, u32)> {
        let (hit, line) = self.cast_unflipped(ray, is_wanted)?;
        let normal = if hit.normal.dot(ray.delta) > 0.0 { -hit.normal } else { hit.normal };
        Some((Hit { normal, ..hit }, line))
    }

    /// The first hit on a collider whose line `is_wanted` accepts, with its normal facing the ray, and that line.
    pub fn pick_among(&self, ray: Ray, is_wanted: impl Fn(u32) -> bool) -> Option<(Hit, u32)> {
        self.cast_among(ray, |it| it.stops_rays() && is_wanted(it.line))
    }

    /// As `cast`, for a ray that finds the way for a body. Clips stop it too.
    pub fn probe(&self, ray: Ray) -> Option<Hit> {
        self.cast_among(ray, |_| true).map(|(hit, _)| hit)
    }

    /// As `is_clear`, for a [probe](Self::probe).
    pub fn is_passable(&self, from: Vec3, to: Vec3) -> bool {
        self.first_crossed(Ray::between(from, to), |_| true).is_none()
    }

    /// Whether the ray meets nothing, or this mover first.
    pub fn is_clear_to_mover(&self, ray: Ray, mover: usize) -> bool {
        self.first_crossed(ray, Collider::stops_rays).is_none_or(|index| index == self.first_mover() + mover)
    }

    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.pick_among(ray, |_| true).map(|(hit, _)| hit)
    }

    /// The nearest of the `points` that is within `range`, with nothing in between.
    pub fn nearest_in_sight(
        &self,
        from: Vec3,
        range: f32,
        points: impl Iterator<Item = Vec3>,
    ) -> Option<Vec3> {
        let mut points: Vec<_> = points.filter(|point| point.distance(from) < range).collect();
        points.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
        points.into_iter().find(|&point| self.is_clear(from, point))
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_crossed(Ray::between(from, to), Collider::stops_rays).is_none()
    }

    /// The reach test: whether there is a clear line from a point to the middle, the nearest point or the top of a
    /// body. Whatever acts by distance asks this of those in range, so that it does not act through a wall.
    pub fn reaches(&self, from: Vec3, body: Cylinder) -> bool {
        let core = body.core();
        let parts = [core.centre(), core.nearest_point(from), core.base + Vec3::Y * core.height];
        parts.into_iter().any(|part| self.is_clear(from, part))
    }

    /// `to` if the line to it is clear, or else a point nine tenths of the way to what blocks it.
    pub fn furthest_clear_point(&self, from: Vec3, to: Vec3) -> Vec3 {
        let ray = Ray::between(from, to);
        self.cast(ray).map_or(to, |hit| ray.at(0.9 * hit.fraction))
    }

    pub fn sweep(&self, cylinder: Cylinder, delta: Vec3) -> Option<Hit> {
        let mut sweep = CylinderSweep::new(cylinder, delta);
        self.visit_primitives(sweep.swept, |primitive| sweep.test(primitive));
        sweep.first
    }

    /// The same against one mover alone.
    pub fn sweep_against_mover(&self, mover: usize, cylinder: Cylinder, delta: Vec3) -> Option<Hit> {
        let mut sweep = CylinderSweep::new(cylinder, delta);
        let collider = self.collider(self.first_mover() + mover)?;
        collider.visit_primitives(sweep.swept, &mut |primitive| sweep.test(primitive));
        sweep.first
    }

    pub fn overlaps(&self, cylinder: Cylinder) -> bool {
        let mut found = false;
        let region = cylinder.bounds().grown(skin(cylinder.base) / 2.0);
        self.visit_primitives(region, |primitive| {
            found = found
                || match primitive {
                    Primitive::Box(bounds) => bounds.intersects(region) && cylinder.overlaps_box(bounds),
                    Primitive::Triangle(triangle) => {
                        triangle.bounds().intersects(region) && triangle.overlaps(cylinder)
                    }
                };
        });
        found
    }

    /// Whether a point is inside a closed model or under the terrain. Both are hollow, so the test is that
    /// rays from it hit back faces: upward, and on at least three sides.
    pub fn encloses(&self, point: Vec3) -> bool {
        let reach = self.bounds.size().length();
        let sees_back = |direction: Vec3| {
            let ray = Ray { from: point, delta: direction * reach };
            self.cast_unflipped(ray, |_| true).is_some_and(|(hit, _)| hit.normal.dot(direction) > 0.0)
        };
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        sees_back(Vec3::Y) && sides.into_iter().filter(|&side| sees_back(side)).count() >= 3
    }

    /// Whether a point is inside a box or a closed model, or under the terrain.
    pub fn contains(&self, point: Vec3) -> bool {
        let mut is_in_box = false;
        self.visit(Aabb::around([point]), |collider| {
            is_in_box |= matches!(collider.shape, Shape::Box(bounds) if bounds.distance_to(point) == 0.0);
        });
        is_in_box || self.encloses(point)
    }

    pub fn fits(&self, body: Cylinder) -> bool {
        !self.overlaps(body.core()) && !self.encloses(body.centre())
    }

    /// The nearest position, to within about 15%, where the body fits and `allowed` accepts it.
    pub fn nearest_free_position(&self, body: Cylinder, allowed: impl Fn(Cylinder) -> bool) -> Vec3 {
        let is_free = |base: &Vec3| self.fits(body.at(*base)) && allowed(body.at(*base));
        let directions = [1, 0, -1].into_iter().flat_map(|y| {
            (0..9).filter_map(move |i| {
                let [x, z] = [i % 3, i / 3].map(|step| [0.0, 1.0, -1.0][step]);
                Vec3::new(x, y as f32, z).try_normalize()
            })
        });
        let distances = std::iter::successors(Some(0.02_f32), |distance| Some(distance * 1.15));
        let candidates = distances
            .take_while(|&distance| distance < 1e6)
            .flat_map(|distance| directions.clone().map(move |direction| body.base + direction * distance));
        std::iter::once(body.base).chain(candidates).find(is_free).unwrap_or(body.base)
    }
}

fn walls_around(boundary: Aabb) -> Vec<Aabb> {
    const FAR: f32 = 1e7;
    let all = Aabb::centred(Vec3::ZERO, Vec3::splat(FAR));
    vec![
        Aabb { max: all.max.with_x(boundary.min.x), ..all },
        Aabb { min: all.min.with_x(boundary.max.x), ..all },
        Aabb { max: all.max.with_z(boundary.min.z), ..all },
        Aabb { min: all.min.with_z(boundary.max.z), ..all },
    ]
}
