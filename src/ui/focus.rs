//! Keyboard and gamepad focus in the menus.
//!
//! The arrows move by rows. egui's own navigation searches a cone, and so skips rows of a form.

use egui::{Context, Event, FocusDirection, Id, InputOptions, Key, Rect, Response};

const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
/// In points.
const MAX_CLICK_SLIP: f32 = 30.0;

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

/// egui takes a frame's events as one: the focus moves once, and a click lands where the pointer ends up. So these
/// are split off for the next frame, with all later events: an arrow that follows other presses, a key that follows
/// one which may have changed the page, and the pointer's next move or press after a click.
pub fn take_late_events(events: &mut Vec<Event>) -> Vec<Event> {
    let after = |is_first: fn(&Event) -> bool, is_late: fn(&Event) -> bool| {
        let first = events.iter().position(is_first)?;
        (first + 1..events.len()).find(|&i| is_late(&events[i]))
    };
    let arrow = after(
        |event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. }),
        |event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if ARROWS.contains(key)),
    );
    let key = after(
        |event| matches!(event, Event::Key { key: Key::Enter | Key::Escape, pressed: true, .. }),
        |event| matches!(event, Event::Key { pressed: true, .. }),
    );
    let pointer = after(
        |event| matches!(event, Event::PointerButton { .. }),
        |event| {
            matches!(
                event,
                Event::PointerMoved(_) | Event::PointerGone | Event::PointerButton { pressed: true, .. }
            )
        },
    );
    events.split_off([arrow, key, pointer].into_iter().flatten().min().unwrap_or(events.len()))
}

/// In a menu nothing is dragged but a slider, so a press is a click however long it lasts, and if the pointer slips.
pub fn forgive_clicks(context: &Context, is_menu: bool) {
    let strict = InputOptions::default();
    let limits = if is_menu {
        (MAX_CLICK_SLIP, f64::INFINITY)
    } else {
        (strict.max_click_dist, strict.max_click_duration)
    };
    context.options_mut(|options| {
        (options.input_options.max_click_dist, options.input_options.max_click_duration) = limits
    });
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
