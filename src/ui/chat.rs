//! The chat: its last lines over the game, and the box to type in.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Key, LayerId, Order, Rect, Sense, TextFormat, Ui, vec2};

use super::focus::{default_focus, focusable};
use super::widgets::{WELL, describe, text_field};
use super::{MenuAction, Page};
use crate::game::ChatLine;
use crate::view::hud::{BLUE, GOLD, PANEL, visual_order};

const MAX_LINES: usize = 24;
/// While the box is closed, only this many lines are shown, for this long.
const RECENT_LINES: usize = 5;
const SHOWN_FOR: Duration = Duration::from_secs(12);
/// In points. The box lies above the health panel.
const WIDTH: f32 = 400.0;
const BOX_OFFSET: egui::Vec2 = vec2(12.0, -88.0);

#[derive(Default)]
pub struct Chat {
    /// Oldest first.
    lines: VecDeque<(ChatLine, Instant)>,
    draft: String,
}

impl Chat {
    pub fn add(&mut self, line: ChatLine) {
        self.lines.push_back((line, Instant::now()));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    /// Between matches there is no health panel, and the lines move down to clear the scoreboard.
    pub(super) fn paint(&self, ui: &Ui, is_open: bool, is_between_matches: bool) {
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Middle, "chat".into()));
        let height = if is_between_matches && !is_open { 12.0 } else { 36.0 - BOX_OFFSET.y };
        let mut corner = painter.clip_rect().left_bottom() + vec2(BOX_OFFSET.x + 6.0, -height);
        let is_shown = |&(age, (_, at)): &(usize, &(ChatLine, Instant))| {
            is_open || (age < RECENT_LINES && at.elapsed() < SHOWN_FOR)
        };
        for (_, (line, _)) in self.lines.iter().rev().enumerate().take_while(is_shown) {
            let galley = painter.layout_job(layout(line, WIDTH));
            let rect = Rect::from_min_size(corner - vec2(0.0, galley.size().y), galley.size());
            painter.rect_filled(rect.expand2(vec2(6.0, 2.0)), 4.0, PANEL.gamma_multiply(0.85));
            painter.galley(rect.min, galley, Color32::WHITE);
            corner.y = rect.top() - 5.0;
        }
    }

    /// Fills `ui` with the last lines, and a field under them.
    pub(super) fn show_panel(&mut self, ui: &mut Ui) -> Option<MenuAction> {
        let (log, entry) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 26.0);
        let log = log.with_max_y(log.bottom() - 4.0);
        ui.painter().rect_filled(log, 7.0, WELL);
        describe(&ui.interact(log, ui.id().with("chat"), Sense::hover()), || {
            self.lines.iter().map(|(line, _)| layout(line, WIDTH).text + "\n").collect()
        });
        let room = log.shrink2(vec2(8.0, 4.0));
        let mut bottom = room.bottom();
        for (line, _) in self.lines.iter().rev() {
            let galley = ui.painter().layout_job(layout(line, room.width()));
            bottom -= galley.size().y + 2.0;
            ui.painter_at(room).galley(egui::pos2(room.left(), bottom), galley, Color32::WHITE);
        }
        let field =
            text_field(&mut self.draft).char_limit(ChatLine::MAX_CHARACTERS).hint_text("Say something");
        let field = focusable(ui.put(entry, field));
        if !(field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))) {
            return None;
        }
        field.request_focus();
        Some(MenuAction::Say(std::mem::take(&mut self.draft)))
    }

    pub(super) fn show_box(&mut self, ui: &Ui) -> Option<MenuAction> {
        let area = egui::Area::new(egui::Id::new(Page::Chat)).anchor(Align2::LEFT_BOTTOM, BOX_OFFSET);
        area.fade_in(false).show(ui.ctx(), |ui| {
            let field = text_field(&mut self.draft).char_limit(ChatLine::MAX_CHARACTERS).desired_width(WIDTH);
            default_focus(ui.add(field.hint_text("Say something, or /help")));
        });
        ui.input(|input| input.key_pressed(Key::Enter))
            .then(|| MenuAction::Say(std::mem::take(&mut self.draft)))
    }
}

/// A name, a player's words and the server's news each have a colour of their own.
fn layout(line: &ChatLine, width: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut add =
        |text: String, colour| job.append(&text, 0.0, TextFormat::simple(FontId::proportional(15.0), colour));
    if let Some(name) = &line.from {
        add(visual_order(name) + ": ", BLUE);
    }
    add(visual_order(&line.text), if line.from.is_some() { Color32::WHITE } else { GOLD });
    job
}
