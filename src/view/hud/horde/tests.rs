//! What the HUD of a run says, and that it fits. The tests bring their own definitions, so that tuning does not change them.

use egui::Shape;
use glam::Vec3;

use super::{card_rects, reroll_rect};
use crate::game::{
    EliteEvent, EliteView, Event, Hazard, HordeView, ModeView, Outcome, PlayerView, Snapshot, Stampede,
    SurvivorView, WeaponSlot, ticks,
};
use crate::rules::{HordeRules, Id, MAX_WEAPONS, Ruleset, UpgradeId};
use crate::view::hud::testing::{SIZES, TestHud, most_weapons};

const RULES: &str = "
    [horde]
    rerolls = 2
    aloft = { after = 4, distance = 3, attack = 'kite' }
    [horde.weapons]
    popgun = { cooldown = 1, damage = 1 }
    mortar = { cooldown = 2, damage = 5, blast_radius = 3, boost = { damage = 100, radius = 3 } }
    [horde.upgrades]
    oil = { description = 'Slick', rarity = 'rare', levels = 3, modifiers = [{ stat = 'fire_rate', scale = 0.2 }, { stat = 'health', add = -5 }] }
    cork = { needs = 'popgun', modifiers = [{ stat = 'count', add = 1 }] }
    mortar = { needs = 'popgun', gives = 'mortar', requires = ['oil', 'cork'], from_level = 9 }
    [horde.enemies]
    hole = { rank = 'warren', height = 4, speed = 1, brood = { births = 1, grows_into = 'hill' } }
    hill = { rank = 'warren', height = 8, speed = 1, brood = { births = 1 } }
    ogre = { rank = 'boss', height = 9, speed = 1, fury = 60, phases = [{ health = 1 }, { health = 0.5 }] }
    [horde.attacks]
    rock = { warning = 1, radius = 3 }
    ring = { kind = 'shockwave', warning = 1, radius = 0.5, speed = 20, range = 50 }
    rush = { kind = 'charge', warning = 1, radius = 2 }
    kite = {}
    [horde.schedule]
    parade = { banner = 'A parade!' }
";

/// Player 0 is alone at the origin, with no weapon.
fn start(rules: &str) -> TestHud {
    let view = HordeView { survivors: vec![SurvivorView::default()], ..HordeView::default() };
    let players = vec![PlayerView { health: 70, ..PlayerView::default() }];
    TestHud::new(rules, Snapshot { players, mode: ModeView::Horde(Box::new(view)), ..Snapshot::default() })
}

fn view(hud: &mut TestHud) -> &mut HordeView {
    let ModeView::Horde(view) = &mut hud.snapshot.mode else { unreachable!() };
    view
}

fn me(hud: &mut TestHud) -> &mut SurvivorView {
    &mut view(hud).survivors[0]
}

fn rules(hud: &TestHud) -> &HordeRules {
    &hud.level.rules.horde
}

fn upgrade(hud: &TestHud, name: &str) -> UpgradeId {
    rules(hud).upgrades.id_of(name).unwrap()
}

fn give(hud: &mut TestHud, weapon: &str) {
    let weapon = rules(hud).weapons.id_of(weapon).unwrap();
    hud.snapshot.players[0].inventory.slot_mut(weapon).is_unlocked = true;
}

fn take(hud: &mut TestHud, name: &str, level: u8) {
    let upgrade = upgrade(hud, name);
    me(hud).upgrades.set_level(upgrade, level);
}

fn offer(hud: &mut TestHud, names: &[&str]) {
    me(hud).upgrades.offer = names.iter().map(|name| upgrade(hud, name)).collect();
}

fn add_elite(hud: &mut TestHud, name: &str, position: Vec3, health: f32) {
    let (kind, id) = (rules(hud).enemies.id_of(name).unwrap(), view(hud).elites.len() as u16);
    view(hud).elites.push(EliteView { id, kind, position, health, ..EliteView::default() });
}

fn hazard(hud: &TestHud, name: &str, [from, to]: [Vec3; 2], seconds: f32) -> Hazard {
    Hazard {
        attack: rules(hud).attacks.id_of(name).unwrap(),
        from,
        to,
        age: ticks(seconds),
        ..Hazard::default()
    }
}

fn add_warrens_all_round(hud: &mut TestHud, names: &[&str]) {
    for index in 0..36 {
        let position =
            glam::Quat::from_rotation_y(2.4 * index as f32) * Vec3::NEG_Z * (40.0 + 4.0 * index as f32);
        add_elite(hud, names[index % names.len()], position, if index % 4 == 0 { 0.6 } else { 1.0 });
    }
}

#[test]
fn a_card_says_what_it_is_what_it_does_and_where_it_leads_in_both_layouts() {
    let mut hud = start(RULES);
    give(&mut hud, "popgun");
    offer(&mut hud, &["oil", "mortar"]);
    (me(&mut hud).upgrades.owed, hud.size) = (4, [1280, 720]);
    for (is_paused, rest) in [(false, ["+4 more", "2 rerolls"]), (true, ["then 4 more", "Reroll (2 left) Q"])]
    {
        hud.options.is_paused_for_choice = is_paused;
        hud.assert_says(&["Oil", "RARE", "Slick", "+20% fire rate", "−5 health (drawback)"]);
        hud.assert_says(&[
            "Leads to Mortar: needs Cork, level 9",
            "EVOLUTION",
            "5 damage every 2 s",
            "Replaces Popgun",
        ]);
        hud.assert_says(&rest);
    }
    take(&mut hud, "cork", 1);
    (view(&mut hud).level, me(&mut hud).upgrades.rerolls_used) = (9, 2);
    assert!(hud.texts().iter().any(|(text, _)| text == "Leads to Mortar"));
    hud.assert_says(&["No rerolls left"]);
}

#[test]
fn the_large_cards_lie_in_the_rectangles_that_take_clicks() {
    let mut hud = start(RULES);
    offer(&mut hud, &["oil", "cork", "mortar"]);
    hud.options.is_paused_for_choice = true;
    for size in SIZES {
        hud.size = size;
        let texts = hud.assert_tidy();
        let rects = card_rects(hud.screen(), 3).into_iter().chain([reroll_rect(hud.screen())]);
        for (title, rect) in ["Oil", "Cork", "Mortar", "Reroll (2 left)"].into_iter().zip(rects) {
            assert!(hud.screen().contains_rect(rect));
            assert!(
                texts.iter().any(|(text, bounds)| text == title && rect.contains_rect(*bounds)),
                "{title}"
            );
        }
    }
}

#[test]
fn every_built_in_card_is_whole_on_an_ordinary_screen() {
    let mut hud = start("");
    ["ball", "rocket", "rail", "grenade"].into_iter().for_each(|weapon| give(&mut hud, weapon));
    hud.size = [1280, 720];
    let all: Vec<_> = rules(&hud).upgrades.iter().map(|(id, _)| id).collect();
    for three in all.chunks(3) {
        me(&mut hud).upgrades.offer = three.to_vec();
        for is_paused in [false, true] {
            hud.options.is_paused_for_choice = is_paused;
            let words = hud.words();
            assert!(!words.contains('…'), "{words}");
            for &id in three {
                assert!(words.contains(&rules(&hud).upgrades[id].description), "{words}");
            }
        }
    }
}

/// Each catalog is full, and each text is as long as it may be, in this letter.
fn fullest_rules(letter: &str) -> String {
    let text =
        |length: usize| format!("{} ", letter.repeat(5)).repeat(20).chars().take(length).collect::<String>();
    let (title, description) = (text(24), text(60));
    let modifiers =
        "{ stat = 'elite_damage', when = 'hurt', add = 999, scale = -0.5, weapons = ['w30', 'w31'] },"
            .repeat(8);
    let upgrade = |i| {
        let evolution = if i == 199 {
            "needs = 'w31'\ngives = 'w30'\nrequires = ['u195', 'u196', 'u197', 'u198']"
        } else {
            ""
        };
        format!(
            "[horde.upgrades.u{i}]\ntitle = '{title}'\ndescription = '{description}'\nlevels = 20\nfrom_level = 200\n\
            modifiers = [{modifiers}]\n{evolution}\n"
        )
    };
    let upgrades: String = (Ruleset::built_in().horde.upgrades.names().len()..200).map(upgrade).collect();
    format!(
        "[horde]\nrerolls = 100\n[horde.enemies.boss]\ntitle = '{title}'\n[horde.attacks.clod]\ntitle = '{}'\n\
        [horde.schedule.opening]\nbanner = '{}'\n{}{upgrades}",
        text(32),
        text(40),
        most_weapons("horde")
    )
}

#[test]
fn the_fullest_hud_fits_every_screen_in_either_direction_of_writing() {
    for (letter, sizes) in [("W", &SIZES[..]), ("ש", &SIZES[..1])] {
        let mut hud = start(&fullest_rules(letter));
        for id in 1..8 {
            hud.snapshot.players.push(PlayerView {
                id,
                health: 9,
                position: Vec3::Z,
                ..PlayerView::default()
            });
            view(&mut hud).survivors.push(SurvivorView { id, kills: 999_999, ..SurvivorView::default() });
        }
        hud.snapshot.players[0].inventory.slots =
            [WeaponSlot { is_unlocked: true, ammo: 240, cooldown: 9 }; MAX_WEAPONS];
        (0..190).for_each(|index| me(&mut hud).upgrades.set_level(Id::new(index), 20));
        offer(&mut hud, &["u197", "u198", "u199"]);
        add_warrens_all_round(&mut hud, &["burrow"]);
        (0..3).for_each(|_| add_elite(&mut hud, "boss", Vec3::Z * 50.0, 0.5));
        let rock = hazard(&hud, "clod", [Vec3::ZERO; 2], 0.1);
        let run = view(&mut hud);
        run.stampede = Some(Stampede { at: Vec3::X * 200.0, size: 200_000, starts_in: 3600 });
        (run.charging, run.crowd.count, run.level, run.tally.score) = (200_000, 200_000, 199, u32::MAX);
        (run.hazards, run.survivors[0].upgrades.owed, run.survivors[0].chain) = (vec![rock], 255, 999_999);
        hud.tick(&[Event::Announced { arrival: Id::new(0) }]);
        hud.options.teaches = true;
        for &size in sizes {
            for flags in [(false, false), (true, false), (false, true)] {
                (hud.options.shows_scoreboard, hud.options.is_paused_for_choice) = flags;
                hud.size = size;
                let ammo = hud.assert_tidy().iter().filter(|(text, _)| text == "240").count();
                assert!(ammo == MAX_WEAPONS || ammo == 0 && hud.options.is_paused_for_choice, "{ammo}");
            }
        }
    }
}

#[test]
fn a_card_that_is_cut_short_keeps_its_drawback_and_counts_the_rest() {
    let modifiers = "{ stat = 'damage', add = 1, scale = 1 },".repeat(7) + "{ stat = 'health', add = -9 }";
    let mut hud = start(&format!("[horde.upgrades.long]\nmodifiers = [{modifiers}]"));
    offer(&mut hud, &["long"]);
    let shown = hud.texts().iter().filter(|(text, _)| text.ends_with(" damage")).count();
    hud.assert_says(&["−9 health (drawback)", &format!("and {} more", 14 - shown)]);
}

#[test]
fn the_build_lists_recipes_and_upgrades_and_counts_those_that_it_has_no_room_for() {
    let mut hud = start(RULES);
    give(&mut hud, "popgun");
    take(&mut hud, "oil", 2);
    hud.options.shows_scoreboard = true;
    hud.assert_says(&["Popgun Mortar Oil Cork Level 9 2 Oil"]);

    let mut hud = start(&fullest_rules("W"));
    (100..199).for_each(|index| me(&mut hud).upgrades.set_level(Id::new(index), 17));
    hud.options.shows_scoreboard = true;
    let listed = hud.texts().iter().filter(|(text, _)| text == "17").count();
    hud.assert_says(&[&format!("+{}", 99 - listed)]);
}

#[test]
fn thirty_six_warrens_are_counted_and_only_a_few_are_marked_the_nearest_among_them() {
    let mut hud = start(RULES);
    add_warrens_all_round(&mut hud, &["hole", "hill"]);
    hud.size = [1280, 720];
    hud.assert_says(&["36 warrens", "40 m", "44 m"]);
    let markers = hud.assert_tidy().iter().filter(|(text, _)| text.ends_with(" m")).count();
    assert!((4..=6).contains(&markers), "{markers}");
}

#[test]
fn a_marker_for_a_warren_out_of_sight_is_on_its_side() {
    for (position, side) in
        [(Vec3::X, egui::Vec2::RIGHT), (Vec3::NEG_X, egui::Vec2::LEFT), (Vec3::Z, egui::Vec2::DOWN)]
    {
        let mut hud = start(RULES);
        add_elite(&mut hud, "hole", position * 77.0, 1.0);
        let (_, bounds) = hud.texts().into_iter().find(|(text, _)| text == "77 m").unwrap();
        assert!((bounds.center() - hud.screen().center()).normalized().dot(side) > 0.95, "{bounds}");
        assert!(!hud.screen().shrink(60.0).contains(bounds.center()), "{bounds} is not at the edge");
    }
}

#[test]
fn a_stampede_is_announced_with_its_size_countdown_and_direction() {
    let mut hud = start(RULES);
    for (at, side) in
        [(Vec3::NEG_Z, "ahead"), (Vec3::X, "to the right"), (Vec3::Z, "behind"), (Vec3::NEG_X, "to the left")]
    {
        view(&mut hud).stampede = Some(Stampede { at: at * 60.0, size: 2500, starts_in: ticks(2.2) });
        hud.assert_says(&[&format!("STAMPEDE IN 3 2,500 bunnies, 60 m {side}")]);
    }
}

#[test]
fn a_boss_has_a_bar_with_its_phase_and_fury() {
    let mut hud = start(RULES);
    add_elite(&mut hud, "ogre", Vec3::NEG_Z * 30.0, 0.4);
    assert!(hud.words().contains("PHASE 1/2 Ogre") && !hud.words().contains("FURIOUS"));
    let boss = &mut view(&mut hud).elites[0];
    (boss.phase, boss.age) = (1, ticks(60.0));
    hud.assert_says(&["FURIOUS   PHASE 2/2 Ogre"]);
}

#[test]
fn the_newest_news_has_a_banner_for_a_while_and_a_warren_or_a_friend_has_none() {
    let mut hud = start(RULES);
    let elite =
        |name, what| Event::Elite { kind: rules(&hud).enemies.id_of(name).unwrap(), what, at: Vec3::ZERO };
    let unheard =
        [elite("hole", EliteEvent::Arrived), Event::Upgraded { who: 1, upgrade: upgrade(&hud, "mortar") }];
    let news = [
        (Event::Announced { arrival: rules(&hud).schedule.id_of("parade").unwrap() }, "A parade!"),
        (elite("ogre", EliteEvent::Arrived), "Ogre is here!"),
        (elite("ogre", EliteEvent::Enraged), "Ogre is furious!"),
        (Event::Upgraded { who: 0, upgrade: upgrade(&hud, "mortar") }, "Evolved: Mortar"),
    ];
    let quiet = hud.words();
    for (event, text) in news {
        hud.tick(&[event]);
        hud.assert_says(&[text]);
    }
    hud.wait(4.0);
    hud.tick(&unheard);
    assert_eq!(hud.words(), quiet);
}

#[test]
fn a_hazard_gets_the_advice_that_escapes_it() {
    let mut hud = start(RULES);
    let (ahead, here) = (Vec3::NEG_Z * 30.0, Vec3::ZERO);
    let following = |name, player| Hazard { follows: Some(player), ..hazard(&hud, name, [here; 2], 0.5) };
    let cases = [
        (hazard(&hud, "rock", [ahead, Vec3::X], 0.5), Some("Dodge! Rock")),
        (hazard(&hud, "rock", [ahead, Vec3::Z * 5.0], 0.5), Some("Look out! Rock")),
        (hazard(&hud, "rock", [ahead, Vec3::NEG_Z * 5.0], 0.5), None),
        (hazard(&hud, "rock", [ahead, Vec3::Z * 20.0], 0.5), None),
        (hazard(&hud, "rush", [-ahead, ahead], 0.5), Some("Dodge! Rush")),
        (hazard(&hud, "ring", [ahead; 2], 1.0), Some("Get ready to jump")),
        (hazard(&hud, "ring", [ahead; 2], 2.1), Some("Jump! Ring")),
        (hazard(&hud, "ring", [ahead; 2], 2.7), None),
        (hazard(&hud, "ring", [ahead * 2.0; 2], 3.4), None),
        (following("rock", 0), Some("Move on!")),
        (following("kite", 0), Some("Come down! Kite")),
        (following("kite", 1), None),
    ];
    let quiet = hud.words();
    for (hazard, advice) in cases {
        view(&mut hud).hazards = vec![hazard];
        match advice {
            Some(advice) => hud.assert_says(&[advice]),
            None => assert_eq!(hud.words(), quiet, "{hazard:?}"),
        }
    }
    view(&mut hud).hazards = cases.map(|(hazard, _)| hazard).into();
    hud.assert_says(&["Jump!"]);
}

#[test]
fn only_my_hit_on_a_weak_point_rings_the_crosshair() {
    let is_ringed = |by, is_weak_point| {
        let mut hud = start(RULES);
        hud.tick(&[Event::EliteHit { by, at: Vec3::ZERO, is_weak_point }]);
        hud.shapes()
            .iter()
            .any(|shape| matches!(shape, Shape::Circle(ring) if ring.center == hud.screen().center()))
    };
    assert_eq!([is_ringed(0, true), is_ringed(0, false), is_ringed(1, true)], [true, false, false]);
}

#[test]
fn a_victory_has_a_banner_for_five_seconds_and_a_loss_has_nothing() {
    let mut hud = start(RULES);
    (hud.snapshot.outcome, view(&mut hud).tally.kills) = (Outcome::Lost, 123_456);
    hud.wait(1.0);
    assert_eq!(hud.words(), "");
    hud.snapshot.outcome = Outcome::Won;
    hud.wait(1.0);
    assert_eq!(hud.words(), "VICTORY! 123,456 bunnies popped");
    hud.wait(4.1);
    assert_eq!(hud.words(), "");
}

#[test]
fn each_lesson_goes_when_it_is_done_and_names_the_players_keys() {
    let mut hud = start(RULES);
    add_elite(&mut hud, "hole", Vec3::NEG_Z * 30.0, 1.0);
    hud.wait(5.0);
    assert!(!hud.words().contains("Move"));
    hud.options.teaches = true;
    let mut expect_after = |deed: fn(&mut TestHud), lesson: &str| {
        deed(&mut hud);
        hud.wait(4.5);
        hud.assert_says(&[lesson]);
        hud.assert_tidy();
    };
    expect_after(|_| {}, "Move with [Z Q S D], and fire with [Left click]");
    expect_after(|hud| (me(hud).kills, me(hud).records.top_speed) = (1, 10.0), "bull's-eye");
    expect_after(|hud| me(hud).records.weak_point_hits = 1, "Run near carrots");
    expect_after(|hud| offer(hud, &["oil"]), "Take a card with [1] [2] [D-pad right]");
    expect_after(|hud| take(hud, "oil", 1), "keep jumping with [Space]");
    expect_after(|hud| give(hud, "mortar"), "Strafe-jump");
    expect_after(|hud| me(hud).records.top_speed = 13.0, "Rocket jump");
    expect_after(
        |hud| view(hud).stampede = Some(Stampede { at: Vec3::X, size: 9, starts_in: 9 }),
        "stampede's way",
    );
    expect_after(|hud| view(hud).stampede = None, "Rocket jump");
    assert!(!hud.tutorial.is_finished());
    me(&mut hud).records.rocket_jumps = 1;
    hud.wait(2.0);
    assert!(hud.tutorial.is_finished() && !hud.words().contains("jump"));
}

#[test]
fn lessons_that_are_ignored_go_too_and_rocket_jumps_need_a_weapon_that_boosts() {
    let mut hud = start(RULES);
    give(&mut hud, "popgun");
    hud.options.teaches = true;
    let quiet = hud.words();
    hud.wait(50.0);
    hud.assert_says(&["Strafe-jump"]);
    hud.wait(11.0);
    assert_eq!(hud.words(), quiet);
}
