//! The names of the entries in the rules that a replay's ids stand for. A later build may number them otherwise.

use super::event::{Event, Kind};
use super::quantise::{from_optional, to_optional};
use super::snapshot::Snapshot;
use crate::rules::{Catalog, IdMap, Rules};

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
    #[prost(string, repeated, tag = 5)]
    pub characters: Vec<String>,
    #[prost(string, repeated, tag = 6)]
    pub attacks: Vec<String>,
    #[prost(string, repeated, tag = 7)]
    pub schedule: Vec<String>,
}

fn names_in<T>(section: Option<fn(&Rules) -> &Catalog<T>>, rules: &Rules) -> Vec<String> {
    section.map(|section| section(rules).names().to_vec()).unwrap_or_default()
}

impl Names {
    /// Those that the game of this snapshot can use.
    pub fn new(snapshot: &Snapshot, rules: &Rules) -> Self {
        let info = snapshot.mode_info();
        Self {
            weapons: (info.weapons)(rules).names().to_vec(),
            items: rules.items.names().to_vec(),
            enemies: names_in(info.enemies, rules),
            upgrades: names_in(info.upgrades, rules),
            characters: names_in(info.characters, rules),
            attacks: names_in(info.attacks, rules),
            schedule: names_in(info.schedule, rules),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let Self { weapons, items, enemies, upgrades, characters, attacks, schedule } = self;
        [weapons, items, enemies, upgrades, characters, attacks, schedule]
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
    characters: IdMap,
    attacks: IdMap,
    schedule: IdMap,
}

/// Returns whether the name is still there.
fn renumber(id: &mut i32, ids: &IdMap) -> bool {
    let new = ids.index(*id as u8);
    *id = new.unwrap_or(0).into();
    new.is_some()
}

/// For an id that is stored as one more than itself. It becomes none if its name has gone.
fn renumber_optional(stored: &mut i32, ids: &IdMap) {
    *stored = from_optional(to_optional(*stored).and_then(|old| ids.index(old)));
}

impl Renumbering {
    pub fn new(old: &Names, new: &Names) -> Self {
        Self {
            weapons: IdMap::new(&old.weapons, &new.weapons),
            items: IdMap::new(&old.items, &new.items),
            enemies: IdMap::new(&old.enemies, &new.enemies),
            upgrades: IdMap::new(&old.upgrades, &new.upgrades),
            characters: IdMap::new(&old.characters, &new.characters),
            attacks: IdMap::new(&old.attacks, &new.attacks),
            schedule: IdMap::new(&old.schedule, &new.schedule),
        }
    }

    /// What has no name any more is left out, but a character becomes the first.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        snapshot.projectiles.retain_mut(|it| renumber(&mut it.weapon, &self.weapons));
        snapshot.weapon_slots.retain_mut(|it| renumber(&mut it.weapon, &self.weapons));
        snapshot.upgrade_levels.retain_mut(|it| renumber(&mut it.upgrade, &self.upgrades));
        snapshot.offers.retain_mut(|it| renumber(&mut it.upgrade, &self.upgrades));
        snapshot.weapon_pops.retain_mut(|it| renumber(&mut it.weapon, &self.weapons));
        snapshot.destroyed.retain_mut(|it| renumber(&mut it.kind, &self.enemies));
        snapshot.hazards.retain_mut(|it| renumber(&mut it.attack, &self.attacks));
        snapshot.elites.retain_mut(|it| renumber(&mut it.kind, &self.enemies));
        for elite in &mut snapshot.elites {
            renumber_optional(&mut elite.attack, &self.attacks);
        }
        for survivor in &mut snapshot.survivors {
            renumber(&mut survivor.character, &self.characters);
            renumber_optional(&mut survivor.felled_by_bite, &self.enemies);
            renumber_optional(&mut survivor.felled_by_attack, &self.attacks);
        }
    }

    /// What has no name any more becomes the first of its kind.
    pub fn event(&self, event: &mut Event) {
        renumber_optional(&mut event.weapon, &self.weapons);
        let ids = match event.kind() {
            Kind::Fired | Kind::Beam => &self.weapons,
            Kind::PickedUp => &self.items,
            Kind::BunnyCalled | Kind::Elite => &self.enemies,
            Kind::Upgraded => &self.upgrades,
            Kind::Telegraphed | Kind::Struck => &self.attacks,
            Kind::Announced => &self.schedule,
            _ => return,
        };
        event.variant = ids.index(event.variant as u8).unwrap_or(0).into();
    }
}
