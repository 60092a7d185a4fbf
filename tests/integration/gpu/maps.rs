//! The layers and the baked light of a Quake III map, checked in pixels.

use image::RgbImage;

use super::{gpu_class_or_both, picture};
use crate::common::Sandbox;
use crate::common::quake3::{Map, SOLID, pk3, textures_pk3, tga};

/// Each is drawn on a strip of its own, from the top down, before a grey wall. Beside it is what its left and its right
/// half show.
const STRIPS: [(&str, [[u8; 3]; 2]); 7] = [
    ("{ map grey } { map $lightmap; blendFunc filter }", [[128; 3], [64; 3]]),
    (
        "{ map $lightmap } { map grey; blendFunc filter } { map halves; blendFunc add; rgbGen const ( .4 .4 .4 ) }",
        [[230, 128, 128], [64, 64, 166]],
    ),
    ("{ map halves; alphaFunc GE128 }", [[255, 0, 0], [128; 3]]),
    ("{ map halves; blendFunc blend }", [[255, 0, 0], [128; 3]]),
    ("{ map grey; blendFunc filter }", [[64; 3], [64; 3]]),
    ("{ map halves; tcMod scroll .5 0 }", [[0, 0, 255], [255, 0, 0]]),
    ("{ animMap 1.5 halves grey }", [[128; 3], [128; 3]]),
];

fn shot(sandbox: &Sandbox, arguments: &str) -> RgbImage {
    picture(sandbox, &format!("screenshot pit.pk3 --mode explore --no-hud --size 64x64 {arguments} -o"))
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn layers_blend_cut_out_scroll_and_animate() {
    let (mut map, mut script) = (Map::default().lit(), "wall { { map grey } }\n".to_owned());
    let wall = map.shader("wall", 0, SOLID);
    map.quad(wall, [-99, 9, 99], [198, 0, 0], [0, 0, -198]).brush(wall, [-99, -200, -99], [99, 9, -90]);
    for ((body, _), index) in STRIPS.iter().zip(0..) {
        let shader = map.shader(&format!("strip{index}"), 0, SOLID);
        map.quad(shader, [-32, 0, 32 - 8 * index], [64, 0, 0], [0, 0, -8]);
        script += &format!("strip{index} {{ {} }}\n", body.replace(';', "\n"));
    }
    map.finish("worldspawn", "").entity("info_player_start", "origin|0 -150 -60");
    let (grey, halves) = (tga(&[[128, 128, 128, 255]]), tga(&[[255, 0, 0, 255], [0, 0, 255, 0]]));
    let files = pk3(&[
        ("maps/pit.bsp", &map.bsp()),
        ("scripts/a.shader", script.as_bytes()),
        ("grey.tga", &grey),
        ("halves.tga", &halves),
    ]);
    for sandbox in gpu_class_or_both() {
        sandbox.write("pit.pk3", &files);
        let drawn = shot(&sandbox, "--quality low --camera 0,0,1.732,0,0 --tick 60");
        for ((body, expected), strip) in STRIPS.iter().zip(0..) {
            let halves = [16, 48].map(|x| drawn[(x, 8 * strip + 4)].0);
            let is_near =
                halves.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 12);
            assert!(is_near, "{body}: {halves:?}");
        }
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn the_sky_shows_and_a_model_takes_the_light_grid_at_low_and_at_high_quality() {
    let sandbox = gpu_class_or_both().next().unwrap();
    sandbox
        .write("pit.pk3", pk3(&[("maps/pit.bsp", &Map::arena().lit().bsp())]))
        .write("base.pk3", textures_pk3());
    let level = "m pit.pk3\ne 0 0 0\ntexture none\np -15.9 1 1  -15 3 3  1 1 1";
    for quality in ["low", "high"] {
        let drawn = super::screenshot(
            &sandbox,
            level,
            &format!("--size 64x64 --quality {quality} --camera -11,2,2,-90,-38"),
        );
        let [sky, [red, green, _]] = [(32, 1), (32, 62)].map(|at| drawn[at].0);
        assert!(sky[2] > 200 && sky[0] < 60, "{quality}: {sky:?}");
        assert!(u32::from(red) > 2 * u32::from(green), "{quality}: {red} {green}");
    }
}
