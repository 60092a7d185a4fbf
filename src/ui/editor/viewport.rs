//! The view of the level: its camera, and what the mouse does in it.

use egui::{Align2, Color32, Event, Order, PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};

use super::camera::EditorCamera;
use super::gizmo::Gizmo;
use super::wireframe::{MARKER_RADIUS, Wireframe};
use crate::editor::{Editor, Selection, Tool, short};
use crate::geom::Ray;
use crate::scene::Camera;
use crate::view::hud::{BLUE, GOLD, backed_label};

/// In points. A shorter drag is a click.
const MIN_DRAG: f32 = 6.0;

pub struct Viewport {
    pub camera: EditorCamera,
    pub gizmo: Gizmo,
    /// Where the button went down, if that was in the view and not on a handle.
    pressed_at: Option<Pos2>,
    /// What the handles were last shown for.
    shown_for: (u64, Tool),
}

fn is_in_view(ui: &Ui, at: Pos2) -> bool {
    ui.ctx().layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
}

impl Viewport {
    pub fn new(camera: Camera) -> Self {
        Self {
            camera: EditorCamera::new(camera),
            gizmo: Gizmo::default(),
            pressed_at: None,
            shown_for: (0, Tool::Select),
        }
    }

    /// `walk` is to the right and ahead.
    pub fn fly(&mut self, ui: &Ui, walk: glam::Vec2) {
        self.camera.steer(ui, walk, self.pointer_ray(ui).is_some());
    }

    /// `None` while the pointer is over a panel.
    pub fn pointer_ray(&self, ui: &Ui) -> Option<Ray> {
        let at = ui.ctx().pointer_hover_pos().filter(|&at| is_in_view(ui, at))?;
        Some(self.camera.ray(ui.ctx().content_rect(), at))
    }

    pub fn show(&mut self, ui: &Ui, editor: &mut Editor) {
        if std::mem::replace(&mut self.shown_for, (editor.revision, editor.tool)) != self.shown_for {
            self.gizmo.cancel();
        }
        let pointer = ui.ctx().pointer_hover_pos();
        let camera = self.camera.current();
        let wireframe = Wireframe::new(ui.painter(), &camera, self.camera.axis().is_some());
        let (outlines, motion) = (editor.outlines(), self.gizmo.motion().map(|it| editor.snapped(it)));
        if self.camera.axis().is_some() {
            wireframe.lines(editor.box_outlines().iter().copied(), Color32::from_white_alpha(70));
        }
        wireframe.lines(outlines.arcs.iter().copied(), BLUE);
        wireframe.lines(
            outlines.selected.iter().map(|it| it.map(|at| motion.map_or(at, |it| it.point(at)))),
            GOLD,
        );
        outlines.markers.iter().for_each(|marker| wireframe.marker(marker, editor));
        let pivot = editor.pivot().filter(|_| editor.tool == Tool::Select);
        if let Some(motion) = pivot.and_then(|pivot| {
            self.gizmo.show(ui, &camera, pivot, editor.step, pointer.is_some_and(|at| is_in_view(ui, at)))
        }) {
            editor.transform(editor.snapped(motion));
        }
        self.handle_clicks(ui, editor, &wireframe, pivot.is_some() && self.gizmo.is_under_pointer());
        self.show_drag_preview(ui, editor, &wireframe);
    }

    /// One by one, because a press and its release may come in one frame.
    fn handle_clicks(&mut self, ui: &Ui, editor: &mut Editor, wireframe: &Wireframe, is_on_handle: bool) {
        let screen = ui.clip_rect();
        for event in ui.input(|input| input.events.clone()) {
            let Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers } = event
            else {
                continue;
            };
            let is_free = is_in_view(ui, pos) && !is_on_handle;
            match (std::mem::replace(&mut self.pressed_at, (pressed && is_free).then_some(pos)), editor.tool)
            {
                (Some(from), Tool::Select) if !pressed => {
                    self.select(editor, wireframe, screen, [from, pos], modifiers.shift)
                }
                (Some(_), _) if !pressed => editor.release(self.camera.ray(screen, pos)),
                (_, tool) if pressed && is_free && tool != Tool::Select => {
                    editor.press(self.camera.ray(screen, pos))
                }
                _ => {}
            }
        }
    }

    /// Draws the box that selects, or what the tool would make.
    fn show_drag_preview(&self, ui: &Ui, editor: &mut Editor, wireframe: &Wireframe) {
        let (screen, pointer) = (ui.clip_rect(), ui.ctx().pointer_hover_pos());
        if let (Tool::Select, Some(from), Some(to)) = (editor.tool, self.pressed_at, pointer) {
            ui.painter().rect_stroke(
                Rect::from_two_pos(from, to),
                0.0,
                Stroke::new(1.0, Color32::WHITE),
                StrokeKind::Middle,
            );
        } else if let Some(at) = pointer.filter(|&at| is_in_view(ui, at)) {
            editor.drag(self.camera.ray(screen, at));
            let preview = editor.preview(self.camera.ray(screen, at));
            wireframe
                .lines(preview.iter().flat_map(|statement| editor.outline_of(statement)), Color32::WHITE);
            if let Some(shape) = preview.first().filter(|_| preview.len() == 1).and_then(|it| it.shape()) {
                let size = shape.bounds.size().to_array().map(short).join(" × ");
                backed_label(
                    ui.painter(),
                    at + vec2(22.0, 14.0),
                    Align2::LEFT_TOP,
                    &size,
                    14.0,
                    Color32::WHITE,
                );
            }
        }
    }

    /// A click takes a marker, or else a surface. With `is_adding`, it also takes back what was selected.
    fn select(
        &self,
        editor: &mut Editor,
        wireframe: &Wireframe,
        screen: Rect,
        [from, to]: [Pos2; 2],
        is_adding: bool,
    ) {
        let before = if is_adding { editor.selection().lines.clone() } else { Default::default() };
        if from.distance(to) > MIN_DRAG {
            let is_inside =
                |at| wireframe.project(at).is_some_and(|at| Rect::from_two_pos(from, to).contains(at));
            return editor.select(Selection { lines: &before | &editor.lines_where(is_inside), point: None });
        }
        let markers = editor
            .outlines()
            .markers
            .iter()
            .filter_map(|it| Some((wireframe.place_of(it)?.distance(to), it)));
        let marker = markers
            .filter(|&(distance, it)| distance < MARKER_RADIUS + 2.0 && wireframe.is_in_sight(it, editor))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let point = marker.filter(|_| before.is_empty()).map(|(_, marker)| marker.index);
        let line =
            marker.map(|(_, marker)| marker.line).or_else(|| editor.pick(self.camera.ray(screen, to))?.1);
        editor.select(Selection { lines: &before ^ &line.into_iter().collect(), point });
    }
}
