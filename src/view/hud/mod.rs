//! The HUD, painted with egui. Sizes are in egui's points.

mod buttons;
mod captions;
mod crosshair;
pub(super) mod fighters;
mod figures;
mod fonts;
pub(super) mod horde;
mod icons;
pub(super) mod marks;
mod options;
mod players;
mod recent_events;
mod scoreboard;
mod teams;
mod text;
pub(super) mod wave;
mod weapons;
mod widgets;

pub(super) use buttons::paint_button_label;
pub use captions::Captions;
pub(super) use crosshair::paint_crosshair;
use egui::{Pos2, Rect, vec2};
pub use figures::{character_figures, upgrade_figures};
pub use fonts::FontFallback;
pub use horde::{Tutorial, card_colour, card_rects, reroll_rect};
pub use icons::{paint_icon, paint_upgrade_icon};
pub use options::{Crosshair, Highlight, HudOptions};
pub use players::team_colour;
pub use recent_events::RecentEvents;
pub use text::{elided, text_width, visual_order, wrapped};
pub use widgets::{BLUE, DANGER, GOLD, PALE, PANEL, backed_label, clock_time, grouped, label};

/// The UI scale: the screen's scale factor, raised in a large window and by the user's `zoom`, and lowered if the HUD
/// would not fit.
pub fn pixels_per_point([width, height]: [u32; 2], native: f32, zoom: f32) -> f32 {
    let max_scale = (width as f32 / 760.0).min(height as f32 / 430.0);
    // Quantised, because each new scale rasterises every glyph again.
    (((zoom * native.max(height as f32 / 720.0)).min(max_scale) * 8.0).floor() / 8.0).max(0.25)
}

/// egui's input for an off-screen image of this many pixels.
pub fn input_without_window(size: [u32; 2]) -> egui::RawInput {
    let scale = pixels_per_point(size, 1.0, 1.0);
    let screen = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    input
}

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

#[test]
fn the_hud_follows_the_screens_scale_grows_with_the_window_and_always_fits() {
    assert_eq!(pixels_per_point([1280, 720], 1.0, 1.0), 1.0);
    assert_eq!(pixels_per_point([1600, 900], 2.0, 1.0), 2.0);
    assert_eq!(pixels_per_point([3840, 2160], 1.0, 1.0), 3.0);
    assert_eq!(pixels_per_point([640, 360], 2.0, 1.0), 0.75);
    assert_eq!([1.25, 3.0].map(|zoom| pixels_per_point([1280, 800], 1.0, zoom)), [1.375, 1.625]);
    assert!(pixels_per_point([0, 0], 1.0, 1.0) > 0.0);
}
