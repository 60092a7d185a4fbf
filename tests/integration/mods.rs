//! Mods on the command line: `rules`, `check`, `--mod`.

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
