//! glTF scenes as levels, and as entities of a level file.

use serde_json::json;

use super::*;
use crate::assets::tests::Gltf;

/// A floor 20 m wide at a height of 3, with two starts, a lamp of 100 W and a sun of strength 2.
fn scene() -> Gltf {
    let mut file = Gltf::square();
    let half = 0.5_f32.sqrt();
    let lights = json!([{"type": "point", "intensity": 5435.14}, {"type": "directional", "intensity": 1366}]);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    let light = |index: u32| json!({"KHR_lights_punctual": {"light": index}});
    file.json["nodes"] = json!([
        {"mesh": 0, "name": "Start area", "translation": [0, 3, 10], "rotation": [-half, 0, 0, half], "scale": [10, 10, 1]},
        {"name": "SPAWN.001", "translation": [2, 3, 0], "rotation": [0, half, 0, half]},
        {"name": "info_player_start", "translation": [-2, 3, 0]},
        {"name": "restart"},
        {"name": "Spawn light", "translation": [0, 6, 0], "extensions": light(0)},
        {"rotation": [-half, 0, 0, half], "extensions": light(1)},
    ]);
    file
}

fn load_with(main: &str, text: &str, file: &Gltf) -> LoadResult {
    let bundle = Bundle::of(&[("a.level", text.as_bytes()), ("a.glb", &file.glb())]);
    load(Files::in_memory(Arc::new(Bundle { main: main.to_owned(), ..bundle })))
}

#[test]
fn a_scene_with_a_start_is_a_level_with_its_own_floor_and_lights() {
    for loaded in [load_with("a.glb", "", &scene()), load_with("a.level", "m a.glb\ne 0 0 0", &scene())] {
        let LoadResult { level, problems, .. } = loaded;
        assert_eq!(problems.list(), []);
        assert!(!level.is_model && level.world.is_none() && level.authored_starts() == 2);
        assert!(level.starts[0].position.abs_diff_eq(Vec3::new(2.0, 3.0, 0.0), 1e-5));
        assert!(level.starts[0].aim.direction().abs_diff_eq(Vec3::NEG_X, 1e-5));
        assert_near(ground_at(&level, 9.0, 9.0).unwrap(), 3.0, 1e-4);
        assert_eq!(ground_at(&level, 11.0, 0.0), None);

        // Blender shows a white surface as strength / π under a sun, and as watts / (4π² d²) under a lamp.
        let (pi, lamp) = (std::f32::consts::PI, level.lighting.lamps[0]);
        assert!(level.lighting.toward_sun.abs_diff_eq(Vec3::Y, 1e-5) && lamp.position == Vec3::Y * 6.0);
        assert_near(level.lighting.sun.x, 2.0 / pi, 1e-4);
        assert_near(lamp.colour.x / (1.0 + lamp.quadratic * 9.0), 100.0 / (4.0 * pi * pi * 9.0), 0.005);
    }
}

#[test]
fn lights_with_no_unit_are_as_bright_as_blenders() {
    let [mut unitless, mut old] = [scene(), scene()];
    old.json["asset"]["generator"] = json!("Khronos glTF Blender I/O v3.3.27");
    for (file, lamp) in [(&mut unitless, 7.958), (&mut old, 100.0)] {
        file.json["extensions"]["KHR_lights_punctual"]["lights"] =
            json!([{"type": "point", "intensity": lamp}, {"type": "directional", "intensity": 2}]);
        let [ours, usual] = [file, &scene()].map(|file| load_with("a.glb", "", file).level.lighting);
        assert_near(ours.sun.x, usual.sun.x, 1e-4);
        assert_near(ours.lamps[0].colour.x, usual.lamps[0].colour.x, 0.01);
    }
}

#[test]
fn a_spot_light_keeps_its_cone_and_its_range_when_its_entity_is_turned_and_scaled() {
    let mut file = scene();
    let spot = json!({"type": "spot", "range": 5, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}});
    file.json["extensions"]["KHR_lights_punctual"]["lights"][0] = spot;
    let LoadResult { level, problems, .. } = load_with("a.level", "m a.glb\ne 0 0 0  0 90deg 0  2", &file);
    let (lamp, cone) = (level.lighting.lamps[0], level.lighting.lamps[0].cone.unwrap());
    assert!(problems.list().is_empty() && cone.axis.abs_diff_eq(Vec3::X, 1e-5), "{:?}", cone.axis);
    assert_eq!((cone.inner, cone.outer, lamp.radius), (0.25, 0.5, Some(10.0)));
}

#[test]
fn a_faint_sun_from_blender_makes_a_night() {
    let mut file = scene();
    file.json["asset"]["generator"] = json!("Khronos glTF Blender I/O v4.2.57");
    file.json["extensions"]["KHR_lights_punctual"]["lights"][1]["intensity"] = json!(17);
    let lighting = load_with("a.glb", "", &file).level.lighting;
    assert!(lighting.sun.x < 0.01 && lighting.stars == 1.0);
}

#[test]
fn a_levels_own_starts_and_sun_take_precedence_and_each_entity_brings_its_lamps() {
    let level = load_with("a.level", "f 0 9 0\nsun off\nm a.glb\ne 0 0 0\ne 50 0 0", &scene()).level;
    assert!(level.starts.len() == 1 && level.world.is_some() && level.lighting.sun == Vec3::ZERO);
    assert_eq!(level.lighting.lamps.iter().map(|lamp| lamp.position.x).collect::<Vec<_>>(), [0.0, 50.0]);

    let many: String = (0..1100).map(|i| format!("e {i} 0 0\n")).collect();
    let LoadResult { level, problems, .. } =
        load_with("a.level", &format!("f 0 9 0\nm a.glb\n{many}"), &scene());
    assert!(
        level.lighting.lamps.len() == 1024
            && problems.list().iter().any(|it| it.message.contains("limit of 1,024"))
    );
}

#[test]
fn a_file_with_no_start_stays_a_model_even_if_a_bone_is_named_like_one() {
    let folder = tempfile::tempdir().unwrap();
    for (file, is_level) in [(Gltf::square().skinned(), false), (scene(), true)] {
        let path = folder.path().join("a.glb");
        std::fs::write(&path, file.glb()).unwrap();
        assert_eq!(
            (levels_in(&path).len(), load(files_for(&path)).level.is_model),
            (is_level.into(), !is_level)
        );
    }
}

#[test]
fn a_problem_with_a_start_names_its_node() {
    let mut file = scene();
    file.json["nodes"][1]["translation"] = json!([2, 2.5, 0]);
    let problems = load_with("a.glb", "", &file).problems;
    assert!(
        problems.list()[0].to_string().starts_with("a.glb: the start `SPAWN.001` is inside something solid")
    );
}

#[test]
fn an_entity_chooses_its_clip_and_collides_at_rest() {
    let mut file = scene();
    file.animate("Lift", 0, "translation", &[[0.0, 8.0, 10.0], [0.0, 9.0, 10.0]]);
    let text = "m a.glb\ne 0 0 0\ne 30 0 0 animation=lift\ne 60 0 0 animation=none\ne 90 0 0 animation=drop\nf 0 3 0";
    file.json["nodes"][5] = json!({});
    let LoadResult { level, problems, .. } = load_with("a.level", text, &file);
    assert_eq!(level.entities.iter().map(|entity| entity.clip).collect::<Vec<_>>(), [0, 1, 2, 0]);
    assert_near(ground_at(&level, 30.0, 0.0).unwrap(), 3.0, 1e-4);
    let messages: Vec<_> = problems.list().iter().map(ToString::to_string).collect();
    assert_eq!(messages, ["a.level:5: the model has no animation `drop`; write one of `Lift`, `none`"]);
}

#[test]
fn a_model_far_from_its_origin_is_placed_where_its_file_says() {
    let mut file = scene();
    file.json["nodes"] = json!([{"children": [1], "translation": [50_000, 0, 0]}, file.json["nodes"][0]]);
    let level = load_with("a.level", "m a.glb\ne -50000 0 0", &file).level;
    assert_near(ground_at(&level, 9.99, 0.0).unwrap(), 3.0, 1e-4);
    assert_eq!(ground_at(&level, 10.01, 0.0), Some(0.0));
}

fn scene_with(nodes: impl IntoIterator<Item = serde_json::Value>) -> Gltf {
    let mut file = scene();
    file.json["nodes"].as_array_mut().unwrap().extend(nodes);
    file
}

#[test]
fn named_empties_place_what_the_lines_do() {
    let half = 0.5_f32.sqrt();
    let file = scene_with([
        json!({"name": "item_health.001", "translation": [1, 3, 1]}),
        json!({"name": "Item Armor", "translation": [2, 3, 1]}),
        json!({"name": "pad_roof", "translation": [3, 3, 1]}),
        json!({"name": "Target_Roof", "translation": [4, 9, 1]}),
        json!({"name": "teleport.002", "translation": [5, 3, 1]}),
        json!({"name": "target.002", "translation": [6, 3, 1], "rotation": [0, half, 0, half]}),
        json!({"name": "hurt", "translation": [7, 3, 1], "scale": [1, 0.5, 2]}),
        json!({"name": "Flag_Blue.001", "translation": [8, 3, 1]}),
        json!({"name": "paddle"}),
        json!({"name": "Flag"}),
    ]);
    let placed = load_with("a.level", "m a.glb\ne 10 0 0", &file);
    assert_eq!(placed.problems.list(), []);
    let lines = "item health 11 3 1\nitem armour 12 3 1\npad 13 3 1  14 9 1\nhurt 16 2.5 -1  18 3.5 3
        FLAG Blue 18 3 1";
    let (found, typed) = (placed.level.triggers, load_with("a.level", lines, &file).level.triggers);
    assert_eq!(placed_triggers(&found), placed_triggers(&typed));
    assert_eq!(
        [found.flag_positions(), typed.flag_positions()],
        [[None, Some(Vec3::new(18.0, 3.0, 1.0))]; 2]
    );
    let [Teleporter { from, to, yaw: Some(yaw), .. }] = found.teleporters[..] else {
        panic!("no teleporter")
    };
    assert_eq!((from, to), (Vec3::new(15.0, 3.0, 1.0), Vec3::new(16.0, 3.0, 1.0)));
    assert_near(yaw, placed.level.starts[0].aim.yaw, 1e-5);
}

#[test]
fn a_node_that_cannot_be_placed_is_named() {
    let far = json!({"name": "target", "translation": [300, 0, 0]});
    let cases = [
        (vec![json!({"name": "item_helth"})], "`item_helth` places no item"),
        (vec![json!({"name": "pad.004"})], "named `target.004`"),
        (vec![json!({"name": "pad"}), far], "further than 200 m"),
        (vec![json!({"name": "flag_red"}); 2], "one flag for each team"),
        (vec![json!({"name": "item_rail"}); 257], "more than 256 items"),
    ];
    for (nodes, expected) in cases {
        let problems = load_with("a.glb", "", &scene_with(nodes)).problems;
        let [problem] = problems.list() else { panic!("{:?}", problems.list()) };
        assert!(format!("{problem:?}").contains(expected), "{problem:?}");
    }
}

#[test]
fn an_exact_name_wins_among_targets_and_clips() {
    let node = |name: &str, x: u8| json!({"name": name, "translation": [x, 3, 1]});
    let mut file = scene_with([node("pad_A", 1), node("pad_a", 2), node("target_A", 3), node("target_a", 4)]);
    for name in ["Lift", "lift"] {
        file.animate(name, 0, "translation", &[[0.0, 8.0, 10.0], [0.0, 9.0, 10.0]]);
    }
    let level = load_with("a.level", "m a.glb\ne 0 0 0 animation=Lift\ne 0 30 0 animation=lift", &file).level;
    assert_eq!(level.triggers.pads[..2].iter().map(|pad| pad.to.x).collect::<Vec<_>>(), [3.0, 4.0]);
    assert_eq!(level.entities.iter().map(|entity| entity.clip).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_node_that_only_holds_meshes_is_no_marker() {
    // The first two are as gltfpack writes a mesh node, without and with a child of its own.
    let file = scene_with([
        json!({"name": "Start_Gate", "children": [10]}),
        json!({"name": "Hurt_Sign", "children": [11, 12]}),
        json!({"name": "Spawn_Hall", "children": [9]}),
        json!({"name": "item_shelf", "children": [13]}),
        json!({"mesh": 0}),
        json!({"mesh": 0}),
        json!({"name": "item_rail", "translation": [0, 3, 0]}),
        json!({"name": "plank", "mesh": 0}),
    ]);
    let LoadResult { level, problems, .. } = load_with("a.glb", "", &file);
    assert_eq!(problems.list(), []);
    assert_eq!((level.starts.len(), level.triggers.hurt_zones.len(), level.triggers.items.len()), (2, 0, 1));
}
