//! The definitions of an upgrade and of a character. Both change a player by modifiers and effects.

use super::catalog::Id;
use super::enemy::{EFFECTS, Effect};
use super::looks::{COLOUR, Icon};
use super::schema::{Shape, choice, number, table, whole};
use super::weapon::{
    HORDE_WEAPON, MAX_BLAST_RADIUS, MAX_COUNT, MAX_DAMAGE, MAX_FRAGMENTS, MAX_RADIUS, MAX_REPEATS, WeaponId,
    Weapons,
};

pub type UpgradeId = Id<UpgradeDef>;
pub type CharacterId = Id<CharacterDef>;

pub const UPGRADES: Shape = Shape::Catalog { entry: &UpgradeDef::SHAPE, max: 200 };
pub const UPGRADE: Shape = Shape::Reference("horde.upgrades");
pub const CHARACTERS: Shape = Shape::Catalog { entry: &CharacterDef::SHAPE, max: 32 };
pub const CHARACTER: Shape = Shape::Reference("horde.characters");
const MODIFIERS: Shape = Shape::List { item: &Modifier::SHAPE, min: 0, max: 8 };

choice! {
    pub enum Rarity {
        Common = "common",
        Rare = "rare",
        Epic = "epic",
    }
}

table! {
    pub struct UpgradeDef {
        /// Its name on the screen.
        title: String = Shape::Text(24),
        /// Its picture. One that gives a weapon shows the weapon's.
        icon: Icon = Icon::SHAPE,
        /// What it is, in one line. The card adds the numbers.
        description: String = Shape::Text(60),
        /// A rarer one is offered less often.
        rarity: Rarity = Rarity::SHAPE,
        /// How many times it can be taken. With 0 it is never offered.
        levels: u8 = whole(0, 20).or(1.0),
        /// It is offered only to a player who has this weapon.
        needs: Option<WeaponId> = Shape::Optional(&HORDE_WEAPON),
        /// It is offered only to a player who has taken all of these.
        requires: Vec<UpgradeId> = Shape::List { item: &UPGRADE, min: 0, max: 4 },
        /// It is offered only from this level on.
        from_level: u32 = whole(0, 200).or(0.0),
        /// A new weapon. With `needs` it is that weapon's evolution: it replaces it, and keeps its upgrades.
        gives: Option<WeaponId> = Shape::Optional(&HORDE_WEAPON),
        /// What each level changes.
        modifiers: Vec<Modifier> = MODIFIERS,
        /// What it sets off.
        effects: Vec<Effect> = EFFECTS,
    }
}

impl UpgradeDef {
    pub fn shown_icon(&self, weapons: &Weapons) -> Icon {
        self.gives.map_or(self.icon, |weapon| weapons[weapon].icon)
    }

    /// The weapon that it replaces, and the one that it gives in its place.
    pub fn evolution(&self) -> Option<(WeaponId, WeaponId)> {
        self.needs.zip(self.gives)
    }
}

table! {
    pub struct CharacterDef {
        /// Their name on the screen.
        title: String = Shape::Text(16),
        /// Their picture.
        icon: Icon = Icon::SHAPE,
        /// How they play, in one line.
        description: String = Shape::Text(80),
        /// The weapons that they start with.
        weapons: Vec<WeaponId> = Shape::List { item: &HORDE_WEAPON, min: 0, max: 8 },
        /// How they differ from the rules' plain player.
        modifiers: Vec<Modifier> = MODIFIERS,
        /// What they set off.
        effects: Vec<Effect> = EFFECTS,
        /// The red, green and blue that stand for them.
        colour: Option<[f32; 3]> = COLOUR,
    }
}

table! {
    pub struct Modifier {
        /// What it changes.
        stat: Stat = Stat::SHAPE,
        /// The weapons that it applies to. With none, it applies to everything.
        weapons: Vec<WeaponId> = Shape::List { item: &HORDE_WEAPON, min: 0, max: 32 },
        /// When it applies. "fast" is well above a run, and "hurt" is at half health or less.
        when: Condition = Condition::SHAPE,
        /// Each level adds this to the stat.
        add: f32 = number(-1000.0, 1000.0).or(0.0),
        /// Each level then adds this share: 0.25 is a quarter more.
        scale: f32 = number(-1.0, 10.0).or(0.0),
    }
}

choice! {
    pub enum Condition {
        Always = "always",
        Airborne = "airborne",
        Fast = "fast",
        Hurt = "hurt",
        /// At full health.
        Unhurt = "unhurt",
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
        /// Multiplies a projectile's lifetime, and a beam's reach. It starts at 1.
        Range = "range",
        Pierces = "pierces",
        Ricochets = "ricochets",
        Chains = "chains",
        Fragments = "fragments",
        /// Multiplies the damage to an elite. It starts at 1.
        EliteDamage = "elite_damage",
        /// Multiplies the damage to a weak point.
        WeakPointDamage = "weak_point_damage",
        Health = "health",
        /// Multiplies the rate at which health returns, and divides the wait. It starts at 1.
        Regeneration = "regeneration",
        /// It starts at 1.
        DamageTaken = "damage_taken",
        /// How many times a player gets up alone. It starts at 0.
        Lives = "lives",
        /// The share of the chain of pops that is left after a bite. It starts at 0.
        ChainKept = "chain_kept",
        /// These two multiply the speed of a run and of a jump. They start at 1.
        Speed = "speed",
        Jump = "jump",
        /// The distance from which carrots come.
        Magnet = "magnet",
        /// Multiplies what a carrot is worth. It starts at 1.
        Harvest = "harvest",
        /// Multiplies the odds of a rare or an epic upgrade. It starts at 1.
        Luck = "luck",
        Rerolls = "rerolls",
        WeaponSlots = "weapon_slots",
    }
}

impl Stat {
    /// No number of upgrades takes it outside these.
    pub(super) fn limits(self) -> (f32, f32) {
        match self {
            Self::Damage => (0.0, MAX_DAMAGE.into()),
            Self::FireRate | Self::Regeneration | Self::Harvest | Self::Luck => (0.1, 20.0),
            Self::EliteDamage | Self::WeakPointDamage => (0.1, 50.0),
            Self::Count => (1.0, MAX_COUNT.into()),
            Self::Radius => (0.0, MAX_RADIUS),
            Self::BlastRadius => (0.0, MAX_BLAST_RADIUS),
            Self::Range | Self::DamageTaken => (0.2, 4.0),
            Self::Speed | Self::Jump => (0.3, 2.5),
            Self::Pierces | Self::Ricochets | Self::Chains => (0.0, MAX_REPEATS.into()),
            Self::Fragments => (0.0, MAX_FRAGMENTS.into()),
            Self::Health => (1.0, u8::MAX.into()),
            Self::ChainKept => (0.0, 1.0),
            Self::Magnet => (1.0, 100.0),
            Self::Lives | Self::Rerolls | Self::WeaponSlots => (0.0, 100.0),
        }
    }
}
