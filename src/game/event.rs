//! What happens in a tick. `protocol::Event` is the stored and sent form.

use glam::Vec3;

use super::{PlayerId, Size};
use crate::geom::Aim;
use crate::level::Team;
use crate::rules::{ArrivalId, AttackId, EnemyId, ItemId, UpgradeId, WeaponId};

/// A tick keeps only this many of the events that are just seen and heard, so that no mod can flood a guest.
pub const MAX_COSMETIC_EVENTS: usize = 48;
const MAX_NOTICES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Jumped {
        who: PlayerId,
        at: Vec3,
    },
    /// A projectile that does not explode was stopped here.
    ShotBurst {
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
    Hurt {
        victim: PlayerId,
        by: PlayerId,
        damage: u16,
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
    /// `at` is the muzzle.
    Fired {
        by: PlayerId,
        weapon: WeaponId,
        at: Vec3,
    },
    /// An explosion of any size. `radius` is in metres. Only Horde says which weapon it is from.
    Blasted {
        at: Vec3,
        radius: f32,
        weapon: Option<WeaponId>,
    },
    /// The voice of a bunny that has arrived, or is close.
    BunnyCalled {
        kind: EnemyId,
        at: Vec3,
    },
    /// The player has a new offer of upgrades.
    Rewarded {
        who: PlayerId,
    },
    PickedUp {
        who: PlayerId,
        kind: ItemId,
        at: Vec3,
    },
    /// There is an `aim` if the teleporter turned the player.
    Teleported {
        who: PlayerId,
        from: Vec3,
        to: Vec3,
        aim: Option<Aim>,
    },
    /// One straight part of a hitscan shot. `radius` is in metres.
    Beam {
        by: PlayerId,
        weapon: WeaponId,
        from: Vec3,
        to: Vec3,
        radius: f32,
    },
    /// `team` owns the flag. One that returns by itself has no `by`.
    Flag {
        team: Team,
        what: FlagEvent,
        by: Option<PlayerId>,
    },
    Upgraded {
        who: PlayerId,
        upgrade: UpgradeId,
    },
    /// The player has collected a clump of carrots.
    Gathered {
        who: PlayerId,
    },
    /// An entry of the schedule that has a banner has come.
    Announced {
        arrival: ArrivalId,
    },
    /// A stampede will soon start from here.
    StampedeCalled {
        at: Vec3,
    },
    /// `at` is the middle of the elite.
    Elite {
        kind: EnemyId,
        what: EliteEvent,
        at: Vec3,
    },
    /// A hit on an elite, by a shot or a blast.
    EliteHit {
        by: PlayerId,
        at: Vec3,
        is_weak_point: bool,
    },
    /// An attack has been marked. `at` is the attacker.
    Telegraphed {
        attack: AttackId,
        at: Vec3,
    },
    /// `at` is the middle of the attack's circle, or where its lane or ring begins.
    Struck {
        attack: AttackId,
        at: Vec3,
    },
    /// `at` is the middle of a door, a lift or a button.
    Mover {
        what: MoverEvent,
        at: Vec3,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoverEvent {
    Pressed,
    Started,
    Stopped,
}

impl MoverEvent {
    /// One is stored as its index, so this may only grow at the end.
    pub const ALL: [Self; 3] = [Self::Pressed, Self::Started, Self::Stopped];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EliteEvent {
    Arrived,
    /// A warren has become the next kind.
    Grew,
    NewPhase,
    Enraged,
    Destroyed,
}

impl EliteEvent {
    /// One is stored as its index, so this may only grow at the end.
    pub const ALL: [Self; 5] = [Self::Arrived, Self::Grew, Self::NewPhase, Self::Enraged, Self::Destroyed];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlagEvent {
    Taken,
    Dropped,
    Returned,
    Captured,
}

impl FlagEvent {
    /// One is stored as its index, so this may only grow at the end.
    pub const ALL: [Self; 4] = [Self::Taken, Self::Dropped, Self::Returned, Self::Captured];
}

impl Event {
    /// Whether it follows from this player's commands alone, so that their own machine shows it at once.
    pub fn is_predicted_by(&self, me: PlayerId) -> bool {
        match *self {
            Self::Jumped { who, .. } | Self::Teleported { who, .. } => who == me,
            Self::Fired { by, .. } | Self::Beam { by, .. } => by == me,
            _ => false,
        }
    }

    /// Whether it is one of many alike, which are only seen and heard.
    pub fn is_cosmetic(&self) -> bool {
        matches!(
            self,
            Self::Fired { .. }
                | Self::Beam { .. }
                | Self::ShotBurst { .. }
                | Self::Blasted { .. }
                | Self::BunnyPopped { .. }
                | Self::BunnyBurrowed { .. }
                | Self::BunnyCalled { .. }
                | Self::Hurt { .. }
                | Self::Gathered { .. }
                | Self::EliteHit { .. }
                | Self::Mover { .. }
        )
    }

    /// Whether it warns of an enemy, or tells of one. These are limited apart, so that a battle cannot crowd them out.
    fn is_notice(&self) -> bool {
        matches!(
            self,
            Self::Announced { .. }
                | Self::StampedeCalled { .. }
                | Self::Elite { .. }
                | Self::Telegraphed { .. }
                | Self::Struck { .. }
        )
    }
}

/// Drops the cosmetic events and the notices of one tick that are past their limits.
pub fn thin_out(events: &mut Vec<Event>) {
    let (mut cosmetic, mut notices) = (0, 0);
    events.retain(|event| {
        cosmetic += usize::from(event.is_cosmetic());
        notices += usize::from(event.is_notice());
        !(event.is_cosmetic() && cosmetic > MAX_COSMETIC_EVENTS || event.is_notice() && notices > MAX_NOTICES)
    });
}
