//! A rigid transform with uniform scale.

use glam::{Mat3, Quat, Vec3};

use super::{Aabb, Ray};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: 1.0 };

    #[inline]
    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (point * self.scale)
    }

    #[inline]
    pub fn to_local(self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position) / self.scale
    }

    #[inline]
    pub fn ray_to_local(self, ray: Ray) -> Ray {
        Ray { from: self.to_local(ray.from), delta: self.rotation.conjugate() * ray.delta / self.scale }
    }

    #[inline]
    pub fn box_to_world(self, bounds: Aabb) -> Aabb {
        let half = Mat3::from_quat(self.rotation).abs() * bounds.size() * (self.scale.abs() / 2.0);
        Aabb::centred(self.to_world(bounds.centre()), half)
    }

    #[inline]
    pub(super) fn box_to_local(self, bounds: Aabb) -> Aabb {
        let half =
            Mat3::from_quat(self.rotation.conjugate()).abs() * bounds.size() / (self.scale.abs() * 2.0);
        Aabb::centred(self.to_local(bounds.centre()), half)
    }
}
