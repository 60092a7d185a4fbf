//! The kinds of bunny in a crowd, in metres and seconds.

use crate::game::bunnyroids::Size;
use crate::geom::{Agent, Gait};

/// An `Agent`'s `kind` is the discriminant. Replays store it, so a new kind goes at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Kind {
    Small,
    Medium,
    Large,
    Sprinter,
    Armoured,
    Burrower,
    Burster,
    Breeder,
    Giant,
    Boss,
}

pub struct Traits {
    pub gait: Gait,
    /// When it charges.
    pub speed: f32,
    pub health: u8,
    pub bite: u8,
    pub points: u32,
    /// What it splits into, and how many.
    pub children: Option<(Kind, u32)>,
}

const SMALL: Traits =
    Traits { gait: Gait::new(1.0, 0.35, 2.1), speed: 5.5, health: 1, bite: 6, points: 10, children: None };

const fn splitting(gait: Gait, speed: f32, [health, bite]: [u8; 2], points: u32, child: Kind) -> Traits {
    Traits { gait, speed, health, bite, points, children: Some((child, 3)) }
}

static TRAITS: [Traits; Kind::ALL.len()] = [
    SMALL,
    splitting(Gait::new(2.0, 0.5, 1.4), 4.8, [1, 10], 20, Kind::Small),
    splitting(Gait::new(4.0, 0.7, 0.9), 4.2, [2, 16], 40, Kind::Medium),
    Traits { gait: Gait::new(1.1, 0.2, 3.4), speed: 10.5, points: 30, ..SMALL },
    Traits { gait: Gait::new(1.35, 0.15, 1.7), speed: 4.6, health: 7, bite: 12, points: 60, ..SMALL },
    Traits { gait: Gait::new(1.1, 0.35, 2.1), speed: 7.0, bite: 9, points: 40, ..SMALL },
    Traits { gait: Gait::new(1.3, 0.5, 1.6), speed: 5.0, bite: 18, points: 30, ..SMALL },
    Traits { gait: Gait::new(3.0, 0.3, 0.8), speed: 2.0, health: 14, points: 500, ..SMALL },
    splitting(Gait::new(7.0, 1.0, 0.65), 4.4, [90, 25], 2000, Kind::Large),
    splitting(Gait::new(13.0, 1.6, 0.45), 4.6, [255, 40], 10_000, Kind::Giant),
];

impl Kind {
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [Small, Medium, Large, Sprinter, Armoured, Burrower, Burster, Breeder, Giant, Boss]
    };

    #[inline]
    pub fn of(bunny: &Agent) -> Self {
        Self::ALL[usize::from(bunny.kind)]
    }

    #[inline]
    pub fn traits(self) -> &'static Traits {
        &TRAITS[self as usize]
    }

    #[inline]
    pub fn height(self) -> f32 {
        self.traits().gait.height
    }

    /// The boss, or a piece of it that has to be popped to win.
    pub fn is_boss(self) -> bool {
        matches!(self, Self::Giant | Self::Boss)
    }

    /// The nearest of the classic game's sizes, for sounds and effects.
    pub fn size(self) -> Size {
        match self.height() {
            ..1.5 => Size::Small,
            ..3.5 => Size::Medium,
            _ => Size::Large,
        }
    }
}
