//! `check` and `new`, through the binary.

use crate::common::{Sandbox, stderr};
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
        "size": [18.0, 7.0, 18.0], "lights": 0, "items": 0, "movers": 0, "problems": [], "left_out": [],
        "files": ["builtin:bricks.png", "my.level", "things/A.OBJ", "things/a.obj"],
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
fn a_closed_pipe_for_messages_does_not_change_the_status() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.level", "wrold").write("odd.level", "texture gone.png");
    for (arguments, status) in [
        ("check bad.level", 1),
        ("check odd.level", 0),
        ("sim odd.level --ticks 1", 0),
        ("sim bad.level", 1),
        ("sim --bots 2", 2),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = sandbox.command(arguments);
        let ended = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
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

#[test]
fn a_models_size_is_its_own_whatever_the_viewer_makes_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", "v 0 0 0\nv 1200 0 0\nv 0 0.05 3\nf 1 2 3");
    assert_eq!(sandbox.json("check a.obj")["size"], json!([1200.0, 0.05, 3.0]));
    assert!(String::from_utf8(sandbox.run("check a.obj").stdout).unwrap().contains("size 1200 × 0.05 × 3 m"));
}

#[test]
fn another_programs_file_gets_one_line_that_names_it() {
    let sandbox = Sandbox::new();
    let files = [
        ("a.blend", b"BLENDER-v304\0\n".repeat(2_000_000), "Blender project"),
        ("a.FBX", b"Kaydara FBX Binary  \0\x1a\n".repeat(2000), "FBX"),
        ("a.stl", b"solid a\nfacet normal 0 0 1\n".repeat(2000), "STL"),
        ("a.map", b"// Game: Quake\n{\n\"classname\" \"worldspawn\"\n}\n".to_vec(), "Quake"),
    ];
    for (name, bytes, kind) in files {
        sandbox.write(name, bytes).write("a.level", format!("m {name}\ne 0 0 0"));
        for file in [name, "a.level"] {
            let report: Value =
                serde_json::from_slice(&sandbox.run(&format!("check {file} --json")).stdout).unwrap();
            let [problem] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
            assert!(
                [kind, "xport"].iter().all(|part| problem["message"].as_str().unwrap().contains(part)),
                "{problem}"
            );
        }
        assert!(sandbox.failure(&format!("sim --bunny {name}"), 1).contains(kind));
    }
    assert!(sandbox.failure("check gone.fbx", 1).contains("cannot find"));
    assert_eq!(sandbox.write("mine.map", "world flat").json("check mine.map")["ok"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_a_huge_texture_loads_and_a_huge_model_is_refused() {
    let sandbox = Sandbox::new();
    let mut encoder = png::Encoder::new(std::fs::File::create(sandbox.path("a.png")).unwrap(), 16_384, 4096);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; 2048 * 4096]).unwrap();
    let mut file = crate::common::gltf::Gltf::square();
    let zeros = file.add("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 29_000_001}));
    *file.primitive() = json!({"attributes": {"POSITION": zeros}});
    sandbox.write("a.glb", file.glb()).write("a.level", "world flat texture=a.png");
    let [texture, model] = ["a.level", "a.glb"].map(|name| {
        let script = format!("ulimit -d 262144; exec \"$0\" check {name}");
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_bunnyroids")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap()
    });
    assert!(texture.status.success() && !stderr(&texture).contains("cannot"), "{}", stderr(&texture));
    assert!(model.status.code() == Some(1) && stderr(&model).contains("memory"), "{}", stderr(&model));
}
