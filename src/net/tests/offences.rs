//! What a broken or dishonest client can do to a server.

use super::*;
use crate::game::Random;
use crate::net::inbox::Inbox;
use crate::net::message::{Message, Request, encode};

/// Says how the offender left, having checked that a bystander noticed nothing.
fn parting_after(mut offend: impl FnMut(&mut Client)) -> Vec<String> {
    let mut host = Host::plain();
    let (mut offender, mut bystander) = (host.join(), host.join());
    let start = host.position(&bystander);
    for _ in 0..120 {
        offend(&mut offender);
        host.run(1, &mut [&mut bystander], forward());
        assert!(bystander.correction().is_none_or(|metres| metres == 0.0));
    }
    assert!(host.position(&bystander).distance(start) > 15.0);
    assert_eq!(offender.step(forward()).is_ok(), host.partings.is_empty());
    host.partings
}

fn send_raw(client: &mut Client, message: Vec<u8>) {
    let link = &mut client.session.link;
    link.channels.0.send_message(Request::CHANNEL, message);
    for packet in &link.channels.0.get_packets_to_send() {
        link.send_packet(packet);
    }
}

#[test]
fn a_malformed_message_costs_its_sender_the_connection() {
    let play = |first, count| encode(&Request::Play { first, commands: vec![forward(); count] });
    for message in [vec![], vec![0xff; 9], vec![0, 0], play(1, 17), play(u32::MAX, 2)] {
        let parting = parting_after(|client| send_raw(client, message.clone()));
        assert_eq!(parting, ["was dropped: it sent a malformed message"]);
    }
    let parting = parting_after(|client| client.session.link.send_packet(&[9, 9, 9]));
    assert_eq!(parting, ["was dropped: it sent a malformed message"]);
}

#[test]
fn an_oversized_message_costs_its_sender_the_connection() {
    let parting = parting_after(|client| send_raw(client, vec![0; 3000]));
    assert_eq!(parting, ["was dropped: it sent an oversized message"]);
    // The tenth slice of two.
    let slice = [&[3, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    let parting = parting_after(|client| client.session.link.send_packet(&slice));
    assert_eq!(parting, ["was dropped: it sent an oversized message"]);
}

#[test]
fn a_flood_costs_its_sender_the_connection() {
    let parting = parting_after(|client| (0..40).for_each(|_| client.session.link.send(&Request::Waiting)));
    assert_eq!(parting, ["was dropped: it sent too many messages"]);
}

#[test]
fn junk_that_anyone_could_have_forged_is_ignored() {
    let mut random = Random::new(4, 0);
    let mut prefixes = (0..=u8::MAX).cycle();
    let parting = parting_after(|client| {
        for prefix in prefixes.by_ref().take(8) {
            for length in [1, 18, 24, 40, 1078] {
                let noise = (1..length).map(|_| random.below(256) as u8);
                client.session.link.socket.send(&[prefix].into_iter().chain(noise).collect::<Vec<_>>());
            }
        }
    });
    assert!(parting.is_empty());
}

#[test]
fn a_host_that_stalls_does_not_take_the_backlog_for_a_flood() {
    let mut host = Host::plain();
    let mut client = host.join();
    for _ in 0..500 {
        client.step(forward()).unwrap();
    }
    host.run(60, &mut [&mut client], forward());
    assert!(host.partings.is_empty());
}

#[test]
fn sending_commands_faster_gives_no_speed() {
    let mut host = Host::plain();
    let (mut honest, mut hasty) = (host.join(), host.join());
    host.run(60, &mut [&mut honest, &mut hasty], Command::default());
    for _ in 0..600 {
        for _ in 0..2 {
            hasty.step(forward()).unwrap();
        }
        host.run(1, &mut [&mut honest, &mut hasty], forward());
    }
    let [honest, hasty] = [&honest, &hasty].map(|client| -host.position(client).z);
    assert!(honest > 90.0 && hasty < honest + 1.0, "{honest} m and {hasty} m");
}

#[test]
fn however_commands_are_timed_a_fighter_never_moves_more_often_than_the_server_ticks() {
    for seed in 0..50 {
        let (mut random, mut inbox) = (Random::new(seed, 0), Inbox::default());
        let (eagerness, mut sent, mut moves) = (random.between(0.01, 1.0), 1, 0);
        for tick in 1..=600 {
            if random.chance(eagerness) {
                inbox.add(sent, &[forward(); 16]);
                sent += 16;
            }
            moves += inbox.take(Command::default()).len();
            assert!((tick.max(20) - 20..=tick).contains(&moves));
        }
    }
}
