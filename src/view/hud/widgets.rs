//! The colours and drawing primitives that the HUDs and the menus share.

use std::f32::consts::TAU;

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::Vec3;
use unicode_general_category::{GeneralCategory, get_general_category};

use super::text::{fitted, text_width, visual_order};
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
    // From a whole pixel, the offsets below round the same way everywhere, so the weight does not vary with the place.
    let corner = rect.min.round_to_pixels(painter.pixels_per_point());
    painter.galley(corner + vec2(1.0, 1.5), galley.clone(), Color32::from_black_alpha(colour.a()));
    // Faux bold: drawn twice with a small offset, because the font has no bold face.
    painter.galley(corner + vec2(size / 30.0, 0.0), galley.clone(), colour);
    painter.galley(corner, galley, colour);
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

pub fn square(centre: Pos2, side: f32) -> Rect {
    Rect::from_center_size(centre, Vec2::splat(side))
}

/// A painter that paints with this opacity, which may be over 1.
pub fn faded(painter: &Painter, opacity: f32) -> Painter {
    let mut faded = painter.clone();
    faded.multiply_opacity(opacity.clamp(0.0, 1.0));
    faded
}

/// The name of a control, drawn as a key of at most `max_width`. An empty name takes no room. Returns its bounds.
pub fn key_cap(painter: &Painter, at: Pos2, anchor: Align2, name: &str, size: f32, max_width: f32) -> Rect {
    if name.is_empty() {
        return Rect::from_pos(at);
    }
    let height = 1.5 * size;
    // The picture of a pad's button has an outline of its own.
    if name.chars().all(|c| get_general_category(c) == GeneralCategory::PrivateUse) {
        return label(painter, at, anchor, name, 1.25 * size, Color32::WHITE);
    }
    let (name, size) = fitted(painter, name, size, max_width - 8.0);
    let cap = anchor.anchor_size(at, vec2((text_width(painter, &name, size) + 8.0).max(height), height));
    painter.rect(cap, 4.0, Color32::from_rgb(70, 66, 116), Stroke::new(1.0, PALE), StrokeKind::Inside);
    label(painter, cap.center(), Align2::CENTER_CENTER, &name, size, Color32::WHITE);
    cap
}

/// A row of `count` dots that fits in `room`. The first `filled` are solid, and the rest hollow.
pub fn pips(painter: &Painter, room: Rect, anchor: Align2, filled: u8, count: u8, colour: Color32) {
    let pitch = (room.width() / f32::from(count)).min(room.height()).max(1.0);
    let row = anchor.align_size_within_rect(vec2(pitch * f32::from(count), pitch), room);
    for index in 0..count {
        let at = row.left_center() + vec2(pitch * (f32::from(index) + 0.5), 0.0);
        if index < filled {
            painter.circle_filled(at, 0.36 * pitch, colour);
        } else {
            painter.circle_stroke(at, 0.24 * pitch, Stroke::new(1.0, PALE.gamma_multiply(0.7)));
        }
    }
}

pub fn check_box(painter: &Painter, rect: Rect, is_ticked: bool) {
    if is_ticked {
        painter.rect_filled(rect, 3.0, GOLD);
        let tick = [vec2(0.2, 0.52), vec2(0.42, 0.74), vec2(0.8, 0.27)].map(|at| rect.lerp_inside(at));
        painter.line(tick.into(), Stroke::new(rect.width() / 6.0, Color32::BLACK));
    } else {
        painter.rect_stroke(rect, 3.0, Stroke::new(1.0, PALE), StrokeKind::Inside);
    }
}

/// An ellipse in `bounds`, which fades from `colour` in its middle to nothing.
pub fn glow(painter: &Painter, bounds: Rect, colour: Color32) {
    const SECTORS: u32 = 24;
    /// Each ring's share of the radius, and its opacity.
    const RINGS: [(f32, f32); 5] = [(0.0, 1.0), (0.25, 0.82), (0.5, 0.42), (0.75, 0.11), (1.0, 0.0)];
    let mut mesh = Mesh::default();
    for (ring, (radius, opacity)) in (0..).zip(RINGS) {
        for sector in 0..SECTORS {
            let offset = Vec2::angled(TAU * sector as f32 / SECTORS as f32) * bounds.size() / 2.0 * radius;
            mesh.colored_vertex(bounds.center() + offset, colour.gamma_multiply(opacity));
            if ring > 0 {
                let [here, next] = [sector, (sector + 1) % SECTORS].map(|it| ring * SECTORS + it);
                mesh.add_triangle(here, next, here - SECTORS);
                mesh.add_triangle(next, next - SECTORS, here - SECTORS);
            }
        }
    }
    painter.add(mesh);
}

/// A dark band behind `content`, which fades out over `tail` points at each end.
pub fn ribbon(painter: &Painter, content: Rect, tail: f32) {
    let (left, right, dark) = (content.left(), content.right(), PANEL.gamma_multiply(0.8));
    let stops = [
        (left - tail, Color32::TRANSPARENT),
        (left, dark),
        (right, dark),
        (right + tail, Color32::TRANSPARENT),
    ];
    let mut mesh = Mesh::default();
    for (x, colour) in stops {
        mesh.colored_vertex(Pos2::new(x, content.top()), colour);
        mesh.colored_vertex(Pos2::new(x, content.bottom()), colour);
    }
    (0..6).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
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

/// The direction of a point as on a map, where up is ahead. Its length is 1.
pub fn bearing(camera: &Camera, point: Vec3) -> Vec2 {
    let angle = wrap_angle(yaw_of(point - camera.eye) - camera.aim.yaw);
    vec2(angle.sin(), -angle.cos())
}

/// It is `length` long, with its middle `at`.
pub fn arrowhead(painter: &Painter, at: Pos2, direction: Vec2, length: f32, colour: Color32) {
    let tip = at + direction * length / 2.0;
    let [left, right] = [-0.36, 0.36].map(|side| tip + (direction.rot90() * side - direction) * length);
    let outline = Stroke::new((length / 14.0).min(1.5), Color32::from_black_alpha(colour.a() / 2));
    painter.add(Shape::convex_polygon(vec![tip, left, right], colour, outline));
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
    let direction = bearing(camera, point);
    let (tip, length) = (painter.clip_rect().center() + direction * radii, 1.4 * size);
    arrowhead(painter, tip - direction * length / 2.0, direction, length, colour);
}
