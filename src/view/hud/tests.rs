//! What the HUD writes, and where.

use egui::{Painter, Rect};
use glam::Vec3;

use super::testing::modded;
use super::{HudOptions, RecentEvents, input_without_window};
use crate::game::{
    Candidate, Event, FlagEvent, HordeView, Interpolation, Lobby, MatchKind, MatchView, ModeView, Outcome,
    PlayerInfo, PlayerView, Roster, Snapshot, Standing, SurvivorView, Team, Upgrades, WeaponSlot,
};
use crate::level::Level;
use crate::rules::{Button, Id, MAX_WEAPONS};
use crate::scene::Camera;
use crate::view::modes::paint_hud;
use crate::view::{ViewContext, Viewpoint};

const SIZE: [u32; 2] = [760, 430];

/// Player 0 is at the origin, and looks at a row of `count - 1` others, 20 m away.
fn line_up(count: u8, spacing: f32) -> Snapshot {
    let player = |id: u8| {
        let position = if id == 0 { Vec3::ZERO } else { Vec3::new(spacing * f32::from(id - 1), 0.0, -20.0) };
        PlayerView { id, position, health: 70, ..PlayerView::default() }
    };
    let mode = ModeView::Fighters(MatchView::default());
    Snapshot { players: (0..count).map(player).collect(), mode, ..Snapshot::default() }
}

/// Each text once, without its shadow.
fn texts(snapshot: &Snapshot, events: &[Event], options: &HudOptions) -> Vec<(String, Rect)> {
    texts_from(Viewpoint::Player { id: 0, aim: None }, snapshot, events, options)
}

fn texts_from(
    viewpoint: Viewpoint,
    snapshot: &Snapshot,
    events: &[Event],
    options: &HudOptions,
) -> Vec<(String, Rect)> {
    texts_on(&modded(""), viewpoint, [snapshot; 2], events, options)
}

fn texts_on(
    level: &Level,
    viewpoint: Viewpoint,
    [previous, snapshot]: [&Snapshot; 2],
    events: &[Event],
    options: &HudOptions,
) -> Vec<(String, Rect)> {
    let info = |id| PlayerInfo { name: format!("{id}{}", "W".repeat(22)), ping: Some(999) };
    let roster: &Roster = &(0..16).map(|id| (id, info(id))).collect();
    let context = ViewContext {
        interpolation: Interpolation { previous, current: snapshot, blend: 1.0 },
        level,
        roster,
        viewpoint,
        field_of_view: 1.0,
        has_sun_shadows: false,
        reduced_motion: false,
    };
    let (mut recent, camera) = (RecentEvents::default(), Camera { eye: Vec3::Y, ..Camera::default() });
    recent.observe(previous, &[], Some(0));
    recent.observe(snapshot, events, Some(0));
    let paint = |painter: &Painter| paint_hud(painter, &context, &camera, &recent, options);
    let mut output = egui::Context::default().run_ui(input_without_window(SIZE), |ui| paint(ui.painter()));
    output.textures_delta.clear();
    let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
        _ => None,
    });
    let mut texts: Vec<(String, Rect)> = texts.rev().collect();
    texts.dedup_by(|(a, here), (b, there)| a == b && here.min.distance(there.min) < 3.0);
    texts.reverse();
    texts
}

fn assert_apart_and_on_screen(texts: &[(String, Rect)]) {
    let screen = input_without_window(SIZE).screen_rect.unwrap();
    for (i, (text, bounds)) in texts.iter().enumerate() {
        assert!(screen.contains_rect(*bounds), "{text} is at {bounds}");
        let overlapped = texts[..i].iter().find(|(_, other)| other.shrink(1.0).intersects(*bounds));
        assert_eq!(overlapped, None, "{text}");
    }
}

#[test]
fn the_fullest_scoreboard_fits_the_smallest_screen_and_nothing_overlaps() {
    let lobby = Lobby {
        standings: (0..16).map(|id| (id, Standing { wins: 99, frags: 9999 })).collect(),
        ballot: vec![Candidate { level: "W".repeat(24), votes: 16 }; 3],
    };
    let snapshot = Snapshot { outcome: Outcome::Finished, ..line_up(15, 1.0) };
    let texts = texts(&snapshot, &[], &HudOptions { lobby, ..HudOptions::default() });
    for end in ["…  (you)", "…  (watching)", "9999", "16 votes"] {
        assert!(texts.iter().any(|(text, _)| text.ends_with(end)), "{end}");
    }
    assert_apart_and_on_screen(&texts);
}

#[test]
fn name_tags_do_not_pile_up() {
    let tags = |snapshot| {
        let mut texts = texts(&snapshot, &[], &HudOptions::default());
        texts.retain(|(text, _)| text.contains("WWW"));
        assert_apart_and_on_screen(&texts);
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
    let texts = texts(&snapshot, &[death], &HudOptions::default());
    assert!(texts.iter().any(|(text, _)| text.starts_with("Fragged by 1W")));
    assert!(texts.iter().any(|(text, _)| text == "From 20 m, above you, with 70 health left"), "{texts:?}");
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
    let options = HudOptions { shows_scoreboard: true, ..HudOptions::default() };
    let count = |viewpoint| {
        let texts = texts_from(viewpoint, &snapshot, &events, &options);
        texts.iter().filter(|(text, _)| text.to_lowercase().contains("you")).count()
    };
    assert_eq!(
        (count(Viewpoint::Player { id: 0, aim: None }), count(Viewpoint::Spectating { id: 0 })),
        (4, 0)
    );
}

/// A run of Horde with one player, whose upgrades these are.
fn run(upgrades: Upgrades) -> Snapshot {
    let survivors = vec![SurvivorView { upgrades, ..SurvivorView::default() }];
    Snapshot {
        mode: ModeView::Horde(Box::new(HordeView { survivors, ..HordeView::default() })),
        ..line_up(1, 0.0)
    }
}

/// Horde has the most weapons and upgrades that rules allow, and the new ones have the widest titles.
fn fullest_rules() -> Level {
    let weapon = |i| {
        let (title, button) = (format!("{i:W<16}"), Button::WORDS[i % 3]);
        format!("[horde.weapons.w{i}]\ntitle = '{title}'\nbutton = '{button}'\ncooldown = 1\ndamage = 1\n")
    };
    let upgrade = |i| format!("[horde.upgrades.u{i}]\ntitle = '{i:W<24}'\ndescription = '{i:W<44}'\n");
    modded(&(4..MAX_WEAPONS).map(weapon).chain((17..200).map(upgrade)).collect::<String>())
}

fn with_keys() -> HudOptions {
    let weapon_keys = ["Left click", "Right click", "Middle click", "Right trigger"].map(str::to_owned);
    HudOptions {
        weapon_keys,
        choice_keys: ["1", "2", "D-pad right"].map(str::to_owned),
        ..HudOptions::default()
    }
}

const FIRST_PERSON: Viewpoint = Viewpoint::Player { id: 0, aim: None };

#[test]
fn any_number_of_weapons_and_the_widest_offer_fit_the_smallest_screen() {
    let (level, mut upgrades) = (fullest_rules(), Upgrades::default());
    upgrades.offer = [197, 198, 199].map(Id::new).to_vec();
    for count in [1, 5, 6, MAX_WEAPONS] {
        let mut snapshot = run(upgrades.clone());
        let slot = WeaponSlot { is_unlocked: true, ammo: 240, cooldown: 9 };
        snapshot.players[0].inventory.slots[MAX_WEAPONS - count..].fill(slot);
        let texts = texts_on(&level, FIRST_PERSON, [&snapshot; 2], &[], &with_keys());
        assert_apart_and_on_screen(&texts);
        assert_eq!(texts.iter().filter(|(text, _)| text.ends_with("240")).count(), count);
        for start in ["31W", "199W", "Right click"] {
            assert!(texts.iter().any(|(text, _)| text.starts_with(start)), "{start} with {count}");
        }
    }
}

#[test]
fn the_list_of_upgrades_counts_those_that_it_has_no_room_for() {
    let mut upgrades = Upgrades::default();
    (0..200).for_each(|index| upgrades.set_level(Id::new(index), 1));
    let options = HudOptions { shows_scoreboard: true, ..HudOptions::default() };
    let texts = texts_on(&fullest_rules(), FIRST_PERSON, [&run(upgrades); 2], &[], &options);
    assert_apart_and_on_screen(&texts);
    let names = texts.iter().flat_map(|(text, _)| text.split("     "));
    let listed = names.filter(|name| name.ends_with(" 1") && !name.starts_with("CHAIN")).count();
    assert!(texts.iter().any(|(text, _)| *text == format!("and {} more", 200 - listed)), "{texts:?}");
}

#[test]
fn a_new_weapon_is_announced_with_its_control_and_a_renumbered_one_is_not() {
    let unlocking = |slots: &[usize]| {
        let mut snapshot = run(Upgrades::default());
        slots.iter().for_each(|&slot| snapshot.players[0].inventory.slots[slot].is_unlocked = true);
        snapshot
    };
    let news = |before: &[usize], after: &[usize]| {
        let texts =
            texts_on(&modded(""), FIRST_PERSON, [&unlocking(before), &unlocking(after)], &[], &with_keys());
        texts.into_iter().map(|(text, _)| text).find(|text| text.contains('!'))
    };
    assert_eq!(news(&[3], &[1, 3]).as_deref(), Some("Rockets!   Right click"));
    assert_eq!(news(&[3], &[2]), None);
}
