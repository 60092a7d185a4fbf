//! Moving, turning, scaling and mirroring what a line places.

use glam::Vec3;

use super::statement::Statement;
use crate::geom::{Aabb, Aim, rotation, yaw_of};
use crate::level::{Platform, Rise};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Move(Vec3),
    Turn {
        pivot: Vec3,
        yaw: f32,
    },
    /// A factor of -1 on X or Z mirrors.
    Scale {
        pivot: Vec3,
        factors: Vec3,
    },
}

impl Motion {
    pub fn point(self, point: Vec3) -> Vec3 {
        match self {
            Self::Move(offset) => point + offset,
            Self::Turn { pivot, yaw } => pivot + rotation(0.0, yaw, 0.0) * (point - pivot),
            Self::Scale { pivot, factors } => pivot + factors * (point - pivot),
        }
    }

    fn vector(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Move(_) => vector,
            Self::Turn { yaw, .. } => rotation(0.0, yaw, 0.0) * vector,
            Self::Scale { factors, .. } => factors * vector,
        }
    }

    fn shape(self, shape: Platform) -> Platform {
        let (centre, half) = (self.point(shape.bounds.centre()), shape.bounds.size() / 2.0);
        let moved = Platform { bounds: Aabb::centred(centre, half), ..shape };
        match self {
            Self::Move(_) => moved,
            Self::Turn { yaw, .. } => Platform { yaw: shape.yaw + yaw, ..moved }.squared(),
            Self::Scale { factors, .. } => {
                // A turned box cannot be sheared, so each of its sides grows as much as that direction does.
                let along = Vec3::AXES.map(|axis| (factors * (shape.pose().rotation * axis)).length());
                let form = shape.form.with_rise(|rise| Rise::nearest(rise.direction() * factors.signum()));
                let yaw = shape.yaw * (factors.x * factors.z).signum();
                Platform { bounds: Aabb::centred(centre, half * Vec3::from(along)), form, yaw, ..shape }
            }
        }
    }

    /// With `only`, just that one of its points moves.
    pub fn apply(self, statement: &mut Statement, only: Option<usize>) {
        if let Some(shape) = statement.shape() {
            match (statement.offset(), self, only) {
                (Some(offset), Self::Move(by), Some(1)) => statement.set_offset(offset + by),
                (offset, ..) => {
                    statement.set_shape(self.shape(shape));
                    statement.set_offset(self.vector(offset.unwrap_or_default()));
                }
            }
            return;
        }
        for (index, point) in statement.points().into_iter().enumerate() {
            if only.is_none_or(|only| only == index) {
                statement.set_point(index, self.point(point));
            }
        }
        let Some(facing) = statement.yaw() else { return };
        match self {
            Self::Move(_) => {}
            Self::Turn { yaw, .. } => statement.set_yaw(facing + yaw),
            Self::Scale { factors, .. } => {
                if factors.min_element() < 0.0 {
                    statement.set_yaw(yaw_of(Aim::from_yaw(facing).forward() * factors.signum()));
                }
                statement.scale_by(factors.abs()[(factors.abs() - 1.0).abs().max_position()]);
            }
        }
    }
}
