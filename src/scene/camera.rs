//! The camera and its projection.

use glam::camera::rh::{proj::vulkan, view};
use glam::{Mat4, Vec2, Vec3};

use crate::geom::Aim;

const NEAR: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    pub aim: Aim,
    /// Vertical, in radians.
    pub field_of_view: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: Vec3::ZERO, aim: Aim::default(), field_of_view: 60_f32.to_radians() }
    }
}

impl Camera {
    pub fn up(&self) -> Vec3 {
        self.aim.right().cross(self.aim.direction())
    }

    /// The tangent of half the vertical field of view.
    pub fn tan_half_fov(&self) -> f32 {
        (self.field_of_view / 2.0).tan()
    }

    /// Reversed Z with an infinite far plane: depth runs from 1 to 0, which spreads its precision evenly.
    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        vulkan::perspective_infinite_reverse(self.field_of_view, aspect, NEAR)
            * view::look_to_mat4(self.eye, self.aim.direction(), self.up())
    }

    /// Normalised device coordinates (-1 to 1, Y down), or `None` for a point behind the near plane.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.view_projection(aspect) * point.extend(1.0);
        (clip.w > NEAR).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }
}
