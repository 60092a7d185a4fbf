//! Mods: where they are found, the files that they name, and what of them is shared.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::assets::Consent;
use crate::assets::tests::wav;
use crate::rules::Asset;

const FLOOR: &str = "texture none\np -4 -1 -4 4 0 4\n";
/// It is 4 long in X, 2 in Y and 1 in Z, and lies away from the origin.
const WEDGE: &str = "v 10 1 0\nv 14 1 0\nv 10 3 0\nv 10 1 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// A floor with these lines, and with this mod from another folder.
    fn load(&self, lines: &str, extra: &str) -> LoadResult {
        let level = self.write("levels/a.level", format!("{FLOOR}{lines}"));
        load(files_for(&level).with_mods(&[self.write("mods/extra.toml", extra)]))
    }

    fn repacked(&self, level: &Level) -> Level {
        let zip = self.write("a.zip", "");
        level.bundle.share(&Consent::ALL).unwrap().pack(fs::File::create(&zip).unwrap()).unwrap();
        load(files_for(&zip)).without_errors().unwrap()
    }
}

fn received(level: &Level) -> LoadResult {
    load(Files::in_memory(level.bundle.clone()))
}

fn names(level: &Level) -> Vec<&str> {
    level.bundle.files.keys().map(String::as_str).collect()
}

#[test]
fn a_levels_own_mods_apply_first_and_its_bundle_or_zip_alone_gives_the_same_rules() {
    let folder = Folder::new();
    folder.write("levels/Rules/Fée.toml", "[movement]\nfriction = 1\nrun_speed = 1\ngravity = 50");
    let level = folder.write("levels/a.level", format!("{FLOOR}mod rules\\fe\u{301}e.TOML"));
    let mods =
        [folder.write("b/x.toml", "movement.run_speed = 2\nmovement.gravity = 3"), "Low-Gravity".into()];
    let level = load(files_for(&level).with_mods(&mods)).without_errors().unwrap();
    let movement = &level.rules.movement;
    assert_eq!((movement.friction, movement.run_speed, movement.gravity), (1.0, 2.0, 8.0));
    assert_eq!(level.rules.mods[1..], ["x", "low-gravity"]);
    assert_eq!(level.bundle.mods, ["mod:1/x.toml", "builtin:low-gravity.toml"]);
    for copy in [received(&level).without_errors().unwrap(), folder.repacked(&level)] {
        assert_eq!(**copy.rules, **level.rules);
    }
}

#[test]
fn a_mod_applies_to_a_built_in_level_a_zip_and_a_model() {
    let folder = Folder::new();
    folder.repacked(&clean(FLOOR));
    folder.write("mods/a.obj", TRIANGLE);
    let mods = [folder.write("mods/a.toml", "items.rail.model = 'a.obj'")];
    for level in ["arena".into(), folder.0.path().join("a.zip"), folder.write("b.obj", TRIANGLE)] {
        let level = load(files_for(&level).with_mods(&mods)).without_errors().unwrap();
        assert!(level.rule_files.model(0).is_some() && level.bundle.share(&Consent::default()).is_ok());
    }
}

#[test]
fn the_files_that_a_mod_names_are_found_beside_it_fitted_and_shared_without_its_path() {
    let folder = Folder::new();
    folder.write("mods/Art/Knight.obj", WEDGE);
    folder.write("mods/art/new.wav", wav(2));
    folder.write("mods/unused.obj", WEDGE);
    let extra = r#"items.rail = { model = "Art\knight.obj", sound = "art\new.wav" }
        horde.enemies.small.model = 'Art\knight.obj'
        horde.enemies.large = { model = "Art\\knight.obj", model_yaw = 90 }"#;
    let level = folder.load("", extra).without_errors().unwrap();
    assert_eq!(names(&level), ["a.level", "mod:1/Art/knight.obj", "mod:1/art/new.wav", "mod:1/extra.toml"]);
    assert!(level.bundle.share(&Consent::default()).is_ok());
    let again = received(&level).without_errors().unwrap();
    assert!(Arc::ptr_eq(level.rule_files.model(0).unwrap(), again.rule_files.model(0).unwrap()));
    for level in [folder.repacked(&level), level] {
        let large = level.rules.horde.enemies.id_of("large").unwrap();
        assert_eq!(level.rules.horde.enemies[large].model, Asset::File(3));
        assert_eq!(level.rule_files.sound(1).unwrap().seconds(), 2.0);
        let corners = [(0, [0.5, 0.25, 0.125]), (2, [0.5, 0.5, 0.125]), (3, [0.125, 0.5, 0.5])];
        for (index, corner) in corners {
            let bounds = level.rule_files.model(index).unwrap().lods[0].model.bounds();
            assert!(bounds.max.abs_diff_eq(corner.into(), 1e-5), "{index}: {bounds:?}");
        }
    }
}

#[test]
fn a_file_from_outside_a_mods_folder_needs_consent_and_a_level_cannot_reach_into_that_folder() {
    let folder = Folder::new();
    let key = folder.write("private/key.obj", TRIANGLE);
    for name in ["../private/key.obj", key.to_str().unwrap()] {
        let level = folder.load("", &format!("items.rail.model = '{name}'")).without_errors().unwrap();
        let refusal = level.bundle.share(&Consent::default()).unwrap_err();
        assert!(refusal.paths().eq([key.canonicalize().unwrap()]));
        assert!(folder.repacked(&level).rule_files.model(0).is_some());
    }
    folder.write("mods/draft.obj", TRIANGLE);
    let LoadResult { level, problems, .. } = folder.load("m mod:1/draft.obj", "movement.gravity = 9");
    assert_eq!((problems.errors(), names(&level)), (1, vec!["a.level", "mod:1/extra.toml"]));
}

#[test]
fn a_file_that_is_not_what_it_is_named_as_is_not_shared() {
    let folder = Folder::new();
    folder.write("levels/secrets.toml", "token = 'sesame'");
    folder.write("mods/key.txt", "sesame");
    let level =
        folder.load("mod secrets.toml", "items.rail = { sound = 'key.txt', model = 'key.txt' }").level;
    assert_eq!(names(&level), ["a.level", "mod:1/extra.toml", "secrets.toml"]);
    assert!(level.bundle.files["secrets.toml"].is_empty());
    assert!(level.rule_files.model(0).is_none() && level.rule_files.sound(1).is_none());
}

#[test]
fn a_mistake_is_an_error_at_its_own_line_and_never_replaces_a_running_level() {
    let folder = Folder::new();
    folder.write("levels/huge.toml", "#".repeat((1 << 20) + 1));
    folder.write("levels/fine.toml", "movement.gravity = 9");
    folder.write("mods/flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3");
    let many = "mod fine.toml\n".repeat(64);
    for (lines, extra, place, cause) in [
        ("", "\nmovement.gravty = 9", "extra.toml:2", "did you mean `gravity`"),
        ("", "\nitems.rail.model = 'gone.glb'", "extra.toml:2", "cannot find"),
        ("", "\nitems.rail.sound = 'gone.ogg'", "extra.toml:2", "cannot find"),
        ("", "\nitems.rail.model = 'a.fbx'", "extra.toml:2", "an FBX model"),
        ("", "\nitems.rail.model = 'flat.obj'", "extra.toml:2", "triangles"),
        ("", "\nitems.rail.model = '//host/a.obj'", "extra.toml:2", "network path"),
        ("mod gone.toml", "#", "a.level:3", "cannot find"),
        ("mod instagib", "#", "a.level:3", "`builtin:instagib.toml`"),
        ("mod huge.toml", "#", "a.level:3", "limit of 1 MiB for a mod"),
        (&many, "#", "extra.toml", "limit of 64 mods"),
    ] {
        let LoadResult { problems, is_usable, .. } = folder.load(lines, extra);
        let message = problems.to_string();
        assert!(problems.errors() == 1 && !is_usable, "{lines}{extra}: {message}");
        assert!(message.contains(&format!("{place}: ")) && message.contains(cause), "{message}");
    }
    let missing = load(files_for("arena".as_ref()).with_mods(&["instagob".into()])).problems.to_string();
    assert!(missing.contains("a built-in mod: ") && missing.contains("instagib"), "{missing}");
    let as_level = load(files_for(&folder.0.path().join("levels/fine.toml"))).problems.to_string();
    assert!(as_level.contains("this is a mod") && as_level.contains("--mod"), "{as_level}");
}

#[test]
fn a_window_that_plays_on_despite_a_mistake_records_the_rules_that_it_plays() {
    let level = Folder::new().load("", "[movement]\ngravity = 9\nrun_sped = 3").level;
    assert_eq!((level.rules.movement.gravity, received(&level).level.rules.movement.gravity), (9.0, 9.0));
}

#[test]
fn sounds_past_their_total_length_are_refused() {
    let folder = Folder::new();
    let item = |number| {
        folder.write(&format!("mods/{number}.wav"), wav(29));
        format!("items.a{number} = {{ like = 'health', sound = '{number}.wav' }}\n")
    };
    let problems = folder.load("", &(1..=12).map(item).collect::<String>()).problems.to_string();
    assert!(problems.contains("extra.toml:12: ") && problems.contains("300 seconds"), "{problems}");
}

#[test]
fn a_model_counts_toward_the_limit_on_triangles_at_each_of_its_yaws() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned() + &"f 1 2 3\n".repeat(50_000);
    let enemy = |yaw: u32| {
        format!("horde.enemies.e{yaw} = {{ like = 'small', model = 'a.obj', model_yaw = {yaw} }}\n")
    };
    for (count, is_refused) in [(40, false), (41, true)] {
        let rules: String = (0..count).map(enemy).collect();
        let files =
            [("a.level", &b"mod a.toml"[..]), ("a.toml", rules.as_bytes()), ("a.obj", obj.as_bytes())];
        let problems = load(Files::in_memory(Arc::new(Bundle::of(&files)))).problems.to_string();
        assert_eq!(
            problems.contains("a.toml:41: ") && problems.contains("two million"),
            is_refused,
            "{problems}"
        );
    }
}

/// The page builds one file step by step, so each example is loaded after all those above it.
#[test]
fn every_mod_in_the_docs_loads_with_no_problem() {
    let page = include_str!("../../../docs/mods.md");
    let blocks: Vec<_> =
        page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(blocks.len() >= 4);
    for count in 1..=blocks.len() {
        assert_eq!(Folder::new().load("", &blocks[..count].concat()).problems.list(), []);
    }
}

#[test]
fn every_built_in_mod_loads_with_no_problem() {
    assert!(built_in_mods().count() >= 3);
    for name in built_in_mods() {
        let (rules, _, problems) = load_mod(name.as_ref(), &[]);
        assert_eq!((problems.list(), &rules.mods[..]), (&[][..], &[name.to_owned()][..]));
        assert_ne!(**rules, ***Ruleset::built_in());
    }
}
