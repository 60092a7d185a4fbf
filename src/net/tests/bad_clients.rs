//! What a broken or dishonest client can do to a server.

use super::*;
use crate::net::channels::ChannelMessage;
use crate::net::command_queue::CommandQueue;
use crate::protocol::{ClientMessage, Commands, Message};

/// Returns why the sender was dropped, if it was, and checks that another client was unaffected.
fn disconnects_after(mut misbehave: impl FnMut(&mut Remote)) -> Vec<String> {
    let mut host = Host::plain();
    let (mut sender, mut bystander) = (host.join(), host.join());
    let start = host.position(&bystander);
    for _ in 0..120 {
        misbehave(&mut sender);
        host.run(1, &mut [&mut bystander], forward());
        assert!(bystander.correction().is_none_or(|metres| metres == 0.0));
    }
    assert!(host.position(&bystander).distance(start) > 15.0);
    assert_eq!(sender.step(forward()).is_ok(), host.disconnects.is_empty());
    host.disconnects
}

fn send_raw(client: &mut Remote, message: Vec<u8>) {
    let transport = &mut client.client().transport;
    transport.channels.0.send_message(ClientMessage::CHANNEL, message);
    for packet in &transport.channels.0.get_packets_to_send() {
        transport.send_packet(packet);
    }
}

#[test]
fn a_malformed_message_costs_its_sender_the_connection() {
    let play = |first_command, count| {
        let commands = Commands::new(&vec![(0, forward()); count]);
        ClientMessage { is_ready: true, first_command, commands, ..Default::default() }.encode_to_vec()
    };
    for message in [vec![0x22, 9], vec![0xff; 9], vec![0, 0], play(1, 17), play(u32::MAX, 2)] {
        let reasons = disconnects_after(|client| send_raw(client, message.clone()));
        assert_eq!(reasons, ["was dropped: it sent a malformed message"]);
    }
    let reasons = disconnects_after(|client| client.client().transport.send_packet(&[9, 9, 9]));
    assert_eq!(reasons, ["was dropped: it sent a malformed message"]);
}

#[test]
fn an_oversized_message_costs_its_sender_the_connection() {
    let reasons = disconnects_after(|client| send_raw(client, vec![0; 3000]));
    assert_eq!(reasons, ["was dropped: it sent an oversized message"]);
    // A forged slice, with index 9 and a slice count of 2.
    let slice = [&[3, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    let reasons = disconnects_after(|client| client.client().transport.send_packet(&slice));
    assert_eq!(reasons, ["was dropped: it sent an oversized message"]);
}

#[test]
fn a_flood_costs_its_sender_the_connection() {
    let reasons = disconnects_after(|client| {
        (0..40).for_each(|_| client.client().transport.send(&ClientMessage::default()))
    });
    assert_eq!(reasons, ["was dropped: it sent too many messages"]);
}

#[test]
fn junk_that_anyone_could_have_forged_is_ignored() {
    let mut random = Random::new(4, 0);
    let mut prefixes = (0..=u8::MAX).cycle();
    let reasons = disconnects_after(|client| {
        for prefix in prefixes.by_ref().take(8) {
            for length in [1, 18, 24, 40, 1078] {
                let noise = (1..length).map(|_| random.below(256) as u8);
                client.client().transport.link.send(&[prefix].into_iter().chain(noise).collect::<Vec<_>>());
            }
        }
    });
    assert!(reasons.is_empty());
}

#[test]
fn a_host_that_stalls_does_not_take_the_backlog_for_a_flood() {
    let mut host = Host::plain();
    let mut client = host.join();
    for _ in 0..500 {
        client.step(forward()).unwrap();
    }
    host.run(60, &mut [&mut client], forward());
    assert!(host.disconnects.is_empty());
}

#[test]
fn sending_commands_faster_gives_no_speed() {
    let mut host = Host::plain();
    let (mut honest, mut fast) = (host.join(), host.join());
    host.run(60, &mut [&mut honest, &mut fast], Command::default());
    for _ in 0..600 {
        for _ in 0..2 {
            fast.step(forward()).unwrap();
        }
        host.run(1, &mut [&mut honest, &mut fast], forward());
    }
    let [honest, fast] = [&honest, &fast].map(|client| -host.position(client).z);
    assert!(honest > 90.0 && fast < honest + 1.0, "{honest} m and {fast} m");
}

#[test]
fn however_commands_are_timed_a_fighter_never_moves_more_often_than_the_server_ticks() {
    for seed in 0..50 {
        let (mut random, mut queue) = (Random::new(seed, 0), CommandQueue::default());
        let (send_chance, mut sent, mut moves) = (random.between(0.01, 1.0), 1, 0);
        for tick in 1..=600 {
            if random.chance(send_chance) {
                queue.add(sent, [forward(); 16]);
                sent += 16;
            }
            moves += queue.take(Command::default()).len();
            assert!((tick.max(20) - 20..=tick).contains(&moves));
        }
    }
}

/// Returns how many seconds a client that is never ready keeps its seat.
fn seconds_of_lurking(level_bytes: usize) -> u32 {
    let mut host = Host::sending(&Shareable::of(&[("a.level", &noise(level_bytes, 1))]));
    let mut lurker = Lurker::connect(host.server.address(), "Lurker", || host.step());
    let ticks = (0..crate::game::ticks(200.0)).find(|_| {
        lurker.step();
        host.step();
        !host.disconnects.is_empty()
    });
    assert_eq!(host.disconnects, ["was dropped: it took too long to load the level"]);
    assert!(!host.server.holds(0) && !lurker.step());
    ticks.unwrap() / crate::game::TICK_RATE
}

#[test]
fn a_client_that_is_never_ready_loses_its_seat_and_a_larger_level_gets_more_time() {
    assert_eq!([100, 320 << 10].map(seconds_of_lurking), [60, 80]);
}
