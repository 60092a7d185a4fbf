//! Each mode's results: the figures and the choices at the end of a wave or a run, and a line for its replay.

use egui::{Color32, RichText, Ui};

use super::focus::default_focus;
use super::run_results::RunSummary;
use super::widgets::button;
use super::{GameStatus, MenuAction, MenuContext, Page};
use crate::game::{ModeView, Outcome, Snapshot};
use crate::view::hud::{BLUE, clock_time, elided, grouped, visual_order};

/// The results of a wave.
pub fn show(ui: &mut Ui, page: Page, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    if let ModeView::Bunnyroids(wave) = &game.snapshot.mode {
        let tally = wave.tally;
        ui.label(RichText::new(format!("{} points", grouped(tally.score))).size(24.0).color(Color32::WHITE));
        let hits = match tally.accuracy() {
            Some(percent) => format!("Hits: {} of {}, {percent}%", tally.hits, tally.shots),
            None => format!("Hits: {}.  Shots: {}", tally.hits, tally.shots),
        };
        ui.label(format!("Wave {}, in {}.  {hits}", tally.wave, clock_time(wave.ticks)));
    }
    if let Some(mods) = game.modding() {
        ui.label(
            RichText::new(visual_order(&elided(ui.painter(), &mods, 16.0, ui.available_width()))).color(BLUE),
        );
    }
    if let Some(ranking) = game.ranking() {
        ui.label(ranking);
    }
    let (text, action) = match page {
        Page::Won => ("A harder wave", MenuAction::NextWave),
        _ => ("Try again", MenuAction::Retry),
    };
    let again = default_focus(button(ui, &context.with_retry_key(text))).clicked().then_some(action);
    again
        .or((game.can_be_watched() && button(ui, "Watch replay").clicked())
            .then_some(MenuAction::WatchReplay))
}

/// `None` if the player is in no run.
pub fn run_summary(game: GameStatus) -> Option<RunSummary> {
    let run = game.snapshot.horde()?;
    Some(RunSummary {
        options: run.options,
        tally: &run.tally,
        me: run.survivor(game.me?)?,
        team: &run.survivors,
        clock: run.clock,
        level: run.level,
        warrens: run.tally.warrens_destroyed(&game.rules.horde),
    })
}

/// How a game stood at its last snapshot, in a few words.
pub fn summary(snapshot: &Snapshot) -> Option<String> {
    let ending = match snapshot.outcome {
        Outcome::Won => "won",
        Outcome::Lost => "lost",
        Outcome::Playing | Outcome::Finished => "left",
    };
    match &snapshot.mode {
        ModeView::Bunnyroids(wave) => {
            Some(format!("{} points, wave {}", grouped(wave.tally.score), wave.tally.wave))
        }
        ModeView::Horde(run) => Some(format!("{ending} with {} points", grouped(run.tally.score))),
        ModeView::Fighters(_) => {
            Some(format!("led with {} frags", snapshot.players.iter().map(|it| it.score.frags).max()?))
        }
        ModeView::Walking | ModeView::Flying => None,
    }
}
