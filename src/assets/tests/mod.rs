//! Model files, read from bundles in memory.

mod gltf;
mod mtl;
mod obj;

use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{ImageFormat, Rgb, RgbImage};

use super::*;

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 0 3 0\n";

/// The first file is the model.
fn read(files: &[(&str, &[u8])]) -> (Option<Model>, Vec<Problem>) {
    let mut loader = Loader::new(Files::in_memory(Arc::new(Bundle::of(files))));
    let model = DecodedModel::load_main(&mut loader).map(|decoded| Model::clone(&decoded.model));
    (model, loader.problems.list().to_vec())
}

#[track_caller]
fn model(files: &[(&str, &[u8])]) -> Model {
    let (model, problems) = read(files);
    assert_eq!(problems, []);
    model.unwrap()
}

#[track_caller]
fn only_problem(files: &[(&str, &[u8])]) -> Problem {
    let (model, mut problems) = read(files);
    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_eq!(model.is_some(), problems[0].severity == Severity::Warning);
    problems.remove(0)
}

fn corners(model: &Model) -> Vec<Vertex> {
    model.submeshes.iter().flat_map(Submesh::corners).flatten().collect()
}

/// Red along the top, and blue below.
pub fn picture(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let image =
        RgbImage::from_fn(width, height, |_, y| Rgb(if y < height / 2 { [255, 0, 0] } else { [0, 0, 255] }));
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png() -> Vec<u8> {
    picture(16, 16, ImageFormat::Png)
}

/// The colour of the texture at the model's highest corner.
fn texel_at_top(model: &Model) -> Vec3 {
    let top = corners(model).into_iter().max_by(|a, b| a.position.y.total_cmp(&b.position.y)).unwrap();
    model.submeshes[0].texture.as_ref().unwrap().sample(top.uv, 0.0).round()
}

#[test]
fn every_built_in_model_and_texture_loads_with_no_problem() {
    for name in built_in_names().filter(|name| !name.ends_with(".level") && !name.ends_with(".mtl")) {
        let mut loader = Loader::new(Files::built_in(name));
        let is_loaded = if is_model_name(name) {
            DecodedModel::load_main(&mut loader).is_some()
        } else {
            loader.texture(BUILT_IN, name, &|message| Problem::in_file(name, message)).is_some()
        };
        assert!(is_loaded && loader.problems.list().is_empty(), "{name}: {:?}", loader.problems.list());
    }
}

#[test]
fn control_characters_are_not_printed() {
    let problem = only_problem(&[("a\u{1b}[2J.obj", "v 0 0 \u{1b}]0;x\u{7}\u{202e}".as_bytes())]);
    assert!(!problem.to_string().contains(['\u{1b}', '\u{7}', '\u{202e}']));
}
