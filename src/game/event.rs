//! What happens in a tick. `protocol::Event` is the stored and sent form.

use glam::Vec3;

use super::bunnyroids::Size;
use super::crowd::Kind;
use super::{PlayerId, Weapon};
use crate::geom::Aim;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Jumped {
        who: PlayerId,
        at: Vec3,
    },
    BallThrown,
    BallBurst {
        at: Vec3,
    },
    BunnyHopped {
        size: Size,
        at: Vec3,
    },
    BunnyPopped {
        size: Size,
        at: Vec3,
    },
    /// A bunny dug itself in or out here.
    BunnyBurrowed {
        size: Size,
        at: Vec3,
    },
    WaveWon,
    Caught,
    RocketFired {
        by: PlayerId,
        at: Vec3,
    },
    Exploded {
        at: Vec3,
    },
    Hurt {
        victim: PlayerId,
        by: PlayerId,
        damage: u8,
        from: Vec3,
    },
    /// `by` is the victim if nobody else caused the death.
    Died {
        victim: PlayerId,
        by: PlayerId,
        fell: bool,
        at: Vec3,
    },
    /// The player was placed at a start, looking along `aim`.
    Spawned {
        who: PlayerId,
        at: Vec3,
        aim: Aim,
    },
    MatchOver,
    WeaponFired {
        by: PlayerId,
        weapon: Weapon,
        at: Vec3,
    },
    /// An explosion of any size. `radius` is in metres.
    Blasted {
        at: Vec3,
        radius: f32,
    },
    /// The voice of a bunny that has arrived, or is close.
    BunnyCalled {
        kind: Kind,
        at: Vec3,
    },
    /// The player has a new weapon, upgrade or offer of upgrades.
    Rewarded {
        who: PlayerId,
    },
}
