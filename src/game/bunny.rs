//! One bunny of the classic game, and the pose that both drawing and hit tests use.

use bytemuck::NoUninit;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Random, TICK, ticks};
use crate::geom::{Pose, from_xz};
use crate::rules::{BunnyDef, BunnyroidsRules};

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
pub enum Size {
    Large,
    Medium,
    Small,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Large, Self::Medium, Self::Small];

    #[inline]
    pub fn def(self, rules: &BunnyroidsRules) -> &BunnyDef {
        match self {
            Self::Large => &rules.large,
            Self::Medium => &rules.medium,
            Self::Small => &rules.small,
        }
    }

    /// The size that sounds and effects have, for an enemy that is this many metres tall.
    pub fn nearest_to(height: f32) -> Self {
        match height {
            ..1.5 => Self::Small,
            ..3.5 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// The height in metres that its sounds and effects are scaled to.
    pub fn nominal_height(self) -> f32 {
        [4.0, 2.0, 1.0][self as usize]
    }

    pub fn next_smaller(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

/// Each `Vec2` is X and Z.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
pub struct Bunny {
    /// The ground position, without the height of the hop.
    pub position: Vec3,
    pub velocity: Vec2,
    pub facing: Vec2,
    /// The phase of the hop, which wraps once a hop.
    pub hop: u16,
    /// Selects the fur colour, which its children inherit.
    pub coat: u16,
    pub size: Size,
    /// Ticks since it appeared, stopping at 255.
    pub age: u8,
    /// Time out of the player's sight.
    pub hidden_seconds: u8,
    /// It collides with the level as the player does, because its own shape did not fit.
    pub uses_player_shape: bool,
}

/// The fraction of each hop that is spent in the air.
const AIRBORNE: f32 = 0.75;

impl Bunny {
    pub fn new(size: Size, position: Vec3, velocity: Vec3, random: &mut Random) -> Self {
        let hop = random.below(1 << 16) as u16;
        let coat = random.below(1 << 16) as u16;
        let (velocity, facing) = (velocity.xz(), velocity.xz().normalize_or(Vec2::NEG_Y));
        Self {
            position,
            velocity,
            facing,
            hop,
            coat,
            size,
            age: 0,
            hidden_seconds: 0,
            uses_player_shape: false,
        }
    }

    #[inline]
    pub fn height(&self, rules: &BunnyroidsRules) -> f32 {
        self.size.def(rules).height
    }

    #[inline]
    pub(super) fn hop_phase_per_tick(&self, rules: &BunnyroidsRules) -> u16 {
        (self.size.def(rules).hops_per_second * TICK * 65_536.0) as u16
    }

    pub(super) fn just_landed(&self, rules: &BunnyroidsRules) -> bool {
        self.hop.wrapping_sub((AIRBORNE * 65_536.0) as u16) < self.hop_phase_per_tick(rules)
    }

    pub fn is_harmless(&self, rules: &BunnyroidsRules) -> bool {
        u32::from(self.age) < ticks(rules.grace_period)
    }

    pub fn pose(&self, rules: &BunnyroidsRules) -> Pose {
        self.pose_before(0.0, rules)
    }

    /// The pose `seconds` ago, for drawing between ticks.
    #[inline]
    pub fn pose_before(&self, seconds: f32, rules: &BunnyroidsRules) -> Pose {
        let hop = self.hop.wrapping_sub((f32::from(self.hop_phase_per_tick(rules)) * seconds / TICK) as u16);
        let flight = (f32::from(hop) / (AIRBORNE * 65_536.0)).min(1.0);
        let arc = 4.0 * flight * (1.0 - flight);
        // Nose up on the way up, and down on the way down.
        let tilt = 0.3 * arc * (1.0 - 2.0 * flight);
        // The quaternion for the yaw from -Z, by whichever half-angle formula is numerically stable here.
        let Vec2 { x, y: z } = self.facing;
        let (sin, cos) = if z < 0.0 { (-x, 1.0 - z) } else { (1.0 + z, -x) };
        let grown = ((f32::from(self.age) - seconds / TICK) / 10.0).clamp(0.0, 1.0);
        Pose {
            position: self.position - from_xz(self.velocity) * seconds
                + Vec3::Y * (arc * self.size.def(rules).hop_height),
            rotation: Quat::from_xyzw(cos * tilt, sin, -sin * tilt, cos).normalize(),
            scale: self.height(rules) * (0.5 + 0.5 * grown),
        }
    }
}
