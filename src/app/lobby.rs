//! The lobby messages of a networked game: where others can join, and who has joined or left.

use std::net::{IpAddr, SocketAddr};

use crate::assets::text::printable;
use crate::game::Roster;
use crate::session::HostStatus;

const MAX_LISTED: usize = 3;

/// Tells the host where friends can join, and with what password.
pub struct Invitation {
    /// `None` if guests can come only by invite.
    bound: Option<SocketAddr>,
    /// The machine's addresses.
    own: Vec<IpAddr>,
    password: Option<String>,
    text: String,
}

impl Invitation {
    pub fn new(bound: Option<SocketAddr>, hosting: Option<&HostStatus>) -> Self {
        let own: Vec<_> =
            if_addrs::get_if_addrs().unwrap_or_default().iter().map(if_addrs::Interface::ip).collect();
        let password = hosting.and_then(|it| it.password.clone());
        let text = invitation_text(bound, &own, password.as_deref());
        Self { bound, own, password, text }
    }

    /// The password can change during the game.
    pub fn update(&mut self, hosting: Option<&HostStatus>) {
        let password = hosting.and_then(|it| it.password.as_deref());
        if password != self.password.as_deref() {
            self.password = password.map(str::to_owned);
            self.text = invitation_text(self.bound, &self.own, password);
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Nobody can connect to `0.0.0.0` or `[::]`, so the machine's `own` addresses are listed in their place.
fn invitation_text(bound: Option<SocketAddr>, own: &[IpAddr], password: Option<&str>) -> String {
    let Some(bound) = bound else { return "Friends can join by invite".to_owned() };
    let mut reachable = if bound.ip().is_unspecified() { own.to_vec() } else { vec![bound.ip()] };
    reachable.retain(|ip| !ip.is_loopback() && (ip.is_ipv4() || bound.is_ipv6()));
    // IPv4 addresses are easier to type.
    reachable.sort_by_key(IpAddr::is_ipv6);
    let reachable: Vec<_> =
        reachable.iter().take(MAX_LISTED).map(|&ip| SocketAddr::new(ip, bound.port()).to_string()).collect();
    let password = password.map(|it| format!(", with the password {}", printable(it))).unwrap_or_default();
    if reachable.is_empty() {
        format!("Only this machine can join, at {bound}{password}")
    } else {
        format!("Friends can join at {}{password}", reachable.join(" or "))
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
fn the_invitation_changes_with_the_password() {
    let mut invitation = Invitation::new("10.8.0.2:9".parse().ok(), None);
    invitation.update(Some(&HostStatus { password: Some("hay".to_owned()), ..HostStatus::default() }));
    assert_eq!(invitation.text(), "Friends can join at 10.8.0.2:9, with the password hay");
    invitation.update(Some(&HostStatus::default()));
    assert_eq!(invitation.text(), "Friends can join at 10.8.0.2:9");
}

#[test]
fn a_host_is_told_an_address_that_friends_can_connect_to() {
    let own = ["127.0.0.1", "192.168.1.20", "fe80::1", "10.8.0.2"].map(|ip| ip.parse().unwrap());
    let told = |bound: &str| invitation_text(bound.parse().ok(), &own, None);
    assert_eq!(told("0.0.0.0:7777"), "Friends can join at 192.168.1.20:7777 or 10.8.0.2:7777");
    assert_eq!(told("10.8.0.2:9"), "Friends can join at 10.8.0.2:9");
    assert_eq!(told("127.0.0.1:9"), "Only this machine can join, at 127.0.0.1:9");
    assert_eq!(told("[::]:9"), "Friends can join at 192.168.1.20:9 or 10.8.0.2:9 or [fe80::1]:9");
    assert_eq!(
        invitation_text("10.8.0.2:9".parse().ok(), &own, Some("hay\x1b")),
        "Friends can join at 10.8.0.2:9, with the password hay?"
    );
}
