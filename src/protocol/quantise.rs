//! Integer forms of the game's values. Integers are short, subtract exactly and cannot be NaN.

use glam::{IVec2, IVec3, Vec2, Vec3};

use crate::game::Size;
use crate::geom::Aim;

/// A size is stored as its index.
const SIZES: [Size; 3] = [Size::Large, Size::Medium, Size::Small];

/// Steps per unit. Every stored replay depends on these values.
#[derive(Clone, Copy)]
pub struct Scale(f32);

pub const POSITION: Scale = Scale(100.0);
pub const VELOCITY: Scale = Scale(6.0);
pub const FINE_VELOCITY: Scale = Scale(100.0);
pub const DIRECTION: Scale = Scale(63.0);
pub const COARSE: Scale = Scale(16.0);
pub const SHARE: Scale = Scale(256.0);
pub const DRIFT: Scale = Scale(1.0);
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

    /// From 0 to 1, whatever was stored.
    pub fn share(self, steps: i32) -> f32 {
        self.value(steps).clamp(0.0, 1.0)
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

/// For a list that has every variant of an enum.
pub fn index_in<T: PartialEq>(values: &[T], value: T) -> i32 {
    values.iter().position(|known| *known == value).expect("the list has every variant") as i32
}

pub fn encode_size(size: Size) -> i32 {
    index_in(&SIZES, size)
}

pub fn decode_size(index: i32) -> Size {
    SIZES.get(index as usize).copied().unwrap_or(Size::Small)
}

/// A count that is safe to add to, whatever was stored.
pub fn count(stored: i32) -> u32 {
    stored.max(0).cast_unsigned()
}

/// One more than the id, or 0 for none.
pub fn from_optional(id: Option<u8>) -> i32 {
    id.map_or(0, |id| i32::from(id) + 1)
}

pub fn to_optional(stored: i32) -> Option<u8> {
    stored.checked_sub(1)?.try_into().ok()
}

pub fn quantise_aim(aim: Aim) -> [i32; 2] {
    ANGLE.quantise2(Vec2::new(aim.yaw, aim.pitch))
}

pub fn aim(yaw: i32, pitch: i32) -> Aim {
    let angles = ANGLE.vec2(yaw, pitch);
    Aim::default().turned(angles.x, angles.y)
}
