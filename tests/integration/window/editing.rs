//! The level editor, by mouse and keys.

use glam::Vec3;

use super::desktop::{Desktop, Game};
use crate::common::eventually;

/// The editor opens at the player's eye, which this puts high over the origin.
const YARD: &str = "# My yard\r\nWORLD flat size=40\r\n0 14 14  0.8 0 0\r\n";

/// Buttons of the left panel.
const FIGHTERS: [u32; 2] = [170, 570];
const PACK: [u32; 2] = [170, 620];
const MODEL: [u32; 2] = [170, 124];
const PAD: [u32; 2] = [65, 274];
const ARMOUR: [u32; 2] = [170, 324];

struct Builder<'a> {
    desktop: &'a Desktop,
    game: Game<'a>,
}

/// Where a point is in a window of the default size.
fn pixel(point: [f32; 3]) -> String {
    let seen = (Vec3::from(point) - Vec3::new(0.0, 15.5, 14.0)).rotate_x(0.8);
    let scale = 360.0 / 30_f32.to_radians().tan() / -seen.z;
    format!("mousemove --window WINDOW {:.0} {:.0}", 640.0 + seen.x * scale, 360.0 - seen.y * scale)
}

impl Builder<'_> {
    fn text(&self) -> String {
        std::fs::read_to_string(self.desktop.files.path("my/yard.level")).unwrap()
    }

    /// Waits for the edit to be saved and drawn.
    fn edit(&self, input: &str) -> String {
        let (before, reloads) = (self.text(), self.game.log.count("reloaded"));
        self.game.input(input);
        eventually(input, || (self.text() != before).then_some(()));
        self.game.log.await_count("reloaded", reloads + 1);
        self.text()
    }

    fn click(&self, tool: u8, at: [f32; 3]) -> String {
        self.edit(&format!("key {tool} {}, click 1", pixel(at)))
    }

    /// It is 3 m high.
    fn draw(&self, tool: u8, from: [f32; 3], to: [f32; 3]) {
        let [from, base, top] = [from, to, [to[0], 3.0, to[2]]].map(pixel);
        self.edit(&format!("key {tool} {from}, mousedown 1, {base}, mouseup 1 {top}, click 1"));
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_room_is_built_undone_redone_played_packed_and_opened_with_its_folder_gone() {
    let desktop = Desktop::new();
    desktop.files.write("my/yard.level", YARD);
    let builder = Builder { game: desktop.open("edit my/yard.level", "Editor"), desktop: &desktop };
    builder.draw(2, [-6.0, 0.0, -5.0], [6.0, 0.0, -5.0]);
    builder.draw(4, [2.0, 0.0, 2.0], [4.0, 0.0, -4.5]);
    builder.click(8, [-1.0, 0.0, -1.0]);
    builder.click(9, [-4.0, 0.0, -3.0]);
    builder.click(9, [0.0, 0.0, 2.0]);
    builder.draw(2, [-6.0, 0.0, 5.0], [-6.0, 0.0, -4.5]);
    builder.draw(2, [5.5, 0.0, 5.0], [5.5, 0.0, -4.5]);
    builder.draw(2, [-6.0, 0.0, 5.5], [6.0, 0.0, 5.0]);
    let room = builder.click(6, [0.0, 1.0, 5.5]);
    let added = "texture builtin:stone.png\np -6 0 -5  6 3 -4.5\nstairs 2 0 -4.5  4 3 2  rise=-z\nlight -1 2.5 -1  1 0.9 0.7\n\
        f -4 0 -3  0 0 0\nf 0 0 2  0 0 0\np -6 0 -4.5  -5.5 3 5\np 5.5 0 -4.5  6 3 5\n\
        p -6 0 5  -1 3 5.5\np 1 0 5  6 3 5.5\np -1 2.5 5  1 3 5.5\n";
    assert_eq!(room, YARD.to_owned() + &added.replace('\n', "\r\n"));

    let game = &builder.game;
    game.press("F5", "Explore");
    game.press("F5", "Editor");
    game.input(&format!("key 1 {}, click 1", pixel([-4.0, 1.5, -4.5])));
    assert!(builder.edit("key Up").contains("p -6 0 -5.5  6 3 -5\r\n"));
    assert_eq!(builder.edit("key ctrl+z"), room);
    assert!(builder.edit("key ctrl+z").ends_with("p -6 0 5  6 3 5.5\r\n"));
    assert_eq!(builder.edit("key ctrl+y"), room);

    game.click(FIGHTERS, "Editor");
    game.press("F5", "Rocket Fighters");
    game.input("click 1");
    game.hold("w", 60);
    game.press("F5", "Editor");
    game.click(PACK, "Editor");
    eventually("the zip", || desktop.files.path("my/yard.zip").exists().then_some(()));
    assert_eq!(builder.text(), room);
    builder.game.quit();

    std::fs::rename(desktop.files.path("my/yard.zip"), desktop.files.path("yard.zip")).unwrap();
    std::fs::remove_dir_all(desktop.files.path("my")).unwrap();
    let report = desktop.files.json("check yard.zip");
    assert!(report["platforms"] == 7 && report["starts"] == 3 && report["lights"] == 1, "{report}");
    desktop.open("fight yard.zip --bots 1", "Rocket Fighters").quit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_host_edits_during_a_match_and_a_guest_is_sent_the_change() {
    let desktop = Desktop::new();
    desktop.files.write("my/yard.level", "p -9 -1 -9  9 0 9\nf 0 0 0\nf 0 0 6\n");
    let game = desktop.open("fight my/yard.level --bots 0 --host 127.0.0.1:0", "Lobby");
    game.press("Return", "Rocket Fighters");
    game.press("F5", "Editor");
    let builder = Builder { game, desktop: &desktop };
    let mut guest =
        desktop.files.command(&format!("sim --join {} --ticks 900 --json", builder.game.log.address()));
    let guest = guest.stdout(std::process::Stdio::piped()).spawn().unwrap();
    builder.game.log.await_count(" joined", 1);
    builder.edit("key ctrl+a, key shift+Down");
    let report: serde_json::Value =
        serde_json::from_slice(&guest.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(report["player"]["position"][1], -0.5, "{report}");
    builder.game.press("F5", "Rocket Fighters");
    builder.game.quit();
}

/// Each step of `docs/first-level.md`, by the keys that it names.
#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn your_first_level_is_followed_to_the_letter() {
    let desktop = Desktop::new();
    // The new level's own start would put the eye on the ground, and flying up from there has no exact end.
    let starter = include_str!("../../../src/storage/starter.level");
    desktop.files.write("my/yard.level", format!("0 14 14  0.8 0 0\n{starter}"));
    let builder = Builder { game: desktop.open("edit my/yard.level", "Editor"), desktop: &desktop };
    let (game, last_line) = (&builder.game, |text: String| text.lines().last().unwrap().to_owned());
    let cleared = builder.edit("keydown ctrl, key a, keyup ctrl, key Delete");
    assert!(
        cleared.lines().all(|it| !["m ", "texture ", "e ", "p "].iter().any(|word| it.starts_with(word))),
        "{cleared}"
    );

    let drag = |tool: u8, points: [[f32; 3]; 3]| {
        let [from, to, height] = points.map(pixel);
        last_line(builder.edit(&format!("key {tool} {from}, mousedown 1, {to}, mouseup 1 {height}, click 1")))
    };
    assert_eq!(drag(2, [[-7.0, 0.0, -6.0], [7.0, 0.0, -6.0], [7.0, 6.0, -6.0]]), "p -7 0 -6  7 6 -5.5");
    assert_eq!(drag(2, [[-6.5, 3.0, -5.5], [6.5, 3.0, -5.5], [6.5, 3.0, -2.0]]), "p -6.5 3 -5.5  6.5 3.5 -2");
    assert!(
        builder.edit("mousemove --window WINDOW 1231 425, click 1").contains("texture builtin:planks.png")
    );
    let edge = [4.0, 3.3, -2.0];
    assert_eq!(drag(4, [[4.0, 0.0, 5.0], edge, edge]), "stairs 3 0 -2  5 3.5 5  rise=-z");
    let edge = [2.0, 3.3, -2.0];
    assert_eq!(drag(3, [[2.0, 0.0, 5.0], edge, edge]), "ramp 1 0 -2  3 3.5 5  rise=-z");
    assert_eq!(drag(2, [[-6.5, 0.0, -2.5], [-6.0, 0.0, -2.0], [-6.0, 3.0, -2.0]]), "p -6.5 0 -2.5  -6 3 -2");
    for input in ["key ctrl+d", "key Right", "key Right", "key Right", "key ctrl+d"] {
        builder.edit(input);
    }
    assert_eq!(last_line(builder.edit("key ctrl+d")), "p -0.5 0 -2.5  0 3 -2");

    assert_eq!(drag(2, [[-7.5, 0.0, 6.0], [-7.5, 0.0, -6.0], [-7.5, 3.0, -6.0]]), "p -7.5 0 -6  -7 3 6");
    assert_eq!(drag(2, [[7.0, 0.0, 6.0], [7.0, 0.0, -6.0], [7.0, 3.0, -6.0]]), "p 7 0 -6  7.5 3 6");
    assert!(builder.click(6, [-7.0, 1.0, 3.0]).contains("p -7.5 2.5 2  -7 3 4"), "the doorway's lintel");
    assert!(builder.click(7, [0.0, 5.0, -5.5]).contains("p -1 0 -6  1 4.5 -5.5"), "the window's sill");
    let [top, higher] = [3.0, 4.0].map(|y| pixel([7.25, y, 2.0]));
    let raised = builder.edit(&format!("key 5 {top}, mousedown 1, {higher}, mouseup 1"));
    assert_eq!(last_line(raised), "p 7 0 -6  7.5 4 6");

    builder.click(9, [-5.0, 0.0, 5.0]);
    builder.click(9, [0.0, 3.5, -3.5]);
    builder.click(8, [-1.0, 0.0, 1.0]);
    let place = |points: &[[f32; 3]]| {
        let clicks = Vec::from_iter(points.iter().map(|&at| format!("{}, click 1", pixel(at))));
        last_line(builder.edit(&clicks.join(", ")))
    };
    game.click(ARMOUR, "Editor");
    assert_eq!(place(&[[-5.0, 3.5, -3.5]]), "item armour -5 3.5 -3.5");
    game.click(PAD, "Editor");
    assert_eq!(place(&[[-4.0, 0.0, 2.0], [-3.0, 3.5, -3.5]]), "pad -4 0 2  -3 3.5 -3.5");
    game.click(MODEL, "Editor");
    game.click([1095, 255], "Editor");
    assert!(
        place(&[[-2.0, 0.0, 4.0]]).starts_with("e -2 0 4") && builder.text().contains("m builtin:barrel.obj")
    );
    game.input("key Escape, key Escape, key h");
    game.click(FIGHTERS, "Editor");
    game.press("F5", "Rocket Fighters");
    game.press("F5", "Editor");

    let built = builder.text();
    desktop.files.write("my/yard.level", built.replace("light", "lihgt"));
    game.log.await_count("did you mean `light`?", 1);
    desktop.files.write("my/yard.level", &built);
    game.click(PACK, "Editor");
    eventually("the zip", || desktop.files.path("my/yard.zip").exists().then_some(()));
    builder.game.quit();
    let report = desktop.files.json("check my/yard.zip");
    assert!(
        report["problems"] == serde_json::json!([]) && report["platforms"] == 15 && report["starts"] == 2,
        "{report}"
    );
}
