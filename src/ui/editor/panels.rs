//! The layout of the editor's panels.

use egui::{Align2, Button, Color32, FontId, TextStyle, Ui, Vec2, vec2};

use crate::view::hud::{PANEL, backed_label, text_width, wrapped};

pub const CELL: Vec2 = vec2(104.0, 21.0);
const SIDE_WIDTH: f32 = 2.0 * CELL.x + 4.0;
/// The room that a side panel takes besides, with its scroll bar.
const SIDE_MARGINS: f32 = 44.0;

fn panel<T>(ui: &Ui, id: &str, anchor: Align2, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let area = egui::Area::new(egui::Id::new(id)).anchor(anchor, anchor.to_sign() * -6.0).fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        let style = ui.style_mut();
        style
            .text_styles
            .extend([TextStyle::Body, TextStyle::Button].map(|text| (text, FontId::proportional(13.0))));
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(4.0, 4.0), vec2(5.0, 2.0));
        (style.spacing.slider_width, style.spacing.interact_size.y) = (90.0, 20.0);
        egui::Frame::new().fill(PANEL).corner_radius(8).inner_margin(8).show(ui, contents)
    });
    shown.inner.inner
}

/// It scrolls in a small window.
pub fn side_panel<T>(ui: &Ui, id: &str, anchor: Align2, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let height = ui.ctx().content_rect().height() - 30.0;
    panel(ui, id, anchor, |ui| {
        let scrolled = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let shown = scrolled.show(ui, |ui| {
            ui.set_width(SIDE_WIDTH);
            contents(ui)
        });
        shown.inner
    })
}

/// Each has a line, or several if it would not fit between the side panels.
pub fn bottom_hints(ui: &Ui, hints: &[&str]) {
    let (painter, screen) = (ui.painter(), ui.ctx().content_rect());
    let width = screen.width() - 2.0 * (SIDE_WIDTH + SIDE_MARGINS);
    let lines = hints.iter().flat_map(|&hint| {
        if text_width(painter, hint, 14.0) <= width {
            vec![hint.to_owned()]
        } else {
            hint.split("     ").flat_map(|part| wrapped(painter, part, 14.0, width)).collect()
        }
    });
    for (row, line) in lines.rev().enumerate() {
        let at = screen.center_bottom() - vec2(0.0, 10.0 + 22.0 * row as f32);
        backed_label(painter, at, Align2::CENTER_BOTTOM, &line, 14.0, Color32::WHITE);
    }
}

pub fn top_bar(ui: &Ui, contents: impl FnOnce(&mut Ui)) {
    panel(ui, "view", Align2::CENTER_TOP, |ui| ui.horizontal(contents));
}

/// Two to a row.
pub fn grid<T>(ui: &mut Ui, items: impl IntoIterator<Item = T>, mut show: impl FnMut(&mut Ui, T)) {
    let mut items = items.into_iter().peekable();
    while items.peek().is_some() {
        ui.horizontal(|ui| items.by_ref().take(2).for_each(|item| show(ui, item)));
    }
}

/// Returns whether it was clicked.
pub fn cell(ui: &mut Ui, name: &str, is_selected: bool) -> bool {
    ui.add_sized(CELL, Button::new(name).selected(is_selected).truncate()).clicked()
}
