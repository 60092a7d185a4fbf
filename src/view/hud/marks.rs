//! The places and threats that the viewer's side has marked. One that is off the screen has an arrow toward it.

use egui::{Align2, Color32, Painter, Shape, Stroke, vec2};

use super::icons::paint_icon;
use super::text::elided;
use super::widgets::{BLUE, DANGER, arrowhead, backed_label, bearing, project_to_screen, square};
use crate::game::Lobby;
use crate::rules::Icon;
use crate::scene::Camera;
use crate::view::ViewContext;

pub fn paint(painter: &Painter, context: &ViewContext, camera: &Camera, lobby: &Lobby) {
    let screen = painter.clip_rect();
    for (&id, mark) in lobby.marks.iter().filter(|(id, _)| context.is_on_own_side(**id)) {
        let colour = if mark.is_threat { DANGER } else { BLUE };
        let at = match project_to_screen(painter, camera, mark.at) {
            Some(point) => {
                arrowhead(painter, point - vec2(0.0, 7.0), egui::Vec2::DOWN, 14.0, colour);
                point - vec2(0.0, 28.0)
            }
            None => {
                let direction = bearing(camera, mark.at);
                let at = screen.center() + direction * screen.size() * 0.3;
                arrowhead(painter, at + direction * 24.0, direction, 16.0, colour);
                at
            }
        };
        // The shapes differ too, for those who cannot tell the colours apart.
        if mark.is_threat {
            paint_icon(painter, square(at, 28.0), Icon::Warning);
        } else {
            let corners = [vec2(0.0, -12.0), vec2(12.0, 0.0), vec2(0.0, 12.0), vec2(-12.0, 0.0)];
            painter.add(Shape::convex_polygon(
                corners.map(|it| at + it).into(),
                colour,
                Stroke::new(2.0, Color32::WHITE),
            ));
        }
        let name = elided(painter, context.name_of(id), 13.0, 110.0);
        let text = format!("{name}: {:.0} m", mark.at.distance(camera.eye));
        backed_label(painter, at - vec2(0.0, 36.0), Align2::CENTER_CENTER, &text, 13.0, Color32::WHITE);
    }
}
