//! The colour of each player and each team, and the colours of effects.

use glam::Vec3;

use crate::assets::linear_from_srgb;
use crate::game::{PlayerId, Snapshot, Team};

/// The first eight differ in lightness as well as hue, and stay distinct for colour-blind players. Beyond
/// those, name tags tell fighters apart.
const COLOURS: [[u8; 3]; 16] = [
    [86, 180, 233],
    [230, 159, 0],
    [0, 158, 115],
    [204, 121, 167],
    [240, 228, 66],
    [0, 100, 200],
    [213, 70, 0],
    [245, 245, 245],
    [170, 255, 220],
    [130, 70, 200],
    [255, 190, 180],
    [120, 140, 30],
    [150, 20, 70],
    [180, 170, 255],
    [0, 110, 120],
    [125, 125, 135],
];

pub const FLAME: Vec3 = Vec3::new(1.0, 0.42, 0.1);

/// One of the colours of fireworks and confetti, in linear space.
pub fn festive(index: usize) -> Vec3 {
    const FESTIVE: [[u8; 3]; 6] =
        [[255, 60, 140], [255, 215, 40], [40, 220, 255], [110, 255, 90], [190, 100, 255], [255, 120, 40]];
    linear(FESTIVE[index % FESTIVE.len()])
}

pub fn team_srgb(team: Team) -> [u8; 3] {
    [[245, 62, 40], [30, 130, 255]][team as usize]
}

/// Their team's, if they have one.
pub fn player_srgb(snapshot: &Snapshot, id: PlayerId) -> [u8; 3] {
    snapshot
        .player(id)
        .and_then(|player| player.team)
        .map_or(COLOURS[usize::from(id) % COLOURS.len()], team_srgb)
}

pub fn linear(srgb: [u8; 3]) -> Vec3 {
    linear_from_srgb(Vec3::from(srgb.map(f32::from)) / 255.0)
}

/// In linear space.
pub fn player_colour(snapshot: &Snapshot, id: PlayerId) -> Vec3 {
    linear(player_srgb(snapshot, id))
}
