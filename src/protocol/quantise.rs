//! Fixed-point forms of the game's vectors. Integers are short, subtract exactly and cannot be NaN.

use glam::{IVec2, IVec3, Vec2, Vec3};

use crate::geom::Aim;

/// Steps per unit. Every stored replay depends on these values.
#[derive(Clone, Copy)]
pub struct Scale(f32);

pub const POSITION: Scale = Scale(100.0);
pub const VELOCITY: Scale = Scale(6.0);
pub const FINE_VELOCITY: Scale = Scale(100.0);
pub const DIRECTION: Scale = Scale(63.0);
pub const COARSE: Scale = Scale(16.0);
const ANGLE: Scale = Scale(1024.0);

impl Scale {
    pub fn quantise(self, value: f32) -> i32 {
        (value * self.0).round() as i32
    }

    pub fn value(self, steps: i32) -> f32 {
        steps as f32 / self.0
    }

    /// A radius that is safe to draw and to search within, whatever was stored.
    pub fn radius(self, steps: i32) -> f32 {
        self.value(steps).clamp(0.0, 100.0)
    }

    pub fn quantise3(self, value: Vec3) -> [i32; 3] {
        (value * self.0).round().as_ivec3().to_array()
    }

    pub fn quantise2(self, value: Vec2) -> [i32; 2] {
        (value * self.0).round().as_ivec2().to_array()
    }

    pub fn vec3(self, x: i32, y: i32, z: i32) -> Vec3 {
        IVec3::new(x, y, z).as_vec3() / self.0
    }

    pub fn vec2(self, x: i32, y: i32) -> Vec2 {
        IVec2::new(x, y).as_vec2() / self.0
    }
}

pub fn quantise_aim(aim: Aim) -> [i32; 2] {
    ANGLE.quantise2(Vec2::new(aim.yaw, aim.pitch))
}

pub fn aim(yaw: i32, pitch: i32) -> Aim {
    let angles = ANGLE.vec2(yaw, pitch);
    Aim::default().turned(angles.x, angles.y)
}
