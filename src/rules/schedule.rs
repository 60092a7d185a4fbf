//! The definition of an entry in Horde's schedule: who is sent at the players, when, and how.

use super::catalog::Id;
use super::enemy::{ENEMY, EnemyId};
use super::schema::{Shape, choice, number, table, whole};

pub type ArrivalId = Id<Arrival>;

pub const SCHEDULE: Shape = Shape::Catalog { entry: &Arrival::SHAPE, max: 64 };

choice! {
    pub enum Formation {
        Scattered = "scattered",
        Pack = "pack",
        Ring = "ring",
        /// The herd itself is called, after a warning.
        Stampede = "stampede",
    }
}

table! {
    pub struct Arrival {
        /// Which enemy is sent. With none, they are drawn like the births.
        enemy: Option<EnemyId> = Shape::Optional(&ENEMY),
        /// Or one of these, which has not come yet if there is such a one.
        one_of: Vec<EnemyId> = Shape::List { item: &ENEMY, min: 0, max: 16 },
        /// Seconds into the run at which they first come, or if negative before its end. With none, only an attack sends them.
        at: Option<f32> = Shape::Optional(&number(-7200.0, 7200.0)),
        /// Seconds until they come again, and again. They skip a lull.
        every: Option<f32> = Shape::Optional(&number(0.5, 7200.0)),
        /// The lowest tier in which they come.
        tier: u8 = whole(1, 5).or(1.0),
        /// Whether they come only in an endless run.
        endless: bool = Shape::Flag,
        /// How many come at the start of a run. A small level gets fewer.
        count: u32 = whole(0, 50_000).or(1.0),
        /// How many more come when the time is up.
        growth: f32 = number(0.0, 50_000.0).or(0.0),
        /// Whether more come against more players.
        per_player: bool = Shape::Flag,
        /// None come while the level has this many. Warrens of every kind count together.
        limit: Option<u32> = Shape::Optional(&whole(1, 10_000)),
        /// Metres from a player at which they burrow up.
        distance: f32 = number(5.0, 200.0).or(40.0),
        /// How they come. A "stampede" calls the herd, and only what that lacks of `count` burrows up.
        formation: Formation = Formation::SHAPE,
        /// stampede: the share of the herd that joins it. With 1, the newborn do too.
        share: f32 = number(0.0, 1.0).or(0.0),
        /// stampede: the most seconds that it lasts. A later one takes its place.
        duration: f32 = number(1.0, 600.0).or(30.0),
        /// What the screen says when they come.
        banner: String = Shape::Text(40),
    }
}
