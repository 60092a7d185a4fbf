//! A match in which a mod fills every limit.

use super::relay::{LOSSY, Relay};
use super::*;
use crate::game::testing::{FAR_FLOOR, barrage, load_modded};
use crate::game::{MAX_COSMETIC_EVENTS, MAX_MATCH_PROJECTILES, ticks};
use crate::rules::extremes::BARRAGE;

#[test]
fn a_guest_stays_connected_and_in_step_through_a_barrage_and_an_outage() {
    let limits = MatchRules { frags: 1000, ..MatchRules::DEFAULT };
    let mut host = Host::new(load_modded(FAR_FLOOR, BARRAGE), 15, None, limits);
    let mut relay = Relay::new(host.server.address(), LOSSY, 1);
    let mut guest = connect(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    let (mut most_events, mut most_shown) = (0, 0);
    for (seconds, loss, is_firing) in [(3, 0.05, true), (4, 1.0, true), (2, 0.05, true), (3, 0.05, false)] {
        relay.conditions.loss = loss;
        let before = relay.bytes_down();
        for _ in 0..ticks(seconds as f32) {
            let tick = host.snapshot.tick;
            let command = |id| if is_firing { barrage(id, tick) } else { Command::default() };
            guest.step(command(guest.me())).unwrap();
            host.step_with((0..15).map(|id| (id, command(id))).collect());
            relay.step();
            most_events = most_events.max(host.events.len());
            most_shown = most_shown.max(shown(&guest).projectiles.len());
        }
        println!("{} bytes a second at a loss of {loss}", (relay.bytes_down() - before) / seconds);
        assert_eq!(host.disconnects, [""; 0]);
    }
    assert!(
        most_events >= MAX_COSMETIC_EVENTS && most_shown >= MAX_MATCH_PROJECTILES,
        "{most_events} {most_shown}"
    );
    assert!(relay.largest() <= MAX_UNFRAGMENTED);

    let standings = |snapshot: &Snapshot| {
        snapshot.players.iter().map(|it| (it.id, it.health, it.score)).collect::<Vec<_>>()
    };
    assert_eq!(standings(shown(&guest)), standings(&host.snapshot));
    assert!(own_position(&guest).distance(host.position(&guest)) < 0.01);
}
