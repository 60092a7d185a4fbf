//! Items, in every mode that has health: what each gives, and when each returns.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::triggers::Trail;
use super::{Event, Inventory, PlayerId, TICK_RATE, Weapon, ticks};
use crate::level::{ItemKind, Level};

/// A body takes an item within this many metres of where it hovers.
const REACH: f32 = 0.75;
pub const HOVER_HEIGHT: f32 = 0.8;

/// How much an item gives, and the seconds until it returns.
fn terms(kind: ItemKind) -> (u8, f32) {
    match kind {
        ItemKind::Health => (25, 35.0),
        ItemKind::Megahealth => (100, 35.0),
        ItemKind::Armour => (50, 25.0),
        ItemKind::Rail => (5, 15.0),
        ItemKind::Grenades => (6, 15.0),
    }
}

/// A living player, as items see them.
pub struct Collector<'a> {
    pub id: PlayerId,
    pub feet: Vec3,
    pub trail: &'a Trail,
    pub health: f32,
    pub max_health: f32,
    pub inventory: &'a mut Inventory,
}

impl Collector<'_> {
    /// Returns whether the item is of any use. A player carries at most two of a kind's worth.
    fn take(&mut self, kind: ItemKind) -> bool {
        let (amount, _) = terms(kind);
        let mut heal = |limit: f32| {
            let before = self.health;
            self.health = (before + f32::from(amount)).min(limit).min(u8::MAX.into()).max(before);
            self.health > before
        };
        let stock = |count: &mut u8| {
            let before = std::mem::replace(count, count.saturating_add(amount).min(2 * amount));
            *count > before
        };
        match kind {
            ItemKind::Health => heal(self.max_health),
            ItemKind::Megahealth => heal(self.max_health + f32::from(amount)),
            ItemKind::Armour => stock(&mut self.inventory.armour),
            ItemKind::Rail => stock(&mut self.inventory.ammo[Weapon::Rail as usize]),
            ItemKind::Grenades => stock(&mut self.inventory.ammo[Weapon::Grenade as usize]),
        }
    }
}

/// The items that are away: each one's index in the level, and the ticks until it returns.
#[derive(Default, Serialize, Deserialize)]
pub struct Items(Vec<(u8, u32)>);

impl Items {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_valid(&self, level: &Level) -> bool {
        self.0.len() <= level.triggers.items.len()
    }

    pub fn taken(&self) -> Vec<u8> {
        self.0.iter().map(|&(index, _)| index).collect()
    }

    pub fn count_down(&mut self) {
        self.0.iter_mut().for_each(|(_, left)| *left = left.saturating_sub(1));
        self.0.retain(|&(_, left)| left > 0);
    }

    /// Gives a player what they touch and can use, and wears off megahealth. Returns their new health.
    pub fn supply(
        &mut self,
        mut player: Collector,
        level: &Level,
        clock: u32,
        events: &mut Vec<Event>,
    ) -> f32 {
        if clock.is_multiple_of(TICK_RATE) && player.health > player.max_health {
            player.health = player.max_health.max(player.health - 1.0);
        }
        let body = level.body.at(player.feet);
        for (item, index) in level.triggers.items.iter().zip(0..=u8::MAX) {
            let at = item.position + Vec3::Y * HOVER_HEIGHT;
            let kind = ItemKind::of(item.kind);
            if player.trail.comes_near(body, at, REACH, &level.collision)
                && self.0.iter().all(|&(taken, _)| taken != index)
                && player.take(kind)
            {
                self.0.push((index, ticks(terms(kind).1)));
                player.inventory.pickups = player.inventory.pickups.saturating_add(1);
                events.push(Event::PickedUp { who: player.id, kind, at });
            }
        }
        player.health
    }
}
