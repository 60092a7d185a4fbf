//! The colours and drawing primitives that the HUDs and the menus share.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::Vec3;

use super::text::{fitted, visual_order};
use crate::assets::{Problem, Severity};
use crate::game::TICK_RATE;
use crate::geom::{wrap_angle, yaw_of};
use crate::scene::Camera;

/// Gold and blue, and orange for danger, which colour-blind players can tell apart.
pub const GOLD: Color32 = Color32::from_rgb(255, 214, 102);
pub const BLUE: Color32 = Color32::from_rgb(130, 200, 255);
pub const DANGER: Color32 = Color32::from_rgb(255, 110, 50);
pub const PALE: Color32 = Color32::from_rgb(214, 216, 232);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 12, 28, 225);
pub const MARGIN: f32 = 18.0;

/// Text with a drop shadow, to be readable over any background. Returns its bounds.
pub fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(visual_order(text), FontId::proportional(size), Color32::PLACEHOLDER);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min + vec2(1.0, 1.5), galley.clone(), Color32::from_black_alpha(colour.a()));
    // Faux bold: drawn twice with a small offset, because the font has no bold face.
    painter.galley(rect.min + vec2(size / 30.0, 0.0), galley.clone(), colour);
    painter.galley(rect.min, galley, colour);
    rect
}

/// A label that is no wider than `room`, in which it is anchored.
pub fn fitted_label(painter: &Painter, room: Rect, anchor: Align2, text: &str, size: f32, colour: Color32) {
    let (text, size) = fitted(painter, text, size, room.width());
    label(painter, anchor.pos_in_rect(&room), anchor, &text, size, colour);
}

/// Puts a dark backdrop behind what `paint` draws, for contrast over bright scenery. `paint` returns its bounds.
pub fn with_backdrop(painter: &Painter, opacity: f32, paint: impl FnOnce() -> Rect) {
    let backdrop = painter.add(Shape::Noop);
    let rect = paint().expand2(vec2(7.0, 1.5));
    painter.set(backdrop, Shape::rect_filled(rect, 4.0, PANEL.gamma_multiply(0.7 * opacity)));
}

pub fn backed_label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
    with_backdrop(painter, 1.0, || label(painter, at, anchor, text, size, colour));
}

/// Formats a duration as minutes and seconds.
pub fn clock_time(ticks: u32) -> String {
    format!("{}:{:02}", ticks / TICK_RATE / 60, ticks / TICK_RATE % 60)
}

/// With commas between the thousands.
pub fn grouped(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn bar(painter: &Painter, rect: Rect, fraction: f32, colour: Color32) {
    painter.rect_filled(rect.expand(1.5), 3.0, Color32::from_black_alpha(150));
    painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * fraction.clamp(0.0, 1.0)), 2.0, colour);
}

/// The score, under the one to beat.
pub fn score_stat(painter: &Painter, score: u32, best: Option<u32>) {
    let caption = match best {
        Some(best) if score > best => "A NEW BEST".to_owned(),
        Some(best) => format!("BEST {}", grouped(best)),
        None => "SCORE".to_owned(),
    };
    stat(painter, Align2::LEFT_TOP, &caption, &grouped(score), GOLD);
}

/// A caption above a large value, anchored to the top edge of the screen.
pub fn stat(painter: &Painter, anchor: Align2, caption: &str, value: &str, colour: Color32) {
    let at = anchor.pos_in_rect(&painter.clip_rect().shrink(MARGIN));
    with_backdrop(painter, 0.8, || {
        let caption = label(painter, at, anchor, caption, 13.0, PALE);
        caption.union(label(painter, at + vec2(0.0, 14.0), anchor, value, 32.0, colour))
    });
}

pub fn project_to_screen(painter: &Painter, camera: &Camera, point: Vec3) -> Option<Pos2> {
    let screen = painter.clip_rect();
    let at = camera.project(point, screen.aspect_ratio()).filter(|at| at.abs().max_element() < 1.0)?;
    Some(screen.center() + vec2(at.x, at.y) * screen.size() / 2.0)
}

/// An arrowhead on an ellipse around the crosshair, pointing as on a map: up is ahead.
pub fn direction_arrow(
    painter: &Painter,
    camera: &Camera,
    point: Vec3,
    radii: Vec2,
    size: f32,
    colour: Color32,
) {
    let bearing = wrap_angle(yaw_of(point - camera.eye) - camera.aim.yaw);
    let direction = vec2(bearing.sin(), -bearing.cos());
    let tip = painter.clip_rect().center() + direction * radii;
    let [left, right] = [-0.5, 0.5].map(|side| tip + (direction.rot90() * side - direction * 1.4) * size);
    painter.add(Shape::convex_polygon(
        vec![tip, left, right],
        colour,
        Stroke::new(1.5, Color32::from_black_alpha(colour.a() / 2)),
    ));
}

/// A level's errors and warnings, on a dark strip along the bottom edge.
pub fn problem_strip(painter: &Painter, problems: &[Problem]) {
    const MAX_SHOWN: usize = 3;
    let screen = painter.clip_rect();
    let mut sorted: Vec<&Problem> = problems.iter().collect();
    sorted.sort_by_key(|problem| problem.severity == Severity::Warning);
    let shown = sorted.iter().take(MAX_SHOWN).map(|problem| {
        let file = problem.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let text = format!("{}  {}", problem.severity.name(), Problem { file, ..(*problem).clone() });
        (text, if problem.severity == Severity::Error { Color32::from_rgb(255, 160, 120) } else { GOLD })
    });
    let more = (sorted.len() > MAX_SHOWN)
        .then(|| (format!("and {} more: `bunnyroids check` lists them", sorted.len() - MAX_SHOWN), PALE));
    let width = screen.width() - 2.0 * MARGIN;
    let mut bottom = screen.bottom();
    for (text, colour) in shown.chain(more).collect::<Vec<_>>().into_iter().rev() {
        let galley = painter.layout(text, FontId::proportional(14.0), colour, width);
        let row = Rect::from_x_y_ranges(screen.x_range(), bottom - galley.size().y - 8.0..=bottom);
        painter.rect_filled(row, 0.0, PANEL);
        painter.galley(row.min + vec2(MARGIN, 4.0), galley, colour);
        bottom = row.top();
    }
}
