//! Ways to play that need no skill, and have to lose.

use glam::Vec2;

use super::seeds::{Map, for_seeds};
use super::*;
use crate::geom::Ray;

/// The command for a time in seconds. It never looks at the game.
type Blind = fn(f32) -> Command;

fn looking(yaw_degrees: f32, pitch_degrees: f32) -> Command {
    Command::aiming(Aim::default().turned(yaw_degrees.to_radians(), pitch_degrees.to_radians()))
}

const BLIND: [(&str, Blind); 6] = [
    ("staring at the floor, and then in a corner", |time| {
        let (stick, yaw) = if time < 130.0 { (Vec2::Y, 15.0 * time) } else { (Vec2::NEG_Y, 45.0) };
        jumping(looking(yaw, 89.0).walking(stick))
    }),
    ("spinning on the spot", |time| looking(200.0 * time, 3.0)),
    ("running in a wide circle", |time| looking(12.0 * time, 3.0).walking(Vec2::Y)),
    ("backing round a circle", |time| looking(25.0 * time, 3.0).walking(Vec2::NEG_Y)),
    ("circling and firing at the middle", |time| looking(-30.0 * time, 3.0).walking(Vec2::X)),
    ("hopping to and fro while spinning", |time| {
        jumping(looking(170.0 * time, 8.0).heading(if time % 12.0 < 6.0 { Vec3::X } else { Vec3::NEG_X }))
    }),
];

/// Within four minutes, on nine seeds in ten.
pub fn blind_play_loses(Map(level, seeds): Map) {
    let (loaded, mut have_won) = (load_built_in(level), Vec::new());
    for (name, strategy) in BLIND {
        let mut ends = for_seeds(seeds, |seed| {
            let mut run = TestRun::starting(loaded.clone(), RunOptions::DEFAULT, seed);
            for tick in 0..ticks(241.0) {
                let command = strategy(tick as f32 / 60.0).pressing(Buttons::FIRE, true);
                run.events.clear();
                run.run(0.0, command.pressing(Buttons::CHOICES[0], tick % 60 < 6));
                if run.game.outcome == Outcome::Lost {
                    break;
                }
            }
            run.game.director.clock / 60
        });
        ends.sort_unstable();
        println!("{level}, {name}: {ends:?}");
        if 10 * ends.iter().filter(|&&end| end <= 240).count() < 9 * ends.len() {
            have_won.push(name);
        }
    }
    assert!(have_won.is_empty(), "{have_won:?}");
}

#[test]
fn blind_play_loses_in_the_arena() {
    blind_play_loses(Map("arena", scaled(1, 20)));
}

fn assert_idler_loses(loaded: &Arc<LoadedLevel>, feet: Vec3, seed: u64, name: &str) {
    let mut run = TestRun::starting(loaded.clone(), RunOptions::DEFAULT, seed);
    run.me()
        .player
        .place(Start { position: feet, ..Start::default() }, &CharacterController::for_level(&loaded.level));
    while run.game.outcome == Outcome::Playing {
        assert!(run.game.director.clock < ticks(180.0), "alive at {feet} on {name}");
        run.events.clear();
        run.run(1.0, idle());
    }
}

#[test]
fn an_idle_player_loses_on_a_perch_an_island_and_a_ride_and_in_a_vault() {
    let hideouts = [
        ("world flat size=90\np -2 0 -12  2 40 -8", Vec3::new(0.0, 40.0, -10.0)),
        ("p -20 -1 -20  20 0 20\np 900 -1 -20  940 0 20", Vec3::X * 920.0),
        ("world flat size=200\npad 40 0 0  -40 0 0\npad -40 0 0  40 0 0", Vec3::X * 40.0),
        ("p -20 -1 -20  20 0 20\nteleport 60 -9 0  60 30 0", Vec3::new(60.0, 9.0, 0.0)),
        (
            "world flat size=60\np 10 2 10  14 3 14\np 10 0 10  11 2 14\np 13 0 10  14 2 14\np 10 0 10  14 2 11\np 10 0 13  14 2 14
            item megahealth 12 0 12\nitem health 12 0 12\nitem armour 12 0 12",
            Vec3::new(12.0, 0.0, 12.0),
        ),
    ];
    for (text, feet) in hideouts {
        assert_idler_loses(&load_level(&format!("f 0 0 3\n{text}")), feet, 0, text);
    }
}

#[test]
fn pacing_on_a_perch_or_in_a_pen_is_not_safe() {
    let pen = "p -6 0 -6  6 3 -5\np -6 0 5  6 3 6\np -6 0 -6  -5 3 6\np 5 0 -6  6 3 6";
    for (shelter, height, killer) in [("p -6 15 -6  6 16 6", 16.0, "hawk"), (pen, 0.0, "small")] {
        let mut run = TestRun::in_level(load_quiet(
            &format!("world flat size=120\nf 30 0 0\n{shelter}"),
            "horde.lingering = false",
        ));
        run.me().player.body.position = Vec3::new(-4.0, height, 0.0);
        run.add_square(Vec3::Z * 14.0, 7);
        run.game.field.crowd.change_all_moods(|_| mood::CHARGING);
        for lap in 0..60 {
            run.run(0.8, running(if lap % 2 == 0 { Vec3::X } else { Vec3::NEG_X }));
        }
        let horde = &rules().horde;
        let expected =
            horde.attacks.id_of(killer).map(Harm::Attack).or(horde.enemies.id_of(killer).map(Harm::Bite));
        assert_eq!(run.me().records.felled_by, expected);
    }
}

#[test]
fn an_idle_player_loses_wherever_they_stand_on_any_level() {
    let generated =
        (0..scaled(6, 100)).map(|seed| (random_platforms(seed), load_level(&random_platforms(seed))));
    let built_in = crate::level::built_in_levels().map(|name| (name.to_owned(), load_built_in(name)));
    for ((name, loaded), seed) in generated.chain(built_in).zip(0..) {
        let (mut random, bounds) = (Random::new(seed, 0), loaded.level.bounds);
        // A ray from any height finds rooms and the space under bridges, as well as roofs.
        let spots = std::iter::repeat_with(|| {
            let from = bounds.centre() + random.in_cube(0.5) * bounds.size() + Vec3::Y * 2.0;
            loaded.level.collision.cast(Ray { from, delta: Vec3::NEG_Y * 500.0 })
        });
        let spots: Vec<_> =
            spots.take(1000).flatten().filter(|hit| hit.normal.y > 0.7).take(scaled(1, 10)).collect();
        assert!(!spots.is_empty(), "{name}");
        spots.into_iter().for_each(|spot| assert_idler_loses(&loaded, spot.at, seed, &name));
    }
}
