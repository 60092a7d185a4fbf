//! The editor's commands, each with a key and most with a button.

use egui::{Event, Key, Ui};
use glam::Vec3;

use super::camera::Axis;
use super::panels::{cell, grid};
use super::viewport::Viewport;
use crate::editor::survey::Kind;
use crate::editor::{Editor, Motion, Selection, Tool};
use crate::level::Rise;

#[derive(Clone, Copy)]
pub enum Command {
    Undo,
    Redo,
    HeatMap,
    Routes,
    SelectAll,
    Duplicate,
    Delete,
    Mirror,
    SwitchGizmo,
    Focus,
    Copy,
    MakePart,
    Hide,
    Look(Axis),
    /// In degrees.
    Turn(f32),
    Scale(f32),
    /// In steps of the grid: to the right, up and ahead.
    Nudge(Vec3),
}

pub const FOR_THE_LEVEL: [(&str, Command); 4] = [
    ("Ctrl+Z Undo", Command::Undo),
    ("Ctrl+Y Redo", Command::Redo),
    ("H Bot match", Command::HeatMap),
    ("N Routes", Command::Routes),
];
pub const FOR_THE_SELECTION: [(&str, Command); 10] = [
    ("Ctrl+C Copy", Command::Copy),
    ("Ctrl+G To part", Command::MakePart),
    ("U Hide", Command::Hide),
    ("+ Grow", Command::Scale(1.25)),
    ("Ctrl+D Repeat", Command::Duplicate),
    ("Del Delete", Command::Delete),
    ("R Turn", Command::Turn(90.0)),
    ("M Mirror", Command::Mirror),
    ("G Move or scale", Command::SwitchGizmo),
    ("F Go to it", Command::Focus),
];

/// For the pause menu.
pub const KEY_HINTS: [&str; 12] = [
    "Right-drag: look",
    "Space, C: up, down",
    "1 to 9: tools",
    "Arrows: move it",
    "R: turn it",
    "Del: delete it",
    "Ctrl+D: repeat it",
    "Ctrl+C, X, V: copy, cut, paste",
    "Ctrl+A: select all",
    "Ctrl+Z, Y: undo, redo",
    "T, V: top, side",
    "U: hide, show",
];

fn command_of(key: Key, modifiers: egui::Modifiers) -> Option<Command> {
    Some(match (key, modifiers.command) {
        (Key::Z, true) if !modifiers.shift => Command::Undo,
        (Key::Z | Key::Y, true) => Command::Redo,
        (Key::D, true) => Command::Duplicate,
        (Key::G, true) => Command::MakePart,
        (Key::A, true) => Command::SelectAll,
        (Key::Plus | Key::Equals, _) => Command::Scale(1.25),
        (Key::Minus, _) => Command::Scale(0.8),
        (Key::Delete | Key::Backspace, _) => Command::Delete,
        (_, true) => return None,
        (Key::R, _) => Command::Turn(if modifiers.shift { 15.0 } else { 90.0 }),
        (Key::M, _) => Command::Mirror,
        (Key::G, _) => Command::SwitchGizmo,
        (Key::F, _) => Command::Focus,
        (Key::U, _) => Command::Hide,
        (Key::T, _) => Command::Look(Axis::Top),
        (Key::V, _) => Command::Look(Axis::Side),
        (Key::H, _) => Command::HeatMap,
        (Key::N, _) => Command::Routes,
        // A Mac's keyboard has no page keys.
        (Key::ArrowUp, _) => Command::Nudge(if modifiers.shift { Vec3::Y } else { Vec3::Z }),
        (Key::ArrowDown, _) => Command::Nudge(if modifiers.shift { Vec3::NEG_Y } else { Vec3::NEG_Z }),
        (Key::ArrowLeft, _) => Command::Nudge(Vec3::NEG_X),
        (Key::ArrowRight, _) => Command::Nudge(Vec3::X),
        _ => return None,
    })
}

/// Returns whether Esc was pressed with nothing left to cancel.
pub fn apply(ui: &Ui, editor: &mut Editor, viewport: &mut Viewport) -> bool {
    let mut is_leaving = false;
    // The arrows and Space belong to the level, and not to a button that was clicked.
    ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
    for event in ui.input(|input| input.events.clone()) {
        match &event {
            Event::Copy | Event::Cut => run(Command::Copy, ui, editor, viewport),
            Event::Paste(text) => editor.paste(text, viewport.pointer_ray(ui)),
            _ => {}
        }
        if event == Event::Cut {
            editor.delete();
        }
        let Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else { continue };
        // By position, because on some layouts a digit needs Shift.
        let digit =
            physical_key.unwrap_or(key).name().parse::<usize>().ok().and_then(|digit| digit.checked_sub(1));
        if let Some(&tool) = digit.and_then(|index| Tool::NUMBERED.get(index)) {
            editor.choose(tool);
        } else if let Some(command) = command_of(key, modifiers)
            && !(repeat && matches!(command, Command::MakePart | Command::Hide | Command::Look(_)))
        {
            run(command, ui, editor, viewport);
        }
        is_leaving |= key == Key::Escape && !repeat && !editor.cancel();
    }
    is_leaving
}

pub fn buttons(ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport, commands: &[(&str, Command)]) {
    grid(ui, commands, |ui, &(name, command)| {
        if cell(ui, name, false) {
            run(command, ui, editor, viewport);
        }
    });
}

pub fn run(command: Command, ui: &Ui, editor: &mut Editor, viewport: &mut Viewport) {
    let ahead = Rise::nearest(viewport.camera.free.aim.forward()).direction();
    let right = ahead.cross(Vec3::Y);
    match (command, editor.pivot()) {
        (Command::Undo, _) => editor.undo(),
        (Command::Redo, _) => editor.redo(),
        (Command::HeatMap, _) => editor.overlay.cycle(&[Kind::HeatMap]),
        (Command::Routes, _) => editor.overlay.cycle(&[Kind::Routes, Kind::Unreachable]),
        (Command::SelectAll, _) => {
            editor.select(Selection { lines: editor.lines_where(|_| true), point: None })
        }
        (Command::SwitchGizmo, _) => viewport.gizmo.is_scaling ^= true,
        (Command::Hide, _) => editor.toggle_hiding(),
        (Command::MakePart, _) => editor.make_part(),
        (Command::Look(axis), pivot) => {
            let (screen, free) = (ui.ctx().content_rect(), viewport.camera.free);
            let ahead = editor.pick(viewport.camera.ray(screen, screen.center())).map(|(hit, _)| hit.at);
            let ahead = ahead.filter(|at| at.distance(free.eye) < 200.0).unwrap_or(free.eye);
            // An eye that is level with the ground would not see it.
            viewport.camera.toggle(axis, pivot.unwrap_or(ahead) + Vec3::Y * 2.0);
        }
        (_, None) => {}
        (Command::Copy, _) => ui.ctx().copy_text(editor.copy()),
        (Command::Duplicate, _) => editor.duplicate(right),
        (Command::Delete, _) => editor.delete(),
        (Command::Focus, _) => viewport.camera.go_to(editor.bounds()),
        (Command::Mirror, Some(pivot)) => {
            editor.transform(Motion::Scale { pivot, factors: 1.0 - 2.0 * right.abs() })
        }
        (Command::Turn(degrees), Some(pivot)) => {
            editor.transform(Motion::Turn { pivot, yaw: degrees.to_radians() })
        }
        (Command::Scale(factor), Some(pivot)) => {
            editor.transform(Motion::Scale { pivot, factors: Vec3::splat(factor) })
        }
        (Command::Nudge(by), _) => {
            editor.transform(Motion::Move((right * by.x + Vec3::Y * by.y + ahead * by.z) * editor.step))
        }
    }
}
