//! Horde's tuning, and its tiers.

use super::attack::{ATTACK, ATTACKS, AttackDef, AttackId};
use super::catalog::{Catalog, Id};
use super::enemy::{ENEMIES, ENEMY, EnemyDef, EnemyId};
use super::feat::{FEATS, FeatDef, FeatId, Feats, Unlock};
use super::modes::Attraction;
use super::schedule::{Arrival, SCHEDULE};
use super::schema::{Shape, number, table, whole};
use super::upgrade::{CHARACTERS, CharacterDef, UPGRADES, UpgradeDef};
use super::weapon::{MAX_BLAST_RADIUS, WEAPONS, WeaponDef};

/// The largest herd that the rules can breed.
pub const MAX_POPULATION: u32 = 200_000;
pub const MAX_TIER: u8 = 5;

table! {
    pub struct HordeRules {
        /// Seconds until the last boss.
        length: f32 = number(10.0, 7200.0),
        /// The last boss is one of these.
        bosses: Vec<EnemyId> = Shape::List { item: &ENEMY, min: 1, max: 16 },
        /// Metres from a player at which it arrives.
        boss_distance: f32 = number(5.0, 200.0),
        /// In an endless run, seconds from one boss to the next.
        boss_interval: f32 = number(10.0, 7200.0),
        /// The enemy that most births are of.
        common_enemy: EnemyId = ENEMY,
        /// Births stop at a herd of this many.
        peak_population: f32 = whole(1, MAX_POPULATION),
        /// A smaller level holds this many to the square metre, and has fewer warrens, births and stampeders.
        max_density: f32 = number(0.001, 2.0),
        /// Warrens breed this many times as fast when the time is up.
        birth_growth: f32 = number(1.0, 100.0),
        /// The share of the newborn that attack at once, if a player is near.
        raid_share: f32 = number(0.0, 1.0),
        /// No warren is dug while there are this many.
        max_warrens: u32 = whole(0, 64),
        /// Metres from a warren at which it founds another.
        warren_distance: f32 = number(5.0, 200.0),
        /// Seconds from a stampede's warning to its start.
        stampede_warning: f32 = number(0.5, 60.0),
        /// Metres a second that a stampede runs at least.
        stampede_speed: f32 = number(0.1, 20.0),
        /// Seconds of quiet after a stampede or a miniboss.
        lull: f32 = number(0.0, 600.0),
        /// When a lull begins, the carrots within this many metres come to the players.
        lull_magnet: f32 = number(0.0, 1000.0),
        /// A player's health.
        health: u8 = whole(1, 255),
        /// Seconds between two bites. A bunny that is younger than this cannot bite.
        bite_interval: f32 = number(0.05, 4.0),
        /// Metres a second at which a bite shoves a player.
        bite_shove: f32 = number(0.0, 50.0),
        /// The share of their damage that bites do at the start of a run.
        first_bite_strength: f32 = number(0.0, 1.0),
        /// Seconds until they do all of it.
        bite_ramp: f32 = number(1.0, 7200.0),
        /// Bites and attacks do this many times their damage when the time is up.
        damage_growth: f32 = number(1.0, 10.0),
        /// The health that returns each second.
        regeneration: f32 = number(0.0, 255.0),
        /// Seconds after a bite until it starts to.
        regeneration_delay: f32 = number(0.0, 600.0),
        /// The damage for falling out of the level.
        fall_damage: u8 = whole(0, 255),
        /// A friend revives a fallen player from within this many metres.
        revive_distance: f32 = number(0.0, 100.0),
        /// Seconds that it takes.
        revive_time: f32 = number(0.1, 600.0),
        /// Seconds after which a fallen player is brought to a friend, in case nobody can get to them.
        regroup_time: f32 = number(1.0, 7200.0),
        /// The chain of pops that each step of the score's multiplier needs.
        chain_steps: Vec<u32> = Shape::List { item: &whole(1, 1_000_000), min: 0, max: 16 },
        /// A chain ends at a bite, or after this many seconds with no pop.
        chain_timeout: f32 = number(0.1, 600.0),
        /// The chance that a pop by a weapon with `chains` sets off its neighbours.
        chain_pop_chance: f32 = number(0.0, 1.0),
        /// Metres within which it does.
        chain_pop_radius: f32 = number(0.0, MAX_BLAST_RADIUS as f64),
        /// Multiplies the damage of a hit on a weak point.
        weak_point_damage: f32 = number(1.0, 20.0),
        /// Metres from which carrots come to a player.
        magnet: f32 = number(1.0, 100.0),
        /// The carrots that a level needs for one player, before its growth. The first needs a quarter of them.
        level_cost: f32 = number(1.0, 100_000.0),
        /// Each level needs this many times as many as the last.
        level_growth: f32 = number(1.0, 3.0),
        /// Each evolution that a player has puts the next off by this many levels.
        evolution_interval: u32 = whole(0, 100),
        /// How many weapons a player can have.
        weapon_slots: u8 = whole(1, 32),
        /// How many times in a run a player can have an offer dealt again.
        rerolls: u8 = whole(0, 100),
        /// The odds of a rare upgrade against a common one. Those of an epic one are its square.
        rare_odds: f32 = number(0.01, 1.0),
        /// What pulls the herd toward a decoy or a vortex.
        lure: Attraction = Attraction::SHAPE,
        /// What comes for a player who has not moved `distance` from one spot.
        lingering: Option<Deterrent> = Shape::Optional(&Deterrent::SHAPE),
        /// What comes for a player who stays more than `distance` in the air, or on a perch that the herd cannot reach.
        aloft: Option<Deterrent> = Shape::Optional(&Deterrent::SHAPE),
        /// The tiers, from the easiest.
        tiers: Catalog<TierDef> = Shape::Catalog { entry: &TierDef::SHAPE, max: MAX_TIER as usize },
        /// What is sent at the players, besides the births.
        schedule: Catalog<Arrival> = SCHEDULE,
        /// Each has its own cooldown.
        weapons: Catalog<WeaponDef> = WEAPONS,
        /// The kinds of enemy.
        enemies: Catalog<EnemyDef> = ENEMIES,
        /// The attacks of the elites.
        attacks: Catalog<AttackDef> = ATTACKS,
        /// Up to three are offered for each level.
        upgrades: Catalog<UpgradeDef> = UPGRADES,
        /// The first is the default.
        characters: Catalog<CharacterDef> = CHARACTERS,
        /// What a profile records.
        feats: Catalog<FeatDef> = FEATS,
    }
}

table! {
    pub struct Deterrent {
        /// Seconds until it comes.
        after: f32 = number(1.0, 7200.0),
        /// In metres.
        distance: f32 = number(0.5, 100.0),
        /// It follows the player through its warning, ignores walls, and is half as strong again each time.
        attack: AttackId = ATTACK,
    }
}

table! {
    pub struct TierDef {
        /// Its name on the screen.
        title: String = Shape::Text(16),
        /// What it changes, in one line.
        description: String = Shape::Text(80),
        /// Multiplies the births, and what the schedule sends.
        numbers: f32 = number(0.1, 10.0).or(1.0),
        /// Multiplies every enemy's speed.
        speed: f32 = number(0.1, 2.0).or(1.0),
        /// Multiplies the damage of bites and attacks.
        damage: f32 = number(0.0, 10.0).or(1.0),
        /// Multiplies the health of the elites.
        elite_health: f32 = number(0.1, 10.0).or(1.0),
    }
}

impl HordeRules {
    /// They count from 1.
    pub fn tier(&self, tier: u8) -> &TierDef {
        &self.tiers[Id::new(tier.saturating_sub(1))]
    }

    /// The score's multiplier during a chain of this many pops.
    pub fn multiplier(&self, chain: u32) -> u32 {
        1 + self.chain_steps.iter().filter(|&&step| chain >= step).count() as u32
    }

    /// The feat that unlocks it. With none, everyone has it.
    pub fn feat_for(&self, unlock: Unlock) -> Option<FeatId> {
        self.feats.iter().find(|(_, feat)| feat.unlocks().any(|it| it == unlock)).map(|(id, _)| id)
    }

    pub fn is_unlocked(&self, unlock: Unlock, earned: Feats) -> bool {
        self.feat_for(unlock).is_none_or(|feat| earned.contains(feat))
    }
}
