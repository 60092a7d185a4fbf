//! Model files, read from bundles in memory.

mod animation;
#[path = "../../../tests/integration/common/gltf.rs"]
mod builder;
mod gltf;
mod gltf_geometry;
mod mtl;
mod obj;
mod sounds;
mod textures;

use std::io::Cursor;
use std::sync::Arc;

pub use builder::Gltf;
use glam::{Vec2, Vec3};
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};
pub use sounds::{wav, wav_with};

pub use super::quake3::tests::arena as quake3_arena;
use super::*;

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 0 3 0\n";

/// The first file is the model.
fn read(files: &[(&str, &[u8])]) -> (Option<Model>, Vec<Problem>) {
    let mut loader = Loader::new(Files::in_memory(Arc::new(Bundle::of(files))));
    let model = DecodedModel::load_main(&mut loader).map(|decoded| Model::clone(&decoded.model));
    loader.decode_textures();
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
    model.submeshes[0].material.colour_texture().unwrap().sample(top.uv, 0.0).truncate().round()
}

#[test]
fn every_built_in_model_and_texture_loads_with_no_problem() {
    for name in built_in_names().filter(|name| is_model_name(name) || name.ends_with(".png")) {
        let mut loader = Loader::new(Files::built_in(name));
        let is_loaded = if is_model_name(name) {
            DecodedModel::load_main(&mut loader).is_some()
        } else {
            loader
                .texture(BUILT_IN, name, Usage::Colour, &|message| Problem::in_file(name, message))
                .is_some()
        };
        loader.decode_textures();
        assert!(is_loaded && loader.problems.list().is_empty(), "{name}: {:?}", loader.problems.list());
    }
}

#[test]
fn control_characters_are_not_printed() {
    let problem = only_problem(&[("a\u{1b}[2J.obj", "v 0 0 \u{1b}]0;x\u{7}\u{202e}".as_bytes())]);
    assert!(!problem.to_string().contains(['\u{1b}', '\u{7}', '\u{202e}']));
}

#[track_caller]
fn glb(file: &Gltf) -> Model {
    model(&[("a.glb", &file.glb())])
}

fn decoded(file: &Gltf) -> Arc<DecodedModel> {
    DecodedModel::load_main(&mut Loader::new(Files::in_memory(Arc::new(Bundle::of(&[(
        "a.glb",
        &file.glb(),
    )])))))
    .unwrap()
}

/// The JSON pointer of everything within `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(i, child)| (i.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    let within = |(key, child): (String, &Value)| {
        pointers(child).into_iter().chain([String::new()]).map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(within).collect()
}

/// Copies of `json`, each with one value replaced by an awkward one.
fn changes_of(json: &Value) -> impl Iterator<Item = Value> {
    let values =
        json!([null, 0, 1, 2, 3, 7, 5121, -1, 1e38, u32::MAX, u64::MAX, "", "MAT4", "data:", [], {}]);
    pointers(json).into_iter().flat_map(move |pointer| {
        values.as_array().unwrap().clone().into_iter().map(move |value| {
            let mut changed = json.clone();
            *changed.pointer_mut(&pointer).unwrap() = value;
            changed
        })
    })
}

fn assert_survives_any_change(file: &Gltf) {
    glb(file);
    let mut changed = file.clone();
    for json in changes_of(&file.json) {
        changed.json = json;
        crate::fuzzing::gltf(&changed.glb());
    }
}
