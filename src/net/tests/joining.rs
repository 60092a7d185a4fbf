//! The way into a game, and each way that it can fail.

use std::io::ErrorKind;

use super::relay::{CALM, ROUGH, Relay};
use super::*;
use crate::assets::Files;
use crate::game::Random;
use crate::net::greeting::{self, Answer};
use crate::net::socket::{self, Socket};
use crate::net::{PROTOCOL, parcel};

/// A level that does not compress, of about this many bytes.
fn bulky(bytes: usize) -> String {
    let mut random = Random::new(3, 0);
    let noise = (0..bytes).map(|i| if i % 80 == 0 { "\n#".into() } else { random.below(10).to_string() });
    FLOOR.to_owned() + &noise.collect::<String>()
}

#[test]
fn the_password_lets_in_only_those_who_know_it() {
    let mut host = Host::new(load_level(FLOOR), 0, Some("carrot cake"), Limits::default());
    assert!(failure(host.try_join(Some("carrot"))).starts_with("wrong password"));
    assert!(failure(host.try_join(None)).ends_with("needs a password"));
    assert!(host.roster.is_empty());
    host.try_join(Some("carrot cake")).unwrap();
}

#[test]
fn neither_the_password_nor_a_name_travels_in_the_clear() {
    let mut host = Host::new(load_level(FLOOR), 0, Some("carrot cake"), Limits::default());
    let mut relay = Relay::new(host.server.address(), CALM, 0);
    dial(relay.address(), Some("carrot cake"), |_| (host.step(), relay.step()).0).unwrap();
    for (_, datagram) in &relay.log {
        let text = String::from_utf8_lossy(datagram);
        assert!(!text.contains("carrot") && !text.contains("Guest"));
    }
}

#[test]
fn no_nonce_is_used_twice_toward_a_client() {
    let mut host = Host::plain();
    let mut relay = Relay::new(host.server.address(), CALM, 0);
    dial(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    let sealed =
        relay.log.iter().filter(|(is_down, datagram)| *is_down && Answer::decode(datagram).is_none());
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
        let dialler = Dialler::with_resolver("localhost:1", "Guest", None, |_| addresses).unwrap();
        let _client = finish_dialling(dialler, |_| host.step()).unwrap();
        assert!(!host.roster.is_empty());
    }
}

#[test]
fn the_seventeenth_fighter_is_told_that_the_server_is_full() {
    let mut host = Host::new(load_level(FLOOR), 15, None, Limits::default());
    let sixteenth = host.join();
    assert!(failure(host.try_join(None)).contains("is full"));
    drop(sixteenth);
    assert_eq!(host.join().me(), 15);
}

#[test]
fn another_version_is_named_as_such() {
    let other = Socket::bind(loopback()).unwrap();
    let answer = |_: &Dialler| {
        for (from, _) in other.receive() {
            other.send_to(from, &Answer::WrongKey.encode(PROTOCOL + 1));
        }
    };
    assert!(failure(dial(other.address().unwrap(), None, answer)).contains("another version"));
}

#[test]
fn silence_is_no_answer() {
    let silent = Socket::bind(loopback()).unwrap();
    assert!(failure(dial(silent.address().unwrap(), None, |_| {})).starts_with("no answer"));
}

#[test]
fn a_host_that_falls_silent_or_closes_is_lost() {
    let mut host = Host::plain();
    let (mut first, mut second) = (host.join(), host.join());
    let silence = (0..700).try_for_each(|_| first.step(forward()).map(drop));
    assert!(failure(silence).starts_with("lost the host: nothing has come"));
    drop(host);
    assert!(failure(second.step(forward())).ends_with("closed the connection"));
}

#[test]
fn a_host_that_connects_but_sends_no_game_is_given_up() {
    let mut host = Host::plain();
    let error = failure(dial(host.server.address(), None, |_| drop(host.server.receive())));
    assert!(error.ends_with("has stopped sending the game"), "{error}");
}

#[test]
fn an_address_needs_a_port() {
    for address in ["", "localhost", "127.0.0.1:", ":7777", "127.0.0.1:0", "127.0.0.1:70000"] {
        assert!(failure(Dialler::new(address, "", None)).contains("not an address with a port"), "{address}");
    }
}

#[test]
fn no_answer_is_larger_than_its_question() {
    let (mut host, question) = (Host::plain(), greeting::question());
    let asker = Socket::toward(host.server.address()).unwrap();
    for length in 1..=question.len() {
        asker.send(&question[..length]);
    }
    host.step();
    let answers = asker.receive();
    assert!(matches!(&answers[..], [(_, answer)] if answer.len() <= question.len()));
}

#[test]
fn a_large_level_crosses_a_bad_network_with_progress_shown() {
    let mut host = Host::new(load_level(&bulky(1 << 20)), 0, None, Limits::default());
    let (mut relay, mut progress) = (Relay::new(host.server.address(), ROUGH, 1), Vec::new());
    let client = dial(relay.address(), None, |dialler| {
        progress.push(dialler.status().1);
        (host.step(), relay.step()).0
    });
    assert!(client.unwrap().loaded_level().level.bundle == host.game.loaded_level().level.bundle);
    assert!(progress.is_sorted() && progress.iter().any(|share| (0.2..0.8).contains(share)));
    assert!(relay.largest() <= 1300);
}

#[test]
fn any_part_of_the_handshake_may_be_lost() {
    for seed in 0..20 {
        let mut host = Host::plain();
        let mut relay = Relay::new(host.server.address(), relay::Weather { loss: 0.3, ..ROUGH }, seed);
        dial(relay.address(), None, |_| (host.step(), relay.step()).0).unwrap();
    }
}

#[test]
fn a_level_over_the_limit_is_refused_by_the_host() {
    let setup = Setup { mode: Mode::Fighters(Limits::default()), seed: 0 };
    let bundle = Bundle::of(&[("vast.level", &vec![b' '; 64 << 20])]);
    assert!(failure(parcel::pack(setup, &bundle)).contains("only 64 MiB"));
}

#[test]
fn a_level_that_does_not_load_is_an_error_for_the_joiner() {
    let mut host = Host::sending(&Bundle::of(&[("bad.level", b"p 1 2 three")]));
    assert!(failure(host.try_join(None)).starts_with("cannot load the host's level: bad.level:1"));
}

#[test]
fn names_in_a_level_neither_read_nor_write_the_joiners_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("private.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let text =
        format!("{FLOOR}m \"{}\"\ne 9 0 9 0 0 0 1\nm private.obj\ne 7 0 9 0 0 0 1\n", path("private.obj"));
    let bundle = Bundle::of(&[(&path("sent.level"), text.as_bytes()), (&path("planted.obj"), b"v 0 0 0")]);
    let client = Host::sending(&bundle).join();
    let models = &client.loaded_level().level.models;
    assert!(!models.is_empty() && models.iter().all(|model| model.solid.is_none()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    std::fs::write(path("sent.level"), text).unwrap();
    let from_disk = level::load(Files::on_disk(path("sent.level").as_ref())).level;
    assert!(from_disk.models.iter().all(|model| model.solid.is_some()), "the names do lead to the file");
}

#[test]
fn a_reload_reaches_everyone_and_the_match_goes_on() {
    let mut host = Host::plain();
    let (mut first, mut second) = (host.join(), host.join());
    // The second comes while the first is still on its way.
    for text in [bulky(1 << 20), format!("{FLOOR}p 5 0 5 6 1 6\n")] {
        host.server.reload(&load_level(&text).level.bundle).unwrap();
        host.game.reload(load_level(&text));
        host.run(3, &mut [&mut first, &mut second], forward());
    }
    let before = host.position(&first);
    for _ in 0..60 {
        while first.session.download.is_busy() || second.session.download.is_busy() {
            std::thread::sleep(Duration::from_millis(1));
        }
        host.run(1, &mut [&mut first, &mut second], forward());
    }
    assert!([&first, &second].iter().all(|client| client.loaded_level().level.platforms.len() == 2));
    assert!(host.position(&first).distance(before) > 8.0);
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
    assert_eq!(host.partings, ["left", "timed out"]);
}

#[test]
fn a_failed_read_does_not_end_the_reading() {
    let mut reads =
        [Ok(3), Err(ErrorKind::ConnectionReset), Ok(1301), Err(ErrorKind::Other), Ok(5)].into_iter();
    let datagrams = socket::drain(|_| Ok((reads.next().unwrap_or(Err(ErrorKind::WouldBlock))?, loopback())));
    assert_eq!(datagrams.iter().map(|(_, bytes)| bytes.len()).collect::<Vec<_>>(), [3, 5]);
    assert!(socket::drain(|_| Err(ErrorKind::ConnectionReset.into())).is_empty());
}
