//! The host's page of guests, bans and the invite.

use egui::{Button, Ui};

use super::focus::focusable;
use super::{MenuAction, MenuContext, invite_row};
use crate::session::ServerCommand;
use crate::view::hud::visual_order;

pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let game = context.game?;
    let hosting = game.hosting?;
    let mut chosen = invite_row::show(ui, context);
    ui.separator();
    if hosting.guests.is_empty() {
        ui.label("No guest is here.");
    }
    let mut button = |ui: &mut Ui, text: &str, command: ServerCommand| {
        if focusable(ui.add_sized([90.0, 30.0], Button::new(text))).clicked() {
            chosen = Some(MenuAction::Command(command));
        }
    };
    egui::Grid::new("guests").num_columns(4).min_col_width(110.0).show(ui, |ui| {
        for (id, guest) in &hosting.guests {
            ui.label(visual_order(&guest.name));
            ui.label(
                guest.presence.absence().map(str::to_owned).or_else(|| game.link_of(*id)).unwrap_or_default(),
            );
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
    ui.label("A kicked guest can come back. A ban keeps an address out until the game ends. Banning an invited guest replaces the code.");
    chosen
}
