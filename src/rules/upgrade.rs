//! The definition of an upgrade, and what a player's upgrades do to a stat.

use super::catalog::Id;
use super::enemy::{EFFECTS, Effect};
use super::schema::{Shape, choice, number, table, whole};
use super::weapon::{
    MAX_BLAST_RADIUS, MAX_COUNT, MAX_DAMAGE, MAX_FRAGMENTS, MAX_RADIUS, MAX_REPEATS, WeaponId,
};

pub type UpgradeId = Id<UpgradeDef>;

pub const UPGRADES: Shape = Shape::Catalog { entry: &UpgradeDef::SHAPE, max: 200 };
const WEAPON: Shape = Shape::Reference("horde.weapons");

table! {
    pub struct UpgradeDef {
        /// Its name on the screen.
        title: String = Shape::Text(24),
        /// What it does, in one line.
        description: String = Shape::Text(44),
        /// How many times it can be taken. With 0 it is never offered.
        levels: u8 = whole(0, 20).or(1.0),
        /// It is offered only to a player who has this weapon.
        needs: Option<WeaponId> = Shape::Optional(&WEAPON),
        /// What each level changes.
        modifiers: Vec<Modifier> = Shape::List { item: &Modifier::SHAPE, min: 0, max: 8 },
        /// What it sets off.
        effects: Vec<Effect> = EFFECTS,
    }
}

table! {
    pub struct Modifier {
        /// What it changes.
        stat: Stat = Stat::SHAPE,
        /// The weapons that it applies to. With none, it applies to everything.
        weapons: Vec<WeaponId> = Shape::List { item: &WEAPON, min: 0, max: 32 },
        /// Each level adds this to the stat.
        add: f32 = number(-1000.0, 1000.0).or(0.0),
        /// Each level then adds this share: 0.25 is a quarter more.
        scale: f32 = number(-1.0, 10.0).or(0.0),
    }
}

choice! {
    pub enum Stat {
        Damage = "damage",
        /// Divides the cooldown. It starts at 1.
        FireRate = "fire_rate",
        Count = "count",
        Radius = "radius",
        BlastRadius = "blast_radius",
        Pierces = "pierces",
        Ricochets = "ricochets",
        Chains = "chains",
        Fragments = "fragments",
        Health = "health",
        /// Multiplies the rate at which health returns, and divides the wait. It starts at 1.
        Regeneration = "regeneration",
        /// The share of the chain of pops that is left after a bite. It starts at 0.
        ChainKept = "chain_kept",
    }
}

impl Stat {
    /// No number of upgrades takes it outside these.
    fn limits(self) -> (f32, f32) {
        match self {
            Self::Damage => (0.0, MAX_DAMAGE.into()),
            Self::FireRate | Self::Regeneration => (0.1, 20.0),
            Self::Count => (1.0, MAX_COUNT.into()),
            Self::Radius => (0.0, MAX_RADIUS),
            Self::BlastRadius => (0.0, MAX_BLAST_RADIUS),
            Self::Pierces | Self::Ricochets | Self::Chains => (0.0, MAX_REPEATS.into()),
            Self::Fragments => (0.0, MAX_FRAGMENTS.into()),
            Self::Health => (1.0, u8::MAX.into()),
            Self::ChainKept => (0.0, 1.0),
        }
    }
}

/// A player's upgrades. The default is none.
#[derive(Clone, Copy, Default)]
pub struct Bonuses<'a> {
    pub upgrades: &'a [UpgradeDef],
    /// By upgrade. It may end early.
    pub levels: &'a [u8],
}

impl<'a> Bonuses<'a> {
    /// The upgrades that have been taken, each with its level.
    pub fn taken(self) -> impl Iterator<Item = (&'a UpgradeDef, u8)> {
        self.upgrades.iter().zip(self.levels.iter().copied()).filter(|&(_, level)| level > 0)
    }

    /// The value of a stat that starts at `base`, for one weapon or for none.
    pub fn apply(self, stat: Stat, weapon: Option<WeaponId>, base: f32) -> f32 {
        let (mut added, mut factor) = (0.0, 1.0);
        for (upgrade, level) in self.taken() {
            for modifier in upgrade.modifiers.iter().filter(|modifier| modifier.stat == stat) {
                if modifier.weapons.is_empty() || weapon.is_some_and(|id| modifier.weapons.contains(&id)) {
                    added += modifier.add * f32::from(level);
                    factor += modifier.scale * f32::from(level);
                }
            }
        }
        let (min, max) = stat.limits();
        ((base + added) * f32::max(factor, 0.0)).clamp(min, max)
    }
}
