//! Each mode's tuning.

use glam::Vec2;

use super::catalog::Catalog;
use super::enemy::{ENEMIES, ENEMY, EnemyDef, EnemyId};
use super::schema::{Shape, number, table, whole};
use super::upgrade::{UPGRADES, UpgradeDef};
use super::weapon::{MAX_BLAST_RADIUS, WEAPONS, WeaponDef};
use crate::geom::Gait;

table! {
    pub struct BunnyroidsRules {
        /// How many large bunnies the first wave has. Each wave has one more.
        first_wave: u32 = whole(1, 30),
        /// How many a bunny splits into.
        children_per_split: u32 = whole(2, 5),
        /// Each wave is this share faster than the first.
        speed_gain_per_wave: f32 = number(0.0, 1.0),
        /// Bunnies keep apart as discs whose radius is this share of their height.
        separation_radius: f32 = number(0.05, 1.0),
        /// Their acceleration for each metre by which they overlap.
        separation_stiffness: f32 = number(0.0, 200.0),
        /// A bunny hops down from at most this many metres, and turns back at a deeper drop.
        max_drop: f32 = number(0.5, 50.0),
        /// Metres a second at which it drops.
        fall_speed: f32 = number(1.0, 50.0),
        /// Metres from the player at which a wave starts, where the level has room.
        start_distance: f32 = number(2.0, 100.0),
        /// The children of a split start at least this many metres from the player, walls permitting.
        child_clearance: f32 = number(0.0, 20.0),
        /// Within this many metres of the player, the children fan out away from them.
        fan_distance: f32 = number(0.0, 100.0),
        /// Seconds for which a new bunny cannot catch anyone.
        grace_period: f32 = number(0.0, 4.0),
        /// After this many seconds without a hit, the bunnies start to come straight for the player.
        patience: f32 = number(0.0, 3600.0),
        /// Seconds from then until they do so at full strength.
        homing_ramp: f32 = number(0.1, 3600.0),
        /// A bunny that is out of sight for this many seconds burrows to somewhere in sight.
        hiding_limit: f32 = number(5.0, 250.0),
        /// In a herd larger than this, bunnies neither home in on the player nor burrow.
        crowd_threshold: u32 = whole(0, 200),
        /// Hops are heard within this many metres, or a third of that in a larger herd.
        hearing_range: f32 = number(0.0, 100.0),
        /// What pulls the bunnies toward the player.
        attraction: Attraction = Attraction::SHAPE,
        /// The largest bunny.
        large: BunnyDef = BunnyDef::SHAPE,
        /// What a large one splits into.
        medium: BunnyDef = BunnyDef::SHAPE,
        /// What a medium one splits into, and what a swarm is made of.
        small: BunnyDef = BunnyDef::SHAPE,
        /// The game with `--swarm`.
        swarm: SwarmRules = SwarmRules::SHAPE,
        /// The player fires one at a time.
        weapons: Catalog<WeaponDef> = WEAPONS,
    }
}

table! {
    #[derive(Copy)]
    pub struct Attraction {
        /// The acceleration is strength / (distance² + softening).
        strength: f32 = number(0.0, 1000.0),
        /// Square metres, which keep the pull finite up close.
        softening: f32 = number(0.1, 1000.0),
    }
}

impl Attraction {
    /// The acceleration toward what is at this offset.
    #[inline]
    pub fn pull(self, toward: Vec2) -> Vec2 {
        let distance_squared = toward.length_squared();
        toward * (self.strength / ((distance_squared + self.softening) * (distance_squared + 1e-6).sqrt()))
    }
}

table! {
    pub struct BunnyDef {
        /// Its height in metres.
        height: f32 = number(0.3, 10.0),
        /// Metres a second at which it sets off.
        start_speed: f32 = number(0.1, 20.0),
        /// Metres a second that it can reach.
        top_speed: f32 = number(0.1, 20.0),
        /// The score for popping it.
        points: u32 = whole(0, 1000),
        /// How high it hops, in metres.
        hop_height: f32 = number(0.0, 4.0),
        /// How often it hops.
        hops_per_second: f32 = number(0.1, 10.0),
    }
}

impl BunnyDef {
    pub fn gait(&self) -> Gait {
        Gait::new(self.height, self.hop_height, self.hops_per_second)
    }
}

table! {
    pub struct SwarmRules {
        /// The player fires this many times as fast.
        fire_rate: f32 = number(0.1, 20.0),
        /// Multiplies the bunnies' speeds.
        speed_scale: f32 = number(0.05, 1.0),
        /// Metres a second at which the last few charge, before that scale.
        charge_speed: f32 = number(0.1, 20.0),
    }
}

table! {
    pub struct FightersRules {
        /// The health with which a fighter spawns.
        health: u8 = whole(1, 255),
        /// The share of its damage that a fighter takes from its own blast. It is thrown as far as anyone.
        self_damage: f32 = number(0.0, 2.0),
        /// A hitscan weapon meets the others where its shooter saw them, up to this many seconds ago.
        max_rewind: f32 = number(0.0, 2.0),
        /// Seconds until a dead fighter returns.
        respawn_delay: f32 = number(0.1, 60.0),
        /// Seconds for which it cannot then be hurt.
        protection: f32 = number(0.0, 60.0),
        /// A fall within this many seconds of a hit, or before landing from it, is the attacker's frag.
        fall_credit: f32 = number(0.0, 60.0),
        /// Seconds for which the scoreboard shows between matches.
        intermission: f32 = number(1.0, 120.0),
        /// Seconds until a dropped flag goes home.
        flag_return: f32 = number(0.0, 600.0),
        /// A fighter fires one at a time. Of those on one button, the first with ammo comes first.
        weapons: Catalog<WeaponDef> = WEAPONS,
    }
}

table! {
    pub struct HordeRules {
        /// Seconds until the last boss.
        length: f32 = number(10.0, 7200.0),
        /// The last boss.
        boss: EnemyId = ENEMY,
        /// Metres from a player at which it arrives.
        boss_distance: f32 = number(5.0, 200.0),
        /// The enemy that most births are of.
        common_enemy: EnemyId = ENEMY,
        /// The herd grows with the cube of the time, to this many.
        peak_population: f32 = whole(1, 200_000),
        /// Seconds until it has that many.
        peak_time: f32 = number(1.0, 7200.0),
        /// A smaller level holds this many to the square metre.
        max_density: f32 = number(0.001, 2.0),
        /// The most births each second for each bunny, besides four in all that need no parent.
        birth_rate: f32 = number(0.0, 1.0),
        /// Metres from the players at which bunnies are born, and stampedes start.
        spawn_distance: f32 = number(5.0, 200.0),
        /// How many start to charge each second at the start of a run, against one player.
        first_charge_rate: f32 = number(0.0, 1000.0),
        /// How many do when the time is up.
        last_charge_rate: f32 = number(0.0, 1000.0),
        /// Seconds between stampedes, in which those set off together.
        stampede_interval: f32 = number(0.5, 600.0),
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
        /// The chain of pops that each step of the score's multiplier needs.
        chain_steps: Vec<u32> = Shape::List { item: &whole(1, 1_000_000), min: 0, max: 16 },
        /// A chain ends at a bite, or after this many seconds with no pop.
        chain_timeout: f32 = number(0.1, 600.0),
        /// The chance that a pop by a weapon with `chains` sets off its neighbours.
        chain_pop_chance: f32 = number(0.0, 1.0),
        /// Metres within which it does.
        chain_pop_radius: f32 = number(0.0, MAX_BLAST_RADIUS as f64),
        /// Seconds between offers of upgrades. The first comes after half of that.
        upgrade_interval: f32 = number(1.0, 7200.0),
        /// What pulls the herd toward a decoy.
        lure: Attraction = Attraction::SHAPE,
        /// The enemies that are sent at the players, besides births and stampedes.
        schedule: Catalog<Arrival> = Shape::Catalog { entry: &Arrival::SHAPE, max: 64 },
        /// A player fires all of theirs at once, each with its own cooldown.
        weapons: Catalog<WeaponDef> = WEAPONS,
        /// The kinds of enemy.
        enemies: Catalog<EnemyDef> = ENEMIES,
        /// Up to three at a time are offered.
        upgrades: Catalog<UpgradeDef> = UPGRADES,
    }
}

impl HordeRules {
    /// Whether it has to be popped to win.
    pub fn is_boss(&self, enemy: EnemyId) -> bool {
        enemy == self.boss || self.enemies[enemy].boss
    }

    /// The score's multiplier during a chain of this many pops.
    pub fn multiplier(&self, chain: u32) -> u32 {
        1 + self.chain_steps.iter().filter(|&&step| chain >= step).count() as u32
    }
}

table! {
    pub struct Arrival {
        /// Which enemy is sent.
        enemy: EnemyId = ENEMY,
        /// Seconds into the run at which they first come.
        at: f32 = number(0.0, 7200.0),
        /// Seconds until they come again, and again.
        every: Option<f32> = Shape::Optional(&number(0.5, 7200.0)),
        /// How many come at the start of a run.
        count: u32 = whole(0, 200).or(1.0),
        /// How many more come when the time is up.
        growth: f32 = number(0.0, 200.0).or(0.0),
        /// Whether more come against more players.
        per_player: bool = Shape::Flag,
        /// None come while the level has this many.
        limit: Option<u32> = Shape::Optional(&whole(1, 10_000)),
        /// Metres from a player at which they burrow up.
        distance: f32 = number(5.0, 200.0).or(40.0),
    }
}
