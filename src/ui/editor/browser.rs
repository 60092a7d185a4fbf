//! The models, textures and sounds to build with, as a grid of pictures with folders and a search.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{
    Align2, Color32, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2, vec2,
};

use super::panels::{CELL, cell, grid};
use crate::assets::text::{folded, printable};
use crate::assets::{BUILT_IN, built_in_names, is_model_name};
use crate::editor::{Editor, NO_TEXTURE};
use crate::level::tokens::unquoted;
use crate::level::{Keyword, Suite};
use crate::render::DeviceOptions;
use crate::storage::{folders_under, has_extension};
use crate::ui::thumbnails::{IMAGE_EXTENSIONS, Thumbnails};
use crate::view::hud::{GOLD, PALE, elided, label};

const MAX_DEPTH: u32 = 4;
const MAX_FILES: usize = 20_000;
const SOUND_EXTENSIONS: &[&str] = &["ogg", "wav"];
/// The built-in textures that suit a wall or a floor.
const SURFACES: [&str; 22] = [
    "stone",
    "bricks",
    "cinder",
    "planks",
    "plaster",
    "panel",
    "metal",
    "grate",
    "shingles",
    "paving",
    "cobbles",
    "checker",
    "carpet",
    "hazard",
    "lava",
    "grass",
    "earth",
    "rock",
    "sand",
    "autumn",
    "clay",
    "sandstone",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Models,
    Textures,
    Sounds,
}

impl Shelf {
    fn holds(self, file: &Path) -> bool {
        match self {
            Self::Models => is_model_name(&file.to_string_lossy()),
            Self::Textures => has_extension(file, IMAGE_EXTENSIONS),
            Self::Sounds => has_extension(file, SOUND_EXTENSIONS),
        }
    }

    fn built_in(self) -> Vec<String> {
        match self {
            Self::Textures => SURFACES.map(|name| format!("{name}.png")).into(),
            _ => built_in_names().filter(|name| self.holds(Path::new(name))).map(str::to_owned).collect(),
        }
    }

    /// How many go to a row, the height of one, and how many rows show.
    fn layout(self) -> (usize, f32, f32) {
        match self {
            Self::Models => (2, 76.0, 6.5),
            Self::Textures => (4, 50.0, 3.5),
            Self::Sounds => (1, CELL.y, 16.5),
        }
    }
}

struct Entry {
    file: PathBuf,
    /// From the assets directory, with `/` between folders.
    name: String,
    folded_name: String,
}

impl Entry {
    fn new(file: PathBuf, name: String) -> Self {
        Self { file, folded_name: folded(&name), name }
    }

    /// As a line names it.
    fn written(&self) -> String {
        if self.name.contains(['#', '=']) { format!("\"{}\"", self.name) } else { self.name.clone() }
    }
}

/// The files of one shelf, and those of them that are in view.
struct Listing {
    shelf: Shelf,
    entries: Vec<Entry>,
    search: String,
    /// It is empty, or ends with `/`.
    folder: String,
    /// The folders in `folder`.
    folders: BTreeSet<String>,
    /// Indices into `entries`.
    shown: Vec<usize>,
}

impl Listing {
    /// The level's own files come first.
    fn read(shelf: Shelf, root: Option<&Path>) -> Self {
        let folders = root.into_iter().flat_map(|root| folders_under(root, MAX_DEPTH));
        let files = folders.flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten().flatten());
        let own = files.map(|entry| entry.path()).filter(|file| shelf.holds(file)).filter_map(|file| {
            let name = file.strip_prefix(root?).ok()?.to_str()?.replace('\\', "/");
            (!name.contains(char::is_control)).then(|| Entry::new(file, name))
        });
        let mut entries: Vec<_> = own.take(MAX_FILES).collect();
        entries.sort_by(|a, b| a.folded_name.cmp(&b.folded_name));
        let built_in = shelf.built_in().into_iter().map(|name| format!("{BUILT_IN}{name}"));
        entries.extend(built_in.map(|name| Entry::new(PathBuf::from(&name), name)));
        let (search, folder) = Default::default();
        let mut listing =
            Self { shelf, entries, search, folder, folders: BTreeSet::new(), shown: Vec::new() };
        listing.filter();
        listing
    }

    /// A search looks in every folder, for names that have all of its words.
    fn filter(&mut self) {
        let search = folded(&self.search);
        (self.folders, self.shown) = Default::default();
        for (index, entry) in self.entries.iter().enumerate() {
            if !search.trim().is_empty() {
                let matches = search.split_whitespace().all(|word| entry.folded_name.contains(word));
                self.shown.extend(matches.then_some(index));
            } else if let Some(rest) = entry.name.strip_prefix(&self.folder) {
                match rest.split_once('/') {
                    Some((folder, _)) => _ = self.folders.insert(folder.to_owned()),
                    None => self.shown.push(index),
                }
            }
        }
    }

    fn search_and_folders(&mut self, ui: &mut Ui) {
        let hint = format!("Search {} files", self.entries.len());
        let mut has_changed =
            ui.add(TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(f32::MAX)).changed();
        let up = self.folder.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
        let mut entered = None;
        if !self.folder.is_empty() && self.search.is_empty() {
            let button = egui::Button::new(printable(&format!("Leave {}", self.folder))).truncate();
            entered = ui.add(button).clicked().then(|| self.folder[..up].to_owned());
        }
        let (folders, rows) = (Vec::from_iter(&self.folders), self.folders.len().div_ceil(2));
        ScrollArea::vertical().id_salt("folders").max_height(3.5 * CELL.y).show_rows(
            ui,
            CELL.y,
            rows,
            |ui, rows| {
                grid(ui, folders.iter().skip(2 * rows.start).take(2 * rows.len()), |ui, name| {
                    if cell(ui, &printable(&format!("{name}/")), false) {
                        entered = Some(format!("{}{name}/", self.folder));
                    }
                });
            },
        );
        if let Some(folder) = entered {
            (self.folder, has_changed) = (folder, true);
        }
        if has_changed {
            self.filter();
        }
    }
}

pub struct Browser {
    /// It is read again each time that its shelf opens, or the user comes back from another program.
    listing: Option<Listing>,
    thumbnails: Thumbnails,
}

impl Browser {
    pub fn new(device: DeviceOptions) -> Self {
        Self { listing: None, thumbnails: Thumbnails::small(device) }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, shelf: Shelf) {
        let is_back = ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        self.listing.take_if(|it| it.shelf != shelf || is_back).inspect(|_| self.thumbnails.stop());
        let listing =
            self.listing.get_or_insert_with(|| Listing::read(shelf, editor.assets_folder().as_deref()));
        let (heading, chosen) = match shelf {
            Shelf::Models => ("Models", Some(&editor.brush.model)),
            Shelf::Textures => ("Paint the selection, and new boxes", Some(&editor.brush.texture)),
            Shelf::Sounds => ("Sounds: .ogg and .wav files", editor.brush.sound.as_ref()),
        };
        ui.label(RichText::new(heading).color(GOLD));
        listing.search_and_folders(ui);
        match (shelf, pictures(ui, listing, &mut self.thumbnails, chosen)) {
            (_, None) => {}
            (Shelf::Models, Some(name)) => editor.brush.model = name,
            (Shelf::Textures, Some(name)) => editor.paint(&name),
            (Shelf::Sounds, name) => editor.brush.sound = name,
        }
        match shelf {
            Shelf::Models => {}
            Shelf::Textures if cell(ui, "No texture", editor.brush.texture == NO_TEXTURE) => {
                editor.paint(NO_TEXTURE)
            }
            Shelf::Textures => {}
            Shelf::Sounds => music_buttons(ui, editor),
        }
    }
}

/// Only the rows in view are laid out and get pictures. Returns the name of one that was clicked.
fn pictures(
    ui: &mut Ui,
    listing: &Listing,
    thumbnails: &mut Thumbnails,
    chosen: Option<&String>,
) -> Option<String> {
    let (columns, height, rows_shown) = listing.shelf.layout();
    let gap = ui.spacing().item_spacing;
    let size = vec2((2.0 * CELL.x + 2.0 * gap.x) / columns as f32 - gap.x, height);
    let (rows, room) = (listing.shown.len().div_ceil(columns), rows_shown * (height + gap.y));
    let (mut clicked, mut in_view) = (None, Vec::new());
    let area = ScrollArea::vertical().id_salt((&listing.folder, &listing.search, columns));
    area.max_height(room).min_scrolled_height(room).show_rows(ui, height, rows, |ui, rows| {
        for row in listing.shown.chunks(columns).skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                for entry in row.iter().map(|&index| &listing.entries[index]) {
                    let is_chosen = chosen == Some(&entry.written());
                    if tile(ui, size, entry, listing.shelf, thumbnails, is_chosen) {
                        clicked = Some(entry.written());
                    }
                    in_view.extend((listing.shelf != Shelf::Sounds).then_some(entry.file.as_path()));
                }
            });
        }
    });
    thumbnails.want(&in_view);
    thumbnails.poll(ui);
    clicked
}

/// Returns whether it was clicked.
fn tile(
    ui: &mut Ui,
    size: Vec2,
    entry: &Entry,
    shelf: Shelf,
    thumbnails: &Thumbnails,
    is_chosen: bool,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let name = printable(entry.name.rsplit(['/', ':']).next().unwrap_or_default());
    let strip = if shelf == Shelf::Sounds { rect } else { rect.with_min_y(rect.bottom() - 15.0) };
    if shelf != Shelf::Sounds {
        thumbnails.paint_picture(ui, Rect { max: strip.right_top(), ..rect }, &entry.file);
    }
    ui.painter().rect_filled(strip, 0.0, Color32::from_gray(24));
    let stem = elided(ui.painter(), name.rsplit_once('.').map_or(&name, |it| it.0), 11.0, size.x - 2.0);
    label(ui.painter(), strip.center(), Align2::CENTER_CENTER, &stem, 11.0, PALE);
    if is_chosen {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(2.0, GOLD), StrokeKind::Inside);
    }
    let note = thumbnails.note(&entry.file).unwrap_or_default();
    response.on_hover_text(printable(&format!("{}  {note}", entry.name))).clicked()
}

fn music_buttons(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal_wrapped(|ui| {
        if let Some(file) = editor.brush.sound.clone()
            && cell(ui, "Use as the music", false)
        {
            editor.set_global_with_file(Keyword::Music, &file);
        }
        let chosen = editor
            .global(Keyword::Music)
            .map_or(Some(Suite::default()), |line| Suite::named(unquoted(line.rest())));
        for suite in Suite::ALL {
            if cell(ui, &format!("{suite:?}"), chosen == Some(suite)) {
                let name = (suite != Suite::default()).then(|| suite.name());
                editor.set_global(Keyword::Music, name.as_deref());
            }
        }
    });
}

#[test]
fn a_kit_is_listed_by_folder_and_searched_whole_in_any_case() {
    let root = tempfile::tempdir().unwrap();
    for index in 0..2000 {
        let folder = root.path().join(format!("kit/set {}", index % 10));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("Wäll #{index}.GLB")), "").unwrap();
    }
    std::fs::write(root.path().join("wall.png"), "").unwrap();
    let mut listing = Listing::read(Shelf::Models, Some(root.path()));
    let mut look = |folder: &str, search: &str| {
        (listing.folder, listing.search) = (folder.to_owned(), search.to_owned());
        listing.filter();
        (listing.folders.len(), Vec::from_iter(listing.shown.iter().map(|&it| listing.entries[it].written())))
    };
    assert!(matches!(look("", ""), (1, names) if names.iter().all(|it| it.starts_with(BUILT_IN))));
    assert_eq!(look("kit/", ""), (10, Vec::new()));
    assert_eq!(look("kit/set 3/", "").1.len(), 200);
    assert_eq!(look("kit/set 3/", " 1999 WÄLL").1, ["\"kit/set 9/Wäll #1999.GLB\""]);
}
