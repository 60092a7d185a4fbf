//! The levels to pick from, each with a picture that a second renderer draws in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{Align2, Color32, ColorImage, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, vec2};

use super::focus::{first, stop};
use crate::app::store::{Store, files_in};
use crate::assets::BUILT_IN;
use crate::level;
use crate::render::{DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::view::hud::{GOLD, label};
use crate::view::{empty_frame, static_scene};

const SIZE: [u32; 2] = [424, 238];
const MAX_LEVELS: usize = 60;

pub struct Shelf {
    levels: Vec<PathBuf>,
    pictures: BTreeMap<PathBuf, TextureHandle>,
    drawn: Option<Receiver<(PathBuf, ColorImage)>>,
    painters: Vec<JoinHandle<()>>,
    startup: DeviceOptions,
}

fn name_of(level: &Path) -> String {
    level.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches(BUILT_IN).to_owned()
}

impl Shelf {
    pub fn new(startup: DeviceOptions) -> Self {
        Self {
            levels: Vec::new(),
            pictures: BTreeMap::new(),
            drawn: None,
            painters: Vec::new(),
            startup: DeviceOptions { renderdoc: false, ..startup },
        }
    }

    /// The built-in levels, then the user's: those in their levels folder and in the working directory.
    pub fn refresh(&mut self, store: &Store) {
        self.stop();
        let _ = std::fs::create_dir_all(store.levels_folder());
        let built_in = level::built_in_levels().map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level")));
        let own =
            [store.levels_folder(), ".".into()].into_iter().flat_map(|folder| files_in(&folder, "level"));
        self.levels = built_in.chain(own).take(MAX_LEVELS).collect();
        let may_have_changed = |level: &&PathBuf| level.is_file() || !self.pictures.contains_key(*level);
        let (wanted, startup): (Vec<_>, _) =
            (self.levels.iter().filter(may_have_changed).cloned().collect(), self.startup.clone());
        let (sender, pictures) = sync_channel(0);
        let thread = std::thread::spawn(move || {
            let Some(Ok(mut renderer)) = wanted.first().map(|_| Renderer::off_screen(SIZE, &startup)) else {
                return;
            };
            let mut drawn =
                wanted.into_iter().filter_map(|level| Some((picture(&mut renderer, &level).ok()?, level)));
            let _ = drawn.try_for_each(|(picture, level)| sender.send((level, picture)));
        });
        self.drawn = Some(pictures);
        self.painters.push(thread);
    }

    /// The thread ends at its next picture, which nobody will take.
    pub fn stop(&mut self) {
        self.drawn = None;
        self.painters.retain(|thread| !thread.is_finished());
    }

    /// Shows the levels, `usual` first, and returns the one that was picked.
    pub fn pick(&mut self, ui: &mut Ui, usual: &str) -> Option<PathBuf> {
        if let Some((level, picture)) = self.drawn.as_ref().and_then(|drawn| drawn.try_recv().ok()) {
            self.pictures
                .insert(level.clone(), ui.ctx().load_texture(name_of(&level), picture, Default::default()));
        }
        self.levels.sort_by_key(|level| name_of(level) != usual);
        let mut picked = None;
        for levels in self.levels.chunks(3) {
            ui.horizontal(|ui| {
                for level in levels {
                    if card(ui, &name_of(level), self.pictures.get(level)) {
                        picked = Some(level.clone());
                    }
                }
            });
        }
        picked
    }
}

/// The other thread must not be inside Vulkan when the process ends.
impl Drop for Shelf {
    fn drop(&mut self) {
        self.stop();
        for thread in self.painters.drain(..) {
            let _ = thread.join();
        }
    }
}

fn card(ui: &mut Ui, name: &str, picture: Option<&TextureHandle>) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(218.0, 123.0), Sense::click());
    let response = stop(first(response));
    ui.painter().rect_filled(rect, 0.0, Color32::from_gray(40));
    match picture {
        Some(picture) => egui::Image::new(picture).paint_at(ui, rect),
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
fn picture(renderer: &mut Renderer, file: &Path) -> Result<ColorImage> {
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
    Ok(ColorImage::from_rgb(SIZE.map(|side| side as usize), &renderer.picture()?))
}
