//! The kinematic character controller: a swept cylinder that collides and slides along walls, climbs steps
//! and follows slopes.
//!
//! The cylinder's core is smaller than the body by the skin width, and never touches anything. Each move
//! sweeps the core and then backs off by the skin, so the body itself ends exactly in contact.

use glam::Vec3;

use crate::geom::{CollisionWorld, Cylinder, Hit, flat, nearest, skin};
use crate::level::{Level, Teleporter, Triggers};
use crate::rules::Movement;

/// A player walks up a ledge of this many metres. Levels are built around it, so no mod changes it.
pub const STEP_HEIGHT: f32 = 0.56;
/// A surface is walkable if it is no steeper than about 45°.
pub const MIN_GROUND_NORMAL_Y: f32 = 0.7;
const MAX_CLIP_PLANES: usize = 5;

#[derive(Clone, Copy)]
pub struct CharacterController<'a> {
    pub collision: &'a CollisionWorld,
    /// Other characters, which block this one.
    pub others: &'a [Cylinder],
    /// The radius and height. Its base is ignored.
    pub shape: Cylinder,
    pub step_height: f32,
    pub triggers: &'a Triggers,
    pub movement: &'a Movement,
}

/// Where a move ended, and the normals of the surfaces that it hit.
#[derive(Clone, Copy)]
pub struct MoveResult {
    pub end: Vec3,
    pub on_ground: bool,
    normals: [Vec3; MAX_CLIP_PLANES],
    plane_count: usize,
}

impl MoveResult {
    fn at(end: Vec3) -> Self {
        Self { end, on_ground: false, normals: [Vec3::ZERO; MAX_CLIP_PLANES], plane_count: 0 }
    }

    fn normals(&self) -> &[Vec3] {
        &self.normals[..self.plane_count]
    }

    fn add_plane(&mut self, normal: Vec3, motion: Vec3) -> Vec3 {
        self.normals[self.plane_count] = normal;
        self.plane_count += 1;
        self.clip(motion)
    }

    pub fn wall_normal(&self) -> Option<Vec3> {
        self.normals().iter().copied().find(|normal| normal.y < MIN_GROUND_NORMAL_Y)
    }

    /// Projects `motion` onto a surface that was hit, or onto the crease between two, so that it enters none.
    pub fn clip(&self, motion: Vec3) -> Vec3 {
        let normals = self.normals();
        let tolerance = -1e-5 * motion.length();
        let is_clear = |motion: &Vec3| normals.iter().all(|normal| normal.dot(*motion) >= tolerance);
        let faces = normals.iter().filter(|normal| normal.dot(motion) < 0.0);
        let creases = (normals.iter().enumerate())
            .flat_map(|(i, a)| normals[..i].iter().filter_map(|b| a.cross(*b).try_normalize()))
            .map(|crease| motion.project_onto_normalized(crease));
        let along = faces.map(|normal| motion.reject_from_normalized(*normal)).chain(creases);
        std::iter::once(motion).chain(along).find(is_clear).unwrap_or(Vec3::ZERO)
    }
}

impl<'a> CharacterController<'a> {
    pub fn for_level(level: &'a Level) -> Self {
        Self {
            collision: &level.collision,
            others: &[],
            shape: level.body.at(Vec3::ZERO),
            step_height: STEP_HEIGHT,
            triggers: &level.triggers,
            movement: &level.rules.movement,
        }
    }

    /// The same, for a player whom these others block.
    pub fn among(others: &'a [Cylinder], level: &'a Level) -> Self {
        Self { others, ..Self::for_level(level) }
    }

    pub fn nearest_free_position(&self, position: Vec3) -> Vec3 {
        let is_free = |body: Cylinder| !self.others.iter().any(|other| body.overlaps_cylinder(*other));
        // The nearest way out of a lift may be down through the floor.
        let is_in_mover = self.collision.is_in_a_movers_box(self.shape.at(position).core().bounds());
        let is_allowed = |body: Cylinder| is_free(body.core()) && (!is_in_mover || body.base.y >= position.y);
        self.collision.nearest_free_position(self.shape.at(position), is_allowed)
    }

    /// The reach test for a pad or a teleporter that stands at `foot`. One that is set into a wall works from where it
    /// sticks out.
    pub fn is_reached_by_ride(&self, foot: Vec3, feet: Vec3) -> bool {
        let body = self.shape.at(feet);
        let origin = foot.with_y(body.centre().y.min(foot.y + Teleporter::HEIGHT));
        self.collision.reaches(origin, body) || self.collision.contains(origin)
    }

    /// Ignores a character that already overlaps this one, which can happen under prediction.
    fn sweep(&self, from: Vec3, delta: Vec3) -> Option<Hit> {
        let core = self.shape.at(from).core();
        let reach = core.bounds().swept(delta);
        let near = self
            .others
            .iter()
            .filter(|other| other.bounds().intersects(reach) && !core.overlaps_cylinder(**other));
        nearest(
            near.filter_map(|other| core.hit_cylinder(delta, *other))
                .chain(self.collision.sweep(core, delta)),
        )
    }

    pub(super) fn is_free(&self, position: Vec3) -> bool {
        let core = self.shape.at(position).core();
        !self.collision.overlaps(core) && !self.others.iter().any(|other| core.overlaps_cylinder(*other))
    }

    /// A grazing move can end slightly inside a surface, through rounding or snapping to the ground under a
    /// low roof. This nudges it out, or else undoes it.
    pub(super) fn resolve_penetration(&self, from: Vec3, end: Vec3) -> Vec3 {
        if self.is_free(end) || !self.is_free(from) {
            return end;
        }
        let steps = [0.0, 1.0, -1.0];
        let nudges = (1..27).map(|i| Vec3::new(steps[i % 3], steps[i / 9], steps[i / 3 % 3]) * skin(end));
        nudges.map(|nudge| end + nudge).find(|&nudged| self.is_free(nudged)).unwrap_or(from)
    }

    /// The feet's position after a hit: one skin width off the surface or, in a corner too tight for that,
    /// one skin width back along the move.
    fn contact_position(&self, from: Vec3, delta: Vec3, hit: Hit) -> Vec3 {
        let skin = skin(from);
        let off_surface = hit.at + (hit.normal - Vec3::Y) * skin;
        if self.is_free(off_surface) {
            return off_surface;
        }
        let backed_up = from + delta * (hit.fraction - skin / delta.length()).max(0.0);
        if self.is_free(backed_up) { backed_up } else { from }
    }

    /// Where the feet would land within `depth` straight down, unless that is too steep to stand on.
    pub fn ground_below(&self, from: Vec3, depth: f32) -> Option<Vec3> {
        let hit = self.sweep(from, Vec3::NEG_Y * (depth + 2.0 * skin(from)));
        hit.filter(|hit| hit.normal.y >= MIN_GROUND_NORMAL_Y).map(|hit| from.with_y(hit.at.y))
    }

    /// The normal of the ground that the feet are on.
    fn ground_normal(&self, feet: Vec3) -> Option<Vec3> {
        let hit = self.sweep(feet, Vec3::NEG_Y * 0.05_f32.max(2.0 * skin(feet)))?;
        (hit.normal.y >= MIN_GROUND_NORMAL_Y).then_some(hit.normal)
    }

    fn slide(&self, from: Vec3, mut motion: Vec3, walking: bool) -> MoveResult {
        let (mut moved, mut slope) = (MoveResult::at(from), Vec3::Y);
        for _ in 0..MAX_CLIP_PLANES {
            if motion.length_squared() < 1e-12 {
                break;
            }
            let Some(hit @ Hit { normal, .. }) = self.sweep(moved.end, motion) else {
                moved.end += motion;
                break;
            };
            moved.end = self.contact_position(moved.end, motion, hit);
            motion *= 1.0 - hit.fraction;
            let is_ground = normal.y >= MIN_GROUND_NORMAL_Y;
            moved.on_ground |= is_ground;
            if !walking {
                motion = moved.add_plane(normal, motion);
                continue;
            }
            if is_ground {
                slope = normal;
            } else {
                if normal.y.abs() > 0.01 {
                    slope = self.ground_normal(moved.end).unwrap_or(slope);
                }
                // When walking, treat a steep slope or a low roof as a wall along the line where it meets the
                // ground.
                let wall = flat(normal - slope * (normal.y / slope.y)).normalize_or(normal);
                motion = moved.add_plane(wall, flat(motion));
            }
            // Keep the horizontal speed on a slope.
            motion.y = -flat(motion).dot(slope) / slope.y;
        }
        moved
    }

    /// Retries a blocked move one step higher. It succeeds if it gets further and lands on walkable ground.
    fn step_up(&self, from: Vec3, motion: Vec3, blocked: &MoveResult) -> Option<MoveResult> {
        let lift = Vec3::Y * self.step_height;
        let raised = self.sweep(from, lift).map_or(from + lift, |hit| self.contact_position(from, lift, hit));
        let moved = self.slide(raised, flat(motion), true);
        let progress = |moved: &MoveResult| flat(moved.end - from).dot(motion.normalize_or_zero());
        if progress(&moved) <= progress(blocked) + 1e-4 {
            return None;
        }
        let end = self.ground_below(moved.end, moved.end.y - from.y)?;
        Some(MoveResult { end, on_ground: true, ..moved })
    }

    /// A horizontal move on the ground. It snaps down to ground that is within a step below.
    pub fn walk(&self, from: Vec3, motion: Vec3) -> MoveResult {
        let moved = self.slide(from, flat(motion), true);
        if let Some(stepped) = moved.wall_normal().and_then(|_| self.step_up(from, motion, &moved)) {
            return stepped;
        }
        let ground = self.ground_below(moved.end, self.step_height);
        MoveResult { end: ground.unwrap_or(moved.end), on_ground: ground.is_some(), ..moved }
    }

    /// Where a body ends that something pushes by `motion`.
    pub fn shove(&self, from: Vec3, motion: Vec3) -> Vec3 {
        self.slide(from, motion, false).end
    }

    /// While falling, it can step up onto a ledge within a step of the feet.
    pub fn move_in_air(&self, from: Vec3, motion: Vec3) -> MoveResult {
        let moved = self.slide(from, motion, false);
        let stepped =
            moved.wall_normal().filter(|_| motion.y <= 0.0).and_then(|_| self.step_up(from, motion, &moved));
        // A body held between two steep slopes counts as standing, so that it can jump out.
        let is_wedged = moved.plane_count > 1 && motion.y < 0.0 && moved.clip(Vec3::NEG_Y).y > -0.01;
        stepped.unwrap_or(MoveResult { on_ground: moved.on_ground || is_wedged, ..moved })
    }
}
