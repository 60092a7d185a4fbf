//! The menus' style and widgets.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use egui::emath::Numeric;
use egui::{
    Align2, Button, Color32, EventFilter, FontId, Painter, Pos2, Rect, Response, RichText, Sense, Slider,
    Stroke, StrokeKind, TextEdit, TextStyle, Ui, WidgetInfo, WidgetType, vec2,
};

use super::focus::{default_focus, focusable};
use crate::game::bots::Skill;
use crate::session::MAX_NAME_CHARACTERS;
use crate::view::hud::{GOLD, PALE, PANEL, elided, visual_order};

/// For the text of what is locked or absent.
pub const DIM: Color32 = Color32::from_rgb(158, 156, 188);
/// For text on gold.
pub const INK: Color32 = Color32::from_rgb(30, 20, 10);
/// The fills of a card on a panel, and of a hollow in it.
pub const TILE: Color32 = Color32::from_rgb(38, 35, 70);
pub const WELL: Color32 = Color32::from_rgb(14, 13, 30);
const TALLEST_PANEL: f32 = 616.0;

pub fn apply_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(16.0));
        }
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(8.0, 7.0), vec2(10.0, 4.0));
        style.spacing.slider_width = 220.0;
        style.spacing.interact_size.y = 24.0;
        style.spacing.icon_width = 18.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.visuals.selection.bg_fill = Color32::from_rgb(40, 105, 170);
        style.visuals.selection.stroke.color = Color32::WHITE;
        let widgets = &mut style.visuals.widgets;
        widgets.noninteractive.fg_stroke.color = PALE;
        let idle = Color32::from_rgb(62, 57, 110);
        let highlight = Color32::from_rgb(94, 86, 160);
        for (visuals, fill, edge) in [
            (&mut widgets.inactive, idle, idle),
            (&mut widgets.hovered, highlight, highlight),
            (&mut widgets.active, highlight, GOLD),
        ] {
            (visuals.bg_fill, visuals.weak_bg_fill, visuals.bg_stroke) = (fill, fill, Stroke::new(2.0, edge));
            (visuals.fg_stroke.color, visuals.corner_radius, visuals.expansion) =
                (Color32::WHITE, 7.into(), 0.0);
        }
    });
}

pub fn panel<T>(
    ui: &Ui,
    id: impl Hash + Debug,
    anchor: Align2,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> T {
    let frame = egui::Frame::new().fill(PANEL).corner_radius(14).inner_margin(16);
    // A panel that is anchored at the top starts where the tallest page would, if centred.
    let gap = ((ui.ctx().content_rect().height() - TALLEST_PANEL) / 2.0).max(16.0);
    let area =
        egui::Area::new(egui::Id::new(id)).anchor(anchor, anchor.to_sign() * -vec2(16.0, gap)).fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width);
            ui.vertical_centered(contents).inner
        })
    });
    shown.inner.inner
}

/// It leaves room in the window for a page's heading and a row of buttons.
pub fn scroll_area<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let height = ui.ctx().content_rect().height() - 150.0;
    let mut area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    // A page opens with the focus at its top, so it must not open where it was last scrolled to.
    let (id, pass) = (ui.id().with("last shown"), ui.ctx().cumulative_pass_nr());
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, pass), pass)) + 1 < pass {
        area = area.vertical_scroll_offset(0.0);
    }
    area.show(ui, contents).inner
}

/// In the machine's time zone.
pub fn local_time(time: SystemTime) -> String {
    chrono::DateTime::<chrono::Local>::from(time).format("%Y-%m-%d %H:%M").to_string()
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(28.0).color(GOLD));
}

pub fn button(ui: &mut Ui, text: &str) -> Response {
    focusable(ui.add_sized([200.0, 30.0], Button::new(text)))
}

/// Tells a screen reader what has been painted there.
pub fn describe(response: &Response, text: impl Fn() -> String) {
    let kind = if response.sense.senses_click() { WidgetType::Button } else { WidgetType::Label };
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), text()));
}

/// A button that is left empty, for the caller to paint on. `name` is for a screen reader.
pub fn tile(ui: &mut Ui, size: egui::Vec2, fill: Color32, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    describe(&response, || name.to_owned());
    let edge = match (response.has_focus(), response.hovered()) {
        (true, _) => GOLD,
        (false, true) => PALE,
        (false, false) => fill,
    };
    ui.painter().rect(rect, 7.0, fill, Stroke::new(2.0, edge), StrokeKind::Inside);
    focusable(response)
}

/// One line of plain text on a panel. Returns its bounds.
pub fn text_at(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> Rect {
    painter.text(at, anchor, visual_order(text), FontId::proportional(size), colour)
}

/// The same, anchored in `room` and cut to its width.
pub fn text_in(painter: &Painter, room: Rect, anchor: Align2, text: &str, size: f32, colour: Color32) {
    text_at(
        painter,
        anchor.pos_in_rect(&room),
        anchor,
        &elided(painter, text, size, room.width()),
        size,
        colour,
    );
}

/// The gold button that a page leads to. It has the focus at first.
pub fn main_button(ui: &mut Ui, size: egui::Vec2, text: &str, text_size: f32) -> Response {
    let response = default_focus(tile(ui, size, GOLD, text));
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7.0, Stroke::new(2.5, Color32::WHITE), StrokeKind::Middle);
    }
    text_in(ui.painter(), response.rect, Align2::CENTER_CENTER, text, text_size, INK);
    response
}

/// A progress bar, `share` of which is filled.
pub fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 2.0, Color32::from_white_alpha(14));
    if share > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.left() + (rect.width() * share).max(2.0)), 2.0, colour);
    }
}

/// Marks the chosen one of several by more than its colour.
pub fn underline_if(is_chosen: bool, ui: &Ui, button: Rect) {
    if is_chosen {
        let line = button.shrink2(vec2(8.0, 3.0));
        ui.painter().hline(line.x_range(), line.bottom(), Stroke::new(2.0, Color32::WHITE));
    }
}

/// A form's row of radio buttons.
pub fn one_of<T: PartialEq + Copy>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) {
    ui.label(name);
    ui.horizontal(|ui| {
        for &(option, text) in options {
            let is_chosen = *value == option;
            let response = focusable(ui.add(Button::new(text).selected(is_chosen)));
            response.widget_info(|| {
                WidgetInfo::selected(WidgetType::RadioButton, true, is_chosen, format!("{name}: {text}"))
            });
            underline_if(is_chosen, ui, response.rect);
            if response.clicked() {
                *value = option;
            }
        }
    });
    ui.end_row();
}

/// The value is a label, because egui's own number box would capture the arrow keys.
pub fn slider<'a, N: Numeric + Display>(
    value: &'a mut N,
    range: RangeInclusive<N>,
    unit: &str,
) -> Slider<'a> {
    let text = format!("{value}{unit}");
    Slider::new(value, range).show_value(false).clamping(egui::SliderClamping::Edits).text(text)
}

/// Up and down move the focus out of it, as for any other widget.
pub fn text_field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).event_filter(EventFilter { horizontal_arrows: true, ..Default::default() })
}

pub fn name_row(ui: &mut Ui, name: &mut String) {
    row(ui, "Your name", text_field(name).char_limit(MAX_NAME_CHARACTERS));
}

/// A grid with labels on the left and widgets on the right.
pub fn form<T>(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Grid::new(id).num_columns(2).min_col_width(170.0).show(ui, rows).inner
}

pub fn row(ui: &mut Ui, name: &str, widget: impl egui::Widget) -> Response {
    let label = ui.label(name);
    let response = focusable(ui.add(widget)).labelled_by(label.id);
    // A slider's own text is only its value.
    ui.ctx().accesskit_node_builder(response.id, |node| {
        if node.role() == egui::accesskit::Role::Slider {
            node.set_label(name);
        }
    });
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7.0, Stroke::new(2.0, GOLD), StrokeKind::Outside);
    }
    ui.end_row();
    response
}

pub fn password_row(ui: &mut Ui, password: &mut String) {
    row(ui, "Password, if any", text_field(password).password(true));
}

pub fn skill_row(ui: &mut Ui, skill: &mut Skill) {
    let skills =
        [(Skill::Dummy, "Dummy"), (Skill::Easy, "Easy"), (Skill::Normal, "Normal"), (Skill::Hard, "Hard")];
    one_of(ui, "Their skill", skill, &skills);
}
