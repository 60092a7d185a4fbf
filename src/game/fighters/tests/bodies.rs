//! Fighters against each other.

use super::*;
use crate::game::Buttons;

fn assert_apart(fixture: &Fixture) {
    for (i, fighter) in fixture.game.fighters.iter().enumerate().filter(|(_, fighter)| fighter.is_alive()) {
        let body = fixture.loaded.level.body.at(fighter.player.body.position).core();
        let others = fixture.game.others(i, &fixture.loaded.level);
        assert!(!others.iter().any(|other| body.overlaps_cylinder(other.core())), "{fighter:?} {others:?}");
        assert!(!fixture.loaded.level.collision.overlaps(body), "{fighter:?}");
    }
}

#[test]
fn a_fighter_blocks_another_and_can_be_stood_on() {
    let mut fixture = Fixture::new(&[ahead(3.0)], "");
    fixture.hold(running(Vec3::NEG_Z), 1.0);
    assert_near(fixture.position(0).z, -2.5, 0.002);
    fixture.game.fighters[0].player.body = Body { position: Vec3::new(0.3, 4.0, -3.0), ..Body::default() };
    fixture.hold(idle(), 1.0);
    assert_near(fixture.position(0).y, 1.7, 1e-5);
    assert!(fixture.game.fighters[0].player.body.on_ground);
}

#[test]
fn sixteen_fighters_fighting_in_a_tiny_room_never_overlap() {
    let text = "world enclosed size=4 height=4 roof\nf 0 0 0\nf 0.1 0 0";
    let mut fixture =
        Fixture::in_level(text, 16, MatchRules { frags: u16::MAX, seconds: 3600, ..MatchRules::DEFAULT });
    let mut random = Random::new(0, 0);
    for _ in 0..scaled(60, 2000) {
        let command = |id| {
            let command = running(random.in_cube(1.0)).pressing(Buttons::JUMP, random.chance(0.4));
            (id, command.pressing(Buttons::FIRE, random.chance(0.01)))
        };
        let commands: Vec<_> = (0..16).map(command).collect();
        for _ in 0..20 {
            assert_apart(&fixture);
            fixture.game.step(&commands, &fixture.loaded, &mut Vec::new());
            let positions = (0..16).map(|i| fixture.position(i));
            assert!(positions.into_iter().all(|at| at.abs().max_element() < 2.31), "someone is outside");
        }
    }
}

#[test]
fn a_reload_moves_only_those_in_the_way_and_the_match_goes_on() {
    let mut fixture = Fixture::new(&[ahead(10.0), ahead(20.0)], "");
    fixture.shoot(ahead(10.0) + Vec3::Y);
    fixture.loaded = load_level(&format!("{FLOOR}p -1 0 -21  1 5 -19"));
    fixture.game.reload(&fixture.loaded, rules());
    assert_apart(&fixture);
    assert_eq!((fixture.position(0), fixture.health(1)), (Vec3::ZERO, 25));
    assert_near(fixture.position(2).distance(ahead(20.0)), 1.35, 0.11);
}
