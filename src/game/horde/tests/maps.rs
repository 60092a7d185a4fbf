//! What is particular to the built-in maps.

use super::*;
use crate::game::bots::{Bot, Skill};

fn quiet(name: &str) -> TestRun {
    TestRun::in_level(load_quiet(&built_in_text(name), "horde.lingering = false"))
}

#[test]
fn each_map_holds_the_whole_herd() {
    for name in crate::level::FULL_SIZE_MAPS {
        assert_eq!(herd_capacity(&load_built_in(name)), 120_000, "{name}");
    }
}

#[test]
fn a_bell_shuts_every_gate_of_harebury_but_cannot_keep_the_herd_out_for_ever() {
    let first_inside = |rings: bool| {
        let mut run = quiet("harebury");
        (0..12).for_each(|_| run.add_square(Vec3::Z * 64.0, 3));
        run.game.field.crowd.change_all_moods(|_| mood::CHARGING);
        let bell = run.loaded.level.buttons[4].position - run.me().player.body.position;
        let is_inside = |&second: &u32| {
            if rings {
                _ = run.shoot("ball", bell, 1.0)
            } else {
                run.run(1.0, idle())
            }
            assert!(
                second > 1
                    || run.movers.0.iter().filter(|gate| gate.is_active()).count() == 4 * usize::from(rings)
            );
            run.game.field.enemies().filter(|bunny| bunny.position.z < 48.0).count() > 100
        };
        (1..60).find(is_inside)
    };
    let [open, shut] = [false, true].map(first_inside);
    assert!(matches!((open, shut), (Some(..6), Some(15..28))), "{open:?} s and {shut:?} s");
}

#[test]
fn every_lift_of_the_gorge_can_be_walked_onto_and_off_at_its_far_end() {
    let loaded = load_built_in("gorge");
    for lift in loaded.level.movers.iter() {
        let (mut run, end) = (quiet("gorge"), lift.top() + lift.travel);
        // A ferry is left ahead, and a lift toward its pier.
        let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        let has_floor = |side: &Vec3| {
            !loaded.level.collision.is_clear(end + side * 4.0 + Vec3::Y, end + side * 4.0 - Vec3::Y * 0.3)
        };
        let way = sides.into_iter().find(has_floor).unwrap();
        run.me().player.body.position = lift.top() - way * 3.2 + Vec3::Y * 0.3;
        run.movers.0.iter_mut().for_each(|state| state.pause = 60);
        run.run(0.3, idle());
        run.run(0.35, running(way));
        run.run(0.5 + lift.travel.length() / lift.speed, idle());
        run.run(0.7, running(way));
        let body = run.me().player.body;
        assert!(
            (body.position.y - end.y).abs() < 0.5 && (body.position - end).dot(way) > 3.0,
            "{end}: {body:?}"
        );
    }
}

#[test]
fn no_warren_is_dug_in_the_river() {
    let loaded = load_built_in("gorge");
    for seed in 0..20 {
        let mut run = TestRun::starting(loaded.clone(), RunOptions::DEFAULT, seed);
        run.run(0.1, idle());
        let warrens = &run.game.field.elites.all;
        assert!(
            warrens.len() > 2
                && warrens.iter().all(|it| !loaded.ground().nodes[it.agent.node as usize].is_wet)
        );
    }
}

#[test]
fn a_bot_goes_round_by_a_gate_to_a_warren_behind_the_wall() {
    let mut run = quiet("harebury");
    run.me().player.body.position = Vec3::new(24.0, 0.1, -40.0);
    run.add("burrow", Vec3::new(66.0, 20.0, -72.0));
    let mut bot = Bot::new(0, Skill::Hard, 0);
    for _ in 0..ticks(25.0) {
        run.run(0.0, bot.think(&run.game.snapshot(&run.loaded.level.rules), &[], &run.loaded));
    }
    assert_eq!(run.game.tally.warrens_destroyed(&rules().horde), 1, "{:?}", run.me().player.body);
}

#[test]
fn a_player_who_leans_on_a_gate_does_not_hold_it_shut() {
    let mut run = quiet("harebury");
    run.me().player.body.position = Vec3::new(12.0, 0.1, 43.5);
    run.run(1.5, idle());
    assert!(run.movers.0.iter().all(|gate| gate.is_active()));
    run.me().player.body.position = Vec3::new(3.0, 0.1, 48.0);
    run.run(18.0, jumping(running(Vec3::Z)));
    assert!(run.movers.0.iter().all(|gate| gate.progress == 0) && run.me().player.body.position.z > 52.0);
}

#[test]
fn a_bot_does_not_tread_water_under_carrots_on_a_bridge() {
    let mut run = quiet("gorge");
    run.me().player.body.position = Vec3::new(0.0, 6.0, 0.0);
    run.game.field.carrots.drop(Vec3::new(0.0, 9.2, 0.0), 50.0);
    run.add("burrow", Vec3::new(-20.0, 20.0, 36.0));
    let mut bot = Bot::new(0, Skill::Hard, 0);
    let has_left = (0..ticks(6.0)).any(|_| {
        run.run(0.0, bot.think(&run.game.snapshot(&run.loaded.level.rules), &[], &run.loaded));
        run.me().player.body.position.z > 14.0
    });
    assert!(has_left && run.game.field.carrots.level == 1, "{:?}", run.me().player.body);
}
