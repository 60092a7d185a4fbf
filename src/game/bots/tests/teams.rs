//! Bots in teams.

use super::*;
use crate::game::{FlagEvent, MatchKind};

fn capture_the_flag(loaded: &Arc<LoadedLevel>, skills: &[Skill], seed: u64) -> BotGame {
    let rules = MatchRules { kind: MatchKind::CaptureTheFlag, captures: u16::MAX, ..MatchRules::DEFAULT };
    BotGame::new(Mode::Fighters(rules), loaded, skills, seed)
}

#[test]
fn team_mates_hold_their_fire() {
    let loaded = load_level(&format!("{FLOOR}f 0 0 0\nf 0 0 -9"));
    let rules = MatchRules { kind: MatchKind::Teams, ..MatchRules::DEFAULT };
    let mut run = BotGame::new(Mode::Fighters(rules), &loaded, &[Skill::Hard; 2], 0);
    run.game.apply(crate::game::Change::SwitchedTeam(1));
    run.snapshot = run.game.snapshot();
    for _ in 0..ticks(10.0) {
        run.tick();
        assert!(!run.events.iter().any(|event| matches!(event, Event::Fired { .. })));
    }
}

#[test]
fn in_every_arena_both_teams_capture_and_defend_and_few_die_as_they_spawn() {
    for name in ARENAS {
        let (loaded, seeds) = (load_built_in(name), scaled(2, 20));
        let (mut captures, mut returns, mut scoreless, mut deaths, mut early) = ([0; 2], 0, 0, 0, 0);
        for seed in 0..seeds {
            let (mut run, mut spawned) = (capture_the_flag(&loaded, &[Skill::Normal; 8], seed), [0; 8]);
            for tick in 0..ticks(300.0) {
                run.tick();
                for event in &run.events {
                    match *event {
                        Event::Spawned { who, .. } => spawned[usize::from(who)] = tick,
                        Event::Died { victim, .. } => {
                            deaths += 1;
                            early += u32::from(tick - spawned[usize::from(victim)] < ticks(2.0));
                        }
                        Event::Flag { what: FlagEvent::Returned, by: Some(_), .. } => returns += 1,
                        _ => {}
                    }
                }
            }
            let scores = run.snapshot.fight().unwrap().team_scores;
            captures = [0, 1].map(|team| captures[team] + scores[team]);
            scoreless += u64::from(scores == [0; 2]);
        }
        println!(
            "{name}: captures {captures:?}, {scoreless} scoreless, {returns} returns; {early} of {deaths} early"
        );
        assert!(!captures.contains(&0) && returns > 0 && scoreless * 4 <= seeds);
        assert!(early * 20 < deaths);
    }
}
