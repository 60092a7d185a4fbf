//! The page that lists the earlier versions of the level in the editor.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{RichText, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use super::widgets::local_time;
use crate::assets::text;
use crate::storage::{BackupReason, Backups};
use crate::view::hud::{GOLD, grouped};

struct Entry {
    path: PathBuf,
    reason: BackupReason,
    modified: SystemTime,
    lines: usize,
    /// Whether the level's file is just like it now.
    is_current: bool,
}

pub struct BackupList(Vec<Entry>);

impl BackupList {
    pub fn read(backups: &Backups, level: &Path) -> Self {
        let current = std::fs::read(level).ok();
        let entries = backups.list(level).into_iter().filter_map(|backup| {
            let bytes = std::fs::read(&backup.path).ok()?;
            Some(Entry {
                reason: backup.reason,
                modified: backup.path.metadata().and_then(|file| file.modified()).ok()?,
                lines: text::decode(&bytes).lines().count(),
                is_current: Some(bytes) == current,
                path: backup.path,
            })
        });
        Self(entries.collect())
    }

    pub fn show(&self, ui: &mut Ui) -> Option<MenuAction> {
        ui.label(if self.0.is_empty() {
            "None has been kept yet."
        } else {
            "Restoring one loses nothing: the level as it is now joins this list."
        });
        let mut chosen = None;
        egui::Grid::new("backups").min_col_width(140.0).spacing([30.0, 7.0]).show(ui, |ui| {
            for entry in &self.0 {
                ui.label(local_time(entry.modified));
                ui.label(match entry.reason {
                    BackupReason::Opened => "As it was opened",
                    BackupReason::Deletion => "Before a large deletion",
                    BackupReason::Restore => "Before a restore",
                });
                let plural = if entry.lines == 1 { "" } else { "s" };
                ui.label(RichText::new(format!("{} line{plural}", grouped(entry.lines as u32))).color(GOLD));
                if entry.is_current {
                    ui.label("As it is now");
                } else if focusable(default_focus(ui.button("Restore"))).clicked() {
                    chosen = Some(MenuAction::Restore(entry.path.clone()));
                }
                ui.end_row();
            }
        });
        chosen
    }
}
