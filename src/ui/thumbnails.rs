//! Pictures of levels and models, which a second renderer draws in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{Align2, Color32, ColorImage, Rect, TextureHandle, Ui, vec2};

use crate::level;
use crate::render::{DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::session::level_name;
use crate::view::hud::{PALE, elided, label};
use crate::view::{Cast, empty_frame, static_scene};

const SIZE: [u32; 2] = [424, 238];

pub(super) struct Thumbnail<Picture> {
    picture: Picture,
    title: Option<String>,
    /// A level's author, or a model's size.
    note: Option<String>,
}

pub struct Thumbnails {
    drawn: BTreeMap<PathBuf, Thumbnail<TextureHandle>>,
    /// From the worker: a candidate that holds a level, or a file with its thumbnail.
    pub(super) found: Option<Receiver<(PathBuf, Option<Thumbnail<ColorImage>>)>>,
    workers: Vec<JoinHandle<Option<()>>>,
    device: DeviceOptions,
}

impl Thumbnails {
    pub fn new(device: DeviceOptions) -> Self {
        let device = DeviceOptions { renderdoc: false, ..device };
        Self { drawn: BTreeMap::new(), found: None, workers: Vec::new(), device }
    }

    /// Draws the files, and then up to `room` of the `candidates`, if they hold levels.
    pub fn start(&mut self, files: &[PathBuf], candidates: Vec<PathBuf>, room: usize) {
        self.stop();
        let may_have_changed = |file: &&PathBuf| file.is_file() || !self.drawn.contains_key(*file);
        let mut wanted: Vec<_> = files.iter().filter(may_have_changed).cloned().collect();
        let (device, (sender, found)) = (self.device.clone(), sync_channel(0));
        let thread = std::thread::spawn(move || -> Option<()> {
            for file in candidates.into_iter().filter(|file| level::holds_level(file)).take(room) {
                sender.send((file.clone(), None)).ok()?;
                wanted.push(file);
            }
            let mut renderer = wanted.first().and_then(|_| Renderer::off_screen(SIZE, &device).ok())?;
            let mut drawn =
                wanted.into_iter().filter_map(|file| Some((draw(&mut renderer, &file).ok()?, file)));
            drawn.try_for_each(|(thumbnail, file)| sender.send((file, Some(thumbnail))).ok())
        });
        self.found = Some(found);
        self.workers.push(thread);
    }

    /// The worker ends when it fails to send its next thumbnail.
    pub fn stop(&mut self) {
        self.found = None;
        self.workers.retain(|thread| !thread.is_finished());
    }

    /// Call it once a frame. Returns a candidate that has turned out to hold a level.
    pub fn poll(&mut self, ui: &Ui) -> Option<PathBuf> {
        let (file, thumbnail) = self.found.as_ref()?.try_recv().ok()?;
        let Some(Thumbnail { picture, title, note }) = thumbnail else { return Some(file) };
        let picture = ui.ctx().load_texture(level_name(&file), picture, Default::default());
        self.drawn.insert(file, Thumbnail { picture, title, note });
        None
    }

    /// The picture, or a spinner until it is drawn, over the file's name.
    pub fn paint(&self, ui: &Ui, rect: Rect, file: &Path) {
        let thumbnail = self.drawn.get(file);
        ui.painter().rect_filled(rect, 0.0, Color32::from_gray(40));
        match thumbnail {
            Some(thumbnail) => egui::Image::new(&thumbnail.picture).paint_at(ui, rect),
            None => {
                egui::Spinner::new().paint_at(ui, Rect::from_center_size(rect.center(), vec2(28.0, 28.0)))
            }
        }
        let (title, note) = thumbnail.map_or((None, None), |it| (it.title.clone(), it.note.as_deref()));
        let strip = rect.with_min_y(rect.bottom() - if note.is_some() { 38.0 } else { 24.0 });
        ui.painter().rect_filled(strip, 0.0, Color32::from_black_alpha(170));
        let line = |text: &str, below: f32, size, colour| {
            let (text, at) =
                (elided(ui.painter(), text, size, rect.width() - 8.0), strip.center_top() + vec2(0.0, below));
            label(ui.painter(), at, Align2::CENTER_CENTER, &text, size, colour);
        };
        line(&title.unwrap_or_else(|| level_name(file)), 12.0, 16.0, Color32::WHITE);
        note.inspect(|note| line(note, 29.0, 12.0, PALE));
    }
}

/// A worker must not be in a Vulkan call when the process exits.
impl Drop for Thumbnails {
    fn drop(&mut self) {
        self.stop();
        for thread in self.workers.drain(..) {
            let _ = thread.join();
        }
    }
}

/// The view from the level's start.
fn draw(renderer: &mut Renderer, file: &Path) -> Result<Thumbnail<ColorImage>> {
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
    let size = level.models.first().filter(|_| level.is_model).map(|model| model.mesh.bounds().size());
    let size = size.map(|size| format!("{:.1} × {:.1} × {:.1} m", size.x, size.y, size.z));
    Ok(Thumbnail {
        picture: ColorImage::from_rgb(SIZE.map(|side| side as usize), &renderer.read_back()?),
        title: level.credits.title,
        note: size.or(level.credits.author.map(|author| format!("by {author}"))),
    })
}
