//! All that the view, the sound and the bots may know of a game. These types are stored in replays:
//! a change to them needs a new replay version.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::TICK;
use super::bunnyroids::{Size, WaveView};
use super::compact::{Angle, Place, Speed};
use super::fighters::MatchView;
use super::movement::Body;
use crate::geom::Aim;

pub type PlayerId = u8;

/// Who is behind each player. The rules have no use for it, so it travels beside the snapshots.
pub type Roster = std::collections::BTreeMap<PlayerId, Seat>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub name: String,
    /// The round trip in milliseconds, for someone who plays over the network.
    pub ping: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Playing,
    Won,
    Lost,
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ModeView {
    #[default]
    Walking,
    Flying,
    Bunnyroids(WaveView),
    Fighters(MatchView),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    pub id: PlayerId,
    #[serde(with = "Place")]
    pub position: Vec3,
    #[serde(with = "Speed")]
    pub velocity: Vec3,
    #[serde(with = "Angle")]
    pub aim: Aim,
    pub on_ground: bool,
    pub protected: bool,
    /// 0 when dead.
    pub health: u8,
    /// Ticks until the next shot.
    pub reload: u8,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub frags: u16,
    pub deaths: u16,
    pub falls: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Jumped {
        who: PlayerId,
        #[serde(with = "Place")]
        at: Vec3,
    },
    BallThrown,
    BallBurst {
        #[serde(with = "Place")]
        at: Vec3,
    },
    BunnyHopped {
        size: Size,
        #[serde(with = "Place")]
        at: Vec3,
    },
    BunnyPopped {
        size: Size,
        #[serde(with = "Place")]
        at: Vec3,
    },
    /// A bunny dug itself in or out here.
    BunnyBurrowed {
        size: Size,
        #[serde(with = "Place")]
        at: Vec3,
    },
    WaveWon,
    Caught,
    RocketFired {
        by: PlayerId,
        #[serde(with = "Place")]
        at: Vec3,
    },
    Exploded {
        #[serde(with = "Place")]
        at: Vec3,
    },
    Hurt {
        victim: PlayerId,
        by: PlayerId,
        damage: u8,
        #[serde(with = "Place")]
        from: Vec3,
    },
    /// `by` is the victim when nobody else had a hand in it.
    Died {
        victim: PlayerId,
        by: PlayerId,
        fell: bool,
        #[serde(with = "Place")]
        at: Vec3,
    },
    /// The player was put somewhere, and now looks along `aim`.
    Spawned {
        who: PlayerId,
        #[serde(with = "Place")]
        at: Vec3,
        #[serde(with = "Angle")]
        aim: Aim,
    },
    MatchOver,
}

/// A time between two snapshots.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub previous: &'a Snapshot,
    pub current: &'a Snapshot,
    /// 0 at `previous` and 1 at `current`.
    pub blend: f32,
}

impl Moment<'_> {
    fn span(self) -> f32 {
        self.current.tick.saturating_sub(self.previous.tick) as f32 * TICK
    }

    /// Seconds before `current`. What flies or hops is drawn that far back along its velocity.
    pub fn seconds_behind(self) -> f32 {
        if self.current.outcome == Outcome::Playing { (1.0 - self.blend) * self.span() } else { 0.0 }
    }

    /// Players are blended, unless they jumped further than they could have moved.
    pub fn players(self) -> impl Iterator<Item = PlayerView> {
        self.current.players.iter().map(move |now| {
            let moved = |before: &&PlayerView| {
                let speed = before.velocity.length().max(now.velocity.length()) + 40.0;
                before.is_alive() && before.position.distance(now.position) <= speed * self.span()
            };
            self.previous.player(now.id).filter(moved).map_or(*now, |before| PlayerView {
                position: before.position.lerp(now.position, self.blend),
                aim: before.aim.lerp(now.aim, self.blend),
                ..*now
            })
        })
    }
}
