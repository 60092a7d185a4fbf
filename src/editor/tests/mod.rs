//! The editor, by rays and commands, on real files.

mod building;
mod schema;

use std::fs;

use proptest::prelude::*;

use super::*;
use crate::assets::Files;
use crate::assets::text::{decode, lines};
use crate::level::{self, Level};

struct Fixture {
    folder: tempfile::TempDir,
    editor: Editor,
}

fn load(file: &Path) -> Arc<LoadedLevel> {
    let loaded = level::load(Files::on_disk(file)).without_errors();
    Arc::new(LoadedLevel::new(
        loaded.unwrap_or_else(|problems| panic!("{problems}\n{}", decode(&fs::read(file).unwrap()))),
    ))
}

/// From in front and above.
fn toward(point: [f32; 3]) -> Ray {
    let from = Vec3::from(point) + Vec3::new(0.0, 5.0, 10.0);
    Ray { from, delta: (Vec3::from(point) - from) * 100.0 }
}

impl Fixture {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.level");
        fs::write(&file, bytes).unwrap();
        fs::write(folder.path().join("part one.level"), "p 0 0 0  1 1 2").unwrap();
        Self { editor: Editor::open(&file, load(&file)).unwrap(), folder }
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(self.editor.file()).unwrap()
    }

    fn text(&self) -> String {
        decode(&self.bytes()).into_owned()
    }

    fn reload(&mut self) -> &Level {
        self.editor.update(&load(self.editor.file()));
        &self.editor.loaded().level
    }

    fn select(&mut self, lines: &[u32]) -> &mut Editor {
        self.editor.select(Selection { lines: lines.iter().copied().collect(), point: None });
        &mut self.editor
    }

    /// A drag for each pair of points.
    fn use_tool(&mut self, tool: Tool, drags: &[[[f32; 3]; 2]]) {
        self.editor.choose(tool);
        for &[from, to] in drags {
            self.editor.press(toward(from));
            self.editor.release(toward(to));
        }
        self.reload();
    }
}

#[test]
fn an_edit_changes_only_the_words_that_it_has_to() {
    let turn = Motion::Turn { pivot: Vec3::ZERO, yaw: 90_f32.to_radians() };
    let mirror = Motion::Scale { pivot: Vec3::ZERO, factors: Vec3::new(-1.0, 1.0, 1.0) };
    let grow = Motion::Scale { pivot: Vec3::ZERO, factors: Vec3::splat(2.0) };
    let cases = [
        (
            "\tP  4.0 +0 1   2 1.50 3 GLOW # x",
            Motion::Move(Vec3::X * 0.1),
            "\tP  4.1 +0 1   2.1 1.50 3 GLOW # x",
        ),
        ("ramp 0 0 0  4 1 2 Rise=+x", turn, "ramp -2 0 0  0 1 4 Rise=+z"),
        (
            "p -1 0 -2  1 1 2 #x",
            Motion::Turn { pivot: Vec3::ZERO, yaw: 15_f32.to_radians() },
            "p -1 0 -2  1 1 2  yaw=15deg #x",
        ),
        (
            "p -1 0 -2  1 1 2 yaw=15deg glow",
            Motion::Turn { pivot: Vec3::ZERO, yaw: -15_f32.to_radians() },
            "p -1 0 -2  1 1 2 glow",
        ),
        ("stairs 1 0 0  5 1 2 rise=+x yaw=10deg", mirror, "stairs -5 0 0  -1 1 2 rise=-x yaw=-10deg"),
        ("e 1 0 0 ghost", turn, "e 0 0 1  0 90deg 0 ghost"),
        ("e 1 0 0 ghost", grow, "e 2 0 0  0 0 0  2 ghost"),
        ("3 1 0  0.1 1.5708 0", mirror, "-3 1 0  0.1 -90deg 0"),
        ("include part one.level", turn, "include part one.level  0 0 0  90deg"),
        ("Item Rail 1 2 3 ground", Motion::Move(Vec3::Y), "Item Rail 1 3 3 ground"),
        ("teleport 1 0 0  2 0 0", turn, "teleport 0 0 1  0 0 2"),
    ];
    for (before, motion, after) in cases {
        let mut fixture = Fixture::new(format!("m builtin:crate.obj\r\n{before}\r\n"));
        fixture.select(&[2]).transform(motion);
        assert_eq!(fixture.text(), format!("m builtin:crate.obj\r\n{after}\r\n"));
    }
}

#[test]
fn only_text_is_editable() {
    let levels = ["town", "builtin:town.level", "a.LEVEL", "a.zip", "a.GLB", "a.pk3", "a.pk3/maps/a.bsp"];
    assert_eq!(
        levels.map(|level| is_editable(level.as_ref())),
        [true, true, true, false, false, false, false]
    );
}

#[test]
fn a_pad_that_misses_is_named_until_what_is_in_its_way_has_gone() {
    let mut fixture = Fixture::new("world flat\npad 0 0 0  12 0 0\np 5 0 -9  6 40 9");
    let await_lines = |editor: &mut Editor, lines: &[u32]| {
        let loaded = load(editor.file());
        let is_found = (0..60_000).any(|_| {
            editor.update(&loaded);
            std::thread::sleep(std::time::Duration::from_millis(1));
            editor.trigger_problems().iter().map(|problem| &problem.line).eq(lines)
        });
        assert!(is_found, "{:?}", editor.trigger_problems());
    };
    await_lines(&mut fixture.editor, &[2]);
    fixture.select(&[3]).transform(Motion::Move(Vec3::Z * 20.0));
    await_lines(&mut fixture.editor, &[]);
}

#[test]
fn the_tools_draw_pull_cut_and_place() {
    let mut fixture = Fixture::new("world flat\n");
    fixture.use_tool(
        Tool::add(Keyword::Platform),
        &[[[-4.1, 0.0, 0.1], [3.9, 0.0, -0.1]], [[4.0, 2.9, 0.0]; 2]],
    );
    assert_eq!(fixture.text(), "world flat\ntexture builtin:stone.png\np -4 0 0  4 3 0.5\n");
    fixture.use_tool(Tool::Pull, &[[[0.0, 3.0, 0.25], [0.0, 4.1, 0.25]]]);
    fixture.use_tool(Tool::Door, &[[[-2.0, 1.0, 0.5]; 2]]);
    fixture.use_tool(Tool::Window, &[[[1.0, 1.0, 0.5], [3.0, 2.0, 0.5]]]);
    let is_open =
        |level: &Level, x: f32, y: f32| level.collision.is_clear(Vec3::new(x, y, 2.0), Vec3::new(x, y, -2.0));
    let openings =
        [[-2.0, 0.1], [-2.0, 2.4], [2.0, 1.5], [-2.0, 2.6], [-3.1, 1.0], [2.0, 0.9], [0.0, 3.9], [0.0, 4.1]];
    assert_eq!(
        openings.map(|[x, y]| is_open(fixture.reload(), x, y)),
        [true, true, true, false, false, false, false, true]
    );
    fixture.use_tool(Tool::add(Keyword::Stairs), &[[[9.0, 0.0, 8.0], [7.0, 0.0, 2.0]], [[7.0, 3.0, 2.0]; 2]]);
    fixture.use_tool(Tool::add(Keyword::Pad), &[[[-9.0, 0.0, 9.0]; 2], [[-9.0, 0.0, -3.0]; 2]]);
    for (tool, x) in [
        (Tool::add(Keyword::Light), 1.0),
        (Tool::MODEL, 2.0),
        (Tool::MODEL, 4.0),
        (Tool::add(Keyword::Flag), 0.0),
        (Tool::add(Keyword::Flag), -3.0),
    ] {
        fixture.use_tool(tool, &[[[x, 0.0, 20.0]; 2]]);
    }
    let added = "stairs 7 0 2  9 3 8  rise=-z\npad -9 0 9  -9 0 -3\nlight 1 2.5 20  1 0.9 0.7\nm builtin:crate.obj\n\
        e 2 0 20  0 180deg 0\ne 4 0 20  0 180deg 0\nflag red -3 0 20\n";
    assert!(fixture.text().ends_with(added), "{}", fixture.text());
    let [_, landing] = *fixture.editor.outlines().arcs.last().unwrap();
    assert!(landing.distance(Vec3::new(-9.0, 0.0, -3.0)) < 0.5, "{landing}");
}

#[test]
fn a_doorway_through_a_turned_wall_leaves_the_rest_where_it_was() {
    let mut fixture = Fixture::new("p -4 0 -0.25  4 4 0.25 yaw=30deg # wall");
    let volume =
        |level: &Level| level.platforms.iter().map(|it| it.bounds.size().element_product()).sum::<f32>();
    let (pose, before) = (fixture.reload().platforms[0].pose(), volume(fixture.reload()));
    fixture.use_tool(Tool::Door, &[[pose.to_world(Vec3::new(1.0, 1.0, 0.25)).into(); 2]]);
    assert_eq!(fixture.text().matches("# wall").count(), 1);
    let level = fixture.reload();
    let is_open = |x: f32| {
        level
            .collision
            .is_clear(pose.to_world(Vec3::new(x, 1.0, 1.0)), pose.to_world(Vec3::new(x, 1.0, -1.0)))
    };
    assert_eq!(
        [-4.1, -3.9, -0.1, 0.1, 1.9, 2.1, 3.9].map(is_open),
        [true, false, false, true, true, false, false]
    );
    assert!((before - volume(level) - 2.5).abs() < 0.02);
}

#[test]
fn repeating_a_copy_that_was_moved_makes_a_row() {
    let mut fixture = Fixture::new("p 0 0 0  1 3 1 # post\nlight 0 4 0");
    fixture.select(&[1]).duplicate(Vec3::X);
    fixture.editor.transform(Motion::Move(Vec3::X * 2.0));
    fixture.editor.duplicate(Vec3::Z);
    assert_eq!(fixture.text(), "p 0 0 0  1 3 1 # post\np 3 0 0  4 3 1\np 6 0 0  7 3 1\nlight 0 4 0");
}

#[test]
fn painting_leaves_the_other_platforms_their_texture_and_no_dead_lines() {
    let mut fixture =
        Fixture::new("texture builtin:stone.png tile=3 # old\np 0 0 0 1 1 1\np 2 0 0 3 1 1\np 4 0 0 5 1 1\n");
    fixture.select(&[3]).paint("builtin:lava.png");
    fixture.editor.paint("none");
    let expected = "texture builtin:stone.png tile=3 # old\np 0 0 0 1 1 1\ntexture none\np 2 0 0 3 1 1\n\
        texture builtin:stone.png tile=3\np 4 0 0 5 1 1\n";
    assert_eq!(
        (fixture.text().as_str(), Vec::from_iter(fixture.editor.selection().lines.clone())),
        (expected, vec![4])
    );
}

#[test]
fn neither_sides_work_is_lost_when_another_program_saves() {
    let text = |first: u8, last: u8| format!("p 0 0 0 {first} 1 1\n\n\n\nlight 0 {last} 0\n");
    let mut fixture = Fixture::new(text(1, 4));
    let file = fixture.editor.file().to_owned();
    fs::write(&file, text(2, 4)).unwrap();
    fixture.select(&[5]).transform(Motion::Move(Vec3::Y));
    assert_eq!(fixture.text(), text(2, 5), "other lines are merged");
    fs::write(&file, text(2, 9)).unwrap();
    fixture.select(&[5]).transform(Motion::Move(Vec3::Y));
    let aside = fs::read_to_string(fixture.folder.path().join("a.conflict-1.level")).unwrap();
    assert_eq!((fixture.text(), aside), (text(2, 9), text(2, 6)), "the same line is not");
    assert!(fixture.editor.messages[0].contains("a.conflict-1.level"));
    // A text editor saves its stale buffer.
    fs::write(&file, text(1, 4)).unwrap();
    fixture.reload();
    fixture.editor.undo();
    assert_eq!(fixture.text(), text(2, 9));
}

#[test]
fn an_edit_that_cannot_be_saved_says_so_and_is_not_made() {
    let mut fixture = Fixture::new("light 0 4 0");
    fs::remove_dir_all(fixture.folder.path()).unwrap();
    fixture.select(&[1]).delete();
    assert!(fixture.editor.messages[0].contains("cannot write"));
    assert_eq!(fixture.editor.lines_where(|_| true), [1].into());
}

#[test]
fn edits_that_would_damage_the_level_are_refused() {
    let text = "A/\ntexture t.png\nB/\nstairs 0 0 0 9 3 1 rise=+x\np 4 0 0 5 1 1\n";
    let mut fixture = Fixture::new(text);
    fixture.select(&[4]).paint("none");
    fixture.editor.transform(Motion::Scale { pivot: Vec3::ZERO, factors: Vec3::splat(1e5) });
    let mut permissions = fs::metadata(fixture.editor.file()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(fixture.editor.file(), permissions).unwrap();
    fixture.editor.delete();
    let causes = ["assets directories", "100 km", "read-only"];
    assert!((0..3).all(|i| fixture.editor.messages[i].contains(causes[i])), "{:?}", fixture.editor.messages);
    assert_eq!(fixture.text(), text);
}

#[test]
fn a_play_test_begins_under_the_camera_and_leaves_the_file_alone() {
    for text in ["world flat\nf 9 0 9", "world flat\n9 0 9 # me\n"] {
        let fixture = Fixture::new(text);
        let test = fixture.editor.starting_at(Vec3::new(3.0, 20.0, 4.0), Aim { yaw: 1.0, pitch: 1.0 });
        let start = level::load(Files::on_disk(fixture.editor.file()).with_main(Some(test)))
            .without_errors()
            .unwrap()
            .starts[0];
        assert!(
            start.position.distance(Vec3::new(3.0, 0.0, 4.0)) < 0.05 && (start.aim.yaw - 1.0).abs() < 1e-3
        );
        assert_eq!(fixture.text(), text);
    }
}

const LINES: [&str; 15] = [
    "p -3 0 -2 1 2.50 +2",
    "H 4 3 1 2 0 -1 0.5 0.5 1 GLOW",
    "p 5 0 5 9 3 5.5 yaw=20deg",
    "Ramp 0 0 4 4 1 6 rise=-X",
    "stairs -8 0 0 -6 2 6 RISE=+z",
    "e 2 0 -6",
    "E -5 0 -6 0 1.2 0 1.5 ghost",
    "f 0 4 9",
    "light 1 3 1 1 0.5 0 power=2",
    "item Armor 3 0 3 ground",
    "pad -4 0 8 6 0 -8",
    "include part\u{a0}one.level 7 0 -3",
    "texture builtin:bricks.png tile=3",
    "",
    "# a note",
];

/// A level as people type and save them.
fn odd_file() -> impl Strategy<Value = Vec<u8>> {
    let gap = || prop::sample::select(&[" ", "   ", "\t", " \t "][..]);
    let line = (
        prop::sample::select(&LINES[..]),
        gap(),
        gap(),
        prop::sample::select(&["", " ", "#x", "  # café 1 2"][..]),
        any::<bool>(),
    );
    let line = line.prop_map(|(line, gap, indent, comment, is_indented)| {
        format!(
            "{}{}{comment}",
            if is_indented { indent } else { "" },
            line.replace(' ', gap).replace('\u{a0}', " ")
        )
    });
    let (line_end, last) = (prop::sample::select(&["\n", "\r\n", "\r"][..]), any::<bool>());
    (prop::collection::vec(line, 3..12), line_end, last, 0..5).prop_map(
        |(lines, line_end, is_ended, encoding)| {
            let text = format!(
                "m builtin:crate.obj{line_end}{}{}",
                lines.join(line_end),
                if is_ended { line_end } else { "" }
            );
            let marked = format!("\u{feff}{text}");
            match encoding {
                0 => text.into_bytes(),
                1 => marked.into_bytes(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => text.chars().map(|c| c as u8).collect(),
            }
        },
    )
}

fn apply(fixture: &mut Fixture, action: u8, at: Vec3) {
    let (pivot, editor) = (fixture.editor.pivot().unwrap_or_default(), &mut fixture.editor);
    let drags = [[at.with_y(0.0).into(), (at + 2.0).with_y(0.0).into()], [(at + 2.0).into(); 2]];
    match action {
        0 => editor.transform(Motion::Move(at)),
        1 => editor.transform(Motion::Turn { pivot, yaw: at.x }),
        2 => editor.transform(Motion::Turn { pivot, yaw: 90_f32.to_radians() }),
        3 => editor.transform(Motion::Scale { pivot, factors: at.abs() / 6.0 + 0.1 }),
        4 => editor.transform(Motion::Scale { pivot, factors: Vec3::new(-1.0, 1.0, 1.0) }),
        5 => editor.duplicate(Vec3::X),
        6 => editor.delete(),
        7 => editor.change(|it| it.set_colour(at.abs() / 9.0)),
        8 => editor.paint("builtin:lava.png"),
        9 => fixture.use_tool(Tool::add(Keyword::Ramp), &drags),
        10 => fixture.use_tool(Tool::MODEL, &drags[..1]),
        _ => editor.set_global(Keyword::Sky, Some("dusk")),
    }
}

#[test]
fn random_edits_parse_as_shown_touch_no_other_line_and_undo_to_the_byte() {
    let edit = (0..12_u8, prop::collection::btree_set(2..14_u32, 0..4), [-9.0..9.0_f32, 0.0..4.0, -9.0..9.0]);
    let config = ProptestConfig {
        cases: crate::geom::testing::scaled(60, 2000),
        failure_persistence: None,
        ..Default::default()
    };
    let rng = proptest::test_runner::TestRng::deterministic_rng(config.rng_algorithm);
    let checked = proptest::test_runner::TestRunner::new_with_rng(config, rng).run(
        &(odd_file(), prop::collection::vec(edit, 1..8)),
        |(file, edits)| {
            let mut fixture = Fixture::new(&file);
            for (action, chosen, at) in edits {
                let before = fixture.text();
                let chosen = fixture.select(&Vec::from_iter(chosen)).selection().lines.clone();
                apply(&mut fixture, action, at.into());
                let is_touched = |line: &crate::assets::text::Line| {
                    chosen.contains(&line.number)
                        || line.text.is_empty()
                        || ([6, 8].contains(&action) && line.text.contains("texture"))
                        || (action == 6 && line.text.starts_with("m "))
                };
                let after = fixture.text();
                let mut rest = lines("", &after);
                prop_assert!(
                    lines("", &before)
                        .filter(|it| !is_touched(it))
                        .all(|old| rest.any(|new| new.text == old.text)),
                    "{after:?}"
                );
                // A file of one line has no line ends to keep.
                let ends = [&before, &after].map(|text| ["\r", "\n"].map(|end| text.contains(end)));
                prop_assert!(ends[0] == ends[1] || ends.contains(&[false; 2]), "{after:?}");
                fixture.reload();
                prop_assert!(fixture.editor.is_current() && fixture.editor.messages.is_empty());
                assert_shown_as_loaded(&fixture.editor);
            }
            let last = fixture.bytes();
            (0..8).for_each(|_| fixture.editor.undo());
            prop_assert_eq!(fixture.bytes(), file);
            (0..8).for_each(|_| fixture.editor.redo());
            prop_assert_eq!(fixture.bytes(), last);
            Ok(())
        },
    );
    checked.unwrap();
}

/// Each platform and lamp of the level is where the editor outlines its line, and the selection is of things.
fn assert_shown_as_loaded(editor: &Editor) {
    let level = &editor.loaded().level;
    for platform in level.platforms.iter() {
        let statement = edits::statement(&editor.document, platform.line).unwrap();
        let (shown, real) =
            (statement.shape().map(|it| it.squared().world_bounds()), platform.world_bounds());
        assert!(shown.map_or(statement.keyword == Keyword::Include, |it| it.min.distance(real.min)
            + it.max.distance(real.max)
            < 1e-4));
    }
    let lamps = editor.outlines().markers.iter().filter(|it| it.style.letter == "L").map(|it| it.position);
    assert!(lamps.eq(level.lighting.lamps.iter().map(|lamp| lamp.position)));
    assert_eq!(
        editor.selected().filter(|(_, it)| !it.points().is_empty()).count(),
        editor.selection().lines.len()
    );
}

#[test]
fn the_palette_is_given_no_network_path_to_list() {
    let fixture = Fixture::new("world flat");
    assert!(fixture.editor.assets_folder().is_some());
    fs::write(fixture.editor.file(), "//host/share/\nworld flat").unwrap();
    let editor = Editor::open(fixture.editor.file(), fixture.editor.loaded().clone()).unwrap();
    assert_eq!(editor.assets_folder(), None);
}
