//! Yaw and pitch, as in level files: zero faces -Z, positive yaw turns right, positive pitch looks down.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub yaw: f32,
    pub pitch: f32,
}

impl Aim {
    /// Just short of straight up or down, where yaw would lose its meaning.
    pub const MAX_PITCH: f32 = 89.5 * PI / 180.0;

    pub fn from_yaw(yaw: f32) -> Self {
        Self { yaw, pitch: 0.0 }
    }

    pub fn along(direction: Vec3) -> Self {
        Self { yaw: yaw_of(direction), pitch: libm::atan2f(-direction.y, flat(direction).length()) }
    }

    pub fn turned(self, yaw: f32, pitch: f32) -> Self {
        Self {
            yaw: wrap_angle(self.yaw + yaw),
            pitch: (self.pitch + pitch).clamp(-Self::MAX_PITCH, Self::MAX_PITCH),
        }
    }

    /// Turns toward `goal` by at most `limit` on each axis.
    pub fn toward(self, goal: Self, limit: f32) -> Self {
        let limited = |angle: f32| angle.clamp(-limit, limit);
        self.turned(limited(wrap_angle(goal.yaw - self.yaw)), limited(goal.pitch - self.pitch))
    }

    pub fn lerp(self, other: Self, blend: f32) -> Self {
        self.turned(wrap_angle(other.yaw - self.yaw) * blend, (other.pitch - self.pitch) * blend)
    }

    pub fn direction(self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.pitch);
        self.forward() * cos - Vec3::Y * sin
    }

    /// The horizontal forward direction.
    pub fn forward(self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.yaw);
        Vec3::new(sin, 0.0, -cos)
    }

    pub fn right(self) -> Vec3 {
        self.forward().cross(Vec3::Y)
    }

    pub fn rotation(self) -> Quat {
        rotation(self.pitch, self.yaw, 0.0)
    }
}

pub fn rotation(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_rotation_y(-yaw) * Quat::from_rotation_x(-pitch) * Quat::from_rotation_z(-roll)
}

pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, -direction.z)
}

/// The same angle, from -π to π.
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// The horizontal part of a vector.
#[inline]
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// An X and a Z as a horizontal vector.
#[inline]
pub fn from_xz(ground: Vec2) -> Vec3 {
    Vec3::new(ground.x, 0.0, ground.y)
}

/// Whether a received position is one that the rules can work with. NaN is not.
pub fn is_sane(position: Vec3) -> bool {
    position.length() < 1e7
}

/// Directions that are evenly spread, on a Fibonacci spiral.
pub fn spread_over_sphere(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |i| {
        let (y, (sin, cos)) = (1.0 - (2 * i + 1) as f32 / count as f32, libm::sincosf(2.399_963 * i as f32));
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}
