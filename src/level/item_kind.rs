//! The built-in kinds of item, for the code that matches on them.

use crate::rules::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Health,
    Megahealth,
    Armour,
    Rail,
    Grenades,
}

impl ItemKind {
    /// In the order of the built-in rules.
    pub const ALL: [Self; 5] = [Self::Health, Self::Megahealth, Self::Armour, Self::Rail, Self::Grenades];

    /// A kind that a mod adds counts as health.
    pub fn of(id: ItemId) -> Self {
        Self::ALL.get(usize::from(id.index)).copied().unwrap_or(Self::Health)
    }
}
