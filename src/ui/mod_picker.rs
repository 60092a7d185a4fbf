//! The mods to choose from for a new game: the built-in ones, and the user's own.

use std::path::{Path, PathBuf};

use egui::{Align2, Button, Checkbox, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::{MenuAction, Page};
use crate::assets::BUILT_IN;
use crate::assets::text::printable;
use crate::level;
use crate::rules::Outline;
use crate::session::{Source, level_name};
use crate::storage::{files_in, folders_under};
use crate::view::hud::{elided, visual_order};

const MAX_LISTED: usize = 120;
const MAX_FOLDER_DEPTH: u32 = 2;
const WIDTH: f32 = 600.0;
const BUTTON: egui::Vec2 = egui::vec2(190.0, 30.0);

struct Entry {
    file: PathBuf,
    name: String,
    outline: Outline,
}

/// In each method, `section` is the name of the mode's table in the rules.
#[derive(Default)]
pub struct ModPicker {
    entries: Vec<Entry>,
    /// In the order in which they were ticked, and will apply. They last until the window closes.
    chosen: Vec<PathBuf>,
}

fn one_line(ui: &Ui, text: &str, size: f32, width: f32) -> RichText {
    RichText::new(visual_order(&elided(ui.painter(), text, size, width))).size(size)
}

impl ModPicker {
    /// `folder` has the user's own.
    pub fn refresh(&mut self, folder: &Path) {
        let _ = std::fs::create_dir_all(folder);
        let built_in = level::built_in_mods().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.toml")));
        let own = folders_under(folder, MAX_FOLDER_DEPTH).into_iter().flat_map(|it| files_in(&it, "toml"));
        // macOS leaves a hidden twin of each file in a zip.
        let own = own.filter(|file| !level_name(file).starts_with('.'));
        let entry = |file: PathBuf| Entry {
            name: printable(&level_name(&file)),
            outline: level::outline_of_mod(&file),
            file,
        };
        self.entries = built_in.chain(own).take(MAX_LISTED).map(entry).collect();
    }

    fn chosen_for(&self, section: &str) -> Vec<&Entry> {
        let chosen = self.chosen.iter().filter_map(|file| self.entries.iter().find(|it| it.file == *file));
        chosen.filter(|entry| entry.outline.concerns(section)).collect()
    }

    pub fn files_for(&self, section: &str) -> Vec<PathBuf> {
        self.chosen_for(section).iter().map(|entry| entry.file.clone()).collect()
    }

    /// Shows `page`, and beside its heading a button that leads to the list. A game that it starts gets the chosen mods.
    pub fn with_button(
        &self,
        ui: &mut Ui,
        section: &'static str,
        page: impl FnOnce(&mut Ui) -> Option<MenuAction>,
    ) -> Option<MenuAction> {
        let chosen = self.chosen_for(section);
        let text = match chosen[..] {
            [] => "Mods: none".to_owned(),
            [only] => format!("Mod: {}", only.name),
            _ => format!("Mods: {}", chosen.len()),
        };
        let button = Button::new(one_line(ui, &text, 16.0, BUTTON.x - 24.0)).selected(!chosen.is_empty());
        let corner = Align2::RIGHT_TOP.anchor_size(ui.max_rect().right_top(), BUTTON);
        let is_opened = focusable(ui.place(corner, button)).clicked();
        let mut action = page(ui);
        if let Some(MenuAction::Start(config)) = &mut action
            && let Source::Local(local) = &mut config.source
        {
            local.mods = self.files_for(section);
        }
        action.or(is_opened.then_some(MenuAction::Open(Page::Mods(section))))
    }

    pub fn show_list(&mut self, ui: &mut Ui, section: &str, folder: &Path) {
        ui.vertical(|ui| {
            for Entry { file, name, outline } in self.entries.iter().filter(|it| it.outline.concerns(section))
            {
                let mut is_chosen = self.chosen.contains(file);
                let checkbox = Checkbox::new(&mut is_chosen, one_line(ui, name, 18.0, WIDTH));
                if focusable(default_focus(ui.add(checkbox))).changed() {
                    self.chosen.retain(|chosen| chosen != file);
                    self.chosen.extend(is_chosen.then(|| file.clone()));
                }
                ui.indent(file, |ui| ui.label(one_line(ui, &outline.description, 14.0, WIDTH)));
            }
        });
        ui.separator();
        ui.label(format!(
            "They apply in the order that you tick them. Keep your own in {}",
            folder.display()
        ));
    }
}
