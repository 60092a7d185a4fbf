//! What the option `ground` measures from.

use glam::{Vec3, Vec3Swizzles};

use super::world::World;
use crate::geom::{Aabb, CollisionWorld, Ray};

pub struct Grounding {
    pub world: Option<World>,
    /// In a level with no world: the solid models that are not themselves set on the ground.
    pub models: CollisionWorld,
}

impl Grounding {
    /// That of the world, or else of the widest model over or under the point.
    pub fn height(&self, at: Vec3) -> f32 {
        if let Some(world) = &self.world {
            return world.ground_height(at);
        }
        let Aabb { min, max } = self.models.bounds();
        let down = Ray::between(at.with_y(max.y + 1.0), at.with_y(min.y - 1.0));
        let mut tops = Vec::new();
        if min.y <= max.y {
            self.models.visit(down.bounds(), |model| {
                tops.extend(
                    model.cast(down).map(|hit| (model.bounds().size().xz().element_product(), hit.at.y)),
                );
            });
        }
        tops.into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map_or(0.0, |(_, top)| top)
    }
}
