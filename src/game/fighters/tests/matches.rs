//! Starts, falls, respawns and limits.

use super::*;

const LEDGE: &str = "p -9 -1 -9  9 0 9\nf 0 0 0\nf 0 0 -8.8";

#[test]
fn fighters_take_the_starts_in_order_and_share_them_when_there_are_too_few() {
    let fixture = Fixture::in_level(&format!("{FLOOR}f 1 0 0  0 90deg 0\nf 9 0 0"), 4, MatchRules::default());
    assert_eq!([fixture.position(0), fixture.position(1)], [Vec3::X, Vec3::X * 9.0]);
    assert!(fixture.game.fighters[0].player.aim.forward().abs_diff_eq(Vec3::X, 1e-5));
    for i in 0..2 {
        assert_near(fixture.position(i + 2).distance(fixture.position(i)), 0.55, 0.06);
    }
}

#[test]
fn a_match_holds_sixteen() {
    assert_eq!(Fixture::in_level(LEDGE, 20, MatchRules::default()).game.fighters.len(), 16);
}

#[test]
fn falling_30_metres_below_the_lowest_solid_kills() {
    let mut fixture = Fixture::in_level(LEDGE, 2, MatchRules::default());
    while fixture.health(0) > 0 {
        assert!(fixture.position(0).y >= -31.0);
        fixture.tick(running(Vec3::X));
    }
    assert!(fixture.position(0).y < -31.0);
    assert_eq!((fixture.score(0), fixture.score(1)), ([0, 1, 1], [0, 0, 0]));
}

#[test]
fn whoever_knocks_a_fighter_off_gets_the_frag() {
    let mut fixture = Fixture::in_level(LEDGE, 2, MatchRules::default());
    fixture.shoot(ahead(8.0));
    fixture.hold(idle(), 3.0);
    assert_eq!((fixture.score(0), fixture.score(1)), ([1, 0, 0], [0, 1, 1]));
}

#[test]
fn killing_oneself_is_a_death_and_no_frag() {
    let mut fixture = Fixture::new(&[], "");
    for _ in 0..3 {
        fixture.blast(Vec3::Y);
    }
    assert_eq!(fixture.score(0), [0, 1, 0]);
}

#[test]
fn the_dead_respawn_after_a_wait_far_from_enemies_with_a_second_of_protection() {
    let mut fixture = Fixture::new(&[ahead(10.0)], "f 0 0 -60\nf 3 0 0");
    for _ in 0..2 {
        fixture.blast(ahead(10.0) + Vec3::Y);
    }
    fixture.hold(idle(), 1.7 - TICK);
    assert_eq!(fixture.health(1), 0);
    assert!(matches!(fixture.tick(idle())[..], [Event::Spawned { who: 1, .. }]));
    assert_eq!((fixture.health(1), fixture.position(1)), (125, ahead(60.0)));
    for (wait, health) in [(1.0 - TICK, 125), (TICK, 25)] {
        fixture.hold(idle(), wait);
        fixture.blast(ahead(60.0) + Vec3::Y);
        assert_eq!(fixture.health(1), health);
    }
}

#[test]
fn the_dead_neither_move_nor_fire_nor_block() {
    let mut fixture = Fixture::new(&[ahead(2.0)], "");
    fixture.kill(1, 1);
    fixture.hold(running(Vec3::NEG_Z), 0.6);
    assert!(fixture.position(0).z < -4.0);
    fixture.kill(0, 0);
    let position = fixture.position(0);
    assert!(fixture.hold(jumping(firing(Vec3::X)), 0.5).is_empty() && fixture.position(0) == position);
}

#[test]
fn a_match_ends_at_20_frags_or_10_minutes() {
    let mut fixture = Fixture::new(&[ahead(10.0)], "");
    for _ in 0..19 {
        fixture.kill(1, 0);
    }
    assert!(!fixture.tick(idle()).contains(&Event::MatchOver));
    fixture.kill(1, 0);
    assert!(fixture.tick(idle()).contains(&Event::MatchOver));

    let mut fixture = Fixture::new(&[], "");
    assert!(fixture.hold(idle(), 600.0 - TICK).is_empty());
    assert_eq!(fixture.tick(idle()), [Event::MatchOver]);
}

#[test]
fn a_finished_match_shows_its_scoreboard_and_starts_again() {
    let mut fixture =
        Fixture::in_level(LEDGE, 2, MatchRules { frags: 1, seconds: 60, ..MatchRules::DEFAULT });
    fixture.kill(1, 0);
    fixture.hold(idle(), rules().fighters.intermission);
    assert_eq!((fixture.game.outcome, fixture.score(0)), (Outcome::Finished, [1, 0, 0]));
    fixture.hold(idle(), 2.0 * TICK);
    assert_eq!((fixture.game.outcome, fixture.score(0), fixture.health(1)), (Outcome::Playing, [0; 3], 125));
}

#[test]
fn leaving_removes_a_fighters_rockets_and_fall_credit() {
    let mut fixture = Fixture::in_level(LEDGE, 2, MatchRules::default());
    fixture.shoot(ahead(8.0));
    fixture.game.fighters[0].player.inventory.slots = Default::default();
    fixture.tick(firing(Vec3::X));
    fixture.game.leave(0);
    assert!(fixture.game.shots.projectiles.is_empty());
    fixture.game.join(0, &fixture.loaded);
    fixture.hold(idle(), 3.0);
    assert_eq!((fixture.score(0), fixture.score(1), fixture.health(1)), ([0, 1, 1], [0; 3], 125));
}
