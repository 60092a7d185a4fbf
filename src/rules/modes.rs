//! The tuning of the classic game and of Rocket Fighters.

use glam::Vec2;

use super::catalog::Catalog;
use super::schema::{number, table, whole};
use super::weapon::{WEAPONS, WeaponDef};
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
