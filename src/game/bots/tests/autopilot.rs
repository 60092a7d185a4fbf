//! Bunnyroids with the autopilot, and with an idle player.

use super::*;
use crate::level::built_in_levels;

fn wave(loaded: &Arc<LoadedLevel>, seed: u64) -> BotGame {
    BotGame::new(Mode::Bunnyroids { swarm: None }, loaded, &[Skill::Normal], seed)
}

#[test]
fn the_autopilot_wins_the_first_wave_eight_times_in_ten() {
    let (arena, games) = (load_built_in("arena"), scaled(20, 200));
    let wins = (0..games).filter(|&seed| wave(&arena, seed).play(600.0) == Outcome::Won).count() as u64;
    println!("the autopilot won {wins} of {games}");
    assert!(10 * wins >= 8 * games);
}

#[test]
fn an_idle_player_loses_within_three_minutes_nine_times_in_ten() {
    let (arena, games) = (load_built_in("arena"), scaled(20, 200));
    let lose = |seed| {
        let mut run = BotGame { bots: Vec::new(), ..wave(&arena, seed) };
        (run.play(180.0) == Outcome::Lost).then_some(run.snapshot.tick)
    };
    let mut losses: Vec<u32> = (0..games).filter_map(lose).collect();
    losses.sort_unstable();
    println!("lost {} of {games}, half within {} ticks", losses.len(), losses[losses.len() / 2]);
    assert!(10 * losses.len() as u64 >= 9 * games);
    assert!(losses[0] > ticks(5.0), "there is time to look around");
}

#[test]
fn a_wave_can_be_finished_in_any_level() {
    let made = [TERRACE, CLOSED_ROOM, "world hills", &random_platforms(0)]
        .map(|text| (text.to_owned(), load_level(text)));
    for (name, loaded) in built_in_levels().map(|name| (name.to_owned(), load_built_in(name))).chain(made) {
        let outcomes = (0..6).map(|seed| wave(&loaded, seed).play(600.0));
        let first_win = outcomes.inspect(|&outcome| assert_ne!(outcome, Outcome::Playing, "{name}"));
        assert!(first_win.into_iter().any(|outcome| outcome == Outcome::Won), "{name}");
    }
}

#[test]
fn in_explore_it_wanders_without_falling() {
    let mut run = BotGame::new(Mode::Explore, &load_level(&random_platforms(1)), &[Skill::Normal], 0);
    let mut walked = 0.0;
    for _ in 0..ticks(60.0) {
        run.tick();
        walked += run.snapshot.players[0].velocity.length() * crate::game::TICK;
        assert!(!run.events.iter().any(|event| matches!(event, Event::Spawned { .. })));
    }
    assert!(walked > 200.0, "{walked}");
}
