//! The weapons that a player can hold. Each has a button of its own, so there is no switching.

use serde::{Deserialize, Serialize};

use super::Buttons;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weapon {
    Ball,
    Rocket,
    Rail,
    Grenade,
}

impl Weapon {
    pub const ALL: [Self; 4] = [Self::Ball, Self::Rocket, Self::Rail, Self::Grenade];

    pub fn button(self) -> Buttons {
        [Buttons::FIRE, Buttons::ROCKET, Buttons::RAIL, Buttons::GRENADE][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Ball", "Rockets", "Rail", "Grenades"][self as usize]
    }
}
