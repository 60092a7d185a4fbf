//! No command writes over a file that it reads, or over any but an earlier output of its kind.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::common::{Sandbox, stderr};

/// A level with a texture and two parts, of which one is empty.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my.level",
        "texture wall.png\np -4 -1 -4 4 0 4\nf 0 0 0\ninclude part.txt\ninclude empty.txt",
    );
    sandbox.write("part.txt", "light 0 3 0").write("empty.txt", "").write("other.level", "world flat");
    sandbox.write("moves.txt", "5 forward").write("idle.txt", "").write("notes.md", "mine");
    for name in ["wall.png", "photo.png"] {
        image::RgbImage::new(4, 4).save(sandbox.path(name)).unwrap();
    }
    succeeds(&sandbox, "pack my.level -o my.zip");
    sandbox
}

fn succeeds(sandbox: &Sandbox, arguments: &str) {
    let output = sandbox.run(arguments);
    assert!(output.status.success(), "{arguments}: {}", stderr(&output));
}

fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, cause: &str) {
    let (before, message) = (contents(sandbox), sandbox.failure(arguments, 1));
    assert!(message.contains(cause), "{arguments}: {message}");
    assert!(contents(sandbox) == before, "{arguments} changed the folder");
}

#[test]
fn a_replay_replaces_only_a_replay_or_an_unread_empty_file() {
    let sandbox = project();
    for (arguments, cause) in [
        ("my.zip --record my.zip", "reads that file"),
        ("my.level --record wall.png", "reads that file"),
        ("my.level --record ./part.txt", "reads that file"),
        ("my.level --record empty.txt", "reads that file"),
        ("my.level --input moves.txt --record moves.txt", "reads that file"),
        ("my.level --input idle.txt --record idle.txt", "reads that file"),
        ("my.level --record notes.md", "not a replay"),
    ] {
        assert_refused(&sandbox, &format!("sim --mode explore --ticks 1 {arguments}"), cause);
    }
    for ticks in [1, 2] {
        succeeds(&sandbox, &format!("sim my.level --mode explore --ticks {ticks} --record idle.txt"));
        assert_eq!(sandbox.json("replay idle.txt --verify")["ticks"], ticks);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_that_input() {
    let sandbox = project();
    std::os::unix::fs::symlink("my.zip", sandbox.path("link.zip")).unwrap();
    assert_refused(&sandbox, "pack my.zip -o link.zip --force", "reads that file");
}

#[test]
fn a_pack_replaces_only_an_unchanged_pack_of_its_level_unless_it_is_forced() {
    let sandbox = project();
    succeeds(&sandbox, "pack my.level -o my.zip");
    assert_refused(&sandbox, "pack my.zip -o my.zip", "reads that file");
    assert_refused(&sandbox, "pack my.zip -o my.zip --force", "reads that file");
    assert_refused(&sandbox, "pack other.level -o my.zip", "--force");

    let file = fs::File::options().read(true).write(true).open(sandbox.path("my.zip")).unwrap();
    let mut zip = zip::ZipWriter::new_append(file).unwrap();
    let date = zip::DateTime::from_date_and_time(2030, 1, 1, 0, 0, 0).unwrap();
    zip.start_file("README", zip::write::SimpleFileOptions::default().last_modified_time(date)).unwrap();
    zip.write_all(b"added later").unwrap();
    zip.finish().unwrap();
    assert_refused(&sandbox, "pack my.level -o my.zip", "--force");

    succeeds(&sandbox, "pack other.level -o my.zip --force");
    assert_eq!(sandbox.json("check my.zip")["platforms"], 0);
}

/// Each of these is refused before Vulkan is needed.
#[test]
fn a_picture_or_a_capture_replaces_no_texture_and_no_other_file() {
    let sandbox = project();
    sandbox.write("old.gif", "GIF89a");
    for (arguments, cause) in [
        ("screenshot my.level --mode explore -o wall.png", "reads that file"),
        ("screenshot my.level --mode explore -o photo.png", "not marked as a screenshot"),
        ("screenshot my.level --mode explore -o notes.md", "not marked as a screenshot"),
        ("screenshot my.level --mode explore -o old.gif", "not supported"),
        ("screenshot my.level --mode explore -o absent/a.png", "folder does not exist"),
        ("bench my.level --screenshot wall.png", "reads that file"),
        ("bench my.level --capture notes.md", "not a RenderDoc capture"),
    ] {
        assert_refused(&sandbox, arguments, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_file_behind() {
    let sandbox = project();
    let before = contents(&sandbox);
    for arguments in [
        "new a.level",
        "pack my.level -o a.zip",
        "pack other.level -o my.zip --force",
        "sim my.level --record a.replay",
    ] {
        let mut shell = std::process::Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bunnyroids")]).current_dir(sandbox.path(""));
        assert_eq!(shell.output().unwrap().status.code(), Some(1), "{arguments}");
        assert!(contents(&sandbox) == before, "{arguments} changed the folder");
    }
}
