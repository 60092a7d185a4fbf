//! What a player has picked up.

use serde::{Deserialize, Serialize};

use super::Weapon;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    pub armour: u8,
    /// Picked-up shots, by weapon.
    pub ammo: [u8; Weapon::ALL.len()],
    /// How many items the player has taken, in all their lives.
    pub pickups: u16,
}

impl Inventory {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn after_death(self) -> Self {
        Self { pickups: self.pickups, ..Self::default() }
    }

    /// Armour takes two thirds of the damage while it lasts. Returns the rest.
    pub fn absorb(&mut self, damage: u8) -> u8 {
        let saved = (damage - damage / 3).min(self.armour);
        self.armour -= saved;
        damage - saved
    }

    /// Uses one picked-up shot, and returns whether there was one.
    pub fn spend(&mut self, weapon: Weapon) -> bool {
        let ammo = &mut self.ammo[weapon as usize];
        std::mem::replace(ammo, ammo.saturating_sub(1)) > 0
    }
}
