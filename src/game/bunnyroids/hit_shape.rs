//! The narrow phase for a bunny: its bounding sphere first, then its triangles.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::game::TICK;
use crate::game::combat::{Blast, Sweep};
use crate::geom::{CollisionWorld, Cylinder, Pose, Ray, TriangleSet, from_xz};

/// The point on a bunny's axis that is nearest to a player, from which it catches them.
pub fn head_toward(pose: Pose, body: Cylinder) -> Vec3 {
    Cylinder::axis(pose.position, pose.scale).nearest_point(body.centre())
}

/// The middle of a bunny's body.
pub fn middle_of(pose: Pose) -> Vec3 {
    pose.to_world(Vec3::Y * 0.4)
}

/// For a bunny of height 1.
pub struct HitShape {
    triangles: Arc<TriangleSet>,
    centre: Vec3,
    radius: f32,
    /// The radius of the cylinder that collides with the level.
    pub horizontal_radius: f32,
}

impl HitShape {
    pub fn new(triangles: Arc<TriangleSet>) -> Self {
        let centre = triangles.bounds().centre();
        let corners = || triangles.triangles().iter().flat_map(|triangle| triangle.0);
        let radius = corners().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        let horizontal_radius = corners().map(|corner| corner.xz().length()).fold(0.1, f32::max);
        Self { triangles, centre, radius, horizontal_radius }
    }

    /// The fraction of this tick's `path` at which a ball of this radius first touches the bunny, which moves too.
    pub fn ball_hit(&self, pose: Pose, velocity: Vec2, path: Ray, radius: f32) -> Option<f32> {
        let moved = from_xz(velocity) * TICK;
        let path = pose.ray_to_local(Ray { from: path.from + moved, delta: path.delta - moved });
        let ball = radius / pose.scale;
        (path.distance_to(self.centre) <= self.radius + ball)
            .then(|| self.triangles.sweep_ball(path, ball))?
    }

    /// The same, unless the wall comes first, or the ball would touch the bunny through one that is thinner than the ball.
    pub fn contact(
        &self,
        pose: Pose,
        velocity: Vec2,
        sweep: &Sweep,
        collision: &CollisionWorld,
    ) -> Option<f32> {
        let fraction = self.ball_hit(pose, velocity, sweep.path, sweep.radius)?;
        let is_before_wall = sweep.wall.is_none_or(|wall| fraction <= wall.fraction);
        (is_before_wall && collision.reaches(sweep.path.at(fraction), self.cylinder(pose)))
            .then_some(fraction)
    }

    pub fn is_caught_by(&self, pose: Pose, blast: &Blast, collision: &CollisionWorld) -> bool {
        blast.splash(self.cylinder(pose), collision) > 0.0
    }

    fn cylinder(&self, pose: Pose) -> Cylinder {
        Cylinder { base: pose.position, radius: self.horizontal_radius * pose.scale, height: pose.scale }
    }

    pub fn touches(&self, pose: Pose, body: Cylinder) -> bool {
        let centre = pose.to_world(self.centre);
        if body.nearest_point(centre).distance(centre) > self.radius * pose.scale {
            return false;
        }
        let mut touches = false;
        self.triangles.visit(pose, body.bounds(), |triangle| touches = touches || triangle.overlaps(body));
        touches
    }
}
