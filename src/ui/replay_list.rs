//! The page that lists the replays, to watch, keep, rename or delete.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Button, Key, Ui};

use super::focus::{default_focus, focusable};
use super::notices::Notices;
use super::widgets::{local_time, text_field};
use super::{MenuAction, results};
use crate::replay::{self, ReplayInfo};
use crate::session::Source;
use crate::storage::RecentReplays;
use crate::view::hud::{clock_time, elided, visual_order};

const WIDTH: f32 = 420.0;
const HEIGHT: f32 = 46.0;

struct Entry {
    path: PathBuf,
    modified: SystemTime,
    /// The mode, the level and the result.
    summary: String,
    /// Empty unless the game was modded.
    mods: String,
}

/// What is being done to one replay.
enum Edit {
    Renaming(String),
    /// It takes a second press.
    Deleting,
}

#[derive(Default)]
pub struct ReplayList {
    /// Newest first.
    entries: Vec<Entry>,
    edit: Option<(usize, Edit)>,
    /// For the frame in which its field first shows.
    focuses_name: bool,
}

fn summary(info: &ReplayInfo) -> String {
    let result = info.last.as_ref().and_then(results::summary).map(|result| format!(": {result}"));
    format!(
        "{} in {}, {}{}",
        info.mode.info().title,
        info.level_name,
        clock_time(info.ticks),
        result.unwrap_or_default()
    )
}

impl Entry {
    fn read(path: PathBuf) -> Self {
        let modified = path.metadata().and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        let (summary, mods) = match replay::summary(&path) {
            Ok(info) if info.mods.is_empty() => (summary(&info), String::new()),
            Ok(info) => (summary(&info), format!("Modded: {}   ", info.mods.join(", "))),
            Err(_) => ("A damaged replay".to_owned(), String::new()),
        };
        Self { path, modified, summary, mods }
    }
}

impl ReplayList {
    pub fn refresh(&mut self, replays: &RecentReplays) {
        *self = Self { entries: replays.list().into_iter().map(Entry::read).collect(), ..Self::default() };
        self.entries.sort_by_key(|entry| Reverse(entry.modified));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        replays: &RecentReplays,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        ui.label(format!("Your latest games, and those that you keep, are in {}", replays.folder.display()));
        ui.label("To watch any other, copy its file and paste it here.");
        let (mut watched, mut change) = (None, None);
        for index in 0..self.entries.len() {
            ui.horizontal(|ui| {
                if self.watch_or_name(ui, index) {
                    watched = Some(MenuAction::start(Source::Replay(self.entries[index].path.clone())));
                }
                change = self.tools(ui, index, replays).or(change.take());
            });
        }
        match change {
            Some(Ok(())) => self.refresh(replays),
            Some(Err(error)) => notices.warn(&error),
            None => {}
        }
        watched
    }

    /// Returns whether it is to be watched.
    fn watch_or_name(&mut self, ui: &mut Ui, index: usize) -> bool {
        if let Some((_, Edit::Renaming(name))) = self.edit.as_mut().filter(|(edited, _)| *edited == index) {
            let field =
                focusable(ui.add_sized([WIDTH, HEIGHT], text_field(name).char_limit(60).hint_text("A name")));
            if std::mem::take(&mut self.focuses_name) {
                field.request_focus();
            }
            return false;
        }
        let Entry { path, modified, summary, mods } = &self.entries[index];
        let name = given_name(path);
        let lines = [summary.clone(), format!("{}   {mods}{name}", local_time(*modified))];
        let text = lines
            .map(|line| visual_order(&elided(ui.painter(), line.trim_end(), 16.0, WIDTH - 24.0)))
            .join("\n");
        focusable(default_focus(ui.add_sized([WIDTH, HEIGHT], Button::new(text)))).clicked()
    }

    /// Returns the result of a change to the files, if there was one.
    fn tools(&mut self, ui: &mut Ui, index: usize, replays: &RecentReplays) -> Option<Result<(), String>> {
        let path = &self.entries[index].path;
        let edit = self.edit.as_ref().filter(|(edited, _)| *edited == index).map(|(_, edit)| edit);
        let (is_kept, is_entered) =
            (RecentReplays::is_kept(path), ui.input(|input| input.key_pressed(Key::Enter)));
        let texts = [
            if is_kept { "Kept" } else { "Keep" },
            if matches!(edit, Some(Edit::Renaming(_))) { "Save" } else { "Rename" },
            if matches!(edit, Some(Edit::Deleting)) { "Sure?" } else { "Delete" },
        ];
        let [keep, rename, delete] =
            texts.map(|text| focusable(ui.add_sized([72.0, HEIGHT], Button::new(text))));
        match edit {
            Some(Edit::Deleting) if delete.clicked() => {
                return Some(
                    std::fs::remove_file(path)
                        .map_err(|error| format!("Cannot delete {}: {error}", path.display())),
                );
            }
            _ if delete.clicked() => self.edit = Some((index, Edit::Deleting)),
            _ if keep.clicked() => return Some(replays.rename(path, &RecentReplays::name_to_keep(path))),
            Some(Edit::Renaming(name)) if rename.clicked() || is_entered => {
                rename.request_focus();
                return Some(replays.rename(path, name));
            }
            _ if rename.clicked() => {
                let name = given_name(path);
                self.edit = Some((index, Edit::Renaming(name)));
                self.focuses_name = true;
            }
            _ => {}
        }
        None
    }
}

/// Empty until the replay is kept.
fn given_name(path: &Path) -> String {
    if RecentReplays::is_kept(path) { RecentReplays::name_to_keep(path) } else { String::new() }
}

#[test]
fn the_replay_of_a_modded_game_is_listed_with_its_mods() {
    use crate::session::{GameConfig, LocalConfig, Purpose, Session};
    let folder = tempfile::tempdir().unwrap();
    let listed = |mods| {
        let path = folder.path().join("a.replay");
        let explore = GameConfig::explore("arena".into()).local().unwrap().clone();
        let config = GameConfig { record: Some(path.clone()), ..LocalConfig { mods, ..explore }.into() };
        assert!(
            Session::start(&config, Purpose::Batch, |_, _| Ok(())).unwrap().simulation.finish_recordings()
        );
        Entry::read(path).mods
    };
    assert_eq!(listed(Vec::new()), "");
    assert_eq!(listed(vec!["low-gravity".into()]).trim_end(), "Modded: low-gravity");
}
