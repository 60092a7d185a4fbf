//! The lines for doors, lifts, buttons, water and sounds.

use serde_json::json;

use super::*;
use crate::assets::tests::{Gltf, wav};

#[test]
fn a_button_finds_its_movers_in_any_case_and_a_stray_name_is_a_warning() {
    let level = clean(
        "world flat\nDOOR 3 0 0 4 3 1  0 3 0 NAME=Tür\nlift 5 0 0 6 1 1  0 3 0 name=TÜR\nbutton 9 1 9 tür",
    );
    assert_eq!(level.buttons[0].movers, [0, 1]);
    let cases = [
        ("door 3 0 0 4 3 1  0 3 0 name=gate", "no button"),
        ("button 9 1 9 gate", "sets off nothing"),
        ("door 3 0 0 4 3 1  0 0 0", "does not move"),
        ("lift 3 0 0 4 3 1  0 900 0 speed=1", "ten minutes"),
        ("lift 3 0 0 4 3 1", "lift X Y Z"),
    ];
    for (line, cause) in cases {
        let problem = only_problem(&format!("world flat\n{line}"));
        assert!(problem.line == 2 && problem.explanation().contains(cause), "{problem}");
    }
    let many = "lift 3 0 0 4 3 1  0 1 0\n".repeat(257);
    assert!(only_problem(&many).message.contains("256 doors and lifts"));
}

#[test]
fn a_part_turns_the_way_that_its_door_slides() {
    let files = [
        ("a.level", &b"world flat\ninclude b.level 9 0 0 90deg"[..]),
        ("b.level", b"door 0 0 0 2 3 1  2 0 0"),
    ];
    let level = load(Files::in_memory(Arc::new(Bundle::of(&files)))).without_errors().unwrap();
    assert!(level.movers[0].travel.abs_diff_eq(Vec3::Z * 2.0, 1e-5), "{}", level.movers[0].travel);
}

#[test]
fn a_scenes_empties_place_a_door_and_its_button() {
    let mut file = Gltf::square();
    file.json["nodes"] = json!([
        {"mesh": 0},
        {"name": "Door_gate", "translation": [5, 2, 0], "scale": [1, 2, 0.25]},
        {"name": "target_gate", "translation": [5, 6, 0]},
        {"name": "button_gate.001", "translation": [8, 1, 0]},
        {"name": "door_frame"},
    ]);
    file.json["scenes"] = json!([{"nodes": [0, 1, 2, 3, 4]}]);
    let files = [("a.level", &b"world flat\nm a.glb\ne 0 0 9"[..]), ("a.glb", &file.glb())];
    let level = load(Files::in_memory(Arc::new(Bundle::of(&files)))).without_errors().unwrap();
    let [door] = &level.movers[..] else { panic!("{:?}", level.movers) };
    assert_eq!((door.bounds.min, door.travel), (Vec3::new(4.0, 0.0, 8.75), Vec3::Y * 4.0));
    assert_eq!(level.buttons[0].movers, [0]);
}

#[test]
fn a_bad_sound_is_one_error_at_its_line() {
    for line in ["music My Tune.wav", "sound 0 1 0 My Tune.wav radius=9"] {
        let text = format!("world flat\n{line}");
        let with = |bytes: &[u8]| {
            load(Files::in_memory(Arc::new(Bundle::of(&[
                ("a.level", text.as_bytes()),
                ("My Tune.wav", bytes),
            ]))))
        };
        let sounds = with(&wav(90)).without_errors().unwrap().sounds;
        assert_eq!(
            sounds.music.iter().chain(sounds.placed.iter().map(|it| &it.sound)).next().unwrap().frames.len(),
            90_000
        );
        for bytes in [&wav(1)[..30], b"", b"ID3 an MP3", &wav(0), &png()] {
            let problems = with(bytes).problems;
            let [problem] = problems.list() else { panic!("{:?}", problems.list()) };
            assert!(
                problem.line == 2 && problem.message.contains("My Tune.wav") && problem.help.contains("Ogg"),
                "{problem}"
            );
        }
    }
}

#[test]
fn music_may_name_one_of_the_games_suites() {
    for (text, suite) in [
        ("", Suite::Pastoral),
        ("music Builtin:SIEGE", Suite::Siege),
        ("music builtin:nocturne", Suite::Nocturne),
    ] {
        let sounds = load_text("a.level", &format!("world flat\n{text}")).without_errors().unwrap().sounds;
        assert!(sounds.suite == suite && sounds.music.is_none(), "{text}");
    }
    let problems = load_text("a.level", "world flat\nmusic builtin:seige").problems;
    assert!(problems.errors() == 1 && problems.to_string().contains("builtin:siege"), "{problems}");
}
