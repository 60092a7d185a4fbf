//! Launch, flight, damage and knockback.

use super::*;

#[test]
fn a_rocket_flies_straight_at_28_metres_a_second_and_explodes_at_50_metres() {
    let mut fixture = Fixture::new(&[], "");
    fixture.tick(firing(Vec3::NEG_Z));
    fixture.hold(idle(), 1.0 - TICK);
    assert!(fixture.game.shots.projectiles[0].position.abs_diff_eq(Vec3::new(0.11, 1.5, -28.0), 0.01));
    fixture.hold(idle(), 1.0);
    assert!(fixture.shoot(Vec3::new(0.0, 1.5, -1.0)).abs_diff_eq(Vec3::new(0.0, 1.5, -50.0), 0.01));
}

#[test]
fn one_rocket_is_fired_every_eight_tenths_of_a_second() {
    let events = Fixture::new(&[], "").hold(firing(Vec3::X), 8.0);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Fired { .. })).count(), 10);
}

#[test]
fn a_rocket_leaves_the_shoulder_and_goes_to_what_the_crosshair_is_on() {
    let mut fixture = Fixture::new(&[], "p -0.02 0 -9  0.02 5 -10");
    assert_eq!(
        fixture.tick(firing(Vec3::NEG_Z)),
        [Event::Fired { by: 0, weapon: WeaponId::new(0), at: Vec3::new(0.25, 1.5, 0.0) }]
    );
    fixture.hold(idle(), 1.0);
    let post = Vec3::new(0.0, 3.0, -9.0);
    assert!(fixture.shoot(post).abs_diff_eq(post, 0.01));
}

#[test]
fn a_direct_hit_does_100_and_a_second_kills() {
    let mut fixture = Fixture::new(&[ahead(10.0)], "");
    assert_eq!(fixture.health(1), 125);
    fixture.shoot(ahead(10.0) + Vec3::Y);
    assert_eq!((fixture.health(0), fixture.health(1)), (125, 25));
    fixture.hold(idle(), 2.0);
    fixture.shoot(fixture.position(1) + Vec3::Y);
    assert_eq!((fixture.health(1), fixture.score(0), fixture.score(1)), (0, [1, 0, 0], [0, 1, 0]));
}

#[test]
fn splash_falls_linearly_to_nothing_from_the_nearest_point_of_the_body() {
    for (gap, damage) in [(0.0, 100), (0.75, 80), (1.875, 50), (3.0, 20), (3.75, 0), (9.0, 0)] {
        for from in [Vec3::new(0.25 + gap, 1.0, 0.0), Vec3::Y * (1.7 + gap)] {
            let mut fixture = Fixture::new(&[ahead(30.0)], "");
            fixture.blast(ahead(30.0) + from);
            assert_eq!(125 - fixture.health(1), damage, "{from}");
        }
    }
}

#[test]
fn knockback_pushes_from_the_blast_toward_the_centre_of_the_body() {
    let mut fixture = Fixture::new(&[ahead(30.0)], "");
    fixture.blast(ahead(30.0) + Vec3::new(-0.25 - 1.875, 0.85, 0.0));
    assert!(fixture.game.fighters[1].player.body.velocity.abs_diff_eq(Vec3::X * 7.8, 0.01));
}

#[test]
fn ones_own_rocket_hurts_half_as_much_and_pushes_fully() {
    let mut fixture = Fixture::new(&[], "");
    fixture.blast(Vec3::Y * 0.001);
    assert_eq!(fixture.health(0), 75);
    assert_near(fixture.game.fighters[0].player.body.velocity.y, 15.6, 0.01);
}

#[test]
fn a_rocket_jump_reaches_seven_metres() {
    let mut fixture = Fixture::new(&[], "");
    fixture.tick(jumping(firing(Vec3::NEG_Y)));
    let heights = (0..ticks(3.0)).map(|_| {
        fixture.tick(idle());
        fixture.position(0).y
    });
    let highest = heights.fold(0.0, f32::max);
    assert!(highest >= 7.0, "{highest}");
    assert!(fixture.health(0) >= 75 && fixture.position(0).y == 0.0, "there is no fall damage");
}

#[test]
fn a_wall_of_one_centimetre_stops_rockets_and_splash() {
    let mut fixture = Fixture::new(&[ahead(10.3)], "p -9 0 -10  9 9 -10.01");
    for at in [Vec3::Y, Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 3.0] {
        assert!(fixture.shoot(ahead(10.0) + at).z > -10.0);
    }
    assert_eq!((fixture.health(1), fixture.position(1)), (125, ahead(10.3)));
}

#[test]
fn low_cover_does_not_shield_the_head() {
    let mut fixture = Fixture::new(&[ahead(30.0)], "p 1 0 -35  1.1 1 -25");
    fixture.blast(ahead(30.0) + Vec3::new(2.0, 0.9, 0.0));
    assert!(fixture.health(1) < 125);
}

#[test]
fn a_point_blank_rocket_never_passes_the_wall() {
    let mut random = Random::new(0, 0);
    let wall_quad = quad([[0.2, 0.0, -90.0], [0.2, 0.0, 90.0], [0.2, 90.0, 90.0], [0.2, 90.0, -90.0]]);
    // A narrow body puts the shoulder beyond the wall.
    let starts = format!("{FLOOR}i 1.7 0.4 1.5\nf 0 0 0\nf 0.5 0 0\n");
    for wall in ["p 0.2 0 -90  0.21 90 90", "m shape.obj\ne 0 0 0"] {
        let loaded = Arc::new(LoadedLevel::new(level_with(&format!("{starts}{wall}"), &wall_quad)));
        for _ in 0..300 {
            let mut fixture =
                Fixture { game: Fighters::new(MatchRules::default(), 0, &loaded), loaded: loaded.clone() };
            for id in 0..2 {
                fixture.game.join(id, &loaded);
            }
            let toward = Vec3::Y * 1.5 + random.in_cube(1.0);
            assert!(fixture.shoot(toward).x < 0.2 && fixture.health(1) == 125, "{wall}: {toward}");
        }
    }
}

#[test]
fn a_blast_in_a_corner_stays_on_this_side_of_both_walls() {
    let (mut random, walls) = (Random::new(0, 0), "p -9 0 -6  9 9 -6.01\np 6 0 -9  6.01 9 9");
    let mut fixture = Fixture::new(&[], walls);
    for _ in 0..300 {
        let blast = fixture.shoot(Vec3::new(6.0, 0.0, -6.0) + random.in_cube(0.003));
        assert!(blast.x < 6.0 && blast.z > -6.0 && blast.y > 0.0, "{blast}");
    }
}
