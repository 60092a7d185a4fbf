//! Mods on the command line: `rules`, `check`, `--mod`, and mods in zips and replays.

use std::fs;

use serde_json::json;

use crate::common::{Sandbox, stderr};

const FLOOR: &str = "texture none\np -40 -1 -40 40 0 40\nf 0 0 0\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn printed(sandbox: &Sandbox, arguments: &str) -> String {
    let output = sandbox.run(arguments);
    assert!(output.status.success(), "{arguments}: {}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_printed_rules_are_a_mod_that_changes_nothing_and_a_built_in_mod_is_found_by_name() {
    let sandbox = Sandbox::new();
    let rules = printed(&sandbox, "rules");
    sandbox.write("all.toml", &rules);
    assert_eq!(sandbox.json("check all.toml"), json!({ "ok": true, "problems": [], "files": ["all.toml"] }));
    assert_eq!(printed(&sandbox, "rules --mod low-gravity --mod all.toml"), rules);
    assert!(printed(&sandbox, "rules --mod all.toml --mod low-gravity").contains("\ngravity = 8\n"));
    assert_eq!(sandbox.json("check instagib")["ok"], true);
    assert!(printed(&sandbox, "completions bash").contains("--mod "));
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_fix_and_nothing_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "[horde]\nlenght = 120").write("a.level", format!("{FLOOR}mod a.toml"));
    for command in ["check a.toml", "check --mod a.toml", "check a.level", "check arena --mod a.toml"] {
        let output = sandbox.run(&format!("{command} --json"));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let message = "[horde] has no `lenght`; did you mean `length`?";
        let expected = json!([{ "severity": "error", "file": "a.toml", "line": 2, "message": message }]);
        assert_eq!((output.status.code(), &report["problems"]), (Some(1), &expected), "{command}");
    }
    for command in [
        "rules --mod a.toml",
        "sim --mod a.toml",
        "pack a.level -o a.zip",
        "serve --bind 127.0.0.1:0 --seconds 0 --mod a.toml",
        "screenshot -o a.png --mod a.toml",
        "bench --mod a.toml",
    ] {
        assert!(sandbox.failure(command, 1).contains("a.toml:2: "), "{command}");
    }
    for command in ["sim", "horde", "fight"] {
        assert!(sandbox.failure(&format!("{command} --join 127.0.0.1:0 --mod a.toml"), 2).contains("--mod"));
    }
}

#[test]
fn a_file_from_outside_a_mods_folder_is_recorded_only_with_the_flag() {
    let sandbox = Sandbox::new();
    sandbox
        .write("gift/a.toml", "items.rail.model = '../private/key.obj'")
        .write("private/key.obj", TRIANGLE);
    assert!(stderr(&sandbox.run("check gift/a.toml")).contains("outside"));
    let command = "sim --mode explore --ticks 1 --mod gift/a.toml --record a.replay";
    assert!(sandbox.failure(command, 1).contains("key.obj"));
    sandbox.json(&format!("{command} --allow-outside"));
}

/// The distance that the player runs in a second.
fn distance_run(sandbox: &Sandbox, arguments: &str) -> f64 {
    let report =
        sandbox.write("run.txt", "60 forward").json(&format!("sim {arguments} --input run.txt --ticks 60"));
    -report["player"]["position"][2].as_f64().unwrap()
}

#[test]
fn play_follows_the_last_mod_in_every_mode_and_its_replay_verifies_without_the_file() {
    for mode in ["explore", "bunnyroids", "fighters", "horde"] {
        let sandbox = Sandbox::new();
        sandbox.write("levels/a.level", format!("{FLOOR}mod slow.toml")).write("mods/a.obj", TRIANGLE);
        sandbox.write("levels/slow.toml", "movement.run_speed = 4");
        sandbox.write("mods/fast.toml", "movement.run_speed = 14\nhorde.enemies.small.model = 'a.obj'");
        let game = format!("levels/a.level --mode {mode}");
        let slow = distance_run(&sandbox, &game);
        let fast = distance_run(&sandbox, &format!("{game} --mod mods/fast.toml --record a.replay"));
        assert!((3.0..4.1).contains(&slow) && (11.0..14.1).contains(&fast), "{mode}: {slow}, {fast}");
        ["levels", "mods"]
            .map(|name| sandbox.path(name))
            .iter()
            .for_each(|it| fs::remove_dir_all(it).unwrap());
        assert_eq!(sandbox.json("replay a.replay --verify")["player"]["position"][2], -fast);
    }
}

#[test]
fn play_in_a_packed_level_follows_its_mod() {
    let sandbox = Sandbox::new();
    sandbox.write("my/a.level", format!("{FLOOR}mod rules/slow.toml")).write("my/rules/a.obj", TRIANGLE);
    sandbox.write("my/rules/slow.toml", "movement.run_speed = 4\nitems.rail.model = 'a.obj'");
    printed(&sandbox, "pack my/a.level -o a.zip");
    fs::remove_dir_all(sandbox.path("my")).unwrap();
    assert_eq!(sandbox.json("check a.zip")["files"], json!(["a.level", "rules/a.obj", "rules/slow.toml"]));
    assert!((3.0..4.1).contains(&distance_run(&sandbox, "a.zip --mode explore")));
}

#[test]
fn play_in_instagib_has_no_pickups_and_no_wounded() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.level",
        "texture none\np -9 -1 -9 9 0 9\nf 0 0 6\nf 0 0 -6\nitem armour 0 0 6\nitem rail 0 0 -6",
    );
    let report = sandbox.json("sim a.level --mode fighters --mod instagib --bots 2 --skill hard --ticks 600");
    let fighters = report["fighters"].as_array().unwrap();
    assert!(
        fighters.iter().all(|it| it["pickups"] == 0 && (it["health"] == 0 || it["health"] == 125)),
        "{report}"
    );
    assert!(fighters.iter().any(|it| it["frags"].as_i64() > Some(0)), "{report}");
}
