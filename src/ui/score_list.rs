//! The page that lists the scores.

use egui::{Button, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::widgets::local_time;
use super::{Career, MenuAction};
use crate::session::{Source, clean_name, is_retired_board};
use crate::storage::{HighScore, Storage, TOP};
use crate::view::hud::{BLUE, GOLD, clock_time, elided, grouped, visual_order};

#[derive(Default)]
pub struct ScoreList {
    scores: Vec<HighScore>,
}

impl ScoreList {
    /// Returns a message for each score that could not be read.
    pub fn refresh(&mut self, storage: &Storage) -> Vec<String> {
        let errors;
        (self.scores, errors) = storage.scores.load();
        self.scores.sort_by_key(|score| is_retired_board(&score.board));
        errors
    }

    pub fn show(&self, ui: &mut Ui, career: Career) -> Option<MenuAction> {
        let mut picked = None;
        if self.scores.is_empty() {
            ui.label("None yet. Go and pop a bunny.");
        }
        for board in self.scores.chunk_by(|a, b| a.board == b.board) {
            let is_retired = is_retired_board(&board[0].board);
            let title = format!("{}{}", board[0].board, if is_retired { " (old rules)" } else { "" });
            ui.label(RichText::new(visual_order(&title)).size(20.0).color(BLUE));
            if is_retired {
                ui.label(
                    RichText::new("Set before there were warrens and tiers, and so not ranked with new runs")
                        .size(13.0),
                );
            }
            let detail = match &board[0] {
                HighScore { character: Some(_), .. } => "Character",
                HighScore { wave: 0, .. } => "",
                _ => "Wave",
            };
            egui::Grid::new(&board[0].board).min_col_width(52.0).spacing([12.0, 7.0]).show(ui, |ui| {
                for heading in ["Place", "Points", detail, "Time", "Name", "When"] {
                    ui.label(RichText::new(heading).size(13.0));
                }
                ui.end_row();
                for (score, rank) in board.iter().zip(1..=TOP) {
                    ui.label(rank.to_string());
                    ui.label(RichText::new(grouped(score.points)).color(GOLD));
                    ui.label(visual_order(&elided(
                        ui.painter(),
                        &character_or_wave(score, career),
                        16.0,
                        75.0,
                    )));
                    ui.label(score.ticks.map(clock_time).unwrap_or_default());
                    ui.label(visual_order(&elided(ui.painter(), &clean_name(&score.name), 16.0, 120.0)));
                    let time = chrono::DateTime::parse_from_rfc3339(&score.time);
                    ui.label(time.map(|time| local_time(time.into())).unwrap_or_default());
                    // A row with no replay has its button too, so that the arrows can scroll to it.
                    let text = if score.replay.is_some() { "Watch" } else { "No replay" };
                    if focusable(default_focus(
                        ui.add(Button::new(text).frame_when_inactive(score.replay.is_some())),
                    ))
                    .clicked()
                    {
                        picked = score.replay.clone();
                    }
                    ui.end_row();
                }
            });
            ui.add_space(10.0);
        }
        picked.map(Source::Replay).map(MenuAction::start)
    }
}

/// A mod's character is shown by its name, because its title is not known here.
fn character_or_wave(score: &HighScore, career: Career) -> String {
    let title =
        |name: &String| career.characters().id_of(name).map(|id| career.characters()[id].title.clone());
    match &score.character {
        Some(name) => title(name).unwrap_or_else(|| clean_name(name)),
        None if score.wave > 0 => score.wave.to_string(),
        None => String::new(),
    }
}
