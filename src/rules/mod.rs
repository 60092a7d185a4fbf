//! The rules as data: weapons, enemies, upgrades, items and each mode's tuning, read from TOML.
//!
//! Each value is declared once, with its unit and range, in a [`table!`](schema::table). `overlay` checks a file against
//! those declarations and lays it over the files before it, and `resolve` turns the result into [`Rules`]. The built-in
//! rules in `assets/rules/` take the same path as a mod.

mod catalog;
mod definitions;
mod enemy;
pub mod extremes;
pub mod fingerprint;
mod item;
mod load;
mod looks;
mod modes;
mod outline;
mod overlay;
mod print;
mod resolve;
pub mod schema;
mod tree;
mod upgrade;
mod weapon;

pub use catalog::{Catalog, Id, IdMap};
pub use definitions::{Movement, Rules};
pub use enemy::{Action, Effect, EnemyDef, EnemyId, Trigger};
pub use item::{Gift, ItemDef, ItemId};
pub use load::{ModFile, Ruleset};
pub use looks::{Asset, EnemyModel, PropModel, Sound, Trail};
pub use modes::{Arrival, Attraction, BunnyDef, BunnyroidsRules, HordeRules};
pub use outline::Outline;
pub use print::as_mod_file;
pub use resolve::NamedFile;
pub use upgrade::{Bonuses, Stat, UpgradeDef, UpgradeId};
pub use weapon::{Button, MAX_WEAPONS, Travel, WeaponDef, WeaponId, Weapons, main_weapon};

#[cfg(test)]
mod property_tests;
#[cfg(test)]
pub mod tests;
