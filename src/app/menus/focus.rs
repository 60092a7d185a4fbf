//! The keyboard's and the gamepad's place in a menu.
//!
//! The arrows go by rows. egui's own search looks within a cone, and so passes over the rows of a form.

use egui::{Context, Event, FocusDirection, Id, Key, Rect, Response};

const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];

/// The widgets of a frame that can take the focus, in the order that they were shown.
#[derive(Clone, Default)]
struct Stops(Vec<(Id, Rect)>);

/// Makes a widget a stop for the arrows, and scrolls to it when they get there.
pub fn stop(response: Response) -> Response {
    if response.enabled() {
        let stop = (response.id, response.rect);
        response.ctx.data_mut(|data| data.get_temp_mut_or_default::<Stops>(Id::NULL).0.push(stop));
    }
    if response.clicked_by(egui::PointerButton::Primary) {
        response.request_focus();
    } else if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

/// Takes the focus if nothing has it, so that Enter and the arrows always have somewhere to start.
pub fn first(response: Response) -> Response {
    if response.enabled() && response.ctx.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    response
}

/// A frame moves the focus once, and first. So in a slow frame, an arrow that came after other typing is
/// taken out with all that follows, to be given to the next.
pub fn take_late_arrows(events: &mut Vec<Event>) -> Vec<Event> {
    let is_typed = |event: &Event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. });
    let is_arrow = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if ARROWS.contains(key));
    let first = events.iter().position(is_typed).unwrap_or(events.len());
    let late = (first + 1..events.len()).find(|&i| is_arrow(&events[i]));
    events.split_off(late.unwrap_or(events.len()))
}

/// Call it before any widget is shown.
pub fn steer(context: &Context) {
    let Stops(stops) = context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
    let Some(arrow) = ARROWS.into_iter().find(|&key| context.input(|input| input.key_pressed(key))) else {
        return;
    };
    context.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        if let Some(next) = memory.focused().and_then(|focused| next_stop(stops, focused, arrow)) {
            memory.request_focus(next);
        }
    });
}

/// A slider or a text field is alone in its row, and so keeps left and right for itself.
fn next_stop(mut stops: Vec<(Id, Rect)>, focused: Id, arrow: Key) -> Option<Id> {
    if matches!(arrow, Key::ArrowUp | Key::ArrowLeft) {
        stops.reverse();
    }
    let mut rows = stops.chunk_by(|(_, a), (_, b)| a.y_range().contains(b.center().y));
    let (row, place) = rows.find_map(|row| Some((row, row.iter().position(|&(id, _)| id == focused)?)))?;
    let distance = |rect: &Rect| (rect.center().x - row[place].1.center().x).abs();
    let next = match arrow {
        Key::ArrowLeft | Key::ArrowRight => row.get(place + 1),
        _ => rows.next()?.iter().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))),
    };
    next.map(|&(id, _)| id)
}
