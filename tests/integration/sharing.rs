//! Files from outside a level's folder, and `--allow-outside`.

use crate::common::{Sandbox, stderr};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const FLOOR: &str = "texture none\np -4 -1 -4 4 0 4\nf 0 0 3\nf 3 0 3\n";

#[test]
fn a_file_from_outside_plays_and_is_named_but_is_shared_only_with_the_flag() {
    // The second assets directory is found in the working directory.
    for lines in ["m ../private/key.obj", "private/\nm key.obj"] {
        let sandbox = Sandbox::new();
        sandbox.write("gift/a.level", format!("{FLOOR}{lines}\ne 0 0 0")).write("private/key.obj", TRIANGLE);
        let report = sandbox.json("check gift/a.level");
        let warning = report["problems"][0]["message"].as_str().unwrap();
        assert!(report["triangles"] == 1 && warning.contains("key.obj` is outside"), "{report}");
        sandbox.json("sim gift/a.level --ticks 1");
        for command in [
            "pack gift/a.level -o a.zip",
            "sim gift/a.level --ticks 1 --record a.replay",
            "serve gift/a.level --bind 127.0.0.1:0 --seconds 0",
            "serve arena --rotation gift/a.level --bind 127.0.0.1:0 --seconds 0",
        ] {
            let files = || std::fs::read_dir(sandbox.path("")).unwrap().count();
            let (before, message) = (files(), sandbox.failure(command, 1));
            assert!(message.contains("key.obj") && message.contains("--allow-outside"), "{message}");
            assert!(files() == before && !message.contains("listening"), "{command}");
            let allowed = sandbox.run(&format!("{command} --allow-outside"));
            assert!(allowed.status.success(), "{command}: {}", stderr(&allowed));
        }
        std::fs::remove_file(sandbox.path("private/key.obj")).unwrap();
        assert_eq!(sandbox.json("check a.zip")["triangles"], 1);
        sandbox.json("sim a.zip --ticks 1 --record b.replay");
        sandbox.json("replay a.replay --verify");
    }
}

#[test]
fn a_bunnys_own_folder_is_inside_and_the_rest_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write("pets/a.mtl", "newmtl a").write("private/key.mtl", "newmtl a");
    sandbox.write("pets/a.obj", format!("mtllib a.mtl\n{TRIANGLE}"));
    sandbox.write("pets/b.obj", format!("mtllib ../private/key.mtl\n{TRIANGLE}"));
    sandbox.json("sim --ticks 1 --bunny pets/a.obj --record a.replay");
    assert!(sandbox.failure("sim --ticks 1 --bunny pets/b.obj --record a.replay", 1).contains("key.mtl"));
    sandbox.json("--allow-outside sim --ticks 1 --bunny pets/b.obj --record a.replay");
}

#[test]
fn an_outside_file_that_is_not_what_it_is_named_as_is_never_shared() {
    let sandbox = Sandbox::new();
    sandbox.write("gift/a.level", format!("{FLOOR}texture ../key.txt")).write("key.txt", "sesame");
    assert!(stderr(&sandbox.run("check gift/a.level")).contains("never shared"));
    assert!(sandbox.run("pack gift/a.level -o a.zip --allow-outside").status.success());
    let zip = zip::ZipArchive::new(std::fs::File::open(sandbox.path("a.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 1);
}
