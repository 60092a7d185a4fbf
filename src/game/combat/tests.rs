//! Each behaviour that a definition can give a weapon, in each mode that has weapons.

use glam::Vec3;

use crate::game::testing::*;
use crate::game::{Buttons, Command, Event, Game, MatchRules, Mode, Setup, ticks};
use crate::geom::Aim;

/// Fighter 0 stands at the origin with this weapon, and the others in a row ahead of it, 5 m apart.
fn range(weapon: &str, more: &str) -> Game {
    let starts = "f 0 0 0\nf 0 0 -5\nf 0 0 -10\nf 0 0 -15\nf 3 0 -5";
    let rules =
        format!("[fighters.weapons.test]\nbutton = 'rocket'\nstart = true\ncooldown = 0.03\n{weapon}");
    let setup = Setup { mode: Mode::Fighters(MatchRules::DEFAULT), seed: 0 };
    let mut game =
        Game::new(setup, load_modded(&format!("{FLOOR}{starts}\n{more}"), &rules), || unreachable!());
    (0..5).for_each(|id| game.join(id));
    game
}

/// Fires once, and returns the events of the next seconds.
fn shoot(game: &mut Game, direction: Vec3, seconds: f32) -> Vec<Event> {
    let aiming = Command::aiming(Aim::along(direction));
    (0..ticks(seconds))
        .flat_map(|tick| game.step(&[(0, aiming.pressing(Buttons::ROCKET, tick == 0))]))
        .collect()
}

/// The damage that each of the others takes from one shot along the row.
fn damages(weapon: &str, more: &str) -> Vec<u8> {
    let mut game = range(weapon, more);
    shoot(&mut game, Vec3::NEG_Z, 1.0);
    game.snapshot().players[1..].iter().map(|player| 125 - player.health).collect()
}

#[test]
fn behaviours_that_horde_uses_work_against_fighters() {
    for (weapon, expected) in [
        ("damage = 10", [10, 0, 0, 0]),
        ("damage = 10\npierces = 1", [10, 0, 0, 0]),
        ("damage = 200\npierces = 1", [125, 125, 0, 0]),
        ("damage = 200\nricochets = 1", [125, 0, 0, 125]),
        ("damage = 10\ncount = 2\nspread = 0.54", [10, 0, 0, 10]),
        ("damage = 10\ntravel = 'hitscan'", [10, 0, 0, 0]),
        ("damage = 10\ntravel = 'hitscan'\nthrough = true\nrange = 12", [10, 10, 0, 0]),
        ("damage = 10\ntravel = 'hitscan'\nthrough = true\nradius = 3", [10, 10, 10, 10]),
        ("damage = 100\ntravel = 'hitscan'\nblast_radius = 4", [100, 0, 0, 31]),
        ("damage = 10\ntravel = 'ballistic'\nspeed = 5", [0; 4]),
        ("damage = 10\nrange = 4", [0; 4]),
    ] {
        assert_eq!(damages(weapon, ""), expected, "{weapon}");
    }
}

#[test]
fn a_homing_shot_turns_to_a_target_that_it_would_miss() {
    for (weapon, health) in [("homing = 0", 125), ("homing = 8", 115), ("homing = 8\nrange = 30", 115)] {
        let mut game = range(&format!("damage = 10\nspeed = 15\n{weapon}"), "");
        shoot(&mut game, Vec3::new(-0.5, 0.0, -1.0), 1.0);
        assert_eq!(game.snapshot().players[1].health, health, "{weapon}");
    }
}

#[test]
fn a_wide_shot_touches_nobody_through_a_wall() {
    let wide = "damage = 10\ntravel = 'hitscan'\nthrough = true\nradius = 3";
    assert_eq!(damages(wide, "p 1 0 -30  1.01 9 9"), [10, 10, 10, 0]);
}

#[test]
fn fragments_split_as_many_times_as_they_are_told_and_shrink() {
    let weapon = "damage = 0\nblast_radius = 2\nfragments = { count = 2, generations = 2, shrink = 0.5 }";
    let events = shoot(&mut range(weapon, ""), Vec3::new(-9.0, -1.0, 9.0), 4.0);
    let radii = events
        .iter()
        .filter_map(|event| if let Event::Blasted { radius, .. } = event { Some(*radius) } else { None });
    assert_eq!(radii.collect::<Vec<_>>(), [2.0, 1.0, 1.0, 0.5, 0.5, 0.5, 0.5]);
}

#[test]
fn a_blast_and_a_beam_pop_the_classic_games_bunnies() {
    let hits = |weapon: &str, swarm| {
        let rules =
            format!("bunnyroids.start_distance = 8\n[bunnyroids.weapons.ball]\nbutton = 'rocket'\n{weapon}");
        let setup = Setup { mode: Mode::Bunnyroids { swarm }, seed: 0 };
        let level = load_modded("world enclosed size=30", &rules);
        let mut game = Game::new(setup, level, || bunny_model().hit_shape.clone());
        let events = shoot(&mut game, Vec3::new(0.0, -0.04, -1.0), 0.5);
        events.iter().filter(|event| matches!(event, Event::BunnyPopped { .. })).count()
    };
    assert_eq!(hits("blast_radius = 30\nlifetime = 0.05", None), 4);
    assert_eq!(hits("blast_radius = 30\nlifetime = 0.05", Some(30)), 30);
    assert_eq!(hits("blast_radius = 0.01\nradius = 4", Some(200)), 1);
    assert!((5..40).contains(&hits("travel = 'hitscan'\nthrough = true\nradius = 2", Some(200))));
    assert_eq!(hits("travel = 'hitscan'\nthrough = true\nradius = 2\ndamage = 0", Some(200)), 0);
}

#[test]
fn a_flood_of_one_weapons_shots_leaves_the_others_flying() {
    let mut game = range("damage = 1\ncount = 16\nlifetime = 20", "");
    for tick in 0..60 {
        let flood = Command::aiming(Aim::along(Vec3::Y)).pressing(Buttons::ROCKET, true);
        game.step(&[(0, flood), (1, if tick == 0 { firing(Vec3::NEG_X) } else { idle() })]);
    }
    let projectiles = game.snapshot().projectiles;
    assert_eq!((projectiles.len(), projectiles.iter().filter(|it| it.owner() == 1).count()), (256, 1));
}

#[test]
fn a_picked_up_weapon_takes_over_its_button_until_it_is_empty() {
    let mut game = range(
        "damage = 1\n[fighters.weapons.rail]\nbutton = 'fire'\n[items.rail]\namount = 2",
        "item rail 0 0 0",
    );
    game.step(&[]);
    let events: Vec<_> = (0..ticks(4.0)).flat_map(|_| game.step(&[(0, firing(Vec3::Z))])).collect();
    let weapons = &game.loaded_level().level.rules.fighters.weapons;
    let fired = events.iter().filter_map(|event| {
        if let Event::Fired { weapon, .. } = event { Some(weapons.name_of(*weapon)) } else { None }
    });
    assert_eq!(fired.collect::<Vec<_>>(), ["rail", "rail", "rocket", "rocket"]);
}
