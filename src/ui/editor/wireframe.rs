//! The editor's lines and markers. They are painted over the picture, so that nothing hides them.

use egui::{Align2, Color32, Painter, Pos2, Stroke, vec2};
use glam::{Mat4, Vec3, Vec4};

use crate::editor::{Editor, Marker, Segment};
use crate::geom::Ray;
use crate::level::schema::MarkerStyle;
use crate::scene::Camera;
use crate::view::hud::{backed_label, elided, label};

const NEAR: f32 = 0.1;
const MAX_SEGMENTS: usize = 10_000;
/// In metres, and in points.
const MARKER_RANGE: f32 = 70.0;
pub const MARKER_RADIUS: f32 = 8.0;

pub struct Wireframe<'a> {
    painter: &'a Painter,
    eye: Vec3,
    view_projection: Mat4,
    /// Whether every marker shows, however far or deep it lies.
    shows_all: bool,
}

impl<'a> Wireframe<'a> {
    pub fn new(painter: &'a Painter, camera: &Camera, shows_all: bool) -> Self {
        Self {
            shows_all,
            painter,
            eye: camera.eye,
            view_projection: camera.view_projection(painter.clip_rect().aspect_ratio()),
        }
    }

    fn on_screen(&self, clip: Vec4) -> Pos2 {
        let screen = self.painter.clip_rect();
        screen.center() + vec2(clip.x, clip.y) / clip.w * screen.size() / 2.0
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        Some(self.view_projection * point.extend(1.0))
            .filter(|clip| clip.w > NEAR)
            .map(|clip| self.on_screen(clip))
    }

    pub fn lines(&self, segments: impl IntoIterator<Item = Segment>, colour: Color32) {
        let projected =
            segments.into_iter().map(|it| it.map(|point| self.view_projection * point.extend(1.0)));
        let is_aside =
            |[a, b]: &[Vec4; 2]| (0..2).any(|i| (a[i] > a.w && b[i] > b.w) || (a[i] < -a.w && b[i] < -b.w));
        for [a, b] in projected.filter(|ends| !is_aside(ends)).take(MAX_SEGMENTS) {
            let clipped = |end: Vec4, other: Vec4| {
                if end.w < NEAR { end.lerp(other, (NEAR - end.w) / (other.w - end.w)) } else { end }
            };
            if a.w.max(b.w) > NEAR {
                self.painter.line_segment(
                    [clipped(a, b), clipped(b, a)].map(|end| self.on_screen(end)),
                    Stroke::new(1.5, colour),
                );
            }
        }
    }

    /// Where it is drawn, if it is.
    pub fn place_of(&self, marker: &Marker) -> Option<Pos2> {
        let at = self.project(marker.position).filter(|&at| self.painter.clip_rect().contains(at));
        at.filter(|_| self.shows_all || marker.position.distance(self.eye) < MARKER_RANGE)
    }

    /// Whether nothing solid is in front of it, except what is within a metre, such as a lamp's housing.
    pub fn is_in_sight(&self, marker: &Marker, editor: &Editor) -> bool {
        let ray = Ray::between(self.eye, marker.position);
        let hit = || editor.loaded().level.collision.pick_among(ray, |line| editor.hidden().shows(line));
        self.shows_all
            || marker.style.is_never_hidden
            || hit().is_none_or(|(hit, _)| hit.at.distance(marker.position) < 1.0)
    }

    /// One that is out of sight is only a dot.
    pub fn marker(&self, marker: &Marker, editor: &Editor) {
        let Some(at) = self.place_of(marker) else { return };
        let MarkerStyle { letter, colour: [r, g, b], .. } = marker.style;
        if !self.is_in_sight(marker, editor) {
            self.painter.circle_filled(at, 2.5, Color32::from_rgb(r, g, b));
            return;
        }
        self.painter.circle(at, MARKER_RADIUS, Color32::from_rgb(r, g, b), Stroke::new(1.0, Color32::WHITE));
        label(
            self.painter,
            at,
            Align2::CENTER_CENTER,
            if marker.index == 0 { letter } else { "×" },
            11.0,
            Color32::WHITE,
        );
        if let Some(name) = &marker.name {
            let name = elided(self.painter, name, 11.0, 110.0);
            backed_label(
                self.painter,
                at + vec2(0.0, MARKER_RADIUS + 4.0),
                Align2::CENTER_TOP,
                &name,
                11.0,
                Color32::WHITE,
            );
        }
    }
}
