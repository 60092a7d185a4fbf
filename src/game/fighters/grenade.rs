//! A grenade's throw, bounces and burst.

use glam::Vec3;
use serde::Serialize;

use super::TUNING;
use super::rocket::{Blast, first_hit};
use crate::game::bunnyroids::BallView;
use crate::game::{PlayerId, TICK, movement, ticks};
use crate::geom::{Aim, CollisionWorld, Cylinder, Ray};

/// After a bounce it is this many metres off the surface.
const CLEARANCE: f32 = 0.02;

#[derive(Clone, Copy, Serialize)]
pub struct Grenade {
    pub owner: PlayerId,
    position: Vec3,
    velocity: Vec3,
    /// In ticks.
    fuse: u32,
}

impl Grenade {
    pub fn throw(owner: PlayerId, eye: Vec3, aim: Aim) -> Self {
        let velocity = aim.turned(0.0, -TUNING.grenade_lob).direction() * TUNING.grenade_speed;
        Self { owner, position: eye, velocity, fuse: ticks(TUNING.grenade_fuse) }
    }

    /// Flies for a tick, unless it bursts. The owner is not among the `targets`.
    pub fn fly(&mut self, collision: &CollisionWorld, targets: &[Cylinder]) -> Option<Blast> {
        self.velocity.y -= movement::TUNING.gravity * TICK;
        self.fuse -= 1;
        let path = Ray { from: self.position, delta: self.velocity * TICK };
        match first_hit(path, collision, targets) {
            Some((hit, direct_hit @ Some(_))) => return Some(Blast { at: hit.at, direct_hit }),
            Some((hit, None)) => {
                // In a corner, a step off one surface could cross the other.
                let lifted = hit.at + hit.normal * CLEARANCE;
                if collision.is_clear(self.position, lifted) {
                    self.position = lifted;
                }
                self.velocity = self.velocity.reflect(hit.normal) * TUNING.grenade_bounce;
            }
            None => self.position = path.at(1.0),
        }
        (self.fuse == 0).then_some(Blast { at: self.position, direct_hit: None })
    }

    pub fn view(&self) -> BallView {
        BallView { position: self.position, velocity: self.velocity }
    }
}
