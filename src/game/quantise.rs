//! How snapshots and events store their numbers in replays and on the wire: as integers, which are
//! short, compress well and cannot be NaN. Changing a scale changes both formats.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::geom::Aim;

pub trait Rounded {
    type Steps: Serialize + for<'de> Deserialize<'de>;
    fn to_steps(&self, per_unit: f32) -> Self::Steps;
    fn from_steps(steps: Self::Steps, per_unit: f32) -> Self;
}

impl Rounded for Vec3 {
    type Steps = glam::IVec3;
    fn to_steps(&self, per_unit: f32) -> Self::Steps {
        (self * per_unit).round().as_ivec3()
    }
    fn from_steps(steps: Self::Steps, per_unit: f32) -> Self {
        steps.as_vec3() / per_unit
    }
}

impl Rounded for Vec2 {
    type Steps = glam::IVec2;
    fn to_steps(&self, per_unit: f32) -> Self::Steps {
        (self * per_unit).round().as_ivec2()
    }
    fn from_steps(steps: Self::Steps, per_unit: f32) -> Self {
        steps.as_vec2() / per_unit
    }
}

impl Rounded for Aim {
    type Steps = glam::IVec2;
    fn to_steps(&self, per_unit: f32) -> Self::Steps {
        Vec2::new(self.yaw, self.pitch).to_steps(per_unit)
    }
    fn from_steps(steps: Self::Steps, per_unit: f32) -> Self {
        let [yaw, pitch] = Vec2::from_steps(steps, per_unit).to_array();
        Self::default().turned(yaw, pitch)
    }
}

/// For `#[serde(with = "…")]`: rounds to `1 / STEPS` of a unit.
pub struct Per<const STEPS: u32>;

impl<const STEPS: u32> Per<STEPS> {
    pub fn serialize<T: Rounded, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.to_steps(STEPS as f32).serialize(serializer)
    }

    pub fn deserialize<'de, T: Rounded, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::Steps::deserialize(deserializer).map(|steps| T::from_steps(steps, STEPS as f32))
    }
}

pub type Place = Per<100>;
pub type Speed = Per<6>;
pub type FineSpeed = Per<100>;
pub type Direction = Per<63>;
pub type Angle = Per<1024>;
