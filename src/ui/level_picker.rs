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
use crate::level;
use crate::render::{DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::storage::{Storage, files_in};
use crate::view::hud::{GOLD, label};
use crate::view::{empty_frame, static_scene};

const SIZE: [u32; 2] = [424, 238];
const MAX_LEVELS: usize = 60;

pub struct LevelPicker {
    levels: Vec<PathBuf>,
    thumbnails: BTreeMap<PathBuf, TextureHandle>,
    finished: Option<Receiver<(PathBuf, ColorImage)>>,
    workers: Vec<JoinHandle<()>>,
    device: DeviceOptions,
}

fn name_of(level: &Path) -> String {
    level.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches(BUILT_IN).to_owned()
}

impl LevelPicker {
    pub fn new(device: DeviceOptions) -> Self {
        Self {
            levels: Vec::new(),
            thumbnails: BTreeMap::new(),
            finished: None,
            workers: Vec::new(),
            device: DeviceOptions { renderdoc: false, ..device },
        }
    }

    /// The built-in levels, then the user's: those in their levels folder and in the working directory.
    pub fn refresh(&mut self, storage: &Storage) {
        self.stop();
        let _ = std::fs::create_dir_all(&storage.levels);
        let built_in = level::built_in_levels().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level")));
        let own =
            [storage.levels.clone(), ".".into()].into_iter().flat_map(|folder| files_in(&folder, "level"));
        self.levels = built_in.chain(own).take(MAX_LEVELS).collect();
        let may_have_changed = |level: &&PathBuf| level.is_file() || !self.thumbnails.contains_key(*level);
        let (wanted, device): (Vec<_>, _) =
            (self.levels.iter().filter(may_have_changed).cloned().collect(), self.device.clone());
        let (sender, thumbnails) = sync_channel(0);
        let thread = std::thread::spawn(move || {
            let Some(Ok(mut renderer)) = wanted.first().map(|_| Renderer::off_screen(SIZE, &device)) else {
                return;
            };
            let mut drawn =
                wanted.into_iter().filter_map(|level| Some((thumbnail(&mut renderer, &level).ok()?, level)));
            let _ = drawn.try_for_each(|(thumbnail, level)| sender.send((level, thumbnail)));
        });
        self.finished = Some(thumbnails);
        self.workers.push(thread);
    }

    /// The worker ends when it fails to send its next thumbnail.
    pub fn stop(&mut self) {
        self.finished = None;
        self.workers.retain(|thread| !thread.is_finished());
    }

    /// Shows the levels, `default` first, and returns the one that was picked.
    pub fn pick(&mut self, ui: &mut Ui, default: &str) -> Option<PathBuf> {
        if let Some((level, thumbnail)) = self.finished.as_ref().and_then(|finished| finished.try_recv().ok())
        {
            self.thumbnails
                .insert(level.clone(), ui.ctx().load_texture(name_of(&level), thumbnail, Default::default()));
        }
        self.levels.sort_by_key(|level| name_of(level) != default);
        let mut picked = None;
        for levels in self.levels.chunks(3) {
            ui.horizontal(|ui| {
                for level in levels {
                    if card(ui, &name_of(level), self.thumbnails.get(level)) {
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

fn card(ui: &mut Ui, name: &str, thumbnail: Option<&TextureHandle>) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(218.0, 123.0), Sense::click());
    let response = focusable(default_focus(response));
    ui.painter().rect_filled(rect, 0.0, Color32::from_gray(40));
    match thumbnail {
        Some(thumbnail) => egui::Image::new(thumbnail).paint_at(ui, rect),
        None => egui::Spinner::new().paint_at(ui, Rect::from_center_size(rect.center(), vec2(28.0, 28.0))),
    }
    let strip = rect.with_min_y(rect.bottom() - 24.0);
    ui.painter().rect_filled(strip, 0.0, Color32::from_black_alpha(170));
    label(&ui.painter_at(strip), strip.center(), Align2::CENTER_CENTER, name, 16.0, Color32::WHITE);
    if response.has_focus() || response.hovered() {
        let colour = if response.has_focus() { GOLD } else { Color32::WHITE };
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, colour), StrokeKind::Inside);
    }
    response.clicked()
}

/// The view from the level's start.
fn thumbnail(renderer: &mut Renderer, file: &Path) -> Result<ColorImage> {
    let level = level::load(level::files_for(file)).level;
    let camera = Camera {
        eye: level.body.eye_at(level.starts[0].position),
        aim: level.starts[0].aim,
        ..Camera::default()
    };
    renderer.draw(
        &Arc::new(static_scene(&level, None)),
        &empty_frame(&level, camera),
        &Options::of(Quality::Low),
    )?;
    Ok(ColorImage::from_rgb(SIZE.map(|side| side as usize), &renderer.read_back()?))
}
