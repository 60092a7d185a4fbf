//! Bot against bot, on every kind of level.

use super::*;

#[derive(Debug, Default)]
struct Report {
    frags: u32,
    deaths: u32,
    unforced_falls: u32,
    /// The most ticks that a living bot spent within 2 m of one spot, and that spot.
    longest_stay: (u32, Vec3),
}

/// Five minutes between two normal bots.
fn duel(loaded: &Arc<LoadedLevel>, seed: u64) -> Report {
    let mut run = BotGame::fight(loaded, &[Skill::Normal; 2], seed);
    let mut report = Report::default();
    let mut stays = [(0, Vec3::ZERO); 2];
    for _ in 0..ticks(300.0) {
        run.tick();
        for event in &run.events {
            if let Event::Died { victim, by, fell, .. } = *event {
                report.deaths += 1;
                report.frags += u32::from(by != victim);
                report.unforced_falls += u32::from(fell && by == victim);
            }
        }
        for (stay, bot) in stays.iter_mut().zip(&run.snapshot.players) {
            let stays_put = bot.is_alive() && bot.position.distance(stay.1) < 2.0;
            *stay = if stays_put { (stay.0 + 1, stay.1) } else { (0, bot.position) };
            if stay.0 > report.longest_stay.0 {
                report.longest_stay = *stay;
            }
        }
    }
    report
}

impl Report {
    fn is_good(&self) -> bool {
        self.frags >= 10 && 10 * self.unforced_falls < self.deaths && self.longest_stay.0 < ticks(10.0)
    }
}

fn assert_good_duels(name: &str, loaded: &Arc<LoadedLevel>) {
    for seed in 0..scaled(1, 8) {
        let report = duel(loaded, seed);
        println!("{name}, seed {seed}: {report:?}");
        assert!(report.is_good());
    }
}

#[test]
fn bots_trade_frags_in_every_built_in_level() {
    for name in crate::level::built_in_levels() {
        assert_good_duels(name, &load_built_in(name));
    }
}

#[test]
fn bots_trade_frags_on_plain_hills() {
    assert_good_duels("hills", &load_level("world hills"));
}

#[test]
fn bots_trade_frags_in_buffdog_and_severin_arenas() {
    for (name, text) in [("terrace", TERRACE), ("stairs", &terrace_with_stairs()), ("room", CLOSED_ROOM)] {
        assert_good_duels(name, &load_level(text));
    }
}

#[test]
fn bots_trade_frags_on_random_platforms() {
    for seed in 0..scaled(4, 30) {
        assert_good_duels(&format!("layout {seed}"), &load_level(&random_platforms(seed)));
    }
}

#[test]
fn each_skill_beats_the_one_below_three_matches_in_four() {
    let arenas = [load_built_in("foundry"), load_level(&terrace_with_stairs())];
    for pair in [Skill::Dummy, Skill::Easy, Skill::Normal, Skill::Hard].windows(2) {
        let matches = scaled(4, 40);
        let limits =
            scaled(MatchRules { frags: 10, seconds: 300, ..MatchRules::DEFAULT }, MatchRules::default());
        let wins = |&seed: &usize| {
            let (better, mode) = (seed % 2, Mode::Fighters(limits));
            let skills = [pair[1 - better], pair[better]];
            let mut run = BotGame::new(mode, &arenas[seed / 2 % 2], &skills, seed as u64);
            run.play(600.0);
            run.frags(better) > run.frags(1 - better)
        };
        let won = (0..matches).filter(wins).count();
        println!("{:?} beat {:?} in {won} of {matches}", pair[1], pair[0]);
        assert!(4 * won >= 3 * matches);
    }
}

#[test]
fn the_same_seed_gives_the_same_match_and_another_seed_another() {
    let loaded = load_built_in("foundry");
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut run = BotGame::fight(&loaded, &[Skill::Normal; 6], seed);
        run.play(20.0);
        run.game.state_hash()
    });
    assert!(first == again && first != other);
}
