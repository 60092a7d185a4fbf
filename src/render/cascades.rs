//! Where the sun's shadow cascades and the height map lie in the level.
//!
//! Each is a square of a fixed size, moved by whole texels, so shadow edges stay still as the camera moves and
//! turns. Each reaches through the whole level along its axis, so casters outside the view are in it.

use glam::camera::rh::{proj::vulkan, view};
use glam::{Mat4, Vec3, Vec3Swizzles};

use crate::geom::Aabb;
use crate::scene::{Camera, StaticScene};

pub const CASCADES: usize = 4;
/// The index of the height map, which follows the cascades.
pub const HEIGHT_MAP: usize = CASCADES;
/// Half widths, in metres. Those of the cascades between the first and the last grow geometrically.
const FIRST_CASCADE: f32 = 7.0;
const MAX_LAST_CASCADE: f32 = 1600.0;
const MAX_HEIGHT_MAP: f32 = 160.0;
/// A map that follows the camera is centred this share of its half width ahead of it.
const LEAD: f32 = 0.55;
/// The height map moves in steps of this many texels, so that it is seldom drawn again.
const HEIGHT_MAP_STEP: f32 = 128.0;
/// In metres. Props may be this far outside the level's bounds and still cast shadows.
const DEPTH_MARGIN: f32 = 40.0;

pub struct ShadowViews {
    pub matrices: [Mat4; CASCADES + 1],
    /// The width of a texel of each, in metres.
    pub texels: [f32; CASCADES + 1],
}

impl ShadowViews {
    /// `side` is the width of each map, in texels.
    pub fn new(scene: &StaticScene, camera: &Camera, side: u32) -> Self {
        let sun = Projector::new(scene.toward_sun.unwrap_or(Vec3::Y), scene.bounds, side);
        let last = sun.whole_level().min(scene.lighting.fog).clamp(2.0 * FIRST_CASCADE, MAX_LAST_CASCADE);
        let maps: [_; CASCADES + 1] = std::array::from_fn(|index| {
            if index == HEIGHT_MAP {
                let sky = Projector::new(Vec3::Y, scene.bounds, side);
                return sky.map(camera.eye, sky.whole_level().min(MAX_HEIGHT_MAP), HEIGHT_MAP_STEP);
            }
            let half_width = last * (FIRST_CASCADE / last).powf(1.0 - index as f32 / (CASCADES - 1) as f32);
            sun.map(camera.eye + camera.aim.direction() * (LEAD * half_width), half_width, 1.0)
        });
        Self { matrices: maps.map(|(matrix, _)| matrix), texels: maps.map(|(_, texel)| texel) }
    }
}

/// Makes orthographic views of the level from one direction.
struct Projector {
    view: Mat4,
    /// The level, in that view's space.
    level: Aabb,
    side: f32,
}

impl Projector {
    fn new(toward_light: Vec3, bounds: Aabb, side: u32) -> Self {
        let up = if toward_light.y.abs() < 0.99 { Vec3::Y } else { Vec3::Z };
        let view = view::look_to_mat4(Vec3::ZERO, -toward_light, up);
        let level = Aabb::around(bounds.grown(1.0).corners().map(|corner| view.transform_point3(corner)));
        Self { view, level, side: side as f32 }
    }

    /// The half width that holds the level inside the part of a map that does not fade.
    fn whole_level(&self) -> f32 {
        0.58 * self.level.size().xy().max_element()
    }

    /// A map around `focus`, or around the level if it holds all of it, and the width of its texels.
    fn map(&self, focus: Vec3, half_width: f32, step_texels: f32) -> (Mat4, f32) {
        let texel = 2.0 * half_width / self.side;
        let centre = if half_width >= self.whole_level() {
            self.level.centre().xy()
        } else {
            (self.view.transform_point3(focus).xy() / (step_texels * texel)).round() * (step_texels * texel)
        };
        let (min, max, depths) = (centre - half_width, centre + half_width, self.level.grown(DEPTH_MARGIN));
        // Reversed Z, as in the scene: 1 is nearest the light.
        (vulkan::orthographic(min.x, max.x, min.y, max.y, -depths.min.z, -depths.max.z) * self.view, texel)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geom::Aim;

    proptest! {
        #![proptest_config(crate::geom::testing::seeded_cases(200))]

        #[test]
        fn in_a_2_km_level_near_shadows_are_sharp_hold_every_caster_and_move_by_whole_texels(
            eye in [-900_f32..900.0, 0_f32..50.0, -900_f32..900.0], step in [-3_f32..3.0, -1_f32..1.0, -3_f32..3.0],
            yaws in [0_f32..6.3, 0_f32..6.3],
        ) {
            let (eye, toward_sun) = (Vec3::from(eye), Vec3::new(0.6, 0.3, 0.2).normalize());
            let bounds = Aabb::centred(Vec3::Y * 100.0, Vec3::new(1000.0, 100.0, 1000.0));
            let scene = StaticScene { bounds, toward_sun: Some(toward_sun), ..StaticScene::default() };
            let [before, after] = [(eye, yaws[0]), (eye + Vec3::from(step), yaws[1])].map(|(eye, yaw)| {
                ShadowViews::new(&scene, &Camera { eye, aim: Aim::from_yaw(yaw), ..Camera::default() }, 2048)
            });
            prop_assert!(before.texels[0] < 0.01 && before.texels == after.texels);
            for (before, after) in before.matrices.iter().zip(&after.matrices) {
                let moved = (after.project_point3(eye) - before.project_point3(eye)).xy() * 1024.0;
                prop_assert!(moved.abs_diff_eq(moved.round(), 0.05), "{moved}");
            }
            let caster = before.matrices[0].project_point3(eye + toward_sun * 100.0);
            prop_assert!(caster.abs().max_element() < 1.0 && caster.z > before.matrices[0].project_point3(eye).z);
        }
    }
}
