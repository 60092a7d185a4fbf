//! Bots and the herd on OpenArena's maps, which nobody prepared for them. `scripts/maps` installs those.
//!
//! `BUNNYROIDS_MAPS` may name some of them, with commas between.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;

use super::*;
use crate::game::MatchKind;
use crate::level;

const SECONDS: f32 = 300.0;
/// A bot is stuck if it stays within this many metres for this long.
const STUCK: (f32, u32) = (2.0, ticks(20.0));

/// Prints what `judge` says of each map that it takes, and returns how many failed.
fn failures(judge: impl Fn(&Arc<LoadedLevel>) -> Option<(bool, String)> + Sync) -> usize {
    let named = |path: PathBuf| (path.file_name().unwrap().to_str().unwrap().to_owned(), path);
    let mut maps = BTreeMap::from_iter(level::installed_maps().into_iter().map(named));
    assert_eq!(maps.len(), 72, "run scripts/maps, which installs OpenArena");
    let wanted = std::env::var("BUNNYROIDS_MAPS").ok();
    maps.retain(|name, _| wanted.as_ref().is_none_or(|it| it.split(',').any(|it| it == name)));
    let verdicts = Vec::from_iter(maps).into_iter().par_bridge().filter_map(|(name, path)| {
        let level = level::load(level::files_for(&path)).without_errors().unwrap();
        let (passes, report) = judge(&Arc::new(LoadedLevel::new(level)))?;
        println!("{} {name}: {report}", if passes { "pass" } else { "FAIL" });
        Some(passes)
    });
    let verdicts: Vec<_> = verdicts.collect();
    let failed = verdicts.iter().filter(|&&passes| !passes).count();
    println!("{} of {} pass", verdicts.len() - failed, verdicts.len());
    failed
}

/// A map is sealed, so from inside it there is a wall on every side.
fn is_outside(at: Vec3, loaded: &LoadedLevel) -> bool {
    let (collision, middle) = (&loaded.level.collision, loaded.level.body.at(at).centre());
    let reach = collision.bounds().size().length();
    Vec3::AXES
        .iter()
        .flat_map(|&axis| [axis, -axis])
        .any(|side| collision.is_passable(middle, middle + side * reach))
}

#[test]
#[ignore = "needs OpenArena, and takes minutes"]
fn on_request_eight_bots_all_score_seldom_fall_and_are_never_stuck_on_all_but_7_of_openarenas_maps() {
    let failed = failures(|loaded| {
        let (mut run, mut anchors) = (BotGame::fight(loaded, &[Skill::Normal; 8], 0), [(Vec3::ZERO, 0); 8]);
        let (mut stuck, mut outside, mut pushed) = (Vec::new(), Vec::new(), 0);
        for tick in 0..ticks(SECONDS) {
            run.tick();
            for (player, (anchor, since)) in run.snapshot.players.iter().zip(&mut anchors) {
                if !player.is_alive() || player.position.distance(*anchor) > STUCK.0 {
                    (*anchor, *since) = (player.position, tick);
                }
                stuck.extend((tick - *since == STUCK.1).then(|| anchor.round().to_string()));
                if tick % 30 == 0 && player.is_alive() && is_outside(player.position, loaded) {
                    outside.push(player.position.round().to_string());
                }
            }
            let is_push =
                |it: &&Event| matches!(it, Event::Died { victim, by, fell: true, .. } if victim != by);
            pushed += run.events.iter().filter(is_push).count();
        }
        let scores = || run.snapshot.players.iter().map(|player| player.score);
        let (deaths, falls) =
            (scores().map(|it| it.deaths).sum::<u16>(), scores().map(|it| it.falls).sum::<u16>());
        let fewest = scores().map(|it| it.frags).min().unwrap();
        let passes = fewest > 0 && 3 * falls <= deaths && stuck.is_empty() && outside.is_empty();
        outside.truncate(2);
        stuck.truncate(4);
        let report =
            format!("fewest frags {fewest}, {deaths} deaths, {falls} falls of which {pushed} pushed");
        Some((passes, format!("{report}, stuck at {stuck:?}, outside at {outside:?}")))
    });
    assert!(failed <= 7);
}

#[test]
#[ignore = "needs OpenArena, and takes minutes"]
fn on_request_bots_capture_on_all_but_8_of_openarenas_flag_maps() {
    let failed = failures(|loaded| {
        loaded.level.triggers.flag_positions().into_iter().collect::<Option<Vec<_>>>()?;
        let rules =
            MatchRules { kind: MatchKind::CaptureTheFlag, captures: 1, seconds: 3600, ..MatchRules::DEFAULT };
        let mut run = BotGame::new(Mode::Fighters(rules), loaded, &[Skill::Normal; 8], 0);
        let has_captured = run.play(SECONDS) == Outcome::Finished;
        let graph = loaded.navigation();
        let [red, blue] = loaded.bases().map(|base| graph.nodes_near(base, 3).first().copied());
        let way = |from: Option<usize>, to: Option<usize>| Some(graph.find_path(from?, to?, &[], &[])?.len());
        let ways = [way(red, blue), way(blue, red)];
        Some((has_captured, format!("{} s, with paths of {ways:?} edges", run.snapshot.tick / ticks(1.0))))
    });
    assert!(failed <= 8);
}

#[test]
#[ignore = "needs OpenArena, and takes minutes"]
fn on_request_the_herd_reaches_an_idle_player_on_all_of_openarenas_maps() {
    let failed = failures(|loaded| {
        let mut run = BotGame::new(Mode::HORDE, loaded, &[Skill::Dummy], 0);
        let is_bitten = |run: &BotGame| {
            let feet = run.snapshot.players[0].position;
            let is_near = run.snapshot.crowd().is_some_and(|crowd| crowd.within(feet, 2.5).next().is_some());
            is_near && run.events.iter().any(|event| matches!(event, Event::Hurt { .. }))
        };
        let bitten = (0..ticks(120.0)).find(|_| {
            run.tick();
            is_bitten(&run)
        });
        let (at, area) = (run.snapshot.players[0].position.round(), loaded.ground().area());
        Some((
            bitten.is_some(),
            format!("bitten after {:?} s at {at}, on {area} m²", bitten.map(|it| it / ticks(1.0))),
        ))
    });
    assert_eq!(failed, 0);
}
