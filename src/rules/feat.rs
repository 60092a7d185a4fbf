//! The definition of a feat: something to do in Horde, and what doing it unlocks.

use serde::{Deserialize, Serialize};

use super::catalog::Id;
use super::enemy::{ENEMY, EnemyId};
use super::schema::{Shape, choice, table, whole};
use super::upgrade::{CHARACTER, CharacterId, UPGRADE, UpgradeId};
use super::weapon::{HORDE_WEAPON, WeaponId};

pub type FeatId = Id<FeatDef>;

pub const FEATS: Shape = Shape::Catalog { entry: &FeatDef::SHAPE, max: u64::BITS as usize };

choice! {
    pub enum Measure {
        Seconds = "seconds",
        Wins = "wins",
        Pops = "pops",
        Score = "score",
        Level = "level",
        Chain = "chain",
        Warrens = "warrens",
        /// Minibosses and bosses that the team has destroyed.
        Bosses = "bosses",
        /// The largest herd, and the most that attacked at once.
        Herd = "herd",
        Charging = "charging",
        Evolutions = "evolutions",
        WeakPoints = "weak_points",
        /// The greatest, in metres a second and with no help from a pad or a blast.
        Speed = "speed",
        RocketJumps = "rocket_jumps",
        /// The most seconds in a row.
        Unhurt = "unhurt",
    }
}

table! {
    pub struct FeatDef {
        /// Its name on the screen.
        title: String = Shape::Text(24),
        /// What has to be done.
        description: String = Shape::Text(60),
        /// What is counted.
        measure: Measure = Measure::SHAPE,
        /// The count that earns it.
        goal: u32 = whole(1, 1_000_000_000).or(1.0),
        /// Whether the counts of all runs add up.
        adds_up: bool = Shape::Flag,
        /// pops: only those by this weapon or its evolution count.
        weapon: Option<WeaponId> = Shape::Optional(&HORDE_WEAPON),
        /// warrens and bosses: only this one counts.
        enemy: Option<EnemyId> = Shape::Optional(&ENEMY),
        /// Only a run as this character counts.
        character: Option<CharacterId> = Shape::Optional(&CHARACTER),
        /// Only a run at this tier or above counts.
        tier: u8 = whole(1, 5).or(1.0),
        /// A character that is locked until it is earned.
        unlocks_character: Option<CharacterId> = Shape::Optional(&CHARACTER),
        /// An upgrade, likewise.
        unlocks_upgrade: Option<UpgradeId> = Shape::Optional(&UPGRADE),
        /// A tier, likewise.
        unlocks_tier: Option<u8> = Shape::Optional(&whole(2, 5)),
        /// Whether endless runs are.
        unlocks_endless: bool = Shape::Flag,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unlock {
    Character(CharacterId),
    Upgrade(UpgradeId),
    Tier(u8),
    Endless,
}

impl FeatDef {
    pub fn unlocks(&self) -> impl Iterator<Item = Unlock> {
        let all = [
            self.unlocks_character.map(Unlock::Character),
            self.unlocks_upgrade.map(Unlock::Upgrade),
            self.unlocks_tier.map(Unlock::Tier),
            self.unlocks_endless.then_some(Unlock::Endless),
        ];
        all.into_iter().flatten()
    }
}

/// A set of feats, with a bit for each index. A mod only adds feats, so the built-in ones keep their bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feats(pub u64);

impl Feats {
    pub const ALL: Self = Self(u64::MAX);

    pub fn contains(self, feat: FeatId) -> bool {
        self.0.unbounded_shr(feat.index.into()) & 1 == 1
    }
}

impl FromIterator<FeatId> for Feats {
    fn from_iter<T: IntoIterator<Item = FeatId>>(feats: T) -> Self {
        Self(feats.into_iter().fold(0, |bits, feat| bits | 1_u64.unbounded_shl(feat.index.into())))
    }
}
