//! The host's invite: a button that opens it, and then its code to copy.

use egui::{Align2, Button, Color32, Sense, Ui, vec2};

use super::focus::focusable;
use super::widgets::{WELL, text_in};
use super::{MenuAction, MenuContext};
use crate::session::{InviteStatus, relay_name};
use crate::view::hud::{DANGER, GOLD, PALE};

const HEIGHT: f32 = 36.0;

pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let status = context.game?.hosting?.invite.as_ref();
    let button = |ui: &mut Ui, text: &str, width| {
        focusable(ui.add_sized([width, HEIGHT], Button::new(text))).clicked()
    };
    let copied = egui::Id::new("copied invite");
    let row = ui.horizontal(|ui| {
        let is_asked = match status {
            Some(InviteStatus::Open { code, .. }) => {
                let is_copied = ui.data(|data| data.get_temp::<String>(copied)).as_ref() == Some(code);
                if button(ui, if is_copied { "Copied" } else { "Copy the invite" }, 150.0) {
                    ui.ctx().copy_text(code.clone());
                    ui.data_mut(|data| data.insert_temp(copied, code.clone()));
                }
                button(ui, "New code", 96.0)
            }
            Some(InviteStatus::Calling(_)) => {
                ui.add_enabled_ui(false, |ui| button(ui, "One moment…", 150.0));
                false
            }
            Some(InviteStatus::Failed(_)) => button(ui, "Try again", 150.0),
            None => button(ui, "Invite a friend", 150.0),
        };
        // The code itself is not shown: it is a secret, and the screen may be streamed.
        let (colour, first, second) = match status {
            Some(InviteStatus::Open { relay, .. }) => {
                (GOLD, "Send it to your friends. Pasting it into any menu joins.", format!("It uses {relay}"))
            }
            Some(InviteStatus::Calling(relay)) => (PALE, "Getting a code", format!("from {relay}")),
            Some(InviteStatus::Failed(_)) => (
                DANGER,
                "No invite. Check your connection, or choose a relay in the settings.",
                format!("It needs {}", relay_name(context.settings.relay_for(context.relay))),
            ),
            None => (
                Color32::WHITE,
                "A code lets friends in from anywhere.",
                format!("It will use {}", relay_name(context.settings.relay_for(context.relay))),
            ),
        };
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.painter().rect_filled(rect, 7.0, WELL);
        text_in(ui.painter(), rect.shrink2(vec2(8.0, 2.0)), Align2::LEFT_TOP, first, 14.0, colour);
        text_in(ui.painter(), rect.shrink2(vec2(8.0, 2.0)), Align2::LEFT_BOTTOM, &second, 12.0, PALE);
        is_asked
    });
    row.inner.then_some(MenuAction::Invite)
}
