//! The decode cache. It is shared by the whole process, so each test marks its files as its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Weak;

use image::ImageFormat;
use proptest::prelude::*;

use super::*;
use crate::assets::tests::picture;
use crate::assets::{BunnyModel, Model};

const LEVEL: &str = "m a.obj\ne 2 0 0\nm a.obj wall.png\ne 4 0 0\ntexture floor.png\np 0 -1 0 9 0 9\n";

struct Project {
    folder: tempfile::TempDir,
    mark: &'static str,
}

impl Project {
    fn new(mark: &'static str) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), mark };
        project.save("a.obj", Some(&[b"mtllib a.mtl\nusemtl a\n", TRIANGLE].concat()));
        project.save("a.mtl", Some(b"newmtl a\nmap_Kd a.png"));
        for name in ["a.png", "wall.png", "floor.png"] {
            project.save(name, Some(&png()));
        }
        project
    }

    /// Writes or deletes a file. The mark is a comment in text, white space in JSON, and ignored after a PNG.
    fn save(&self, name: &str, contents: Option<&[u8]>) {
        let path = self.folder.path().join(name);
        let mark = if name.ends_with(".gltf") { " \t\n".to_owned() } else { format!("\n# {}", self.mark) };
        match contents {
            Some(contents) => fs::write(path, [contents, mark.as_bytes()].concat()).unwrap(),
            None => drop(fs::remove_file(path)),
        }
    }

    fn load(&self, text: &str) -> LoadResult {
        let name = format!("{}.level", self.mark);
        self.save(&name, Some(text.as_bytes()));
        load(Files::on_disk(&self.folder.path().join(name)))
    }
}

/// Weak references to all that a level decoded. They keep its addresses from being reused.
fn decoded(level: &Level) -> Vec<Weak<dyn std::any::Any>> {
    let mut all: Vec<Weak<dyn std::any::Any>> = Vec::new();
    for model in level.models.iter() {
        all.push(Arc::downgrade(&model.mesh) as _);
        all.extend(model.collision.iter().map(|solid| Arc::downgrade(solid) as _));
    }
    let submeshes = level.models.iter().flat_map(|model| &model.mesh.submeshes);
    let textures = submeshes
        .filter_map(|submesh| submesh.material.colour_texture())
        .chain(level.textures.iter().flatten());
    all.extend(textures.map(|texture| Arc::downgrade(texture) as _));
    all
}

fn count_shared(before: &[Weak<dyn std::any::Any>], after: &Level) -> usize {
    before.iter().zip(decoded(after)).filter(|(a, b)| a.ptr_eq(b)).count()
}

#[test]
fn a_one_line_save_and_a_load_from_its_bundle_decode_nothing_again() {
    let project = Project::new("one line");
    let first = project.load(LEVEL).without_errors().unwrap();
    let second = project.load(&format!("{LEVEL}light 0 3 0")).level;
    let files = first.bundle.files.iter().map(|(name, bytes)| (name.clone(), Blob::new(&**bytes))).collect();
    let received = load(Files::in_memory(Arc::new(Bundle { files, ..(*first.bundle).clone() }))).level;
    let first = decoded(&first);
    assert_eq!([first.len(), count_shared(&first, &second), count_shared(&first, &received)], [8; 3]);
}

#[test]
fn a_changed_texture_is_decoded_again_and_the_rest_is_not() {
    let project = Project::new("changed");
    let first = project.load(LEVEL).level;
    project.save("floor.png", Some(&picture(4, 4, ImageFormat::Png)));
    let second = project.load(LEVEL).level;
    assert_eq!(count_shared(&decoded(&first), &second), 7);
    assert_eq!(second.textures[1].as_ref().unwrap().mips()[0].width(), 4);
}

#[test]
fn what_no_level_uses_is_freed() {
    let project = Project::new("freed");
    let (first, second) = (project.load(LEVEL), project.load("p 0 0 0 1 1 1"));
    let assets = decoded(&first.level);
    drop(first);
    assert!(assets.iter().all(|asset| asset.strong_count() == 0) && second.is_usable);
}

#[test]
fn broken_saves_keep_the_cache_even_when_they_replace_the_level() {
    let project = Project::new("broken");
    let mut live = project.load(LEVEL);
    let assets = decoded(&live.level);
    for text in ["m typo.obj", "wrold", "m other typo.obj"] {
        live = project.load(text);
        assert_eq!(live.problems.errors(), 1);
    }
    live = project.load(LEVEL);
    assert_eq!(count_shared(&assets, &live.level), 8);
}

#[test]
fn broken_saves_do_not_keep_each_other() {
    let project = Project::new("chain");
    let first = project.load(&format!("{LEVEL}m typo.obj"));
    let (assets, second) = (decoded(&first.level), project.load("m typo.obj"));
    drop(first);
    assert!(assets[..2].iter().all(|asset| asset.strong_count() == 0) && second.is_usable);
}

#[test]
fn a_cached_model_repeats_more_warnings_than_are_listed() {
    let project = Project::new("warnings");
    project.save("a.mtl", Some(format!("newmtl a\n{}", "Kd\n".repeat(500)).as_bytes()));
    let [cold, warm] = [(); 2].map(|()| project.load(LEVEL));
    assert!(Arc::ptr_eq(&cold.level.models[0].mesh, &warm.level.models[0].mesh));
    assert_eq!((warm.problems.count(Severity::Warning), warm.problems.list()), (500, cold.problems.list()));
}

#[test]
fn a_warning_names_the_folder_of_its_own_load() {
    let projects = [(); 2].map(|()| Project::new("folders"));
    let loads = projects.each_ref().map(|project| {
        project.save("a.png", None);
        project.load(LEVEL)
    });
    for (project, loaded) in projects.iter().zip(&loads) {
        assert_eq!(PathBuf::from(&loaded.problems.list()[0].file), project.folder.path().join("a.mtl"));
    }
}

#[test]
fn a_bunny_keeps_its_levels_of_detail_unless_its_yaw_changes() {
    let project = Project::new("bunny");
    let load = |yaw| BunnyModel::load(Files::on_disk(&project.folder.path().join("a.obj")), yaw).unwrap();
    let [first, again, turned] = [0.0, 0.0, 1.0].map(load);
    assert!(Arc::ptr_eq(&first.prop, &again.prop) && Arc::ptr_eq(&first.hit_shape, &again.hit_shape));
    assert!(first.hit_shape.triangles() != turned.hit_shape.triangles());
}

/// Files that depend on one another, each with its versions. An absent version deletes the file.
fn versions() -> Vec<(&'static str, Option<Vec<u8>>)> {
    let obj = |header: &str| [header.as_bytes(), TRIANGLE].concat();
    let corners = |size: f32| [0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0].map(f32::to_le_bytes).concat();
    let gltf = r#"{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 36, "uri": "c.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "images": [{"uri": "a.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0],
        "max": [2, 2, 0]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]}"#;
    let images = || vec![png(), picture(2, 2, ImageFormat::Png), png()[..40].to_vec()];
    let libraries = ["newmtl a\nmap_Kd a.png", "newmtl a\nKd 1 0\nmap_Kd far/b.png", "newmtl b\nKd 1 0 0"];
    let files = [
        ("a.obj", vec![obj("mtllib a.mtl\nusemtl a\n"), obj("mtllib b.mtl a.mtl\nusemtl b\n"), obj("v\n")]),
        ("b.obj", vec![obj("mtllib a.mtl\nusemtl a\n"), obj("mtllib b.mtl\nusemtl a\n")]),
        ("c.gltf", vec![gltf.into()]),
        ("c.bin", vec![corners(1.0), corners(2.0)]),
        ("a.mtl", libraries.map(Vec::from).to_vec()),
        ("b.mtl", libraries.map(Vec::from).to_vec()),
        ("a.png", [images(), vec![picture(16_385, 1, ImageFormat::Png)]].concat()),
        ("b.png", images()),
    ];
    let with_absent = |(name, versions): (&'static str, Vec<Vec<u8>>)| {
        versions.into_iter().map(Some).chain([None]).map(move |version| (name, version))
    };
    files.into_iter().flat_map(with_absent).collect()
}

/// All that a load gives, without its addresses.
fn summary(LoadResult { level, problems, is_usable, paths }: &LoadResult) -> String {
    let texels = |texture: Option<&Arc<Texture>>| texture.map(|it| Blob::new(&**it.mips()[0].as_raw()));
    let meshes = |model: &Model| -> Vec<_> {
        model
            .submeshes
            .iter()
            .map(|it| (it.vertices.clone(), it.indices.clone(), texels(it.material.colour_texture())))
            .collect()
    };
    let models =
        level.models.iter().map(|it| (meshes(&it.mesh), it.collision.as_ref().map(|mesh| mesh.bounds())));
    let (models, textures): (Vec<_>, Vec<_>) =
        (models.collect(), level.textures.iter().map(Option::as_ref).map(texels).collect());
    format!("{problems:?} {is_usable} {paths:?} {:?} {models:?} {textures:?}", level.bundle)
}

const MODEL_LINES: &str = "(m (a\\.obj|b\\.obj|c\\.gltf)( [ab]\\.png)?\n){1,4}";

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(60))]

    #[test]
    fn cached_loads_equal_cold_ones(
        saves in prop::collection::vec((prop::sample::select(versions()), MODEL_LINES), 12)
    ) {
        let project = Project::new("differential");
        let first_versions: BTreeMap<_, _> = versions().into_iter().rev().collect();
        let run = |keeps_levels: bool| {
            first_versions.iter().for_each(|(name, contents)| project.save(name, contents.as_deref()));
            let mut live = Vec::new();
            let save = |((name, contents), text): &((&str, Option<Vec<u8>>), String)| {
                project.save(name, contents.as_deref());
                let loaded = project.load(text);
                let summary = summary(&loaded);
                live.extend(keeps_levels.then_some(loaded));
                summary
            };
            saves.iter().map(save).collect::<Vec<_>>()
        };
        for (cold, warm) in run(false).into_iter().zip(run(true)) {
            prop_assert_eq!(cold, warm);
        }
    }
}
