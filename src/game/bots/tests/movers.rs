//! Bots on a level whose only routes are a door, a button and a lift.

use super::*;

/// From each start in turn, to an item beside each other start.
#[test]
fn a_bot_gets_from_every_start_to_an_item_at_every_other() {
    let (works, starts) = WORKS.split_at(WORKS.find("f -22").unwrap());
    let places: Vec<_> = starts.lines().map(|line| &line[2..]).collect();
    for (from, to) in
        places.iter().flat_map(|from| places.iter().map(move |to| (from, to))).filter(|(a, b)| a != b)
    {
        let loaded = load_level(&format!("{works}f {from}\nf {from}\nitem megahealth {to}"));
        assert_eq!(loaded.navigation().problems(&loaded.level), [], "{from} to {to}");
        for (skill, seed) in [Skill::Easy, Skill::Hard].into_iter().zip(0..) {
            let mut run = BotGame::fight(&loaded, &[skill], seed);
            let is_taken = (0..ticks(60.0)).any(|_| {
                run.tick();
                run.events.iter().any(|event| matches!(event, Event::PickedUp { .. }))
            });
            assert!(is_taken, "{skill:?} from {from} to {to} is at {}", run.snapshot.players[0].position);
        }
    }
}

#[test]
fn a_bot_shoots_a_button_that_it_cannot_touch() {
    let text = WORKS.replace("button 5 1.2 5", "button 5 8 5").replace("\nf ", "\n# ")
        + "f -22 0 0\nitem megahealth 12 0 0";
    let mut run = BotGame::fight(&load_level(&text), &[Skill::Normal], 1);
    let is_through = (0..ticks(60.0)).any(|_| {
        run.tick();
        run.snapshot.players[0].position.x > 7.0
    });
    assert!(is_through, "it is at {}", run.snapshot.players[0].position);
}
