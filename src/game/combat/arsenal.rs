//! A mode's weapons, as one player's upgrades have changed them.

use super::Hit;
use crate::game::{PlayerId, ticks};
use crate::rules::{Bonuses, Stat, WeaponId, Weapons};

#[derive(Clone, Copy)]
pub struct Arsenal<'a> {
    pub weapons: &'a Weapons,
    pub bonuses: Bonuses<'a>,
    /// Divides every cooldown.
    pub fire_rate: f32,
}

impl<'a> Arsenal<'a> {
    /// The weapons as they are defined.
    pub fn new(weapons: &'a Weapons) -> Self {
        Self { weapons, bonuses: Bonuses::default(), fire_rate: 1.0 }
    }

    pub(super) fn stat(self, weapon: WeaponId, stat: Stat, base: impl Into<f32>) -> f32 {
        self.bonuses.apply(stat, Some(weapon), base.into())
    }

    /// In ticks. It is at least 1.
    pub fn cooldown(self, weapon: WeaponId) -> u16 {
        let seconds = self.weapons[weapon].cooldown / self.stat(weapon, Stat::FireRate, self.fire_rate);
        ticks(seconds).clamp(1, u16::MAX.into()) as u16
    }

    pub fn hit(self, weapon: WeaponId, by: PlayerId) -> Hit {
        let def = &self.weapons[weapon];
        Hit {
            by,
            weapon: Some(weapon),
            damage: self.stat(weapon, Stat::Damage, def.damage),
            chains: self.stat(weapon, Stat::Chains, def.chains) as u8,
            knockback: def.knockback,
        }
    }
}
