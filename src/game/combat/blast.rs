//! What a shot delivers: a hit, or a blast that spreads one.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::game::PlayerId;
use crate::geom::{CollisionWorld, Cylinder, is_sane};
use crate::rules::WeaponId;

/// A blast on a surface is this many metres off it, so that the surface gives no cover.
pub const BLAST_LIFT: f32 = 0.05;

/// Who hits, and how hard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub by: PlayerId,
    /// `None` for an enemy's or an upgrade's effect.
    pub weapon: Option<WeaponId>,
    pub damage: f32,
    /// How many more times a pop may set off its neighbours.
    pub chains: u8,
    /// Metres a second that a player gains for each point of damage.
    pub knockback: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub at: Vec3,
    pub radius: f32,
    pub hit: Hit,
}

impl Blast {
    /// The damage to a body. It falls linearly with the distance to the body's nearest point, and needs a clear line
    /// to some part of it.
    pub fn splash(&self, body: Cylinder, collision: &CollisionWorld) -> f32 {
        let strength = 1.0 - body.nearest_point(self.at).distance(self.at) / self.radius;
        let is_reached = strength > 0.0 && collision.reaches(self.at, body);
        if is_reached { self.hit.damage * strength } else { 0.0 }
    }

    /// Whether the rules can work with it, after it has been received.
    pub fn is_valid(&self) -> bool {
        is_sane(self.at)
            && (0.0..1e6).contains(&self.hit.damage)
            && (0.0..100.0).contains(&self.radius)
            && (0.0..=1.0).contains(&self.hit.knockback)
    }
}
