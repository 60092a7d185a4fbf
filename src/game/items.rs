//! Items, in every mode that has health: what each gives, and when each returns.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::triggers::Trail;
use super::{Event, Player, TICK_RATE, ticks};
use crate::level::Level;
use crate::rules::{Gift, ItemDef, Weapons};

/// A body takes an item within this many metres of where it hovers.
const REACH: f32 = 0.75;
pub const HOVER_HEIGHT: f32 = 0.8;

/// A living player, with what their mode lets them carry.
pub struct Collector<'a> {
    pub player: &'a mut Player,
    pub trail: &'a Trail,
    pub max_health: f32,
    pub weapons: &'a Weapons,
}

impl Collector<'_> {
    /// Returns whether the item is of any use.
    fn take(&mut self, item: &ItemDef) -> bool {
        let inventory = &mut self.player.inventory;
        match item.gives {
            Gift::Health => self.heal(item.amount, self.max_health),
            Gift::Megahealth => self.heal(item.amount, self.max_health + f32::from(item.amount)),
            Gift::Armour => stock(&mut inventory.armour, item),
            Gift::Ammo => (item.weapon_in(self.weapons))
                .is_some_and(|weapon| stock(&mut inventory.slot_mut(weapon).ammo, item)),
            Gift::Quad => {
                inventory.quad_ticks = inventory.quad_ticks.max(ticks(item.amount.into()) as u16);
                item.amount > 0
            }
        }
    }

    fn heal(&mut self, amount: u8, limit: f32) -> bool {
        let before = self.player.health;
        self.player.health = (before + f32::from(amount)).min(limit).min(u8::MAX.into()).max(before);
        self.player.health > before
    }
}

/// Returns whether the player had room for any.
fn stock(count: &mut u8, item: &ItemDef) -> bool {
    let before = *count;
    *count = before.saturating_add(item.amount).min(item.limit.unwrap_or(2 * item.amount)).max(before);
    *count > before
}

/// The items that are away: each one's index in the level, and the ticks until it returns.
#[derive(Default, Serialize, Deserialize)]
pub struct Items(Vec<(u8, u32)>);

impl Items {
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

    /// Gives a player what they touch and can use, and wears off megahealth.
    pub fn supply(&mut self, mut collector: Collector, level: &Level, clock: u32, events: &mut Vec<Event>) {
        let health = &mut collector.player.health;
        if clock.is_multiple_of(TICK_RATE) && *health > collector.max_health {
            *health = collector.max_health.max(*health - 1.0);
        }
        let body = collector.player.cylinder(level);
        for (item, index) in level.triggers.items.iter().zip(0..=u8::MAX) {
            let (def, at) = (&level.rules.items[item.kind], item.position + Vec3::Y * HOVER_HEIGHT);
            if collector.trail.comes_near(body, at, REACH, &level.collision)
                && self.0.iter().all(|&(taken, _)| taken != index)
                && collector.take(def)
            {
                self.0.push((index, ticks(def.returns)));
                let Player { id, inventory, .. } = &mut *collector.player;
                inventory.pickups = inventory.pickups.saturating_add(1);
                events.push(Event::PickedUp { who: *id, kind: item.kind, at });
            }
        }
    }
}
