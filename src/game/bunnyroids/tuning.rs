//! The tuning parameters of Bunnyroids, in metres and seconds. Arrays run large, medium, small.

use glam::Vec2;

pub struct Tuning {
    /// The number of large bunnies.
    pub first_wave: u32,
    pub children_per_split: u32,
    pub height: [f32; 3],
    pub start_speed: [f32; 3],
    pub top_speed: [f32; 3],
    pub points: [u32; 3],
    pub hop_height: [f32; 3],
    pub hops_per_second: [f32; 3],
    /// The acceleration toward the player is `pull / (distance² + pull_softening)`.
    pub pull: f32,
    pub pull_softening: f32,
    /// Bunnies separate as discs whose radius is this fraction of their height.
    pub separation_radius: f32,
    /// The acceleration for each metre by which they overlap.
    pub separation_stiffness: f32,
    /// A bunny hops down from no higher than this, and turns back at a deeper drop.
    pub max_drop: f32,
    pub fall_speed: f32,
    /// Each wave has one more large bunny, and is this much faster.
    pub speed_gain_per_wave: f32,
    /// The spawn distance from the player, where the level has room.
    pub start_distance: f32,
    /// The children of a split start at least this far from the player's body, walls permitting.
    pub child_clearance: f32,
    /// Closer to the player than this, the children fan out away from the player.
    pub fan_distance: f32,
    /// A bunny that has just appeared cannot catch anyone for this long.
    pub grace_period: f32,
    /// After this long without a hit, the bunnies start to come straight for the player.
    pub patience: f32,
    /// The time from then until that steering is at full strength.
    pub homing_ramp: f32,
    /// A bunny out of sight for this long burrows to somewhere in sight.
    pub hiding_limit: f32,
    /// In a herd larger than this, bunnies neither home in on the player nor burrow.
    pub crowd_threshold: usize,
    /// Hops are heard within this; in a crowd, within a third of it.
    pub hearing_range: f32,
    pub ball_radius: f32,
    pub ball_speed: f32,
    pub ball_life: f32,
    pub cooldown: f32,
    pub swarm_cooldown: f32,
    /// Multiplies the speeds of a swarm's small bunnies.
    pub swarm_speed_scale: f32,
    /// Square metres of arena for each bunny of a swarm.
    pub swarm_area: f32,
}

pub const TUNING: Tuning = Tuning {
    first_wave: 4,
    children_per_split: 3,
    height: [4.0, 2.0, 1.0],
    start_speed: [1.5, 3.0, 5.0],
    top_speed: [4.0, 5.5, 7.0],
    points: [20, 50, 100],
    hop_height: [0.7, 0.5, 0.35],
    hops_per_second: [0.9, 1.4, 2.1],
    pull: 40.0,
    pull_softening: 9.0,
    separation_radius: 0.33,
    separation_stiffness: 60.0,
    max_drop: 4.0,
    fall_speed: 9.0,
    speed_gain_per_wave: 0.1,
    start_distance: 20.0,
    child_clearance: 2.5,
    fan_distance: 10.0,
    grace_period: 0.6,
    patience: 35.0,
    homing_ramp: 20.0,
    hiding_limit: 15.0,
    crowd_threshold: 200,
    hearing_range: 25.0,
    ball_radius: 0.1,
    ball_speed: 40.0,
    ball_life: 4.0,
    cooldown: 0.2,
    swarm_cooldown: 0.05,
    swarm_speed_scale: 0.3,
    swarm_area: 4.0,
};

/// The acceleration toward what attracts a bunny.
#[inline]
pub fn pull(toward: Vec2) -> Vec2 {
    let distance_squared = toward.length_squared();
    toward * (TUNING.pull / ((distance_squared + TUNING.pull_softening) * (distance_squared + 1e-6).sqrt()))
}
