//! The values of an `Agent`'s `mood`.

/// A swarm's: it keeps its course, bounces off walls, and curves toward the player.
pub const ROAMING: u8 = 0;
/// It ambles toward the players.
pub const GRAZING: u8 = 1;
pub const CHARGING: u8 = 2;
/// It charges faster, and from any distance.
pub const STAMPEDING: u8 = 3;

#[inline]
pub fn attacks(mood: u8) -> bool {
    mood >= CHARGING
}
