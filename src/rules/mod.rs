//! The rules as data: weapons, enemies, upgrades, items and each mode's tuning, read from TOML.
//!
//! Each value is declared once, with its unit and range, in a [`table!`](schema::table). `overlay` checks a file against
//! those declarations and lays it over the files before it, and `resolve` turns the result into [`Rules`]. The built-in
//! rules in `assets/rules/` take the same path as a mod.

mod attack;
mod bonuses;
mod catalog;
mod definitions;
mod enemy;
pub mod extremes;
mod feat;
pub mod fingerprint;
mod horde;
mod item;
mod load;
mod looks;
mod modes;
mod outline;
mod overlay;
mod print;
mod resolve;
mod schedule;
pub mod schema;
mod tree;
mod upgrade;
mod weapon;

pub use attack::{AttackDef, AttackId, AttackKind};
pub use bonuses::{Bonuses, Conditions};
pub use catalog::{Catalog, Id, IdMap};
pub use definitions::{Movement, Rules};
pub use enemy::{Action, Effect, EnemyDef, EnemyId, Litter, Rank, Trigger};
pub use feat::{FeatDef, FeatId, Feats, Measure, Unlock};
pub use horde::{HordeRules, MAX_POPULATION, MAX_TIER, TierDef};
pub use item::{Gift, ItemDef, ItemId};
pub use load::{ModFile, Ruleset};
pub use looks::{Asset, EnemyModel, Icon, PropModel, Sound, Trail};
pub use modes::{Attraction, BunnyDef, BunnyroidsRules};
pub use outline::Outline;
pub use print::as_mod_file;
pub use resolve::NamedFile;
pub use schedule::{Arrival, ArrivalId, Formation};
pub use upgrade::{CharacterDef, CharacterId, Condition, Modifier, Rarity, Stat, UpgradeDef, UpgradeId};
pub use weapon::{
    Button, MAX_RADIUS, MAX_WEAPONS, Travel, WeaponDef, WeaponId, Weapons, ZoneKind, main_weapon,
};

#[cfg(test)]
mod property_tests;
#[cfg(test)]
pub mod tests;
