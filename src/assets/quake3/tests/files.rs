//! Finding maps and their textures in `.pk3` files.

use std::fs;
use std::path::Path;

use super::*;

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn open(path: &Path) -> LoadResult {
    level::load(level::files_for(path))
}

fn map_pk3(names: &[&str]) -> Vec<u8> {
    let bsp = Map::arena().bsp();
    pk3(&Vec::from_iter(names.iter().map(|&name| (name, &bsp[..]))))
}

#[test]
fn a_map_is_named_by_its_file_or_within_it_and_keeps_only_what_it_uses() {
    let (one, two) = (map_pk3(&["maps/Pit.bsp"]), map_pk3(&["maps/pit.bsp", "maps/yard.bsp"]));
    let home = folder(&[
        ("one.PK3", &one),
        ("two.pk3", &two),
        ("pit.bsp", &Map::arena().bsp()),
        ("base.pk3", &textures_pk3()),
        ("bad.pk3", b"PK"),
    ]);
    for name in ["one.PK3", "two.pk3/PIT", "two.pk3/pit.bsp", "pit.bsp"] {
        let loaded = open(&home.path().join(name));
        assert_eq!((loaded.problems.list(), loaded.level.name.as_str()), (&[][..], "pit"), "{name}");
        let kept = [
            "pak:scripts/test.shader",
            "pak:textures/test/blue.tga",
            "pak:textures/test/stone.tga",
            "pit.bsp",
        ];
        assert_eq!(Vec::from_iter(loaded.level.bundle.files.keys()), kept);
        assert!(
            level::exists(&home.path().join(name)) && loaded.level.bundle.share(&Default::default()).is_ok()
        );
    }
    for (name, expected) in [
        ("two.pk3", "`two.pk3/pit`"),
        ("two.pk3/moon", "it has pit, yard"),
        ("base.pk3", "no map in it"),
        ("bad.pk3", "damaged"),
    ] {
        let problems = open(&home.path().join(name)).problems.to_string();
        assert!(problems.contains(expected), "{problems}");
    }
    assert_eq!(
        level::levels_in(&home.path().join("two.pk3")),
        ["two.pk3/pit", "two.pk3/yard"].map(|it| home.path().join(it))
    );
}

#[test]
fn a_later_pk3_overrides_an_earlier_one_and_a_loose_file_overrides_both() {
    let stone = |grey| tga(&[[grey; 4]]);
    let patch = |grey| pk3(&[("textures/test/stone.tga", &stone(grey))]);
    let home = folder(&[
        ("a.pk3", &patch(1)),
        ("base.pk3", &textures_pk3()),
        ("Patch.pk3", &patch(2)),
        ("maps/pit.bsp", &Map::arena().bsp()),
    ]);
    let used =
        || open(&home.path().join("maps/pit.bsp")).level.bundle.files["pak:textures/test/stone.tga"].to_vec();
    assert_eq!(used(), stone(2));
    fs::create_dir_all(home.path().join("textures/test")).unwrap();
    fs::write(home.path().join("textures/test/stone.tga"), stone(3)).unwrap();
    assert_eq!(used(), stone(3));
    // They are above the map's folder.
    assert!(open(&home.path().join("maps/pit.bsp")).level.bundle.share(&Default::default()).is_err());
}

#[test]
fn a_map_that_lacks_its_textures_gets_stand_ins_and_one_warning() {
    let home = folder(&[("pit.pk3", &map_pk3(&["maps/pit.bsp"]))]);
    let LoadResult { level, problems, .. } = open(&home.path().join("pit.pk3"));
    let [warning] = problems.list() else { panic!("{problems:?}") };
    assert!(
        problems.errors() == 0
            && warning.message.starts_with("2 textures")
            && warning.help.contains("--paks")
    );
    let names = level.models[0].mesh.submeshes.iter().map(|it| &it.material.colour_texture().unwrap().name);
    assert_eq!(Vec::from_iter(names), ["stand-in", "white"]);
}

#[test]
fn a_shader_cannot_name_a_file_outside_the_search_path() {
    let mut map = Map::default();
    let shader = map.shader("../secret", 0, SOLID);
    map.block(shader, [0; 3], [99; 3]).finish("worldspawn", "");
    let home = folder(&[("secret.tga", &tga(&[[1; 4]])), ("gift/pit.bsp", &map.bsp())]);
    assert_eq!(open(&home.path().join("gift/pit.bsp")).level.bundle.provenance.read().count(), 1);
}

#[test]
fn a_map_is_the_same_from_its_bundle_and_from_its_zip_alone_or_placed() {
    let home = folder(&[
        ("q3/two.pk3", &map_pk3(&["maps/pit.bsp", "maps/yard.bsp"])),
        ("q3/base.pk3", &textures_pk3()),
        ("a.level", b"m q3/two.pk3/yard\ne 0 0 0"),
    ]);
    for name in ["q3/two.pk3/yard", "a.level"] {
        let bundle = open(&home.path().join(name)).level.bundle;
        let zip = home.path().join("packed.zip");
        bundle.share(&Default::default()).unwrap().pack(fs::File::create(&zip).unwrap()).unwrap();
        for again in [level::load(Files::in_memory(bundle.clone())), open(&zip)] {
            assert_eq!(
                (again.problems.list(), again.level.bundle.files.len()),
                (&[][..], bundle.files.len()),
                "{name}"
            );
            assert_eq!(again.level.starts.len(), 3);
        }
    }
}
