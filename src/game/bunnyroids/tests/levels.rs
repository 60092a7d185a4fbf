//! Bunnies outside the classic arena, and under a reload.

use super::*;
use crate::level::built_in_levels;

/// Bunnies of every size, left to roam.
fn roam(loaded: &Arc<LoadedLevel>, seed: u64, seconds: f32, check: impl Fn(&Bunny, &CharacterController)) {
    let mut test = TestGame::new(loaded, None, seed);
    for _ in 0..4 {
        test.game.split(vec![test.game.herd.bunnies.len() - 1, 0], loaded, &mut Vec::new());
    }
    for _ in 0..ticks(seconds) / 10 {
        for _ in 0..10 {
            test.drift();
        }
        let forces = test.game.forces(loaded);
        for bunny in test.game.herd.bunnies.iter() {
            check(bunny, &forces.controller(bunny));
        }
    }
}

fn assert_clear_and_over_ground(bunny: &Bunny, controller: &CharacterController) {
    let body = controller.shape.at(bunny.position + Vec3::Y * 0.02);
    let body = crate::geom::Cylinder { radius: body.radius - 0.02, height: body.height - 0.04, ..body };
    assert!(!controller.collision.overlaps(body), "inside something: {bunny:?}");
    let whole = controller.shape.at(body.base);
    assert!(controller.collision.sweep(whole, Vec3::NEG_Y * 5.0).is_some(), "over nothing: {bunny:?}");
}

#[test]
fn bunnies_follow_the_ground_and_keep_within_the_boundary() {
    let loaded = load_level("world hills size=60");
    let world = loaded.level.world.as_ref().unwrap();
    roam(&loaded, 0, scaled(15.0, 300.0), |bunny, controller| {
        let above = bunny.position.y - world.ground_height(bunny.position);
        assert!((-0.01..controller.shape.radius).contains(&above), "{above}: {bunny:?}");
        assert!(bunny.position.xz().abs().max_element() + controller.shape.radius < 30.01);
    });
}

#[test]
fn bunnies_never_fall_off_platforms_or_enter_them() {
    for seed in 0..scaled(5, 100) {
        roam(&load_level(&random_platforms(seed)), seed, 30.0, assert_clear_and_over_ground);
    }
}

#[test]
fn bunnies_keep_to_the_ground_and_out_of_the_walls_of_every_built_in_level() {
    for name in built_in_levels() {
        println!("{name}");
        roam(&load_built_in(name), 0, scaled(10.0, 300.0), assert_clear_and_over_ground);
    }
}

#[test]
fn a_bunny_bounces_off_a_building() {
    let wall = quad([[-9.0, 0.0, -20.0], [9.0, 0.0, -20.0], [9.0, 9.0, -20.0], [-9.0, 9.0, -20.0]]);
    let loaded = Arc::new(LoadedLevel::new(level_with("m shape.obj\ne 0 0 0", &wall)));
    let mut test =
        TestGame::new(&loaded, None, 0).with(&[(Size::Small, ahead(17.0), Vec3::new(3.0, 0.0, -4.0))]);
    test.hold(idle(), 1.0);
    assert!(
        test.game.herd.bunnies[0].velocity.abs_diff_eq(Vec2::new(3.0, 4.0), 0.2),
        "{:?}",
        test.game.herd.bunnies[0]
    );
}

#[test]
fn a_bunny_that_is_shut_away_burrows_out_to_where_it_can_be_shot() {
    let pen = "p 10 0 10 11 9 20\np 19 0 10 20 9 20\np 10 0 10 20 9 11\np 10 0 19 20 9 20";
    let loaded = load_level(&format!("world enclosed\n{pen}"));
    let mut test =
        TestGame::new(&loaded, None, 0).with(&[(Size::Small, Vec3::new(15.0, 0.0, 15.0), Vec3::X)]);
    let events = test.hold(idle(), classic().hiding_limit);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::BunnyBurrowed { .. })).count(), 2);
    let position = test.game.herd.bunnies[0].position;
    assert!(
        position.length() > 15.0 && loaded.level.collision.is_clear(Vec3::Y * 1.5, position + Vec3::Y * 0.4)
    );
}

#[test]
fn bunny_lines_say_where_a_wave_starts() {
    let test = TestGame::new(&load_level("world enclosed\nbunny 12 0 -9\nbunny -20 0 3"), None, 0);
    let positions: Vec<Vec3> = test.game.herd.bunnies.iter().map(|bunny| bunny.position).collect();
    assert_eq!(
        (positions.len(), &positions[..2]),
        (4, &[Vec3::new(12.0, 0.0, -9.0), Vec3::new(-20.0, 0.0, 3.0)][..])
    );
}

#[test]
fn a_reload_keeps_the_player_and_the_score_and_moves_only_the_bunnies_in_the_way() {
    let herd = [(Size::Small, ahead(9.0), Vec3::ZERO), (Size::Large, ahead(20.0), Vec3::ZERO)];
    let mut test = TestGame::arena(0).with(&herd);
    (test.game.gunner.player.body.position, test.game.tally.score) = (Vec3::X * 3.0, 70);
    let loaded = load_level("world enclosed\nf 9 0 9\np -5 0 -25  5 9 -15");
    test.game.reload(&loaded, rules());
    assert_eq!((test.game.gunner.player.body.position, test.game.tally.score), (Vec3::X * 3.0, 70));
    assert_eq!(test.game.herd.bunnies[0].position, ahead(9.0));
    let moved = &test.game.herd.bunnies[1];
    assert_clear_and_over_ground(moved, &test.game.forces(&loaded).controller(moved));
}

#[test]
fn a_level_with_hardly_any_ground_still_gives_a_fair_wave() {
    for text in ["p -6 -1 -6  6 0 6", "world enclosed size=12 height=2.2 roof", "p -1 -1 -30  1 0 30"] {
        for seed in 0..5 {
            let mut test = TestGame::new(&load_level(text), None, seed);
            assert_eq!(test.sizes(), [4, 0, 0]);
            assert!(!test.hold(idle(), 1.0).contains(&Event::Caught), "{text}, seed {seed}");
        }
    }
}
