//! What is painted over the game, with egui. Sizes are in points.

mod fighters;
mod fonts;
mod news;
mod problems;
mod text;
mod wave;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
pub use fonts::FontFallback;
use glam::Vec3;
pub use news::News;
pub use problems::problem_strip;
pub use text::{displayed, elided};

use super::ViewContext;
use crate::game::{Event, ModeView, Outcome, TICK_RATE};
use crate::geom::{wrap_angle, yaw_of};
use crate::scene::Camera;

/// Gold and blue, and orange for danger, which colour-blind players can tell apart.
pub const GOLD: Color32 = Color32::from_rgb(255, 214, 102);
pub const BLUE: Color32 = Color32::from_rgb(130, 200, 255);
pub const DANGER: Color32 = Color32::from_rgb(255, 110, 50);
pub const PALE: Color32 = Color32::from_rgb(214, 216, 232);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 12, 28, 225);
const MARGIN: f32 = 18.0;

/// The scale of the HUD: the screen's own, more in a large window, and less if it would not fit.
pub fn pixels_per_point([width, height]: [u32; 2], native: f32) -> f32 {
    let fitting = (width as f32 / 760.0).min(height as f32 / 430.0);
    // In steps, because each new scale draws every glyph again.
    ((native.max(height as f32 / 720.0).min(fitting) * 8.0).floor() / 8.0).max(0.25)
}

/// What egui is told of a picture of this many pixels.
pub fn input_without_window(size: [u32; 2]) -> egui::RawInput {
    let scale = pixels_per_point(size, 1.0);
    let screen = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    input
}

pub(super) fn paint(
    painter: &Painter,
    context: &ViewContext,
    camera: &Camera,
    news: &News,
    shows_scoreboard: bool,
) {
    let snapshot = context.moment.current;
    if let Some(me) = context.player().filter(|me| me.is_alive() && snapshot.outcome == Outcome::Playing) {
        let is_my_hit = |event: &Event| match *event {
            Event::Hurt { victim, by, .. } => by == me.id && victim != me.id,
            _ => matches!(event, Event::BunnyPopped { .. }),
        };
        let hit = news.within(0.3).rfind(|(event, _)| is_my_hit(event));
        crosshair(painter, hit.map_or(0.0, |(_, freshness)| freshness));
    }
    match &snapshot.mode {
        ModeView::Bunnyroids(view) => wave::paint(painter, view, snapshot.outcome, camera, news),
        ModeView::Fighters(view) => fighters::paint(painter, view, context, camera, news, shows_scoreboard),
        ModeView::Walking | ModeView::Flying => {}
    }
}

fn crosshair(painter: &Painter, hit: f32) {
    let centre = painter.clip_rect().center();
    let tick = |way: Vec2, from: f32, to: f32, colour: Color32| {
        let ends = [centre + way * from, centre + way * to];
        painter.line_segment(ends, Stroke::new(4.0, Color32::from_black_alpha(colour.a() / 2)));
        painter.line_segment(ends, Stroke::new(2.0, colour));
    };
    for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        tick(way, 4.0, 11.0, Color32::WHITE);
        if hit > 0.0 {
            tick(way + way.rot90(), 9.0, 17.0, GOLD.gamma_multiply(hit.sqrt()));
        }
    }
}

/// Text with a shadow, to be readable over anything. Returns where it went.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(displayed(text), FontId::proportional(size), Color32::PLACEHOLDER);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min + vec2(1.0, 1.5), galley.clone(), Color32::from_black_alpha(colour.a()));
    // Twice, a hair apart, because the font has no bold.
    painter.galley(rect.min + vec2(size / 30.0, 0.0), galley.clone(), colour);
    painter.galley(rect.min, galley, colour);
    rect
}

/// Puts a dark plate behind what `paint` draws, so that it holds up over a bright wall too. `paint` says
/// where that went.
fn backed(painter: &Painter, opacity: f32, paint: impl FnOnce() -> Rect) {
    let plate = painter.add(Shape::Noop);
    let rect = paint().expand2(vec2(7.0, 1.5));
    painter.set(plate, Shape::rect_filled(rect, 4.0, PANEL.gamma_multiply(0.7 * opacity)));
}

pub fn backed_label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
    backed(painter, 1.0, || label(painter, at, anchor, text, size, colour));
}

pub fn clock_time(ticks: u32) -> String {
    format!("{}:{:02}", ticks / TICK_RATE / 60, ticks / TICK_RATE % 60)
}

/// A caption over a large figure, hanging from a place on the top edge.
fn figure(painter: &Painter, anchor: Align2, caption: &str, value: &str, colour: Color32) {
    let at = anchor.pos_in_rect(&painter.clip_rect().shrink(MARGIN));
    backed(painter, 0.8, || {
        let caption = label(painter, at, anchor, caption, 13.0, PALE);
        caption.union(label(painter, at + vec2(0.0, 14.0), anchor, value, 32.0, colour))
    });
}

fn on_screen(painter: &Painter, camera: &Camera, point: Vec3) -> Option<Pos2> {
    let screen = painter.clip_rect();
    let at = camera.project(point, screen.aspect_ratio()).filter(|at| at.abs().max_element() < 1.0)?;
    Some(screen.center() + vec2(at.x, at.y) * screen.size() / 2.0)
}

/// An arrowhead on an ellipse around the crosshair, pointing as on a map: up is ahead.
fn pointer(painter: &Painter, camera: &Camera, point: Vec3, radii: Vec2, size: f32, colour: Color32) {
    let bearing = wrap_angle(yaw_of(point - camera.eye) - camera.aim.yaw);
    let way = vec2(bearing.sin(), -bearing.cos());
    let tip = painter.clip_rect().center() + way * radii;
    let [left, right] = [-0.6, 0.6].map(|side| tip - way * size + way.rot90() * (size * side));
    painter.add(Shape::convex_polygon(
        vec![tip, left, right],
        colour,
        Stroke::new(1.5, Color32::from_black_alpha(colour.a() / 2)),
    ));
}

#[test]
fn the_hud_follows_the_screens_scale_grows_with_the_window_and_always_fits() {
    assert_eq!(pixels_per_point([1280, 720], 1.0), 1.0);
    assert_eq!(pixels_per_point([1600, 900], 2.0), 2.0);
    assert_eq!(pixels_per_point([3840, 2160], 1.0), 3.0);
    assert_eq!(pixels_per_point([640, 360], 2.0), 0.75);
    assert!(pixels_per_point([0, 0], 1.0) > 0.0);
}
