//! What the HUD writes, and where.

use egui::{Rect, Shape};
use glam::Vec3;

use super::HudOptions;
use super::testing::{TestHud, most_weapons};
use crate::game::{
    Candidate, Event, FlagEvent, Lobby, MatchKind, MatchView, ModeView, Outcome, PlayerView, Snapshot,
    Standing, Team, WeaponSlot,
};
use crate::rules::MAX_WEAPONS;
use crate::view::Viewpoint;

/// Player 0 is at the origin, and looks at a row of `count - 1` others, 20 m away.
fn line_up(count: u8, spacing: f32) -> Snapshot {
    let player = |id: u8| {
        let position = if id == 0 { Vec3::ZERO } else { Vec3::new(spacing * f32::from(id - 1), 0.0, -20.0) };
        PlayerView { id, position, health: 70, ..PlayerView::default() }
    };
    let mode = ModeView::Fighters(MatchView::default());
    Snapshot { players: (0..count).map(player).collect(), mode, ..Snapshot::default() }
}

#[test]
fn the_fullest_scoreboard_fits_the_smallest_screen_and_nothing_overlaps() {
    let lobby = Lobby {
        standings: (0..16).map(|id| (id, Standing { wins: 99, frags: 9999 })).collect(),
        ballot: vec![Candidate { level: "W".repeat(24), votes: 16 }; 3],
        ..Lobby::default()
    };
    let snapshot = Snapshot { outcome: Outcome::Finished, ..line_up(15, 1.0) };
    let mut hud = TestHud::new("", snapshot);
    hud.options = HudOptions { lobby, ..HudOptions::default() };
    hud.assert_says(&["…  (you)", "…  (watching)", "9999", "16 votes"]);
    hud.assert_tidy();
}

#[test]
fn name_tags_do_not_pile_up() {
    let tags = |snapshot| {
        let mut texts = TestHud::new("", snapshot).assert_tidy();
        texts.retain(|(text, _)| text.contains("WWW"));
        texts.into_iter().map(|(text, _)| text[..2].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(tags(line_up(16, 0.1)), ["1W"]);
    assert_eq!(tags(line_up(3, 12.0)), ["1W", "2W"]);

    let mut in_line = line_up(3, 0.0);
    in_line.players[1].position.z = -3.0;
    assert_eq!(tags(in_line), ["1W"], "the far tag would lie on the near fighter");
}

#[test]
fn a_death_says_who_did_it_and_from_where() {
    let mut snapshot = line_up(2, 0.0);
    (snapshot.players[0].health, snapshot.players[1].position.y) = (0, 4.0);
    let death = Event::Died { victim: 0, by: 1, fell: false, at: Vec3::ZERO };
    let mut hud = TestHud::new("", snapshot);
    hud.tick(&[death]);
    hud.assert_says(&["Fragged by 1W", "From 20 m, above you, with 70 health left"]);
}

#[test]
fn a_spectator_is_never_told_that_they_are_the_watched_player() {
    let mut snapshot = line_up(2, 0.0);
    snapshot.mode = ModeView::Fighters(MatchView { kind: MatchKind::CaptureTheFlag, ..MatchView::default() });
    (snapshot.players[0].health, snapshot.players[0].team) = (0, Some(Team::Red));
    let events = [
        Event::Flag { team: Team::Blue, what: FlagEvent::Dropped, by: Some(0) },
        Event::Died { victim: 0, by: 0, fell: false, at: Vec3::ZERO },
    ];
    let mut hud = TestHud::new("", snapshot);
    hud.options.shows_scoreboard = true;
    hud.tick(&events);
    let mut count = |viewpoint| {
        hud.viewpoint = viewpoint;
        hud.texts().iter().filter(|(text, _)| text.to_lowercase().contains("you")).count()
    };
    assert_eq!(
        (count(Viewpoint::Player { id: 0, aim: None }), count(Viewpoint::Spectating { id: 0 })),
        (4, 0)
    );
}

#[test]
fn any_number_of_weapons_fits_the_smallest_screen() {
    let mut hud = TestHud::new(&most_weapons("fighters"), line_up(1, 0.0));
    for count in [1, 5, 6, MAX_WEAPONS] {
        let slot = WeaponSlot { is_unlocked: true, ammo: 240, cooldown: 9 };
        hud.snapshot.players[0].inventory.slots[MAX_WEAPONS - count..].fill(slot);
        assert_eq!(hud.assert_tidy().iter().filter(|(text, _)| text.ends_with("240")).count(), count);
        hud.assert_says(&["31W", "Right click"]);
    }
}

#[test]
fn damage_shows_only_on_the_side_that_it_came_from_and_a_fall_all_round() {
    let shown = |from: Vec3| {
        let mut hud = TestHud::new("", line_up(1, 0.0));
        let before: Vec<_> = hud.shapes().iter().map(Shape::visual_bounding_rect).collect();
        hud.tick(&[Event::Hurt { victim: 0, by: 0, damage: 30, from }]);
        let added =
            hud.shapes().into_iter().map(|it| it.visual_bounding_rect()).filter(|it| !before.contains(it));
        added.fold(Rect::NOTHING, Rect::union).translate(-hud.screen().center().to_vec2())
    };
    let [right, left, behind, fall] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::ZERO].map(shown);
    assert!([right, left, behind, fall].iter().all(Rect::is_positive));
    assert!(right.left() > 0.0 && left.right() < 0.0 && behind.top() > 0.0, "{right} {left} {behind}");
    assert!(fall.center().to_vec2().length() < 5.0 && fall.width() < 250.0, "{fall}");
}

#[test]
fn the_button_in_sight_is_labelled_with_its_name() {
    let words = |lines: &str| {
        let mut hud = TestHud::new("", line_up(1, 0.0));
        let text = format!("world flat\ndoor 30 0 0 32 3 1  0 3 0 name=Open_the_gate\n{lines} open_the_gate");
        hud.level = crate::level::load_text("a.level", &text).without_errors().unwrap();
        hud.words()
    };
    let seen = words("button 1 1 -8");
    assert!(seen.contains("open the gate") && seen.contains("Touch or shoot"), "{seen}");
    for unseen in ["button 1 1 -28", "button 8 1 -8", "p -2 0 -5  2 3 -4\nbutton 1 1 -8"] {
        assert!(!words(unseen).contains("gate"), "{unseen}");
    }
}
