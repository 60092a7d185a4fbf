//! Joining a game, and each way that it can fail.

use std::io::ErrorKind;

use super::relay::{LOSSY, PERFECT, Relay};
use super::*;
use crate::net::socket::{self, Read, Route};
use crate::net::{Ban, REJOIN_TICKS};

#[test]
fn the_password_lets_in_only_those_who_know_it() {
    let mut host = Host::new(load_level(FLOOR), 0, Some("carrot cake"), MatchRules::default());
    assert!(failure(host.try_join(Some("carrot"))).starts_with("wrong password"));
    assert!(failure(host.try_join(None)).ends_with("needs a password"));
    assert!(host.roster.is_empty());
    host.try_join(Some("carrot cake")).unwrap();
}

#[test]
fn neither_the_password_nor_a_name_travels_in_the_clear() {
    let mut host = Host::new(load_level(FLOOR), 0, Some("carrot cake"), MatchRules::default());
    let mut relay = Relay::new(host.server.address(), PERFECT, 0);
    connect(relay.address(), Some("carrot cake"), |_| (host.step(), relay.step()).0).unwrap();
    for (_, datagram) in &relay.log {
        let text = String::from_utf8_lossy(datagram);
        assert!(!text.contains("carrot") && !text.contains("Guest"));
    }
}

#[test]
fn no_nonce_is_used_twice_toward_a_client() {
    let mut host = Host::plain();
    let mut relay = Relay::new(host.server.address(), PERFECT, 0);
    connect(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    let sealed = relay
        .log
        .iter()
        .filter(|(is_down, datagram)| *is_down && handshake::decode_reply(datagram).is_none());
    // The top of the first byte is the length of the sequence number, which is the nonce.
    let nonces: Vec<_> = sealed.map(|(_, datagram)| &datagram[1..=usize::from(datagram[0] >> 4)]).collect();
    let distinct: std::collections::BTreeSet<_> = nonces.iter().collect();
    assert!(nonces.len() > 3 && distinct.len() == nonces.len(), "{nonces:?}");
}

#[test]
fn every_address_of_a_name_is_tried() {
    let (mut host, silent) = (Host::plain(), Socket::bind(loopback()).unwrap());
    let (right, wrong) = (host.server.address(), silent.address().unwrap());
    let other_family = SocketAddr::new(std::net::Ipv6Addr::LOCALHOST.into(), wrong.port());
    for addresses in [vec![other_family, wrong, right], vec![right, wrong]] {
        let connector = Connector::with_resolver(dial("localhost:1", "Guest", None), |_| addresses).unwrap();
        let _client = finish_connecting(connector, |_| host.step()).unwrap();
        assert!(!host.roster.is_empty());
    }
}

#[test]
fn the_seventeenth_fighter_is_told_that_the_server_is_full() {
    let mut host = Host::new(load_level(FLOOR), 15, None, MatchRules::default());
    let sixteenth = host.join();
    assert!(failure(host.try_join(None)).contains("is full"));
    drop(sixteenth);
    assert_eq!(host.join().me(), 15);
}

#[test]
fn silence_is_no_answer() {
    let silent = Socket::bind(loopback()).unwrap();
    assert!(failure(connect(silent.address().unwrap(), None, |_| {})).starts_with("no answer"));
}

#[test]
fn a_host_that_falls_silent_or_closes_is_lost() {
    let mut host = Host::plain();
    let (mut first, mut second) = (host.join(), host.join());
    let mut ticks = 0;
    let silence = (0..REJOIN_TICKS + 1200).try_for_each(|_| {
        ticks += 1;
        wait_for_loader(&mut first);
        first.step(forward()).map(drop)
    });
    assert!(failure(silence).starts_with("lost the host: nothing has come") && ticks > REJOIN_TICKS);
    drop(host);
    assert!(failure(second.step(forward())).ends_with("closed the connection"));
}

#[test]
fn a_host_that_connects_but_sends_no_game_is_given_up() {
    let mut host = Host::plain();
    let error = failure(connect(host.server.address(), None, |_| drop(host.server.receive(&host.roster))));
    assert!(error.ends_with("has stopped sending the game"), "{error}");
}

#[test]
fn an_address_needs_a_port() {
    for address in ["", "localhost", "127.0.0.1:", ":7777", "127.0.0.1:0", "127.0.0.1:70000"] {
        assert!(failure(call(address, "", None)).contains("not an address with a port"), "{address}");
    }
}

#[test]
fn no_handshake_reply_is_larger_than_its_request() {
    let (mut host, request) = (Host::plain(), handshake::request());
    let socket = Socket::connect(host.server.address()).unwrap();
    host.server.describe(protocol::GameInfo::new(&"n".repeat(99), Default::default(), [16, 16]));
    let mut answered = 0;
    for length in 1..=request.len() {
        socket.send(&request[..length]);
        host.step();
        let replies = socket.receive();
        assert!(replies.iter().map(|(_, reply)| reply.len()).sum::<usize>() <= length);
        answered += replies.len();
    }
    assert!(answered > 0);
}

#[test]
fn any_part_of_the_handshake_may_be_lost() {
    for seed in 0..20 {
        let mut host = Host::plain();
        let mut relay = Relay::new(host.server.address(), relay::Conditions { loss: 0.3, ..LOSSY }, seed);
        connect(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    }
}

#[test]
fn others_are_seen_to_come_and_go() {
    let mut host = Host::plain();
    let (mut stayer, mut leaver, killed) = (host.join(), host.join(), host.join());
    host.run(30, &mut [&mut stayer, &mut leaver], forward());
    assert_eq!((shown(&stayer).players.len(), stayer.roster().len()), (3, 3));
    drop(leaver);
    host.run(30, &mut [&mut stayer], forward());
    assert_eq!((shown(&stayer).players.len(), stayer.roster().len()), (2, 2));
    host.run(600, &mut [&mut stayer], forward());
    assert!(shown(&stayer).player(killed.me()).is_none());
    assert_eq!(host.disconnects, ["left", "timed out"]);
}

#[test]
fn a_failed_read_does_not_end_the_reading() {
    let mut reads =
        [Ok(3), Err(ErrorKind::ConnectionReset), Ok(1301), Err(ErrorKind::Other), Ok(5)].into_iter();
    let datagrams = socket::drain(|_| {
        let length = reads.next().unwrap_or(Err(ErrorKind::WouldBlock))?;
        Ok(Read { route: Route { peer: loopback(), local: None }, length, stride: length })
    });
    assert_eq!(datagrams.iter().map(|(_, bytes)| bytes.len()).collect::<Vec<_>>(), [3, 5]);
    assert!(socket::drain(|_| Err(ErrorKind::ConnectionReset.into())).is_empty());
}

#[test]
fn a_read_of_coalesced_datagrams_is_split() {
    let mut reads =
        [Read { route: Route { peer: loopback(), local: None }, length: 2500, stride: 1200 }].into_iter();
    let datagrams = socket::drain(|_| reads.next().ok_or(ErrorKind::WouldBlock.into()));
    assert_eq!(datagrams.iter().map(|(_, bytes)| bytes.len()).collect::<Vec<_>>(), [1200, 1200, 100]);
}

#[test]
fn a_socket_with_packet_info_knows_the_address_that_was_asked_and_answers() {
    let server = Socket::bind(loopback()).unwrap().with_packet_info();
    let client = Socket::connect(server.address().unwrap()).unwrap();
    client.send(b"ping");
    let route = Route { peer: client.address().unwrap(), local: Some(loopback().ip()) };
    assert_eq!(server.receive(), [(route, b"ping".to_vec())]);
    server.send_to(route, b"pong");
    assert_eq!(client.receive()[0].1, b"pong");
}

#[test]
fn a_new_password_applies_to_new_joins_while_guests_play_on_and_keep_their_seats() {
    let mut host = Host::new(load_level(FLOOR), 13, None, MatchRules::default());
    let mut first = host.join();
    host.run(120, &mut [&mut first], forward());
    host.server.set_password(Some("hay")).unwrap();
    assert!(failure(host.try_join(None)).ends_with("needs a password"));
    let mut second = host.try_join(Some("hay")).unwrap();
    host.server.set_password(Some("oats")).unwrap();
    assert!(failure(host.try_join(Some("hay"))).starts_with("wrong password"));
    host.server.set_password(None).unwrap();
    let mut third = host.join();
    assert!(failure(host.try_join(None)).contains("is full"));
    let start = host.position(&first);
    // Other fighters stand in the way ahead.
    host.run(700, &mut [&mut first, &mut second, &mut third], forward().walking(Vec2::NEG_Y));
    assert_eq!(host.disconnects, [""; 0]);
    assert!(host.position(&first).distance(start) > 50.0, "{start} to {}", host.position(&first));
    drop(first);
    host.run(2, &mut [&mut second, &mut third], forward());
    assert_eq!(host.join().me(), 13);
}

#[test]
fn a_ban_stops_a_client_that_ignores_the_handshake_and_no_other_address() {
    let mut host = Host::plain();
    host.server.ban(Ban { address: [192, 0, 2, 1].into(), name: "Far".to_owned() });
    let mut resident = host.join();
    host.server.ban(Ban { address: loopback().ip(), name: "Near".to_owned() });
    assert!(failure(host.try_join(None)).ends_with("has banned this address"));
    let mut lurker = Lurker::connect(host.server.address(), "Near", || host.step());
    for _ in 0..60 {
        host.run(1, &mut [&mut resident], forward());
        assert!(!lurker.step());
    }
    host.server.unban(loopback().ip());
    assert_eq!((host.join().me(), host.disconnects.len()), (1, 0));
}
