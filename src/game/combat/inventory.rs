//! What a player carries: armour, and for each weapon its ammo and cooldown.

use serde::{Deserialize, Serialize};

use super::Arsenal;
use crate::game::{Buttons, Command};
use crate::rules::{IdMap, MAX_WEAPONS, WeaponDef, WeaponId, Weapons};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeaponSlot {
    /// Whether the game has given the player this weapon, which then needs no ammo.
    pub is_unlocked: bool,
    /// Picked-up shots.
    pub ammo: u8,
    /// Ticks until it has reloaded.
    pub cooldown: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    pub armour: u8,
    /// For how much longer their shots do four times the damage.
    pub quad_ticks: u16,
    /// How many items the player has taken, in all their lives.
    pub pickups: u16,
    pub slots: [WeaponSlot; MAX_WEAPONS],
}

impl Inventory {
    /// An id that is out of range, as a damaged replay may hold, wraps.
    pub fn slot(&self, weapon: WeaponId) -> WeaponSlot {
        self.slots[usize::from(weapon.index) % MAX_WEAPONS]
    }

    pub fn slot_mut(&mut self, weapon: WeaponId) -> &mut WeaponSlot {
        &mut self.slots[usize::from(weapon.index) % MAX_WEAPONS]
    }

    /// The slots that hold anything.
    pub fn used_slots(&self) -> impl Iterator<Item = (WeaponId, WeaponSlot)> {
        let all = (0..MAX_WEAPONS as u8).map(WeaponId::new).zip(self.slots);
        all.filter(|(_, slot)| *slot != WeaponSlot::default())
    }

    /// Whether the player can fire it with no ammo.
    pub fn owns(&self, weapon: WeaponId, weapons: &Weapons) -> bool {
        weapons[weapon].start || self.slot(weapon).is_unlocked
    }

    /// All that it [owns](Self::owns).
    pub fn owned(&self, weapons: &Weapons) -> impl Iterator<Item = WeaponId> {
        weapons.iter().map(|(id, _)| id).filter(|&id| self.owns(id, weapons))
    }

    /// Ticks until every weapon has reloaded.
    pub fn cooldown(&self) -> u16 {
        self.slots.iter().map(|slot| slot.cooldown).max().unwrap_or(0)
    }

    pub fn damage_factor(&self) -> f32 {
        if self.quad_ticks > 0 { 4.0 } else { 1.0 }
    }

    pub fn after_death(self) -> Self {
        Self { pickups: self.pickups, ..Self::default() }
    }

    /// Armour takes two thirds of the damage while it lasts. Returns the rest.
    pub fn absorb(&mut self, damage: u16) -> u16 {
        let saved = (damage - damage / 3).min(self.armour.into());
        self.armour -= saved as u8;
        damage - saved
    }

    /// Of the weapons whose buttons are held: the first that has ammo, or else the first that is owned.
    pub fn selected(&self, command: Command, weapons: &Weapons) -> Option<WeaponId> {
        let mut held = weapons.iter().filter(|(_, def)| is_held(def, command)).map(|(id, _)| id);
        let with_ammo = held.clone().find(|&id| self.slot(id).ammo > 0);
        with_ammo.or_else(|| held.find(|&id| self.owns(id, weapons)))
    }

    /// Runs a tick for a player who fires one weapon at a time. Returns the one that fires.
    pub fn fire_one(&mut self, command: Command, arsenal: Arsenal) -> Option<WeaponId> {
        self.cool_down();
        if self.cooldown() > 0 {
            return None;
        }
        let weapon = self.selected(command, arsenal.weapons)?;
        let slot = self.slot_mut(weapon);
        slot.ammo = slot.ammo.saturating_sub(1);
        slot.cooldown = arsenal.cooldown(weapon);
        Some(weapon)
    }

    /// Runs a tick for a player whose weapons each have their own cooldown. The fire button fires them all, and
    /// another button only its own. Returns those that fire.
    pub fn fire_all(&mut self, command: Command, arsenal: Arsenal) -> Vec<WeaponId> {
        self.cool_down();
        let mut fired = Vec::new();
        for (weapon, def) in arsenal.weapons.iter() {
            let is_free = self.owns(weapon, arsenal.weapons) && self.slot(weapon).cooldown == 0;
            let is_wanted = command.holds(Buttons::FIRE) || is_held(def, command);
            if !is_wanted || !is_free && self.slot(weapon).ammo == 0 {
                continue;
            }
            let (slot, full) = (self.slot_mut(weapon), arsenal.cooldown(weapon));
            // A picked-up shot needs only a third of the reload.
            let uses_ammo = !is_free && slot.cooldown <= full - full / 3;
            if is_free || uses_ammo {
                slot.ammo -= u8::from(uses_ammo);
                slot.cooldown = full;
                fired.push(weapon);
            }
        }
        fired
    }

    fn cool_down(&mut self) {
        self.quad_ticks = self.quad_ticks.saturating_sub(1);
        for slot in &mut self.slots {
            slot.cooldown = slot.cooldown.saturating_sub(1);
        }
    }

    /// After the rules have changed.
    pub fn renumber(&mut self, weapons: &IdMap) {
        let before = *self;
        self.slots = Default::default();
        for (old, slot) in before.used_slots() {
            if let Some(new) = weapons.id(old) {
                *self.slot_mut(new) = slot;
            }
        }
    }
}

fn is_held(weapon: &WeaponDef, command: Command) -> bool {
    command.holds(Buttons::of(weapon.button))
}
