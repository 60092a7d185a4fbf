//! Says what the level's button that the player is looking at is for.

use egui::{Align2, Color32, Painter, vec2};

use super::text::elided;
use super::widgets::{GOLD, label, project_to_screen, with_backdrop};
use crate::level::Button;
use crate::scene::Camera;
use crate::view::ViewContext;

/// A button is labelled within this many metres, and this many radians of the crosshair.
const RANGE: f32 = 20.0;
const CONE: f32 = 0.35;
const MAX_WIDTH: f32 = 220.0;

pub fn paint_button_label(painter: &Painter, context: &ViewContext, camera: &Camera, is_armed: bool) {
    let angle = |button: &Button| (button.position - camera.eye).angle_between(camera.aim.direction());
    // The button is solid itself, so the line of sight stops short of its corners.
    let is_seen = |button: &Button| {
        let near_side = button.position.move_towards(camera.eye, 2.0 * Button::HALF_SIZE);
        context.level.collision.is_clear(camera.eye, near_side)
    };
    let buttons = context.level.buttons.iter().filter(|it| {
        !it.movers.is_empty() && it.position.distance(camera.eye) < RANGE && angle(it) < CONE && is_seen(it)
    });
    let Some(button) = buttons.min_by(|a, b| angle(a).total_cmp(&angle(b))) else { return };
    let below = button.position.with_y(button.bounds().min.y);
    let Some(at) = project_to_screen(painter, camera, below).map(|at| at + vec2(0.0, 18.0)) else { return };
    let name = elided(painter, &button.name.replace('_', " "), 16.0, MAX_WIDTH);
    let usage = if is_armed { "Touch or shoot" } else { "Touch" };
    with_backdrop(painter, 0.8, || {
        let usage = label(painter, at, Align2::CENTER_TOP, usage, 12.0, Color32::WHITE);
        usage | label(painter, usage.center_bottom(), Align2::CENTER_TOP, &name, 16.0, GOLD)
    });
}
