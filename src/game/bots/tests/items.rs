//! Bots on levels with items, pads, teleporters and hurt zones.

use super::*;

const YARD: &str = "p -15 -1 -15  15 0 15\nf 0 0 0\nf 0 0 0\n";

fn events_of(more: &str, skills: &[Skill], seed: u64, seconds: f32) -> Vec<Event> {
    let mut run = BotGame::fight(&load_level(&format!("{YARD}{more}")), skills, seed);
    let tick = |_| {
        run.tick();
        run.events.clone()
    };
    (0..ticks(seconds)).flat_map(tick).collect()
}

/// What a bot on its own does, up to and with its first pick-up.
fn way_to_item(more: &str, skill: Skill, seed: u64) -> Option<Vec<Event>> {
    let events = events_of(more, &[skill], seed, 9.0);
    let end = events.iter().position(|event| matches!(event, Event::PickedUp { .. }))?;
    Some(events[..=end].to_vec())
}

fn is_hurt(event: &Event) -> bool {
    matches!(event, Event::Hurt { .. } | Event::Died { .. })
}

#[test]
fn a_bot_takes_what_it_needs_and_passes_what_it_does_not() {
    let way = way_to_item("item health 2 0 0\nitem grenades 0 0 -12\nitem armour 0 0 12", Skill::Easy, 0);
    assert!(
        matches!(way.as_deref(), Some([Event::PickedUp { kind, .. }]) if rules().items.name_of(*kind) == "armour"),
        "{way:?}"
    );
}

#[test]
fn a_bot_rides_a_pad_or_a_teleporter_over_the_void() {
    for (ride, seed) in ["pad", "teleport"].into_iter().flat_map(|ride| (0..4).map(move |seed| (ride, seed)))
    {
        let more = format!("p 35 3 -4  43 4 4\nitem megahealth 41 4 2\n{ride} -9 0 {seed}  37 4 0");
        let way = way_to_item(&more, Skill::Easy, seed).expect(&more);
        assert!(!way.iter().any(is_hurt), "{more}: {way:?}");
    }
}

#[test]
fn a_bot_goes_round_a_hurt_zone_and_a_pad_that_is_in_its_way() {
    for obstacle in ["hurt -9 0 4  9 1 7", "pad 0 0 6  0 0 -12"] {
        let way = way_to_item(&format!("item armour 0 0 12\n{obstacle}"), Skill::Normal, 0);
        assert_eq!(way.map(|way| way.len()), Some(1), "{obstacle}");
    }
}

#[test]
fn a_bot_walks_up_ramps_and_stairs_however_they_are_turned() {
    for (form, run) in [("ramp", 8.0), ("ramp", 4.0), ("stairs", 8.0), ("stairs", 2.0)] {
        for yaw in [0.0_f32, 30.0, 90.0, 200.0] {
            let at = |along: f32| Vec3::new(0.0, 0.0, -along).rotate_y(-yaw.to_radians());
            let block = |centre: Vec3, half: Vec3| {
                format!("{} {} yaw={yaw}deg", words(centre - half), words((centre + half).with_y(4.0)))
            };
            let climb = block(at(10.0 - run / 2.0), Vec3::new(1.5, 0.0, run / 2.0));
            let (top, item) = (block(at(12.0), Vec3::new(2.0, 0.0, 2.0)), words(at(12.0).with_y(4.0)));
            let more = format!("{form} {climb} rise=-z\np {top}\nitem armour {item}");
            assert_eq!(way_to_item(&more, Skill::Easy, 0).map(|way| way.len()), Some(1), "{more}");
        }
    }
}

#[test]
fn all_but_an_easy_bot_rocket_jump_to_a_perch() {
    for (seed, height) in (0..).zip([2.5, 4.0, 5.0, 6.0]) {
        let more = format!("p 8 0 8  11 {height} 11\nitem megahealth 9.5 {height} 9.5");
        assert_eq!(way_to_item(&more, Skill::Easy, seed), None);
        for skill in [Skill::Normal, Skill::Hard] {
            let way = way_to_item(&more, skill, seed).expect(&more);
            assert_eq!(way.iter().filter(|event| is_hurt(event)).count(), 1, "{more}: {way:?}");
        }
    }
}

#[test]
fn a_bot_rails_what_is_far_and_throws_grenades_at_what_is_near_and_hits() {
    for (distance, expected) in [(25.0, "rail"), (9.0, "grenade")] {
        let islands =
            format!("p -1.5 -1 -1.5  1.5 0 1.5\np -1 -5 -{}  1 0 -{}\n", distance + 1.0, distance - 0.3);
        let text = format!("{islands}f 0 0 0\nf 0 0 -{distance}\nitem rail 0 0 0\nitem grenades 0 0 0");
        let mut run = BotGame::fight(&load_level(&text), &[Skill::Hard, Skill::Dummy], 0);
        // Its first tick comes before it has picked anything up.
        run.game.step(&[]);
        run.snapshot = run.game.snapshot();
        let mut fired = Vec::new();
        while run.frags(0) == 0 && run.snapshot.tick < ticks(6.0) && run.snapshot.players[1].health == 125 {
            run.tick();
            fired.extend(run.events.iter().filter_map(|event| match *event {
                Event::Fired { weapon, .. } => Some(rules().fighters.weapons.name_of(weapon)),
                _ => None,
            }));
        }
        assert_eq!((fired, run.snapshot.players[1].health), (vec![expected], 25));
    }
}

#[test]
fn in_every_arena_bots_take_every_item_and_few_die_as_they_spawn() {
    for name in ARENAS {
        let loaded = load_built_in(name);
        let triggers = &loaded.level.triggers;
        let (mut deaths, mut early, mut unforced, mut taken) = (0, 0, 0, vec![0; triggers.items.len()]);
        for seed in 0..scaled(2, 20) {
            let (mut run, mut spawned) = (BotGame::fight(&loaded, &[Skill::Normal; 8], seed), [0; 8]);
            for tick in 0..ticks(180.0) {
                run.tick();
                for event in &run.events {
                    match *event {
                        Event::Spawned { who, .. } => spawned[usize::from(who)] = tick,
                        Event::Died { victim, by, fell, .. } => {
                            deaths += 1;
                            early += u32::from(tick - spawned[usize::from(victim)] < ticks(2.0));
                            unforced += u32::from(fell && by == victim);
                        }
                        Event::PickedUp { at, .. } => {
                            let item = triggers.items.iter().position(|it| it.position.distance(at) < 1.0);
                            taken[item.unwrap()] += 1;
                        }
                        _ => {}
                    }
                }
            }
        }
        println!("{name}: {deaths} deaths, {early} early, {unforced} unforced falls; taken {taken:?}");
        assert!(taken.len() >= 8 && !taken.contains(&0));
        assert!(early * 20 < deaths && unforced * 10 < deaths);
    }
}
