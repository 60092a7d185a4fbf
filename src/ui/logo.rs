//! The logo: the game's name, with a bunny for its O.

use egui::emath::Rot2;
use egui::{Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use crate::view::hud::GOLD;

const SIZE: f32 = 104.0;
const INK: Color32 = Color32::from_rgb(38, 22, 66);
const PINK: Color32 = Color32::from_rgb(255, 150, 175);
const HEAD_RADIUS: f32 = 33.0;

pub fn paint(painter: &Painter, centre: Pos2) {
    let [left, right] = ["Bunnyr", "ids"].map(|text| {
        painter.layout_no_wrap(text.to_owned(), FontId::proportional(SIZE), Color32::PLACEHOLDER)
    });
    let gap = 2.0 * HEAD_RADIUS + 14.0;
    let corner = centre - vec2(left.size().x + gap + right.size().x, left.size().y) / 2.0;
    let head = corner + vec2(left.size().x + gap / 2.0 + 2.0, 0.59 * left.size().y);
    // The font has no bold face and no outline, so each is a ring of copies.
    for (drop, radius, colour) in [(5.0, 8.0, INK), (0.0, 7.0, INK), (0.0, 3.0, GOLD), (0.0, 1.5, GOLD)] {
        for step in (0..16_u8).map(|i| Vec2::angled(f32::from(i) * std::f32::consts::TAU / 16.0)) {
            let at = corner + step * radius + vec2(0.0, drop);
            painter.galley(at, left.clone(), colour);
            painter.galley(at + vec2(left.size().x + gap, 0.0), right.clone(), colour);
        }
    }
    bunny(painter, head);
}

fn bunny(painter: &Painter, head: Pos2) {
    let oval = |offset: Vec2, radii: Vec2, tilt: f32, fill: Color32, outline: f32| {
        let point = |i: u8| {
            head + offset
                + Rot2::from_angle(tilt) * (Vec2::angled(f32::from(i) * std::f32::consts::TAU / 32.0) * radii)
        };
        painter.add(Shape::convex_polygon((0..32).map(point).collect(), fill, Stroke::new(outline, INK)));
    };
    for side in [-1.0, 1.0] {
        oval(vec2(20.0 * side, -55.0), vec2(14.0, 38.0), 0.22 * side, Color32::WHITE, 4.5);
        oval(vec2(20.0 * side, -55.0), vec2(5.5, 25.0), 0.22 * side, PINK, 0.0);
    }
    oval(Vec2::ZERO, vec2(HEAD_RADIUS + 2.0, HEAD_RADIUS), 0.0, Color32::WHITE, 4.5);
    for side in [-1.0, 1.0] {
        oval(vec2(13.0 * side, -3.0), vec2(4.5, 6.5), 0.0, INK, 0.0);
        painter.line_segment(
            [head + vec2(6.0 * side, -8.0), head + vec2(21.0 * side, -15.0)],
            Stroke::new(3.5, INK),
        );
        oval(vec2(3.5 * side, 18.0), vec2(3.5, 6.0), 0.0, Color32::WHITE, 1.5);
    }
    oval(vec2(0.0, 9.0), vec2(6.0, 4.5), 0.0, PINK, 0.0);
}
