//! Which upgrade a bot takes in Horde.

use crate::game::{Buttons, Inventory, Random, Upgrades};
use crate::rules::{HordeRules, Rarity, Stat, UpgradeId};

/// What a bot plays Horde for. The tests of balance vary it.
#[derive(Clone, Default)]
pub struct Strategy {
    /// It leaves the warrens alone.
    pub spares_warrens: bool,
    pub never_fires: bool,
    pub takes_no_upgrades: bool,
    /// It takes these before any other, and rerolls for them.
    pub wanted: Vec<UpgradeId>,
}

impl Strategy {
    /// The button for an offer. A bot that `is_careless` takes any card.
    pub fn choose(
        &self,
        upgrades: &Upgrades,
        inventory: &Inventory,
        is_careless: bool,
        rules: &HordeRules,
        random: &mut Random,
    ) -> Buttons {
        let worth =
            |id: UpgradeId| if is_careless { 0.0 } else { self.worth(id, upgrades, inventory, rules) };
        let scored = upgrades
            .offer
            .iter()
            .zip(Buttons::CHOICES)
            .map(|(&id, button)| (worth(id) + random.between(0.0, 1.0), button));
        let (best, button) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, Buttons::CHOICES[0]));
        let hoped_for = if self.wanted.iter().any(|&it| upgrades.level(it) == 0) { 6.0 } else { 2.0 };
        if best < hoped_for && !is_careless && upgrades.rerolls_left(rules) > 0 {
            Buttons::REROLL
        } else {
            button
        }
    }

    fn worth(&self, id: UpgradeId, upgrades: &Upgrades, inventory: &Inventory, rules: &HordeRules) -> f32 {
        let def = &rules.upgrades[id];
        if def.evolution().is_some() {
            return 10.0;
        }
        if self.wanted.contains(&id) {
            return 7.0;
        }
        if def.gives.is_some() {
            // A slot is kept for each weapon that it wants.
            let awaited = self
                .wanted
                .iter()
                .filter(|&&it| upgrades.level(it) == 0)
                .filter_map(|&it| rules.upgrades[it].gives);
            let taken = inventory.owned(&rules.weapons).count()
                + awaited
                    .filter(|&it| {
                        !inventory.owns(it, &rules.weapons) && !upgrades.bonuses(rules).has_evolved(it)
                    })
                    .count();
            return if taken < upgrades.weapon_slots(rules) { 4.0 } else { -5.0 };
        }
        if upgrades.level(id) == 0 && upgrades.evolution_needing(id, inventory, rules).is_some() {
            return 3.5;
        }
        let is_strong = |stat| {
            matches!(
                stat,
                Stat::Damage
                    | Stat::FireRate
                    | Stat::Count
                    | Stat::BlastRadius
                    | Stat::Health
                    | Stat::DamageTaken
                    | Stat::Lives
            )
        };
        let helps = def.modifiers.first().is_some_and(|it| is_strong(it.stat));
        1.0 + f32::from(u8::from(helps)) + if def.rarity == Rarity::Common { 0.0 } else { 0.3 }
    }
}
