//! The two carriers of datagrams, UDP and invites, as each end sees them.

use std::net::SocketAddr;

use super::invite::{InviteGuest, InviteHost, is_invited};
use super::socket::{Datagram, Route, Socket};

/// A client's way to its host.
pub enum Link {
    Udp(Socket),
    Invite(Box<InviteGuest>),
    Closed,
}

impl Link {
    pub fn send(&self, datagram: &[u8]) {
        match self {
            Self::Udp(socket) => socket.send(datagram),
            Self::Invite(guest) => guest.pipe.iter().for_each(|pipe| pipe.send(datagram)),
            Self::Closed => {}
        }
    }

    pub fn receive(&mut self) -> Vec<Vec<u8>> {
        match self {
            Self::Udp(socket) => socket.receive().into_iter().map(|(_, datagram)| datagram).collect(),
            Self::Invite(guest) => guest.pipe.iter_mut().flat_map(|pipe| pipe.receive()).collect(),
            Self::Closed => Vec::new(),
        }
    }
}

/// A server's ways to its clients.
#[derive(Default)]
pub struct Listener {
    pub socket: Option<Socket>,
    pub invite: Option<InviteHost>,
}

impl Listener {
    pub fn address(&self) -> Option<SocketAddr> {
        self.socket.as_ref()?.address().ok()
    }

    pub fn receive(&mut self) -> Vec<Datagram> {
        let mut datagrams = self.socket.as_ref().map(Socket::receive).unwrap_or_default();
        // A forged sender must not pass for an invited guest, who needs no password.
        datagrams.retain(|(route, _)| !is_invited(route.peer.ip()));
        let invited = self.invite.iter_mut().flat_map(InviteHost::receive);
        datagrams.extend(invited.map(|(peer, datagram)| (Route { peer, local: None }, datagram)));
        datagrams
    }

    pub fn send_to(&self, route: Route, datagram: &[u8]) {
        if is_invited(route.peer.ip()) {
            self.invite.iter().for_each(|invite| invite.send_to(route.peer, datagram));
        } else {
            self.socket.iter().for_each(|socket| socket.send_to(route, datagram));
        }
    }
}
