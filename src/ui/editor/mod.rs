//! The level editor's screen: the view that is clicked in, its keys, and its panels.

mod browser;
mod camera;
mod gizmo;
mod inspector;
mod keys;
mod panels;
mod viewport;
mod wireframe;

use browser::{Browser, Shelf};
use camera::Axis;
use egui::{Align2, Ui};
use inspector::Inspector;
use keys::Command;
pub use keys::KEY_HINTS;
use panels::{bottom_hints, cell, grid, side_panel, top_bar};
use viewport::Viewport;

use super::{MenuAction, Page};
use crate::editor::{Editor, Selection, Tool};
use crate::game::Mode;
use crate::level::schema::Stance;
use crate::render::DeviceOptions;
use crate::scene::Camera;

const STEPS: [f32; 4] = [0.1, 0.25, 0.5, 1.0];

pub struct EditorScreen {
    /// What the play key starts. The first of the buttons is chosen until another is.
    pub mode: Mode,
    viewport: Viewport,
    inspector: Inspector,
    browser: Browser,
}

impl EditorScreen {
    pub fn new(camera: Camera, device: DeviceOptions) -> Self {
        Self {
            mode: Mode::ALL[0],
            viewport: Viewport::new(camera),
            inspector: Inspector::default(),
            browser: Browser::new(device),
        }
    }

    /// The one that flies, and that a play-test begins under.
    pub fn free_camera(&mut self) -> &mut Camera {
        &mut self.viewport.camera.free
    }

    /// The one that the level is seen through.
    pub fn camera(&self) -> Camera {
        self.viewport.camera.current()
    }

    pub fn looks_along_an_axis(&self) -> bool {
        self.viewport.camera.axis().is_some()
    }

    /// `walk` is what the movement keys hold: to the right, and ahead. `play_key` is that key's name.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        walk: glam::Vec2,
        play_key: &str,
    ) -> Option<MenuAction> {
        self.inspector.commit(ui, editor);
        let is_typing = ui.ctx().text_edit_focused();
        let is_leaving = !is_typing && keys::apply(ui, editor, &mut self.viewport);
        if !is_typing {
            self.viewport.fly(ui, walk);
        }
        self.viewport.show(ui, editor);
        let action = side_panel(ui, "tools", Align2::LEFT_TOP, |ui| {
            tool_buttons(ui, editor);
            self.level_buttons(ui, editor, play_key)
        });
        side_panel(ui, "inspector", Align2::RIGHT_TOP, |ui| match editor.tool {
            Tool::MODEL => self.browser.show(ui, editor, Shelf::Models),
            Tool::SOUND => self.browser.show(ui, editor, Shelf::Sounds),
            tool if tool.stance() == Some(Stance::Brushed) => inspector::ground_brush(ui, editor),
            _ => {
                self.inspector.show(ui, editor, &mut self.viewport);
                ui.separator();
                self.browser.show(ui, editor, Shelf::Textures);
            }
        });
        top_bar(ui, |ui| self.view_buttons(ui, editor));
        let hints = [
            editor.overlay.summary().unwrap_or(editor.tool.hint()),
            match self.viewport.camera.axis() {
                Some(_) => "Right-drag, W A S D: pan     Wheel: zoom     The same key again: fly",
                None => "Right-drag: look     W A S D, wheel: fly     Space, C: up, down     Esc: back",
            },
        ];
        bottom_hints(ui, &hints);
        action.or(is_leaving.then_some(MenuAction::Open(Page::Pause)))
    }

    fn view_buttons(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.label("Grid");
        STEPS.into_iter().for_each(|step| _ = ui.selectable_value(&mut editor.step, step, step.to_string()));
        ui.toggle_value(&mut editor.snaps_to_faces, "Snap to faces");
        for (name, axis) in [("T Top", Axis::Top), ("V Side", Axis::Side)] {
            if ui.selectable_label(self.viewport.camera.axis() == Some(axis), name).clicked() {
                keys::run(Command::Look(axis), ui, editor, &mut self.viewport);
            }
        }
        let hidden = editor.hidden().lines.len();
        if hidden > 0 && ui.button(format!("Show {hidden} hidden")).clicked() {
            editor.select(Selection::default());
            editor.toggle_hiding();
        }
    }

    fn level_buttons(&mut self, ui: &mut Ui, editor: &mut Editor, play_key: &str) -> Option<MenuAction> {
        ui.separator();
        keys::buttons(ui, editor, &mut self.viewport, &keys::FOR_THE_LEVEL);
        ui.separator();
        grid(ui, Mode::ALL, |ui, mode| {
            if cell(ui, mode.info().title, self.mode == mode) {
                self.mode = mode;
            }
        });
        let mut chosen = None;
        let buttons = [
            (format!("{play_key} Play here"), MenuAction::ToggleEditor),
            ("Pack as a zip".to_owned(), MenuAction::PackLevel),
            ("Earlier versions".to_owned(), MenuAction::Open(Page::Backups)),
        ];
        grid(ui, buttons, |ui, (name, action)| {
            chosen = chosen.take().or(cell(ui, &name, false).then_some(action))
        });
        chosen
    }
}

fn tool_buttons(ui: &mut Ui, editor: &mut Editor) {
    let loaded = editor.loaded().clone();
    grid(ui, Tool::all(&loaded.level), |ui, tool| {
        if cell(ui, &tool.label(&loaded.level), editor.tool == tool) {
            editor.choose(tool);
        }
    });
}
