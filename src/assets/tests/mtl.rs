//! Materials and their textures.

use super::*;

const OBJ: &[u8] =
    b"mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0.1 0.1\nvt 0.1 0.9\nusemtl paint\nf 1/1 2/1 3/2";

#[test]
fn each_face_takes_the_colour_of_its_material() {
    let obj = format!("mtllib a.mtl b.mtl\n{CORNERS}usemtl Dark  red\nf 1 2 3\nusemtl #2\nf 1 2 3");
    let first = b"newmtl dark red # a note\r\n\tKd 1 0 0\r\n\tKs 0\r\nillum 2";
    let model =
        model(&[("a.obj", obj.as_bytes()), ("a.mtl", first), ("b.mtl", b"newmtl #2\nKd 1\nKe 1 1 1")]);
    let corners = corners(&model);
    assert_eq!([corners[0].colour, corners[3].colour], [[255, 0, 0, 0], [255; 4]]);
}

#[test]
fn v_runs_up_a_png_or_a_jpeg() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let model =
            model(&[("a.obj", OBJ), ("a.mtl", b"newmtl paint\nmap_Kd t"), ("t", &picture(16, 16, format))]);
        assert_eq!(texel_at_top(&model), Vec3::X);
    }
}

#[test]
fn a_texture_is_found_past_options_quotes_and_a_path_from_another_machine() {
    let names = [
        "old wall.png",
        "-s 4 4 1 -o -0.5 0 -clamp on -imfchan r old wall.png",
        "\"old wall.png\" # mossy",
        "C:\\Users\\someone\\old wall.png",
    ];
    for name in names {
        let mtl = format!("newmtl paint\nmap_Kd {name}");
        let model = model(&[("m/a.obj", OBJ), ("m/a.mtl", mtl.as_bytes()), ("m/old wall.png", &png())]);
        assert_eq!(texel_at_top(&model), Vec3::X, "{name}");
    }
}

#[test]
fn a_black_colour_beside_a_texture_does_not_hide_it() {
    let model =
        model(&[("a.obj", OBJ), ("a.mtl", b"newmtl paint\nKd 0 0 0\nmap_Kd t.png"), ("t.png", &png())]);
    assert_eq!(corners(&model)[0].colour, [255, 255, 255, 0]);
}

#[test]
fn a_missing_or_damaged_mtl_or_texture_is_only_a_warning() {
    type File<'a> = (&'a str, &'a [u8]);
    let textured: File = ("a.mtl", b"newmtl paint\nmap_Kd t.png");
    let cases: [(&[File], &str); 5] = [
        (&[], "a.obj:1: cannot find `a.mtl`"),
        (&[("a.mtl", b"newmtl other")], "a.obj:7: there is no material `paint`"),
        (&[("a.mtl", b"newmtl paint\nKd 0.2 0")], "a.mtl:2: a colour needs one number or three"),
        (&[textured], "a.mtl:2: cannot find `t.png`"),
        (&[textured, ("t.png", &png()[..40])], "a.mtl:2: cannot use `t.png`"),
    ];
    for (more, start) in cases {
        let problem = only_problem(&[&[("a.obj", OBJ)], more].concat());
        assert!(problem.severity == Severity::Warning && problem.to_string().starts_with(start), "{problem}");
    }
}

#[test]
fn a_texture_past_16384_pixels_a_side_is_refused_by_name() {
    let [fits, too_wide] = [16_384, 16_385].map(|width| picture(width, 2, ImageFormat::Png));
    let files = |image| [("a.obj", OBJ), ("a.mtl", b"newmtl paint\nmap_Kd t.png"), ("t.png", image)];
    assert!(model(&files(&fits)).submeshes[0].texture.is_some());
    let problem = only_problem(&files(&too_wide));
    assert!(problem.severity == Severity::Error && problem.message.contains("16,384 pixels"));
}
