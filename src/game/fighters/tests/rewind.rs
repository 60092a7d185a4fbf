//! Lag compensation of the rail.

use super::*;

/// Fighter 1 runs across the line of fire for a second. Returns its feet at each tick.
fn after_a_run() -> (Fixture, Vec<Vec3>) {
    let mut fixture = Fixture::new(&[ahead(20.0)], "item rail 0 0 0");
    let mut trail = vec![fixture.position(1)];
    for _ in 0..60 {
        fixture.game.step(&[(0, idle()), (1, running(Vec3::X))], &fixture.loaded, &mut Vec::new());
        trail.push(fixture.position(1));
    }
    (fixture, trail)
}

fn rail_hits(fixture: &mut Fixture, feet: Vec3, seen: Option<f64>) -> bool {
    let body = fixture.loaded.level.body;
    let aim = crate::geom::Aim::along(body.at(feet).centre() - body.eye_at(fixture.position(0)));
    let command = Command { seen: seen.map(Moment::at), ..Command::aiming(aim) };
    let events = fixture.tick(command.pressing(crate::game::Buttons::RAIL, true));
    assert!(events.iter().any(|event| matches!(event, Event::Beam { .. })));
    events.iter().any(|event| matches!(event, Event::Hurt { victim: 1, .. }))
}

#[test]
fn a_rail_meets_a_fighter_where_it_was_seen_up_to_half_a_second_ago() {
    let cases = [
        (60, None, true),
        (40, None, false),
        (40, Some(40.0), true),
        (60, Some(40.0), false),
        (20, Some(20.0), false),
        (30, Some(20.0), true),
        (60, Some(70.0), true),
    ];
    for (aimed_at, seen, hits) in cases {
        let (mut fixture, trail) = after_a_run();
        assert_eq!(rail_hits(&mut fixture, trail[aimed_at], seen), hits, "{aimed_at} {seen:?}");
    }
}

#[test]
fn a_rail_at_an_earlier_life_hurts_nobody() {
    let (mut fixture, trail) = after_a_run();
    fixture.game.fighters[1].score.deaths += 1;
    assert!(!rail_hits(&mut fixture, trail[40], Some(40.0)));
}
