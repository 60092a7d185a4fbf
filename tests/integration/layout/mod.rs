//! Checks the imports of `src/` against the table in `docs/architecture.md`, and keeps them free of cycles.

mod imports;
mod modes;

use std::fs;
use std::path::{Path, PathBuf};

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|end| end == "rs")).collect()
}

/// Each file's path within `src/`, and its code without comments.
fn sources() -> Vec<(PathBuf, String)> {
    let root = PathBuf::from("src");
    let code = |path: &Path| {
        fs::read_to_string(path)
            .unwrap()
            .lines()
            .filter(|line| !line.trim().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    rust_files(&root).iter().map(|path| (path.strip_prefix(&root).unwrap().to_owned(), code(path))).collect()
}

fn is_test(path: &Path) -> bool {
    path.to_string_lossy().contains("test")
}

/// The folders in the last cell of this folder's row. Only those whose rows are above it count.
fn allowed(folder: &str) -> Vec<String> {
    let doc = fs::read_to_string("docs/architecture.md").unwrap();
    let start_of = |folder: &str| doc.find(&format!("\n| `{folder}/` |"));
    let start = start_of(folder).unwrap_or_else(|| panic!("{folder}/ has no row"));
    let cell = doc[start..].lines().nth(1).unwrap().rsplit('|').nth(1).unwrap();
    let names = cell.split(',').map(str::trim);
    names.filter(|name| start_of(name).is_some_and(|row| row < start)).map(str::to_owned).collect()
}

#[test]
fn each_folder_uses_only_what_its_row_allows() {
    let mut imports = 0;
    for (path, code) in sources().iter().filter(|(path, _)| path.iter().count() > 1 && !is_test(path)) {
        let folder = path.iter().next().unwrap().to_str().unwrap();
        assert!(!code.contains("crate::{"), "{path:?} hides its imports in braces");
        for after in code.split("crate::").skip(1) {
            let used = after.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let is_allowed =
                ["geom", folder].contains(&used) || allowed(folder).iter().any(|name| name == used);
            assert!(is_allowed, "{path:?} uses {used}");
            imports += 1;
        }
    }
    assert!(imports > 100);
}

fn import_graph() -> imports::Graph {
    let sources = sources().into_iter().filter(|(path, _)| !is_test(path) && path != Path::new("main.rs"));
    let sources: Vec<_> =
        sources.map(|(path, code)| (path.to_string_lossy().replace('\\', "/"), code)).collect();
    let graph = imports::graph(&sources);
    assert!(graph.values().map(|used| used.len()).sum::<usize>() > 500);
    graph
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let cycles = imports::cycles(&import_graph());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn no_folders_import_each_other_in_a_cycle() {
    let cycles = imports::folder_cycles(&import_graph());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn each_library_stays_in_its_folder() {
    let homes: [(&str, &[&str]); 6] = [
        ("clap::", &["cli"]),
        ("winit::", &["app", "input"]),
        ("ash::", &["render/vulkan"]),
        ("unsafe {", &["render/vulkan", "cli/windows_console.rs"]),
        ("kira::", &["audio"]),
        ("prost::", &["protocol"]),
    ];
    for (path, code) in sources() {
        for (name, folders) in homes {
            let is_named =
                code.match_indices(name).any(|(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric()));
            assert!(
                !is_named || is_test(&path) || folders.iter().any(|folder| path.starts_with(folder)),
                "{path:?} uses {name}"
            );
        }
    }
}

#[test]
fn plain_cargo_test_leaves_out_every_test_that_draws() {
    for path in ["gpu", "window"].iter().flat_map(|it| rust_files(&Path::new("tests/integration").join(it))) {
        let code = fs::read_to_string(&path).unwrap();
        assert_eq!(code.matches("#[test]").count(), code.matches("#[ignore = ").count(), "{path:?}");
    }
}

#[test]
fn the_rules_use_no_clock_hash_order_or_platform_trigonometry() {
    let banned = [
        "Instant",
        "SystemTime",
        "HashMap",
        "HashSet",
        ".sin(",
        ".cos(",
        ".sin_cos(",
        ".tan(",
        ".atan2(",
        ".acos(",
        ".powf(",
        ".exp(",
    ];
    // Loaded data becomes colliders and hit shapes, so loading must be deterministic too.
    let folders = ["game", "geom", "level", "rules", "assets"];
    let is_rule = |path: &Path| folders.iter().any(|folder| path.starts_with(folder)) && !is_test(path);
    for (path, code) in sources().iter().filter(|(path, _)| is_rule(path)) {
        assert_eq!(banned.iter().find(|name| code.contains(**name)), None, "{path:?}");
    }
}
