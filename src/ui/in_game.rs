//! The pages over a game: paused, won and lost.

use std::time::Duration;

use egui::{Align2, RichText, Ui};

use super::editor::KEY_HINTS;
use super::focus::{default_focus, focusable};
use super::widgets::{button, heading, panel};
use super::{GameStatus, MenuAction, MenuContext, Page, ReplayStatus, game_hints, results, run_results};
use crate::game::TICK_RATE;
use crate::session::{GameConfig, ServerCommand, Source};
use crate::view::hud::clock_time;

/// The jump key also presses buttons, so a late jump would dismiss a result unseen. Keys are ignored for this long.
const KEY_DELAY: Duration = Duration::from_millis(1100);

pub fn show(ui: &mut Ui, page: Page, context: &MenuContext) -> Option<MenuAction> {
    let game = context.game?;
    let action = match results::run_summary(game) {
        Some(run) if page == Page::RunOver => run_results::show(ui, &run, game, context),
        _ => narrow_page(ui, page, game, context),
    };
    let is_too_soon =
        page.is_result() && game.results_age < KEY_DELAY && !ui.input(|input| input.pointer.any_click());
    if is_too_soon { None } else { action }
}

fn narrow_page(ui: &Ui, page: Page, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    let is_end = page.is_result();
    // At the side, it hides neither the bunny that caught the player nor a level that is being edited.
    let is_at_side = is_end || game.is_sandbox();
    let anchor = if is_at_side { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
    panel(ui, page, anchor, 280.0, |ui| {
        let plays_on = page == Page::Pause && game.config.is_networked();
        heading(ui, if plays_on { "The game goes on" } else { page.title() });
        let action = if is_end {
            results::show(ui, page, game, context)
        } else {
            pause(ui, game, context.edited.is_some())
        };
        let leave = button(ui, game.way_out()).clicked().then(|| MenuAction::start(GameConfig::demo()));
        if let Some(invitation) = game.invitation {
            ui.label(invitation);
        }
        if let Some(link) = game.me.and_then(|me| game.link_of(me)) {
            ui.label(format!("Ping: {link}"));
        }
        let seek = game.replay.and_then(|replay| seek_bar(ui, replay));
        ui.separator();
        let hints = match context.edited {
            Some(_) => KEY_HINTS.map(str::to_owned).to_vec(),
            None => game_hints(game, context.labels, context.settings),
        };
        let hints: Vec<_> = hints.into_iter().map(|hint| hint.replace(' ', "\u{a0}")).collect();
        ui.label(RichText::new(hints.join("     ")).size(14.0));
        action.or(seek).or(leave)
    })
}

fn pause(ui: &mut Ui, game: GameStatus, is_editing: bool) -> Option<MenuAction> {
    let resume = default_focus(button(ui, "Resume")).clicked().then_some(MenuAction::Back);
    let restart = restart(game).and_then(|action| button(ui, "Restart").clicked().then_some(action));
    let settings = button(ui, "Settings").clicked().then_some(MenuAction::Open(Page::Settings));
    resume.or(restart).or(settings).or(match_buttons(ui, game, is_editing))
}

/// How this game is begun again, if this player can do that.
fn restart(game: GameStatus) -> Option<MenuAction> {
    let info = game.config.local()?.mode.info();
    if info.has_matches {
        return Some(MenuAction::Command(ServerCommand::Restart));
    }
    (!info.is_sandbox && !game.config.is_networked()).then_some(MenuAction::Retry)
}

/// What a player can do about their seat, and the host about the match and its level. Two share a row.
fn match_buttons(ui: &mut Ui, game: GameStatus, is_editing: bool) -> Option<MenuAction> {
    let (is_match, say) =
        (game.snapshot.mode.info().has_matches, |line: &str| MenuAction::Say(line.to_owned()));
    let me = game.me.and_then(|me| game.snapshot.player(me));
    let buttons = [
        (is_match && game.plan.is_some(), "Change the match", MenuAction::Open(Page::Match)),
        (game.is_editable() && !is_editing, "Edit the level", MenuAction::ToggleEditor),
        (is_editing, "Play the level", MenuAction::ToggleEditor),
        (is_editing, "Earlier versions", MenuAction::Open(Page::Backups)),
        (game.lacks_consent && !is_editing, "Allow recording", MenuAction::Record),
        (game.invitation.is_some(), "Guests and invite", MenuAction::Open(Page::Guests)),
        (game.config.is_networked(), "Chat", MenuAction::Open(Page::Chat)),
        (is_match && me.is_some(), "Watch", say("/spectate")),
        (game.is_spectating(), "Play", say("/play")),
        (me.is_some_and(|me| me.team.is_some()), "Switch team", say("/team")),
        (matches!(game.config.source, Source::Remote { .. }), "Keep this level", MenuAction::KeepLevel),
    ];
    let (mut buttons, mut chosen) = (buttons.into_iter().filter(|(is_shown, ..)| *is_shown).peekable(), None);
    while buttons.peek().is_some() {
        let row: Vec<_> = buttons.by_ref().take(2).collect();
        ui.horizontal(|ui| {
            ui.add_space(if row.len() == 1 { 72.0 } else { 0.0 });
            for (_, name, action) in row {
                let button = egui::Button::new(RichText::new(name).size(14.0));
                if focusable(ui.add_sized([136.0, 26.0], button)).clicked() {
                    chosen = Some(action);
                }
            }
        });
    }
    chosen
}

fn seek_bar(ui: &mut Ui, replay: ReplayStatus) -> Option<MenuAction> {
    let mut tick = replay.position;
    let slider =
        egui::Slider::new(&mut tick, 0..=replay.length).show_value(false).step_by(f64::from(TICK_RATE));
    let slider = slider.clamping(egui::SliderClamping::Edits).text(clock_time(replay.position));
    focusable(ui.add(slider)).changed().then_some(MenuAction::Seek(tick))
}
