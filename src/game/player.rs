//! A player as every mode shows them.

use glam::Vec3;
use serde::Serialize;

use super::Inventory;
use super::movement::Body;
use crate::geom::Aim;
use crate::level::Team;

pub type PlayerId = u8;

/// Each player's name and ping. The rules do not use it, so it is kept apart from the snapshots.
pub type Roster = std::collections::BTreeMap<PlayerId, PlayerInfo>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerInfo {
    pub name: String,
    /// The round trip in milliseconds, for someone who plays over the network.
    pub ping: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerView {
    pub id: PlayerId,
    pub position: Vec3,
    pub velocity: Vec3,
    pub aim: Aim,
    pub on_ground: bool,
    pub protected: bool,
    /// 0 when dead.
    pub health: u8,
    /// Ticks until the next shot.
    pub cooldown: u8,
    pub score: Score,
    pub inventory: Inventory,
    pub team: Option<Team>,
}

impl PlayerView {
    /// The one player of a solo mode.
    pub(super) fn solo(body: Body, aim: Aim) -> Self {
        let Body { position, velocity, on_ground } = body;
        Self { position, velocity, aim, on_ground, health: 1, ..Self::default() }
    }

    pub fn body(&self) -> Body {
        Body { position: self.position, velocity: self.velocity, on_ground: self.on_ground }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn is_enemy_of(&self, other: &Self) -> bool {
        self.id != other.id && (self.team.is_none() || self.team != other.team)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    pub frags: u16,
    pub deaths: u16,
    pub falls: u16,
    /// Left out when 0, so that a deathmatch's state hashes never change.
    #[serde(skip_serializing_if = "is_zero")]
    pub captures: u16,
}

fn is_zero(count: &u16) -> bool {
    *count == 0
}
