//! The models and textures to build with: those in the level's folder, and then the built-in ones.

use std::path::PathBuf;

use egui::{ColorImage, Sense, Stroke, StrokeKind, TextureHandle, Ui, vec2};

use super::panels::{CELL, cell, grid};
use crate::assets::{BUILT_IN, Texture, built_in_names, is_model_name};
use crate::editor::{Editor, NO_TEXTURE};
use crate::render::DeviceOptions;
use crate::storage::{files_in, folders_under};
use crate::ui::thumbnails::Thumbnails;
use crate::view::hud::GOLD;

const MAX_OWN: usize = 100;
const SWATCHES: [&str; 15] = [
    "stone", "bricks", "cinder", "planks", "plaster", "panel", "metal", "grate", "shingles", "paving",
    "cobbles", "checker", "carpet", "hazard", "lava",
];

pub struct Palette {
    /// Each with its name in a level. They are listed again each time that their panel opens.
    models: Option<Vec<(PathBuf, String)>>,
    own_textures: Option<Vec<(PathBuf, String)>>,
    swatches: Vec<TextureHandle>,
    thumbnails: Thumbnails,
}

fn own_files(editor: &Editor, extensions: &[&str]) -> Vec<(PathBuf, String)> {
    let Some(folder) = &editor.assets_folder() else { return Vec::new() };
    let folders = folders_under(folder, 1);
    let files = folders.iter().flat_map(|folder| extensions.iter().flat_map(|it| files_in(folder, it)));
    let named = files.filter_map(|file| {
        let name = file.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
        let name = if name.contains(['#', '=']) { format!("\"{name}\"") } else { name };
        (!name.contains(char::is_control)).then_some((file, name))
    });
    named.take(MAX_OWN).collect()
}

fn mark(ui: &Ui, rect: egui::Rect, is_chosen: bool) {
    if is_chosen {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(3.0, GOLD), StrokeKind::Inside);
    }
}

impl Palette {
    pub fn new(device: DeviceOptions) -> Self {
        Self { models: None, own_textures: None, swatches: Vec::new(), thumbnails: Thumbnails::new(device) }
    }

    pub fn models(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.own_textures = None;
        let models = self.models.get_or_insert_with(|| {
            let built_in =
                built_in_names().filter(|name| is_model_name(name)).map(|name| format!("{BUILT_IN}{name}"));
            let mut models = own_files(editor, &["obj", "gltf", "glb"]);
            models.extend(built_in.map(|name| (PathBuf::from(&name), name)));
            self.thumbnails.start(
                &models.iter().map(|(file, _)| file.clone()).collect::<Vec<_>>(),
                Vec::new(),
                0,
            );
            models
        });
        self.thumbnails.poll(ui);
        for (file, name) in models {
            let (rect, response) = ui.allocate_exact_size(vec2(2.0 * CELL.x + 4.0, 119.0), Sense::click());
            self.thumbnails.paint(ui, rect, file);
            mark(ui, rect, editor.brush.model == *name);
            if response.clicked() {
                editor.brush.model.clone_from(name);
            }
        }
    }

    pub fn textures(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.models.take().inspect(|_| self.thumbnails.stop());
        // One a frame, because each is decoded here.
        if let Some(name) = SWATCHES.get(self.swatches.len()) {
            let texture = Texture::built_in(&format!("{name}.png"));
            let mip = texture.mips().iter().find(|mip| mip.width() <= 64).expect("a chain ends at one texel");
            let image =
                ColorImage::from_rgba_unmultiplied([mip.width() as usize, mip.height() as usize], mip);
            self.swatches.push(ui.ctx().load_texture(*name, image, Default::default()));
        }
        ui.separator();
        ui.label("Paint the selection, and new boxes");
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for (swatch, name) in self.swatches.iter().zip(SWATCHES) {
                let (rect, response) = ui.allocate_exact_size(vec2(39.0, 39.0), Sense::click());
                egui::Image::new(swatch).paint_at(ui, rect);
                let written = format!("{BUILT_IN}{name}.png");
                mark(ui, rect, editor.brush.texture == written);
                chosen = chosen.take().or(response.on_hover_text(name).clicked().then_some(written));
            }
        });
        let own = self
            .own_textures
            .get_or_insert_with(|| own_files(editor, &["png", "jpg", "jpeg", "tga", "bmp", "webp"]));
        grid(ui, [NO_TEXTURE].into_iter().chain(own.iter().map(|(_, name)| name.as_str())), |ui, name| {
            chosen = chosen.take().or(cell(ui, name, editor.brush.texture == name).then(|| name.to_owned()));
        });
        chosen.inspect(|texture| editor.paint(texture));
    }
}
