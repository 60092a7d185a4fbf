//! The look of the menus, and the pieces that they are made of.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{
    Align2, Button, Color32, EventFilter, FontId, Response, RichText, Slider, Stroke, TextEdit, TextStyle,
    Ui, vec2,
};

use super::focus::stop;
use crate::session::MAX_NAME_CHARACTERS;
use crate::view::hud::{GOLD, PALE, PANEL};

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
        let calm = Color32::from_rgb(62, 57, 110);
        let lit = Color32::from_rgb(94, 86, 160);
        for (look, fill, edge) in [
            (&mut widgets.inactive, calm, calm),
            (&mut widgets.hovered, lit, lit),
            (&mut widgets.active, lit, GOLD),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.bg_stroke) = (fill, fill, Stroke::new(2.0, edge));
            (look.fg_stroke.color, look.corner_radius, look.expansion) = (Color32::WHITE, 7.into(), 0.0);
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
    // One that hangs from the top does so where the tallest page would start.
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

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(28.0).color(GOLD));
}

pub fn button(ui: &mut Ui, text: &str) -> Response {
    stop(ui.add_sized([200.0, 30.0], Button::new(text)))
}

/// A row of a form, with buttons of which one is on.
pub fn one_of<T: PartialEq + Copy>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) {
    ui.label(name);
    ui.horizontal(|ui| {
        for &(option, name) in options {
            if stop(ui.add(Button::new(name).selected(*value == option))).clicked() {
                *value = option;
            }
        }
    });
    ui.end_row();
}

/// Its number is a label and not egui's box to type in, which would keep the arrows of a gamepad.
pub fn slider<'a, N: Numeric + Display>(
    value: &'a mut N,
    range: RangeInclusive<N>,
    unit: &str,
) -> Slider<'a> {
    let text = format!("{value}{unit}");
    Slider::new(value, range).show_value(false).clamping(egui::SliderClamping::Edits).text(text)
}

/// Up and down lead out of it, as they do out of everything else.
pub fn text_field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).event_filter(EventFilter { horizontal_arrows: true, ..Default::default() })
}

pub fn name_row(ui: &mut Ui, name: &mut String) {
    row(ui, "Your name", text_field(name).char_limit(MAX_NAME_CHARACTERS));
}

/// Names on the left, and what sets them on the right.
pub fn form<T>(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Grid::new(id).num_columns(2).min_col_width(170.0).show(ui, rows).inner
}

pub fn row(ui: &mut Ui, name: &str, widget: impl egui::Widget) -> Response {
    ui.label(name);
    let response = stop(ui.add(widget));
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7.0, Stroke::new(2.0, GOLD), egui::StrokeKind::Outside);
    }
    ui.end_row();
    response
}
