//! The names of the weapons, enemies, upgrades and items that a replay's ids stand for. A later build may number them
//! otherwise.

use super::event::{Event, Kind};
use super::snapshot::Snapshot;
use crate::game;
use crate::rules::{IdMap, Rules};

const MAX_PER_LIST: usize = 256;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Names {
    #[prost(string, repeated, tag = 1)]
    pub weapons: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub items: Vec<String>,
    #[prost(string, repeated, tag = 3)]
    pub enemies: Vec<String>,
    #[prost(string, repeated, tag = 4)]
    pub upgrades: Vec<String>,
}

impl Names {
    /// Those that the game of this snapshot can use.
    pub fn new(snapshot: &Snapshot, rules: &Rules) -> Self {
        let info = game::Snapshot::from(snapshot).mode.info();
        Self {
            weapons: (info.weapons)(rules).names().to_vec(),
            items: rules.items.names().to_vec(),
            enemies: info.enemies.map(|enemies| enemies(rules).names().to_vec()).unwrap_or_default(),
            upgrades: info.upgrades.map(|upgrades| upgrades(rules).names().to_vec()).unwrap_or_default(),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        [&self.weapons, &self.items, &self.enemies, &self.upgrades]
            .iter()
            .all(|list| list.len() <= MAX_PER_LIST)
    }
}

/// Leads from the ids of one set of names to those of another.
pub struct Renumbering {
    weapons: IdMap,
    items: IdMap,
    pub enemies: IdMap,
    upgrades: IdMap,
}

/// Returns whether the name is still there.
fn renumber(id: &mut i32, ids: &IdMap) -> bool {
    let new = ids.index(*id as u8);
    *id = new.unwrap_or(0).into();
    new.is_some()
}

impl Renumbering {
    pub fn new(old: &Names, new: &Names) -> Self {
        Self {
            weapons: IdMap::new(&old.weapons, &new.weapons),
            items: IdMap::new(&old.items, &new.items),
            enemies: IdMap::new(&old.enemies, &new.enemies),
            upgrades: IdMap::new(&old.upgrades, &new.upgrades),
        }
    }

    /// What has no name any more is left out.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        snapshot.projectiles.retain_mut(|it| renumber(&mut it.weapon, &self.weapons));
        snapshot.weapon_slots.retain_mut(|it| renumber(&mut it.weapon, &self.weapons));
        snapshot.upgrade_levels.retain_mut(|it| renumber(&mut it.upgrade, &self.upgrades));
        snapshot.offers.retain_mut(|it| renumber(&mut it.upgrade, &self.upgrades));
    }

    /// What has no name any more becomes the first of its kind.
    pub fn event(&self, event: &mut Event) {
        let ids = match event.kind() {
            Kind::Fired | Kind::Beam => &self.weapons,
            Kind::PickedUp => &self.items,
            Kind::BunnyCalled => &self.enemies,
            _ => return,
        };
        event.variant = ids.index(event.variant as u8).unwrap_or(0).into();
    }
}
