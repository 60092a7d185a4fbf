//! The crosshair, which marks each hit, and rings one on a weak point.

use egui::{Color32, Painter, Stroke, Vec2};

use super::recent_events::RecentEvents;
use super::widgets::{GOLD, arrowhead};
use crate::game::{Event, Outcome};
use crate::view::ViewContext;

pub fn paint_crosshair(painter: &Painter, context: &ViewContext, recent_events: &RecentEvents) {
    let snapshot = context.interpolation.current;
    if let Some(me) = context.player().filter(|me| me.is_alive() && snapshot.outcome == Outcome::Playing) {
        let is_my_hit = |event: &Event| match *event {
            Event::Hurt { victim, by, .. } => by == me.id && victim != me.id,
            _ => matches!(event, Event::BunnyPopped { .. } | Event::EliteHit { .. }),
        };
        let hit_marker = recent_events.within(0.3).rfind(|(event, _)| is_my_hit(event));
        crosshair(painter, hit_marker.map_or(0.0, |(_, fade)| fade));
        let is_weak_point = |event: &Event| matches!(event, Event::EliteHit { is_weak_point: true, .. });
        if let Some((_, fade)) = recent_events.within(0.4).rfind(|(event, _)| is_weak_point(event)) {
            weak_point_marker(painter, fade);
        }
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
