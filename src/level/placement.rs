//! Where an `include` puts its file.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use crate::geom::rotation;

/// A turn about the Y axis, and then a move.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub position: Vec3,
    pub yaw: f32,
}

impl Placement {
    /// Exact for quarter turns, so that parts meet with no gap.
    pub fn apply(self, point: Vec3) -> Vec3 {
        let by_quarters = |turns| (0..turns).fold(point, |at: Vec3, _| Vec3::new(-at.z, at.y, at.x));
        self.position
            + quarter_turns(self.yaw).map_or_else(|| rotation(0.0, self.yaw, 0.0) * point, by_quarters)
    }
}

/// The number of quarter turns, if `yaw` is a whole number of them.
pub fn quarter_turns(yaw: f32) -> Option<u8> {
    let turns = yaw / FRAC_PI_2;
    ((turns - turns.round()).abs() < 1e-5).then(|| turns.round().rem_euclid(4.0) as u8)
}
