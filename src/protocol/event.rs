//! A game event with its tick. Each kind uses some of the fields, and leaves the rest at zero.

use glam::Vec3;

use super::quantise::{POSITION, aim, decode_size, encode_size, from_optional, quantise_aim, to_optional};
use crate::game::{EliteEvent, Event as GameEvent, FlagEvent, MoverEvent, PlayerId, Team};
use crate::geom::Aim;
use crate::rules::Id;

/// Replay format 2 used the numbers 2, 9 and 10.
#[derive(Clone, Copy, Debug, PartialEq, prost::Enumeration)]
pub enum Kind {
    Unspecified = 0,
    Jumped = 1,
    ShotBurst = 3,
    BunnyHopped = 4,
    BunnyPopped = 5,
    BunnyBurrowed = 6,
    WaveWon = 7,
    Caught = 8,
    Hurt = 11,
    Died = 12,
    Spawned = 13,
    MatchOver = 14,
    Fired = 15,
    Blasted = 16,
    BunnyCalled = 17,
    Rewarded = 18,
    PickedUp = 19,
    Teleported = 20,
    Beam = 21,
    Flag = 22,
    Upgraded = 23,
    Gathered = 24,
    Announced = 25,
    StampedeCalled = 26,
    Elite = 27,
    EliteHit = 28,
    Telegraphed = 29,
    Struck = 30,
    Mover = 31,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Event {
    #[prost(uint32, tag = 1)]
    pub tick: u32,
    #[prost(enumeration = "Kind", tag = 2)]
    pub kind: i32,
    /// The player who acted, or the victim.
    #[prost(uint32, tag = 3)]
    pub player: u32,
    #[prost(uint32, tag = 4)]
    pub attacker: u32,
    #[prost(sint32, tag = 5)]
    pub x: i32,
    #[prost(sint32, tag = 6)]
    pub y: i32,
    #[prost(sint32, tag = 7)]
    pub z: i32,
    #[prost(sint32, tag = 8)]
    pub yaw: i32,
    #[prost(sint32, tag = 9)]
    pub pitch: i32,
    #[prost(int32, tag = 10)]
    pub size: i32,
    #[prost(uint32, tag = 11)]
    pub damage: u32,
    #[prost(bool, tag = 12)]
    pub fell: bool,
    /// The id of an entry in the rules, or which event of a flag or a mover it is. It is 1 for a teleport that has an aim, and for a hit
    /// on a weak point.
    #[prost(uint32, tag = 13)]
    pub variant: u32,
    #[prost(sint32, tag = 14)]
    pub radius: i32,
    #[prost(sint32, tag = 15)]
    pub end_x: i32,
    #[prost(sint32, tag = 16)]
    pub end_y: i32,
    #[prost(sint32, tag = 17)]
    pub end_z: i32,
    #[prost(uint32, tag = 18)]
    pub team: u32,
    /// Set if no player did it.
    #[prost(bool, tag = 19)]
    pub is_automatic: bool,
    /// For a blast: one more than the id of its weapon, or 0 for none.
    #[prost(int32, tag = 20)]
    pub weapon: i32,
    /// An index into `EliteEvent::ALL`.
    #[prost(uint32, tag = 21)]
    pub elite_event: u32,
}

impl Event {
    fn ending_at(self, end: Vec3) -> Self {
        let [end_x, end_y, end_z] = POSITION.quantise3(end);
        Self { end_x, end_y, end_z, ..self }
    }

    fn aimed(self, aim: Aim) -> Self {
        let [yaw, pitch] = quantise_aim(aim);
        Self { yaw, pitch, ..self }
    }

    fn sized(self, radius: f32) -> Self {
        Self { radius: POSITION.quantise(radius), ..self }
    }

    fn of(self, variant: u32) -> Self {
        Self { variant, ..self }
    }

    pub fn new(tick: u32, event: GameEvent) -> Self {
        let new = |kind: Kind, player: PlayerId, position: Vec3| {
            let [x, y, z] = POSITION.quantise3(position);
            Self { tick, kind: kind.into(), player: player.into(), x, y, z, ..Self::default() }
        };
        let bunny = |kind, size, at| Self { size: encode_size(size), ..new(kind, 0, at) };
        match event {
            GameEvent::Jumped { who, at } => new(Kind::Jumped, who, at),
            GameEvent::ShotBurst { at } => new(Kind::ShotBurst, 0, at),
            GameEvent::BunnyHopped { size, at } => bunny(Kind::BunnyHopped, size, at),
            GameEvent::BunnyPopped { size, at } => bunny(Kind::BunnyPopped, size, at),
            GameEvent::BunnyBurrowed { size, at } => bunny(Kind::BunnyBurrowed, size, at),
            GameEvent::WaveWon => new(Kind::WaveWon, 0, Vec3::ZERO),
            GameEvent::Caught => new(Kind::Caught, 0, Vec3::ZERO),
            GameEvent::Hurt { victim, by, damage, from } => {
                Self { attacker: by.into(), damage: damage.into(), ..new(Kind::Hurt, victim, from) }
            }
            GameEvent::Died { victim, by, fell, at } => {
                Self { attacker: by.into(), fell, ..new(Kind::Died, victim, at) }
            }
            GameEvent::Spawned { who, at, aim } => new(Kind::Spawned, who, at).aimed(aim),
            GameEvent::MatchOver => new(Kind::MatchOver, 0, Vec3::ZERO),
            GameEvent::Fired { by, weapon, at } => new(Kind::Fired, by, at).of(weapon.index.into()),
            GameEvent::Blasted { at, radius, weapon } => Self {
                weapon: from_optional(weapon.map(|it| it.index)),
                ..new(Kind::Blasted, 0, at).sized(radius)
            },
            GameEvent::BunnyCalled { kind, at } => new(Kind::BunnyCalled, 0, at).of(kind.index.into()),
            GameEvent::Rewarded { who } => new(Kind::Rewarded, who, Vec3::ZERO),
            GameEvent::PickedUp { who, kind, at } => new(Kind::PickedUp, who, at).of(kind.index.into()),
            GameEvent::Teleported { who, from, to, aim } => new(Kind::Teleported, who, from)
                .ending_at(to)
                .aimed(aim.unwrap_or_default())
                .of(aim.is_some().into()),
            GameEvent::Beam { by, weapon, from, to, radius } => {
                new(Kind::Beam, by, from).ending_at(to).of(weapon.index.into()).sized(radius)
            }
            GameEvent::Upgraded { who, upgrade } => {
                new(Kind::Upgraded, who, Vec3::ZERO).of(upgrade.index.into())
            }
            GameEvent::Gathered { who } => new(Kind::Gathered, who, Vec3::ZERO),
            GameEvent::Announced { arrival } => new(Kind::Announced, 0, Vec3::ZERO).of(arrival.index.into()),
            GameEvent::StampedeCalled { at } => new(Kind::StampedeCalled, 0, at),
            GameEvent::Elite { kind, what, at } => {
                Self { elite_event: what as u32, ..new(Kind::Elite, 0, at).of(kind.index.into()) }
            }
            GameEvent::EliteHit { by, at, is_weak_point } => {
                new(Kind::EliteHit, by, at).of(is_weak_point.into())
            }
            GameEvent::Telegraphed { attack, at } => new(Kind::Telegraphed, 0, at).of(attack.index.into()),
            GameEvent::Struck { attack, at } => new(Kind::Struck, 0, at).of(attack.index.into()),
            GameEvent::Mover { what, at } => new(Kind::Mover, 0, at).of(what as u32),
            GameEvent::Flag { team, what, by } => Self {
                team: team as u32,
                is_automatic: by.is_none(),
                ..new(Kind::Flag, by.unwrap_or(0), Vec3::ZERO).of(what as u32)
            },
        }
    }

    /// One of a kind that this build does not know counts as cosmetic.
    pub fn is_cosmetic(&self) -> bool {
        self.to_game().is_none_or(|event| event.is_cosmetic())
    }

    /// `None` for a kind that this build does not know.
    pub fn to_game(self) -> Option<GameEvent> {
        let (who, by) = (self.player as PlayerId, self.attacker as PlayerId);
        let (at, size) = (POSITION.vec3(self.x, self.y, self.z), decode_size(self.size));
        let (to, aim) = (POSITION.vec3(self.end_x, self.end_y, self.end_z), aim(self.yaw, self.pitch));
        let (index, radius) = (self.variant as u8, POSITION.radius(self.radius));
        Some(match self.kind() {
            Kind::Unspecified => return None,
            Kind::Jumped => GameEvent::Jumped { who, at },
            Kind::ShotBurst => GameEvent::ShotBurst { at },
            Kind::BunnyHopped => GameEvent::BunnyHopped { size, at },
            Kind::BunnyPopped => GameEvent::BunnyPopped { size, at },
            Kind::BunnyBurrowed => GameEvent::BunnyBurrowed { size, at },
            Kind::WaveWon => GameEvent::WaveWon,
            Kind::Caught => GameEvent::Caught,
            Kind::Hurt => GameEvent::Hurt { victim: who, by, damage: self.damage as u16, from: at },
            Kind::Died => GameEvent::Died { victim: who, by, fell: self.fell, at },
            Kind::Spawned => GameEvent::Spawned { who, at, aim },
            Kind::MatchOver => GameEvent::MatchOver,
            Kind::Fired => GameEvent::Fired { by: who, weapon: Id::new(index), at },
            Kind::Blasted => GameEvent::Blasted {
                at,
                radius: radius.max(0.1),
                weapon: to_optional(self.weapon).map(Id::new),
            },
            Kind::BunnyCalled => GameEvent::BunnyCalled { kind: Id::new(index), at },
            Kind::Rewarded => GameEvent::Rewarded { who },
            Kind::PickedUp => GameEvent::PickedUp { who, kind: Id::new(index), at },
            Kind::Teleported => {
                GameEvent::Teleported { who, from: at, to, aim: (self.variant == 1).then_some(aim) }
            }
            Kind::Beam => GameEvent::Beam { by: who, weapon: Id::new(index), from: at, to, radius },
            Kind::Upgraded => GameEvent::Upgraded { who, upgrade: Id::new(index) },
            Kind::Gathered => GameEvent::Gathered { who },
            Kind::Announced => GameEvent::Announced { arrival: Id::new(index) },
            Kind::StampedeCalled => GameEvent::StampedeCalled { at },
            Kind::Elite => GameEvent::Elite {
                kind: Id::new(index),
                what: *EliteEvent::ALL.get(self.elite_event as usize)?,
                at,
            },
            Kind::EliteHit => GameEvent::EliteHit { by: who, at, is_weak_point: self.variant == 1 },
            Kind::Telegraphed => GameEvent::Telegraphed { attack: Id::new(index), at },
            Kind::Struck => GameEvent::Struck { attack: Id::new(index), at },
            Kind::Mover => GameEvent::Mover { what: *MoverEvent::ALL.get(self.variant as usize)?, at },
            Kind::Flag => GameEvent::Flag {
                team: *Team::ALL.get(self.team as usize)?,
                what: *FlagEvent::ALL.get(self.variant as usize)?,
                by: (!self.is_automatic).then_some(who),
            },
        })
    }
}
