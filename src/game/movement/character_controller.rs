//! Moves a cylinder through the world: sliding along walls, up steps and down slopes.
//!
//! The cylinder's core, a skin smaller than the body, never touches anything. Each move sweeps the core
//! and then backs off by the skin, so the body itself ends exactly in contact.

use glam::Vec3;

use super::TUNING;
use crate::geom::{CollisionWorld, Cylinder, Hit, flat, nearest, skin};
use crate::level::Level;

/// Ground is whatever is no steeper than about 45°.
const MIN_GROUND_NORMAL_Y: f32 = 0.7;
const MAX_BUMPS: usize = 5;

#[derive(Clone, Copy)]
pub struct CharacterController<'a> {
    pub collision: &'a CollisionWorld,
    /// Other bodies in the way.
    pub others: &'a [Cylinder],
    /// Only its size matters.
    pub shape: Cylinder,
    pub step_height: f32,
}

/// Where a move ended, and the surfaces that turned it aside.
#[derive(Clone, Copy)]
pub struct MoveResult {
    pub end: Vec3,
    pub on_ground: bool,
    normals: [Vec3; MAX_BUMPS],
    bumps: usize,
}

impl MoveResult {
    fn at(end: Vec3) -> Self {
        Self { end, on_ground: false, normals: [Vec3::ZERO; MAX_BUMPS], bumps: 0 }
    }

    fn normals(&self) -> &[Vec3] {
        &self.normals[..self.bumps]
    }

    fn turned_by(&mut self, normal: Vec3, motion: Vec3) -> Vec3 {
        self.normals[self.bumps] = normal;
        self.bumps += 1;
        self.clip(motion)
    }

    pub fn wall(&self) -> Option<Vec3> {
        self.normals().iter().copied().find(|normal| normal.y < MIN_GROUND_NORMAL_Y)
    }

    /// What is left of `motion` along the surfaces that were met: one of them, or the crease of two.
    pub fn clip(&self, motion: Vec3) -> Vec3 {
        let normals = self.normals();
        let slack = -1e-5 * motion.length();
        let is_clear = |motion: &Vec3| normals.iter().all(|normal| normal.dot(*motion) >= slack);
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
            step_height: TUNING.step_height,
        }
    }

    pub fn nearest_room(&self, position: Vec3) -> Vec3 {
        let is_free = |body: Cylinder| !self.others.iter().any(|other| body.overlaps_cylinder(*other));
        self.collision.nearest_room(self.shape.at(position), |body| is_free(body.core()))
    }

    /// A body that is already overlapped, as a predicted one can be, does not block.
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

    fn is_free(&self, position: Vec3) -> bool {
        let core = self.shape.at(position).core();
        !self.collision.overlaps(core) && !self.others.iter().any(|other| core.overlaps_cylinder(*other))
    }

    /// A move that grazes something can end a hair inside it, by rounding or by settling on the ground
    /// under a low roof. This backs out again.
    pub(super) fn settled(&self, from: Vec3, end: Vec3) -> Vec3 {
        if self.is_free(end) || !self.is_free(from) {
            return end;
        }
        let steps = [0.0, 1.0, -1.0];
        let nudges = (1..27).map(|i| Vec3::new(steps[i % 3], steps[i / 9], steps[i / 3 % 3]) * skin(end));
        nudges.map(|nudge| end + nudge).find(|&nudged| self.is_free(nudged)).unwrap_or(from)
    }

    /// Where the feet are after a hit: a skin off the surface or, in a corner too tight for that, a skin
    /// back along the way.
    fn resting_place(&self, from: Vec3, delta: Vec3, hit: Hit) -> Vec3 {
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
    fn slope_under(&self, feet: Vec3) -> Option<Vec3> {
        let hit = self.sweep(feet, Vec3::NEG_Y * 0.05_f32.max(2.0 * skin(feet)))?;
        (hit.normal.y >= MIN_GROUND_NORMAL_Y).then_some(hit.normal)
    }

    fn slide(&self, from: Vec3, mut motion: Vec3, walking: bool) -> MoveResult {
        let (mut stride, mut slope) = (MoveResult::at(from), Vec3::Y);
        for _ in 0..MAX_BUMPS {
            if motion.length_squared() < 1e-12 {
                break;
            }
            let Some(hit @ Hit { normal, .. }) = self.sweep(stride.end, motion) else {
                stride.end += motion;
                break;
            };
            stride.end = self.resting_place(stride.end, motion, hit);
            motion *= 1.0 - hit.fraction;
            let is_ground = normal.y >= MIN_GROUND_NORMAL_Y;
            stride.on_ground |= is_ground;
            if !walking {
                motion = stride.turned_by(normal, motion);
                continue;
            }
            if is_ground {
                slope = normal;
            } else {
                if normal.y.abs() > 0.01 {
                    slope = self.slope_under(stride.end).unwrap_or(slope);
                }
                // To a walker, a steep slope or a low roof is a wall along the line where it meets the ground.
                let wall = flat(normal - slope * (normal.y / slope.y)).normalize_or(normal);
                motion = stride.turned_by(wall, flat(motion));
            }
            // Slopes cost no speed.
            motion.y = -flat(motion).dot(slope) / slope.y;
        }
        stride
    }

    /// The same move made a step higher, if that gets further and lands on ground.
    fn over_step(&self, from: Vec3, motion: Vec3, blocked: &MoveResult) -> Option<MoveResult> {
        let lift = Vec3::Y * self.step_height;
        let raised = self.sweep(from, lift).map_or(from + lift, |hit| self.resting_place(from, lift, hit));
        let stride = self.slide(raised, flat(motion), true);
        let progress = |stride: &MoveResult| flat(stride.end - from).dot(motion.normalize_or_zero());
        if progress(&stride) <= progress(blocked) + 1e-4 {
            return None;
        }
        let end = self.ground_below(stride.end, stride.end.y - from.y)?;
        Some(MoveResult { end, on_ground: true, ..stride })
    }

    /// A level move from the ground, which keeps to the ground where that falls away by less than a step.
    pub fn walk(&self, from: Vec3, motion: Vec3) -> MoveResult {
        let stride = self.slide(from, flat(motion), true);
        if let Some(stepped) = stride.wall().and_then(|_| self.over_step(from, motion, &stride)) {
            return stepped;
        }
        let ground = self.ground_below(stride.end, self.step_height);
        MoveResult { end: ground.unwrap_or(stride.end), on_ground: ground.is_some(), ..stride }
    }

    /// A move through the air. On the way down, it catches a ledge within a step of the feet.
    pub fn fly(&self, from: Vec3, motion: Vec3) -> MoveResult {
        let stride = self.slide(from, motion, false);
        let stepped =
            stride.wall().filter(|_| motion.y <= 0.0).and_then(|_| self.over_step(from, motion, &stride));
        // A body held between two steep slopes counts as standing, so that it can jump out.
        let is_wedged = stride.bumps > 1 && motion.y < 0.0 && stride.clip(Vec3::NEG_Y).y > -0.01;
        stepped.unwrap_or(MoveResult { on_ground: stride.on_ground || is_wedged, ..stride })
    }
}
