//! The pages that list replays and scores.

use std::path::{Path, PathBuf};

use egui::{Button, RichText, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use crate::assets::text::printable;
use crate::game::Mode;
use crate::replay;
use crate::session::{Source, clean_name};
use crate::storage::{HighScore, Storage, TOP};
use crate::view::hud::{BLUE, GOLD, clock_time, elided, visual_order};

#[derive(Default)]
pub struct Lists {
    /// Each with its description.
    replays: Vec<(PathBuf, String)>,
    scores: Vec<HighScore>,
}

fn date_and_time(timestamp: &str) -> String {
    printable(timestamp).chars().take(16).collect::<String>().replace('T', " ") + " UTC"
}

fn describe(path: &Path) -> String {
    let what = replay::summary(path).map_or("A damaged replay".to_owned(), |summary| {
        let mode = match summary.mode {
            Mode::Bunnyroids { .. } => "Bunnyroids",
            Mode::Fighters(_) => "Rocket Fighters",
            Mode::Explore => "Explore",
        };
        format!("{mode} in {},  {} long", summary.level_name, clock_time(summary.ticks))
    });
    let time = path
        .metadata()
        .and_then(|file| file.modified())
        .map(|time| humantime::format_rfc3339_seconds(time).to_string());
    format!("{what},  {}", date_and_time(&time.unwrap_or_default()))
}

impl Lists {
    /// Returns a message for each score that could not be read.
    pub fn refresh(&mut self, storage: &Storage) -> Vec<String> {
        self.replays =
            storage.replays.list().into_iter().map(|path| (path.clone(), describe(&path))).collect();
        let errors;
        (self.scores, errors) = storage.scores.load();
        errors
    }

    pub fn replays(&self, ui: &mut Ui, storage: &Storage) -> Option<MenuAction> {
        ui.label(format!("Your latest games are recorded in {}", storage.replays.folder.display()));
        ui.label("To watch any other, copy its file and paste it here.");
        let picked = self.replays.iter().filter(|(_, text)| {
            focusable(default_focus(ui.add_sized([600.0, 28.0], Button::new(text)))).clicked()
        });
        picked.last().map(|(path, _)| MenuAction::start(Source::Replay(path.clone())))
    }

    pub fn scores(&self, ui: &mut Ui) -> Option<MenuAction> {
        let mut picked = None;
        if self.scores.is_empty() {
            ui.label("None yet. Go and pop a bunny.");
        }
        for board in self.scores.chunk_by(|a, b| a.board == b.board) {
            ui.label(RichText::new(visual_order(&board[0].board)).size(20.0).color(BLUE));
            egui::Grid::new(&board[0].board).min_col_width(72.0).show(ui, |ui| {
                for heading in ["Place", "Points", "Wave", "Name", "When"] {
                    ui.label(RichText::new(heading).size(13.0));
                }
                ui.end_row();
                for (score, rank) in board.iter().zip(1..=TOP) {
                    ui.label(rank.to_string());
                    ui.label(RichText::new(score.points.to_string()).color(GOLD));
                    ui.label(score.wave.to_string());
                    ui.label(visual_order(&elided(ui.painter(), &clean_name(&score.name), 16.0, 170.0)));
                    ui.label(date_and_time(&score.time));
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
