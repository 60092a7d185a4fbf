//! Up and down move the focus a row at a time.
//!
//! egui looks within a cone, and so passes over the rows of a form that are off to one side.

use egui::{Context, FocusDirection, Id, Key, Rect};

/// Call it before any widget is shown.
pub fn steer(context: &Context) {
    let is_pressed = |key| context.input(|input| input.key_pressed(key));
    let is_up = is_pressed(Key::ArrowUp);
    let focused = context.memory(egui::Memory::focused).filter(|_| is_up || is_pressed(Key::ArrowDown));
    let Some(focused) = focused else { return };
    let mut widgets: Vec<(Id, Rect)> = context.viewport(|viewport| {
        let all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        all.filter(|widget| widget.enabled && widget.sense.is_focusable())
            .map(|widget| (widget.id, widget.rect))
            .collect()
    });
    if is_up {
        widgets.reverse();
    }
    context.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        if let Some(next) = in_next_row(&widgets, focused) {
            memory.request_focus(next);
        }
    });
}

/// Rows follow the order in which widgets were shown, because what is scrolled away lies under others.
fn in_next_row(widgets: &[(Id, Rect)], focused: Id) -> Option<Id> {
    let mut rows = widgets.chunk_by(|(_, a), (_, b)| a.y_range().contains(b.center().y));
    let (_, from) = rows.find_map(|row| row.iter().find(|(id, _)| *id == focused))?;
    let distance = |rect: &Rect| (rect.center().x - from.center().x).abs();
    rows.next()?.iter().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))).map(|&(id, _)| id)
}
