//! Whole runs by bots on the default level. `docs/crowd.md` has the results of the long form.

use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::game::bots::{Bot, Skill};

const SEEDS: u64 = 20;

/// It stops at `seconds`.
fn play(loaded: &LoadedLevel, skill: Skill, seed: u64, seconds: f32) -> Horde {
    let (mut game, mut bot) = (Horde::new(loaded, 0, seed), Bot::new(0, skill, seed));
    game.join(0, loaded);
    while game.outcome == Outcome::Playing && game.director.clock < ticks(seconds) {
        let command = bot.think(&game.snapshot(rules()), &[], loaded);
        game.step(&[(0, command)], loaded, &mut Vec::new());
    }
    println!("{skill:?}, seed {seed}: {:?} at {} s", game.outcome, game.director.clock / 60);
    game
}

fn runs(skill: Skill, seeds: u64, seconds: f32) -> Vec<Horde> {
    let loaded = load_built_in("downs");
    // Within a run the tiles are too few to share out well, so each run has a thread to itself.
    let alone = |seed| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap()
            .install(|| play(&loaded, skill, seed, seconds))
    };
    let next = AtomicU64::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&seed| seed < seeds);
    std::thread::scope(|scope| {
        let worker = |_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(take).map(alone)));
        let workers: Vec<_> = (0..rayon::current_num_threads()).map(worker).collect();
        workers.into_iter().flat_map(|it| it.join().unwrap()).collect()
    })
}

#[test]
fn an_idle_player_has_time_to_look_round_and_is_overrun_within_two_minutes() {
    let runs = runs(Skill::Dummy, scaled(2, SEEDS), 120.0);
    assert!(runs.iter().all(|run| run.outcome == Outcome::Lost && run.director.clock > ticks(12.0)));
}

#[test]
fn a_hard_bot_outlasts_two_minutes_with_upgrades_and_a_score_that_differ_by_seed() {
    let runs = runs(Skill::Hard, 2, 120.0);
    assert!(runs.iter().all(|run| run.outcome == Outcome::Playing
        && !run.unlocked.is_empty()
        && run.tally.peak_bunnies > 1000));
    assert!(runs[0].tally.score != runs[1].tally.score);
    assert!(runs[0].survivors[0].upgrades != runs[1].survivors[0].upgrades);
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_over_twenty_seeds_skill_pays_and_no_upgrade_decides() {
    let [hard, easy, normal] = [Skill::Hard, Skill::Easy, Skill::Normal].map(|skill| {
        let runs = runs(skill, SEEDS, 1200.0);
        let sorted = |figure: fn(&Horde) -> u32| {
            let mut figures: Vec<_> = runs.iter().map(figure).collect();
            figures.sort_unstable();
            figures
        };
        let (scores, wins) =
            (sorted(|run| run.tally.score), runs.iter().filter(|run| run.outcome == Outcome::Won).count());
        println!(
            "{skill:?}: {wins} wins\n  scores {scores:?}\n  seconds {:?}",
            sorted(|run| run.director.clock / 60)
        );
        println!("  peaks {:?}", sorted(|run| run.tally.peak_bunnies));
        assert!(scores.is_sorted_by(|a, b| a < b), "a tie");
        (scores[scores.len() / 2], wins, runs)
    });
    assert!(2 * normal.0 >= 3 * easy.0 && 2 * hard.0 >= 3 * normal.0);
    assert!((4..=16).contains(&hard.1) && hard.2.iter().any(|run| run.tally.peak_bunnies > 100_000));
    // One would decide if every winner had it and no loser did, or the reverse.
    for (upgrade, def) in rules().horde.upgrades.iter() {
        let has = |run: &&Horde| run.survivors[0].upgrades.level(upgrade) > 0;
        let [winners, losers] = [Outcome::Won, Outcome::Lost]
            .map(|outcome| hard.2.iter().filter(has).filter(|run| run.outcome == outcome).count());
        println!(
            "{:13} in {winners} of {} wins, and {losers} of {} losses",
            def.title,
            hard.1,
            hard.2.len() - hard.1
        );
        let agreements = winners + (hard.2.len() - hard.1 - losers);
        assert!((3..=17).contains(&agreements), "{}", def.title);
    }
}
