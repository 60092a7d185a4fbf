//! OBJ, as exporters and people write it.

use proptest::prelude::*;

use super::*;

fn obj(text: &str) -> Model {
    model(&[("a.obj", text.as_bytes())])
}

#[track_caller]
fn assert_is_the_triangle(bytes: &[u8]) {
    let positions: Vec<Vec3> =
        corners(&model(&[("a.obj", bytes)])).iter().map(|corner| corner.position).collect();
    assert_eq!(positions, [Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 3.0], "{}", bytes.escape_ascii());
}

#[test]
fn line_ends_and_encodings_do_not_matter() {
    let plain = format!("{CORNERS}f 1 2 3\n");
    for end in ["\n", "\r\n", "\r", "\r\r\n", " \t\n\n"] {
        assert_is_the_triangle(plain.replace('\n', end).as_bytes());
    }
    assert_is_the_triangle(plain.trim_end().as_bytes());
    assert_is_the_triangle(format!("\u{feff}{plain}").as_bytes());
    assert_is_the_triangle(&[b"# caf\xe9\n", plain.as_bytes()].concat());
    let wide: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_is_the_triangle(&wide);
}

#[test]
fn comments_continuations_and_every_form_of_corner_are_read() {
    let faces = [
        "f 1 2 3 # a face",
        "f 1 \\\n 2 \\\n3",
        "# a comment ends with its line \\\nf 1 2 3",
        "\tF  1\t2 3",
        "f -3 -2 -1",
        "vt 0.25\nf 1/1 2/1 3/1",
        "vt 0 0 0\nvn 0 0 2\nf 1/1/1 2//1 3/-1/",
        "o a\ng b c\ns off\nusemtl unknown\nf 1 2 3",
    ];
    for face in &faces {
        assert_is_the_triangle(format!("{CORNERS}{face}").as_bytes());
    }
    assert_is_the_triangle(b"v 0 -0 0 1 # w\nv +2. 0 0\nv 0 .3E1 0\nf 1 2 3");
}

#[test]
fn a_concave_polygon_keeps_its_area_and_winding_from_any_first_corner() {
    let arrow = "v 0 0 0\nv 0 4 2\nv 0 0 4\nv 0 1 2\n";
    for face in ["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3"] {
        let model = obj(&format!("{arrow}f {face}"));
        assert_eq!((model.triangle_count(), model.area()), (2, 6.0));
        assert!(model.triangles().all(|triangle| triangle.scaled_normal().x > 0.0));
    }
}

#[test]
fn missing_normals_and_texture_coordinates_are_made_and_given_ones_kept() {
    let model = obj(&format!("{CORNERS}v 2 3 0\nvt 0.5 0.25\nvn 1 0 0\nf 1 2 3\nf 2/1/1 4/1/1 3/1/1"));
    let (made, given) = (&corners(&model)[..3], &corners(&model)[3..]);
    assert!(made.iter().all(|corner| corner.normal == Vec3::Z && corner.uv.is_finite()));
    assert_ne!(made[0].uv, made[1].uv);
    assert!(given.iter().all(|corner| corner.normal == Vec3::X && corner.uv == Vec2::new(0.5, 0.75)));
}

#[test]
fn made_normals_are_smooth_over_a_bend_and_sharp_at_a_corner() {
    let normal_on_fold = |tip: &str| corners(&obj(&format!("{CORNERS}v {tip}\nf 1 2 3\nf 1 3 4")))[0].normal;
    assert!(normal_on_fold("-2 0 -0.5").x < -0.1);
    assert_eq!(normal_on_fold("0 0 -2"), Vec3::Z);
}

#[test]
fn vertex_colours_are_read_with_or_without_alpha() {
    for red in ["1 0 0", "1 0 0 1", "255 0 0"] {
        let model = obj(&format!("v 0 0 0 {red}\nv 1 0 0 0 1 0\nv 0 1 0\nf 1 2 3"));
        let colours: Vec<_> = corners(&model).iter().map(|corner| corner.colour).collect();
        assert_eq!(colours, [[255, 0, 0, 0], [0, 255, 0, 0], [255, 255, 255, 0]]);
    }
}

#[test]
fn a_bad_line_is_an_error_that_points_at_the_word() {
    let cases = [
        ("v 1 NaN 0", "NaN", "finite"),
        ("v 1 1e99 0", "1e99", "finite"),
        ("v 1,5 0 0", "1,5", "`1.5`"),
        ("v 1 2", "v 1 2", "three numbers"),
        ("f 1 2 4", "4", "no vertex"),
        ("f 0 1 2", "0", "no vertex"),
        ("f 1 2 -4", "-4", "no vertex"),
        ("f 1/7 2 3", "7", "no texture coordinate"),
        ("f 1 2", "f 1 2", "three corners"),
    ];
    for (line, word, explanation) in cases {
        let problem = only_problem(&[("a.obj", format!("{CORNERS}{line}\nf 1 2 3").as_bytes())]);
        assert_eq!((problem.severity, problem.line), (Severity::Error, 4), "{line}");
        assert_eq!(&problem.source[problem.span.clone()], word);
        assert!(problem.explanation().contains(explanation), "{problem}");
    }
}

#[test]
fn a_model_with_no_triangles_is_an_error() {
    for text in ["", CORNERS] {
        assert!(only_problem(&[("a.obj", text.as_bytes())]).message.contains("no triangles"));
    }
}

#[test]
fn lines_get_one_warning_however_many_there_are() {
    let problem = only_problem(&[("a.obj", format!("{CORNERS}l 1 2\nl 2 3\nf 1 2 3").as_bytes())]);
    assert!(problem.to_string().starts_with("a.obj:4: lines are not drawn"));
}

#[test]
fn more_than_ten_million_triangles_are_refused_by_name() {
    let text = CORNERS.to_owned() + &format!("f{}\n", " 1".repeat(1002)).repeat(10_001);
    assert!(only_problem(&[("a.obj", text.as_bytes())]).message.contains("10 million triangles"));
}

#[test]
fn a_file_of_nothing_but_errors_is_not_read_to_its_end() {
    let mut loader =
        Loader::new(Files::in_memory(Arc::new(Bundle::of(&[("a.obj", &b"v x\n".repeat(9000))]))));
    assert!(DecodedModel::load_main(&mut loader).is_none() && loader.problems.errors() < 1100);
}

const WORDS: &str = "(v|vt|vn|f|f|mtllib|usemtl|newmtl|Kd|Ke|map_Kd|#)( (-?[0-4]|[0-4]/[0-3]?/-?[0-3]|0\\.5|1e30|nan|a\\.mtl|a|-s|\\\\|\"|é|\\PC)){0,7}";

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(500))]

    #[test]
    fn no_text_makes_the_readers_panic(lines in proptest::collection::vec(WORDS, 0..12)) {
        let text = format!("mtllib a.mtl\n{CORNERS}v 1 1 1\n{}", lines.join("\n"));
        let (model, problems) = read(&[("a.obj", text.as_bytes()), ("a.mtl", text.as_bytes())]);
        prop_assert!(model.as_ref().is_some_and(|model| model.area().is_finite()) || !problems.is_empty());
    }

    #[test]
    fn no_bytes_make_the_readers_panic(bytes: Vec<u8>) {
        for name in ["a.obj", "a.gltf", "a.glb"] {
            let (model, problems) = read(&[(name, &bytes)]);
            prop_assert!(model.is_some() || !problems.is_empty());
        }
        let text = format!("mtllib a.mtl\n{CORNERS}f 1 2 3");
        prop_assert!(read(&[("a.obj", text.as_bytes()), ("a.mtl", &bytes)]).0.is_some());
    }
}
