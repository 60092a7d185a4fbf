//! The pages over a game: paused, asked to quit, won and lost.

use egui::{Align2, Color32, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::widgets::{button, heading, panel};
use super::{GameStatus, MenuAction, MenuContext, Page, ReplayStatus, key_hints};
use crate::game::{Mode, TICK_RATE};
use crate::input::Action;
use crate::session::GameConfig;
use crate::storage::TOP;
use crate::view::hud::clock_time;

pub fn show(ui: &mut Ui, page: Page, context: &MenuContext) -> Option<MenuAction> {
    let game = context.game?;
    let is_end = matches!(page, Page::Won | Page::Lost);
    // At the side, it hides neither the bunny that caught the player nor a level that is being edited.
    let is_at_side = is_end || game.config.mode() == Some(Mode::Explore);
    let anchor = if is_at_side { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
    panel(ui, page, anchor, 280.0, |ui| {
        let plays_on = page == Page::Pause && game.config.is_networked();
        heading(ui, if plays_on { "The match goes on" } else { page.title() });
        let action = match page {
            Page::ConfirmQuit => return confirm_quit(ui, context),
            Page::Pause => pause(ui),
            _ => result(ui, page, game, context),
        };
        let leave = if game.invitation.is_some() { "End the match for all" } else { "Main menu" };
        let leave = button(ui, leave).clicked().then(|| MenuAction::start(GameConfig::demo()));
        if let Some(invitation) = game.invitation {
            ui.label(invitation);
        }
        let seek = game.replay.and_then(|replay| seek_bar(ui, replay));
        ui.separator();
        let hints = key_hints(game.config, context.labels, context.settings);
        let hints: Vec<_> = hints.into_iter().map(|hint| hint.replace(' ', "\u{a0}")).collect();
        ui.label(RichText::new(hints.join("     ")).size(14.0));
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

fn result(ui: &mut Ui, page: Page, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    let tally = game.tally?;
    ui.label(RichText::new(format!("{} points", tally.score)).size(24.0).color(Color32::WHITE));
    ui.label(format!("Wave {}.  Hits: {} of {}", tally.wave, tally.hits, tally.shots));
    if let Some(rank @ ..=TOP) = game.rank {
        ui.label(if rank == 1 {
            "A new high score!".to_owned()
        } else {
            format!("Number {rank} on the board")
        });
    }
    let (text, action) = match page {
        Page::Won => ("A harder wave", MenuAction::NextWave),
        _ => ("Try again", MenuAction::Retry),
    };
    let key = context.labels.of(Action::Retry, context.settings.input());
    let key = key.filter(|_| !context.labels.is_gamepad_active);
    let text = key.map_or(text.to_owned(), |key| format!("{text}  ({key})"));
    default_focus(button(ui, &text)).clicked().then_some(action)
}

fn seek_bar(ui: &mut Ui, replay: ReplayStatus) -> Option<MenuAction> {
    let mut tick = replay.position;
    let slider =
        egui::Slider::new(&mut tick, 0..=replay.length).show_value(false).step_by(f64::from(TICK_RATE));
    let slider = slider.clamping(egui::SliderClamping::Edits).text(clock_time(replay.position));
    focusable(ui.add(slider)).changed().then_some(MenuAction::Seek(tick))
}
