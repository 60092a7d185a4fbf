//! Levels in zips.

use std::fs::{self, File};
use std::io::Write;

use super::*;
use crate::assets::{Consent, Shareable};

fn zipped(folder: &Path, name: &str, entries: &[(&str, &[u8])]) -> std::path::PathBuf {
    let mut zip = zip::ZipWriter::new(File::create(folder.join(name)).unwrap());
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    folder.join(name)
}

fn problem_in(file: &Path) -> String {
    load(files_for(file)).problems.list().first().map(Problem::to_string).unwrap_or_default()
}

#[test]
fn a_packed_level_opens_the_same_with_its_folder_gone() {
    let (work, kept) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let far = work.path().join("far.obj");
    let text = format!(
        "empty\nart/\nm Hut.OBJ ../../bröck.png\ne 5 0 0\nm {}\ne 9 0 0\ninclude lamp.level",
        far.display()
    );
    let files: [(_, &[u8]); 6] = [
        ("my/yard.level", text.as_bytes()),
        ("my/lamp.level", b"light 0 2 0\nm builtin:lamp.obj\ne 0 0 3"),
        ("my/art/hut.obj", TRIANGLE),
        ("my/empty/unused.txt", b""),
        ("bro\u{308}ck.png", &png()),
        ("far.obj", TRIANGLE),
    ];
    for (name, bytes) in files {
        fs::create_dir_all(work.path().join(name).parent().unwrap()).unwrap();
        fs::write(work.path().join(name), bytes).unwrap();
    }
    let (before, zip) = (load(files_for(&work.path().join("my/yard.level"))), kept.path().join("lamp.ZIP"));
    before.level.bundle.share(&Consent::ALL).unwrap().pack(File::create(&zip).unwrap()).unwrap();
    drop(work);
    let after = load(files_for(&zip));
    assert_eq!((before.problems.list(), after.problems.list()), (&[][..], &[][..]));
    // A zip holds its files, so it can be passed on with no consent.
    let (before, unpacked) = (before.level.bundle, after.level.bundle.share(&Consent::default()).unwrap());
    assert_eq!(
        (&unpacked.main, &unpacked.files, &unpacked.folders),
        (&before.main, &before.files, &before.folders)
    );
    assert_eq!(after.level.entities.len(), 3);
}

#[test]
fn a_folder_that_was_zipped_by_hand_opens_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let entries: [(_, &[u8]); 4] = [
        ("__MACOSX/._a.level", b"\0"),
        ("My Level/parts/b.level", b"m ..\\a.obj\ne 3 0 0"),
        ("My Level/A.level", b"include parts/b.level"),
        ("My Level/a.obj", TRIANGLE),
    ];
    assert_eq!(
        load(files_for(&zipped(folder.path(), "x.zip", &entries))).without_errors().unwrap().name,
        "A"
    );
    let two: [(_, &[u8]); 2] = [("a.level", b"oops"), ("b.level", b"world flat")];
    let problem = |name, entries| problem_in(&zipped(folder.path(), name, entries));
    assert!(problem("x.zip", &two).contains("both `a.level` and `b.level`"));
    assert!(problem("a.zip", &two).contains("a.zip/a.level:1: `oops`"));
    assert!(problem("b.zip", &two).is_empty() && problem("x.zip", &[]).contains("no level in it"));
    fs::write(folder.path().join("x.zip"), "world flat").unwrap();
    assert!(problem_in(&folder.path().join("x.zip")).contains("not a zip"));
}

#[test]
fn the_level_that_a_zip_is_named_after_is_found_in_any_normalisation() {
    let folder = tempfile::tempdir().unwrap();
    let entries: [(_, &[u8]); 2] = [("cha\u{302}teau.level", b"world flat"), ("wall.level", b"oops")];
    assert_eq!(problem_in(&zipped(folder.path(), "CH\u{c2}TEAU.zip", &entries)), "");
}

#[test]
fn a_name_in_an_old_code_page_is_reported_and_not_guessed() {
    let folder = tempfile::tempdir().unwrap();
    let problem = |level: &str| {
        let zip = zipped(folder.path(), "a.zip", &[("a.level", level.as_bytes()), ("@@@.obj", TRIANGLE)]);
        let mut bytes = fs::read(&zip).unwrap();
        while let Some(at) = bytes.windows(7).position(|it| it == b"@@@.obj") {
            // This is "дом" in code page 866.
            bytes[at..at + 3].copy_from_slice(&[0xa4, 0xae, 0xac]);
        }
        fs::write(&zip, bytes).unwrap();
        problem_in(&zip)
    };
    assert!(problem("m дом.obj").contains("old code page, not in UTF-8"), "{}", problem("m дом.obj"));
    assert!(problem("m gone.obj").contains("cannot find") && problem("world flat").is_empty());
}

#[test]
fn no_name_in_a_zip_reaches_a_file_outside() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.obj"), TRIANGLE).unwrap();
    for name in ["a.obj", "../a.obj", &folder.path().join("a.obj").to_string_lossy()] {
        let zip = zipped(folder.path(), "a.zip", &[("a.level", format!("m {name}").as_bytes())]);
        assert!(problem_in(&zip).contains("cannot find"), "{name}");
        assert_eq!(load(files_for(&zip)).paths, [zip].into());
    }
}

#[test]
fn a_zip_that_unpacks_past_a_limit_or_lies_about_its_size_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let zip = zipped(folder.path(), "a.zip", &[("a.level", &[b' '; 100_000])]);
    let bytes = fs::read(&zip).unwrap();
    // The size is 24 bytes into the entry of the central directory.
    let at = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap() + 24;
    for (size, expected) in
        [(9_u32, "cannot read"), (17 << 20, "limit of 16 MiB"), (2 << 30, "limit of 1024 MiB")]
    {
        fs::write(&zip, [&bytes[..at], &size.to_le_bytes(), &bytes[at + 4..]].concat()).unwrap();
        assert!(problem_in(&zip).contains(expected), "{}", problem_in(&zip));
    }
}

#[test]
fn a_packed_level_opens_whatever_its_extension_and_a_file_is_not_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let zip = folder.path().join("a.zip");
    let bundle = Shareable::of(&[("old.txt", b"a.level"), ("a.level", b"world flat")]);
    bundle.pack(File::create(&zip).unwrap()).unwrap();
    assert!(problem_in(&zip).contains("old.txt:1: `a.level` is not a keyword"));
}

#[test]
fn a_zip_that_is_cut_or_has_a_byte_changed_gives_no_panic() {
    let seed = include_bytes!("../../../tests/fixtures/seeds/pack/room.zip");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.zip"), seed).unwrap();
    let whole = crate::level::load(crate::level::files_for(&folder.path().join("room.zip")));
    assert_eq!(whole.without_errors().unwrap().entities.len(), 1);
    for at in 0..seed.len() {
        let mut changed = seed.to_vec();
        changed[at] ^= 1 << (at % 8);
        [&changed[..], &seed[..at]].into_iter().for_each(crate::fuzzing::pack);
    }
}
