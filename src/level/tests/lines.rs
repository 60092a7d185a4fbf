//! What each line means.

use super::*;
use crate::level::lighting::Lamp;

#[test]
fn comments_letter_case_spacing_and_the_order_of_corners_do_not_matter() {
    for text in
        ["p 1 -2 3 4 0 9", "\u{feff}# a\r\n\r\n\tH 4 0 3\t1 -2 9# b\r\n", "p +1.0 0 9e0 4. \u{2212}2 3\r"]
    {
        let bounds = Aabb { min: Vec3::new(1.0, -2.0, 3.0), max: Vec3::new(4.0, 0.0, 9.0) };
        assert_eq!(clean(text).platforms[0].bounds, bounds);
    }
}

#[test]
fn an_entity_is_rolled_then_pitched_then_yawed_then_scaled_and_moved() {
    let turned = |angles: &str, point: Vec3| {
        clean(&format!("m a.obj\ne 5 0 0 {angles} 2")).entities[0].pose.to_world(point)
    };
    let cases = [
        ("0 0 0", Vec3::NEG_Z, Vec3::NEG_Z),
        ("0 1.5707964 0", Vec3::NEG_Z, Vec3::X),
        ("90deg 0 0", Vec3::NEG_Z, Vec3::NEG_Y),
        ("0 0 90°", Vec3::Y, Vec3::X),
        ("90deg 90DEG 0", Vec3::Y, Vec3::X),
        ("90deg 0 90deg", Vec3::X, Vec3::Z),
    ];
    for (angles, point, expected) in cases {
        assert!(turned(angles, point).abs_diff_eq(Vec3::X * 5.0 + expected * 2.0, 1e-5), "{angles}");
    }
}

#[test]
fn a_models_name_ends_at_its_extension_and_the_rest_is_the_texture() {
    for names in [
        "old hut.v2.obj red brick.png",
        "\"old hut.v2.obj\"  \"red brick.png\"",
        "'old hut.v2.obj' 'red brick.png' # a",
    ] {
        let level = clean(&format!("m {names}"));
        let drawn = &level.models[0].mesh;
        assert_eq!(drawn.name, "old hut.v2.obj");
        assert_eq!(drawn.submeshes[0].material.colour_texture().unwrap().name, "red brick.png");
    }
}

#[test]
fn a_model_named_twice_is_read_once() {
    let level = clean("m a.obj\ne 2 0 0\nm a.obj red brick.png\ne 4 0 0\nm a.obj\ne 6 0 0");
    assert_eq!(level.entities.iter().map(|entity| entity.model).collect::<Vec<_>>(), [0, 1, 0]);
    assert!(Arc::ptr_eq(
        level.models[0].collision.as_ref().unwrap(),
        level.models[1].collision.as_ref().unwrap()
    ));
}

#[test]
fn the_bare_position_or_else_the_first_f_is_the_players_start() {
    let first = |text: &str| clean(text).starts[0];
    assert_eq!(first("f 1 0 0\n2 0 0\nf 3 0 0").position.x, 2.0);
    assert_eq!(first("f 1 0 0\nf 3 0 0").position.x, 1.0);
    assert_eq!(first("-2 0 0  0.25 0.5 0").aim, crate::geom::Aim { pitch: 0.25, yaw: 0.5 });
    assert_eq!(first("p 10 0 10  30 2 30\np 0 0 0  1 9 1").position, Vec3::new(20.0, 2.0, 20.0));
}

#[test]
fn the_i_line_is_read_in_each_of_its_three_meanings_and_says_which() {
    let cases = [
        ("1.8 0.6 1.6", 2.0, None),
        ("1.8 0.3 1.6", 2.0, Some("half-width")),
        ("1.8 0.6 0.7", 1.1, Some("centre")),
    ];
    for (values, feet, ambiguity) in cases {
        let LoadResult { level, problems, .. } = loaded(&format!("f 0 2 0\ni {values}"));
        assert_eq!((level.body.height, level.body.radius), (1.8, 0.3));
        assert_near(level.body.eye, 1.6, 1e-6);
        assert_near(level.starts[0].position.y, feet, 1e-6);
        assert_eq!((problems.errors(), problems.list().len()), (0, ambiguity.iter().len()));
        assert!(ambiguity.is_none_or(|ambiguity| problems.list()[0].message.contains(ambiguity)));
    }
}

#[test]
fn with_no_world_and_no_platform_the_world_is_flat_and_lit() {
    let level = clean("# nothing");
    assert_eq!((ground_at(&level, 50.0, -50.0), level.world.unwrap().size), (Some(0.0), 120.0));
    let Lighting { toward_sun, sun, ambient, .. } = *level.lighting;
    assert!((0.3..0.9).contains(&toward_sun.y) && sun == Vec3::splat(sun.x) && ambient.min_element() > 0.2);
    assert!(clean("p -1 -1 -1  1 0 1").world.is_none());
}

#[test]
fn an_open_world_grows_to_hold_what_is_placed() {
    for kind in ["flat", "hills"] {
        assert_eq!(clean(&format!("world {kind}")).world.unwrap().size, 120.0);
        assert!(ground_at(&clean(&format!("world {kind}\nm a.obj\ne 300 0 0")), 305.0, 0.0).is_some());
    }
}

#[test]
fn hills_follow_their_seed_and_height() {
    let at = |options: &str| ground_at(&clean(&format!("world hills {options}")), 31.0, 17.0).unwrap();
    assert!(at("seed=2") == at("seed=2") && at("seed=2") != at("seed=3"));
    assert_near(at("height=20"), 2.0 * at("height=10"), 1e-3);
}

#[test]
fn an_enclosed_world_has_a_roof_only_if_asked() {
    let top = |options: &str| ground_at(&clean(&format!("world enclosed height=4 {options}")), 0.0, 0.0);
    assert_eq!([top(""), top("roof"), top("roof=\"red brick.png\"")], [Some(0.0), Some(5.0), Some(5.0)]);
}

#[test]
fn an_entity_can_be_set_on_the_terrain_and_made_a_ghost() {
    let level = clean("world hills\nm a.obj\ne 31 2 17 ground ghost\ne -31 20 17");
    assert_near(level.entities[0].pose.position.y, ground_at(&level, 31.0, 17.0).unwrap() + 2.0, 1e-3);
    assert!(ground_at(&level, 31.2, 16.8).unwrap() < level.entities[0].pose.position.y - 1.0);
    assert_near(ground_at(&level, -30.8, 16.8).unwrap(), 20.0, 1e-3);
}

#[test]
fn a_texture_covers_the_platforms_after_it() {
    let boxes = "p 0 0 0 1 1 1";
    let level =
        clean(&format!("{boxes}\ntexture red brick.png tile=3\n{boxes} 1 0 0 glow\ntexture none\n{boxes}"));
    assert_eq!(level.platforms.iter().map(|p| p.texture).collect::<Vec<_>>(), [None, Some(0), None]);
    let Platform { tile, colour, emissive, .. } = level.platforms[1];
    assert_eq!((tile, colour, emissive), (3.0, Some(Vec3::X), true));
}

#[test]
fn a_level_sets_its_own_lights_sky_and_fog() {
    let lamps = "light 1 2 3  0 1 0 power=2 linear=0.5 quadratic=0.25 size=0\n".repeat(16);
    let lighting =
        clean(&format!("{lamps}sun 0 2 0  1 0 0 power=3\nambient 0 0 1\nsky night 1 0 0  0 1 0\nfog 80"))
            .lighting;
    let Lighting { toward_sun, sun, ambient, zenith, horizon, fog, .. } = *lighting;
    assert_eq!(
        [toward_sun, sun, ambient, zenith, horizon],
        [Vec3::Y, Vec3::X * 3.0, Vec3::Z, Vec3::X, Vec3::Y]
    );
    let Lamp { colour, linear, quadratic, .. } = lighting.lamps[15];
    assert_eq!((fog, colour, linear, quadratic), (80.0, Vec3::Y * 2.0, 0.5, 0.25));
    let dark = clean("sun off\nfog off").lighting;
    assert_eq!((dark.sun, dark.fog), (Vec3::ZERO, f32::INFINITY));
}

#[test]
fn a_spot_is_a_lamp_with_a_cone() {
    let text = "spot 0 4 0  0 0 3\nSPOT 0 4 0  1 4 0  0 0 1 Angle=30DEG power=2 radius=9 NoShadow\nlight 0 1 0 radius=2";
    let [plain, tuned, lamp] = clean(text).lighting.lamps[..] else { panic!("three lamps") };
    let cone = |lamp: Lamp| lamp.cone.map(|cone| (cone.axis, cone.outer.to_degrees().round()));
    assert_eq!(
        (cone(plain), plain.radius, plain.casts_shadows),
        (Some((Vec3::new(0.0, -0.8, 0.6), 45.0)), None, true)
    );
    assert_eq!((cone(tuned), tuned.radius, tuned.casts_shadows), (Some((Vec3::X, 30.0)), Some(9.0), false));
    assert_eq!((tuned.colour, cone(lamp), lamp.radius), (Vec3::Z * 2.0, None, Some(2.0)));

    let mistakes = [
        ("spot 0 1 0  0 1 0", "aimed at itself"),
        ("spot 0 1 0  0 0 0 angle=30", "`angle` cannot be"),
        ("light 0 1 0 radius=0", "`radius` cannot be"),
    ];
    for (line, cause) in mistakes {
        let problems = crate::level::load_text("a.level", line).problems;
        assert!(problems.list().iter().any(|problem| problem.message.contains(cause)), "{line}");
    }
}

#[test]
fn a_trigger_on_the_ground_is_measured_from_the_terrain() {
    let level =
        clean("world hills\nITEM Armor 20 1 9 ground\nitem rail 20 1 9\nteleport 20 1 9  0 0 0 ground");
    let Triggers { items, teleporters, .. } = &*level.triggers;
    assert_eq!((items[0].position.y, items[1].kind), (1.0, level.rules.items.id_of("armour").unwrap()));
    assert_near(items[1].position.y, ground_at(&level, 20.0, 9.0).unwrap() + 1.0, 1e-3);
    assert_eq!((teleporters[0].from, teleporters[0].yaw), (items[1].position, None));
    let crowded = "item rail 0 0 0\n".repeat(256);
    assert_eq!(clean(&crowded).triggers.items.len(), 256);
    assert!(only_problem(&format!("{crowded}item rail 0 0 0 ground")).message.contains("256 items"));
}
