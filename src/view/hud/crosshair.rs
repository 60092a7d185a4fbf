//! The crosshair, which marks each hit, and rings one on a weak point.

use egui::{Color32, Painter, Stroke, Vec2};

use super::options::Crosshair;
use super::recent_events::RecentEvents;
use super::widgets::{GOLD, arrowhead};
use crate::game::{Event, Outcome};
use crate::view::ViewContext;

pub fn paint_crosshair(
    painter: &Painter,
    context: &ViewContext,
    recent_events: &RecentEvents,
    look: Crosshair,
) {
    let snapshot = context.interpolation.current;
    if let Some(me) = context.player().filter(|me| me.is_alive() && snapshot.outcome == Outcome::Playing) {
        let is_my_hit = |event: &Event| match *event {
            Event::Hurt { victim, by, .. } => by == me.id && victim != me.id,
            _ => matches!(event, Event::BunnyPopped { .. } | Event::EliteHit { .. }),
        };
        let hit_marker = recent_events.within(0.3).rfind(|(event, _)| is_my_hit(event));
        crosshair(painter, look, hit_marker.map_or(0.0, |(_, fade)| fade));
        let is_weak_point = |event: &Event| matches!(event, Event::EliteHit { is_weak_point: true, .. });
        if let Some((_, fade)) = recent_events.within(0.4).rfind(|(event, _)| is_weak_point(event)) {
            weak_point_marker(painter, fade);
        }
    }
}

fn crosshair(painter: &Painter, look: Crosshair, hit_marker: f32) {
    let (centre, scale) = (painter.clip_rect().center(), look.scale);
    let strokes = |colour: Color32| {
        let width = 2.0 * scale.sqrt();
        [Stroke::new(width + 2.0, Color32::from_black_alpha(colour.a() / 2)), Stroke::new(width, colour)]
    };
    let arm = |direction: Vec2, from: f32, to: f32, colour: Color32| {
        for stroke in strokes(colour) {
            painter.line_segment([from, to].map(|reach| centre + direction * reach * scale), stroke);
        }
    };
    for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        if look.has_arms {
            arm(direction, 4.0, 11.0, look.colour);
        }
        if hit_marker > 0.0 {
            arm(direction + direction.rot90(), 9.0, 17.0, GOLD.gamma_multiply(hit_marker.sqrt()));
        }
    }
    for stroke in strokes(look.colour) {
        if look.has_dot {
            painter.circle_filled(centre, stroke.width / 2.0 + 1.5 * scale, stroke.color);
        }
        if look.has_ring {
            // A circle's stroke lies outside its radius.
            painter.circle_stroke(centre, 11.0 * scale - stroke.width / 2.0, stroke);
        }
    }
}

/// A ring, with four arrowheads that point in.
fn weak_point_marker(painter: &Painter, fade: f32) {
    let (centre, colour) = (painter.clip_rect().center(), Color32::WHITE.gamma_multiply(fade.sqrt()));
    painter.circle_stroke(centre, 24.0, Stroke::new(4.5, Color32::from_black_alpha(colour.a() / 2)));
    painter.circle_stroke(centre, 25.0, Stroke::new(2.5, colour));
    for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        let outward = (direction + direction.rot90()).normalized();
        arrowhead(painter, centre + outward * (40.0 - 6.0 * fade), -outward, 12.0, colour);
    }
}
