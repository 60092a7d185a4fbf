//! Team deathmatch and capture the flag. Even fighters are red, and odd ones blue.

use super::*;
use crate::game::{FlagEvent, FlagView, Side, Team};

const RED_BASE: Vec3 = Vec3::new(0.0, 0.0, 10.0);
const BLUE_BASE: Vec3 = Vec3::new(0.0, 0.0, -10.0);
const FIELD: &str =
    "p -20 -1 -20  20 0 20\nf 0 0 6\nf 8 0 -6\nf 8 0 6\nf -8 0 -6\nflag red 0 0 10\nflag blue 0 0 -10\n";

impl Fixture {
    fn with_teams(kind: MatchKind, count: usize) -> Self {
        Self::in_level(FIELD, count, MatchRules { kind, frags: 2, captures: 2, ..MatchRules::DEFAULT })
    }

    fn view(&self) -> MatchView {
        self.game.snapshot(rules()).fight().unwrap().clone()
    }

    fn flag(&self, team: Team) -> FlagView {
        self.view().flags[team as usize]
    }

    fn teams(&self) -> String {
        self.game.fighters.iter().map(|it| it.team.map_or("-", |team| &team.name()[..1])).collect()
    }

    /// Fighter 0 runs there, and this returns what happened to the flags on the way.
    fn run_to(&mut self, goal: Vec3) -> Vec<FlagEvent> {
        let mut events = Vec::new();
        for _ in 0..ticks(8.0) {
            let way = goal - self.position(0);
            events.extend(self.tick(if way.length() > 0.6 { running(way) } else { idle() }));
        }
        flag_events(&events)
    }

    fn put(&mut self, i: usize, at: Vec3) -> Vec<FlagEvent> {
        self.game.fighters[i].player.body.position = at;
        flag_events(&self.tick(idle()))
    }

    fn frag(&mut self, victim: usize, by: PlayerId) -> Vec<FlagEvent> {
        self.kill(victim, by);
        flag_events(&self.tick(idle()))
    }
}

fn flag_events(events: &[Event]) -> Vec<FlagEvent> {
    events
        .iter()
        .filter_map(|event| if let Event::Flag { what, .. } = event { Some(*what) } else { None })
        .collect()
}

#[test]
fn newcomers_join_the_smaller_team_and_start_on_its_half() {
    let mut run = Fixture::with_teams(MatchKind::CaptureTheFlag, 4);
    assert_eq!(run.teams(), "rbrb");
    assert_eq!([0, 1, 2, 3].map(|i| run.position(i).z), [6.0, -6.0, 6.0, -6.0]);
    run.tick(idle());
    run.game.leave(1);
    run.game.join(7, &run.loaded);
    run.tick(idle());
    assert_eq!((run.teams().as_str(), run.position(3).z), ("rrbb", -6.0));
}

#[test]
fn a_team_mate_is_neither_hurt_nor_pushed_but_an_enemy_is() {
    let mut run = Fixture::with_teams(MatchKind::Teams, 3);
    let (mate, enemy) = (run.position(2), run.position(1));
    run.shoot(mate + Vec3::Y);
    run.shoot(enemy + Vec3::Y);
    assert_eq!((run.health(2), run.position(2), run.health(1)), (125, mate, 25));
}

#[test]
fn a_teams_frags_add_up_outlast_its_fighters_and_end_the_match() {
    let mut run = Fixture::with_teams(MatchKind::Teams, 4);
    run.frag(1, 2);
    run.frag(0, 0);
    run.game.leave(2);
    assert_eq!((run.view().team_scores, run.game.outcome), ([1, 0], Outcome::Playing));
    run.frag(2, 0);
    assert_eq!((run.view().team_scores, run.game.outcome), ([2, 0], Outcome::Finished));
    assert_eq!(run.game.snapshot(rules()).leader(), Some(Side::Team(Team::Red)));
}

#[test]
fn a_flag_is_taken_carried_and_captured_and_only_captures_end_the_match() {
    let mut run = Fixture::with_teams(MatchKind::CaptureTheFlag, 2);
    (0..3).for_each(|_| _ = run.frag(1, 0));
    assert_eq!(run.run_to(RED_BASE), []);
    for captures in 1..=2 {
        assert_eq!(run.game.outcome, Outcome::Playing);
        assert_eq!(run.run_to(BLUE_BASE), [FlagEvent::Taken]);
        run.run_to(Vec3::ZERO);
        assert_eq!((run.flag(Team::Blue).carrier, run.flag(Team::Blue).position), (Some(0), run.position(0)));
        assert_eq!(run.run_to(RED_BASE), [FlagEvent::Captured]);
        assert_eq!((run.view().team_scores, run.game.fighters[0].score.captures), ([captures, 0], captures));
        assert!(run.flag(Team::Blue).is_home());
    }
    assert_eq!(run.game.outcome, Outcome::Finished);
}

#[test]
fn nobody_captures_until_their_own_flag_is_back() {
    let mut run = Fixture::with_teams(MatchKind::CaptureTheFlag, 2);
    let aside = Vec3::new(10.0, 0.0, 10.0);
    assert_eq!([run.put(1, RED_BASE), run.put(1, aside)].concat(), [FlagEvent::Taken]);
    assert_eq!([run.run_to(BLUE_BASE), run.run_to(RED_BASE)].concat(), [FlagEvent::Taken]);
    assert_eq!(run.frag(1, 0), [FlagEvent::Dropped]);
    assert_eq!(run.run_to(aside), [FlagEvent::Returned]);
    assert_eq!(run.run_to(RED_BASE), [FlagEvent::Captured]);
}

#[test]
fn a_dropped_flag_falls_to_the_ground_and_returns_after_20_s_or_from_the_void_at_once() {
    let mut run = Fixture::with_teams(MatchKind::CaptureTheFlag, 2);
    run.put(0, BLUE_BASE);
    run.put(0, Vec3::new(-15.0, 6.0, 0.0));
    assert_eq!(run.frag(0, 1), [FlagEvent::Dropped]);
    assert!(run.flag(Team::Blue).position.distance(Vec3::new(-15.0, 0.0, 0.0)) < 0.01);
    assert_eq!(flag_events(&run.hold(idle(), 19.9)), []);
    assert_eq!(flag_events(&run.hold(idle(), 0.2)), [FlagEvent::Returned]);
    run.put(0, BLUE_BASE);
    run.put(0, Vec3::X * 30.0);
    assert_eq!(run.frag(0, 1), [FlagEvent::Returned]);
}

#[test]
fn a_carrier_who_leaves_or_changes_sides_drops_the_flag_for_a_team_mate() {
    for quit in [Change::Left, Change::SwitchedTeam] {
        let mut run = Fixture::with_teams(MatchKind::CaptureTheFlag, 3);
        run.put(2, BLUE_BASE);
        run.put(2, Vec3::ZERO);
        run.game.apply(quit(2), &run.loaded);
        assert_eq!(run.run_to(Vec3::ZERO), [FlagEvent::Dropped, FlagEvent::Taken]);
    }
}

#[test]
fn new_rules_begin_with_the_next_match_and_its_teams_are_even() {
    let mut run = Fixture::with_teams(MatchKind::Deathmatch, 4);
    let next = |run: &mut Fixture, kind| {
        run.game
            .apply(Change::Intermission(MatchRules { kind, ..MatchRules::DEFAULT }, ticks(1.0)), &run.loaded);
        assert_eq!((run.game.outcome, run.view().ticks_left), (Outcome::Finished, 60));
        run.hold(idle(), 1.1);
        (run.teams(), run.view().flags.len())
    };
    assert_eq!(next(&mut run, MatchKind::Teams), ("rbrb".to_owned(), 0));
    run.game.apply(Change::SwitchedTeam(1), &run.loaded);
    assert_eq!(run.teams(), "rrbr");
    assert_eq!(next(&mut run, MatchKind::CaptureTheFlag), ("rrbb".to_owned(), 2));
    assert_eq!(next(&mut run, MatchKind::Deathmatch), ("----".to_owned(), 0));
}

#[test]
fn with_no_flag_lines_two_far_starts_are_the_bases() {
    let bases =
        |more: &str| load_level(&format!("{FLOOR}f 0 0 0\nf 5 0 0\nf -30 0 0\nf 20 0 0\n{more}")).bases();
    assert_eq!(bases("").map(|base| base.x), [-30.0, 20.0]);
    assert_eq!(bases("flag blue -9 0 0").map(|base| base.x), [20.0, -9.0]);
}
