//! Each kind of material, checked in pixels.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::{gpu_class_or_both, screenshot};
use crate::common::Sandbox;
use crate::common::gltf::Gltf;

/// A black sky, and light that makes a white surface facing +Z read as white.
pub const DARK_ROOM: &str =
    "p -1 -60 50  1 -59 52\nf 0 -59 51\nfog off\nsky 0 0 0  0 0 0\nsun off\nambient 1 1 1\n";
/// The square fills the middle half of the picture, from 16 to 48.
pub const FRONT: &str = "--camera 0,1,3.4641,0,0 --size 64x64";

fn shown(sandbox: &Sandbox, file: &Gltf, lines: &str) -> RgbImage {
    sandbox.write("a.glb", file.glb());
    screenshot(sandbox, &format!("{DARK_ROOM}m a.glb\ne 0 0 0\n{lines}"), &format!("{FRONT} --quality low"))
}

fn shown_obj(sandbox: &Sandbox, statements: &str, lines: &str) -> RgbImage {
    let obj = "mtllib a.mtl\nv -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4";
    sandbox.write("a.obj", obj).write("a.mtl", format!("newmtl a\n{}", statements.replace("; ", "\n")));
    screenshot(sandbox, &format!("{DARK_ROOM}m a.obj\ne 0 0 0\n{lines}"), &format!("{FRONT} --quality low"))
}

#[track_caller]
fn assert_row(picture: &RgbImage, expected: &[(u32, [u8; 3])]) {
    for &(x, colour) in expected {
        let drawn = picture[(x, 32)].0;
        assert!(
            drawn.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 4),
            "at {x}: {drawn:?}, not {colour:?}"
        );
    }
}

const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn red_then_blue(x: u32, _: u32) -> [u8; 4] {
    [[255, 0, 0, 255], [0, 0, 255, 255]][x as usize]
}

fn textured(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4], sampler: Value) -> Gltf {
    let mut file = Gltf::square();
    file.material()["pbrMetallicRoughness"]["baseColorTexture"] = file.texture(size, texel);
    file.json["textures"][0]["sampler"] = file.add("samplers", sampler).into();
    file
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn samplers_filter_and_wrap_as_they_are_told() {
    for sandbox in gpu_class_or_both() {
        let nearest = textured([2, 1], red_then_blue, json!({"magFilter": 9728}));
        assert_row(&shown(&sandbox, &nearest, ""), &[(17, RED), (31, RED), (32, BLUE), (46, BLUE)]);
        assert!(shown(&sandbox, &textured([2, 1], red_then_blue, json!({})), "")[(31, 32)].0[2] > 80);
        for (wrap, third, fourth) in [(10497, RED, BLUE), (33071, BLUE, BLUE), (33648, BLUE, RED)] {
            let mut file = textured([2, 1], red_then_blue, json!({"magFilter": 9728, "wrapS": wrap}));
            file.material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
                json!({"KHR_texture_transform": {"scale": [2, 1]}});
            assert_row(&shown(&sandbox, &file, ""), &[(20, RED), (28, BLUE), (36, third), (44, fourth)]);
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn each_map_takes_its_own_uv_set() {
    let mut file = textured([2, 1], red_then_blue, json!({"magFilter": 9728}));
    file.primitive()["attributes"]["TEXCOORD_1"] =
        file.floats(&[[1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0]]).into();
    file.material()["emissiveTexture"] =
        json!({"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 1}}});
    file.material()["emissiveFactor"] = json!([1, 0, 0]);
    assert_row(&shown(&Sandbox::new(), &file, ""), &[(24, RED), (40, [255, 0, 255])]);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn emission_and_unlit_colours_show_with_no_light() {
    for sandbox in gpu_class_or_both() {
        let mut file = Gltf::square();
        file.material()["emissiveFactor"] = json!([0, 0.25, 0.125]);
        file.material()["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
        assert_row(&shown(&sandbox, &file, "ambient 0 0 0"), &[(32, [0, 255, 188])]);
        *file.material() = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 1]}, "extensions": {"KHR_materials_unlit": {}}});
        assert_row(&shown(&sandbox, &file, "ambient 0 0 0"), &[(32, [188, 0, 255])]);
        assert_row(&shown_obj(&sandbox, "Kd 0 0 0; Ke 0 1 1", "ambient 0 0 0"), &[(32, [0, 255, 255])]);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn mtl_maps_tile_glow_and_cut_out_from_every_image_format() {
    let sandbox = Sandbox::new();
    for name in ["t.png", "t.tga", "t.bmp", "t.webp"] {
        RgbImage::from_fn(32, 1, |x, _| Rgb(if x < 16 { RED } else { BLUE }))
            .save(sandbox.path(name))
            .unwrap();
        assert_row(&shown_obj(&sandbox, &format!("map_Kd {name}"), ""), &[(24, RED), (40, BLUE)]);
    }
    assert_row(
        &shown_obj(&sandbox, "map_Kd -s 2 1 -o 0.5 0 t.png", ""),
        &[(20, BLUE), (28, RED), (36, BLUE)],
    );
    assert_row(&shown_obj(&sandbox, "map_Kd -s 2 1 -clamp on t.png", ""), &[(20, RED), (36, BLUE)]);
    assert_row(&shown_obj(&sandbox, "map_Ke t.png", "ambient 0 0 0"), &[(24, RED), (40, BLUE)]);
    assert_row(&shown_obj(&sandbox, "Kd 0 1 0; map_d t.png", ""), &[(24, [0, 255, 0]), (40, BLACK)]);
    assert_row(&shown_obj(&sandbox, "Kd 0 1 0; d 0.5", ""), &[(24, [0, 188, 0])]);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn only_a_two_sided_material_shows_its_back_and_a_mirrored_node_its_front() {
    let sandbox = Sandbox::new();
    let mut file = Gltf::square();
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_row(&shown(&sandbox, &file, ""), &[(32, [255; 3])]);
    file.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    assert_row(&shown(&sandbox, &file, ""), &[(32, BLACK)]);
    file.material()["doubleSided"] = json!(true);
    assert_row(&shown(&sandbox, &file, ""), &[(32, [255; 3])]);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_cut_out_has_holes_in_itself_and_in_its_shadow() {
    let mut file = textured([32, 1], |x, _| [255, 255, 255, if x < 16 { 255 } else { 0 }], json!({}));
    file.material()["alphaMode"] = json!("MASK");
    for sandbox in gpu_class_or_both() {
        assert_row(&shown(&sandbox, &file, ""), &[(24, [255; 3]), (40, BLACK)]);
        let edge = screenshot(
            &sandbox,
            &format!("{DARK_ROOM}m a.glb\ne 0 0 0 0 0 20deg"),
            &format!("{FRONT} --quality high"),
        );
        assert!(
            (24..36).any(|y| (24..44).any(|x| (40..215).contains(&edge[(x, y)].0[0]))),
            "its edge is smoothed"
        );
        // The square is behind the camera, and its shadow falls on a wall in front.
        let level =
            format!("{DARK_ROOM}ambient 0 0 0\nsun 0 0 1\np -3 -2 -1  3 4 0  1 1 1\nm a.glb\ne 0 0 5");
        let picture = screenshot(&sandbox, &level, &format!("{FRONT} --quality medium"));
        assert!(picture[(24, 32)].0[0] < 10 && picture[(40, 32)].0[0] > 150);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_fine_mesh_keeps_its_coverage_in_the_distance() {
    let mut file = textured([256, 256], |x, _| [255, 255, 255, if x % 4 == 0 { 255 } else { 0 }], json!({}));
    file.material()["alphaMode"] = json!("MASK");
    for sandbox in gpu_class_or_both() {
        let covered = shown(&sandbox, &file, "").pixels().filter(|pixel| pixel.0[0] > 128).count();
        assert!((170..350).contains(&covered), "{covered} of 1,024");
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn blended_surfaces_are_drawn_from_back_to_front_whatever_their_order_in_the_file() {
    for (sandbox, step) in Sandbox::of_each_class().into_iter().zip([0.2, -0.2]) {
        // Three panes of one material, so that they become one submesh.
        let mut file = Gltf::square();
        file.material()["alphaMode"] = json!("BLEND");
        file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 0.5]);
        file.json["nodes"] = json!([]);
        for (channel, z) in [0.0, step, -step].into_iter().enumerate() {
            let mut primitive = file.primitive().clone();
            primitive["attributes"]["COLOR_0"] =
                file.floats(&[[0, 1, 2].map(|i| f32::from(i == channel)); 4]).into();
            let mesh = file.add("meshes", json!({"primitives": [primitive]}));
            file.add("nodes", json!({"mesh": mesh, "translation": [0, 0, z]}));
        }
        let expected = if step > 0.0 { [137, 188, 99] } else { [137, 99, 188] };
        assert_row(&shown(&sandbox, &file, ""), &[(30, expected)]);
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_solid_part_of_a_blended_surface_is_opaque_and_vertex_alpha_fades_it() {
    let sandbox = Sandbox::new();
    let mut file = textured([2, 1], |x, _| [255, 0, 0, [255, 128][x as usize]], json!({"magFilter": 9728}));
    file.material()["alphaMode"] = json!("BLEND");
    assert_row(&shown(&sandbox, &file, ""), &[(24, RED), (40, [188, 0, 0])]);
    file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[1.0, 1.0, 1.0, 0.5]; 4]).into();
    assert_row(&shown(&sandbox, &file, ""), &[(24, [188, 0, 0]), (40, [137, 0, 0])]);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_normal_map_tilts_right_with_red_and_up_with_green() {
    let mut file = Gltf::square();
    file.material()["normalTexture"] =
        file.texture([32, 1], |x, _| if x < 16 { [218, 128, 218, 255] } else { [128, 218, 218, 255] });
    for sandbox in gpu_class_or_both() {
        // A normal that faces the light gives the sun's power, and one at 60° to it half of that.
        for (sun, left, right) in [("1 0 1", 188, 137), ("0 1 1", 137, 188)] {
            let picture = shown(&sandbox, &file, &format!("ambient 0 0 0\nsun {sun}  1 1 1 power=0.5"));
            assert_row(&picture, &[(24, [left; 3]), (40, [right; 3])]);
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn highlights_follow_roughness_metalness_glossiness_or_ks_and_ns() {
    let (sandbox, light) = (Sandbox::new(), "ambient 0 0 0\nsun 0 0 1  1 1 1 power=0.5");
    // The green of a red surface is all highlight: in the middle, and 14° from there.
    let highlight = |picture: RgbImage| [32, 46].map(|x| picture[(x, 32)].0[1]);
    let of = |material: Value, texel: [u8; 4]| {
        let mut file = Gltf::square();
        file.texture([1, 1], |_, _| texel);
        *file.material() = material;
        highlight(shown(&sandbox, &file, light))
    };
    let pbr = |metalness: f32, roughness: f32| {
        json!({"pbrMetallicRoughness": {
            "baseColorFactor": [1, 0, 0, 1], "metallicFactor": metalness, "roughnessFactor": roughness,
            "metallicRoughnessTexture": {"index": 0},
        }})
    };
    let [smooth, rough] = [0.25, 0.6].map(|roughness| of(pbr(0.0, roughness), [255; 4]));
    assert!(
        smooth[0] == 255 && smooth[1] < 70 && (40..90).contains(&rough[0]) && rough[1] + 8 > rough[0],
        "{smooth:?} {rough:?}"
    );
    assert_eq!(of(pbr(1.0, 0.25), [255; 4]), [0, 0], "a metal's highlight has its colour");
    assert_eq!(of(pbr(1.0, 1.0), [0, 153, 0, 255]), rough);
    let glossy = json!({"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.75});
    let glossy = of(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}), [255; 4]);
    assert!(glossy[0] > 240 && glossy[1] < 70, "{glossy:?}");
    // Half of cos(14.7°) to the 20th power reads 139.
    assert_row(
        &shown_obj(&sandbox, "Kd 0 0 0; Ks 0 1 0; Ns 20", light),
        &[(32, [0, 188, 0]), (46, [0, 139, 0])],
    );
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_viewer_shows_a_white_and_a_black_model_against_its_floor() {
    let sandbox = Sandbox::new();
    for grey in [0, 1] {
        let mut file = Gltf::square();
        file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([grey, grey, grey, 1]);
        let picture =
            super::picture(sandbox.write("a.glb", file.glb()), "screenshot a.glb --no-hud --size 96x54 -o");
        let green = |x, y| picture[(x, y)].0[1];
        assert!([(6, 48), (90, 30), (6, 3)].iter().all(|&(x, y)| green(x, y).abs_diff(green(48, 27)) > 50));
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn half_of_red_over_green_is_the_same_at_every_quality() {
    let mut file = Gltf::square();
    file.material()["alphaMode"] = json!("BLEND");
    file.material()["extensions"] = json!({"KHR_materials_unlit": {}});
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.6, 0, 0, 0.5]);
    for sandbox in Sandbox::of_each_class() {
        sandbox.write("a.glb", file.glb());
        for quality in ["low", "high"] {
            let level = format!("{DARK_ROOM}sky 0 0.7 0  0 0.7 0\nm a.glb\ne 0 0 0");
            assert_row(
                &screenshot(&sandbox, &level, &format!("{FRONT} --quality {quality}")),
                &[(32, [149, 130, 0])],
            );
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn an_occlusion_map_dims_ambient_light_by_its_strength_and_not_the_sun() {
    let (sandbox, mut file) = (Sandbox::new(), Gltf::square());
    file.material()["occlusionTexture"] =
        file.texture([32, 1], |x, _| [if x < 16 { 0 } else { 255 }, 99, 99, 255]);
    assert_row(&shown(&sandbox, &file, ""), &[(24, BLACK), (40, [255; 3])]);
    assert_row(
        &shown(&sandbox, &file, "ambient 0 0 0\nsun 0 0 1 power=0.48"),
        &[(24, [188; 3]), (40, [188; 3])],
    );
    file.material()["occlusionTexture"]["strength"] = json!(0.5);
    assert_row(&shown(&sandbox, &file, ""), &[(24, [188; 3])]);
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_pictured_sky_is_seen_gives_the_ambient_light_and_shows_in_a_mirror() {
    let sandbox = Sandbox::new();
    // Blue ahead, toward -Z, and red behind.
    let sky = RgbImage::from_fn(256, 128, |x, _| {
        Rgb(if (64..192).contains(&x) { [0, 0, 188] } else { [188, 0, 0] })
    });
    sky.save(sandbox.path("sky.png")).unwrap();
    let picture = |paint: Value, quality: &str| {
        let mut file = Gltf::square();
        file.material()["pbrMetallicRoughness"] = paint;
        sandbox.write("a.glb", file.glb());
        let level = "p -1 -9 5  1 -8 7\nf 0 -8 6\nfog off\nsun off\nsky image=sky.png\nm a.glb\ne 0 0 0";
        screenshot(&sandbox, level, &format!("--camera 0,0.5,3.4641,0,0 --size 64x64 --quality {quality}"))
    };
    let matt = || json!({"metallicFactor": 0});
    // At low quality the light is the sky's mean. From medium up it is that of the side which a surface faces.
    assert_row(&picture(matt(), "low"), &[(4, [0, 0, 188]), (32, [137, 0, 137])]);
    let [red, _, blue] = picture(matt(), "medium")[(32, 32)].0;
    assert!(red > 170 && blue < 70, "{red} {blue}");
    for quality in ["low", "medium"] {
        let [red, green, blue] = picture(json!({"roughnessFactor": 0.05}), quality)[(32, 20)].0;
        assert!(red > 175 && green == 0 && blue < 30, "{quality}: {red} {green} {blue}");
    }
}
