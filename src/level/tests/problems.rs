//! What is reported, and the limits.

use proptest::prelude::*;

use super::*;

#[test]
fn an_error_gives_the_file_the_line_the_text_at_fault_and_a_fix() {
    let cases = [
        ("wrold flat", "wrold", "`world`"),
        ("platform 0 0 0 1 1 1", "platform", "`p`"),
        ("world hils", "hils", "`hills`"),
        ("world flat sise=9", "sise=9", "`size`"),
        ("e 0 0 0 gost", "gost", "`ghost`"),
        ("f 1,5 0 0", "1,5", "`1.5`"),
        ("f 1, 2, 3", "1,", "spaces between"),
        ("f 0 nan 0", "nan", "`1.5`"),
        ("f 0 0 0  0 90 deg 0", "deg", "`90deg`"),
        ("f 0 0", "f 0 0", "f X Y Z"),
        ("f 0 0 100001", "100001", "metres"),
        ("e 0 0 0  0 0 0  0.0", "0.0", "a number from"),
        ("p 0 1 0  5 1.0 5", "1.0", "different values of Y"),
        ("p 0 0 0  1 1 1  255 0 0", "255", "from 0 to 1"),
        ("item helth 0 0 0", "helth", "`health`"),
        ("item catapult 0 0 0", "catapult", "health, megahealth, armour, rail, grenades"),
        ("mod", "mod", "`mod FILE`"),
        ("e 0 0 0 0", "e 0 0 0 0", "`e X Y Z [PITCH YAW ROLL [SCALE]] [ground] [ghost] [animation=NAME]`"),
        ("sun 0 1 0 off", "sun 0 1 0 off", "`sun X Y Z [R G B] [power=0.8]` or `sun off`"),
        (
            "world flat walls=a.png",
            "walls=a.png",
            "`world flat [size=N] [texture=FILE] [tile=6] [cliff=FILE]",
        ),
        ("texture a b.png tlie=2", "tlie=2", "`tile`"),
        ("i 1.8 0.6 1.9", "1.9", "from 0 to 1.8"),
        ("item 0 0 0", "0", "megahealth"),
        ("flag green 0 0 0", "green", "red or blue"),
        ("flag 0 0 0", "0", "red or blue"),
        ("item rail 0 0", "item rail 0 0", "item KIND"),
        ("hurt 0 0 0  1 1 1 damage=0.1", "0.1", "from 1 to"),
        ("hurt 0 1 0  5 1.0 5", "1.0", "different values of Y"),
        ("teleport 0 0 0", "teleport 0 0 0", "YAW"),
        ("m house.fbx", "house.fbx", "export it as glTF"),
        ("m house", "house", ".obj"),
        ("m gone.obj", "gone.obj", "check the name"),
        ("m builtin:buny.obj", "builtin:buny.obj", "`builtin:bunny.obj`"),
        ("m empty.obj", "empty.obj", "export the faces"),
    ];
    for (line, word, fix) in cases {
        let problem = only_problem(&format!("m a.obj\n\n{line}"));
        assert_eq!((problem.severity, problem.file.as_str(), problem.line), (Severity::Error, "a.level", 3));
        assert_eq!(&problem.source[problem.span.clone()], word);
        assert!(problem.help.contains(fix), "{problem}");
    }
}

#[test]
fn an_entity_before_any_model_is_an_error() {
    assert!(only_problem("e 0 0 0\nm a.obj").message.contains("before any model"));
}

#[test]
fn all_problems_are_reported_in_one_pass_and_the_rest_loads() {
    let LoadResult { level, problems, is_usable, .. } =
        loaded("oops\np 0 -1 0  9 0 9\nf 1\nm gone.obj\nworld\ni 1");
    let lines: BTreeSet<u32> = problems.list().iter().map(|problem| problem.line).collect();
    assert_eq!((lines, level.platforms.len(), is_usable), ([1, 3, 4, 5, 6].into(), 1, false));
}

#[test]
fn a_placeholder_stands_for_a_missing_model() {
    let LoadResult { level, problems, is_usable, .. } =
        loaded("m gone.obj\ne 3 0 0\nm gone.obj\nm a.obj\ne 6 0 0");
    assert_eq!((problems.errors(), is_usable), (1, true));
    assert_eq!(
        [0, 1].map(|i| level.models[level.entities[i].model].mesh.name.as_str()),
        ["placeholder", "a.obj"]
    );
}

#[test]
fn an_empty_file_is_warned_of_and_replaces_no_good_world() {
    assert_eq!((only_problem("\n").severity, loaded("\n").is_usable), (Severity::Warning, false));
}

#[test]
fn what_still_loads_is_only_a_warning() {
    let cases = [
        ("m a.obj\nm a.obj gone.png", "cannot find `gone.png`"),
        ("m a.obj\ne 5 0 5\ne 5 0 5  0 1 0", "line 2 is in the same spot"),
        ("p -1 0 -1  1 9 1\nf 0 1 0", "inside something solid"),
        ("gone/", "assets directory"),
    ];
    for (text, message) in cases {
        let problem = only_problem(text);
        assert_eq!((problem.severity, problem.line as usize), (Severity::Warning, text.lines().count()));
        assert!(problem.message.contains(message), "{problem}");
    }
}

#[test]
fn a_start_inside_a_closed_model_is_inside_something_solid() {
    let mut shape = crate::assets::MeshBuilder::default();
    let corners =
        shape.cuboid([-3.0, -0.5, -3.0], [3.0, 6.0, 3.0]).corners.iter().map(|corner| corner.position);
    let mut cube: String = corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    cube.extend((0..12).map(|i| format!("f {} {} {}\n", 3 * i + 1, 3 * i + 2, 3 * i + 3)));
    let bundle = Bundle::of(&[("a.level", b"m a.obj\ne 0 0 0\nf 1 0 0"), ("a.obj", cube.as_bytes())]);
    let level = load(Files::in_memory(Arc::new(bundle))).level;
    assert!(level.starts[0].position.abs_diff_eq(Vec3::X * 3.4, 0.2), "{:?}", level.starts);
}

#[test]
fn each_limit_is_refused_by_name() {
    let cases = [
        ("#".repeat((16 << 20) + 1), "16 MiB"),
        (format!("m a.obj\n{}", "e 0 0 0\n".repeat(200_001)), "200,000 entities"),
        ("p 0 0 0 1 1 1\n".repeat(20_001), "20,000 platforms"),
        ("m a.obj\n".repeat(20_001), "20,000 models and textures"),
        ("f 0 0 0\n".repeat(20_001), "20,000 starts"),
        ("light 0 0 0\n".repeat(1025), "1,024 lights"),
        ("p 0 0 0 1 1 -100001".to_owned(), "100 km"),
    ];
    for (text, limit) in cases {
        let problem = only_problem(&text);
        assert!(problem.severity == Severity::Error && problem.message.contains(limit), "{problem}");
    }
}

#[test]
fn a_level_at_the_limits_loads() {
    let platforms = (0..20_000).map(|i| format!("p {i} -1 -100000  {} 0 100000\n", i + 1));
    assert_eq!(clean(&platforms.collect::<String>()).platforms.len(), 20_000);
}

const LINE: &str = "(m|e|i|p|f|world (flat|hills|enclosed)|texture|bunny|sun|ambient|light|spot|sky|fog|)\
    ( (-?[0-9]|0\\.[0-9]|99999|1e-30|1e38|9deg|°|nan|a\\.obj|(size|height|tile|roof|wall_quads)=[0-9x\"]{0,2}|off|ground|\"|'|#|/|\\PC)){0,4}";
const NUMBERS: &str = "(p( N){6}|e( N){7}|f( N){3}|i( N){3}|light( N){3}|spot( N){6})";

proptest! {
    #![proptest_config(crate::geom::testing::seeded_cases(300))]

    #[test]
    fn no_text_makes_a_load_panic(lines in prop::collection::vec(LINE, 0..6), noise: String) {
        let LoadResult { level, problems, .. } = loaded(&format!("m a.obj\np 0 0 0 1 1 1\n{}\n{noise}", lines.join("\n")));
        prop_assert!(level.starts[0].position.is_finite());
        prop_assert!(problems.list().iter().all(|problem| problem.source.get(problem.span.clone()).is_some()));
    }

    #[test]
    fn no_extreme_numbers_make_a_load_panic(lines in prop::collection::vec(
        prop::string::string_regex(&NUMBERS.replace('N', "(0|-?1|0\\.1|7|-?99999|1e-6|1e-40)")).unwrap(), 1..6
    )) {
        let level = loaded(&format!("m a.obj\np 0 0 0 1 1 1\n{}", lines.join("\n"))).level;
        prop_assert!(level.starts.iter().all(|start| start.position.is_finite()) && level.fall_limit().is_finite());
    }
}

#[test]
fn an_angle_of_over_a_turn_with_no_unit_is_a_warning() {
    for text in ["f 0 0 0  0 90 0", "0 0 0  -45 0 0", "m a.obj\ne 0 0 0  0 0 180  20"] {
        let problem = only_problem(text);
        assert!(problem.severity == Severity::Warning && problem.help.contains("deg`"), "{problem}");
    }
    clean("f 90 0 90  0 6.28 0\nm a.obj\ne 0 0 0  90deg -3.14 0  90");
}

#[test]
fn a_load_reports_each_model_and_texture_as_it_goes() {
    let (sender, steps) = std::sync::mpsc::channel();
    load(files_for("town".as_ref()).with_progress(move |step, share| sender.send((step, share)).unwrap()));
    let steps: Vec<_> = steps.iter().collect();
    for start in ["Reading builtin:", "Decoding builtin:"] {
        assert!(steps.iter().any(|(step, share)| step.starts_with(start) && (0.0..1.0).contains(share)));
    }
}

#[test]
fn a_buried_start_moves_to_where_there_is_ground_under_it() {
    let start = loaded("world flat\np -20 0 -20  20 12 20\nf 0 0 0").level.starts[0].position;
    assert!((12.0..14.0).contains(&start.y), "{start}");
}

#[test]
fn two_different_models_may_share_a_spot() {
    assert_eq!(clean("m a.obj\ne 5 0 5\nm old hut.v2.obj\ne 5 0 5").entities.len(), 2);
}
