//! Keyboard and gamepad focus in the menus.
//!
//! The arrows move by rows. egui's own navigation searches a cone, and so skips rows of a form.

use egui::{Context, Event, FocusDirection, Id, Key, Rect, Response};

const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];

/// The widgets of a frame that can take the focus, in the order that they were shown.
#[derive(Clone, Default)]
struct Focusables(Vec<(Id, Rect)>);

/// Lets the arrows reach a widget, and scrolls to it when they do.
pub fn focusable(response: Response) -> Response {
    if response.enabled() {
        let widget = (response.id, response.rect);
        response.ctx.data_mut(|data| data.get_temp_mut_or_default::<Focusables>(Id::NULL).0.push(widget));
    }
    if response.clicked_by(egui::PointerButton::Primary) {
        response.request_focus();
    } else if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

/// Takes the focus if nothing has it, so that Enter and the arrows always have somewhere to start.
pub fn default_focus(response: Response) -> Response {
    if response.enabled() && response.ctx.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    response
}

/// The focus moves once a frame, before any widget sees input. So an arrow that follows other key presses
/// in the same frame is split off, with all later events, for the next frame.
pub fn take_late_arrows(events: &mut Vec<Event>) -> Vec<Event> {
    let is_typed = |event: &Event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. });
    let is_arrow = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if ARROWS.contains(key));
    let first = events.iter().position(is_typed).unwrap_or(events.len());
    let late = (first + 1..events.len()).find(|&i| is_arrow(&events[i]));
    events.split_off(late.unwrap_or(events.len()))
}

/// Call it before any widget is shown.
pub fn navigate(context: &Context) {
    let Focusables(widgets) = context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
    let Some(arrow) = ARROWS.into_iter().find(|&key| context.input(|input| input.key_pressed(key))) else {
        return;
    };
    context.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        if let Some(next) = memory.focused().and_then(|focused| next_widget(widgets, focused, arrow)) {
            memory.request_focus(next);
        }
    });
}

/// A slider or a text field is alone in its row, and so keeps left and right for itself.
fn next_widget(mut widgets: Vec<(Id, Rect)>, focused: Id, arrow: Key) -> Option<Id> {
    if matches!(arrow, Key::ArrowUp | Key::ArrowLeft) {
        widgets.reverse();
    }
    let mut rows = widgets.chunk_by(|(_, a), (_, b)| a.y_range().contains(b.center().y));
    let (row, column) = rows.find_map(|row| Some((row, row.iter().position(|&(id, _)| id == focused)?)))?;
    let distance = |rect: &Rect| (rect.center().x - row[column].1.center().x).abs();
    let next = match arrow {
        Key::ArrowLeft | Key::ArrowRight => row.get(column + 1),
        _ => rows.next()?.iter().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))),
    };
    next.map(|&(id, _)| id)
}
