//! Shapes, swept collision tests and the BVH. Units are metres and radians, with Y up.

mod aabb;
mod agent;
mod aim;
mod bvh;
mod collision_mesh;
mod collision_world;
mod convex;
mod crowd_tiles;
mod cylinder;
mod frustum;
mod heightfield;
mod polygon;
mod pose;
mod ray;
mod sweep;
mod triangle;
mod triangle_set;

pub use aabb::Aabb;
pub use agent::{Agent, Gait, Stance};
pub use aim::{Aim, flat, from_xz, is_sane, rotation, spread_over_sphere, wrap_angle, yaw_of};
pub use bvh::Bvh;
pub use collision_mesh::{CollisionMesh, MeshCopy};
pub use collision_world::{Collider, CollisionWorld, Shape};
pub use convex::Convex;
pub use crowd_tiles::{AgentId, CrowdTile, CrowdTiles};
pub use cylinder::Cylinder;
pub use frustum::Frustum;
pub use heightfield::Heightfield;
pub use polygon::Polygon;
pub use pose::Pose;
pub use ray::Ray;
pub use sweep::{Hit, nearest, skin};
pub use triangle::Triangle;
pub use triangle_set::TriangleSet;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
