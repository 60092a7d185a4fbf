//! One member of a crowd, in the 32 bytes that the rules move and that `shaders/crowd.comp` poses.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Pose;

/// A velocity is stored in steps of this many metres a tick, which is 1/256 m/s at 60 ticks a second.
const VELOCITY_STEP: f32 = 1.0 / (256.0 * TICKS_PER_SECOND);
const TICKS_PER_SECOND: f32 = 60.0;
/// The fraction of each hop that is spent in the air.
const AIRBORNE: f32 = 0.75;
const GROWING_TICKS: f32 = 15.0;
/// In heights. It leaves the ears above the ground.
const BURROW_DEPTH: f32 = 0.62;

/// It moves in a straight line from `tick` on, so it has a position at every tick, however seldom it is steered.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Agent {
    /// Of the feet, at `tick`, without the height of the hop.
    pub position: Vec3,
    /// Its place in the ground's graph. Only the rules read it.
    pub node: u32,
    pub velocity: [i16; 3],
    /// It wraps.
    pub tick: u16,
    /// X and Z, of length 127.
    pub facing: [i8; 2],
    pub kind: u8,
    /// Selects the coat, and the phase of the hop.
    pub seed: u8,
    /// At `tick`, in ticks. It stops at 255.
    pub age: u8,
    pub stance: Stance,
    /// Only the rules read these two.
    pub health: u8,
    pub mood: u8,
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Stance(u8);

impl Stance {
    pub const HOPPING: Self = Self(0);
    pub const TUMBLING: Self = Self(1);
    pub const BURROWED: Self = Self(2);
}

/// The size and the hop of one kind, in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Gait {
    pub height: f32,
    pub hop_height: f32,
    /// A whole hop is 65,536.
    pub phase_per_tick: u32,
}

impl Gait {
    /// A body is taken as a sphere that stands on its feet, with a radius of this share of its height.
    pub const BODY_RADIUS: f32 = 0.45;

    #[inline]
    pub const fn new(height: f32, hop_height: f32, hops_per_second: f32) -> Self {
        Self { height, hop_height, phase_per_tick: (hops_per_second * 65_536.0 / TICKS_PER_SECOND) as u32 }
    }
}

impl Agent {
    /// Whether a shot can hit it: it is alive, and above the ground.
    #[inline]
    pub fn is_exposed(&self) -> bool {
        self.health > 0 && self.stance != Stance::BURROWED
    }

    #[inline]
    pub fn motion_per_tick(&self) -> Vec3 {
        let [x, y, z] = self.velocity;
        Vec3::new(x.into(), y.into(), z.into()) * VELOCITY_STEP
    }

    /// In metres a second.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.motion_per_tick() * TICKS_PER_SECOND
    }

    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.velocity =
            [(velocity.x * 256.0) as i16, (velocity.y * 256.0) as i16, (velocity.z * 256.0) as i16];
    }

    #[inline]
    pub fn facing(&self) -> Vec2 {
        Vec2::new(self.facing[0].into(), self.facing[1].into()) * (1.0 / 127.0)
    }

    /// A zero `direction` leaves it as it is.
    #[inline]
    pub fn face(&mut self, direction: Vec2) {
        if let Some(unit) = direction.try_normalize() {
            self.facing = [(unit.x * 127.0) as i8, (unit.y * 127.0) as i8];
        }
    }

    #[inline]
    pub fn ticks_until(&self, tick: u32) -> u16 {
        (tick as u16).wrapping_sub(self.tick)
    }

    #[inline]
    pub fn position_at(&self, tick: u32) -> Vec3 {
        self.position + self.motion_per_tick() * f32::from(self.ticks_until(tick))
    }

    #[inline]
    pub fn age_at(&self, tick: u32) -> u32 {
        u32::from(self.age) + u32::from(self.ticks_until(tick))
    }

    #[inline]
    fn phase(&self, gait: Gait, tick: u32) -> u16 {
        ((u32::from(self.seed) << 8).wrapping_add(tick.wrapping_mul(gait.phase_per_tick))) as u16
    }

    #[inline]
    pub fn just_landed(&self, gait: Gait, tick: u32) -> bool {
        let since = self.phase(gait, tick).wrapping_sub((AIRBORNE * 65_536.0) as u16);
        self.stance == Stance::HOPPING && u32::from(since) < gait.phase_per_tick
    }

    /// As `shaders/crowd.comp` draws it, apart from squash, ears and the spin of a tumble.
    pub fn pose(&self, gait: Gait, tick: u32) -> Pose {
        let flight = (f32::from(self.phase(gait, tick)) / (AIRBORNE * 65_536.0)).min(1.0);
        let vigour = (self.velocity().with_y(0.0).length() / 1.5).clamp(0.25, 1.0);
        let arc = if self.stance == Stance::HOPPING { 4.0 * flight * (1.0 - flight) * vigour } else { 0.0 };
        let tilt = 0.3 * arc * (1.0 - 2.0 * flight);
        let sunk = if self.stance == Stance::BURROWED { BURROW_DEPTH * gait.height } else { 0.0 };
        // The quaternion for the yaw from -Z, by whichever half-angle formula is numerically stable here.
        let Vec2 { x, y: z } = self.facing();
        let (sin, cos) = if z < 0.0 { (-x, 1.0 - z) } else { (1.0 + z, -x) };
        Pose {
            position: self.position_at(tick) + Vec3::Y * (arc * gait.hop_height - sunk),
            rotation: Quat::from_xyzw(cos * tilt, sin, -sin * tilt, cos).normalize(),
            scale: gait.height * (0.3 + 0.7 * (self.age_at(tick) as f32 / GROWING_TICKS).min(1.0)),
        }
    }
}
