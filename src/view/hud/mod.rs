//! The HUD, painted with egui. Sizes are in egui's points.

mod fighters;
mod fonts;
mod horde;
mod options;
mod players;
mod recent_events;
mod scoreboard;
mod teams;
mod text;
mod wave;
mod widgets;

use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
pub use fonts::FontFallback;
pub use options::HudOptions;
pub use recent_events::RecentEvents;
pub use text::{elided, visual_order};
pub use widgets::{BLUE, DANGER, GOLD, PALE, PANEL, backed_label, clock_time, grouped, label, problem_strip};

use super::ViewContext;
use crate::game::{Event, ModeView, Outcome};
use crate::scene::Camera;

/// The UI scale: the screen's scale factor, raised in a large window and lowered if the HUD would not fit.
pub fn pixels_per_point([width, height]: [u32; 2], native: f32) -> f32 {
    let max_scale = (width as f32 / 760.0).min(height as f32 / 430.0);
    // Quantised, because each new scale rasterises every glyph again.
    ((native.max(height as f32 / 720.0).min(max_scale) * 8.0).floor() / 8.0).max(0.25)
}

/// egui's input for an off-screen image of this many pixels.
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
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    let snapshot = context.interpolation.current;
    if let Some(me) = context.player().filter(|me| me.is_alive() && snapshot.outcome == Outcome::Playing) {
        let is_my_hit = |event: &Event| match *event {
            Event::Hurt { victim, by, .. } => by == me.id && victim != me.id,
            _ => matches!(event, Event::BunnyPopped { .. }),
        };
        let hit_marker = recent_events.within(0.3).rfind(|(event, _)| is_my_hit(event));
        crosshair(painter, hit_marker.map_or(0.0, |(_, fade)| fade));
    }
    match &snapshot.mode {
        ModeView::Bunnyroids(view) => {
            wave::paint(painter, view, snapshot.outcome, camera, recent_events, options.best)
        }
        ModeView::Horde(view) => horde::paint(painter, view, context, camera, recent_events, options),
        ModeView::Fighters(view) => fighters::paint(painter, view, context, camera, recent_events, options),
        ModeView::Walking | ModeView::Flying => {}
    }
}

fn crosshair(painter: &Painter, hit_marker: f32) {
    let centre = painter.clip_rect().center();
    let arm = |direction: Vec2, from: f32, to: f32, colour: Color32| {
        let ends = [centre + direction * from, centre + direction * to];
        painter.line_segment(ends, Stroke::new(4.0, Color32::from_black_alpha(colour.a() / 2)));
        painter.line_segment(ends, Stroke::new(2.0, colour));
    };
    for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        arm(direction, 4.0, 11.0, Color32::WHITE);
        if hit_marker > 0.0 {
            arm(direction + direction.rot90(), 9.0, 17.0, GOLD.gamma_multiply(hit_marker.sqrt()));
        }
    }
}

#[cfg(test)]
mod tests;

#[test]
fn the_hud_follows_the_screens_scale_grows_with_the_window_and_always_fits() {
    assert_eq!(pixels_per_point([1280, 720], 1.0), 1.0);
    assert_eq!(pixels_per_point([1600, 900], 2.0), 2.0);
    assert_eq!(pixels_per_point([3840, 2160], 1.0), 3.0);
    assert_eq!(pixels_per_point([640, 360], 2.0), 0.75);
    assert!(pixels_per_point([0, 0], 1.0) > 0.0);
}
