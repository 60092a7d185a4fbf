//! All that the view, the sound and the bots may know of a game. `protocol::Snapshot` is the stored and
//! sent form.

use glam::Vec3;
use serde::Serialize;

use super::bunnyroids::WaveView;
use super::movement::Body;
use crate::geom::Aim;

pub type PlayerId = u8;

/// Each player's name and ping. The rules do not use it, so it is kept apart from the snapshots.
pub type Roster = std::collections::BTreeMap<PlayerId, PlayerInfo>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerInfo {
    pub name: String,
    /// The round trip in milliseconds, for someone who plays over the network.
    pub ping: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u32,
    pub outcome: Outcome,
    pub players: Vec<PlayerView>,
    pub mode: ModeView,
}

impl Snapshot {
    pub fn player(&self, id: PlayerId) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.id == id)
    }

    /// Frees the list of bunnies, which can be large, in a snapshot that is kept but will not be drawn.
    pub fn drop_bunnies(&mut self) {
        if let ModeView::Bunnyroids(wave) = &mut self.mode {
            wave.bunnies = Default::default();
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Outcome {
    #[default]
    Playing,
    Won,
    Lost,
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ModeView {
    #[default]
    Walking,
    Flying,
    Bunnyroids(WaveView),
    Fighters(MatchView),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchView {
    pub rockets: Vec<RocketView>,
    /// Ticks until the match ends or, during the intermission, until the next one starts.
    pub ticks_left: u32,
    pub frag_limit: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RocketView {
    pub owner: PlayerId,
    pub position: Vec3,
    pub aim: Aim,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    pub frags: u16,
    pub deaths: u16,
    pub falls: u16,
}
