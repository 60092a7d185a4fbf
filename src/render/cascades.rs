//! Where the sun's shadow cascades lie in the level.
//!
//! Each is a square of a fixed size, moved by whole texels, so shadow edges stay still as the camera moves and
//! turns. Each reaches through the whole level along its axis, so casters outside the view are in it.

use std::ops::Range;

use glam::camera::rh::{proj::vulkan, view};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::geom::Aabb;
use crate::scene::{Camera, StaticScene};

pub const CASCADES: usize = 4;
/// Half widths, in metres. Those of the cascades between the first and the last grow geometrically.
const FIRST_CASCADE: f32 = 7.0;
const MAX_LAST_CASCADE: f32 = 1600.0;
/// A map that follows the camera is centred this share of its half width ahead of it.
const LEAD: f32 = 0.55;
/// In metres. Props may be this far outside the level's bounds and still cast shadows.
const DEPTH_MARGIN: f32 = 40.0;

/// Within this share of its half width, a cascade is the only one that is read. `shaders/shadows.glsl` fades
/// from 0.87, and the rest is for the next cascade being a frame or two old.
const CORE: f32 = 0.8;
/// A cascade that starts this many metres away is drawn in every second frame, and then every fourth.
const SLOW_CASCADES: [f32; 2] = [20.0, 60.0];
/// It is drawn at once if it or the one before has moved by this share of its half width, or if it is this many
/// seconds old. The one before decides which casters it holds.
const MAX_DRIFT: f32 = 0.03;
const MAX_AGE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct ShadowMapView {
    pub matrix: Mat4,
    /// The width of a texel, in metres.
    pub texel: f32,
    /// In metres, across the light.
    centre: Vec2,
    half_width: f32,
    /// Whether it stays as an earlier frame drew it.
    pub is_held: bool,
}

pub struct ShadowViews {
    pub maps: [ShadowMapView; CASCADES],
    /// From the world to the space in which the cascades have their centres.
    to_sun: Mat4,
}

/// Draws the far cascades less often than the near ones.
#[derive(Default)]
pub struct CascadeSchedule {
    /// For each, as it was last drawn: the view of the one before, its own, and the time.
    drawn: [Option<([ShadowMapView; 2], f64)>; CASCADES],
    frame: u32,
}

impl CascadeSchedule {
    /// Puts back the views of the cascades that are not due in this frame.
    pub fn hold(&mut self, views: &mut ShadowViews, seconds: f64) {
        self.frame = self.frame.wrapping_add(1);
        for cascade in 1..CASCADES {
            let pair = [views.maps[cascade - 1], views.maps[cascade]];
            let period = 1 << SLOW_CASCADES.iter().filter(|&&start| pair[0].half_width >= start).count();
            // Neighbours take their turns in different frames.
            let is_due = self.frame % period == cascade as u32 % period;
            let is_recent = |(old, then): &([ShadowMapView; 2], f64)| {
                let has_stayed = |(old, new): (&ShadowMapView, ShadowMapView)| {
                    old.centre.distance(new.centre) < MAX_DRIFT * new.half_width
                };
                old.iter().zip(pair).all(has_stayed) && (seconds - then).abs() < MAX_AGE
            };
            match self.drawn[cascade].filter(is_recent) {
                Some(([_, old], _)) if !is_due => {
                    views.maps[cascade] = ShadowMapView { is_held: true, ..old }
                }
                _ => self.drawn[cascade] = Some((pair, seconds)),
            }
        }
    }
}

impl ShadowViews {
    /// `side` is the width of each map, in texels.
    pub fn new(scene: &StaticScene, camera: &Camera, side: u32) -> Self {
        let sun = Projector::new(scene.toward_sun.unwrap_or(Vec3::Y), scene.bounds, side);
        let last = sun.whole_level().min(scene.lighting.fog).clamp(2.0 * FIRST_CASCADE, MAX_LAST_CASCADE);
        let maps = std::array::from_fn(|index| {
            let half_width = last * (FIRST_CASCADE / last).powf(1.0 - index as f32 / (CASCADES - 1) as f32);
            sun.map(camera.eye + camera.aim.direction() * (LEAD * half_width), half_width)
        });
        Self { maps, to_sun: sun.view }
    }

    pub fn matrices(&self) -> [Mat4; CASCADES] {
        self.maps.map(|map| map.matrix)
    }

    /// Whether something in a box may be drawn in a cascade.
    pub fn overlaps(&self, cascade: usize, bounds: Aabb) -> bool {
        let (map, at) = (&self.maps[cascade], self.to_sun.transform_point3(bounds.centre()).xy());
        (at - map.centre).abs().max_element() < map.half_width + bounds.size().length() / 2.0
    }

    /// The cascades in which the shadow of a sphere may be looked up.
    #[inline]
    pub fn cascades_of(&self, centre: Vec3, radius: f32) -> Range<usize> {
        let at = self.to_sun.transform_point3(centre).xy();
        let offset = |map: &ShadowMapView| (at - map.centre).abs().max_element();
        let first = self.maps.iter().position(|map| offset(map) < map.half_width + radius);
        let last = self.maps.iter().position(|map| offset(map) + radius < CORE * map.half_width);
        first.unwrap_or(CASCADES)..last.map_or(CASCADES, |last| last + 1)
    }
}

/// Boxes that hold all of the scenery that is animated: one for each run of neighbours, so that they are few.
pub fn animated_bounds(scene: &StaticScene) -> Vec<Aabb> {
    let animated = scene.scenery.iter().filter(|it| it.prop.rig().is_some());
    let runs = animated.flat_map(|scenery| {
        let runs = scenery.instances.chunks(scenery.instances.len().div_ceil(16).max(1));
        runs.map(|run| {
            run.iter().map(|it| it.pose().box_to_world(scenery.bounds)).fold(Aabb::EMPTY, Aabb::union)
        })
    });
    runs.collect()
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

    /// A map around `focus`, or around the level if it holds all of it.
    fn map(&self, focus: Vec3, half_width: f32) -> ShadowMapView {
        let texel = 2.0 * half_width / self.side;
        let centre = if half_width >= self.whole_level() {
            self.level.centre().xy()
        } else {
            (self.view.transform_point3(focus).xy() / texel).round() * texel
        };
        let (min, max, depths) = (centre - half_width, centre + half_width, self.level.grown(DEPTH_MARGIN));
        // Reversed Z, as in the scene: 1 is nearest the light.
        let matrix =
            vulkan::orthographic(min.x, max.x, min.y, max.y, -depths.min.z, -depths.max.z) * self.view;
        ShadowMapView { matrix, texel, centre, half_width, is_held: false }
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
            prop_assert!(before.maps[0].texel < 0.01);
            for (before, after) in before.maps.iter().zip(&after.maps) {
                let moved = (after.matrix.project_point3(eye) - before.matrix.project_point3(eye)).xy() * 1024.0;
                prop_assert!(before.texel == after.texel && moved.abs_diff_eq(moved.round(), 0.05), "{moved}");
            }
            let [caster, receiver] = [100.0, 0.0].map(|up| before.maps[0].matrix.project_point3(eye + toward_sun * up));
            prop_assert!(caster.abs().max_element() < 1.0 && caster.z > receiver.z);
        }

        #[test]
        fn a_caster_is_in_each_cascade_that_the_shader_reads_under_it(
            at in [-1_f32..1.0, -1_f32..1.0, -1_f32..1.0], inside in [-0.57_f32..0.57, -0.57_f32..0.57, -0.57_f32..0.57],
            range in 1_f32..200.0, radius in 0.1_f32..3.0,
        ) {
            let (views, centre) = (views_from(Vec3::ZERO), Vec3::from(at) * range);
            let (cascades, point) = (views.cascades_of(centre, radius), centre + Vec3::from(inside) * radius);
            for (cascade, map) in views.maps.iter().enumerate() {
                let edge = map.matrix.project_point3(point).xy().abs().max_element();
                prop_assert!(edge >= 0.99 || cascades.contains(&cascade), "{cascade}");
                if edge <= 0.87 {
                    break;
                }
            }
            prop_assert!(cascades.len() <= 2);
        }
    }

    fn views_from(eye: Vec3) -> ShadowViews {
        let bounds = Aabb::centred(Vec3::ZERO, Vec3::new(250.0, 20.0, 250.0));
        let scene = StaticScene { bounds, toward_sun: Some(Vec3::ONE.normalize()), ..StaticScene::default() };
        ShadowViews::new(&scene, &Camera { eye, ..Camera::default() }, 2048)
    }

    #[test]
    fn far_cascades_take_turns_unless_the_camera_or_the_clock_jumps() {
        let draws = |metres: f32, seconds: f64| {
            let (mut schedule, mut draws) = (CascadeSchedule::default(), [0; CASCADES]);
            for frame in 0..41_u8 {
                let mut views = views_from(Vec3::X * metres * f32::from(frame % 2));
                schedule.hold(&mut views, seconds * f64::from(frame));
                if frame > 0 {
                    (0..CASCADES)
                        .for_each(|cascade| draws[cascade] += u32::from(!views.maps[cascade].is_held));
                }
            }
            draws
        };
        assert_eq!(draws(0.2, 1.0 / 60.0), [40, 40, 20, 10]);
        assert_eq!([draws(30.0, 1.0 / 60.0), draws(0.0, 1.0)], [[40; CASCADES]; 2]);
    }
}
