//! What happens in a tick. Events are stored in replays: a change to them needs a new replay version.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::PlayerId;
use super::bunnyroids::Size;
use super::quantise::{Angle, Place};
use crate::geom::Aim;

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
