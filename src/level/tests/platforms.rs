//! Ramps, stairs, and platforms that are turned, ghost or invisible.

use proptest::prelude::*;

use super::*;
use crate::geom::Triangle;

#[test]
fn a_ramp_and_stairs_climb_the_way_that_they_say() {
    for (rise, [x, z]) in
        [("+x", [1.0, 0.0]), ("-X", [-1.0, 0.0]), ("z", [0.0, 1.0]), ("\u{2212}z", [0.0, -1.0])]
    {
        let heights = |form: &str| {
            let level = clean(&format!("f 0 9 0\n{form} -2 0 -2  2 2 2  RISE={rise}"));
            [-1.75, 0.25, 1.75]
                .map(|along: f32| (ground_at(&level, x * along, z * along).unwrap() * 1e3).round() / 1e3)
        };
        assert_eq!(
            (heights("ramp"), heights("stairs")),
            ([0.125, 1.125, 1.875], [0.25, 1.25, 2.0]),
            "{rise}"
        );
    }
}

#[test]
fn a_positive_yaw_turns_a_platform_to_the_right_about_its_centre() {
    let level = clean("f 10 9 0\np 9.5 0 -4  10.5 1 4  yaw=45deg");
    assert_eq!(
        [[12.0, -2.0], [8.0, -2.0], [10.0, -3.0]].map(|[x, z]| ground_at(&level, x, z).is_some()),
        [true, false, false]
    );
    let [turned, square] =
        ["stairs -1 0 -3  1 2 3 rise=-z yaw=90deg", "stairs -3 0 -1  3 2 1 rise=+x"].map(clean);
    assert_eq!(turned.platforms, square.platforms);
}

#[test]
fn a_ghost_is_not_solid_and_is_no_floor() {
    let level = clean("p 0 0 0  4 1 4 ghost");
    assert!(level.world.is_some() && level.ghosts.bounds().max.y == 1.0);
    assert_eq!(ground_at(&level, 2.0, 2.0), Some(0.0));
    let level = clean("p 0 0 0  4 1 4 invisible");
    assert_eq!((ground_at(&level, 2.0, 2.0), level.platforms[0].is_visible), (Some(1.0), false));
}

#[test]
fn a_wrong_ramp_title_or_flight_of_stairs_is_explained() {
    let cases = [
        ("ramp 0 0 0  4 1 4", "rise=+x"),
        ("ramp 0 0 0  4 1 4 rise=up", "`up` is not a direction"),
        ("f 9 9 9\nramp 0 0 0  1 4 4 rise=+x", "too steep"),
        ("f 9 9 9\np 0 0 0  1 1 1 yaw=45", "read as radians"),
        ("stairs 0 0 0  99999 30000 1 rise=+x", "100,000 platforms and steps"),
        ("title # none", "no text"),
        (&format!("author {}", "é".repeat(81)), "80 characters"),
    ];
    for (text, expected) in cases {
        assert!(only_problem(text).explanation().contains(expected), "{:?}", only_problem(text));
    }
    let Credits { title, author } = clean("Title \"Pit #2\"  # new\nauthor Zoë \x1b[2J").credits;
    assert_eq!((title.as_deref(), author.as_deref()), (Some("Pit #2"), Some("Zoë ?[2J")));
}

#[test]
fn every_platform_is_solid_as_it_is_drawn_and_faces_outward() {
    let shapes = (0..3_usize, 0..4_usize, -3.2..3.2_f32, [0.5..9.0_f32, 0.3..3.0, 0.5..9.0]);
    let rays = prop::collection::vec([-4.0..4.0_f32, 0.0..3.0, -4.0..4.0], 20);
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let checked = runner.run(&(shapes, rays), |((form, rise, yaw, [x, y, z]), targets)| {
        let rise = format!("rise={}", ["+x", "-x", "+z", "-z"][rise]);
        let (form, rise) = (["p", "ramp", "stairs"][form], if form == 0 { "" } else { &rise });
        let level = loaded(&format!("{form} -{x} 0 -{z}  {x} {y} {z} yaw={yaw} {rise}")).level;
        let (platform, pose) = (level.platforms[0], level.platforms[0].pose());
        let fan = |face: Vec<Vec3>| {
            (2..face.len())
                .map(move |i| Triangle([face[0], face[i - 1], face[i]].map(|at| pose.to_world(at))))
        };
        let drawn = CollisionMesh::of(platform.faces().flat_map(fan));
        for (target, turn) in targets.into_iter().zip(0_u8..) {
            let ray = Ray::between(
                Vec3::new(20.0, f32::from(turn) - 6.3, 11.0).rotate_y(turn.into()),
                target.into(),
            );
            let (seen, felt) = (drawn.cast(ray), level.collision.cast(ray));
            prop_assert!((seen.map_or(1.0, |it| it.0) - felt.map_or(1.0, |it| it.fraction)).abs() < 1e-4);
            prop_assert!(seen.is_none_or(|(_, normal)| normal.dot(ray.delta) < 0.0));
        }
        Ok(())
    });
    checked.unwrap();
}
