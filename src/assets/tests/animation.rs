//! Node, skin and morph animation, as the CPU poses it. `tests/integration/gpu/animation.rs` covers the shaders.

use std::f32::consts::FRAC_1_SQRT_2 as ROOT_HALF;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::geom::Aabb;

fn bounds_at(model: &Model, clip: usize, seconds: f64) -> Aabb {
    let pose = model.rig.as_ref().unwrap().pose(clip, seconds);
    Aabb::around(model.faces(&pose).flat_map(|(_, face)| face.map(|corner| corner.position)))
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_own_node() {
    let mut file = Gltf::square().skinned();
    file.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    file.json["nodes"][1]["translation"] = json!([5, 0, 0]);
    let still = glb(&file);
    assert!(still.rig.is_none() && still.area() == 4.0 && still.bounds().min.x == 4.0);

    file.animate(
        "bow",
        2,
        "rotation",
        &[[0.0, 0.0, 0.0, 1.0], [ROOT_HALF, 0.0, 0.0, ROOT_HALF], [0.0, 0.0, 0.0, 1.0]],
    );
    let model = glb(&file);
    assert_eq!(model.bounds(), still.bounds());
    assert_near(bounds_at(&model, 0, 0.5).max, [6.0, 1.0 + ROOT_HALF, ROOT_HALF]);
    assert_near(bounds_at(&model, 0, 3.0).max, [6.0, 1.0, 1.0]);
}

#[test]
fn morph_weights_come_from_the_mesh_then_the_node_then_the_clip() {
    let mut file = Gltf::square().morphed();
    assert_eq!(glb(&file).area(), 4.0);
    file.json["meshes"][0]["weights"] = json!([1, 0.5]);
    assert_eq!(glb(&file).area(), 5.0);
    file.json["nodes"][0]["weights"] = json!([0, 1]);
    assert_eq!(glb(&file).area(), 6.0);
    file.animate("grow", 0, "weights", &[[0.0, 0.0], [0.0, 2.0]]);
    let model = glb(&file);
    assert_eq!((model.area(), bounds_at(&model, 0, 0.75).max.y), (6.0, 3.5));
}

#[test]
fn keys_are_stepped_blended_or_splined() {
    let x_at = |interpolation: &str, values: &[[f32; 3]]| {
        let mut file = Gltf::square();
        let sampler = json!({"input": file.floats(&[[1.0], [3.0]]), "output": file.floats(values), "interpolation": interpolation});
        file.animate("slide", 0, "translation", values)["samplers"][0] = sampler;
        let model = glb(&file);
        [0.5, 1.5, 2.0].map(|seconds| bounds_at(&model, 0, seconds).centre().x)
    };
    let x = |x: f32| [x, 0.0, 0.0];
    assert_eq!(x_at("STEP", &[2.0, 6.0].map(x)), [2.0; 3]);
    assert_eq!(x_at("LINEAR", &[2.0, 6.0].map(x)), [2.0, 3.0, 4.0]);
    // These values and slopes are those of x = t³, which a cubic spline follows exactly.
    assert_eq!(x_at("CUBICSPLINE", &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0].map(x)), [1.0, 3.375, 8.0]);
}

#[test]
fn the_default_clip_is_idle_or_else_the_first_of_each_node() {
    let mut file = Gltf::square();
    file.add("nodes", json!({"children": [0]}));
    file.animate("rise", 0, "translation", &[[0.0; 3], [0.0, 2.0, 0.0]]);
    file.animate("sink", 0, "translation", &[[0.0; 3], [0.0, -2.0, 0.0]]);
    file.animate("slide", 1, "translation", &[[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    let model = glb(&file);
    // Each loops over its own length.
    assert_near(bounds_at(&model, Rig::DEFAULT_CLIP, 1.5).min, [2.0, 1.0, 0.0]);
    let named = |name| bounds_at(&model, model.rig.as_ref().unwrap().clip_named(name).unwrap(), 0.5).min;
    assert_near(named("SINK"), [-1.0, -1.0, 0.0]);
    assert_near(named("none"), [-1.0, 0.0, 0.0]);
    file.json["animations"][0]["name"] = json!("Armature|Gun_Idle");
    file.json["animations"][1]["name"] = json!("Armature|Idle");
    assert_near(bounds_at(&glb(&file), Rig::DEFAULT_CLIP, 0.5).min, [-1.0, -1.0, 0.0]);
}

fn everything() -> Gltf {
    let mut file = Gltf::square().skinned().morphed();
    file.animate("grow", 0, "weights", &[[0.0, 0.0], [1.0, 2.0]]);
    file.animate("turn", 1, "rotation", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, -1.0]]);
    file.animate("reach", 2, "translation", &[[0.0, 1.0, 0.0], [0.0, 3.0, 1.0]]);
    file
}

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(64))]

    #[test]
    fn a_model_stays_within_the_bounds_of_its_clip(seconds in 0.0..20.0) {
        let model = glb(&everything());
        let whole = model.bounds_during(0);
        prop_assert_eq!(whole.union(bounds_at(&model, 0, seconds)), whole);
    }
}

#[test]
fn an_animated_bunny_stands_on_the_origin_at_every_level_of_detail() {
    let mut file = everything();
    file.json["nodes"][1]["translation"] = json!([7, 7, 7]);
    let bunny =
        BunnyModel::load(Files::in_memory(Arc::new(Bundle::of(&[("a.glb", &file.glb())]))), 0.0).unwrap();
    for lod in &bunny.prop.lods {
        assert_near(lod.model.bounds().max, [0.5, 1.0, 0.0]);
        assert_near(bounds_at(&lod.model, 0, 0.0).min, [-0.5, 0.0, 0.0]);
        assert!(bounds_at(&lod.model, 0, 0.5).min.x < -1.0);
    }
    assert_eq!(bunny.hit_shape.bounds(), bunny.prop.lods[0].model.bounds());
}

#[test]
fn no_change_to_one_value_of_an_animated_lit_and_textured_file_panics() {
    let mut file = everything();
    let texture = file.texture([2, 2], |x, _| [200, 100, 50, 200 * x as u8]);
    *file.material() = json!({
        "alphaMode": "MASK", "alphaCutoff": 0.3, "normalTexture": texture, "emissiveTexture": {"index": 0, "texCoord": 1},
        "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1], "baseColorTexture": texture},
    });
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 9}]}});
    let extensions = json!({"KHR_lights_punctual": {"light": 0}, "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    file.add("nodes", json!({"mesh": 0, "extensions": extensions, "scale": [1, 1, 1], "rotation": [0, 0, 0, 1], "weights": [0, 1]}));
    assert_survives_any_change(&file);
}

#[test]
fn the_built_in_windmill_gear_and_banner_move_under_either_name() {
    for name in ["windmill", "gear", "banner"]
        .into_iter()
        .flat_map(|name| [format!("{name}.obj"), format!("{name}.glb")])
    {
        let model = DecodedModel::load_main(&mut Loader::new(Files::built_in(&name))).unwrap().model.clone();
        let poses = [0.0, 1.0].map(|seconds| model.rig.as_ref().unwrap().pose(Rig::DEFAULT_CLIP, seconds));
        let mut pairs = model.faces(&poses[0]).zip(model.faces(&poses[1]));
        assert!(pairs.any(|((_, a), (_, b))| a[0].position.distance(b[0].position) > 0.1), "{name}");
    }
}

/// Every vertex of each export of `tests/blender/scene.py`, against where Blender has it.
#[test]
#[ignore = "needs Blender: `scripts/blender` runs it"]
fn on_request_every_vertex_is_within_a_millimetre_of_blenders() {
    let folder = std::path::Path::new("target/blender");
    let frames: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("blender.json")).unwrap()).unwrap();
    assert_eq!(frames.as_object().unwrap().len(), 3);
    let times =
        ["scene.glb", "scene.gltf"].into_iter().flat_map(|file| [15, 50, 95].map(|frame| (file, frame)));
    for (file, frame) in times.chain([("scene.obj", 50)]) {
        let model = DecodedModel::load_main(&mut Loader::new(Files::on_disk(&folder.join(file))))
            .unwrap()
            .model
            .clone();
        let pose = model.rig.as_ref().map(|rig| rig.pose(0, f64::from(frame) / 60.0)).unwrap_or_default();
        let ours: Vec<_> =
            model.faces(&pose).flat_map(|(_, face)| face.map(|corner| corner.position)).collect();
        let objects = frames[frame.to_string()].as_object().unwrap().values();
        let theirs: Vec<Vec3> = objects
            .flat_map(|it| serde_json::from_value::<Vec<Vec3>>(it["vertices"].clone()).unwrap())
            .collect();
        let furthest = |from: &[Vec3], to: &[Vec3]| {
            from.iter()
                .map(|a| to.iter().map(|b| a.distance(*b)).fold(f32::MAX, f32::min))
                .fold(0.0, f32::max)
        };
        let error = furthest(&ours, &theirs).max(furthest(&theirs, &ours));
        println!("{file}, frame {frame}: {} vertices, at most {:.4} mm off", theirs.len(), 1000.0 * error);
        assert!(error < 0.001);
    }
}
