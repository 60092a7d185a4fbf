//! Finds the tiles of a crowd that a frame needs, and how closely each is to be followed.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::batches::{SHADOW_REACH, Views};
use super::crowd_arena::CrowdArena;
use crate::geom::{Aabb, CrowdTiles};

/// In metres. The members of a nearer tile are culled and sorted one by one.
const NEAR_TILE: f32 = 32.0;
/// A tile beyond this casts no shadows. In a large crowd it is uploaded less often than it changes, so that about
/// so many such members are uploaded for a tick. Until then, they go on in straight lines.
const FAR_TILE: f32 = 120.0;
const FAR_MEMBERS_PER_TICK: u32 = 8192;
const MAX_FAR_PERIOD: u32 = 128;
/// In metres. A member that is further above or below the level may not be drawn.
const MAX_ALTITUDE: f32 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    Near,
    Middle { radius: f32 },
    Far,
}

/// One that is in view, or whose shadows may be.
pub struct NeededTile {
    pub index: usize,
    pub centre: Vec3,
    pub range: Range,
}

/// `level` is the scene's bounds.
pub fn needed_tiles(
    crowd: &CrowdTiles,
    arena: &mut CrowdArena,
    level: Aabb,
    views: Views,
) -> Vec<NeededTile> {
    let tallest = crowd.gaits.iter().map(|gait| gait.height).fold(1.0, f32::max);
    let shadow_reach = if views.shadows.is_some() { SHADOW_REACH * tallest } else { 0.0 };
    let (eye, frustum, side) = (views.camera.camera.eye, &views.camera.frustum, CrowdTiles::SIDE);
    let far_period = (crowd.count / FAR_MEMBERS_PER_TICK).next_power_of_two().min(MAX_FAR_PERIOD);
    let mut needed = Vec::with_capacity(crowd.tiles.len() / 2);
    for row in 0..crowd.size.y {
        // The columns that may be seen follow from the frustum, so the tiles behind the camera are never read.
        let first = (row * crowd.size.x) as usize;
        let corner = crowd.corner_of(first);
        let min = Vec3::new(corner.x, level.min.y - MAX_ALTITUDE, corner.y);
        let max =
            Vec3::new(corner.x + side * crowd.size.x as f32, level.max.y + MAX_ALTITUDE, corner.y + side);
        let slack = side + shadow_reach;
        let seen = frustum.seen_x(Aabb { min, max }.grown(slack));
        let column_at = |x: f32| (((x - corner.x) / side) as usize).min(crowd.size.x as usize - 1);
        let columns = column_at(seen.start() - slack)..column_at(seen.end() + slack) + 1;
        for column in if seen.is_empty() { 0..0 } else { columns } {
            let middle = corner + side * Vec2::new(column as f32 + 0.5, 0.5);
            let is_far = middle.distance_squared(eye.xz()) > FAR_TILE * FAR_TILE;
            let Some(bounds) = arena.survey(first + column, crowd, if is_far { far_period } else { 1 })
            else {
                continue;
            };
            let (range, reach) = if is_far {
                (Range::Far, bounds)
            } else if bounds.distance_to(eye) < NEAR_TILE {
                (Range::Near, bounds.grown(shadow_reach))
            } else {
                (Range::Middle { radius: 0.5 * bounds.size().length() }, bounds)
            };
            if frustum.sees_box(reach) {
                needed.push(NeededTile { index: first + column, centre: bounds.centre(), range });
            }
        }
    }
    needed
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::geom::Agent;
    use crate::render::uniforms::ViewParams;
    use crate::render::{Options, Quality};
    use crate::scene::Camera;

    proptest::proptest! {
        #![proptest_config(crate::geom::testing::seeded_cases(100))]

        #[test]
        fn every_tile_in_view_is_needed(eye in proptest::array::uniform3(-150_f32..150.0), yaw in 0..24_u8, pitch in -6..=6_i8) {
            let aim = crate::geom::Aim { yaw: (15.0 * f32::from(yaw)).to_radians(), pitch: (14.0 * f32::from(pitch)).to_radians() };
            let view = ViewParams::new(Camera { eye: eye.into(), aim, ..Camera::default() }, [160, 90]);
            let views = Views { camera: &view, shadows: None, options: &Options::of(Quality::Low), supports_impostors: true };
            let level = Aabb::centred(Vec3::ZERO, Vec3::new(250.0, 10.0, 250.0));
            let mut crowd = CrowdTiles::covering(level, Arc::default());
            let bounds = Vec::from_iter((0..crowd.tiles.len()).map(|index| {
                let middle = crowd.corner_of(index) + 8.0;
                Aabb::centred(Vec3::new(middle.x, (index % 60) as f32, middle.y), Vec3::splat(23.0))
            }));
            for (index, &bounds) in bounds.iter().enumerate() {
                *crowd.tile_mut(index) = crate::geom::CrowdTile { bounds, members: vec![Agent::default()] };
            }
            let mut arena = CrowdArena::new(1, bounds.len(), 1);
            arena.start_frame(&crowd);
            let needed = Vec::from_iter(needed_tiles(&crowd, &mut arena, level, views).into_iter().map(|tile| tile.index));
            for (index, &bounds) in bounds.iter().enumerate() {
                let passes = view.frustum.sees_box(bounds);
                if passes != needed.contains(&index) {
                    // A box behind the eye can pass each plane, and still have no point in view.
                    let point = |i: u32| bounds.min + bounds.size() * glam::uvec3(i % 21, i / 21 % 21, i / 441).as_vec3() / 20.0;
                    proptest::prop_assert!(passes && (0..21 * 441).all(|i| view.frustum.distance_to(point(i)) > 0.0));
                }
            }
        }
    }
}
