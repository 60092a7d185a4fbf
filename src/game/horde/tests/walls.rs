//! Nothing that works by distance works through a wall.

use super::*;
use crate::geom::Triangle;

const YARD: &str = "world flat size=30\nf 0 0 0\n";

/// A yard with a wall across it, from this X on, that no bunny can climb.
fn walled(x: f32, thickness: f32) -> TestRun {
    TestRun::on(&format!("{YARD}f 9 0 0\np {x} 0 -15  {} 20 15", x + thickness))
}

#[test]
fn no_bunny_bites_through_a_wall() {
    for (kind, thickness) in [("small", 0.02), ("large", 1.0), ("giant", 2.0)] {
        let is_bitten = |mut run: TestRun| {
            run.me().player.body.position.x = 0.2;
            run.add(kind, Vec3::X * (0.7 + thickness));
            run.run(1.0, idle());
            run.me().player.health < 100.0
        };
        assert!(is_bitten(TestRun::on(YARD)) && !is_bitten(walled(0.46, thickness)), "{kind:?}");
    }
}

#[test]
fn a_bunny_taller_than_its_room_bites_who_is_in_it_and_not_who_is_on_the_roof() {
    for (height, is_bitten) in [(0.0, true), (3.2, false)] {
        let mut run = TestRun::on(&format!("{YARD}p -15 3 -15  15 3.2 15"));
        run.me().player.body.position.y = height;
        run.add("giant", Vec3::X);
        run.run(0.2, idle());
        assert_eq!(run.me().player.health < 100.0, is_bitten, "{height}");
    }
}

#[test]
fn a_player_who_hugs_a_thin_wall_is_bitten_from_their_own_side() {
    // The centre of the player's cell, at X = 0.5, is behind the wall.
    let mut run = TestRun::on("world flat size=120\nf 0.1 0 0\np 0.36 0 -8  0.4 20 8");
    let foothold = run.loaded.ground().foothold(Vec3::X * 0.1, &run.loaded.level);
    assert!(run.loaded.ground().place_under(foothold).unwrap().1.x < 0.36);
    run.add("small", Vec3::X * 3.0);
    run.game.field.crowd.change_all_moods(|_| mood::CHARGING);
    run.run(6.0, idle());
    assert!(run.events.iter().any(|it| matches!(it, Event::Hurt { .. })));
}

#[test]
fn a_blast_or_a_wide_beam_spares_the_bunnies_behind_a_wall() {
    const WIDE_BEAM: &str = "[horde.weapons.rail]\nradius = 3\nrange = 2";
    let blast =
        Blast { at: Vec3::new(3.0, 0.5, 0.0), radius: 3.0, hit: Hit { damage: 9.0, ..Hit::default() } };
    for is_beam in [false, true] {
        let kills = |wall: &str| {
            let mut run = TestRun::in_level(load_quiet(&format!("{YARD}f 9 0 0\n{wall}"), WIDE_BEAM));
            [2.0, 5.0].into_iter().for_each(|x| run.add("small", Vec3::X * x));
            if is_beam {
                run.hold("rail");
                run.me().player.body.position = Vec3::new(3.0, 0.0, 2.0);
                run.run(0.0, idle().pressing(Buttons::RAIL, true));
            } else {
                run.game.field.blasts.push_back(blast);
            }
            run.run(0.0, idle());
            run.game.tally.kills
        };
        assert_eq!((kills(""), kills("p 4 0 -15  4.1 20 15")), (2, 1), "{is_beam}");
    }
}

#[test]
fn a_floor_of_triangles_gives_no_cover_from_a_blast_on_it() {
    let floor: [Triangle; 2] =
        quad([[-30.0, 0.0, -30.0], [-30.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, -30.0]]);
    let text = "p 40 -1 40  41 0 41\nf 0 0 0\nm shape.obj\ne 0 0 0";
    let loaded = Arc::new(LoadedLevel::new(level_with(text, &floor)));
    for distance in [12.0, 12.3, 12.6, 12.9, 13.2, 13.5] {
        let mut run = TestRun::in_level(loaded.clone());
        run.add_square(Vec3::NEG_Z * 15.0, 1);
        assert_eq!(run.shoot("rocket", Vec3::NEG_Z * distance, 0.6), 9, "{distance}");
    }
}

#[test]
fn a_ricochet_goes_for_the_nearest_bunny_in_sight() {
    let mut run = TestRun::in_level(load_quiet(
        &format!("{YARD}f 9 0 0\np 1 0 -15  1.1 20 15"),
        "horde.weapons.ball.pierces = 0",
    ))
    .taking("ricochet");
    for at in [Vec3::new(0.0, 0.0, -4.0), Vec3::new(2.0, 0.0, -4.0), Vec3::new(-3.0, 0.0, -5.0)] {
        run.add("small", at);
    }
    assert_eq!(run.shoot("ball", Vec3::new(0.0, 0.6, -4.0), 0.3), 2);
}

#[test]
fn no_friend_revives_through_a_wall() {
    for (mut run, is_revived) in [(TestRun::on(YARD), true), (walled(1.0, 0.1), false)] {
        run.game.join(1, Loadout::default(), &run.loaded);
        (run.me().player.health, run.game.survivors[1].player.body.position) = (0.0, Vec3::X * 2.0);
        run.run(rules().horde.revive_time + 0.1, idle());
        assert_eq!(run.me().is_alive(), is_revived);
    }
}
