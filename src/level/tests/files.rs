//! Finding files on a disk and in a bundle.

use std::fs;

use tempfile::TempDir;

use super::*;

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn village(level: &str) -> (TempDir, LoadResult) {
    let obj = [b"mtllib HUT.mtl\nusemtl a\n", TRIANGLE].concat();
    let folder = folder_of(&[
        ("a.level", level.as_bytes()),
        ("my things/Huts/Cafe\u{301}.obj", &obj),
        ("my things/Huts/hut.mtl", b"newmtl a\nmap_Kd ..\\Wall.PNG"),
        ("my things/wall.png", &png()),
    ]);
    let loaded = load(files_for(&folder.path().join("a.level")));
    (folder, loaded)
}

#[test]
fn backslashes_spaces_and_another_letter_case_work() {
    for folder in ["my things/", "My Things", ".\\my things\\ # a note", "\"my things\""] {
        let (_folder, loaded) = village(&format!("{folder}\nm huts\\caf\u{e9}.OBJ"));
        assert_eq!(loaded.problems.list(), [], "{folder}");
        assert!(loaded.level.models[0].mesh.submeshes[0].material.colour_texture().is_some());
    }
}

#[test]
fn every_file_named_is_watched_even_one_that_is_missing() {
    let (folder, loaded) = village("my things/\nm huts/caf\u{e9}.obj\nm gone.obj");
    for name in ["a.level", "my things/Huts/hut.mtl", "my things/Huts/../wall.png", "my things/gone.obj"] {
        assert!(loaded.paths.contains(&folder.path().join(name)), "{name} in {:?}", loaded.paths);
    }
}

#[test]
fn a_bundle_gives_the_same_level_with_no_disk() {
    let (folder, first) =
        village("my things\nm huts/caf\u{e9}.obj\ne 4 0 0\nf 1 0 2\nworld hills texture=wall.png");
    drop(folder);
    let summary = |level: &Level| {
        let submesh = &level.models[0].mesh.submeshes[0];
        let texels = [submesh.material.colour_texture(), level.textures[0].as_ref()]
            .map(|texture| texture.unwrap().mips().to_vec());
        (level.bundle.clone(), level.starts.clone(), level.bounds, submesh.vertices.clone(), texels)
    };
    // The first level is dropped, so that the second is not served from the decode cache.
    let (bundle, expected) = (first.level.bundle.clone(), summary(&first.level));
    drop(first);
    let again = load(Files::in_memory(bundle));
    assert_eq!((again.problems.list(), again.paths.len()), (&[][..], 0));
    assert!(expected == summary(&again.level));
}

#[test]
fn only_what_is_used_and_decodes_as_its_kind_enters_the_bundle() {
    const SECRET: &[u8] = b"-----BEGIN KEY-----\nsesame\n-----END KEY-----\n";
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let gltf = r#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 1}],
        "buffers": [{"byteLength": 36, "uri": "corners.bin"}, {"byteLength": 1, "uri": "key.txt"}]}"#;
    let folder = folder_of(&[
        ("key.txt", SECRET),
        ("key.obj", SECRET),
        ("cut.png", &[&png()[..45], SECRET].concat()),
        ("notes.txt", b"# sesame"),
        ("corners.bin", &corners),
        ("gift.gltf", gltf.as_bytes()),
        ("library.obj", &[b"mtllib key.txt\n", TRIANGLE].concat()),
    ]);
    let lines = [
        "m gift.gltf",
        "m library.obj",
        "m key.obj",
        "texture key.txt",
        "texture cut.png",
        "include key.txt",
        "include notes.txt",
    ];
    for line in lines {
        fs::write(folder.path().join("a.level"), line).unwrap();
        // The second load comes from the decode cache.
        let loads = [(); 2].map(|()| load(files_for(&folder.path().join("a.level"))));
        let bundle = loads[0].level.bundle.clone();
        assert_eq!(bundle, loads[1].level.bundle, "{line}");
        assert!(!bundle.files.values().any(|file| file.windows(6).any(|it| it == b"sesame")), "{line}");
        let was_whole = loads[0].problems.errors() == 0;
        drop(loads);
        assert!(!was_whole || load(Files::in_memory(bundle)).problems.errors() == 0, "{line}");
    }
}

/// On Unix these names would find the files, so finding none shows that nothing was looked for.
#[cfg(unix)]
#[test]
fn a_network_path_is_neither_opened_nor_watched() {
    let folder =
        folder_of(&[("share/a.obj", TRIANGLE), ("share/a.png", &png()), ("share/b.level", b"light 0 1 0")]);
    let share = format!("/{}/share", folder.path().display());
    std::os::unix::fs::symlink(&share, folder.path().join("link")).unwrap();
    std::os::unix::fs::symlink("link/a.obj", folder.path().join("chain.obj")).unwrap();
    let level = folder.path().join("a.level");
    for text in [
        "m SHARE/a.obj",
        "texture SHARE/a.png",
        "include SHARE/b.level",
        "SHARE/\nm a.obj",
        "m link/a.obj",
        "m chain.obj",
    ] {
        for share in [share.clone(), share.replace('/', "\\")] {
            fs::write(&level, text.replace("SHARE", &share)).unwrap();
            let LoadResult { problems, paths, level: loaded, .. } = load(files_for(&level));
            assert!(
                problems.list().iter().any(|it| it.message.contains("network path")),
                "{text}: {problems:?}"
            );
            assert!(
                loaded.bundle.folders.is_empty() && loaded.bundle.provenance.read().count() == 1,
                "{text}"
            );
            assert!(
                paths
                    .iter()
                    .all(|path| path.starts_with(folder.path()) && (*path == level || !path.exists())),
                "{text}: {paths:?}"
            );
        }
    }
}

#[test]
fn the_names_in_a_bundle_never_reach_the_disk() {
    let folder = folder_of(&[("private.obj", TRIANGLE)]);
    let path = folder.path().display();
    let LoadResult { problems, paths, .. } =
        load_text("a.level", &format!("m {path}/private.obj\n{path}\nsrc"));
    assert_eq!((problems.errors(), paths.len()), (3, 0));
}

#[test]
fn a_model_past_512_mib_is_refused_unread() {
    let folder = folder_of(&[("a.level", b"m big.obj")]);
    fs::File::create(folder.path().join("big.obj")).unwrap().set_len((512 << 20) + 1).unwrap();
    let LoadResult { problems, is_usable, .. } = load(files_for(&folder.path().join("a.level")));
    assert!(problems.list()[0].message.contains("512 MiB") && !is_usable);
}

#[test]
fn a_single_model_is_previewed_in_view_of_the_start() {
    for size in [0.001, 2.0, 5000.0] {
        let text = format!("v 9 9 9\nv {0} 9 9\nv 9 {0} 9\nf 1 2 3", 9.0 + size);
        let level = load_text("a.obj", &text).without_errors().unwrap();
        let start = level.starts[0];
        let shown = level.entities[0].pose.box_to_world(level.models[0].mesh.bounds());
        let toward = |corner: Vec3| (corner - level.body.eye_at(start.position)).normalize();
        assert!(shown.corners().iter().all(|&corner| toward(corner).dot(start.aim.direction()) > 0.87));
    }
}
