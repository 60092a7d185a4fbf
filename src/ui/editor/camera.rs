//! The editor's camera: flying freely, or looking along an axis.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, Pos2, Rect, Ui};
use glam::Vec3;

use crate::geom::{Aabb, Aim, Ray, yaw_of};
use crate::level::Rise;
use crate::scene::Camera;

/// Metres a second; radians and metres for each point that the mouse and its wheel move.
const FLY_SPEED: f32 = 12.0;
const LOOK_SPEED: f32 = 0.005;
const WHEEL_SPEED: f32 = 0.04;
/// The field of view along an axis, in radians. It is narrow, so that parallel lines look nearly parallel.
const LONG_LENS: f32 = 0.14;
/// How many metres of the level a view along an axis shows from top to bottom, at least and at most.
const SPANS: [f32; 2] = [4.0, 1000.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Top,
    Side,
}

#[derive(Clone, Copy)]
struct AxisView {
    axis: Axis,
    aim: Aim,
    /// What is in the middle of the picture, and the picture's height there in metres.
    target: Vec3,
    span: f32,
}

pub struct EditorCamera {
    /// It waits where it was during a view along an axis.
    pub free: Camera,
    along: Option<AxisView>,
    /// The letter of Ctrl+D often comes up after Ctrl, and must not fly the camera meanwhile.
    is_shortcut_held: bool,
}

impl EditorCamera {
    pub fn new(free: Camera) -> Self {
        Self { free, along: None, is_shortcut_held: false }
    }

    pub fn current(&self) -> Camera {
        let Some(AxisView { aim, target, span, .. }) = self.along else { return self.free };
        let distance = span / 2.0 / (LONG_LENS / 2.0).tan();
        Camera { eye: target - aim.direction() * distance, aim, field_of_view: LONG_LENS }
    }

    pub fn axis(&self) -> Option<Axis> {
        self.along.map(|view| view.axis)
    }

    /// Looks at `target` along an axis, or flies freely again if it already does.
    pub fn toggle(&mut self, axis: Axis, target: Vec3) {
        let yaw = yaw_of(Rise::nearest(self.free.aim.forward()).direction());
        let aim = Aim { yaw, pitch: if axis == Axis::Top { FRAC_PI_2 } else { 0.0 } };
        let span = (target.distance(self.free.eye) * 1.5).clamp(20.0, SPANS[1]);
        let view =
            self.along.map_or(AxisView { axis, aim, target, span }, |view| AxisView { axis, aim, ..view });
        self.along = (self.axis() != Some(axis)).then_some(view);
    }

    pub fn go_to(&mut self, bounds: Aabb) {
        let room = bounds.size().length() * 1.2 + 3.0;
        self.free.eye = bounds.centre() - self.free.aim.direction() * room;
        self.along.iter_mut().for_each(|view| (view.target, view.span) = (bounds.centre(), room));
    }

    /// `walk` is to the right and ahead. Along an axis, the keys and the right button pan, and the wheel zooms.
    pub fn steer(&mut self, ui: &Ui, walk: glam::Vec2, is_over_view: bool) {
        let (camera, height) = (self.current(), ui.clip_rect().height());
        ui.input(|input| {
            let is_dragging = input.pointer.secondary_down() && !input.pointer.secondary_pressed();
            let drag = input.pointer.delta() * f32::from(is_dragging);
            let wheel = input.smooth_scroll_delta.y * f32::from(is_over_view);
            let rise = f32::from(input.key_down(Key::Space)) - f32::from(input.key_down(Key::C));
            let is_shortcut =
                |event: &egui::Event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.command);
            self.is_shortcut_held = input.modifiers.command
                || input.events.iter().any(is_shortcut)
                || self.is_shortcut_held && (walk != glam::Vec2::ZERO || rise != 0.0);
            let pace = f32::from(!self.is_shortcut_held) * (1.0 + 3.0 * f32::from(input.modifiers.shift));
            let seconds = pace * input.unstable_dt.min(0.1);
            if let Some(view) = &mut self.along {
                let pan =
                    (walk + glam::Vec2::Y * rise) * seconds * 0.6 + glam::Vec2::new(-drag.x, drag.y) / height;
                view.target += (camera.aim.right() * pan.x + camera.up() * pan.y) * view.span;
                view.span = (view.span * (-wheel * 0.003).exp()).clamp(SPANS[0], SPANS[1]);
            } else {
                let Camera { eye, aim, .. } = &mut self.free;
                *aim = aim.turned(drag.x * LOOK_SPEED, drag.y * LOOK_SPEED);
                *eye +=
                    (aim.right() * walk.x + Vec3::Y * rise + aim.direction() * walk.y) * FLY_SPEED * seconds;
                *eye += aim.direction() * wheel * WHEEL_SPEED;
            }
        });
    }

    /// Through a point of the screen.
    pub fn ray(&self, screen: Rect, at: Pos2) -> Ray {
        let camera = self.current();
        let offset = (at - screen.center()) / (screen.height() / 2.0) * camera.tan_half_fov();
        let direction = camera.aim.direction() + camera.aim.right() * offset.x - camera.up() * offset.y;
        let reach = 2000.0 + self.along.map_or(0.0, |view| view.target.distance(camera.eye));
        Ray { from: camera.eye, delta: direction.normalize() * reach }
    }
}

#[test]
fn a_view_along_an_axis_is_centred_on_its_target_and_gives_the_free_camera_back() {
    let free =
        Camera { eye: Vec3::new(3.0, 9.0, 20.0), aim: Aim { yaw: 0.3, pitch: 0.4 }, ..Camera::default() };
    let (mut camera, target) = (EditorCamera::new(free), Vec3::new(1.0, 2.0, -4.0));
    for (axis, direction) in [(Axis::Top, Vec3::NEG_Y), (Axis::Side, Vec3::NEG_Z)] {
        camera.toggle(axis, target);
        let seen = camera.current();
        assert!(seen.aim.direction().abs_diff_eq(direction, 1e-5));
        assert!(seen.project(target, 1.5).unwrap().length() < 1e-3);
    }
    camera.toggle(Axis::Side, target);
    assert_eq!((camera.current().eye, camera.current().aim), (free.eye, free.aim));
}
