//! The levels to pick from, each with its thumbnail.

use std::path::{Path, PathBuf};

use egui::{Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::focus::{default_focus, focusable};
use super::pictures::is_built_in_level;
use super::thumbnails::Thumbnails;
use super::widgets::{button, describe};
use crate::assets::BUILT_IN;
use crate::assets::text::printable;
use crate::editor::is_editable;
use crate::level;
use crate::render::DeviceOptions;
use crate::session::level_name;
use crate::storage::{Storage, files_in, folders_under};
use crate::view::hud::{GOLD, backed_label, elided};

const CARD: egui::Vec2 = vec2(218.0, 123.0);
const MAX_LEVELS: usize = 240;
const MAX_FOLDER_DEPTH: u32 = 3;

pub enum LevelChoice {
    Level(PathBuf),
    ShowAll,
}

pub struct LevelPicker {
    levels: Vec<PathBuf>,
    /// The files that may hold more.
    candidates: Vec<PathBuf>,
    /// Those of OpenArena, once the player has asked for them.
    installed: Option<Vec<PathBuf>>,
    pub thumbnails: Thumbnails,
}

impl LevelPicker {
    pub fn new(device: DeviceOptions) -> Self {
        Self {
            levels: Vec::new(),
            candidates: Vec::new(),
            installed: None,
            thumbnails: Thumbnails::new(device),
        }
    }

    /// The user's levels, from under their levels folder and in the working directory, and then the built-in ones.
    /// Any other kind of file is listed once the worker has found a level in it.
    pub fn refresh(&mut self, storage: &Storage) {
        let _ = std::fs::create_dir_all(&storage.levels);
        let built_in = level::built_in_levels().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level")));
        let folders = [folders_under(&storage.levels, MAX_FOLDER_DEPTH), vec![".".into()]].concat();
        let own = |extension| folders.iter().flat_map(move |folder| files_in(folder, extension));
        let installed = self.installed.iter().flatten().cloned();
        let room = MAX_LEVELS - level::built_in_levels().count();
        self.levels = own("level").take(room).chain(built_in).chain(installed).take(MAX_LEVELS).collect();
        self.candidates = ["glb", "gltf", "zip", "pk3", "bsp"].into_iter().flat_map(own).collect();
        self.draw_thumbnails();
    }

    fn draw_thumbnails(&mut self) {
        self.thumbnails.start(
            &self.levels,
            self.candidates.clone(),
            MAX_LEVELS.saturating_sub(self.levels.len()),
        );
    }

    /// Takes in a level that the worker has found.
    fn poll(&mut self, ui: &Ui) {
        let found = self.thumbnails.poll(ui).filter(|level| !self.levels.contains(level));
        self.levels.extend(found);
    }

    /// A button that adds OpenArena's maps.
    fn offer_installed(&mut self, ui: &mut Ui) {
        match &self.installed {
            Some(maps) if maps.is_empty() => {
                ui.label("OpenArena was not found. Copy its .pk3 files to your levels folder.");
            }
            None if button(ui, "Find OpenArena's maps").clicked() => {
                self.levels.extend(self.installed.insert(level::installed_maps()).iter().cloned());
                self.draw_thumbnails();
            }
            _ => {}
        }
    }

    /// Takes in what the worker has found, and puts the levels with these names first.
    fn update(&mut self, ui: &Ui, first: &[&str]) {
        self.poll(ui);
        self.levels.sort_by_cached_key(|level| {
            let own = level_name(level);
            first.iter().position(|&name| name == own).unwrap_or(usize::MAX)
        });
    }

    fn index_of(&self, level: &Path) -> Option<usize> {
        let built_in = (!level.is_file() && level.iter().count() == 1).then(|| level_name(level));
        let is_same =
            |other: &PathBuf| other == level || built_in.as_ref().is_some_and(|it| *it == level_name(other));
        self.levels.iter().position(is_same)
    }

    /// Shows one level, with buttons that go to its neighbours and to the page of them all. `first` lead.
    pub fn step_through(&mut self, ui: &mut Ui, level: &Path, first: &[&str]) -> Option<LevelChoice> {
        self.update(ui, first);
        let (index, count) = (self.index_of(level), self.levels.len());
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::hover());
        describe(&response, || format!("Level: {}", level_name(level)));
        self.paint(ui, rect, index.map_or(level, |index| &self.levels[index]));
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            [("Previous", 82.0), ("All", 56.0), ("Next", 72.0)].map(|(text, width)| {
                focusable(ui.add_sized([width, 26.0], egui::Button::new(text))).clicked()
            })
        });
        let step = match row.inner {
            [_, true, _] => return Some(LevelChoice::ShowAll),
            [true, ..] => count.checked_sub(1)?,
            [.., true] => 1,
            _ => return None,
        };
        self.levels.get(index.map_or(0, |index| (index + step) % count)).cloned().map(LevelChoice::Level)
    }

    /// Shows the levels, of which `first` lead, and returns the one that was picked.
    pub fn pick(&mut self, ui: &mut Ui, first: &[&str]) -> Option<PathBuf> {
        self.update(ui, first);
        let picked = self.grid(ui, |_| true);
        self.offer_installed(ui);
        picked
    }

    /// The same for the levels that the editor can open.
    pub fn pick_editable(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        self.poll(ui);
        self.grid(ui, is_editable)
    }

    fn grid(&self, ui: &mut Ui, is_shown: fn(&Path) -> bool) -> Option<PathBuf> {
        let mut picked = None;
        for levels in Vec::from_iter(self.levels.iter().filter(|level| is_shown(level))).chunks(3) {
            ui.horizontal(|ui| {
                for &level in levels {
                    if self.card(ui, level) {
                        picked = Some(level.clone());
                    }
                }
            });
        }
        picked
    }

    /// A level and its zip have one title and one picture, so a file also shows its name.
    fn paint(&self, ui: &Ui, rect: Rect, level: &Path) {
        self.thumbnails.paint(ui, rect, level);
        if let Some(name) = file_name(level) {
            let name = elided(ui.painter(), &name, 12.0, rect.width() - 20.0);
            backed_label(
                ui.painter(),
                rect.left_top() + vec2(10.0, 6.0),
                Align2::LEFT_TOP,
                &name,
                12.0,
                Color32::WHITE,
            );
        }
    }

    fn card(&self, ui: &mut Ui, level: &Path) -> bool {
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        let response = focusable(default_focus(response));
        describe(&response, || file_name(level).unwrap_or_else(|| level_name(level)));
        self.paint(ui, rect, level);
        if response.has_focus() || response.hovered() {
            let colour = if response.has_focus() { GOLD } else { Color32::WHITE };
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, colour), StrokeKind::Inside);
        }
        response.clicked()
    }
}

/// `None` for a built-in level, whose name has no extension or has the prefix.
fn file_name(level: &Path) -> Option<String> {
    let name = level.extension().and(level.file_name())?.to_string_lossy();
    (!is_built_in_level(level)).then(|| printable(&name))
}

#[test]
fn sub_folders_are_searched_and_a_gltf_file_or_a_zip_is_listed_only_if_it_holds_a_level() {
    use crate::assets::tests::Gltf;
    let home = tempfile::tempdir().unwrap();
    let storage = Storage::at(home.path());
    std::fs::create_dir_all(&storage.levels).unwrap();
    std::fs::write(storage.levels.join("chair.glb"), Gltf::square().glb()).unwrap();
    std::fs::write(storage.levels.join("Yard.GLB"), Gltf::level([1.0; 3]).glb()).unwrap();
    let bundle = crate::assets::Shareable::of(&[("a.level", b"world flat")]);
    let kept = ["../pit", "../pit"].map(|name| storage.keep_level(name, &bundle).unwrap());
    assert!(kept[0] == kept[1] && kept[0].parent() == Some(&*storage.levels));
    std::fs::write(storage.levels.join("photos.zip"), "PK").unwrap();
    std::fs::create_dir_all(storage.levels.join("mine/old")).unwrap();
    std::fs::write(storage.levels.join("mine/old/deep.level"), "").unwrap();
    let mut picker = LevelPicker::new(DeviceOptions { gpu: Some("none".into()), ..DeviceOptions::default() });
    picker.refresh(&storage);
    let found: Vec<_> =
        picker.thumbnails.found.take().unwrap().iter().map(|(level, _)| level_name(&level)).collect();
    assert_eq!(found, ["Yard", "---pit-1"]);
    let names = Vec::from_iter(picker.levels.iter().filter_map(|level| file_name(level)));
    assert!(picker.levels[0].ends_with("mine/old/deep.level") && names == ["deep.level"], "{names:?}");
}
