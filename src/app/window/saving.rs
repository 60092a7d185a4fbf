//! When the score and the settings are saved.

use super::App;

impl App {
    /// Ends the game's recording and saves its score. Returns the score's place on its board.
    pub(super) fn wrap_up(&mut self) -> Option<usize> {
        let place = self.session.as_mut()?.wrap_up(&self.store, &self.settings.name);
        self.show_troubles();
        place
    }

    /// Not in the middle of moving a slider.
    pub(super) fn save_settings_when_settled(&mut self) {
        let is_holding = |input: &egui::InputState| input.pointer.any_down() || !input.keys_down.is_empty();
        let is_busy = self.menu_pad.holds_arrow() || self.display.egui.egui_ctx().input(is_holding);
        if !is_busy || self.menus.is_closed() {
            self.save_settings();
        }
    }

    pub(super) fn save_settings(&mut self) {
        if self.settings != self.saved_settings {
            if let Err(trouble) = self.store.save_settings(&self.saved_settings, &self.settings) {
                self.menus.notices.warn(&trouble);
            }
            self.saved_settings = self.settings.clone();
        }
    }
}
