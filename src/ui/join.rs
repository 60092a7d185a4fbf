//! The page that joins a game, by an invite, by its address or from a list of those on the local network.

use egui::{Button, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use super::notices::Notices;
use super::widgets::{button, form, name_row, password_row, row, text_field};
use crate::session::{Browser, Source};
use crate::storage::Settings;

#[derive(Default)]
pub struct JoinPage {
    password: String,
    /// Present from when the player asks for a search until they leave the page.
    browser: Option<Browser>,
}

impl JoinPage {
    pub fn stop_searching(&mut self) {
        self.browser = None;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        let has_address = !settings.server.trim().is_empty();
        let picked = self.nearby_games(ui, notices);
        ui.separator();
        form(ui, "join", |ui| {
            ui.spacing_mut().text_edit_width = 480.0;
            let hint = "Paste a friend's invite, or type an address like 192.168.1.20:7777";
            let field = row(ui, "Invite or address", text_field(&mut settings.server).hint_text(hint));
            if !has_address {
                default_focus(field);
            }
            name_row(ui, &mut settings.name);
            password_row(ui, &mut self.password);
        });
        // Enter in a text field drops the focus, which this button then takes.
        let join = default_focus(ui.add_enabled_ui(has_address, |ui| button(ui, "Join")).inner);
        let is_entered = join.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let typed = (join.clicked() || is_entered).then(|| settings.server.trim().to_owned());
        let password = Some(self.password.clone()).filter(|password| !password.is_empty());
        picked.or(typed).map(|address| MenuAction::start(Source::Remote { address, password }))
    }

    /// Returns the address of the one that was picked.
    fn nearby_games(&mut self, ui: &mut Ui, notices: &mut Notices) -> Option<String> {
        let is_searching = self.browser.is_some();
        if button(ui, if is_searching { "Stop looking" } else { "Find games nearby" }).clicked() {
            let started = (!is_searching).then(Browser::start).transpose();
            self.browser = started.inspect_err(|error| notices.warn(&error.to_string())).unwrap_or_default();
        }
        let mut picked = None;
        // One child, so that the ids of the fields below do not change with the list.
        ui.vertical_centered(|ui| {
            let Some(listings) = self.browser.as_ref().map(Browser::listings) else { return };
            if listings.is_empty() {
                ui.label("Looking on the local network…");
            }
            for listing in listings {
                let entry =
                    Button::new(listing.to_string()).right_text(listing.address.to_string()).truncate();
                if focusable(ui.add_sized([640.0, 30.0], entry)).clicked() {
                    picked = Some(listing.address.to_string());
                }
            }
        });
        picked
    }
}
