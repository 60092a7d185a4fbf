//! Snapping, the clipboard, parts, hiding, and the tools for what moves and for the ground.

use super::*;

fn last_line(fixture: &Fixture) -> String {
    fixture.text().lines().last().unwrap().to_owned()
}

#[test]
fn stairs_that_are_dragged_straight_to_an_upper_floor_are_wide_and_meet_its_edge() {
    for edge in [[0.0, 3.1, -9.0], [0.1, 3.5, -9.2]] {
        let mut fixture = Fixture::new("world flat\np -11 0 -16  11 7 -15.5\np -11 3 -15.5  11 3.5 -9\n");
        fixture.use_tool(Tool::add(Keyword::Stairs), &[[[0.0, 0.0, -2.0], edge], [edge; 2]]);
        assert_eq!(last_line(&fixture), "stairs -1 0 -9  1 3.5 -2  rise=-z");
    }
}

#[test]
fn what_is_drawn_pulled_or_moved_meets_a_face_that_is_off_the_grid() {
    const ROOM: &str = "world flat\np 4.2 0 -9  4.4 2.7 9\n";
    let draw = [[[0.0, 0.0, 1.0], [4.1, 0.0, 1.0]], [[4.2, 2.55, 1.0]; 2]];
    for (snaps, expected) in [(true, "p 0 0 1  4.2 2.7 1.5"), (false, "p 0 0 1  4 2.5 1.5")] {
        let mut fixture = Fixture::new(ROOM);
        fixture.editor.snaps_to_faces = snaps;
        fixture.use_tool(Tool::add(Keyword::Platform), &draw);
        assert_eq!(last_line(&fixture), expected);
    }
    let mut fixture = Fixture::new(format!("{ROOM}p 3.2 0 1  4.2 1 2\n"));
    fixture.use_tool(Tool::Pull, &[[[3.5, 1.0, 1.5], [3.5, 2.6, 1.5]]]);
    assert_eq!(last_line(&fixture), "p 3.2 0 1  4.2 2.7 2");
    let mut fixture = Fixture::new(format!("{ROOM}p 0 0.2 1  1 2 2\n"));
    let snapped = |editor: &Editor, by| match editor.snapped(Motion::Move(by)) {
        Motion::Move(offset) => offset,
        other => panic!("{other:?}"),
    };
    assert!(snapped(fixture.select(&[3]), Vec3::X * 3.0).abs_diff_eq(Vec3::X * 3.2, 1e-5));
    assert!(snapped(&fixture.editor, Vec3::Y * -0.5).abs_diff_eq(Vec3::Y * -0.2, 1e-5));
}

#[test]
fn a_typed_position_and_size_are_the_lowest_corner_and_the_sides() {
    let mut fixture = Fixture::new("door 1 0 1  3 2 1.5  0 2 0 # in\n");
    let from = fixture.select(&[1]).position().unwrap();
    fixture.editor.transform(Motion::Move(Vec3::new(-4.25, 1.0, 0.0) - from));
    fixture.editor.resize(Vec3::new(6.0, 3.0, 0.2));
    assert_eq!(fixture.text(), "door -4.25 1 0  1.75 4 0.2  0 2 0 # in\n");
}

#[test]
fn a_door_turns_with_its_slide_and_a_button_joins_the_nearest() {
    let mut fixture = Fixture::new("world flat\n");
    fixture.use_tool(Tool::add(Keyword::Door), &[[[0.0; 3], [2.0, 0.0, 0.0]], [[2.0, 2.5, 0.0]; 2]]);
    fixture.use_tool(Tool::add(Keyword::Lift), &[[[9.0, 0.0, 2.0], [11.0, 0.0, 4.0]], [[11.0, 4.0, 4.0]; 2]]);
    for x in [-1.0, 3.0] {
        fixture.use_tool(Tool::add(Keyword::Button), &[[[x, 0.0, 2.0]; 2]]);
    }
    let expected = "door 0 0 0.05  2 2.5 0.45  0 2.5 0  name=door1\nlift 9 0 2  11 0.25 4  0 3.75 0\n\
        button -1 0 2  door1\nbutton 3 0 2  door1\n";
    assert!(fixture.text().ends_with(expected), "{}", fixture.text());
    fixture.editor.select(Selection { lines: [3].into(), point: Some(1) });
    fixture.editor.transform(Motion::Move(Vec3::new(2.0, -2.5, 0.0)));
    fixture.select(&[3]).transform(Motion::Turn { pivot: Vec3::ZERO, yaw: 90_f32.to_radians() });
    assert!(fixture.text().contains("door -0.45 0 0  -0.05 2.5 2  0 0 2 "), "{}", fixture.text());
}

#[test]
fn a_stroke_of_the_brush_is_one_step_of_the_history() {
    let mut fixture = Fixture::new("world flat size=80\n");
    fixture.use_tool(Tool::add(Keyword::Sculpt), &[[[-20.0, 0.0, 0.0], [20.0, 0.0, 0.0]]]);
    let heights = [-15.0, 0.0, 15.0, 35.0].map(|x| fixture.reload().ground_height(Vec3::X * x));
    assert!(heights[..3].iter().all(|it| (2.0..3.0).contains(it)) && heights[3] == 0.0, "{heights:?}");
    assert!(fixture.editor.lines_where(|_| true).is_empty());
    fixture.editor.clear_sculpting();
    assert_eq!(fixture.text(), "world flat size=80\n");
    (0..2).for_each(|_| fixture.editor.undo());
    assert_eq!(fixture.text(), "world flat size=80\n");
}

const YARD: &str = "world flat\ntexture builtin:lava.png tile=3\nm builtin:barrel.obj\ne 4 0 4 # full\n\
    p 2 0 2  6 1 3\ntexture builtin:planks.png\np 9 0 9  10 1 10\n0 0 0\n";

#[test]
fn deleting_takes_away_the_model_and_texture_lines_that_nothing_uses_any_more() {
    let mut fixture = Fixture::new(format!("{YARD}texture builtin:stone.png\n"));
    fixture.select(&[4, 5]).delete();
    let rest = "world flat\ntexture builtin:planks.png\np 9 0 9  10 1 10\n0 0 0\ntexture builtin:stone.png\n";
    assert_eq!(fixture.text(), rest);
}

#[test]
fn a_copy_is_pasted_into_another_level_with_its_models_and_textures() {
    let copied = Fixture::new(YARD).select(&[4, 5, 8]).copy();
    let mut other = Fixture::new("world flat\r\ntexture builtin:stone.png\r\np 8 0 8  30 2 30\r\n");
    other.editor.paste(&copied, Some(toward([20.0, 2.0, 20.0])));
    let added = "m builtin:barrel.obj\ne 21 2 22 # full\ntexture builtin:lava.png tile=3\np 19 2 20  23 3 21\nf 17 2 18\n";
    assert!(other.text().ends_with(&added.replace('\n', "\r\n")), "{}", other.text());
    assert_eq!(other.editor.selection().lines.len(), 3);
    let before = other.text();
    other.editor.paste("Dear all,\nworld hills\np 1 2\n\u{1b}[2J", None);
    assert!(other.text() == before && other.editor.messages[0].contains("no lines of a level"));
}

#[test]
fn a_part_holds_the_selection_and_leaves_the_level_as_it_looked() {
    let mut fixture = Fixture::new(format!("kit/\n{YARD}").replace("\ne ", "\nlight "));
    fs::create_dir(fixture.folder.path().join("kit")).unwrap();
    fs::write(fixture.folder.path().join("kit/own.png"), crate::assets::tests::png()).unwrap();
    fixture.select(&[6]).paint("own.png");
    let looks = |level: &Level| {
        let textures = level.platforms.iter().map(|it| level.textures[it.texture.unwrap()].as_ref().unwrap());
        let platforms = level.platforms.iter().map(|it| (it.bounds, it.tile));
        (Vec::from_iter(platforms.zip(textures.map(|it| it.name.clone()))), level.lighting.lamps.clone())
    };
    let before = looks(fixture.reload());
    fixture.select(&[5, 6, 9]).make_part();
    assert_eq!(looks(fixture.reload()), before);
    let text = fixture.text();
    assert!(
        text.contains("include part-1.level") && text.ends_with("\n0 0 0\n") && !text.contains("own.png"),
        "{text}"
    );
}

#[test]
fn what_is_hidden_cannot_be_picked_stays_hidden_through_edits_and_is_still_in_the_file() {
    let mut fixture = Fixture::new("light 0 9 0\np -9 3 -9  9 4 19\np -1 0 -1  1 1 1\n");
    fixture.select(&[2]).toggle_hiding();
    fixture.select(&[1]).delete();
    fixture.reload();
    let editor = &fixture.editor;
    assert_eq!(editor.pick(toward([0.0, 1.0, 0.0])).unwrap().1, Some(2));
    assert_eq!(editor.hidden().left_out_of(&editor.loaded().level).platforms.len(), 1);
    assert!(fixture.select(&[1]).selection().lines.is_empty() && fixture.text().lines().count() == 2);
    fixture.editor.toggle_hiding();
    assert_eq!(fixture.editor.pick(toward([0.0, 1.0, 0.0])).unwrap().1, Some(1));
}

#[test]
fn items_have_markers_of_their_own() {
    let fixture = Fixture::new("world flat\nitem rail 0 0 0\nitem ARMOR 2 0 0\nitem health 4 0 0");
    let markers = &fixture.editor.outlines().markers;
    assert_eq!(
        Vec::from_iter(markers.iter().filter_map(|it| it.name.as_deref())),
        ["rail", "ARMOR", "health"]
    );
    assert_eq!(BTreeSet::from_iter(markers.iter().map(|it| it.style.colour)).len(), 3);
}

#[test]
fn what_is_cut_and_pasted_keeps_its_assets_directory() {
    let mut fixture = Fixture::new("m builtin:crate.obj\ntexture pack/\ne 1 0 1\nb/\n");
    let copied = fixture.select(&[3]).copy();
    fixture.editor.delete();
    fixture.editor.paste(&copied, None);
    assert_eq!(
        fixture.text(),
        "texture pack/\nb/\n\"texture pack/\"\nm builtin:crate.obj\ne 1 0 1\n\"b/\"\n"
    );
}

#[test]
fn hiding_an_entity_leaves_another_model_in_the_same_place() {
    let mut fixture = Fixture::new("m builtin:crate.obj\ne 0 0 0\nm builtin:barrel.obj\ne 0 0 0\n");
    fixture.select(&[2]).toggle_hiding();
    assert_eq!(fixture.editor.hidden().lines, [2].into());
}
