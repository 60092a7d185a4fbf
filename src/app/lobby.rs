//! The lobby messages of a networked game: where others can join, and who has joined or left.

use std::net::{IpAddr, SocketAddr};

use crate::game::Roster;

const MAX_LISTED: usize = 3;

pub fn invitation(bound: SocketAddr) -> String {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    invitation_text(bound, &interfaces.iter().map(if_addrs::Interface::ip).collect::<Vec<_>>())
}

/// Nobody can connect to `0.0.0.0`, so the machine's `own` addresses are listed in its place.
fn invitation_text(bound: SocketAddr, own: &[IpAddr]) -> String {
    let candidates = if bound.ip().is_unspecified() { own } else { &[bound.ip()] };
    let reachable = candidates.iter().filter(|ip| !ip.is_loopback() && ip.is_ipv4() == bound.is_ipv4());
    let reachable: Vec<_> =
        reachable.take(MAX_LISTED).map(|&ip| SocketAddr::new(ip, bound.port()).to_string()).collect();
    if reachable.is_empty() {
        format!("Only this machine can join, at {bound}")
    } else {
        format!("Friends can join at {}", reachable.join(" or "))
    }
}

pub fn roster_changes(before: &Roster, now: &Roster) -> Vec<String> {
    let only_in = |these: &Roster, those: &Roster, verb: &str| -> Vec<String> {
        let players =
            these.iter().filter(|(id, info)| those.get(id).is_none_or(|other| other.name != info.name));
        players.map(|(_, info)| format!("{} {verb}", info.name)).collect()
    };
    [only_in(before, now, "left"), only_in(now, before, "joined")].concat()
}

#[test]
fn a_seat_that_changes_hands_is_two_changes_and_a_new_ping_is_none() {
    let info = |name: &str, ping| crate::game::PlayerInfo { name: name.to_owned(), ping: Some(ping) };
    let before = Roster::from([(0, info("Ada", 10)), (1, info("Bo", 10))]);
    let now = Roster::from([(0, info("Ada", 20)), (1, info("Cy", 10))]);
    assert_eq!(roster_changes(&before, &now), ["Bo left", "Cy joined"]);
}

#[test]
fn a_host_is_told_an_address_that_friends_can_connect_to() {
    let own = ["127.0.0.1", "192.168.1.20", "fe80::1", "10.8.0.2"].map(|ip| ip.parse().unwrap());
    let told = |bound: &str| invitation_text(bound.parse().unwrap(), &own);
    assert_eq!(told("0.0.0.0:7777"), "Friends can join at 192.168.1.20:7777 or 10.8.0.2:7777");
    assert_eq!(told("10.8.0.2:9"), "Friends can join at 10.8.0.2:9");
    assert_eq!(told("127.0.0.1:9"), "Only this machine can join, at 127.0.0.1:9");
}
