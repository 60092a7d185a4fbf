//! The confirmation dialog: one question, and one action that is carried out only after a yes.

use egui::{Align2, Button, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::widgets::{button, heading, panel};
use super::{MenuAction, MenuContext, Page};
use crate::input::Action;
use crate::view::hud::visual_order;

const WIDTH: f32 = 408.0;
const WIDTH_WITH_LIST: f32 = 620.0;

pub struct Dialog {
    pub title: &'static str,
    pub text: &'static str,
    /// The names of the files that it is about. Each is shown whole.
    pub files: Vec<String>,
    /// The labels of the buttons. The first has the focus, so that a stray press changes nothing.
    pub decline: &'static str,
    pub accept: &'static str,
    pub action: MenuAction,
}

impl Dialog {
    pub fn page(&self) -> Page {
        Page::Dialog(self.title)
    }

    /// Returns [`MenuAction::Accept`] or [`MenuAction::Back`].
    pub(super) fn show(&self, ui: &Ui, context: &MenuContext) -> Option<MenuAction> {
        let width = if self.files.is_empty() { WIDTH } else { WIDTH_WITH_LIST };
        panel(ui, self.page(), Align2::CENTER_CENTER, width, |ui| {
            heading(ui, self.title);
            if !self.text.is_empty() {
                ui.label(self.text);
            }
            if let MenuAction::Quit = self.action
                && let Some(key) = context.labels.of(Action::Quit, context.settings.input())
            {
                ui.label(format!("Press {key} again to quit, or Esc to go on."));
            }
            if !self.files.is_empty() {
                self.file_list(ui);
            }
            ui.add_space(6.0);
            // With another list they are other buttons, so a new question never opens on a yes.
            ui.push_id(&self.files, |ui| ui.horizontal(|ui| self.buttons(ui)).inner).inner
        })
    }

    fn buttons(&self, ui: &mut Ui) -> Option<MenuAction> {
        ui.add_space((ui.available_width() - WIDTH) / 2.0);
        let is_declined = default_focus(button(ui, self.decline)).clicked();
        let is_accepted = button(ui, self.accept).clicked();
        is_declined.then_some(MenuAction::Back).or(is_accepted.then_some(MenuAction::Accept))
    }

    fn file_list(&self, ui: &mut Ui) {
        let plural = if self.files.len() == 1 { "" } else { "s" };
        ui.label(RichText::new(format!("{} file{plural}", self.files.len())).size(13.0));
        let height = (ui.ctx().content_rect().height() - 270.0).min(300.0);
        let well =
            egui::Frame::new().fill(egui::Color32::from_black_alpha(120)).corner_radius(7).inner_margin(6);
        well.show(ui, |ui| {
            let scrolled = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scrolled.auto_shrink([false, true]).show(ui, |ui| {
                ui.with_layout(egui::Layout::top_down(egui::Align::LEFT), |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    // Each row takes the focus, so that the arrows and a gamepad can scroll to it.
                    for file in &self.files {
                        let name = RichText::new(visual_order(file)).size(14.0);
                        focusable(ui.add(Button::new(name).frame_when_inactive(false).wrap()));
                    }
                });
            });
        });
    }
}
