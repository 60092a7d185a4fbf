//! The levels to pick from, each with its thumbnail.

use std::path::{Path, PathBuf};

use egui::{Color32, Sense, Stroke, StrokeKind, Ui, vec2};

use super::focus::{default_focus, focusable};
use super::thumbnails::Thumbnails;
use crate::assets::BUILT_IN;
use crate::level;
use crate::render::DeviceOptions;
use crate::session::level_name;
use crate::storage::{Storage, files_in, folders_under};
use crate::view::hud::GOLD;

const CARD: egui::Vec2 = vec2(218.0, 123.0);
const MAX_LEVELS: usize = 120;
const MAX_FOLDER_DEPTH: u32 = 3;

pub struct LevelPicker {
    levels: Vec<PathBuf>,
    pub thumbnails: Thumbnails,
}

impl LevelPicker {
    pub fn new(device: DeviceOptions) -> Self {
        Self { levels: Vec::new(), thumbnails: Thumbnails::new(device) }
    }

    /// The built-in levels, then the user's: those under their levels folder and in the working directory.
    /// A glTF file or a zip is listed once the worker has found a level in it.
    pub fn refresh(&mut self, storage: &Storage) {
        let _ = std::fs::create_dir_all(&storage.levels);
        let built_in = level::built_in_levels().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level")));
        let folders = [folders_under(&storage.levels, MAX_FOLDER_DEPTH), vec![".".into()]].concat();
        let own = |extension| folders.iter().flat_map(move |folder| files_in(folder, extension));
        self.levels = built_in.chain(own("level")).take(MAX_LEVELS).collect();
        let candidates = own("glb").chain(own("gltf")).chain(own("zip")).collect();
        self.thumbnails.start(&self.levels, candidates, MAX_LEVELS - self.levels.len());
    }

    /// Shows one level, with buttons that go to its neighbours, of which `first` lead. Returns whether one was pressed.
    pub fn step_through(&mut self, ui: &mut Ui, level: &mut PathBuf, first: &[&str]) -> bool {
        self.levels.extend(self.thumbnails.poll(ui));
        self.levels.sort_by_cached_key(|level| {
            let own = level_name(level);
            first.iter().position(|&name| name == own).unwrap_or(usize::MAX)
        });
        let built_in = (!level.is_file()).then(|| level_name(level));
        let is_same =
            |other: &PathBuf| other == level || built_in.as_ref().is_some_and(|it| *it == level_name(other));
        let (index, count) = (self.levels.iter().position(is_same), self.levels.len());
        let (rect, _) = ui.allocate_exact_size(CARD, Sense::hover());
        self.thumbnails.paint(ui, rect, index.map_or(level, |index| &self.levels[index]));
        let steps = ui.horizontal(|ui| {
            let mut is_pressed =
                |text| focusable(ui.add_sized([105.0, 26.0], egui::Button::new(text))).clicked();
            usize::from(is_pressed("Previous")) * count.saturating_sub(1) + usize::from(is_pressed("Next"))
        });
        let next =
            (steps.inner > 0 && count > 0).then(|| index.map_or(0, |index| (index + steps.inner) % count));
        next.inspect(|&next| level.clone_from(&self.levels[next])).is_some()
    }

    /// Shows the levels, `default` first, and returns the one that was picked.
    pub fn pick(&mut self, ui: &mut Ui, default: &str) -> Option<PathBuf> {
        self.levels.extend(self.thumbnails.poll(ui));
        self.levels.sort_by_key(|level| level_name(level) != default);
        let mut picked = None;
        for levels in self.levels.chunks(3) {
            ui.horizontal(|ui| {
                for level in levels {
                    if self.card(ui, level) {
                        picked = Some(level.clone());
                    }
                }
            });
        }
        picked
    }

    fn card(&self, ui: &mut Ui, level: &Path) -> bool {
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        let response = focusable(default_focus(response));
        self.thumbnails.paint(ui, rect, level);
        if response.has_focus() || response.hovered() {
            let colour = if response.has_focus() { GOLD } else { Color32::WHITE };
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, colour), StrokeKind::Inside);
        }
        response.clicked()
    }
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
    assert!(picker.levels.iter().any(|level| level.ends_with("mine/old/deep.level")));
}
