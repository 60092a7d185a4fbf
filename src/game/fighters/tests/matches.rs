//! Starts, falls, respawns and limits.

use super::*;

const LEDGE: &str = "p -9 -1 -9  9 0 9\nf 0 0 0\nf 0 0 -8.8";

#[test]
fn fighters_take_the_starts_in_order_and_share_them_when_there_are_too_few() {
    let bout = Bout::in_level(&format!("{FLOOR}f 1 0 0  0 90deg 0\nf 9 0 0"), 4, Limits::default());
    assert_eq!([bout.place(0), bout.place(1)], [Vec3::X, Vec3::X * 9.0]);
    assert!(bout.game.fighters[0].aim.forward().abs_diff_eq(Vec3::X, 1e-5));
    for i in 0..2 {
        assert_near(bout.place(i + 2).distance(bout.place(i)), 0.55, 0.06);
    }
}

#[test]
fn a_match_holds_sixteen() {
    assert_eq!(Bout::in_level(LEDGE, 20, Limits::default()).game.fighters.len(), 16);
}

#[test]
fn falling_30_metres_below_the_lowest_solid_kills() {
    let mut bout = Bout::in_level(LEDGE, 2, Limits::default());
    while bout.health(0) > 0 {
        assert!(bout.place(0).y >= -31.0);
        bout.tick(running(Vec3::X));
    }
    assert!(bout.place(0).y < -31.0);
    assert_eq!((bout.score(0), bout.score(1)), ([0, 1, 1], [0, 0, 0]));
}

#[test]
fn whoever_knocks_a_fighter_off_gets_the_frag() {
    let mut bout = Bout::in_level(LEDGE, 2, Limits::default());
    bout.shoot(ahead(8.0));
    bout.hold(idle(), 3.0);
    assert_eq!((bout.score(0), bout.score(1)), ([1, 0, 0], [0, 1, 1]));
}

#[test]
fn killing_oneself_is_a_death_and_no_frag() {
    let mut bout = Bout::new(&[], "");
    for _ in 0..3 {
        bout.blast(Vec3::Y);
    }
    assert_eq!(bout.score(0), [0, 1, 0]);
}

#[test]
fn the_dead_respawn_after_a_wait_far_from_enemies_with_a_second_of_protection() {
    let mut bout = Bout::new(&[ahead(10.0)], "f 0 0 -60\nf 3 0 0");
    for _ in 0..2 {
        bout.blast(ahead(10.0) + Vec3::Y);
    }
    bout.hold(idle(), 1.7 - TICK);
    assert_eq!(bout.health(1), 0);
    assert!(matches!(bout.tick(idle())[..], [Event::Spawned { who: 1, .. }]));
    assert_eq!((bout.health(1), bout.place(1)), (125, ahead(60.0)));
    for (wait, health) in [(1.0 - TICK, 125), (TICK, 25)] {
        bout.hold(idle(), wait);
        bout.blast(ahead(60.0) + Vec3::Y);
        assert_eq!(bout.health(1), health);
    }
}

#[test]
fn the_dead_neither_move_nor_fire_nor_block() {
    let mut bout = Bout::new(&[ahead(2.0)], "");
    bout.game.kill(1, 1, false, &mut Vec::new());
    bout.hold(running(Vec3::NEG_Z), 0.6);
    assert!(bout.place(0).z < -4.0);
    bout.game.kill(0, 0, false, &mut Vec::new());
    let place = bout.place(0);
    assert!(bout.hold(jumping(firing(Vec3::X)), 0.5).is_empty() && bout.place(0) == place);
}

#[test]
fn a_match_ends_at_20_frags_or_10_minutes() {
    let mut bout = Bout::new(&[ahead(10.0)], "");
    for _ in 0..19 {
        bout.game.kill(1, 0, false, &mut Vec::new());
    }
    assert!(!bout.tick(idle()).contains(&Event::MatchOver));
    bout.game.kill(1, 0, false, &mut Vec::new());
    assert!(bout.tick(idle()).contains(&Event::MatchOver));

    let mut bout = Bout::new(&[], "");
    assert!(bout.hold(idle(), 600.0 - TICK).is_empty());
    assert_eq!(bout.tick(idle()), [Event::MatchOver]);
}

#[test]
fn a_finished_match_shows_its_table_and_starts_again() {
    let mut bout = Bout::in_level(LEDGE, 2, Limits { frags: 1, seconds: 60 });
    bout.game.kill(1, 0, false, &mut Vec::new());
    bout.hold(idle(), TUNING.intermission);
    assert_eq!((bout.game.outcome, bout.score(0)), (Outcome::Finished, [1, 0, 0]));
    bout.hold(idle(), 2.0 * TICK);
    assert_eq!((bout.game.outcome, bout.score(0), bout.health(1)), (Outcome::Playing, [0; 3], 125));
}

#[test]
fn one_who_leaves_takes_their_rockets_and_their_claims_along() {
    let mut bout = Bout::in_level(LEDGE, 2, Limits::default());
    bout.shoot(ahead(8.0));
    bout.game.fighters[0].cooldown = 0;
    bout.tick(firing(Vec3::X));
    bout.game.leave(0);
    assert!(bout.game.rockets.is_empty());
    bout.game.join(0, &bout.loaded);
    bout.hold(idle(), 3.0);
    assert_eq!((bout.score(0), bout.score(1), bout.health(1)), ([0, 1, 1], [0; 3], 125));
}
