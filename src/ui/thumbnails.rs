//! Pictures of levels, models and textures, which a worker draws with a second renderer.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{Align2, Color32, ColorImage, Rect, TextureHandle, Ui, vec2};
use indexmap::IndexMap;

use super::pictures::{is_built_in_level, picture_of_level};
use crate::assets::{BUILT_IN, Files, Loader, Problem, Texture, Usage};
use crate::level;
use crate::render::{DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::session::level_name;
use crate::storage::has_extension;
use crate::view::hud::{PALE, elided, label};
use crate::view::{Cast, empty_frame, static_scene};

pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "webp"];
/// With more pictures than this, those that are out of view are dropped.
const MAX_KEPT: usize = 600;

pub(super) struct Thumbnail<Picture> {
    picture: Picture,
    title: Option<String>,
    /// A level's author, or a model's size.
    note: Option<String>,
}

pub struct Thumbnails {
    drawn: IndexMap<PathBuf, Thumbnail<TextureHandle>>,
    /// From the worker: a candidate that holds a level, or a file with its thumbnail.
    pub(super) found: Option<Receiver<(PathBuf, Option<Thumbnail<ColorImage>>)>>,
    /// To the worker: a file to draw next. `awaited` is the one that it has not yet answered.
    requests: Option<Sender<PathBuf>>,
    awaited: Option<PathBuf>,
    workers: Vec<JoinHandle<Option<()>>>,
    size: [u32; 2],
    device: DeviceOptions,
}

impl Thumbnails {
    pub fn new(device: DeviceOptions) -> Self {
        let (device, workers) = (DeviceOptions { renderdoc: false, ..device }, Vec::new());
        Self {
            drawn: IndexMap::new(),
            found: None,
            requests: None,
            awaited: None,
            workers,
            size: [424, 238],
            device,
        }
    }

    pub fn small(device: DeviceOptions) -> Self {
        let mut thumbnails = Self::new(device);
        thumbnails.size = [208, 122];
        thumbnails
    }

    /// Draws the files, and then up to `room` of the `candidates`, if they hold levels.
    pub fn start(&mut self, files: &[PathBuf], candidates: Vec<PathBuf>, room: usize) {
        let may_have_changed = |file: &&PathBuf| file.is_file() || !self.drawn.contains_key(*file);
        let own = files.iter().filter(|file| !is_built_in_level(file));
        let wanted: Vec<_> = own.filter(may_have_changed).cloned().collect();
        self.spawn(wanted, candidates, room);
        self.requests = None;
    }

    fn spawn(&mut self, mut wanted: Vec<PathBuf>, candidates: Vec<PathBuf>, room: usize) {
        self.stop();
        let (device, size) = (self.device.clone(), self.size);
        let ((sender, found), (requests, requested)) = (sync_channel(1), channel());
        let thread = std::thread::spawn(move || -> Option<()> {
            for file in candidates.iter().flat_map(|file| level::levels_in(file)).take(room) {
                sender.send((file.clone(), None)).ok()?;
                wanted.push(file);
            }
            // A map's own picture is quick to read, so those come before any that has to be drawn.
            let mut to_draw = Vec::new();
            for file in wanted {
                match level::levelshot(&file).and_then(|texture| picture_of(&texture, 2 * size[1])) {
                    Some(picture) => sender.send((file, Some(Thumbnail { picture, ..blank() }))).ok()?,
                    None => to_draw.push(file),
                }
            }
            let mut renderer = None;
            for file in to_draw.into_iter().chain(requested) {
                let thumbnail = if has_extension(&file, IMAGE_EXTENSIONS) {
                    swatch(&file)
                } else {
                    let renderer = renderer.get_or_insert_with(|| Renderer::off_screen(size, &device));
                    draw(renderer.as_mut().ok()?, size, &file).ok()
                };
                sender.send((file, Some(thumbnail.unwrap_or_else(blank)))).ok()?;
            }
            None
        });
        (self.found, self.requests) = (Some(found), Some(requests));
        self.workers.push(thread);
    }

    /// Has the first of these that lacks a picture drawn. Call it each frame, with the files that are in view.
    pub fn want(&mut self, files: &[&Path]) {
        if self.drawn.len() > MAX_KEPT {
            self.drawn.retain(|file, _| files.contains(&file.as_path()));
        }
        let next = files.iter().find(|&&file| !self.drawn.contains_key(file));
        let Some(next) = next.filter(|_| self.awaited.is_none()).map(|it| it.to_path_buf()) else { return };
        if self.requests.is_none() {
            self.spawn(Vec::new(), Vec::new(), 0);
        }
        self.awaited = Some(next.clone());
        self.requests.iter().for_each(|requests| _ = requests.send(next.clone()));
    }

    /// The worker ends when it fails to send its next thumbnail.
    pub fn stop(&mut self) {
        (self.found, self.requests, self.awaited) = (None, None, None);
        self.workers.retain(|thread| !thread.is_finished());
    }

    /// Call it once a frame. Returns a candidate that has turned out to hold a level.
    pub fn poll(&mut self, ui: &Ui) -> Option<PathBuf> {
        let (file, thumbnail) = self.found.as_ref()?.try_recv().ok()?;
        let Some(Thumbnail { picture, title, note }) = thumbnail else { return Some(file) };
        let picture = ui.ctx().load_texture(level_name(&file), picture, Default::default());
        self.awaited = None;
        self.drawn.insert(file, Thumbnail { picture, title, note });
        None
    }

    pub fn note(&self, file: &Path) -> Option<&str> {
        self.drawn.get(file)?.note.as_deref()
    }

    /// The picture, or a spinner until it is drawn.
    pub fn paint_picture(&self, ui: &Ui, rect: Rect, file: &Path) {
        ui.painter().rect_filled(rect, 0.0, Color32::from_gray(40));
        match self.drawn.get(file).map(|it| it.picture.clone()).or_else(|| picture_of_level(ui.ctx(), file)) {
            Some(picture) => egui::Image::new(&picture).paint_at(ui, rect),
            None => {
                egui::Spinner::new().paint_at(ui, Rect::from_center_size(rect.center(), vec2(28.0, 28.0)))
            }
        }
    }

    /// The picture over the file's name.
    pub fn paint(&self, ui: &Ui, rect: Rect, file: &Path) {
        self.paint_picture(ui, rect, file);
        let (title, note) =
            self.drawn.get(file).map_or((None, None), |it| (it.title.clone(), it.note.as_deref()));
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

/// For a file that cannot be drawn.
fn blank() -> Thumbnail<ColorImage> {
    Thumbnail { picture: ColorImage::filled([1, 1], Color32::from_gray(40)), title: None, note: None }
}

fn picture_of(texture: &Texture, max_side: u32) -> Option<ColorImage> {
    let mip = texture.mips().iter().find(|mip| mip.width().max(mip.height()) <= max_side)?;
    Some(ColorImage::from_rgba_unmultiplied([mip.width() as usize, mip.height() as usize], mip))
}

fn swatch(file: &Path) -> Option<Thumbnail<ColorImage>> {
    let mut loader = Loader::new(Files::on_disk(file));
    let name = file.to_str().filter(|it| it.starts_with(BUILT_IN)).or(file.file_name()?.to_str())?;
    let texture = loader.texture("", name, Usage::Colour, &|message| Problem::in_file(name, message))?;
    let picture = picture_of(&texture, 64)?;
    let (width, height) = texture.mips()[0].dimensions();
    Some(Thumbnail { picture, title: None, note: Some(format!("{width} × {height}")) })
}

/// The view from the level's start.
fn draw(renderer: &mut Renderer, size: [u32; 2], file: &Path) -> Result<Thumbnail<ColorImage>> {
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
    let extent = level.models.first().filter(|_| level.is_model).map(|model| model.mesh.bounds().size());
    let extent = extent.map(|size| format!("{:.1} × {:.1} × {:.1} m", size.x, size.y, size.z));
    Ok(Thumbnail {
        picture: ColorImage::from_rgb(size.map(|side| side as usize), &renderer.read_back()?),
        title: level.credits.title,
        note: extent.or(level.credits.author.map(|author| format!("by {author}"))),
    })
}
