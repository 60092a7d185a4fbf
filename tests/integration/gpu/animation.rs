//! The vertex shader's poses, against still models of the same shape.

use std::f32::consts::FRAC_1_SQRT_2 as ROOT_HALF;

use image::RgbImage;
use serde_json::{Value, json};

use super::{gpu_class_or_both, picture, psnr, screenshot};
use crate::common::Sandbox;
use crate::common::gltf::Gltf;

const YARD: &str = "world flat size=30\nf 0 0 9\nsun 0.5 1 1\nm a.glb\n";

fn shown(sandbox: &Sandbox, file: &Gltf, options: &str, tick: u32) -> RgbImage {
    sandbox.write("a.glb", file.glb());
    let level = format!("{YARD}e -2 0 0  0 20deg 0  1 {options}\ne 2 0 0  0 0 0  0.7 {options}");
    screenshot(sandbox, &level, &format!("--camera 0,3,6,0,15 --size 160x90 --quality medium --tick {tick}"))
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn node_skin_and_morph_animation_draw_and_shade_as_the_same_pose_held_still() {
    let turn = [ROOT_HALF, 0.0, 0.0, ROOT_HALF];
    let half_turn = json!([0.382_683_43, 0, 0, 0.923_879_5]);
    let mut cases =
        [Gltf::square(), Gltf::square().skinned(), Gltf::square().morphed()].map(|file| (file.clone(), file));
    cases[0].0.animate("", 0, "scale", &[[1.0; 3], [0.2, 2.0, 1.0]]);
    cases[0].1.json["nodes"][0]["scale"] = json!([0.6, 1.5, 1]);
    cases[1].0.animate("", 2, "rotation", &[[0.0, 0.0, 0.0, 1.0], turn]);
    cases[1].1.json["nodes"][2]["rotation"] = half_turn;
    cases[2].0.animate("", 0, "weights", &[[0.0; 2], [1.0, 2.0]]);
    cases[2].1.json["nodes"][0]["weights"] = json!([0.5, 1]);
    for sandbox in gpu_class_or_both() {
        for (animated, still) in &cases {
            let (moved, expected) = (shown(&sandbox, animated, "", 90), shown(&sandbox, still, "", 0));
            // The two shadow maps differ along the edges of shadows.
            assert!(psnr(&moved, &expected) > 38.0, "{}", psnr(&moved, &expected));
            assert!(psnr(&moved, &shown(&sandbox, animated, "animation=none", 90)) < 31.0);
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn copies_of_a_mesh_draw_as_baked_ones() {
    let [baked, copied] = [Gltf::square(), Gltf::square().dense()].map(|mut file| {
        file.json["nodes"] = json!([
            {"mesh": 0, "scale": [0.5, 1, 1]},
            {"mesh": 0, "scale": [-0.5, 0.3, 2], "translation": [1, 0, 1], "rotation": [0, 0.2, 0, 0.98]},
            {"mesh": 0, "scale": [0.3, 0.3, 0.3], "translation": [-1, 2, 0]},
        ]);
        shown(&Sandbox::new(), &file, "", 0)
    });
    assert!(psnr(&baked, &copied) > 45.0, "{}", psnr(&baked, &copied));
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_bunny_is_animated_and_may_be_blended() {
    let mut still = Gltf::square().morphed();
    still.material()["doubleSided"] = json!(true);
    let (mut animated, mut blended) = (still.clone(), still.clone());
    animated.animate("idle", 0, "weights", &[[0.0, 1.0], [0.0, 2.0]]);
    blended.material()["alphaMode"] = json!("BLEND");
    blended.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 0.5]);
    let sandbox = Sandbox::new();
    let [still, animated, blended] = [still, animated, blended].map(|file| {
        picture(
            sandbox.write("a.glb", file.glb()),
            "screenshot --bunny a.glb --no-hud --size 320x180 --quality medium -o",
        )
    });
    assert!(psnr(&still, &animated) < 35.0 && psnr(&still, &blended) < 40.0);
}

/// Compares the mean colour around each object of `tests/blender/scene.py` with Blender's own picture.
#[test]
#[ignore = "needs Blender: `scripts/blender` runs it"]
fn on_request_each_object_looks_as_in_blender() {
    let open = |name: &str| image::open(format!("target/blender/{name}.png")).unwrap().into_rgb8();
    let frames: Value =
        serde_json::from_slice(&std::fs::read("target/blender/blender.json").unwrap()).unwrap();
    let mut misses = Vec::new();
    for export in ["glb", "gltf", "obj"] {
        let pictures = [open("blender"), open(export)];
        for (name, object) in frames["50"].as_object().unwrap() {
            // MTL has no sides and no unlit materials, and Blender leaves its samplers out.
            let is_lost = export == "obj" && ["one-sided", "unlit", "clamped"].contains(&name.as_str());
            let [left, top, right, bottom] =
                serde_json::from_value::<[f32; 4]>(object["pixels"].clone()).unwrap();
            if is_lost || ["floor", "wall"].contains(&name.as_str()) {
                continue;
            }
            let (left, top, width, height) =
                (left as u32, top as u32, (right - left) as u32, (bottom - top) as u32);
            let [theirs, ours] = pictures.each_ref().map(|picture| {
                image::imageops::thumbnail(
                    &*image::imageops::crop_imm(picture, left, top, width, height),
                    3,
                    3,
                )
            });
            let error =
                theirs.iter().zip(ours.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() / 27;
            println!("{export}, {name}: {error} of 255 off");
            misses.extend((error > 24).then(|| format!("{export}: {name}")));
        }
    }
    assert_eq!(misses, [""; 0]);
}
