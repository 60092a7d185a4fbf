//! The state is the same on any number of threads, and after being saved and restored.

use super::*;
use crate::game::bots::{Bot, Skill};
use crate::game::{Game, Mode, Setup};

fn game(level: &str, population: u32) -> Game {
    let setup = Setup { mode: Mode::HORDE.with_crowd_size(Some(population)), seed: 4 };
    let mut game = Game::new(setup, load_built_in(level), || unreachable!());
    (0..3).for_each(|id| game.join(id));
    game
}

/// Bots play `game`, and `each_tick` gets it with the commands that it has just run.
fn play(game: &mut Game, ticks: u32, mut each_tick: impl FnMut(&Game, &[(PlayerId, Command)])) {
    let mut bots = [0, 1, 2].map(|id| Bot::new(id, Skill::Hard, 0));
    for _ in 0..ticks {
        let snapshot = game.snapshot();
        let commands = bots.each_mut().map(|bot| (bot.id, bot.think(&snapshot, &[], game.loaded_level())));
        game.step(&commands);
        each_tick(game, &commands);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let hashes = [1, 2, 7].map(|threads| {
        let (mut game, pool) =
            (game("town", 4000), rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        pool.unwrap().install(|| play(&mut game, 300, |_, _| {}));
        game.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_game_that_is_restored_at_any_tick_stays_in_step() {
    for level in ["arena", "meadow", "skyway"] {
        let mut copies: Vec<Game> = Vec::new();
        play(&mut game(level, 2500), 400, |game, commands| {
            for copy in &mut copies {
                copy.step(commands);
                assert_eq!(copy.state_hash(), game.state_hash(), "{level}, tick {}", game.tick());
            }
            if game.tick() % 67 == 1 {
                copies.push(
                    Game::restore(Mode::HORDE, &game.save().unwrap(), game.loaded_level().clone()).unwrap(),
                );
            }
        });
    }
}

#[test]
fn a_damaged_state_is_refused_or_plays_on_with_no_panic() {
    let (mut game, mut random) = (game("hall", 30), Random::new(0, 0));
    play(&mut game, 200, |_, _| {});
    let (saved, mut refused) = (game.save().unwrap(), 0);
    assert!(
        (0..saved.len()).step_by(7).all(|end| Game::restore(
            Mode::HORDE,
            &saved[..end],
            game.loaded_level().clone()
        )
        .is_none())
    );
    for _ in 0..scaled(600, 20_000) {
        let mut damaged = saved.clone();
        damaged[random.below(saved.len())] = [0, 0x7f, 0xff, random.below(256) as u8][random.below(4)];
        match Game::restore(Mode::HORDE, &damaged, game.loaded_level().clone()) {
            Some(mut restored) => play(&mut restored, 20, |_, _| {}),
            None => refused += 1,
        }
    }
    assert!(refused > 20, "{refused}");
}
