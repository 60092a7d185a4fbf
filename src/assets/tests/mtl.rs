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
fn v_runs_up_an_image_of_any_name() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::WebP] {
        let model =
            model(&[("a.obj", OBJ), ("a.mtl", b"newmtl paint\nmap_Kd t"), ("t", &picture(16, 16, format))]);
        assert_eq!(texel_at_top(&model), Vec3::X);
    }
}

#[test]
fn a_texture_is_found_past_options_quotes_and_a_path_from_another_machine() {
    let names = [
        "old wall.png",
        "-s 4 4 1 -o -0.5 0 -clamp on -blendu off old wall.png",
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
    assert!(model(&files(&fits)).submeshes[0].material.colour_texture().is_some());
    let problem = only_problem(&files(&too_wide));
    assert!(problem.severity == Severity::Error && problem.message.contains("16,384 pixels"));
}

fn painted(statements: &str) -> (Material, [u8; 4]) {
    let mtl = statements.replace("; ", "\n");
    let mtl = if mtl.starts_with('#') { mtl } else { format!("newmtl paint\n{mtl}") };
    let model = model(&[("a.obj", OBJ), ("a.mtl", mtl.as_bytes()), ("t.png", &png()), ("u.png", &png())]);
    (model.submeshes[0].material.clone(), corners(&model)[0].colour)
}

#[test]
fn a_path_may_start_one_folder_up() {
    let mtl = b"newmtl paint\nmap_Kd textures/wall.png";
    let model = model(&[("maps/a.obj", OBJ), ("maps/a.mtl", mtl), ("maps/../textures/wall.png", &png())]);
    assert_eq!(texel_at_top(&model), Vec3::X);
}

#[test]
fn blender_writes_linear_colours_and_principled_inputs() {
    assert_eq!(painted("Kd 0.25").1[0], 58);
    let (material, colour) = painted(
        "# Blender 3.4.1 MTL File: 'a.blend'; newmtl paint; Kd 0.25; Ns 250; Ks 0.5; Ka 0.75; illum 3",
    );
    assert_eq!(colour[0], 128);
    assert_eq!(
        material.specular,
        Specular::MetallicRoughness { metalness: 0.75, roughness: 0.5, reflectance: Vec3::splat(0.04) }
    );
}

#[test]
fn highlights_come_from_ks_and_ns() {
    assert_eq!(painted("Kd 1").0.specular, Specular::Default);
    assert_eq!(painted("Ks 1 0 0; Ns 200").0.specular, Specular::Phong { colour: Vec3::X, shininess: 200.0 });
    for dull in ["Ks 1; Ns 0", "Ks 1; Ns 50; illum 1", "Ks 0; Ns 50"] {
        assert!(matches!(painted(dull).0.specular, Specular::Phong { colour: Vec3::ZERO, .. }), "{dull}");
    }
}

#[test]
fn a_maps_scale_and_offset_have_v_running_up() {
    let map = painted("map_Kd -s 4 2 1 -o 0.5 0.25 -clamp on t.png").0.colour_map.unwrap();
    // The file's (1, 1) goes to (4.5, 2.25).
    assert_eq!(map.transform.transform_point2(Vec2::new(1.0, 0.0)), Vec2::new(4.5, 1.0 - 2.25));
    assert_eq!(map.sampler.wrap, [Wrap::Clamp; 2]);
}

#[test]
fn opacity_comes_from_d_or_else_tr() {
    for (statements, opacity) in
        [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 1; Tr 1", 1.0), ("d -halo 0.5", 0.5)]
    {
        let (material, _) = painted(statements);
        assert_eq!((material.opacity, material.alpha_mode == AlphaMode::Blend), (opacity, opacity < 1.0));
    }
    assert!(painted("map_Kd t.png; map_d t.png").0.opacity_map.is_none());
    assert!(painted("map_Kd t.png; map_d u.png").0.opacity_map.is_some());
}

#[test]
fn what_is_ignored_gets_a_warning_that_names_the_material() {
    for (statement, cause) in
        [("map_Ka t.png", "`map_Ka` is ignored"), ("d 0", "invisible"), ("bump -mm 0 2 t.png", "`-mm`")]
    {
        let mtl = format!("newmtl paint\n{statement}");
        let problem = only_problem(&[("a.obj", OBJ), ("a.mtl", mtl.as_bytes()), ("t.png", &png())]);
        assert!(
            problem.to_string().starts_with("a.mtl:2: material `paint`") && problem.message.contains(cause)
        );
    }
}

#[test]
fn an_image_that_is_not_what_its_statement_suggests_does_no_harm() {
    let (material, _) = painted("map_Kd -colorspace sRGB t.png; map_d t.png; bump t.png; Ps 0");
    let normals = material.normal_map.as_ref().unwrap().texture.clone();
    assert_eq!(normals.mips()[0][(4, 4)].0, [128, 128, 255, 255], "its colours are heights");
    assert_eq!(Submesh { material, ..Submesh::default() }.alpha_mode(), AlphaMode::Opaque);
    let (model, problems) = read(&[("a.obj", OBJ), ("a.mtl", b"newmtl paint\nKe 1 1 1\nmap_Ke gone.png")]);
    assert_eq!((model.unwrap().submeshes[0].material.emissive, problems.len()), (Vec3::ZERO, 1));
}

#[test]
fn an_exact_name_wins_over_one_in_another_letter_case_or_spacing() {
    let mtl =
        b"newmtl Wood\nKd 1 0 0\nnewmtl wood # pine\nKd 0 0 1\nnewmtl a b\nKd 0 1 0\nnewmtl a  b\nKd 1 1 0";
    let (red, blue) = ([255, 0, 0, 0], [0, 0, 255, 0]);
    for (name, colour) in
        [("Wood", red), ("wood", blue), ("WOOD", red), ("a b", [0, 255, 0, 0]), ("a  b", [255, 255, 0, 0])]
    {
        let obj = format!("mtllib a.mtl\n{CORNERS}usemtl {name}\nf 1 2 3");
        assert_eq!(corners(&model(&[("a.obj", obj.as_bytes()), ("a.mtl", mtl)]))[0].colour, colour, "{name}");
    }
}
