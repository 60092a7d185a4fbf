//! Transfers on slow links.

use std::rc::Rc;

use super::relay::{Bottleneck, Conditions, LOSSY, PERFECT, Relay};
use super::*;
use crate::game::TICK;

const LEVEL_BYTES: usize = 1 << 20;

#[derive(Debug)]
struct Joins {
    /// The bytes that were sent, over those of the level. It is the worst of the joiners'.
    overhead: f32,
    /// The share of the link that carried the level.
    efficiency: f32,
    /// In seconds.
    longest_queue: f32,
}

/// The joiners come a second apart, while one guest plays.
fn join_through(link: &Rc<Bottleneck>, conditions: Conditions, joiners: usize) -> Joins {
    let mut host =
        Host::sending(&Shareable::of(&[("a.level", FLOOR.as_bytes()), ("b", &noise(LEVEL_BYTES, 1))]));
    let mut relays =
        Vec::from_iter((0..=joiners).map(|seed| Relay::new(host.server.address(), PERFECT, seed as u64)));
    let mut player = connect(relays[0].address(), None, |_| (host.step(), relays[0].step()).0).unwrap();
    let mut connectors =
        Vec::from_iter(relays[1..].iter().map(|it| call(&it.address().to_string(), "", None).ok()));
    for relay in &mut relays {
        (relay.bottleneck, relay.conditions) = (Some(link.clone()), conditions);
    }
    let (mut ticks, mut longest_queue, mut overhead) = (-180, 0.0_f32, 0.0_f32);
    while connectors.iter().any(Option::is_some) {
        for (index, slot) in
            connectors.iter_mut().enumerate().filter(|&(index, _)| ticks >= 60 * index as i32)
        {
            let Some(connector) = slot else { continue };
            while connector.is_busy() {
                std::thread::sleep(Duration::from_millis(1));
            }
            if connector.poll(TICK_TIME).unwrap().is_some() {
                (*slot, overhead) =
                    (None, overhead.max(relays[index + 1].bytes_down() as f32 / LEVEL_BYTES as f32));
            }
        }
        host.run(1, &mut [&mut player], forward());
        relays.iter_mut().for_each(Relay::step);
        link.step();
        (ticks, longest_queue) = (ticks + 1, longest_queue.max(link.backlog.get()));
    }
    let efficiency = (joiners * LEVEL_BYTES * 8) as f32 / (link.bits_per_second * ticks as f32 * TICK);
    Joins { overhead, efficiency, longest_queue }
}

#[test]
fn transfers_fill_a_slow_link_but_not_its_queue() {
    for (megabits, delay, joiners) in
        [(2.0, 0.02, 1), (1.0, 0.0, 1), (2.0, 0.1, 1), (2.0, 0.02, 3), (8.0, 0.02, 3)]
    {
        let joins =
            join_through(&Bottleneck::new(megabits * 1e6, 1.0), Conditions { delay, ..PERFECT }, joiners);
        println!("{megabits} Mbit/s, {delay} s each way, {joiners} joining: {joins:?}");
        assert!(joins.overhead < 1.2 && joins.efficiency > 0.5 && joins.longest_queue < 0.12, "{joins:?}");
    }
}

#[test]
fn a_transfer_keeps_its_pace_through_noise_and_slows_for_a_short_queue() {
    for (queue, conditions) in [(1.0, LOSSY), (0.03, Conditions { delay: 0.02, ..PERFECT })] {
        let joins = join_through(&Bottleneck::new(2e6, queue), conditions, 1);
        println!("a queue of {queue} s: {joins:?}");
        assert!(joins.overhead < 1.35 && joins.efficiency > 0.4, "{joins:?}");
    }
}
