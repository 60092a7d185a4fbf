//! The pictures that are built in, so that they show at once. `scripts/pictures` makes them.

use std::path::Path;

use egui::{ColorImage, Context, Id, TextureHandle};
use include_dir::{Dir, include_dir};

use crate::assets::BUILT_IN;
use crate::session::level_name;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/pictures");

/// It is decoded when it is first asked for.
pub fn picture(context: &Context, name: &str) -> Option<TextureHandle> {
    let id = Id::new(("picture", name));
    if let Some(texture) = context.data(|data| data.get_temp(id)) {
        return Some(texture);
    }
    let image = image::load_from_memory(FILES.get_file(format!("{name}.jpg"))?.contents()).ok()?.into_rgb8();
    let image = ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
    let texture = context.load_texture(name, image, Default::default());
    context.data_mut(|data| data.insert_temp(id, texture.clone()));
    Some(texture)
}

pub fn is_built_in_level(file: &Path) -> bool {
    file.to_str().is_some_and(|name| name.starts_with(BUILT_IN) && name.ends_with(".level"))
}

pub fn picture_of_level(context: &Context, file: &Path) -> Option<TextureHandle> {
    is_built_in_level(file).then(|| picture(context, &level_name(file))).flatten()
}

#[test]
fn every_built_in_level_has_a_picture() {
    let context = Context::default();
    for name in crate::level::built_in_levels() {
        let file = format!("{BUILT_IN}{name}.level");
        assert!(picture_of_level(&context, file.as_ref()).is_some(), "run scripts/pictures for {name}");
    }
    context.tex_manager().write().take_delta().clear();
}
