//! The host's page of guests and bans.

use egui::{Button, Ui};

use super::focus::focusable;
use super::{GameStatus, MenuAction};
use crate::session::ServerCommand;
use crate::view::hud::visual_order;

pub fn show(ui: &mut Ui, game: GameStatus) -> Option<MenuAction> {
    let hosting = game.hosting?;
    if hosting.guests.is_empty() {
        ui.label("No guest is here.");
    }
    let mut chosen = None;
    let mut button = |ui: &mut Ui, text: &str, command: ServerCommand| {
        if focusable(ui.add_sized([90.0, 30.0], Button::new(text))).clicked() {
            chosen = Some(MenuAction::Command(command));
        }
    };
    egui::Grid::new("guests").num_columns(4).min_col_width(110.0).show(ui, |ui| {
        for (id, guest) in &hosting.guests {
            let ping = game.roster.get(id).and_then(|info| info.ping);
            ui.label(visual_order(&guest.name));
            ui.label(ping.map_or("loading".to_owned(), |ping| format!("{ping} ms")));
            button(ui, "Ban", ServerCommand::Ban(guest.name.clone()));
            button(ui, "Kick", ServerCommand::Kick(guest.name.clone()));
            ui.end_row();
        }
        for ban in &hosting.bans {
            ui.label(visual_order(&ban.name));
            ui.label("banned");
            button(ui, "Unban", ServerCommand::Unban(ban.name.clone()));
            ui.end_row();
        }
    });
    ui.label("A ban keeps an address out until the game ends. A kicked guest can come back.");
    chosen
}
