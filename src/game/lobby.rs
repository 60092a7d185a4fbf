//! What the players on a server share besides the game. The rules do not use it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::PlayerId;

/// Each player's name and ping. The rules do not use it, so it is kept apart from the snapshots.
pub type Roster = BTreeMap<PlayerId, PlayerInfo>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerInfo {
    pub name: String,
    /// The round trip in milliseconds, for someone who plays over the network.
    pub ping: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lobby {
    /// Over the server's finished matches.
    pub standings: BTreeMap<PlayerId, Standing>,
    /// The levels that may come next, while there is a vote.
    pub ballot: Vec<Candidate>,
    /// Present while the game waits for everyone to be ready.
    pub gathering: Option<Gathering>,
    /// The guests whose datagrams go through a relay.
    pub relayed: BTreeSet<PlayerId>,
    /// Each player has one at most.
    pub marks: BTreeMap<PlayerId, Mark>,
}

impl Lobby {
    pub const MAX_CANDIDATES: usize = 3;

    /// How a guest's datagrams travel, in a word.
    pub fn path_of(&self, guest: PlayerId) -> &'static str {
        if self.relayed.contains(&guest) { "relayed" } else { "direct" }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gathering {
    pub ready: BTreeSet<PlayerId>,
    /// How many guests are still loading the level, and so are not in the roster.
    pub loading: u32,
    /// In seconds, once everyone is ready.
    pub starts_in: Option<u32>,
}

/// A place that a player has pointed out to their side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub at: Vec3,
    pub is_threat: bool,
}

impl Mark {
    /// No level reaches further than a thousand kilometres.
    pub fn is_valid(self) -> bool {
        self.at.abs().cmple(Vec3::splat(1e6)).all()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    pub wins: u32,
    pub frags: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub level: String,
    pub votes: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    /// `None` for news from the server, which no player can imitate.
    pub from: Option<String>,
    pub text: String,
}

impl ChatLine {
    pub const MAX_CHARACTERS: usize = 160;
    pub const MAX_BYTES: usize = 4 * Self::MAX_CHARACTERS;
}

impl std::fmt::Display for ChatLine {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.from {
            Some(name) => write!(out, "<{name}> {}", self.text),
            None => write!(out, "{}", self.text),
        }
    }
}
