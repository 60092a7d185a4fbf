//! The levels to pick from, each with a thumbnail that a second renderer draws in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{Align2, Color32, ColorImage, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, vec2};

use super::focus::{default_focus, focusable};
use crate::assets::BUILT_IN;
use crate::level::{self, Credits};
use crate::render::{DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::session::level_name;
use crate::storage::{Storage, files_in, folders_under};
use crate::view::hud::{GOLD, PALE, elided, label};
use crate::view::{Cast, empty_frame, static_scene};

const SIZE: [u32; 2] = [424, 238];
const CARD: egui::Vec2 = vec2(218.0, 123.0);
const MAX_LEVELS: usize = 120;
const MAX_FOLDER_DEPTH: u32 = 3;

type Thumbnail<Picture> = (Picture, Credits);

pub struct LevelPicker {
    levels: Vec<PathBuf>,
    thumbnails: BTreeMap<PathBuf, Thumbnail<TextureHandle>>,
    /// From the worker: a scene or a zip that holds a level, or a level with its thumbnail.
    found: Option<Receiver<(PathBuf, Option<Thumbnail<ColorImage>>)>>,
    workers: Vec<JoinHandle<Option<()>>>,
    device: DeviceOptions,
}

impl LevelPicker {
    pub fn new(device: DeviceOptions) -> Self {
        Self {
            levels: Vec::new(),
            thumbnails: BTreeMap::new(),
            found: None,
            workers: Vec::new(),
            device: DeviceOptions { renderdoc: false, ..device },
        }
    }

    /// The built-in levels, then the user's: those under their levels folder and in the working directory.
    /// A glTF file or a zip is listed once the worker has found a level in it.
    pub fn refresh(&mut self, storage: &Storage) {
        self.stop();
        let _ = std::fs::create_dir_all(&storage.levels);
        let built_in = level::built_in_levels().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level")));
        let folders = [folders_under(&storage.levels, MAX_FOLDER_DEPTH), vec![".".into()]].concat();
        let own = |extension| folders.iter().flat_map(move |folder| files_in(folder, extension));
        self.levels = built_in.chain(own("level")).take(MAX_LEVELS).collect();
        let scenes: Vec<_> = own("glb").chain(own("gltf")).chain(own("zip")).collect();
        let may_have_changed = |level: &&PathBuf| level.is_file() || !self.thumbnails.contains_key(*level);
        let mut wanted: Vec<_> = self.levels.iter().filter(may_have_changed).cloned().collect();
        let (device, room) = (self.device.clone(), MAX_LEVELS - self.levels.len());
        let (sender, found) = sync_channel(0);
        let thread = std::thread::spawn(move || -> Option<()> {
            for scene in scenes.into_iter().filter(|scene| level::holds_level(scene)).take(room) {
                sender.send((scene.clone(), None)).ok()?;
                wanted.push(scene);
            }
            let mut renderer = wanted.first().and_then(|_| Renderer::off_screen(SIZE, &device).ok())?;
            let mut drawn =
                wanted.into_iter().filter_map(|level| Some((thumbnail(&mut renderer, &level).ok()?, level)));
            drawn.try_for_each(|(thumbnail, level)| sender.send((level, Some(thumbnail))).ok())
        });
        self.found = Some(found);
        self.workers.push(thread);
    }

    /// The worker ends when it fails to send its next thumbnail.
    pub fn stop(&mut self) {
        self.found = None;
        self.workers.retain(|thread| !thread.is_finished());
    }

    fn take_found(&mut self, ui: &Ui) {
        match self.found.as_ref().and_then(|found| found.try_recv().ok()) {
            Some((level, Some((picture, credits)))) => {
                let texture = ui.ctx().load_texture(level_name(&level), picture, Default::default());
                self.thumbnails.insert(level, (texture, credits));
            }
            Some((scene, None)) => self.levels.push(scene),
            None => {}
        }
    }

    /// Shows one level, with buttons that go to its neighbours, of which `first` lead. Returns whether one was pressed.
    pub fn step_through(&mut self, ui: &mut Ui, level: &mut PathBuf, first: &[&str]) -> bool {
        self.take_found(ui);
        self.levels.sort_by_key(|level| {
            first.iter().position(|&name| name == level_name(level)).unwrap_or(usize::MAX)
        });
        let is_same =
            |other: &PathBuf| other == level || (!level.is_file() && level_name(other) == level_name(level));
        let (index, count) = (self.levels.iter().position(is_same), self.levels.len());
        let thumbnail = index.and_then(|index| self.thumbnails.get(&self.levels[index]));
        let (rect, _) = ui.allocate_exact_size(CARD, Sense::hover());
        paint_card(ui, rect, &level_name(level), thumbnail);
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
        self.take_found(ui);
        self.levels.sort_by_key(|level| level_name(level) != default);
        let mut picked = None;
        for levels in self.levels.chunks(3) {
            ui.horizontal(|ui| {
                for level in levels {
                    if card(ui, &level_name(level), self.thumbnails.get(level)) {
                        picked = Some(level.clone());
                    }
                }
            });
        }
        picked
    }
}

/// A worker must not be in a Vulkan call when the process exits.
impl Drop for LevelPicker {
    fn drop(&mut self) {
        self.stop();
        for thread in self.workers.drain(..) {
            let _ = thread.join();
        }
    }
}

fn paint_card(ui: &Ui, rect: Rect, name: &str, thumbnail: Option<&Thumbnail<TextureHandle>>) {
    ui.painter().rect_filled(rect, 0.0, Color32::from_gray(40));
    match thumbnail {
        Some((picture, _)) => egui::Image::new(picture).paint_at(ui, rect),
        None => egui::Spinner::new().paint_at(ui, Rect::from_center_size(rect.center(), vec2(28.0, 28.0))),
    }
    let Credits { title, author } = thumbnail.map(|(_, credits)| credits.clone()).unwrap_or_default();
    let strip = rect.with_min_y(rect.bottom() - if author.is_some() { 38.0 } else { 24.0 });
    ui.painter().rect_filled(strip, 0.0, Color32::from_black_alpha(170));
    let line = |text: &str, below: f32, size, colour| {
        let text = elided(ui.painter(), text, size, rect.width() - 8.0);
        label(
            ui.painter(),
            strip.center_top() + vec2(0.0, below),
            Align2::CENTER_CENTER,
            &text,
            size,
            colour,
        );
    };
    line(title.as_deref().unwrap_or(name), 12.0, 16.0, Color32::WHITE);
    author.inspect(|author| line(&format!("by {author}"), 29.0, 12.0, PALE));
}

fn card(ui: &mut Ui, name: &str, thumbnail: Option<&Thumbnail<TextureHandle>>) -> bool {
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    let response = focusable(default_focus(response));
    paint_card(ui, rect, name, thumbnail);
    if response.has_focus() || response.hovered() {
        let colour = if response.has_focus() { GOLD } else { Color32::WHITE };
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, colour), StrokeKind::Inside);
    }
    response.clicked()
}

/// The view from the level's start.
fn thumbnail(renderer: &mut Renderer, file: &Path) -> Result<Thumbnail<ColorImage>> {
    let level = level::load(level::files_for(file)).level;
    let camera = Camera {
        eye: level.body.eye_at(level.starts[0].position),
        aim: level.starts[0].aim,
        ..Camera::default()
    };
    renderer.draw(
        &Arc::new(static_scene(&level, &Cast::default())),
        &empty_frame(&level, camera),
        &Options::of(Quality::Low),
    )?;
    Ok((ColorImage::from_rgb(SIZE.map(|side| side as usize), &renderer.read_back()?), level.credits))
}

#[test]
fn sub_folders_are_searched_and_a_gltf_file_or_a_zip_is_listed_only_if_it_holds_a_level() {
    use crate::assets::tests::Gltf;
    let home = tempfile::tempdir().unwrap();
    let storage = Storage::at(home.path());
    std::fs::create_dir_all(&storage.levels).unwrap();
    std::fs::write(storage.levels.join("chair.glb"), Gltf::square().glb()).unwrap();
    std::fs::write(storage.levels.join("Yard.GLB"), Gltf::level([1.0; 3]).glb()).unwrap();
    let bundle = crate::assets::Bundle::of(&[("a.level", b"world flat")]);
    let kept = ["../pit", "../pit"].map(|name| storage.keep_level(name, &bundle).unwrap());
    assert!(kept[0] == kept[1] && kept[0].parent() == Some(&*storage.levels));
    std::fs::write(storage.levels.join("photos.zip"), "PK").unwrap();
    std::fs::create_dir_all(storage.levels.join("mine/old")).unwrap();
    std::fs::write(storage.levels.join("mine/old/deep.level"), "").unwrap();
    let mut picker = LevelPicker::new(DeviceOptions { gpu: Some("none".into()), ..DeviceOptions::default() });
    picker.refresh(&storage);
    let found: Vec<_> = picker.found.take().unwrap().iter().map(|(level, _)| level_name(&level)).collect();
    assert_eq!(found, ["Yard", "---pit-1"]);
    assert!(picker.levels.iter().any(|level| level.ends_with("mine/old/deep.level")));
}
