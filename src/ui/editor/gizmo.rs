//! The handles that move, turn and scale the selection.

use egui::epaint::Vertex;
use egui::{Mesh, Pos2, Rgba, Ui};
use glam::{DQuat, DVec3, Vec3};
use transform_gizmo::math::{self, DMat4, Transform};
use transform_gizmo::{GizmoConfig, GizmoInteraction, GizmoMode, GizmoResult};

use crate::editor::Motion;
use crate::geom::yaw_of;
use crate::scene::Camera;

#[derive(Default)]
pub struct Gizmo {
    /// Otherwise it moves and turns.
    pub is_scaling: bool,
    handles: transform_gizmo::Gizmo,
    /// While a handle is held: where it has taken the pivot, and what that does to the selection.
    drag: Option<(Transform, Motion)>,
}

impl Gizmo {
    pub fn is_under_pointer(&self) -> bool {
        self.handles.is_focused()
    }

    pub fn cancel(&mut self) {
        if self.drag.take().is_some() {
            self.handles = Default::default();
        }
    }

    pub fn motion(&self) -> Option<Motion> {
        self.drag.map(|(_, motion)| motion)
    }

    /// Returns the motion when its handle is let go. `is_hovered` is false while a panel is under the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        camera: &Camera,
        pivot: Vec3,
        step: f32,
        is_hovered: bool,
    ) -> Option<Motion> {
        self.handles.update_config(self.config(ui, camera, step));
        let at_rest = Transform { translation: pivot.as_dvec3().to_array().into(), ..Transform::default() };
        let interaction = ui.input(|input| GizmoInteraction {
            cursor_pos: input.pointer.hover_pos().unwrap_or_default().into(),
            hovered: is_hovered,
            drag_started: input.pointer.primary_pressed(),
            dragging: input.pointer.primary_down(),
        });
        if let Some((result, targets)) =
            self.handles.update(interaction, &[self.drag.map_or(at_rest, |(target, _)| target)])
        {
            let vector = |parts: [f64; 3]| DVec3::from(parts).as_vec3();
            let motion = match result {
                GizmoResult::Translation { total, .. } => {
                    Motion::Move((vector(total.into()) / step).round() * step)
                }
                GizmoResult::Scale { total } => {
                    Motion::Scale { pivot, factors: vector(total.into()).max(Vec3::splat(0.1)) }
                }
                GizmoResult::Rotation { .. } | GizmoResult::Arcball { .. } => Motion::Turn {
                    pivot,
                    yaw: yaw_of(DQuat::from_array(targets[0].rotation.into()).as_quat() * Vec3::NEG_Z),
                },
            };
            self.drag = Some((targets[0], motion));
        }
        self.paint(ui);
        self.drag.take_if(|_| !ui.input(|input| input.pointer.primary_down())).map(|(_, motion)| motion)
    }

    fn paint(&self, ui: &Ui) {
        let data = self.handles.draw();
        let vertices = data.vertices.into_iter().zip(data.colors).map(|(at, [r, g, b, a])| Vertex {
            pos: at.into(),
            uv: Pos2::ZERO,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        });
        ui.painter().add(Mesh { indices: data.indices, vertices: vertices.collect(), ..Mesh::default() });
    }

    fn config(&self, ui: &Ui, camera: &Camera, step: f32) -> GizmoConfig {
        use GizmoMode::*;
        let [min, max] = [ui.clip_rect().min, ui.clip_rect().max].map(|at| math::Pos2::new(at.x, at.y));
        let viewport = math::Rect { min, max };
        let [eye, direction, up] =
            [camera.eye, camera.aim.direction(), camera.up()].map(|it| it.as_dvec3().to_array().into());
        GizmoConfig {
            view_matrix: DMat4::look_to_rh(eye, direction, up).into(),
            projection_matrix: DMat4::perspective_rh(
                camera.field_of_view.into(),
                viewport.aspect_ratio().into(),
                0.1,
                1e5,
            )
            .into(),
            viewport,
            modes: if self.is_scaling {
                ScaleX | ScaleY | ScaleZ | ScaleUniform
            } else {
                TranslateX | TranslateY | TranslateZ | TranslateXZ | RotateY
            },
            pixels_per_point: ui.ctx().pixels_per_point(),
            snapping: true,
            snap_angle: 15_f32.to_radians(),
            snap_distance: step,
            snap_scale: 0.1,
            ..GizmoConfig::default()
        }
    }
}
