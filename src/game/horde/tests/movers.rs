//! The herd against doors, lifts and water.

use super::*;

/// A run with a pack of chargers around `at`.
fn charging(level: &str, count: i8, at: Vec3) -> TestRun {
    let mut run = TestRun::in_level(load_quiet(level, "horde.tiers.picnic.damage = 0.1"));
    (0..count).for_each(|_| run.add_square(at, 3));
    run.game.field.crowd.change_all_moods(|_| mood::CHARGING);
    run
}

fn bunnies(run: &TestRun) -> Vec<Vec3> {
    let crowd = run.game.field.crowd.tiles();
    crowd.members().map(|bunny| bunny.position_at(crowd.tick)).collect()
}

/// The seconds until the player is bitten.
fn time_to_bite(run: &mut TestRun, limit: f32) -> Option<f32> {
    let is_bitten = |_: &u32| {
        run.events.clear();
        run.run(0.0, idle());
        run.saw(|it| matches!(it, Event::Hurt { .. }))
    };
    (0..ticks(limit)).find(is_bitten).map(|tick| tick as f32 / 60.0)
}

#[test]
fn the_herd_gets_through_a_door_and_a_gate_and_up_a_lifts_shaft_to_the_player() {
    let mut run = charging(&format!("26 9 4\n{WORKS}"), 30, Vec3::X * -22.0);
    assert!(time_to_bite(&mut run, 120.0).is_some(), "{:?}", crate::geom::Aabb::around(bunnies(&run)));
}

#[test]
fn the_herd_piles_up_at_a_shut_gate_and_pours_through_when_it_opens() {
    let mut run = charging(&format!("6.9 0 -5\n{WORKS}"), 10, Vec3::X * -3.0);
    assert_eq!(time_to_bite(&mut run, 8.0), None);
    let waiting = bunnies(&run);
    assert!(waiting.iter().all(|at| at.x < 5.2) && waiting.iter().any(|at| at.x > 3.0 && at.y > 1.2));
    run.run(10.0 / 60.0, running(Vec3::NEG_X));
    run.run(5.0, running(Vec3::X));
    let through = bunnies(&run).iter().filter(|at| at.x > 6.0).count();
    assert!(through > waiting.len() / 4, "{through} of {}", waiting.len());
}

#[test]
fn the_herd_climbs_a_shaft_that_goes_through_a_hole_in_an_upper_floor() {
    let floors =
        "p -20 -1 -20  20 0 20\np -9 5 -9  -2 6 9\np 2 5 -9  9 6 9\np -2 5 -9  2 6 -2\np -2 5 2  2 6 9";
    let level = format!("5 6 0\nf -15 0 0\n{floors}\nlift -2 0 -2  2 0.25 2  0 5.75 0");
    let mut run = charging(&level, 20, Vec3::X * -15.0);
    assert!(time_to_bite(&mut run, 60.0).is_some(), "{:?}", crate::geom::Aabb::around(bunnies(&run)));
}

#[test]
fn water_slows_the_herd_and_it_floats() {
    let moat = "p -40 -4 -9  40 -3 9\np -40 -3 -9  -10 0 9\np 10 -3 -9  40 0 9\nf 14 0 0\n";
    let mut dry = charging(&format!("{moat}p -10 -3 -9  10 0 9"), 1, Vec3::X * -15.0);
    let mut wet = charging(&format!("{moat}water -10 -3 -9  10 -0.1 9"), 1, Vec3::X * -15.0);
    let on_foot = time_to_bite(&mut dry, 30.0).unwrap();
    assert_eq!(time_to_bite(&mut wet, on_foot + 1.0), None);
    assert!(bunnies(&wet).iter().all(|at| at.y > -1.0) && time_to_bite(&mut wet, 30.0).is_some());
}
