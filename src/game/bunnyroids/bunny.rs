//! One bunny, and the pose that is both drawn and hit.

use bytemuck::NoUninit;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::TUNING;
use crate::game::quantise::{Direction, FineSpeed, Place};
use crate::game::{Random, TICK, ticks};
use crate::geom::{Pose, lifted};

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Serialize, Deserialize)]
pub enum Size {
    Large,
    Medium,
    Small,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Large, Self::Medium, Self::Small];

    #[inline]
    pub fn height(self) -> f32 {
        TUNING.height[self as usize]
    }

    pub fn points(self) -> u32 {
        TUNING.points[self as usize]
    }

    pub fn young(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

/// Vectors of two parts are X and Z.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, NoUninit, Serialize, Deserialize)]
pub struct Bunny {
    /// On the ground, under the hop.
    #[serde(with = "Place")]
    pub position: Vec3,
    #[serde(with = "FineSpeed")]
    pub velocity: Vec2,
    #[serde(with = "Direction")]
    pub facing: Vec2,
    /// One hop runs through all its values.
    pub hop: u16,
    /// Chooses its fur, which its young inherit.
    pub coat: u16,
    pub size: Size,
    /// Ticks since it appeared, stopping at 255.
    pub age: u8,
    /// Seconds out of the player's sight.
    #[serde(skip)]
    pub unseen: u8,
    /// The level had no room for it, so it fits wherever the player does.
    #[serde(skip)]
    pub squeezed: bool,
}

/// The part of each hop that is spent in the air.
const AIRBORNE: f32 = 0.75;

impl Bunny {
    pub fn new(size: Size, position: Vec3, velocity: Vec3, random: &mut Random) -> Self {
        let hop = random.below(1 << 16) as u16;
        let coat = random.below(1 << 16) as u16;
        let (velocity, facing) = (velocity.xz(), velocity.xz().normalize_or(Vec2::NEG_Y));
        Self { position, velocity, facing, hop, coat, size, age: 0, unseen: 0, squeezed: false }
    }

    #[inline]
    pub(super) fn hop_per_tick(&self) -> u16 {
        (TUNING.hops_per_second[self.size as usize] * TICK * 65_536.0) as u16
    }

    pub(super) fn just_landed(&self) -> bool {
        self.hop.wrapping_sub((AIRBORNE * 65_536.0) as u16) < self.hop_per_tick()
    }

    pub fn is_harmless(&self) -> bool {
        u32::from(self.age) < ticks(TUNING.grace)
    }

    pub fn pose(&self) -> Pose {
        self.pose_before(0.0)
    }

    /// The pose a moment ago, for drawing between ticks.
    #[inline]
    pub fn pose_before(&self, seconds: f32) -> Pose {
        let hop = self.hop.wrapping_sub((f32::from(self.hop_per_tick()) * seconds / TICK) as u16);
        let flight = (f32::from(hop) / (AIRBORNE * 65_536.0)).min(1.0);
        let arc = 4.0 * flight * (1.0 - flight);
        // Nose up on the way up, and down on the way down.
        let tilt = 0.3 * arc * (1.0 - 2.0 * flight);
        // The half-angle form of the turn from -Z, in whichever of its two spellings is further from zero.
        let Vec2 { x, y: z } = self.facing;
        let (sin, cos) = if z < 0.0 { (-x, 1.0 - z) } else { (1.0 + z, -x) };
        let grown = ((f32::from(self.age) - seconds / TICK) / 10.0).clamp(0.0, 1.0);
        Pose {
            position: self.position - lifted(self.velocity) * seconds
                + Vec3::Y * (arc * TUNING.hop_height[self.size as usize]),
            rotation: Quat::from_xyzw(cos * tilt, sin, -sin * tilt, cos).normalize(),
            scale: self.size.height() * (0.5 + 0.5 * grown),
        }
    }
}
