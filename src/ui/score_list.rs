//! The page that lists the scores.

use egui::{Button, RichText, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use super::widgets::local_time;
use crate::session::{Source, clean_name};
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
        errors
    }

    pub fn show(&self, ui: &mut Ui) -> Option<MenuAction> {
        let mut picked = None;
        if self.scores.is_empty() {
            ui.label("None yet. Go and pop a bunny.");
        }
        for board in self.scores.chunk_by(|a, b| a.board == b.board) {
            ui.label(RichText::new(visual_order(&board[0].board)).size(20.0).color(BLUE));
            egui::Grid::new(&board[0].board).min_col_width(52.0).show(ui, |ui| {
                for heading in ["Place", "Points", "Wave", "Time", "Name", "When"] {
                    ui.label(RichText::new(heading).size(13.0));
                }
                ui.end_row();
                for (score, rank) in board.iter().zip(1..=TOP) {
                    ui.label(rank.to_string());
                    ui.label(RichText::new(grouped(score.points)).color(GOLD));
                    ui.label(if score.wave > 0 { score.wave.to_string() } else { String::new() });
                    ui.label(score.ticks.map(clock_time).unwrap_or_default());
                    ui.label(visual_order(&elided(ui.painter(), &clean_name(&score.name), 16.0, 150.0)));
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
        }
        picked.map(Source::Replay).map(MenuAction::start)
    }
}
