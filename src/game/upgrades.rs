//! One player's upgrades, and the offers of up to three from which they choose.

use serde::{Deserialize, Serialize};

use super::combat::Arsenal;
use super::{Buttons, Inventory, Random};
use crate::rules::{Bonuses, HordeRules, IdMap, Stat, UpgradeDef, UpgradeId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upgrades {
    /// By upgrade. It ends at the last that has been taken.
    levels: Vec<u8>,
    /// It is empty while nothing is on offer.
    pub offer: Vec<UpgradeId>,
    /// Offers that wait behind that one. None is lost by choosing late.
    pub owed: u8,
}

impl Upgrades {
    pub fn level(&self, upgrade: UpgradeId) -> u8 {
        self.levels.get(usize::from(upgrade.index)).copied().unwrap_or(0)
    }

    pub fn set_level(&mut self, upgrade: UpgradeId, level: u8) {
        let index = usize::from(upgrade.index);
        self.levels.resize(self.levels.len().max(index + 1), 0);
        self.levels[index] = level;
    }

    /// Each with its level.
    pub fn taken(&self) -> impl Iterator<Item = (UpgradeId, u8)> {
        let all = (0..=u8::MAX).map(UpgradeId::new).zip(self.levels.iter().copied());
        all.filter(|&(_, level)| level > 0)
    }

    pub fn bonuses<'a>(&'a self, rules: &'a HordeRules) -> Bonuses<'a> {
        Bonuses { upgrades: rules.upgrades.entries(), levels: &self.levels }
    }

    pub fn arsenal<'a>(&'a self, rules: &'a HordeRules) -> Arsenal<'a> {
        Arsenal { bonuses: self.bonuses(rules), ..Arsenal::new(&rules.weapons) }
    }

    pub fn max_health(&self, rules: &HordeRules) -> f32 {
        self.bonuses(rules).apply(Stat::Health, None, rules.health.into())
    }

    /// Takes the upgrade at this place in the offer, if there is one.
    pub(super) fn choose(&mut self, choice: usize) -> Option<UpgradeId> {
        let upgrade = *self.offer.get(choice)?;
        self.offer.clear();
        self.set_level(upgrade, self.level(upgrade).saturating_add(1));
        Some(upgrade)
    }

    /// Makes the next offer, if one is owed. Returns whether it did.
    pub(super) fn deal(&mut self, inventory: &Inventory, rules: &HordeRules, random: &mut Random) -> bool {
        if !self.offer.is_empty() || self.owed == 0 {
            return false;
        }
        let is_open = |&(id, def): &(UpgradeId, &UpgradeDef)| {
            self.level(id) < def.levels && def.needs.is_none_or(|it| inventory.owns(it, &rules.weapons))
        };
        let mut deck: Vec<_> = rules.upgrades.iter().filter(is_open).map(|(id, _)| id).collect();
        let count = deck.len().min(Buttons::CHOICES.len());
        self.offer = (0..count).map(|_| deck.swap_remove(random.below(deck.len()))).collect();
        self.owed -= 1;
        count > 0
    }

    /// After the rules have changed. An offer that names what has gone is made again.
    pub fn renumber(&mut self, ids: &IdMap) {
        let before = std::mem::take(self);
        for (old, level) in before.taken() {
            if let Some(new) = ids.id(old) {
                self.set_level(new, level);
            }
        }
        self.owed = before.owed;
        match before.offer.iter().map(|&it| ids.id(it)).collect() {
            Some(offer) => self.offer = offer,
            None => self.owed = self.owed.saturating_add(1),
        }
    }
}
