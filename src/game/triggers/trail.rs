//! Where a player has been during one tick, so that a fast one skips no trigger.

use glam::Vec3;

use crate::geom::{CollisionWorld, Cylinder};

/// The positions of the feet, in order. The first is where the tick began.
#[derive(Default)]
pub struct Trail(Vec<Vec3>);

impl Trail {
    pub(super) fn push(&mut self, feet: Vec3) {
        self.0.push(feet);
    }

    /// Whether a body passes a test where it is now, or passed it on the way there. What it touched as the tick began
    /// was counted in the tick before.
    pub fn touches(&self, body: Cylinder, test: impl Fn(Cylinder) -> bool) -> bool {
        let touched_on_the_way = |(&start, rest): (&Vec3, &[Vec3])| {
            rest.iter().any(|&feet| feet != body.base && test(body.at(feet))) && !test(body.at(start))
        };
        test(body) || self.0.split_first().is_some_and(touched_on_the_way)
    }

    /// Whether a body has come within `range` of a point, with no wall between them.
    pub fn comes_near(&self, body: Cylinder, point: Vec3, range: f32, collision: &CollisionWorld) -> bool {
        self.touches(body, |body| {
            body.nearest_point(point).distance(point) < range && collision.reaches(point, body)
        })
    }
}
