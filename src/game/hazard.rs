//! One telegraphed attack, from its mark to its end: where it strikes, and when.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{PlayerId, TICK, ticks};
use crate::geom::{flat, is_sane};
use crate::rules::{AttackDef, AttackId, AttackKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    pub id: u16,
    pub attack: AttackId,
    /// The ground under the attacker. A missile or a leap starts there, and so does a lane or a ring.
    pub from: Vec3,
    /// The middle of a circle, or the end of a lane.
    pub to: Vec3,
    /// Ticks since it was marked.
    pub age: u32,
    /// The player whom it follows until it strikes. Such a hazard has no attacker.
    pub follows: Option<PlayerId>,
}

impl Hazard {
    /// From 0 when it is marked to 1 when it strikes.
    pub fn warning_progress(&self, def: &AttackDef) -> f32 {
        (self.age as f32 / ticks(def.warning) as f32).min(1.0)
    }

    /// Seconds since it first struck. It is negative during the warning.
    pub fn seconds_striking(&self, def: &AttackDef) -> f32 {
        (self.age as f32 - ticks(def.warning) as f32) * TICK
    }

    /// How many metres a ring has spread, or the attack has come down its lane.
    pub fn front(&self, def: &AttackDef) -> f32 {
        (self.seconds_striking(def) * def.speed).clamp(0.0, self.length(def))
    }

    /// How far the [front](Self::front) goes.
    pub fn length(&self, def: &AttackDef) -> f32 {
        match def.kind {
            AttackKind::Charge | AttackKind::Beam => flat(self.to - self.from).length(),
            AttackKind::Shockwave => def.range,
            AttackKind::Barrage | AttackKind::Leap | AttackKind::Tunnel | AttackKind::Call => 0.0,
        }
    }

    /// Whether this tick is its last.
    pub fn is_over(&self, def: &AttackDef) -> bool {
        self.seconds_striking(def) * def.speed >= self.length(def)
    }

    /// The point of its lane that is this many metres along.
    pub fn along(&self, metres: f32) -> Vec3 {
        self.from.lerp(self.to, metres / flat(self.to - self.from).length().max(1e-3))
    }

    /// The metres along the ground from a point to the edge of all that it has yet to strike. It is negative inside.
    pub fn clearance(&self, point: Vec3, def: &AttackDef) -> f32 {
        self.clearance_within(point, def, [self.front(def), self.length(def)])
    }

    /// Whether it strikes a point on the ground in this tick.
    pub fn strikes(&self, point: Vec3, def: &AttackDef) -> bool {
        let swept = [(self.front(def) - def.speed * TICK).max(0.0), self.front(def)];
        self.seconds_striking(def) >= 0.0 && self.clearance_within(point, def, swept) < 0.0
    }

    /// `near` and `far` bound the part of a lane or a ring that counts.
    fn clearance_within(&self, point: Vec3, def: &AttackDef, [near, far]: [f32; 2]) -> f32 {
        let offset = (point - self.from).xz();
        let distance = match def.kind {
            AttackKind::Barrage | AttackKind::Leap | AttackKind::Tunnel => flat(point - self.to).length(),
            AttackKind::Charge | AttackKind::Beam => {
                let heading = (self.to - self.from).xz().normalize_or_zero();
                offset.distance(heading * offset.dot(heading).max(near).min(far))
            }
            AttackKind::Shockwave => (near - offset.length()).max(offset.length() - far).max(0.0),
            AttackKind::Call => f32::INFINITY,
        };
        distance - def.radius
    }

    /// Whether the rules can work with it, after it has been received.
    pub fn is_valid(&self) -> bool {
        is_sane(self.from) && is_sane(self.to) && self.age < u32::MAX / 2
    }
}
