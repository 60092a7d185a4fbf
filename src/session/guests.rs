//! What a host knows of its guests.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::game::PlayerId;
use crate::net::{Ban, InviteStatus, is_invited};

/// Someone who has a seat on this host.
#[derive(Clone, Debug, PartialEq)]
pub struct Guest {
    pub name: String,
    pub address: IpAddr,
    pub presence: Presence,
    /// Whether it has been in the game, which then keeps its player while it is away.
    pub has_played: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Loading,
    /// It is in the roster, but not in the game: it cannot see that yet, or has fallen silent.
    Waiting,
    Playing,
    /// Its connection has failed.
    Dropped,
    Left,
}

impl Presence {
    /// What a list shows for a guest who is not in the roster.
    pub fn absence(self) -> Option<&'static str> {
        match self {
            Self::Loading => Some("loading the level"),
            Self::Dropped => Some("lost; their seat is kept"),
            Self::Left => Some("left; their seat is kept"),
            Self::Waiting | Self::Playing => None,
        }
    }
}

/// What only the host may see.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostStatus {
    pub guests: BTreeMap<PlayerId, Guest>,
    pub bans: Vec<Ban>,
    pub password: Option<String>,
    pub invite: Option<InviteStatus>,
}

/// Where a guest connects from, for the host.
pub fn origin(address: IpAddr) -> String {
    if is_invited(address) { "an invite".to_owned() } else { address.to_string() }
}
