//! Games in files. A replay holds snapshots, to be watched under any later rules, and also commands and
//! state hashes, to be run again under the same rules.

mod chunks;
mod columns;
mod fuzz;
mod reader;
mod recorder;
mod reel;
mod verify;

use std::sync::Arc;

pub use fuzz::fuzz_replay;
pub use reader::{Replay, summary};
pub use recorder::{Recorder, Tick};
pub use reel::{Input, Reel};
use serde::{Deserialize, Serialize};
pub use verify::verify;

use crate::assets::{Bundle, BunnyModel};
use crate::game::{PlayerId, Setup};
use crate::geom::Triangle;

/// Raise this with any change to a type that is stored, and go on reading the older versions.
const VERSION: u16 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub setup: Setup,
    pub level_name: String,
    /// Absent when the rules ran on another machine, which leaves nothing to verify.
    pub rules_version: Option<u32>,
    /// Those who were there before the first tick, in the order that they joined. One who records
    /// a game that runs elsewhere lists only themself.
    pub players: Vec<PlayerId>,
}

/// The hit shape is kept too, because simplifying the model again may not give the same one.
#[derive(Serialize, Deserialize)]
struct StoredBunny {
    bundle: Arc<Bundle>,
    yaw: f32,
    hit_shape: Vec<Triangle>,
}

impl StoredBunny {
    fn of(model: &BunnyModel) -> Self {
        Self { bundle: model.bundle.clone(), yaw: model.yaw, hit_shape: model.hit_shape.triangles().to_vec() }
    }

    fn is_valid(&self) -> bool {
        let mut corners = self.hit_shape.iter().flat_map(|triangle| triangle.0);
        self.yaw.is_finite() && !self.hit_shape.is_empty() && corners.all(|corner| corner.length() < 4.0)
    }
}

#[cfg(test)]
mod tests;
