//! Whole runs by bots on the built-in maps. `docs/testing.md` has the results of the long ones.

use std::sync::atomic::{AtomicU64, Ordering};

use super::cheap_ways::blind_play_loses;
use super::seeds::{Map, for_seeds};
use super::*;
use crate::game::bots::{Bot, Skill, Strategy};

struct Trial {
    loaded: Arc<LoadedLevel>,
    seeds: u64,
    skill: Skill,
    strategy: Strategy,
    tier: u8,
    character: &'static str,
    /// It stops then.
    seconds: f32,
}

impl Trial {
    fn hard(Map(name, seeds): Map) -> Self {
        Self {
            loaded: load_built_in(name),
            seeds,
            skill: Skill::Hard,
            strategy: Strategy::default(),
            tier: 1,
            character: "warden",
            seconds: 1200.0,
        }
    }

    fn play(&self, seed: u64) -> Horde {
        let mut game = Horde::new(&self.loaded, RunOptions { tier: self.tier, ..RunOptions::DEFAULT }, seed);
        let character = rules().horde.characters.id_of(self.character).unwrap();
        let mut bot = Bot::new(0, self.skill, seed).following(self.strategy.clone());
        game.join(0, Loadout { character, ..Loadout::default() }, &self.loaded);
        let mut movers = Movers::at_rest(&self.loaded.level);
        let mut placed = self.loaded.with_movers(&movers);
        while game.outcome == Outcome::Playing && game.director.clock < ticks(self.seconds) {
            let command = bot.think(&game.snapshot(&self.loaded.level.rules), &[], &placed);
            game.step_among(&mut movers, &mut placed, &[(0, command)]);
        }
        game
    }

    fn report(&self, name: &str) -> Vec<Horde> {
        let runs = for_seeds(self.seeds, |seed| self.play(seed));
        println!("{name}: {} wins of {}", wins(&runs), self.seeds);
        println!("  seconds {:?}", sorted(&runs, seconds));
        println!("  scores {:?}", sorted(&runs, |run| run.tally.score));
        runs
    }

    /// Plays seed after seed, and returns the first that it wins and that `counts`.
    fn first_win(&self, counts: impl Fn(&Horde) -> bool + Sync) -> Option<u64> {
        let found = AtomicU64::new(u64::MAX);
        for_seeds(self.seeds, |seed| {
            if seed < found.load(Ordering::Relaxed) {
                let run = self.play(seed);
                if run.outcome == Outcome::Won && counts(&run) {
                    found.fetch_min(seed, Ordering::Relaxed);
                }
            }
        });
        Some(found.into_inner()).filter(|&seed| seed < self.seeds)
    }
}

fn seconds(run: &Horde) -> u32 {
    run.director.clock / 60
}

fn wins(runs: &[Horde]) -> usize {
    runs.iter().filter(|run| run.outcome == Outcome::Won).count()
}

fn sorted<'a>(runs: impl IntoIterator<Item = &'a Horde>, figure: impl Fn(&Horde) -> u32) -> Vec<u32> {
    let mut figures: Vec<_> = runs.into_iter().map(figure).collect();
    figures.sort_unstable();
    figures
}

/// The lower one, of an even number.
fn median(sorted: &[u32]) -> u32 {
    sorted[(sorted.len() - 1) / 2]
}

#[test]
fn a_hard_bot_outlasts_two_minutes_destroys_warrens_and_builds_differently_by_seed() {
    let runs = Trial { seconds: 120.0, ..Trial::hard(Map("downs", 2)) }.report("hard");
    for run in &runs {
        assert!(
            run.outcome == Outcome::Playing
                && run.tally.warrens_destroyed(&rules().horde) >= 3
                && run.field.carrots.level >= 4
        );
    }
    assert!(runs[0].survivors[0].upgrades != runs[1].survivors[0].upgrades);
}

fn skill_upgrades_and_the_tier_count(map: Map) {
    let hard = Trial::hard(map).report("hard");
    let won = || hard.iter().filter(|run| run.outcome == Outcome::Won);
    let (charging, pops) =
        (sorted(won(), |run| run.tally.peak_charging), sorted(won(), |run| run.tally.kills));
    println!("  in the wins, attacking at once {charging:?}\n  and popped {pops:?}");
    let easy = Trial { skill: Skill::Easy, ..Trial::hard(map) }.report("easy");
    let outscored = hard.iter().zip(&easy).filter(|(hard, easy)| hard.tally.score > easy.tally.score).count();
    println!("  outscored on {outscored}");
    let bare =
        Trial { strategy: Strategy { takes_no_upgrades: true, ..Strategy::default() }, ..Trial::hard(map) };
    let bare = bare.report("no upgrades");
    let top_tier = Trial { tier: 5, ..Trial::hard(map) }.report("tier 5");

    let percent = |count: usize| 100 * count / hard.len();
    assert!(
        (34..=80).contains(&percent(wins(&hard)))
            && percent(wins(&top_tier)) < 20
            && percent(outscored) >= 85
    );
    assert!(median(&charging) >= 20_000 && median(&pops) >= 100_000);
    assert!(10 * median(&sorted(&bare, seconds)) <= 6 * median(&sorted(&hard, seconds)));
}

fn hunting_warrens_halves_the_herd(map: Map) {
    // Nothing does damage, or the bot that leaves the warrens might not live to be compared.
    let loaded = load_modded(&built_in_text(map.0), "horde.tiers.picnic.damage = 0");
    let [hunted, spared] = [false, true].map(|spares_warrens| {
        let strategy = Strategy { spares_warrens, ..Strategy::default() };
        let trial = Trial { loaded: loaded.clone(), strategy, seconds: 360.0, ..Trial::hard(map) };
        sorted(&for_seeds(trial.seeds, |seed| trial.play(seed)), |run| run.field.crowd.tiles().count)
    });
    println!("the herd at 6:00\n  hunted {hunted:?}\n  spared {spared:?}");
    assert!(2 * median(&hunted) <= median(&spared));
}

fn fleeing_without_end_loses(map: Map) {
    let runs = Trial { strategy: Strategy { never_fires: true, ..Strategy::default() }, ..Trial::hard(map) }
        .report("fleeing");
    assert!(runs.iter().all(|run| run.outcome == Outcome::Lost));
}

fn every_character_wins(map: Map) {
    let seeds = ["courier", "sapper", "ranger", "gardener", "tinker"].map(|character| {
        let seed = Trial { character, ..Trial::hard(map) }.first_win(|_| true);
        println!("{character} first wins on seed {seed:?}");
        seed
    });
    assert!(seeds.iter().all(Option::is_some));
}

/// It tries builds until four have won.
fn four_builds_win_when_they_are_pursued(map: Map) {
    let builds: [(_, _, &[_]); 8] = [
        ("cyclone", "courier", &["juggler", "running_shoes"]),
        ("dragon", "gardener", &["long_hose", "snack"]),
        ("vortex", "sapper", &["big_litter", "magnet"]),
        ("avalanche", "sapper", &["heavyweight", "big_shots"]),
        ("fireworks", "warden", &["twin_rockets", "wider_blast", "short_fuse"]),
        ("hailstorm", "warden", &["scatter", "long_shot", "rapid_fire"]),
        ("sunbeam", "warden", &["rail", "wide_rail", "quick_hands"]),
        ("thunder", "warden", &["zapper", "live_wire", "whetstone"]),
    ];
    let id = |name| rules().horde.upgrades.id_of(name).unwrap();
    let has_won = |&(name, character, cards): &(_, _, &[_])| {
        let strategy = Strategy { wanted: cards.iter().copied().map(id).collect(), ..Strategy::default() };
        let trial = Trial { character, strategy, ..Trial::hard(map) };
        let seed = trial.first_win(|run| run.survivors[0].upgrades.level(id(name)) > 0);
        println!("{name}, as the {character}, first wins on seed {seed:?}");
        seed.is_some()
    };
    assert_eq!(builds.into_iter().filter(has_won).take(4).count(), 4);
}

/// A module of tests for each map, with one for each goal.
macro_rules! goals {
    ($($map:ident on $seeds:literal),*) => {$(
        mod $map {
            goals!($map, $seeds:
                on_request_skill = skill_upgrades_and_the_tier_count,
                on_request_hunting = hunting_warrens_halves_the_herd,
                on_request_fleeing = fleeing_without_end_loses,
                on_request_blind_play = blind_play_loses,
                on_request_characters = every_character_wins,
                on_request_builds = four_builds_win_when_they_are_pursued
            );
        }
    )*};
    ($map:ident, $seeds:literal: $($test:ident = $goal:ident),*) => {$(
        #[test]
        #[ignore = "it takes many minutes; `scripts/long horde` runs it"]
        fn $test() {
            super::$goal(super::Map(stringify!($map), $seeds));
        }
    )*};
}

goals!(downs on 20, harebury on 10, gorge on 10);
