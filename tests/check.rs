//! `check` and `new`, through the binary.

mod common;

use common::{Sandbox, stderr};
use serde_json::{Value, json};

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n";

#[test]
fn the_report_counts_each_distinct_model_once_and_unscaled() {
    let sandbox = Sandbox::new();
    let level = "0 0 0\nf 3 0 3\nthings/\np -9 -1 -9 9 0 9\nh 5 0 5 6 1 6\n\
                 m a.obj\ne 0 0 -5  0 0 0  3\nm A.OBJ builtin:bricks.png\ne -4 0 -5\n";
    sandbox.write("maps/my.level", level).write("maps/things/a.obj", SQUARE);
    let expected = json!({
        "ok": true, "platforms": 2, "starts": 2, "models": 1, "entities": 2, "triangles": 2, "area": 4.0,
        "problems": [],
    });
    assert_eq!(sandbox.json("check maps/my.level"), expected);
}

#[test]
fn a_model_or_a_built_in_level_can_be_checked() {
    let sandbox = Sandbox::new();
    let report = sandbox.write("a.obj", SQUARE).json("check a.obj");
    assert_eq!([&report["models"], &report["entities"], &report["triangles"]], [1, 0, 2]);
    assert_eq!(sandbox.json("check arena")["ok"], true);
}

#[test]
fn the_assets_directory_is_looked_for_beside_the_level_and_then_in_the_working_directory() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/my.level", "things/\nm a.obj\nmore/\nm b.obj").write("things/a.obj", SQUARE);
    assert_eq!(sandbox.write("maps/more/b.obj", SQUARE).json("check maps/my.level")["area"], 8.0);
    sandbox.write("maps/things/a.obj", SQUARE.replace('2', "1").replace("f 1 1", "f 1 2"));
    assert_eq!(sandbox.json("check maps/my.level")["area"], 5.0);
}

#[test]
fn a_failure_still_prints_the_object() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .write("my.level", "m a.obj gone.png\nf 1,5 0 0")
        .write("a.obj", "v nan")
        .run("check my.level --json");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["ok"]), (Some(1), &json!(false)));
    let location =
        |problem: &Value| format!("{} {} {}", problem["severity"], problem["file"], problem["line"]);
    let locations: Vec<_> = report["problems"].as_array().unwrap().iter().map(location).collect();
    assert_eq!(locations, [r#""error" "my.level" 2"#, r#""warning" "my.level" 1"#, r#""error" "a.obj" 1"#]);
}

#[test]
fn a_problem_is_shown_with_its_line_and_no_control_characters() {
    let sandbox = Sandbox::new();
    let message = sandbox.write("my.level", "\n\nlihgt 0 2 0 # \u{1b}[2J").failure("check my.level", 1);
    assert!(["my.level:3", "lihgt 0 2 0", "`light`"].iter().all(|part| message.contains(part)), "{message}");
    assert!(!message.contains('\u{1b}') && !message.contains("2 │"), "no other line is made up: {message}");
}

#[test]
fn a_start_that_cannot_be_reached_is_a_warning_and_no_failure() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .write("my.level", "p -5 -1 -5 5 0 5\np 20 -1 -5 30 0 5\nf 0 0 0\nf 25 0 0")
        .run("check my.level");
    assert!(output.status.success() && stderr(&output).contains("cannot be reached"));
}

#[test]
fn a_missing_level_names_the_built_in_ones() {
    assert!(Sandbox::new().failure("check nowhere", 1).contains("arena"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    let sandbox = Sandbox::new();
    for arguments in ["check arena", "check arena --json", "sim --ticks 1", "completions bash"] {
        let (_, closed) = std::io::pipe().unwrap();
        assert!(sandbox.command(arguments).stdout(closed).status().unwrap().success(), "{arguments}");
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = sandbox.command(arguments).stdout(full).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains("cannot write"), "{arguments}");
    }
}

#[test]
fn new_writes_a_level_with_no_problems() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("new my.level").status.success());
    let report = sandbox.json("check my.level");
    assert!(report["problems"] == json!([]) && report["entities"].as_u64() > Some(0), "{report}");
}

#[test]
fn new_never_writes_over_a_file() {
    let sandbox = Sandbox::new();
    assert!(sandbox.write("my.level", "mine").failure("new my.level", 1).contains("already"));
    assert_eq!(std::fs::read_to_string(sandbox.path("my.level")).unwrap(), "mine");
}
