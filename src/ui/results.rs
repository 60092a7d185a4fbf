//! Each mode's results: the figures and the choices at the end of a wave or a run, and a line for its replay.

use egui::{Align2, Color32, FontId, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::focus::default_focus;
use super::widgets::button;
use super::{GameStatus, MenuAction, MenuContext, Page};
use crate::game::{HordeView, ModeView, Outcome, Snapshot};
use crate::input::Action;
use crate::storage::TOP;
use crate::view::hud::{BLUE, PALE, clock_time, elided, grouped, visual_order};

pub fn show(ui: &mut Ui, page: Page, game: GameStatus, context: &MenuContext) -> Option<MenuAction> {
    let points = |ui: &mut Ui, score| {
        ui.label(RichText::new(format!("{} points", grouped(score))).size(24.0).color(Color32::WHITE))
    };
    match &game.snapshot.mode {
        ModeView::Bunnyroids(wave) => {
            let tally = wave.tally;
            points(ui, tally.score);
            let hits = format!("Hits: {} of {}, {}%", tally.hits, tally.shots, tally.accuracy());
            ui.label(format!("Wave {}, in {}.  {hits}", tally.wave, clock_time(wave.ticks)));
        }
        ModeView::Horde(run) => {
            points(ui, run.tally.score);
            let [kills, chain] = [run.tally.kills, run.tally.best_chain].map(grouped);
            ui.label(format!("{kills} popped in {}\nBest chain: {chain}", clock_time(run.clock)));
            population_graph(ui, run);
        }
        ModeView::Fighters(_) | ModeView::Walking | ModeView::Flying => {}
    }
    if !game.mods.is_empty() {
        let mods = format!("Modded: {}", game.mods.join(", "));
        ui.label(
            RichText::new(visual_order(&elided(ui.painter(), &mods, 16.0, ui.available_width()))).color(BLUE),
        );
    }
    match game.rank {
        Some(1) => _ = ui.label("A new high score!"),
        Some(rank @ ..=TOP) => _ = ui.label(format!("Number {rank} on the board")),
        _ => {}
    }
    let (text, action) = match page {
        Page::Won => ("A harder wave", MenuAction::NextWave),
        Page::RunOver => ("Another run", MenuAction::Retry),
        _ => ("Try again", MenuAction::Retry),
    };
    let key = context.labels.of(Action::Retry, context.settings.input());
    let key = key.filter(|_| !context.labels.is_gamepad_active);
    let text = key.map_or(text.to_owned(), |key| format!("{text}  ({key})"));
    let again = default_focus(button(ui, &text)).clicked().then_some(action);
    // Watching would end a game that can still go on.
    let can_watch = game.is_recorded && page != Page::Won && !game.config.is_networked();
    again.or((can_watch && button(ui, "Watch replay").clicked()).then_some(MenuAction::WatchReplay))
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

fn population_graph(ui: &mut Ui, run: &HordeView) {
    let height = (ui.ctx().content_rect().height() - 400.0).clamp(44.0, 110.0);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (samples, peak, painter) = (&run.tally.populations, run.tally.peak_bunnies, ui.painter());
    let point = |(i, &count): (usize, &u32)| {
        let (along, up) = (i as f32 / (samples.len() - 1).max(1) as f32, count as f32 / peak.max(1) as f32);
        pos2(rect.left() + rect.width() * along, rect.bottom() - (rect.height() - 4.0) * up)
    };
    painter.rect_filled(rect, 4.0, Color32::from_white_alpha(10));
    painter.add(Shape::line(samples.iter().enumerate().map(point).collect(), Stroke::new(2.5, BLUE)));
    let caption = format!("The herd reached {}", grouped(peak));
    painter.text(rect.min + vec2(6.0, 4.0), Align2::LEFT_TOP, caption, FontId::proportional(14.0), PALE);
}
