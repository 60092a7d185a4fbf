//! Doors and lifts against bodies and shots.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::game::testing::*;
use crate::game::{Command, Game, MatchRules, Mode, Setup};
use crate::geom::testing::seeded_cases;

/// One player, at the level's first start.
fn game(text: &str, mode: Mode) -> Game {
    let mut game = Game::new(Setup { mode, seed: 1 }, load_level(text), || unreachable!());
    game.join(0);
    game
}

fn run(game: &mut Game, seconds: f32, command: Command) -> Vec3 {
    (0..ticks(seconds)).for_each(|_| _ = game.step(&[(0, command)]));
    game.snapshot().players[0].position
}

fn offset(game: &Game) -> Vec3 {
    game.placed_level().level.collision.mover_offset(0)
}

/// A wall along X, with a doorway in the middle, and a start 8 m before it.
fn gateway(options: &str) -> String {
    format!(
        "{FLOOR}f 0 0 8\np -99 0 -1  -2 9 0\np 2 0 -1  99 9 0\ndoor -2 0 -0.8  2 4 -0.2  0 4 0 {options}\n"
    )
}

#[test]
fn a_door_opens_for_who_comes_near_and_shuts_behind_them() {
    let mut game = game(&gateway(""), Mode::Explore);
    run(&mut game, 1.0, idle());
    assert_eq!(offset(&game), Vec3::ZERO);
    assert!(run(&mut game, 3.0, running(Vec3::NEG_Z)).z < -6.0 && offset(&game).y == 4.0);
    run(&mut game, 6.0, idle());
    assert_eq!(offset(&game), Vec3::ZERO);
}

#[test]
fn a_named_door_stops_bodies_and_shots_until_its_button_is_touched_or_shot() {
    let text = gateway("name=Gate") + "button 6 1.5 0 GATE\nf 0 0 8";
    let fight = || game(&text, Mode::Fighters(MatchRules::DEFAULT));
    let mut game = fight();
    let bursts: Vec<_> = (0..ticks(2.0)).flat_map(|_| game.step(&[(0, firing(Vec3::NEG_Z))])).collect();
    assert!(
        bursts.iter().any(|it| matches!(it, Event::Blasted { at, .. } if (-0.3..0.3).contains(&at.z))),
        "{bursts:?}"
    );
    assert!(run(&mut game, 3.0, running(Vec3::NEG_Z)).z > -0.2 && offset(&game) == Vec3::ZERO);
    for press in [firing, running] {
        let mut game = fight();
        run(&mut game, 2.5, press(Vec3::new(6.0, 0.0, -7.8)));
        assert!(offset(&game).y > 1.0);
    }
}

#[test]
fn a_lift_carries_its_rider_up_and_sideways_and_comes_back() {
    let mut game = game(&format!("{FLOOR}f 0 0.5 0\nlift -2 0 -2  2 0.5 2  6 8 0 speed=5"), Mode::Explore);
    assert!(run(&mut game, 3.0, idle()).abs_diff_eq(Vec3::new(6.0, 8.5, 0.0), 0.02));
    assert!(run(&mut game, 3.6, idle()).abs_diff_eq(Vec3::Y * 0.5, 0.02));
}

#[test]
fn a_lift_that_would_crush_its_rider_turns_back() {
    let mut game =
        game(&format!("{FLOOR}f 0 0.5 0\nlift -2 0 -2  2 0.5 2  0 9 0\np -9 5 -9  9 5.1 9"), Mode::Explore);
    let heights: Vec<_> = (0..60).map(|_| run(&mut game, 0.1, idle()).y).collect();
    let highest = heights.iter().copied().fold(0.0, f32::max);
    assert!((2.8..3.5).contains(&highest) && heights[20..].iter().any(|&y| y < 0.6), "{heights:?}");
}

#[test]
fn who_appears_inside_a_lift_is_put_over_the_floor() {
    let level = level(&format!("{FLOOR}f 9 0 0\nlift -4 0 -4  4 5 4  0 5 0"));
    assert!(Body::spawn(Vec3::Y * 0.3, &CharacterController::for_level(&level)).position.y > -0.01);
}

#[test]
fn a_swimmer_floats_is_slower_and_climbs_out() {
    let pool = "p -50 -6 -50  50 -5 50\np -50 -5 -50  50 0 -12\nwater -50 -5 -12  50 -2 50\nwater -50 -2 -12  50 -0.4 50\nf 0 -5 0";
    let mut game = game(pool, Mode::Explore);
    let afloat = run(&mut game, 4.0, idle());
    assert!(game.placed_level().level.body.eye_at(afloat).y > -0.4 && afloat.y < -1.0, "{afloat}");
    let stroke = afloat.z - run(&mut game, 1.0, running(Vec3::NEG_Z)).z;
    assert!((0.3..0.6).contains(&(stroke / rules().movement.run_speed)), "{stroke}");
    let ashore = run(&mut game, 4.0, running(Vec3::NEG_Z));
    assert!(ashore.z < -14.0 && ashore.y.abs() < 0.01, "{ashore}");
}

/// A closed room with thin walls, a shelf and a pillar.
const ROOM: &str = "p -8 -0.1 -8  8 0 8\np -8 9 -8  8 9.1 8\np -8.1 0 -8  -8 9 8\np 8 0 -8  8.1 9 8
    p -8 0 -8.1  8 9 -8\np -8 0 8  8 9 8.1\np 3 3 -8  8 3.1 8\np -4 0 -4  -3 9 -3\nf 0 0 0\n";

fn vector(min: [f32; 3], max: [f32; 3]) -> impl Strategy<Value = Vec3> {
    [0, 1, 2].map(|axis| min[axis]..max[axis]).prop_map(Vec3::from)
}

/// From a crawl to the limit, so that one tick may take it further than it or a body is thick.
fn any_mover() -> impl Strategy<Value = String> {
    let place = (vector([-6.0, 0.0, -6.0], [4.0, 4.0, 4.0]), vector([0.05; 3], [6.0; 3]));
    let travel = prop_oneof![
        vector([-12.0; 3], [12.0; 3]),
        (0..3_usize, -12.0..12.0_f32).prop_map(|(axis, by)| Vec3::AXES[axis] * by)
    ];
    let kind =
        prop::sample::select(&[("door", ""), ("lift", ""), ("lift", "loop"), ("lift", "loop yaw=25deg")][..]);
    (place, travel.prop_filter("it must move", |it| it.length() > 0.1), 0.0..2.0_f32, kind).prop_map(
        |((corner, size), travel, pace, (keyword, options))| {
            let [min, max, travel] = [corner, corner + size, travel].map(words);
            format!("{keyword} {min} {max} {travel} speed={} wait=0.1 {options}\n", 1.0 + 24.7 * pace * pace)
        },
    )
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn no_body_that_is_thrown_at_movers_ends_inside_a_solid_or_outside_the_room(
        lines in vec(any_mover(), 1..4),
        throws in vec((vector([-7.0, 0.0, -7.0], [7.0; 3]), vector([-1.0; 3], [1.0; 3]), 0.0..10.0_f32), 4),
    ) {
        let mut level = level(&(ROOM.to_owned() + &lines.concat()));
        let is_inside = |at: Vec3| at.abs().max_element() < 9.0 && at.x.abs().max(at.z.abs()) < 8.0 && at.y > -0.01;
        let mut bodies: Vec<_> = throws.iter().map(|&(position, ..)| Body { position, ..Body::default() }).collect();
        bodies.retain(|body| !level.collision.overlaps(level.body.at(body.position)));
        let mut movers = Movers::at_rest(&level);
        for tick in 0..ticks(4.0) {
            movers.step(&mut level, &mut Vec::from_iter(&mut bodies), &[], &mut Vec::new());
            for (body, &(_, direction, pace)) in bodies.iter_mut().zip(&throws) {
                let is_free = |body: &Body| !level.collision.overlaps(level.body.at(body.position).core());
                prop_assert!(is_free(body), "pushed to {} at tick {tick}", body.position);
                if tick % 50 == 0 {
                    let toward = level.mover_bounds(0).centre() - body.position;
                    body.push((toward.normalize_or_zero() + direction * 0.3) * pace * pace * pace);
                }
                body.step(running(direction), &CharacterController::for_level(&level));
                prop_assert!(is_free(body) && is_inside(body.position), "at {} at tick {tick}", body.position);
            }
        }
    }
}
