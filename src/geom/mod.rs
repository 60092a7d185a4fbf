//! Shapes, exact sweeps and the spatial index. Metres and radians, Y up.

mod aabb;
mod aim;
mod cylinder;
mod frustum;
mod index;
mod pose;
mod ray;
mod solids;
mod sweep;
mod triangle;
mod triangle_set;

pub use aabb::Aabb;
pub use aim::{Aim, flat, lifted, rotation, wrap_angle, yaw_of};
pub use cylinder::Cylinder;
pub use frustum::Frustum;
pub use pose::Pose;
pub use ray::Ray;
pub use solids::{CollisionWorld, Shape, Solid};
pub use sweep::{Hit, nearest, skin};
pub use triangle::Triangle;
pub use triangle_set::TriangleSet;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
