//! What a player's character and upgrades do to a stat, and what they set off.

use serde::{Deserialize, Serialize};

use super::enemy::{Effect, Trigger};
use super::upgrade::{CharacterDef, Condition, Modifier, Stat, UpgradeDef};
use super::weapon::WeaponId;

/// The conditions that hold for a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions(u8);

impl Conditions {
    pub fn those_where(holds: impl Fn(Condition) -> bool) -> Self {
        Self(Condition::ALL.into_iter().map(|it| u8::from(holds(it)) << it as u8).sum())
    }

    pub fn include(self, condition: Condition) -> bool {
        condition == Condition::Always || self.0 & (1 << condition as u8) != 0
    }
}

/// The default is none.
#[derive(Clone, Copy, Default)]
pub struct Bonuses<'a> {
    pub character: Option<&'a CharacterDef>,
    pub upgrades: &'a [UpgradeDef],
    /// By upgrade. It may end early.
    pub levels: &'a [u8],
    pub conditions: Conditions,
}

impl<'a> Bonuses<'a> {
    /// The upgrades that have been taken, each with its level.
    fn taken(self) -> impl Iterator<Item = (&'a UpgradeDef, u8)> {
        self.upgrades.iter().zip(self.levels.iter().copied()).filter(|&(_, level)| level > 0)
    }

    /// The character and each upgrade, with its level.
    fn sources(self) -> impl Iterator<Item = (&'a [Modifier], &'a [Effect], u8)> {
        let character = self.character.map(|it| (&it.modifiers[..], &it.effects[..], 1));
        character
            .into_iter()
            .chain(self.taken().map(|(it, level)| (&it.modifiers[..], &it.effects[..], level)))
    }

    /// Each with the level of its upgrade.
    pub fn effects_on(self, trigger: Trigger) -> impl Iterator<Item = (&'a Effect, u8)> {
        let all = self.sources().flat_map(|(_, effects, level)| effects.iter().map(move |it| (it, level)));
        all.filter(move |(effect, _)| effect.on == trigger)
    }

    /// The weapon that the player has evolved into this one.
    pub fn ancestor_of(self, weapon: WeaponId) -> Option<WeaponId> {
        self.taken().filter_map(|(it, _)| it.evolution()).find(|&(_, new)| new == weapon).map(|(old, _)| old)
    }

    pub fn has_evolved(self, weapon: WeaponId) -> bool {
        self.taken().filter_map(|(it, _)| it.evolution()).any(|(old, _)| old == weapon)
    }

    /// The value of a stat that starts at `base`, for one weapon or for none.
    pub fn apply(self, stat: Stat, weapon: Option<WeaponId>, base: f32) -> f32 {
        let covers = |named: &[WeaponId]| {
            let is_named = |id| named.contains(&id);
            named.is_empty()
                || weapon.is_some_and(|id| is_named(id) || self.ancestor_of(id).is_some_and(is_named))
        };
        let (mut added, mut factor) = (0.0, 1.0);
        for (modifiers, _, level) in self.sources() {
            for modifier in modifiers.iter().filter(|modifier| modifier.stat == stat) {
                if self.conditions.include(modifier.when) && covers(&modifier.weapons) {
                    added += modifier.add * f32::from(level);
                    factor += modifier.scale * f32::from(level);
                }
            }
        }
        let (min, max) = stat.limits();
        ((base + added) * f32::max(factor, 0.0)).clamp(min, max)
    }
}
