//! Level editing: hot reload in a running window.

use std::fs;
use std::io::Write;
use std::ops::RangeInclusive;

use image::RgbImage;

use super::desktop::{Desktop, Game};
use crate::common::scaled;

const TOWN: &str = include_str!("../../../levels/town.level");
const RELOADED: &str = "reloaded, and drawn";

/// A glowing wall that fills the view, red, green or blue.
fn wall(channel: usize) -> String {
    let colour = ["1 0 0", "0 1 0", "0 0 1"][channel];
    format!("f 0 0 0\np -30 -1 -30  30 0 30\np -30 0 -9  30 30 -8  {colour} glow\n")
}

fn shows(channel: usize) -> impl Fn(&RgbImage) -> bool {
    move |picture| (0..3).all(|part| (picture[(700, 250)].0[part] > 100) == (part == channel))
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn every_way_of_saving_reloads_and_a_broken_save_keeps_the_world() {
    let desktop = Desktop::new();
    let (files, path) = (desktop.files.write("my.level", wall(0)), desktop.files.path("my.level"));
    let game = desktop.open("explore my.level", "Explore");
    game.await_picture("the first world", shows(0));

    fs::rename(files.write("swap", wall(1)).path("swap"), &path).unwrap();
    game.await_picture("a save by rename", shows(1));

    fs::remove_file(&path).unwrap();
    game.log.await_ticks(6);
    files.write("my.level", wall(2));
    game.await_picture("a save by delete and create", shows(2));

    let mut slow = fs::File::create(&path).unwrap();
    for piece in wall(0).as_bytes().chunks(9) {
        slow.write_all(piece).unwrap();
        game.log.await_ticks(5);
    }
    game.await_picture("a slow save", shows(0));

    let has_strip = |picture: &RgbImage| picture[(258, 90)].0.iter().all(|&part| part < 75);
    assert!(!has_strip(&game.picture()));
    files.write("my.level", wall(1) + "p 1,5 0 0  2 2 2");
    game.log.await_count("my.level:4: `1,5` is not a number", 1);
    game.await_picture("the problem over the old world", |picture| has_strip(picture) && shows(0)(picture));
    files.write("my.level", wall(1));
    game.await_picture("the fixed world", |picture| !has_strip(picture) && shows(1)(picture));
    game.quit();
}

/// Saves the town again and again, moving a light every so often. Returns the least memory seen, in KiB.
fn save_the_town(desktop: &Desktop, game: &Game, saves: RangeInclusive<usize>) -> u64 {
    let after_each = saves.map(|save| {
        desktop
            .files
            .write("town.level", format!("{TOWN}\np 0 0 0  1 {save} 1\nlight 0 {} 0", save / scaled(4, 10)));
        game.log.await_count(RELOADED, save);
        game.resident_kib()
    });
    after_each.min().unwrap()
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn many_reloads_leave_validation_silent() {
    let desktop = Desktop::new();
    desktop.files.write("town.level", TOWN);
    let game = desktop.open("explore town.level", "Explore");
    save_the_town(&desktop, &game, 1..=scaled(5, 100));
    assert!(!game.quit().contains("Validation"));
}

/// Without validation, whose own memory grows. Also the benchmark of a reload: run it with `--nocapture`.
#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn many_reloads_leave_memory_flat() {
    let desktop = Desktop::new();
    if scaled(false, true) {
        desktop.files.write("home/settings.toml", "quality = 'low'");
    }
    desktop.files.write("town.level", TOWN);
    let mut command = desktop.files.command("explore town.level");
    command.env("WINIT_X11_SCALE_FACTOR", "1");
    let game = desktop.start(command, "Explore");
    let stages = scaled([1..=4, 5..=6, 7..=12, 13..=14], [1..=20, 21..=40, 41..=80, 81..=100]);
    let [_, early, _, late] = stages.map(|saves| save_the_town(&desktop, &game, saves));
    let time = |line: &str| line.split_once(RELOADED)?.1.split(' ').nth(1)?.parse().ok();
    let mut times: Vec<u32> = game.quit().lines().filter_map(time).collect();
    times.sort_unstable();
    println!(
        "from save to screen: median {} ms, worst {} ms; {early} KiB, then {late} KiB",
        times[times.len() / 2],
        times[times.len() - 1]
    );
    // The town takes 8 MiB on the GPU alone, so keeping every load would exceed this, or in the long form
    // one in ten.
    assert!(late < early + 32 * 1024, "{early} KiB, then {late} KiB");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn the_tools_draw_and_a_key_copies_a_line_for_the_spot() {
    let desktop = Desktop::new();
    desktop.files.write("my.level", wall(2));
    let game = desktop.open("explore my.level", "Explore");
    let plain = game.picture();
    for key in ["g", "v", "n", "F3"] {
        game.xdotool(&format!("key {key}"));
        game.await_picture(key, |picture| *picture != plain);
        game.xdotool(&format!("key {key}"));
        game.await_picture("the plain view again", |picture| *picture == plain);
    }
    game.input("key x");
    assert_eq!(desktop.run("xclip -o -selection clipboard"), "f 0 1.5 -8  0 0deg 0");
    game.quit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_match_goes_on_through_a_save_and_its_replay_still_verifies() {
    let desktop = Desktop::new();
    desktop.files.write("my.level", wall(0));
    let game = desktop.open("fight my.level --bots 2 --record game.replay", "Rocket Fighters");
    desktop.files.write("my.level", wall(1) + "p 5 0 5  7 1 7");
    game.log.await_count(RELOADED, 1);
    game.log.await_ticks(60);
    game.quit();
    assert_eq!(desktop.files.json("replay --verify game.replay")["fighters"].as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_scene_reloads_on_each_export_and_outlives_a_half_written_one() {
    let desktop = Desktop::new();
    let [red, green] =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|colour| crate::common::gltf::Gltf::level(colour).glb());
    let has_floor = |channel: usize| {
        move |picture: &RgbImage| (0..3).all(|part| (picture[(700, 560)].0[part] > 100) == (part == channel))
    };
    desktop.files.write("my.glb", &red);
    let game = desktop.open("explore my.glb", "Explore");
    game.await_picture("the first export", has_floor(0));
    desktop.files.write("my.glb", &green[..100]);
    game.log.await_count("not as long as its header says", 1);
    assert!(has_floor(0)(&game.picture()));
    desktop.files.write("my.glb", &green);
    game.await_picture("the second export", has_floor(1));
    game.quit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_saved_shader_shows_at_once_and_a_broken_one_leaves_the_last_drawing() {
    let desktop = Desktop::with_default_settings();
    let files = desktop.files.write("my.level", wall(0));
    for entry in fs::read_dir("shaders").unwrap().map(Result::unwrap) {
        files.write(&format!("shaders/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    let game = desktop.open("explore my.level", "Explore");
    game.await_picture("the built-in shaders", shows(0));

    let source = fs::read_to_string("shaders/surface.frag").unwrap();
    let swizzled = |swizzle: &str| source.replace("from_eye));\n}", &format!("from_eye)).{swizzle};\n}}"));
    files.write("shaders/surface.frag", swizzled("grba"));
    game.await_picture("red and green swapped", shows(1));

    let has_notice = |picture: &RgbImage| (90..112).any(|y| (500..780).any(|x| picture[(x, y)].0[0] > 200));
    assert!(!has_notice(&game.picture()));
    files.write("shaders/surface.frag", swizzled("oops"));
    game.log.await_count("surface.frag:", 1);
    game.await_picture("the error over the last shader", |picture| has_notice(picture) && shows(1)(picture));

    files.write("shaders/surface.frag", swizzled("bgra"));
    game.await_picture("the mended shader", |picture| !has_notice(picture) && shows(2)(picture));
    game.quit();
    assert!(files.path("home/cache/pipelines.bin").is_file());
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn ambient_light_comes_after_the_first_frame_follows_an_edit_and_is_kept_for_the_next_start() {
    let desktop = Desktop::new();
    desktop.set("quality = 'medium'");
    let walls = ["-3 0 -3  3 3 -2.9", "-3 0 2.9  3 3 3", "-3 0 -3  -2.9 3 3", "2.9 0 -3  3 3 3"];
    let yard = format!(
        "world flat size=20\nsun off\nf 0 0 0\n{}",
        walls.map(|it| format!("p {it}  1 1 1\n")).concat()
    );
    let room = format!("{yard}p -3 3 -3  3 3.1 3");
    let is_dark = |picture: &RgbImage| picture[(700, 250)].0[1] < 30;

    let files = desktop.files.write("my.level", &room);
    let game = desktop.open("explore my.level", "Explore");
    game.await_picture("a sealed room", is_dark);
    let log = game.log.text();
    assert!(log.find("the last frame took") < log.find("ambient light traced"), "{log}");
    files.write("my.level", &yard);
    game.await_picture("an open yard", |picture| !is_dark(picture));
    game.quit();

    files.write("my.level", &room);
    let game = desktop.open("explore my.level", "Explore");
    game.log.await_count("ambient light read from the cache", 1);
    game.await_picture("the room again", is_dark);
    game.quit();
}
