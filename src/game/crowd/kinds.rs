//! How each kind of agent moves. An `Agent`'s `kind` is an index into a table of these.

use crate::geom::Gait;
use crate::rules::EnemyDef;

/// A bunny gets up a wall of this many times its height.
const CLIMB: f32 = 1.5;

/// The fields mean what those of [`EnemyDef`] do. Speeds are in metres a second.
#[derive(Clone, Copy)]
pub struct Kind {
    pub gait: Gait,
    pub health: u8,
    pub charge_speed: f32,
    /// The speeds at which it roams: when it sets off, and at most.
    pub cruise_speed: f32,
    pub top_speed: f32,
    /// The highest wall that it gets up with no pile, in metres.
    pub climb: f32,
    pub pounces: bool,
    pub relentless: bool,
    pub burrows: bool,
    pub passive: bool,
}

impl From<&EnemyDef> for Kind {
    fn from(def: &EnemyDef) -> Self {
        let EnemyDef { health, speed, pounces, relentless, burrows, passive, .. } = *def;
        let (charge_speed, cruise_speed, top_speed) = (speed, speed, speed);
        Self {
            gait: def.gait(),
            health,
            charge_speed,
            cruise_speed,
            top_speed,
            climb: if def.is_elite() { f32::MAX } else { CLIMB * def.height },
            pounces,
            relentless,
            burrows,
            passive,
        }
    }
}
