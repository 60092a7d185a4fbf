//! The pages over a game: paused, asked to quit, won and lost.

use egui::{Align2, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::widgets::{button, heading, panel};
use super::{MenuAction, MenuContext, Page, ReplayStatus, key_hints, results};
use crate::game::{Mode, Outcome, TICK_RATE};
use crate::input::Action;
use crate::session::GameConfig;
use crate::view::hud::clock_time;

pub fn show(ui: &mut Ui, page: Page, context: &MenuContext) -> Option<MenuAction> {
    let game = context.game?;
    let is_end = page.is_result();
    // At the side, it hides neither the bunny that caught the player nor a level that is being edited.
    let is_at_side = is_end || game.mode == Some(Mode::Explore);
    let anchor = if is_at_side { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
    panel(ui, page, anchor, 280.0, |ui| {
        let plays_on = page == Page::Pause && game.config.is_networked();
        heading(
            ui,
            match (page, game.snapshot.outcome) {
                _ if plays_on => "The game goes on",
                (Page::RunOver, Outcome::Won) => "The horde is beaten!",
                (Page::RunOver, _) => "Overrun!",
                _ => page.title(),
            },
        );
        let action = match page {
            Page::ConfirmQuit => return confirm_quit(ui, context),
            Page::Pause => pause(ui),
            _ => results::show(ui, page, game, context),
        };
        let leave = if game.invitation.is_some() { "End the game for all" } else { "Main menu" };
        let leave = button(ui, leave).clicked().then(|| MenuAction::start(GameConfig::demo()));
        if let Some(invitation) = game.invitation {
            ui.label(invitation);
        }
        let seek = game.replay.and_then(|replay| seek_bar(ui, replay));
        if page != Page::RunOver {
            ui.separator();
            let hints = key_hints(game.mode, context.labels, context.settings);
            let hints: Vec<_> = hints.into_iter().map(|hint| hint.replace(' ', "\u{a0}")).collect();
            ui.label(RichText::new(hints.join("     ")).size(14.0));
        }
        // The jump key also presses buttons, so a late jump would dismiss the result unseen.
        let is_too_soon =
            is_end && game.over_for.as_secs() < 2 && !ui.input(|input| input.pointer.any_click());
        action.or(seek).or(leave).filter(|_| !is_too_soon)
    })
}

fn confirm_quit(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    if let Some(key) = context.labels.of(Action::Quit, context.settings.input()) {
        ui.label(format!("Press {key} again to quit, or Esc to go on."));
    }
    let back = default_focus(button(ui, "Go on")).clicked().then_some(MenuAction::Back);
    back.or(button(ui, "Quit").clicked().then_some(MenuAction::Quit))
}

fn pause(ui: &mut Ui) -> Option<MenuAction> {
    let back = default_focus(button(ui, "Resume")).clicked().then_some(MenuAction::Back);
    back.or(button(ui, "Settings").clicked().then_some(MenuAction::Open(Page::Settings)))
}

fn seek_bar(ui: &mut Ui, replay: ReplayStatus) -> Option<MenuAction> {
    let mut tick = replay.position;
    let slider =
        egui::Slider::new(&mut tick, 0..=replay.length).show_value(false).step_by(f64::from(TICK_RATE));
    let slider = slider.clamping(egui::SliderClamping::Edits).text(clock_time(replay.position));
    focusable(ui.add(slider)).changed().then_some(MenuAction::Seek(tick))
}
