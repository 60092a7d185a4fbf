//! The root of a rules file, and what all modes share.

use super::catalog::Catalog;
use super::horde::HordeRules;
use super::item::{ITEMS, ItemDef};
use super::modes::{BunnyroidsRules, FightersRules};
use super::schema::{number, table};

table! {
    pub struct Rules {
        /// How players move, in every mode.
        movement: Movement = Movement::SHAPE,
        /// What a level's `item` lines can place, in Rocket Fighters and Horde.
        items: Catalog<ItemDef> = ITEMS,
        /// The classic game.
        bunnyroids: BunnyroidsRules = BunnyroidsRules::SHAPE,
        /// Rocket Fighters.
        fighters: FightersRules = FightersRules::SHAPE,
        /// Horde.
        horde: HordeRules = HordeRules::SHAPE,
    }
}

table! {
    pub struct Movement {
        /// Metres a second.
        run_speed: f32 = number(1.0, 30.0),
        /// Metres a second gained each second, on the ground.
        ground_acceleration: f32 = number(10.0, 1000.0),
        /// The same, in the air.
        air_acceleration: f32 = number(0.0, 200.0),
        /// The share of its speed that a body on the ground loses each second.
        friction: f32 = number(0.0, 20.0),
        /// Friction acts as if a body were at least this fast, so that it comes to a full stop.
        stop_speed: f32 = number(0.0, 10.0),
        /// Metres a second gained each second of a fall, by players, shots and thrown bunnies.
        gravity: f32 = number(2.0, 100.0),
        /// Metres a second at which a jump starts.
        jump_speed: f32 = number(0.0, 25.0),
        /// Metres a second of flight, in Explore.
        fly_speed: f32 = number(1.0, 100.0),
    }
}
