//! `include`: placing, scope, and the limits on nesting.

use super::*;

fn load_all(files: &[(&str, &str)]) -> LoadResult {
    let files = files.iter().map(|&(name, text)| (name, text.as_bytes()));
    let files: Vec<_> = files.chain([("parts/art/a.obj", TRIANGLE), ("b.obj", TRIANGLE)]).collect();
    load(Files::in_memory(Arc::new(Bundle::of(&files))))
}

fn problems_of(files: &[(&str, &str)]) -> Vec<String> {
    load_all(files).problems.list().iter().map(Problem::to_string).collect()
}

#[test]
fn a_part_is_placed_as_its_lines_would_be_and_keeps_its_model_and_texture_to_itself() {
    let part =
        "art/\nm a.obj\ne 0 0 -2\ntexture builtin:stone.png\nramp -1 0 -4  1 1 0 rise=-z\nspot 0 3 -1  0 0 -2
        item rail 1 0 0\nhurt 0 0 0  1 1 2\nteleport 0 0 1  0 0 2  0";
    let main = "f 0 5 0\nm b.obj\nINCLUDE parts\\two lamps.level  10 0 0\ne 0 0 0\np 0 0 0  1 1 1";
    let outer = "include lamp.level 0 1 0 90deg";
    let included =
        load_all(&[("a.level", main), ("parts/two lamps.level", outer), ("parts/lamp.level", part)]);
    assert_eq!(included.problems.list(), []);
    let typed = "f 0 5 0\nm b.obj\ne 12 1 0  0 90deg 0\nramp 10 1 -1  14 2 1 rise=+x\nspot 11 4 0  12 1 0
        item rail 10 1 1\nhurt 8 1 0  10 2 1\nteleport 9 1 0  8 1 0  90deg";
    let (found, typed) = (included.level, load_all(&[("a.level", typed)]).level);
    assert_eq!(found.platforms[0], Platform { texture: Some(0), line: 3, ..typed.platforms[0] });
    assert_eq!(
        (found.entities[0].pose, &found.lighting.lamps),
        (typed.entities[0].pose, &typed.lighting.lamps)
    );
    assert_eq!(placed_triggers(&found.triggers), placed_triggers(&typed.triggers));
    let teleporters =
        |level: &Level| Vec::from_iter(level.triggers.teleporters.iter().map(|it| (it.from, it.to, it.yaw)));
    assert_eq!(teleporters(&found), teleporters(&typed));
    assert_eq!((found.entities[1].model, found.platforms[1].texture), (0, None));
    assert!(found.bundle.files.contains_key("parts/art/a.obj"));
}

#[test]
fn a_problem_in_a_part_names_that_file_once() {
    let main = "include parts/a.level\ninclude parts/a.level 5 0 0\ninclude b.level\ninclude b.obj\ninclude";
    let problems = problems_of(&[("a.level", main), ("parts/a.level", "\nlihgt 0 0 0\nsky night")]);
    let expected = [
        "parts/a.level:2: `lihgt` is not",
        "parts/a.level:3: this line has no effect",
        "a.level:3: cannot find `b.level`",
        "a.level:4: `b.obj` is a model",
        "a.level:5: this names no file",
    ];
    assert!(
        problems.len() == 5 && problems.iter().zip(expected).all(|(it, start)| it.starts_with(start)),
        "{problems:#?}"
    );
}

#[test]
fn an_include_that_loops_nests_too_deep_or_multiplies_is_refused_at_its_line() {
    let looped =
        problems_of(&[("a.level", "include b.level"), ("b.level", "\ninclude a.level\ninclude b.level")]);
    assert_eq!(looped.len(), 2);
    assert!(looped[0].starts_with("b.level:2: `a.level` includes itself"), "{looped:?}");
    let chain = |length: usize, repeats: usize, last: &str| {
        let text = |i| {
            if i < length { format!("include {}.level\n", i + 1).repeat(repeats) } else { last.to_owned() }
        };
        let files: Vec<_> = (0..=length).map(|i| (format!("{i}.level"), text(i))).collect();
        problems_of(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    };
    assert_eq!(chain(8, 1, ""), [""; 0]);
    let cases = [
        (chain(9, 1, ""), "8.level:1: includes are nested more than 8 deep"),
        (chain(8, 100, ""), "a million lines"),
        (
            chain(8, 100, &"#".repeat(1 << 20)),
            "7.level:64: this line is past the limit of a million lines or 64 MiB",
        ),
        (chain(3, 100, "p 0 0 0 1 1 1"), "3.level:1: this line is past the limit of 20,000 platforms"),
        (chain(2, 100, "light 0 0 0"), "2.level:1: this is past the limit of 1,024 lights"),
    ];
    for (problems, expected) in cases {
        assert!(matches!(&problems[..], [problem] if problem.contains(expected)), "{problems:?}");
    }
}

#[test]
fn a_part_names_its_model_once_and_a_refused_include_counts_against_the_limit() {
    let many: String = (0..10_500).map(|x| format!("include b.level {x} 0 0\n")).collect();
    assert_eq!(
        problems_of(&[("a.level", &many), ("b.level", "m b.obj builtin:stone.png\ne 0 9 0")]),
        [""; 0]
    );
    let looping = "include b.level\n".repeat(99) + &"#".repeat(1 << 20);
    let problems = problems_of(&[("a.level", "include b.level"), ("b.level", &looping)]);
    assert!(problems.last().unwrap().contains("b.level:63: this line is past the limit"), "{problems:?}");
}

#[test]
fn a_line_that_looks_like_a_credit_is_a_folder_only_if_there_is_one() {
    let mut bundle = Bundle::of(&[
        ("a.level", b"title art\nm a.obj\nauthor see example.org/"),
        ("title art/a.obj", TRIANGLE),
    ]);
    bundle.folders.insert("title art/".to_owned());
    let credits = load(Files::in_memory(Arc::new(bundle))).without_errors().unwrap().credits;
    assert_eq!(credits, Credits { title: None, author: Some("see example.org/".to_owned()) });
}
