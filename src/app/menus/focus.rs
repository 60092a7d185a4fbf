//! The keyboard's and the gamepad's place in a menu.
//!
//! The arrows go by rows. egui's own search looks within a cone, and so passes over the rows of a form.

use egui::{Context, FocusDirection, Id, Key, Rect, Response};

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

/// Call it before any widget is shown.
pub fn steer(context: &Context) {
    let Stops(stops) = context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
    let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
    let Some(arrow) = arrows.into_iter().find(|&key| context.input(|input| input.key_pressed(key))) else {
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
