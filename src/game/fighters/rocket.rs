//! A rocket's launch, flight and blast.

use glam::Vec3;
use serde::Serialize;

use super::TUNING;
use crate::game::snapshot::RocketView;
use crate::game::{PlayerId, TICK};
use crate::geom::{Aim, CollisionWorld, Cylinder, Hit, Ray, skin};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rocket {
    pub owner: PlayerId,
    pub position: Vec3,
    direction: Vec3,
    flown: f32,
}

pub struct Blast {
    pub at: Vec3,
    /// The index of the target that the rocket hit.
    pub direct_hit: Option<usize>,
}

impl Rocket {
    /// Starts at the shoulder, and heads for the point under the crosshair.
    pub fn launch(
        owner: PlayerId,
        eye: Vec3,
        aim: Aim,
        collision: &CollisionWorld,
        targets: &[Cylinder],
    ) -> Self {
        let crosshair = Ray { from: eye, delta: aim.direction() * TUNING.rocket_range };
        let goal = first_hit(crosshair, collision, targets).map_or(crosshair.at(1.0), |(hit, _)| hit.at);
        // The shoulder may stick out of the body, and so through a wall.
        let arm = Ray { from: eye, delta: aim.right() * (TUNING.shoulder + 0.02) };
        let reach = collision.cast(arm).map_or(1.0, |hit| hit.fraction) * (TUNING.shoulder + 0.02) - 0.02;
        let position = eye + aim.right() * reach.max(0.0);
        Self { owner, position, direction: (goal - position).normalize_or(aim.direction()), flown: 0.0 }
    }

    /// Flies for a tick, unless it explodes. The owner is not among the `targets`.
    pub fn fly(&mut self, collision: &CollisionWorld, targets: &[Cylinder]) -> Option<Blast> {
        let length = (TUNING.rocket_speed * TICK).min(TUNING.rocket_range - self.flown);
        let path = Ray { from: self.position, delta: self.direction * length };
        if let Some((hit, direct_hit)) = first_hit(path, collision, targets) {
            // Back along its path, so that the blast is on this side of the thinnest wall.
            let clearance = 2.0 * skin(hit.at);
            return Some(Blast { at: hit.at + (hit.normal * 0.5 - self.direction) * clearance, direct_hit });
        }
        (self.position, self.flown) = (path.at(1.0), self.flown + length);
        (self.flown >= TUNING.rocket_range - 1e-4).then_some(Blast { at: self.position, direct_hit: None })
    }

    pub fn view(&self) -> RocketView {
        RocketView { owner: self.owner, position: self.position, aim: Aim::along(self.direction) }
    }
}

impl From<&RocketView> for Rocket {
    /// A view does not say how far it has flown, so its range starts again.
    fn from(view: &RocketView) -> Self {
        Self { owner: view.owner, position: view.position, direction: view.aim.direction(), flown: 0.0 }
    }
}

/// What a shot meets first, with the index of the target if it is one.
pub fn first_hit(
    path: Ray,
    collision: &CollisionWorld,
    targets: &[Cylinder],
) -> Option<(Hit, Option<usize>)> {
    let bodies =
        targets.iter().enumerate().filter_map(|(i, target)| Some((path.hit_cylinder(*target)?, Some(i))));
    let hits = collision.cast(path).map(|hit| (hit, None)).into_iter().chain(bodies);
    hits.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))
}

/// Falls linearly with the distance to the body's nearest point, and needs a clear line to some part of it.
pub fn splash_damage(blast: Vec3, body: Cylinder, collision: &CollisionWorld) -> f32 {
    let strength = 1.0 - body.nearest_point(blast).distance(blast) / TUNING.splash_radius;
    if strength > 0.0 && collision.reaches(blast, body) { TUNING.damage * strength } else { 0.0 }
}
