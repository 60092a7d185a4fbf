//! Which item a fighter bot goes for. It knows which are away, as a player who times them does.

use glam::Vec3;

use crate::game::{PlayerView, Snapshot, ticks};
use crate::level::{Item, Level};
use crate::rules::{Gift, Rules};

/// It gives up after the first, and then leaves that item alone for the second.
const PATIENCE: u32 = ticks(10.0);
const SHUN_TIME: u32 = ticks(15.0);
/// So that it does not dither between two items.
const COMMITMENT: f32 = 1.5;

/// What a detour would keep it from.
#[derive(Clone, Copy)]
pub enum Occupation {
    Roaming,
    Fighting,
    Objective,
}

impl Occupation {
    /// The least appeal that is worth a detour.
    fn min_appeal(self) -> f32 {
        match self {
            Self::Roaming => 0.02,
            Self::Fighting => 0.055,
            Self::Objective => 0.12,
        }
    }
}

struct Errand {
    index: usize,
    item: Item,
    ticks_spent: u32,
}

#[derive(Default)]
pub struct Errands {
    current: Option<Errand>,
    /// Items that it failed to reach, and the ticks until it may try again.
    shunned: Vec<(usize, u32)>,
}

/// 0 for an item of no use, and 2 for one that it badly wants.
pub fn need(item: &Item, me: &PlayerView, rules: &Rules) -> f32 {
    let (def, weapons) = (&rules.items[item.kind], &rules.fighters.weapons);
    let shots = || def.weapon_in(weapons).map_or(0, |weapon| me.inventory.slot(weapon).ammo);
    let need = match def.gives {
        _ if !def.is_present_with(weapons) => 0.0,
        Gift::Health => f32::from(rules.fighters.health.saturating_sub(me.health)) / 45.0,
        Gift::Megahealth | Gift::Quad => 2.0,
        Gift::Armour => 1.4 - f32::from(me.inventory.armour) / 70.0,
        Gift::Ammo => def.bot_appeal - f32::from(shots()) / def.bot_stock,
    };
    // A small one is only worth picking up in passing.
    let worth =
        if matches!(def.gives, Gift::Health | Gift::Armour) { f32::from(def.amount) / 25.0 } else { 1.0 };
    need.clamp(0.0, 2.0) * worth.min(1.0)
}

impl Errands {
    /// Call this once a tick.
    pub fn choose(&mut self, me: &PlayerView, occupation: Occupation, snapshot: &Snapshot, level: &Level) {
        self.shunned.retain_mut(|(_, left)| {
            *left -= 1;
            *left > 0
        });
        if self.current.as_ref().is_some_and(|errand| errand.ticks_spent > PATIENCE) {
            self.give_up();
        }
        let (items, current) = (&level.triggers.items, self.current.as_ref());
        let under_way = |index: usize| current.filter(|errand| errand.index == index);
        let is_there = |&index: &usize| {
            !snapshot.taken_items.contains(&(index as u8)) && self.shunned.iter().all(|&(it, _)| it != index)
        };
        let appeal = |index: usize| {
            // Another floor is further than it looks.
            let distance = ((items[index].position - me.position) * Vec3::new(1.0, 2.0, 1.0)).length();
            let commitment = if under_way(index).is_some() { COMMITMENT } else { 1.0 };
            (index, commitment * need(&items[index], me, &level.rules) / (distance + 10.0))
        };
        let best = (0..items.len()).filter(is_there).map(appeal).max_by(|a, b| a.1.total_cmp(&b.1));
        self.current =
            best.filter(|&(_, appeal)| appeal > occupation.min_appeal()).map(|(index, _)| Errand {
                index,
                item: items[index].clone(),
                ticks_spent: under_way(index).map_or(0, |it| it.ticks_spent + 1),
            });
    }

    /// The item that it is going for.
    pub fn item(&self) -> Option<&Item> {
        self.current.as_ref().map(|errand| &errand.item)
    }

    pub fn give_up(&mut self) {
        self.shunned.extend(self.current.take().map(|errand| (errand.index, SHUN_TIME)));
    }
}
