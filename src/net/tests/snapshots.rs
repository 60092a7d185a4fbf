//! Delta snapshots.

use std::collections::BTreeMap;

use super::relay::{LOSSY, Relay};
use super::*;
use crate::game::testing::rocket;
use crate::net::channels::MAX_PAYLOAD;
use crate::protocol::Message;

/// Moves a stream of rockets on by a tick: the oldest five explode, and five are fired.
fn fly(rockets: &mut Vec<Projectile>, count: usize, random: &mut Random) {
    rockets.drain(..rockets.len().min(5));
    while rockets.len() < count {
        rockets.push(rocket(15, random.in_cube(100.0), random.in_cube(1.0)));
    }
    for rocket in rockets {
        rocket.position += rocket.direction() * 0.47;
    }
}

#[test]
fn a_thousand_rockets_cross_a_lossy_network_exactly() {
    let (mut host, mut random, mut sent) = (Host::plain(), Random::new(0, 0), BTreeMap::new());
    let mut relay = Relay::new(host.server.address(), LOSSY, 3);
    let mut step = |relay: &mut Relay| {
        fly(&mut host.extra_rockets, 1000, &mut random);
        host.step();
        relay.step();
        sent.insert(host.snapshot.tick, protocol::Snapshot::from(&host.snapshot));
    };
    let mut remote = connect(relay.address(), None, |_| step(&mut relay)).unwrap();
    for _ in 0..60 {
        remote.step(Command::default()).unwrap();
        step(&mut relay);
        assert_eq!(shown(&remote).projectiles.len(), 1000);
    }

    let (client, before, mut updates) = (remote.client(), relay.bytes_down(), Vec::new());
    for _ in 0..600 {
        client.receive(TICK_TIME).unwrap();
        client.send_commands(0, &[]);
        updates.append(&mut client.game.received.updates);
        step(&mut relay);
    }
    let (full, each) = (updates[0].snapshot.encoded_len(), (relay.bytes_down() - before) / 200);
    // A snapshot needs all of its dozen fragments, so 5% loss takes about half of the snapshots.
    println!("{} of 200 snapshots arrived, at {each} bytes each; a full one has {full}", updates.len());
    assert!(
        updates.len() > 80
            && full > 15 * MAX_PAYLOAD
            && each < full * 3 / 4
            && relay.largest() <= MAX_UNFRAGMENTED
    );
    assert!(
        updates
            .iter()
            .all(|update| update.baseline_tick > 0 && update.snapshot == sent[&update.snapshot.tick])
    );
}

#[test]
fn a_client_is_sent_a_full_snapshot_until_it_acknowledges_a_recent_one() {
    let mut host = Host::plain();
    let mut remote = host.join();
    let client = remote.client();
    let mut baseline_after = |ticks, acknowledges| {
        for _ in 0..ticks {
            host.step();
            client.receive(TICK_TIME).unwrap();
            if acknowledges {
                client.send_commands(0, &[]);
            }
        }
        let update = client.game.received.updates.last().unwrap();
        (update.baseline_tick > 0).then(|| update.snapshot.tick - update.baseline_tick)
    };
    assert_eq!(baseline_after(30, false), None);
    assert_eq!(baseline_after(30, true), Some(3));
    assert_eq!(baseline_after(30, false), Some(30));
    assert_eq!(baseline_after(90, false), None);
    assert_eq!(baseline_after(30, true), Some(3));
}
