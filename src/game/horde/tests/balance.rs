//! Whole runs by bots on the default level. `docs/crowd.md` has the results of the long ones.

use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::game::bots::{Bot, Skill, Strategy};

pub const SEEDS: u64 = 20;

/// Plays each seed on a thread of its own, because within a run the tiles are too few to share out well.
pub fn for_seeds<T: Send>(seeds: u64, play: impl Fn(u64) -> T + Sync) -> Vec<T> {
    let alone =
        |seed| (seed, rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| play(seed)));
    let next = AtomicU64::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&seed| seed < seeds);
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let worker = |_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(take).map(alone)));
        let workers: Vec<_> = (0..rayon::current_num_threads()).map(worker).collect();
        workers.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    results.sort_by_key(|&(seed, _)| seed);
    results.into_iter().map(|(_, result)| result).collect()
}

struct Trial {
    loaded: Arc<LoadedLevel>,
    skill: Skill,
    strategy: Strategy,
    tier: u8,
    character: &'static str,
    /// It stops then.
    seconds: f32,
}

impl Trial {
    fn hard() -> Self {
        let loaded = load_built_in("downs");
        Self {
            loaded,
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
        while game.outcome == Outcome::Playing && game.director.clock < ticks(self.seconds) {
            let command = bot.think(&game.snapshot(&self.loaded.level.rules), &[], &self.loaded);
            game.step(&[(0, command)], &self.loaded, &mut Vec::new());
        }
        game
    }

    fn report(&self, name: &str, seeds: u64) -> Vec<Horde> {
        let runs = for_seeds(seeds, |seed| self.play(seed));
        println!("{name}: {} wins of {seeds}", wins(&runs));
        println!("  seconds {:?}", sorted(&runs, seconds));
        println!("  scores {:?}", sorted(&runs, |run| run.tally.score));
        runs
    }

    /// Plays seed after seed, and returns the first that it wins and that `counts`.
    fn first_win(&self, counts: impl Fn(&Horde) -> bool + Sync) -> Option<u64> {
        let found = AtomicU64::new(u64::MAX);
        for_seeds(SEEDS, |seed| {
            if seed < found.load(Ordering::Relaxed) {
                let run = self.play(seed);
                if run.outcome == Outcome::Won && counts(&run) {
                    found.fetch_min(seed, Ordering::Relaxed);
                }
            }
        });
        Some(found.into_inner()).filter(|&seed| seed < SEEDS)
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
    let runs = Trial { seconds: 120.0, ..Trial::hard() }.report("hard", 2);
    for run in &runs {
        assert!(
            run.outcome == Outcome::Playing
                && run.tally.warrens_destroyed(&rules().horde) >= 3
                && run.field.carrots.level >= 4
        );
    }
    assert!(runs[0].survivors[0].upgrades != runs[1].survivors[0].upgrades);
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_skill_upgrades_and_the_tier_count() {
    let hard = Trial::hard().report("hard", SEEDS);
    let won = || hard.iter().filter(|run| run.outcome == Outcome::Won);
    let (charging, pops) =
        (sorted(won(), |run| run.tally.peak_charging), sorted(won(), |run| run.tally.kills));
    println!("  in the wins, attacking at once {charging:?}\n  and popped {pops:?}");
    let easy = Trial { skill: Skill::Easy, ..Trial::hard() }.report("easy", SEEDS);
    let outscored = hard.iter().zip(&easy).filter(|(hard, easy)| hard.tally.score > easy.tally.score).count();
    println!("  outscored on {outscored}");
    let bare =
        Trial { strategy: Strategy { takes_no_upgrades: true, ..Strategy::default() }, ..Trial::hard() };
    let bare = bare.report("no upgrades", SEEDS);
    let top_tier = Trial { tier: 5, ..Trial::hard() }.report("tier 5", SEEDS);

    assert!((7..=16).contains(&wins(&hard)) && wins(&top_tier) < 4 && outscored >= 17);
    assert!(median(&charging) >= 20_000 && median(&pops) >= 100_000);
    assert!(10 * median(&sorted(&bare, seconds)) <= 6 * median(&sorted(&hard, seconds)));
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_hunting_warrens_halves_the_herd() {
    // Nothing does damage, or the bot that leaves the warrens might not live to be compared.
    let loaded = load_modded(include_str!("../../../../levels/downs.level"), "horde.tiers.picnic.damage = 0");
    let [hunted, spared] = [false, true].map(|spares_warrens| {
        let strategy = Strategy { spares_warrens, ..Strategy::default() };
        let trial = Trial { loaded: loaded.clone(), strategy, seconds: 360.0, ..Trial::hard() };
        sorted(&for_seeds(SEEDS, |seed| trial.play(seed)), |run| run.field.crowd.tiles().count)
    });
    println!("the herd at 6:00\n  hunted {hunted:?}\n  spared {spared:?}");
    assert!(2 * median(&hunted) <= median(&spared));
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_fleeing_without_end_loses() {
    let runs = Trial { strategy: Strategy { never_fires: true, ..Strategy::default() }, ..Trial::hard() }
        .report("fleeing", SEEDS);
    assert!(runs.iter().all(|run| run.outcome == Outcome::Lost));
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_every_character_wins() {
    let seeds = ["courier", "sapper", "ranger", "gardener", "tinker"].map(|character| {
        let seed = Trial { character, ..Trial::hard() }.first_win(|_| true);
        println!("{character} first wins on seed {seed:?}");
        seed
    });
    assert!(seeds.iter().all(Option::is_some));
}

#[test]
#[ignore = "it takes many minutes; `scripts/long horde` runs it"]
fn on_request_four_builds_win_when_they_are_pursued() {
    let builds = [
        ("fireworks", ["twin_rockets", "wider_blast", "short_fuse"]),
        ("hailstorm", ["scatter", "long_shot", "rapid_fire"]),
        ("sunbeam", ["rail", "wide_rail", "quick_hands"]),
        ("thunder", ["zapper", "live_wire", "whetstone"]),
    ];
    let id = |name| rules().horde.upgrades.id_of(name).unwrap();
    let seeds = builds.map(|(evolution, cards)| {
        let trial = Trial {
            strategy: Strategy { wanted: cards.map(id).into(), ..Strategy::default() },
            ..Trial::hard()
        };
        let seed = trial.first_win(|run| run.survivors[0].upgrades.level(id(evolution)) > 0);
        println!("{evolution} first wins on seed {seed:?}");
        seed
    });
    assert!(seeds.iter().all(Option::is_some));
}
