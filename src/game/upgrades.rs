//! One player's character and upgrades, and the offers of up to three from which they choose.

use serde::{Deserialize, Serialize};

use super::combat::Arsenal;
use super::{Buttons, Inventory, Random};
use crate::rules::{
    Bonuses, CharacterId, Conditions, Feats, HordeRules, IdMap, Rarity, Stat, Unlock, UpgradeDef, UpgradeId,
    WeaponDef,
};

/// An upgrade is offered this many times as often if it builds on what the player has.
const AFFINITY: f32 = 2.0;

/// What a player brings to a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loadout {
    pub character: CharacterId,
    /// An upgrade that another feat unlocks is not offered.
    pub feats: Feats,
}

/// The first character, with everything unlocked.
impl Default for Loadout {
    fn default() -> Self {
        Self { character: CharacterId::default(), feats: Feats::ALL }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upgrades {
    pub loadout: Loadout,
    /// By upgrade. It ends at the last that has been taken.
    levels: Vec<u8>,
    /// It is empty while nothing is on offer.
    pub offer: Vec<UpgradeId>,
    /// Offers that wait behind that one. None is lost by choosing late.
    pub owed: u8,
    pub rerolls_used: u8,
    pub conditions: Conditions,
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
        Bonuses {
            character: Some(&rules.characters[self.loadout.character]),
            upgrades: rules.upgrades.entries(),
            levels: &self.levels,
            conditions: self.conditions,
        }
    }

    pub fn arsenal<'a>(&'a self, rules: &'a HordeRules) -> Arsenal<'a> {
        Arsenal { bonuses: self.bonuses(rules), ..Arsenal::new(&rules.weapons) }
    }

    pub fn max_health(&self, rules: &HordeRules) -> f32 {
        self.bonuses(rules).apply(Stat::Health, None, rules.health.into())
    }

    pub fn rerolls_left(&self, rules: &HordeRules) -> u8 {
        (self.bonuses(rules).apply(Stat::Rerolls, None, rules.rerolls.into()) as u8)
            .saturating_sub(self.rerolls_used)
    }

    pub fn weapon_slots(&self, rules: &HordeRules) -> usize {
        self.bonuses(rules).apply(Stat::WeaponSlots, None, rules.weapon_slots.into()) as usize
    }

    pub fn evolutions(&self, rules: &HordeRules) -> u32 {
        self.taken().filter(|&(id, _)| rules.upgrades[id].evolution().is_some()).count() as u32
    }

    /// The level from which this player is offered an upgrade.
    pub fn level_for(&self, def: &UpgradeDef, rules: &HordeRules) -> u32 {
        def.from_level + def.evolution().map_or(0, |_| self.evolutions(rules) * rules.evolution_interval)
    }

    /// The evolution of one of the player's weapons that requires this upgrade.
    pub fn evolution_needing(
        &self,
        upgrade: UpgradeId,
        inventory: &Inventory,
        rules: &HordeRules,
    ) -> Option<UpgradeId> {
        let is_wanted = |def: &UpgradeDef| {
            def.requires.contains(&upgrade)
                && def.evolution().is_some_and(|(old, _)| inventory.owns(old, &rules.weapons))
        };
        rules.upgrades.iter().find(|(_, def)| def.levels > 0 && is_wanted(def)).map(|(id, _)| id)
    }

    /// Takes the upgrade at this place in the offer, if there is one.
    pub(super) fn choose(&mut self, choice: usize) -> Option<UpgradeId> {
        let upgrade = *self.offer.get(choice)?;
        self.offer.clear();
        self.set_level(upgrade, self.level(upgrade).saturating_add(1));
        Some(upgrade)
    }

    /// Puts the offer back, to be dealt again.
    fn return_offer(&mut self) {
        self.owed = self.owed.saturating_add((!self.offer.is_empty()).into());
        self.offer.clear();
    }

    /// The offer stays unless it has a card that this loadout rules out, or changing would be a free reroll.
    pub(super) fn equip(&mut self, loadout: Loadout, inventory: &Inventory, rules: &HordeRules) {
        self.loadout = loadout;
        if !self.offer.iter().all(|&id| self.can_take(id, inventory, u32::MAX, rules)) {
            self.return_offer();
        }
    }

    pub(super) fn reroll(&mut self, rules: &HordeRules) {
        if !self.offer.is_empty() && self.rerolls_left(rules) > 0 {
            self.rerolls_used += 1;
            self.return_offer();
        }
    }

    fn can_take(&self, id: UpgradeId, inventory: &Inventory, team_level: u32, rules: &HordeRules) -> bool {
        let (def, bonuses) = (&rules.upgrades[id], self.bonuses(rules));
        let owns = |weapon| inventory.owns(weapon, &rules.weapons);
        let has = |weapon| owns(weapon) || bonuses.has_evolved(weapon);
        let fits = match (def.needs, def.gives) {
            (Some(old), Some(new)) => owns(old) && !has(new),
            (None, Some(new)) => {
                !has(new) && inventory.owned(&rules.weapons).count() < self.weapon_slots(rules)
            }
            (needed, None) => needed.is_none_or(has) && self.has_use_for(def, inventory, rules),
        };
        fits && self.level(id) < def.levels
            && team_level >= self.level_for(def, rules)
            && def.requires.iter().all(|&it| self.level(it) > 0)
            && rules.is_unlocked(Unlock::Upgrade(id), self.loadout.feats)
    }

    /// Whether what an upgrade is mainly for, which is its first modifier, would do anything for this player.
    fn has_use_for(&self, def: &UpgradeDef, inventory: &Inventory, rules: &HordeRules) -> bool {
        let Some(modifier) = def.modifiers.first() else { return true };
        let bonuses = self.bonuses(rules);
        let is_named = |id| {
            modifier.weapons.is_empty()
                || modifier.weapons.contains(&bonuses.ancestor_of(id).unwrap_or(id))
                || modifier.weapons.contains(&id)
        };
        let mut weapons =
            inventory.owned(&rules.weapons).filter(|&id| is_named(id)).map(|id| &rules.weapons[id]);
        match modifier.stat {
            Stat::Pierces | Stat::Ricochets => weapons.any(|weapon| !weapon.through),
            Stat::Fragments => weapons.any(|weapon| weapon.fragments.is_some()),
            Stat::BlastRadius => weapons.any(WeaponDef::explodes),
            _ => true,
        }
    }

    fn odds(&self, id: UpgradeId, inventory: &Inventory, rules: &HordeRules) -> f32 {
        let luck = self.bonuses(rules).apply(Stat::Luck, None, 1.0);
        let def = &rules.upgrades[id];
        let by_rarity = match def.rarity {
            Rarity::Common => 1.0,
            Rarity::Rare => luck * rules.rare_odds,
            Rarity::Epic => luck * rules.rare_odds * rules.rare_odds,
        };
        let builds_on = def.needs.is_some()
            || self.level(id) == 0 && self.evolution_needing(id, inventory, rules).is_some();
        if builds_on { AFFINITY * by_rarity } else { by_rarity }
    }

    /// Makes the next offer, if one is owed. If any evolution is ready, one is in it. Returns whether it made one.
    pub(super) fn deal(
        &mut self,
        inventory: &Inventory,
        team_level: u32,
        rules: &HordeRules,
        random: &mut Random,
    ) -> bool {
        if !self.offer.is_empty() || self.owed == 0 {
            return false;
        }
        self.owed -= 1;
        let open = rules
            .upgrades
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| self.can_take(id, inventory, team_level, rules));
        let mut deck: Vec<_> = open.map(|id| (id, self.odds(id, inventory, rules))).collect();
        let ready: Vec<_> =
            (0..deck.len()).filter(|&i| rules.upgrades[deck[i].0].evolution().is_some()).collect();
        if let Some(&index) = random.pick(&ready) {
            self.offer.push(deck.remove(index).0);
        }
        while self.offer.len() < Buttons::CHOICES.len() && !deck.is_empty() {
            let mut draw = random.between(0.0, deck.iter().map(|&(_, odds)| odds).sum());
            let drawn = deck.iter().position(|&(_, odds)| {
                draw -= odds;
                draw < 0.0
            });
            self.offer.push(deck.remove(drawn.unwrap_or(0)).0);
        }
        !self.offer.is_empty()
    }

    /// After the rules have changed. The offer is made again.
    pub fn renumber(&mut self, upgrades: &IdMap, characters: &IdMap) {
        let taken: Vec<_> =
            self.taken().filter_map(|(old, level)| Some((upgrades.id(old)?, level))).collect();
        self.levels.clear();
        taken.into_iter().for_each(|(new, level)| self.set_level(new, level));
        self.loadout.character = characters.id(self.loadout.character).unwrap_or_default();
        self.return_offer();
    }
}
