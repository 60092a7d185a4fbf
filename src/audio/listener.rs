//! Who hears, and how a sound reaches them.

use glam::Vec3;

use crate::game::{PlayerId, Team};
use crate::geom::Aim;

#[derive(Clone, Copy)]
pub struct Listener {
    pub position: Vec3,
    pub aim: Aim,
    pub player: Option<PlayerId>,
    pub team: Option<Team>,
    /// Whether the end of a match would be a defeat.
    pub is_trailing: bool,
    /// From 0 to 1.
    pub volume: f32,
    pub music: f32,
}

impl Listener {
    /// Returns gain, pan and pitch. Stereo cannot place a sound behind, so those are lower and slightly louder.
    pub(super) fn spatialise(&self, at: Vec3, range: f32) -> (f32, f32, f32) {
        let offset = at - self.position;
        let direction = offset / offset.length().max(2.0);
        let behind = (-direction.dot(self.aim.forward())).max(0.0);
        let gain = (1.0 + 0.4 * behind) / (1.0 + offset.length_squared() / (range * range));
        (gain, 0.85 * direction.dot(self.aim.right()), 1.0 - 0.12 * behind)
    }
}
